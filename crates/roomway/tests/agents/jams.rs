//! Crowds that are apt to jam, or that cannot all get where they are going.

use glam::DVec3;
use roomway::{
    AgentStatus, Body, Link, LinkKind, LiveMap, Map, Markup, Obstacle, Options, ReasonKind,
};
use roomway_sim::Scene;
use roomway_testkit::{Placement, Trial, data, data_test, trials, trials_and};

use crate::throng::{Throng, apart, hall, spread, wall};

/// Two halls, 10 m square, and a corridor between them. So many in each make for the other.
fn corridor(trial: &mut Trial, [width, length]: [f32; 2], count: usize) -> Throng {
    let (end, half) = (length / 2.0, width / 2.0);
    let mut scene = hall([-end - 10.0, end + 10.0], [-5.0, 5.0]);
    wall(&mut scene, [-end, end], [-5.0, -half]);
    wall(&mut scene, [-end, end], [half, 5.0]);
    let (mut throng, x) =
        (Throng::in_scene(&scene, trial, 1.34), [1.0, 9.5].map(|x| x + f64::from(end)));
    for side in [1.0, -1.0] {
        let [starts, goals] = [(); 2].map(|()| spread(trial, count, x, [-4.5, 4.5]));
        starts
            .into_iter()
            .zip(goals)
            .for_each(|(from, to)| _ = throng.add(from * side, to * -side));
    }
    throng
}

/// 120 before a door at the origin, in a wall that may have another.
fn doors(trial: &mut Trial, second: Option<f32>) -> Throng {
    let mut scene = hall([-10.0, 10.0], [-6.0, 10.0]);
    wall(&mut scene, [-0.05, 0.05], [-6.0, -0.5]);
    wall(&mut scene, [-0.05, 0.05], [0.5, second.map_or(10.0, |z| z - 0.5)]);
    second.inspect(|z| wall(&mut scene, [-0.05, 0.05], [z + 0.5, 10.0]));
    let mut throng = Throng::in_scene(&scene, trial, 1.34);
    let (starts, goals) = (
        spread(trial, 120, [-8.0, -1.0], [-3.5, 3.0]),
        spread(trial, 120, [3.0, 9.5], [-5.0, 3.0]),
    );
    starts.into_iter().zip(goals).for_each(|(from, to)| _ = throng.add(from, to));
    throng
}

/// So many rest in a dead end from the origin along x, and one more has a goal behind them.
fn dead_end(trial: &mut Trial, resting: usize) -> (Throng, Vec<DVec3>) {
    let (half, depth) = (trial.size(0.65, 0.75) / 2.0, trial.size(2.8, 3.6));
    let mut scene = hall([-4.0, depth], [-2.0, 2.0]);
    wall(&mut scene, [0.0, depth], [-2.0, -half]);
    wall(&mut scene, [0.0, depth], [half, 2.0]);
    let mut throng = Throng::in_scene(&scene, trial, 1.0);
    let mut goals = Vec::from_iter((0..resting).map(|i| DVec3::X * (1.0 + 0.5 * i as f64)));
    goals.iter().for_each(|&at| _ = throng.add(at, at));
    goals.push(DVec3::X * f64::from(depth - 0.4));
    throng.add(spread(trial, 1, [-3.5, -0.5], [-1.5, 1.5])[0], goals[resting]);
    (throng, goals)
}

/// Five go up a ladder of 3 m, and five down. Its head is at an x of 0.5, and the lower floor ends at `edge`.
fn ladder(trial: &mut Trial, foot: f64, edge: f32) -> Throng {
    let mut scene = Scene::new();
    scene.floor([-5.0, edge], [-3.0, 3.0], 0.0).floor([0.0, 5.0], [-3.0, 3.0], 3.0);
    let [foot, head] = [[foot, 0.0, 0.0], [0.5, 3.0, 0.0]].map(|at| trial.placement.point(at));
    let markup = Markup::new().link(Link::new(LinkKind::Custom, foot, head)).link(Link::new(
        LinkKind::Custom,
        head,
        foot,
    ));
    let map = trial.placement.model(&scene, &Options::new().markup(markup)).map;
    let mut throng = Throng::new(&map, trial.placement, 1.0);
    let (below, above) =
        (spread(trial, 10, [-4.5, -1.0], [-2.5, 2.5]), spread(trial, 10, [1.2, 4.5], [-2.5, 2.5]));
    for (index, (low, high)) in below.into_iter().zip(above).enumerate() {
        let ends = [low, high.with_y(3.0)];
        throng.add(ends[index % 2], ends[1 - index % 2]);
    }
    throng
}

