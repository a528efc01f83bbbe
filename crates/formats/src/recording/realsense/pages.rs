//! The rows of a ROS 2 bag whose end is missing, read from its pages.
//!
//! SQLite refuses such a file. When forced, it loses the rows whose parent pages lay past the cut,
//! and fills half a page with zeros, which would pass for depths. So the leaves are searched here.

use std::{
    collections::BTreeMap,
    fs::File,
    io,
    path::{Path, PathBuf},
};

use super::log::{Container, Listing};
use crate::bounded::{self, MAX_PIECE};

const FILE_HEADER: u64 = 100;

/// The first byte of a page that holds a table's rows. On other pages that byte is another kind, or
/// the top of a page number, which stays below this in files under 100 GB.
const TABLE_LEAF: u8 = 13;
const LEAF_HEADER: usize = 8;

#[derive(Debug)]
pub(super) struct Pages {
    path: PathBuf,
    file_length: u64,
    /// The number of pages that the header states.
    stated: u64,
    size: u64,
    /// The bytes of a page that are not reserved for extensions.
    usable: u64,
}

/// A row as its leaf holds it.
struct Cell<'a> {
    id: u64,
    length: u64,
    /// The start of its record.
    local: &'a [u8],
    /// The first page of the rest.
    overflow: u64,
}

enum Value<'a> {
    Integer(i64),
    Text(&'a [u8]),
    /// Where it starts in the record.
    Blob(usize),
    Other,
}

impl Pages {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let header = bounded::read_at(&file, 0, FILE_HEADER)?;
        let size = Some(number(&header[16..18])).filter(|&size| size != 1).unwrap_or(1 << 16);
        let usable = size.saturating_sub(header[20].into());
        if !size.is_power_of_two() || usable < 480 {
            return Err(io::Error::other(format!(
                "the database is damaged: a page has {size} bytes"
            )));
        }
        let (file_length, stated) = (file.metadata()?.len(), number(&header[28..32]));
        Ok(Self { path: path.to_owned(), file_length, stated, size, usable })
    }

    pub fn is_whole(&self) -> bool {
        self.file_length == self.stated * self.size
    }

    /// Every topic, and every message that is whole.
    pub fn list(&self, file: &File) -> io::Result<Listing> {
        let (mut listing, mut messages) = (Listing::default(), BTreeMap::new());
        // The first page holds the schema.
        for number in 2..=self.file_length.div_ceil(self.size) {
            let page = self.page(file, number, self.usable)?;
            if page.first() != Some(&TABLE_LEAF) {
                continue;
            }
            let count = page.get(3..5).map_or(0, self::number) as usize;
            let offsets = page.get(LEAF_HEADER..).unwrap_or_default().as_chunks::<2>().0;
            let mut room = self.usable;
            for offset in offsets.iter().take(count).map(|offset| self::number(offset)) {
                let Some(cell) = self.cell(&page, offset) else { break };
                // Cells that overlap are damaged, and would cost the square of the page's size.
                let Some(left) = room.checked_sub(cell.local.len() as u64) else { break };
                room = left;
                // The tables are told apart by their columns, of which the first is the row's id.
                match values(cell.local).unwrap_or_default()[..] {
                    [Value::Other, Value::Text(name), Value::Text(_), ..] => {
                        listing.add_topic(cell.id.cast_signed(), &String::from_utf8_lossy(name))?;
                    }
                    [Value::Other, Value::Integer(topic), Value::Integer(time), Value::Blob(_)] => {
                        messages
                            .insert(cell.id, (topic, time, [number, offset], cell.overflow != 0));
                    }
                    _ => {}
                }
            }
        }
        // Overflow pages are taken in the order of the rows, so only the last can pass the cut.
        let long = messages.iter().rev().filter(|(_, (.., overflows))| *overflows);
        let (mut pages_left, mut cut) = (self.file_length.div_ceil(self.size), None);
        for (&id, &(_, _, place, _)) in long {
            match self.follow(file, place, &mut pages_left) {
                Ok(_) => break,
                Err(_) => cut = Some(id),
            }
        }
        if let Some(first_cut) = cut {
            messages.split_off(&first_cut);
        }
        for (topic, time, place, _) in messages.into_values() {
            listing.add_message(topic, time, place)?;
        }
        Ok(listing)
    }

    /// Up to `length` bytes of a page, counted from 1: as many as the file has.
    fn page(&self, file: &File, number: u64, length: u64) -> io::Result<Vec<u8>> {
        let start = number.checked_sub(1).ok_or(io::ErrorKind::UnexpectedEof)? * self.size;
        bounded::read_at(file, start, length.min(self.file_length.saturating_sub(start)))
    }

    fn cell<'a>(&self, page: &'a [u8], offset: u64) -> Option<Cell<'a>> {
        let mut rest = page.get(offset as usize..)?;
        let (length, id) = (varint(&mut rest)?, varint(&mut rest)?);
        // The file format's rule for how much of a record stays in its leaf.
        let (most, least) = (self.usable - 35, (self.usable - 12) * 32 / 255 - 23);
        if length <= most {
            return Some(Cell { id, length, local: rest.get(..length as usize)?, overflow: 0 });
        }
        let filling = least + (length - least) % (self.usable - 4);
        let local = rest.split_off(..if filling <= most { filling } else { least } as usize)?;
        Some(Cell { id, length, local, overflow: number(rest.get(..4)?) })
    }

    /// A row's blob. No page is in two rows, so a budget of pages stops chains that loop or merge.
    fn follow(
        &self,
        file: &File,
        [leaf, offset]: [u64; 2],
        pages_left: &mut u64,
    ) -> io::Result<Vec<u8>> {
        let cut = io::ErrorKind::UnexpectedEof;
        let page = self.page(file, leaf, self.usable)?;
        let Cell { length, local, mut overflow, .. } = self.cell(&page, offset).ok_or(cut)?;
        let Some(&Value::Blob(start)) = values(local).unwrap_or_default().last() else {
            return Err(cut.into());
        };
        if length > MAX_PIECE.min(self.file_length) {
            return Err(cut.into());
        }
        let mut record = local.to_vec();
        while (record.len() as u64) < length {
            let due = (length - record.len() as u64 + 4).min(self.usable);
            let page = self.page(file, overflow, due)?;
            let (next, more) =
                page.split_at_checked(4).filter(|_| page.len() as u64 == due).ok_or(cut)?;
            *pages_left = pages_left.checked_sub(1).ok_or(cut)?;
            record.extend_from_slice(more);
            overflow = number(next);
        }
        Ok(record.get(start..).ok_or(cut)?.to_vec())
    }
}

