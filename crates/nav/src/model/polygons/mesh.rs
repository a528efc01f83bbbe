//! Convex polygons joined edge to edge.
//!
//! Nothing here knows heights or tiles. Polygons may lie over one another, so a point always comes
//! with a polygon, and a corner is known by its identity, never by its position.

use std::ops::Range;

use glam::DVec2;
use typed_index_collections::TiVec;

use crate::collections::{each, id};

id!(PolygonId);
id!(EdgeId);
id!(CornerId);

/// A polygon, and the edge of it through which it is entered.
pub type Step = (PolygonId, EdgeId);

/// Cross products this small count as zero. On the lattice they are exact and never this small; it
/// is for benchmark meshes, whose decimal coordinates are rounded.
pub const FLAT: f64 = 1e-8;

/// One side of a polygon, which lies to its left. It ends where the polygon's next edge starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub start: DVec2,
    /// The same side as the neighbour has it, or none for a wall.
    pub twin: EdgeId,
    /// The neighbour.
    pub across: PolygonId,
    /// The corner at its start, if a path can bend there.
    pub corner: CornerId,
    /// Whether the neighbour leads nowhere but back here.
    pub dead_end: bool,
}

impl Edge {
    pub fn wall(start: DVec2) -> Self {
        Self {
            start,
            twin: EdgeId::NONE,
            across: PolygonId::NONE,
            corner: CornerId::NONE,
            dead_end: false,
        }
    }

    /// Whether it is a portal, and not into a dead end.
    #[inline]
    pub fn leads_on(&self) -> bool {
        (self.twin.is_some()) & !self.dead_end
    }
}

/// A vertex at which the walls enclose more than half a turn of open ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner {
    pub at: DVec2,
    /// The directions of its two walls; the open ground runs anticlockwise from the first.
    pub walls: [DVec2; 2],
    /// The polygon beside each wall, and its edge that starts here.
    pub ends: [(PolygonId, EdgeId); 2],
}

/// A point, and one polygon that it lies in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeshPoint {
    pub at: DVec2,
    pub polygon: PolygonId,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Polygons {
    pub edges: TiVec<EdgeId, Edge>,
    /// Where each polygon's edges begin, then their total.
    pub(super) firsts: Vec<EdgeId>,
    pub corners: TiVec<CornerId, Corner>,
    /// For a polygon in a dead end, the neighbour that is the way out.
    pub exits: TiVec<PolygonId, PolygonId>,
}

impl Polygons {
    /// A number above that of every polygon, removed ones included.
    pub fn count(&self) -> usize {
        self.firsts.len() - 1
    }

    /// Every polygon, removed ones included.
    pub fn ids(&self) -> impl Iterator<Item = PolygonId> + Clone + use<> {
        (0..self.count()).map(PolygonId::from)
    }

    /// Where a polygon's edges are.
    #[inline]
    pub fn range(&self, polygon: PolygonId) -> Range<EdgeId> {
        let index = usize::from(polygon);
        self.firsts[index]..self.firsts[index + 1]
    }

    #[inline]
    pub fn edge_ids(
        &self,
        polygon: PolygonId,
    ) -> impl ExactSizeIterator<Item = EdgeId> + Clone + use<> {
        each(self.range(polygon))
    }

    /// Where a corner is, and one polygon that has it.
    #[inline]
    pub fn corner_point(&self, corner: CornerId) -> MeshPoint {
        let corner = &self.corners[corner];
        MeshPoint { at: corner.at, polygon: corner.ends[0].0 }
    }

    /// The mean of a polygon's vertices.
    pub fn middle(&self, polygon: PolygonId) -> DVec2 {
        let edges = self.edges_of(polygon);
        edges.iter().map(|edge| edge.start).sum::<DVec2>() / edges.len() as f64
    }

    /// Moves a point on a polygon's border a hair inward, so that rounding cannot leave it outside.
    pub fn pull_inside(&self, polygon: PolygonId, mut at: DVec2) -> DVec2 {
        let middle = self.middle(polygon);
        // The middle of a sliver lies almost along its wall, so one pull may not be enough.
        loop {
            at = at.move_towards(middle, 0.25);
            if self.contains(polygon, at) || at == middle || at.is_nan() {
                return at;
            }
        }
    }

    #[inline]
    pub fn edges_of(&self, polygon: PolygonId) -> &[Edge] {
        &self.edges[self.range(polygon)].raw
    }

    /// The number of each edge, after that of its polygon.
    pub fn all_edges(&self) -> impl Iterator<Item = (PolygonId, EdgeId)> + Clone {
        self.ids().flat_map(|polygon| self.edge_ids(polygon).map(move |e| (polygon, e)))
    }