/// So many go between random places that can be reached from one.
fn scatter(throng: &mut Throng, trial: &mut Trial, home: [f64; 3], count: usize) {
    let navigator = throng.crowd.map().navigator(&throng.body).unwrap();
    let mut draw = || {
        DVec3::from(navigator.random_reachable_point(home, trial.random.bits()).unwrap().unwrap())
    };
    // An agent that is added may move by up to a cell.
    for from in apart(count, 2.0 * throng.body.radius + throng.crowd.map().cell(), &mut draw) {
        throng.add(from, draw());
    }
}

/// The door of [`closet`] is at the origin.
const CLOSET: f64 = 2.0;

/// Forty have goals in a small room: at one point, or anywhere in it.
fn closet(trial: &mut Trial, one_goal: bool) -> Throng {
    let side = CLOSET as f32;
    let mut scene = hall([-8.0, side], [-4.0, 4.0]);
    for sign in [-1.0, 1.0] {
        wall(&mut scene, [-0.1, 0.0], [0.45 * sign, 4.0 * sign]);
        wall(&mut scene, [0.0, side], [side / 2.0 * sign, 4.0 * sign]);
    }
    let mut throng = Throng::in_scene(&scene, trial, 1.0);
    for from in spread(trial, 40, [-7.5, -1.0], [-3.5, 3.5]) {
        let anywhere =
            spread(trial, 1, [0.3, CLOSET - 0.25], [0.25 - CLOSET / 2.0, CLOSET / 2.0 - 0.25])[0];
        throng.add(from, if one_goal { DVec3::X * CLOSET / 2.0 } else { anywhere });
    }
    throng
}

#[track_caller]
fn assert_all_arrive(throng: &mut Throng, limit: f64) {
    assert_eq!(throng.run_until(limit), 0, "are late");
    assert!(
        throng.overlap < 0.002 && throng.unexplained < 60.0,
        "{}, {}",
        throng.overlap,
        throng.unexplained
    );
}

#[test]
fn a9_two_hundreds_swap_halls_through_a_corridor() {
    trials(20, |trial| assert_all_arrive(&mut corridor(trial, [2.0, 20.0], 100), 180.0));
}

#[test]
fn sides_take_turns_in_a_long_corridor_for_one() {
    trials(4, |trial| assert_all_arrive(&mut corridor(trial, [0.7, 10.0], 30), 240.0));
}

#[test]
fn a10_queue_spills_over_to_a_second_door() {
    trials(20, |trial| {
        let seed = trial.random.bits();
        let [one, two] = [None, Some(7.0)].map(|second| {
            trial.random = roomway_geometry::Random::new(seed);
            let mut throng = doors(trial, second);
            assert_all_arrive(&mut throng, 120.0);
            throng.time
        });
        assert!(two <= 0.8 * one, "{two} s against {one} s");
    });
}

#[test]
fn a11_those_who_rest_in_a_dead_end_come_out_for_one_who_goes_deeper() {
    trials(20, |trial| {
        for (resting, limit) in [(1, 15.0), (2, 40.0)] {
            let (mut throng, goals) = dead_end(trial, resting);
            throng.motion_in(limit);
            assert!(throng.places().iter().zip(goals).all(|(at, goal)| at.distance(goal) < 0.01));
            assert!(throng.late() == 0 && throng.motion_in(5.0) == 0.0 && throng.overlap < 0.002);
        }
    });
}

#[test]
fn a12_ladder_is_used_one_way_at_a_time() {
    // Leaning; upright; and upright with no room to wait behind it.
    for (foot, edge) in [(-0.3, 5.0), (0.5, 5.0), (0.5, 1.0)] {
        trials(20, |trial| assert_all_arrive(&mut ladder(trial, foot, edge), 60.0));
    }
}

#[test]
fn a13_five_hundred_share_the_one_stair_of_ten_storeys() {
    let map = Placement::default().model(&roomway_sim::building(10), &Options::new()).map;
    trials(20, |trial| {
        let mut throng = Throng::new(&map, Placement::default(), 1.34);
        scatter(&mut throng, trial, [12.5, 0.0, 12.5], 500);
        assert!(throng.places().iter().any(|at| at.y > 26.0));
        assert_all_arrive(&mut throng, 600.0);
    });
}

