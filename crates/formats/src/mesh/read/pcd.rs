//! The Point Cloud Library's PCD: a header of fields, then text, records or compressed columns.

use std::{io::Read, path::Path};

use super::{MAX_DECOMPRESSED, assembly::Assembly, scalar::Scalar};
use crate::{
    FileError, bounded,
    text::{Bytes, Line, Text, quote},
};

/// The most bytes of one point; the largest descriptors take under 8 KiB.
const MAX_RECORD: usize = 1 << 20;

/// LZF's longest match makes 264 bytes of 3.
const MAX_LZF_RATIO: usize = 88;

#[derive(Default)]
struct Header {
    names: Vec<String>,
    sizes: Vec<usize>,
    types: Vec<String>,
    counts: Vec<usize>,
    width: Option<usize>,
    height: Option<usize>,
    points: Option<usize>,
    encoding: String,
}

/// Where one field is in a point.
#[derive(Clone, Copy)]
struct Field {
    scalar: Scalar,
    /// Its first word in a line of text.
    word: usize,
    /// Its first byte in a record.
    byte: usize,
    /// The bytes of all its values.
    size: usize,
}

/// The fields that are read, and the size of a whole point.
struct Cloud {
    position: [Field; 3],
    colour: Option<Field>,
    points: usize,
    words: usize,
    record: usize,
}

pub(super) fn read(path: &Path, assembly: &mut Assembly) -> Result<(), FileError> {
    let mut text = Text::open(path)?;
    let header = read_header(path, &mut text)?;
    let cloud = header.cloud().map_err(|cause| FileError::new(path, cause))?;
    assembly.check_limits(cloud.points, 0)?;
    match header.encoding.as_str() {
        _ if cloud.points == 0 => Ok(()),
        "ascii" => cloud.read_text(path, text, assembly),
        "binary" => cloud.read_records(path, text.into_bytes(), assembly),
        "binary_compressed" => cloud.read_compressed(path, text.into_bytes(), assembly),
        other => {
            let cause = format!("DATA is {}, not ascii, binary or binary_compressed", quote(other));
            Err(FileError::new(path, cause))
        }
    }
}

fn read_header(path: &Path, text: &mut Text) -> Result<Header, FileError> {
    let mut header = Header::default();
    while let Some(line) = text.next_content()? {
        let mut words = line.words().map(str::to_lowercase);
        let (key, values): (_, Vec<_>) = (words.next().unwrap_or_default(), words.collect());
        let numbers =
            || values.iter().map(|word| line.whole(word)).collect::<Result<Vec<usize>, _>>();
        match key.as_str() {
            "fields" | "columns" => header.names = values,
            "size" => header.sizes = numbers()?,
            "type" => header.types = values,
            "count" => header.counts = numbers()?,
            "width" => header.width = numbers()?.pop(),
            "height" => header.height = numbers()?.pop(),
            "points" => header.points = numbers()?.pop(),
            "data" if !header.names.is_empty() => {
                return Ok(Header { encoding: values.concat(), ..header });
            }
            _ => {}
        }
    }
    Err(FileError::new(path, "it lacks a FIELDS or DATA line, so it is truncated or is not PCD"))
}

impl Header {
    fn cloud(&self) -> Result<Cloud, String> {
        let lengths = [self.sizes.len(), self.types.len(), self.counts.len()];
        if lengths.iter().any(|&length| length != 0 && length != self.names.len()) {
            return Err("FIELDS, SIZE, TYPE and COUNT differ in length".into());
        }
        let (mut fields, mut word, mut byte) = (Vec::new(), 0, 0);
        for i in 0..self.names.len() {
            let kind = self.types.get(i).map_or("f", String::as_str);
            let scalar = scalar(kind, self.sizes.get(i).copied().unwrap_or(4))?;
            let count = self.counts.get(i).copied().unwrap_or(1);
            let size = count.saturating_mul(scalar.size());
            if size > MAX_RECORD - byte {
                return Err(format!("a point takes more than the limit of {MAX_RECORD} bytes"));
            }
            fields.push(Field { scalar, word, byte, size });
            (word, byte) = (word + count, byte + size);
        }
        let find = |name: &str| {
            let at = self.names.iter().position(|found| found == name)?;
            Some(fields[at]).filter(|field| field.size > 0)
        };
        let [x, y, z] =
            ["x", "y", "z"].map(|name| find(name).ok_or(format!("FIELDS lacks {name}")));
        let grid = self.width.map(|width| width.saturating_mul(self.height.unwrap_or(1)));
        let points = self.points.or(grid).ok_or("the header has neither POINTS nor WIDTH")?;
        if let Some(grid) = grid.filter(|&grid| grid > points) {
            return Err(format!("POINTS is {points}, but WIDTH times HEIGHT is {grid}"));
        }
        let colour = find("rgb").or(find("rgba")).filter(|field| field.scalar.size() == 4);
        Ok(Cloud { position: [x?, y?, z?], colour, points, words: word, record: byte })
    }
}

