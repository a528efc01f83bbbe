//! Tracking a simulated camera through a whole recording.

use glam::{DQuat, DVec3};
use roomway::{Advice, Body, DepthFrame, Map, Options, Pose, PoseTrust, Tracker, TrackingState};
use roomway_geometry::PoseMath;
use roomway_sim::{Camera, Scene, look_at};
use roomway_testkit::{Placed, Trial, trials, trials_and};

use crate::{
    measure::{UNHARMED, assert_near, build, error, moved, rms, stray_share, track},
    rooms::{blank, film, furnished, pan, rectangle},
};

#[track_caller]
fn assert_follows(map: &Map, frames: &[DepthFrame], within: [f64; 2]) {
    let report = map.report();
    assert_eq!(report.trajectory.len(), frames.len());
    for (frame, found) in frames.iter().zip(&report.trajectory) {
        assert_eq!(found.time, frame.time());
        if found.state != TrackingState::Lost {
            assert_near(&found.pose, frame.pose(), within);
        }
    }
}

fn states(map: &Map) -> Vec<TrackingState> {
    map.report().trajectory.iter().map(|frame| frame.state).collect()
}

fn count(map: &Map, state: TrackingState) -> usize {
    states(map).iter().filter(|&&found| found == state).count()
}

#[test]
fn full_turn_is_tracked_and_the_room_can_be_walked() {
    trials(2, |trial| {
        let frames = film(trial, &furnished(), &pan((0..360).step_by(4)));
        let map = track(&frames, Options::new());
        assert_eq!(count(&map, TrackingState::Lost), 0);
        assert_follows(&map, &frames, [0.04, 1.0]);
        assert!(DVec3::from(map.up()).angle_between(DVec3::Y).to_degrees() < 0.6);
        // A narrow camera does not see all the floor on the way, even with true poses.
        let [tracked, given] = [map, build(&frames, &Options::new())].map(|map| {
            let placed = Placed { map, placement: trial.placement };
            placed.route(&Body::walker(), [1.3, 0.0, 1.3], [3.7, 0.0, 2.6])
        });
        assert!(tracked.is_ok() || given.is_err(), "{tracked:?}");
    });
}

#[test]
fn rolling_shutter_is_learnt_and_undone() {
    const BANDS: usize = 12;
    let (camera, scene) = (Camera::new(160, 120, 60.0).noise(0.002), furnished());
    // A camera that looks from side to side, at up to 5 degrees a frame.
    let pose_at = |frames: f64| {
        let (z, x) = (0.6 + 0.45 * (1.0 - (0.2 * frames).cos())).sin_cos();
        look_at([2.0, 1.5, 1.6], [2.0 + 2.0 * x, 0.6, 1.6 + 2.0 * z])
    };
    let frame = |number: u32| {
        let band = |band: usize| {
            let late = 0.9 * ((band as f64 + 0.5) / BANDS as f64 - 0.5);
            let whole =
                camera.capture(scene.mesh(), &pose_at(f64::from(number) + late), number.into());
            whole.depth().chunks(whole.depth().len() / BANDS).nth(band).unwrap().to_vec()
        };
        let depth = (0..BANDS).flat_map(band).collect();
        DepthFrame::new(*camera.intrinsics(), pose_at(number.into()), depth, 1000.0).unwrap()
    };
    let frames: Vec<_> = (0..40).map(frame).collect();
    let map = track(&frames, Options::new().voxel(0.03));
    let found = frames.iter().zip(&map.report().trajectory);
    let angle = rms(found.map(|(frame, found)| error(&found.pose, frame.pose())[1]));
    // Taken for rigid, these frames are a degree off.
    assert!(angle < 0.65, "{angle} degrees");
}

