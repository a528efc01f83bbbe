//! Polygons with holes, and the planes that they lie in.

use glam::{DVec2, DVec3, IVec2};
use roomway_geometry::Arrange;

use crate::grid::Grid;

/// A plane, with two axes in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub origin: DVec3,
    pub axes: [DVec3; 2],
    pub normal: DVec3,
}

impl Plane {
    /// One whose axes are x and z.
    pub fn level(height: f64) -> Self {
        Self { origin: DVec3::Y * height, axes: [DVec3::X, DVec3::Z], normal: DVec3::Y }
    }

    /// One whose second axis points up. Its front is on the side of `along.perp()`.
    pub fn upright(origin: DVec3, along: DVec2) -> Self {
        Self { origin, axes: [raised(along, 0.0), DVec3::Y], normal: raised(along.perp(), 0.0) }
    }

    pub fn is_level(&self) -> bool {
        self.axes[1] == DVec3::Z
    }

    pub fn point(&self, at: DVec2) -> DVec3 {
        self.origin + self.axes[0] * at.x + self.axes[1] * at.y
    }

    pub fn project(&self, point: DVec3) -> DVec2 {
        self.axes.map(|axis| axis.dot(point - self.origin)).into()
    }

    /// How far in front of it a point is.
    pub fn offset(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.origin)
    }
}

/// A point of the plan, at a height.
pub fn raised(at: DVec2, height: f64) -> DVec3 {
    DVec3::new(at.x, height, at.y)
}

/// What lies within an odd number of some rings. The first is the outer one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Region {
    rings: Vec<Vec<DVec2>>,
    bounds: [DVec2; 2],
}

/// Squares over part of a plane.
pub struct Raster {
    /// The first square, counted from the plane's origin.
    pub corner: IVec2,
    pub step: f64,
    pub squares: Grid<bool>,
}

impl Raster {
    /// Some squares, with a border of so many.
    pub fn of(all: &[IVec2], border: i32, step: f64) -> Self {
        let [low, high] = all
            .iter()
            .fold([IVec2::MAX, IVec2::MIN], |[low, high], &at| [low.min(at), high.max(at)]);
        let mut squares = Grid::new(high - low + 1 + 2 * border, false);
        all.iter().for_each(|&at| squares[at - low + border] = true);
        Self { corner: low - border, step, squares }
    }

    pub fn centre(&self, square: IVec2) -> DVec2 {
        ((self.corner + square).as_dvec2() + 0.5) * self.step
    }

    pub fn square_of(&self, point: DVec2) -> IVec2 {
        (point / self.step).floor().as_ivec2() - self.corner
    }

    /// Among the true squares that lie about as deep within the rest as any, the most central.
    pub fn middle(&self) -> Option<IVec2> {
        let depths = self.squares.depths();
        let deepest = depths.values.iter().copied().max().filter(|&depth| depth > 0)?;
        let deep = Vec::from_iter(depths.map(|depth| depth >= deepest - deepest / 8).marked());
        let mean = deep.iter().map(|at| at.as_dvec2()).sum::<DVec2>() / deep.len() as f64;
        least_by(deep, |at| at.as_dvec2().distance_squared(mean))
    }
}

impl Region {
    pub fn new(rings: Vec<Vec<DVec2>>) -> Self {
        Self { bounds: bounds(rings.iter().flatten().copied()), rings }
    }

    pub fn rectangle(low: DVec2, high: DVec2) -> Self {
        Self::new(vec![vec![low, low.with_x(high.x), high, high.with_x(low.x)]])
    }

    pub fn rings(&self) -> &[Vec<DVec2>] {
        &self.rings
    }

    pub fn bounds(&self) -> [DVec2; 2] {
        self.bounds
    }

