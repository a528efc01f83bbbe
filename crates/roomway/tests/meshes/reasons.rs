//! Why there is no route: the kind, the place and the sizes, on models and on scans.

use glam::{DVec3, Vec3Swizzles};
use roomway::{
    Axis, Body, Map, Options,
    ReasonKind::{self, *},
    Up,
};
use roomway_sim::{Heading, Scene, turn_about};
use roomway_testkit::{Placed, Placement, Trial, trials, trials_and};

use crate::{homes, scenes::*};

const SIDES: [f32; 2] = [-1.2, 1.2];
const WEST: [f64; 3] = [-1.5, 0.0, 0.4];
const EAST: [f64; 3] = [2.0, 0.0, -0.3];

fn hall() -> Scene {
    room([-2.6, 3.0], SIDES)
}

/// A scene's model, and its scan from either side of x = 0, each with its tolerance for sizes.
fn both(trial: &Trial, scene: &Scene, east_eye: f64) -> [(Placed, f64); 2] {
    let poses = [[-1.3, 1.2, 0.1], [1.9, east_eye, -0.1]].map(|eye| turn_about(eye, 27));
    [(model(trial, scene), 0.02), (trial.scan(scene, &poses.concat()), 0.06)]
}

#[track_caller]
fn assert_is(why: &Refusal, kind: ReasonKind, [measured, tolerance]: [f64; 2], x: [f64; 2]) {
    let right = (why.measured - measured).abs() <= tolerance && (x[0]..x[1]).contains(&why.at.x);
    assert!(why.kind == kind && right, "{why:?} is not {kind:?} of {measured} at x in {x:?}");
}

#[test]
fn narrow_door_is_measured() {
    trials_and(5, &[13, 32, 96], |trial| {
        let (width, middle) = (trial.size(0.3, 0.6), trial.size(-0.4, 0.4));
        let wall = partition([0.0, trial.size(0.05, 0.4)], SIDES, &[[middle, width]]);
        for (placed, tolerance) in both(trial, hall().append(&wall), 1.2) {
            let why = refusal(&placed, &walker().radius(0.35), WEST, EAST);
            assert_is(&why, TooNarrow, [width.into(), tolerance + CELL], [-0.15, 0.55]);
            assert!(why.needed == 0.7 && (why.at.z - f64::from(middle)).abs() < 0.15, "{why:?}");
        }
    });
}

#[test]
fn low_lintel_is_measured() {
    trials_and(5, &[52, 73], |trial| {
        let headroom = trial.size(1.0, 1.55);
        let mut scene = hall();
        scene.block([0.0, headroom, SIDES[0]], [0.3, WALL, SIDES[1]]);
        for (placed, tolerance) in both(trial, &scene, 0.9) {
            let why = refusal(&placed, &walker(), WEST, EAST);
            assert_is(&why, TooLow, [headroom.into(), 1.5 * tolerance], [-0.15, 0.45]);
            assert!(why.needed == 1.7 && why.at.y.abs() < 0.05, "{why:?}");
        }
    });
}

#[test]
fn door_that_is_both_narrow_and_low_is_given_a_true_size() {
    trials_and(4, &[22], |trial| {
        let (width, height) = (trial.size(0.45, 0.6), [1.3, 1.66, 1.7][trial.random.below(3)]);
        let mut scene = homes::shell(7.0, 4.0, true);
        for [from, to] in [[0.0, 2.0], [2.0 + width, 4.0]] {
            scene.block([3.5, 0.0, from], [3.6, WALL, to]);
        }
        scene.block([3.5, height, 2.0], [3.6, WALL, 2.0 + width]);
        let (options, placement) = (Options::new().up(Up::Axis(Axis::Y)), trial.placement);
        let rough = Map::from_mesh(homes::roughened(&scene, &placement), &options).unwrap();
        let points = homes::sampled(&scene, [0.025; 2], trial);
        for placed in [Placed { map: rough, placement }, homes::cloud(&points, placement, &options)]
        {
            let body = Body::person().radius(0.35).height(1.7);
            let why = refusal(&placed, &body, [1.0, 0.0, 1.0], [6.0, 0.0, 1.5]);
            let (kind, size) =
                if why.kind == TooLow { (TooLow, height) } else { (TooNarrow, width) };
            assert_is(&why, kind, [size.into(), 2.2 * CELL], [3.2, 3.9]);
        }
    });
}

#[test]
fn high_step_is_measured_up_and_down() {
    trials_and(5, &[99], |trial| {
        let rise = trial.size(0.33, 0.8);
        let (mut scene, top) = (hall(), [EAST[0], rise.into(), EAST[2]]);
        scene.block([0.0, 0.0, SIDES[0]], [3.0, rise, SIDES[1]]);
        for (placed, tolerance) in both(trial, &scene, 1.2 + top[1]) {
            for [from, to] in [[WEST, top], [top, WEST]] {
                let why = refusal(&placed, &walker(), from, to);
                assert_is(&why, StepTooHigh, [rise.into(), tolerance], [-0.15, 0.15]);
                assert!((why.needed - 0.255).abs() < 1e-9);
            }
        }
    });
}

