//! Joining neighbours into larger polygons that are still convex (Hertel and Mehlhorn, 1983).
//!
//! Tiles cut open ground into many polygons. A search over fewer takes fewer steps.

use glam::DVec2;
use roomway_geometry::Arrange;

use super::{Edge, NONE, Polygons};
use crate::sets::DisjointSets;

/// Pairs are joined first and then fours, which keeps the shapes stout. Larger polygons have so many
/// portals that a search gains nothing, and its paths get longer.
const SIZES: [u8; 2] = [2, 4];
/// Merging is not worth its time unless one portal in so many might go.
const WORTHWHILE: usize = 8;

/// Tells which polygons may be merged.
pub trait Likeness {
    /// Whether one polygon can stand for the other in all but its outline.
    fn are_alike(&self, polygons: [u32; 2]) -> bool;
}

/// A mesh with fewer polygons than the original, over the same ground.
#[derive(Debug)]
pub struct Merged {
    /// Its edges name the original's corners; it lists none of its own.
    pub mesh: Polygons,
    /// For each original polygon, the one that it is part of.
    pub wholes: Vec<u32>,
    /// For each polygon, an original one within it; and the same for each edge.
    pub parts: Vec<u32>,
    pub edge_parts: Vec<u32>,
}

impl Merged {
    /// The original's coordinates must be whole numbers, so that what is straight is exactly so.
    pub fn new(mesh: &Polygons, likeness: &dyn Likeness) -> Option<Self> {
        let (mut seams, mut portals) = (Vec::new(), 0);
        mesh.all_edges().for_each(|(polygon, edge)| {
            let Edge { start, twin, across, .. } = mesh.edges[edge as usize];
            portals += usize::from(twin < edge);
            if twin < edge && likeness.are_alike([polygon, across]) {
                let length = start.distance_squared(mesh.edges[twin as usize].start);
                seams.push((!(length as u32), edge));
            }
        });
        if seams.len() * WORTHWHILE <= portals {
            return None;
        }
        // The longest go first.
        seams.arrange();
        let (mut rings, mut sets) = (Rings::new(mesh), DisjointSets::new(mesh.count()));
        let mut sizes = vec![1; mesh.count()];
        for (most, &(_, edge)) in
            SIZES.into_iter().flat_map(|most| seams.iter().map(move |seam| (most, seam)))
        {
            let [a, b] =
                [edge, rings.twin(edge)].map(|edge| sets.find(mesh.edges[edge as usize].across));
            let size = sizes[a as usize] + sizes[b as usize];
            if a != b && size <= most && rings.cut(edge) {
                sets.join(a, b);
                (sizes[a as usize], sizes[b as usize]) = (size, size);
            }
        }
        let (wholes, count) = sets.labels();
        Some(Self::of_rings(mesh, &rings, wholes, count))
    }

    fn of_rings(mesh: &Polygons, rings: &Rings<'_>, wholes: Vec<u32>, count: usize) -> Self {
        let mut homes = vec![(NONE, NONE); count];
        for (&whole, polygon) in wholes.iter().zip(0..) {
            if let Some(edge) = mesh.range(polygon).find(|&edge| rings.after(edge) != NONE) {
                homes[whole as usize] = (polygon, edge);
            }
        }
        let (mut edge_parts, mut firsts) = (Vec::with_capacity(mesh.edges.len()), vec![0]);
        let mut numbers = vec![NONE; mesh.edges.len()];
        for first in homes.iter().map(|home| rings.side(home.1)) {
            let next = |&edge: &u32| Some(rings.after(edge)).filter(|&next| next != first);
            for edge in std::iter::successors(Some(first), next) {
                if !rings.continues(edge) {
                    edge_parts.push(edge);
                }
                numbers[edge as usize] = edge_parts.len() as u32 - 1;
            }
            firsts.push(edge_parts.len() as u32);
        }
        let edges = edge_parts.iter().map(|&edge| {
            let edge = Edge { dead_end: false, ..mesh.edges[edge as usize] };
            match numbers.get(edge.twin as usize) {
                None => edge,
                Some(&twin) => Edge { twin, across: wholes[edge.across as usize], ..edge },
            }
        });
        let mesh = Polygons::without_corners(edges.collect(), firsts);
        Self { mesh, wholes, parts: homes.iter().map(|home| home.0).collect(), edge_parts }
    }
}

/// The edges of a mesh as rings, out of which shared sides can be cut.
struct Rings<'a> {
    edges: &'a [Edge],
    /// For each edge, the one before and the one after; [`NONE`] once it has been cut out.
    links: Vec<[u32; 2]>,
}

impl<'a> Rings<'a> {
    fn new(mesh: &'a Polygons) -> Self {
        let mut links = Vec::with_capacity(mesh.edges.len());
        mesh.all_edges().for_each(|(polygon, edge)| {
            links.push([mesh.previous(polygon, edge), mesh.next(polygon, edge)]);
        });
        Self { edges: &mesh.edges, links }
    }

    fn start(&self, edge: u32) -> DVec2 {
        self.edges[edge as usize].start
    }

    fn twin(&self, edge: u32) -> u32 {
        self.edges[edge as usize].twin
    }

