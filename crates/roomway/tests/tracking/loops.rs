//! Closing loops in a whole recording: those that there are, and no others.

use glam::DVec3;
use roomway::{Body, DepthFrame, Map, Options, Pose, PoseTrust, TrackingState};
use roomway_sim::{Camera, Heading, Scene, look_at};
use roomway_testkit::{Placed, Trial, trials, trials_and};

use crate::{
    homes::{Home, middle, ring},
    measure::{assert_near, track, trajectory_error},
    rooms::{blank, film, furnished, pan, rectangle},
};

fn build(home: &Home, poses: &[Pose], trust: PoseTrust) -> Map {
    Map::from_frames(poses, |number| Ok(home.frame(number)), &Options::new().poses(trust)).unwrap()
}

/// The map of a walk whose first pose alone is known.
fn replay(home: &Home) -> Map {
    build(home, &vec![home.truth(0); home.poses.len()], PoseTrust::Tracked)
}

fn poses_of(map: &Map) -> Vec<Pose> {
    assert!(map.report().trajectory.iter().all(|frame| frame.state != TrackingState::Lost));
    map.report().trajectory.iter().map(|frame| frame.pose).collect()
}

#[test]
fn ring_of_60_metres_closes_with_single_walls_and_can_be_walked() {
    trials(2, |trial| {
        let tour = ring([4, 4]);
        let home = Home::unlike(trial, &tour);
        let map = replay(&home);
        let found = poses_of(&map);
        // The walk is back at its start after 60 m, and goes on for 5 m more.
        for (first, again) in [(0, 1200), (50, 1250), (100, 1300)] {
            let [own, due] = [[found[first], found[again]], [home.truth(first), home.truth(again)]]
                .map(|[a, b]| a.inverse() * b);
            assert_near(&own, &due, [0.03, 1.0]);
        }
        assert!(
            map.report().loops >= 1 && home.error_of(&found) < 0.05,
            "{}",
            home.error_of(&found)
        );
        home.assert_single_walls(&map, &found);
        let placed = Placed { map, placement: trial.placement };
        let room = |room: [i32; 2]| home.near_in(&found, middle(room));
        for leg in tour.windows(2) {
            let route = placed.map.path(&Body::walker(), room(leg[0]), room(leg[1])).unwrap();
            assert!(route.found().is_some_and(|path| path.length() < 5.3), "{leg:?}: {route:?}");
        }
    });
}

#[test]
fn twin_rooms_are_not_folded_together() {
    trials(20, |trial| {
        // Every room is furnished alike. A row is walked the same way in each; in the bend, the first and the
        // last share a wall, and the way between them is long.
        let style = trial.random.between(0.0, 1e9) as u64;
        let tours: [&[[i32; 2]]; 2] =
            [&[[0, 0], [1, 0], [2, 0], [3, 0]], &[[-1, 0], [0, 0], [0, 1], [-1, 1]]];
        let home = Home::new(trial, tours[style as usize % 2], |_| style);
        let map = replay(&home);
        let error = home.error_of(&poses_of(&map));
        assert!(error < 0.08, "{error} m, after {} loops", map.report().loops);
    });
}

#[test]
fn corridor_that_repeats_every_metre_keeps_its_length() {
    trials(2, |trial| {
        let mut scene = rectangle(24.0, 2.4);
        for x in (0..24).map(|x| x as f32) {
            scene
                .block([x, 0.0, 0.0], [x + 0.4, 1.1, 0.4])
                .block([x + 0.5, 0.0, 2.1], [x + 0.8, 2.0, 2.4]);
        }
        // Down it, round at its end, back, and down again.
        let eyes = [
            [2.0, 1.0],
            [20.0, 1.0],
            [20.8, 1.2],
            [20.0, 1.5],
            [3.0, 1.5],
            [2.2, 1.2],
            [3.0, 1.0],
            [12.0, 1.0],
        ];
        let home = Home::along(trial, scene, &eyes.map(|[x, z]| [x, 1.5, z]));
        let error = home.error_of(&poses_of(&replay(&home)));
        assert!(error < 0.1, "{error}");
    });
}

