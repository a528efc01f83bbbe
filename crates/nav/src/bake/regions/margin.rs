//! The spans of a body's margin on which it fits after all, once walls count where they truly stand.
//!
//! It fits on a span if it does at the centre. A gap that is barely wide enough may hold no such centre,
//! so it also fits on the spans along the middle of any gap that is as wide as it is.

use glam::Vec2;
use roomway_geometry::columns::{Cells, Footprint};
use rustc_hash::FxHashMap;

use crate::model::{
    Fit, NO_REGION, SpanId, Surface, SurfaceTile, Wall, narrowest_gap, nearest_wall,
};

/// How much farther than the side of its cell a wall may stand, and how far from the centre of a cell
/// the middle of a gap may pass, in cells.
const DIAGONAL: f32 = 1.42;
const HALF_DIAGONAL: f32 = 0.71;

/// Only two steps straight away from a wall gain this much room, in cells.
const OPENING: f32 = 1.95;

/// A tile as it was last swept. Outside the cells that a change has made `stale`, the body fits as it did.
#[derive(Clone, Copy)]
pub struct Earlier<'a> {
    pub tile: &'a SurfaceTile,
    pub labels: &'a [u16],
    pub stale: Cells,
}

/// The margin in one tile. Lengths are in cells.
pub struct Margin<'a> {
    surface: &'a Surface,
    earlier: Option<Earlier<'a>>,
    radius: f32,
    /// The least clearance of a span that is worth a look.
    pub least: u16,
    footprints: FxHashMap<(SpanId, usize), Option<Footprint>>,
    walls: Vec<Wall>,
}

impl Fit {
    fn radius(self) -> f32 {
        f32::from(self.clearance).sqrt() / 2.0
    }

    /// Whether a body fits on a span depends on the walls within this many cells. The farthest tell whether
    /// the ground opens out.
    pub(super) fn reach(self) -> i32 {
        (self.radius() + OPENING) as i32 + 4
    }
}

impl<'a> Margin<'a> {
    pub fn new(surface: &'a Surface, fit: Fit, tile: usize, earlier: Option<Earlier<'a>>) -> Self {
        let around = (0..9).filter_map(|i| {
            surface.tile_number(surface.tiles[tile].key.offset(i % 3 - 1, i / 3 - 1))
        });
        let has_faces =
            || around.clone().any(|other| !surface.tiles[other].columns.faces.all().is_empty());
        let least = if surface.gait.scanned || has_faces() {
            ((2.0 * (fit.radius() - DIAGONAL - HALF_DIAGONAL).max(0.5)).powi(2)) as u16
        } else {
            u16::MAX
        };
        Self {
            surface,
            earlier,
            radius: fit.radius(),
            least,
            footprints: FxHashMap::default(),
            walls: Vec::new(),
        }
    }

    /// Whether the ground opens out from a span, as it does beside a lone wall but not within a gap.
    fn opens_out(&self, span: SpanId) -> bool {
        let wide = self.room(span) + OPENING;
        (0..4).any(|direction| {
            let step = |span| self.surface.step(span, direction);
            step(span).and_then(step).is_some_and(|other| self.room(other) >= wide)
        })
    }

    fn room(&self, span: SpanId) -> f32 {
        f32::from(self.surface.span(span).clearance).sqrt() / 2.0
    }

    #[inline(never)]
    pub fn admits(&mut self, span: SpanId) -> bool {
        if let Some(Earlier { tile, labels, stale }) = self.earlier
            && !stale.contains(self.surface.cell(span))
        {
            let cell = self.surface.span(span).cell();
            let level = span.index() - self.surface.tiles[span.tile()].columns.solids.start(cell);
            return labels[tile.columns.solids.start(cell) + level] != NO_REGION;
        }
        // With the quarter, the whole line between two neighbouring centres keeps the radius.
        let clear = self.radius * self.radius + 0.25;
        let is_beside_a_wall = self.opens_out(span);
        if is_beside_a_wall && self.room(span) + DIAGONAL < clear.sqrt() {
            return false;
        }
        let Self { surface, radius, footprints, walls, .. } = self;
        let reach = if is_beside_a_wall { clear.sqrt() } else { *radius + DIAGONAL };
        // A wall that is nearer than this settles it.
        let least = if is_beside_a_wall {
            clear
        } else {
            (*radius - HALF_DIAGONAL - 0.02).max(0.0).powi(2)
        };
        walls.clear();
        let scan =
            surface.try_each_wall(span, Vec2::splat(0.5), reach, |span, direction, corner| {
                let known = footprints.entry((span, direction));
                let footprint = *known.or_insert_with(|| surface.footprint_beside(span, direction));
                let wall = Wall::new(span, direction, corner, footprint);
                walls.push(wall);
                (wall.nearest.length_squared() >= least).then_some(())
            });
        if is_beside_a_wall || scan.is_none() {
            return scan.is_some();
        }
        let Some(first) = nearest_wall(walls.iter()) else { return true };
        if first.nearest.length_squared() >= clear {
            return true;
        }
        let Some(second) = nearest_wall(walls.iter().filter(|wall| wall.opposes(first))) else {
            return false;
        };
        let [near, far] = [first, second].map(|wall| wall.nearest.length());
        // The middle is where the two are as far; this is how much nearer to that the cell's corner is.
        // Between two corners the middle bends, so it takes a little more.
        let slack = (first.nearest / near - second.nearest / far).abs().element_sum() / 2.0;
        // A model's ledges have no faces, and their cells already give way to the ground.
        (first.is_exact || second.is_exact || surface.gait.scanned)
            && far - near <= slack + 0.06
            && near + far >= 2.0 * *radius
            && narrowest_gap(walls).is_some_and(|[a, b]| a.1.distance(b.1) >= 2.0 * *radius)
    }
}
