//! Many agents in each other's way.

use std::f64::consts::TAU;

use roomway::{Agent, AgentEventKind, AgentStatus, Body};
use roomway_testkit::{Trial, trials, trials_and};

use crate::stage::{Plan, Stage, ground};

/// Puts `count` agents in each of two rooms, each bound for the place of one in the other.
fn swap_rooms(stage: &mut Stage, count: usize, from: f64, mut radius: impl FnMut() -> f64) {
    for (side, index) in [-1.0, 1.0].into_iter().flat_map(|side| (0..count).map(move |i| (side, i)))
    {
        let (x, z) = (from + 0.8 * (index / 5) as f64, 0.8 * (index % 5) as f64 - 1.6);
        stage.walker(radius(), [side * x, z], [-side * x, z]);
    }
}

#[test]
fn a1_five_a_side_swap_rooms_through_a_narrow_door() {
    trials(8, |trial| {
        let door = [trial.size(-1.0, 1.0), 0.7];
        let mut stage = Stage::new(&Plan::two_rooms(trial.size(0.05, 0.3), &[door]), trial);
        swap_rooms(&mut stage, 5, trial.size(1.0, 4.0).into(), || 0.2);
        stage.arrive_by(30.0);
        stage.run(5.0);
        assert!(stage.overlap < 0.002 && stage.farthest() < 0.01, "{}", stage.overlap);
    });
}

#[test]
fn a1_doors_of_any_width_let_mixed_crowds_through() {
    trials(8, |trial| {
        let (width, count) = (trial.size(0.6, 1.3), 3 + trial.random.below(13));
        let plan = Plan::two_rooms(trial.size(0.05, 0.5), &[[trial.size(-1.5, 1.5), width]]);
        let mut stage = Stage::new(&plan, trial);
        stage.step = [0.05, 0.02, 0.1][trial.random.below(3)];
        let widest = (f64::from(width) / 2.0 - 0.1).min(0.35);
        swap_rooms(&mut stage, count, 2.0, || trial.random.between(0.1, widest));
        stage.arrive_by(20.0 + 4.0 * count as f64);
        assert!(stage.overlap < 0.002, "{}", stage.overlap);
    });
}

#[test]
fn opposed_groups_take_turns_in_a_corridor_too_narrow_to_pass_in() {
    trials(6, |trial| {
        let (length, count) = (trial.size(1.0, 5.0), 1 + trial.random.below(5));
        let mut stage =
            Stage::new(&Plan::two_rooms(length, &[[0.0, trial.size(0.6, 0.75)]]), trial);
        swap_rooms(&mut stage, count, f64::from(length) / 2.0 + 2.0, || 0.2);
        stage.arrive_by(60.0);
        assert!(stage.overlap < 0.002, "{}", stage.overlap);
    });
}

fn cross_circle(trial: &Trial, count: usize, radius: f64) -> Stage {
    let mut stage = Stage::new(&Plan::room([-6.0, 6.0], [-6.0, 6.0]), trial);
    for index in 0..count {
        let (sin, cos) = (TAU * index as f64 / count as f64).sin_cos();
        stage.walker(0.2, [radius * cos, radius * sin], [-radius * cos, -radius * sin]);
    }
    stage
}

#[test]
fn a2_exactly_opposed_agents_pass_the_same_way_each_run() {
    trials(3, |trial| {
        let radius = f64::from(trial.size(2.5, 4.0));
        for (count, slack) in [(2, 1.0), (3, 2.0), (8, 4.0), (24, 20.0)] {
            let [first, second] = [(); 2].map(|()| {
                let mut stage = cross_circle(trial, count, radius);
                stage.arrive_by(2.0 * radius + slack);
                assert!(stage.overlap < 0.002, "{}", stage.overlap);
                stage.tracks()
            });
            assert!(first == second);
        }
    });
}

#[test]
fn a3_thirty_agents_round_a_corner_without_leaving_the_corridor() {
    trials(4, |trial| {
        // A corridor from one hall along x, then along z to another.
        let half = trial.size(0.9, 1.2) / 2.0;
        let plan = Plan::room([-8.0, 2.5], [-2.5, 8.5])
            .wall([-3.0, 2.5], [-2.5, -half])
            .wall([half, 2.5], [-half, 3.0])
            .wall([-3.0, -half], [half, 3.0])
            .wall([-8.0, -2.5], [2.5, 8.5]);
        let mut stage = Stage::new(&plan, trial);
        let opposed = trial.random.below(2) == 1;
        for index in 0..30 {
            let (along, across) = (0.6 * (index / 6) as f64, 0.6 * (index % 6) as f64 - 1.5);
            let ends = [[-4.5 - along, across], [across, 7.5 - along]];
            let back = usize::from(opposed && index % 2 == 1);
            stage.walker(0.2, ends[back], ends[1 - back]);
        }
        stage.arrive_by(if opposed { 120.0 } else { 50.0 });
        assert!(stage.overlap < 0.002, "{}", stage.overlap);
        let heights = stage.actors.iter().flat_map(|actor| &actor.track).map(|at| at.y.abs());
        assert!(heights.fold(0.0, f64::max) < 0.01);
    });
}

