//! Places for a rectangle or a box on some surfaces.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use roomway_geometry::{Random, columns::Columns};
use roomway_schema::SurfaceKind;

use crate::{
    find::{floor_range, top_at},
    grid::{Grid, cells},
    layout::{Kind, Layout, Thing},
    reader::Reader,
    region::{Plane, Raster, least_by},
    sight::first_hit,
};

/// The most squares in the raster of one surface, and about the most places that are tried on it.
const MOST_SQUARES: f64 = 1e6;
const MOST_TRIED: f64 = 2e4;
/// The least distance between the places that are tried, in metres.
const SPACING: f64 = 0.05;
/// A place is better for having room round it, up to this; and for being so far from the others.
const AMPLE: f64 = 1.0;
const SPREAD: f64 = 3.0;
/// The height at which things are hung.
const EYE_LEVEL: f64 = 1.5;
/// Furniture that something is under is no higher over the floor.
const CANOPY: f32 = 1.2;

/// What places must be like, in the engine's space.
pub struct Wish<'a> {
    /// Surfaces, or rooms and storeys for their floors.
    pub on: &'a [&'a Thing],
    /// Along the surface, and out from it.
    pub size: DVec3,
    /// The most places.
    pub count: usize,
    /// The least distance between two.
    pub apart: f64,
    /// Whether they are on the floor under furniture: under that of `on`, if it is furniture.
    pub under: bool,
    /// Where they are best.
    pub near: Option<DVec3>,
    /// Eyes that see no part of the thing.
    pub hidden_from: Vec<DVec3>,
    /// Eyes that see its middle.
    pub seen_from: Vec<DVec3>,
    /// For a choice at random.
    pub seed: Option<u64>,
}

/// Where a thing can go.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    /// The middle of its base.
    pub at: DVec3,
    /// The unit vector along its first side.
    pub along: DVec3,
    /// What it is on.
    pub surface: &'a Thing,
    merit: f64,
}

