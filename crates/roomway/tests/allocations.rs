//! Once they have warmed up, queries and steps allocate nothing but their results. The allocator
//! counts for each thread apart.

use std::hint::black_box;

use allocation_counter::measure;
use roomway::{
    Agent, Algorithm, AreaType, Body, Crowd, FlightOptions, Map, Markup, Navigator, Options,
    PlaceQuery, Query, Route, Volume,
};
use roomway_geometry::Random;
use roomway_sim::flat;
use roomway_testkit::Placement;

/// Buffers trade places from one query to the next, so they take a few rounds to grow.
const WARM_UP: usize = 4;

type Point = [f64; 3];

fn walker() -> Body {
    Body::walker().radius(0.12).height(0.6).climb(0.25)
}

fn map_with(options: &Options) -> Map {
    Placement::default().model(&flat::scene(), options).map
}

/// Pairs of points on either floor, some of them in furniture, in walls or outside.
fn pairs() -> Vec<[Point; 2]> {
    let mut random = Random::new(1);
    let mut point = || {
        let floor = f64::from(flat::UPPER_FLOOR) * random.below(2) as f64;
        [random.between(-0.5, 9.5), floor, random.between(-0.5, 7.5)]
    };
    (0..40).map(|_| [point(), point()]).collect()
}

/// Gives the results, after checking that they hold every block that was allocated for them.
#[track_caller]
fn frugal<I, T>(name: &str, inputs: &[I], ask: impl Fn(&I) -> T) -> Vec<T> {
    (0..WARM_UP).flat_map(|_| inputs).for_each(|input| drop(black_box(ask(input))));
    let checked = inputs.iter().enumerate().map(|(number, input)| {
        let mut result = None;
        let made = measure(|| result = Some(ask(input))).count_total;
        let held = -measure(|| drop(black_box(result))).count_current;
        assert_eq!(made as i64, held, "{name}: blocks allocated and kept for input {number}");
        ask(input)
    });
    checked.collect()
}

/// Asks for whole routes, partial ones, and those that a budget cuts short.
#[track_caller]
fn routes(
    name: &str,
    query: impl Fn(Query) -> Query,
    find: impl Fn(&Query) -> Route,
) -> Vec<Route> {
    let queries = pairs().into_iter().flat_map(|[from, to]| {
        let plain = query(Query::new(from, to).explain(false));
        [plain.clone(), plain.clone().partial(true), plain.partial(true).budget(3)]
    });
    let routes = frugal(name, &queries.collect::<Vec<_>>(), find);
    let found = routes.iter().filter(|route| route.found().is_some()).count();
    assert!(found > 20 && found < routes.len(), "{name} found {found}");
    routes
}

fn on(navigator: &Navigator) -> impl Fn(&Query) -> Route {
    |query| navigator.find(query).unwrap()
}

#[test]
fn every_ground_planner_allocates_only_its_route() {
    let map = map_with(&Options::new());
    let navigator = map.navigator(&walker()).unwrap();
    for &algorithm in Algorithm::ALL.iter().filter(|&&one| one != Algorithm::Octree) {
        routes(algorithm.name(), |query| query.algorithm(algorithm), on(&navigator));
    }
    routes("wall cost", |query| query.wall_cost(2.0), on(&navigator));
    routes("by body", |query| query, |query| map.find(&walker(), query).unwrap());
    routes(
        "in parts",
        |query| query,
        |query| {
            let mut search = navigator.search(query).unwrap();
            std::iter::repeat_with(|| search.advance(10)).find_map(|route| route).unwrap()
        },
    );
}

#[test]
fn links_and_area_costs_add_no_allocation() {
    let rug = AreaType::new("rug").cost(3.0).over(Volume::cylinder(flat::PLACES[0].1, 1.0, 0.5));
    let map = map_with(&Options::new().markup(Markup::new().area_type(rug)));
    routes("area costs", |query| query, on(&map.navigator(&walker()).unwrap()));

    let jumper = map_with(&Options::new()).navigator(&walker().jump(0.8).drop(3.0)).unwrap();
    for algorithm in [Algorithm::Exact, Algorithm::Navmesh] {
        let routes = routes("jumps", |query| query.algorithm(algorithm), on(&jumper));
        assert!(routes.iter().filter_map(Route::found).any(|path| !path.links().is_empty()));
    }
}

