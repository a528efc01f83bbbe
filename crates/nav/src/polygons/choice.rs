//! The choice among the searches, and what is measured beforehand for them.

use super::{
    CorridorSearch, Field, Hops, IntervalSearch, Journey, Landmarks, Likeness, Place, Polygons,
    guided::GuidedSearch, network::Network,
};
use crate::{Query, QueryError, ReasonKind, Route, lazy::Lazy, search::Progress};

/// A shortest-path search is long if it expands more than one in so many polygons. Landmarks then
/// cost about as much as a hundred such searches, and make each two or three times as fast.
const LONG_SEARCH: usize = 16;

/// What speeds searches up on a mesh that no longer changes.
#[derive(Debug, Default)]
pub struct Guides {
    network: Lazy<Network>,
    landmarks: Lazy<Option<Landmarks>>,
}

/// A mesh with all that may be measured for it, from which each search takes its [`Field`]. Guides know
/// nothing of hops, so they go unused where there are any.
#[derive(Clone, Copy)]
pub struct Terrain<'a> {
    pub mesh: &'a Polygons,
    pub hops: &'a Hops,
    pub guides: Option<&'a Guides>,
    /// Without it, no polygons are merged.
    pub likeness: Option<&'a dyn Likeness>,
}

impl<'a> Terrain<'a> {
    #[inline]
    fn guides(self) -> Option<&'a Guides> {
        self.guides.filter(|_| self.hops.is_empty())
    }

    #[inline]
    pub fn network(self) -> Option<&'a Network> {
        Some(self.guides()?.network.get(|| Network::new(self.mesh, self.likeness)))
    }

    #[inline]
    fn landmarks(self) -> Option<&'a Landmarks> {
        self.guides()?.landmarks.built()?.as_ref()
    }

    /// Whether a search needs every polygon that an end is in, or just one.
    #[inline]
    pub fn needs_all_around(self, exact: bool) -> bool {
        exact || self.guides().is_none()
    }

    /// Measures the landmarks for shortest paths, if `find` shows that a query is worth them.
    pub fn survey_for(
        self,
        query: &Query,
        find: impl FnOnce(&Query) -> Result<Route, QueryError>,
    ) -> Result<(), QueryError> {
        let Some(guides) = self.guides().filter(|guides| guides.landmarks.built().is_none()) else {
            return Ok(());
        };
        let budget = (self.mesh.count() / LONG_SEARCH) as u64;
        let route = find(&query.clone().budget(budget).explain(false).partial(false))?;
        if route.blocked().is_some_and(|reason| reason.kind() == ReasonKind::OutOfBudget) {
            guides.landmarks.get(|| Landmarks::exact(self.mesh));
        }
        Ok(())
    }
}

/// Any one search over polygons, in memory that is kept from one to the next.
#[derive(Default)]
pub struct PolygonSearch {
    exact: bool,
    /// Whether there were landmarks at the start; another thread may add them at any time.
    by_landmarks: bool,
    intervals: IntervalSearch,
    corridor: CorridorSearch,
    guided: GuidedSearch,
}

impl PolygonSearch {
    #[inline]
    fn field<'a>(&self, terrain: Terrain<'a>) -> Field<'a> {
        let landmarks = terrain.landmarks().filter(|_| self.by_landmarks);
        Field { mesh: terrain.mesh, hops: terrain.hops, landmarks }
    }

    /// The first polygons of the two places are on one island, or joined by hops.
    pub fn start(&mut self, terrain: Terrain<'_>, exact: bool, [from, to]: [Place<'_>; 2]) {
        (self.exact, self.by_landmarks) = (exact, exact && terrain.landmarks().is_some());
        if exact {
            self.intervals.start(self.field(terrain), from, to);
        } else if let Some(network) = terrain.network() {
            self.guided.start(
                terrain.mesh,
                network,
                [from, to].map(|end| (end.polygons[0], end.at)),
            );
        } else {
            self.corridor.start(self.field(terrain), from, to);
        }
    }

    /// Expands until the search ends or the budget does. See [`CorridorSearch::run`] for `price`.
    pub fn run(
        &mut self,
        terrain: Terrain<'_>,
        price: impl Fn(u32) -> f64,
        budget: &mut u64,
    ) -> Progress {
        if self.exact {
            self.intervals.run(self.field(terrain), budget)
        } else if let Some(network) = terrain.network() {
            self.guided.run(network, price, budget)
        } else {
            self.corridor.run(self.field(terrain), price, budget)
        }
    }

    /// The way to the goal or, if it was not found, as far toward it as the search got.
    pub fn journey(
        &mut self,
        terrain: Terrain<'_>,
        price: impl Fn(u32) -> f64,
        journey: &mut Journey,
    ) {
        if self.exact {
            self.intervals.journey(self.field(terrain), journey);
        } else if let Some(network) = terrain.network() {
            self.guided.trace(terrain.mesh, network, price, journey.only_walk());
        } else {
            self.corridor.journey(self.field(terrain), journey);
        }
    }
}
