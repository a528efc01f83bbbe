//! Tracking in a live map: origin jumps, saved maps and second devices.

use roomway::{
    AlignmentStatus, Body, DepthFrame, LiveMap, Map, Options, Pose, PoseTrust, Tracked,
    TrackingState,
};
use roomway_geometry::PoseMath;
use roomway_sim::{Camera, Scene, look_at};
use roomway_testkit::{Trial, mesh_of, trials};

use crate::{
    measure::{UNHARMED, assert_near, build, moved, stray_share},
    rooms::{blank, film, furnished, pan},
};

fn feed(live: &mut LiveMap, frames: &[DepthFrame], origin: Pose) -> Vec<Tracked> {
    let shifted = frames.iter().map(|frame| frame.clone().with_pose(origin * *frame.pose()));
    shifted.map(|frame| live.track(&frame).unwrap()).collect()
}

fn strays(live: &mut LiveMap, trial: &Trial) -> f64 {
    stray_share(&live.to_map().mesh(), &furnished(), &trial.placement)
}

/// A turn about the camera's vertical, and then a shift.
fn jump(frame: &DepthFrame, degrees: f64, shift: [f64; 3]) -> Pose {
    let to_camera = moved(0.0, frame.pose().position());
    to_camera * moved(degrees, shift) * to_camera.inverse()
}

#[test]
fn l4_poses_that_return_shifted_and_turned_are_realigned_and_double_no_wall() {
    trials(3, |trial| {
        let frames = film(
            trial,
            &furnished(),
            &pan((0..300).step_by(6).chain([294; 20]).chain((0..90).step_by(10))),
        );
        let (before, after) = (&frames[..50], &frames[70..]);
        let origin = jump(&after[0], trial.random.between(4.0, 7.0), [0.07, 0.0, -0.07]);

        let mut live = LiveMap::new(&Options::new()).unwrap();
        assert!(feed(&mut live, before, Pose::IDENTITY).iter().all(Tracked::is_fused));
        // Some devices send empty frames during a blackout, and some send none.
        if trial.noise > 0.0 {
            let dark =
                feed(&mut live, &frames[50..70].iter().map(blank).collect::<Vec<_>>(), origin);
            assert!(dark.iter().all(|tracked| tracked.state() == TrackingState::Lost));
        }
        let mut trusting = LiveMap::from_map(&live.to_map()).unwrap();
        let found = feed(&mut live, after, origin);
        assert_near(&found[8].pose(), after[8].pose(), [0.02, 0.5]);
        assert_near(
            &(live.device_offset().unwrap() * origin * *after[0].pose()),
            after[0].pose(),
            [0.02, 0.5],
        );
        assert!(strays(&mut live, trial) < UNHARMED);

        for frame in after.iter().cycle().take(30) {
            trusting.add_frame(&frame.clone().with_pose(origin * *frame.pose())).unwrap();
        }
        assert!(strays(&mut trusting, trial) > 0.1, "the control must be harmed");
    });
}

#[test]
fn l4_fusion_waits_while_nothing_known_is_in_view_and_then_catches_up() {
    trials(2, |trial| {
        let frames =
            film(trial, &furnished(), &pan((0..60).step_by(6).chain((30..200).rev().step_by(8))));
        let mut live = LiveMap::new(&Options::new()).unwrap();
        feed(&mut live, &frames[..10], Pose::IDENTITY);
        let (origin, known) = (jump(&frames[10], -5.0, [0.0, 0.0, 0.1]), live.to_map().mesh());
        live.realign();
        assert!(!feed(&mut live, &frames[10..16], origin).iter().any(Tracked::is_fused));
        assert_eq!((live.device_offset(), live.to_map().mesh()), (None, known));

        assert!(feed(&mut live, &frames[16..], origin).last().unwrap().is_fused());
        assert!(strays(&mut live, trial) < UNHARMED);
        // The frames that had been set aside saw floor that no others did.
        let area = |map: &Map| map.navigator(&Body::walker().radius(0.0)).unwrap().walkable_area();
        let [all, without] = [frames.clone(), [&frames[..10], &frames[16..]].concat()]
            .map(|frames| area(&build(&frames, &Options::new())));
        let found = area(&live.to_map());
        assert!(
            all > without + 0.5 && found > all.midpoint(without),
            "{found} of {without}..{all}"
        );
    });
}

