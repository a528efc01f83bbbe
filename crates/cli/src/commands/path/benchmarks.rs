//! `roomway path` on public benchmarks, which keep their own units and whose body is a point.

use std::{process::ExitCode, time::Instant};

use anyhow::{Result, ensure};
use roomway::{Algorithm, Body, Query, QueryError, Route};
use roomway_formats::InputKind;
use roomway_nav::{Airspace, FlatMesh, grid_world, typical_ends};

use super::{NOWHERE, Path, Setup};
use crate::{
    args::given,
    console::{self, Console},
};

type Find = Box<dyn Fn(&Query) -> Result<Route, QueryError> + Sync>;

impl Path {
    pub(super) fn on_benchmark(&self, kind: InputKind, console: &mut Console) -> Result<ExitCode> {
        let (file, voxels) = (&self.input.path, kind == InputKind::Voxels);
        let refused = given([
            ("--png", self.png.is_some()),
            ("--area-cost", !self.area_cost.is_empty()),
            ("--fly", self.flight.fly && !voxels),
        ]);
        let refused: Vec<_> = refused
            .chain(self.input.additions())
            .chain(self.body.abilities())
            .chain(self.flight.limits())
            .collect();
        ensure!(
            refused.is_empty(),
            "{}: a benchmark cannot honour {}; leave it out",
            file.display(),
            refused.join(", ")
        );

        let unused: Vec<_> = self.input.measures().chain(self.body.sizes()).collect();
        if !unused.is_empty() {
            console::warn(&[format!(
                "a benchmark keeps its own units and its body is a point, so it ignores {}",
                unused.join(", ")
            )]);
        }

        let dimensions = if voxels { 3 } else { 2 };
        let (rows, mut probe) = (self.rows(dimensions)?, self.query(NOWHERE, self.algorithm, &[]));
        let start;
        let (algorithm, find): (Algorithm, Find) = match kind {
            InputKind::Grid => {
                let grid = roomway_formats::read_grid(file)?;
                let navigator = grid_world(grid.width, grid.height, &grid.free)
                    .navigator(&Body::walker().radius(0.0))?;
                // A grid's published lengths are those of moves from cell to cell.
                if self.algorithm == Algorithm::Auto {
                    probe = probe.algorithm(if self.wall_cost > 0.0 {
                        Algorithm::AStar
                    } else {
                        Algorithm::Jps
                    });
                }
                start = Instant::now();
                (navigator.prepare(&probe)?, Box::new(move |query| navigator.find(query)))
            }
            InputKind::Voxels => {
                let voxels = roomway_formats::read_voxels(file)?;
                start = Instant::now();
                let space = Airspace::of_voxels(voxels.size, &voxels.blocked)?;
                (self.flying_planner(), Box::new(move |query| space.find(0.0, query)))
            }
            _ => {
                let polygons = roomway_formats::read_polymesh(file)?;
                start = Instant::now();
                let mesh = FlatMesh::new(&polygons.vertices, &polygons.polygons);
                let mut algorithm = self.algorithm;
                for ends in typical_ends(rows.iter().copied()) {
                    algorithm = mesh.prepare(&self.query(ends, algorithm, &[]))?;
                }
                (algorithm, Box::new(move |query| mesh.find(query)))
            }
        };
        let setup = Setup { algorithm, dimensions, prepare: start.elapsed(), costs: Vec::new() };
        self.answer_all(console, &rows, &setup, &|query| Ok(find(query)?), |_, _| ())
    }
}
