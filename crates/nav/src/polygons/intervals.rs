//! Shortest paths by interval search: Polyanya (Cui, Harabor and Grastien, 2017).
//!
//! A beam is the part of an edge that is in sight from a root, which is the start, a corner or the
//! landing of a hop. This differs from the paper in two ways. A beam is bounded by directions toward
//! vertices, not by rounded points, so every test is exact on the lattice. And a corner that comes
//! into sight is an entry of its own in the open list, so it casts its beams once, at its final
//! distance. A beam is dropped if the way round an end of its edge is shorter to all of it (Xin and
//! Wang, 2009).

use glam::DVec2;

use super::{
    Edge, FLAT, Field, Journey, NO_HOPS, NONE, Place, Polygons, best_crossing,
    open::{Goal, Open},
};
use crate::{
    recycled::List,
    search::{Progress, settle},
};

/// In the open list, this bit tells a stop from a beam.
const STOP: u32 = 1 << 31;

/// Distances that differ by less than this share may differ only by rounding.
const ROUNDING: f64 = 1e-12;

/// A beam is dropped only for a way that is shorter by this much, in the mesh's units. Where a beam
/// meets an edge at a slant, the points that bound it are far less exact than the vertices.
const SURE_MARGIN: f64 = 1e-3;

/// A survey gives up after so many steps for each vertex. Open plains would take far more, and
/// landmarks are of no use there.
const SURVEY_STEPS: usize = 24;

#[derive(Clone, Copy, Default)]
struct Root {
    at: DVec2,
    distance: f64,
    /// The stop, or [`NONE`] for the start.
    stop: u32,
}

#[derive(Clone, Copy, Default)]
struct Beam {
    root: Root,
    /// The directions that bound it; `left` is anticlockwise from `right`.
    right: DVec2,
    left: DVec2,
    /// The polygon that it enters, and that polygon's edge.
    polygon: u32,
    edge: u32,
    /// The step before.
    trail: u32,
}

/// The shortest known way to a stop or to the goal.
#[derive(Clone, Copy, Default)]
struct Arrival {
    search: u64,
    distance: f64,
    /// The stop before, and the last step from there; [`NONE`] if it came by a hop.
    from: u32,
    trail: u32,
    expanded: bool,
}

/// The stops of an interval search are the corners, then the anchors of the hops.
impl Field<'_> {
    fn position(&self, stop: u32) -> Option<DVec2> {
        match (stop as usize).checked_sub(self.mesh.corners.len()) {
            None => Some(self.mesh.corners[stop as usize].at),
            Some(anchor) => self.hops.anchors.get(anchor).map(|anchor| anchor.at),
        }
    }
}

/// One search at a time, in memory that is kept from one to the next.
#[derive(Default)]
pub struct IntervalSearch {
    open: Open,
    goal: Goal,
    beams: Vec<Beam>,
    /// Each polygon entered, its edge, and the step before.
    trail: Vec<[u32; 3]>,
    stops: Vec<Arrival>,
    start: DVec2,
    at_goal: Arrival,
    /// The polygons that a straight way crossed, which count against the budget.
    owed: u64,
    /// The expanded corner nearest to the goal, with its squared distance.
    nearest: (f64, u32),
    /// In a survey, each edge whose start came into sight, and how far that way is.
    sightings: Option<Vec<(u32, f64)>>,
}

impl IntervalSearch {
    pub fn start(&mut self, field: Field<'_>, from: Place<'_>, to: Place<'_>) {
        self.goal.start(field, to);
        self.clear(field, from.at);
        // Nothing but a hop can beat a straight line.
        let straight = field.hops.is_empty()
            && from.polygons.iter().any(|&polygon| self.go_straight(field.mesh, polygon));
        if !straight {
            self.set_out(field, from);
        }
    }

