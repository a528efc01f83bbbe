//! Things stand on floors, and seldom hang from ceilings.

use glam::{DVec3, Vec3Swizzles};

use super::boxed::{Boxed, Squares, share};

/// Furniture is lower than this, in metres.
const FURNITURE: f64 = 1.2;
/// Beams, bulkheads and fans hang less than so many metres. So what is that near to either end of a closed
/// room, as a bed is too, counts only for this share.
pub const FITTINGS: f64 = 0.65;
const SHALLOW: f64 = 0.1;
/// The surface of a lamp, which may hang lower, in square metres.
const LAMP: f64 = 0.4;
/// A room is bare if less than this share of it is furniture.
const BARE: f64 = 0.03;
/// The least side of a square of its plan, in metres, and the least facets of the floor that one holds.
const SIDE: f64 = 0.22;
const FACETS: f64 = 1.5;

/// A shape in its box.
pub struct Room<'a> {
    pub all: &'a [Boxed],
    pub size: DVec3,
    /// The metres in a unit of the size.
    pub unit: f64,
    /// The share of it that is floor.
    pub floor: f64,
    /// Whether a floor and a ceiling both cover its plan.
    pub is_closed: bool,
}

impl Room<'_> {
    /// The square metres that a facet stands for, if the floor covers the plan.
    pub fn facet_area(&self) -> f64 {
        (self.size.xz() * self.unit).element_product() / (self.floor * self.all.len() as f64)
    }

    /// Its plan, in squares as small as its facets allow.
    pub fn squares(&self, mark: &dyn Fn(&Boxed) -> u8) -> Squares {
        let side = (FACETS * self.facet_area()).sqrt().max(SIDE);
        Squares::new(self.size.xz(), side / self.unit, self.all, mark)
    }

    /// The shares that pass a test and lie within some metres: of the bottom, and of the top.
    fn ends(&self, metres: [f64; 2], test: &dyn Fn(&Boxed) -> bool) -> [f64; 2] {
        let [from, to] = metres.map(|by| by / (self.size.y * self.unit));
        let within = from..to.min(0.5);
        [0.0, 1.0].map(|end: f64| {
            share(self.all, &|facet| within.contains(&(facet.height - end).abs()) && test(facet))
        })
    }

    /// From about -1 to 1: whether the facets that pass a test stand on the floor, rather than hang from the
    /// ceiling. Those within `from` metres of either do not count.
    pub fn lowness(&self, from: f64, test: &dyn Fn(&Boxed) -> bool) -> f64 {
        let lead = |metres: [f64; 2], doubt: f64| {
            let [low, high] = self.ends(metres, test);
            (low - high - (low - high).clamp(-doubt, doubt)) / (low + high + 0.01)
        };
        if !self.is_closed {
            return lead([from, FURNITURE], 0.0);
        }
        let lamp = LAMP / (self.facet_area() * self.all.len() as f64);
        lead([FITTINGS, FURNITURE], lamp) + SHALLOW * lead([from, FITTINGS], lamp)
    }

    /// Whether it is closed, and holds few of the things that pass a test.
    pub fn is_bare(&self, test: &dyn Fn(&Boxed) -> bool) -> bool {
        self.is_closed && self.ends([FITTINGS, FURNITURE], test).iter().sum::<f64>() < BARE
    }
}