#[test]
fn a14_those_who_do_not_fit_in_a_room_rest_away_from_its_door_and_say_why() {
    trials_and(20, &[71, 145, 169, 197, 278], |trial| {
        for one_goal in [true, false] {
            let mut throng = closet(trial, one_goal);
            while throng.motion_in(10.0) > 0.0 {
                assert!(throng.time < 180.0);
            }
            // Three to a square metre.
            assert!(throng.count(AgentStatus::Arrived) >= 12 && throng.overlap < 0.002);
            for agent in throng.crowd.agents() {
                let (at, reason) = (throng.at(agent), throng.crowd.reason(agent.id()).unwrap());
                assert!(
                    at.x > 0.0 || at.length() > 1.0,
                    "{at} is in the door, {:?}",
                    agent.status()
                );
                assert!(at.x > 0.0 || agent.status() == AgentStatus::Blocked, "{at}");
                let Some(reason) = reason.filter(|_| at.x < 0.0) else { continue };
                let place = throng.placement.undo(reason.at().unwrap());
                assert!(reason.kind() == ReasonKind::Crowded && place.length() < 0.6, "{reason}");
            }
        }
    });
}

#[test]
fn those_who_were_shut_out_of_a_room_go_in_when_others_leave() {
    trials_and(4, &[8], |trial| {
        let mut throng = closet(trial, true);
        throng.motion_in(80.0);
        let inside = throng.crowd.agents().filter(|agent| agent.status() == AgentStatus::Arrived);
        Vec::from_iter(inside.map(|agent| agent.id()))
            .into_iter()
            .for_each(|id| throng.crowd.remove(id).unwrap());
        throng.motion_in(60.0);
        assert!(throng.count(AgentStatus::Arrived) >= 12);
    });
}

#[test]
fn a15_agent_on_a_long_way_round_takes_a_door_that_opens() {
    trials(20, |trial| {
        let mut scene = hall([-5.0, 5.0], [-3.0, 14.0]);
        wall(&mut scene, [-0.1, 0.1], [-3.0, -0.5]);
        wall(&mut scene, [-0.1, 0.1], [0.5, 13.0]);
        let mut throng = Throng::in_scene(&scene, trial, 1.0);
        let mut live = LiveMap::from_map(throng.crowd.map()).unwrap();
        live.set_obstacle(
            1,
            Obstacle::cuboid(trial.placement.point([0.0, 1.0, 0.0]), [1.0, 2.0, 1.0], 0.0),
        )
        .unwrap();
        live.flush();
        throng.crowd.set_map(&live.snapshot());
        throng.add(spread(trial, 1, [-4.5, -3.0], [1.0, 3.0])[0], DVec3::new(4.0, 0.0, 2.0));
        throng.motion_in(2.0);
        live.remove_obstacle(1);
        live.flush();
        throng.crowd.set_map(&live.snapshot());
        assert_all_arrive(&mut throng, 14.0);
    });
}

#[data_test]
fn thousand_arrive_on_a_real_level() {
    let map = Map::open_with(data("levels/dungeon.obj"), &Options::new().cell(0.3)).unwrap();
    trials(1, |trial| {
        let mut throng = Throng::new(&map, Placement::default(), 3.5);
        throng.body = Body::walker().radius(0.3).height(2.0).climb(0.85);
        scatter(&mut throng, trial, [12.861, 10.197, -2.101], 1000);
        assert_all_arrive(&mut throng, 400.0);
    });
}

#[data_test]
fn agent_on_the_wall_of_a_sliver_finds_its_route() {
    let map = Map::open_with(data("levels/dungeon.obj"), &Options::new().cell(0.3)).unwrap();
    let wall = [DVec3::new(-4.5, 10.0, -15.6), DVec3::new(-8.7, 10.0, -15.9)];
    for step in 1..100 {
        let mut throng = Throng::new(&map, Placement::default(), 3.5);
        throng.body = Body::walker().radius(0.3).height(2.0).climb(0.85);
        let from = wall[0].lerp(wall[1], f64::from(step) / 101.0) - DVec3::Z * 1e-7;
        throng.add(from, DVec3::new(27.29, 10.0, 2.53));
        throng.advance();
        assert_eq!(throng.count(AgentStatus::Moving), 1, "at {from}");
    }
}

#[test]
fn broad_agent_comes_out_of_a_dead_end_for_a_slim_one() {
    trials(8, |trial| {
        let mut scene = hall([-4.0, 5.0], [-2.0, 2.0]);
        wall(&mut scene, [0.0, 5.0], [-2.0, -0.42]);
        wall(&mut scene, [0.0, 5.0], [0.42, 2.0]);
        let (mut throng, goals) =
            (Throng::in_scene(&scene, trial, 1.0), [2.0, 4.4].map(|x| DVec3::X * x));
        for (radius, from, to) in [(0.3, goals[0], goals[0]), (0.15, DVec3::X * -3.0, goals[1])] {
            throng.body = throng.body.radius(radius);
            throng.add(from, to);
        }
        throng.motion_in(30.0);
        assert!(throng.places().iter().zip(goals).all(|(at, goal)| at.distance(goal) < 0.01));
    });
}
