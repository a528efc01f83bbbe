//! Finding that a new keyframe shows a place that earlier ones did, though tracking has drifted since.
//!
//! A wrong closure is worse than none. So a match must lie within what the camera can have drifted, be the only
//! one there, hold the view in every direction, and agree with all that was seen around both ends.

use std::sync::Arc;

use glam::{DQuat, DVec3};
use roomway_geometry::{Pose, PoseMath, parallel};

use super::{
    graph::{Edge, PoseGraph, cover},
    icp::{Fit, Icp},
    references::References,
    shutter::Bending,
    view::View,
};
use crate::rigid;

/// Keyframes that can have drifted apart by less than this, in metres, are tracked by without a search.
pub const NEAR: f64 = 0.1;
/// No closure moves a place by more than this, in metres. Two rooms are farther apart.
const FARTHEST: f64 = 1.5;
const SLIP: f64 = 0.3;
/// The most that it turns: in radians, and more for each metre of drift.
const TURN: [f64; 2] = [0.05, 0.2];
/// The metres between the places from which fits start, and how many are tried for each frame.
const SEED_SPACING: f64 = 0.5;
const SEEDS_AT_ONCE: usize = 5;
/// An earlier keyframe must see this share of the new one.
const LEAST_SEEN: f64 = 0.35;
/// Another match this many metres away, that agrees within this much as well, leaves the place in doubt.
const RIVAL: [f64; 2] = [0.15, 0.08];
/// A match may agree this much less than the keyframe did with its neighbours.
const WORSE: f64 = 0.08;
/// The steps of the solver after a closure, of which each frame makes one.
const STEPS: u8 = 3;
/// A closure that moves a place by less than this, in metres, is only noted.
const NEGLIGIBLE: f64 = 0.01;

/// The work that is under way.
#[derive(Clone, Debug, Default)]
pub struct Closer {
    /// The latest keyframe that no search has started from, and how well it agreed with its neighbours.
    waiting: Option<(usize, f64)>,
    search: Option<Search>,
    steps: u8,
    /// How many loops have moved the keyframes.
    pub closed: usize,
}

#[derive(Clone, Debug)]
struct Search {
    number: usize,
    view: Arc<View>,
    usual: f64,
    /// How far each keyframe may be off, as seen from this one.
    drifts: Vec<f64>,
    /// Poses still to be tried, and the fits from those that were, each with the keyframe that it is against.
    seeds: Vec<(Pose, usize)>,
    fits: Vec<(Fit, usize)>,
}

impl Closer {
    pub fn look_from(&mut self, number: usize, agreement: f64) {
        self.waiting = Some((number, agreement));
    }

    /// Whether the keyframes are still moving.
    pub fn is_solving(&self) -> bool {
        self.steps > 0
    }

    pub fn is_busy(&self) -> bool {
        self.is_solving() || self.search.is_some() || self.waiting.is_some()
    }

    /// Does a frame's share of the work, and tells whether it changed the graph.
    pub fn advance(
        &mut self,
        graph: &mut Arc<PoseGraph>,
        references: &mut References,
        level: bool,
    ) -> bool {
        if self.is_solving() {
            self.steps -= 1;
            Arc::make_mut(graph).solve(level);
            return true;
        }
        let search = self.search.take().or_else(|| Search::begin(graph, self.waiting.take()?));
        let Some(mut search) = search else { return false };
        if !search.seeds.is_empty() {
            search.try_seeds(graph, references);
            self.search = Some(search);
            return false;
        }
        let Some((edges, moved)) = search.conclude(graph, references) else { return false };
        Arc::make_mut(graph).edges.extend(edges.into_iter().map(Arc::new));
        if moved > NEGLIGIBLE {
            // The two ends are neighbours from now on, so they must come together at once.
            Arc::make_mut(graph).solve(level);
            (self.steps, self.closed) = (STEPS - 1, self.closed + 1);
        }
        true
    }
}

