//! What tells the ceiling of an empty flat from its floor: lintels and beams, which part it from wall to wall.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::boxed::{Boxed, Squares};

/// The metres from a floor or a ceiling between which a lintel lies.
const DEPTH: std::ops::Range<f64> = 0.12..0.75;
/// The least side of a square, in metres, and the least facets of the floor that it holds.
const SIDE: f64 = 0.22;
const FACETS: f64 = 1.5;
/// The most squares from a facet to the wall that bears it.
const SPAN: u8 = 30;

/// The marks for the floor and the ceiling, for what lies close to each, and for what lies between.
const LIDS: [u8; 2] = [1, 2];
const CLOSE: [u8; 2] = [4, 8];
const BETWEEN: u8 = 16;

/// The numbers of facets that lie on such a thing: along the floor, and along the ceiling. The floor has
/// the share `floor`.
pub fn counts(all: &[Boxed], size: DVec3, unit: f64, floor: f64) -> [f64; 2] {
    let mark = |facet: &Boxed| {
        let end = usize::from(facet.height > 0.5);
        match facet.height.min(1.0 - facet.height) * size.y * unit {
            _ if facet.is_floor() || facet.is_ceiling() => LIDS[end],
            depth if depth < DEPTH.start => 0,
            depth if DEPTH.contains(&depth) => CLOSE[end],
            _ => BETWEEN,
        }
    };
    let spacing = (FACETS * size.xz().element_product() / (floor * all.len() as f64)).sqrt();
    let squares = Squares::new(size.xz(), spacing.max(SIDE / unit), all, mark);
    [0, 1].map(|end| {
        let (own, other) = (CLOSE[end], CLOSE[1 - end]);
        let is_lintel = |facet: &&Boxed| {
            let line = |way: DVec2, most: u8| {
                let (squares, step) = (&squares, way * squares.side);
                (1..=most).map(move |steps| squares.at(facet.plan + step * f64::from(steps)))
            };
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
    })
}
