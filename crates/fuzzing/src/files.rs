//! Named files as one input, in a form that survives a fuzzer's insertions and deletions.

use std::{fs, path::Path};

use tempfile::TempDir;

/// What comes before each file's name, which ends with its line.
const MARK: &[u8] = b"\n==> ";

/// Each file's name and contents.
#[derive(Clone, Debug, Default)]
pub struct Files(pub Vec<(String, Vec<u8>)>);

impl Files {
    /// One file.
    pub fn of(name: &str, contents: impl AsRef<[u8]>) -> Self {
        Self::default().and(name, contents)
    }

    /// With one more file, or with other contents for one that is there.
    #[must_use]
    pub fn with(mut self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        match self.0.iter_mut().find(|file| file.0 == name) {
            Some(file) => file.1 = contents.as_ref().to_vec(),
            None => return self.and(name, contents),
        }
        self
    }

    /// With one more file, whatever its name.
    pub(crate) fn and(mut self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.0.push((name.to_owned(), contents.as_ref().to_vec()));
        self
    }

    /// The first file's name.
    pub fn name(&self) -> &str {
        self.0.first().map_or("", |file| &file.0)
    }

    /// The input that a target takes.
    pub fn pack(&self) -> Vec<u8> {
        let parts = self.0.iter().flat_map(|(name, bytes)| [MARK, name.as_bytes(), b"\n", bytes]);
        parts.flatten().copied().collect()
    }

    /// Leaves out a file whose name could lead out of a folder.
    pub(crate) fn unpack(input: &[u8]) -> Self {
        let marks: Vec<_> = memchr::memmem::find_iter(input, MARK).chain([input.len()]).collect();
        let files = marks.windows(2).filter_map(|ends| {
            let file = &input[ends[0] + MARK.len()..ends[1]];
            let (name, rest) = file.split_at(memchr::memchr(b'\n', file)?);
            let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"._-/".contains(byte);
            let name = str::from_utf8(name).ok().filter(|_| name.iter().all(is_plain))?;
            (!leads_out(name)).then(|| (name.to_owned(), rest[1..].to_vec()))
        });
        Self(files.collect())
    }

    /// Writes the files that can be written: two names may clash as a file and a folder.
    pub fn write(&self, folder: &Path) {
        for (name, contents) in &self.0 {
            let path = folder.join(name);
            if let Some((inner, _)) = name.rsplit_once('/') {
                _ = fs::create_dir_all(folder.join(inner));
            }
            _ = fs::write(path, contents);
        }
    }

    pub(crate) fn on_disk(&self) -> TempDir {
        let folder = tempfile::tempdir().expect("a temporary folder can be made");
        self.write(folder.path());
        folder
    }
}

pub(crate) fn leads_out(name: &str) -> bool {
    name.starts_with(['/', '\\']) || name.contains("..")
}

pub(crate) fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub(crate) fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}