impl Layout {
    /// The best places for which a test holds, best first.
    pub fn places<'a>(
        &'a self,
        columns: &Columns,
        wish: &Wish<'a>,
        mut test: impl FnMut(&Candidate<'_>) -> bool,
    ) -> Vec<Candidate<'a>> {
        let (mut reader, mut spots) = (Reader::new(columns), Vec::new());
        for (surface, canopy) in
            wish.on.iter().flat_map(|thing| self.surfaces_for(thing, wish.under))
        {
            self.add_spots(&mut reader, surface, canopy, wish, &mut spots);
        }
        let mut random = wish.seed.map(Random::new);
        for spot in &mut spots {
            let chance = random.as_mut().map(|random| random.between(0.0, 1.0));
            spot.merit = match (wish.near, chance) {
                (Some(near), _) => 0.5 * chance.unwrap_or(0.0) - spot.at.distance(near),
                (None, chance) => chance.unwrap_or(spot.merit),
            };
        }
        choose(spots, wish, |spot| is_in_sight_as_wished(&mut reader, spot, wish) && test(spot))
    }

    /// The surfaces that a thing stands for, each with the furniture that places must be under.
    fn surfaces_for<'a>(
        &'a self,
        thing: &'a Thing,
        under: bool,
    ) -> Vec<(&'a Thing, Option<&'a Thing>)> {
        let canopy = Some(thing).filter(|it| under && it.is_furniture());
        if matches!(thing.kind, Kind::Surface(_)) && canopy.is_none() {
            return Vec::from_iter(
                (!under || thing.is(SurfaceKind::Floor)).then_some((thing, None)),
            );
        }
        let floors = self
            .others
            .iter()
            .filter(|it| it.is(SurfaceKind::Floor) && thing.rooms.contains(&it.rooms[0]));
        floors.map(|floor| (floor, canopy)).collect()
    }

    fn add_spots<'a>(
        &self,
        reader: &mut Reader<'_>,
        surface: &'a Thing,
        canopy: Option<&Thing>,
        wish: &Wish<'_>,
        spots: &mut Vec<Candidate<'a>>,
    ) {
        let shape = canopy.unwrap_or(surface);
        // A thing lies square to the longest side of a level surface, one way or the other.
        let longest = least_by(shape.outline.edges(), |[a, b]| -a.distance(*b))
            .filter(|_| surface.plane.is_level());
        let along = longest.map_or(DVec2::X, |[a, b]| (b - a).normalize_or(DVec2::X));
        let axes =
            [along, along.perp()].map(|axis| surface.plane.point(axis) - surface.plane.origin);
        let plane = Plane { axes, ..surface.plane };
        let outline = shape.outline.turned(along);
        let [low, high] = outline.bounds();
        let step =
            (reader.cell() / 2.0).max(((high - low).element_product() / MOST_SQUARES).sqrt());
        let mut open = outline.raster(step);
        if !wish.under {
            open.squares.values.fill(false);
            surface.free.iter().for_each(|part| part.turned(along).paint(&mut open, true));
        }
        let range = floor_range(self, surface);
        for square in cells(open.squares.size) {
            open.squares[square] = open.squares[square]
                && has_room(reader, plane.point(open.centre(square)), surface, range, wish);
        }
        let stride =
            (SPACING.max((outline.area() / MOST_TRIED).sqrt()) / step).round().max(1.0) as i32;
        let turns = if surface.plane.is_level() && wish.size.x != wish.size.y { 2 } else { 1 };
        for (sides, along) in
            [(wish.size.xy(), axes[0]), (wish.size.yx(), axes[1])].into_iter().take(turns)
        {
            // A top takes in every cell that it touches.
            let margin = if surface.is_furniture() { 1.5 * reader.cell() } else { 0.0 };
            let depths = fitting(&open, sides + margin).depths();
            // A place that barely fits may lie between those that are tried, but on a ridge.
            let is_tried = |square: IVec2, depth: u16| {
                depth > 0
                    && (square % stride == IVec2::ZERO
                        || i32::from(depth) <= 3 * stride / 2
                            && cells(IVec2::splat(3)).all(|by| depths[square + by - 1] <= depth))
            };
            for (square, depth) in depths.iter().filter(|&(square, depth)| is_tried(square, depth))
            {
                let mut at = plane.point(open.centre(square));
                let mut merit =
                    (f64::from(depth) / 3.0 * step).min(AMPLE) - 0.01 * at.distance(surface.at);
                if surface.normal().y > 0.5 {
                    at.y = top_at(reader, reader.cell_of(at.xz()), range).map_or(at.y, f64::from);
                } else if !surface.plane.is_level() {
                    merit -= 0.5 * (at.y - plane.origin.y - EYE_LEVEL).abs();
                }
                spots.push(Candidate { at, along, surface, merit });
            }
        }
    }
}

/// Whether the thing's depth is clear over a point of a surface, and there is furniture above if it must be.
fn has_room(
    reader: &mut Reader<'_>,
    at: DVec3,
    surface: &Thing,
    [low, high]: [f32; 2],
    wish: &Wish<'_>,
) -> bool {
    if surface.normal().y > 0.5 {
        let top =
            reader.top_near(reader.cell_of(at.xz()), low.midpoint(high), (high - low) / 2.0, 30);
        return top.is_some_and(|top| {
            top.headroom() >= wish.size.z as f32 && (!wish.under || top.headroom() <= CANOPY)
        });
    }
    // The free part answers for what is nearer than this.
    let start = if surface.plane.is_level() { 0.3 } else { 0.4 };
    wish.size.z <= start
        || first_hit(reader, at + surface.normal() * start, at + surface.normal() * wish.size.z)
            .is_none()
}

/// The squares on which a rectangle can be centred and lie wholly on true ones, by a table of sums.
fn fitting(open: &Raster, sides: DVec2) -> Grid<bool> {
    let (size, reach) = (open.squares.size, (sides / 2.0 / open.step).ceil().as_ivec2());
    let mut shut = Grid::new(size + 1, 0u32);
    for (at, is_open) in open.squares.iter() {
        shut[at + 1] = shut[at + IVec2::X] + shut[at + IVec2::Y] - shut[at] + u32::from(!is_open);
    }
    Grid::from_fn(size, |at| {
        let (low, high) = (at - reach, at + reach + 1);
        (low.cmpge(IVec2::ZERO) & high.cmple(size)).all()
            && shut[high] + shut[low] == shut[low.with_x(high.x)] + shut[high.with_x(low.x)]
    })
}

