//! What a planner answers: a path, or the reason why there is none.

use std::fmt;

use glam::{DVec2, DVec3};
use roomway_geometry::Basis;
use roomway_schema::{Algorithm, Guarantee, LinkStep, Narrowest, ReasonKind};

use crate::collections::List;

/// The answer to a query.
#[derive(Clone, Debug, PartialEq)]
#[must_use = "a route may be blocked"]
pub enum Route {
    /// A path all the way to the goal.
    Found(Path),
    /// Why there is none.
    Blocked(Reason),
}

impl Route {
    /// The path, if it reaches the goal.
    pub fn found(&self) -> Option<&Path> {
        match self {
            Self::Found(path) => Some(path),
            Self::Blocked(_) => None,
        }
    }

    /// The reason, if no path reaches the goal.
    pub fn blocked(&self) -> Option<&Reason> {
        match self {
            Self::Found(_) => None,
            Self::Blocked(reason) => Some(reason),
        }
    }

    /// Shows the path, whole or partial, to `read`, and keeps its memory: an agent's step may not allocate.
    pub(crate) fn lend(self, read: impl FnOnce(&Path)) {
        if let Self::Found(path) | Self::Blocked(Reason { partial: Some(path), .. }) = self {
            read(&path);
            List::recycle(path.points);
            List::recycle(path.links);
        }
    }
}

/// A line along the walking surface, in the input's own axes.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    points: Vec<[f64; 3]>,
    links: Vec<LinkStep>,
    length: f64,
    plan_length: f64,
    algorithm: Algorithm,
    guarantee: Guarantee,
    pub(crate) narrowest: Option<Box<Narrowest>>,
}

impl Path {
    /// `points` are in the engine's space, in units of `scale` metres.
    pub(crate) fn new(
        (points, links): (&[DVec3], &[LinkStep]),
        scale: f64,
        basis: &Basis,
        algorithm: Algorithm,
        guarantee: Guarantee,
    ) -> Self {
        let lengths = points.windows(2).fold(DVec2::ZERO, |sums, pair| {
            let leg = pair[1] - pair[0];
            let plan = leg.x * leg.x + leg.z * leg.z;
            sums + DVec2::new(plan + leg.y * leg.y, plan).map(f64::sqrt)
        });
        let (axes, [length, plan_length]) = (basis.axes * scale, (lengths * scale).into());
        let placed = points.iter().map(|&point| (axes * point + basis.origin).to_array());
        let points = List::from_iter(placed).into_inner();
        let links = if links.is_empty() {
            Vec::new()
        } else {
            List::from_iter(links.iter().copied()).into_inner()
        };
        Self { points, links, length, plan_length, algorithm, guarantee, narrowest: None }
    }

    /// The parts of the path that follow links, in order.
    pub fn links(&self) -> &[LinkStep] {
        &self.links
    }

    /// At least two points, from the start to the end: where the feet go, or a flying body's centre.
    pub fn points(&self) -> &[[f64; 3]] {
        &self.points
    }

    /// The length in metres, rises and falls included.
    pub fn length(&self) -> f64 {
        self.length
    }

    /// The length in metres, seen from above.
    pub fn plan_length(&self) -> f64 {
        self.plan_length
    }

    /// The planner that made the path; never [`Algorithm::Auto`].
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// What that planner promises.
    pub fn guarantee(&self) -> Guarantee {
        self.guarantee
    }

    /// Its narrowest place, if it is complete and the query asked for that.
    pub fn narrowest(&self) -> Option<Narrowest> {
        self.narrowest.as_deref().copied()
    }
}

/// Why no path reaches the goal, or an agent does not. It displays as a sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Reason {
    pub(crate) kind: ReasonKind,
    pub(crate) at: Option<[f64; 3]>,
    /// Measured, then needed.
    pub(crate) sizes: Option<[f64; 2]>,
    /// The kind, place and sizes of the first obstacle on the way, if that is another.
    pub(crate) first: Option<(ReasonKind, [f64; 3], Option<[f64; 2]>)>,
    pub(crate) partial: Option<Path>,
}