#[test]
fn saved_room_is_recognised_from_any_origin_with_or_without_poses() {
    let trial = Trial::new(3);
    let scan = build(&film(&trial, &furnished(), &pan((0..360).step_by(10))), &Options::new());
    let model = Map::from_mesh(mesh_of(&furnished(), &trial.placement), &Options::new()).unwrap();
    let saved = Map::from_bytes(&scan.to_bytes().unwrap()).unwrap();
    let frames = film(&trial, &furnished(), &pan((133..290).step_by(4)));
    for (map, poses) in
        [(&saved, PoseTrust::Given), (&saved, PoseTrust::Tracked), (&model, PoseTrust::Given)]
    {
        let mut live = LiveMap::from_map(map).unwrap();
        live.set_poses(poses);
        live.relocalise();
        let found = feed(&mut live, &frames, moved(117.0, [4.0, -1.2, 2.5]));
        assert_eq!(found[0].state(), TrackingState::Lost);
        assert_eq!(found[39].state(), TrackingState::Tracking, "{poses:?}");
        assert_near(&found[39].pose(), frames[39].pose(), [0.03, 1.0]);
        assert!(strays(&mut live, &trial) < UNHARMED);
    }
}

#[test]
fn second_devices_scan_is_merged_and_leads_into_what_only_it_saw() {
    let (trial, origin) = (Trial::new(3), moved(-70.0, [2.0, 0.4, -1.0]));
    let first = build(&film(&trial, &furnished(), &pan((-30..110).step_by(8))), &Options::new());
    let frames = film(&trial, &furnished(), &pan((50..230).step_by(8)));
    let frames: Vec<_> =
        frames.into_iter().map(|frame| frame.clone().with_pose(origin * *frame.pose())).collect();
    let second = build(&frames, &Options::new().voxel(0.04));
    let found = roomway::align(&first, &second);
    assert_eq!(found.status(), AlignmentStatus::Aligned);

    let [from, to] = [[1.6, 0.0, 3.1], [1.1, 0.0, 1.3]].map(|at| trial.placement.point(at));
    let joins = |map: &Map| map.path(&Body::walker(), from, to).unwrap().found().is_some();
    assert!(!joins(&first));
    let as_mesh = Map::from_mesh(second.mesh(), &Options::new()).unwrap();
    for (other, is_chunk) in [(&second, false), (&as_mesh, true)] {
        let mut live = LiveMap::from_map(&first).unwrap();
        assert_eq!(live.merge(other, &found.pose()).unwrap().is_some(), is_chunk);
        assert!(strays(&mut live, &trial) < UNHARMED);
        assert!(joins(&live.snapshot()), "as a chunk: {is_chunk}");
    }
    let refused = LiveMap::from_map(&first).unwrap().merge(&second, &moved(0.0, [1e9, 0.0, 0.0]));
    assert!(refused.unwrap_err().to_string().contains("check the transform"));
}

#[test]
fn camera_without_poses_is_stood_upright_and_followed_through_a_pause() {
    let trial = Trial::new(3);
    let frames = film(&trial, &furnished(), &pan((0..60).step_by(3)));
    let mut live = LiveMap::new(&Options::new().poses(PoseTrust::Tracked)).unwrap();
    let mut found = Vec::new();
    for (i, frame) in frames.iter().enumerate() {
        if (10..14).contains(&i) {
            live.pause()
        } else {
            live.resume()
        }
        found.push(live.track(&frame.clone().with_pose(Pose::IDENTITY)).unwrap());
        assert_eq!(found[i].is_fused(), !live.is_paused());
    }
    let into_map = found[0].pose() * frames[0].pose().inverse();
    assert!((into_map.parts().0 * glam::DVec3::Y).y > 1f64.to_radians().cos());
    assert_near(&found[19].pose(), &(into_map * *frames[19].pose()), [0.02, 0.5]);
}