#[test]
fn flight_allocates_only_its_route() {
    let air = map_with(&Options::new()).airspace(&FlightOptions::new()).unwrap();
    routes("octree", |query| query, |query| air.find(0.1, query).unwrap());
}

#[test]
fn questions_about_places_allocate_nothing() {
    let (map, pairs) = (map_with(&Options::new()), pairs());
    for body in [walker(), walker().jump(0.8)] {
        let navigator = map.navigator(&body).unwrap();
        let answers = frugal("probes", &pairs, |&[from, to]| {
            black_box(navigator.is_reachable(from, to).unwrap());
            [
                navigator.nearest_point(from).unwrap().is_some(),
                navigator.nearest_reachable_point(from, to).unwrap().is_some(),
                navigator.random_reachable_point(from, 1).unwrap().is_some(),
                navigator.distance_to_wall(from).unwrap().is_some(),
                navigator.raycast(from, to).unwrap().is_some(),
                navigator.move_along_surface(from, to).unwrap().is_some(),
            ]
        });
        assert!(answers.contains(&[true; 6]) && answers.contains(&[false; 6]));
        let hideout = |&[from, eye]: &[Point; 2]| {
            PlaceQuery::near(from).between(0.5, 2.0).reachable_from(from).hidden_from(eye)
        };
        let queries: Vec<_> = pairs[..10].iter().map(hideout).collect();
        let places = frugal("place", &queries, |query| navigator.place(query).unwrap());
        assert!(places.iter().any(Option::is_some));
    }
}

#[test]
fn path_map_allocates_only_its_routes() {
    let navigator = map_with(&Options::new()).navigator(&walker()).unwrap();
    let paths = navigator.path_map(flat::PLACES[0].1).unwrap().unwrap();
    let routes = frugal("path map", &pairs(), |&[from, _]| {
        black_box(paths.next_corner(from).unwrap());
        paths.distance(from).unwrap().map(|_| paths.path(from).unwrap())
    });
    assert!(routes.iter().any(Option::is_some));
}

#[test]
fn steps_of_a_crowd_allocate_nothing_once_its_buffers_have_grown() {
    assert_steps_allocate_nothing(&[Agent::new(walker()), Agent::new(walker().jump(0.5))], 150);
}

#[test]
fn neither_do_those_of_agents_that_fly_or_use_other_planners() {
    let by = |algorithm| Agent::new(walker()).algorithm(algorithm);
    let jumper = Agent::new(walker().jump(0.5)).algorithm(Algorithm::Navmesh);
    let kinds = [by(Algorithm::Navmesh), jumper, by(Algorithm::Jps), by(Algorithm::Waypoints)];
    assert_steps_allocate_nothing(&kinds, 24);
    assert_steps_allocate_nothing(&[Agent::new(Body::flyer().radius(0.1))], 12);
}

#[track_caller]
fn assert_steps_allocate_nothing(kinds: &[Agent], count: u64) {
    let (map, home) = (map_with(&Options::new()), flat::PLACES[0].1);
    let navigator = map.navigator(&walker()).unwrap();
    let place = |seed| navigator.random_reachable_point(home, seed).unwrap().unwrap();
    let mut crowd = Crowd::new(&map);
    let agents = (0..count).zip(kinds.iter().cycle());
    let ids: Vec<_> =
        agents.map(|(seed, kind)| crowd.add(kind.clone(), place(seed)).unwrap()).collect();
    for seed in 200..205 {
        crowd.add(Agent::person(Body::walker()), place(seed)).unwrap();
    }
    // Each round starts the trips afresh, so planning is counted too. Some goals are out of reach.
    let (starts, goals) = ((0..count).map(place).collect::<Vec<_>>(), pairs().into_flattened());
    let mut round = |_| {
        for ((&id, &start), &goal) in ids.iter().zip(&starts).zip(goals.iter().cycle().skip(7)) {
            crowd.set_position(id, start).unwrap();
            crowd.set_goal(id, goal).unwrap();
        }
        measure(|| (0..100).for_each(|_| crowd.step(0.05).unwrap())).count_total
    };
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let counts: Vec<_> = one_thread.install(|| (0..10).map(&mut round).collect());
    // No two rounds are alike, so now and then a route or a search is the longest yet.
    let clean = counts.iter().filter(|&&count| count == 0).count();
    assert!(counts[0] > 0 && clean >= 5, "allocations in each round: {counts:?}");
}
