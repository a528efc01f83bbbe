//! Which gaps are doorways. All lengths are in metres.

use glam::DVec2;

use super::{
    chords::Chord,
    gap::{FACE, Gap, HALL, JAMBS, Side},
    wall_end::WallEnd,
};

/// No doorway is wider.
pub const WIDEST_OPENING: f64 = 4.2;
/// The widest room that is known by its side walls alone.
const OPEN_FRONT: f64 = 3.6;
/// The least length of such a side wall.
const FLANK: f64 = 2.0;
/// A double door, or an arch.
const DOUBLE_DOOR: f64 = 2.7;
/// A door of one leaf, with its frame.
pub const SINGLE_DOOR: f64 = 1.3;
/// What is left of the wall beside a wide opening, as a share of it. Less is a pair of pilasters.
const STUBS: f64 = 0.2;
/// A partition is no thicker; a cabinet is.
const PARTITION: f64 = 0.42;
/// A strip that is narrower than this lies behind furniture, and not beyond a wide opening.
const GANGWAY: f64 = 1.0;
/// The cosine of the angle, 20°, within which a chord continues a wall.
const IN_LINE: f64 = 0.94;
/// The cosine of the angle, 60°, within which two walls' ends face each other.
const FACING: f64 = 0.5;

/// Why a gap is a doorway, from the surest reason to the least sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// A wall stops, and goes on after the gap.
    BrokenWall,
    /// A wall stops short of another.
    ShortWall,
    /// Two walls stop short of the corner in which they would meet.
    OpenCorner,
    /// A lintel spans it.
    Lintel,
    /// A room between partitions has no front wall.
    OpenFront,
    /// A passage no wider than a door opens into a room, or a corridor into a hall.
    Mouth,
}

/// The reason that the plan's walls give.
pub fn judge(chord: &Chord, gap: &Gap, cell: f64) -> Option<Reason> {
    let along = (gap.line[1] - gap.line[0]).normalize_or_zero();
    let pointing = |cosine: f64| {
        [(0, along), (1, -along)]
            .map(|(end, to)| chord.wall_ends[end].filter(|wall| wall.direction.dot(to) >= cosine))
    };
    if gap.in_wall && gap.width <= WIDEST_OPENING {
        if is_broken_wall(gap, pointing(IN_LINE)) {
            return Some(Reason::BrokenWall);
        }
        if is_short_wall(gap, pointing(IN_LINE)) {
            return Some(Reason::ShortWall);
        }
        if is_open_corner(gap, along, pointing(FACING)) {
            return Some(Reason::OpenCorner);
        }
    }
    if is_open_front(gap, along, chord.wall_ends) {
        return Some(Reason::OpenFront);
    }
    gap.sides.iter().any(|side| is_mouth(gap, side, cell)).then_some(Reason::Mouth)
}

/// Whether the floor widens to either side, as it does at every doorway.
pub fn widens(gap: &Gap) -> bool {
    gap.sides.iter().any(|side| side.widening() >= 2.0 * JAMBS)
}

fn is_broken_wall(gap: &Gap, walls: [Option<WallEnd>; 2]) -> bool {
    let is_in_line = |end: usize| {
        walls[end].is_some()
            || (gap.backed[end] && gap.sides.iter().any(|side| side.recesses[end] >= FACE))
    };
    // Whether one face of the wall goes on behind both jambs.
    let has_face = |least: f64| {
        let goes_on = |side: &Side| side.recesses[0].min(side.recesses[1]) >= least;
        gap.sides.iter().any(|side| goes_on(side) && side.widening() >= FACE)
    };
    if gap.width <= SINGLE_DOOR && has_face(JAMBS) && (0..2).any(is_in_line) {
        return true;
    }
    let has_wall_end = walls.iter().flatten().any(is_partition);
    let is_thin = gap.thickness <= PARTITION;
    if let [Some(a), Some(b)] = walls
        && has_wall_end
        && gap.narrowing().min(a.length + b.length) >= gap.width * STUBS
    {
        return true;
    }
    let widest = if has_wall_end { WIDEST_OPENING } else { DOUBLE_DOOR };
    let stubs = if has_wall_end || is_thin { gap.width * STUBS / 2.0 } else { FACE };

    gap.width <= widest
        && (has_wall_end || gap.backed == [true; 2])
        && has_face(FACE)
        && gap.narrowing() >= stubs
}

/// Whether a wall is too thin or too long to be a cabinet, a pillar or a plant.
fn is_partition(wall: &WallEnd) -> bool {
    wall.thickness <= PARTITION || wall.length >= 2.0 * wall.thickness
}

fn is_short_wall(gap: &Gap, walls: [Option<WallEnd>; 2]) -> bool {
    (0..2).any(|end| {
        let [near, far] = gap.sides.map(|side| side.recesses[end]);
        let (least, most) = (near.min(far), near.max(far));
        if gap.width <= SINGLE_DOOR {
            let is_thin = gap.thickness <= PARTITION;
            least >= JAMBS && most >= FACE && (is_thin || walls[end].is_some() || least >= FACE)
        } else {
            gap.width <= DOUBLE_DOOR
                && walls[end].is_some_and(|wall| {
                    wall.thickness <= PARTITION || wall.length >= FLANK.max(gap.width)
                })
                && gap.sides.iter().all(|side| side.depth >= GANGWAY)
                && least >= gap.width / 3.0
                && most >= gap.width / 2.0
        }
    })
}

fn is_open_corner(gap: &Gap, along: DVec2, walls: [Option<WallEnd>; 2]) -> bool {
    let [Some(a), Some(b)] = walls else { return false };
    let meet = along.perp_dot(a.direction) * along.perp_dot(b.direction) > 0.0;
    let is_long = a.length.min(b.length) >= gap.width / 4.0;
    gap.width <= SINGLE_DOOR || (gap.width <= DOUBLE_DOOR && meet && is_long)
}

fn is_open_front(gap: &Gap, along: DVec2, walls: [Option<WallEnd>; 2]) -> bool {
    (SINGLE_DOOR..=OPEN_FRONT).contains(&gap.width)
        && [-along.perp(), along.perp()].into_iter().zip(&gap.sides).any(|(out, side)| {
            let is_flank = |end: usize| {
                walls[end].is_some_and(|wall| {
                    wall.thickness <= PARTITION
                        && wall.length >= FLANK
                        && wall.direction.dot(out) >= IN_LINE
                })
            };
            let bounds = |end: usize| is_flank(end) || gap.backed[end] || walls[end].is_some();
            (0..2).any(|end| is_flank(end) && bounds(1 - end))
                && side.recesses[0].min(side.recesses[1]) >= FACE
        })
}

fn is_mouth(gap: &Gap, side: &Side, cell: f64) -> bool {
    let is_at_mouth = gap.in_wall || (side.mouth.length() - 1.0) * cell <= JAMBS;
    let is_hall = gap.width <= DOUBLE_DOOR
        && side.depth >= HALL
        && side.widening() >= gap.width
        && side.recesses[0].min(side.recesses[1]) >= 2.0 * JAMBS;
    (gap.width <= SINGLE_DOOR || is_hall) && is_at_mouth && side.is_room
}