#[test]
fn outline_of_a_table_holds_a_camera_that_sees_only_level_faces() {
    trials(2, |trial| {
        let mut scene = Scene::new();
        scene.floor([-4.0, 4.0], [-4.0, 4.0], 0.0).floor([-0.6, 0.6], [-0.4, 0.3], 0.75);
        let pose = |i: i32| {
            let (z, x) = (0.25 * f64::from(i)).sin_cos();
            look_at([0.2 * x, 1.9, 0.7 + 0.1 * z], [0.15 * z, 0.75, 0.0])
        };
        let frames = film(trial, &scene, &(0..20).map(pose).collect::<Vec<_>>());
        let map = track(&frames, Options::new());
        assert_eq!(count(&map, TrackingState::Tracking), 20, "{:?}", states(&map));
        assert_follows(&map, &frames, [0.03, 1.0]);
    });
}

#[test]
fn sudden_turn_is_searched_for_and_found() {
    trials(2, |trial| {
        let frames = film(trial, &furnished(), &pan([0, 3, 6, 9, 31, 34, 37, 14, 11]));
        let map = track(&frames, Options::new());
        assert_eq!(count(&map, TrackingState::Lost), 0);
        assert_follows(&map, &frames, [0.03, 1.0]);
    });
}

#[test]
fn covered_camera_is_found_again_where_it_has_been() {
    trials(2, |trial| {
        let poses = pan((0..160).step_by(4).chain([160; 4]).chain((20..60).step_by(2)));
        let mut frames = film(trial, &furnished(), &poses);
        frames[40..44].iter_mut().for_each(|frame| *frame = blank(frame));
        let map = track(&frames, Options::new());
        assert!((4..10).contains(&count(&map, TrackingState::Lost)), "{:?}", states(&map));
        assert_follows(&map, &frames, [0.04, 1.0]);
        assert!(stray_share(&map.mesh(), &furnished(), &trial.placement) < UNHARMED);
        assert!(map.report().warnings[0].contains("first in frame 40"));
    });
}

#[test]
fn frames_of_another_room_are_never_fused() {
    trials(1, |trial| {
        let mut other = rectangle(7.0, 2.9);
        other.block([3.6, 0.0, 2.0], [4.0, 1.1, 2.6]).pole([3.9, 1.4], 0.2, [0.0, 2.0]);
        let mut frames = film(trial, &furnished(), &pan((0..60).step_by(3)));
        let before = track(&frames, Options::new());
        frames.extend(film(trial, &other, &pan((0..24).step_by(3))));
        let after = track(&frames, Options::new());
        assert_eq!(count(&after, TrackingState::Lost), 8);
        assert_eq!(after.mesh(), before.mesh());
    });
}

#[test]
fn l6_slide_along_a_blank_wall_is_degenerate_and_leaves_the_map_unharmed() {
    trials_and(2, &[27], |trial| {
        let mut scene = rectangle(12.0, 4.0);
        scene.block([0.3, 0.0, 0.0], [0.9, 1.7, 0.4]).block([6.4, 0.0, 0.0], [6.9, 1.2, 0.25]);
        let step = trial.random.between(0.06, 0.08);
        let at = |x: f64| look_at([x, 1.3, 1.5], [x, 0.7, 0.0]);
        // The camera slows down where it cannot notice, and so misjudges where the second block is.
        let xs = (0..30).map(|i| 1.1 + step * f64::from(i));
        let xs = xs.chain((0..80).map(|i| 1.1 + step * 30.0 + 0.04 * f64::from(i)));
        let map = track(&film(trial, &scene, &xs.map(at).collect::<Vec<_>>()), Options::new());
        let states = states(&map);
        assert_eq!(states[1], TrackingState::Tracking);
        assert!(states[32..].iter().all(|&state| state != TrackingState::Tracking), "{states:?}");
        assert!(map.report().warnings.iter().any(|warning| warning.contains("degenerate")));
        assert!(stray_share(&map.mesh(), &scene, &trial.placement) < UNHARMED);
    });
}

