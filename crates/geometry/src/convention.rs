//! The axes that devices and engines use, and the conversions between them.

use glam::{DMat3, DMat4, DQuat, DVec3};

use crate::{Axis, Pose, PoseError};

/// The axes of a world, and of a camera in it.
///
/// A conversion keeps physical directions: up stays up, forward stays forward. It is exact, since it
/// only swaps and negates coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Convention {
    /// World and camera: x right, y down, z forward.
    OpenCv,
    /// World and camera: x right, y up, z backward. ARKit and WebXR use it too.
    OpenGl,
    /// World and camera: x right, y up, z forward. It is left-handed.
    Unity,
    /// World and body: x forward, y left, z up.
    Ros,
    /// The world of [`Self::Ros`], and the camera of [`Self::OpenCv`]: a frame named `_optical`.
    RosOptical,
    /// World (start of service, or area description): x right, y forward, z up. Device: as OpenGL's.
    Tango,
}

impl Convention {
    /// Every convention.
    pub const ALL: &[Self] =
        &[Self::OpenCv, Self::OpenGl, Self::Unity, Self::Ros, Self::RosOptical, Self::Tango];

    /// Right, up and forward, in the world's axes and then in the camera's.
    fn directions(self) -> [[Axis; 3]; 2] {
        use Axis::{NegY, NegZ, X, Y, Z};
        const OPENCV: [Axis; 3] = [X, NegY, Z];
        const OPENGL: [Axis; 3] = [X, Y, NegZ];
        const ROS: [Axis; 3] = [NegY, Z, X];
        match self {
            Self::OpenCv => [OPENCV; 2],
            Self::OpenGl => [OPENGL; 2],
            Self::Unity => [[X, Y, Z]; 2],
            Self::Ros => [ROS; 2],
            Self::RosOptical => [ROS, OPENCV],
            Self::Tango => [[X, Z, Y], OPENGL],
        }
    }

    /// The changes of axes into another convention: the world's, then the camera's.
    fn changes(self, to: Self) -> [DMat3; 2] {
        let basis = |axes: [Axis; 3]| DMat3::from_cols_array_2d(&axes.map(Axis::vector));
        [0, 1].map(|part| basis(to.directions()[part]) * basis(self.directions()[part]).transpose())
    }

    /// The world's up.
    pub fn up(self) -> Axis {
        self.directions()[0][1]
    }

    /// Whether the axes are left-handed. Between the two hands, reverse each triangle's corners.
    pub fn is_left_handed(self) -> bool {
        self.changes(Self::OpenGl)[0].determinant() < 0.0
    }

    /// A point or a direction of this world, in another's axes.
    pub fn convert_point(self, to: Self, point: [f64; 3]) -> [f64; 3] {
        (self.changes(to)[0] * DVec3::from(point)).into()
    }

    /// A row-major matrix from camera to world, in another convention's world and camera axes.
    pub fn convert_camera(self, to: Self, rows: [f64; 16]) -> [f64; 16] {
        let [world, camera] = self.changes(to);
        between(world, rows, camera)
    }

    /// A row-major transform within this world, such as an object's or an alignment, in another's axes.
    pub fn convert_transform(self, to: Self, rows: [f64; 16]) -> [f64; 16] {
        let [world, _] = self.changes(to);
        between(world, rows, world)
    }

    /// The pose of a camera with this position and quaternion (x, y, z, w), for a map that has
    /// [`Self::OpenGl`]'s world.
    pub fn to_pose(self, position: [f64; 3], quaternion: [f64; 4]) -> Result<Pose, PoseError> {
        let rows = self.convert_camera(Self::OpenGl, Pose::new(position, quaternion)?.matrix());
        Ok(Pose::from_matrix(rows)?.flip_camera_axes())
    }

    /// The opposite of [`Self::to_pose`]: a position, and a quaternion (x, y, z, w).
    #[allow(clippy::wrong_self_convention, reason = "it pairs with `to_pose`")]
    pub fn from_pose(self, pose: &Pose) -> ([f64; 3], [f64; 4]) {
        let rows = Self::OpenGl.convert_camera(self, pose.flip_camera_axes().matrix());
        let matrix = DMat4::from_cols_array(&rows).transpose();
        (matrix.w_axis.truncate().into(), DQuat::from_mat3(&DMat3::from_mat4(matrix)).into())
    }
}

