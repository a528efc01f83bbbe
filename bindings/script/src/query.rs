//! Bodies, and how to plan for them.

use std::collections::BTreeMap;

use roomway::{Algorithm, AreaId, Body, Map, ParseError, Query};
use serde::Deserialize;

use crate::{
    Fault, Result,
    dialect::{Set, parse},
};

#[derive(Default, Deserialize, PartialEq)]
#[serde(default, deny_unknown_fields)]
struct Build {
    fly: bool,
    radius: Option<f64>,
    height: Option<f64>,
    climb: Option<f64>,
    slope: Option<f64>,
    jump: Option<f64>,
    leap: Option<f64>,
    drop: Option<f64>,
    avoid: Vec<String>,
    admit: Vec<String>,
}

/// Reads a body, whose area types are those of a map.
pub fn body(map: &Map, settings: &str) -> Result<Body> {
    let given: Build = parse("body", Fault::Query, settings)?;
    if given.fly && given != (Build { fly: true, radius: given.radius, ..Build::default() }) {
        return Err(Fault::Query.because("a body that flies has a radius and nothing else"));
    }
    let mut body = if given.fly { Body::flyer() } else { Body::walker() };
    for name in &given.admit {
        body = body.admit(area(map, name)?);
    }
    for name in &given.avoid {
        body = body.avoid(area(map, name)?);
    }
    Ok(body
        .set(given.radius, Body::radius)
        .set(given.height, Body::height)
        .set(given.climb, Body::climb)
        .set(given.slope, Body::slope)
        .set(given.jump, Body::jump)
        .set(given.leap, Body::leap)
        .set(given.drop, Body::drop))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(target_arch = "wasm32", serde(rename_all = "camelCase"))]
struct Settings {
    algorithm: Option<String>,
    wall_cost: Option<f64>,
    area_costs: Option<BTreeMap<String, f64>>,
    budget: Option<u64>,
    snap: Option<f64>,
    partial: Option<bool>,
    explain: Option<bool>,
}

/// All of a query but its ends.
pub(crate) struct Plan {
    given: Settings,
    algorithm: Option<Algorithm>,
    costs: Vec<(AreaId, f64)>,
}

impl Plan {
    /// `explain` holds unless the settings say otherwise.
    pub fn new(map: &Map, settings: &str, explain: bool) -> Result<Self> {
        let mut given: Settings = parse("query", Fault::Query, settings)?;
        given.explain.get_or_insert(explain);
        let costs = given.area_costs.iter().flatten();
        let costs =
            costs.map(|(name, &cost)| Ok((area(map, name)?, cost))).collect::<Result<_>>()?;
        let algorithm = given.algorithm.as_deref().map(algorithm).transpose()?;
        Ok(Self { given, algorithm, costs })
    }

    pub fn explains(&self) -> bool {
        self.given.explain == Some(true)
    }

    pub fn between(&self, start: [f64; 3], goal: [f64; 3]) -> Query {
        let query = Query::new(start, goal)
            .set(self.algorithm, Query::algorithm)
            .set(self.given.wall_cost, Query::wall_cost)
            .set(self.given.budget, Query::budget)
            .set(self.given.snap, Query::snap)
            .set(self.given.partial, Query::partial)
            .set(self.given.explain, Query::explain);
        self.costs.iter().fold(query, |query, &(area, cost)| query.area_cost(area, cost))
    }
}

pub(crate) fn algorithm(name: &str) -> Result<Algorithm> {
    name.parse().map_err(|cause: ParseError| Fault::Query.because(cause))
}

fn area(map: &Map, name: &str) -> Result<AreaId> {
    map.markup().area(name).ok_or_else(|| {
        let known = Vec::from_iter(map.markup().area_names()).join(", ");
        Fault::Query.because(format_args!("the map has no area type `{name}`; it has [{known}]"))
    })
}