fn scalar(kind: &str, size: usize) -> Result<Scalar, String> {
    Ok(match (kind, size) {
        ("i", 1) => Scalar::I8,
        ("u", 1) => Scalar::U8,
        ("i", 2) => Scalar::I16,
        ("u", 2) => Scalar::U16,
        ("i", 4) => Scalar::I32,
        ("u", 4) => Scalar::U32,
        ("i", 8) => Scalar::I64,
        ("u", 8) => Scalar::U64,
        ("f", 4) => Scalar::F32,
        ("f", 8) => Scalar::F64,
        _ => return Err(format!("TYPE {} with SIZE {size} is not a PCD type", quote(kind))),
    })
}

impl Cloud {
    fn read_text(
        &self,
        path: &Path,
        mut text: Text,
        assembly: &mut Assembly,
    ) -> Result<(), FileError> {
        for done in 0..self.points {
            let line = text.next_content()?.ok_or_else(|| self.truncated(path, done))?;
            let words: Vec<_> = line.words().collect();
            if words.len() != self.words {
                let (found, due) = (words.len(), self.words);
                return Err(
                    line.error(format!("found {found} numbers, but the header announces {due}"))
                );
            }
            let [x, y, z] = self.position.map(|field| line.number(words[field.word]));
            let colour = self.colour.map(|field| packed_text(&line, words[field.word]));
            assembly.vertex([x?, y?, z?], colour.transpose()?.map(unpack))?;
        }
        let surplus = |line: Line| line.error("there are more points than the header announces");
        text.next_content()?.map(surplus).map_or(Ok(()), Err)
    }

    fn read_records(
        &self,
        path: &Path,
        mut bytes: Bytes,
        assembly: &mut Assembly,
    ) -> Result<(), FileError> {
        let mut record = vec![0; self.record];
        (0..self.points).try_for_each(|done| {
            bytes.read_exact(&mut record).map_err(|_| self.truncated(path, done))?;
            self.add(|field| &record[field.byte..], assembly)
        })
    }

    fn read_compressed(
        &self,
        path: &Path,
        mut bytes: Bytes,
        assembly: &mut Assembly,
    ) -> Result<(), FileError> {
        let io = |error| FileError::io(path, &error);
        let damaged = |cause: &str| FileError::new(path, format!("the file is damaged: {cause}"));
        let mut sizes = [0; 8];
        bytes.read_exact(&mut sizes).map_err(io)?;
        let [packed, size] = [0, 4].map(|at| Scalar::U32.read(&sizes[at..]) as usize);
        if Some(size) != self.points.checked_mul(self.record) || size / MAX_LZF_RATIO > packed {
            return Err(damaged("the size of its data does not fit its header"));
        } else if size > MAX_DECOMPRESSED {
            let cause =
                format!("its data grows to {size} bytes, and the limit is {MAX_DECOMPRESSED}");
            return Err(FileError::new(path, format!("{cause}; save it uncompressed")));
        }
        let mut compressed = Vec::new();
        if bytes.take(packed as u64).read_to_end(&mut compressed).map_err(io)? < packed {
            return Err(FileError::new(path, "the file is truncated"));
        }
        bounded::require_room(size).map_err(io)?;
        let columns = lzf::decompress(&compressed, size).ok().filter(|data| data.len() == size);
        let columns = columns.ok_or_else(|| damaged("its data does not decompress"))?;
        drop(compressed);
        assembly.reserve(self.points, 0)?;
        (0..self.points).try_for_each(|i| {
            self.add(|field| &columns[field.byte * self.points + field.size * i..], assembly)
        })
    }

    fn add<'a>(
        &self,
        bytes: impl Fn(Field) -> &'a [u8],
        assembly: &mut Assembly,
    ) -> Result<(), FileError> {
        let colour = self.colour.map(|field| unpack(Scalar::U32.read(bytes(field)) as u32));
        assembly.vertex(self.position.map(|field| field.scalar.read(bytes(field))), colour)
    }

    fn truncated(&self, path: &Path, done: usize) -> FileError {
        FileError::new(
            path,
            format!("the file is truncated: it has {done} of its {} points", self.points),
        )
    }
}

/// Text holds a packed colour as an integer, or as the float that has the same bits.
fn packed_text(line: &Line, word: &str) -> Result<u32, FileError> {
    word.parse().or_else(|_| Ok((line.number(word)? as f32).to_bits()))
}

fn unpack(colour: u32) -> [u8; 3] {
    let [_, red, green, blue] = colour.to_be_bytes();
    [red, green, blue]
}
