//! A camera's way through the keyframes: which of them it is fitted to, and when it leaves a new one.
//!
//! It is fitted only to those that few edges part from where it is. Any others may lie wrongly, until
//! a loop is closed with them.

use std::sync::Arc;

use roomway_geometry::{Arrange, Pose, PoseMath};

use super::{
    graph::{Edge, Image, Keyframe, PoseGraph, cover},
    icp::{Icp, Reference},
    loops::{Closer, NEAR},
    references::References,
    search::gap,
    shutter::Bending,
    sketch::Probes,
    view::View,
};
use crate::{DepthFrame, Fusion, Tsdf, tsdf::Lens};

/// The keyframes that a frame is fitted to.
const MODELS: usize = 3;
/// A frame becomes a keyframe if they see less than this share of it.
const COVERED: f64 = 0.9;
/// So it does if less than this share of what they see is still there.
const UNCHANGED: f64 = 0.65;
/// It then takes the place of one from within so many metres or radians, so that time alone adds none.
const SAME_PLACE: f64 = 0.2;
/// The weight of odometry, as a share of the view: without a device's poses, and with them.
const ODOMETRY: [f64; 2] = [0.0001, 0.02];

/// A frame that has been placed, and may be kept.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub frame: &'a DepthFrame,
    pub view: &'a View,
    pub pose: Pose,
    pub bending: Bending,
    /// That of its fit.
    pub agreement: f64,
}

impl<'a> Candidate<'a> {
    /// A frame that is straight, and needs no fit to vouch for it.
    pub fn given(frame: &'a DepthFrame, view: &'a View, pose: Pose) -> Self {
        Self { frame, view, pose, bending: Bending::default(), agreement: 1.0 }
    }
}

#[derive(Clone, Debug)]
pub struct Mapper {
    pub graph: Arc<PoseGraph>,
    /// Whether poses come from a device, which knows gravity and moves smoothly.
    pub is_aided: bool,
    /// The keyframe that the camera is at, and how far each may be off from there.
    here: Option<usize>,
    drifts: Vec<f64>,
    /// How far the camera may have slid since.
    slid: f64,
    /// The keyframe that the last frame became.
    latest: Option<usize>,
    pub references: References,
    pub closer: Closer,
}

impl Mapper {
    pub fn new(graph: Arc<PoseGraph>, is_aided: bool) -> Self {
        let (references, closer) = Default::default();
        Self {
            graph,
            is_aided,
            here: None,
            drifts: Vec::new(),
            slid: 0.0,
            latest: None,
            references,
            closer,
        }
    }

    pub fn empty(fusion: Fusion, is_aided: bool) -> Self {
        Self::new(PoseGraph::new(fusion).into(), is_aided)
    }

    /// Fits frames to voxels for as long as there are no keyframes; later they stay as they are now.
    pub fn start_from(&mut self, tsdf: &Tsdf) -> &mut Self {
        if self.graph.keyframes.is_empty() && tsdf.has_surface() {
            Arc::make_mut(&mut self.graph).fixed = Some(tsdf.clone().into());
        }
        self
    }

    pub fn here(&self) -> Option<usize> {
        self.here
    }

    /// Puts the camera at a keyframe, or else wherever its next frame is found.
    pub fn move_to(&mut self, here: Option<usize>) {
        if here != self.here {
            self.survey_from(here);
        }
    }

    fn survey_from(&mut self, here: Option<usize>) {
        self.here = here;
        self.drifts = here.map_or_else(Vec::new, |here| self.graph.drifts_from(here));
    }

    /// Notes a motion that no view has checked, in metres.
    pub fn slide(&mut self, by: f64) {
        self.slid += by;
    }

    /// The keyframes that cannot have drifted far from where the camera is.
    pub fn near(&self) -> impl Iterator<Item = usize> {
        let is_near = |&number: &usize| self.drifts.get(number).is_none_or(|&drift| drift < NEAR);
        (0..self.graph.keyframes.len()).filter(is_near)
    }

