//! `exact` and `navmesh` between two spots.

use glam::DVec2;

use super::Navmesh;
use crate::{
    Algorithm, Navigator,
    grid::Costs,
    polygons::{Journey, NO_HOPS, Place, PolygonSearch, Terrain},
    profile::Profile,
    search::Progress,
    spare::{Shelf, Spare},
    surface::{SpanId, Spot},
};

#[derive(Default)]
struct Memory {
    search: PolygonSearch,
    journey: Journey,
    /// The polygons that each end is in.
    places: [Vec<u32>; 2],
}

thread_local! {
    static SHELF: Shelf<Memory> = const { Shelf::new(None) };
}

pub struct OnPolygons {
    costs: Costs,
    ends: [Spot; 2],
    /// Where the search ends, which may be a sliver short of the goal.
    target: DVec2,
    memory: Spare<Memory>,
}

pub fn prepare(navigator: &Navigator, algorithm: Algorithm) {
    // Starting a search sizes this thread's memory for the mesh.
    let (navmesh, regions) = (navigator.navmesh(), &navigator.passage.regions);
    if let Some(cover) = navmesh.all().next().map(|polygon| navmesh.covers[polygon as usize]) {
        let labels = regions.tiles[cover.tile as usize].labels.iter();
        let span = SpanId::new(
            cover.tile as usize,
            labels.take_while(|&&label| label != cover.label).count(),
        );
        start(navigator, algorithm, Costs::default(), [navigator.passage.surface.centre(span); 2]);
    }
}

impl Navigator {
    #[inline]
    pub(crate) fn terrain(&self) -> Terrain<'_> {
        let navmesh = self.navmesh();
        Terrain {
            mesh: &navmesh.polygons,
            likeness: Some(navmesh),
            hops: self.links.as_ref().map_or(&NO_HOPS, |links| &links.hops),
            guides: (!self.live).then_some(&self.passage.guides),
        }
    }
}

pub fn start(
    navigator: &Navigator,
    algorithm: Algorithm,
    costs: Costs,
    ends: [Spot; 2],
) -> OnPolygons {
    let (navmesh, mut memory) = (navigator.navmesh(), Spare::from(&SHELF));
    let (terrain, exact) = (navigator.terrain(), algorithm == Algorithm::Exact);
    let Memory { search, places: [first, last], .. } = &mut *memory;
    let [from, to] = [(ends[0], first), (ends[1], last)].map(|(spot, polygons)| {
        let (polygon, at) = navmesh.locate(&navigator.passage.regions, spot);
        if terrain.needs_all_around(exact) {
            navmesh.polygons.around(polygon, at, polygons);
        } else {
            polygons.clear();
            polygons.push(polygon);
        }
        Place { at, polygons }
    });
    let target = to.at;
    search.start(terrain, exact, [from, to]);
    OnPolygons { costs, ends, target, memory }
}

/// What each polygon costs to cross, as a multiple of the length.
#[inline]
fn prices(costs: &Costs, navmesh: &Navmesh) -> impl Fn(u32) -> f64 {
    move |polygon| match costs.by_area.as_slice() {
        [] => 1.0,
        // A link is priced as plain ground.
        prices => {
            prices[navmesh.covers.get(polygon as usize).map_or(0, |cover| cover.area.into())].into()
        }
    }
}

impl OnPolygons {
    pub fn run(&mut self, navigator: &Navigator, budget: &mut u64) -> Progress {
        let price = prices(&self.costs, navigator.navmesh());
        self.memory.search.run(navigator.terrain(), price, budget)
    }

    pub fn drape(&mut self, navigator: &Navigator, profile: &mut Profile) {
        let (draper, [from, goal]) = (navigator.draper(), self.ends);
        let Memory { search, journey, .. } = &mut *self.memory;
        search.journey(navigator.terrain(), prices(&self.costs, draper.navmesh), journey);
        let mut end = None;
        for (hop, trace) in journey.walks() {
            match hop.zip(navigator.links.as_ref()).map(|(hop, links)| &links.all[hop as usize]) {
                None => draper.drape_between(from, trace, None, profile),
                Some(link) => {
                    profile.link(link.kind, &link.points);
                    draper.drape(trace, profile);
                }
            }
            end = trace.bends.last().map(|bend| bend.0);
        }
        if end == Some(self.target) && self.target != goal.at {
            profile.end_leg(draper.surface.position(goal));
        }
    }
}
