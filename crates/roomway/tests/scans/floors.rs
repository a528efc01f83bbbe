//! Floors with unseen strips, pits, noise and drift (cases S2 and S3).

use glam::DVec3;
use roomway::{Ground, Options, Pose};
use roomway_geometry::PoseMath;
use roomway_sim::{Scene, look_at, walk};
use roomway_testkit::{Placed, Trial, trials};

use crate::rooms::{WALL_HEIGHT, along, distance_to, length, room, there_and_back, walker, walls};

const ENDS: [[f64; 3]; 2] = [[-1.0, 0.0, 0.0], [1.2, 0.0, 0.0]];

/// A corridor whose floor is missing from x = 0 to `gap`, so that no light returns from there.
fn broken_corridor(gap: f32) -> Scene {
    let (x, z) = ([-2.5, 2.5], [-0.45, 0.45]);
    let mut scene = walls(x, z, [0.0, WALL_HEIGHT]);
    scene.floor([x[0], 0.0], z, 0.0).floor([gap, x[1]], z, 0.0);
    scene
}

fn scan_corridor(trial: &mut Trial, scene: &Scene, gap: f32) -> Placed {
    let mut poses = there_and_back([-2.3, 2.3], trial.size(1.2, 1.6).into(), 0.2);
    let over = |z: f64| look_at([f64::from(gap) / 2.0, 1.2, z], [f64::from(gap) / 2.0, 0.0, z]);
    poses.extend([-0.2, -0.1, 0.0, 0.1, 0.2].map(over));
    trial.scan(scene, &poses)
}

#[test]
fn unseen_strip_of_floor_is_bridged_and_marked_inferred() {
    trials(4, |trial| {
        let gap = trial.size(0.1, 0.2);
        let scan = scan_corridor(trial, &broken_corridor(gap), gap);
        let route = scan.route(&walker(), ENDS[0], ENDS[1]).unwrap();
        assert!(along(&route).all(|at| at.y.abs() < 0.03), "{route:?}");
        let mut inferred = scan.patches(&walker());
        inferred.retain(|(at, patch)| patch.ground == Ground::Inferred && at.x.abs() < 1.0);
        let in_strip = |at: &DVec3| (-0.05..f64::from(gap) + 0.05).contains(&at.x);
        assert!(
            !inferred.is_empty() && inferred.iter().all(|(at, _)| in_strip(at)),
            "{inferred:?}"
        );
    });
}

#[test]
fn long_stretch_of_unseen_floor_is_not_bridged() {
    trials(2, |trial| {
        let gap = trial.size(0.5, 0.7);
        let scan = scan_corridor(trial, &broken_corridor(gap), gap);
        scan.route(&walker(), ENDS[0], ENDS[1]).unwrap_err();
        scan.route(&walker(), ENDS[0], [-0.4, 0.0, 0.0]).unwrap();
    });
}

#[test]
fn pit_whose_bottom_was_seen_is_never_bridged() {
    trials(6, |trial| {
        let (gap, depth) = (trial.size(0.1, 0.3), trial.size(0.35, 1.5));
        let mut scene = broken_corridor(gap);
        let (x, z) = ([0.0, gap], [-0.45, 0.45]);
        scene.append(&walls(x, z, [-depth, 0.0])).floor(x, z, -depth);
        let scan = scan_corridor(trial, &scene, gap);
        let route = scan.route(&walker(), ENDS[0], ENDS[1]);
        assert!(route.is_err(), "a pit {gap} m wide and {depth} m deep is crossed");
        scan.route(&walker(), ENDS[0], [-0.4, 0.0, 0.0]).unwrap();
    });
}

#[test]
fn noisy_drifting_corridor_is_one_island_and_its_box_an_obstacle() {
    trials(3, |trial| {
        let (side, at) = (trial.size(0.9, 1.1), trial.size(6.0, 14.0));
        let mut scene = room([-1.5, 21.0], [-side, side]);
        scene.block([at, 0.0, -0.15], [at + 0.3, 0.3, 0.15]);
        trial.camera = trial.camera.noise(0.01);
        let poses = there_and_back([-1.2, 20.7], 1.5, 0.25);
        // The drift goes on during the way back, so the two passes disagree most where they began.
        let drifted = |(number, pose): (usize, &Pose)| {
            let drift = DVec3::Y * 0.05 * number as f64 / poses.len() as f64;
            Pose::from_parts(pose.parts().0, pose.parts().1 + drift)
        };
        let stated: Vec<Pose> = poses.iter().enumerate().map(drifted).collect();
        let scan = trial.fuse(&stated, |i| trial.frame(&scene, &poses[i], i), &Options::new());

        let route = scan.route(&walker(), [0.0; 3], [20.0, 0.0, 0.0]).unwrap();
        assert!(length(&route) < 20.4 && along(&route).all(|at| (-0.02..0.08).contains(&at.y)));
        assert!(distance_to(&route, [at, at + 0.3], [-0.15, 0.15]) > 0.14);
        let mut floor = scan.patches(&walker());
        floor.retain(|(at, patch)| patch.island.is_some() && (0.0..20.0).contains(&at.x));
        assert!(floor.iter().all(|(_, patch)| patch.island == floor[0].1.island));
        let (area, due) = (floor.len() as f64 * 0.0025, 40.0 * (f64::from(side) - 0.2));
        assert!(area > 0.85 * due, "{area} of {due} m²");
    });
}