#[test]
fn walk_up_and_down_stairs_comes_back_to_its_own_floor() {
    trials(2, |trial| {
        let mut scene = furnished();
        scene.append(furnished().transform(0.0, [9.2, 2.7, 0.0]));
        let mut scene = without_walls_at(&scene, [5.0, 9.2]);
        scene.stairs([5.0, 0.0, 2.45], Heading::PlusX, 1.2, 15, [0.18, 0.28]);
        for step in 0..8 {
            let (x, y) = (5.1 + 0.56 * step as f32, 0.36 * step as f32);
            scene.pole([x, 1.8], 0.05, [0.0, y + 1.2]).pole([x + 0.2, 3.1], 0.05, [0.0, y + 1.2]);
        }
        let out = [[1.5, 1.5, 2.2], [5.0, 1.5, 2.45], [9.2, 4.2, 2.45], [11.5, 4.2, 2.5]];
        let back = [
            [12.3, 4.2, 2.0],
            [11.5, 4.2, 1.6],
            [10.4, 4.2, 2.45],
            out[2],
            out[1],
            [2.0, 1.5, 2.7],
            [1.3, 1.5, 2.2],
            [2.0, 1.5, 1.9],
            [3.5, 1.5, 2.3],
        ];
        let home = Home::along(trial, scene, &[&out[..], &back].concat());
        let map = replay(&home);
        let found = poses_of(&map);
        assert!(home.error_of(&found) < 0.04, "{}", home.error_of(&found));
        let [from, to] = [[2.5, 0.0, 2.0], [11.5, 2.7, 2.0]].map(|at| home.near_in(&found, at));
        let route = map.path(&Body::walker(), from, to).unwrap();
        assert!(route.found().is_some_and(|path| path.length() < 11.0), "{route:?}");
    });
}

/// A scene without the faces that lie within 0.75 m of some values of x, between a z of 1.3 and 3.3.
fn without_walls_at(scene: &Scene, xs: [f32; 2]) -> Scene {
    let mut open = Scene::new();
    for corners in scene.mesh().triangles.iter().map(|&triangle| scene.mesh().corners(triangle)) {
        let is_floor = corners.iter().all(|at| at.y == corners[0].y && [0.0, 2.7].contains(&at.y));
        let is_near = |x: &f32| {
            corners.iter().all(|at| (at.x - x).abs() < 0.85 && (1.15..3.35).contains(&at.z))
        };
        if is_floor || !xs.iter().any(is_near) {
            open.polygon(&corners.map(Into::into));
        }
    }
    open
}

#[test]
fn drift_of_a_device_round_a_ring_is_taken_out() {
    trials(1, |trial| {
        let home = Home::unlike(trial, &ring([2, 2]));
        let own = Vec::from_iter((0..home.poses.len()).map(|number| home.drifted(number)));
        assert!(home.error_of(&own) > 0.1, "{}", home.error_of(&own));
        let map = build(&home, &own, PoseTrust::Refined);
        let found = poses_of(&map);
        assert!(home.error_of(&found) < 0.03, "{}", home.error_of(&found));
        home.assert_single_walls(&map, &found);
    });
}

#[test]
fn pattern_on_a_flat_wall_holds_a_camera_that_has_colour() {
    trials(2, |trial| {
        let mut wall = Scene::new();
        for (x, y) in (0..40).flat_map(|x| (0..20).map(move |y| (0.15 * x as f32, 0.15 * y as f32)))
        {
            wall.colour([(); 3].map(|()| trial.random.between(30.0, 230.0) as u8));
            wall.polygon(&[
                [x, y, 0.0],
                [x + 0.15, y, 0.0],
                [x + 0.15, y + 0.15, 0.0],
                [x, y + 0.15, 0.0],
            ]);
        }
        let pose = |number: i32| {
            let along = f64::from(number) / 10.0;
            let (x, y) =
                (1.8 + 0.35 * along + 0.15 * (2.0 * along).sin(), 1.5 + 0.1 * (1.5 * along).cos());
            look_at([x, y, 1.3], [x + 0.1 * along.sin(), y, 0.0])
        };
        let errors = [true, false].map(|colour| {
            trial.camera = Camera::new(320, 240, 65.0).noise(0.004).colour(colour);
            let frames = film(trial, &wall, &Vec::from_iter((0..60).map(pose)));
            let map = track(&frames, Options::new());
            let is_firm =
                map.report().trajectory.iter().all(|frame| frame.state == TrackingState::Tracking);
            let last = map.report().trajectory[59].pose.position();
            (DVec3::from(last).distance(frames[59].pose().position().into()), is_firm)
        });
        assert!(matches!(errors, [(..0.03, true), (0.5.., false)]), "{errors:?}");
    });
}