#[test]
fn steep_ramp_is_measured() {
    trials_and(5, &[5, 77], |trial| {
        let degrees = trial.size(36.0, 62.0);
        let run = 0.8 / degrees.to_radians().tan();
        let mut scene = hall();
        scene.append(&ramp([0.0, run], SIDES, [0.0, 0.8])).floor([run, 3.0], SIDES, 0.8);
        for (placed, tolerance) in both(trial, &scene, 2.0) {
            let why = refusal(&placed, &walker().slope(25.0), WEST, [2.0, 0.8, 0.0]);
            assert_is(&why, TooSteep, [degrees.into(), 100.0 * tolerance], [-0.1, 1.2]);
            assert_eq!(why.needed, 25.0);
        }
    });
}

#[test]
fn m1_stairs_under_a_beam_pass_the_short_and_tell_the_tall() {
    trials(8, |trial| {
        let (rise, run) = (trial.size(0.1, 0.18), trial.size(0.28, 0.35));
        let mut scene = floor([-2.0, 0.0], [-0.6, 0.6]);
        scene.stairs([0.0; 3], Heading::PlusX, 1.2, 6, [rise, run]);
        scene.floor([6.0 * run, 4.0], [-0.6, 0.6], 6.0 * rise);
        scene.block([2.2 * run, 3.0 * rise + 1.45, -0.6], [2.4 * run, 4.0, 0.6]);
        let (placed, from, to) =
            (model(trial, &scene), [-1.0, 0.0, 0.0], [3.0, (6.0 * rise).into(), 0.0]);
        paths(&placed, &walker().height(1.35), from, to);
        let why = refusal(&placed, &walker().height(1.55), from, to);
        assert_is(&why, TooLow, [1.45, 0.01], [2.0, 3.0].map(|treads| treads * f64::from(run)));
    });
}

#[test]
fn least_shortfall_is_chosen_among_ways_and_worst_along_one() {
    trials(8, |trial| {
        let gaps = [[-2.0, 0.5], [0.0, 1.4], [2.0, 1.4]];
        let body = walker().radius(0.4);
        for (headroom, sill, kind, z) in
            [(0.6, 0.9, TooNarrow, -2.0), (1.5, 0.9, TooLow, 0.0), (1.2, 0.3, StepTooHigh, 2.0)]
        {
            let mut scene = room([-4.0, 3.0], [-3.0, 3.0]);
            scene.append(&partition([0.0, 0.3], [-3.0, 3.0], &gaps));
            scene.block([0.0, headroom, -0.7], [0.3, WALL, 0.7]);
            scene.block([0.0, 0.0, 1.3], [0.3, sill, 2.7]);
            scene.block([-2.0, 1.65, -3.0], [-1.8, WALL, 3.0]);
            let why = refusal(&model(trial, &scene), &body, [-3.0, 0.0, 0.0], EAST);
            let near = why.at.distance(DVec3::new(0.15, 0.0, z)) < 0.8;
            assert!(why.kind == kind && near, "{why:?} is not {kind:?}");
        }
    });
}

#[test]
fn sealed_wall_is_disconnected_on_a_model_and_on_a_scan() {
    trials(3, |trial| {
        let mut scene = hall();
        scene.append(&partition([0.0, 0.1], SIDES, &[])).floor([-2.6, 3.0], SIDES, WALL);
        for (placed, _) in both(trial, &scene, 1.2) {
            let why = refusal(&placed, &walker(), WEST, EAST);
            assert!(why.kind == Disconnected && (-0.4..-0.1).contains(&why.at.x), "{why:?}");
        }
    });
}

#[test]
fn s8_unseen_half_is_named_as_the_place_to_scan() {
    trials(4, |trial| {
        let scene = room([-2.0, 12.0], [-1.5, 1.5]);
        let options = roomway::Options::new().max_depth(2.5);
        let [near, far] = [0.0, 10.0].map(|x| turn_about([x, 1.4, 0.0], 27));
        for (poses, goals) in [(near.clone(), [5.0, 10.0]), ([near, far].concat(), [5.0, 9.5])] {
            let placed = trial.scan_with(&scene, &poses, &options);
            for x in goals {
                let why = refusal(&placed, &walker(), [-1.0, 0.0, 0.0], [x, 0.0, 0.5]);
                let frontier = why.at.x > 1.5 && why.at.xz().length() < 4.0 && why.at.z.abs() < 1.5;
                assert!(why.kind == Unscanned && frontier && why.at.y.abs() < 0.1, "{x}: {why:?}");
            }
            let afar = refusal(&placed, &walker(), [-1.0, 0.0, 0.0], [60.0, 0.0, 0.0]);
            assert_eq!(afar.kind, OffMap);
        }
    });
}

#[test]
fn flight_of_rungs_is_too_steep() {
    let mut scene = floor([-3.0, 0.0], [-2.0, 2.0]);
    scene.stairs([0.0, 0.0, 0.0], Heading::PlusX, 4.0, 8, [0.6, 0.3]);
    scene.block([2.4, 0.0, -2.0], [6.0, 4.8, 2.0]);
    let placed = Placement::default().model(&scene, &Options::new().cell(0.3));
    let why = refusal(&placed, &walker().climb(0.85), WEST, [4.5, 4.8, 0.0]);
    assert_is(&why, TooSteep, [58.0, 6.0], [-0.3, 2.7]);
}
