//! Queries whose right answers are known.

use glam::DVec3;
use roomway::{Options, ReasonKind};
use roomway_sim::Scene;
use roomway_testkit::{Placement, Trial, trials};

use crate::scenes::*;

#[test]
fn q1_point_body_passes_the_nearer_corners_on_any_triangulation() {
    trials(8, |trial| {
        let (strips, mut scene) = (1 + trial.random.below(9), Scene::new());
        for strip in 0..strips {
            let x = [strip, strip + 1].map(|edge| edge as f32 * 10.0 / strips as f32);
            scene.floor(x, [0.0, 10.0], 0.0);
        }
        let placed = model(trial, scene.block([4.0, 0.0, 3.0], [6.0, 2.0, 6.5]));
        let paths = paths(&placed, &walker().radius(0.0), [1.0, 0.0, 5.0], [9.0, 0.0, 5.0]);
        for (path, most) in paths.iter().zip([8.708 + 2.0 * CELL, 9.3, 9.6, 8.95]) {
            assert!((8.707..most).contains(&path.length()), "{path:?}");
        }
    });
}

#[test]
fn q2_open_floor_is_crossed_in_one_segment() {
    trials(5, |trial| {
        let placed = model(trial, &floor([0.0, 20.0], [0.0, 20.0]));
        let [exact, navmesh, _, smooth] =
            paths(&placed, &walker(), [1.0, 0.0, 1.0], [19.0, 0.0, 12.0]);
        assert!(navmesh.length() < 1.05 * 21.095, "{navmesh:?}");
        for path in [exact, smooth] {
            assert!(path.points().len() == 2 && (path.length() - 21.095).abs() < 1e-3, "{path:?}");
        }
    });
}

#[test]
fn q3_serpentine_of_thousands_of_polygons_is_walked_whole() {
    let mut scene = floor([0.0, 80.0], [0.0, 150.0]);
    for wall in 1..80 {
        let z = if wall % 2 == 0 { [1.0, 150.0] } else { [0.0, 149.0] };
        scene.append(&partition([wall as f32; 2], z, &[]));
    }
    let placed =
        Trial::new(0).placement.model(&scene, &Options::new().cell(0.1).up("y".parse().unwrap()));
    let scale = placed.map.navigator(&walker()).unwrap().polygons().len();
    assert!(scale > 3500, "{scale} polygons");
    for path in paths(&placed, &walker(), [0.5, 0.0, 0.5], [79.5, 0.0, 0.5]) {
        assert!((80.0 * 148.0..80.0 * 151.0).contains(&path.length()), "{}", path.length());
    }
}

#[test]
fn q4_separate_platforms_give_a_partial_path_only_on_request() {
    trials(4, |trial| {
        let placed = model(trial, floor([0.0, 3.0], [0.0, 3.0]).floor([4.0, 7.0], [0.0, 3.0], 0.0));
        let (from, to) = ([1.0, 0.0, 1.5], [6.0, 0.0, 1.5]);
        assert_eq!(refusal(&placed, &walker(), from, to).kind, ReasonKind::Disconnected);
        for planner in PLANNERS {
            let [without, with] = [false, true].map(|partial| {
                let query = placed.query(from, to).algorithm(planner).partial(partial);
                placed.map.find(&walker(), &query).unwrap().blocked().unwrap().partial().cloned()
            });
            let end = along(&placed, &with.unwrap()).pop().unwrap();
            assert!(without.is_none() && (2.68..2.86).contains(&end.x), "{end}");
        }
    });
}

#[test]
fn q5_sealed_room_in_a_huge_mesh_is_refused_without_a_search() {
    let mut scene = floor([0.0, 150.0], [0.0, 150.0]);
    for [x, z] in (0..145 * 145).map(|i| [i % 145, i / 145].map(|at| at as f32 + 4.5)) {
        scene.append(&partition([x + z % 3.0 * 0.1; 2], [z + x % 2.0 * 0.2, z + 0.35], &[]));
    }
    scene.append(&room([1.0, 3.0], [1.0, 3.0]));
    let placed = Trial::new(0).placement.model(&scene, &Options::new().cell(0.1));
    let body = walker().radius(0.1);
    for planner in PLANNERS {
        let query = placed.query([149.0, 0.0, 2.0], [2.0, 0.0, 2.0]).algorithm(planner).budget(0);
        let route = placed.map.find(&body, &query).unwrap();
        assert_eq!(route.blocked().unwrap().kind(), ReasonKind::Disconnected);
    }
}

