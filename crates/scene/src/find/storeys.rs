//! The heights at which people stand.

use std::collections::BTreeMap;

use glam::IVec2;
use roomway_geometry::{
    Arrange,
    columns::{Columns, TILE, TileKey},
};
use rustc_hash::FxHashMap;

use super::{MAX_CELLS, TooLarge, samples, samples::Sample};
use crate::{
    grid::cells,
    region::{least_by, median},
};

/// Heights are counted in bins of so many metres, and a level is five of them.
const BIN: f32 = 0.05;
/// Storeys are at least so many bins apart.
const APART: i32 = 38;
/// A storey's floor lies within so many metres of its height.
const SPLIT_LEVEL: f32 = 1.2;
/// The least floor of a map, in square metres.
const LEAST_FLOOR: f64 = 0.4;
/// No furniture or landing has as much level top. A smaller storey must have a share of the largest.
const SURELY_FLOOR: f64 = 12.0;
const LEAST_SHARE: f64 = 0.2;

/// The square metres of each sort of top at some heights.
#[derive(Clone, Copy, Default)]
struct Tally {
    level: f64,
    broad: f64,
    covered: f64,
    walled: f64,
    leading_down: f64,
}

impl Tally {
    fn add(self, other: &Self) -> Self {
        Self {
            level: self.level + other.level,
            broad: self.broad + other.broad,
            covered: self.covered + other.covered,
            walled: self.walled + other.walled,
            leading_down: self.leading_down + other.leading_down,
        }
    }

    /// Whether it has no ceiling and no walls.
    fn is_bare(&self) -> bool {
        self.covered < 0.3 * self.broad && self.walled < 0.2
    }
}

/// One storey's heights.
#[derive(Clone, Copy)]
pub struct Level {
    pub height: f32,
    /// The lowest and highest that its floor may be.
    pub range: [f32; 2],
    /// The next storey's height, or infinity.
    pub top: f32,
    /// Whether it is only a roof, unless stairs or a ramp lead to it.
    pub may_be_roof: bool,
}

/// A connected part of a storey, and the rectangle of cells round it.
pub struct Wing {
    pub level: Level,
    pub corner: IVec2,
    pub size: IVec2,
    /// Cells of the rectangle that may be floor, with their heights.
    pub seeds: Vec<(IVec2, f32)>,
}

/// Lowest first.
pub fn levels(samples: &[Sample], cell: f64) -> Vec<Level> {
    let (mut bins, area) = (BTreeMap::<i32, Tally>::new(), samples::area(cell));
    let bin_of = |sample: &Sample| (sample.run.top / BIN).round() as i32;
    let mut tops = FxHashMap::<i32, Vec<f32>>::default();
    for run in samples.chunk_by(|a, b| bin_of(a) == bin_of(b)) {
        let (bin, tops) =
            (bins.entry(bin_of(&run[0])).or_default(), tops.entry(bin_of(&run[0])).or_default());
        for sample in run.iter().filter(|sample| sample.is_level()) {
            let (broad, stands) = (sample.is_broad(), sample.stands());
            let covered = broad && sample.run.above.is_finite();
            let flags =
                [true, broad, covered, stands && sample.is_walled, stands && sample.leads_down()];
            let [level, broad, covered, walled, leading_down] =
                flags.map(|is| f64::from(is) * area);
            *bin = bin.add(&Tally { level, broad, covered, walled, leading_down });
            tops.push(sample.run.top);
        }
    }
    let height =
        |bin: i32| median((bin - 2..=bin + 2).filter_map(|bin| tops.get(&bin)).flatten().copied());
    let found =
        peaks(&bins).into_iter().filter_map(|(bin, may_be_roof)| Some((height(bin)?, may_be_roof)));
    let (heights, roofs): (Vec<_>, Vec<_>) = found.unzip();
    let level = |(index, &height): (usize, &f32)| {
        let below = index.checked_sub(1).map_or(f32::NEG_INFINITY, |below| heights[below]);
        let top = heights.get(index + 1).copied().unwrap_or(f32::INFINITY);
        let [down, up] = [height - below, top - height].map(|gap| SPLIT_LEVEL.min(gap / 2.0));
        Level { height, range: [height - down, height + up], top, may_be_roof: roofs[index] }
    };
    heights.iter().enumerate().map(level).collect()
}