#[test]
fn l6_frame_of_zeros_is_lost_and_changes_nothing() {
    let trial = Trial::new(3);
    let mut frames = film(&trial, &furnished(), &pan((0..45).step_by(3)));
    let before = track(&frames[..10], Options::new());
    frames[10] = blank(&frames[10]);
    assert_eq!(track(&frames[..11], Options::new()).mesh(), before.mesh());
    let map = track(&frames, Options::new());
    assert_eq!((states(&map)[10], count(&map, TrackingState::Lost)), (TrackingState::Lost, 1));
    assert_follows(&map, &frames, [0.02, 0.5]);
    assert_near(&map.report().trajectory[10].pose, frames[10].pose(), [0.02, 1.0]);
}

#[test]
fn l4_jump_in_a_recordings_poses_is_realigned_with_a_warning() {
    let trial = Trial::new(2);
    let frames = film(&trial, &furnished(), &pan((0..240).step_by(8)));
    let late = |frame: &DepthFrame, jump: Pose| {
        frame.clone().with_pose(jump * *frame.pose()).with_time(frame.time() + 2.0)
    };
    for (jump, warnings) in [(moved(5.0, [0.1, 0.0, 0.0]), 1), (Pose::IDENTITY, 0)] {
        let after = frames[10..].iter().map(|frame| late(frame, jump));
        let map =
            build(&frames[..10].iter().cloned().chain(after).collect::<Vec<_>>(), &Options::new());
        assert_eq!(map.report().warnings.len(), warnings, "{:?}", map.report().warnings);
        assert_near(&map.report().trajectory[29].pose, frames[29].pose(), [0.02, 0.5]);
        assert!(stray_share(&map.mesh(), &furnished(), &trial.placement) < UNHARMED);
    }
}

#[test]
fn drifting_device_is_held_to_the_map_and_believed_along_a_blank_wall() {
    let trial = Trial::new(3);
    let frames = film(&trial, &furnished(), &pan((0..720).step_by(12)));
    let drift = |(i, frame): (usize, &DepthFrame)| {
        let second_lap = i.saturating_sub(30) as f64;
        let off = moved(0.1 * second_lap, [0.006 * second_lap, 0.0, 0.0]);
        frame.clone().with_pose(off * *frame.pose())
    };
    let drifted: Vec<_> = frames.iter().enumerate().map(drift).collect();
    assert!(error(drifted[59].pose(), frames[59].pose())[0] > 0.15);
    let refined = Options::new().poses(PoseTrust::Refined);
    assert_follows(&build(&drifted, &refined), &frames, [0.04, 1.0]);

    let poses: Vec<_> = (0..20).map(|i| 3.0 + 0.01 * f64::from(i * i)).collect();
    let poses: Vec<_> = poses.into_iter().map(|x| look_at([x, 1.3, 1.5], [x, 0.7, 0.0])).collect();
    let frames = film(&trial, &rectangle(12.0, 4.0), &poses);
    let map = build(&frames, &refined);
    assert_eq!(count(&map, TrackingState::Degenerate), 20);
    assert_follows(&map, &frames, [0.02, 0.5]);
}

#[test]
fn threads_and_simd_change_no_bit() {
    let frames = film(&Trial::new(1), &furnished(), &pan([0, 3, 6, 9, 31, 34]));
    let run = |threads: usize, simd: bool| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let map = pool.install(|| track(&frames, Options::new().simd(simd)));
        (map.report().trajectory.clone(), map.mesh())
    };
    assert!(run(1, false) == run(3, true));
}

