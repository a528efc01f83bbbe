//! Hand-made links.

use glam::{DVec3, Vec3Swizzles};
use roomway::{Algorithm, Body, Link, LinkKind, Map, Markup, Options, Path, Query};
use roomway_sim::Scene;
use roomway_testkit::{Oracle, Trial, trials};

/// Three cluttered platforms, one of them above another.
fn platforms(trial: &mut Trial) -> Scene {
    let mut scene = Scene::new();
    for [x, y] in [[0.0, 0.0], [0.0, 3.0], [11.0, 0.0]] {
        scene.floor([x, x + 9.0], [0.0, 5.0], y);
        for _ in 0..5 {
            let [a, b] = [trial.size(0.1, 1.2), trial.size(0.05, 0.3)];
            let at = [x + trial.size(1.0, 8.0), y, trial.size(1.0, 4.0)];
            let yaw = trial.size(0.0, 180.0);
            scene.append(Scene::new().block([-a, 0.0, -b], [a, 1.5, b]).transform(yaw, at));
        }
    }
    scene
}

fn plan_distance(from: [f64; 3], to: [f64; 3]) -> f64 {
    DVec3::from(from).xz().distance(DVec3::from(to).xz())
}

/// The length in plan, without teleports.
fn cost(path: &Path) -> f64 {
    let teleports = path.links().iter().filter(|step| step.kind == LinkKind::Teleport);
    let skipped = teleports
        .map(|step| plan_distance(path.points()[step.from_index], path.points()[step.to_index]));
    path.plan_length() - skipped.sum::<f64>()
}

#[test]
fn exact_stays_shortest_with_one_way_links_and_teleports() {
    const PLACES: usize = 18;
    trials(8, |trial| {
        let (scene, options, body) = (platforms(trial), Options::new().cell(0.1), Body::walker());
        let plain = trial.placement.model(&scene, &options).map;
        let oracle = Oracle::new(&plain, &plain.navigator(&body).unwrap());
        let places = [(); PLACES].map(|()| oracle.random_place(&mut trial.random));
        let mut costs =
            places.map(|from| places.map(|to| oracle.distance(from, to).unwrap_or(f64::INFINITY)));

        let mut markup = Markup::new();
        for [a, b] in (0..6).map(|link| [2 * link, 2 * link + 1]) {
            let kind = [LinkKind::Teleport, LinkKind::Custom][trial.random.below(2)];
            let (two_way, ends) = (trial.random.below(3) == 0, [places[a].0, places[b].0]);
            markup = markup.link(Link::new(kind, ends[0], ends[1]).two_way(two_way));
            let cost =
                if kind == LinkKind::Teleport { 0.0 } else { plan_distance(ends[0], ends[1]) };
            for [from, to] in [[a, b], [b, a]].into_iter().take(1 + usize::from(two_way)) {
                costs[from][to] = costs[from][to].min(cost);
            }
        }
        // Floyd and Warshall's algorithm.
        for via in 0..PLACES {
            let onward = costs[via];
            for row in &mut costs {
                *row = std::array::from_fn(|to| row[to].min(row[via] + onward[to]));
            }
        }

        let linked = trial.placement.model(&scene, &options.clone().markup(markup)).map;
        let navigator = linked.navigator(&body).unwrap();
        for (from, to) in (0..PLACES * PLACES).map(|pair| (pair / PLACES, pair % PLACES)) {
            let (query, due) =
                (Query::new(places[from].0, places[to].0).explain(false), costs[from][to]);
            let [exact, navmesh] = [Algorithm::Exact, Algorithm::Navmesh].map(|planner| {
                navigator
                    .find(&query.clone().algorithm(planner))
                    .unwrap()
                    .found()
                    .map_or(f64::INFINITY, cost)
            });
            assert!(
                exact == due || (exact - due).abs() < 1e-3,
                "{from} to {to}: {exact}, not {due}"
            );
            assert!(navmesh.is_finite() == due.is_finite() && navmesh >= due - 1e-3);
            assert_eq!(
                navigator.is_reachable(places[from].0, places[to].0).unwrap(),
                due.is_finite()
            );
        }
    });
}

fn two_floors(markup: &str) -> Map {
    let scene =
        Scene::new().floor([0.0, 4.0], [0.0, 4.0], 0.0).floor([6.0, 10.0], [0.0, 4.0], 2.0).clone();
    Trial::new(0).placement.model(&scene, &Options::new().markup(markup.parse().unwrap())).map
}

#[test]
fn path_marks_its_link_and_a_saved_map_keeps_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("map.rway");
    two_floors(r#"{"links": [{"from": [3, 0, 1], "to": [7, 2, 3]}]}"#).save(&file).unwrap();
    let (map, body) = (Map::open(&file).unwrap(), Body::walker());

    let route = map.path(&body, [1.0, 0.0, 1.0], [9.0, 2.0, 3.0]).unwrap();
    let (path, step) = (route.found().unwrap(), route.found().unwrap().links()[0]);
    assert_eq!(
        (path.links().len(), step.kind, step.from_index, step.to_index),
        (1, LinkKind::Custom, 1, 2)
    );
    assert!(DVec3::from(path.points()[step.to_index]).distance(DVec3::new(7.0, 2.0, 3.0)) < 1e-3);
    assert!(map.path(&body, [9.0, 2.0, 3.0], [1.0, 0.0, 1.0]).unwrap().blocked().is_some());

    let navigator = map.navigator(&body).unwrap();
    let levels = |from| {
        (0..40)
            .filter(|&seed| navigator.random_reachable_point(from, seed).unwrap().unwrap()[1] > 1.0)
            .count()
    };
    assert!((8..32).contains(&levels([1.0, 0.0, 1.0])) && levels([9.0, 2.0, 3.0]) == 40);
}

#[test]
fn link_that_ends_in_the_air_or_has_a_bad_cost_is_named() {
    let map = two_floors(r#"{"links": [{"from": [3, 0, 1], "to": [7, 9, 3], "kind": "jump"}]}"#);
    assert!(map.report().warnings[0].starts_with("link 1 cannot be used"));
    let error =
        r#"{"links": [{"from": [0, 0, 0], "to": [1, 0, 0], "cost": -1}]}"#.parse::<Markup>();
    assert!(error.unwrap_err().to_string().starts_with("link 1: its cost"));
}

#[test]
fn cheap_area_elsewhere_does_not_cheapen_links() {
    let markup = r#"{"links": [{"from": [1, 0, 1], "to": [5, 0, 1], "cost": 5}], "areas": [
        {"name": "ice", "cost": 0.05, "volumes": [{"box": {"min": [0, 0, 8], "max": [1, 1, 9]}}]}]}"#;
    let options = roomway::Options::new().markup(markup.parse().unwrap());
    let mut scene = roomway_sim::Scene::new();
    let placed = roomway_testkit::Placement::default()
        .model(scene.floor([0.0, 9.0], [0.0, 9.0], 0.0), &options);
    let route = placed.map.path(&Body::walker(), [1.0, 0.0, 1.0], [5.0, 0.0, 1.0]).unwrap();
    assert_eq!(route.found().unwrap().links(), []);
}
