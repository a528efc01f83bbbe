//! The route whose worst shortfall is least, searched from both ends.
//!
//! Whatever either end has had to accept so far, every route must. So both ends may spread freely up
//! to that level, and a goal in a small sealed place costs little however large the map is. An island
//! is reached as a whole, and only its rim is searched.

use glam::IVec2;
use roomway_geometry::{Arrange, columns::TILE};
use rustc_hash::FxHashMap;

use super::shortfall::{Judge, Shortfall};
use crate::{
    collections::OpenList,
    model::{Island, Links, Regions, SpanId},
};

/// The bits of a share, which order as shares do.
type Level = u32;
/// The level at which no body passes.
const IMPASSABLE: Level = 1f32.to_bits();

/// An island, or a span on which the body does not fit.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Island(Island),
    Span(SpanId),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    /// Move onto a span, and find out what the body lacks there.
    Enter(SpanId),
    /// Put up with that, and go on.
    Settle(SpanId),
    /// Go on from an island's rim within one tile.
    Leave(Island, u32),
}

#[derive(Clone, Copy)]
struct Visit {
    /// The least level at which the place has been offered.
    level: Level,
    trail: Trail,
    settled: bool,
}

/// The worst shortfalls on the way to a place, as indices into the list of them.
#[derive(Clone, Copy, Default)]
struct Trail {
    whole: Option<u32>,
    /// Before the first island that the body fits on again, and since the last.
    first: Option<u32>,
    latest: Option<u32>,
    /// Between the last two islands, or since the last if there was any there.
    nearest: Option<u32>,
    /// The last island that it was on or beside.
    island: Option<Island>,
}

impl Trail {
    /// The same, once it has come to an island.
    fn beside(self, island: Island) -> Self {
        let arrived = Self { first: self.first.or(self.latest), latest: None, ..self };
        Self { island: Some(island), ..if self.island == Some(island) { self } else { arrived } }
    }
}

struct Front {
    /// Level, then squared distance to the other end, so that ties go straight for it.
    open: OpenList<(Level, i64, Task)>,
    visits: FxHashMap<Node, Visit>,
    target: IVec2,
}

impl Front {
    fn push(&mut self, level: Level, cell: IVec2, task: Task) {
        self.open.push((level, (cell - self.target).as_i64vec2().length_squared(), task));
    }
}

struct Search<'a> {
    /// For each front.
    judges: &'a [Judge<'a>; 2],
    links: Option<&'a Links>,
    regions: &'a Regions,
    /// Each island with each tile that it lies in, sorted.
    tiles: Vec<(Island, u32)>,
    fronts: [Front; 2],
    shortfalls: Vec<Shortfall>,
    accepted: Level,
}

