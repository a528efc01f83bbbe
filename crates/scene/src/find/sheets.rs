//! The level tops above a wing's floor, in connected sheets.

use glam::{DVec2, IVec2};
use roomway_geometry::{columns::Columns, parallel};

use super::floor::Floor;
use crate::{
    contour::Line,
    grid::{Grid, SIDES},
    reader::{Reader, Run},
    region::{bounds, median},
};

/// A sheet begins at a top that slopes by no more than the first of these, in degrees, and spreads
/// over those within the second, as a cushion has.
const LEVEL: [u8; 2] = [6, 20];
/// The most that it rises from cell to cell, and strays from its mean height, in metres.
const STEP: f32 = 0.03;
const SAG: f32 = 0.07;
/// Lower tops are rugs, or the floor's noise.
const LOWEST: f32 = 0.08;
/// The least area of a sheet, in square metres.
const LEAST: f64 = 0.04;

pub struct Sheet {
    /// On the lattice.
    pub cells: Vec<IVec2>,
    pub height: f32,
    /// The height over the floor, and the usual room above.
    pub rise: f32,
    pub headroom: f32,
    /// How far its tops usually are from its height. A stretch of a gentle ramp has the most.
    unevenness: f32,
    pub area: f64,
    /// Along its longer side, through the middle of the rectangle round it.
    pub axis: Line,
    /// That rectangle's longer and shorter side.
    pub size: DVec2,
}

impl Sheet {
    fn new(tops: &[(IVec2, Run)], base: f32, cell: f64) -> Self {
        let points = tops.iter().map(|top| (top.0.as_dvec2() + 0.5) * cell);
        let rim = Vec::from_iter(points.clone().step_by(tops.len() / 400 + 1));
        // The least rectangle, to five degrees: a square has no axis of its own to fit.
        let around = |along: DVec2| {
            let line = Line { through: rim[0], along };
            (line, bounds(rim.iter().map(|&at| line.project(at))))
        };
        let turns = (0..18).map(|turn| around(DVec2::from_angle(f64::from(5 * turn).to_radians())));
        let least = crate::region::least_by(turns, |(_, [low, high])| {
            (*high - *low + cell).element_product()
        });
        let line = least.map_or(around(DVec2::X).0, |it| it.0);
        let [low, high] = bounds(points.map(|at| line.project(at)));
        let (size, through) =
            (high - low + cell, line.through + line.along.rotate(low.midpoint(high)));
        let height = median(tops.iter().map(|top| top.1.top)).unwrap_or(base);
        Self {
            cells: tops.iter().map(|top| top.0).collect(),
            height,
            rise: height - base,
            headroom: median(tops.iter().map(|top| top.1.headroom())).unwrap_or(0.0),
            unevenness: median(tops.iter().map(|top| (top.1.top - height).abs())).unwrap_or(0.0),
            area: tops.len() as f64 * cell * cell,
            axis: Line {
                through,
                along: if size.x >= size.y { line.along } else { line.along.perp() },
            },
            size: DVec2::new(size.max_element(), size.min_element()),
        }
    }

    /// How deep it is on average, which is less than its shorter side if it bends.
    pub fn depth(&self) -> f64 {
        self.area / self.size.x
    }

    pub fn may_be_tread(&self) -> bool {
        self.size.x >= 0.4 && self.headroom >= 1.2 && self.unevenness < SAG / 4.0
    }
}

pub fn find(floor: &Floor, columns: &Columns) -> Vec<Sheet> {
    let (mut reader, mut pieces) = (Reader::new(columns), Vec::new());
    // A bit for each top of a column that is in some sheet.
    let mut taken = Grid::new(floor.seen.size, 0u64);
    // The last sheet that took a top of each.
    let (mut latest, mut number) = (Grid::new(floor.seen.size, 0u32), 0);
    let step = STEP.max(0.2 * columns.cell as f32);
    let mut tops = Vec::new();
    for at in reader
        .grid(floor.seen.size, |reader, at| seeds(reader, floor, at).next().is_some())
        .marked()
    {
        for seed in seeds(&mut reader, floor, at) {
            if taken[at] >> seed.index & 1 == 1 {
                continue;
            }
            taken[at] |= 1 << seed.index;
            number += 1;
            latest[at] = number;
            tops.clear();
            tops.push((floor.corner + at, seed));
            let (mut done, mut sum) = (0, f64::from(seed.top));
            while let Some(&(cell, run)) = tops.get(done) {
                done += 1;
                for next in SIDES.map(|side| cell + side) {
                    if let Some(bits) = taken.get(next - floor.corner)
                        && latest[next - floor.corner] != number
                        && let Some(top) = reader.top_near(next, run.top, step, LEVEL[1])
                        && bits >> top.index & 1 == 0
                        && (top.top - (sum / tops.len() as f64) as f32).abs() <= SAG
                        && floor.is_under(next - floor.corner, top.top, LOWEST / 2.0)
                    {
                        taken[next - floor.corner] |= 1 << top.index;
                        latest[next - floor.corner] = number;
                        sum += f64::from(top.top);
                        tops.push((next, top));
                    }
                }
            }
            if tops.len() as f64 * columns.cell.powi(2) >= LEAST {
                pieces.push((std::mem::take(&mut tops), floor.base(at)));
            }
        }
    }
    parallel::map(&pieces, |(tops, base)| Sheet::new(tops, *base, columns.cell))
}

/// The tops of a cell at which a sheet may begin.
fn seeds<'a, 'b>(
    reader: &mut Reader<'a>,
    floor: &'b Floor,
    at: IVec2,
) -> impl Iterator<Item = Run> + use<'a, 'b> {
    let above = reader.runs(floor.corner + at, floor.lowest + LOWEST);
    let below_next = above.take_while(|run| run.top < floor.level.top - LOWEST);
    below_next.filter(move |run| run.is_top(LEVEL[0]) && floor.is_under(at, run.top, LOWEST))
}