    /// Follows the line from the start to the goal, unless it meets a wall or a vertex.
    fn go_straight(&mut self, mesh: &Polygons, mut polygon: u32) -> bool {
        let (from, to) = (self.start, self.goal.at);
        self.trail.clear();
        self.trail.push([polygon, NONE, NONE]);
        while !self.goal.is_in(polygon) {
            // A mesh from a file may be malformed, and lead in a circle.
            let edge = mesh.crossed(polygon, from, to).filter(|_| self.trail.len() < mesh.count());
            let Some(edge) = edge else { return false };
            polygon = edge.across;
            self.trail.push([polygon, edge.twin, self.trail.len() as u32 - 1]);
        }
        let trail = self.trail.len() as u32 - 1;
        self.at_goal = Arrival { distance: from.distance(to), from: NONE, trail, ..self.at_goal };
        self.owed = trail.into();
        true
    }

    /// Reports ways from a place to the starts of edges, on an island of so many vertices. Gives the
    /// distance up to which the shortest are among them.
    pub(super) fn survey(
        &mut self,
        mesh: &Polygons,
        from: Place<'_>,
        vertices: usize,
        mut report: impl FnMut(u32, f64),
    ) -> f64 {
        let field = Field { mesh, hops: &NO_HOPS, landmarks: None };
        // A goal at the start, but in no polygon, is never found, and at most doubles an estimate.
        self.goal.start(field, Place { polygons: &[], ..from });
        self.goal.open_dead_ends();
        self.sightings.get_or_insert_default();
        self.clear(field, from.at);
        self.set_out(field, from);
        loop {
            let progress = self.run(field, &mut 64);
            for (edge, distance) in self.sightings.iter_mut().flat_map(|all| all.drain(..)) {
                report(edge, distance);
            }
            if progress != Progress::Paused || self.trail.len() > SURVEY_STEPS * vertices {
                return self.open.peek().map_or(f64::INFINITY, |(least, _)| least / 2.0);
            }
        }
    }

    fn clear(&mut self, field: Field<'_>, start: DVec2) {
        let stops = field.mesh.corners.len() + field.hops.anchors.len();
        self.stops.resize(self.stops.len().max(stops), Arrival::default());
        self.open.clear();
        self.beams.clear();
        (self.start, self.owed) = (start, 0);
        self.at_goal = Arrival { distance: f64::INFINITY, ..Arrival::default() };
        self.nearest = (start.distance_squared(self.goal.at), NONE);
    }

    fn set_out(&mut self, field: Field<'_>, from: Place<'_>) {
        self.trail.clear();
        self.look_around(field, Root { at: from.at, distance: 0.0, stop: NONE }, from.polygons);
    }

    /// Expands beams and stops until the search ends or the budget does.
    pub fn run(&mut self, field: Field<'_>, budget: &mut u64) -> Progress {
        if !settle(&mut self.owed, budget) {
            return Progress::Paused;
        }
        while let Some((_, item)) =
            self.open.peek().filter(|&(least, _)| least < self.at_goal.distance)
        {
            let Some(left) = budget.checked_sub(1) else { return Progress::Paused };
            *budget = left;
            self.open.pop();
            let stop = item & !STOP;
            if item & STOP == 0 {
                self.advance(field, self.beams[item as usize]);
            } else if !std::mem::replace(&mut self.stops[stop as usize].expanded, true) {
                match (stop as usize).checked_sub(field.mesh.corners.len()) {
                    None => self.turn(field, stop),
                    Some(anchor) => self.hop(field, stop, anchor),
                }
            }
        }
        if self.at_goal.distance.is_finite() { Progress::Found } else { Progress::Exhausted }
    }

    /// The way to the goal or, if none is known, to the corner nearest to it.
    pub fn journey(&self, field: Field<'_>, journey: &mut Journey) {
        let stop = |number: u32| Some((field.position(number)?, self.stops[number as usize]));
        let mut last = if self.at_goal.distance.is_finite() {
            Some((self.goal.at, self.at_goal))
        } else {
            stop(self.nearest.1)
        };
        journey.clear();
        loop {
            let back = || std::iter::successors(last, |(_, arrival)| stop(arrival.from));
            let landing = back().find(|(_, arrival)| arrival.trail == NONE);
            let hop = landing
                .map_or(NONE, |(_, arrival)| (arrival.from - field.mesh.corners.len() as u32) / 2);
            let trace = journey.earlier_walk(hop);
            trace.start = landing.map_or(self.start, |(at, _)| at);
            for (at, arrival) in back().take_while(|(_, arrival)| arrival.trail != NONE) {
                trace.bends.push((at, trace.steps.len()));
                let steps = std::iter::successors(self.trail.get(arrival.trail as usize), |step| {
                    self.trail.get(step[2] as usize)
                });
                trace.steps.extend(steps.map(|step| (step[0], step[1])));
            }
            trace.steps.reverse();
            trace.bends.reverse();
            trace.bends.iter_mut().for_each(|bend| bend.1 = trace.steps.len() - bend.1);
            let Some((_, arrival)) = landing else { return };
            last = stop(arrival.from);
        }
    }