/// The bins of the storeys, lowest first, each with whether it may be a roof. The broadest levels are judged first.
fn peaks(bins: &BTreeMap<i32, Tally>) -> Vec<(i32, bool)> {
    let around =
        |bin: i32| bins.range(bin - 2..=bin + 2).fold(Tally::default(), |sum, it| sum.add(it.1));
    let mut lower = 0.0;
    let mut ranked = Vec::from_iter(bins.iter().map(|(&bin, own)| {
        lower += own.broad;
        (bin, around(bin), lower)
    }));
    let merit = |bin: i32, tally: &Tally| tally.broad + 0.01 * (tally.level + bins[&bin].level);
    let totals = Vec::from_iter(ranked.iter().map(|it| (it.0, it.2)));
    ranked.arrange_by(|a, b| merit(b.0, &b.1).total_cmp(&merit(a.0, &a.1)));
    let (mut found, mut largest) = (BTreeMap::new(), None);
    for (bin, tally, _) in ranked {
        let far_below = &totals[..totals.partition_point(|it| it.0 < bin - APART)];
        let beneath = far_below.last().map_or(0.0, |it| it.1);
        let is_large = match largest {
            None => tally.level >= LEAST_FLOOR,
            Some(largest) => tally.broad >= f64::clamp(LEAST_SHARE * largest, 1.0, SURELY_FLOOR),
        };
        let is_doubtful = tally.is_bare() && beneath > 0.1 * tally.broad;
        if !is_large || is_doubtful && tally.leading_down < 0.06 {
            continue;
        }
        // A bed or a table can show more top than the floor that it stands on.
        let below = bins.range(bin - (SPLIT_LEVEL / BIN) as i32..bin - 4).map(|it| *it.0);
        let floor = least_by(below, |&bin| -around(bin).level).filter(|&floor| {
            tally.level < SURELY_FLOOR && around(floor).level >= 0.3 * tally.level
        });
        let bin = floor.unwrap_or(bin);
        if found.range(bin - APART + 1..bin + APART).next().is_none() {
            found.insert(bin, is_doubtful);
            largest = largest.or(Some(tally.broad));
        }
    }
    found.into_iter().collect()
}

/// For each of some levels, the samples that may be its floor.
pub fn seeds<'a>(levels: &[Level], samples: &'a [Sample]) -> Vec<Vec<&'a Sample>> {
    let mut seeds = vec![Vec::new(); levels.len()];
    for sample in samples {
        let top = sample.run.top;
        let index = levels.partition_point(|level| level.range[1] <= top);
        if let Some(level) = levels.get(index).filter(|level| level.range[0] <= top)
            && (sample.is_broad() || sample.is_level() && level.holds(top))
        {
            seeds[index].push(sample);
        }
    }
    seeds
}

impl Level {
    pub fn wings(self, columns: &Columns, seeds: &[&Sample]) -> Result<Vec<Wing>, TooLarge> {
        let [low, high] = [self.range[0], self.top].map(|height| columns.units(height.into()));
        let has_any = |key: &TileKey| {
            let solids = columns.tiles.get(key).map_or(&[][..], |tile| tile.solids.all());
            solids.iter().any(|solid| solid.top >= low && solid.bottom < high)
        };
        let (mut wings, mut numbers) = (Vec::<Wing>::new(), FxHashMap::<TileKey, usize>::default());
        for sample in seeds {
            let first = TileKey::of_cell(sample.cell.x, sample.cell.y);
            if !numbers.contains_key(&first) {
                numbers.insert(first, wings.len());
                let (mut open, mut bounds) = (vec![first], [IVec2::MAX, IVec2::MIN]);
                while let Some(key) = open.pop() {
                    let corner = IVec2::from(key.cell(0));
                    bounds = [bounds[0].min(corner), bounds[1].max(corner + TILE)];
                    for next in cells(IVec2::splat(3)).map(|by| key.offset(by.x - 1, by.y - 1)) {
                        if !numbers.contains_key(&next) && has_any(&next) {
                            numbers.insert(next, wings.len());
                            open.push(next);
                        }
                    }
                }
                let (corner, size) = (bounds[0] - 1, bounds[1] - bounds[0] + 2);
                let cells = size.as_u64vec2().element_product();
                if cells > MAX_CELLS {
                    return Err(TooLarge { cells });
                }
                wings.push(Wing { level: self, corner, size, seeds: Vec::new() });
            }
            let wing = &mut wings[numbers[&first]];
            wing.seeds.push((sample.cell - wing.corner, sample.run.top));
        }
        Ok(wings)
    }

    /// Whether a top is at the storey's own height.
    pub fn holds(&self, height: f32) -> bool {
        (height - self.height).abs() <= 0.08
    }
}
