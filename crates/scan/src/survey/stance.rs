//! What a shape looks like when it is stood with some direction up.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{
    boxed::{Boxed, Squares, UPRIGHT, boxed, share},
    footprints,
    furniture::{FITTINGS, Room},
    gravity::Facet,
    lintels,
};

/// The plan is cut into so many squares along its mean side: to find floor, and to find walls.
const SQUARES: [f64; 2] = [9.0, 14.4];
/// The layers in which level surfaces are counted, to find storeys.
const LAYERS: usize = 48;
/// A room is closed if this share of it lies between a floor and a ceiling; or this, with their fittings.
const CLOSED: [f64; 2] = [0.78, 0.95];
/// The least share of it that each of those two then has.
const LID: f64 = 0.1;
/// A storey that is this high, in the input's units, is in centimetres; then, in millimetres.
pub const CENTIMETRES: f64 = 75.0;
const MILLIMETRES: f64 = 800.0;

/// Shares are of all the facets.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    pub up: DVec3,
    /// How much it looks like a place to walk, as the logarithm of its odds.
    pub merit: f64,
    /// The unit that makes a storey of it, if it is a room.
    pub unit: f64,
    /// The height from floor to ceiling, and the sides of the plan, in the input's units.
    pub storey: f64,
    pub plan: DVec2,
    pub level: f64,
    pub walls: f64,
    pub floor: f64,
    pub ceiling: f64,
    /// The share that is over the floor, or is the floor.
    pub over_floor: f64,
    /// From -1 to 1: whether the sides of things rise from its floor, rather than hang from its ceiling.
    pub legs: f64,
    /// The share of the plan's rim along which a wall rises to the top.
    pub enclosed: f64,
}

