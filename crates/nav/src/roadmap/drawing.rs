//! A graph in the input's space, for export and pictures.

use super::{graph::Graph, network, sight::Site, tangents};
use crate::{Navigator, QueryError};

/// Points on the walking surface, and the pairs of them that a straight walk joins.
///
/// Only the nodes have heights: on stairs and hills, paths keep closer to the ground than edges do.
#[derive(Clone, Debug, PartialEq)]
pub struct Roadmap {
    nodes: Vec<[f64; 3]>,
    edges: Vec<[u32; 2]>,
    radii: Vec<Option<f64>>,
}

impl Roadmap {
    fn new(navigator: &Navigator, graph: &Graph, radii: &[Option<f64>]) -> Self {
        let nodes = graph.sites.iter().map(|&site| site_outward(navigator, site)).collect();
        Self { nodes, edges: graph.edges().collect(), radii: radii.to_vec() }
    }

    /// The nodes, in the input's own axes. Hand-made ones keep their order, and are snapped.
    pub fn nodes(&self) -> &[[f64; 3]] {
        &self.nodes
    }

    /// Indices into [`Self::nodes`]. Each edge is listed once and can be walked both ways.
    pub fn edges(&self) -> &[[u32; 2]] {
        &self.edges
    }

    /// The arrival radius of a node, in metres, if it is a hand-made one that was given a radius.
    pub fn radius(&self, node: usize) -> Option<f64> {
        self.radii.get(node).copied().flatten()
    }
}

impl Navigator {
    /// The graph that [`Algorithm::Visibility`](crate::Algorithm::Visibility) searches: the corners
    /// of the navmesh and the tangents between them. It fails beyond 200,000 corners or 10 million
    /// edges.
    pub fn visibility_graph(&self) -> Result<Roadmap, QueryError> {
        let navigator = &self.compacted();
        Ok(Roadmap::new(navigator, tangents(navigator)?, &[]))
    }

    /// The graph that the waypoint planners search: the one given to [`Self::with_waypoints`], or
    /// else the map's hand-made one, or else one generated from the map.
    pub fn waypoint_graph(&self) -> Result<Roadmap, QueryError> {
        let navigator = &self.compacted();
        let network = network(navigator)?;
        Ok(Roadmap::new(navigator, &network.graph, &network.radii))
    }
}

pub(super) fn site_outward(navigator: &Navigator, site: Site) -> [f64; 3] {
    navigator.outward(navigator.draper().position(site.polygon, site.at))
}
