//! `roomway path`.

mod benchmarks;
mod rows;

use std::{
    path::PathBuf,
    process::ExitCode,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};

use rayon::prelude::*;
use roomway::{Algorithm, AreaId, Map, Query, Route};
use roomway_formats::InputKind;
use roomway_nav::typical_ends;

use crate::{
    args::{self, BodyArgs, FlightArgs, Input, set},
    console::{self, Console, milliseconds},
    view::View,
};
use roomway_present::Answer;
use rows::{Ends, Point, point};

/// Queries are answered and printed so many at a time, so that a long file needs little memory.
const BATCH: usize = 1024;
/// A thread takes at most so many of them at once, so that none is left with all the long ones.
const GRAIN: usize = 8;

/// The planners that need no navmesh.
const ON_CELLS: [Algorithm; 4] =
    [Algorithm::AStar, Algorithm::AStarSmooth, Algorithm::Jps, Algorithm::Theta];
const BY_WAYPOINTS: [Algorithm; 2] = [Algorithm::Waypoints, Algorithm::WaypointTable];

/// The ends of a query that is only checked, never answered.
const NOWHERE: Ends = [[0.0; 3]; 2];

/// What all the queries of a run share.
struct Setup {
    algorithm: Algorithm,
    /// The coordinates in a point.
    dimensions: usize,
    /// The time that the planner took to get ready.
    prepare: Duration,
    costs: Vec<(AreaId, f64)>,
}

fn area_cost(text: &str) -> Result<(String, f64), String> {
    let parsed = text
        .rsplit_once('=')
        .and_then(|(name, cost)| Some((name.trim().to_owned(), cost.trim().parse().ok()?)));
    parsed.ok_or_else(|| "write an area type's name and a number, such as water=4".into())
}

#[derive(clap::Args)]
pub struct Path {
    /// The start, in the input's own axes, in metres
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point, requires = "to", required_unless_present = "queries")]
    from: Option<Point>,
    /// The goal
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point, requires = "from")]
    to: Option<Point>,
    /// Many queries: a CSV with the columns sx,sy,sz,gx,gy,gz, a .scen or a .3dscen
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"])]
    queries: Option<PathBuf>,
    /// The planner: auto, exact, navmesh, visibility, astar, astar-smooth, jps, theta, waypoints,
    /// waypoint-table or octree
    #[arg(long, value_name = "A", default_value = "auto")]
    algorithm: Algorithm,
    /// Where the goal cannot be reached, get as near to it as possible
    #[arg(long)]
    partial: bool,
    /// With --queries, work out why each unreachable goal is so
    #[arg(long)]
    explain: bool,
    /// Give up after so many expansions
    #[arg(long, value_name = "EXPANSIONS")]
    budget: Option<u64>,
    /// Make ground beside walls 1 + COST times as dear
    #[arg(long, value_name = "COST", default_value_t = 0.0)]
    wall_cost: f64,
    /// What an area type costs to cross, in place of the markup's cost
    #[arg(long, value_name = "AREA=COST", value_parser = area_cost)]
    area_cost: Vec<(String, f64)>,
    /// How far sideways an endpoint may move, in metres [default: 0.25, or the radius plus two cells]
    #[arg(long, value_name = "M")]
    snap: Option<f64>,
    /// Draw the map and the routes from above
    #[arg(long, value_name = "OUT.png")]
    png: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    body: BodyArgs,
    #[command(flatten)]
    flight: FlightArgs,
}