#[test]
fn tracker_levels_a_rolled_camera_by_the_floor_or_by_rough_gravity() {
    let trial = Trial::new(3);
    let mut scene = furnished();
    scene.pole([3.6, 2.3], 0.02, [0.0, 2.0]);
    let roll = Pose::new([0.0; 3], DQuat::from_rotation_z(0.25).into()).unwrap();
    let poses: Vec<_> = pan((-30..90).step_by(4)).into_iter().map(|pose| pose * roll).collect();
    let felt = DQuat::from_rotation_x(0.04) * (poses[0].parts().0.inverse() * DVec3::Y * 9.8);
    for camera_up in [None, Some(felt)] {
        let mut tracker = Tracker::new(&Options::new()).unwrap();
        camera_up.into_iter().for_each(|up| tracker.set_camera_up(up.into()));
        let frames = film(&trial, &scene, &poses);
        assert!(!tracker.track(&blank(&frames[0])).is_fused());
        let found: Vec<_> = frames.iter().map(|frame| tracker.track(frame)).collect();
        assert!(found.iter().all(|tracked| tracked.is_fused() && tracked.advice().is_none()));

        let (map, into_map) = (tracker.map().unwrap(), found[0].pose() * poses[0].inverse());
        let up = into_map.parts().0 * DVec3::Y;
        assert!(up.angle_between(map.up().into()).to_degrees() < 0.5 && up.y > 0.99);
        assert_near(&map.report().trajectory[5].pose, &found[4].pose(), [0.002, 0.05]);
        // The pole has come through being levelled.
        let [from, to] = [[3.6, 0.0, 1.9], [3.6, 0.0, 2.7]].map(|at| into_map.apply(at));
        let route = map.path(&Body::walker().radius(0.15), from, to).unwrap();
        assert!(route.found().is_some_and(|path| path.length() > 0.84), "{route:?}");
    }
}

#[test]
fn advice_tells_near_far_flat_and_lost_apart() {
    let camera = Camera::new(160, 120, 70.0).noise(0.004);
    let mut wall = Scene::new();
    wall.block([-20.0, -20.0, -0.1], [20.0, 20.0, 0.0]);
    let facing = |distance: f64, seed| {
        camera.capture(wall.mesh(), &look_at([0.0, 1.0, distance], [0.0, 1.0, 0.0]), seed)
    };
    let second = |a: DepthFrame, b: DepthFrame| {
        let mut tracker = Tracker::new(&Options::new()).unwrap();
        tracker.track(&a);
        tracker.track(&b).advice()
    };
    assert_eq!(second(facing(0.3, 0), facing(0.3, 1)), Some(Advice::TooNear));
    assert_eq!(second(facing(6.0, 0), facing(6.0, 1)), Some(Advice::TooFar));
    assert_eq!(second(facing(1.5, 0), facing(1.5, 1)), Some(Advice::TooFlat));
    assert_eq!(second(facing(1.0, 0), facing(3.5, 1)), Some(Advice::GoBack));
}

#[test]
fn tiny_images_and_an_empty_scan_give_errors_not_panics() {
    let mut tracker = Tracker::new(&Options::new()).unwrap();
    assert!(tracker.map().unwrap_err().to_string().contains("left no surface"));
    tracker.set_camera_up([f64::NAN, 0.0, 0.0]);
    for [width, height] in
        [[1, 1], [2, 9], [7, 5], [8192, 1], [1, 8192], [13, 11], [64, 48], [9, 9]]
    {
        let frame = Camera::new(width, height, 0.1f64.max(60.0 * f64::from(width >= height)))
            .capture(furnished().mesh(), &pan([0])[0], 0);
        assert!(tracker.track(&frame).pose().position().iter().all(|at| at.is_finite()));
    }
}

#[test]
fn turn_past_a_blank_wall_goes_on_into_what_is_new() {
    trials(2, |trial| {
        let mut hall = rectangle(7.0, 1.6);
        hall.block([0.4, 0.0, 0.0], [1.0, 0.9, 0.5]).block([5.6, 0.0, 1.1], [6.2, 1.2, 1.6]);
        let poses = (0..=45).map(|step| f64::from(4 * step).to_radians().sin_cos());
        let poses = poses.map(|(z, x)| look_at([3.5, 1.4, 0.8], [3.5 - x, 1.1, 0.8 + z]));
        let frames = film(trial, &hall, &Vec::from_iter(poses));
        let map = track(&frames, Options::new());
        assert!(count(&map, TrackingState::Degenerate) > 15, "{:?}", states(&map));
        assert_eq!(states(&map).last(), Some(&TrackingState::Tracking));
    });
}
