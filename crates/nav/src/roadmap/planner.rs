//! `visibility`, `waypoints` and `waypoint-table` between two spots.

use super::{graph::Graph, network, sight::Site, tangents, trip::Trip};
use crate::{
    Algorithm, Navigator, QueryError,
    polygons::Trace,
    profile::Profile,
    search::Progress,
    spare::{Shelf, Spare},
    surface::Spot,
};

thread_local! {
    static SHELF: Shelf<(Trip, Trace)> = const { Shelf::new(None) };
}

pub struct OnRoadmap {
    algorithm: Algorithm,
    ends: [Spot; 2],
    memory: Spare<(Trip, Trace)>,
}

pub fn prepare(navigator: &Navigator, algorithm: Algorithm) -> Result<(), QueryError> {
    if algorithm == Algorithm::WaypointTable {
        network(navigator)?.table()?;
    }
    graph_of(navigator, algorithm).map(drop)
}

pub fn start(
    navigator: &Navigator,
    algorithm: Algorithm,
    ends: [Spot; 2],
) -> Result<OnRoadmap, QueryError> {
    let (mesh, mut memory) = (&navigator.navmesh().polygons, Spare::from(&SHELF));
    let (trip, sites) = (&mut memory.0, ends.map(|spot| site_of(navigator, spot)));
    if algorithm == Algorithm::Visibility {
        trip.start_among_corners(mesh, tangents(navigator)?, sites);
    } else {
        let network = network(navigator)?;
        let table = (algorithm == Algorithm::WaypointTable).then(|| network.table()).transpose()?;
        trip.start_among_waypoints(mesh, network, table, sites);
    }
    Ok(OnRoadmap { algorithm, ends, memory })
}

pub(super) fn site_of(navigator: &Navigator, spot: Spot) -> Site {
    let (polygon, at) = navigator.navmesh().locate(&navigator.passage.regions, spot);
    Site { at, polygon }
}

fn graph_of(navigator: &Navigator, algorithm: Algorithm) -> Result<&Graph, QueryError> {
    match algorithm {
        Algorithm::Visibility => tangents(navigator),
        _ => Ok(&network(navigator)?.graph),
    }
}

impl OnRoadmap {
    fn graph<'a>(&self, navigator: &'a Navigator) -> &'a Graph {
        graph_of(navigator, self.algorithm).expect("the planner was started on this graph")
    }
}

impl OnRoadmap {
    pub fn run(&mut self, navigator: &Navigator, budget: &mut u64) -> Progress {
        let graph = self.graph(navigator);
        self.memory.0.run(graph, budget)
    }

    pub fn drape(&mut self, navigator: &Navigator, profile: &mut Profile) {
        let (draper, graph, [from, goal]) = (navigator.draper(), self.graph(navigator), self.ends);
        let (trip, trace) = &mut *self.memory;
        trip.trace(&draper.navmesh.polygons, graph, trace);
        draper.drape_between(from, trace, trip.arrived().then_some(goal), profile);
    }
}