    /// Whether a polygon has no more than two ways out, dead ends aside.
    #[inline]
    pub fn has_no_fork(&self, polygon: PolygonId) -> bool {
        self.edges_of(polygon).iter().filter(|edge| edge.leads_on()).count() <= 2
    }

    /// Each edge of a polygon, with its end.
    #[inline]
    pub fn sides(&self, polygon: PolygonId) -> impl Iterator<Item = (&Edge, DVec2)> {
        let edges = self.edges_of(polygon);
        edges
            .iter()
            .enumerate()
            .map(|(i, edge)| (edge, edges.get(i + 1).unwrap_or(&edges[0]).start))
    }

    /// The start and the end of an edge that is not a wall.
    #[inline]
    pub fn portal(&self, edge: EdgeId) -> [DVec2; 2] {
        let edge = &self.edges[edge];
        [edge.start, self.edges[edge.twin].start]
    }

    #[inline]
    pub fn next(&self, polygon: PolygonId, edge: EdgeId) -> EdgeId {
        let range = self.range(polygon);
        if edge.0 + 1 == range.end.0 { range.start } else { EdgeId(edge.0 + 1) }
    }

    #[inline]
    pub fn previous(&self, polygon: PolygonId, edge: EdgeId) -> EdgeId {
        let range = self.range(polygon);
        EdgeId(if edge == range.start { range.end } else { edge }.0 - 1)
    }

    /// Whether a point is in a polygon or on its border.
    #[inline]
    pub fn contains(&self, polygon: PolygonId, point: DVec2) -> bool {
        self.sides(polygon)
            .all(|(edge, end)| (end - edge.start).perp_dot(point - edge.start) >= -FLAT)
    }

    /// Lists a polygon and those around it that share a point of its border, without crossing a wall.
    pub fn around(&self, polygon: PolygonId, point: DVec2, found: &mut Vec<PolygonId>) {
        found.clear();
        found.push(polygon);
        let mut next = 0;
        while let Some(&polygon) = found.get(next) {
            for (edge, end) in self.sides(polygon).filter(|(edge, _)| edge.twin.is_some()) {
                let (from_start, from_end) = (point - edge.start, point - end);
                let on_edge =
                    from_start.perp_dot(from_end).abs() <= FLAT && from_start.dot(from_end) <= FLAT;
                if on_edge && !found.contains(&edge.across) {
                    found.push(edge.across);
                }
            }
            next += 1;
        }
    }

    /// Whether a polygon is outside all dead ends. An island without loops has one such polygon.
    #[inline]
    pub fn is_on_loop(&self, polygon: PolygonId) -> bool {
        self.exits[polygon].is_none()
    }

    /// Lists the edges that lead out of a polygon's dead end, and gives the polygon that they reach.
    #[inline]
    pub fn way_out(&self, mut polygon: PolygonId, edges: &mut Vec<EdgeId>) -> PolygonId {
        edges.clear();
        while !self.is_on_loop(polygon) {
            edges.extend(self.edge_ids(polygon).find(|&edge| self.edges[edge].leads_on()));
            polygon = self.exits[polygon];
        }
        polygon
    }

    /// The point of a polygon's border that is nearest to a point.
    pub fn nearest_on_border(&self, polygon: PolygonId, point: DVec2) -> DVec2 {
        let nearest =
            self.sides(polygon).map(|(edge, end)| nearest_on_segment([edge.start, end], point));
        let by_distance =
            |a: &DVec2, b: &DVec2| a.distance_squared(point).total_cmp(&b.distance_squared(point));
        nearest.min_by(by_distance).unwrap_or(point)
    }
}

#[inline]
pub fn nearest_on_segment([start, end]: [DVec2; 2], point: DVec2) -> DVec2 {
    let along = end - start;
    let share = (point - start).dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
    start + along * share.clamp(0.0, 1.0)
}

/// How far along a segment, from 0 to 1, lies the point through which the way from one point to another is shortest.
#[inline]
pub fn best_crossing([start, end]: [DVec2; 2], from: DVec2, to: DVec2) -> f64 {
    // Mirroring `to` about the segment changes only the sign of its offset from it.
    let along = end - start;
    let (near, far) = (along.perp_dot(from - start).abs(), along.perp_dot(to - start).abs());
    let reach = along.dot(from - start) * far + along.dot(to - start) * near;
    let share = reach / ((near + far) * along.length_squared());
    // Not a number when all four points are in line; then either end will do.
    let share = if share > 0.0 { share } else { 0.0 };
    if share < 1.0 { share } else { 1.0 }
}
