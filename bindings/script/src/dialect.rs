//! Where the two languages differ: the spelling of names, and the order of a matrix.

use serde::de::DeserializeOwned;

use crate::{Fault, Result};

pub const JAVASCRIPT: bool = cfg!(target_arch = "wasm32");

/// The engine's messages name the command's flags. Each has its spelling in Python and in
/// JavaScript, and comes before any that it begins with.
const FLAGS: [[&str; 3]; 17] = [
    ["--units mm", "`unit=0.001`", "`unit: 0.001`"],
    ["--units cm", "`unit=0.01`", "`unit: 0.01`"],
    ["--units m", "`unit=1`", "`unit: 1`"],
    ["--units", "`unit`", "`unit`"],
    ["--cell", "`cell`", "`cell`"],
    ["--colour", "`colour`", "`colour`"],
    ["--depth-scale", "`depth_scale`", "`depthScale`"],
    ["--fly-bounds", "flight bounds", "flight bounds"],
    ["--intrinsics", "`intrinsics`", "`intrinsics`"],
    ["--max-depth", "`max_depth`", "`maxDepth`"],
    ["--opengl-axes", "`opengl_axes`", "`openglAxes`"],
    ["--refine-poses", "`poses=\"refined\"`", "`poses: \"refined\"`"],
    ["--scanned", "`scanned`", "`scanned`"],
    ["--track", "`poses=\"tracked\"`", "`poses: \"tracked\"`"],
    ["--up", "`up`", "`up`"],
    ["--voxel", "`voxel`", "`voxel`"],
    ["--world-to-camera", "`world_to_camera`", "`worldToCamera`"],
];

/// A message with options in place of flags.
pub fn without_flags(message: &str) -> String {
    let (mut reworded, mut rest) = (String::new(), message);
    while let Some(at) = rest.find("--") {
        reworded += &rest[..at];
        // Dashes within a word belong to a file's name.
        let begins_word = reworded.is_empty() || reworded.ends_with([' ', '(']);
        let known = FLAGS.iter().find(|[flag, ..]| begins_word && rest[at..].starts_with(flag));
        let [flag, python, javascript] = known.unwrap_or(&["--"; 3]);
        reworded += if JAVASCRIPT { javascript } else { python };
        rest = &rest[at + flag.len()..];
    }
    reworded + rest
}

/// Between the engine's rows and the caller's order, either way: WebGL's matrices go by columns.
pub fn reordered(matrix: [f64; 16]) -> [f64; 16] {
    if JAVASCRIPT { std::array::from_fn(|i| matrix[i % 4 * 4 + i / 4]) } else { matrix }
}

/// Reads settings. An error names the field, and no place in a text that the caller never saw.
pub fn parse<T: DeserializeOwned>(what: &str, fault: Fault, json: &str) -> Result<T> {
    let mut reader = serde_json::Deserializer::from_str(json);
    serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        let cause = error.inner().to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
        // That is what the parser calls a list that is too long.
        let cause = if cause == "trailing characters" { "it has too many numbers" } else { cause };
        match error.path().iter().next() {
            Some(_) => fault.because(format_args!("`{}` in the {what}: {cause}", error.path())),
            None => fault.because(format_args!("in the {what}: {cause}")),
        }
    })
}

/// Calls a builder's method if there is a value for it.
pub trait Set: Sized {
    fn set<V>(self, value: Option<V>, method: impl FnOnce(Self, V) -> Self) -> Self {
        match value {
            Some(value) => method(self, value),
            None => self,
        }
    }
}

impl<T> Set for T {}

pub fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("results hold only numbers, strings and lists")
}
