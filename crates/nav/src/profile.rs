//! Keeping just the points that a path needs in order to follow the surface.

use glam::{DVec3, Vec3Swizzles};

use crate::{LinkKind, LinkStep, recycled::List};

/// Thins out heights along a straight leg by the swinging-door method: one is kept only where leaving
/// it out would take the path too far above or below the surface.
///
/// A sample is a distance along the leg, in any unit, and a height in lattice units.
#[derive(Clone, Copy)]
struct Door {
    tolerance: f64,
    /// The last sample kept.
    anchor: [f64; 2],
    /// The last sample passed, which is kept if the next one does not fit.
    pending: [f64; 2],
    /// The least and greatest slope from the anchor that pass near every sample since.
    slopes: [f64; 2],
}

impl Door {
    #[inline(always)]
    fn new(tolerance: f64, anchor: [f64; 2]) -> Self {
        Self { tolerance, anchor, pending: anchor, slopes: [f64::NEG_INFINITY, f64::INFINITY] }
    }

    /// Passes a sample; gives the one before it if that must be kept.
    #[inline(always)]
    fn pass(&mut self, sample: [f64; 2]) -> Option<[f64; 2]> {
        let tolerance = self.tolerance;
        // The slopes to the sample, and to the lowest and highest points that are near it.
        let slopes = |from: [f64; 2]| {
            let (per_run, rise) = (1.0 / (sample[0] - from[0]), sample[1] - from[1]);
            [rise, rise - tolerance, rise + tolerance].map(|rise| rise * per_run)
        };
        let ([low, high], [slope, least, most]) = (self.slopes, slopes(self.anchor));
        let pending = std::mem::replace(&mut self.pending, sample);
        if (slope < low) | (slope > high) {
            let [_, least, most] = slopes(pending);
            (self.anchor, self.slopes) = (pending, [least, most]);
            return Some(pending);
        }
        // `max` and `min` would spend time on what is not a number.
        self.slopes =
            [if low > least { low } else { least }, if high < most { high } else { most }];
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
        let door = Door::new(tolerance, [0.0; 2]);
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

    /// Passes over all of a leg at once, from the last corner, which is at distance `start`, to `end`.
    /// `point` tells where a sample is.
    #[inline]
    pub fn follow(
        &mut self,
        start: f64,
        within: impl Iterator<Item = [f64; 2]>,
        end: [f64; 2],
        point: impl Fn([f64; 2]) -> DVec3,
    ) {
        let mut door = Door::new(self.door.tolerance, [start, self.last().y]);
        let mut pass = |sample| {
            if let Some(kept) = door.pass(sample) {
                self.points.push(point(kept));
            }
        };
        within.for_each(&mut pass);
        pass(end);
    }

    /// Adds a point at which a new leg begins.
    #[inline]
    pub fn corner(&mut self, point: DVec3) {
        self.points.push(point);
        self.door = Door::new(self.door.tolerance, [0.0, point.y]);
        self.leg = [point; 2];
    }

    /// Passes over a point of the surface.
    #[inline]
    pub fn pass(&mut self, point: DVec3) {
        // Along a straight leg, this is in proportion to the true distance.
        let along = (point.xz() - self.leg[0].xz()).abs().element_sum();
        if self.door.pass([along + 1.0, point.y]).is_some() {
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
    pub fn finish(mut self) -> (Vec<DVec3>, List<LinkStep>) {
        if let [only] = self.points[..] {
            self.points.push(only);
        }

        (self.points, self.links)
    }
}
