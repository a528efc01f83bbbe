//! Awkward meshes, and the ground that they must give.

use std::f64::consts::{PI, SQRT_2};

use glam::{DVec3, Vec3Swizzles};
use roomway::{Map, Mesh, Options};
use roomway_sim::Scene;
use roomway_testkit::{Oracle, mesh_of, trials, trials_and};

use crate::scenes::*;

#[test]
fn m2_ramp_is_not_linked_to_the_floor_beside_it() {
    trials_and(8, &[123], |trial| {
        let border = 1.6 + [0.0, 0.001, 0.025, -0.025][trial.random.below(4)];
        let mut scene = floor([0.0, 4.0], [0.0, border]);
        scene.append(&ramp([0.0, 4.0], [border, 3.2], [0.35, trial.size(0.35, 1.0)]));
        for radius in [0.0, 0.2] {
            let body = walker().radius(radius);
            let why = refusal(&model(trial, &scene), &body, [1.0, 0.0, 0.8], [1.0, 0.4, 2.4]);
            assert!((0.34..0.42).contains(&why.measured), "{why:?}");
        }
    });
}

#[test]
fn m3_wall_on_a_tile_border_is_never_crossed() {
    trials(4, |trial| {
        for (shift, thickness) in
            [(0.0, 0.0), (0.001, 0.0), (-0.001, 0.0), (0.025, 0.0), (0.0, 0.05)]
        {
            let mut scene = floor([0.0, 3.2], [0.0, 3.2]);
            scene.append(&partition([1.6 + shift, 1.6 + shift + thickness], [0.0, 3.2], &[]));
            let placed = model(trial, &scene);
            for radius in [0.0, 0.2] {
                let ends = [[0.8, 0.0, 1.0], [2.4, 0.0, 1.0]];
                let why = refusal(&placed, &walker().radius(radius), ends[0], ends[1]);
                assert_eq!(why.kind.name(), "disconnected", "{why:?}");
            }
        }
    });
}

#[test]
fn m4_abutting_boxes_make_one_floor_without_holes() {
    trials(6, |trial| {
        let (side, mut scene) = (trial.size(0.3, 0.7), Scene::new());
        for [x, z] in (0..100).map(|i| [i % 10, i / 10].map(|at| at as f32 * side)) {
            scene.block([x, -trial.size(0.1, 0.5), z], [x + side, 0.0, z + side]);
        }
        let inside = 0.3..f64::from(side) * 10.0 - 0.3;
        let mut patches = model(trial, &scene).patches(&walker());
        patches.retain(|(at, _)| inside.contains(&at.x) && inside.contains(&at.z) && at.y > -0.05);
        let due = ((inside.end - inside.start) / CELL).powi(2);
        assert!(patches.len() as f64 > 0.95 * due);
        assert!(patches.iter().all(|(_, patch)| patch.island == Some(0)));
    });
}

#[test]
fn m5_winding_and_mirroring_do_not_change_the_floor() {
    trials(4, |trial| {
        let length = trial.size(3.0, 4.0);
        let mut scene = room([-2.0, 2.0], [0.0, length]);
        scene.block([-0.5, 0.0, 1.0], [0.5, 0.7, 2.0]);
        let mesh = mesh_of(&scene, &trial.placement);
        let area = |flip_every: usize, mirror: f64| {
            let mut triangles = mesh.triangles().to_vec();
            triangles.iter_mut().skip(1).step_by(flip_every).for_each(|corners| corners.reverse());
            let points: Vec<_> = mesh.positions().map(|[x, y, z]| [x * mirror, y, z]).collect();
            let map = Map::from_mesh(Mesh::new(&points, triangles).unwrap(), &Options::new());
            map.unwrap().navigator(&walker()).unwrap().walkable_area()
        };
        let due = area(1000, 1.0);
        assert_eq!([area(1, 1.0), area(2, 1.0)], [due; 2]);
        // The floor and the block's top, for a radius. Cells widen a body by less than their diagonal.
        let exact = |radius: f64| {
            let floor = (4.0 - 2.0 * radius) * (f64::from(length) - 2.0 * radius);
            floor - (1.0 + 4.0 * radius + PI * radius * radius) + (1.0 - 2.0 * radius).powi(2)
        };
        assert!((exact(0.2 + SQRT_2 * CELL)..exact(0.2)).contains(&due), "{due} for {length}");
        assert!((area(1, -1.0) / due - 1.0).abs() < 0.05, "{} {due}", area(1, -1.0));
    });
}

#[test]
fn m7_stray_triangle_far_below_changes_nothing() {
    trials(6, |trial| {
        let mut scene = room([0.0, 5.0], [0.0, 4.0]);
        scene.block([2.0, 0.0, 1.0], [3.0, 1.0, 3.0]);
        let route = |scene: &Scene| {
            let placed = model(trial, scene);
            assert_eq!((placed.map.cell(), placed.map.report().warnings.len()), (CELL, 0));
            paths(&placed, &walker(), [1.0, 0.0, 2.0], [4.0, 0.0, 2.0]).map(|path| path.length())
        };
        let due = route(&scene);
        for side in [0.1, 1.0, 4.0] {
            let stray = [[0.0, -2000.0, 0.0], [0.0, -2000.0, side], [side, -2000.0, 0.0]];
            assert_eq!(route(scene.clone().polygon(&stray)), due);
        }
    });
}

