//! A few points and a tiny depth image of a view: enough to tell what two cameras both see.

use glam::{DMat3, Vec3};
use roomway_geometry::{Pose, PoseMath};

use super::view::{Depths, Points};
use crate::{MIN_DEPTH, rigid::Pivot};

/// A bit for each of a sketch's probes.
pub type Probes = u128;

/// A point that lies this far behind what a camera saw, in metres, is hidden from it.
const HIDDEN: f32 = 0.3;
/// A camera that is this many times farther from a point than another has seen too little of it.
const FARTHER: f32 = 1.6;
/// A point lies on a surface within this many metres and this share of its depth.
const ON: [f32; 2] = [0.08, 0.03];
/// The most points that may stand in free space, for each that lies on a surface.
const MOST_CONFLICT: f64 = 0.05;

#[derive(Clone, Debug)]
pub struct Sketch {
    pub pivot: Pivot,
    depths: Depths,
    /// Points spread over the image, each with its normal.
    probes: Vec<[Vec3; 2]>,
}

/// How many points lie on another view's surfaces, and how many in the space that it saw through.
#[derive(Clone, Copy, Debug, Default)]
pub struct Testimony {
    support: u32,
    conflict: u32,
}

impl Testimony {
    pub fn is_for(self) -> bool {
        f64::from(self.conflict) < MOST_CONFLICT * f64::from(self.support)
    }

    /// Views that share nothing are neither for nor against.
    pub fn is_against(self) -> bool {
        self.conflict > 0 && !self.is_for()
    }
}

impl Sketch {
    /// From a view's coarsest level.
    pub fn new(depths: Depths, points: &Points, pivot: Pivot) -> Self {
        let count = points.count.min(Probes::BITS as usize);
        let probes = (0..count).map(|i| points.get((2 * i + 1) * points.count / (2 * count)));
        Self { pivot, depths, probes: probes.collect() }
    }

    /// The share of the view that some probes stand for.
    pub fn share(&self, probes: Probes) -> f64 {
        f64::from(probes.count_ones()) / self.probes.len().max(1) as f64
    }

    /// The probes that another camera has seen. `into` leads from this camera's space into that one's.
    pub fn seen_by(&self, other: &Self, into: &Pose) -> Probes {
        self.sightings(other, into).fold(0, |seen, (number, depth, [_, farthest], is_facing)| {
            let is_near = depth < FARTHER * self.probes[number][0].z;
            seen | Probes::from(is_facing && is_near && depth < farthest + HIDDEN) << number
        })
    }

    /// Adds what another camera says of this one's probes.
    pub fn hear(&self, other: &Self, into: &Pose, testimony: &mut Testimony) {
        for (_, depth, [nearest, farthest], is_facing) in self.sightings(other, into) {
            let slack = ON[0] + ON[1] * depth;
            testimony.conflict += u32::from(depth < nearest - slack);
            testimony.support +=
                u32::from(is_facing && (nearest - slack..farthest + slack).contains(&depth));
        }
    }

    /// Each probe that falls on another's image: its number, its depth there, the range of the depths
    /// around it, and whether it faces that camera.
    fn sightings(
        &self,
        other: &Self,
        into: &Pose,
    ) -> impl Iterator<Item = (usize, f32, [f32; 2], bool)> {
        let (axes, shift) = (DMat3::from_quat(into.parts().0).as_mat3(), into.parts().1.as_vec3());
        let Depths { lens, values } = &other.depths;
        self.probes.iter().enumerate().filter_map(move |(number, &[point, normal])| {
            let point = axes * point + shift;
            let [x, y] = [0, 1].map(|i| point[i] / point.z * lens.focal[i] + lens.centre[i]);
            let [width, height] = lens.size.map(|side| side as f32 - 1.0);
            if !(point.z > MIN_DEPTH as f32 && x >= 0.0 && y >= 0.0 && x < width && y < height) {
                return None;
            }
            let first = y as usize * lens.size[0] + x as usize;
            let around = [0, 1, lens.size[0], lens.size[0] + 1].map(|by| values[first + by]);
            let range = [f32::min, f32::max].map(|pick| around.into_iter().fold(around[0], pick));
            (range[1] > 0.0).then(|| (number, point.z, range, (axes * normal).dot(point) < 0.0))
        })
    }

    /// How unlike two views look. A pixel that only one of them has counts as the greatest difference.
    pub fn difference(&self, other: &Self) -> f32 {
        let pairs = self.depths.values.iter().zip(&other.depths.values);
        pairs.map(|(a, b)| ((a - b).abs() / (a + b + 0.01)).min(0.15)).sum()
    }

    /// The camera and what it sees, in its own space.
    pub fn extent(&self) -> impl Iterator<Item = Vec3> {
        let Depths { lens, values } = &self.depths;
        let pixels = values.iter().enumerate();
        pixels
            .map(|(at, depth)| lens.ray(at % lens.size[0], at / lens.size[0]) * *depth)
            .chain([Vec3::ZERO])
    }
}
