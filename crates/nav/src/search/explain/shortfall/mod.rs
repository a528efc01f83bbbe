//! By what share of its limits a body falls short of a place or of a step.

mod measure;

use std::f64::consts::TAU;

use glam::{DVec2, Vec2};
use roomway_geometry::columns::UNITS;

use super::ramp::UPRIGHT;
use crate::{
    bake::Terrain,
    model::{DIRECTIONS, Line, SpanId, Surface, step_between},
};

/// A step higher than both the body and this many metres is a wall, for any relaxed body.
const LOW_WALL: f64 = 1.0;
/// A slope of no more than this many cells is reported as the step that it amounts to.
const RISER_CELLS: usize = 3;
/// The clearance of the middle of a top five cells wide, which is more than a scanned wall has.
const LEDGE_CLEARANCE: u16 = 25;
/// In a scan, an opening lower than this, in lattice units, is a flaw in a wall.
const FLAW: i32 = 4 * UNITS;
/// An obstacle is named itself, not as the side of a gap, if its share is within this factor of
/// that for shrinking away from it. A body that has to cross it passes every distance from it.
const NEAR_TIE: f32 = 1.2;
/// The share of a body's height by which the underside of one lintel may vary.
const SAGGING: f32 = 0.1;
/// The share for anything that the surface refuses, however narrowly.
const LEAST: f32 = 0.01;

/// What the body lacks.
#[derive(Clone, Copy, Debug)]
pub enum Lack {
    /// Room around a span.
    Width,
    /// The three things that can stop a move to a neighbouring span, in a direction.
    Headroom(SpanId),
    /// With the most that the body manages there, in metres.
    Climb(SpanId, usize, f64),
    Grip(SpanId, usize),
    /// A foothold: the span is a rung, with this rise from the one below to the one above.
    Rung(i32),
}

#[derive(Clone, Copy, Debug)]
pub struct Shortfall {
    /// From 0, where the body passes, to 1, where no body does.
    pub share: f32,
    pub span: SpanId,
    pub lack: Lack,
}

pub struct Judge<'a> {
    terrain: &'a Terrain,
    pub surface: &'a Surface,
    /// The most that the body gets up and gets down, in metres, on foot or through the air. They change
    /// places for a search from the goal.
    pub rise: f64,
    pub fall: f64,
    /// In lattice units.
    radius: f64,
    highest_step: i32,
    low_wall: i32,
    /// Above this height, what is not a ledge in a scan is the ragged top of a wall.
    overhead: i32,
    /// Unit vectors, close enough together that a pole cannot hide between two of them.
    rays: Vec<DVec2>,
}

impl<'a> Judge<'a> {
    pub fn new(terrain: &'a Terrain, ends: [SpanId; 2], backward: bool) -> Self {
        let (surface, radius) = (terrain.surface(), terrain.body.radius / terrain.unit());
        let count = 8 * ((radius / f64::from(UNITS)).ceil() as usize).clamp(1, 4);
        let ray = |i: usize| DVec2::from_angle(TAU * i as f64 / count as f64);
        let low_wall = terrain.columns.units(LOW_WALL);
        let body = &terrain.body;
        let mut limits =
            [body.jump, body.greatest_drop()].map(|most| most.max(body.highest_step()));
        limits.rotate_left(backward.into());
        let [rise, fall] = limits;
        let highest_step =
            surface.gait.height.max(low_wall).max(terrain.columns.units(2.0 * rise.max(fall)));
        let overhead =
            surface.solid(ends[0]).top.max(surface.solid(ends[1]).top) + low_wall * 3 / 4;
        Self {
            terrain,
            surface,
            rise,
            fall,
            radius,
            highest_step,
            low_wall,
            overhead,
            rays: (0..count).map(ray).collect(),
        }
    }

    /// Every span that some body could move to in a direction, with what this one lacks for it.
    pub fn moves(
        &self,
        from: SpanId,
        direction: usize,
    ) -> impl Iterator<Item = (SpanId, Option<Shortfall>)> {
        let linked = self.surface.step(from, direction);
        let others = linked
            .is_none()
            .then(|| self.surface.column(self.surface.cell(from) + DIRECTIONS[direction]));
        let relaxed = others
            .into_iter()
            .flatten()
            .filter_map(move |to| Some((to, Some(self.of_move(from, to, direction)?))));
        linked.map(|to| (to, None)).into_iter().chain(relaxed)
    }

