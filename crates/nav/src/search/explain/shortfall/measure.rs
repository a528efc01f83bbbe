//! The kind, the place and the sizes of a shortfall.

use glam::{DVec2, DVec3, IVec2};
use roomway_geometry::{
    Arrange,
    columns::{Solid, UNITS},
};
use roomway_schema::ReasonKind;

use super::{Judge, Lack, NEAR_TIE, RISER_CELLS, SAGGING, Shortfall};
use crate::{
    model::{LADDER_CELLS, Reason, SpanId, Wall, nearest_wall},
    search::explain::{
        gap::{self, Gap},
        ramp::{self, UPRIGHT},
    },
};

/// The most cells that a flap of a scanned jamb covers.
const FLAP: usize = 4;
/// Two shares that differ by less than this may be those of one place in a scan.
const AS_HARD: f64 = 0.2;

impl Judge<'_> {
    /// A shortfall in words and sizes.
    pub fn measure(&self, Shortfall { span, lack, share }: Shortfall) -> Reason {
        let (terrain, body) = (self.terrain, &self.terrain.body);
        let place = |span: SpanId| self.surface.position(self.surface.centre(span));
        let reason = |kind, at: DVec3, sizes| Reason {
            sizes,
            ..Reason::new(kind, Some(terrain.outward(at)))
        };
        let length =
            |kind, at, units: f64, needed| reason(kind, at, Some([units * terrain.unit(), needed]));
        let narrow = |at, width| length(ReasonKind::TooNarrow, at, width, 2.0 * body.radius);
        if let Some((middle, width)) = self.gap_under_lintel(span, lack) {
            return narrow(middle, width);
        }
        match lack {
            Lack::Width => {
                let obstacle = || self.nearest_obstacle(span);
                let is_step = |it: &Shortfall| {
                    matches!(it.lack, Lack::Climb(..)) && it.share <= share * NEAR_TIE
                };
                match gap::at(terrain, span, share) {
                    Some(Gap::Unseen(at)) => reason(ReasonKind::Unscanned, at, None),
                    Some(Gap::Narrow { middle, width, is_corner }) => {
                        // Where only a notch was found, the share says more. It is of whole cells.
                        let (cell, needed) = (f64::from(UNITS), 2.0 * self.radius);
                        let due = (f64::from(1.0 - share) * needed + cell).min(needed - cell / 2.0);
                        let width = if width < due - 3.0 * cell { due } else { width };
                        let step = is_corner.then(obstacle).flatten().filter(is_step);
                        step.map_or_else(|| narrow(middle, width), |step| self.measure(step))
                    }
                    None => {
                        obstacle().map_or_else(|| narrow(place(span), 0.0), |it| self.measure(it))
                    }
                }
            }
            Lack::Rung(rise) => {
                self.too_steep(span, Solid::slope_of(rise.into(), LADDER_CELLS * f64::from(UNITS)))
            }
            Lack::Headroom(to) => {
                // A scanned jamb is ragged. What overhangs there is the side of the gap, if that is as hard.
                if terrain.columns.scanned
                    && self.is_flap(span, to)
                    && let Some(Gap::Narrow { middle, width, .. }) = gap::at(terrain, span, share)
                    && (1.0 - width / (2.0 * self.radius) - f64::from(share)).abs() < AS_HARD
                {
                    return narrow(middle, width);
                }
                let lower =
                    if self.surface.ceiling(to) < self.surface.ceiling(span) { to } else { span };
                length(ReasonKind::TooLow, place(lower), self.opening(span, to).into(), body.height)
            }
            Lack::Climb(to, direction, _) | Lack::Grip(to, direction) => {
                let ends =
                    self.gentle_end(span, (direction + 2) % 4).zip(self.gentle_end(to, direction));
                let [foot, head] = ends.map_or([span, to], Into::into).map(place);
                let (rise, lower) =
                    ((head.y - foot.y).abs(), place(span).with_y(foot.y.min(head.y)));
                let slope = self.bad_slope(span).max(self.bad_slope(to));
                let is_slope = slope > 0
                    && (ends.is_none() && slope < UPRIGHT
                        || rise <= self.surface.gait.climb.into());
                let most =
                    if let Lack::Climb(.., most) = lack { most } else { body.highest_step() };
                match is_slope {
                    true => self.too_steep(to, ramp::slope(self.surface, to).unwrap_or(slope)),
                    false => length(ReasonKind::StepTooHigh, lower, rise, most),
                }
            }
        }
    }

    /// The middle and the width of a door that is too narrow and also too low, unless that is the `lack`. The
    /// surface has its walls at the lintel, so the jambs are found by rays that pass under it.
    fn gap_under_lintel(&self, span: SpanId, lack: Lack) -> Option<(DVec3, f64)> {
        let (needed, mut shares) = (2.0 * self.radius, Vec::new());
        for &ray in &self.rays {
            self.look(span, ray * self.radius, |_, found| {
                let Some(Shortfall { lack: Lack::Headroom(to), share, span }) = found else {
                    return false;
                };
                shares.extend((!self.is_flap(span, to)).then_some(share));
                true
            });
        }
        shares.arrange_by(f32::total_cmp);
        let most = shares.get(shares.len() / 2)? + SAGGING;
        let may_be_jamb = match lack {
            Lack::Width => true,
            Lack::Headroom(to) => self.lowness(span, to) > most,
            Lack::Climb(to, way, _) | Lack::Grip(to, way) => {
                self.terrain.columns.scanned && !self.is_ledge(span, to, way)
            }
            Lack::Rung(_) => false,
        };
        may_be_jamb.then_some(())?;
        let jamb = |ray: DVec2| {
            let mut end = None;
            self.look(span, ray * needed, |along, found| {
                end = found.is_none_or(|it| it.share > most).then_some(ray * needed * along);
                end.is_none()
            });
            end
        };
        let half = &self.rays[..self.rays.len() / 2];
        let across = half.iter().filter_map(|&ray| jamb(ray).zip(jamb(-ray)));
        // Each stands half a cell within its own, on average.
        let gaps = across.map(|(a, b)| (a.distance(b) + f64::from(UNITS), a.midpoint(b)));
        let (width, middle) = gaps.filter(|it| it.0 < needed).min_by_key(|it| it.0.to_bits())?;
        let centre = self.surface.position(self.surface.centre(span));
        Some((centre + DVec3::new(middle.x, 0.0, middle.y), width))
    }

    /// Whether what leaves too little headroom between two spans covers only a few cells.
    fn is_flap(&self, from: SpanId, to: SpanId) -> bool {
        let surface = self.surface;
        let (ceiling, cell) = (surface.ceiling(from).min(surface.ceiling(to)), surface.cell(to));
        let near = (0..25).flat_map(|i| surface.column(cell + IVec2::new(i % 5, i / 5) - 2));
        near.filter(|&span| surface.ceiling(span).abs_diff(ceiling) <= UNITS as u32).count() <= FLAP
    }

    /// With a wall on one side only, or in a corner, what is in the way is the nearest that a larger limit would pass.
    fn nearest_obstacle(&self, span: SpanId) -> Option<Shortfall> {
        let walls = self.surface.walls_around(span, (self.radius / f64::from(UNITS)) as f32 + 1.0);
        let lack = |wall: &Wall| {
            let lacks = self.moves(wall.span, wall.direction).filter_map(|(_, lack)| lack);
            lacks
                .filter(|found| !matches!(found.lack, Lack::Width))
                .min_by_key(|found| found.share.to_bits())
        };
        lack(nearest_wall(walls.iter().filter(|wall| lack(wall).is_some()))?)
    }

    /// `slope` is in half degrees.
    pub fn too_steep(&self, span: SpanId, slope: u8) -> Reason {
        let at = self.terrain.outward(self.surface.position(self.surface.centre(span)));
        let sizes = Some([f64::from(slope) / 2.0, self.terrain.body.slope]);
        Reason { sizes, ..Reason::new(ReasonKind::TooSteep, Some(at)) }
    }

    /// The first span that is not too steep, within a riser's width in a direction.
    fn gentle_end(&self, from: SpanId, direction: usize) -> Option<SpanId> {
        let onward = |&span: &SpanId| {
            let rise = |&(to, _): &(SpanId, _)| {
                (self.surface.solid(to).top - self.surface.solid(span).top).abs()
            };
            Some(self.moves(span, direction).min_by_key(rise)?.0)
        };
        std::iter::successors(Some(from), onward)
            .take(RISER_CELLS)
            .find(|&span| self.bad_slope(span) == 0)
    }
}