impl Container for Pages {
    fn read(&self, place: [u64; 2]) -> io::Result<Vec<u8>> {
        self.follow(&File::open(&self.path)?, place, &mut self.file_length.div_ceil(self.size))
    }
}

/// The columns of a record, of which only the start is given.
fn values(record: &[u8]) -> Option<Vec<Value<'_>>> {
    let mut kinds = record;
    let mut at = usize::try_from(varint(&mut kinds)?).ok()?;
    kinds = record.get(record.len() - kinds.len()..at)?;
    let mut values = Vec::new();
    while let Some(kind) = varint(&mut kinds) {
        let length = match kind {
            0..=4 => kind,
            5 => 6,
            6 | 7 => 8,
            _ => kind.saturating_sub(12) / 2,
        };
        let end = at.checked_add(usize::try_from(length).ok()?)?;
        values.push(match (kind, record.get(at..end)) {
            (1..=6, Some(bytes)) => Value::Integer(number(bytes).cast_signed()),
            (8 | 9, _) => Value::Integer(i64::from(kind == 9)),
            (12.., _) if kind % 2 == 0 => Value::Blob(at),
            (12.., Some(text)) => Value::Text(text),
            _ => Value::Other,
        });
        at = end;
    }
    Some(values)
}

/// Big-endian, and not negative: no id or time in a recording is.
fn number(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// Seven bits a byte, most significant first; a ninth byte gives eight.
fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let mut value = 0;
    for _ in 0..8 {
        let byte = *bytes.split_off_first()?;
        value = value << 7 | u64::from(byte & 0x7f);
        if byte < 0x80 {
            return Some(value);
        }
    }
    Some(value << 8 | u64::from(*bytes.split_off_first()?))
}
