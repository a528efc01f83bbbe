//! What tells the ceiling of an empty flat from its floor: lintels and beams, which part it from wall to wall.

use glam::DVec2;

use super::{boxed::Boxed, furniture::Room};

/// What a lintel leaves clear, in metres; and how near to the ceiling it is mistaken for that.
const HEADROOM: f64 = 1.9;
const CORNICE: f64 = 0.12;
/// The most squares from a facet to the wall that bears it.
const SPAN: u8 = 30;
/// So many facets on lintels say half of what any number could.
const FEW: f64 = 12.0;

/// The marks for the floor and the ceiling, for what lies close to each, and for what lies between.
const LIDS: [u8; 2] = [1, 2];
const CLOSE: [u8; 2] = [4, 8];
const BETWEEN: u8 = 16;

/// From -1 to 1: whether such things lie along the ceiling, rather than along the floor.
pub fn highness(room @ &Room { all, size, unit, .. }: &Room<'_>) -> f64 {
    let deepest = (size.y * unit - HEADROOM).min(0.38 * size.y * unit);
    let mark = |facet: &Boxed| {
        let end = facet.end();
        match facet.depth() * size.y * unit {
            ..CORNICE if facet.is_level => LIDS[end],
            ..CORNICE => 0,
            depth if depth < deepest => CLOSE[end],
            _ => BETWEEN,
        }
    };
    let squares = room.squares(&mark);
    let [low, high] = [0, 1].map(|end| {
        let (own, other) = (CLOSE[end], CLOSE[1 - end]);
        let is_lintel = |facet: &&Boxed| {
            let line = |way: DVec2, count: u8| squares.along(facet.plan, way, count);
            // To either side, the room goes on at its full height.
            let opens = |way| {
                let mut clear = line(way, 3).take_while(|marks| marks & (BETWEEN | other) == 0);
                clear.any(|marks| marks == LIDS[0] | LIDS[1])
            };
            let is_borne = |way| {
                let mut unbroken = line(way, SPAN).take_while(|marks| marks & (own | BETWEEN) != 0);
                unbroken.any(|marks| marks & BETWEEN != 0)
            };
            let across = facet.facing;
            mark(facet) == own
                && across.length_squared() > 0.9
                && squares.at(facet.plan) & (BETWEEN | other) == 0
                && [across, -across].into_iter().all(|way| opens(way) && is_borne(way.perp()))
        };
        all.iter().filter(is_lintel).count() as f64
    });
    (high - low) / (high + low + FEW)
}
