//! RealSense recordings, and the live camera through the SDK's playback device.

use roomway::DepthFrame;
use roomway_sim::{Camera, look_at};
use roomway_testkit::Bag;

use crate::shell::{Shell, assert_near, numbers, room};

/// The camera looks down by this many radians.
const PITCH: f64 = 0.5;

/// Up in the camera's axes, which are also the map's.
fn up() -> [f64; 3] {
    [0.0, -PITCH.cos(), -PITCH.sin()]
}

/// A slow pan over the table in the corner, at ten frames a second.
fn pan(frames: u32) -> Vec<DepthFrame> {
    let (camera, scene) = (Camera::new(160, 120, 87.0).noise(0.002), room());
    let frame = |i: u32| {
        let yaw = 0.7 + 0.15 * (f64::from(i) / 10.0).sin();
        let eye = [-0.5, 1.4, -0.5];
        let pose = look_at(eye, [eye[0] + yaw.sin(), eye[1] - PITCH.tan(), eye[2] + yaw.cos()]);
        camera.capture(scene.mesh(), &pose, i.into()).with_time(0.1 + f64::from(i) / 10.0)
    };
    (0..frames).map(frame).collect()
}

#[test]
fn a_bag_that_was_cut_off_is_described_and_tracked_into_a_level_map() {
    let (shell, mut bag) = (Shell::new(), Bag::of(&pan(20)));
    let bytes = bag.acceleration(0.1, up().map(|part| part * 9.8)).to_bytes();
    shell.write("walk.bag", &bytes[..bytes.len() - 20_000]);
    let info = shell.json("info walk.bag", 0);
    assert_eq!((&info["frames"], &info["poses"]), (&19.into(), &false.into()));
    let built = shell.json("build walk.bag -o map.rway", 0);
    assert!(built["warnings"][0].as_str().unwrap().contains("cut off"));
    assert_near(&numbers(&built["up"]), &up(), 0.02);
    assert!(built["walkable_area"].as_f64().unwrap() > 1.0, "{built}");
}

#[cfg(not(feature = "realsense"))]
#[test]
fn without_the_feature_scan_says_how_to_get_it() {
    Shell::new().assert_refuses("scan -o map.rway", &["--features realsense", "FILE.bag"]);
}

#[cfg(feature = "realsense")]
mod playback {
    use std::{
        io::{BufRead, BufReader},
        process::{Command, Stdio},
    };

    use roomway::{Options, Pose, Recording};
    use roomway_testkit::{data, data_test};

    use super::*;

    fn filled(like: &DepthFrame, millimetres: u16) -> DepthFrame {
        let depth = vec![millimetres; like.depth().len()];
        DepthFrame::new(*like.intrinsics(), Pose::IDENTITY, depth, 1000.0)
            .unwrap()
            .with_time(like.time())
    }

    /// The SDK drops frames that come while the machine is busy, but must give no other.
    fn assert_sdk_agrees(path: &std::path::Path, options: &Options) -> roomway::RealSense {
        let recording = Recording::open(path, options).unwrap();
        let read: Vec<_> = recording.frames().map(|frame| frame.unwrap().with_time(0.0)).collect();
        let (mut camera, mut played) = (roomway::RealSense::play(path, options).unwrap(), 0);
        while let Some(frame) = camera.next_frame().unwrap() {
            let twin = read.iter().find(|read| read.depth() == frame.depth()).unwrap();
            assert_near(&frame.intrinsics().parameters(), &twin.intrinsics().parameters(), 1e-4);
            assert_eq!(frame.depth_scale(), twin.depth_scale());
            if let (Some(found), Some(due)) = (frame.colour(), twin.colour()) {
                let same = found.pixels().iter().zip(due.pixels()).filter(|(a, b)| a == b).count();
                assert!(same * 1000 > due.pixels().len() * 999, "{same}");
            }
            played += usize::from(frame.colour().is_some() == twin.colour().is_some());
        }
        assert!(played > 0, "{path:?}");
        camera
    }