    fn before(&self, edge: u32) -> u32 {
        self.links[edge as usize][0]
    }

    fn after(&self, edge: u32) -> u32 {
        self.links[edge as usize][1]
    }

    /// Whether an edge carries on the portal before it, between the same two polygons.
    fn continues(&self, edge: u32) -> bool {
        let twin = self.twin(edge);
        twin != NONE && self.after(twin) == self.twin(self.before(edge))
    }

    /// The first edge of the side that an edge is part of.
    fn side(&self, mut edge: u32) -> u32 {
        while self.continues(edge) {
            edge = self.before(edge);
        }
        edge
    }

    /// Makes one ring of the two at a portal, unless it would not be convex.
    fn cut(&mut self, portal: u32) -> bool {
        let firsts = [portal, self.twin(portal)].map(|edge| self.side(edge));
        // At each end of the side, the edge that arrives and the one that would then leave.
        let joints = firsts.map(|first| [self.before(first), self.after(self.twin(first))]);
        let is_convex = |&[arriving, leaving]: &[u32; 2]| {
            let [a, b, c] = [arriving, leaving, self.after(leaving)].map(|edge| self.start(edge));
            let turn = (b - a).perp_dot(c - b);
            turn > 0.0 || turn == 0.0 && (b - a).dot(c - b) > 0.0
        };
        if !joints.iter().all(is_convex) {
            return false;
        }
        for (mut edge, [_, end]) in [(firsts[0], joints[1]), (firsts[1], joints[0])] {
            while edge != end {
                edge = std::mem::replace(&mut self.links[edge as usize], [NONE; 2])[1];
            }
        }
        for [arriving, leaving] in joints {
            self.links[arriving as usize][1] = leaving;
            self.links[leaving as usize][0] = arriving;
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use glam::IVec2;
    use roomway_geometry::Random;

    use super::*;
    use crate::surface::DIRECTIONS;

    const SIDE: i32 = 12;

    /// Unit squares of two kinds, some with walls of no thickness between them.
    struct Squares {
        mesh: Polygons,
        kinds: Vec<bool>,
    }

    impl Likeness for Squares {
        fn are_alike(&self, [a, b]: [u32; 2]) -> bool {
            self.kinds[a as usize] == self.kinds[b as usize]
        }
    }

    fn squares(random: &mut Random) -> Squares {
        let (mut mesh, mut kinds) = (Polygons::default(), Vec::new());
        for square in 0..(SIDE * SIDE) as u32 {
            let corner = IVec2::new(square as i32 % SIDE, square as i32 / SIDE);
            let starts = (0..4).map(|side| corner + DIRECTIONS[..side].iter().sum::<IVec2>());
            mesh.push(starts.map(|start| Edge::wall(start.as_dvec2())));
            kinds.push(random.below(6) == 0);
            for (along, back, side) in [(corner.x, 1, 3), (corner.y, SIDE as u32, 0)] {
                if along > 0 && random.below(8) > 0 {
                    let other = square - back;
                    mesh.join([(square, 4 * square + side), (other, 4 * other + (side + 2) % 4)]);
                }
            }
        }
        Squares { mesh, kinds }
    }

    /// The area, the length of the walls, and whether no corner is reflex.
    fn measure(mesh: &Polygons, polygon: u32) -> (f64, f64, bool) {
        let sides = || mesh.sides(polygon);
        let walls = sides().filter(|(edge, _)| edge.twin == NONE);
        (
            sides().map(|(edge, end)| edge.start.perp_dot(end) / 2.0).sum(),
            walls.map(|(edge, end)| edge.start.distance(end)).sum(),
            sides().all(|(_, corner)| mesh.contains(polygon, corner)),
        )
    }

    #[test]
    fn merged_polygons_are_convex_and_keep_their_parts_ground_kind_and_walls() {
        for seed in 0..50 {
            let squares = squares(&mut Random::new(seed));
            let Merged { mesh, wholes, parts, edge_parts } =
                Merged::new(&squares.mesh, &squares).unwrap();
            assert!(3 * mesh.count() < 2 * wholes.len(), "{} are left", mesh.count());
            let mut due = vec![(0.0, 0.0, true); mesh.count()];
            for (&whole, square) in wholes.iter().zip(0..) {
                let corners = squares.mesh.edges_of(square);
                assert!(corners.iter().all(|corner| mesh.contains(whole, corner.start)));
                assert!(squares.are_alike([square, parts[whole as usize]]));
                due[whole as usize].0 += 1.0;
                due[whole as usize].1 += measure(&squares.mesh, square).1;
            }
            for (polygon, number) in mesh.all_edges() {
                assert_eq!(measure(&mesh, polygon), due[polygon as usize], "seed {seed}");
                let edge = mesh.edges[number as usize];
                if let Some(twin) = mesh.edges.get(edge.twin as usize) {
                    let end = mesh.edges[mesh.next(polygon, number) as usize].start;
                    assert_eq!((twin.twin, twin.across, twin.start), (number, polygon, end));
                    let [a, b] = squares.mesh.portal(edge_parts[number as usize]);
                    assert_eq!((a, (b - a).perp_dot(end - a)), (edge.start, 0.0));
                }
            }
        }
    }
}
