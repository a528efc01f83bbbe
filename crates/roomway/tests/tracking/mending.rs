//! A live map that a closed loop moves, with all that stands in it.

use std::ops::Range;

use glam::DVec3;
use roomway::{
    Agent, AgentStatus, Body, Crowd, LiveMap, Map, Obstacle, Options, Pose, PoseTrust, SurfaceKind,
};
use roomway_geometry::PoseMath;
use roomway_testkit::{Trial, trials};

use crate::{
    homes::{Home, middle, ring},
    measure::{UNHARMED, assert_near, stray_share},
    rooms::{film, furnished, pan},
};

/// The frame at which a walk round two by three rooms is in the last of them.
const LAST_ROOM: usize = 500;

/// A camera whose depths are off for part of the way, so that it drifts by a hand's length and more.
fn drifting(trial: &mut Trial) -> Home {
    Home::unlike(trial, &ring([3, 2])).with_swelling(0.07)
}

fn feed(
    live: &mut LiveMap,
    home: &Home,
    numbers: Range<usize>,
    own: impl Fn(usize) -> Pose,
) -> Vec<Pose> {
    let track = |number: usize| {
        let tracked = live.track(&home.frame(number).with_pose(own(number))).unwrap();
        live.update(48);
        tracked.pose()
    };
    numbers.map(track).collect()
}

/// The distance in plan from a point to the nearest table or other low top.
fn nearest_top(map: &Map, point: [f64; 3]) -> (String, [f64; 3]) {
    let tops = map
        .scene()
        .unwrap()
        .surfaces
        .iter()
        .filter(|it| it.normal[1] > 0.9 && it.kind != SurfaceKind::Floor);
    let distance = |at: [f64; 3]| DVec3::from(at).distance(point.into());
    tops.map(|it| (it.id.clone(), it.at))
        .min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))
        .unwrap()
}

#[test]
fn closed_loop_moves_the_scan_with_its_agents_obstacles_and_scene() {
    trials(2, |trial| {
        let home = drifting(trial);
        let mut live = LiveMap::new(&Options::new().poses(PoseTrust::Tracked)).unwrap();
        let mut found = feed(&mut live, &home, 0..LAST_ROOM, |_| home.truth(0));
        let [stand, goal, crate_at] = [[0.0, 0.0, 0.0], [0.0, 0.0, -0.9], [1.6, 0.0, 0.0]]
            .map(|by| home.near_in(&found, (DVec3::from(middle([1, 1])) + DVec3::from(by)).into()));
        live.set_obstacle(1, Obstacle::cylinder(crate_at, 0.15, 1.0)).unwrap();
        let before = live.to_map();
        let (top, top_at) = nearest_top(&before, stand);
        let mut crowd = Crowd::new(&before);
        let agent = crowd.add(Agent::new(Body::cat()), stand).unwrap();
        crowd.set_goal(agent, goal).unwrap();

        found.extend(feed(&mut live, &home, LAST_ROOM..home.poses.len(), |_| home.truth(0)));
        let after = live.to_map();
        let (carried, apart) = (
            |at| after.carry(&before, at),
            |a: [f64; 3], b: [f64; 3]| DVec3::from(a).distance(b.into()),
        );
        assert!(
            after.changes_since(&before).moved() && apart(carried(stand), stand) > 0.07,
            "{}",
            apart(carried(stand), stand)
        );
        let last = found.len() - 1;
        assert_near(
            &(found[100].inverse() * found[last]),
            &(home.truth(100).inverse() * home.truth(last)),
            [0.03, 1.0],
        );
        home.assert_single_walls(&after, &found[..150]);

        // The top keeps its id, and what stood beside it still does.
        let (id, now_at) = nearest_top(&after, carried(top_at));
        assert!(
            id == top && apart(now_at, carried(top_at)) < 0.12,
            "{top} at {top_at:?} is {id} at {now_at:?}"
        );
        let wall = |map: &Map, at| {
            map.navigator(&Body::cat())
                .unwrap()
                .nearest_point(at)
                .unwrap()
                .map(|near| apart(near, at))
        };
        assert!(wall(&after, carried(crate_at)).is_none_or(|moved| moved > 0.15));
        crowd.set_map(&after);
        assert!(apart(crowd.agent(agent).unwrap().position(), carried(stand)) < 0.06);
        (0..100).for_each(|_| crowd.step(0.05).unwrap());
        let agent = crowd.agent(agent).unwrap();
        assert!(
            agent.status() == AgentStatus::Arrived && apart(agent.position(), carried(goal)) < 0.06
        );
    });
}

#[test]
fn saved_scan_closes_its_loop_later() {
    let home = drifting(&mut Trial::new(2));
    let mut live = LiveMap::new(&Options::new().poses(PoseTrust::Tracked)).unwrap();
    let mut found = feed(&mut live, &home, 0..LAST_ROOM, |_| home.truth(0));
    let bytes = live.to_map().to_bytes().unwrap();
    let saved = Map::from_bytes(&bytes).unwrap();
    assert!(saved.to_bytes().unwrap() == bytes);

    let mut live = LiveMap::from_map(&saved).unwrap();
    live.set_poses(PoseTrust::Tracked);
    let from = found[LAST_ROOM - 1];
    found.extend(feed(&mut live, &home, LAST_ROOM..home.poses.len(), |_| from));
    let (map, last) = (live.to_map(), found.len() - 1);
    assert!(map.changes_since(&saved).moved());
    assert_near(
        &(found[100].inverse() * found[last]),
        &(home.truth(100).inverse() * home.truth(last)),
        [0.03, 1.0],
    );
    home.assert_single_walls(&map, &found[..150]);
}

