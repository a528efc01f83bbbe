//! The options that several commands share.

mod body;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use roomway::{Map, Markup, Navigator, Options, PoseTrust, Up, Waypoints};
use roomway_formats::InputKind;

pub use body::{BodyArgs, FlightArgs, area};

use crate::console;

#[derive(Clone, Copy, ValueEnum)]
enum Units {
    M,
    Cm,
    Mm,
    In,
    Ft,
}

impl Units {
    fn metres(self) -> f64 {
        match self {
            Self::M => 1.0,
            Self::Cm => 0.01,
            Self::Mm => 0.001,
            Self::In => 0.0254,
            Self::Ft => 0.3048,
        }
    }
}

#[derive(Args, Clone)]
pub struct Input {
    /// A recording (folder, .bag, .db3, .r3d, .zip), a mesh, a point cloud, or a saved .rway map; for
    /// `path` and `info`, also a benchmark (.mesh, .map, .3dmap)
    #[arg(value_name = "INPUT")]
    pub path: PathBuf,

    /// Which way is up: y, z, x, -y, -z, -x or auto [default: what the format defines; else y for
    /// meshes, and auto for recordings and clouds]
    #[arg(long, help_heading = "Input", value_name = "AXIS", allow_hyphen_values = true)]
    up: Option<Up>,
    /// The unit of the input's coordinates [default: m]
    #[arg(long, help_heading = "Input", ignore_case = true)]
    units: Option<Units>,
    /// Repair a mesh as a scan; always on for recordings and clouds
    #[arg(long, help_heading = "Input")]
    scanned: bool,
    /// The side of a cell, in metres [default: 0.05, or coarser for a large level]
    #[arg(long, help_heading = "Input", value_name = "M", allow_negative_numbers = true)]
    cell: Option<f64>,

    /// Links, and area types with their volumes, as JSON; `build` stores them
    #[arg(long, help_heading = "Input", value_name = "FILE")]
    markup: Option<PathBuf>,
    /// A hand-made waypoint graph, as JSON; `build` stores it
    #[arg(long, help_heading = "Input", value_name = "GRAPH.json")]
    pub waypoints: Option<PathBuf>,

    /// The depth camera's intrinsics, in pixels, in place of the recording's
    #[arg(long, help_heading = "Recording", value_name = "FX,FY,CX,CY", allow_hyphen_values = true, value_parser = numbers::<4>)]
    intrinsics: Option<[f64; 4]>,
    /// Depth units in a metre, in place of the layout's
    #[arg(long, help_heading = "Recording", value_name = "UNITS", allow_negative_numbers = true)]
    depth_scale: Option<f64>,
    /// The greatest depth that adds a surface, in metres [default: 4]
    #[arg(long, help_heading = "Recording", value_name = "M", allow_negative_numbers = true)]
    max_depth: Option<f64>,
    /// The side of a voxel in fusion, in metres [default: the cell size]
    #[arg(long, help_heading = "Recording", value_name = "M", allow_negative_numbers = true)]
    voxel: Option<f64>,
    /// Ignore the stored poses after the first, and track the camera by depth; always on for a
    /// recording without poses
    #[arg(long, help_heading = "Recording")]
    track: bool,
    /// Take the stored poses as a device's estimate, and correct their drift by depth
    #[arg(long, help_heading = "Recording", conflicts_with = "track")]
    refine_poses: bool,
    /// Fuse the colour images too
    #[arg(long, help_heading = "Recording", alias = "color")]
    colour: bool,
    /// The stored poses lead from world to camera
    #[arg(long, help_heading = "Recording")]
    world_to_camera: bool,
    /// The stored poses have OpenGL's camera axes (y up, looking along -z)
    #[arg(long, help_heading = "Recording")]
    opengl_axes: bool,
    /// Fuse without run-time SIMD, for tests: it never changes a result
    #[arg(long, hide = true)]
    no_simd: bool,
}

