//! What the person who holds the camera should do.

use std::fmt;

use super::TrackingState;
use crate::DepthFrame;

/// Most depth cameras return nothing nearer than some 0.2 to 0.4 m, so this is close to going blind.
const NEAR: f64 = 0.45;
/// About this many pixels are looked at.
const PIXELS: usize = 2000;
/// With a smaller share of them in range, there is little to track.
const SCANT: f64 = 0.15;

/// A way to get a better scan. It displays as a sentence for the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Advice {
    /// Most of the view is close to the sensor's least range, or returns nothing.
    TooNear,
    /// Most of the view is beyond the greatest depth.
    TooFar,
    /// The view has too little shape to fix the camera.
    TooFlat,
    /// The camera is lost.
    GoBack,
}

/// The advice, if any, after a frame was tracked.
pub fn advise(frame: &DepthFrame, state: TrackingState, max_depth: f64) -> Option<Advice> {
    let (mut all, mut near, mut far, mut good) = (0.0, 0.0, 0.0, 0.0);
    // An odd step does not keep to a few columns.
    for &raw in frame.depth().iter().step_by((frame.depth().len() / PIXELS) | 1) {
        all += 1.0;
        match f64::from(raw) / frame.depth_scale() {
            0.0 => {}
            ..NEAR => near += 1.0,
            depth if depth > max_depth => far += 1.0,
            _ => good += 1.0,
        }
    }
    if near > good + far || near + good < SCANT * all {
        return Some(if far > near { Advice::TooFar } else { Advice::TooNear });
    }
    match state {
        TrackingState::Tracking => None,
        TrackingState::Degenerate => Some(Advice::TooFlat),
        TrackingState::Lost => Some(Advice::GoBack),
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::TooNear => "too near, or nothing returns: step back",
            Self::TooFar => "too far: move closer",
            Self::TooFlat => "too flat: keep a corner or some furniture in view",
            Self::GoBack => "lost: point the camera at something that it has already scanned",
        })
    }
}
