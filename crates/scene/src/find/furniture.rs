//! What each sheet is, by its height, its size and what is round it.

use glam::{DVec3, IVec2};
use roomway_geometry::{columns::Columns, parallel};
use roomway_schema::SurfaceKind;

use super::{plan::Plan, sheets::Sheet, surface};
use crate::{
    contour,
    grid::SIDES,
    layout::Thing,
    reader::Reader,
    region::{Plane, Raster},
};

/// How far beside a sheet its back or a wall is looked for, in metres.
const BESIDE: f64 = 0.25;
/// The least that a back rises above its seat; and the most for a sofa, and for a chair. What rises more is
/// a wall, a cupboard or a screen.
const BACK: [f32; 3] = [0.2, 0.65, 0.95];
/// The highest top that is listed.
const HIGHEST: f32 = 2.3;

/// What is under and round a sheet.
struct Setting {
    /// The share of it that has room for legs beneath.
    hollow: f64,
    /// The metres of its rim that have a back, and that have a wall.
    back: f64,
    wall: f64,
    /// Whether it holds a disc 1.2 m across.
    is_broad: bool,
}

/// `room_of` gives the index of the room at a cell of the plan.
pub fn find(
    sheets: &[Sheet],
    plan: &Plan,
    columns: &Columns,
    room_of: impl Fn(IVec2) -> Option<usize> + Sync,
) -> Vec<Thing> {
    let may_be = |sheet: &&Sheet| {
        (0.0..=HIGHEST).contains(&sheet.rise) && sheet.depth() >= 0.15 && sheet.headroom >= 0.12
    };
    let things = parallel::map(&Vec::from_iter(sheets.iter().filter(may_be)), |&sheet| {
        let mut reader = Reader::new(columns);
        let rooms = Vec::from_iter(
            sheet.cells.iter().filter_map(|&cell| room_of(cell - plan.floor.corner)),
        );
        (2 * rooms.len() > sheet.cells.len()).then_some(())?;
        let raster = Raster::of(&sheet.cells, 1, columns.cell);
        let kind = kind(sheet, &setting(&mut reader, sheet, &raster, plan));
        // What lies on a top takes a bite out of its sheet, but not out of the furniture.
        let outline = contour::hull(&sheet.cells, reader.cells(BESIDE), columns.cell)?;
        let (plane, room) = (Plane::level(sheet.height.into()), rooms[rooms.len() / 2]);
        Some((sheet, surface(kind, plane, outline, Some(room))))
    });
    let mut found = Vec::from_iter(things.into_iter().flatten());
    let soft = Vec::from_iter(
        found
            .iter()
            .filter(|it| it.1.is(SurfaceKind::Seat) || it.1.is(SurfaceKind::Bed))
            .map(|it| it.1.clone()),
    );
    found.retain(|(sheet, thing)| !soft.iter().any(|whole| is_part_of(sheet, thing, whole)));
    found.into_iter().map(|(_, thing)| thing).collect()
}

fn kind(sheet: &Sheet, Setting { hollow, back, wall, is_broad }: &Setting) -> SurfaceKind {
    let (rise, length, depth) = (sheet.rise, sheet.size.x, sheet.depth());
    let (has_legs, is_against_wall) = (*hollow >= 0.4, *wall >= 0.5 * length);
    // A ledge of under 40 cm square may be any clutter, unless it plainly stands on legs.
    let is_sittable = sheet.area >= 0.16 || *hollow >= 0.7;
    // A corner sofa is as large as a bed, but fills less of the rectangle round it, and is nowhere broad.
    let is_bent =
        sheet.area < 0.8 * sheet.size.element_product() && *back >= 0.7 * length && !is_broad;
    if (1.3..=1.9).contains(&rise) && length >= 1.7 && depth >= 0.75 && sheet.headroom >= 0.5 {
        SurfaceKind::Bed
    } else if sheet.headroom < 0.6 && sheet.size.y < 0.5 && (*back < 0.25 || length > 0.7)
        || rise > 1.3
    {
        if is_against_wall || length >= 0.8 { SurfaceKind::Shelf } else { SurfaceKind::Other }
    } else if rise < 0.25 {
        SurfaceKind::Other
    } else if rise <= 0.7
        && length >= 1.4
        && depth >= 0.8
        && !(is_bent && rise <= 0.58)
        && (!has_legs || rise <= 0.65 && length >= 1.8)
    {
        SurfaceKind::Bed
    } else if rise <= 0.58 && depth >= 0.24 && *back >= (0.5 * length).min(0.7) && is_sittable {
        SurfaceKind::Seat
    } else if sheet.area < 0.16 || depth < if is_against_wall { 0.33 } else { 0.28 } {
        if is_against_wall && length >= 0.6 { SurfaceKind::Shelf } else { SurfaceKind::Other }
    } else if has_legs
        || !is_against_wall && sheet.area >= 0.25 && rise <= 1.1
        || (0.58..=0.82).contains(&rise) && depth >= 0.36
    {
        SurfaceKind::Table
    } else if is_against_wall {
        SurfaceKind::Shelf
    } else {
        SurfaceKind::Other
    }
}

