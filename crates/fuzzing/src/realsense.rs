//! Samples of RealSense recordings: ROS 1 bags and ROS 2 databases, whole and cut off.

use std::{fs, io::Write};

use roomway::Pose;
use roomway_testkit::{Bag, depth_png};
use rusqlite::Connection;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

pub use crate::recording::read;
use crate::{Files, files::words, recording::frame};

/// A cut file takes other paths: our own reading of LZ4, and of SQLite's pages.
pub fn samples() -> Vec<Files> {
    let (plain, database) = (bag(), database(None));
    let start = memchr::memmem::find(&plain, b"size=").expect("it has a chunk") + 9;
    let length = u32::from_le_bytes(*plain[start..].first_chunk().expect("it has a length"));
    let records = &plain[start + 4..][..length as usize];
    let packed = lz4(records);
    vec![
        Files::of("a.bag", &plain),
        Files::of("a.bag", one_chunk("none", 0, records)),
        Files::of("a.bag", one_chunk("lz4", packed.len(), &packed)),
        Files::of("a.bag", one_chunk("lz4", 0, &packed[..packed.len() - 5])),
        Files::of("a.db3", &database),
        Files::of("a.db3", [&database[..], &[0; 9]].concat()),
    ]
}

/// Depth, colour and motion.
pub fn bag() -> Vec<u8> {
    let frame = frame().with_time(0.5);
    let mut bag = Bag::of(std::slice::from_ref(&frame));
    bag.colour((frame.intrinsics(), [0.1; 5], &Pose::IDENTITY), "yuyv", &[(0.5, vec![99; 96])]);
    bag.acceleration(0.5, [0.0, -9.8, 0.0]).to_bytes()
}

/// An LZ4 frame.
pub fn lz4(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = lz4_flex::frame::FrameEncoder::new(Vec::new());
    encoder.write_all(bytes).expect("writing to memory cannot fail");
    encoder.finish().expect("writing to memory cannot fail")
}

/// An unfinished bag, whose chunk states a length of zero if it was still open.
pub fn one_chunk(compression: &str, length: usize, data: &[u8]) -> Vec<u8> {
    let header = [sized(b"op=\x05"), sized(format!("compression={compression}").as_bytes())];
    [&b"#ROSBAG V2.0\n"[..], &sized(&header.concat()), &words(&[length as u32]), data].concat()
}

/// A database, in which `depth` takes the place of each depth image's message.
pub fn database(depth: Option<&[u8]>) -> Vec<u8> {
    let zstd = |bytes: &[u8]| compress_to_vec(bytes, CompressionLevel::Fastest);
    let text = |text: &str| cdr(&[&string(text)]);
    let image =
        |format: &str, bytes: &[u8]| cdr(&[&[0; 8], &string("a"), &string(format), &sized(bytes)]);
    let lens = text("width=8;height=6;fx=10;ppx=3.5;fy=10;ppy=2.5;model=Brown;coeffs=0,0,0,0,0");
    let place = text("rotation=1,0,0,0,1,0,0,0,1;translation=0,0,0");
    let raw = cdr(&[
        &[0; 8],
        &string("a"),
        &words(&[6, 8]),
        &string("mono16"),
        &words(&[80]),
        &sized(&[3; 480]),
    ]);
    let png = image("16UC1; compressedDepth png", &[vec![0; 12], depth_png(&frame())].concat());
    let [first, second] = [raw, zstd(&png)].map(|usual| depth.map_or(usual, <[u8]>::to_vec));
    let messages = [
        ("0/option/Depth_Units/value", text("0.001")),
        ("0/Depth_0/camera_info", lens.clone()),
        ("0/Depth_0/tf/ref_0", place.clone()),
        ("0/Depth_0/image/metadata", text("depth_units=0.001")),
        ("0/Depth_0/image/data", first),
        ("0/Depth_0/image/data", second),
        ("1/Color_0/camera_info", lens),
        ("1/Color_0/tf/ref_0", place),
        ("1/Color_0/image/data/compressed", image("rgb8; zstd; 8x6 step=24", &zstd(&[9; 144]))),
    ];
    let folder = Files::default().on_disk();
    let path = folder.path().join("a.db3");
    Connection::open(&path).and_then(|file| fill(&file, &messages)).expect("the SQL is sound");
    fs::read(path).expect("it was just written")
}

fn fill(database: &Connection, messages: &[(&str, Vec<u8>)]) -> rusqlite::Result<()> {
    database.execute_batch(
        "PRAGMA page_size = 512; PRAGMA synchronous = OFF;
        CREATE TABLE topics(id INTEGER PRIMARY KEY, name TEXT UNIQUE, type TEXT);
        CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id INTEGER, timestamp INTEGER, data BLOB);",
    )?;
    for (time, (topic, bytes)) in (1000..).zip(messages) {
        let topic = format!("/device_0/sensor_{topic}");
        database.execute("INSERT OR IGNORE INTO topics VALUES (NULL, ?1, 'a')", [&topic])?;
        let insert = "INSERT INTO messages SELECT NULL, id, ?2, ?3 FROM topics WHERE name = ?1";
        database.execute(insert, (topic, time, bytes))?;
    }
    Ok(())
}

/// A message in CDR, with each field padded to four bytes.
fn cdr(fields: &[&[u8]]) -> Vec<u8> {
    fields.iter().fold(vec![0, 1, 0, 0], |mut bytes, field| {
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        [&bytes[..], field].concat()
    })
}

fn sized(bytes: &[u8]) -> Vec<u8> {
    [&words(&[bytes.len() as u32]), bytes].concat()
}

fn string(text: &str) -> Vec<u8> {
    sized(format!("{text}\0").as_bytes())
}
