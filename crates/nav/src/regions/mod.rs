//! Where a body of some radius fits: regions within each tile, and the islands that they form.
//!
//! Regions that touch within a tile make a piece. Islands are found anew after every change, but only
//! over pieces and their seams, which lie in flat lists: a few nanoseconds for each tile.

mod sweep;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use roomway_geometry::{
    Arrange, Pace,
    columns::{Solid, TILE},
    parallel,
};

pub use sweep::{Creases, NO_REGION, Region, RegionTile, Row};

use crate::{
    lists::Lists,
    pages::Pages,
    sets::DisjointSets,
    surface::{EAST, SOUTH, SpanId, Surface, SurfaceChange},
};

/// The source of stamps. Only their equality matters, so no result depends on their values.
static STAMPS: AtomicU64 = AtomicU64::new(1);

/// Which spans of a surface a body may stand on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fit {
    /// The least [`crate::surface::Span::clearance`].
    pub clearance: u16,
    /// A bit for each area type that it keeps off.
    pub avoided: u64,
}

impl Fit {
    #[inline]
    pub fn avoids(self, solid: &Solid) -> bool {
        self.avoided >> solid.area() & 1 == 1
    }
}

/// A set of spans between any two of which the body can walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Island(pub u32);

/// A piece that touches one of the tile to its east or south.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Seam {
    piece: u16,
    other_tile: u16,
    other_piece: u16,
}

#[derive(Clone, Debug)]
pub struct Regions {
    pub fit: Fit,
    pub tiles: Pages<RegionTile>,
    /// For each tile, a number that changes whenever the outlines of its regions may have.
    pub stamps: Vec<u64>,
    /// The number of spans in each piece of each tile.
    pieces: Lists<u32>,
    seams: Lists<Seam>,
    /// For each piece.
    islands: Vec<Island>,
    /// The number of spans in each island.
    pub island_sizes: Vec<u32>,
}

impl Regions {
    pub fn new(surface: &Surface, fit: Fit) -> Self {
        let count = surface.tiles.len();
        let all = SurfaceChange {
            renumbered: Some(vec![None; count]),
            changed: (0..count).collect(),
            relinked: (0..count).collect(),
        };
        let none = Self {
            fit,
            tiles: Pages::default(),
            stamps: Vec::new(),
            pieces: Lists::default(),
            seams: Lists::default(),
            islands: Vec::new(),
            island_sizes: Vec::new(),
        };
        Pace::unlimited(async |pace| none.updated(surface, &all, pace).await)
    }

    /// The regions of the surface that a change made from this one's.
    pub async fn updated(&self, surface: &Surface, change: &SurfaceChange, pace: &Pace) -> Self {
        let mut next = self.clone();
        if let Some(earlier) = &change.renumbered {
            let tile = |number: &Option<usize>| number.map(|number| self.tiles[number].clone());
            next.tiles = earlier.iter().map(|number| tile(number).unwrap_or_default()).collect();
            next.stamps =
                earlier.iter().map(|number| number.map_or(0, |n| self.stamps[n])).collect();
        }
        let swept = pace.map(
            &change.changed,
            |_| 1,
            |&number| sweep::sweep(&surface.tiles[number], self.fit),
        );
        let mut stamped = Vec::new();
        for (&number, tile) in change.changed.iter().zip(swept.await) {
            if change.relinked.binary_search(&number).is_ok() || tile != next.tiles[number] {
                next.tiles[number] = tile;
                let beside = surface.tiles[number].beside.map(|other| other as usize);
                stamped
                    .extend(beside.into_iter().chain([number]).filter(|&n| n < next.stamps.len()));
            }
        }
        stamped.arrange();
        stamped.dedup();
        let stamp = STAMPS.fetch_add(1, Relaxed);
        stamped.iter().for_each(|&number| next.stamps[number] = stamp);

        if change.renumbered.is_some() {
            (next.pieces, next.seams) = Default::default();
            stamped = (0..next.stamps.len()).collect();
        }
        let pieces = |number: usize| next.tiles[number].piece_sizes();
        let found = parallel::map(&stamped, |&number| next.seams_of(surface, number));
        let seams = |number: usize| found[stamped.partition_point(|&other| other < number)].clone();
        (next.pieces, next.seams) =
            (next.pieces.replacing(&stamped, pieces), next.seams.replacing(&stamped, seams));
        next.find_islands();
        next
    }

    /// The label, within its tile, of the region that a span is in.
    #[inline]
    pub fn region(&self, span: SpanId) -> Option<u16> {
        Some(self.tiles[span.tile()].labels[span.index()]).filter(|&label| label != NO_REGION)
    }

    #[inline]
    pub fn island(&self, span: SpanId) -> Option<Island> {
        self.region(span).map(|label| self.island_of(span.tile(), label))
    }

    #[inline]
    pub fn island_of(&self, tile: usize, label: u16) -> Island {
        self.islands_in(tile)[usize::from(self.tiles[tile].regions[usize::from(label)].piece)]
    }

    /// The island of each piece of a tile.
    #[inline]
    pub fn islands_in(&self, tile: usize) -> &[Island] {
        &self.islands[self.pieces.range(tile as u32)]
    }

    /// The number of an island's spans in a tile.
    pub fn share_of(&self, island: Island, tile: usize) -> usize {
        let pieces = self.islands_in(tile).iter().zip(self.pieces.get(tile as u32));
        pieces.filter(|(other, _)| **other == island).map(|(_, &size)| size as usize).sum()
    }

    fn seams_of(&self, surface: &Surface, number: usize) -> Vec<Seam> {
        let piece = |span: SpanId| {
            self.region(span).map(|label| self.tiles[span.tile()].regions[usize::from(label)].piece)
        };
        let (mut seams, side) = (Vec::new(), TILE as usize);
        for (direction, first, step) in [(EAST, side - 1, side), (SOUTH, side * (side - 1), 1)] {
            let cells = (0..side).map(|along| first + along * step);
            for index in cells.flat_map(|cell| surface.tiles[number].columns.solids.range(cell)) {
                let span = SpanId::new(number, index);
                let seam = piece(span).and_then(|own| {
                    let other = surface.step(span, direction)?;
                    Some(Seam {
                        piece: own,
                        other_tile: other.tile() as u16,
                        other_piece: piece(other)?,
                    })
                });
                seams.extend(seam.filter(|seam| seams.last() != Some(seam)));
            }
        }
        seams.arrange();
        seams.dedup();
        seams
    }

    fn find_islands(&mut self) {
        let mut sets = DisjointSets::new(self.pieces.total());
        let number =
            |tile: u32, piece: u16| self.pieces.range(tile).start as u32 + u32::from(piece);
        for tile in 0..self.stamps.len() as u32 {
            for seam in self.seams.get(tile) {
                sets.join(
                    number(tile, seam.piece),
                    number(seam.other_tile.into(), seam.other_piece),
                );
            }
        }
        let (labels, count) = sets.labels();
        self.island_sizes = vec![0; count];
        for (&label, size) in labels.iter().zip(self.pieces.all()) {
            self.island_sizes[label as usize] += size;
        }
        self.islands = labels.into_iter().map(Island).collect();
    }
}
