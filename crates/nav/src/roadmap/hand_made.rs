//! Checking a hand-made graph, and placing it on the navmesh.

use std::sync::Arc;

use glam::Vec3Swizzles;
use roomway_geometry::columns::UNITS;
use rustc_hash::FxHashMap;

use super::{
    drawing::site_outward,
    graph::Graph,
    network::Network,
    planner::site_of,
    sight::{Sight, Site},
    waypoints::{Id, Waypoint, Waypoints},
};
use crate::{Navigator, QueryError, lazy::Lazy, unusable};

/// How far, in lattice units, a node from the wall margin goes on past the margin's edge. That edge
/// is ragged by up to a cell, which would cut the line between two such nodes along one wall.
const SET_BACK: f64 = 2.0 * UNITS as f64;

/// The hand-made graph that a navigator uses, if any.
#[derive(Clone, Debug)]
pub struct HandMade(Option<Arc<Placement>>);

#[derive(Debug)]
struct Placement {
    graph: Arc<Waypoints>,
    network: Lazy<Result<Network, QueryError>>,
}

impl HandMade {
    /// A graph that is yet to be placed.
    pub fn of(graph: Option<&Arc<Waypoints>>) -> Self {
        Self(graph.cloned().map(|graph| Placement { graph, network: Lazy::default() }.into()))
    }

    /// The graph on the navmesh of the navigator that holds it, which must be compact.
    pub(super) fn network(&self, navigator: &Navigator) -> Option<Result<&Network, QueryError>> {
        let Placement { graph, network } = self.0.as_deref()?;
        let placed = network.get(|| place_graph(navigator, graph).map_err(unusable));
        Some(placed.as_ref().map_err(Clone::clone))
    }

    /// The same, if a planner has needed it.
    pub(super) fn placed(&self) -> Option<&Network> {
        self.0.as_ref()?.network.built()?.as_ref().ok()
    }
}

impl Navigator {
    /// The same navigator, with a hand-made graph for the waypoint planners in place of the map's.
    ///
    /// Nodes snap as the ends of a query do. An id that is unknown or used twice, a node off the
    /// map, and an edge that this body cannot walk straight along are errors that name the nodes.
    pub fn with_waypoints(&self, waypoints: &Waypoints) -> Result<Self, QueryError> {
        let hand_made = HandMade::of(Some(&Arc::new(waypoints.clone())));
        hand_made.network(&self.compacted()).transpose()?;
        Ok(Self { hand_made, ..self.clone() })
    }
}

fn place_graph(navigator: &Navigator, waypoints: &Waypoints) -> Result<Network, String> {
    let (edges, nodes) = (number_edges(waypoints)?, &waypoints.nodes);
    let sites: Vec<Site> =
        nodes.iter().map(|node| place_node(navigator, node)).collect::<Result<_, _>>()?;
    let (mesh, mut sight) = (&navigator.navmesh().polygons, Sight::default());
    for (edge, [a, b]) in edges.iter().zip(&waypoints.edges) {
        let [from, to] = edge.map(|node| sites[node as usize]);
        if !sight.line(mesh, [from, to], &mut Vec::new()) {
            let stop = mesh.walk(from.polygon, from.at, to.at);
            let at = rounded(site_outward(navigator, Site { at: stop.at, polygon: stop.polygon }));
            let fault = match stop.wall {
                Some(_) => format!("is stopped by a wall or a drop at {at}"),
                None => format!("ends on another level, at {at}"),
            };
            return Err(format!(
                "the edge from waypoint {a} to waypoint {b} cannot be walked: going straight, a \
                 body of radius {} m {fault}; move one of them, or add a waypoint between them",
                navigator.body.radius
            ));
        }
    }
    let radii = nodes.iter().map(|node| node.radius).collect();
    Ok(Network::new(mesh, Graph::new(sites, &edges), radii))
}

fn number_edges(waypoints: &Waypoints) -> Result<Vec<[u32; 2]>, String> {
    if waypoints.nodes.is_empty() {
        return Err("the waypoint graph has no nodes; add some, or give no graph to have one \
                    generated"
            .into());
    }
    let mut numbers = FxHashMap::default();
    for (number, Waypoint { id, .. }) in (0..).zip(&waypoints.nodes) {
        if numbers.insert(id, number).is_some() {
            return Err(format!("waypoint {id} is a duplicate; give each node an id of its own"));
        }
    }
    let number_edge = |[a, b]: &[Id; 2]| {
        let number = |id: &Id| {
            numbers.get(id).copied().ok_or_else(|| {
                format!(
                    "the edge from {a} to {b} names the unknown waypoint {id}; add that node, or \
                     correct the id"
                )
            })
        };
        if a == b {
            return Err(format!(
                "an edge joins waypoint {a} to itself; remove it, or correct an id"
            ));
        }
        Ok([number(a)?, number(b)?])
    };
    waypoints.edges.iter().map(number_edge).collect()
}

fn place_node(navigator: &Navigator, node: &Waypoint) -> Result<Site, String> {
    let Waypoint { id, at, radius, .. } = node;
    if let Some(radius) = radius.filter(|radius| !(0.0..f64::INFINITY).contains(radius)) {
        return Err(format!(
            "the radius of waypoint {id} is {radius}; it must be zero or more metres"
        ));
    }
    if !at.iter().all(|value| value.is_finite()) {
        return Err(format!("waypoint {id} is at {at:?}; it must be at three finite numbers"));
    }
    let point = navigator.inward(*at);
    let Some(landing) = navigator.landings(point, None).first().copied() else {
        return Err(format!(
            "waypoint {id} is off the map: there is no ground near {} on which the body fits; move \
             it to open ground",
            rounded(*at)
        ));
    };
    let site = site_of(navigator, landing.spot);
    let moved = site.at - point.xz();
    // A point on the border of a cell moves by a unit or so wherever it is.
    if moved.length() <= 2.0 {
        return Ok(site);
    }
    // In a narrow place, it stops half way to the other side.
    let walk = |to| navigator.navmesh().polygons.walk(site.polygon, site.at, to);
    let farthest = walk(site.at + moved.normalize() * (2.0 * SET_BACK));
    let stop = walk(site.at.midpoint(farthest.at));
    Ok(Site { at: stop.at, polygon: stop.polygon })
}

fn rounded(point: [f64; 3]) -> String {
    // Adding zero turns -0 into 0.
    let [x, y, z] = point.map(|at| (at * 100.0).round() / 100.0 + 0.0);
    format!("({x}, {y}, {z})")
}
