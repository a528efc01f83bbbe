//! The corridor search over a [`Network`], where landmarks guide it.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, binary_heap::PeekMut},
    hint::select_unpredictable,
};

use glam::{DVec2, Vec2};

use super::{
    NONE, Polygons, Trace,
    landmarks::Target,
    nearest_on_segment,
    network::{Network, Portal},
    reroute,
};
use crate::search::{Progress, settle};

/// What is left of the way counts so many times over, which keeps the search narrow. Its corridors are
/// the rougher for it, and [`reroute`] more than makes up for that.
const HASTE: f32 = 1.1;

/// An estimate's bits, and below them a polygon's number. The number may break ties here, since a mesh
/// that never changed has the same numbers every time.
type Entry = u64;
const NO_ENTRY: Entry = Entry::MAX;

#[derive(Clone, Copy, Default)]
struct Node {
    at: Vec2,
    cost: f32,
    /// Negative once the polygon has been expanded, so that nothing improves on it.
    estimate: f32,
    search: u64,
    /// The polygon before, and this one's own edge through which it was entered.
    before: u32,
    edge: u32,
}

/// One end of a search, and where its way meets the loops.
#[derive(Default)]
struct End {
    at: DVec2,
    /// The edges that lead out of its dead end.
    way_out: Vec<u32>,
    mouth: DVec2,
    polygon: u32,
}

impl End {
    #[inline]
    fn place(&mut self, mesh: &Polygons, polygon: u32, at: DVec2) {
        (self.at, self.polygon) = (at, mesh.way_out(polygon, &mut self.way_out));
        self.mouth =
            self.way_out.last().map_or(at, |&out| nearest_on_segment(mesh.portal(out), at));
    }
}

/// One search at a time, in memory that is kept from one to the next.
#[derive(Default)]
pub struct GuidedSearch {
    /// The polygon of the least entry, which most often comes from the last expansion and so skips
    /// the heap.
    next: u32,
    /// Whether the straight line is still being tried. It has got as far as `nearest`.
    is_straight: bool,
    open: BinaryHeap<Reverse<Entry>>,
    nodes: Vec<Node>,
    search: u64,
    first: u32,
    /// The polygons of the dead ends, which count against the budget like any others.
    owed: u64,
    ends: [End; 2],
    goal: Vec2,
    target: Target,
    /// The expanded polygon nearest to the goal, with the distance left.
    nearest: (f32, u32),
    corridor: Vec<(u32, u32)>,
}

impl GuidedSearch {
    /// Each end is a polygon and a point in it.
    pub fn start(&mut self, mesh: &Polygons, network: &Network, [from, to]: [(u32, DVec2); 2]) {
        let (mesh, [start, goal]) = (network.mesh(mesh), &mut self.ends);
        (self.first, self.search) = (network.whole(from.0), self.search + 1);
        start.place(mesh, self.first, from.1);
        goal.place(mesh, network.whole(to.0), to.1);
        // Within one dead end, the ways out meet early.
        while let Some(&shared) =
            start.way_out.last().filter(|&out| Some(out) == goal.way_out.last())
        {
            let polygon = mesh.edges[mesh.edges[shared as usize].twin as usize].across;
            (start.polygon, goal.polygon) = (polygon, polygon);
            start.way_out.pop();
            goal.way_out.pop();
        }
        self.owed = (start.way_out.len() + goal.way_out.len()) as u64;
        self.goal = network.inward(goal.mouth);
        if start.polygon != goal.polygon {
            self.target = network.landmarks.target_in(mesh, goal.mouth, goal.polygon);
        }
        self.nearest = (f32::INFINITY, start.polygon);
        if self.nodes.len() < mesh.count() {
            self.nodes.resize(mesh.count(), Node::default());
        }
        let at = network.inward(start.mouth);
        let estimate = at.distance(self.goal);
        self.nodes[start.polygon as usize] =
            Node { at, cost: 0.0, estimate, search: self.search, before: NONE, edge: NONE };
        self.open.clear();
        (self.next, self.is_straight) = (start.polygon, true);
    }

    /// Expands polygons until the search ends or the budget does. `price` is what a polygon costs
    /// to cross, as a multiple of the length; it is at least 1.
    pub fn run(
        &mut self,
        network: &Network,
        price: impl Fn(u32) -> f64,
        budget: &mut u64,
    ) -> Progress {
        if !settle(&mut self.owed, budget) {
            return Progress::Paused;
        }
        let price = |polygon| price(network.part(polygon));
        while self.is_straight && self.nearest.1 != self.ends[1].polygon {
            let Some(left) = budget.checked_sub(1) else { return Progress::Paused };
            (*budget, self.is_straight) = (left, self.go_straight(network, price).is_some());
        }
        if self.is_straight {
            return Progress::Found;
        }
        let mut polygon = self.next;
        let progress = loop {
            if polygon == self.ends[1].polygon {
                self.nearest = (0.0, polygon);
                break Progress::Found;
            }
            let mut least = (NO_ENTRY, NONE);
            let Some(node) = self.nodes.get(polygon as usize) else { break Progress::Exhausted };
            if node.estimate >= 0.0 {
                let Some(left) = budget.checked_sub(1) else { break Progress::Paused };
                *budget = left;
                least = self.expand(network, polygon, &price);
            }
            polygon = match self.open.peek_mut() {
                Some(top) if least.1 == NONE => PeekMut::pop(top).0 as u32,
                Some(mut top) if top.0 < least.0 => std::mem::replace(&mut top.0, least.0) as u32,
                _ => least.1,
            };
        };
        self.next = polygon;
        progress
    }