impl Input {
    pub fn options(&self) -> Options {
        let mut options = Options::new()
            .scanned(self.scanned)
            .colour(self.colour)
            .world_to_camera(self.world_to_camera)
            .opengl_axes(self.opengl_axes)
            .simd(!self.no_simd);
        options = set(options, self.track.then_some(PoseTrust::Tracked), Options::poses);
        options = set(options, self.refine_poses.then_some(PoseTrust::Refined), Options::poses);
        options = set(options, self.up, Options::up);
        options = set(options, self.units.map(Units::metres), Options::unit);
        options = set(options, self.cell, Options::cell);
        options = set(options, self.intrinsics, Options::intrinsics);
        options = set(options, self.depth_scale, Options::depth_scale);
        options = set(options, self.max_depth, Options::max_depth);
        set(options, self.voxel, Options::voxel)
    }

    /// Another input, read with the same options.
    pub fn beside(&self, path: PathBuf, up: Option<Up>) -> Self {
        Self { path, up: up.or(self.up), markup: None, waypoints: None, ..self.clone() }
    }

    /// Opens or builds the map, with a progress bar, and prints its warnings.
    pub fn open(&self) -> Result<Map> {
        let markup = self.markup.as_ref().map(Markup::open).transpose()?;
        let waypoints = self.waypoints.as_deref().map(read_waypoints).transpose()?;
        let options =
            set(set(self.options(), markup, Options::markup), waypoints, Options::waypoints);
        let map = Map::open_with(&self.path, &console::with_progress(options))?;
        console::warn(&map.report().warnings);
        Ok(map)
    }

    /// The navigator with the map's hand-made waypoint graph, if it has one.
    pub fn with_waypoints(&self, map: &Map, navigator: Navigator) -> Result<Navigator> {
        let Some(graph) = map.waypoints() else { return Ok(navigator) };
        navigator
            .with_waypoints(graph)
            .with_context(|| self.waypoints.as_ref().unwrap_or(&self.path).display().to_string())
    }

    /// The options given that place or resolve geometry.
    pub fn measures(&self) -> impl Iterator<Item = &'static str> {
        given([
            ("--up", self.up.is_some()),
            ("--units", self.units.is_some()),
            ("--scanned", self.scanned),
            ("--cell", self.cell.is_some()),
        ])
    }

    /// The options given that add something to a map.
    pub fn additions(&self) -> impl Iterator<Item = &'static str> {
        given([("--markup", self.markup.is_some()), ("--waypoints", self.waypoints.is_some())])
    }

    /// The input's name, for a title.
    pub fn name(&self) -> String {
        let whole = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        whole.file_name().unwrap_or(whole.as_os_str()).to_string_lossy().into_owned()
    }

    /// Refuses, before any long work, outputs that could not be written or would destroy an input.
    /// None of them is a map.
    pub fn check_outputs<'a>(&self, outputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        self.check_outputs_with(None, outputs)
    }

    /// The same beside a map, which may be written over the map that it was read from.
    pub fn check_outputs_with<'a>(
        &self,
        map: Option<&'a PathBuf>,
        others: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<()> {
        let mut taken = Vec::new();
        for output in others.into_iter().chain(map) {
            let whole = check_output(output)?;
            ensure!(!taken.contains(&whole), "{}: two outputs have this name", output.display());
            taken.push(whole);
            spare(&self.markup, "the markup", [output])?;
            spare(&self.waypoints, "the waypoint graph", [output])?;
            if Some(output) != map || !is_map(&self.path) {
                spare([&self.path], "the input", [output])?;
            }
            if Some(output) != map {
                spare_maps([output])?;
            }
        }
        Ok(())
    }

    /// What a room is made from. Its digest is stored, so these names and this order are fixed.
    #[cfg(feature = "serve")]
    pub fn origin(&self) -> roomway_server::Origin {
        // Without `..`, so that a new option cannot be forgotten.
        let Self {
            path,
            up,
            units,
            scanned,
            cell,
            markup,
            waypoints,
            intrinsics,
            depth_scale,
            max_depth,
            voxel,
            track,
            refine_poses,
            colour,
            world_to_camera,
            opengl_axes,
            no_simd: _,
        } = self.clone();
        let number = |value: Option<f64>| value.map(|value| value.to_string());
        let flag = |given: bool| given.then(String::new);
        let options = [
            (
                "up",
                up.map(|up| if let Up::Axis(axis) = up { axis.to_string() } else { "auto".into() }),
            ),
            ("units", number(units.map(Units::metres))),
            ("scanned", flag(scanned)),
            ("cell", number(cell)),
            ("intrinsics", intrinsics.map(|all| all.map(|value| value.to_string()).join(","))),
            ("depth-scale", number(depth_scale)),
            ("max-depth", number(max_depth)),
            ("voxel", number(voxel)),
            ("track", flag(track)),
            ("refine-poses", flag(refine_poses)),
            ("colour", flag(colour)),
            ("world-to-camera", flag(world_to_camera)),
            ("opengl-axes", flag(opengl_axes)),
        ];
        let inputs = [("input", Some(path)), ("markup", markup), ("waypoints", waypoints)];
        roomway_server::Origin {
            options: options
                .into_iter()
                .filter_map(|(name, value)| Some(format!("{name}={}", value?)))
                .collect(),
            inputs: inputs.into_iter().filter_map(|(role, path)| Some((role, path?))).collect(),
        }
    }
}

