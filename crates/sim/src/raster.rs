//! The nearest triangle at every pixel, by a two-sided z-buffer.
//!
//! Edges are planes through the eye (Olano and Greer, 1997), so corners behind the camera need no
//! special case. Two triangles derive the same plane from the edge they share: there are no cracks.

use glam::{DMat3, DVec3, Vec3};
use roomway_geometry::{Mesh, Pose, PoseMath};
use roomway_scan::Intrinsics;

/// The depth of the near plane, in metres.
const NEAR: f64 = 0.02;

/// How far a triangle reaches past its edges, in pixels, so that rounding opens no T-junction.
const OVERLAP: f64 = 1e-6;

/// A mesh as an ideal camera sees it, row by row.
pub(crate) struct Raster {
    /// One over the depth, or 0 where the pixel sees nothing.
    pub nearness: Vec<f32>,
    /// The triangle that each pixel sees; meaningless where it sees nothing.
    pub triangle: Vec<u32>,
    /// For each drawn triangle, the distance of its plane from the eye.
    pub plane_distance: Vec<f32>,
    /// 0, 1, 2 and so on for one row; a counter's overflow check would keep its loop scalar.
    steps: Vec<f32>,
    width: usize,
    height: usize,
}

impl Raster {
    pub fn new(mesh: &Mesh, intrinsics: &Intrinsics, pose: &Pose) -> Self {
        let (width, height) = (intrinsics.width() as usize, intrinsics.height() as usize);
        let mut raster = Self {
            nearness: vec![0.0; width * height],
            triangle: vec![0; width * height],
            plane_distance: vec![0.0; mesh.triangles.len()],
            steps: (0..width).map(|step| step as f32).collect(),
            width,
            height,
        };
        let [fx, fy, cx, cy] = intrinsics.parameters();
        let lens = DMat3::from_cols(DVec3::X * fx, DVec3::Y * fy, DVec3::new(cx, cy, 1.0));
        let (rotation, eye) = pose.parts();
        let projection = lens * DMat3::from_quat(rotation.conjugate());
        let eye = eye - DVec3::from(mesh.origin);
        let project = |&position| projection * (Vec3::from(position).as_dvec3() - eye);
        let projected: Vec<DVec3> = mesh.positions.iter().map(project).collect();
        let outside: Vec<u8> = projected.iter().map(|&point| raster.outside(point)).collect();

        for (index, triangle) in mesh.triangles.iter().enumerate() {
            if triangle.iter().fold(!0, |all, &corner| all & outside[corner as usize]) != 0 {
                continue;
            }
            if let Some(plane) = raster.draw(triangle.map(|i| projected[i as usize]), index as u32)
            {
                raster.plane_distance[index] = (lens.transpose() * plane).length_recip() as f32;
            }
        }
        raster
    }

    /// A bit for each plane of the frustum that a point in homogeneous pixels lies beyond.
    fn outside(&self, DVec3 { x, y, z }: DVec3) -> u8 {
        [z < NEAR, x < -z, y < -z, x > z * self.width as f64, y > z * self.height as f64]
            .into_iter()
            .fold(0, |bits, beyond| bits << 1 | u8::from(beyond))
    }

    /// Draws a triangle and gives its nearness as a function of (x, y, 1), unless it is edge-on.
    fn draw(&mut self, [a, b, c]: [DVec3; 3], index: u32) -> Option<DVec3> {
        let volume = a.dot((b - a).cross(c - a));
        let plane = (b - a).cross(c - a) / volume;
        if !plane.is_finite() {
            return None;
        }
        let [ab, bc, ca] = [a.cross(b), b.cross(c), c.cross(a)].map(|edge| edge * volume.signum());
        let limits = [ab, bc, ca, DVec3::Z / NEAR - plane].map(Limit::new);
        let [top, bottom] = row_extent([a, b, c]);
        for row in pixels_between(top, bottom, self.height) {
            let y = row as f64;
            let everything = [0.0, self.width as f64];
            let [left, right] = limits.iter().fold(everything, |span, limit| limit.cut(span, y));
            let columns = pixels_between(left, right, self.width);
            let first = (plane.x * columns.start as f64 + plane.y * y + plane.z) as f32;
            let span = row * self.width + columns.start..row * self.width + columns.end;
            let pixels = self.nearness[span.clone()].iter_mut().zip(&mut self.triangle[span]);
            for ((held, triangle), step) in pixels.zip(&self.steps) {
                // Masks rather than a branch, so that the loop is vectorised.
                let nearness = first + plane.x as f32 * step;
                let nearer = u32::from(nearness > *held).wrapping_neg();
                *triangle = (index & nearer) | (*triangle & !nearer);
                *held = f32::from_bits((nearness.to_bits() & nearer) | (held.to_bits() & !nearer));
            }
        }
        Some(plane)
    }
}

/// A half-plane of the image, solved for x.
struct Limit {
    line: DVec3,
    slope: f64,
    intercept: f64,
}

impl Limit {
    /// The pixels for which `line` times (x, y, 1) is not negative.
    fn new(line: DVec3) -> Self {
        Self { line, slope: -line.y / line.x, intercept: -line.z / line.x }
    }

    /// What is left of a span of row `y`.
    fn cut(&self, [left, right]: [f64; 2], y: f64) -> [f64; 2] {
        let x = self.slope * y + self.intercept;
        // Solving an almost level edge for x loses all precision, so it keeps or drops whole rows.
        if self.line.x.abs() <= 1e-11 * self.line.y.abs() {
            let inside = self.line.y * y + self.line.z >= -OVERLAP * self.line.y.abs();
            if inside { [left, right] } else { [left, -1.0] }
        } else if self.line.x > 0.0 {
            [if x > left { x } else { left }, right]
        } else {
            [left, if x < right { x } else { right }]
        }
    }
}

/// The least and greatest y of the part of a triangle that is beyond the near plane.
fn row_extent(corners: [DVec3; 3]) -> [f64; 2] {
    let mut extent = [f64::INFINITY, f64::NEG_INFINITY];
    let mut include = |y: f64| extent = [extent[0].min(y), extent[1].max(y)];
    for (i, from) in corners.iter().enumerate() {
        let to = corners[(i + 1) % 3];
        if from.z >= NEAR {
            include(from.y / from.z);
        }
        if (from.z >= NEAR) != (to.z >= NEAR) {
            include(from.lerp(to, (NEAR - from.z) / (to.z - from.z)).y / NEAR);
        }
    }
    extent
}

/// The whole numbers in `low..=high` that are below `count`.
fn pixels_between(low: f64, high: f64, count: usize) -> std::ops::Range<usize> {
    // The casts round down and turn negative numbers into 0.
    let end = ((high + 1.0 + OVERLAP) as u32 as usize).min(count);
    ((low + 1.0 - OVERLAP) as u32 as usize).min(end)..end
}
