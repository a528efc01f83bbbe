//! Beds and wardrobes hide some of a floor. A bulkhead hides some of a ceiling, but from wall to wall.

use glam::DVec2;

use super::{boxed::Boxed, furniture::Room};

/// The least height of such furniture, in metres. Ceilings are seldom lowered by as much.
const TALL: f64 = 0.45;
/// In what is higher than this, a flight of stairs would pass for it.
const STOREY: f64 = 4.5;
/// The most squares across a piece.
const SPAN: u8 = 12;
/// So many square metres of it say half of what any area could.
const LITTLE: f64 = 0.6;

/// The marks for the floor and the ceiling, and for a wall that reaches each.
const LIDS: [u8; 2] = [1, 2];
const WALLS: [u8; 2] = [4, 8];

/// From -1 to 1: whether such things hide the ceiling of a closed room, rather than its floor.
pub fn highness(room: &Room<'_>) -> f64 {
    if !room.is_closed || room.size.y * room.unit > STOREY {
        return 0.0;
    }
    let squares = room.squares(&|facet| {
        let marks = if facet.is_level { LIDS } else { WALLS };
        if facet.is_outermost() { marks[facet.end()] } else { 0 }
    });
    let [low, high] = [0, 1].map(|end: usize| {
        let is_top = |facet: &&Boxed| {
            // Its side meets the lid before any wall does. A hole in a scan has no side.
            let opens = |way: DVec2| {
                let beside = squares.along(facet.plan, way, SPAN);
                let met =
                    beside.take_while(|it| it & WALLS[1 - end] == 0).fold(0, |all, it| all | it);
                met & LIDS[end] != 0 && met & WALLS[end] != 0
            };
            // At the rim of a bulkhead, the ceiling shows in some squares and not in others.
            let is_rim = |way: DVec2| squares.at(facet.plan + way * squares.side) & LIDS[end] != 0;
            facet.is_level
                && !facet.is_outermost()
                && (facet.height - end as f64).abs() * room.size.y * room.unit > TALL
                && squares.at(facet.plan) & (LIDS[0] | LIDS[1]) == LIDS[1 - end]
                && DVec2::AXES
                    .into_iter()
                    .all(|way| !is_rim(way) && !is_rim(-way) && (opens(way) || opens(-way)))
        };
        room.all.iter().filter(is_top).count() as f64 * room.facet_area()
    });
    (high - low) / (high + low + LITTLE)
}
