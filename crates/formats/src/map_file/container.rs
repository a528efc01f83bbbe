//! The file's header, and the rules by which its sections follow.

use std::io::{self, Read, Write};

use super::{
    blocks::{Fault, Result, Sink, Source, Tag, require},
    bytes::{Reader, Writer},
};

/// The line ends and the end-of-file character show a transfer in text mode, as in PNG.
const MAGIC: [Tag; 2] = [*b"RWAY", *b"\r\n\x1a\n"];
const VERSION: u32 = 1;
const MAX_SECTIONS: u32 = 256;

/// A tag, and what writes its content.
pub type Section<'a> = (Tag, &'a dyn Fn(&mut Writer<'_, '_>));

pub fn damaged(cause: impl std::fmt::Display) -> String {
    format!("the map is damaged: {cause}; restore it from a copy, or build it again")
}

fn newer(sign: impl std::fmt::Display) -> String {
    format!("the map is from a newer Roomway: {sign}; upgrade to open it")
}

fn explain(place: impl std::fmt::Display, fault: Fault) -> String {
    match fault {
        Fault::Damage(cause) => damaged(format_args!("in {place}, {cause}")),
        Fault::System(io::ErrorKind::OutOfMemory) => "the map does not fit in memory".into(),
        Fault::System(kind) => format!("cannot read the map: {kind}"),
    }
}

pub fn write(file: &mut dyn Write, sections: &[Section<'_>]) -> io::Result<()> {
    let mut sink = Sink::new(file);
    let count = sections.len() as u32;
    sink.plain([MAGIC[0], MAGIC[1], VERSION.to_le_bytes(), count.to_le_bytes()].as_flattened())?;
    sink.checksum()?;
    sections.iter().try_for_each(|&(tag, write)| Writer::section(&mut sink, tag, write))
}

/// Offers each section to `decode`, which tells whether it knows the tag. Gives a warning for each
/// section that was skipped.
pub fn read(
    file: &mut dyn Read,
    mut decode: impl FnMut(Tag, &mut Reader<'_, '_>) -> Result<bool>,
) -> std::result::Result<Vec<String>, String> {
    let mut source = Source::new(file);
    let (mut seen, mut warnings) = (Vec::new(), Vec::new());
    for _ in 0..read_header(&mut source)? {
        let tag = source.begin().map_err(|fault| explain("a section's tag", fault))?;
        let name = tag.escape_ascii();
        let mut section = || {
            require(!seen.contains(&tag), "its tag occurs twice")?;
            let mut from = Reader::new(&mut source);
            let known = decode(tag, &mut from)?;
            require(!(from.skip()? && known), "it is longer than its content").map(|()| known)
        };
        if section().map_err(|fault| explain(format_args!("section {name}"), fault))? {
            seen.push(tag);
        } else if tag[0].is_ascii_lowercase() {
            warnings.push(format!(
                "section {name} is unknown to this version: it is skipped, and would not be saved again"
            ));
        } else {
            return Err(newer(format_args!("it needs section {name}, which this one lacks")));
        }
    }
    if source.has_ended() { Ok(warnings) } else { Err(damaged("bytes follow its last section")) }
}

/// Gives the number of sections.
fn read_header(source: &mut Source<'_>) -> std::result::Result<u32, String> {
    let in_header = |fault| explain("its header", fault);
    match source.word() {
        Ok(word) if word == MAGIC[0] => {}
        Err(fault @ Fault::System(_)) => return Err(in_header(fault)),
        _ => return Err("this is not a Roomway map: it does not begin with RWAY".into()),
    }
    let mut rest = || {
        require(source.word()? == MAGIC[1], "line ends have changed, as by a copy in text mode")?;
        let numbers = [source.word()?, source.word()?].map(u32::from_le_bytes);
        source.checksum().map(|()| numbers)
    };
    match rest().map_err(in_header)? {
        [VERSION, count @ ..=MAX_SECTIONS] => Ok(count),
        [..=VERSION, _] => Err(damaged("its header is impossible")),
        [version, _] => Err(newer(format_args!(
            "it has format version {version}, and this one reads version {VERSION}"
        ))),
    }
}