    fn opening(&self, from: SpanId, to: SpanId) -> i32 {
        let surface = self.surface;
        surface.ceiling(from).min(surface.ceiling(to))
            - surface.solid(from).top.max(surface.solid(to).top)
    }

    /// The share of its height that the body lacks between two spans.
    fn lowness(&self, from: SpanId, to: SpanId) -> f32 {
        1.0 - self.opening(from, to) as f32 / self.surface.gait.height as f32
    }

    /// The slope that keeps the body off a span, in half degrees, or 0.
    fn bad_slope(&self, span: SpanId) -> u8 {
        let slope = self.surface.solid(span).slope;
        if self.surface.span(span).clearance == 0 && slope > self.surface.gait.slope {
            slope
        } else {
            0
        }
    }

    fn of_move(&self, from: SpanId, to: SpanId, direction: usize) -> Option<Shortfall> {
        let (gait, opening) = (self.surface.gait, self.opening(from, to));
        let step =
            step_between(self.surface.solid(from), self.surface.solid(to), DIRECTIONS[direction]);
        if opening <= 0 || step > self.highest_step || self.surface.solid(to).is_back() {
            return None;
        }
        if self.terrain.columns.scanned {
            let aloft =
                self.surface.solid(to).top.max(self.surface.solid(from).top) > self.overhead;
            let is_wall = (aloft || step > self.low_wall) && !self.is_ledge(from, to, direction);
            if opening < FLAW.min(gait.height / 2) || step > gait.climb && is_wall {
                return None;
            }
        }
        let slope = self.bad_slope(from).max(self.bad_slope(to));
        let short = |has: i32, needs: i32| {
            if has < needs { (1.0 - has as f32 / needs as f32).max(LEAST) } else { 0.0 }
        };
        let grip = if slope >= UPRIGHT { LEAST } else { short(gait.slope.into(), slope.into()) };
        let most = if self.surface.solid(to).top > self.surface.solid(from).top {
            self.rise
        } else {
            self.fall
        };
        let (by_foot, by_air) =
            (short(gait.climb, step), short(self.terrain.columns.units(most) + 1, step));
        // A step that it could jump is in its way only for want of room to.
        let climb = if by_air > 0.0 {
            (by_air.min(by_foot), most)
        } else {
            (by_foot.min(LEAST), self.terrain.body.highest_step())
        };
        let lacks = [
            (grip, Lack::Grip(to, direction)),
            (climb.0, Lack::Climb(to, direction, climb.1)),
            (short(opening, gait.height), Lack::Headroom(to)),
        ];
        let (share, lack) = lacks.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        if share > 0.0 {
            return Some(Shortfall { share, span: from, lack });
        }
        // No limit is passed, so one of the two is no foothold: a rung, or the lip of a ledge.
        let rung = [from, to].into_iter().find_map(|span| self.rise_past_rung(span));
        let lack = rung.map_or(Lack::Width, Lack::Rung);
        Some(Shortfall { share: LEAST, span: from, lack })
    }

    fn rise_past_rung(&self, span: SpanId) -> Option<i32> {
        let (surface, top) = (self.surface, self.surface.solid(span).top);
        let beside = |direction: usize| {
            let column = surface.column(surface.cell(span) + DIRECTIONS[direction]);
            column.map(|other| surface.solid(other).top).min_by_key(|other| other.abs_diff(top))
        };
        let rises = (0..2).filter_map(|axis| Some((beside(axis)? - beside(axis + 2)?).abs()));
        let ladder = surface.gait.ladder..=2 * surface.gait.climb;
        rises.filter(|rise| ladder.contains(rise) && surface.span(span).clearance == 0).max()
    }

