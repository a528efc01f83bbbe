//! Writing a file so that a failure leaves the previous one whole.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::Path,
};

use crate::FileError;

/// Writes to a temporary file beside `path`, flushes it to disk, and only then renames it.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), FileError> {
    replace(path, write).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => FileError::new(path, "cannot write: its folder does not exist"),
        _ => FileError::new(path, format!("cannot write: {error}")),
    })
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        // A pipe or a device such as /dev/null must be written to, not replaced.
        let mut out = BufWriter::new(fs::OpenOptions::new().write(true).open(path)?);
        return write(&mut out).and_then(|()| out.flush());
    }
    // Renaming over a symbolic link would cut it.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    // A checksum tells this target's drafts from others', and fits however long its name is.
    let name = crc32fast::hash(path.file_name().unwrap_or_default().as_encoded_bytes());
    let prefix = format!(".roomway-{name:08x}-");
    remove_abandoned(folder, &prefix);
    let temporary = tempfile::Builder::new()
        .prefix(&prefix)
        .make_in(folder, |name| fs::File::create_new(name))?;
    // The lock ends with the process, however that ends. Without locks, drafts are never removed.
    _ = temporary.as_file().lock();
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    let mut out = BufWriter::new(temporary.as_file());
    write(&mut out)?;
    out.into_inner()?.sync_all()?;
    temporary.persist(&path)?;
    // This makes the new name survive a power cut. Not every system can, and the file is in place.
    _ = fs::File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Removes the drafts that killed processes left. An empty one may be new and not yet locked.
fn remove_abandoned(folder: &Path, prefix: &str) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(prefix.as_bytes())
            && entry.metadata().is_ok_and(|found| found.is_file() && found.len() > 0)
            && fs::File::open(entry.path()).is_ok_and(|draft| draft.try_lock().is_ok())
        {
            _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failed_write_leaves_the_previous_file_and_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("map.rway");
        write_atomically(&path, |out| out.write_all(b"old")).unwrap();
        let failure = write_atomically(&path, |out| {
            out.write_all(&[0; 100_000])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(failure.unwrap_err().to_string().contains("map.rway: cannot write"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn later_save_removes_an_abandoned_draft_but_not_one_in_use() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("map.rway");
        let names = || fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
        let slow = write_atomically(&path, |out| {
            out.write_all(&[7; 100_000])?;
            fs::write(format!("{}x", names().next().unwrap().display()), "abandoned")?;
            write_atomically(&path, |out| out.write_all(b"quick")).unwrap();
            assert_eq!(names().count(), 2);
            Ok(())
        });
        slow.unwrap();
        assert_eq!((fs::read(&path).unwrap(), names().count()), (vec![7; 100_000], 1));
    }
}