    /// Casts beams in every direction from a root that lies in some polygons.
    fn look_around(&mut self, field: Field<'_>, root: Root, polygons: &[u32]) {
        for &polygon in polygons {
            let trail = self.enter(field, root, polygon);
            for ((edge, end), number) in field.mesh.sides(polygon).zip(field.mesh.range(polygon)) {
                self.see(field, root, number, trail);
                self.cast(field, root, edge, [edge.start - root.at, end - root.at], trail);
            }
        }
    }

    /// Follows a hop from its takeoff, or looks around from its landing.
    fn hop(&mut self, field: Field<'_>, stop: u32, anchor: usize) {
        let (Arrival { distance, trail, .. }, place) =
            (self.stops[stop as usize], field.hops.anchors[anchor | 1]);
        if anchor.is_multiple_of(2) {
            let distance = distance + field.hops.costs[anchor / 2];
            if self.arrive(stop + 1, distance, stop, NONE) {
                self.open.push(distance + self.goal.estimate(place.at), (stop + 1) | STOP);
            }
        } else if trail == NONE {
            let mut polygons = List::default();
            field.mesh.around(place.polygon, place.at, &mut polygons);
            self.look_around(field, Root { at: place.at, distance, stop }, &polygons);
        }
    }

    /// Notes a way to a stop, if it is the shortest so far.
    #[inline]
    fn arrive(&mut self, stop: u32, distance: f64, from: u32, trail: u32) -> bool {
        let (known, search) = (&mut self.stops[stop as usize], self.goal.search);
        // Only the rounding of landmarks can expand a stop too soon.
        let margin = if known.expanded { 1.0 + ROUNDING } else { 1.0 };
        let better = known.search != search || distance * margin < known.distance;
        if better {
            *known = Arrival { search, distance, from, trail, expanded: false };
        }
        better
    }

    /// Begins a trail in a polygon that holds the root, so that all of it is in sight.
    fn enter(&mut self, field: Field<'_>, root: Root, polygon: u32) -> u32 {
        let trail = self.trail.len() as u32;
        self.trail.push([polygon, NONE, NONE]);
        self.see_within(field, root, polygon, trail, |_| true);
        trail
    }

    /// Notes the goal and the anchors in a polygon, in those directions from a root that are lit.
    #[inline]
    fn see_within(
        &mut self,
        field: Field<'_>,
        root: Root,
        polygon: u32,
        trail: u32,
        is_lit: impl Fn(DVec2) -> bool,
    ) {
        if self.goal.is_in(polygon) && is_lit(self.goal.at - root.at) {
            let distance = root.distance + root.at.distance(self.goal.at);
            if distance < self.at_goal.distance {
                self.at_goal = Arrival { distance, from: root.stop, trail, ..Arrival::default() };
            }
        }
        for &anchor in field.hops.within(polygon) {
            let (at, stop) =
                (field.hops.anchors[anchor as usize].at, field.mesh.corners.len() as u32 + anchor);
            let distance = root.distance + root.at.distance(at);
            // A landing that is sooner reached on foot is noted only so that its hop goes unused.
            if is_lit(at - root.at)
                && self.arrive(stop, distance, root.stop, trail)
                && anchor.is_multiple_of(2)
            {
                self.open.push(distance + self.goal.estimate(at), stop | STOP);
            }
        }
    }

