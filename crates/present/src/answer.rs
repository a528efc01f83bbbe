//! One query's answer, as JSON and in words.

use std::time::{Duration, Instant};

use roomway::{Algorithm, LinkStep, Path, Reason, ReasonKind, Route};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::{point_text, rounded, without_nulls};

/// A route, with the planner that found it and the time that it took.
pub struct Answer {
    /// The route, or the reason why there is none.
    pub route: Route,
    algorithm: Algorithm,
    took: Duration,
    /// How many coordinates of each point are shown: two on a flat benchmark.
    dimensions: usize,
}

/// An answer's JSON object.
#[derive(Serialize)]
struct Members {
    status: &'static str,
    algorithm: &'static str,
    #[serde(flatten)]
    path: Option<PathMembers>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    micros: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    prepare_ms: Option<f64>,
}

#[derive(Serialize)]
struct PathMembers {
    points: Vec<Point>,
    length: f64,
    plan_length: f64,
    guarantee: &'static str,
    links: Vec<Value>,
}

/// Coordinates, and how many of them are shown.
struct Point([f64; 3], usize);

impl Point {
    fn shown(&self) -> &[f64] {
        &self.0[..self.1]
    }
}

impl Serialize for Point {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.shown().serialize(out)
    }
}

impl Answer {
    /// Times a query.
    pub fn of<E>(
        algorithm: Algorithm,
        dimensions: usize,
        find: impl FnOnce() -> Result<Route, E>,
    ) -> Result<Self, E> {
        let start = Instant::now();
        let route = find()?;
        Ok(Self { route, algorithm, took: start.elapsed(), dimensions })
    }

    /// The path, whole or partial.
    fn path(&self) -> Option<&Path> {
        self.route.found().or_else(|| self.route.blocked()?.partial())
    }

    /// The outcome, in one word.
    pub fn status(&self) -> &'static str {
        match self.route.blocked() {
            None => "complete",
            Some(reason) if reason.partial().is_some() => "partial",
            Some(reason)
                if matches!(reason.kind(), ReasonKind::OffMap | ReasonKind::OutOfBudget) =>
            {
                reason.kind().name()
            }
            Some(_) => "unreachable",
        }
    }

    /// The answer as JSON.
    pub fn json(&self) -> Value {
        self.json_in(|at| at)
    }

    /// The same, with each point moved into another space.
    pub fn json_in(&self, space: impl Fn([f64; 3]) -> [f64; 3]) -> Value {
        json!(self.members(space))
    }

    /// The same as text, which is several times quicker than by way of a [`Value`].
    pub fn json_text(&self, prepare_ms: Option<f64>) -> String {
        serde_json::to_string(&Members { prepare_ms, ..self.members(|at| at) })
            .expect("every key is a string")
    }

    fn members(&self, space: impl Fn([f64; 3]) -> [f64; 3]) -> Members {
        let point = |&at: &[f64; 3]| Point(space(at).map(|at| rounded(at, 6)), self.dimensions);
        let (path, blocked) = (self.path(), self.route.blocked());
        let link = |step: &LinkStep| json!({"kind": step.kind.name(), "from": step.from_index, "to": step.to_index});
        let unexplained = [ReasonKind::OffMap, ReasonKind::OutOfBudget, ReasonKind::Unexplained];
        let reason = blocked.filter(|reason| !unexplained.contains(&reason.kind()));
        Members {
            status: self.status(),
            algorithm: self.algorithm.name(),
            path: path.map(|path| PathMembers {
                points: path.points().iter().map(point).collect(),
                length: rounded(path.length(), 7),
                plan_length: rounded(path.plan_length(), 7),
                guarantee: path.guarantee().name(),
                links: path.links().iter().map(link).collect(),
            }),
            reason: reason.map(|reason| reason_json(reason, |at| point(at).shown().to_vec())),
            message: blocked.map(ToString::to_string),
            micros: rounded(self.took.as_secs_f64() * 1e6, 2),
            prepare_ms: None,
        }
    }

    /// A few words, for a legend.
    pub fn label(&self) -> String {
        let length =
            self.path().map_or("no route".into(), |path| format!("{:.2} m", path.length()));
        format!(
            "{}, {length}{}",
            self.algorithm,
            if self.status() == "partial" { " (partial)" } else { "" }
        )
    }

    /// One line.
    pub fn summary(&self) -> String {
        let unit = if self.dimensions == 3 { " m" } else { "" };
        let walked =
            self.path().map(|path| format!("{:.2}{unit} by {}", path.length(), path.algorithm()));
        let why = self.route.blocked().map(ToString::to_string);
        format!(
            "{}: {}",
            self.status().replace('_', " "),
            [walked, why].into_iter().flatten().collect::<Vec<_>>().join("; ")
        )
    }

    /// The summary, then a line for each point.
    pub fn words(&self) -> String {
        let points = self.path().into_iter().flat_map(Path::points);
        points.fold(self.summary(), |text, at| text + "\n  " + &point_text(&at[..self.dimensions]))
    }
}

/// A reason as JSON. `point` gives the form of its place.
pub fn reason_json(reason: &Reason, point: impl Fn(&[f64; 3]) -> Vec<f64>) -> Value {
    without_nulls(json!({
        "kind": reason.kind().name(),
        "at": reason.at().as_ref().map(point),
        "measured": reason.measured().map(|size| rounded(size, 4)),
        "needed": reason.needed().map(|size| rounded(size, 4)),
    }))
}
