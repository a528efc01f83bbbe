//! The next hop and the distance from every waypoint to every other.

use std::{cmp::Reverse, collections::BinaryHeap};

use roomway_geometry::parallel;

use super::graph::{Access, Graph};
use crate::{QueryError, recycled::List, sets::DisjointSets, unusable};

/// At six bytes for each pair, the largest table takes 150 MB.
const MOST_PAIRS: u64 = 25_000_000;

/// The ways to one node from those of its piece, by their ranks.
#[derive(Debug)]
struct Column {
    /// The next hop, as an index into the neighbours.
    hops: Vec<u16>,
    /// These only choose among entries and exits, so single precision is enough.
    distances: Vec<f32>,
}

/// A node's connected piece of the graph, and its place among that piece's nodes.
#[derive(Clone, Copy, Debug)]
struct Seat {
    piece: u32,
    rank: usize,
}

/// It holds only the pairs that the graph joins, since a level's roofs make many small pieces.
#[derive(Debug)]
pub struct Table {
    seats: Vec<Seat>,
    columns: Vec<Column>,
}

impl Table {
    pub fn new(graph: &Graph) -> Result<Self, QueryError> {
        let mut sets = DisjointSets::new(graph.sites.len());
        graph.edges().for_each(|[a, b]| sets.join(a, b));
        let (pieces, count) = sets.labels();
        let (mut sizes, mut seats) = (vec![0; count], Vec::new());
        for piece in pieces {
            seats.push(Seat { piece, rank: sizes[piece as usize] });
            sizes[piece as usize] += 1;
        }
        let pairs: u64 = sizes.iter().map(|&size| (size as u64).pow(2)).sum();
        if pairs > MOST_PAIRS {
            return Err(unusable(format!(
                "the {} waypoints make {pairs} joined pairs, and a next-hop table takes at most \
                 {MOST_PAIRS} ({} nodes in one piece); use `waypoints`, which finds routes as short \
                 without a table",
                seats.len(),
                MOST_PAIRS.isqrt()
            )));
        }
        let goals: Vec<u32> = (0..seats.len() as u32).collect();
        let size = |goal: u32| sizes[seats[goal as usize].piece as usize];
        let columns = parallel::map(&goals, |&goal| column(graph, &seats, goal, size(goal)));
        Ok(Self { seats, columns })
    }

    /// The nodes from the best entry to the best exit, if the graph joins any.
    pub fn nodes(&self, graph: &Graph, [entry, exit]: &[Access; 2]) -> Option<List<u32>> {
        let with_walk = |access: &Access| -> List<(u32, Seat, f64)> {
            let walk = |node: u32| access.at.distance(graph.at(node));
            access.nodes.iter().map(|&node| (node, self.seats[node as usize], walk(node))).collect()
        };
        let (entries, mut best) = (with_walk(entry), (f64::INFINITY, None));
        for &(last, Seat { piece, .. }, walk_out) in with_walk(exit).iter() {
            let distances = &self.columns[last as usize].distances;
            for &(first, seat, walk_in) in entries.iter().filter(|entry| entry.1.piece == piece) {
                let total = walk_in + f64::from(distances[seat.rank]) + walk_out;
                if total < best.0 {
                    best = (total, Some([first, last]));
                }
            }
        }
        let [first, last] = best.1?;
        let hops = &self.columns[last as usize].hops;
        let hop = |&node: &u32| {
            let index = usize::from(hops[self.seats[node as usize].rank]);
            (node != last).then(|| graph.neighbours.get(node)[index])
        };
        Some(std::iter::successors(Some(first), hop).collect())
    }
}

/// Dijkstra's algorithm outward from a goal, over a piece of so many nodes.
fn column(graph: &Graph, seats: &[Seat], goal: u32, size: usize) -> Column {
    let rank = |node: u32| seats[node as usize].rank;
    let (mut hops, mut distances) = (vec![0; size], vec![f64::INFINITY; size]);
    distances[rank(goal)] = 0.0;
    let mut open = BinaryHeap::from([Reverse((0, goal))]);
    while let Some(Reverse((bits, node))) = open.pop() {
        let distance = distances[rank(node)];
        if bits != distance.to_bits() {
            continue;
        }
        for &next in graph.neighbours.get(node) {
            let total = distance + graph.at(node).distance(graph.at(next));
            if total < distances[rank(next)] {
                let back = graph.neighbours.get(next).partition_point(|&other| other < node);
                (distances[rank(next)], hops[rank(next)]) = (total, back as u16);
                open.push(Reverse((total.to_bits(), next)));
            }
        }
    }
    Column { hops, distances: distances.iter().map(|&distance| distance as f32).collect() }
}
