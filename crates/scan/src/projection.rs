//! Depth as headsets and game engines give it: a projection matrix, and floating-point values.

use roomway_geometry::Pose;

use crate::{DepthFrame, FrameError, Intrinsics};

/// Depths are kept to half a millimetre. Farther ones than the 32 m that this allows count as 32 m.
const UNITS_PER_METRE: f64 = 2000.0;

/// What the values of a floating-point depth image mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DepthValues {
    /// Metres along the camera's axis, as from ARKit and ARCore.
    Metres,
    /// A depth buffer, 0 to 1, for a matrix whose clip space runs from -1 to 1: OpenGL and WebGL.
    OpenGlBuffer,
    /// A depth buffer for a matrix whose clip space runs from 0 to 1, reversed or not: Direct3D,
    /// Metal and WebGPU.
    ZeroToOneBuffer,
}

impl Intrinsics {
    /// From a perspective matrix, row by row, for a camera that looks along -z with y up. The frustum
    /// may be off centre. WebGL and Unity store matrices column by column: transpose those.
    pub fn from_projection(width: u32, height: u32, rows: [f64; 16]) -> Result<Self, FrameError> {
        let zeros = [1, 3, 4, 7, 8, 9, 12, 13, 15].iter().all(|&entry| rows[entry].abs() < 1e-6);
        if !(zeros && (rows[14] + 1.0).abs() < 1e-6) {
            return Err(FrameError::Projection);
        }
        let [right, down] = [width, height].map(|side| f64::from(side) / 2.0);
        let centre = [(1.0 - rows[2]) * right - 0.5, (1.0 + rows[6]) * down - 0.5];
        Self::new(width, height, [rows[0] * right, rows[5] * down, centre[0], centre[1]])
    }
}

impl DepthFrame {
    /// From metres along the camera's z, row by row with the top row first. Zero, a negative value
    /// and one that is not finite mean no return.
    pub fn from_metres(
        intrinsics: Intrinsics,
        pose: Pose,
        metres: &[f32],
    ) -> Result<Self, FrameError> {
        Self::new(
            intrinsics,
            pose,
            metres.iter().map(|&m| stored(m.into())).collect(),
            UNITS_PER_METRE,
        )
    }

    /// From the values of an image, the top row first, and its matrix as
    /// [`Intrinsics::from_projection`] takes it. In a depth buffer, 0 and 1 mean no return.
    ///
    /// The pose has OpenCV's camera axes, like every other: see [`Pose::flip_camera_axes`].
    pub fn from_projection(
        width: u32,
        height: u32,
        rows: [f64; 16],
        pose: Pose,
        values: &[f32],
        meaning: DepthValues,
    ) -> Result<Self, FrameError> {
        let intrinsics = Intrinsics::from_projection(width, height, rows)?;
        let least = match meaning {
            DepthValues::Metres => return Self::from_metres(intrinsics, pose, values),
            DepthValues::OpenGlBuffer => -1.0,
            DepthValues::ZeroToOneBuffer => 0.0,
        };
        if let Some(&value) = values.iter().find(|value| value.is_finite() && **value > 1.0) {
            return Err(FrameError::BufferValue { value });
        }
        let depth = values.iter().map(|&value| match f64::from(value) {
            value if value > 0.0 && value < 1.0 => {
                stored(rows[11] / (least + (1.0 - least) * value + rows[10]))
            }
            _ => 0,
        });
        Self::new(intrinsics, pose, depth.collect(), UNITS_PER_METRE)
    }
}

fn stored(metres: f64) -> u16 {
    if metres.is_finite() { (metres * UNITS_PER_METRE + 0.5) as u16 } else { 0 }
}