impl Reason {
    pub(crate) fn new(kind: ReasonKind, at: Option<[f64; 3]>) -> Self {
        Self { kind, at, sizes: None, first: None, partial: None }
    }

    /// The same, with what the body would meet first.
    pub(crate) fn after(self, first: &Self) -> Self {
        let is_apart =
            |at: &[f64; 3]| self.at.is_none_or(|own| DVec3::from(own).distance((*at).into()) > 0.1);
        let other = first.at.filter(is_apart);
        Self { first: other.map(|at| (first.kind, at, first.sizes)), ..self }
    }

    /// This reason is about the worst place on the way. Here is the first, which may be the same, unless
    /// there is no way to speak of.
    pub fn first(&self) -> Option<Self> {
        use ReasonKind::{StepTooHigh, TooLow, TooNarrow, TooSteep, Unscanned};
        let is_obstacle =
            matches!(self.kind, TooNarrow | TooLow | StepTooHigh | TooSteep | Unscanned);
        let own = self.at.filter(|_| is_obstacle).map(|at| (self.kind, at, self.sizes));
        self.first.or(own).map(|(kind, at, sizes)| Self { sizes, ..Self::new(kind, Some(at)) })
    }

    /// What stops the body.
    pub fn kind(&self) -> ReasonKind {
        self.kind
    }

    /// The place: the obstacle, the ground to scan next, or the endpoint that is off the map.
    pub fn at(&self) -> Option<[f64; 3]> {
        self.at
    }

    /// The size of the gap, headroom, step or slope.
    pub fn measured(&self) -> Option<f64> {
        self.sizes.map(|[measured, _]| measured)
    }

    /// The size at which the body would pass.
    pub fn needed(&self) -> Option<f64> {
        self.sizes.map(|[_, needed]| needed)
    }

    /// A path that gets as near to the goal as it can, if the query asked for one.
    pub fn partial(&self) -> Option<&Path> {
        self.partial.as_ref()
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = point_text(self.at.unwrap_or_default());
        let [measured, needed] = self.sizes.unwrap_or_default();
        let digits = if (measured - needed).abs() < 0.01 { 3 } else { 2 };
        let metres = format!("{measured:.digits$} m");
        match self.kind {
            ReasonKind::OffMap => {
                write!(out, "there is no place near {at} where the body fits")
            }
            ReasonKind::OutOfBudget => out.write_str("the search used up its budget"),
            ReasonKind::TooNarrow => {
                write!(out, "the gap at {at} is {metres}; {needed:.digits$} m is needed")
            }
            ReasonKind::TooLow => {
                write!(out, "the headroom at {at} is {metres}; {needed:.digits$} m is needed")
            }
            ReasonKind::StepTooHigh => {
                write!(out, "the step at {at} is {metres}; the body climbs {needed:.digits$} m")
            }
            ReasonKind::TooSteep => {
                write!(out, "the slope at {at} is {measured} degrees; the body manages {needed}")
            }
            ReasonKind::Unscanned => {
                write!(
                    out,
                    "the way leads through what the scan did not see; scan around {at} next"
                )
            }
            ReasonKind::Disconnected if self.at.is_none() => {
                out.write_str("nothing in the planner's graph joins the ends")
            }
            ReasonKind::Disconnected => {
                write!(out, "nothing joins the ends; the nearest that the body gets is {at}")
            }
            ReasonKind::Crowded => write!(out, "others are in the way at {at}"),
            _ => out.write_str("the goal cannot be reached"),
        }?;
        self.first.and(self.first()).map_or(Ok(()), |first| write!(out, ". Before that, {first}"))
    }
}

/// A reason that has only a kind and a place.
pub fn reason_at(kind: ReasonKind, at: [f64; 3]) -> Reason {
    Reason::new(kind, Some(at))
}

/// A point in a message, to the centimetre.
pub fn point_text(point: [f64; 3]) -> String {
    // Adding zero turns -0 into 0.
    let [x, y, z] = point.map(|at| (at * 100.0).round() / 100.0 + 0.0);
    format!("({x}, {y}, {z})")
}
