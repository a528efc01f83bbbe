//! A frame shrunk to a few thousand points.

use glam::DVec3;
use roomway_geometry::{Pose, PoseMath};

use crate::{DepthFrame, MIN_DEPTH};

/// About this many points span the image's width.
const WIDTH: u32 = 80;
/// A normal is taken across this many points to each side, some 10 cm at 2 m.
const NORMAL_REACH: usize = 2;
/// How far a point may lie off the line between its neighbours, as a share of their distance.
const FLATNESS: f64 = 0.15;

/// A coarse grid of a frame's depths, with its pose.
#[derive(Clone, Debug)]
pub struct Thumbnail {
    pub(super) pose: Pose,
    size: [usize; 2],
    /// `[fx, fy, cx, cy]` in the grid's coordinates.
    camera: [f64; 4],
    /// In metres; zero where there is none in range.
    depths: Vec<f64>,
}

impl Thumbnail {
    /// Keeps the depths up to `max_depth` metres.
    pub fn new(frame: &DepthFrame, max_depth: f64) -> Self {
        let (width, height) = (frame.intrinsics().width(), frame.intrinsics().height());
        let stride = (width / WIDTH).max(1) as usize;
        let rows = frame.depth().chunks_exact(width as usize).step_by(stride);
        let depths = rows.flat_map(|row| row.iter().step_by(stride)).map(|&raw| {
            let depth = f64::from(raw) / frame.depth_scale();
            if (MIN_DEPTH..=max_depth).contains(&depth) { depth } else { 0.0 }
        });
        Self {
            pose: *frame.pose(),
            size: [width, height].map(|side| (side as usize).div_ceil(stride)),
            camera: frame.intrinsics().parameters().map(|value| value / stride as f64),
            depths: depths.collect(),
        }
    }

    /// The same thumbnail with another pose.
    #[must_use]
    pub fn with_pose(self, pose: Pose) -> Self {
        Self { pose, ..self }
    }

    fn point(&self, x: usize, y: usize) -> Option<DVec3> {
        let ([fx, fy, cx, cy], depth) = (self.camera, self.depths[y * self.size[0] + x]);
        (depth > 0.0).then(|| DVec3::new((x as f64 - cx) / fx, (y as f64 - cy) / fy, 1.0) * depth)
    }

    /// Every point, in camera space.
    pub(super) fn points(&self) -> impl Iterator<Item = DVec3> {
        (0..self.depths.len()).filter_map(|i| self.point(i % self.size[0], i / self.size[0]))
    }

    /// The depth measured along the ray through a point in camera space.
    pub(super) fn depth_toward(&self, point: DVec3) -> Option<f64> {
        let [fx, fy, cx, cy] = self.camera;
        let (x, y) = (point.x / point.z * fx + cx + 0.5, point.y / point.z * fy + cy + 0.5);
        let inside =
            (0.0..self.size[0] as f64).contains(&x) && (0.0..self.size[1] as f64).contains(&y);
        (point.z > 0.0 && inside).then(|| self.point(x as usize, y as usize))?.map(|seen| seen.z)
    }

    /// The points on flat surfaces, each with its normal toward the camera, in world space.
    pub(super) fn facets(&self) -> impl Iterator<Item = (DVec3, DVec3)> {
        let (rotation, position) = self.pose.parts();
        let inner = |side: usize| (NORMAL_REACH..side.saturating_sub(NORMAL_REACH)).step_by(2);
        let grid = inner(self.size[1]).flat_map(move |y| inner(self.size[0]).map(move |x| (x, y)));
        grid.filter_map(move |(x, y)| {
            let centre = self.point(x, y)?;
            let tangent = |dx: usize, dy: usize| {
                let (before, after) = (self.point(x - dx, y - dy)?, self.point(x + dx, y + dy)?);
                let along = after - before;
                let bend = (centre - before).reject_from(along).length();
                (bend < FLATNESS * along.length()).then_some(along)
            };
            let normal =
                tangent(0, NORMAL_REACH)?.cross(tangent(NORMAL_REACH, 0)?).try_normalize()?;
            // Across a depth edge the three points lie along the ray, which also looks straight.
            let believed = normal.dot(centre.normalize()) < -0.15;
            believed.then(|| (rotation * centre + position, rotation * normal))
        })
    }
}