/// Whether a top is a pillow of a bed, or an arm, a back or a cushion of a seat.
fn is_part_of(sheet: &Sheet, thing: &Thing, whole: &Thing) -> bool {
    let is_within =
        |at: DVec3, metres: f64| whole.distance_within(at.with_y(whole.at.y), metres).is_some();
    let above = thing.at.y - whole.at.y;
    let is_lesser = match whole.is(SurfaceKind::Bed) {
        // A bedside table is smaller than what lies across a bed, and stands beside it.
        true => {
            above.abs() <= 0.25
                && thing.area() < whole.area()
                && is_within(thing.at, if sheet.size.x > 0.65 { 0.45 } else { 0.05 })
        }
        false => (0.1..0.6).contains(&above) && sheet.depth() < 0.33,
    };
    thing.rooms == whole.rooms
        && is_lesser
        && is_within(thing.nearest(whole.nearest(thing.at)), 0.4)
}

fn setting(reader: &mut Reader<'_>, sheet: &Sheet, raster: &Raster, plan: &Plan) -> Setting {
    let (height, floor) = (sheet.height, sheet.height - sheet.rise);
    let under = [floor + 0.35 * sheet.rise, floor + 0.6 * sheet.rise];
    // A scan's cupboard is an empty shell too, but no floor was seen in it.
    let is_hollow = |cell: &&IVec2| {
        plan.floor.seen[**cell - plan.floor.corner] && !reader.is_solid(**cell, under)
    };
    let hollow = sheet.cells.iter().filter(is_hollow).count() as f64 / sheet.cells.len() as f64;
    let outside = raster.squares.inverted().pieces(false).labels;
    // For each direction, the rim that faces it and has a back; and the same for walls.
    let (mut backs, mut walls) = ([0.0; 4], [0.0; 4]);
    for (&cell, side) in sheet.cells.iter().flat_map(|cell| (0..4).map(move |side| (cell, side))) {
        if outside[cell - raster.corner + SIDES[side]] != 1 {
            continue;
        }
        let mut highest = 0f32;
        for next in (1..=reader.cells(BESIDE)).map(|steps| cell + SIDES[side] * steps) {
            if plan.walls.get(next - plan.floor.corner) == Some(true) {
                highest = if highest >= BACK[0] { highest } else { f32::INFINITY };
                break;
            }
            // The top of what stands there. A table over a chair leaves a wider gap.
            let mut top = height;
            for run in reader.runs(next, height) {
                top = if run.bottom <= top + 0.2 { run.top } else { break };
            }
            highest = highest.max(top - height);
        }
        if highest >= BACK[0] {
            (if highest <= BACK[if sheet.size.x < 0.8 { 2 } else { 1 }] {
                &mut backs
            } else {
                &mut walls
            })[side] += reader.cell();
        }
    }
    let longest = |sides: [f64; 4]| {
        (0..4).map(|side| libm::hypot(sides[side], sides[(side + 1) % 4])).fold(0.0, f64::max)
    };
    let depths =
        (sheet.area >= 1.0).then(|| raster.squares.closed(reader.cells(0.15)).depths().values);
    let is_broad =
        depths.into_iter().flatten().any(|depth| f64::from(depth) / 3.0 * reader.cell() >= 0.6);
    Setting { hollow, back: longest(backs), wall: longest(walls), is_broad }
}
