//! How a map is built, and what there is to tell about it afterwards.

use roomway::{Map, Markup, Options, ParseError, PoseTrust, Waypoints};
use serde::{Deserialize, Serialize};

use crate::{
    Fault, Result,
    dialect::{Set, json, parse, without_flags},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", serde(rename_all = "camelCase"))]
struct Settings {
    up: Option<String>,
    unit: Option<f64>,
    scanned: Option<bool>,
    cell: Option<f64>,
    voxel: Option<f64>,
    max_depth: Option<f64>,
    poses: Option<Trust>,
    markup: Option<Markup>,
    waypoints: Option<Waypoints>,
    intrinsics: Option<[f64; 4]>,
    depth_scale: Option<f64>,
    colour: Option<bool>,
    world_to_camera: Option<bool>,
    opengl_axes: Option<bool>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Trust {
    Given,
    Refined,
    Tracked,
}

impl From<Trust> for PoseTrust {
    fn from(trust: Trust) -> Self {
        match trust {
            Trust::Given => Self::Given,
            Trust::Refined => Self::Refined,
            Trust::Tracked => Self::Tracked,
        }
    }
}

/// A map brings all other options with it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Resumed {
    poses: Option<Trust>,
}

/// Reads the options of a map.
pub fn options(settings: &str) -> Result<Options> {
    applied(parse("options", Fault::Input, settings)?)
}

/// Reads the options of a live map, and whether they leave the poses to the tracker.
pub(crate) fn live_options(settings: &str) -> Result<(Options, bool)> {
    let given: Settings = parse("options", Fault::Input, settings)?;
    let switches = given.colour.or(given.world_to_camera).or(given.opengl_axes);
    if given.intrinsics.is_some() || given.depth_scale.is_some() || switches.is_some() {
        return Err(Fault::Input
            .because("a live map takes no options about the camera; give those with each frame"));
    }
    let tracked = given.poses == Some(Trust::Tracked);
    Ok((applied(given)?, tracked))
}

/// Reads the options of a live map that goes on from a map.
pub(crate) fn resumed_poses(settings: &str) -> Result<PoseTrust> {
    let given: Resumed = parse("options of a resumed map", Fault::Input, settings)?;
    Ok(given.poses.map_or(PoseTrust::Given, PoseTrust::from))
}

fn applied(given: Settings) -> Result<Options> {
    let up = given.up.map(|name| name.parse()).transpose();
    Ok(Options::new()
        .set(up.map_err(|cause: ParseError| Fault::Input.because(cause))?, Options::up)
        .set(given.unit, Options::unit)
        .set(given.scanned, Options::scanned)
        .set(given.cell, Options::cell)
        .set(given.voxel, Options::voxel)
        .set(given.max_depth, Options::max_depth)
        .set(given.poses.map(PoseTrust::from), Options::poses)
        .set(given.markup, Options::markup)
        .set(given.waypoints, Options::waypoints)
        .set(given.intrinsics, Options::intrinsics)
        .set(given.depth_scale, Options::depth_scale)
        .set(given.colour, Options::colour)
        .set(given.world_to_camera, Options::world_to_camera)
        .set(given.opengl_axes, Options::opengl_axes))
}

#[derive(Serialize)]
struct Facts {
    cell: f64,
    up: [f64; 3],
    scanned: bool,
    warnings: Vec<String>,
}

/// What a map knows about itself without any work, as JSON.
pub fn facts(map: &Map) -> String {
    let warnings = map.report().warnings.iter().map(|text| without_flags(text)).collect();
    json(&Facts { cell: map.cell(), up: map.up(), scanned: map.is_scanned(), warnings })
}
