//! Seeing a colour image from a depth camera that sits beside the colour camera.

use glam::{DVec2, DVec3};
use roomway_geometry::{Pose, PoseMath};
use roomway_scan::{ColourImage, DepthFrame, Intrinsics, colour_with_gaps};

/// A colour camera on the same rig as a depth camera.
#[derive(Clone, Debug, PartialEq)]
pub struct ColourCamera {
    /// Its pinhole model.
    pub intrinsics: Intrinsics,
    /// Brown and Conrady's `k1, k2, p1, p2, k3`, from straight rays to pixels. RealSense has three
    /// names for this model; they differ by far less than a pixel.
    pub distortion: [f64; 5],
    /// Takes points from the depth camera's axes into this camera's.
    pub from_depth: Pose,
}

impl ColourCamera {
    /// The colour of what each pixel of a depth frame shows, with gaps outside this camera's view.
    pub fn register(&self, image: &ColourImage, frame: &DepthFrame) -> ColourImage {
        let (camera, (rotation, offset)) = (frame.intrinsics(), self.from_depth.parts());
        let (rotation, [fx, fy, cx, cy]) = (glam::DMat3::from_quat(rotation), camera.parameters());
        let size = DVec2::new(image.width().into(), image.height().into());
        let places = (0..camera.height()).flat_map(|y| (0..camera.width()).map(move |x| [x, y]));
        let colours = places.zip(frame.depth()).map(|([x, y], &depth)| {
            let ray = DVec3::new((f64::from(x) - cx) / fx, (f64::from(y) - cy) / fy, 1.0);
            let point = rotation * ray * (f64::from(depth) / frame.depth_scale()) + offset;
            let at = self.project(point) + 0.5;
            let is_seen =
                depth != 0 && point.z > 0.0 && at.cmpge(DVec2::ZERO).all() && at.cmplt(size).all();
            is_seen.then(|| image.pixels()[at.y as usize * image.width() as usize + at.x as usize])
        });
        colour_with_gaps(camera.width(), camera.height(), &colours.collect::<Vec<_>>())
            .expect("there is a pixel for each depth")
    }

    fn project(&self, point: DVec3) -> DVec2 {
        let ([fx, fy, cx, cy], [k1, k2, p1, p2, k3]) =
            (self.intrinsics.parameters(), self.distortion);
        let flat = point.truncate() / point.z;
        let (DVec2 { x, y }, r2) = (flat, flat.length_squared());
        let radial = 1.0 + r2 * (k1 + r2 * (k2 + r2 * k3));
        // Far outside the view the polynomial folds back into it.
        let radial = if radial > 0.5 { radial } else { f64::NAN };
        let tangential = DVec2::new(
            2.0 * p1 * x * y + p2 * (r2 + 2.0 * x * x),
            2.0 * p2 * x * y + p1 * (r2 + 2.0 * y * y),
        );
        (flat * radial + tangential) * DVec2::new(fx, fy) + DVec2::new(cx, cy)
    }
}
