//! The options that describe a body, on the ground and in the air.

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use roomway::{Airspace, AreaId, Body, FlightOptions, Map, Navigator};

use super::{given, numbers, set};

/// A radius, in cells, that any map can serve on the ground.
const WIDEST_WALKER: f64 = 20.0;

#[derive(Args, Clone)]
#[command(next_help_heading = "Body", allow_negative_numbers = true)]
pub struct BodyArgs {
    /// The distance kept from obstacles and edges, in metres
    #[arg(long, value_name = "M", default_value_t = 0.2)]
    pub radius: f64,
    /// The headroom needed, in metres
    #[arg(long, value_name = "M", default_value_t = 1.7)]
    pub height: f64,
    /// The highest step, in metres [default: 0.15 of the height]
    #[arg(long, value_name = "M")]
    pub climb: Option<f64>,
    /// The steepest ground, in degrees
    #[arg(long, value_name = "DEGREES", default_value_t = 45.0)]
    pub slope: f64,
    /// The greatest rise that the body jumps, in metres
    #[arg(long, value_name = "M", default_value_t = 0.0)]
    jump: f64,
    /// The widest gap that it jumps, in metres [default: the jump]
    #[arg(long, value_name = "M")]
    leap: Option<f64>,
    /// The greatest height that it drops from, in metres
    #[arg(long, value_name = "M", default_value_t = 0.0)]
    drop: f64,
    /// Keep off an area type of the markup
    #[arg(long, value_name = "AREA")]
    avoid: Vec<String>,
    /// Enter an area type that the markup closes
    #[arg(long, value_name = "AREA")]
    admit: Vec<String>,
}

impl BodyArgs {
    pub fn body(&self) -> Result<Body> {
        let body = Body::walker().radius(self.radius).height(self.height).slope(self.slope);
        let body = set(set(body, self.climb, Body::climb), self.leap, Body::leap)
            .jump(self.jump)
            .drop(self.drop);
        body.validate()?;
        Ok(body)
    }

    /// The options given that only a body on the ground of a map can use.
    pub fn abilities(&self) -> impl Iterator<Item = &'static str> {
        given([
            ("--jump", self.jump > 0.0),
            ("--leap", self.leap.is_some()),
            ("--drop", self.drop > 0.0),
            ("--avoid", !self.avoid.is_empty()),
            ("--admit", !self.admit.is_empty()),
        ])
    }

    /// The walker whose ground is drawn under this body. A flier may be wider than any walker.
    pub fn pictured(&self, flies: bool, map: &Map) -> Self {
        let widest = if flies { WIDEST_WALKER * map.cell() } else { f64::INFINITY };
        Self { radius: self.radius.min(widest), ..self.clone() }
    }

    /// The options given that make the body more than a point.
    pub fn sizes(&self) -> impl Iterator<Item = &'static str> {
        let usual = Body::walker();
        given([
            ("--radius", self.radius > 0.0 && usual.radius(self.radius) != usual),
            ("--height", usual.height(self.height) != usual),
            ("--climb", self.climb.is_some()),
            ("--slope", usual.slope(self.slope) != usual),
        ])
    }

    /// The body, with the area types of a map that it avoids and enters.
    pub fn body_on(&self, map: &Map) -> Result<Body> {
        let mut body = self.body()?;
        for name in &self.avoid {
            body = body.avoid(area(map, name)?);
        }
        for name in &self.admit {
            body = body.admit(area(map, name)?);
        }
        Ok(body)
    }

    /// The map as this body finds it.
    pub fn navigator(&self, map: &Map) -> Result<Navigator> {
        Ok(map.navigator(&self.body_on(map)?)?)
    }
}

pub fn area(map: &Map, name: &str) -> Result<AreaId> {
    let known = || map.markup().area_names().collect::<Vec<_>>().join(", ");
    map.markup()
        .area(name)
        .with_context(|| format!("there is no area type `{name}`; the markup has: {}", known()))
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Unseen {
    Avoid,
    Allow,
}

#[derive(Args)]
#[command(next_help_heading = "Flight")]
pub struct FlightArgs {
    /// The body is a sphere that flies
    #[arg(long)]
    pub fly: bool,
    /// Whether to fly through space that a scan did not see [default: avoid]
    #[arg(long, ignore_case = true)]
    unseen: Option<Unseen>,
    /// The box that the body's centre stays in [default: the input's bounds, raised by 2 m]
    #[arg(long, value_name = "X0,Y0,Z0,X1,Y1,Z1", allow_hyphen_values = true, value_parser = numbers::<6>)]
    fly_bounds: Option<[f64; 6]>,
}

impl FlightArgs {
    /// The options given that limit flight on a map.
    pub fn limits(&self) -> impl Iterator<Item = &'static str> {
        given([("--unseen", self.unseen.is_some()), ("--fly-bounds", self.fly_bounds.is_some())])
    }

    /// Refuses options that belong to the other way of moving.
    pub fn check(&self, flies: bool, body: &BodyArgs) -> Result<()> {
        let names: Vec<_> =
            if flies { body.abilities().collect() } else { self.limits().collect() };
        let (names, only) =
            (names.join(", "), if flies { "walks; leave it out" } else { "flies; add --fly" });
        ensure!(names.is_empty(), "{names} is for a body that {only}");
        Ok(())
    }

    pub fn airspace(&self, map: &Map) -> Result<Airspace> {
        let options = FlightOptions::new().allow_unseen(self.unseen == Some(Unseen::Allow));
        let bounded = |options: FlightOptions, [x0, y0, z0, x1, y1, z1]: [f64; 6]| {
            options.bounds([x0, y0, z0], [x1, y1, z1])
        };
        Ok(map.airspace(&set(options, self.fly_bounds, bounded))?)
    }
}