fn is_in_sight_as_wished(reader: &mut Reader<'_>, spot: &Candidate<'_>, wish: &Wish<'_>) -> bool {
    let (normal, cell) = (spot.surface.normal(), reader.cell());
    // Rays start clear of the cells that the surface itself fills.
    let clear = if spot.surface.plane.is_level() { 0.03 } else { 0.06 + 1.5 * cell };
    let point = |share: DVec3, size: DVec3| {
        spot.at
            + spot.along * size.x * (share.x - 0.5)
            + normal.cross(spot.along) * size.y * (share.y - 0.5)
            + normal * (size.z * share.z).max(clear)
    };
    let mut sees = |eye: DVec3, at: DVec3| {
        first_hit(reader, at, at.move_towards(eye, (at.distance(eye) - 2.0 * cell).max(0.0)))
            .is_none()
    };
    if !wish.seen_from.iter().all(|&eye| sees(eye, point(DVec3::splat(0.5), wish.size))) {
        return false;
    }
    // A solid fills every cell that it touches, so the thing is taken to be larger by as much, and the
    // eye to be that much to either side.
    let grown = wish.size + DVec3::new(3.0, 3.0, 1.0) * cell;
    let parts = (grown / cell / 2.0).ceil().clamp(DVec3::ONE, DVec3::splat(8.0)).as_ivec3();
    let shares =
        (0..=parts.z).rev().flat_map(|z| cells(parts.xy() + 1).map(move |at| at.extend(z)));
    let shell = shares.filter(|&at| (at.cmpeq(parts) | at.cmpeq(glam::IVec3::ZERO)).any());
    let shell = Vec::from_iter(
        shell.filter(|_| !wish.hidden_from.is_empty()).map(|at| at.as_dvec3() / parts.as_dvec3()),
    );
    wish.hidden_from.iter().all(|&eye| {
        let aside = (eye - spot.at).cross(DVec3::Y).normalize_or_zero() * 1.5 * cell;
        let views = [(eye, wish.size), (eye, grown), (eye + aside, grown), (eye - aside, grown)];
        views
            .into_iter()
            .all(|(eye, size)| shell.iter().all(|&share| !sees(eye, point(share, size))))
    })
}

/// Takes the best spot that suits, again and again. Each is tested at most once, and only if it could win.
fn choose<'a>(
    spots: Vec<Candidate<'a>>,
    wish: &Wish<'_>,
    mut suits: impl FnMut(&Candidate<'_>) -> bool,
) -> Vec<Candidate<'a>> {
    let mut spots = Vec::from_iter(spots.into_iter().map(|spot| (spot, SPREAD, None::<bool>)));
    roomway_geometry::Arrange::arrange_by(&mut spots[..], |a, b| b.0.merit.total_cmp(&a.0.merit));
    let (mut chosen, spread) = (Vec::<Candidate<'a>>::new(), f64::from(wish.near.is_none()));
    while chosen.len() < wish.count {
        let mut best: Option<(Candidate<'a>, f64)> = None;
        for (spot, distance, verdict) in &mut spots {
            let worth = spot.merit + spread * *distance;
            if best.is_none_or(|best| worth > best.1) && *verdict.get_or_insert_with(|| suits(spot))
            {
                best = Some((*spot, worth));
            }
        }
        let Some((best, _)) = best else { break };
        chosen.push(best);
        spots.retain_mut(|(spot, distance, verdict)| {
            *distance = distance.min(spot.at.distance(best.at));
            *verdict != Some(false)
                && spot.at.distance(best.at) >= wish.apart
                && !overlap(spot, &best, wish.size)
        });
    }
    chosen
}

/// Whether two boxes meet, as far as the normals of their sides can tell.
fn overlap(a: &Candidate<'_>, b: &Candidate<'_>, size: DVec3) -> bool {
    let axes = |spot: &Candidate<'_>| {
        [spot.along, spot.surface.normal().cross(spot.along), spot.surface.normal()]
    };
    let middle = |spot: &Candidate<'_>| spot.at + spot.surface.normal() * size.z / 2.0;
    let (all, apart) = ([axes(a), axes(b)], middle(a) - middle(b));
    apart.length() <= size.length() + 1e-6
        && all.as_flattened().iter().all(|axis| {
            let reach: f64 = all
                .iter()
                .map(|own| DVec3::from(own.map(|side| side.dot(*axis).abs())).dot(size) / 2.0)
                .sum();
            apart.dot(*axis).abs() <= reach + 1e-6
        })
}
