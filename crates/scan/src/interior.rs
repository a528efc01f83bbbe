//! The air within a scan that does not record what was seen free: over its ground and under its ceiling.
//!
//! It has no holes where the scan has, so a body that flies cannot leave by them.

use std::collections::{BTreeSet, VecDeque};

use glam::IVec2;
use roomway_geometry::{
    Arrange,
    columns::{ColumnTile, Columns, Interval, RunsBuilder, Solid, TILE_CELLS, TileKey},
    parallel,
};
use rustc_hash::FxHashMap;

/// Floors and ceilings are carried across holes in squares of so many cells.
const SQUARE: i32 = 8;
/// The least height of a room, and the air over a floor whose ceiling was not seen, in metres.
const ROOM: f64 = 1.8;
const OPEN_ROOM: f64 = 2.5;
/// Ground that is lower than this above the floor nearby, in metres, is that floor.
const FLOOR: f64 = 0.15;

/// The same columns, with the air within the scan as their free space.
pub fn with_interior(columns: &Columns) -> Columns {
    let nearby = |key: &TileKey| [-1, 0, 1].map(|dz| [-1, 0, 1].map(|dx| key.offset(dx, dz)));
    let keys = BTreeSet::from_iter(columns.tiles.keys().flat_map(nearby).flatten());
    let hull = Hull::new(columns, &keys);
    let tiles = parallel::map(&Vec::from_iter(keys), |&key| {
        let (mut free, mut air) = (RunsBuilder::default(), Vec::new());
        for [x, z] in (0..TILE_CELLS).map(|index| key.cell(index)) {
            air.clear();
            hull.air_over(IVec2::new(x, z), columns.solids(x, z), &mut air);
            air.retain(|run| run.bottom < run.top);
            Interval::merge(&mut air);
            free.push(&air);
        }
        let solids = columns.tiles.get(&key).map(|tile| tile.solids.clone()).unwrap_or_default();
        (key, ColumnTile { solids, free: free.finish(), ..ColumnTile::default() })
    });
    Columns::new(columns.cell, true, tiles)
}

/// What bounds the scan. Heights are in lattice units.
struct Hull {
    /// The first and last cell with anything in it, in each row along x and in each along z.
    rows: [FxHashMap<i32, [i32; 2]>; 2],
    /// The nearest floor and the nearest ceiling, for each square.
    floors: FxHashMap<IVec2, i32>,
    ceilings: FxHashMap<IVec2, i32>,
    /// Nearly all of the scan is lower.
    top: i32,
    room: i32,
    open_room: i32,
}

fn square_of(cell: IVec2) -> IVec2 {
    cell.div_euclid(IVec2::splat(SQUARE))
}

impl Hull {
    fn new(columns: &Columns, keys: &BTreeSet<TileKey>) -> Self {
        let all = || {
            let cells = columns.tiles.iter().flat_map(|(key, tile)| {
                (0..TILE_CELLS).map(|index| (IVec2::from(key.cell(index)), tile.solids.at(index)))
            });
            cells.filter(|(_, column)| !column.is_empty())
        };
        let (mut rows, mut lowest) =
            (<[FxHashMap<i32, [i32; 2]>; 2]>::default(), FxHashMap::default());
        for (cell, column) in all() {
            for axis in 0..2 {
                let ends = rows[axis].entry(cell[1 - axis]).or_insert([cell[axis]; 2]);
                *ends = [ends[0].min(cell[axis]), ends[1].max(cell[axis])];
            }
            if !column[0].is_back() {
                let floor = lowest.entry(square_of(cell)).or_insert(i32::MAX);
                *floor = column[0].bottom.min(*floor);
            }
        }
        let is_floor = |&(&square, &height): &(&IVec2, &i32)| {
            let around = (-3..=3).flat_map(|z| (-3..=3).map(move |x| square + IVec2::new(x, z)));
            around
                .filter_map(|other| lowest.get(&other))
                .all(|&other| height - other < columns.units(FLOOR))
        };
        let floors =
            spread(lowest.iter().filter(is_floor).map(|(&square, &height)| (square, height)), keys);

        let (room, mut ceilings) = (columns.units(ROOM), FxHashMap::<IVec2, i32>::default());
        for (cell, column) in all() {
            let (last, square) = (column[column.len() - 1], square_of(cell));
            if last.is_back() && floors.get(&square).is_some_and(|floor| last.top - floor >= room) {
                let ceiling = ceilings.entry(square).or_insert(i32::MIN);
                *ceiling = last.top.max(*ceiling);
            }
        }
        let mut tops = Vec::from_iter(all().map(|(_, column)| column[column.len() - 1].top));
        let rank = tops.len() - tops.len().div_ceil(200);
        let top = if tops.is_empty() { 0 } else { *tops.ranked_by(rank, i32::cmp) };
        let (ceilings, open_room) = (spread(ceilings.into_iter(), keys), columns.units(OPEN_ROOM));
        Self { rows, floors, ceilings, top, room, open_room }
    }

    fn air_over(&self, cell: IVec2, column: &[Solid], air: &mut Vec<Interval>) {
        let is_within = |axis: usize| {
            self.rows[axis]
                .get(&cell[1 - axis])
                .is_some_and(|ends| (ends[0]..=ends[1]).contains(&cell[axis]))
        };
        let Some(&floor) =
            self.floors.get(&square_of(cell)).filter(|_| is_within(0) && is_within(1))
        else {
            return;
        };
        let (mut ground, mut bottom) = (floor, Some(floor));
        for solid in column {
            air.extend(bottom.map(|bottom| Interval { bottom, top: solid.bottom }));
            // Over the underside of a table there is air again.
            let is_ceiling = solid.is_back() && solid.top - ground >= self.room;
            if bottom.is_none() && !solid.is_back() {
                ground = solid.top;
            }
            bottom =
                Some(solid.top).filter(|_| !(is_ceiling || solid.is_back() && bottom.is_none()));
        }
        // Where the scan goes on above the nearest ceiling, that one is a lower storey's.
        let ceiling = self.ceilings.get(&square_of(cell)).filter(|&&ceiling| {
            ceiling > ground && (bottom < Some(ceiling) || self.top - ceiling < self.room)
        });
        // Walls that are as high as a room's hold a body in, with or without their ceiling.
        let open = if self.top - ground >= self.room { self.top } else { ground + self.open_room };
        air.extend(bottom.map(|bottom| Interval { bottom, top: ceiling.copied().unwrap_or(open) }));
    }
}

/// Gives each square of some tiles the height of the nearest that has one.
fn spread(
    known: impl Iterator<Item = (IVec2, i32)>,
    keys: &BTreeSet<TileKey>,
) -> FxHashMap<IVec2, i32> {
    let mut known = Vec::from_iter(known);
    known.arrange_by_key(|&(square, height)| (height, square.to_array()));
    let mut open = VecDeque::from(known);
    let mut heights = FxHashMap::from_iter(open.iter().copied());
    while let Some((square, height)) = open.pop_front() {
        for next in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| square + step) {
            if keys.contains(&TileKey::of_cell(next.x * SQUARE, next.y * SQUARE))
                && !heights.contains_key(&next)
            {
                heights.insert(next, height);
                open.push_back((next, height));
            }
        }
    }
    heights
}
