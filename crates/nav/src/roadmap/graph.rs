//! Sites joined by straight walks, which are measured in plan view.

use glam::DVec2;
use roomway_geometry::Arrange;

use super::sight::Site;
use crate::{lists::Lists, recycled::List};

#[derive(Debug)]
pub struct Graph {
    pub(super) sites: Vec<Site>,
    /// For each node, in rising order.
    pub(super) neighbours: Lists<u32>,
}

impl Graph {
    /// Each edge can be walked both ways.
    pub(super) fn new(sites: Vec<Site>, edges: &[[u32; 2]]) -> Self {
        let mut arcs: Vec<_> = edges.iter().flat_map(|&[a, b]| [(a, b), (b, a)]).collect();
        arcs.arrange();
        arcs.dedup();
        Self { neighbours: Lists::grouped(sites.len(), arcs.iter().copied()), sites }
    }

    #[inline]
    pub(super) fn at(&self, node: u32) -> DVec2 {
        self.sites[node as usize].at
    }

    /// Each edge once, with its lesser node first.
    pub(super) fn edges(&self) -> impl Iterator<Item = [u32; 2]> {
        (0..self.sites.len() as u32).flat_map(|a| {
            self.neighbours.get(a).iter().filter(move |&&b| a < b).map(move |&b| [a, b])
        })
    }
}

/// Where a route meets a graph: a point off the graph, and the nodes in sight from it.
pub(super) struct Access {
    pub at: DVec2,
    pub nodes: List<u32>,
}
