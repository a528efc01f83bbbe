//! A waypoint graph placed on the navmesh, and the ways on to it.

use roomway_geometry::Arrange;

use super::{
    graph::Graph,
    sight::{ALL_ROUND, Sight, Site, Spread, View},
    table::Table,
};
use crate::{QueryError, lazy::Lazy, lists::Lists, polygons::Polygons, recycled::List};

/// Finds the sites that lie in views.
#[derive(Debug)]
pub struct SiteIndex(Lists<(u32, Site)>);

impl SiteIndex {
    pub fn new(mesh: &Polygons, sites: &[Site]) -> Self {
        let (mut entries, mut polygons) = (Vec::new(), Vec::new());
        for (number, &site) in (0..).zip(sites) {
            mesh.around(site.polygon, site.at, &mut polygons);
            entries.extend(polygons.iter().map(|&polygon| (polygon, (number, site))));
        }
        Self(Lists::grouped(mesh.count(), entries.iter().copied()))
    }

    /// The numbers of the sites in sight, in order.
    pub fn seen(&self, eye: Site, views: &[View]) -> List<u32> {
        let mut found = List::default();
        for view in views {
            let seen =
                self.0.get(view.polygon).iter().filter(|(_, site)| view.holds(site.at - eye.at));
            found.extend(seen.map(|&(number, _)| number));
        }
        found.arrange();
        found.dedup();
        found
    }
}

#[derive(Debug)]
pub struct Network {
    pub graph: Graph,
    /// The arrival radius of each node, in metres; empty for a generated graph.
    pub radii: Vec<Option<f64>>,
    index: SiteIndex,
    table: Lazy<Result<Table, QueryError>>,
}

/// A walk from one end of a route, and where it can go straight on to.
pub enum Approach {
    /// To any of these nodes.
    Nodes(List<Site>, List<u32>),
    /// To the other end.
    OtherEnd(List<Site>),
}

impl Network {
    pub fn new(mesh: &Polygons, graph: Graph, radii: Vec<Option<f64>>) -> Self {
        Self { index: SiteIndex::new(mesh, &graph.sites), graph, radii, table: Lazy::default() }
    }

    pub fn table(&self) -> Result<&Table, QueryError> {
        self.table.get(|| Table::new(&self.graph)).as_ref().map_err(Clone::clone)
    }

    /// If no node is in sight, the walk goes to the nearest corner that sees one or the other end.
    pub fn approach(
        &self,
        mesh: &Polygons,
        sight: &mut Sight,
        [end, other]: [Site; 2],
    ) -> Approach {
        sight.look(mesh, end, ALL_ROUND, |_| true);
        let mut nodes = self.index.seen(end, sight.views());
        if !nodes.is_empty() {
            return Approach::Nodes([end].into(), nodes);
        }
        let (mut lookout, mut sees_other) = (None, false);
        let tree = Spread::new(mesh, end, |root, eye, views| {
            let holds_other =
                |view: &View| view.polygon == other.polygon && view.nearly_holds(other.at - eye.at);
            (nodes, sees_other) = (self.index.seen(eye, views), views.iter().any(holds_other));
            lookout = (sees_other || !nodes.is_empty()).then_some(root);
            lookout.is_none()
        });
        let mut walk =
            lookout.map_or(List::from([end]), |root| tree.way_back(mesh, root).collect());
        walk.reverse();
        if sees_other { Approach::OtherEnd(walk) } else { Approach::Nodes(walk, nodes) }
    }
}