    /// Follows the line from the start to the goal into one more polygon, unless it meets a wall or
    /// dearer ground.
    #[inline(always)]
    fn go_straight(&mut self, network: &Network, price: impl Fn(u32) -> f64) -> Option<()> {
        let (before, from) = (self.nearest.1, self.nodes[self.next as usize].at);
        let heading = self.goal - from;
        let portal = network.portals.get(before).iter().find(|portal| {
            let [reach, width] = [from - portal.start, portal.along].map(|to| heading.perp_dot(to));
            (width > 0.0) & (reach >= 0.0) & (reach <= width)
        })?;
        let node = &mut self.nodes[portal.across as usize];
        // The line may pass over or under the goal, on another storey.
        let overshoots = portal.along.perp_dot(self.goal - portal.start) > 0.0;
        if overshoots || node.search == self.search || price(before).max(price(portal.across)) > 1.0
        {
            return None;
        }
        // Any way that a search finds improves on this one.
        *node = Node {
            estimate: f32::INFINITY,
            search: self.search,
            before,
            edge: portal.twin,
            ..*node
        };
        self.nearest.1 = portal.across;
        Some(())
    }

    /// Puts the new entries on the heap, but for the least, which it gives. Its polygon is kept apart,
    /// so that the processor can begin on it before the estimate is known.
    #[inline(always)]
    fn expand(
        &mut self,
        network: &Network,
        polygon: u32,
        price: &impl Fn(u32) -> f64,
    ) -> (Entry, u32) {
        let (nodes, goal, last, search) =
            (&mut self.nodes[..], self.goal, self.ends[1].polygon, self.search);
        let node = nodes[polygon as usize];
        nodes[polygon as usize].estimate = -1.0;
        let left = node.estimate - node.cost;
        self.nearest = select_unpredictable(left < self.nearest.0, (left, polygon), self.nearest);
        let (here, mut least) = (price(polygon) as f32, (NO_ENTRY, NONE));
        for portal in network.portals.get(polygon) {
            let known = &mut nodes[portal.across as usize];
            // Estimates are compared by their bits, since choosing between reals takes a branch.
            let best = select_unpredictable(
                known.search == search,
                known.estimate.to_bits() as i32,
                i32::MAX,
            );
            if best < 0 {
                continue;
            }
            let share = crossing(portal, node.at, goal);
            let at = portal.start + portal.along * share;
            let (cost, straight) = (node.cost + node.at.distance(at) * here, at.distance(goal));
            let left = match portal.across == last {
                true => straight * price(last) as f32,
                false => {
                    HASTE
                        * self.target.between(&network.landmarks, portal.vertices, share, straight)
                }
            };
            let estimate = cost + left;
            if (estimate.to_bits() as i32) < best {
                *known = Node { at, cost, estimate, search, before: polygon, edge: portal.twin };
                let entry = Entry::from(estimate.to_bits()) << 32 | Entry::from(portal.across);
                if least.1 == NONE {
                    least = (entry, portal.across);
                } else if entry < least.0 {
                    self.open.push(Reverse(least.0));
                    least = (entry, portal.across);
                } else {
                    self.open.push(Reverse(entry));
                }
            }
        }
        least
    }

    /// The way to the goal or, if it was not found, to the polygon nearest to it.
    pub fn trace(
        &mut self,
        mesh: &Polygons,
        network: &Network,
        price: impl Fn(u32) -> f64,
        trace: &mut Trace,
    ) {
        let (mesh, [start, goal], corridor) = (network.mesh(mesh), &self.ends, &mut self.corridor);
        corridor.clear();
        corridor.push((self.first, NONE));
        let beyond = |&out: &u32| (mesh.edges[out as usize].across, mesh.edges[out as usize].twin);
        corridor.extend(start.way_out.iter().map(beyond));
        let (mut polygon, on_loops) = (self.nearest.1, corridor.len());
        while let Node { before, edge, .. } = self.nodes[polygon as usize]
            && before != NONE
        {
            corridor.push((polygon, edge));
            polygon = before;
        }
        corridor[on_loops..].reverse();
        let end = if self.nearest.1 == goal.polygon {
            let back = goal.way_out.iter().rev().map(|&out| beyond(&mesh.edges[out as usize].twin));
            corridor.extend(back);
            goal.at
        } else {
            let (_, edge) = corridor[corridor.len() - 1];
            if edge == NONE { start.at } else { nearest_on_segment(mesh.portal(edge), goal.at) }
        };
        let price = |polygon| price(network.part(polygon));
        reroute::pull_taut(mesh, corridor, [start.at, end], price, trace);
        network.restore(trace);
    }
}

/// [`super::best_crossing`] in single precision.
#[inline]
fn crossing(&Portal { start, along, .. }: &Portal, from: Vec2, to: Vec2) -> f32 {
    let (from, to) = (from - start, to - start);
    let (near, far) = (along.perp_dot(from).abs(), along.perp_dot(to).abs());
    let share =
        (along.dot(from) * far + along.dot(to) * near) / ((near + far) * along.length_squared());
    let share = if share > 0.0 { share } else { 0.0 };
    if share < 1.0 { share } else { 1.0 }
}
