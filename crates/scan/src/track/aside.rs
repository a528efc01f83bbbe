//! A TSDF for the frames that cannot be placed in the map yet, until its shape is recognised.

use glam::{DQuat, DVec3};
use roomway_geometry::{Pose, PoseMath};
use roomway_schema::AlignmentStatus;

use super::{Known, Located, Rejoined, mapper::Mapper};
use crate::{
    DepthFrame, Fusion, Samples, Tsdf,
    align::{self, Cloud},
    survey::{self, Thumbnail},
};

/// The frames before the first search for this TSDF's shape in the map.
const FIRST_ATTEMPT: usize = 15;
/// The most frames between two searches; until then, the wait doubles.
const LONGEST_WAIT: usize = 120;
/// Up is found from every so many frames.
const THUMBNAIL_EVERY: usize = 5;
/// No more frames are fused than this, so that a camera that stays lost cannot fill the memory.
const MAX_FRAMES: usize = 900;
/// Voxels of this size, in metres, are enough to recognise a shape.
const COARSE: f64 = 0.05;

/// Frames that agree with each other, in a space of their own.
#[derive(Clone, Debug)]
pub struct Aside {
    tsdf: Tsdf,
    pub mapper: Mapper,
    /// Each frame with its number.
    frames: Vec<(usize, Located)>,
    /// None if the space is known to be level.
    thumbnails: Option<Vec<Thumbnail>>,
    next_attempt: usize,
}

impl Aside {
    pub fn new(fusion: Fusion, level: bool) -> Self {
        let (tsdf, thumbnails) = (Tsdf::new(fusion), (!level).then(Vec::new));
        Self {
            tsdf,
            mapper: Mapper::empty(fusion, level),
            frames: Vec::new(),
            thumbnails,
            next_attempt: FIRST_ATTEMPT,
        }
    }

    pub fn len(&self) -> usize {
        self.frames.len()
    }

    pub fn is_full(&self) -> bool {
        self.len() >= MAX_FRAMES
    }

    pub fn fuse(&mut self, number: usize, frame: &DepthFrame, located: Located) {
        let Located { pose, skew, .. } = located;
        let fusion = *self.tsdf.fusion();
        self.tsdf.integrate(&Samples::posed(frame, &pose, skew, &fusion));
        if let Some(thumbnails) = &mut self.thumbnails
            && self.frames.len().is_multiple_of(THUMBNAIL_EVERY)
        {
            thumbnails.push(Thumbnail::new(frame, fusion.max_depth).with_pose(pose));
        }
        self.frames.push((number, Located { keyframe: self.mapper.here(), ..located }));
    }

    /// Like [`Self::recognise`], but only once enough has been added since the last time.
    pub fn recognise_when_due(&mut self, known: &Known<'_>, mapper: &Mapper) -> Option<Pose> {
        if self.len() < self.next_attempt {
            return None;
        }
        self.next_attempt = self.len() + self.len().min(LONGEST_WAIT);
        self.recognise(known, mapper)
    }

    /// The transform from this space into the map's, if their shapes leave only one.
    pub fn recognise(&self, known: &Known<'_>, mapper: &Mapper) -> Option<Pose> {
        let up = self
            .thumbnails
            .as_ref()
            .map_or(DVec3::Y, |thumbnails| survey::find_up(&thumbnails.iter().collect::<Vec<_>>()));
        let level = Pose::from_parts(DQuat::from_rotation_arc(up, DVec3::Y), DVec3::ZERO);
        let own = Cloud::of_tsdf(&self.tsdf, &[]).moved(&level);
        let unfused = (!known.tsdf.has_surface()).then(|| mapper.graph.fused(COARSE));
        let found = align::align(
            &Cloud::of_tsdf(unfused.as_ref().unwrap_or(known.tsdf), known.meshes),
            &own,
        );
        (found.status == AlignmentStatus::Aligned).then(|| found.pose * level)
    }

    /// Whether, under a transform into the map, much of this scan stands where the map was seen to be empty,
    /// or the other way round. One corner of a room fits another, but what lies beside them does not.
    pub fn contradicts(&self, into_map: &Pose, mapper: &Mapper) -> bool {
        let [own, others] = [&self.mapper, mapper].map(|it| Vec::from_iter(it.near()));
        mapper.graph.hear(&others, (&self.mapper.graph, &own), into_map).is_against()
    }

    /// Takes everything into the map's space, unless it is not to be `kept`.
    pub fn rejoin(self, pose: Pose, mapper: &mut Mapper, is_kept: bool) -> Option<Rejoined> {
        let first = is_kept.then(|| mapper.adopt(&self.mapper, &pose))?;
        let moved = |(number, own): (usize, Located)| {
            let keyframe = own.keyframe.map(|keyframe| first + keyframe);
            (number, Located { pose: pose * own.pose, keyframe, ..own })
        };
        let tsdf = self.tsdf.resampled(&pose, self.tsdf.fusion().voxel);
        Some(Rejoined { tsdf, frames: self.frames.into_iter().map(moved).collect() })
    }
}
