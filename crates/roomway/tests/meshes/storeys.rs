//! Properties of the navmesh and the planners on random buildings of several storeys.

use std::collections::BTreeSet;

use roomway::{Algorithm, Options, Query};
use roomway_sim::Scene;
use roomway_testkit::{Oracle, Placed, Trial, trials};

use crate::scenes::*;

const STOREY: f32 = 2.8;
const LANE: f32 = 1.6;
const COARSE: f64 = 0.1;

/// Cluttered decks, joined by a ramp along one side and steps along the other; and its obstacles.
fn building(trial: &mut Trial) -> (Placed, Scene) {
    let (width, depth) = (trial.size(9.0, 11.0), trial.size(4.0, 7.0));
    let (mut ground, mut obstacles) = (Scene::new(), Scene::new());
    let (storeys, run) = (2 + trial.random.below(2), [LANE, width - LANE]);
    for storey in 0..storeys {
        let y = storey as f32 * STOREY;
        ground.floor([0.0, width], [0.0, depth], y);
        for x in [[0.0, LANE], [width - LANE, width]] {
            ground.floor(x, [-LANE, depth + LANE], y);
        }
        if storey + 1 < storeys {
            ground.append(&ramp(run, [-LANE, 0.0], [y, y + STOREY]));
            for step in 0..18 {
                let x = [step, step + 1].map(|i| run[1] - (run[1] - run[0]) * i as f32 / 18.0);
                ground.floor(x, [depth, depth + LANE], y + STOREY * (step + 1) as f32 / 18.0);
            }
        }
        for _ in 0..7 {
            let [a, b] = [trial.size(0.01, 0.8), trial.size(0.01, 0.4)];
            let height = [0.7, 1.4, 2.1][trial.random.below(3)];
            let at = [trial.size(1.0, width - 1.0), y, trial.size(1.0, depth - 1.0)];
            let yaw = trial.size(0.0, 180.0) * trial.random.below(2) as f32;
            obstacles.append(Scene::new().block([-a, 0.0, -b], [a, height, b]).transform(yaw, at));
        }
    }
    let top = storeys as f32 * STOREY;
    for z in [0.0, depth] {
        obstacles.block([run[0] - 0.1, 0.0, z - 0.1], [run[1] + 0.1, top, z + 0.1]);
    }
    (trial.placement.model(ground.append(&obstacles), &Options::new().cell(COARSE)), obstacles)
}

#[test]
fn exact_matches_the_visibility_graph() {
    trials(6, |trial| {
        let (placed, _) = building(trial);
        for radius in [0.0, trial.random.between(0.1, 0.45)] {
            let navigator = placed.map.navigator(&walker().radius(radius)).unwrap();
            let (oracle, mut found) = (Oracle::new(&placed.map, &navigator), 0);
            for _ in 0..30 {
                let [from, to] = [(); 2].map(|()| oracle.random_place(&mut trial.random));
                let route = navigator.find(&Query::new(from.0, to.0).explain(false)).unwrap();
                // An end that lies inside a step snaps to the nearest tread.
                let ends =
                    route.found().map(|path| (path.points()[0], *path.points().last().unwrap()));
                let (from, to) = ends.map_or((from, to), |ends| {
                    (oracle.moved(from, ends.0), oracle.moved(to, ends.1))
                });
                let (length, due) =
                    (route.found().map(|path| path.plan_length()), oracle.distance(from, to));
                let error = length.unwrap_or(-1.0) - due.unwrap_or(-1.0);
                assert!(error.abs() < 1e-6, "radius {radius}: {length:?}, not {due:?}");
                found += usize::from(due.is_some());
            }
            assert!(found >= 5, "only {found} pairs are joined");
        }
    });
}

#[test]
fn navmesh_is_valid_and_has_the_islands_of_the_grid() {
    trials(8, |trial| {
        let (placed, _) = building(trial);
        for radius in [0.0, 0.2, trial.random.between(0.1, 0.6)] {
            let navigator = placed.map.navigator(&walker().radius(radius)).unwrap();
            let oracle = Oracle::new(&placed.map, &navigator);
            oracle.assert_valid();
            let islands: BTreeSet<_> =
                navigator.patches().filter_map(|patch| patch.island).collect();
            assert_eq!(oracle.island_count(), islands.len(), "radius {radius}");
        }
    });
}

#[test]
fn paths_keep_the_radius_less_a_cell_from_obstacles() {
    trials(6, |trial| {
        let ((placed, obstacles), radius) = (building(trial), trial.random.between(0.15, 0.5));
        let body = walker().radius(radius);
        let (navigator, start) =
            (placed.map.navigator(&body).unwrap(), placed.placement.point([0.8, 0.0, -0.8]));
        for _ in 0..6 {
            let [from, to] = [(); 2].map(|()| {
                let point = navigator.random_reachable_point(start, trial.random.bits());
                placed.placement.undo(point.unwrap().unwrap()).into()
            });
            for path in paths(&placed, &body, from, to) {
                let kept = clearance(&along(&placed, &path), &obstacles);
                assert!(kept >= radius - COARSE, "{} keeps {kept} of {radius}", path.algorithm());
            }
        }
    });
}

#[test]
fn resumed_search_equals_a_whole_one() {
    trials(3, |trial| {
        let (placed, _) = building(trial);
        let navigator = placed.map.navigator(&walker()).unwrap();
        let oracle = Oracle::new(&placed.map, &navigator);
        for planner in PLANNERS.repeat(4) {
            let [from, to] = [(); 2].map(|()| oracle.random_place(&mut trial.random).0);
            let query = Query::new(from, to).algorithm(planner).partial(true);
            let mut search = navigator.search(&query).unwrap();
            let whole = navigator.find(&query).unwrap();
            let resumed = (0..).find_map(|_| search.advance(1 + trial.random.below(9) as u64));
            assert_eq!(resumed, Some(whole));
        }
    });
}

#[test]
fn threads_change_neither_polygons_nor_routes() {
    let [one, two] = [1, 2].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let (placed, _) = building(&mut Trial::new(3));
            let polygons: Vec<_> = placed.map.navigator(&walker()).unwrap().polygons().collect();
            (polygons, paths(&placed, &walker(), [0.8, 0.0, -0.8], [0.8, STOREY.into(), -0.8]))
        })
    });
    assert!(one == two);
}

#[test]
fn q8_distances_between_corners_and_edges_are_a_metric() {
    trials(4, |trial| {
        let (placed, _) = building(trial);
        let navigator = placed.map.navigator(&walker().radius(0.15)).unwrap();
        let polygons: Vec<_> = navigator.polygons().collect();
        let distance = |from, to| {
            let query = Query::new(from, to).algorithm(Algorithm::Exact).explain(false);
            navigator.find(&query).unwrap().found().map(|path| path.plan_length())
        };
        for _ in 0..150 {
            let [a, b, c] = [(); 3].map(|()| {
                let corners = &polygons[trial.random.below(polygons.len())];
                let share = trial.random.below(2) as f64 / 2.0;
                glam::DVec3::from(corners[0]).lerp(corners[1].into(), share).to_array()
            });
            let (there, back) = (distance(a, b), distance(b, a));
            assert!(
                (there.unwrap_or(-1.0) - back.unwrap_or(-1.0)).abs() < 1e-6,
                "{a:?} {b:?}: {there:?} {back:?}"
            );
            if let Some((first, second)) = there.zip(distance(b, c)) {
                assert!(distance(a, c).unwrap() <= first + second + 1e-6, "{a:?} {b:?} {c:?}");
            }
        }
    });
}