#[test]
fn q7_start_snaps_from_below_and_from_the_margin_but_not_from_afar() {
    trials(12, |trial| {
        let mut scene = floor([-3.0, 3.0], [0.0, 3.0]);
        let placed = model(trial, scene.append(&partition([-0.01, 0.0], [0.0, 3.0], &[])));
        let goal = [2.0, 0.0, 1.0];
        for start in [[1.0, -0.05, 2.0], [0.1, 0.0, 2.0], [0.075, 0.0, 1.7]] {
            for path in paths(&placed, &walker(), start, goal) {
                let first = along(&placed, &path)[0];
                assert!(first.x > 0.15 && first.distance(start.into()) < 0.31, "{first}");
            }
            let beyond = refusal(&placed, &walker(), start, [-2.0, 0.0, 1.0]);
            assert_eq!(beyond.kind, ReasonKind::Disconnected);
        }
        let joins = |x: &f64| placed.route(&walker(), [0.02, 0.0, 1.5], [*x, 0.0, 1.0]).is_ok();
        assert_eq!([-2.0, 2.0].into_iter().filter(joins).count(), 1);
        assert_eq!(refusal(&placed, &walker(), [50.0, 0.0, 1.0], goal).kind, ReasonKind::OffMap);
    });
}

/// Ground whose height depends on x alone, and which bends at some creases.
#[track_caller]
fn assert_follows(feet: &[DVec3], ground: impl Fn(f64) -> f64, creases: &[f64]) {
    const DIAGONAL: f64 = 1.42 * CELL;
    for at in feet {
        // A cell has one plane, which may go on past a crease to the cell's far corner.
        let near = creases.iter().filter(|&x| (at.x - x).abs() < 2.0 * DIAGONAL);
        let bend = |&x: &f64| (ground(x - DIAGONAL) - 2.0 * ground(x) + ground(x + DIAGONAL)).abs();
        let most = 0.01 + near.map(bend).sum::<f64>() / 2.0;
        assert!(
            (at.y - ground(at.x)).abs() < most,
            "{at} is not within {most} of {}",
            ground(at.x)
        );
    }
}

#[test]
fn q9_points_follow_a_ridge() {
    trials(6, |trial| {
        let mut scene = floor([-4.0, 4.0], [-1.0, 1.0]);
        scene.append(&ramp([-2.0, 0.0], [-1.0, 1.0], [0.0, 1.0]));
        let placed = model(trial, scene.append(&ramp([0.0, 2.0], [-1.0, 1.0], [1.0, 0.0])));
        let paths = paths(&placed, &walker(), [-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]);
        assert!((paths[0].length() - 6.472).abs() < 0.02, "{:?}", paths[0]);
        for path in &paths {
            let ground = |x: f64| (1.0 - x.abs() / 2.0).max(0.0);
            assert_follows(&along(&placed, path), ground, &[-2.0, 0.0, 2.0]);
        }
    });
}

#[test]
fn q10_each_body_takes_its_nearest_fitting_gap_on_one_map() {
    trials(10, |trial| {
        let gaps = [[1.0, 0.4], [3.0, 0.8], [6.0, 1.4]];
        let wall = partition([0.0, 0.1], [0.0, 8.0], &gaps);
        let placed = model(trial, floor([-3.0, 3.0], [0.0, 8.0]).append(&wall));
        for (radius, [middle, _]) in [0.1, 0.3, 0.6].into_iter().zip(gaps) {
            for path in paths(&placed, &walker().radius(radius), [-2.0, 0.0, 1.0], [2.0, 0.0, 1.0])
            {
                let feet = along(&placed, &path);
                let crossing = feet.iter().find(|at| at.x > 0.05).unwrap();
                assert!((crossing.z - f64::from(middle)).abs() < 0.2, "{radius}: {crossing}");
                assert!(clearance(&feet, &wall) >= radius - CELL);
            }
        }
    });
}