impl Stance {
    /// The weights were fitted to simulated rooms, flats and corridors, and to 14 real scans.
    pub fn new(facets: &[Facet], up: DVec3, stated_unit: Option<f64>) -> Self {
        let (all, size) = boxed(facets, up);
        let share = |test: &dyn Fn(&Boxed) -> bool| share(&all, test);
        let (level, floor, ceiling) =
            (share(&|facet| facet.is_level), share(&Boxed::is_floor), share(&Boxed::is_ceiling));
        let storey = size.y * storey_share(&all, floor.max(ceiling));
        let unit = stated_unit.unwrap_or(match storey {
            ..CENTIMETRES => 1.0,
            ..MILLIMETRES => 0.01,
            _ => 0.001,
        });

        let side = |along: f64| size.xz().element_product().sqrt() / along;
        let lids = Squares::new(size.xz(), side(SQUARES[0]), &all, &|facet| {
            u8::from(facet.is_floor()) | u8::from(facet.is_ceiling()) << 1
        });
        // Where both lids cover the plan, their sizes say nothing: a bulkhead hides as much as a bed does.
        let is_closed = share(&|facet| lids.at(facet.plan) == 3) > CLOSED[0]
            || floor.min(ceiling) > LID && is_lined(&all, size, lids.side, unit);
        let [floor, ceiling] = if is_closed { [floor.min(ceiling); 2] } else { [floor, ceiling] };
        let sides = Squares::new(size.xz(), side(SQUARES[1]), &all, &|facet| {
            (u8::from(!facet.is_level) << (facet.height * 6.0) as u8) & 0b1_1110
        });
        let is_wall = |facet: &Boxed| sides.at(facet.plan).count_ones() >= 3;
        let over = |lid: u8| share(&|facet| lids.at(facet.plan) & lid != 0);
        let over_floor = if is_closed { over(1).max(over(2)) } else { over(1) };

        let is_thing = |facet: &Boxed| {
            let is_inside = lids.at(facet.plan) | u8::from(2.0 * ceiling < floor) << 1 == 3;
            is_inside && !is_wall(facet) && !(is_closed && (facet.is_floor() || facet.is_ceiling()))
        };
        let room = Room { all: &all, size, unit, floor, is_closed };
        let things = room.lowness(0.15, &is_thing);
        let legs = room.lowness(0.15, &|facet| is_thing(facet) && !facet.is_level);
        let tops = room.lowness(0.3, &|facet| facet.is_level);
        let hanging = if room.is_bare(&is_thing) { lintels::highness(&room) } else { 0.0 };
        // Furniture against a wall hides that too, so it can only speak against a stance.
        let overturned = footprints::highness(&room).max(0.0);
        // A floor often has no ceiling, but a wall has another opposite it, and may have it close by.
        let both = floor.min(ceiling);
        let cramped = ((2.2 - size.y * unit) / 0.5).clamp(0.0, 1.0) * (10.0 * both).min(1.0);
        // Where both were scanned, furniture hides some of the floor.
        let paired = (1.5 * both / (floor.max(ceiling) + 1e-9)).min(1.0).powi(2);
        let hidden = paired * (ceiling - floor) / (ceiling + floor + 0.01);
        // Rooms and levels are wider than they are tall. Of a house, each storey is; of a hall, less so.
        let height = match storey * unit {
            2.0..3.3 if floor > 0.03 => storey,
            2.0..4.5 if floor > 0.06 => (size.y * storey).sqrt(),
            _ => size.y,
        };
        let wide = libm::log(size.xz().min_element() / height).clamp(-1.0, 1.0);
        // Few ceilings are this high, but a narrow house on its side is such a hall.
        let lofty = ((storey * unit - 3.1) / 0.4).clamp(0.0, 1.0);
        let merit = 12.2 * level
            + 7.7 * over_floor
            + 4.7 * wide
            + 2.6 * things
            + 2.5 * tops
            + 6.9 * hidden
            + 5.0 * hanging
            - 5.0 * overturned
            - 1.5 * lofty
            - 22.6 * both
            - 10.0 * ceiling.sqrt()
            - 12.5 * cramped;

        let on_rim =
            |facet: &Boxed| facet.plan.min(size.xz() - facet.plan).min_element() < sides.side;
        let enclosed = share(&|facet| on_rim(facet) && is_wall(facet)) / (share(&on_rim) + 1e-9);
        let upright = facets.iter().filter(|(_, normal)| normal.dot(up).abs() < UPRIGHT);
        let walls = upright.count() as f64 / facets.len().max(1) as f64;
        let plan = size.xz();
        Self {
            up,
            merit,
            unit,
            storey,
            plan,
            level,
            walls,
            floor,
            ceiling,
            over_floor,
            legs,
            enclosed,
        }
    }
}

/// The share of the whole height that lies between two large level surfaces, if there are any.
fn storey_share(all: &[Boxed], floor: f64) -> f64 {
    let mut layers = [0.0; LAYERS + 1];
    for facet in all.iter().filter(|facet| facet.is_level) {
        layers[(facet.height * LAYERS as f64) as usize] += 1.0 / all.len() as f64;
    }
    // A surface may lie across the border of two layers.
    let with_next = |layer: usize| layers[layer] + layers[layer - 1].max(layers[layer + 1]);
    let is_large = |&layer: &usize| {
        layer % LAYERS == 0 || layers[layer] > floor / 8.0 && with_next(layer) > floor / 3.0
    };
    let large = Vec::from_iter((0..=LAYERS).filter(is_large));
    large.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap_or(LAYERS) as f64 / LAYERS as f64
}

/// Whether level surfaces cover the plan at both ends, if the underside of a bulkhead counts as ceiling.
fn is_lined(all: &[Boxed], size: DVec3, side: f64, unit: f64) -> bool {
    let ends = Squares::new(size.xz(), side, all, &|facet| {
        u8::from(facet.is_level && facet.depth() * size.y * unit < FITTINGS) << facet.end()
    });
    share(all, &|facet| ends.at(facet.plan) == 3) > CLOSED[1]
}