    /// The start of an edge is in sight from a root.
    #[inline]
    fn see(&mut self, field: Field<'_>, root: Root, number: u32, trail: u32) {
        let edge = &field.mesh.edges[number as usize];
        if let Some(sightings) = &mut self.sightings {
            sightings.push((number, root.distance + root.at.distance(edge.start)));
        }
        let Some(corner) = field.mesh.corners.get(edge.corner as usize) else { return };
        let direction = corner.at - root.at;
        let distance = root.distance + direction.length();
        if !self.arrive(edge.corner, distance, root.stop, trail) {
            return;
        }
        // With a wall on each side of the line of sight, no taut path goes on from the corner.
        let [first, last] = corner.walls.map(|wall| direction.perp_dot(wall));
        if (first <= FLAT && last <= FLAT || first >= -FLAT && last >= -FLAT)
            && direction != DVec2::ZERO
        {
            let round = field.landmarks.map_or(0.0, |all| self.goal.target.from(all, number));
            self.open.push(distance + self.goal.estimate(corner.at).max(round), edge.corner | STOP);
        }
    }

    /// Opens the beam from a root through an edge, between two directions that both meet the edge.
    fn cast(
        &mut self,
        field: Field<'_>,
        root: Root,
        edge: &Edge,
        [right, left]: [DVec2; 2],
        trail: u32,
    ) {
        if self.goal.may_be_beyond(edge) && right.perp_dot(left) > FLAT {
            self.push(
                field,
                Beam { root, right, left, polygon: edge.across, edge: edge.twin, trail },
            );
        }
    }

    #[inline]
    fn push(&mut self, field: Field<'_>, beam: Beam) {
        let (edges, Root { at: root, distance, .. }) = (&field.mesh.edges, beam.root);
        let numbers = [beam.edge, edges[beam.edge as usize].twin];
        let ends = numbers.map(|number| &edges[number as usize]);
        let along = ends[1].start - ends[0].start;
        let reach = (ends[0].start - root).perp_dot(along);
        let lit = [beam.right, beam.left]
            .map(|direction| root + direction * (reach / direction.perp_dot(along)));
        let mut estimate = 0.0f64;
        for side in 0..2 {
            // Nowhere does the beam beat a way that reaches this end of the edge after so far, and
            // goes on along the edge.
            let so_far = distance + root.distance(lit[side]) - ends[side].start.distance(lit[side]);
            let is_shorter = |way: &Arrival| {
                (way.search == self.goal.search) & (way.distance + SURE_MARGIN < so_far)
            };
            if self.stops.get(ends[side].corner as usize).is_some_and(is_shorter) {
                return;
            }
            if let Some(landmarks) = field.landmarks {
                estimate = estimate.max(so_far + self.goal.target.from(landmarks, numbers[side]));
            }
        }
        let straight = self.goal.estimate_by(|target| {
            let through = lit[0] + (lit[1] - lit[0]) * best_crossing(lit, root, target);
            root.distance(through) + through.distance(target)
        });
        let estimate = estimate.max(distance + straight);
        if estimate < self.at_goal.distance {
            self.open.push(estimate, self.beams.len() as u32);
            self.beams.push(beam);
        }
    }

