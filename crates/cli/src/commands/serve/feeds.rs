//! The frames that are scanned into a room while clients watch: a recording's, or a camera's.

use anyhow::{Context, Result, ensure};
use roomway::{LiveMap, Map, Recording};
use roomway_server::{Feed, Frames};

use crate::args::Input;

/// An empty map, and the recording's frames to fill it with.
///
/// The whole recording is built once first. That settles gravity and any poses that must be
/// tracked, and finds its faults before anyone joins.
pub fn replay(input: &Input) -> Result<(Map, Feed)> {
    let (path, options) = (input.path.clone(), input.options().colour(true));
    let count =
        Recording::open(&path, &options).context("--replay needs a recording")?.frames().len();
    let whole = input.open()?;
    let trajectory = whole.report().trajectory.clone();
    ensure!(count > 0 && !trajectory.is_empty(), "{}: no frame has a pose", path.display());
    let mut live = LiveMap::from_map(&whole)?;
    live.reset();

    let open = move || {
        let (recording, trajectory) = (Recording::open(&path, &options)?, trajectory.clone());
        let frames = (0..count).filter_map(move |number| match recording.frames().nth(number)? {
            Ok(frame) => {
                // Where every frame was fused, times may repeat or be missing.
                let by_time = || trajectory.iter().find(|found| found.time == frame.time());
                let pose =
                    if trajectory.len() == count { trajectory.get(number) } else { by_time() }?
                        .pose;
                Some(Ok((frame.with_pose(pose), true)))
            }
            Err(error) => Some(Err(error.into())),
        });
        Ok(Box::new(frames) as Frames)
    };
    Ok((live.snapshot(), Feed::replay(open)))
}

/// An empty map, and a camera's frames, tracked as they come. Given an input, the camera's SDK plays
/// that recording in the camera's place.
#[cfg(feature = "realsense")]
pub fn camera(input: Option<&Input>) -> Result<(Map, Feed)> {
    use std::sync::{Arc, Mutex, PoisonError};

    use roomway::{Options, RealSense, Tracker};

    let options = input.map_or_else(Options::new, Input::options).colour(true);
    let map = LiveMap::new(&options.clone().up(roomway::Up::Axis(roomway::Axis::Y)))?.snapshot();
    // It stays open through resets: librealsense can corrupt the heap when a device that has only
    // just started is closed.
    let camera = Arc::new(Mutex::new(match input {
        Some(input) => RealSense::play(&input.path, &options)?,
        None => RealSense::open(&options)?,
    }));
    let open = move || {
        let camera = Arc::clone(&camera);
        // Tracking has its own map, so that it never waits for the room's and loses its way.
        let (mut tracker, mut advised) = (Tracker::new(&options)?, None);
        let mut next = move || {
            let mut camera = camera.lock().unwrap_or_else(PoisonError::into_inner);
            let Some(frame) = camera.next_frame()? else { return Ok(None) };
            if let Some(up) = camera.up() {
                tracker.set_camera_up(up);
            }
            let tracked = tracker.track(&frame);
            if let Some(advice) = tracked.advice().filter(|&advice| advised != Some(advice)) {
                crate::console::tell(advice);
            }
            advised = tracked.advice();
            Ok(Some((frame.with_pose(tracked.pose()), tracked.is_fused())))
        };
        Ok(Box::new(std::iter::from_fn(move || next().transpose())) as Frames)
    };

    Ok((map, Feed::camera(open)))
}

#[cfg(not(feature = "realsense"))]
pub fn camera(_: Option<&Input>) -> Result<(Map, Feed)> {
    anyhow::bail!(
        "--camera needs librealsense 2, and this build is without it; build with `--features realsense`"
    )
}
