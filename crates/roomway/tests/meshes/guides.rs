//! What is measured beforehand makes searches shorter, and their answers no worse.

use glam::DVec3;
use roomway::{Algorithm, LiveMap, Navigator, Options, Path, Query};
use roomway_nav::FlatMesh;
use roomway_sim::Scene;
use roomway_testkit::{Trial, trials};

use crate::scenes::*;

/// Posts, and long walls that leave a way round at alternate ends.
fn maze(trial: &mut Trial, side: f32) -> Scene {
    let mut scene = floor([0.0, side], [0.0, side]);
    for (x, gap) in [(0.25, 0.1), (0.5, 0.9), (0.75, 0.1)] {
        scene.append(&partition([x * side, x * side + 0.1], [0.0, side], &[[gap * side, 1.5]]));
    }
    for _ in 0..70 {
        let ([x, z], half) = ([(); 2].map(|()| trial.size(0.0, side)), trial.size(0.02, 0.3));
        scene.block([x - half, 0.0, z - 0.1], [x + half, 1.0, z + 0.1]);
    }
    scene
}

/// Between corners, the middles of edges, and points inside polygons.
fn queries(trial: &mut Trial, navigator: &Navigator) -> Vec<Query> {
    let polygons: Vec<_> = navigator.polygons().collect();
    let mut point = || {
        let corners = &polygons[trial.random.below(polygons.len())];
        let (other, share) = (1 + trial.random.below(2), trial.random.below(2) as f64 / 2.0);
        DVec3::from(corners[0]).lerp(corners[other].into(), share).to_array()
    };
    (0..150).map(|_| Query::new(point(), point()).explain(false)).collect()
}

fn length(navigator: &Navigator, query: &Query) -> Option<f64> {
    navigator.find(query).unwrap().found().map(Path::plan_length)
}

fn expansions(navigator: &Navigator, query: &Query) -> usize {
    let mut search = navigator.search(query).unwrap();
    (1..).find(|_| search.advance(1).is_some()).unwrap()
}

#[test]
fn landmarks_shorten_exact_searches_and_change_no_length() {
    trials(4, |trial| {
        // The large one is mostly open ground, on which a survey gives up.
        let side = [12.0, 70.0][trial.random.below(2)];
        let scene = maze(trial, side);
        let map = trial.placement.model(&scene, &Options::new().cell(0.1)).map;
        let navigator = map.navigator(&walker().radius(0.15)).unwrap();
        let queries = queries(trial, &navigator);
        let measure = || {
            let lengths: Vec<_> = queries.iter().map(|query| length(&navigator, query)).collect();
            (lengths, queries.iter().map(|query| expansions(&navigator, query)).sum::<usize>())
        };
        let plain = measure();
        for query in &queries {
            navigator.prepare(query).unwrap();
        }
        let guided = measure();
        for ((plain, guided), query) in plain.0.iter().zip(&guided.0).zip(&queries) {
            let error = plain.unwrap_or(-1.0) - guided.unwrap_or(-1.0);
            assert!(error.abs() < 1e-9, "{guided:?}, not {plain:?}, for {query:?}");
        }
        assert!(guided.1 < plain.1, "{} expansions, and {} before", guided.1, plain.1);
    });
}

#[test]
fn indexed_paths_are_as_short_as_searched_ones_and_lie_on_the_ground() {
    trials(8, |trial| {
        let mut scene = maze(trial, 12.0);
        // A deck over the maze, with a ramp up to it.
        scene.append(&ramp([-6.0, 0.0], [4.0, 6.0], [0.0, 2.4]));
        // Beside its foot, a path along a cell's edge could as well take either cell's height.
        scene.block([-6.0, 0.0, 3.9], [-4.5, 1.5, 4.0]);
        scene.append(&floor([-8.0, 0.0], [0.0, 4.0]));
        scene.append(&floor([-8.0, -6.0], [4.0, 6.0]));
        scene.block([0.0, 2.3, 3.0], [8.0, 2.4, 9.0]);
        let map = trial.placement.model(&scene, &Options::new().cell(0.1)).map;
        let radius = [0.0, 0.15][trial.random.below(2)];
        let navigator = map.navigator(&walker().radius(radius)).unwrap();
        let mut queries = queries(trial, &navigator);
        queries.extend(queries.clone().iter().map(|query| query.between(query.from, query.from)));
        let searched = Vec::from_iter(queries.iter().map(|query| navigator.find(query).unwrap()));
        navigator.prepare_planner(Algorithm::Exact).unwrap();
        let mut alike = 0;
        for (query, searched) in queries.iter().zip(&searched) {
            assert_eq!(expansions(&navigator, query), 1, "{query:?}");
            let route = navigator.find(query).unwrap();
            assert_eq!(route.found().is_some(), searched.found().is_some(), "{query:?}");
            let Some((found, searched)) = route.found().zip(searched.found()) else { continue };
            assert!((found.plan_length() - searched.plan_length()).abs() < 1e-9, "{query:?}");
            assert!((found.length() - searched.length()).abs() < 0.1, "{query:?}");
            alike += usize::from(found.points() == searched.points());
        }
        assert!(alike > 200, "{alike}");
    });
}