/// Refuses outputs that would be written over an input, if there is one; `role` names that.
pub fn spare<'a>(
    input: impl IntoIterator<Item = &'a PathBuf>,
    role: &str,
    outputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let inputs: Vec<_> = input.into_iter().flat_map(|path| path.canonicalize()).collect();
    for output in outputs {
        let same = output.canonicalize().is_ok_and(|whole| inputs.contains(&whole));
        ensure!(!same, "{}: this is {role}; choose another name", output.display());
    }
    Ok(())
}

fn read_waypoints(path: &Path) -> Result<Waypoints> {
    let text = roomway_formats::read_to_string(path)?;
    roomway_formats::from_json(&text)
        .map_err(anyhow::Error::msg)
        .with_context(|| format!("{}: this is not a valid waypoint graph", path.display()))
}

/// The names of those options that were given.
pub fn given<const N: usize>(
    options: [(&'static str, bool); N],
) -> impl Iterator<Item = &'static str> {
    options.into_iter().filter_map(|(name, given)| given.then_some(name))
}

fn is_map(path: &Path) -> bool {
    roomway_formats::detect(path).is_ok_and(|kind| kind == InputKind::Map)
}

/// Refuses outputs, which are not maps, that would be written over one.
pub fn spare_maps<'a>(outputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    match outputs.into_iter().find(|output| is_map(output)) {
        Some(output) => bail!("{}: this is a saved map; choose another name", output.display()),
        None => Ok(()),
    }
}

/// The absolute form of a path that a file can be written to.
pub fn check_output(path: &Path) -> Result<PathBuf> {
    ensure!(!path.is_dir(), "{}: this is a folder; give a file's name", path.display());
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    match (path.canonicalize(), folder.canonicalize(), path.file_name()) {
        (Ok(whole), ..) => Ok(whole),
        (_, Ok(folder), Some(name)) => Ok(folder.join(name)),
        _ => bail!("{}: cannot write: its folder does not exist", path.display()),
    }
}

/// Applies a builder's method if its value was given.
pub fn set<B, T>(builder: B, value: Option<T>, method: impl FnOnce(B, T) -> B) -> B {
    match value {
        Some(value) => method(builder, value),
        None => builder,
    }
}

/// Finite numbers between commas, with or without spaces and brackets.
pub fn number_list(text: &str) -> Result<Vec<f64>, String> {
    let parts = text.trim().trim_start_matches(['(', '[']).trim_end_matches([')', ']']).split(',');
    let number = |part: &str| part.trim().parse().ok().filter(|value: &f64| value.is_finite());
    parts
        .map(|part| {
            number(part).ok_or_else(|| {
                format!(
                    "`{}` is not a finite number; write numbers with commas between them",
                    part.trim()
                )
            })
        })
        .collect()
}

/// Exactly so many of them.
pub fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let found = number_list(text)?;
    <[f64; N]>::try_from(found)
        .map_err(|found| format!("{N} numbers are needed, not {}", found.len()))
}
