//! What a room was made from, to tell whether a later input is the same.
//!
//! It is stored, so how it is worked out may only change together with its version. It depends on
//! nothing that is built, since a later release may build another map from the same input.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context as _, Result};
use ring::digest::{Context, SHA256};

use crate::{secret, store};

const VERSION: &str = "1";

/// The options that were given, and the inputs, each with its role. The default matches no room.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// Each option as `name=value`, in a fixed order.
    pub options: Vec<String>,
    /// Files and folders. Their own names and places do not count.
    pub inputs: Vec<(&'static str, PathBuf)>,
}

impl Origin {
    /// Nothing without inputs, or if one cannot be read again, as a pipe cannot.
    pub(crate) fn digest(&self) -> Result<Option<String>> {
        let mut lines = self.options.clone();
        for (role, input) in &self.inputs {
            let mut files = roomway_formats::source_files(input)?;
            // The rooms may be kept in the recording's own folder.
            files.retain(|file| !store::is_own(file));
            if files.is_empty() {
                return Ok(None);
            }
            for file in files {
                let within = file.strip_prefix(input).unwrap_or(Path::new(""));
                let name: Vec<_> = within.iter().map(|part| part.to_string_lossy()).collect();
                let sum = checksum(&file).with_context(|| file.display().to_string())?;
                lines.push(format!("{role}/{}={sum}", name.join("/")));
            }
        }
        let sum = secret::hex(&secret::sha256(lines.join("\0").as_bytes()));
        Ok((!self.inputs.is_empty()).then(|| format!("{VERSION}:{sum}")))
    }
}

fn checksum(path: &Path) -> Result<String> {
    let (mut file, mut sum, mut block) =
        (File::open(path)?, Context::new(&SHA256), vec![0; 1 << 16]);
    loop {
        match file.read(&mut block)? {
            0 => return Ok(secret::hex(sum.finish().as_ref())),
            length => sum.update(&block[..length]),
        }
    }
}
