//! Shortest paths by a plain visibility graph, from nothing but a navmesh's public polygons.
//!
//! Storeys overlap in plan, so sight is traced from polygon to polygon. Plan positions are in cells,
//! where corners are whole numbers and every orientation test is exact.

use std::{cell::OnceCell, collections::BTreeMap, f64::consts::PI};

use glam::{DVec2, DVec3, Vec3Swizzles};
use roomway::{Map, Navigator};
use roomway_geometry::Random;

/// Edges that coincide in plan are joined if their heights agree within this many metres. A scene
/// must have no ledge between this and the body's climb.
const SAME_LEVEL: f64 = 0.45;

/// A point in plan, with the polygons that it lies in.
type Node = (DVec2, Vec<usize>);

/// A navmesh, joined up afresh.
#[derive(Debug)]
pub struct Oracle<'a> {
    map: &'a Map,
    /// Corners with x and z in cells and y in metres, in the order that makes `perp_dot` positive.
    polygons: Vec<Vec<DVec3>>,
    /// For each edge of each polygon, the polygon across it and its edge.
    twins: Vec<Vec<Option<(usize, usize)>>>,
    bends: Vec<Node>,
    /// The bends that each bend sees.
    sights: Vec<OnceCell<Vec<usize>>>,
}

impl<'a> Oracle<'a> {
    /// Joins the polygons of one of the map's navigators.
    pub fn new(map: &'a Map, navigator: &Navigator) -> Self {
        let in_cells = |&corner: &[f64; 3]| {
            let [x, y, z] = map.to_level(corner);
            DVec3::new((x / map.cell()).round(), y, (z / map.cell()).round())
        };
        let polygons = navigator.polygons().map(|all| all.iter().rev().map(in_cells).collect());
        let polygons: Vec<Vec<DVec3>> = polygons.collect();
        let twins = join(&polygons);
        let mut oracle = Self { map, polygons, twins, bends: Vec::new(), sights: Vec::new() };
        oracle.bends = oracle.find_bends();
        oracle.sights = vec![OnceCell::new(); oracle.bends.len()];
        oracle
    }

    /// A random point strictly inside a random polygon, in the input's space, with that polygon.
    pub fn random_place(&self, random: &mut Random) -> ([f64; 3], usize) {
        let polygon = random.below(self.polygons.len());
        let weighted = self.polygons[polygon].iter().map(|at| at.extend(1.0));
        let sum: glam::DVec4 = weighted.map(|at| at * random.between(0.1, 1.0)).sum();
        let (at, cell) = (sum.truncate() / sum.w, self.map.cell());
        (self.map.to_input([at.x * cell, at.y, at.z * cell]), polygon)
    }

    /// A place moved a little, to a point of the same polygon or of one beside it.
    pub fn moved(&self, (_, polygon): ([f64; 3], usize), to: [f64; 3]) -> ([f64; 3], usize) {
        let at = DVec3::from(self.map.to_level(to)) / self.map.cell();
        let holds = |&other: &usize| edges(&self.polygons[other]).all(|edge| side(edge, at) >= 0.0);
        let beside = self.twins[polygon].iter().flatten().map(|twin| twin.0);
        (to, std::iter::once(polygon).chain(beside).find(holds).unwrap_or(polygon))
    }

    /// The length in plan of the shortest way between two places, if there is one.
    pub fn distance(&self, from: ([f64; 3], usize), to: ([f64; 3], usize)) -> Option<f64> {
        let [from, to] = [from, to].map(|(at, polygon)| {
            (DVec3::from(self.map.to_level(at)).xz() / self.map.cell(), vec![polygon])
        });
        let sight = |a: &Node, b: &Node| {
            if self.sees(a, b) { a.0.distance(b.0) } else { f64::INFINITY }
        };
        let mut costs: Vec<f64> = self.bends.iter().map(|bend| sight(&from, bend)).collect();
        let (mut best, mut done) = (sight(&from, &to), vec![false; costs.len()]);
        while let Some(next) = (0..costs.len())
            .filter(|&bend| !done[bend] && costs[bend] < best)
            .min_by(|&a, &b| costs[a].total_cmp(&costs[b]))
        {
            let here = &self.bends[next];
            done[next] = true;
            best = best.min(costs[next] + sight(here, &to));
            let seen = || (0..done.len()).filter(|&i| self.sees(here, &self.bends[i])).collect();
            for &other in self.sights[next].get_or_init(seen) {
                costs[other] = costs[other].min(costs[next] + here.0.distance(self.bends[other].0));
            }
        }
        best.is_finite().then(|| best * self.map.cell())
    }