    #[data_test]
    fn the_sdk_plays_the_frames_that_are_read_without_it() {
        for name in ["v2.56.bag", "single_depth_color_640x480.bag"] {
            assert_sdk_agrees(&data(&format!("scans/realsense/{name}")), &Options::new());
        }
    }

    #[test]
    fn the_camera_gives_registered_colour_and_gravity() {
        let (shell, frames) = (Shell::new(), pan(10));
        let beside = Pose::new([0.06, 0.0, 0.0], [0.0, 0.02, 0.0, 1.0]).unwrap();
        let stripes: Vec<u8> = (0..160 * 120).flat_map(|at| [(at % 160) as u8, 9, 200]).collect();
        let images: Vec<_> = frames.iter().map(|frame| (frame.time(), stripes.clone())).collect();
        let mut bag = Bag::of(&frames);
        bag.colour((frames[0].intrinsics(), [0.1, 0.0, 0.0, 0.0, 0.0], &beside), "rgb8", &images);
        for frame in &frames {
            bag.acceleration(frame.time() - 0.01, up().map(|part| part * 9.8));
        }
        shell.write("a.bag", bag.to_bytes());
        let camera = assert_sdk_agrees(&shell.path("a.bag"), &Options::new().colour(true));
        assert_near(&camera.up().unwrap(), &up(), 1e-6);
    }

    #[test]
    fn scan_guides_and_saves_a_level_map_with_its_mesh() {
        let (shell, mut frames) = (Shell::new(), pan(40));
        frames[20..30].iter_mut().for_each(|frame| *frame = filled(frame, 150));
        shell.write("walk.bag", Bag::of(&frames).to_bytes());
        let [out, guidance] = shell.run("scan --playback walk.bag -o map.rway --json", 0);
        assert!(guidance.contains(&roomway::Advice::TooNear.to_string()), "{guidance}");
        let scanned: serde_json::Value = serde_json::from_str(&out).unwrap();
        assert!(scanned["fused"].as_u64() < scanned["frames"].as_u64(), "{scanned}");
        assert_near(&numbers(&scanned["up"]), &[0.0, 1.0, 0.0], 0.05);
        for file in ["map.rway", "map.ply"] {
            assert_eq!(shell.json(&format!("info {file}"), 0)["triangles"], scanned["triangles"]);
        }
    }

    #[cfg(unix)]
    #[test]
    fn ctrl_c_saves_what_was_scanned() {
        let (shell, mut frames) = (Shell::new(), pan(300));
        frames[20..].iter_mut().for_each(|frame| *frame = filled(frame, 150));
        shell.write("walk.bag", Bag::of(&frames).to_bytes());
        let mut scan = Command::new(env!("CARGO_BIN_EXE_roomway"));
        scan.args("scan --playback walk.bag -o map.rway --json".split(' '))
            .current_dir(shell.path(""));
        let mut scan = scan.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(scan.stderr.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap() == roomway::Advice::TooNear.to_string()));
        let interrupt = format!("kill -INT {}", scan.id());
        assert!(Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
        let output = scan.wait_with_output().unwrap();
        assert!(output.status.success());
        let scanned: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(scanned["frames"].as_u64().unwrap() < 200, "{scanned}");
        assert!(shell.json("info map.ply", 0)["triangles"].as_u64().unwrap() > 1000);
    }

    #[test]
    fn scan_refuses_at_once_what_it_could_not_play_or_save() {
        let shell = Shell::new();
        shell.write("junk.bag", "junk");
        shell.write("kept.ply", "someone's model");
        shell.assert_refuses("scan --playback junk.bag -o map.rway", &["junk.bag", "no depth"]);
        shell.assert_refuses("scan --playback junk.bag -o kept.rway", &["kept.ply", "--mesh"]);
        shell.assert_refuses("scan --playback junk.bag -o gone/map.rway", &["does not exist"]);
    }
}
