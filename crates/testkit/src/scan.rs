//! A scene set down somewhere in an input's space, and its map, asked in the scene's own terms.

use glam::{DQuat, DVec3};
use roomway::{Body, Map, Mesh, Options, Patch, Pose, Query, Route};
use roomway_geometry::PoseMath;
use roomway_sim::Scene;

/// The rigid transform from a scene's space to an input's.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placement {
    /// Applied first.
    pub turn: DQuat,
    /// Applied second.
    pub offset: DVec3,
}

impl Placement {
    /// A point of the scene, in the input's space.
    pub fn point(&self, point: [f64; 3]) -> [f64; 3] {
        (self.turn * DVec3::from(point) + self.offset).into()
    }

    /// A point of the input, in the scene's space.
    pub fn undo(&self, point: [f64; 3]) -> DVec3 {
        self.turn.conjugate() * (DVec3::from(point) - self.offset)
    }

    /// A camera in the scene, in the input's space.
    pub fn pose(&self, pose: &Pose) -> Pose {
        Pose::from_parts(self.turn * pose.parts().0, self.point(pose.position()).into())
    }

    /// The map of the scene's exact triangles.
    pub fn model(&self, scene: &Scene, options: &Options) -> Placed {
        Placed { map: Map::from_mesh(mesh_of(scene, self), options).unwrap(), placement: *self }
    }
}

/// A scene's triangles, in the input's space.
pub fn mesh_of(scene: &Scene, placement: &Placement) -> Mesh {
    let mesh = scene.mesh();
    let positions: Vec<_> =
        (0..mesh.positions.len()).map(|index| placement.point(mesh.position(index))).collect();
    Mesh::new(&positions, mesh.triangles.clone()).unwrap()
}

/// The map of a placed scene. Its methods take and give points in the scene's space.
#[derive(Debug)]
pub struct Placed {
    /// The map, in the input's space.
    pub map: Map,
    /// Where the scene lies in it.
    pub placement: Placement,
}

impl Placed {
    /// A query between two points of the scene.
    pub fn query(&self, from: [f64; 3], to: [f64; 3]) -> Query {
        Query::new(self.placement.point(from), self.placement.point(to))
    }

    /// The points of the route that answers a query, or the reason why there is none.
    pub fn find(&self, body: &Body, query: &Query) -> Result<Vec<DVec3>, String> {
        match self.map.find(body, query).unwrap() {
            Route::Found(path) => {
                Ok(path.points().iter().map(|&point| self.placement.undo(point)).collect())
            }
            Route::Blocked(reason) => {
                let at = reason.at().map(|at| self.placement.undo(at));
                Err(format!("{}: {reason}; in the scene, {at:.2?}", reason.kind().name()))
            }
        }
    }

    /// Like [`Self::find`], with the default planner.
    pub fn route(&self, body: &Body, from: [f64; 3], to: [f64; 3]) -> Result<Vec<DVec3>, String> {
        self.find(body, &self.query(from, to))
    }

    /// Every patch, with the middle of its top.
    pub fn patches(&self, body: &Body) -> Vec<(DVec3, Patch)> {
        let middle = |patch: &Patch| {
            let [x, z] = patch.cell.map(|at| (f64::from(at) + 0.5) * self.map.cell());
            self.placement.undo(self.map.to_input([x, patch.top.into(), z]))
        };
        self.map.navigator(body).unwrap().patches().map(|patch| (middle(&patch), patch)).collect()
    }
}
