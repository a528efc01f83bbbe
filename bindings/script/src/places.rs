//! Where a body fits on a map, and where one map lies in another.

use roomway::{Map, Navigator, Pose};
use serde::Serialize;

use crate::{
    Arrays, Fault, Result, body,
    dialect::{json, reordered},
    routes::finite,
};

/// The map as a body that walks finds it.
pub fn navigator(map: &Map, body_settings: &str) -> Result<Navigator> {
    match body(map, body_settings)? {
        body if body.flying_radius().is_none() => Ok(map.navigator(&body)?),
        _ => Err(Fault::Query.because("this is a question about ground; give a body that walks")),
    }
}

/// For each point, the nearest at which the body fits, or three NaNs.
pub fn nearest_points(map: &Map, points: &[f64], body_settings: &str) -> Result<Vec<f64>> {
    let (navigator, mut nearest) = (navigator(map, body_settings)?, Vec::new());
    for &point in finite("points", points)? {
        nearest.extend(navigator.nearest_point(point)?.unwrap_or([f64::NAN; 3]));
    }
    Ok(nearest)
}

/// The body's navmesh, with each convex polygon as a fan of triangles.
pub fn navmesh(map: &Map, body_settings: &str) -> Result<Arrays> {
    let mut mesh = Arrays { vertices: Vec::new(), triangles: Vec::new(), colours: Vec::new() };
    for corners in navigator(map, body_settings)?.polygons() {
        let first = (mesh.vertices.len() / 3) as u32;
        let fan = (2..corners.len() as u32).flat_map(|last| [0, last - 1, last]);
        mesh.triangles.extend(fan.map(|corner| first + corner));
        mesh.vertices.extend_from_slice(corners.as_flattened());
    }
    Ok(mesh)
}

#[derive(Serialize)]
struct Alignment {
    status: &'static str,
    transform: [f64; 16],
    rms: f64,
    overlap: f64,
}

/// The transform from the second map into the first, as JSON.
pub fn align(first: &Map, second: &Map) -> String {
    let found = roomway::align(first, second);
    json(&Alignment {
        status: found.status().name(),
        transform: reordered(found.pose().matrix()),
        rms: found.rms(),
        overlap: found.overlap(),
    })
}

/// A rigid transform, from a matrix in the caller's order.
pub fn transform(values: &[f64]) -> Result<Pose> {
    let count = values.len();
    let wrong = |_| Fault::Input.because(format_args!("the matrix has {count} numbers; give 16"));
    Ok(Pose::from_matrix(reordered(values.try_into().map_err(wrong)?))?)
}
