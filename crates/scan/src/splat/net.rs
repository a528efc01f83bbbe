//! A surface net round the solid voxels of a density.
//!
//! The net first lies where the blurred paint fades out, a voxel or two from the true surface. So each
//! vertex is then pulled in: onto the middle of a sheet, or to where a sheet ends.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{IVec3, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::density::{BLOCK, CORNERS, Density, MARGIN, STRIDES, index};

/// The voxels between the samples of the density along a vertex's normal, and their number.
const STEP: f32 = 0.5;
const SAMPLES: usize = 13;
/// A sheet has been crossed where the density falls to this share of its peak.
const CROSSED: f32 = 0.75;
/// The voxels from where a thin sheet has half its peak to just before its middle.
const HALF_WIDTH: f32 = 0.9;
/// The voxels by which joining cubes pulls the edge of a sheet back, and what a cube that finds the edge
/// counts for among those that it joins.
const RIM: f32 = 0.15;
const RIM_WEIGHT: f32 = 8.0;
/// A sheet is thin if, so many voxels to either side, the density has under the first share of its peak;
/// and not if over the second.
const ASIDE: f32 = 2.0;
const THIN: [f32; 2] = [0.08, 0.2];
/// The cubes along a block that have vertices: its own, and those just before it.
const CUBES: i32 = BLOCK + 1;

/// A vertex stands for the cubes that face one way, in a group of two cubes along each axis.
pub type Key = (IVec3, u8);

/// Sums over a vertex's cubes.
#[derive(Clone, Copy)]
pub struct Vertex {
    pub key: Key,
    /// In voxels from the corner of its group, each times its weight, and then the weight.
    pub place: Vec4,
    pub inward: Vec3,
    /// The most density behind any of them.
    pub peak: f32,
    pub colour: Vec4,
}

/// The net in one block.
#[derive(Default)]
pub struct Part {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    numbers: FxHashMap<Key, u32>,
}

impl Part {
    pub fn new(density: &Density, solid: f32) -> Self {
        let mut part = Self::default();
        let mut vertices = vec![u32::MAX; (CUBES * CUBES * CUBES) as usize];
        for (y, z) in (0..BLOCK).flat_map(|z| (0..BLOCK).map(move |y| (y, z))) {
            let start = index(IVec3::new(0, y, z) + MARGIN);
            let solids = |offset: usize| {
                let row = density.values[start + offset..][..BLOCK as usize].iter().enumerate();
                row.fold(0u64, |bits, (x, &value)| bits | u64::from(value > solid) << x)
            };
            let own = solids(0);
            for (axis, stride) in STRIDES.into_iter().enumerate() {
                let [u, v] = [1, 2].map(|next| IVec3::AXES[(axis + next) % 3]);
                let mut crossings = own ^ solids(stride);
                while crossings != 0 {
                    let at = IVec3::new(crossings.trailing_zeros() as i32, y, z);
                    crossings &= crossings - 1;
                    let mut quad = [at - u - v, at - v, at, at - u].map(|cube| {
                        let slot = (cube + 1).dot(IVec3::new(1, CUBES, CUBES * CUBES)) as usize;
                        if vertices[slot] == u32::MAX {
                            vertices[slot] = part.add_cube(density, solid, cube + MARGIN);
                        }
                        vertices[slot]
                    });
                    if own >> at.x & 1 == 0 {
                        quad.reverse();
                    }
                    let halves = [[quad[0], quad[1], quad[2]], [quad[0], quad[2], quad[3]]];
                    part.triangles
                        .extend(halves.into_iter().filter(|[a, b, c]| a != b && b != c && c != a));
                }
            }
        }
        part
    }

    /// Gives the number of the vertex that it joins.
    fn add_cube(&mut self, density: &Density, solid: f32, cube: IVec3) -> u32 {
        let values = CORNERS.map(|offset| density.values[index(cube) + offset] - solid);
        let (mut sum, mut count, mut inward) = (Vec3::ZERO, 0.0, Vec3::ZERO);
        for axis in 0..3 {
            for corner in (0..8usize).filter(|corner| corner >> axis & 1 == 0) {
                let [from, to] = [values[corner], values[corner | 1 << axis]];
                inward[axis] += to - from;
                if (from > 0.0) != (to > 0.0) {
                    sum += Vec3::from([0, 1, 2].map(|axis| (corner >> axis & 1) as f32));
                    sum[axis] += from / (from - to);
                    count += 1.0;
                }
            }
        }
        let (start, inward) = (cube.as_vec3() + sum / count, inward.normalize_or_zero());
        let Pull { depth, crossed, peak } = Pull::new(density, start, inward);
        let at = start + inward * depth;
        let (group, axis) = ((cube + density.first) >> 1, inward.abs().max_position());
        let key = (group, 2 * axis as u8 + u8::from(inward[axis] > 0.0));
        let number = *self.numbers.entry(key).or_insert_with(|| {
            self.vertices.push(Vertex {
                key,
                place: Vec4::ZERO,
                inward: Vec3::ZERO,
                peak: 0.0,
                colour: Vec4::ZERO,
            });
            self.vertices.len() as u32 - 1
        });
        let vertex = &mut self.vertices[number as usize];
        vertex.place += (at + (density.first - 2 * group).as_vec3()).extend(1.0)
            * (RIM_WEIGHT - (RIM_WEIGHT - 1.0) * crossed)
            * peak;
        vertex.peak = vertex.peak.max(peak);
        vertex.inward += inward;
        vertex.colour += density.colour(at);
        number
    }
}

/// What lies along a line into the paint.
struct Pull {
    /// How far the true surface is.
    depth: f32,
    /// From 0 to 1, how plainly the line crosses a sheet.
    crossed: f32,
    peak: f32,
}

impl Pull {
    fn new(density: &Density, start: Vec3, inward: Vec3) -> Self {
        let (mut seen, mut peak, mut last) = ([0.0; SAMPLES], 1e-12f32, 0.0);
        for (sample, value) in seen.iter_mut().enumerate() {
            last = density.at(start + inward * (sample as f32 * STEP));
            (*value, peak) = (last, peak.max(last));
            if last < CROSSED * peak {
                break;
            }
        }
        let top = seen.iter().position(|&value| value == peak).unwrap_or(0) as f32;
        let half = match seen.iter().position(|&value| value >= peak / 2.0) {
            None | Some(0) => 0.0,
            Some(at) => at as f32 - (seen[at] - peak / 2.0) / (seen[at] - seen[at - 1]),
        };
        // A line runs along a sheet, whose edge is at half, if the density does not fall again, or if it
        // does fall to both sides.
        let falls = (1.0 - last / peak) / (1.0 - CROSSED);
        let beside = thinnest(density, start + inward * (half * STEP + 1.0), inward) / peak;
        let crossed = falls.min((beside - THIN[0]) / (THIN[1] - THIN[0])).clamp(0.0, 1.0);
        let depth = (half * STEP - RIM + crossed * (HALF_WIDTH + RIM)).min((top + 0.5) * STEP);
        Self { depth, crossed, peak }
    }
}

/// The density beside a point on a line, in the direction in which there is least on both sides.
fn thinnest(density: &Density, at: Vec3, along: Vec3) -> f32 {
    let (u, v) = along.try_normalize().unwrap_or(Vec3::X).any_orthonormal_pair();
    let sides = [u, v, (u + v) * FRAC_1_SQRT_2, (u - v) * FRAC_1_SQRT_2].map(|side| side * ASIDE);
    sides
        .into_iter()
        .map(|side| density.at(at + side).max(density.at(at - side)))
        .fold(f32::MAX, f32::min)
}