    /// Whether the higher of two spans has ground behind it. In a scan, a top without any may be only
    /// where the camera's view of a wall ended.
    fn is_ledge(&self, from: SpanId, to: SpanId, direction: usize) -> bool {
        let rises = self.surface.solid(to).top > self.surface.solid(from).top;
        let (top, back) = if rises { (to, direction) } else { (from, (direction + 2) % 4) };
        let (cell, height) = (self.surface.cell(top), self.surface.solid(top).top);
        let near = height - self.surface.gait.climb..height + self.low_wall;
        let mut behind = (0..2 * RISER_CELLS as i32)
            .flat_map(|cells| self.surface.column(cell + DIRECTIONS[back] * cells));
        behind.any(|span| {
            self.surface.span(span).clearance >= LEDGE_CLEARANCE
                && near.contains(&self.surface.solid(span).top)
        })
    }

    /// What the body lacks to stand on a span, if anything; a share of 1 in an area that it avoids.
    ///
    /// Each obstacle within its radius can be met by relaxing that obstacle's limit or by shrinking
    /// away from it, whichever takes less. The hardest obstacle counts. A share that is surely
    /// below `accepted` is not worked out.
    pub fn of_place(&self, span: SpanId, accepted: f32) -> Option<Shortfall> {
        let regions = self.terrain.regions();
        if regions.region(span).is_some() {
            return None;
        }
        let mut worst = Shortfall { share: 0.0, span, lack: Lack::Width };
        if regions.fit.avoids(self.surface.solid(span)) {
            return Some(Shortfall { share: 1.0, ..worst });
        }
        let room = f64::from(self.surface.span(span).clearance).sqrt() * f64::from(UNITS / 2);
        // On a hillside the slope is the reason, and the moves there account for it.
        if (1..UPRIGHT).contains(&self.bad_slope(span))
            || 1.0 - room / self.radius + f64::from(LEAST) < accepted.into()
        {
            return None;
        }
        if room > 0.0 {
            worst.share = LEAST / 2.0;
        }
        // Where the ground itself is too low or steep, more of the same beside it is no narrow gap.
        let unfit = room == 0.0 || self.surface.solid(span).slope > self.surface.gait.slope;
        let lowness = self.lowness(span, span);
        let is_same =
            |found: &Shortfall| unfit && (lowness <= 0.0 || found.share < lowness + SAGGING);
        for &ray in &self.rays {
            self.look(span, ray * self.radius, |share, obstacle| {
                let shrink = 1.0 - share as f32;
                let relaxed =
                    obstacle.filter(|found| found.share <= shrink * NEAR_TIE || is_same(found));
                let relaxed =
                    relaxed.map(|found| Shortfall { share: found.share.min(shrink), ..found });
                let found = relaxed.unwrap_or(Shortfall { share: shrink, span, lack: Lack::Width });
                if found.share > worst.share {
                    worst = found;
                }
                shrink > worst.share
            });
        }
        if matches!(worst.lack, Lack::Width) && room > 0.0 {
            // Rays stop at the sides of cells, and walls may stand farther back.
            let cells = (self.radius / f64::from(UNITS)) as f32;
            let exact = 1.0 - self.surface.distance_to_wall(span, Vec2::splat(0.5), cells) / cells;
            worst.share = worst.share.min(exact).max(LEAST / 2.0);
        }
        Some(worst)
    }

    /// Follows a ray from a span's centre by the easiest moves. At each move that is not a link, calls
    /// `meet` with the share of the ray behind, and the shortfall if
    /// any body could go on; goes on if it answers true.
    fn look(
        &self,
        mut span: SpanId,
        ray: DVec2,
        mut meet: impl FnMut(f64, Option<Shortfall>) -> bool,
    ) {
        let centre = self.surface.centre(span).at;
        let line = Line::new(centre, centre + ray);
        let directions = line.directions;
        for crossing in line {
            for direction in
                (0..2).filter(|&axis| crossing.moves[axis]).map(|axis| directions[axis])
            {
                let share =
                    |(_, lack): &(SpanId, Option<Shortfall>)| lack.map_or(0.0, |lack| lack.share);
                match self.moves(span, direction).min_by(|a, b| share(a).total_cmp(&share(b))) {
                    Some((next, None)) => span = next,
                    Some((next, lack)) if meet(crossing.share, lack) => span = next,
                    Some(_) => return,
                    None => {
                        meet(crossing.share, None);
                        return;
                    }
                }
            }
        }
    }
}
