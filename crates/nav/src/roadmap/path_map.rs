//! The shortest paths from everywhere to one point.

use roomway_geometry::columns::UNITS;

use super::{
    drawing::site_outward,
    planner::site_of,
    sight::{Sight, Site, Spread, View},
    trip::trace_through,
};
use crate::{
    Algorithm, Guarantee, Navigator, Query, QueryError, Route,
    lists::Lists,
    polygons::{NONE, Polygons, Trace},
    query::check_point,
    recycled::List,
    snap::Landing,
    spare::{Shelf, Spare},
    surface::Spot,
};

/// A point this near to a corner, in lattice units, is at it. Snapping moves a corner by less.
const AT_CORNER: f64 = UNITS as f64 / 32.0;

thread_local! {
    static SHELF: Shelf<(Sight, Trace)> = const { Shelf::new(None) };
}

/// The shortest-path tree and map of one goal, from [`Navigator::path_map`].
///
/// It answers for any point without a search and can be shared among threads, so any number of
/// agents can make for one goal. Points snap as the ends of a query do.
pub struct PathMap {
    navigator: Navigator,
    goal: Landing,
    tree: Spread,
    /// For each polygon, the roots that may be the first bend from some part of it, and that part.
    windows: Lists<(u32, View)>,
}

/// A point that can reach the goal.
struct Departure {
    spot: Spot,
    site: Site,
    root: u32,
    /// From the site to the goal's site, in lattice units.
    distance: f64,
}

impl Navigator {
    /// The shortest paths to a point from all ground that can walk to it, or `None` if the point is
    /// off the map. They are as short as those of [`Algorithm::Exact`], and ignore area costs.
    pub fn path_map(&self, goal: [f64; 3]) -> Result<Option<PathMap>, QueryError> {
        check_point("goal", goal)?;
        self.refuse_links(crate::Algorithm::Visibility)?;
        let navigator = self.compacted();
        Ok(self.landings(self.inward(goal), None).first().map(|&goal| {
            let (mesh, mut windows) = (&navigator.navmesh().polygons, Vec::new());
            let tree = Spread::new(mesh, site_of(&navigator, goal.spot), |root, _, views| {
                windows.extend(views.iter().map(|&view| (view.polygon, (root, view))));
                true
            });
            let windows = Lists::grouped(mesh.count(), windows.iter().copied());
            PathMap { navigator, goal, tree, windows }
        }))
    }
}

impl PathMap {
    /// Where the paths end: the goal, after snapping.
    pub fn goal(&self) -> [f64; 3] {
        self.navigator.outward(self.navigator.passage.surface.position(self.goal.spot))
    }

    /// The shortest-path tree: each corner that can reach the goal, and the next corner from it
    /// or else the goal.
    pub fn tree(&self) -> impl Iterator<Item = [[f64; 3]; 2]> {
        let corners = 0..self.mesh().corner_count() as u32;
        corners
            .filter(|&corner| self.tree.distance(corner).is_finite())
            .filter_map(|corner| Some([corner, self.tree.before(corner)?]))
            .map(|roots| roots.map(|root| self.root_outward(root)))
    }

    /// The length in metres, seen from above, of the shortest path from a point to the goal, or
    /// `None` if there is no path.
    pub fn distance(&self, point: [f64; 3]) -> Result<Option<f64>, QueryError> {
        Ok(self.depart(point)?.map(|from| {
            let last = self.tree.site(self.mesh(), NONE);
            let slivers = from.spot.at.distance(from.site.at) + last.at.distance(self.goal.spot.at);
            (from.distance + slivers) * self.navigator.unit()
        }))
    }

    /// Where to walk straight to from a point: the first bend of its path, or the goal if that is
    /// in sight. At a bend it gives the one after. It is `None` if there is no path.
    pub fn next_corner(&self, point: [f64; 3]) -> Result<Option<[f64; 3]>, QueryError> {
        Ok(self.depart(point)?.map(|Departure { site, mut root, .. }| {
            let reached = |root| self.tree.site(self.mesh(), root).at.distance(site.at) < AT_CORNER;
            while let Some(next) = self.tree.before(root).filter(|_| reached(root)) {
                root = next;
            }
            self.root_outward(root)
        }))
    }

    /// The route from a point to the goal. Working out why there is none does take a search.
    pub fn path(&self, point: [f64; 3]) -> Result<Route, QueryError> {
        let Some(from) = self.depart(point)? else {
            return self.navigator.find(&Query::new(point, self.goal()));
        };
        let (mesh, mut memory) = (self.mesh(), Spare::from(&SHELF));
        let (sight, trace) = &mut *memory;
        let sites: List<Site> =
            [from.site].into_iter().chain(self.tree.way_back(mesh, from.root)).collect();
        trace_through(mesh, sight, &sites, trace);
        let (draper, goal) = (self.navigator.draper(), Some(self.goal.spot));
        let path =
            self.navigator.path_from(Algorithm::Visibility, Guarantee::Shortest, |profile| {
                draper.drape_between(from.spot, trace, goal, profile);
            });
        Ok(Route::Found(path))
    }

    fn depart(&self, point: [f64; 3]) -> Result<Option<Departure>, QueryError> {
        check_point("point", point)?;
        let landings = self.navigator.landings(self.navigator.inward(point), None);
        let landing = landings.iter().find(|landing| landing.island == self.goal.island);
        Ok(landing.and_then(|&Landing { spot, .. }| {
            let site = site_of(&self.navigator, spot);
            let ways = self.windows.get(site.polygon).iter().filter_map(|&(root, ref view)| {
                let direction = site.at - self.tree.site(self.mesh(), root).at;
                let distance = || self.tree.distance(root) + direction.length();
                view.nearly_holds(direction).then(|| Departure {
                    spot,
                    site,
                    root,
                    distance: distance(),
                })
            });
            ways.min_by(|a, b| a.distance.total_cmp(&b.distance))
        }))
    }

    fn mesh(&self) -> &Polygons {
        &self.navigator.navmesh().polygons
    }

    fn root_outward(&self, root: u32) -> [f64; 3] {
        match self.tree.before(root) {
            Some(_) => site_outward(&self.navigator, self.mesh().corner_site(root)),
            None => self.goal(),
        }
    }
}

impl std::fmt::Debug for PathMap {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("PathMap").field("goal", &self.goal()).finish_non_exhaustive()
    }
}
