//! Ramps: ground that is a plane, and slopes.

use glam::{DVec2, IVec2};
use roomway_geometry::DisjointSets;
use rustc_hash::FxHashMap;

use super::samples::{self, REACH, Sample, UNEVEN};
use crate::{
    contour::Line,
    grid::SIDES,
    layout::{Kind, Thing},
    region::{bounds, median, raised},
};

/// The gentlest slope, as a ratio. Scanned floors tilt by less, and the gentlest built ramps by 1 in 20.
const GENTLEST: f32 = 0.04;
/// The least rise, in metres, and the least area within its margins, in square metres.
const LEAST_RISE: f64 = 0.15;
const LEAST_AREA: f64 = 0.3;
/// Its parts face within this cosine of each other.
const ALIKE: f32 = 0.9;

pub fn find(samples: &[Sample], cell: f64) -> Vec<Thing> {
    let (stride, reach) = (samples::stride(cell), ((REACH / cell).round().max(1.0) * cell) as f32);
    let gradient = |sample: &Sample| {
        Some(sample.gradient()? / reach).filter(|it| it.length() >= GENTLEST && sample.stands())
    };
    let sloping =
        Vec::from_iter(samples.iter().filter_map(|sample| Some((sample, gradient(sample)?))));
    let mut over = FxHashMap::<IVec2, Vec<usize>>::default();
    let mut sets = DisjointSets::<usize>::new(sloping.len());
    for (index, (sample, gradient)) in sloping.iter().enumerate() {
        for &other in
            SIDES.iter().filter_map(|&side| over.get(&(sample.cell + side * stride))).flatten()
        {
            let (beside, own) = sloping[other];
            if (beside.run.top - sample.run.top).abs() < reach
                && own.normalize().dot(gradient.normalize()) >= ALIKE
            {
                sets.join(index, other);
            }
        }
        over.entry(sample.cell).or_default().push(index);
    }
    let (labels, count) = sets.labels::<usize>();
    let mut slopes = vec![Vec::new(); count];
    sloping.into_iter().zip(labels).for_each(|(part, label)| slopes[label].push(part));
    let ramp = |parts: Vec<(&Sample, glam::Vec2)>| {
        let count = parts.len() as f64;
        let point = |sample: &Sample| (sample.cell.as_dvec2() + 0.5) * cell;
        let uphill = parts.iter().map(|part| part.1.normalize().as_dvec2()).sum::<DVec2>() / count;
        let line = Line { through: point(parts[0].0), along: uphill.try_normalize()? };
        let slope = f64::from(median(parts.iter().map(|part| part.1.length()))?);
        // A sample that lies mostly on the landing may pass for a gentle plane.
        let own = parts.iter().filter(|part| f64::from(part.1.length()) >= slope / 2.0);
        let [low, high] = bounds(own.map(|part| line.project(point(part.0))));
        let level = median(
            parts
                .iter()
                .map(|part| part.0.run.top - (slope * line.project(point(part.0)).x) as f32),
        )?;
        // Samples near its ends and sides see past them, and are not planes.
        let margin = f64::from(reach) - (f64::from(UNEVEN) / slope).min(reach.into())
            + f64::from(stride) * cell / 2.0;
        let ends = [low.x - margin, high.x + margin].map(|along| {
            raised(
                line.point(along) + line.along.perp() * low.midpoint(high).y,
                f64::from(level) + slope * along,
            )
        });
        let is_ramp = count * samples::area(cell) >= LEAST_AREA
            && ends[1].y - ends[0].y >= LEAST_RISE
            && uphill.length() >= ALIKE.into();
        is_ramp.then(|| Thing::slope(Kind::Ramp, ends, high.y - low.y + 2.0 * f64::from(reach)))
    };
    slopes.into_iter().filter_map(ramp).collect()
}