impl Search {
    fn begin(graph: &PoseGraph, (number, usual): (usize, f64)) -> Option<Self> {
        let (drifts, sketch) = (graph.drifts_from(number), graph.sketch(number));
        let (pose, centre) = (graph.keyframes[number].pose(), graph.centre(number));
        let may_overlap = |&other: &usize| {
            let spread = sketch.pivot.radius + graph.sketch(other).pivot.radius;
            let [own, others] =
                [pose, graph.keyframes[other].pose()].map(|it| it.parts().0 * DVec3::Z);
            drifts[other] >= NEAR
                && graph.centre(other).distance(centre) < leeway(drifts[other]) + spread
                && own.dot(others) > 0.3
        };
        let mut earlier: Vec<usize> = (0..drifts.len()).filter(may_overlap).collect();
        // The longest loop goes first: those at its two ends do not lie alike.
        let most = earlier.iter().map(|&other| drifts[other]).reduce(f64::max)?;
        earlier.retain(|&other| drifts[other] >= most / 2.0);
        let reach = (leeway(most) / SEED_SPACING).round() as i32;
        let grid = (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |z| [x, z]));
        let seed = |[x, z]: [i32; 2]| {
            let shift = DVec3::new(x.into(), 0.0, z.into()) * SEED_SPACING;
            let pose = Pose::from_parts(DQuat::IDENTITY, shift) * pose;
            let (best, seen) = cover(&graph.covisible(sketch, &pose, earlier.iter().copied()), 1);
            (sketch.share(seen) >= LEAST_SEEN).then(|| (pose, best[0]))
        };
        let seeds: Vec<_> =
            grid.filter(|[x, z]| x * x + z * z <= reach * reach).filter_map(seed).collect();
        let view =
            (!seeds.is_empty()).then(|| graph.keyframes[number].image.view(&graph.fusion))?;
        Some(Self { number, view: view.into(), usual, drifts, seeds, fits: Vec::new() })
    }

    fn bending(&self, graph: &PoseGraph) -> Bending {
        Bending::of(graph.keyframes[self.number].sweep, graph.readout)
    }

    fn try_seeds(&mut self, graph: &PoseGraph, references: &mut References) {
        let seeds = self.seeds.split_off(self.seeds.len().saturating_sub(SEEDS_AT_ONCE));
        let seeds = Vec::from_iter(
            seeds.into_iter().map(|(pose, other)| (pose, other, [references.of(graph, other)])),
        );
        let fits = parallel::map(&seeds, |(pose, other, model)| {
            (Icp::new(&self.view, model).bent(self.bending(graph)).fit(*pose, 1..=2), *other)
        });
        let fits =
            Vec::from_iter(fits.into_iter().filter(|(fit, other)| {
                fit.is_plausible() && self.is_within_drift(graph, fit, *other)
            }));
        self.fits.extend(fits);
    }

    /// How far a fit moves the middle of the view, in metres.
    fn shift(&self, from: &Pose, fit: &Fit) -> f64 {
        let [before, after] =
            [from, &fit.pose].map(|pose| self.view.sketch.pivot.moved(pose).centre);
        before.distance(after)
    }

    fn is_within_drift(&self, graph: &PoseGraph, fit: &Fit, other: usize) -> bool {
        let (pose, drift) = (graph.keyframes[self.number].pose(), leeway(self.drifts[other]));
        self.shift(&pose, fit) < drift
            && rigid::turn(&(pose.inverse() * fit.pose)).length() < TURN[0] + TURN[1] * drift
    }

    /// The edges of the closure, if there is one, and how far it moves the view.
    fn conclude(&self, graph: &PoseGraph, references: &mut References) -> Option<(Vec<Edge>, f64)> {
        let &(best, other) = self.fits.iter().max_by(|a, b| a.0.merit().total_cmp(&b.0.merit()))?;
        let is_rival = |(fit, _): &(Fit, usize)| {
            self.shift(&best.pose, fit) > RIVAL[0]
                && fit.overlap > LEAST_SEEN
                && fit.agreement > best.agreement - RIVAL[1]
        };
        if self.fits.iter().any(is_rival) {
            return None;
        }
        let drifts = graph.drifts_from(other);
        let [own_end, other_end] =
            [[&self.drifts, &drifts], [&drifts, &self.drifts]].map(|[own, others]| {
                Vec::from_iter(
                    (0..self.drifts.len()).filter(|&number| own[number] < NEAR.min(others[number])),
                )
            });
        let seen = graph.covisible(&self.view.sketch, &best.pose, other_end.iter().copied());
        let (chosen, _) = cover(&seen, 3);
        let models = references.of_all(graph, &chosen);
        let icp = |models| Icp::new(&self.view, models).bent(self.bending(graph));
        let (fit, pose) = (icp(&models).fit(best.pose, 0..=1), graph.keyframes[self.number].pose());
        let is_sound = fit.is_firm()
            && fit.overlap > LEAST_SEEN
            && fit.agreement > self.usual - WORSE
            && self.is_within_drift(graph, &fit, other)
            && graph.hear(&other_end, (graph, &own_end), &(fit.pose * pose.inverse())).is_for();
        let edges = chosen.iter().zip(&models).filter_map(|(&earlier, model)| {
            let (_, measured) = icp(std::slice::from_ref(model)).measure(fit.pose, 1.0)?;
            Some(Edge::new(&graph.keyframes, [earlier, self.number], fit.pose, measured))
        });
        is_sound.then(|| (edges.collect(), self.shift(&pose, &fit)))
    }
}

/// How far a closure may move a place, in metres. Over a short way, one slip can outweigh the usual drift.
fn leeway(drift: f64) -> f64 {
    (drift + drift.min(SLIP)).min(FARTHEST)
}
