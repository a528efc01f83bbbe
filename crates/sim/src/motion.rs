//! The poses of a camera that a person carries.

use glam::{DMat3, DQuat, DVec3};
use roomway_geometry::{Pose, PoseMath};
use std::f64::consts::TAU;

/// The metres walked during one sweep left and right.
const SWEEP_LENGTH: f64 = 1.7;

/// The metres walked during one nod. It differs from the sweep, so each side is seen high and low.
const NOD_LENGTH: f64 = 1.1;

/// A walker faces along the chord from this many metres behind to as many ahead, so turns are soft.
const LOOK_AHEAD: f64 = 0.4;

/// An upright camera at `eye` that looks at `target`. Looking straight down, +x is to its right.
pub fn look_at(eye: [f64; 3], target: [f64; 3]) -> Pose {
    let forward = (DVec3::from(target) - DVec3::from(eye)).normalize_or(DVec3::NEG_Z);
    let right = forward.cross(DVec3::Y).normalize_or(DVec3::X);
    let axes = DMat3::from_cols(right, forward.cross(right), forward);
    Pose::from_parts(DQuat::from_mat3(&axes).normalize(), eye.into())
}

/// A pose every `step` metres along a polyline, looking ahead and down and sweeping to both sides.
///
/// The gaze depends only on the distance walked, so a shorter step gives smoother motion.
///
/// # Panics
/// If `step` is not above zero.
pub fn walk(eyes: &[[f64; 3]], step: f64) -> Vec<Pose> {
    assert!(step > 0.0, "the step is {step}; give a length above zero");
    if eyes.is_empty() {
        return Vec::new();
    }
    let length: f64 = eyes.windows(2).map(|leg| DVec3::from(leg[0]).distance(leg[1].into())).sum();
    let pose = |index: usize| {
        let walked = index as f64 * step;
        let chord = along(eyes, walked + LOOK_AHEAD) - along(eyes, walked - LOOK_AHEAD);
        let slope = libm::atan2(chord.y, chord.with_y(0.0).length()).to_degrees();
        let wave = |length: f64| libm::sin(TAU * walked / length);
        let yaw = libm::atan2(chord.x, chord.z).to_degrees() + 50.0 * wave(SWEEP_LENGTH);
        // Stairs that lead down fall out of sight unless the gaze drops with them.
        let pitch = -36.0 + 16.0 * wave(NOD_LENGTH) + 0.6 * slope.min(0.0);
        gaze(along(eyes, walked), yaw, pitch)
    };
    (0..=(length / step + 1e-9) as usize).map(pose).collect()
}

/// `frames` poses that turn on the spot three times: towards the feet, the far floor and the walls.
pub fn turn_about(eye: [f64; 3], frames: usize) -> Vec<Pose> {
    let pose = |index: usize| {
        let turns = 3.0 * index as f64 / frames as f64;
        gaze(eye.into(), 360.0 * turns, [-62.0, -35.0, -5.0][turns as usize])
    };
    (0..frames).map(pose).collect()
}

/// Yaw is in degrees from +z towards +x, and pitch in degrees above the horizon.
fn gaze(eye: DVec3, yaw: f64, pitch: f64) -> Pose {
    let [(x, z), (y, level)] = [yaw, pitch].map(|angle| libm::sincos(angle.to_radians()));
    look_at(eye.into(), (eye + DVec3::new(x * level, y, z * level)).into())
}

/// The point at `distance` along a polyline, or its nearer end.
fn along(points: &[[f64; 3]], distance: f64) -> DVec3 {
    let mut left = distance.max(0.0);
    for leg in points.windows(2) {
        let (from, to) = (DVec3::from(leg[0]), DVec3::from(leg[1]));
        let length = from.distance(to);
        if left < length {
            return from.lerp(to, left / length);
        }
        left -= length;
    }
    points[points.len() - 1].into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn camera_has_x_right_y_down_and_z_forward() {
        let (rotation, _) = look_at([1.0, 2.0, 3.0], [1.0, 2.0, -5.0]).parts();
        let axes = DMat3::from_diagonal(DVec3::new(1.0, -1.0, -1.0));
        assert!(DMat3::from_quat(rotation).abs_diff_eq(axes, 1e-12));
        let (down, _) = look_at([0.0, 2.0, 0.0], [0.0; 3]).parts();
        assert!((down * DVec3::Z).abs_diff_eq(DVec3::NEG_Y, 1e-12));
    }

    #[test]
    fn walker_covers_the_line_looking_down_and_to_both_sides() {
        let poses = walk(&[[0.0, 1.5, 0.0], [2.0, 1.5, 0.0], [4.0, 1.5, 0.0]], 0.1);
        assert_eq!(poses.len(), 41);
        assert_eq!(poses[40].position(), [4.0, 1.5, 0.0]);
        let gazes: Vec<DVec3> = poses.iter().map(|pose| pose.parts().0 * DVec3::Z).collect();
        assert!(gazes.iter().all(|gaze| gaze.x > 0.0 && gaze.y < 0.0));
        assert!(gazes.iter().any(|gaze| gaze.z > 0.5) && gazes.iter().any(|gaze| gaze.z < -0.5));
    }
}
