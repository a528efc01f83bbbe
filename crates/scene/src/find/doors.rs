//! The clear width and height of each doorway.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use roomway_geometry::{Mesh, parallel};
use roomway_schema::SurfaceKind;

use super::{Site, plan::Plan};
use crate::{
    grid::cells,
    layout::{Kind, Thing},
    reader::Reader,
    region::{Plane, Region, least_by, median, raised},
    rooms::Doorway,
};

/// The width is measured in bands of so many metres, from knee to head. Their median leaves out
/// handles, skirting and noise.
const BAND: f32 = 0.2;
const BANDS: std::ops::Range<u8> = 2..9;
/// How far from the end of a doorway its jamb is looked for.
const JAMB: f64 = 0.2;
/// The cells by which fusing depth frames narrows a door, on average: it swells the edge of what it sees.
const SWELLING: f64 = 0.4;
/// A narrower or lower gap is a flaw of the scan.
const LEAST: DVec2 = DVec2::new(0.35, 1.2);

/// A point of a jamb, with its heights.
type Point = (DVec2, [f32; 2]);

/// `rooms` gives the index of the room with each label, and `surfaces` has their walls.
pub fn find(
    plan: &Plan,
    doorways: &[Doorway],
    rooms: &[Option<usize>],
    surfaces: &[Thing],
    site: &Site,
) -> Vec<Thing> {
    let meshes = site.meshes.iter().filter(|_| !doorways.is_empty());
    let meshes =
        Vec::from_iter(meshes.filter_map(|mesh| Some((&**mesh, mesh.bounds()?.map(DVec3::from)))));
    let door = |doorway: &Doorway| {
        let mut reader = Reader::new(&site.columns);
        let rooms =
            doorway.rooms.iter().map(|&label| rooms[label as usize]).collect::<Option<_>>()?;
        let ends = doorway.ends.map(|end| (plan.floor.corner.as_dvec2() + end) * reader.cell());
        let ends = in_line(ends, plan.floor.level.height, surfaces);
        let (base, height) = clear_height(&mut reader, plan, ends)?;
        let jambs = ends.map(|end| jamb(&mut reader, &meshes, end, base));
        let is_fused = site.columns.scanned && !reader.has_faces(reader.cell_of(ends[0]));
        let swelling = if is_fused { SWELLING * reader.cell() } else { 0.0 };
        let ends = clear_gap(&jambs, ends, base, swelling as f32);
        let is_door = ends[0].distance(ends[1]) >= LEAST.x;
        is_door.then(|| Thing { rooms, ..door(ends, base.into(), height.into()) })
    };
    parallel::map(doorways, door).into_iter().flatten().collect()
}

/// A doorway's line, turned to run along its wall. It may have been drawn from one face to the other.
fn in_line(ends @ [first, last]: [DVec2; 2], height: f32, surfaces: &[Thing]) -> [DVec2; 2] {
    let (middle, span) = (first.midpoint(last), last - first);
    let is_own = |it: &&Thing| {
        let foot = raised(middle, f64::from(height) + 0.5);
        it.is(SurfaceKind::Wall)
            && it.normal().xz().dot(span).abs() <= 0.35 * span.length()
            && it.offset(foot).abs() <= 2.0 * JAMB
            && it.distance_within(foot, span.length()).is_some()
    };
    let Some(wall) = least_by(surfaces.iter().filter(is_own), |wall| -wall.width()) else {
        return ends;
    };
    [-0.5, 0.5].map(|half| middle + span.project_onto_normalized(wall.normal().xz().perp()) * half)
}

/// The opening between two points of the plan.
pub fn door([first, last]: [DVec2; 2], base: f64, height: f64) -> Thing {
    let plane = Plane::upright(raised(first, base), (last - first).normalize_or(DVec2::X));
    let outline = Region::rectangle(DVec2::ZERO, DVec2::new(first.distance(last), height));
    Thing { at: raised(first.midpoint(last), base), ..Thing::new(Kind::Door, plane, outline) }
}

