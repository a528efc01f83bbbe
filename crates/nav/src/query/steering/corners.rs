//! Finding the corners that an agent follows.
//!
//! An agent needs corners only, so the exact planner is run here directly, and takes no heights.

use glam::{DVec2, DVec3, Vec3Swizzles};
use roomway_geometry::Basis;
use roomway_schema::{Algorithm, LinkKind, Query};

use super::{
    gate::Gate,
    navmesh_query::{Location, NavmeshQuery, level},
};
use crate::{
    collections::List,
    flight::Airspace,
    model::{Journey, MeshPoint, Path, PolygonId},
    query::job,
    search::{CorridorSearch, Endpoint, IntervalSearch, Progress},
};

/// How far a corner is moved off its wall, in lattice units, so that rounding never hides it.
const STANDOFF: f64 = 2.0;
/// Ends are rounded to this many parts of a lattice unit, so that each is either on an edge or clearly
/// beside it.
const FINENESS: f64 = 64.0;

/// A point at which a route bends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RouteCorner {
    /// In the engine's space, in metres.
    pub at: DVec3,
    /// The length of the route from here on.
    pub left: f64,
    /// From how near it counts as passed, if the next is in sight.
    pub reach: f32,
    /// 1 if the route bends to the right round a wall here, -1 if to the left, and else 0.
    pub bend: i8,
    /// The link that leads here, unless it is a walk.
    pub via: Option<LinkKind>,
}

impl RouteCorner {
    /// One that is walked to.
    pub fn new(at: DVec3) -> Self {
        Self { at, left: 0.0, reach: 0.0, bend: 0, via: None }
    }
}

/// Plans one route at a time, in memory that is kept from one to the next.
#[derive(Default)]
pub struct CornerPlanner {
    search: IntervalSearch,
    corridor: CorridorSearch,
    journey: Journey,
    around: [Vec<PolygonId>; 2],
    /// What the last call found, in order, without the start.
    pub corners: Vec<RouteCorner>,
}

impl CornerPlanner {
    /// Plans a walk to a goal or as near as can be; tells whether the corners reach it.
    pub fn walk(
        &mut self,
        ground: &NavmeshQuery<'_>,
        algorithm: Algorithm,
        from: Location,
        goal: DVec3,
    ) -> bool {
        self.corners.clear();
        let (end, complete) = destination(ground, from, goal);
        let planned = match algorithm {
            Algorithm::Exact => self.shortest(ground, [from, end]),
            other => self.by_query(ground, other, [from, end]),
        };
        planned && complete
    }

    /// The same for a sphere that flies.
    pub fn fly(&mut self, air: &Airspace, radius: f64, from: DVec3, goal: DVec3) -> bool {
        self.corners.clear();
        let Ok(route) = air.find(radius, &query(&air.basis, [from, goal])) else { return false };
        let complete = route.found().is_some();
        route.lend(|path| {
            let points = path.points().iter().map(|&at| air.basis.inward(at));
            self.corners
                .extend(points.skip_while(|next| next.distance(from) < 1e-6).map(RouteCorner::new));
        });
        if self.corners.is_empty() {
            self.corners.push(RouteCorner::new(from));
        }
        complete
    }

    /// Plans the shortest walk back to a corner that has gone out of sight.
    pub fn rejoin(&mut self, ground: &NavmeshQuery<'_>, from: Location, corner: DVec3) -> bool {
        self.corners.clear();
        let end = ground.underfoot(corner).filter(|&end| ground.island(end) == ground.island(from));
        end.is_some_and(|end| self.shortest(ground, [from, end]))
    }

