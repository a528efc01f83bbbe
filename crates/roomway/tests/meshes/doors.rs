//! Doors have their true widths (cases M9, D11 and D12).

use roomway::{LiveMap, Map, Obstacle, Options, ReasonKind};
use roomway_sim::Scene;
use roomway_testkit::{Placed, Placement, mesh_of, trials, trials_and};

use crate::{homes::*, scenes::*};

const ENDS: [[f64; 3]; 2] = [[-1.2, 0.0, 0.5], [1.4, 0.0, 0.5]];

/// Two rooms, and a door with a lintel and a threshold between them.
fn rooms(thickness: f32, middle: f32, width: f32) -> Scene {
    let (mut scene, jambs) =
        (floor([-2.0, 2.2], [-1.5, 1.5]), [middle - width / 2.0, middle + width / 2.0]);
    scene.append(&partition([0.0, thickness], [-1.5, 1.5], &[[middle, width]]));
    scene.block([0.0, 2.05, jambs[0]], [thickness, WALL, jambs[1]]);
    scene.block([0.0, 0.0, jambs[0]], [thickness.max(0.01), 0.015, jambs[1]]).clone()
}

#[track_caller]
fn assert_told(placed: &Placed, radius: f64, width: f64, within: f64) {
    let why = refusal(placed, &walker().radius(radius), ENDS[0], ENDS[1]);
    let is_right = (why.measured - width).abs() < within && why.measured < why.needed;
    assert!(why.kind == ReasonKind::TooNarrow && is_right, "{why:?} is not {width}");
}

#[test]
fn m9_door_is_open_a_centimetre_wider_than_the_body_and_shut_when_narrower() {
    trials(30, |trial| {
        let (radius, middle) = (trial.size(0.08, 0.5), trial.size(-0.3, 0.3));
        let thickness = [0.0, 0.01, 0.1, 0.4][trial.random.below(4)];
        let with_door = |width: f32| model(trial, &rooms(thickness, middle, width));
        for wider in [0.01, 0.06] {
            let (body, walls) =
                (walker().radius(radius.into()), rooms(thickness, middle, 2.0 * radius + wider));
            let placed = with_door(2.0 * radius + wider);
            for path in paths(&placed, &body, ENDS[0], ENDS[1]) {
                let kept = clearance(&along(&placed, &path), &walls);
                assert!(
                    kept >= f64::from(radius) - CELL,
                    "{} keeps {kept} of {radius}",
                    path.algorithm()
                );
            }
        }
        let width = 2.0 * radius - 0.003;
        assert_told(&with_door(width), radius.into(), width.into(), 0.005);
    });
}

#[test]
fn d11_wheelchair_takes_real_doors_and_a_wider_body_is_told_their_widths() {
    for (width, degrees) in [0.81, 0.86, 0.9, 0.95]
        .into_iter()
        .flat_map(|width| [0.0, 13.0, 27.0, 45.0f64].map(|by| (width, by)))
    {
        let placement = Placement {
            turn: glam::DQuat::from_rotation_y(degrees.to_radians()),
            ..Placement::default()
        };
        let placed = placement.model(&rooms(0.12, 0.13, width), &Options::new());
        paths(&placed, &walker().radius(0.4).height(1.3).climb(0.03), ENDS[0], ENDS[1]);
        for radius in [0.48, 0.6] {
            assert_told(&placed, radius, width.into(), 0.005);
        }
    }
}

#[test]
fn scanned_door_is_true_to_two_centimetres() {
    trials_and(4, &[40], |trial| {
        let (width, options) = (trial.size(0.7, 0.95), Options::new().up("y".parse().unwrap()));
        let (scene, placement) = (rooms(0.12, trial.size(-0.3, 0.3), width), trial.placement);
        let mesh = Placed {
            map: Map::from_mesh(roughened(&scene, &placement), &options).unwrap(),
            placement,
        };
        for placed in [mesh, cloud(&sampled(&scene, [0.02; 2], trial), placement, &options)] {
            paths(&placed, &walker().radius(f64::from(width) / 2.0 - 0.015), ENDS[0], ENDS[1]);
            assert_told(&placed, f64::from(width) / 2.0 + 0.015, width.into(), 0.02);
        }
    });
}

#[test]
fn gap_between_obstacles_is_as_true() {
    trials_and(6, &[48], |trial| {
        let (width, degrees) = (f64::from(trial.size(0.5, 0.9)), f64::from(trial.size(0.0, 30.0)));
        let mut live = LiveMap::new(&Options::new()).unwrap();
        live.set_chunk(0, mesh_of(&floor([-2.0, 2.2], [-1.5, 1.5]), &Placement::default()))
            .unwrap();
        let (sine, cosine) = degrees.to_radians().sin_cos();
        for (id, side) in [(0, -1.0), (1, 1.0)] {
            let away = side * (1.0 + width / 2.0);
            live.set_obstacle(
                id,
                Obstacle::cuboid([away * sine, 1.0, away * cosine], [0.1, 2.0, 2.0], degrees),
            )
            .unwrap();
        }
        let placed = Placed { map: live.to_map(), placement: Placement::default() };
        paths(&placed, &walker().radius(width / 2.0 - 0.005), ENDS[0], ENDS[1]);
        assert_told(&placed, width / 2.0 + 0.005, width, 0.005);
    });
}

#[test]
fn distance_to_a_wall_is_true_to_a_centimetre() {
    trials(6, |trial| {
        let placed = model(trial, &room([0.0, 5.0], [0.0, 4.0]));
        let navigator = placed.map.navigator(&walker()).unwrap();
        for _ in 0..20 {
            let x = trial.random.between(0.1, 1.1);
            let found = navigator.distance_to_wall(placed.placement.point([x, 0.0, 2.0])).unwrap();
            assert!((found.unwrap() - x).abs() < 0.01, "{found:?} is not {x}");
        }
    });
}

#[test]
fn d12_door_on_a_large_plane_is_open() {
    trials(3, |trial| {
        let mut scene = room([0.0, 7.0], [0.0, 4.0]);
        scene.append(&partition([3.45, 3.55], [0.0, 4.0], &[[3.05, 0.9]]));
        scene.transform(trial.size(0.0, 90.0), [trial.size(0.0, 1.0), 0.0, 0.0]);
        let corner = |at: usize| scene.mesh().position(at);
        let [from, to] = [0.15, 0.85].map(|share| {
            glam::DVec3::from(corner(0))
                .lerp(corner(3).into(), share)
                .lerp(glam::DVec3::from(corner(1)).lerp(corner(2).into(), share), 0.3)
                .into()
        });
        let placed = Placement::default()
            .model(scene.floor([-250.0, 250.0], [-250.0, 250.0], 0.0), &Options::new());
        assert!(placed.map.cell() > 0.2);
        placed.route(&walker(), from, to).unwrap();
    });
}
