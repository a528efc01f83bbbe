//! Reading bytes into memory, whatever size a header or a decompressor would give them.

use std::{
    collections::TryReserveError,
    fs::File,
    io::{self, Read, Seek, SeekFrom},
};

/// The most bytes in one piece of a recording: an image, a message or a chunk, packed or unpacked.
pub(crate) const MAX_PIECE: u64 = 256 << 20;

pub(crate) const NO_MEMORY: &str = "it does not fit in memory; simplify or split it";

/// All that a reader gives. Memory grows with the bytes that really come.
pub(crate) fn read_all(reader: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(too_large(limit)) } else { Ok(bytes) }
}

/// A piece of a file.
pub(crate) fn read_at(mut file: &File, start: u64, length: u64) -> io::Result<Vec<u8>> {
    if length > MAX_PIECE {
        return Err(too_large(MAX_PIECE));
    }
    // A damaged length reserves no more than a large image takes.
    let mut bytes = Vec::with_capacity(length.min(8 << 20) as usize);
    file.seek(SeekFrom::Start(start))?;
    file.take(length).read_to_end(&mut bytes)?;
    if bytes.len() as u64 == length { Ok(bytes) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

pub(crate) fn too_large(limit: u64) -> io::Error {
    let cause = format!("the data is larger than the limit of {} MiB", limit >> 20);
    io::Error::new(io::ErrorKind::FileTooLarge, cause)
}

/// Makes room in a list, with an error where growing it would end the process.
#[inline]
pub(crate) fn reserve<T>(items: &mut Vec<T>, more: usize) -> io::Result<()> {
    items.try_reserve(more).map_err(no_memory)
}

/// Fails unless so many bytes are to be had, before work whose allocations cannot fail softly.
/// The bytes are never touched, so this costs only a call to the system.
pub(crate) fn require_room(bytes: usize) -> io::Result<()> {
    const TRIFLE: usize = 1 << 20;
    let mut spare = Vec::<u8>::new();
    reserve(&mut spare, if bytes > TRIFLE { bytes } else { 0 })?;
    std::hint::black_box(spare);
    Ok(())
}

/// For a reader that makes many small allocations: looks for room now and then, as the count of
/// bytes read goes from `before` to `after`.
pub(crate) fn check_headroom(before: u64, after: u64) -> io::Result<()> {
    const STRIDE: u64 = 4 << 20;
    if before / STRIDE == after / STRIDE { Ok(()) } else { require_room(10 * STRIDE as usize) }
}

#[cold]
pub(crate) fn no_memory(_: TryReserveError) -> io::Error {
    io::ErrorKind::OutOfMemory.into()
}