/// A transform whose output and input have each changed axes.
fn between(output: DMat3, rows: [f64; 16], input: DMat3) -> [f64; 16] {
    let matrix = DMat4::from_cols_array(&rows).transpose();
    let changed = DMat4::from_mat3(output) * matrix * DMat4::from_mat3(input.transpose());
    changed.transpose().to_cols_array()
}

#[cfg(test)]
mod tests {
    use super::{Convention::*, *};
    use crate::{PoseMath, Random};

    fn any_pose(random: &mut Random) -> Pose {
        let mut vector = || DVec3::from([(); 3].map(|()| random.between(-2.0, 2.0)));
        Pose::from_parts(DQuat::from_scaled_axis(vector()), vector())
    }

    fn matrix(rows: [f64; 16]) -> DMat4 {
        DMat4::from_cols_array(&rows).transpose()
    }

    #[test]
    fn one_right_two_up_and_three_ahead_is_written_as_each_maker_says() {
        let due = [[1, -2, 3], [1, 2, -3], [1, 2, 3], [3, -1, 2], [3, -1, 2], [1, 3, 2]];
        for (&to, due) in Convention::ALL.iter().zip(due) {
            assert_eq!(Unity.convert_point(to, [1.0, 2.0, 3.0]), due.map(f64::from), "{to:?}");
            assert_eq!(Unity.convert_point(to, [0.0, 1.0, 0.0]), to.up().vector());
            assert_eq!(to.is_left_handed(), to == Unity);
        }
    }

    #[test]
    fn tango_to_unity_is_the_matrix_chain_of_the_multiar_paper() {
        let world_from_service =
            matrix([1., 0., 0., 0., 0., 0., 1., 0., 0., 1., 0., 0., 0., 0., 0., 1.]);
        let device_from_camera = DMat4::from_scale(DVec3::new(1.0, 1.0, -1.0));
        let mut random = Random::new(1);
        for rows in [(); 20].map(|()| any_pose(&mut random).matrix()) {
            let chain = world_from_service * matrix(rows) * device_from_camera;
            assert_eq!(matrix(Tango.convert_camera(Unity, rows)), chain);
        }
    }

    #[test]
    fn ros_optical_frame_is_the_body_rolled_and_yawed_a_quarter_turn_back() {
        let quarter = -std::f64::consts::FRAC_PI_2;
        let joint = DMat4::from_rotation_z(quarter) * DMat4::from_rotation_x(quarter);
        let optical = Ros.convert_camera(RosOptical, Pose::IDENTITY.matrix());
        assert!(matrix(optical).abs_diff_eq(joint, 1e-12));
    }

    #[test]
    fn unity_camera_with_a_positive_yaw_looks_to_the_right() {
        let half = 0.5f64.sqrt();
        let pose = Unity.to_pose([0.0, 1.5, 2.0], [0.0, half, 0.0, half]).unwrap();
        // One metre along the camera's axis, and one below it.
        assert!(
            DVec3::from(pose.apply([0.0, 1.0, 1.0])).abs_diff_eq([1.0, 0.5, -2.0].into(), 1e-12)
        );
    }

    #[test]
    fn every_conversion_keeps_what_a_camera_sees_and_can_be_undone() {
        let mut random = Random::new(2);
        for (&from, &to) in
            Convention::ALL.iter().flat_map(|a| Convention::ALL.iter().map(move |b| (a, b)))
        {
            let (own, moved) = (any_pose(&mut random), any_pose(&mut random));
            let rows = from.convert_camera(to, own.matrix());
            assert_eq!(to.convert_camera(from, rows), own.matrix());
            let converted = Pose::from_matrix(rows).unwrap();
            let [a, b] = [(from, own), (to, converted)]
                .map(|(axes, pose)| axes.to_pose(pose.position(), pose.quaternion()).unwrap());
            assert!(matrix(a.matrix()).abs_diff_eq(matrix(b.matrix()), 1e-9));
            let (position, quaternion) = to.from_pose(&a);
            assert!(
                matrix(Pose::new(position, quaternion).unwrap().matrix())
                    .abs_diff_eq(matrix(rows), 1e-9)
            );

            let there = matrix(from.convert_transform(to, moved.matrix()));
            let point = there.transform_point3(from.convert_point(to, own.position()).into());
            assert!(
                point.abs_diff_eq(from.convert_point(to, moved.apply(own.position())).into(), 1e-9)
            );
        }
    }
}