    fn seen(&self, view: &View, pose: &Pose) -> Vec<(usize, Probes)> {
        self.graph.covisible(&view.sketch, pose, self.near())
    }

    /// What a view near some pose is fitted to.
    pub fn models(&mut self, view: &View, pose: Pose) -> Vec<Reference> {
        let (chosen, _) = cover(&self.seen(view, &pose), MODELS);
        let mut models = self.references.of_all(&self.graph, &chosen);
        models
            .extend(self.graph.fixed.iter().map(|tsdf| Reference::rendered(tsdf, view.lens, pose)));
        models
    }

    /// The same for each of many poses around one, with less care.
    pub fn models_around(
        &mut self,
        view: &View,
        pose: Pose,
        seeds: &[Pose],
    ) -> Vec<Vec<Reference>> {
        let wide = Lens { focal: view.lens.focal.map(|focal| focal / 2.0), ..view.lens };
        let fixed = self.graph.fixed.as_ref().map(|tsdf| Reference::rendered(tsdf, wide, pose));
        let (near, _) = cover(&self.seen(view, &pose), 2 * MODELS);
        let models = |seed: &Pose| {
            let seen = self.graph.covisible(&view.sketch, seed, near.iter().copied());
            let mut models = self.references.of_all(&self.graph, &cover(&seen, 1).0);
            models.extend(fixed.clone());
            models
        };
        seeds.iter().map(models).collect()
    }

    /// Of the keyframes within some metres of a pose, the `rank`th most like a view, counting round from 0.
    pub fn like(&self, view: &View, (pose, reach): (Pose, f64), rank: usize) -> Option<usize> {
        let is_near = |&number: &usize| {
            self.graph.keyframes[number].pose().parts().1.distance(pose.parts().1) < reach
        };
        let near = (0..self.graph.keyframes.len()).filter(is_near);
        let mut ranked: Vec<_> = near
            .map(|number| (view.sketch.difference(self.graph.sketch(number)), number))
            .collect();
        ranked.arrange_by(|a, b| a.0.total_cmp(&b.0));
        ranked.get(rank % ranked.len().max(1)).map(|&(_, number)| number)
    }

    /// Moves on to a frame, and makes it a keyframe if it shows something new and may be `kept`.
    pub fn offer(&mut self, candidate: Candidate<'_>, is_kept: bool) {
        let Candidate { view, pose, bending, agreement, .. } = candidate;
        if let Some(latest) = self.latest.take() {
            // Only now is it known how the camera turned after that frame.
            let sweep = &mut Arc::make_mut(&mut self.graph).keyframes[latest].sweep;
            *sweep = sweep.between(bending.own);
        }
        let (chosen, covered) = cover(&self.seen(view, &pose), MODELS);
        let is_new = self.graph.keyframes.is_empty() || view.sketch.share(covered) < COVERED;
        if is_kept && (is_new || agreement < UNCHANGED) {
            let is_beside =
                |&&number: &&usize| gap(&self.graph.keyframes[number].pose(), &pose) < SAME_PLACE;
            self.keep(
                candidate,
                &chosen,
                chosen.first().filter(is_beside).filter(|_| !is_new).copied(),
            );
        } else {
            self.move_to(chosen.first().copied().or(self.here));
        }
    }

