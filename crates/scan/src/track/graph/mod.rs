//! The keyframes of a scan, and the pose graph that ties them together.

mod edge;
mod keyframe;
mod mend;
mod solve;

use std::{cmp::Reverse, collections::BinaryHeap, sync::Arc};

use glam::DVec3;
use roomway_geometry::{Pose, PoseMath};

pub use edge::Edge;
pub use keyframe::{Image, Keyframe};
pub use mend::{Mending, Warp};

use super::sketch::{Probes, Sketch, Testimony};
use crate::{Fusion, Samples, Tsdf};

/// The most keyframes of a set that are asked about another.
const WITNESSES: usize = 16;

/// What a scan keeps to close loops, and to fuse itself again afterwards.
#[derive(Clone, Debug, PartialEq)]
pub struct PoseGraph {
    /// The settings of the scan's TSDF.
    pub fusion: Fusion,
    /// In the order in which they were taken.
    pub keyframes: Vec<Keyframe>,
    /// The measurements between them.
    pub edges: Vec<Arc<Edge>>,
    /// The share of the time between frames that the camera's readout takes.
    pub readout: f32,
    /// What was fused without leaving keyframes, and so cannot move.
    pub fixed: Option<Arc<Tsdf>>,
}

impl PoseGraph {
    /// An empty graph.
    pub fn new(fusion: Fusion) -> Self {
        Self { fusion, keyframes: Vec::new(), edges: Vec::new(), readout: 0.0, fixed: None }
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.keyframes.iter().map(|it| size_of::<Keyframe>() + it.image.bytes()).sum::<usize>()
            + self.edges.len() * size_of::<Edge>()
    }

    /// Takes everything into another space.
    pub fn transform(&mut self, pose: &Pose) {
        for Keyframe { anchor, fused_at, .. } in &mut self.keyframes {
            (*anchor, *fused_at) = (*pose * *anchor, *pose * *fused_at);
        }
    }

    pub(super) fn sketch(&self, number: usize) -> &Sketch {
        self.keyframes[number].image.sketch(&self.fusion)
    }

    /// The middle of what a keyframe sees.
    pub(super) fn centre(&self, number: usize) -> DVec3 {
        self.sketch(number).pivot.moved(&self.keyframes[number].pose()).centre
    }

    /// Those of some keyframes that have seen any of a view, each with what it has seen.
    pub(super) fn covisible(
        &self,
        sketch: &Sketch,
        pose: &Pose,
        among: impl Iterator<Item = usize>,
    ) -> Vec<(usize, Probes)> {
        let own = sketch.pivot.moved(pose);
        let is_near = |&number: &usize| {
            let reach = 2.0 * (own.radius + self.sketch(number).pivot.radius);
            self.centre(number).distance_squared(own.centre) < reach * reach
        };
        let seen = |number: usize| {
            let into = self.keyframes[number].pose().inverse() * *pose;
            (number, sketch.seen_by(self.sketch(number), &into))
        };
        among.filter(is_near).map(seen).filter(|&(_, probes)| probes != 0).collect()
    }

    /// What some keyframes and some of another graph, once those are `moved`, say of each other.
    pub(super) fn hear(
        &self,
        own: &[usize],
        (graph, others): (&Self, &[usize]),
        moved: &Pose,
    ) -> Testimony {
        let [own, others] =
            [own, others].map(|set| set.iter().step_by(set.len().div_ceil(WITNESSES).max(1)));
        let mut testimony = Testimony::default();
        for (&own, &other) in own.flat_map(|own| others.clone().map(move |other| (own, other))) {
            let into =
                self.keyframes[own].pose().inverse() * *moved * graph.keyframes[other].pose();
            graph.sketch(other).hear(self.sketch(own), &into, &mut testimony);
            self.sketch(own).hear(graph.sketch(other), &into.inverse(), &mut testimony);
        }
        testimony
    }

    /// For each keyframe, the most by which it may be off as seen from one, in metres.
    pub(super) fn drifts_from(&self, start: usize) -> Vec<f64> {
        let mut neighbours = vec![Vec::new(); self.keyframes.len()];
        for edge in &self.edges {
            (0..2)
                .for_each(|end| neighbours[edge.ends[end]].push((edge.ends[1 - end], edge.drift)));
        }
        let mut drifts = vec![f64::INFINITY; neighbours.len()];
        // The bits of numbers that are not negative sort as they do.
        let mut open = BinaryHeap::from([Reverse((0f64.to_bits(), start))]);
        while let Some(Reverse((bits, number))) = open.pop() {
            if drifts[number].is_infinite() {
                drifts[number] = f64::from_bits(bits);
                let onward =
                    neighbours[number].iter().filter(|(next, _)| drifts[*next].is_infinite());
                open.extend(
                    onward.map(|&(next, by)| Reverse(((drifts[number] + by).to_bits(), next))),
                );
            }
        }
        drifts
    }

    /// A keyframe as a TSDF with some settings takes it.
    fn samples(&self, number: usize, fusion: &Fusion) -> Samples {
        let keyframe = &self.keyframes[number];
        let skew = keyframe.sweep.times(self.readout);
        Samples::posed(&keyframe.image.frame, &keyframe.pose(), skew, fusion)
    }

    /// A TSDF of the keyframes alone, with voxels no finer than some size.
    pub(super) fn fused(&self, voxel: f64) -> Tsdf {
        let fusion = Fusion { voxel: voxel.max(self.fusion.voxel), ..self.fusion };
        let mut tsdf = Tsdf::new(fusion);
        (0..self.keyframes.len())
            .for_each(|number| drop(tsdf.integrate(&self.samples(number, &fusion))));
        tsdf
    }
}

/// Picks up to `most` keyframes that between them see as much of a view as can be, and tells what they see.
pub(super) fn cover(seen: &[(usize, Probes)], most: usize) -> (Vec<usize>, Probes) {
    let (mut chosen, mut covered) = (Vec::new(), 0);
    while chosen.len() < most {
        let worth = |&&(number, probes): &&(usize, Probes)| {
            (3 * (probes & !covered).count_ones() + probes.count_ones(), Reverse(number))
        };
        let left = seen.iter().filter(|(number, _)| !chosen.contains(number));
        let Some(&(number, probes)) = left.max_by_key(worth) else { break };
        chosen.push(number);
        covered |= probes;
    }
    (chosen, covered)
}

impl Keyframe {
    /// How far, in metres, what it sees has moved since it was fused.
    fn displacement(&self, sketch: &Sketch) -> f64 {
        let moved = (self.fused_at * self.offset).inverse() * self.pose();
        crate::rigid::length(&sketch.pivot.twist(&moved)).max(moved.parts().1.length())
    }
}
