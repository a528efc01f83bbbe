//! Measuring the one gap that is reported.

use glam::{DVec2, DVec3, IVec2, Vec2};
use roomway_geometry::columns::UNITS;

use super::unseen::{Support, support};
use crate::{
    bake::Terrain,
    model::{DIRECTIONS, SpanId, Wall, cell_of, narrowest_gap, nearest_wall},
};

const CELL: f64 = UNITS as f64;
/// The most that a fragment of something covers, in square metres.
const FRAGMENT: f64 = 0.1;

/// What hems a body in. Lengths are in lattice units.
pub enum Gap {
    /// Obstacles or drops, on both sides of this place; which may only be where two walls meet.
    Narrow { middle: DVec3, width: f64, is_corner: bool },
    /// There would be room if the ground here had been seen.
    Unseen(DVec3),
}

/// The narrowest gap beside a span, if there are walls on both sides. The body lacks about `share` of its
/// width there.
pub fn at(terrain: &Terrain, span: SpanId, share: f32) -> Option<Gap> {
    let (surface, needed) = (terrain.surface(), 2.0 * terrain.body.radius / terrain.unit());
    let walls = surface.walls_around(span, (needed / CELL) as f32 + 2.0);
    let ([mut a, mut b], mut facing) = (narrowest_gap(&walls)?, Vec::new());
    // One that is much narrower is a corner or a notch, and not on the way.
    let is_corner = a.1.distance(b.1) < (1.0 - share) * (needed / CELL) as f32 - 2.0;
    if is_corner {
        let toward = nearest_wall(walls.iter())?.nearest.normalize_or_zero();
        facing.extend(
            walls.iter().filter(|it| it.nearest.normalize_or_zero().dot(toward).abs() > 0.7),
        );
        [a, b] = narrowest_gap(&facing)?;
    }
    let centre = surface.position(surface.centre(span));
    let place = |at: DVec2| centre + DVec3::new(at.x, 0.0, at.y) * CELL;
    let (across, free) =
        ((b.1 - a.1).as_dvec2().normalize_or(DVec2::X), f64::from(a.1.distance(b.1)) * CELL);

    let unseen_beyond = |(wall, end): (&Wall, Vec2), outward: DVec2| {
        let points = (0..).map(|step| place(end.as_dvec2() + outward * (f64::from(step) + 0.5)));
        let is_unseen = |at: &DVec3| {
            let cell = cell_of(DVec2::new(at.x, at.z));
            // Behind a face lies the inside of a wall, which no scan will show.
            terrain.columns.scanned
                && !wall.is_exact
                && matches!(support(terrain, cell, surface.solid(wall.span).top), Support::Unseen)
        };
        points.take((needed / CELL) as usize + 1).take_while(is_unseen).count() as f64 * CELL
    };
    let unseen = [unseen_beyond(a, -across), unseen_beyond(b, across)];
    if unseen != [0.0; 2] && free + unseen[0] + unseen[1] >= needed {
        return Some(Gap::Unseen(place(if unseen[0] > unseen[1] { a.1 } else { b.1 }.as_dvec2())));
    }
    if let Some(cell) = [a, b].iter().find_map(|end| unseen_way_round(terrain, end.0, needed)) {
        let at = (cell * UNITS + UNITS / 2).as_dvec2();
        return Some(Gap::Unseen(DVec3::new(at.x, centre.y, at.y)));
    }
    // A wall without a face is somewhere in its cell: half a cell farther on average, and more behind the
    // tips of a diagonal wall's cells. But a body is turned back by the cells, so the estimate must not
    // say that it fits.
    let vague = [a, b].iter().filter(|end| !end.0.is_exact).count() as f64;
    let hidden = vague * across.abs().element_sum() * CELL / 2.0;
    let width = (free + hidden).min(needed - CELL / 2.0).max(free.min(needed * 0.999));
    Some(Gap::Narrow { middle: place(((a.1 + b.1) / 2.0).as_dvec2()), width, is_corner })
}

/// Where a scan ends beside a wall, if that is a mere fragment with a body's width of unseen ground
/// behind it.
fn unseen_way_round(terrain: &Terrain, wall: &Wall, needed: f64) -> Option<IVec2> {
    let surface = terrain.surface();
    let offers = |cell: IVec2| support(terrain, cell, surface.solid(wall.span).top);
    let most = if terrain.columns.scanned { FRAGMENT / terrain.columns.cell.powi(2) } else { 0.0 };
    let mut cells = vec![surface.cell(wall.span) + DIRECTIONS[wall.direction]];
    let mut done = 0;
    while let Some(&cell) = cells.get(done) {
        for next in (0..9).map(|i| cell + IVec2::new(i % 3 - 1, i / 3 - 1)) {
            if matches!(offers(next), Support::None) && !cells.contains(&next) {
                cells.push(next);
            }
        }
        (cells.len() as f64 <= most).then_some(())?;
        done += 1;
    }
    let is_open = |&(cell, step): &(IVec2, IVec2)| {
        (1..=(needed / CELL) as i32 + 1)
            .all(|steps| matches!(offers(cell + step * steps), Support::Unseen))
    };
    let mut sides = cells.iter().flat_map(|&cell| DIRECTIONS.map(|step| (cell, step)));
    sides.find(is_open).map(|(cell, step)| cell + step)
}
