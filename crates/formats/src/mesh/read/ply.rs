//! PLY, as text or in either byte order: a header of elements, then a row for each item.

use std::{
    io::{self, Read},
    path::Path,
};

use super::{
    assembly::{Assembly, MAX_ITEMS},
    polygon::strip,
    scalar::{Scalar, to_index},
};
use crate::{
    FileError, bounded,
    text::{Bytes, Line, Text, quote},
};

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

struct Element {
    name: String,
    count: usize,
    properties: Vec<Property>,
}

struct Property {
    name: String,
    /// The type of a list's length.
    length: Option<Scalar>,
    scalar: Scalar,
}

/// One item of an element.
#[derive(Default)]
struct Item {
    /// A value for each property; for a list, its length.
    values: Vec<f64>,
    /// The contents of the list of vertex indices.
    indices: Vec<f64>,
}

enum Body<'a> {
    Text(Text<'a>),
    Binary { bytes: Bytes, is_big_endian: bool },
}

pub(super) fn read(path: &Path, assembly: &mut Assembly) -> Result<(), FileError> {
    let mut text = Text::open(path)?;
    let (encoding, elements) = read_header(path, &mut text)?;
    let count = |name: &str| elements.iter().find(|e| e.name == name).map_or(0, |e| e.count);
    assembly.check_limits(count("vertex"), count("face"))?;
    let mut body = match encoding {
        Encoding::Text => Body::Text(text),
        _ => Body::Binary {
            bytes: text.into_bytes(),
            is_big_endian: encoding == Encoding::BigEndian,
        },
    };
    for element in elements.iter().filter(|element| element.count > 0) {
        match element.name.as_str() {
            "vertex" => read_vertices(path, &mut body, element, assembly)?,
            "face" | "tristrips" => read_faces(path, &mut body, element, assembly)?,
            _ if element.properties.is_empty() => {}
            _ => body.each(path, element, None, |_| Ok(()))?,
        }
    }
    let surplus = "there is more data than the header announces";
    match body {
        Body::Text(mut text) => {
            text.next_content()?.map_or(Ok(()), |line| Err(line.error(surplus)))
        }
        Body::Binary { bytes, .. } => {
            if bytes.bytes().map_while(Result::ok).any(|byte| byte > b' ') {
                assembly.warn(format!("{surplus}; it was left out"));
            }
            Ok(())
        }
    }
}

fn read_header(path: &Path, text: &mut Text) -> Result<(Encoding, Vec<Element>), FileError> {
    if text.next_starting(&["ply"])?.is_none() {
        return Err(FileError::new(path, "it does not start with `ply`, so it is not a PLY file"));
    }
    let (mut encoding, mut elements) = (None, Vec::<Element>::new());
    while let Some(line) = text.next_content()? {
        let words: Vec<_> = line.words().map(str::to_lowercase).collect();
        let mut add = |name: &str, length: Option<Scalar>, scalar: Scalar| {
            let element =
                elements.last_mut().ok_or_else(|| line.error("a property has no element"))?;
            element.properties.push(Property { name: name.to_owned(), length, scalar });
            Ok::<_, FileError>(())
        };
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["format", "ascii", ..] => encoding = Some(Encoding::Text),
            ["format", "binary_little_endian", ..] => encoding = Some(Encoding::LittleEndian),
            ["format", "binary_big_endian", ..] => encoding = Some(Encoding::BigEndian),
            ["property", "list", length, kind, name] => {
                add(name, Some(scalar(&line, length)?), scalar(&line, kind)?)?
            }
            ["property", kind, name, ..] if kind != "list" => {
                add(name, None, scalar(&line, kind)?)?
            }
            ["element", name, count] => {
                let (name, count) = (name.to_owned(), line.whole(count)?);
                elements.push(Element { name, count, properties: Vec::new() });
            }
            ["end_header"] => {
                return Ok((
                    encoding.ok_or_else(|| line.error("the header has no format"))?,
                    elements,
                ));
            }
            ["format" | "property" | "element", ..] => {
                return Err(
                    line.error(format!("{} is not valid in a header", quote(line.content())))
                );
            }
            _ => {}
        }
    }
    Err(FileError::new(path, "the file is truncated: it has no `end_header`"))
}

fn scalar(line: &Line, name: &str) -> Result<Scalar, FileError> {
    Ok(match name {
        "char" | "int8" => Scalar::I8,
        "uchar" | "uint8" => Scalar::U8,
        "short" | "int16" => Scalar::I16,
        "ushort" | "uint16" => Scalar::U16,
        "int" | "int32" => Scalar::I32,
        "uint" | "uint32" => Scalar::U32,
        "int64" => Scalar::I64,
        "uint64" => Scalar::U64,
        "float" | "float32" => Scalar::F32,
        "double" | "float64" => Scalar::F64,
        _ => return Err(line.error(format!("{} is not a PLY type", quote(name)))),
    })
}

impl Element {
    fn find(&self, name: &str, is_list: bool) -> Option<usize> {
        self.properties.iter().position(|p| p.name == name && p.length.is_some() == is_list)
    }