#[test]
fn headset_that_corrects_its_own_drift_doubles_no_wall() {
    trials(2, |trial| {
        let home = drifting(trial);
        // It knows the first room again as it comes through the door.
        let own = |number| if number < 560 { home.drifted(number) } else { home.truth(number) };
        let mut live = LiveMap::new(&Options::new().poses(PoseTrust::Refined)).unwrap();
        let found = feed(&mut live, &home, 0..home.poses.len(), own);
        let last = found.len() - 1;
        assert_near(
            &(found[100].inverse() * found[last]),
            &(home.truth(100).inverse() * home.truth(last)),
            [0.04, 1.0],
        );
        home.assert_single_walls(&live.to_map(), &found[..150]);
    });
}

#[test]
fn mending_keeps_a_thin_pole_and_what_was_fused_without_keyframes() {
    let mut home = drifting(&mut Trial::new(3));
    let [pole, far] = [[5.0, 4.2], [0.0, 5.0]];
    home.scene.pole(pole, 0.015, [0.0, 1.2]);
    let mut live = LiveMap::new(&Options::new().poses(PoseTrust::Tracked)).unwrap();
    let found = feed(&mut live, &home, 0..LAST_ROOM, |_| home.truth(0));
    // Another camera looks at something high above the last room.
    let mut lamp = roomway_sim::Scene::new();
    lamp.block([far[0] - 0.3, 4.0, far[1] - 0.3], [far[0] + 0.3, 4.3, far[1] + 0.3]);
    let pose = roomway_sim::look_at(
        [far[0].into(), 5.5, f64::from(far[1]) - 1.0],
        [far[0].into(), 4.3, far[1].into()],
    );
    (0..3).for_each(|number| live.add_frame(&Trial::new(3).frame(&lamp, &pose, number)).unwrap());
    let before = live.to_map();
    feed(&mut live, &home, LAST_ROOM..home.poses.len(), |_| home.truth(0));
    let after = live.to_map();
    assert!(after.changes_since(&before).moved());
    assert!(after.mesh().positions().any(|at| home.placement.undo(at).y > 4.1));
    let [from, to] = [-0.4, 0.4].map(|by| {
        after.carry(&before, home.near_in(&found, [f64::from(pole[0]) + by, 0.0, pole[1].into()]))
    });
    let route = after.path(&Body::walker().radius(0.15), from, to).unwrap();
    assert!(route.found().is_some_and(|path| path.length() > 0.84), "{route:?}");
}

#[test]
fn more_time_in_one_room_takes_no_more_memory() {
    let (trial, mut live) =
        (Trial::new(3), LiveMap::new(&Options::new().poses(PoseTrust::Tracked)).unwrap());
    let sizes = Vec::from_iter((0..8).map(|lap| {
        // Someone stands somewhere else in each lap.
        let mut scene = furnished();
        let (z, x) = f64::from(lap).sin_cos();
        scene.pole(
            [2.5 + 1.3 * x as f32, 2.0 + 1.1 * z as f32],
            0.2,
            [0.0, if lap < 6 { 1.7 } else { 0.001 }],
        );
        for frame in film(&trial, &scene, &pan((lap % 5..360).step_by(5))) {
            assert!(live.track(&frame).unwrap().is_fused());
        }
        live.to_map().to_bytes().unwrap().len()
    }));
    assert!(sizes[7] < sizes[1] * 5 / 4, "{sizes:?}");
    assert!(stray_share(&live.to_map().mesh(), &furnished(), &trial.placement) < 2.0 * UNHARMED);
}

#[test]
#[ignore = "takes minutes; it gives the figures in docs/tracking.md"]
fn hour_in_one_flat() {
    let mut trial = Trial::new(2);
    let scene = Home::unlike(&mut trial, &ring([2, 2])).scene;
    // From room to room at random, never by quite the same way.
    let (mut room, mut eyes) = ([0, 0], vec![[0.0, 1.5, 0.0]]);
    while eyes.len() < 2600 {
        let (from, axis) =
            (DVec3::from(middle(room)), usize::from(trial.random.between(0.0, 1.0) < 0.5));
        room[axis] = 1 - room[axis];
        let (to, eye) = (DVec3::from(middle(room)), DVec3::Y * trial.random.between(1.3, 1.7));
        let [x, z] = [(); 2].map(|()| trial.random.between(-0.3, 0.3));
        let aside = (to - from).normalize().cross(DVec3::Y) * 0.5;
        eyes.extend(
            [from.midpoint(to), to + DVec3::new(x, 0.0, z), to + aside]
                .map(|at| (at + eye).to_array()),
        );
    }
    let mut home = Home::along(&trial, scene, &eyes);
    // Nobody turns round between two frames.
    let mut turn = home.poses[0].parts().0;
    for pose in &mut home.poses {
        turn = turn.rotate_towards(pose.parts().0, 0.1).normalize();
        *pose = Pose::from_parts(turn, pose.parts().1);
    }
    let mut live = LiveMap::new(&Options::new().poses(PoseTrust::Tracked)).unwrap();
    let sizes = Vec::from_iter((0..60).map(|minute| {
        let found = feed(&mut live, &home, 1800 * minute..1800 * (minute + 1), |_| home.truth(0));
        let off = crate::measure::error(&found[1799], &home.truth(1800 * minute + 1799))[0];
        let megabytes = live.to_map().to_bytes().unwrap().len() as f64 / 1e6;
        println!(
            "minute {}: {megabytes:.1} MB saved, and the camera is {off:.2} m off",
            minute + 1
        );
        megabytes
    }));
    assert!(sizes[59] < 1.25 * sizes[29], "{sizes:?}");
}