impl Path {
    pub fn run(self, console: &mut Console) -> Result<ExitCode> {
        self.body.body()?;
        self.query(NOWHERE, self.algorithm, &[]).validate()?;
        self.input.check_outputs(&self.png)?;
        args::spare(&self.queries, "the file of queries", &self.png)?;
        let kind = roomway_formats::detect(&self.input.path)?;
        if matches!(kind, InputKind::PolyMesh | InputKind::Grid | InputKind::Voxels) {
            return self.on_benchmark(kind, console);
        }
        let flies = self.flight.fly || self.algorithm == Algorithm::Octree;
        self.flight.check(flies, &self.body)?;
        let algorithm = match (self.algorithm, &self.input.waypoints) {
            _ if flies => self.flying_planner(),
            (Algorithm::Auto, Some(_)) => Algorithm::Waypoints,
            (chosen, _) => chosen,
        };
        ensure!(
            self.input.waypoints.is_none() || BY_WAYPOINTS.contains(&algorithm),
            "`{algorithm}` cannot honour --waypoints; use waypoints or waypoint-table"
        );

        let (rows, map) = (self.rows(3)?, self.input.open()?);
        let costs = self.area_cost.iter().map(|(name, cost)| Ok((args::area(&map, name)?, *cost)));
        let setup = Setup {
            algorithm,
            dimensions: 3,
            prepare: Duration::ZERO,
            costs: costs.collect::<Result<_>>()?,
        };
        if flies {
            self.in_the_air(console, &map, &rows, setup)
        } else {
            self.on_the_ground(console, &map, &rows, setup)
        }
    }

    fn flying_planner(&self) -> Algorithm {
        if self.algorithm == Algorithm::Auto { Algorithm::Octree } else { self.algorithm }
    }

    fn on_the_ground(
        &self,
        console: &mut Console,
        map: &Map,
        rows: &[Ends],
        mut setup: Setup,
    ) -> Result<ExitCode> {
        let mut navigator = self.body.navigator(map)?;
        // The navmesh is part of the bake, not of what a planner prepares.
        if !ON_CELLS.contains(&setup.algorithm) {
            let _ = navigator.polygons();
        }
        let start = Instant::now();
        if BY_WAYPOINTS.contains(&setup.algorithm) {
            navigator = self.input.with_waypoints(map, navigator)?;
        }
        for ends in typical_ends(rows.iter().copied()) {
            setup.algorithm =
                navigator.prepare(&self.query(ends, setup.algorithm, &setup.costs))?;
        }
        setup.prepare = start.elapsed();

        let mut view = self.view(map, false)?;
        match (&mut view, setup.algorithm) {
            (Some(view), Algorithm::Visibility) => {
                view.show_roadmap("visibility graph", &navigator.visibility_graph()?)
            }
            (Some(view), chosen) if BY_WAYPOINTS.contains(&chosen) => {
                view.show_roadmap("waypoint graph", &navigator.waypoint_graph()?)
            }
            _ => {}
        }
        let find = |query: &Query| Ok(navigator.find(query)?);
        let status = self.answer_all(console, rows, &setup, &find, |ends, answer| {
            add(&mut view, rows, ends, answer)
        })?;
        self.save(view).map(|()| status)
    }

    fn in_the_air(
        &self,
        console: &mut Console,
        map: &Map,
        rows: &[Ends],
        mut setup: Setup,
    ) -> Result<ExitCode> {
        let (airspace, mut view) = (self.flight.airspace(map)?, self.view(map, true)?);
        let find = |query: &Query| airspace.find(self.body.radius, query);
        // Any first query erodes the octree for the radius.
        let start = Instant::now();
        let _ = find(
            &self.query(NOWHERE, setup.algorithm, &setup.costs).explain(false).partial(false),
        )?;
        setup.prepare = start.elapsed();
        let status = self.answer_all(console, rows, &setup, &find, |ends, answer| {
            add(&mut view, rows, ends, answer)
        })?;
        view.iter_mut().for_each(|view| view.show_octree(&airspace));
        self.save(view).map(|()| status)
    }

