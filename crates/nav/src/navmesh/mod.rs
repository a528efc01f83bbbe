//! The navmesh: convex polygons over the regions where a body fits.
//!
//! Every vertex is a corner of a cell, and both sides of a seam derive it from the same pairs of
//! spans, so polygons join without tolerances. Heights are not stored: they come from the spans.

mod convex;
mod drape;
mod floor;
mod outline;
mod planner;
mod ruler;
mod simplify;
mod update;

use std::{ops::Range, sync::Arc};

use glam::{DVec2, IVec2};

pub use drape::Draper;
pub use floor::Tread;
pub use planner::{OnPolygons, prepare, start};

use crate::{
    polygons::{Likeness, Polygons},
    regions::{Island, Regions},
    surface::{Layout, Spot},
};

/// A vertex of an anticlockwise outline, in cells from its tile's corner, and the label of the
/// region across the edge from it to the next: [`crate::polygons::NONE`] for a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Vertex {
    at: IVec2,
    beyond: u32,
}

/// The region that a polygon covers part of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cover {
    tile: u32,
    label: u16,
    pub area: u8,
    level: Option<i32>,
}

impl Cover {
    /// Whether heights over both are found in the same way.
    #[inline]
    fn is_like(self, other: Self) -> bool {
        self.level == other.level
            && (self.level.is_some() || (self.tile, self.label) == (other.tile, other.label))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Navmesh {
    pub polygons: Polygons,
    /// For each polygon.
    pub covers: Vec<Cover>,
    /// The polygons of each tile, region by region.
    pub tiles: Vec<Range<u32>>,
    /// The stamps of the regions, and the numbers of the tiles, that it was made from.
    stamps: Vec<u64>,
    layout: Arc<Layout>,
    /// How many of the polygons have been replaced.
    removed: usize,
}

impl Likeness for Navmesh {
    fn are_alike(&self, polygons: [u32; 2]) -> bool {
        let [a, b] = polygons.map(|polygon| self.covers[polygon as usize]);
        a.level.is_some() && (a.level, a.area) == (b.level, b.area)
    }
}

impl Navmesh {
    /// The polygons, in an order that does not depend on the history of changes.
    pub fn all(&self) -> impl Iterator<Item = u32> + Clone {
        self.tiles.iter().cloned().flatten()
    }

    /// Whether the polygons have the numbers that a whole build gives.
    pub fn is_compact(&self) -> bool {
        self.removed == 0 && self.tiles.windows(2).all(|pair| pair[0].end == pair[1].start)
    }

    #[inline]
    fn of_region(&self, tile: usize, label: u16) -> impl Iterator<Item = u32> + Clone {
        let Range { start, end } = self.tiles[tile];
        let covers = &self.covers[start as usize..end as usize];
        let first = covers.partition_point(|cover| cover.label < label);
        let own = covers[first..].iter().take_while(move |cover| cover.label == label);
        own.zip(start + first as u32..).map(|(_, polygon)| polygon)
    }

    /// The polygon for a spot where the body fits, and the nearest point of that polygon. The two
    /// points differ only in the sliver that simplifying an outline cut off.
    pub fn locate(&self, regions: &Regions, spot: Spot) -> (u32, DVec2) {
        let label = regions.region(spot.span).expect("the body fits on the spot");
        let candidates = self.of_region(spot.span.tile(), label);
        if let Some(polygon) =
            candidates.clone().find(|&polygon| self.polygons.contains(polygon, spot.at))
        {
            return (polygon, spot.at);
        }
        let nearest =
            candidates.map(|polygon| (polygon, self.polygons.nearest_on_border(polygon, spot.at)));
        let (polygon, at) = nearest
            .min_by(|a, b| a.1.distance(spot.at).total_cmp(&b.1.distance(spot.at)))
            .expect("every region has a polygon");
        (polygon, self.pull_inside(polygon, at))
    }

    pub fn island(&self, regions: &Regions, polygon: u32) -> Island {
        let cover = self.covers[polygon as usize];
        regions.island_of(cover.tile as usize, cover.label)
    }

    /// Moves a point on a polygon's border a hair inward, so that rounding cannot leave it outside.
    pub fn pull_inside(&self, polygon: u32, at: DVec2) -> DVec2 {
        let edges = self.polygons.edges_of(polygon);
        let middle = edges.iter().map(|edge| edge.start).sum::<DVec2>() / edges.len() as f64;
        at.move_towards(middle, 0.25)
    }
}