    /// Carries a beam across polygons for as long as it does not split.
    fn advance(&mut self, field: Field<'_>, mut beam: Beam) {
        let mesh = field.mesh;
        loop {
            let Beam { root, right, left, polygon, .. } = beam;
            let trail = self.trail.len() as u32;
            self.trail.push([polygon, beam.edge, beam.trail]);
            let is_lit =
                |toward: DVec2| right.perp_dot(toward) >= -FLAT && left.perp_dot(toward) <= FLAT;
            self.see_within(field, root, polygon, trail, is_lit);

            // The far edges run from the beam's right to its left.
            let edges = mesh.edges_of(polygon);
            let first = mesh.range(polygon).start;
            let entry = (beam.edge - first) as usize;
            let after = |index: usize| if index + 1 == edges.len() { 0 } else { index + 1 };
            let (mut index, mut onward) = (after(entry), None);
            let mut near = edges[index].start - root.at;
            let (mut near_in_right, mut near_in_left) = (right.perp_dot(near), near.perp_dot(left));
            while index != entry {
                let (edge, next) = (&edges[index], after(index));
                let far = edges[next].start - root.at;
                let (far_in_right, far_in_left) = (right.perp_dot(far), far.perp_dot(left));
                if far_in_right >= -FLAT && far_in_left >= -FLAT && next != entry {
                    self.see(field, root, first + next as u32, trail);
                }
                if far_in_right > FLAT
                    && near_in_left > FLAT
                    && self.goal.may_be_beyond(edge)
                    && near.perp_dot(far) > FLAT
                {
                    let right = if near_in_right >= 0.0 { near } else { right };
                    let left = if far_in_left >= 0.0 { far } else { left };
                    let split =
                        Beam { root, right, left, polygon: edge.across, edge: edge.twin, trail };
                    if let Some((earlier, _)) = onward {
                        self.push(field, earlier);
                    }
                    onward = Some((split, onward.is_none()));
                }
                (index, near, near_in_right, near_in_left) = (next, far, far_in_right, far_in_left);
            }
            match onward {
                Some((only, true)) => beam = only,
                Some((last, false)) => return self.push(field, last),
                None => return,
            }
        }
    }

    /// Casts beams from a corner into the wedge that it hid from the root before it.
    fn turn(&mut self, field: Field<'_>, number: u32) {
        let (corner, arrival) = (&field.mesh.corners[number as usize], self.stops[number as usize]);
        let root = Root { at: corner.at, distance: arrival.distance, stop: number };
        let ahead = corner.at - field.position(arrival.from).unwrap_or(self.start);
        let left_to_go = corner.at.distance_squared(self.goal.at);
        if left_to_go < self.nearest.0 {
            self.nearest = (left_to_go, number);
        }
        let sides = corner.walls.map(|wall| ahead.perp_dot(wall));
        for (end, sign) in [(0, 1.0), (1, -1.0)] {
            let no_wedge = sides[end] * sign >= 0.0 && ahead.dot(corner.walls[end]) > 0.0;
            if sides.iter().all(|side| side * sign <= FLAT) && !no_wedge {
                self.sweep(field, root, ahead, corner.ends[end], end == 0);
            }
        }
    }

    /// Goes round a corner, from a polygon beside one of its walls until the direction `ahead`.
    fn sweep(
        &mut self,
        field: Field<'_>,
        root: Root,
        ahead: DVec2,
        mut from: (u32, u32),
        anticlockwise: bool,
    ) {
        let (mesh, sign) = (field.mesh, if anticlockwise { 1.0 } else { -1.0 });
        loop {
            let (polygon, own) = from;
            let onward = |edge: u32| {
                if anticlockwise { mesh.next(polygon, edge) } else { mesh.previous(polygon, edge) }
            };
            let trail = self.enter(field, root, polygon);
            let (mut near, mut arrived) = (onward(own), false);
            self.see(field, root, near, trail);
            while onward(near) != own {
                let far = onward(near);
                let [to_near, to_far] =
                    [near, far].map(|edge| mesh.edges[edge as usize].start - root.at);
                let past = ahead.perp_dot(to_far) * sign;
                if past <= FLAT {
                    self.see(field, root, far, trail);
                }
                // Vertices in line with a wall that points straight back are not yet ahead. Of
                // those that are, the farthest comes first, and the rest are in sight too.
                arrived |= past >= -FLAT && ahead.dot(to_far) > 0.0;
                let to_far = if past > FLAT { ahead } else { to_far };
                let (edge, bounds) = if anticlockwise {
                    (near, [to_near, to_far])
                } else {
                    (far, [to_far, to_near])
                };
                self.cast(field, root, &mesh.edges[edge as usize], bounds, trail);
                if past > FLAT {
                    return;
                }
                near = far;
            }
            let spoke = &mesh.edges[if anticlockwise { near } else { own } as usize];
            if arrived || spoke.twin == NONE {
                return;
            }
            from = (
                spoke.across,
                if anticlockwise { spoke.twin } else { mesh.next(spoke.across, spoke.twin) },
            );
        }
    }
}