#[test]
fn frames_that_were_lost_are_placed_by_what_came_later() {
    // After the dark, the camera is somewhere new for too short a time to be recognised, and is dark again.
    let (trial, poses) = (
        Trial::new(3),
        pan((0..60)
            .step_by(4)
            .chain([0; 4])
            .chain((84..140).rev().step_by(14))
            .chain((0..72).rev().step_by(8))
            .chain((0..180).step_by(6))),
    );
    let mut frames = film(&trial, &furnished(), &poses);
    frames[15..19].iter_mut().for_each(|frame| *frame = blank(frame));
    let mut tracker = roomway::Tracker::new(&Options::new()).unwrap();
    let lost =
        frames.iter().filter(|frame| tracker.track(frame).state() == TrackingState::Lost).count();
    let map = track(&frames, Options::new());
    let placed = map
        .report()
        .trajectory
        .iter()
        .zip(&frames)
        .filter(|(found, _)| found.state != TrackingState::Lost);
    let (found, due): (Vec<_>, Vec<_>) =
        placed.map(|(found, frame): (_, &DepthFrame)| (found.pose, *frame.pose())).unzip();
    assert!(
        lost > 6 && found.len() == frames.len() - 4,
        "{lost} were lost, and {} placed",
        found.len()
    );
    assert!(trajectory_error(&found, &due) < 0.02);
}

/// A walk through two rooms that look alike, of which the camera sees nothing on its way into the second.
fn covered_between_twins(trial: &mut Trial, trust: PoseTrust) -> (Home, Map) {
    let style = trial.random.between(0.0, 1e9) as u64;
    let home = Home::new(trial, &[[0, 0], [1, 0], [2, 0], [3, 0]], |_| style);
    let poses = Vec::from_iter((0..home.poses.len()).map(|number| home.truth(number)));
    let frame = |number| match number {
        135..160 => Ok(blank(&home.frame(number))),
        _ => Ok(home.frame(number)),
    };
    let map = Map::from_frames(&poses, frame, &Options::new().poses(trust)).unwrap();
    (home, map)
}

#[test]
fn camera_that_was_covered_is_not_put_into_a_twin_room() {
    for trust in [PoseTrust::Given, PoseTrust::Refined, PoseTrust::Tracked] {
        trials_and(2, if trust == PoseTrust::Tracked { &[17] } else { &[] }, |trial| {
            let (home, map) = covered_between_twins(trial, trust);
            let placed = map.report().trajectory.iter().enumerate();
            let placed = Vec::from_iter(placed.filter(|(_, it)| it.state != TrackingState::Lost));
            assert!(trust == PoseTrust::Tracked || placed.len() == home.poses.len() - 25);
            for (number, frame) in placed {
                assert_near(&frame.pose, &home.truth(number), [0.5, 5.0]);
            }
        });
    }
}

#[test]
fn someone_who_walks_past_a_wall_does_not_drag_a_device_along() {
    trials(2, |trial| {
        let poses = (0..40).map(|step| 3.0 + 0.01 * f64::from(step));
        let poses = poses.map(|x| look_at([x, 1.3, 2.0], [x, 0.7, 0.0]));
        let filmed = poses.enumerate().flat_map(|(step, pose)| {
            let (mut scene, x) = (rectangle(12.0, 4.0), 2.3 + 0.04 * step as f32);
            scene.block([x, 0.0, 0.4], [x + 0.3, 1.75, 0.9]);
            film(trial, &scene, &[pose])
        });
        let frames = Vec::from_iter(filmed);
        let map = crate::measure::build(&frames, &Options::new().poses(PoseTrust::Refined));
        assert_near(&map.report().trajectory[39].pose, frames[39].pose(), [0.25, 3.0]);
    });
}
