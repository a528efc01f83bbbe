//! Heights for points of the navmesh, from the spans under them.

use glam::{DVec2, DVec3, Vec3Swizzles};
use roomway_geometry::columns::UNITS;

use super::{
    Cover, Navmesh,
    floor::{Floor, Tread},
    ruler::Ruler,
};
use crate::{
    polygons::Trace,
    profile::{Profile, Sample},
    regions::Regions,
    rounding::{floor, round},
    spare::{Shelf, Spare},
    surface::{Spot, Surface},
};

thread_local! {
    static SAMPLES: Shelf<Vec<Sample>> = const { Shelf::new(None) };
}

/// A navmesh with what it was made from.
#[derive(Clone, Copy)]
pub struct Draper<'a> {
    pub surface: &'a Surface,
    pub regions: &'a Regions,
    pub navmesh: &'a Navmesh,
}

impl Draper<'_> {
    /// What a point of a polygon stands on, unless the polygon is level or the point on its border.
    #[inline]
    pub fn tread(&self, polygon: u32, at: DVec2) -> Option<Tread> {
        let cover = self.navmesh.covers[polygon as usize];
        cover.level.map_or_else(|| self.floor(cover).tread(floor(at)), |_| None)
    }

    #[inline(always)]
    fn floor(&self, cover: Cover) -> Floor<'_> {
        Floor::new(self.surface, self.regions, cover)
    }

    /// A point of a polygon, its border included, with its height.
    pub fn position(&self, polygon: u32, at: DVec2) -> DVec3 {
        let cover = self.navmesh.covers[polygon as usize];
        let height = cover.level.map(f64::from).or_else(|| self.floor(cover).height(at));
        debug_assert!(height.is_some(), "polygons lie within their regions");
        DVec3::new(at.x, height.unwrap_or_default(), at.y)
    }

    /// Adds a trace to a profile, with the slivers that join it to its spots.
    pub fn drape_between(
        &self,
        from: Spot,
        trace: &Trace,
        to: Option<Spot>,
        profile: &mut Profile,
    ) {
        profile.begin_leg(self.surface.position(from));
        if let Some(&(polygon, _)) = trace.steps.first().filter(|_| trace.start != from.at) {
            profile.end_leg(self.position(polygon, trace.start));
        }
        self.drape(trace, profile);
        if let Some(to) = to.filter(|to| to.at != profile.last().xz()) {
            profile.end_leg(self.surface.position(to));
        }
    }

    /// Adds a trace's legs to a profile.
    pub fn drape(&self, trace: &Trace, profile: &mut Profile) {
        let mut samples = Spare::from(&SAMPLES);
        for ([start, end], steps) in trace.legs() {
            if profile.is_empty() {
                profile.begin_leg(self.position(steps[0].0, start));
            }
            let (level, corner) =
                (Some(round(profile.last().y)), self.position(steps[steps.len() - 1].0, end));
            if start == end {
                profile.end_leg(corner);
                continue;
            }
            if steps.iter().any(|step| self.navmesh.covers[step.0 as usize].level != level) {
                let ruler = Ruler::new(start, end);
                self.sample(&ruler, steps, &mut samples);
                samples.push([ruler.ends[1], round(corner.y)]);
                profile.follow(ruler.ends[0], &mut samples, |kept| ruler.point(kept));
            }
            profile.corner(corner);
        }
    }

    /// Takes the height in the middle of each row of cells that a leg crosses; fewer where the ground is
    /// smooth, and just the first and last where a region is level.
    #[inline(never)]
    fn sample(&self, ruler: &Ruler, steps: &[(u32, u32)], samples: &mut Vec<Sample>) {
        samples.clear();
        let mut first = 0;
        for (i, &(polygon, _)) in steps.iter().enumerate() {
            let cover = self.navmesh.covers[polygon as usize];
            let next = steps.get(i + 1);
            if next.is_some_and(|next| self.navmesh.covers[next.0 as usize].is_like(cover)) {
                continue;
            }
            let end = next.map_or(ruler.count, |next| {
                ruler.marks_before(self.navmesh.polygons.portal(next.1))
            });
            match cover.level {
                _ if end <= first => continue,
                Some(level) => samples.extend([first, end - 1].map(|mark| [mark * UNITS, level])),
                None => self.floor(cover).sample(ruler, first..end, samples),
            }
            first = end;
        }
    }
}