    fn find_three(&self, names: [&str; 3]) -> Option<[usize; 3]> {
        let [a, b, c] = names.map(|name| self.find(name, false));
        Some([a?, b?, c?])
    }
}

fn read_vertices(
    path: &Path,
    body: &mut Body,
    element: &Element,
    assembly: &mut Assembly,
) -> Result<(), FileError> {
    let position = element.find_three(["x", "y", "z"]);
    let position = position.ok_or_else(|| FileError::new(path, "its vertices lack x, y or z"))?;
    let spellings = [
        ["red", "green", "blue"],
        ["r", "g", "b"],
        ["diffuse_red", "diffuse_green", "diffuse_blue"],
    ];
    let colour = spellings.into_iter().find_map(|names| element.find_three(names));
    let to_byte = match colour.map(|[red, ..]| element.properties[red].scalar) {
        Some(Scalar::F32 | Scalar::F64) => 255.0,
        Some(Scalar::U16) => 1.0 / 257.0,
        _ => 1.0,
    };
    body.each(path, element, None, |item| {
        let colour = colour.map(|colour| colour.map(|at| (item.values[at] * to_byte + 0.5) as u8));
        assembly.vertex(position.map(|at| item.values[at]), colour)
    })
}

fn read_faces(
    path: &Path,
    body: &mut Body,
    element: &Element,
    assembly: &mut Assembly,
) -> Result<(), FileError> {
    let list = element.find("vertex_indices", true).or(element.find("vertex_index", true));
    let list =
        list.ok_or_else(|| FileError::new(path, "its faces lack a list of vertex_indices"))?;
    let (are_strips, mut corners) = (element.name == "tristrips", Vec::new());
    body.each(path, element, Some(list), |item| {
        for run in item.indices.split(|&index| are_strips && index == -1.0) {
            corners.clear();
            for &index in run {
                let bad = || FileError::new(path, format!("a face uses the vertex {index}"));
                corners.push(to_index(index).ok_or_else(bad)?);
            }
            if are_strips {
                strip(&corners).try_for_each(|triangle| assembly.face(&triangle))?;
            } else {
                assembly.face(&corners)?;
            }
        }
        Ok(())
    })
}

impl Body<'_> {
    /// Hands over each item of an element, with the contents of the property `list`.
    fn each(
        &mut self,
        path: &Path,
        element: &Element,
        list: Option<usize>,
        mut take: impl FnMut(&Item) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        let mut item = Item::default();
        for done in 0..element.count {
            let truncated = || {
                let (name, count) = (quote(&element.name), element.count);
                FileError::new(
                    path,
                    format!("the file is truncated: it has {done} of its {count} {name} rows"),
                )
            };
            match self {
                Self::Text(text) => {
                    let line = text.next_content()?.ok_or_else(truncated)?;
                    let mut words = line.words();
                    let misfit = |amount: &str| {
                        line.error(format!(
                            "too {amount} numbers for the header's {}",
                            quote(&element.name)
                        ))
                    };
                    item.fill(path, element, list, |_| {
                        line.number(words.next().ok_or_else(|| misfit("few"))?)
                    })?;
                    if words.next().is_some() {
                        return Err(misfit("many"));
                    }
                }
                Self::Binary { bytes, is_big_endian } => {
                    item.fill(path, element, list, |scalar| {
                        read_binary(bytes, scalar, *is_big_endian).map_err(|error| {
                            match error.kind() {
                                io::ErrorKind::UnexpectedEof => truncated(),
                                _ => FileError::io(path, &error),
                            }
                        })
                    })?
                }
            }
            take(&item)?;
        }
        Ok(())
    }
}

impl Item {
    fn fill(
        &mut self,
        path: &Path,
        element: &Element,
        list: Option<usize>,
        mut next: impl FnMut(Scalar) -> Result<f64, FileError>,
    ) -> Result<(), FileError> {
        self.values.clear();
        self.indices.clear();
        for (at, property) in element.properties.iter().enumerate() {
            let value = next(property.length.unwrap_or(property.scalar))?;
            self.values.push(value);
            if property.length.is_none() {
                continue;
            }
            let length = to_index(value).filter(|&length| length as usize <= MAX_ITEMS);
            let bad =
                || FileError::new(path, format!("the file is damaged: a list's length is {value}"));
            for _ in 0..length.ok_or_else(bad)? {
                let index = next(property.scalar)?;
                if list == Some(at) {
                    bounded::reserve(&mut self.indices, 1).map_err(|e| FileError::io(path, &e))?;
                    self.indices.push(index);
                }
            }
        }
        Ok(())
    }
}

fn read_binary(bytes: &mut Bytes, scalar: Scalar, is_big_endian: bool) -> io::Result<f64> {
    let value = &mut [0; 8][..scalar.size()];
    bytes.read_exact(value)?;
    if is_big_endian {
        value.reverse();
    }
    Ok(scalar.read(value))
}