#[test]
fn a4_agents_with_one_goal_settle_round_it() {
    trials(9, |trial| {
        let mut stage = Stage::new(&Plan::two_rooms(0.1, &[[0.0, 0.9]]), trial);
        let (count, mixed) = ([10, 10, 25][trial.random.below(3)], trial.random.below(2) == 1);
        // In the open, in a corner, and just through the door.
        let goal = [[2.5, 0.3], [4.7, 2.2], [0.9, 0.0]][trial.random.below(3)];
        let mut area = 0.0;
        for index in 0..count {
            let radius = if mixed { trial.random.between(0.1, 0.3) } else { 0.2 };
            let side = if index % 3 == 0 && mixed { 1.0 } else { -1.0 };
            let from = [side * (1.2 + 0.7 * (index / 5) as f64), 0.8 * (index % 5) as f64 - 1.6];
            stage.walker(radius, from, goal);
            area += radius * radius;
        }
        stage.arrive_by(45.0);
        stage.run(3.0);
        assert!(stage.motion_in(5.0) < 0.001);
        assert!(
            stage.overlap < 0.002 && stage.farthest() < 3.5 * area.sqrt(),
            "{}",
            stage.farthest()
        );
        assert!(
            stage.actors.iter().all(|actor| actor.events.ends_with(&[AgentEventKind::Arrived]))
        );
    });
}

#[test]
fn a4_agents_settle_though_one_is_cornered_just_beyond_the_goal() {
    trials(4, |trial| {
        let mut stage = Stage::new(&Plan::room([-3.0, 3.0], [-3.0, 3.0]), trial);
        for from in [[2.75, 2.75], [2.42, 2.42], [2.75, 2.15], [2.15, 2.75], [0.0, 0.0]] {
            stage.walker(0.2, from, [2.56, 2.56]);
        }
        stage.arrive_by(15.0);
        stage.run(3.0);
        assert!(stage.motion_in(5.0) < 0.001 && stage.farthest() < 1.0);
    });
}

#[test]
fn agent_that_has_arrived_in_a_door_makes_room_and_goes_back() {
    trials(4, |trial| {
        let mut stage = Stage::new(&Plan::two_rooms(trial.size(0.1, 1.0), &[[0.0, 0.7]]), trial);
        let porter = stage.walker(0.2, [0.0, 0.0], [0.0, 0.0]);
        stage.walker(0.2, [-3.0, 1.0], [3.0, -1.0]);
        stage.arrive_by(15.0);
        stage.run(4.0);
        assert!(stage.farthest() < 0.01 && stage.overlap < 0.002);
        assert_eq!(stage.actors[porter].events, [AgentEventKind::Arrived]);
    });
}

#[test]
fn agent_gets_out_of_a_dead_end_that_another_is_entering() {
    trials_and(4, &[20, 62], |trial| {
        let (half, depth) = (trial.size(0.6, 0.7) / 2.0, trial.size(2.0, 3.0));
        let plan = Plan::room([-4.0, depth], [-2.0, 2.0])
            .wall([0.0, depth], [-2.0, -half])
            .wall([0.0, depth], [half, 2.0]);
        let (mut stage, end) = (Stage::new(&plan, trial), f64::from(depth) - 0.3);
        stage.walker(0.2, [0.2, 0.0], [end, 0.0]);
        stage.walker(0.2, [end, 0.0], [-3.0, 1.0]);
        stage.arrive_by(25.0);
    });
}

#[test]
fn agents_put_on_one_spot_part() {
    trials(2, |trial| {
        let mut stage = Stage::new(&Plan::room([-3.0, 3.0], [-3.0, 3.0]), trial);
        for _ in 0..12 {
            stage.add(Agent::new(Body::walker()), 0.2, 1.0, ground([2.5, 0.0]));
        }
        stage.run(5.0);
        stage.overlap = 0.0;
        assert!(stage.motion_in(1.0) == 0.0 && stage.overlap < 0.002, "{}", stage.overlap);
        assert_eq!(stage.status(0), AgentStatus::Idle);
    });
}

#[test]
fn handles_of_a_large_crowd_keep_their_agents_as_others_come_and_go() {
    trials(1, |trial| {
        let mut stage = Stage::new(&Plan::room([-9.0, 9.0], [-9.0, 9.0]), trial);
        // Neighbours in the room are not neighbours in the order of their handles.
        for index in (0..225).map(|i| i * 97 % 225) {
            let at = [index % 15, index / 15].map(|along| f64::from(along) - 7.0);
            stage.walker(0.2, at, [at[0] + 1.5, at[1] - 1.0]);
        }
        for round in 0..8 {
            stage.run(0.5);
            let gone = stage.actors.remove(trial.random.below(200)).id;
            stage.crowd.remove(gone).unwrap();
            stage.walker(0.2, [-8.5, f64::from(round)], [-8.0, f64::from(round)]);
            assert!(stage.crowd.agent(gone).is_err());
        }
        stage.arrive_by(8.0);
        assert!(stage.overlap < 0.002 && stage.farthest() < 0.01, "{}", stage.overlap);
        assert!(stage.actors.iter().all(|actor| actor.events == [AgentEventKind::Arrived]));
        assert!(stage.crowd.agents().map(|agent| agent.id().to_bits() as u32).eq(0..225));
    });
}
