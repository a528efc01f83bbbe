//! Distances from a few far-flung vertices, which tell a search how long the way round will be
//! (Goldberg and Harrelson, 2005).

use glam::{DVec2, Vec4};

use super::{
    IntervalSearch, Place, Polygons,
    vertices::{VertexGraph, Vertices},
};

const COUNT: usize = 8;
/// On an island with fewer vertices, a search is over before landmarks could help.
const LEAST_VERTICES: usize = 48;
/// The same for the interval search, each of whose steps they make dearer.
const LEAST_VERTICES_FOR_EXACT: usize = 256;
/// The most that rounding to single precision moves a bound, as a share of the longest distance.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// A distance from each landmark of the island.
#[derive(Clone, Copy, Debug, Default)]
struct Distances([Vec4; COUNT / 4]);

impl Distances {
    #[inline(always)]
    fn with(self, other: Self, combine: impl Fn(Vec4, Vec4) -> Vec4) -> Self {
        Self(std::array::from_fn(|part| combine(self.0[part], other.0[part])))
    }
}

/// Bounds on the goal's distance from each landmark.
#[derive(Clone, Copy, Default)]
pub struct Target {
    least: Distances,
    most: Distances,
}

impl Target {
    #[inline]
    fn bound(&self, here: impl Fn(usize) -> Vec4, known: Vec4) -> f32 {
        let by =
            |part: usize| (here(part) - self.most.0[part]).max(self.least.0[part] - here(part));
        (0..COUNT / 4).map(by).fold(known, Vec4::max).max_element()
    }

    /// The least distance to the goal from the start of an edge.
    #[inline]
    pub fn from(&self, landmarks: &Landmarks, edge: u32) -> f64 {
        let here = landmarks.at(edge);
        self.bound(|part| here.0[part], Vec4::ZERO).into()
    }

    /// About the least distance to the goal from a point so far from one vertex to another, which is
    /// no less than `straight`.
    #[inline]
    pub fn between(
        &self,
        landmarks: &Landmarks,
        vertices: [u32; 2],
        share: f32,
        straight: f32,
    ) -> f32 {
        let [start, end] = vertices.map(|vertex| &landmarks.distances[vertex as usize]);
        self.bound(
            |part| start.0[part] + (end.0[part] - start.0[part]) * share,
            Vec4::splat(straight),
        )
    }
}

#[derive(Debug)]
pub struct Landmarks {
    /// The vertex at the start of each edge, or [`super::NONE`] if it was not measured.
    vertices: Vec<u32>,
    distances: Vec<Distances>,
    rounding: f32,
}

impl Landmarks {
    /// Measures from vertex to vertex, which is quick, but runs a few percent long. That suits the
    /// corridor search, which promises no optimum, and looks for no way in dead ends.
    pub(super) fn rough(mesh: &Polygons, vertices: Vertices) -> Self {
        let islands = vertices.islands(mesh, LEAST_VERTICES);
        let mut graph = VertexGraph::new(mesh, &vertices, &islands);
        let distances =
            survey(mesh, &vertices, &islands, |source, _, found| graph.measure(source, found));
        Self::new(vertices, distances)
    }

    /// Measures shortest paths, so that no estimate is too high; gives nothing if no island is worth it.
    pub fn exact(mesh: &Polygons) -> Option<Self> {
        let (vertices, mut search, mut polygons) =
            (Vertices::new(mesh), IntervalSearch::default(), Vec::new());
        let islands = vertices.islands(mesh, LEAST_VERTICES_FOR_EXACT);
        let distances = survey(mesh, &vertices, &islands, |source, island, found| {
            let (polygon, edge) = vertices.homes[source as usize];
            let at = mesh.edges[edge as usize].start;
            mesh.around(polygon, at, &mut polygons);
            let from = Place { at, polygons: &polygons };
            let reach = search.survey(mesh, from, island.len(), |edge, distance| {
                let known = &mut found[vertices.of_edge[edge as usize] as usize];
                *known = known.min(distance as f32);
            });
            // Distances that level off at some reach still never differ by more than a walk.
            for &vertex in island {
                found[vertex as usize] = found[vertex as usize].min(reach as f32);
            }
        });
        (!islands.is_empty()).then(|| Self::new(vertices, distances))
    }

    fn new(vertices: Vertices, distances: Vec<Distances>) -> Self {
        let longest = distances.iter().flat_map(|all| all.0).fold(Vec4::ZERO, Vec4::max);
        Self { vertices: vertices.of_edge, distances, rounding: longest.max_element() * ROUNDING }
    }

    #[inline]
    fn at(&self, edge: u32) -> &Distances {
        &self.distances[self.vertices[edge as usize] as usize]
    }

    /// Where obstacles touch, a goal is on both sides of them, and the bounds hold for either.
    pub fn target(&self, mesh: &Polygons, goal: DVec2, polygons: &[u32]) -> Target {
        let targets = polygons.iter().map(|&polygon| self.target_in(mesh, goal, polygon));
        let either = |a: Target, b: Target| Target {
            least: a.least.with(b.least, Vec4::min),
            most: a.most.with(b.most, Vec4::max),
        };
        targets.reduce(either).unwrap_or_default()
    }

    #[inline]
    pub fn target_in(&self, mesh: &Polygons, goal: DVec2, polygon: u32) -> Target {
        let [mut least, mut most] = [Vec4::MIN, Vec4::MAX].map(|end| Distances([end; COUNT / 4]));
        let range = mesh.range(polygon);
        let vertices = &self.vertices[range.start as usize..range.end as usize];
        for (edge, &vertex) in mesh.edges_of(polygon).iter().zip(vertices) {
            if let Some(&known) = self.distances.get(vertex as usize) {
                let apart = edge.start.distance(goal) as f32 + self.rounding;
                least = least.with(known, |least, known| least.max(known - apart));
                most = most.with(known, |most, known| most.min(known + apart));
            }
        }
        Target { least, most }
    }
}

/// Chooses each island's landmarks. `measure` lowers the distances of an island's vertices to those
/// from one of them.
fn survey(
    mesh: &Polygons,
    vertices: &Vertices,
    islands: &[Vec<u32>],
    mut measure: impl FnMut(u32, &[u32], &mut [f32]),
) -> Vec<Distances> {
    let count = vertices.homes.len();
    let mut distances = vec![Distances::default(); count];
    let (mut found, mut nearest) = (vec![f32::MAX; count], vec![u32::MAX; count]);
    let diagonal =
        |vertex: u32| mesh.edges[vertices.homes[vertex as usize].1 as usize].start.element_sum();
    for island in islands {
        // The first is at one end of the island, and each other the farthest from those before.
        let first = island.iter().min_by(|&&a, &&b| diagonal(a).total_cmp(&diagonal(b)));
        let mut source = *first.expect("an island has vertices");
        for landmark in 0..COUNT {
            measure(source, island, &mut found);
            // The bits of a distance, which are in its order, and below them a vertex.
            let mut farthest = 0;
            for vertex in island.iter().map(|&vertex| vertex as usize) {
                let distance = std::mem::replace(&mut found[vertex], f32::MAX);
                distances[vertex].0[landmark / 4][landmark % 4] = distance;
                nearest[vertex] = nearest[vertex].min(distance.to_bits());
                farthest = farthest.max(u64::from(nearest[vertex]) << 32 | vertex as u64);
            }
            source = farthest as u32;
        }
    }
    distances
}