    fn keep(&mut self, candidate: Candidate<'_>, models: &[usize], stale: Option<usize>) {
        let Candidate { frame, view, pose, bending, .. } = candidate;
        let references = self.references.of_all(&self.graph, models);
        let graph = Arc::make_mut(&mut self.graph);
        let (image, sweep) = (Image::new(frame, view, &graph.fusion).into(), bending.own);
        let number = stale.unwrap_or(graph.keyframes.len());
        if bending.own != Default::default() {
            graph.readout = bending.share;
        }
        if let Some(keyframe) = graph.keyframes.get_mut(number) {
            (keyframe.offset, keyframe.image, keyframe.sweep) =
                (keyframe.anchor.inverse() * pose, image, sweep);
        } else {
            let is_pinned = graph.fixed.iter().any(|tsdf| {
                Icp::new(view, &[Reference::rendered(tsdf, view.lens, pose)])
                    .check(pose)
                    .is_plausible()
            });
            let offset = Pose::IDENTITY;
            graph.keyframes.push(Keyframe {
                anchor: pose,
                offset,
                fused_at: pose,
                is_pinned,
                sweep,
                image,
            });
            for (&other, reference) in models.iter().zip(&references) {
                let measured = Icp::new(view, std::slice::from_ref(reference))
                    .bent(bending)
                    .measure(pose, 1.0);
                let edge =
                    measured.map(|(_, it)| Edge::new(&graph.keyframes, [other, number], pose, it));
                graph.edges.extend(
                    edge.map(|edge| Arc::new(Edge { drift: edge.drift + self.slid, ..edge })),
                );
            }
            self.tie(self.here.or(models.first().copied()), number);
            self.closer.look_from(number, candidate.agreement);
        }
        self.references.keep(&self.graph, number, view);
        self.latest = Some(number);
        self.move_to(Some(number));
    }

    /// Ties a keyframe by odometry to an earlier one, or else to the nearest.
    fn tie(&mut self, earlier: Option<usize>, number: usize) {
        const POINTS: f64 = 10_000.0;
        let graph = Arc::make_mut(&mut self.graph);
        let distance =
            |&other: &usize| graph.centre(other).distance(graph.centre(number)).to_bits();
        let Some(earlier) = earlier.or_else(|| (0..number).min_by_key(distance)) else { return };
        let (weight, slid) =
            (ODOMETRY[usize::from(self.is_aided)] * POINTS, std::mem::take(&mut self.slid));
        let edge = Edge::odometry(
            &graph.keyframes,
            [earlier, number],
            graph.sketch(number).pivot,
            weight,
            slid,
        );
        graph.edges.push(edge.into());
    }

    /// Takes in the keyframes of frames that were set aside, from a space that `pose` leads out of, and goes
    /// on from where that camera is. Gives what has been added to their numbers.
    pub fn adopt(&mut self, aside: &Self, pose: &Pose) -> usize {
        let (mut other, first) = (PoseGraph::clone(&aside.graph), self.graph.keyframes.len());
        other.transform(pose);
        let graph = Arc::make_mut(&mut self.graph);
        graph.keyframes.append(&mut other.keyframes);
        let renumbered =
            |edge: &Arc<Edge>| Edge { ends: edge.ends.map(|end| first + end), ..Edge::clone(edge) };
        graph.edges.extend(other.edges.iter().map(renumbered).map(Arc::new));
        if let Some(here) = aside.here.map(|here| first + here) {
            let seen = graph.covisible(graph.sketch(here), &graph.keyframes[here].pose(), 0..first);
            let distance =
                |&other: &usize| graph.centre(other).distance(graph.centre(here)).to_bits();
            let earlier = cover(&seen, 1).0.pop().or_else(|| (0..first).min_by_key(distance));
            earlier.inspect(|_| self.tie(earlier, here));
            self.move_to(Some(here));
        }
        first
    }

    /// Does a frame's share of closing loops. Gives the motion of the place where the camera is, if it moved.
    pub fn close_loops(&mut self) -> Option<Pose> {
        let before = self.here.map(|here| self.graph.keyframes[here].anchor);
        if !self.closer.advance(&mut self.graph, &mut self.references, self.is_aided) {
            return None;
        }
        self.survey_from(self.here);
        let (now, before) = (self.graph.keyframes[self.here?].anchor, before?);
        (now != before).then(|| now * before.inverse())
    }
}
