//! Adding and removing polygons, with the corners and dead ends that follow from them.
//!
//! A removed polygon keeps its number, and nothing leads to it. So a change costs only what it
//! touches, but numbers depend on the history of changes, and no search may break a tie by them.

use std::ops::Range;

use super::{Corner, Edge, NONE, Polygons};

impl Default for Polygons {
    fn default() -> Self {
        Self { edges: Vec::new(), firsts: vec![0], corners: Vec::new(), exits: Vec::new() }
    }
}

impl Polygons {
    /// From anticlockwise edges whose twins and neighbours agree with each other.
    pub fn new(edges: Vec<Edge>, firsts: Vec<u32>) -> Self {
        let mut polygons = Self::unsettled(edges, firsts);
        polygons.settle(0);
        polygons
    }

    /// The same for searches that do not bend at corners.
    pub(super) fn without_corners(edges: Vec<Edge>, firsts: Vec<u32>) -> Self {
        let mut polygons = Self::unsettled(edges, firsts);
        (0..polygons.count() as u32).for_each(|polygon| polygons.peel(polygon));
        polygons
    }

    fn unsettled(edges: Vec<Edge>, firsts: Vec<u32>) -> Self {
        Self { edges, exits: vec![NONE; firsts.len() - 1], firsts, corners: Vec::new() }
    }

    /// Adds a polygon. It is ready once its edges are joined and the mesh is settled.
    pub fn push(&mut self, edges: impl Iterator<Item = Edge>) {
        self.edges.extend(edges);
        self.firsts.push(self.edges.len() as u32);
        self.exits.push(NONE);
    }

    /// Makes a portal of two edges, each given with its polygon.
    pub fn join(&mut self, ends: [(u32, u32); 2]) {
        for [(_, edge), (across, twin)] in [ends, [ends[1], ends[0]]] {
            let edge = &mut self.edges[edge as usize];
            (edge.twin, edge.across) = (twin, across);
        }
    }

    /// Cuts polygons off from their neighbours, whose edges must then be joined to new ones.
    pub fn remove(&mut self, polygons: Range<u32>) {
        for polygon in polygons {
            self.reopen(polygon);
            for number in self.range(polygon) {
                let Edge { start, twin, across, .. } = self.edges[number as usize];
                self.edges[number as usize] = Edge::wall(start);
                if let Some(twin) = self.edges.get_mut(twin as usize) {
                    (twin.twin, twin.across, twin.dead_end) = (NONE, NONE, false);
                    if self.exits[across as usize] == polygon {
                        self.exits[across as usize] = NONE;
                    }
                }
            }
        }
    }

    /// Finds the corners and dead ends that the polygons from `first` on bring with them.
    pub fn settle(&mut self, first: u32) {
        let mut fan = Vec::new();
        for polygon in first..self.count() as u32 {
            for edge in self.range(polygon) {
                match self.edges[edge as usize] {
                    Edge { twin: NONE, .. } => self.find_corner((polygon, edge), &mut fan),
                    Edge { across, .. } if across < first => {
                        self.find_corner_again((polygon, edge), &mut fan);
                        self.peel(across);
                    }
                    _ => {}
                }
            }
            self.peel(polygon);
        }
    }

    /// The polygons in the given order, numbered from zero, without the removed ones.
    pub fn compacted(&self, order: impl Iterator<Item = u32> + Clone) -> Self {
        let (mut numbers, mut firsts) = (vec![NONE; self.count()], vec![0]);
        for (polygon, number) in order.clone().zip(0..) {
            numbers[polygon as usize] = number;
            firsts.push(firsts[number as usize] + self.range(polygon).len() as u32);
        }
        let renumber = |edge: &Edge| match numbers.get(edge.across as usize) {
            None => Edge::wall(edge.start),
            Some(&across) => {
                let twin = firsts[across as usize] + edge.twin - self.range(edge.across).start;
                Edge { twin, across, ..Edge::wall(edge.start) }
            }
        };
        let edges = order.flat_map(|polygon| self.edges_of(polygon)).map(renumber).collect();
        Self::new(edges, firsts)
    }

    /// Goes anticlockwise round the start of a wall until the next wall.
    fn find_corner(&mut self, wall: (u32, u32), fan: &mut Vec<u32>) {
        let at = self.edges[wall.1 as usize].start;
        let first_wall = self.edges[self.next(wall.0, wall.1) as usize].start - at;
        let (mut last, mut reflex) = (wall, false);
        fan.clear();
        let last_wall = loop {
            fan.push(last.1);
            let arriving = self.edges[self.previous(last.0, last.1) as usize];
            let turn = first_wall.perp_dot(arriving.start - at);
            reflex |= turn < 0.0 || turn == 0.0 && first_wall.dot(arriving.start - at) > 0.0;
            if arriving.twin == NONE {
                break arriving.start - at;
            }
            last = (arriving.across, arriving.twin);
        };
        let corner = if reflex { self.corners.len() as u32 } else { NONE };
        fan.iter().for_each(|&edge| self.edges[edge as usize].corner = corner);
        if reflex {
            self.corners.push(Corner { at, walls: [first_wall, last_wall], ends: [wall, last] });
        }
    }

    /// Goes clockwise round the start of a portal to the wall there, if there still is one.
    fn find_corner_again(&mut self, portal: (u32, u32), fan: &mut Vec<u32>) {
        let mut spoke = portal;
        loop {
            self.edges[spoke.1 as usize].corner = NONE;
            spoke = match self.edges[spoke.1 as usize] {
                Edge { twin: NONE, .. } => return self.find_corner(spoke, fan),
                Edge { twin, across, .. } => (across, self.next(across, twin)),
            };
            if spoke == portal {
                return;
            }
        }
    }

    /// Marks a polygon with one way out as a dead end, and so on outward.
    fn peel(&mut self, mut polygon: u32) {
        while self.exits[polygon as usize] == NONE {
            let mut ways = self.edges_of(polygon).iter().filter(|edge| edge.leads_on());
            let (Some(&Edge { twin, across, .. }), None) = (ways.next(), ways.next()) else {
                return;
            };
            self.edges[twin as usize].dead_end = true;
            self.exits[polygon as usize] = across;
            polygon = across;
        }
    }

    /// Unmarks the way out from a polygon: what replaces it may lead somewhere.
    fn reopen(&mut self, mut polygon: u32) {
        while self.exits[polygon as usize] != NONE {
            let exit = std::mem::replace(&mut self.exits[polygon as usize], NONE);
            for edge in self.range(exit) {
                let edge = &mut self.edges[edge as usize];
                edge.dead_end &= edge.across != polygon;
            }
            polygon = exit;
        }
    }
}
