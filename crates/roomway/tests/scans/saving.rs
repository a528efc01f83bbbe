//! A saved map is the same however it was built, comes back whole, and never hides damage.

use std::fs;

use roomway::{Error, Map, Options};
use roomway_sim::Scene;
use roomway_testkit::{Trial, trials};

use crate::rooms::{TwoRooms, walker};

const HEADER: usize = 20;

fn bytes_of(map: &Map) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    map.save(folder.path().join("map.rway")).unwrap();
    fs::read(folder.path().join("map.rway")).unwrap()
}

fn open(bytes: &[u8]) -> Result<Map, Error> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("map.rway"), bytes).unwrap();
    Map::open(folder.path().join("map.rway"))
}

fn small_map() -> Vec<u8> {
    let mut scene = Scene::new();
    scene.floor([0.0, 1.0], [0.0, 1.0], 0.0).block([0.2, 0.0, 0.2], [0.4, 0.5, 0.4]);
    bytes_of(&Trial::new(0).placement.model(&scene, &Options::new().cell(0.1)).map)
}

fn with_checksum(bytes: &[u8]) -> Vec<u8> {
    [bytes, &crc32fast::hash(bytes).to_le_bytes()].concat()
}

fn header(version: u32, sections: u32) -> Vec<u8> {
    with_checksum(
        &[&b"RWAY\r\n\x1a\n"[..], &version.to_le_bytes(), &sections.to_le_bytes()].concat(),
    )
}

#[test]
fn threads_and_simd_never_change_a_map_or_a_route() {
    trials(3, |trial| {
        let flat = TwoRooms::new(trial, 0.1, 0.9);
        trial.camera = trial.camera.colour(true);
        let tilt = glam::DQuat::from_rotation_x(trial.size(0.0, 0.1).into());
        trial.placement.turn *= tilt;
        let results = [(1, false), (1, true), (2, true)].map(|(threads, simd)| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                let scan = trial.scan_with(&flat.scene, &flat.poses, &Options::new().simd(simd));
                (bytes_of(&scan.map), scan.route(&walker(), flat.ends[0], flat.ends[1]).unwrap())
            })
        });
        assert!(results[0] == results[1], "SIMD changes the result");
        assert!(results[1] == results[2], "threads change the result");
    });
}

#[test]
fn saved_map_gives_the_same_routes_mesh_and_bytes() {
    trials(2, |trial| {
        let flat = TwoRooms::new(trial, 0.1, 0.9);
        trial.camera = trial.camera.colour(trial.noise > 0.0);
        let [from, to] = flat.ends.map(|end| trial.placement.point(end));
        let model = trial.placement.model(&flat.scene, &Options::new());
        for map in [trial.scan(&flat.scene, &flat.poses).map, model.map] {
            let bytes = bytes_of(&map);
            let again = open(&bytes).unwrap();
            let route = again.path(&walker(), from, to).unwrap();
            assert!(route.found().is_some() && route == map.path(&walker(), from, to).unwrap());
            assert!(again.mesh() == map.mesh() && bytes_of(&again) == bytes);
        }
    });
}

#[test]
fn every_truncation_of_a_map_is_an_error() {
    let whole = small_map();
    for length in 0..whole.len() {
        let message = open(&whole[..length]).unwrap_err().to_string();
        assert!(
            message.contains("map.rway") && (length < 4 || message.contains("truncated")),
            "{message}"
        );
    }
}

#[test]
fn changed_or_added_byte_anywhere_is_an_error() {
    let mut bytes = small_map();
    for at in 0..bytes.len() {
        for flip in [1 << (at % 8), 0xff] {
            bytes[at] ^= flip;
            let message = open(&bytes).unwrap_err().to_string();
            assert!(
                message.contains("map.rway") && (at < 4 || message.contains("damaged")),
                "{message}"
            );
            bytes[at] ^= flip;
        }
    }
    bytes.push(0);
    assert!(open(&bytes).unwrap_err().to_string().contains("follow its last section"));
}

/// A map with one more section before its own, written as the manual describes.
fn with_section(whole: &[u8], tag: &[u8; 4]) -> Vec<u8> {
    let count = u32::from_le_bytes(whole[12..16].try_into().unwrap());
    let block = [&tag[..], &2u32.to_le_bytes(), &2u32.to_le_bytes(), b"hi"].concat();
    let end = with_checksum(&[&block[..], &[0; 8]].concat());
    [&header(1, count + 1), &with_checksum(&block), &end[block.len()..], &whole[HEADER..]].concat()
}

#[test]
fn unknown_section_is_skipped_with_a_warning() {
    let whole = small_map();
    let map = open(&with_section(&whole, b"news")).unwrap();
    assert!(map.report().warnings.concat().contains("news"));
    assert_eq!(bytes_of(&map), whole);
}

#[test]
fn unknown_section_that_is_required_asks_for_a_newer_version() {
    let message = open(&with_section(&small_map(), b"NEWS")).unwrap_err().to_string();
    assert!(message.contains("section NEWS") && message.contains("newer"), "{message}");
}

#[test]
fn map_of_a_newer_version_is_named_as_such() {
    let bytes = [&header(2, 3), &small_map()[HEADER..]].concat();
    let message = open(&bytes).unwrap_err().to_string();
    assert!(message.contains("version 2") && message.contains("newer"), "{message}");
}