    /// Panics unless the polygons are convex, no two overlap on one level, and none abuts another
    /// there without sharing a whole edge.
    pub fn assert_valid(&self) {
        for (number, polygon) in self.polygons.iter().enumerate() {
            let area: f64 = edges(polygon).map(|[a, b]| a.xz().perp_dot(b.xz())).sum();
            let convex = edges(polygon).all(|edge| polygon.iter().all(|at| side(edge, *at) >= 0.0));
            assert!(area > 0.0 && convex, "{polygon:?} is not convex");
            for other in &self.polygons[..number] {
                let level = |a: &DVec3| other.iter().all(|b| (a.y - b.y).abs() < SAME_LEVEL);
                if !polygon.iter().all(level) {
                    continue;
                }
                let parts = |a: &[DVec3], b: &[DVec3]| {
                    edges(a).any(|edge| b.iter().all(|&at| side(edge, at) <= 0.0))
                };
                assert!(parts(polygon, other) || parts(other, polygon), "{polygon:?} on {other:?}");
                for (edge, twin) in edges(polygon).zip(&self.twins[number]) {
                    let open_seam = twin.is_none() && edges(other).any(|with| abut(edge, with));
                    assert!(!open_seam, "{edge:?} is not joined to {other:?}");
                }
            }
        }
    }

    /// The number of sets of joined polygons.
    pub fn island_count(&self) -> usize {
        let mut seen = vec![false; self.polygons.len()];
        let mut flood = |first: usize| {
            let (fresh, mut stack) = (!seen[first], vec![first]);
            while let Some(polygon) = stack.pop() {
                if !std::mem::replace(&mut seen[polygon], true) {
                    stack.extend(self.twins[polygon].iter().flatten().map(|twin| twin.0));
                }
            }
            fresh
        };
        (0..self.polygons.len()).filter(|&polygon| flood(polygon)).count()
    }

    /// The corners at which the ground between two walls spans more than half a turn.
    fn find_bends(&self) -> Vec<Node> {
        let mut bends = Vec::new();
        for (first, twins) in self.twins.iter().enumerate() {
            for wall in (0..twins.len()).filter(|&edge| twins[edge].is_none()) {
                let (mut next, mut angle, mut fan) = (Some((first, wall)), 0.0, Vec::new());
                while let Some((polygon, corner)) = next {
                    let corners = &self.polygons[polygon];
                    let before = (corner + corners.len() - 1) % corners.len();
                    let [out, back] = [(corner + 1) % corners.len(), before]
                        .map(|other| (corners[other] - corners[corner]).xz());
                    angle += out.perp_dot(back).abs().atan2(out.dot(back));
                    fan.push(polygon);
                    next = self.twins[polygon][before];
                }
                if angle > PI + 1e-9 {
                    bends.push((self.polygons[first][wall].xz(), fan));
                }
            }
        }
        bends
    }

    /// Whether a chain of joined edges, each touched by the segment, leads from one to the other.
    fn sees(&self, from: &Node, to: &Node) -> bool {
        let line = [from.0, to.0].map(|at| DVec3::new(at.x, 0.0, at.y));
        let (mut reached, mut next) = (from.1.clone(), 0);
        while let Some(&polygon) = reached.get(next) {
            if to.1.contains(&polygon) {
                return true;
            }
            for (edge, twin) in edges(&self.polygons[polygon]).zip(&self.twins[polygon]) {
                let beyond = twin.map(|twin| twin.0).filter(|_| touch(edge, line));
                reached.extend(beyond.filter(|beyond| !reached.contains(beyond)));
            }
            next += 1;
        }
        false
    }
}

fn edges(polygon: &[DVec3]) -> impl Iterator<Item = [DVec3; 2]> {
    (0..polygon.len()).map(|i| [polygon[i], *polygon.get(i + 1).unwrap_or(&polygon[0])])
}

fn side([start, end]: [DVec3; 2], point: DVec3) -> f64 {
    (end - start).xz().perp_dot((point - start).xz())
}

fn touch(a: [DVec3; 2], b: [DVec3; 2]) -> bool {
    let straddles = |a: [DVec3; 2], b: [DVec3; 2]| {
        side(a, b[0]) * side(a, b[1]) <= 0.0 && a[0].min(a[1]).xz().cmple(b[0].max(b[1]).xz()).all()
    };
    straddles(a, b) && straddles(b, a)
}

/// Whether two edges run against each other for some length.
fn abut(a: [DVec3; 2], b: [DVec3; 2]) -> bool {
    let along = |at: DVec3| (a[1] - a[0]).xz().dot((at - a[0]).xz());
    b.iter().all(|&at| side(a, at) == 0.0) && along(b[1]).max(0.0) < along(b[0]).min(along(a[1]))
}

fn join(polygons: &[Vec<DVec3>]) -> Vec<Vec<Option<(usize, usize)>>> {
    let key = |ends: [DVec3; 2]| ends.map(|at| [at.x as i64, at.z as i64]);
    let mut by_ends: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (number, polygon) in polygons.iter().enumerate() {
        for (index, edge) in edges(polygon).enumerate() {
            by_ends.entry(key(edge)).or_default().push((edge, (number, index)));
        }
    }
    let twin = |[start, end]: [DVec3; 2]| {
        let level = |[a, b]: [DVec3; 2]| (a - end).y.abs().max((b - start).y.abs()) < SAME_LEVEL;
        by_ends.get(&key([end, start]))?.iter().find(|other| level(other.0)).map(|other| other.1)
    };
    polygons.iter().map(|polygon| edges(polygon).map(twin).collect()).collect()
}
