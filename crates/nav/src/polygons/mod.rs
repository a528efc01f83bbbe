//! Convex polygons joined edge to edge, and the searches over them.
//!
//! Nothing here knows heights or tiles. Polygons may lie over one another, so a place is always a
//! polygon and a point, and a corner is known by its identity, never by its position.

mod choice;
mod corridor;
mod funnel;
mod guided;
mod hops;
mod intervals;
mod landmarks;
mod merge;
mod network;
mod open;
mod patch;
mod ray;
mod reroute;
mod sight;
mod vertices;

use std::ops::Range;

use glam::DVec2;

pub use choice::{Guides, PolygonSearch, Terrain};
use corridor::CorridorSearch;
pub use hops::{Anchor, Hops, NO_HOPS};
pub use intervals::IntervalSearch;
pub use merge::Likeness;

use landmarks::Landmarks;

/// No edge, polygon or corner.
pub const NONE: u32 = u32::MAX;

/// Cross products this small count as zero. On the lattice they are exact and never this small; it
/// is for benchmark meshes, whose decimal coordinates are rounded.
const FLAT: f64 = 1e-8;

/// One side of a polygon, which lies to its left. It ends where the polygon's next edge starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub start: DVec2,
    /// The same side as the neighbour has it, or [`NONE`] for a wall.
    pub twin: u32,
    /// The neighbour.
    pub across: u32,
    /// The corner at its start, if a path can bend there.
    corner: u32,
    /// Whether the neighbour leads nowhere but back here.
    dead_end: bool,
}

impl Edge {
    pub fn wall(start: DVec2) -> Self {
        Self { start, twin: NONE, across: NONE, corner: NONE, dead_end: false }
    }

    /// Whether it is a portal, and not into a dead end.
    #[inline]
    fn leads_on(&self) -> bool {
        (self.twin != NONE) & !self.dead_end
    }
}

/// A vertex at which the walls enclose more than half a turn of open ground.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Corner {
    at: DVec2,
    /// The directions of its two walls; the open ground runs anticlockwise from the first.
    walls: [DVec2; 2],
    /// The polygon beside each wall, and its edge that starts here.
    ends: [(u32, u32); 2],
}

/// A point and the polygons that it lies in: several, if it is on an edge or a vertex.
#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    pub at: DVec2,
    pub polygons: &'a [u32],
}

/// What one search runs over, with the landmarks that it had at its start. They know nothing of hops,
/// so it cannot have both.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub mesh: &'a Polygons,
    pub hops: &'a Hops,
    /// Only the interval search uses them, so they must be [`Landmarks::exact`].
    pub landmarks: Option<&'a Landmarks>,
}

/// Straight legs over polygons.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub start: DVec2,
    /// The end of each leg, and the number of steps up to there.
    pub bends: Vec<(DVec2, usize)>,
    /// Each polygon that a leg crosses, and the edge of it through which the leg came.
    pub steps: Vec<(u32, u32)>,
}

impl Trace {
    /// Each leg's two ends and its steps, of which there is at least one.
    pub fn legs(&self) -> impl Iterator<Item = ([DVec2; 2], &[(u32, u32)])> {
        self.bends.iter().scan((self.start, 0), |before, &bend| {
            let (start, first) = std::mem::replace(before, bend);
            Some(([start, bend.0], &self.steps[first..bend.1]))
        })
    }
}

/// Walks with hops between them, built from the last to the first.
#[derive(Debug, Default)]
pub struct Journey {
    /// Each walk with the hop that leads to its start. Those past `count` are spare memory.
    walks: Vec<(u32, Trace)>,
    count: usize,
}

impl Journey {
    fn clear(&mut self) {
        self.count = 0;
    }

    /// Adds an empty walk before the others; `hop` is [`NONE`] if it is the first of all.
    fn earlier_walk(&mut self, hop: u32) -> &mut Trace {
        self.count += 1;
        self.walks.resize_with(self.walks.len().max(self.count), Default::default);
        let walk = &mut self.walks[self.count - 1];
        walk.0 = hop;
        walk.1.bends.clear();
        walk.1.steps.clear();
        &mut walk.1
    }