#[test]
fn low_robot_camera_finds_the_floor_and_a_box() {
    trials(4, |trial| {
        let mut scene = room([-1.0, 6.0], [-1.2, 1.2]);
        scene.block([3.0, 0.0, -0.2], [3.3, 0.3, 0.2]);
        let (eye, drop) = (f64::from(trial.size(0.15, 0.5)), f64::from(trial.size(0.0, 0.25)));
        let pose = |step: i32| {
            let x = f64::from(step / 2) * 0.12 - 0.8;
            let z = [0.6, -0.6][step as usize % 2];
            look_at([x, eye, z], [x + 1.0, eye - drop, z])
        };
        let scan = trial.scan(&scene, &(0..80).map(pose).collect::<Vec<_>>());
        let robot = walker().radius(0.15).height(0.4);
        let route = scan.route(&robot, [1.0, 0.0, 0.0], [4.6, 0.0, 0.3]);
        let route = route.unwrap_or_else(|why| panic!("eye {eye}, drop {drop}: {why}"));
        assert!(along(&route).all(|at| at.y.abs() < 0.025), "{route:?}");
        assert!(distance_to(&route, [3.0, 3.3], [-0.2, 0.2]) > 0.1 && length(&route) < 3.9);
    });
}

#[test]
fn camera_looking_straight_down_finds_the_floor_and_a_box() {
    trials(4, |trial| {
        let mut scene = Scene::new();
        scene.floor([-3.0, 6.0], [-3.0, 3.0], 0.0).block([1.3, 0.0, -0.2], [1.7, 0.4, 0.2]);
        let (eye, frames) = (trial.size(2.0, 2.8).into(), [4, 7, 16][trial.random.below(3)]);
        let pose = |i: i32| 3.0 * f64::from(i) / f64::from(frames - 1);
        let poses: Vec<_> =
            (0..frames).map(pose).map(|x| look_at([x, eye, 0.0], [x, 0.0, 0.0])).collect();
        let route = trial.scan(&scene, &poses).route(&walker(), [0.0; 3], [3.0, 0.0, 0.0]).unwrap();
        assert!(along(&route).all(|at| at.y.abs() < 0.01 + 3.0 * trial.noise), "{route:?}");
        assert!(distance_to(&route, [1.3, 1.7], [-0.2, 0.2]) > 0.14 && length(&route) < 3.3);
    });
}

#[test]
fn one_frame_is_enough_for_a_floor() {
    trials(6, |trial| {
        let pose = look_at([0.0, trial.size(1.2, 1.7).into(), 0.0], [2.0, 0.0, 0.0]);
        let scan = trial.scan(&room([-1.0, 5.0], [-2.0, 2.0]), &[pose]);
        let route = scan.route(&walker(), [1.6, 0.0, 0.0], [3.0, 0.0, 0.3]).unwrap();
        assert!(length(&route) < 1.6, "{route:?}");
    });
}

#[test]
fn gentle_ramp_is_walked_and_a_steep_one_is_not() {
    trials(4, |trial| {
        for (degrees, walked) in [(trial.size(10.0, 35.0), true), (trial.size(58.0, 70.0), false)] {
            let run = 0.8 / degrees.to_radians().tan();
            let mut scene = walls([-2.5, run + 2.0], [-0.7, 0.7], [0.0, 3.0]);
            scene.floor([-2.5, 0.0], [-0.7, 0.7], 0.0).floor([run, run + 2.0], [-0.7, 0.7], 0.8);
            scene.polygon(&[[0.0, 0.0, -0.7], [0.0, 0.0, 0.7], [run, 0.8, 0.7], [run, 0.8, -0.7]]);
            let run = f64::from(run);
            let eyes = [[-2.3, 1.5, 0.0], [0.0, 1.5, 0.0], [run, 2.3, 0.0], [run + 0.5, 2.3, 0.0]];
            let scan = trial.scan(&scene, &walk(&eyes, 0.12));
            let route = scan.route(&walker(), [-0.7, 0.0, 0.0], [run + 1.2, 0.8, 0.0]);
            assert_eq!(route.is_ok(), walked, "{degrees} degrees: {route:?}");
        }
    });
}