/// The height of the threshold and the room above it, unless most of the gap is shut.
fn clear_height(
    reader: &mut Reader<'_>,
    plan: &Plan,
    [first, last]: [DVec2; 2],
) -> Option<(f32, f32)> {
    let through = (last - first).normalize_or(DVec2::X).perp() * reader.cell();
    let base = plan.floor.base(reader.cell_of(first.midpoint(last)) - plan.floor.corner);
    let (depth, mut heights) = (reader.cells(JAMB / 2.0), Vec::new());
    for share in [0.25, 0.35, 0.45, 0.55, 0.65, 0.75] {
        let at = first.lerp(last, share);
        if reader.is_solid(reader.cell_of(at), [base + 0.3, base + LEAST.y as f32]) {
            continue;
        }
        let heads = (-depth..=depth).filter_map(|step| {
            let cell = reader.cell_of(at + through * f64::from(step));
            reader
                .runs(cell, base)
                .map(|run| run.bottom - base)
                .find(|&head| head >= LEAST.y as f32)
        });
        heights.push(heads.reduce(f32::min).unwrap_or(plan.height));
    }
    Some((base, median(heights.iter().copied()).filter(|_| heights.len() >= 3)?))
}

/// What stands near one end of a doorway.
fn jamb(
    reader: &mut Reader<'_>,
    meshes: &[(&Mesh, [DVec3; 2])],
    end: DVec2,
    base: f32,
) -> Vec<Point> {
    let heights = [BANDS.start, BANDS.end].map(|band| base + f32::from(band) * BAND);
    let (reach, mut points) = (reader.cells(JAMB), Vec::new());
    if !reader.has_faces(reader.cell_of(end)) {
        let near = meshes
            .iter()
            .filter(|(_, [low, high])| end.clamp(low.xz(), high.xz()).distance(end) <= JAMB);
        for at in near
            .flat_map(|(mesh, _)| (0..mesh.positions.len()).map(|i| DVec3::from(mesh.position(i))))
        {
            if at.xz().distance(end) <= JAMB && (heights[0]..heights[1]).contains(&(at.y as f32)) {
                points.push((at.xz(), [at.y as f32; 2]));
            }
        }
    }
    if points.is_empty() {
        for step in cells(IVec2::splat(2 * reach + 1)) {
            reader.sides(reader.cell_of(end) + step - reach, heights, |side| {
                points.extend(side.corners.map(|corner| (corner, side.heights)));
            });
        }
        points.dedup();
    }
    points
}

/// The doorway's line, with its ends moved to where the jambs come nearest in the median band.
fn clear_gap(jambs: &[Vec<Point>; 2], ends: [DVec2; 2], base: f32, swelling: f32) -> [DVec2; 2] {
    let (middle, along) = (ends[0].midpoint(ends[1]), (ends[1] - ends[0]).normalize_or(DVec2::X));
    let gaps = Vec::from_iter(BANDS.filter_map(|band| {
        let [low, high] = [band, band + 1].map(|band| base + f32::from(band) * BAND);
        let within = |side: usize| {
            let points = jambs[side]
                .iter()
                .filter(move |(_, heights)| heights[1] >= low && heights[0] <= high);
            points
                .map(|point| point.0)
                .filter(move |&at| (along.dot(at - middle) > 0.0) == (side == 1))
        };
        // The nearest pair, by turns from each side.
        let nearest = |side, to: DVec2| least_by(within(side), |at| at.distance_squared(to));
        let first = nearest(0, nearest(1, nearest(0, ends[1])?)?)?;
        Some([first, nearest(1, first)?])
    }));
    let width = |[a, b]: &[DVec2; 2]| a.distance(*b) as f32;
    let Some(usual) = median(gaps.iter().map(width)) else { return ends };
    let centre = median(gaps.iter().map(|[a, b]| along.dot(a.midpoint(*b) - middle) as f32));
    [-0.5, 0.5]
        .map(|half| middle + along * f64::from(centre.unwrap_or(0.0) + half * (usual + swelling)))
}
