//! Reading bytes into memory, whatever size a header or a decompressor would give them.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
};

/// The most bytes in one piece of a recording: an image, a message or a chunk, packed or unpacked.
pub(crate) const MAX_PIECE: u64 = 256 << 20;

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
pub(crate) fn reserve<T>(items: &mut Vec<T>, more: usize) -> io::Result<()> {
    // Doubling may fail where the exact amount still fits.
    Ok(items.try_reserve(more).or_else(|_| items.try_reserve_exact(more))?)
}

/// Fails if memory is nearly used up, for a reader whose many small allocations cannot fail softly.
/// It looks only now and then, as the count of bytes read goes from `before` to `after`.
pub(crate) fn check_headroom(before: u64, after: u64) -> io::Result<()> {
    const STRIDE: u64 = 4 << 20;
    if before / STRIDE != after / STRIDE {
        let mut spare = Vec::<u8>::new();
        reserve(&mut spare, 10 * STRIDE as usize)?;
        std::hint::black_box(spare);
    }
    Ok(())
}
