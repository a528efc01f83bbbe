//! One query's answer, as JSON and in words.

use std::time::{Duration, Instant};

use roomway::{Algorithm, LinkStep, Path, Reason, ReasonKind, Route};
use serde_json::{Value, json};

use crate::{point_text, rounded};

/// A route, with the planner that found it and the time that it took.
pub struct Answer {
    /// The route, or the reason why there is none.
    pub route: Route,
    algorithm: Algorithm,
    took: Duration,
    /// How many coordinates of each point are shown: two on a flat benchmark.
    dimensions: usize,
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

    /// The answer as JSON, with null for what does not apply.
    pub fn json(&self) -> Value {
        self.json_in(|at| at)
    }

    /// The same, with each point moved into another space.
    pub fn json_in(&self, space: impl Fn([f64; 3]) -> [f64; 3]) -> Value {
        let point = |&at: &[f64; 3]| {
            space(at)[..self.dimensions].iter().map(|&at| rounded(at, 6)).collect::<Vec<_>>()
        };
        let (path, blocked) = (self.path(), self.route.blocked());
        let link = |step: &LinkStep| json!({"kind": step.kind.name(), "from": step.from_index, "to": step.to_index});
        let unexplained = [ReasonKind::OffMap, ReasonKind::OutOfBudget, ReasonKind::Unexplained];
        let reason = blocked.filter(|reason| !unexplained.contains(&reason.kind()));
        json!({
            "status": self.status(),
            "algorithm": self.algorithm.name(),
            "points": path.map(|path| path.points().iter().map(point).collect::<Vec<_>>()),
            "length": path.map(|path| rounded(path.length(), 7)),
            "plan_length": path.map(|path| rounded(path.plan_length(), 7)),
            "guarantee": path.map(|path| path.guarantee().name()),
            "links": path.map(|path| path.links().iter().map(link).collect::<Vec<_>>()),
            "reason": reason.map(|reason| reason_json(reason, point)),
            "message": blocked.map(ToString::to_string),
            "micros": rounded(self.took.as_secs_f64() * 1e6, 2),
        })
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

/// A reason as JSON, with null for what does not apply. `point` gives the form of its place.
pub fn reason_json(reason: &Reason, point: impl Fn(&[f64; 3]) -> Vec<f64>) -> Value {
    json!({
        "kind": reason.kind().name(),
        "at": reason.at().as_ref().map(point),
        "measured": reason.measured().map(|size| rounded(size, 4)),
        "needed": reason.needed().map(|size| rounded(size, 4)),
    })
}