    fn view<'a>(&self, map: &'a Map, flies: bool) -> Result<Option<View<'a>>> {
        let body = self.body.pictured(flies, map);
        self.png
            .as_ref()
            .map(|_| View::new(self.input.name(), map, &body.navigator(map)?, &body))
            .transpose()
    }

    fn save(&self, view: Option<View<'_>>) -> Result<()> {
        view.zip(self.png.as_ref()).map_or(Ok(()), |(view, path)| view.save(path))
    }

    fn query(&self, [from, to]: Ends, algorithm: Algorithm, costs: &[(AreaId, f64)]) -> Query {
        let query = Query::new(from, to)
            .algorithm(algorithm)
            .wall_cost(self.wall_cost)
            .partial(self.partial)
            .explain(self.explain || self.queries.is_none());
        let query = costs.iter().fold(query, |query, &(area, cost)| query.area_cost(area, cost));
        set(set(query, self.budget, Query::budget), self.snap, Query::snap)
    }

    fn rows(&self, dimensions: usize) -> Result<Vec<Ends>> {
        match (&self.queries, &self.from, &self.to) {
            (Some(file), ..) => rows::read(file, dimensions),
            (_, Some(from), Some(to)) => {
                Ok(vec![[from.padded("--from", dimensions)?, to.padded("--to", dimensions)?]])
            }
            _ => anyhow::bail!("give --from and --to, or --queries"),
        }
    }

    /// What is printed for the answer with a number, counted from 1.
    fn text(&self, json: bool, number: usize, answer: &Answer, setup: &Setup) -> String {
        match self.queries {
            _ if json => answer.json_text((number == 1).then(|| milliseconds(setup.prepare))),
            Some(_) => format!("{number:4}  {}", answer.summary()),
            None => answer.words(),
        }
    }

    fn answer_all(
        &self,
        console: &mut Console,
        rows: &[Ends],
        setup: &Setup,
        find: &(dyn Fn(&Query) -> Result<Route, roomway::Error> + Sync),
        mut each: impl FnMut(Ends, &Answer),
    ) -> Result<ExitCode> {
        let answer = |ends: Ends| {
            let query = self.query(ends, setup.algorithm, &setup.costs);
            Answer::of(setup.algorithm, setup.dimensions, || find(&query))
        };
        let (bar, mut complete) = (console::progress_bar("Finding routes", rows.len()), 0);
        let json = console.is_json();
        let work = |batch: &[Ends], first: usize| -> Result<Vec<(Answer, String)>> {
            let ends = batch.par_iter().with_max_len(GRAIN);
            let answers = ends.map(|&ends| answer(ends)).inspect(|_| bar.inc(1));
            let answers: Vec<Answer> = answers.collect::<Result<_, _>>()?;
            // Writing between the queries would crowd the map out of the cache.
            let numbered = answers.into_par_iter().with_max_len(GRAIN).enumerate();
            let texts = numbered.map(|(i, answer)| {
                let text = self.text(json, first + i, &answer, setup);
                (answer, text)
            });
            Ok(texts.collect())
        };
        let mut ready: (&[Ends], Vec<(Answer, String)>) = (&[], Vec::new());
        // Other threads work on a batch while this one prints the one before.
        for (batch, first) in rows.chunks(BATCH).chain([&[][..]]).zip((1..).step_by(BATCH)) {
            let mut next = Ok(Vec::new());
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| next = work(batch, first));
                console::beside(&bar, || {
                    for (&ends, (answer, text)) in ready.0.iter().zip(ready.1.drain(..)) {
                        complete += usize::from(answer.route.found().is_some());
                        each(ends, &answer);
                        console.print(&text)?;
                    }
                    console.flush()
                })
            })?;
            ready = (batch, next?);
        }
        drop(bar);
        if self.queries.is_some() {
            console::tell(format_args!("{complete} of {} routes are complete", rows.len()));
        }
        Ok(if self.queries.is_some() || complete == 1 {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}

fn add(view: &mut Option<View<'_>>, rows: &[Ends], ends: Ends, answer: &Answer) {
    if let Some(view) = view {
        view.add((rows.len() == 1).then(|| answer.label()), ends, &answer.route);
    }
}