    /// Makes this a journey of one walk, which is empty.
    pub fn only_walk(&mut self) -> &mut Trace {
        self.clear();
        self.earlier_walk(NONE)
    }

    /// Each walk in order, with the hop that leads to it.
    pub fn walks(&self) -> impl Iterator<Item = (Option<u32>, &Trace)> {
        self.walks[..self.count]
            .iter()
            .rev()
            .map(|(hop, trace)| ((*hop != NONE).then_some(*hop), trace))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Polygons {
    pub edges: Vec<Edge>,
    /// Where each polygon's edges begin, then their total.
    firsts: Vec<u32>,
    corners: Vec<Corner>,
    /// For a polygon in a dead end, the neighbour that is the way out.
    exits: Vec<u32>,
}

impl Polygons {
    /// A number above that of every polygon, removed ones included.
    pub fn count(&self) -> usize {
        self.firsts.len() - 1
    }

    /// The numbers of a polygon's edges.
    #[inline]
    pub fn range(&self, polygon: u32) -> Range<u32> {
        self.firsts[polygon as usize]..self.firsts[polygon as usize + 1]
    }

    #[inline]
    pub fn edges_of(&self, polygon: u32) -> &[Edge] {
        let range = self.range(polygon);
        &self.edges[range.start as usize..range.end as usize]
    }

    /// The number of each edge, after that of its polygon.
    fn all_edges(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        (0..self.count() as u32).flat_map(|polygon| self.range(polygon).map(move |e| (polygon, e)))
    }

    /// Whether a polygon has no more than two ways out, dead ends aside.
    #[inline]
    fn is_passage(&self, polygon: u32) -> bool {
        self.edges_of(polygon).iter().filter(|edge| edge.leads_on()).count() <= 2
    }

    /// Each edge of a polygon, with its end.
    #[inline]
    pub fn sides(&self, polygon: u32) -> impl Iterator<Item = (&Edge, DVec2)> {
        let edges = self.edges_of(polygon);
        edges
            .iter()
            .enumerate()
            .map(|(i, edge)| (edge, edges.get(i + 1).unwrap_or(&edges[0]).start))
    }

    /// The start and the end of an edge that is not a wall.
    #[inline]
    pub fn portal(&self, edge: u32) -> [DVec2; 2] {
        let edge = &self.edges[edge as usize];
        [edge.start, self.edges[edge.twin as usize].start]
    }

    #[inline]
    fn next(&self, polygon: u32, edge: u32) -> u32 {
        let range = self.range(polygon);
        if edge + 1 == range.end { range.start } else { edge + 1 }
    }

    #[inline]
    fn previous(&self, polygon: u32, edge: u32) -> u32 {
        let range = self.range(polygon);
        if edge == range.start { range.end - 1 } else { edge - 1 }
    }

    /// Whether a point is in a polygon or on its border.
    #[inline]
    pub fn contains(&self, polygon: u32, point: DVec2) -> bool {
        self.sides(polygon)
            .all(|(edge, end)| (end - edge.start).perp_dot(point - edge.start) >= -FLAT)
    }

    /// Lists a polygon and those around it that share a point of its border, without crossing a wall.
    pub fn around(&self, polygon: u32, point: DVec2, found: &mut Vec<u32>) {
        found.clear();
        found.push(polygon);
        let mut next = 0;
        while let Some(&polygon) = found.get(next) {
            for (edge, end) in self.sides(polygon).filter(|(edge, _)| edge.twin != NONE) {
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

    /// The point of a polygon's border that is nearest to a point.
    pub fn nearest_on_border(&self, polygon: u32, point: DVec2) -> DVec2 {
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
fn best_crossing([start, end]: [DVec2; 2], from: DVec2, to: DVec2) -> f64 {
    // Mirroring `to` about the segment changes only the sign of its offset from it.
    let along = end - start;
    let (near, far) = (along.perp_dot(from - start).abs(), along.perp_dot(to - start).abs());
    let reach = along.dot(from - start) * far + along.dot(to - start) * near;
    let share = reach / ((near + far) * along.length_squared());
    // Not a number when all four points are in line; then either end will do.
    let share = if share > 0.0 { share } else { 0.0 };
    if share < 1.0 { share } else { 1.0 }
}