#[test]
fn beam_beside_a_ledge_does_not_widen_it() {
    let mut scene = floor([0.0, 4.0], [0.0, 1.01]);
    scene.floor([0.0, 4.0], [2.0, 3.0], -3.0);
    let area = |scene: &Scene| {
        let map = Placement::default().model(scene, &Options::new()).map;
        let navigator = map.navigator(&walker()).unwrap();
        navigator.patches().filter(|patch| patch.island.is_some() && patch.top.abs() < 0.1).count()
    };
    let bare = area(&scene);
    assert!(bare > 0);
    assert_eq!(area(scene.block([0.0, 1.2, 1.06], [4.0, 1.3, 1.09])), bare);
}

#[test]
fn paths_keep_to_rolling_ground() {
    trials(3, |trial| {
        let heights: Vec<f32> = (0..=12).map(|_| trial.size(0.0, 0.3)).collect();
        let mut scene = Scene::new();
        for (x, pair) in (0..).zip(heights.windows(2)) {
            scene.append(&ramp([x, x + 1].map(|x| x as f32), [0.0, 4.0], [pair[0], pair[1]]));
        }
        let ground = |x: f64| {
            let [from, to] = [0, 1].map(|next| f64::from(heights[x as usize + next]));
            from + (to - from) * x.fract()
        };
        let placed = model(trial, &scene);
        let [from, to] = [(0.5, 0.6), (11.5, 3.3)].map(|(x, z)| [x, ground(x), z]);
        for path in paths(&placed, &walker(), from, to) {
            assert_follows(&along(&placed, &path), ground, &Vec::from_iter((1..12).map(f64::from)));
        }
    });
}

#[test]
fn d16_triangles_of_the_navmesh_follow_the_treads() {
    trials(6, |trial| {
        let (heights, mut scene) = ([0.2, 0.4, 0.6, 0.4, 0.2], floor([-2.0, 3.4], [0.0, 2.0]));
        for (tread, height) in (0u8..).map(f32::from).zip(heights) {
            scene.block([0.28 * tread, 0.0, 0.0], [0.28 * (tread + 1.0), height, 2.0]);
        }
        let placed = model(trial, &scene);
        let ground = |x: f64| {
            heights.get((x / 0.28).floor() as isize as usize).map_or(0.0, |&it| f64::from(it))
        };
        let (navigator, mut area) = (placed.map.navigator(&walker()).unwrap(), 0.0);
        for [a, b, c] in
            navigator.triangles().flatten().map(|all| all.map(|at| placed.placement.undo(at)))
        {
            area += (b - a).cross(c - a).y / 2.0;
            for _ in 0..20 {
                let [s, t] = [(); 2].map(|()| trial.random.between(0.0, 1.0));
                let at = a.lerp(b.lerp(c, s), t.sqrt());
                let near = [-0.12, 0.0, 0.12].map(|by| ground(at.x + by));
                let [low, high] =
                    [f64::min, f64::max].map(|pick| near.into_iter().reduce(pick).unwrap());
                assert!((low - 0.03..high + 0.03).contains(&at.y), "{at} is off {near:?}");
            }
        }
        let fan = |corners: Vec<[f64; 3]>| {
            let corners = Vec::from_iter(
                corners
                    .into_iter()
                    .map(|at| DVec3::from(at) - DVec3::from(placed.placement.point([0.0; 3]))),
            );
            (0..corners.len())
                .map(|i| corners[i].cross(corners[(i + 1) % corners.len()]).y / 2.0)
                .sum::<f64>()
        };
        let due: f64 = navigator.polygons().map(fan).sum();
        assert!((area - due).abs() < 1e-3, "{area}, not {due}");
        // Outlines cut the corners of cells: half a diagonal, at most, along 14 m of rim.
        assert!(
            (-1e-3..14.0 * 0.71 * CELL).contains(&(navigator.walkable_area() - area)),
            "{area}"
        );
    });
}
