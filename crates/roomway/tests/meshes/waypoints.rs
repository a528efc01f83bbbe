//! A map's hand-made waypoints, as its navigators find them.

use roomway::{Algorithm, LiveMap, Map, Options, Query, QueryError, Waypoint, Waypoints};
use roomway_testkit::Placement;

use crate::scenes::*;

const ENDS: [[f64; 3]; 2] = [[1.0, 0.0, 1.0], [5.0, 0.0, 1.0]];

/// A floor with a wall between the ends, and one waypoint.
fn with_waypoint(at: [f64; 3]) -> Map {
    let mut scene = floor([0.0, 6.0], [0.0, 6.0]);
    scene.block([2.9, 0.0, 0.0], [3.1, WALL, 2.0]);
    let graph = Waypoints::new().node(Waypoint::new("far", at));
    Placement::default().model(&scene, &Options::new().waypoints(graph)).map
}

fn by_waypoints() -> Query {
    Query::new(ENDS[0], ENDS[1]).algorithm(Algorithm::Waypoints)
}

#[test]
fn navigator_takes_the_waypoints_of_its_map_live_or_not() {
    let built = with_waypoint([3.0, 0.0, 5.0]);
    for map in [LiveMap::from_map(&built).unwrap().snapshot(), built] {
        let navigator = map.navigator(&walker()).unwrap();
        let route = navigator.find(&by_waypoints()).unwrap();
        assert!((route.found().unwrap().length() - 2.0 * 2f64.hypot(4.0)).abs() < 0.05);
        assert_eq!(route, map.find(&walker(), &by_waypoints()).unwrap());
        assert_eq!(navigator.waypoint_graph().unwrap().nodes().len(), 1);
    }
}

#[test]
fn graph_that_does_not_fit_fails_only_the_planners_that_use_it() {
    let navigator = with_waypoint([30.0, 0.0, 5.0]).navigator(&walker()).unwrap();
    assert!(navigator.path(ENDS[0], ENDS[1]).unwrap().found().is_some());
    let refusal = navigator.find(&by_waypoints());
    assert!(
        matches!(refusal, Err(QueryError::Unusable { message, .. }) if message.contains("far"))
    );
}