#[test]
fn budget_still_stops_a_search_where_there_is_an_index() {
    trials(1, |trial| {
        let scene = maze(trial, 12.0);
        let map = trial.placement.model(&scene, &Options::new().cell(0.1)).map;
        let navigator = map.navigator(&walker().radius(0.15)).unwrap();
        let queries =
            Vec::from_iter(queries(trial, &navigator).into_iter().map(|it| it.budget(20)));
        let answers = || Vec::from_iter(queries.iter().map(|query| length(&navigator, query)));
        let before = answers();
        navigator.prepare_planner(Algorithm::Exact).unwrap();
        assert!(before.contains(&None) && before == answers());
    });
}

#[test]
fn guided_corridors_are_about_as_short_as_plain_ones() {
    trials(3, |trial| {
        let scene = maze(trial, 12.0);
        let map = trial.placement.model(&scene, &Options::new().cell(0.1)).map;
        let live = LiveMap::from_map(&map).unwrap().snapshot();
        let [guided, plain] = [map, live].map(|map| map.navigator(&walker().radius(0.15)).unwrap());
        let mut totals = [0.0; 2];
        for query in queries(trial, &guided) {
            let shortest = length(&guided, &query);
            let query = query.algorithm(Algorithm::Navmesh);
            for (navigator, total) in [&guided, &plain].into_iter().zip(&mut totals) {
                let found = length(navigator, &query);
                assert_eq!(found.is_some(), shortest.is_some(), "{query:?}");
                assert!(found >= shortest.map(|least| least - 1e-9), "{query:?}");
                *total += found.unwrap_or(0.0);
            }
        }
        assert!(totals[0] < 1.02 * totals[1], "{totals:?}");
    });
}

#[test]
fn end_on_a_slanted_portal_is_left_in_a_straight_line() {
    let corners = [[0.0, 0.0], [10.0, 0.0], [10.0, 3.0], [0.0, 3.0]];
    let faces =
        [vec![(0, None), (1, None), (2, Some(1))], vec![(0, Some(0)), (2, None), (3, None)]];
    let mesh = FlatMesh::new(&corners, &faces);
    for (x, aside) in (1..10).flat_map(|x| [(f64::from(x), -0.2), (f64::from(x), 0.2)]) {
        let (on, off) = ([x, 0.3 * x, 0.0], [x, 0.3 * x + aside, 0.0]);
        for query in [Query::new(on, off), Query::new(off, on)] {
            let route = mesh.find(&query.algorithm(Algorithm::Navmesh)).unwrap();
            assert!((route.found().unwrap().length() - 0.2).abs() < 1e-9, "{route:?}");
        }
    }
}

#[test]
fn corridors_among_pillars_make_no_detour_to_a_goal_in_sight_and_little_to_others() {
    trials(3, |trial| {
        let mut scene = floor([0.0, 20.0], [0.0, 20.0]);
        for _ in 0..8 {
            let [x, z] = [(); 2].map(|()| trial.size(2.0, 16.0));
            scene.block([x, 0.0, z], [x + 1.0, 2.0, z + 1.0]);
        }
        let placed = model(trial, &scene);
        let navigator = placed.map.navigator(&walker()).unwrap();
        let (mut totals, mut in_sight) = ([0.0; 2], 0);
        // A few paths take the longer way round a pillar, so it takes many for a steady mean.
        for _ in 0..600 {
            let mut along = || trial.random.between(1.0, 19.0);
            let [from, to] = [(); 2].map(|()| [along(), 0.0, along()]);
            let query = placed.query(from, to).explain(false);
            let routes = [Algorithm::Exact, Algorithm::Navmesh]
                .map(|planner| navigator.find(&query.clone().algorithm(planner)).unwrap());
            let [Some(shortest), Some(found)] = routes.each_ref().map(|route| route.found()) else {
                continue;
            };
            if shortest.points().len() == 2 {
                // A path out of a dead end may keep a slight bend.
                assert!(found.length() < 1.011 * shortest.length() + 1e-3, "{found:?}");
                in_sight += 1;
            }
            totals = [totals[0] + shortest.length(), totals[1] + found.length()];
        }
        assert!(in_sight > 40 && totals[1] < 1.005 * totals[0], "{in_sight}, {totals:?}");
    });
}