#[test]
fn frames_set_aside_after_one_jump_are_not_placed_by_a_second() {
    let trial = Trial::new(3);
    let known = pan((0..120).step_by(6));
    let frames = film(&trial, &furnished(), &[known, pan((20..80).step_by(10))].concat());
    let (known, back) = frames.split_at(20);
    let mut live = LiveMap::new(&Options::new()).unwrap();
    feed(&mut live, known, Pose::IDENTITY);
    let dark = vec![blank(&back[0]); 6];

    // The first jump is too great to be found at once, so its frames contradict the map and wait.
    feed(&mut live, &dark, Pose::IDENTITY);
    let waiting = feed(&mut live, &back[..4], jump(&back[0], 55.0, [0.9, 0.4, 0.0]));
    assert!(!waiting.iter().any(Tracked::is_fused));
    // Each later one is taken out in its turn.
    for origin in [jump(&back[0], 5.0, [0.07, 0.0, 0.0]), jump(&back[0], -4.0, [0.0, 0.0, 0.08])] {
        feed(&mut live, &dark, origin);
        let found = feed(&mut live, back, origin);
        assert!(found[5].is_fused());
        assert_near(&found[5].pose(), back[5].pose(), [0.02, 0.5]);
        assert!(strays(&mut live, &trial) < UNHARMED);
    }
}

#[test]
fn frames_lost_during_a_pause_never_join_the_map() {
    let trial = Trial::new(3);
    let frames =
        film(&trial, &furnished(), &pan((0..60).step_by(6).chain((30..200).rev().step_by(8))));
    // The frames that are set aside, and later found, are all that sees this far round.
    let seen = |pauses: bool| {
        let mut live = LiveMap::new(&Options::new()).unwrap();
        feed(&mut live, &frames[..10], Pose::IDENTITY);
        let origin = jump(&frames[10], -5.0, [0.0, 0.0, 0.1]);
        live.realign();
        if pauses {
            live.pause();
        }
        assert!(!feed(&mut live, &frames[10..16], origin).iter().any(Tracked::is_fused));
        live.resume();
        let last = *feed(&mut live, &frames[16..], origin).last().unwrap();
        assert!(last.is_fused());
        assert_near(&last.pose(), frames[frames.len() - 1].pose(), [0.02, 0.5]);
        live.to_map().mesh().positions().any(|at| trial.placement.undo(at).x < 0.5)
    };
    assert_eq!([seen(false), seen(true)], [true, false]);
}

#[test]
fn scan_with_evicted_tiles_is_merged_whole() {
    let (camera, mut scene) = (Camera::new(160, 120, 70.0), Scene::new());
    scene.floor([-30.0, 2.0], [-1.0, 1.0], 0.0);
    let options = Options::new().voxel(0.025).max_depth(2.0);
    let mut walk = LiveMap::new(&options).unwrap();
    walk.set_memory_cap(Some(13_000_000));
    for x in (0..100).map(|step| -f64::from(step) / 4.0) {
        let pose = look_at([x, 1.0, 0.0], [x - 0.7, 0.0, 0.0]);
        walk.add_frame(&camera.capture(scene.mesh(), &pose, 0)).unwrap();
        walk.update(100);
    }

    let (mut live, origin) = (LiveMap::new(&options).unwrap(), moved(30.0, [1.0, 0.2, -2.0]));
    let chunk = live.merge(&walk.to_map(), &origin).unwrap();
    assert!(chunk.is_some(), "the part without voxels must come as a chunk");
    let [from, to] = [-1.0, -24.0].map(|x| origin.apply([x, 0.0, 0.0]));
    let route = live.to_map().path(&Body::walker(), from, to).unwrap();
    assert!(route.found().is_some_and(|path| path.length() < 23.2), "{route:?}");
}