/// The worst shortfall on the best relaxed route and the first, unless no body could pass.
pub fn find(
    judges: &[Judge<'_>; 2],
    links: Option<&Links>,
    regions: &Regions,
    ends: [SpanId; 2],
) -> Option<[Shortfall; 2]> {
    let fronts = [1, 0].map(|other| Front {
        open: OpenList::default(),
        visits: FxHashMap::default(),
        target: judges[0].surface.cell(ends[other]),
    });
    let pieces =
        |tile: usize| regions.islands_in(tile).iter().map(move |&island| (island, tile as u32));
    let mut tiles: Vec<_> = (0..regions.tiles.len()).flat_map(pieces).collect();
    tiles.arrange();
    tiles.dedup();
    let mut search =
        Search { judges, links, regions, tiles, fronts, shortfalls: Vec::new(), accepted: 0 };
    for (side, end) in ends.into_iter().enumerate() {
        search.offer(side, end, Trail::default(), None);
    }
    search.run()
}

fn level_of(shortfall: Option<Shortfall>) -> Level {
    shortfall.map_or(0, |found| found.share.to_bits())
}

impl Search<'_> {
    fn run(&mut self) -> Option<[Shortfall; 2]> {
        for side in [0, 1].into_iter().cycle() {
            let (level, _, task) = self.fronts[side].open.pop()?;
            let span = match task {
                Task::Enter(span) | Task::Settle(span) => span,
                Task::Leave(island, tile) => {
                    self.leave(side, island, tile as usize);
                    continue;
                }
            };
            let node = self.node(span);
            let mut visit = self.fronts[side].visits[&node];
            if visit.settled || task == Task::Enter(span) && level != visit.level {
                continue;
            }
            self.accepted = self.accepted.max(level);
            if task == Task::Enter(span) {
                // What is accepted already still counts if it is the first on its stretch.
                let known = self.accepted.min(level_of(self.shortfall(visit.trail.latest)));
                let found = self.judges[side].of_place(span, f32::from_bits(known));
                visit.trail = self.extended(visit.trail, found);
                if level_of(found) > self.accepted {
                    self.fronts[side].visits.insert(node, visit);
                    if level_of(found) < IMPASSABLE {
                        let cell = self.judges[side].surface.cell(span);
                        self.fronts[side].push(level_of(found), cell, Task::Settle(span));
                    }
                    continue;
                }
            }
            if let Node::Island(island) = node {
                visit.trail = visit.trail.beside(island);
            }
            self.fronts[side].visits.insert(node, Visit { settled: true, ..visit });
            let met = self.fronts[1 - side].visits.get(&node).filter(|other| other.settled);
            if let Some(other) = met {
                let mut trails = [visit.trail, other.trail];
                trails.rotate_left(side);
                return self.verdict(trails);
            }
            match node {
                Node::Span(span) => self.spread(side, span, visit.trail),
                Node::Island(island) => self.reach(side, island, visit.trail),
            }
        }
        None
    }

    fn node(&self, span: SpanId) -> Node {
        self.regions.island(span).map_or(Node::Span(span), Node::Island)
    }

    fn shortfall(&self, index: Option<u32>) -> Option<Shortfall> {
        index.map(|index| self.shortfalls[index as usize])
    }

    /// The worst and the first shortfall of the route that the trails from its start and its goal make.
    fn verdict(&self, [onward, back]: [Trail; 2]) -> Option<[Shortfall; 2]> {
        let worse = |pair: [Option<u32>; 2]| {
            pair.map(|index| self.shortfall(index))
                .into_iter()
                .max_by_key(|&found| level_of(found))?
        };
        let worst = worse([onward.whole, back.whole])?;
        let first = self.shortfall(onward.first).or(worse([onward.latest, back.latest]));
        let first = first.or(self.shortfall(back.nearest));
        Some([worst, first.filter(|first| first.share < worst.share).unwrap_or(worst)])
    }

    fn extended(&mut self, trail: Trail, found: Option<Shortfall>) -> Trail {
        let is_worse = |known| level_of(found) > level_of(self.shortfall(known));
        if !is_worse(trail.latest) {
            return trail;
        }
        let latest = Some(self.shortfalls.len() as u32);
        let whole = if is_worse(trail.whole) { latest } else { trail.whole };
        self.shortfalls.extend(found);
        Trail { whole, latest, nearest: latest, ..trail }
    }

    fn offer(&mut self, side: usize, span: SpanId, trail: Trail, of_move: Option<Shortfall>) {
        let (node, level) = (self.node(span), self.accepted.max(level_of(of_move)));
        if level < self.fronts[side].visits.get(&node).map_or(IMPASSABLE, |visit| visit.level) {
            let trail = self.extended(trail, of_move);
            self.fronts[side].visits.insert(node, Visit { level, trail, settled: false });
            self.fronts[side].push(level, self.judges[side].surface.cell(span), Task::Enter(span));
        }
    }

    fn spread(&mut self, side: usize, span: SpanId, trail: Trail) {
        let (judge, here) = (&self.judges[side], self.node(span));
        // A way may creep round a whole room in the margin, and never set foot on its island.
        let linked = (0..4).filter_map(|direction| judge.surface.step(span, direction));
        let trail = linked.filter_map(|next| self.regions.island(next)).fold(trail, Trail::beside);
        for (next, of_move) in (0..4).flat_map(|direction| judge.moves(span, direction)) {
            if self.node(next) != here {
                self.offer(side, next, trail, of_move);
            }
        }
    }

    fn tiles_of(&self, island: Island) -> Vec<usize> {
        let first = self.tiles.partition_point(|entry| entry.0 < island);
        let own = self.tiles[first..].iter().take_while(|entry| entry.0 == island);
        own.map(|entry| entry.1 as usize).collect()
    }

    fn reach(&mut self, side: usize, island: Island, trail: Trail) {
        let surface = self.judges[side].surface;
        for tile in self.tiles_of(island) {
            let middle = IVec2::from(surface.tiles[tile].key.cell(0)) + TILE / 2;
            self.fronts[side].push(self.accepted, middle, Task::Leave(island, tile as u32));
        }
        let crossings = self.links.map_or(&[][..], Links::crossings).iter();
        for other in crossings.filter(|ends| ends[side] == island).map(|ends| ends[1 - side]) {
            let tile = self.tiles_of(other)[0];
            let mut spans =
                (0..surface.tiles[tile].spans.len()).map(|index| SpanId::new(tile, index));
            if let Some(span) = spans.find(|&span| self.regions.island(span) == Some(other)) {
                self.offer(side, span, trail, None);
            }
        }
    }

    fn leave(&mut self, side: usize, island: Island, tile: usize) {
        let (surface, fit) = (self.judges[side].surface, self.regions.fit);
        let trail = self.fronts[side].visits[&Node::Island(island)].trail;
        // Clearance changes by at most two half cells from one span to the next.
        let inland = (f32::from(fit.clearance).sqrt() + 2.0).powi(2).ceil() as u16;
        for (index, span) in surface.tiles[tile].spans.iter().enumerate() {
            let id = SpanId::new(tile, index);
            if span.clearance <= inland && self.regions.island(id) == Some(island) {
                self.spread(side, id, trail);
            }
        }
    }
}