    pub fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.rings.iter().flat_map(|ring| edges(ring))
    }

    pub fn area(&self) -> f64 {
        let mut areas = self.rings.iter().map(|ring| signed_area(ring).abs());
        (areas.next().unwrap_or(0.0) - areas.sum::<f64>()).max(0.0)
    }

    pub fn contains(&self, point: DVec2) -> bool {
        let crossings = || self.edges().filter_map(|edge| crossing(edge, point.y));
        self.is_near(point, 0.0) && crossings().filter(|&x| x > point.x).count() % 2 == 1
    }

    /// Whether a point is within so much of the box around it.
    pub fn is_near(&self, point: DVec2, within: f64) -> bool {
        (point.cmpge(self.bounds[0] - within) & point.cmple(self.bounds[1] + within)).all()
    }

    /// Its nearest point to another.
    pub fn nearest(&self, point: DVec2) -> DVec2 {
        if self.contains(point) {
            return point;
        }
        let on_edges = self.edges().map(|edge| nearest_on(edge, point));
        least_by(on_edges, |at| at.distance_squared(point)).unwrap_or(point)
    }

    /// The same in axes whose first is `along`.
    pub fn turned(&self, along: DVec2) -> Self {
        let turn = |at: &DVec2| DVec2::new(along.dot(*at), along.perp_dot(*at));
        Self::new(self.rings.iter().map(|ring| ring.iter().map(turn).collect()).collect())
    }

    /// The squares whose middles it holds, with a false border.
    pub fn raster(&self, step: f64) -> Raster {
        let [low, high] = self.bounds.map(|corner| (corner / step).floor().as_ivec2());
        let mut raster =
            Raster { corner: low - 1, step, squares: Grid::new(high - low + 3, false) };
        self.paint(&mut raster, true);
        raster
    }

    /// Sets the squares whose middles it holds.
    pub fn paint(&self, Raster { corner, step, squares }: &mut Raster, value: bool) {
        let first_past = |at: f64| (at / *step - 0.5).ceil() as i32;
        let mut crossings = Vec::new();
        for edge @ [a, b] in self.edges() {
            let rows = first_past(a.y.min(b.y))..first_past(a.y.max(b.y));
            for row in rows.start.max(corner.y)..rows.end.min(corner.y + squares.size.y) {
                let share = ((f64::from(row) + 0.5) * *step - a.y) / (b.y - a.y);
                let x = first_past(edge[0].lerp(edge[1], share).x).saturating_sub(corner.x);
                crossings
                    .push((row - corner.y) * (squares.size.x + 1) + x.clamp(0, squares.size.x));
            }
        }
        crossings.arrange();
        for &[from, to] in crossings.as_chunks().0 {
            let row = from / (squares.size.x + 1);
            squares.values[(from - row) as usize..(to - row) as usize].fill(value);
        }
    }
}

fn edges(ring: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> {
    ring.iter().zip(ring.iter().skip(1).chain(ring.first())).map(|(&a, &b)| [a, b])
}

fn crossing([a, b]: [DVec2; 2], y: f64) -> Option<f64> {
    ((a.y > y) != (b.y > y)).then(|| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y))
}

pub fn signed_area(ring: &[DVec2]) -> f64 {
    edges(ring).map(|[a, b]| (a - ring[0]).perp_dot(b - ring[0])).sum::<f64>() / 2.0
}

pub fn nearest_on([a, b]: [DVec2; 2], point: DVec2) -> DVec2 {
    let share = (point - a).dot(b - a) / a.distance_squared(b).max(f64::MIN_POSITIVE);
    a.lerp(b, share.clamp(0.0, 1.0))
}

/// The least and the greatest corner of the box around some points.
pub fn bounds(points: impl IntoIterator<Item = DVec2>) -> [DVec2; 2] {
    let boxes = points.into_iter().map(|at| [at; 2]);
    boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
}

/// The first item with the least key.
pub fn least_by<T>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> f64) -> Option<T> {
    let keyed = items.into_iter().map(|item| (key(&item), item));
    keyed.reduce(|best, next| if next.0 < best.0 { next } else { best }).map(|best| best.1)
}

/// The value below which a share of some lie.
pub fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> Option<f32> {
    let mut values = Vec::from_iter(values);
    let rank = (values.len().checked_sub(1)? as f32 * share).round() as usize;
    let rank = rank.min(values.len() - 1);
    Some(*values.ranked_by(rank, f32::total_cmp))
}

pub fn median(values: impl IntoIterator<Item = f32>) -> Option<f32> {
    quantile(values, 0.5)
}
