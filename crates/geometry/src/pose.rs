//! Where a camera is and which way it looks.

use glam::{DMat3, DQuat, DVec3};

/// How far a stored rotation may be from orthonormal. Trackers drift by about 0.001; a scale or a
/// transposed translation is off by far more.
const ORTHONORMAL_TOLERANCE: f64 = 0.02;

/// A rigid transform from camera to world, in metres.
///
/// The camera has OpenCV's axes: x right, y down, z forward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    rotation: DQuat,
    position: DVec3,
}

/// Why some numbers are not a pose.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum PoseError {
    /// Trackers write NaN or infinity while they are lost.
    #[error("the pose holds a value that is not finite")]
    NotFinite,
    /// The matrix is probably column-major.
    #[error("the last row is {row:?}, not 0 0 0 1; write the matrix row by row")]
    #[non_exhaustive]
    LastRow { row: [f64; 4] },
    /// The matrix scales, shears or mirrors.
    #[error("the upper left 3x3 is not a rotation (its determinant is {determinant:.3})")]
    #[non_exhaustive]
    NotRigid { determinant: f64 },
    /// The quaternion is not of unit length.
    #[error("the quaternion has length {length:.3}, not 1")]
    #[non_exhaustive]
    NotUnit { length: f64 },
}

impl Pose {
    /// A camera at the origin, with the world's axes.
    pub const IDENTITY: Self = Self { rotation: DQuat::IDENTITY, position: DVec3::ZERO };

    /// From a position and a unit quaternion in the order x, y, z, w.
    pub fn new(position: [f64; 3], quaternion: [f64; 4]) -> Result<Self, PoseError> {
        let (position, rotation) = (DVec3::from(position), DQuat::from_array(quaternion));
        if !(position.is_finite() && rotation.is_finite()) {
            return Err(PoseError::NotFinite);
        }
        if (rotation.length() - 1.0).abs() > ORTHONORMAL_TOLERANCE {
            return Err(PoseError::NotUnit { length: rotation.length() });
        }
        Ok(Self { rotation: rotation.normalize(), position })
    }

    /// From a row-major 4x4 matrix. A rotation that is slightly off orthonormal is mended.
    pub fn from_matrix(rows: [f64; 16]) -> Result<Self, PoseError> {
        if !rows.iter().all(|value| value.is_finite()) {
            return Err(PoseError::NotFinite);
        }
        let last = [rows[12], rows[13], rows[14], rows[15]];
        if last.iter().zip([0.0, 0.0, 0.0, 1.0]).any(|(found, due)| (found - due).abs() > 1e-3) {
            return Err(PoseError::LastRow { row: last });
        }
        let column = |i: usize| DVec3::new(rows[i], rows[4 + i], rows[8 + i]);
        let matrix = DMat3::from_cols(column(0), column(1), column(2));
        let square = matrix.transpose() * matrix;
        if !square.abs_diff_eq(DMat3::IDENTITY, ORTHONORMAL_TOLERANCE) || matrix.determinant() < 0.0
        {
            return Err(PoseError::NotRigid { determinant: matrix.determinant() });
        }
        // One Newton step of the polar decomposition gives the nearest rotation to within 1e-4.
        let nearest = (matrix + matrix.inverse().transpose()) * 0.5;
        Ok(Self { rotation: DQuat::from_mat3(&nearest).normalize(), position: column(3) })
    }

    /// The camera's position in the world.
    pub fn position(&self) -> [f64; 3] {
        self.position.into()
    }

    /// The rotation as a unit quaternion: x, y, z, w.
    pub fn quaternion(&self) -> [f64; 4] {
        self.rotation.into()
    }

    /// The row-major 4x4 matrix.
    pub fn matrix(&self) -> [f64; 16] {
        glam::DMat4::from_rotation_translation(self.rotation, self.position)
            .transpose()
            .to_cols_array()
    }

    /// The opposite transform; use it for poses that were stored world to camera.
    #[must_use]
    pub fn inverse(&self) -> Self {
        let rotation = self.rotation.conjugate();
        Self { rotation, position: -(rotation * self.position) }
    }

    /// Takes a point from the camera's space into the world.
    pub fn apply(&self, point: [f64; 3]) -> [f64; 3] {
        (self.rotation * DVec3::from(point) + self.position).into()
    }

    /// Swaps between OpenCV's camera axes and those of OpenGL and ARKit (y up, looking along -z).
    #[must_use]
    pub fn flip_camera_axes(&self) -> Self {
        Self { rotation: self.rotation * DQuat::from_xyzw(1.0, 0.0, 0.0, 0.0), ..*self }
    }
}

/// What the engine's own crates do with a pose. As a trait that `roomway` does not export, it keeps
/// glam's types out of the public surface.
pub trait PoseMath {
    /// From a unit rotation and a position, unchecked.
    fn from_parts(rotation: DQuat, position: DVec3) -> Self;

    /// The rotation and the position.
    fn parts(&self) -> (DQuat, DVec3);

    /// The pose at `fraction` of the way to `other`.
    #[must_use]
    fn interpolate(&self, other: &Self, fraction: f64) -> Self;
}

impl PoseMath for Pose {
    #[inline]
    fn from_parts(rotation: DQuat, position: DVec3) -> Self {
        Self { rotation, position }
    }

    #[inline]
    fn parts(&self) -> (DQuat, DVec3) {
        (self.rotation, self.position)
    }

    fn interpolate(&self, other: &Self, fraction: f64) -> Self {
        Self {
            rotation: self.rotation.slerp(other.rotation, fraction).normalize(),
            position: self.position.lerp(other.position, fraction),
        }
    }
}

/// Composes as matrices do: `a * b` applies `b` first.
impl std::ops::Mul for Pose {
    type Output = Self;

    fn mul(self, first: Self) -> Self {
        let rotation = (self.rotation * first.rotation).normalize();
        Self { rotation, position: self.apply(first.position()).into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUARTER_TURN: [f64; 16] =
        [0., 0., 1., 4., 0., 1., 0., 5., -1., 0., 0., 6., 0., 0., 0., 1.];

    #[test]
    fn matrix_is_row_major_both_ways() {
        let pose = Pose::from_matrix(QUARTER_TURN).unwrap();
        assert_eq!(pose.position(), [4.0, 5.0, 6.0]);
        assert!((pose.rotation * DVec3::Z).abs_diff_eq(DVec3::X, 1e-12));
        assert!(pose.matrix().iter().zip(QUARTER_TURN).all(|(a, b)| (a - b).abs() < 1e-12));
    }

    #[test]
    fn transposed_mirrored_and_lost_poses_are_told_apart() {
        let transposed = std::array::from_fn(|i| QUARTER_TURN[i % 4 * 4 + i / 4]);
        assert!(matches!(Pose::from_matrix(transposed), Err(PoseError::LastRow { .. })));
        let mut mirrored = QUARTER_TURN;
        mirrored[5] = -1.0;
        assert!(matches!(Pose::from_matrix(mirrored), Err(PoseError::NotRigid { .. })));
        assert_eq!(Pose::from_matrix([f64::NEG_INFINITY; 16]), Err(PoseError::NotFinite));
    }
}