    /// Plans the cheapest walk when some gates take a toll, if one costs less than `most` metres. Each
    /// polygon that it searches takes one from the budget.
    pub fn bypass(
        &mut self,
        ground: &NavmeshQuery<'_>,
        [from, to]: [Location; 2],
        tolls: &[(Gate, f64)],
        most: f64,
        budget: &mut u64,
    ) -> bool {
        /// How many polygons are searched between looks at the cost.
        const ROUND: u64 = 32;
        self.corners.clear();
        let (over, prices) = (ground.space.mesh(), ground.prices());
        let [from, to] = endpoints(ground, [from, to], &mut self.around);
        self.corridor.start(over, from, to);
        let cost = |polygon, leg: [DVec2; 2]| {
            let near = tolls
                .iter()
                .filter(|toll| toll.0.crossing(leg.map(|at| at * ground.unit)).is_some());
            let due = near
                .filter(|toll| toll.0.is_crossed(leg.map(|at| ground.location(polygon, at).at)));
            leg[0].distance(leg[1]) * prices.of(polygon)
                + due.map(|toll| toll.1 / ground.unit).sum::<f64>()
        };
        while *budget >= ROUND {
            *budget -= ROUND;
            let progress =
                self.corridor.run_by(over, cost, prices.of(PolygonId::NONE), &mut { ROUND });
            if self.corridor.least_cost() * ground.unit >= most {
                break;
            } else if progress == Progress::Found {
                self.corridor.journey(over, &mut self.journey);
                self.add_journey(ground);
                return true;
            }
        }
        false
    }

    fn shortest(&mut self, ground: &NavmeshQuery<'_>, ends: [Location; 2]) -> bool {
        let (over, [from, to]) = (ground.space.mesh(), endpoints(ground, ends, &mut self.around));
        self.search.start(over, from, to);
        if self.search.run(over, &mut { u64::MAX }) != Progress::Found {
            return false;
        }
        self.search.journey(over, &mut self.journey);
        self.add_journey(ground);
        true
    }

    fn add_journey(&mut self, ground: &NavmeshQuery<'_>) {
        let links = ground.space.links.as_deref();
        for (hop, trace) in self.journey.walks() {
            if let Some(link) = hop.zip(links).map(|(hop, links)| &links.all[hop]) {
                let via = Some(link.kind);
                let points = link.points[1..].iter().map(|&point| point * ground.unit);
                self.corners
                    .extend(points.map(|point| RouteCorner { via, ..RouteCorner::new(point) }));
            }
            for (index, ([start, end], steps)) in trace.legs().enumerate() {
                let onward = trace.bends.get(index + 1).map_or(end, |bend| bend.0);
                // A bend in line with its neighbours has no outside to stand off to.
                if index + 1 < trace.bends.len()
                    && (end - start).perp_dot(onward - end) == 0.0
                    && (end - start).dot(onward - end) > 0.0
                {
                    continue;
                }
                let corner = ground.location(steps[steps.len() - 1].0, end).at;
                let aside = level(standoff([start, end, onward])) * ground.unit;
                let bend = (end - start).perp_dot(onward - end);
                let bend = i8::from(bend > 0.0) - i8::from(bend < 0.0);
                self.corners.push(RouteCorner { bend, ..RouteCorner::new(corner + aside) });
            }
        }
    }

    fn by_query(
        &mut self,
        ground: &NavmeshQuery<'_>,
        algorithm: Algorithm,
        ends: [Location; 2],
    ) -> bool {
        let query = query(&ground.space.terrain.basis, ends.map(|end| end.at)).algorithm(algorithm);
        let Ok(route) = job::answer(ground.space, &query) else { return false };
        let complete = route.found().is_some();
        route.lend(|path| self.add_corners(ground, algorithm, path));
        complete
    }