#[test]
fn m8_no_reachable_or_random_point_is_inside_a_closed_box() {
    trials(4, |trial| {
        let placed =
            model(trial, floor([-4.0, 4.0], [-4.0, 4.0]).block([-1.5, 0.0, -1.5], [1.5, 3.0, 1.5]));
        let navigator = placed.map.navigator(&walker()).unwrap();
        let [start, inside] = [[3.0, 0.0, 3.0], [0.0; 3]].map(|at| placed.placement.point(at));
        assert!(!navigator.is_reachable(start, inside).unwrap());
        let random = (0..300).map(|seed| navigator.random_reachable_point(start, seed));
        for point in random.chain([navigator.nearest_reachable_point(start, inside)]) {
            let at = placed.placement.undo(point.unwrap().unwrap());
            assert!(at.xz().abs().max_element() > 1.55 && at.y.abs() < 0.01, "{at}");
        }
    });
}

#[test]
fn m10_ragged_edge_chair_legs_and_thin_partition_all_survive() {
    trials(8, |trial| {
        let (mut scene, mut obstacles) = (floor([0.0, 8.0], [0.0, 6.0]), Scene::new());
        for x in (0..40).map(|tooth| tooth as f32 * 0.2) {
            let tip = [x + trial.size(0.0, 0.2), 0.0, -trial.size(0.05, 0.9)];
            scene.polygon(&[[x, 0.0, 0.0], [x + 0.2, 0.0, 0.0], tip]);
        }
        for _ in 0..50 {
            let [x, z] = [trial.size(1.0, 7.0), trial.size(0.5, 5.5)];
            obstacles.block([x, 0.0, z], [x + 0.03, 0.45, z + 0.03]);
        }
        obstacles.block([4.0, 0.0, 1.5], [4.01, 2.0, 6.0]);
        let (placed, body) = (model(trial, scene.append(&obstacles)), walker().radius(0.1));
        Oracle::new(&placed.map, &placed.map.navigator(&body).unwrap()).assert_valid();
        let open = placed.patches(&body).into_iter().filter(|(_, patch)| patch.island.is_some());
        // The middle of a gap that the body just fits may pass half a diagonal from a cell's centre.
        let kept = clearance(&open.map(|(at, _)| at).collect::<Vec<_>>(), &obstacles);
        assert!(kept > 0.099 - 0.71 * CELL, "{kept}");
        for path in paths(&placed, &body, [0.4, 0.0, 5.0], [7.6, 0.0, 5.0]) {
            assert!(clearance(&along(&placed, &path), &obstacles) >= 0.1 - CELL);
        }
    });
}

#[test]
fn m11_tiny_body_crosses_a_table_round_a_mug() {
    trials(4, |trial| {
        let mut scene = floor([-1.0, 1.0], [-1.0, 1.0]);
        scene.block([-0.6, 0.72, -0.4], [0.6, 0.75, 0.4]).pole([0.0; 2], 0.04, [0.75, 0.85]);
        let placed = trial.placement.model(&scene, &Options::new().cell(0.01));
        let body = walker().radius(0.02).height(0.05).climb(0.01);
        for path in paths(&placed, &body, [-0.4, 0.75, 0.0], [0.4, 0.75, 0.0]) {
            let clear = |at: &DVec3| at.xz().length() > 0.048 && (at.y - 0.75).abs() < 0.002;
            assert!(along(&placed, &path).iter().all(clear) && path.length() < 0.92, "{path:?}");
        }
    });
}

#[test]
fn m12_feet_stay_within_a_centimetre_of_floor_rug_and_ramp() {
    trials_and(8, &[15], |trial| {
        let (rise, mut scene) = (trial.size(0.3, 1.4), Scene::new());
        scene.floor([0.0, 4.0], [0.0, 2.0], 0.013).block([1.0, 0.013, 0.0], [2.5, 0.033, 2.0]);
        let placed =
            model(trial, scene.append(&ramp([4.0, 6.0], [0.0, 2.0], [0.013, 0.013 + rise])));
        let height = |x: f64| {
            let rug = if (1.0..2.5).contains(&x) { 0.02 } else { 0.0 };
            0.013 + rug + (x - 4.0).max(0.0) * f64::from(rise) / 2.0
        };
        for path in paths(&placed, &walker(), [0.4, 0.013, 0.6], [5.6, height(5.6), 1.3]) {
            // Within a cell or so of an edge, either side's height is right.
            let mut feet = along(&placed, &path);
            feet.retain(|at| [1.0, 2.5, 4.0].iter().all(|edge| (at.x - edge).abs() > 2.0 * CELL));
            let worst = feet.iter().map(|at| (at.y - height(at.x)).abs()).fold(0.0, f64::max);
            assert!(worst < 0.01, "{} strays {worst}", path.algorithm());
        }
    });
}

#[test]
fn m13_scene_far_from_the_origin_gives_the_same_lengths() {
    trials(4, |trial| {
        let mut scene = floor([0.0, 10.0], [0.0, 10.0]);
        scene.block([4.0, 0.0, 3.0], [6.0, 2.0, 6.5]);
        let [near, far] = [DVec3::ZERO, DVec3::new(500_000.0, 0.0, 5_000_000.0)].map(|offset| {
            trial.placement.offset += offset;
            let [from, to] = [[1.0, 0.0, 5.0], [9.0, 0.0, 5.0]];
            paths(&model(trial, &scene), &walker().radius(0.0), from, to)[0].length()
        });
        assert!((near - far).abs() < 0.001, "{near} and {far}");
    });
}
