//! The arrival spheres of hand-made waypoints.

use glam::DVec2;

use crate::{Algorithm, Navigator};

impl Navigator {
    /// The place, in lattice units, and the radius, in metres, of each waypoint that has a radius.
    /// There are none for a planner that uses no waypoints.
    pub(crate) fn arrival_spheres(&self, planner: Algorithm) -> impl Iterator<Item = (DVec2, f64)> {
        let by_waypoints = matches!(planner, Algorithm::Waypoints | Algorithm::WaypointTable);
        self.hand_made.placed().filter(|_| by_waypoints).into_iter().flat_map(|network| {
            let nodes = network.graph.sites.iter().zip(&network.radii);
            nodes.filter_map(|(site, &radius)| Some((site.at, radius?)))
        })
    }
}
