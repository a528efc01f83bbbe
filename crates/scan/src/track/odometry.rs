//! Following a camera from frame to frame and through its keyframes.

use roomway_geometry::{Pose, PoseMath};

use super::{
    Located, Shot, TrackingState,
    icp::{ALL, Fit, Icp, Reference},
    mapper::{Candidate, Mapper},
    search::{self, gap},
    shutter::{Bending, Rolling, Shutter},
    tether::Tether,
    view::View,
};
use crate::rigid;

/// The share of the last motion that the next is expected to repeat.
const INERTIA: f64 = 0.95;
/// A fit that agrees this much less than recent ones may be a false minimum.
const SUSPECT_DROP: f64 = 0.06;
/// A firm one that agrees this well is not: the rest is what has come out from behind things.
const SURE: f64 = 0.9;
/// A fit that keeps less than this share of the last one's firmness has let go of something.
const LET_GO: f64 = 0.3;
/// A fit that moved the frame this far, in metres or radians, is done again with models that cover it better.
const FAR_MOVE: f64 = 0.15;
/// How much more of a frame must agree for a leap of a metre from one frame to the next. Where furniture
/// repeats, the next bay fits as well as the right one.
const LEAP: f64 = 0.4;
/// No camera moves farther than this, in metres or radians, from one frame to the next without proof.
const STRIDE: f64 = 0.8;
/// A lost camera is looked for within so many metres of where it was, and so many more for each frame since.
const STRAYING: [f64; 2] = [1.0, 0.1];
/// How far, in metres or radians, the camera may have slid unnoticed before fusion stops.
const MAX_DOUBT: f64 = 0.3;
/// The share of a shift and of a turn that counts as doubt, where the view leaves a motion open. Even a blank
/// wall checks most turns.
const UNCHECKED: [f64; 2] = [0.3, 0.1];
/// The least doubt that such a frame adds: a camera that seems to rest may be moving.
const LEAST_DOUBT: f64 = 0.004;
/// After this many lost frames the last pose says little, and any wall would fit.
const STALE: usize = 3;

/// A camera's recent past.
#[derive(Clone, Debug)]
pub struct Odometry {
    /// The last frame that was found.
    previous: Reference,
    /// The last motion, in the camera's space.
    motion: Pose,
    /// The metres that it went in a frame, when a view last fixed it. It may go on so, though the sensor's
    /// own pattern holds the fit to a blank wall still.
    pace: f64,
    /// How well recent frames agreed; it depends on the sensor and the room.
    usual: f64,
    firmness: f64,
    /// How far the camera may have slid since a view last fixed it; none until one has.
    doubt: Option<f64>,
    lost_for: usize,
    /// Whether any of those frames showed next to nothing.
    was_blind: bool,
    shutter: Shutter,
}

impl Odometry {
    /// Starts from a frame whose pose is known.
    pub fn new(view: &View, pose: Pose) -> Self {
        Self {
            previous: Reference::seen(view, pose),
            motion: Pose::IDENTITY,
            pace: 0.0,
            usual: 0.9,
            firmness: 0.0,
            doubt: None,
            lost_for: 0,
            was_blind: false,
            shutter: Shutter::default(),
        }
    }

    /// Goes on from a frame that was placed some other way.
    pub fn resume(&mut self, view: &View, pose: Pose) {
        self.shutter.restart(view);
        *self = Self { shutter: self.shutter.clone(), doubt: Some(0.0), ..Self::new(view, pose) };
    }

    /// Follows a motion of the map around the camera.
    pub fn carry(&mut self, motion: &Pose) {
        self.previous.pose = *motion * self.previous.pose;
        self.shutter.carry(motion);
    }

    /// From the last frame that was found, to a camera that is `back` after it `missed` some.
    pub fn tether(&self, missed: f64, back: &Pose) -> Tether {
        let slid = self.doubt.filter(|&doubt| doubt > 0.0 || self.was_blind);
        Tether::new(&self.previous.pose, missed, slid, back)
    }

    /// Counts a frame that shows next to nothing.
    pub fn miss(&mut self) -> Located {
        self.was_blind = true;
        self.lose()
    }

    /// The frames since the last one that was found.
    pub fn lost_for(&self) -> usize {
        self.lost_for
    }

    /// Counts a frame that could not be placed.
    fn lose(&mut self) -> Located {
        self.lost_for += 1;
        Located::lost(self.previous.pose)
    }