    /// Keeps those points of a path at which it bends, and all those of its links.
    fn add_corners(&mut self, ground: &NavmeshQuery<'_>, algorithm: Algorithm, path: &Path) {
        let by_waypoints = matches!(algorithm, Algorithm::Waypoints | Algorithm::WaypointTable);
        let waypoints = ground.space.hand_made.placed().filter(|_| by_waypoints);
        let points: List<DVec3> =
            path.points().iter().map(|&at| ground.space.terrain.inward(at)).collect();
        let link_to = |index: usize| {
            path.links()
                .iter()
                .find(|link| link.from_index < index && index <= link.to_index)
                .map(|l| l.kind)
        };
        let mut before = points[0].xz();
        for (index, &point) in points.iter().enumerate().skip(1) {
            let (at, via) = (point.xz(), link_to(index));
            let mut corner = RouteCorner { via, ..RouteCorner::new(point * ground.unit) };
            if via.is_none() && link_to(index + 1).is_none() {
                let onward = points.get(index + 1).map(|next| next.xz());
                if onward.is_some_and(|onward| is_straight([before, at, onward])) {
                    continue;
                }
                let aside = level(standoff([before, at, onward.unwrap_or(at)])) * ground.unit;
                corner.at = ground.underfoot(corner.at + aside).map_or(corner.at, |on| on.at);
                corner.reach = waypoints.and_then(|all| all.radius_at(at)).unwrap_or(0.0) as f32;
            }
            // A link is known by the walk that ends at its takeoff, if only a walk of no length.
            if path.links().iter().any(|link| link.from_index + 1 == index) {
                let walked = self.corners.last().is_some_and(|last| last.via.is_none());
                self.corners
                    .extend((!walked).then(|| RouteCorner::new(points[index - 1] * ground.unit)));
            }
            self.corners.push(corner);
            before = at;
        }
        if let Some(&last) = self.corners.last().filter(|last| last.via.is_some()) {
            self.corners.push(RouteCorner::new(last.at));
        }
    }
}

fn endpoints<'a>(
    ground: &NavmeshQuery<'_>,
    ends: [Location; 2],
    [first, last]: &'a mut [Vec<PolygonId>; 2],
) -> [Endpoint<'a>; 2] {
    let mesh = ground.mesh();
    [(ends[0], first), (ends[1], last)].map(|(end, polygons)| {
        let mut at = (ground.plan(end.at) * FINENESS).round() / FINENESS;
        // A slide along a wall may leave an agent outside by a rounding error.
        if !mesh.contains(end.polygon, at) {
            at = mesh.pull_inside(end.polygon, at);
        }
        Endpoint::new(mesh, MeshPoint { at, polygon: end.polygon }, polygons)
    })
}

/// Where a walk toward a goal ends, and whether that is the goal.
fn destination(ground: &NavmeshQuery<'_>, from: Location, goal: DVec3) -> (Location, bool) {
    let (space, home) = (ground.space, ground.island(from));
    if let Some(end) = ground.underfoot(goal).filter(|&end| ground.island(end) == home) {
        return (end, true);
    }
    let (point, islands) = (goal / ground.unit, space.islands_from(home));
    let snaps = space.terrain.snaps(point, None);
    match snaps.iter().find(|snap| islands.contains(&snap.island)) {
        Some(snap) => (ground.on_surface(snap.point), true),
        None => (space.nearest_from(home, point).map_or(from, |at| ground.on_surface(at)), false),
    }
}

fn query(basis: &Basis, [from, to]: [DVec3; 2]) -> Query {
    Query::new(basis.outward(from), basis.outward(to)).explain(false).partial(true)
}

/// The small move toward the outside of a bend.
fn standoff([before, at, after]: [DVec2; 3]) -> DVec2 {
    let ways = (at - before).try_normalize().zip((after - at).try_normalize());
    ways.map_or(DVec2::ZERO, |(arriving, leaving)| {
        (arriving - leaving).normalize_or_zero() * STANDOFF
    })
}

/// Whether a point adds nothing in plan view, as those that only carry a height do not.
fn is_straight([before, at, after]: [DVec2; 3]) -> bool {
    let (arriving, leaving) = (at - before, after - at);
    arriving.dot(leaving) >= 0.0
        && arriving.perp_dot(leaving).abs() <= 0.01 * before.distance(after)
}
