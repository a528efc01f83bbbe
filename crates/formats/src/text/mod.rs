//! Reading text as people save it: any usual encoding, any line ending, one line at a time.

mod handwritten;
mod numbers;
mod table;

use std::{
    fmt,
    fs::File,
    io::{self, BufRead, BufReader, Cursor, Read},
    path::Path,
};

pub use handwritten::{from_json, plain_toml, suggest, with_suggestion};
pub(crate) use numbers::{parse_number, read_rows, rows};
pub(crate) use table::columns;

use crate::{FileError, bounded};

/// The longest line, in bytes. It stops a binary file from being buffered whole as one line, and
/// bounds the memory that its words take.
const MAX_LINE: usize = 16 << 20;

/// The most bytes of a text that is held in memory whole: JSON, CSV, and anything in UTF-16.
pub(crate) const MAX_WHOLE: usize = 512 << 20;

const MAX_TITLE_LINES: usize = 4;

/// The most characters of a file that a message repeats.
const MAX_QUOTE: usize = 40;

pub(crate) type Bytes = BufReader<Box<dyn Read>>;

/// A text file that is read line by line.
pub(crate) struct Text<'a> {
    path: &'a Path,
    bytes: Bytes,
    longest_line: usize,
    line: String,
    number: usize,
}

/// One line, without its ending.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    /// Counted from 1.
    pub number: usize,
}

impl<'a> Text<'a> {
    /// Opens UTF-8, Latin-1 or, if it has a byte order mark, UTF-16.
    pub fn open(path: &'a Path) -> Result<Self, FileError> {
        if path.is_dir() {
            return Err(FileError::new(path, "this is a folder; a file is needed"));
        }
        Self::of(path, File::open(path).map_err(|error| FileError::io(path, &error))?)
    }

    /// Like [`Self::open`], for bytes that `path` only names.
    pub fn of(path: &'a Path, bytes: impl Read + 'static) -> Result<Self, FileError> {
        let bytes = decode(bytes).map_err(|error| FileError::io(path, &error))?;
        Ok(Self { path, bytes, longest_line: MAX_LINE, line: String::new(), number: 0 })
    }

    /// All the lines, with LF between them, unless they take more than `limit` bytes.
    pub fn into_string(mut self, limit: usize) -> Result<String, FileError> {
        let (path, mut whole) = (self.path, String::new());
        // JSON may be one line.
        self.longest_line = limit;
        while let Some(line) = self.next_line()? {
            if whole.len() + line.text.len() > limit {
                return Err(FileError::io(path, &bounded::too_large(limit as u64)));
            }
            let room = whole.try_reserve(line.text.len() + 1).map_err(bounded::no_memory);
            room.map_err(|error| FileError::io(path, &error))?;
            whole.push_str(line.text);
            whole.push('\n');
        }
        whole.pop();
        Ok(whole)
    }

    /// The next line, ended by LF, CRLF or CR.
    pub fn next_line(&mut self) -> Result<Option<Line<'_>>, FileError> {
        let mut bytes = std::mem::take(&mut self.line).into_bytes();
        bytes.clear();
        if !self.fill(&mut bytes).map_err(|error| FileError::io(self.path, &error))? {
            return Ok(None);
        }
        let line = String::from_utf8(bytes).or_else(|latin| from_latin(latin.as_bytes()));
        self.line = line.map_err(|error| FileError::io(self.path, &error))?;
        self.number += 1;
        Ok(Some(self.current()))
    }

    /// The next line that is more than space and comment.
    pub fn next_content(&mut self) -> Result<Option<Line<'_>>, FileError> {
        while let Some(line) = self.next_line()? {
            if line.words().next().is_some() {
                return Ok(Some(self.current()));
            }
        }
        Ok(None)
    }

    /// The line that starts with a format's own first word, if no more than a title is above it.
    pub fn next_starting(&mut self, words: &[&str]) -> Result<Option<Line<'_>>, FileError> {
        for _ in 0..=MAX_TITLE_LINES {
            let first = self.next_content()?.and_then(|line| line.words().next());
            if first.is_some_and(|first| words.iter().any(|word| first.eq_ignore_ascii_case(word)))
            {
                return Ok(Some(self.current()));
            }
        }
        Ok(None)
    }

    /// What follows the lines read so far, for formats that put binary data under a text header.
    pub fn into_bytes(self) -> Bytes {
        self.bytes
    }

    fn current(&self) -> Line<'_> {
        // Files joined end to end have a byte order mark on later lines too.
        Line {
            path: self.path,
            text: self.line.trim_start_matches('\u{feff}'),
            number: self.number,
        }
    }

    fn fill(&mut self, line: &mut Vec<u8>) -> io::Result<bool> {
        loop {
            let chunk = self.bytes.fill_buf()?;
            if chunk.is_empty() {
                return Ok(!line.is_empty());
            }
            let end = memchr::memchr2(b'\n', b'\r', chunk);
            let (taken, ending) = (end.unwrap_or(chunk.len()), end.map(|end| chunk[end]));
            if line.len() + taken > self.longest_line {
                let limit = self.longest_line >> 20;
                return Err(io::Error::other(format!("a line is over {limit} MiB; is this text?")));
            }
            bounded::reserve(line, taken)?;
            line.extend_from_slice(&chunk[..taken]);
            self.bytes.consume(taken + usize::from(ending.is_some()));
            if ending == Some(b'\r') && self.bytes.fill_buf()?.first() == Some(&b'\n') {
                self.bytes.consume(1);
            }
            if ending.is_some() {
                return Ok(true);
            }
        }
    }
}

impl<'a> Line<'a> {
    /// An error on this line.
    pub fn error(&self, cause: impl fmt::Display) -> FileError {
        FileError::new(self.path, cause).on_line(self.number)
    }

    /// The line without its comment and outer space.
    pub fn content(&self) -> &'a str {
        // In `1.#INF`, which is how Windows prints infinity, the sign starts no comment.
        let comment = memchr::memchr_iter(b'#', self.text.as_bytes())
            .find(|&at| !self.text[..at].ends_with("1."));
        self.text[..comment.unwrap_or(self.text.len())].trim()
    }

    /// The content, parted at space and semicolons.
    pub fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.content()
            .split(|c: char| c.is_whitespace() || c == ';')
            .filter(|word| !word.is_empty())
    }
}

/// A whole file, with LF between its lines.
pub fn read_to_string(path: &Path) -> Result<String, FileError> {
    Text::open(path)?.into_string(MAX_WHOLE)
}

/// A piece of a file, short and printable enough for a message.
pub(crate) fn quote(text: &str) -> String {
    let shown: String =
        text.chars().take(MAX_QUOTE).map(|c| if c.is_control() { '?' } else { c }).collect();
    format!("`{shown}{}`", if text.chars().nth(MAX_QUOTE).is_some() { "..." } else { "" })
}

fn from_latin(bytes: &[u8]) -> io::Result<String> {
    bounded::require_room(2 * bytes.len())?;
    Ok(bytes.iter().copied().map(char::from).collect())
}

fn decode(file: impl Read + 'static) -> io::Result<Bytes> {
    let mut bytes: Bytes = BufReader::with_capacity(1 << 16, Box::new(file));
    let unit = match bytes.fill_buf()? {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => return Ok(bytes),
    };
    let wide = bounded::read_all(bytes, MAX_WHOLE as u64)?;
    bounded::require_room(2 * wide.len())?;
    let units = wide[2..].as_chunks().0.iter().map(|&pair| unit(pair));
    let text: String =
        char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
    Ok(BufReader::new(Box::new(Cursor::new(text))))
}