    /// Places the next frame, if `allows` accepts the pose that it fits at.
    pub fn follow(
        &mut self,
        shot: Shot<'_>,
        view: &View,
        mapper: &mut Mapper,
        allows: &dyn Fn(&Pose, &Mapper) -> bool,
    ) -> Located {
        let (rolling, here) = (self.shutter.rolling(view, self.lost_for), mapper.here());
        let fit = self.find(view, mapper, rolling);
        // After a slide, only a view that could prove where it is ends the doubt.
        let is_open = fit.is_degenerate() || self.doubt > Some(MAX_DOUBT) && !fit.is_firm();
        let slid = self.doubt > Some(MAX_DOUBT) && !is_open;
        let leapt = gap(&self.previous.pose, &fit.pose) > STRIDE;
        if !fit.is_plausible()
            || (slid || leapt || self.lost_for >= STALE) && !self.is_proof(view, &fit, mapper)
            || !allows(&fit.pose, mapper)
        {
            mapper.move_to(here);
            return self.lose();
        }
        let (pose, convincing) = (fit.pose, self.is_convincing(&fit));
        let mut bending = Bending::of(Default::default(), rolling.share);
        if self.lost_for < STALE {
            let moved = self.previous.pose.inverse() * pose;
            self.motion = Pose::IDENTITY.interpolate(&moved, 1.0 / (self.lost_for + 1) as f64);
            bending = rolling.bending(&moved);
            self.shutter.learn(view, pose, bending);
        } else {
            self.motion = Pose::IDENTITY;
            self.shutter.restart(view);
        }
        let mut found =
            Located { skew: bending.skew(), sweep: bending.own, ..Located::found(pose) };
        (self.previous, self.firmness) = (Reference::seen(view, pose), fit.firmness);
        (self.lost_for, self.was_blind) = (0, false);
        let shift = self.motion.parts().1.length();
        if is_open {
            let turn = rigid::turn(&self.motion).length();
            let unchecked =
                (shift.max(self.pace) * UNCHECKED[0]).max(turn * UNCHECKED[1]).max(LEAST_DOUBT);
            self.doubt = self.doubt.map(|doubt| doubt + unchecked);
            mapper.slide(unchecked);
            found.state = TrackingState::Degenerate;
            found.fused = convincing && self.doubt <= Some(MAX_DOUBT);
        } else {
            self.usual += 0.2 * (fit.agreement - self.usual);
            (self.doubt, self.pace) = (Some(0.0), shift);
        }
        let candidate =
            Candidate { frame: shot.frame, view, pose, bending, agreement: fit.standing };
        mapper.offer(candidate, shot.is_kept && found.fused);
        found
    }

    /// The best fit that can be had, with more work only as far as it is needed.
    fn find(&self, view: &View, mapper: &mut Mapper, rolling: Rolling) -> Fit {
        let steps = if self.lost_for < STALE { self.lost_for + 1 } else { 0 };
        let step = Pose::IDENTITY.interpolate(&self.motion, INERTIA);
        let guess = (0..steps).fold(self.previous.pose, |pose, _| pose * step);
        let previous = (self.lost_for < STALE).then_some((&self.previous, rolling));
        let mut models = mapper.models(view, guess);
        let mut best = Icp::new(view, &models).after(previous).fit(guess, ALL);
        if gap(&best.pose, &guess) > FAR_MOVE {
            models = mapper.models(view, best.pose);
            best = Icp::new(view, &models).after(previous).fit(best.pose, 0..=1);
        }
        let let_go = best.firmness < LET_GO * self.firmness && self.firmness > 0.0;
        if previous.is_some()
            && (let_go || best.is_degenerate() || !(best.is_firm() || self.is_convincing(&best)))
        {
            let found =
                search::along_weakest(&Icp::new(view, &models).after(previous), view, guess, &best);
            best = better(best, found, if best.is_degenerate() { -0.02 } else { 0.005 });
        }
        if !self.is_convincing(&best) || previous.is_none() && !best.is_firm_match() {
            // While lost, the last place and the likeliest others take turns, to bound a frame's work.
            let within = (self.previous.pose, STRAYING[0] + STRAYING[1] * self.lost_for as f64);
            let like =
                (self.lost_for % 2 == 1).then(|| mapper.like(view, within, self.lost_for / 2 % 3));
            let mut start = self.previous.pose;
            if let Some(number) = like.flatten() {
                mapper.move_to(Some(number));
                start = mapper.graph.keyframes[number].pose();
            }
            let found = search::around(mapper, view, start, previous);
            let leap = found.map_or(0.0, |found| found.pose.parts().1.distance(guess.parts().1));
            best = better(
                best,
                found,
                if previous.is_some() { 0.03 + LEAP * leap * leap } else { f64::NEG_INFINITY },
            );
        }
        best
    }

    fn is_convincing(&self, fit: &Fit) -> bool {
        let least = self.usual - SUSPECT_DROP;
        fit.is_plausible() && fit.agreement > if fit.is_firm() { least.min(SURE) } else { least }
    }

    /// Whether the model alone vouches for a fit, as it must when the camera's past does not.
    fn is_proof(&self, view: &View, fit: &Fit, mapper: &mut Mapper) -> bool {
        self.is_convincing(fit)
            && Icp::new(view, &mapper.models(view, fit.pose)).check(fit.pose).is_firm_match()
    }
}

/// The fit that a search found, if it is firm and beats the one at hand by a margin.
fn better(fit: Fit, found: Option<Fit>, margin: f64) -> Fit {
    let wins = |found: &Fit| {
        !found.is_degenerate() && found.is_plausible() && found.merit() >= fit.merit() + margin
    };
    found.filter(wins).unwrap_or(fit)
}
