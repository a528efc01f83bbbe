//! A camera that has only its depth images to go by.

use roomway_geometry::Pose;

use super::{
    Known, Located, Rejoined, Shot, TrackingState,
    aside::Aside,
    clock::Clock,
    icp::{ALL, Icp},
    mapper::{Candidate, Mapper},
    odometry::Odometry,
    tether::Tether,
    view::View,
};

/// Less of an image than this is too little to track.
pub const LEAST_COVERAGE: f64 = 0.03;
/// After this many lost frames, a camera is no longer expected back where it was lost.
const GIVE_UP: usize = 5;
/// A map of fewer frames than this is a false start, and not worth waiting for.
const FALSE_START: usize = 5;
/// The frames that must follow a false start before they take its place.
const FRESH_START: usize = 20;

/// Odometry in the map and, while that is lost, in a scan set aside.
#[derive(Clone, Debug, Default)]
pub struct Unaided {
    odometry: Option<Odometry>,
    aside: Option<(Odometry, Aside)>,
    /// Whether the first frame's own pose says nothing of where in the map it is.
    anywhere: bool,
    fused: usize,
    clock: Clock,
    /// The usual times between frames that have gone by since one was found.
    missed: f64,
    /// From there to the first frame that is set aside.
    tether: Option<Tether>,
}

impl Unaided {
    /// For a camera that starts somewhere in a map that it has to recognise.
    pub fn anywhere() -> Self {
        Self { anywhere: true, ..Self::default() }
    }

    /// Follows a motion of the map around the camera.
    pub fn carry(&mut self, motion: &Pose) {
        self.odometry.iter_mut().for_each(|odometry| odometry.carry(motion));
    }

    pub fn place(
        &mut self,
        shot: Shot<'_>,
        view: &View,
        mapper: &mut Mapper,
        known: &Known<'_>,
    ) -> (Located, Option<Rejoined>) {
        let (Shot { number, frame, own: start, is_kept }, blank) =
            (shot, view.coverage() < LEAST_COVERAGE);
        self.missed += self.clock.since(frame.time())[1].max(1.0);
        self.clock.tick(frame.time());
        let own = self.aside.as_mut().map(|(odometry, aside)| match blank {
            true => odometry.miss(),
            false => {
                odometry
                    .follow(Shot { is_kept: true, ..shot }, view, &mut aside.mapper, &|_, _| true)
            }
        });
        let located = match &mut self.odometry {
            Some(odometry) if blank => odometry.miss(),
            Some(odometry) => {
                let tether = own.zip(self.tether).map(|(own, tether)| tether.seen_from(&own.pose));
                let direct = odometry.tether(self.missed, &Pose::IDENTITY);
                let aside = self.aside.as_ref().zip(own.filter(|own| own.fused));
                let allows = |pose: &Pose, mapper: &Mapper| {
                    tether.unwrap_or(direct).allows(pose)
                        && aside.is_none_or(|((_, aside), own)| {
                            !aside.contradicts(&(*pose * own.pose.inverse()), mapper)
                        })
                };
                odometry.follow(shot, view, mapper, &allows)
            }
            None if blank || self.anywhere => Located::lost(start),
            None => {
                // In a map that goes on, the pose is only as good as the program's memory of it.
                let fit = Icp::new(view, &mapper.models(view, start)).fit(start, ALL);
                let pose = if fit.is_firm_match() { fit.pose } else { start };
                self.odometry = Some(Odometry::new(view, pose));
                mapper.offer(Candidate::given(frame, view, pose), is_kept);
                Located::found(pose)
            }
        };
        self.fused += usize::from(located.fused);
        let lost_for = self.odometry.as_ref().map_or(usize::MAX, Odometry::lost_for);
        if lost_for == 0 {
            self.missed = 0.0;
        }
        if blank {
            return (located, None);
        }
        let Some(((odometry, mut aside), own)) = self.aside.take().zip(own) else {
            if lost_for >= GIVE_UP {
                self.tether =
                    self.odometry.as_ref().map(|it| it.tether(self.missed, &located.pose));
                let mut aside = Aside::new(mapper.graph.fusion, false);
                aside.mapper.offer(Candidate::given(frame, view, located.pose), true);
                aside.fuse(number, frame, Located::found(located.pose));
                self.aside = Some((Odometry::new(view, located.pose), aside));
            }
            return (located, None);
        };

        if lost_for == 0 {
            return (
                located,
                aside.rejoin(located.pose * own.pose.inverse(), mapper, is_kept && own.fused),
            );
        }
        if own.fused {
            let replaces = !self.anywhere && self.fused < FALSE_START && aside.len() >= FRESH_START;
            let found = aside.recognise_when_due(known, mapper).filter(|it| self.can_reach(it));
            if let Some(offset) = found.or(replaces.then_some(Pose::IDENTITY)) {
                (self.fused, self.missed) = (self.fused + aside.len(), 0.0);
                let pose = offset * own.pose;
                self.odometry.get_or_insert_with(|| Odometry::new(view, pose)).resume(view, pose);
                mapper.move_to(None);
                return (
                    Located { pose, state: TrackingState::Tracking, ..own },
                    aside.rejoin(offset, mapper, is_kept),
                );
            }
            aside.fuse(number, frame, own);
        }
        if odometry.lost_for() < GIVE_UP && !aside.is_full() {
            self.aside = Some((odometry, aside));
        }
        (located, None)
    }

    fn can_reach(&self, offset: &Pose) -> bool {
        self.tether.is_none_or(|tether| tether.allows(offset))
    }

    /// The frames still set aside, if they can be placed now that no more will come.
    pub fn finish(&mut self, mapper: &mut Mapper, known: &Known<'_>) -> Option<Rejoined> {
        let (_, aside) = self.aside.take()?;
        let offset = aside.recognise(known, mapper).filter(|it| self.can_reach(it))?;
        aside.rejoin(offset, mapper, true)
    }
}
