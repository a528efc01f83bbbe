//! Keeping just the points that a path needs in order to follow the surface.

use glam::{DVec3, Vec3Swizzles};

use crate::{LinkKind, LinkStep, recycled::List};

/// Thins out heights along a straight leg by the swinging-door method: one is kept only where leaving
/// it out would take the path too far above or below the surface.
///
/// A sample is a distance along the leg, in any unit, and a height in lattice units.
#[derive(Clone, Copy)]
pub struct Door {
    tolerance: i64,
    /// The last sample kept.
    anchor: [i64; 2],
    /// The last sample passed, which is kept if the next one does not fit.
    pending: [i64; 2],
    /// The least and greatest slope from the anchor that pass near every sample since, each as a run
    /// and a rise, which spares a division.
    slopes: [[i64; 2]; 2],
}

impl Door {
    /// Passes a sample; gives the one before it if that must be kept.
    #[inline(always)]
    pub fn pass(&mut self, sample: [i64; 2]) -> Option<[i64; 2]> {
        let (run, rise) = (sample[0] - self.anchor[0], sample[1] - self.anchor[1]);
        let ([low, high], pending) =
            (&mut self.slopes, std::mem::replace(&mut self.pending, sample));
        let (above_low, below_high) =
            (rise * low[0] - low[1] * run, high[1] * run - rise * high[0]);
        if (above_low | below_high) < 0 {
            let (run, rise) = (sample[0] - pending[0], sample[1] - pending[1]);
            (self.anchor, self.slopes) =
                (pending, [[run, rise - self.tolerance], [run, rise + self.tolerance]]);
            return Some(pending);
        }
        if above_low > self.tolerance * low[0] {
            *low = [run, rise - self.tolerance];
        }
        if below_high > self.tolerance * high[0] {
            *high = [run, rise + self.tolerance];
        }
        None
    }
}

/// Collects a path's points leg by leg, in lattice units.
pub struct Profile {
    points: Vec<DVec3>,
    links: List<LinkStep>,
    door: Door,
    /// Where the leg began, and the last point passed on it.
    leg: [DVec3; 2],
}

impl Profile {
    /// `points` is memory to use again.
    pub fn new(tolerance: f64, mut points: Vec<DVec3>) -> Self {
        points.clear();
        let door = Door {
            tolerance: tolerance as i64,
            anchor: [0; 2],
            pending: [0; 2],
            slopes: [[0; 2]; 2],
        };
        Self { points, links: List::default(), door, leg: [DVec3::ZERO; 2] }
    }

    /// Starts a leg; after the first, it starts where the last one ended.
    #[inline]
    pub fn begin_leg(&mut self, start: DVec3) {
        if self.is_empty() {
            self.corner(start);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    /// The last corner.
    pub fn last(&self) -> DVec3 {
        self.leg[0]
    }

    /// A door at the last corner, for a caller that thins a leg by itself.
    pub fn door(&self) -> Door {
        self.door
    }

    /// Adds a point within a leg.
    #[inline]
    pub fn keep(&mut self, point: DVec3) {
        self.points.push(point);
    }

    /// Adds a point at which a new leg begins.
    #[inline]
    pub fn corner(&mut self, point: DVec3) {
        self.points.push(point);
        let sample = [0, point.y as i64];
        self.door =
            Door { anchor: sample, pending: sample, slopes: [[0, -1], [0, 1]], ..self.door };
        self.leg = [point; 2];
    }

    /// Passes over a point of the surface.
    #[inline]
    pub fn pass(&mut self, point: DVec3) {
        // Along a straight leg, this is in proportion to the true distance.
        let along = (point.xz() - self.leg[0].xz()).abs().element_sum();
        if self.door.pass([along as i64 + 1, point.y as i64]).is_some() {
            self.points.push(self.leg[1]);
        }
        self.leg[1] = point;
    }

    /// Ends a leg at a corner, which is always kept.
    #[inline]
    pub fn end_leg(&mut self, corner: DVec3) {
        if self.leg[0] != corner {
            self.pass(corner);
            self.corner(corner);
        }
    }

    /// Leaves the surface at the first of some points, and comes back to it at the last.
    pub fn link(&mut self, kind: LinkKind, points: &[DVec3]) {
        self.end_leg(points[0]);
        let from = self.points.len() - 1;
        points[1..].iter().for_each(|&point| self.corner(point));
        self.links.push(LinkStep { kind, from_index: from, to_index: self.points.len() - 1 });
    }

    /// The points, at least two, and the links among them.
    pub fn finish(mut self) -> (Vec<DVec3>, Vec<LinkStep>) {
        if let [only] = self.points[..] {
            self.points.push(only);
        }

        (self.points, self.links.to_vec())
    }
}
