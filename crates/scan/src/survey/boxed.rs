//! A shape's facets in the box that is square with its walls, and marks on the plan of that box.

use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};
use roomway_geometry::Basis;

use super::{gravity::Facet, shape::trimmed};

/// The cosines, with up, of a level facet's normal and of an upright one's.
const LEVEL: f64 = 0.9;
pub const UPRIGHT: f64 = 0.2;
/// The share of the height, at the bottom and at the top, that holds the floor and the ceiling.
const OUTERMOST: f64 = 0.12;

/// A facet in the box around them all.
pub struct Boxed {
    /// From the box's least corner.
    pub plan: DVec2,
    /// From 0 to 1.
    pub height: f64,
    /// Its normal, seen from above.
    pub facing: DVec2,
    pub is_level: bool,
}

impl Boxed {
    /// How far it is from the bottom or the top, whichever is nearer, as a share of the height.
    pub fn depth(&self) -> f64 {
        self.height.min(1.0 - self.height)
    }

    /// Which of those that is: 0 or 1.
    pub fn end(&self) -> usize {
        usize::from(self.height > 0.5)
    }

    pub fn is_outermost(&self) -> bool {
        self.depth() < OUTERMOST
    }

    pub fn is_floor(&self) -> bool {
        self.is_level && self.height < OUTERMOST
    }

    pub fn is_ceiling(&self) -> bool {
        self.is_level && self.height > 1.0 - OUTERMOST
    }
}

/// The share of all facets that pass a test.
pub fn share(all: &[Boxed], test: &dyn Fn(&Boxed) -> bool) -> f64 {
    all.iter().filter(|facet| test(facet)).count() as f64 / all.len().max(1) as f64
}

/// The facets in the box, and its size.
pub fn boxed(facets: &[Facet], up: DVec3) -> (Vec<Boxed>, DVec3) {
    let axes = Basis::new(up, DVec3::ZERO).axes.transpose();
    let normals = facets.iter().map(|&(_, normal)| axes * normal);
    // Four times a wall's angle is the same for all four walls of a room.
    let fourfold = normals.clone().filter(|normal| normal.y.abs() < UPRIGHT).map(|normal| {
        let twice = normal.xz().rotate(normal.xz());
        twice.rotate(twice)
    });
    let sum: DVec2 = fourfold.sum();
    let turn = DVec2::from_angle(-libm::atan2(sum.y, sum.x) / 4.0);
    let places = Vec::from_iter(facets.iter().map(|&(point, _)| {
        let at = axes * point;
        let plan = turn.rotate(at.xz());
        DVec3::new(plan.x, at.y, plan.y)
    }));
    let ranges = [0, 1, 2].map(|axis| trimmed(places.iter().map(|at| at[axis]).collect()));
    let [low, high] = [0, 1].map(|end| DVec3::from(ranges.map(|range| range[end])));
    let size = (high - low).max(DVec3::splat(1e-9));
    let all = places.iter().zip(normals).map(|(&at, normal)| {
        let (at, facing) = ((at - low).clamp(DVec3::ZERO, size), turn.rotate(normal.xz()));
        Boxed { plan: at.xz(), height: at.y / size.y, facing, is_level: normal.y.abs() > LEVEL }
    });
    (all.collect(), size)
}

/// A byte of marks for each square of the plan.
pub struct Squares {
    pub side: f64,
    /// The last square along each axis. It takes in what is left over, where a sliver would be mostly empty.
    last: UVec2,
    marks: Vec<u8>,
}

impl Squares {
    pub fn new(plan: DVec2, side: f64, all: &[Boxed], mark: &dyn Fn(&Boxed) -> u8) -> Self {
        let side = side.max(plan.max_element() / 200.0);
        let last = (plan / side - 0.5).as_uvec2();
        let marks = vec![0; (last + 1).element_product() as usize];
        let mut squares = Self { side, last, marks };
        for facet in all {
            let index = squares.index(facet.plan);
            squares.marks[index] |= mark(facet);
        }
        squares
    }

    fn index(&self, at: DVec2) -> usize {
        let square = (at / self.side).as_uvec2().min(self.last);
        (square.y * (self.last.x + 1) + square.x) as usize
    }

    /// The marks at a point, or at the nearest within the plan.
    pub fn at(&self, at: DVec2) -> u8 {
        self.marks[self.index(at)]
    }

    /// The marks of so many squares after a point, along a unit vector.
    pub fn along(&self, from: DVec2, way: DVec2, count: u8) -> impl Iterator<Item = u8> {
        (1..=count).map(move |steps| self.at(from + way * self.side * f64::from(steps)))
    }
}
