//! Running one test under several seeded placements, sizes and cameras.

use std::{
    f64::consts::{FRAC_PI_2, TAU},
    ops::Range,
    panic::{AssertUnwindSafe, catch_unwind},
};

use glam::{DQuat, DVec3};
use roomway::{DepthFrame, Map, Options, Pose};
use roomway_geometry::Random;
use roomway_sim::{Camera, Scene};

use crate::{Placed, Placement};

/// The seeds of a test that usually has `count`.
///
/// `ROOMWAY_TRIALS` gives others: `20x` for twenty times as many, `100` for so many, `17..18` for one.
pub fn seeds(count: u64) -> Range<u64> {
    let Ok(wanted) = std::env::var("ROOMWAY_TRIALS") else { return 0..count };
    let number =
        |text: &str| text.parse::<u64>().expect("ROOMWAY_TRIALS is like 20x, 100 or 17..18");
    match (wanted.strip_suffix('x'), wanted.split_once("..")) {
        (Some(times), _) => 0..number(times) * count,
        (_, Some((first, end))) => number(first)..number(end),
        _ => 0..number(&wanted),
    }
}

/// Runs a test on a trial for each of its [`seeds`], and then fails with the list of those that failed.
#[track_caller]
pub fn trials(count: u64, test: impl Fn(&mut Trial)) {
    trials_and(count, &[], test);
}

/// The same, with further seeds that have each shown a fault.
#[track_caller]
pub fn trials_and(count: u64, telling: &[u64], test: impl Fn(&mut Trial)) {
    let usual = seeds(count);
    let further = telling.iter().copied().filter(|seed| usual.start == 0 && !usual.contains(seed));
    let failed: Vec<u64> = seeds(count)
        .chain(further)
        .filter(|&seed| {
            let mut trial = Trial::new(seed);
            let outcome = catch_unwind(AssertUnwindSafe(|| test(&mut trial)));
            let (width, noise) = (trial.camera.intrinsics().width(), trial.noise);
            outcome
                .inspect_err(|_| eprintln!("in trial {seed}: {width} pixels wide, noise {noise}"))
                .is_err()
        })
        .collect();
    assert!(failed.is_empty(), "trials {failed:?} of {:?} failed", seeds(count));
}

/// One set of circumstances. The first two put round coordinates exactly on the lattice, where
/// rounding decides which side a wall falls on; the others turn and shift the scene at random.
#[derive(Debug)]
pub struct Trial {
    /// Where the scene lies in the input's space.
    pub placement: Placement,
    /// From 160x120 to 320x240; free of noise in the first trial and some others.
    pub camera: Camera,
    /// The camera's noise, in metres at a depth of 2 m.
    pub noise: f64,
    /// For any further choices.
    pub random: Random,
    seed: u64,
}

impl Trial {
    /// The trial with a number.
    pub fn new(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let placement = if seed < 2 {
            let offset = DVec3::new(-1.6, 0.4, 3.2) * seed as f64;
            Placement { turn: DQuat::from_rotation_y(FRAC_PI_2 * seed as f64), offset }
        } else {
            let turn = DQuat::from_rotation_y(random.between(0.0, TAU));
            Placement { turn, offset: [(); 3].map(|()| random.between(-5.0, 5.0)).into() }
        };
        let width = [160, 320, 240][seed as usize % 3];
        let noise = [0.0, 0.005, 0.01, 0.003][seed as usize % 4];
        let camera = Camera::new(width, width / 4 * 3, random.between(58.0, 85.0));
        let camera = camera.noise(noise).dropout(if noise > 0.0 { 0.02 } else { 0.0 });
        Self { placement, camera, noise, random, seed }
    }

    /// A size in `low..=high`: a whole number of default cells in the trials on the lattice.
    pub fn size(&mut self, low: f32, high: f32) -> f32 {
        let size = self.random.between(low.into(), high.into()) as f32;
        if self.seed < 2 { ((size * 20.0).round() / 20.0).clamp(low, high) } else { size }
    }

    /// The frame with a number, from a pose in the scene. Its own pose is in the input's space.
    pub fn frame(&self, scene: &Scene, pose: &Pose, number: usize) -> DepthFrame {
        let frame = self.camera.capture(scene.mesh(), pose, self.seed << 32 | number as u64);
        frame.with_pose(self.placement.pose(pose))
    }

    /// Scans a scene from poses in it, with the default options.
    pub fn scan(&self, scene: &Scene, poses: &[Pose]) -> Placed {
        self.scan_with(scene, poses, &Options::new())
    }

    /// Scans a scene from poses in it.
    pub fn scan_with(&self, scene: &Scene, poses: &[Pose], options: &Options) -> Placed {
        self.fuse(poses, |number| self.frame(scene, &poses[number], number), options)
    }

    /// Fuses any frames as if they were taken from poses in the scene.
    pub fn fuse(
        &self,
        poses: &[Pose],
        frame: impl Fn(usize) -> DepthFrame + Sync,
        options: &Options,
    ) -> Placed {
        let placed: Vec<Pose> = poses.iter().map(|pose| self.placement.pose(pose)).collect();
        let map = Map::from_frames(&placed, |number| Ok(frame(number)), options).unwrap();
        Placed { map, placement: self.placement }
    }
}
