//! Telling a ramp that is too steep from the side of a sofa, and measuring it.

use glam::{DMat2, DVec2, DVec3, IVec2, Vec3Swizzles};
use roomway_geometry::columns::{Solid, UNITS};

use crate::model::{SpanId, Surface};

/// A top this steep, in half degrees, is the face of a step rather than a slope.
pub const UPRIGHT: u8 = 160;
/// A ramp covers so many cells of a square that reaches so many each way.
const LEAST: usize = 32;
const REACH: i32 = 4;
/// How far its tops stray from their plane, in cells, as a root mean square.
const UNEVEN: f64 = 0.5;

/// The slope of the ground around a span, in half degrees, if that is one steep plane. It is fitted to
/// heights, since a scan's own slopes are noisy, and too gentle.
pub fn slope(surface: &Surface, span: SpanId) -> Option<u8> {
    let cells = (-REACH..=REACH).flat_map(|z| (-REACH..=REACH).map(move |x| IVec2::new(x, z)));
    let steep = cells.flat_map(|by| surface.column(surface.cell(span) + by)).filter(|&other| {
        let Solid { top, slope, .. } = *surface.solid(other);
        (top - surface.solid(span).top).abs() < 3 * REACH * UNITS
            && surface.ceiling(other) - top >= surface.gait.height
            && (surface.gait.slope + 1..UPRIGHT).contains(&slope)
    });
    let tops = Vec::from_iter(steep.map(|other| surface.position(surface.centre(other))));
    (tops.len() >= LEAST).then_some(())?;
    let middle = tops.iter().sum::<DVec3>() / tops.len() as f64;
    let offsets = tops.iter().map(|top| (top - middle) / f64::from(UNITS));
    let spread: DMat2 =
        offsets.clone().map(|by| DMat2::from_cols(by.xz() * by.x, by.xz() * by.z)).sum();
    let rise = spread.inverse() * offsets.clone().map(|by| by.xz() * by.y).sum::<DVec2>();
    let strays: f64 = offsets.map(|by| (by.y - rise.dot(by.xz())).powi(2)).sum();
    let slope = Solid::slope_of(rise.length(), 1.0);
    (strays <= UNEVEN * UNEVEN * tops.len() as f64 && slope > surface.gait.slope).then_some(slope)
}
