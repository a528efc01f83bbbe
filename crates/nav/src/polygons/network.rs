//! The loops of a mesh that no longer changes, laid out for the corridor search.
//!
//! Polygons are merged where they can be. Dead ends are left out, since there is only one way through
//! them. So are walls, and what is left is in single precision, with all that a step needs to know of
//! a portal side by side.

use glam::{DVec2, Vec2};

use super::{Landmarks, Likeness, NONE, Polygons, Trace, merge::Merged, vertices::Vertices};
use crate::lists::Lists;

/// A way out of a polygon.
#[derive(Clone, Copy, Debug)]
pub struct Portal {
    pub start: Vec2,
    pub along: Vec2,
    /// The neighbour, and its edge.
    pub across: u32,
    pub twin: u32,
    /// The vertices at its start and its end.
    pub vertices: [u32; 2],
}

#[derive(Debug)]
pub struct Network {
    origin: DVec2,
    /// What the rest was made from, unless that was the original mesh.
    merged: Option<Merged>,
    /// For each polygon.
    pub portals: Lists<Portal>,
    pub landmarks: Landmarks,
}

impl Network {
    pub fn new(original: &Polygons, likeness: Option<&dyn Likeness>) -> Self {
        let merged = likeness.and_then(|likeness| Merged::new(original, likeness));
        let mesh = merged.as_ref().map_or(original, |merged| &merged.mesh);
        let vertices = Vertices::of_loops(mesh);
        let origin = mesh.edges.first().map_or(DVec2::ZERO, |edge| edge.start);
        let mut portals = Lists::default();
        for polygon in 0..mesh.count() as u32 {
            let sides = mesh.sides(polygon).zip(mesh.range(polygon));
            let ways = sides.filter(|((edge, _), _)| edge.leads_on() && mesh.is_on_loop(polygon));
            portals.push(ways.map(|((edge, end), number)| Portal {
                start: (edge.start - origin).as_vec2(),
                along: (end - edge.start).as_vec2(),
                across: edge.across,
                twin: edge.twin,
                vertices: [number, edge.twin].map(|edge| vertices.of_edge[edge as usize]),
            }));
        }
        Self { origin, portals, landmarks: Landmarks::rough(mesh, vertices), merged }
    }

    /// The mesh whose numbers the network uses.
    #[inline]
    pub fn mesh<'a>(&'a self, original: &'a Polygons) -> &'a Polygons {
        self.merged.as_ref().map_or(original, |merged| &merged.mesh)
    }

    /// The polygon that an original one is part of.
    #[inline]
    pub fn whole(&self, original: u32) -> u32 {
        self.merged.as_ref().map_or(original, |merged| merged.wholes[original as usize])
    }

    /// An original polygon that can stand for one of the network's.
    #[inline]
    pub fn part(&self, polygon: u32) -> u32 {
        self.merged.as_ref().map_or(polygon, |merged| merged.parts[polygon as usize])
    }

    /// Renumbers a trace for the original mesh. Each step's edge is then in line with the one crossed.
    #[inline]
    pub fn restore(&self, trace: &mut Trace) {
        let Some(Merged { parts, edge_parts, .. }) = &self.merged else { return };
        for (polygon, edge) in &mut trace.steps {
            *polygon = parts[*polygon as usize];
            *edge = edge_parts.get(*edge as usize).map_or(NONE, |&part| part);
        }
    }

    #[inline]
    pub fn inward(&self, point: DVec2) -> Vec2 {
        (point - self.origin).as_vec2()
    }
}

impl Polygons {
    /// Whether a polygon is outside all dead ends. An island without loops has one such polygon.
    #[inline]
    pub(super) fn is_on_loop(&self, polygon: u32) -> bool {
        self.exits[polygon as usize] == NONE
    }

    /// Lists the edges that lead out of a polygon's dead end, and gives the polygon that they reach.
    #[inline]
    pub(super) fn way_out(&self, mut polygon: u32, edges: &mut Vec<u32>) -> u32 {
        edges.clear();
        while !self.is_on_loop(polygon) {
            edges.extend(self.range(polygon).find(|&edge| self.edges[edge as usize].leads_on()));
            polygon = self.exits[polygon as usize];
        }
        polygon
    }
}
