//! What every parser fills, and the checks and recentring that turn it into a mesh.

use std::{fmt, path::Path};

use glam::DVec3;
use roomway_geometry::{Arrange, Axis, Mesh};
use roomway_schema::Label;

use super::polygon::Triangulator;
use crate::{FileError, bounded::NO_MEMORY};

/// The most vertices, and the most triangles, in one file.
pub(super) const MAX_ITEMS: usize = 100_000_000;

/// The most corners of one face. Triangulating a concave one can take their square in time.
const MAX_CORNERS: usize = 20_000;

/// Content nearer to zero than this keeps zero as its origin: `f32` resolves 0.1 mm there.
const NEAR: f64 = 1024.0;

/// No scene has a coordinate this large, and below it products of two still fit in `f32`.
const MAX_COORDINATE: f64 = 1e18;

/// About how many vertices the median is taken from.
const MEDIAN_SAMPLES: usize = 10_000;

/// For the vertices without a colour in a file where others have one.
const NO_COLOUR: [u8; 3] = [200; 3];

const UNUSED: u32 = u32::MAX;

/// Vertices and faces in the order of the file, in which faces may come first.
pub(super) struct Assembly<'a> {
    path: &'a Path,
    positions: Vec<DVec3>,
    colours: Vec<[u8; 3]>,
    triangles: Vec<[u32; 3]>,
    /// Each face of more than three corners, as its corner count and then its corners.
    polygons: Vec<u32>,
    /// The triangles so far, with those that the polygons will give.
    triangle_count: usize,
    short_faces: usize,
    warnings: Vec<String>,
    /// The metres in a unit, once a parser knows.
    pub unit: Option<f64>,
    /// Up, and whether this is a scan, if the file says.
    pub up: Option<Axis>,
    pub scanned: Option<bool>,
    pub labels: Vec<Label>,
}

impl<'a> Assembly<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self {
            path,
            positions: Vec::new(),
            colours: Vec::new(),
            triangles: Vec::new(),
            polygons: Vec::new(),
            triangle_count: 0,
            short_faces: 0,
            warnings: Vec::new(),
            unit: None,
            up: None,
            scanned: None,
            labels: Vec::new(),
        }
    }

    pub fn vertex_count(&self) -> u32 {
        self.positions.len() as u32
    }

    /// The sides of the box around the vertices so far.
    #[cfg(feature = "fbx")]
    pub fn extent(&self) -> DVec3 {
        let finite = || self.positions.iter().copied().filter(|at| at.is_finite());
        let [low, high] = [DVec3::min, DVec3::max].map(|pick| finite().reduce(pick));
        high.unwrap_or_default() - low.unwrap_or_default()
    }

    pub fn warn(&mut self, warning: impl fmt::Display) {
        self.warnings.push(format!("{}: {warning}", self.path.display()));
    }

    /// Refuses counts that a header announces, if they are over the limit. It allocates nothing.
    pub fn check_limits(&self, vertices: usize, triangles: usize) -> Result<(), FileError> {
        let what = match (vertices > MAX_ITEMS, triangles > MAX_ITEMS) {
            (false, false) => return Ok(()),
            (_, true) => "triangles",
            (true, _) => "vertices",
        };
        let cause = format!("it has more than the limit of {MAX_ITEMS} {what}");
        Err(FileError::new(
            self.path,
            format!("{cause}; if it is not damaged, simplify or split it"),
        ))
    }

    /// Makes room for counts that data in the file backs.
    pub fn reserve(&mut self, vertices: usize, triangles: usize) -> Result<(), FileError> {
        self.check_limits(
            self.positions.len().saturating_add(vertices),
            self.triangle_count.saturating_add(triangles),
        )?;
        let room = self.positions.try_reserve(vertices).and(self.triangles.try_reserve(triangles));
        room.map_err(|_| self.no_memory())
    }

    /// A vector with room for an item for each vertex.
    fn for_each_vertex<T>(&self) -> Result<Vec<T>, FileError> {
        let mut items = Vec::new();
        items.try_reserve_exact(self.positions.len()).map_err(|_| self.no_memory())?;
        Ok(items)
    }

    pub fn no_memory(&self) -> FileError {
        FileError::new(self.path, NO_MEMORY)
    }

    pub fn vertex(&mut self, at: [f64; 3], colour: Option<[u8; 3]>) -> Result<(), FileError> {
        self.reserve(1, 0)?;
        if let Some(colour) = colour {
            let missing = self.positions.len() + 1 - self.colours.len();
            self.colours.try_reserve(missing).map_err(|_| self.no_memory())?;
            self.colours.resize(self.positions.len(), NO_COLOUR);
            self.colours.push(colour);
        }
        self.positions.push(at.into());
        Ok(())
    }

    /// Gives the latest vertices a colour each.
    pub fn paint(&mut self, colours: impl ExactSizeIterator<Item = [u8; 3]>) {
        self.colours.resize(self.positions.len() - colours.len(), NO_COLOUR);
        self.colours.extend(colours);
    }

    pub fn face(&mut self, corners: &[u32]) -> Result<(), FileError> {
        self.reserve(0, 1)?;
        self.check_corners(corners.len())?;
        self.triangle_count += corners.len().saturating_sub(2);
        match *corners {
            [] | [_] | [_, _] => self.short_faces += 1,
            [a, b, c] => self.triangles.push([a, b, c]),
            _ => {
                self.polygons.try_reserve(corners.len() + 1).map_err(|_| self.no_memory())?;
                self.polygons.extend([corners.len() as u32].iter().chain(corners));
            }
        }
        Ok(())
    }

    fn check_corners(&self, count: usize) -> Result<(), FileError> {
        if count <= MAX_CORNERS {
            return Ok(());
        }
        let cause = format!("a face has {count} corners, and the limit is {MAX_CORNERS}");
        Err(FileError::new(self.path, format!("{cause}; export it as triangles")))
    }

    pub fn finish(mut self) -> Result<(Mesh, Vec<String>), FileError> {
        self.triangulate()?;
        if self.short_faces > 0 {
            self.warn(format!("left out {} faces of fewer than three corners", self.short_faces));
        }
        if !self.colours.is_empty() {
            self.colours.resize(self.positions.len(), NO_COLOUR);
        }
        self.drop_unusable()?;
        if self.positions.is_empty() {
            return Err(FileError::new(self.path, "it holds no triangles or points"));
        }
        let origin = origin(&self.positions);
        let mut positions = self.for_each_vertex()?;
        positions.extend(self.positions.iter().map(|&at| (at - origin).as_vec3().to_array()));
        self.triangles.shrink_to_fit();
        self.colours.shrink_to_fit();
        let (triangles, colours) = (self.triangles, self.colours);
        Ok((Mesh { origin: origin.into(), positions, triangles, colours }, self.warnings))
    }

    /// Checks every index, and cuts the polygons up.
    fn triangulate(&mut self) -> Result<(), FileError> {
        let (path, count) = (self.path, self.positions.len());
        let check = |corners: &[u32]| {
            if corners.iter().all(|&corner| (corner as usize) < count) {
                return Ok(());
            }
            let cause = format!("a face uses a vertex beyond the {count} in the file");
            Err(FileError::new(path, format!("{cause}, which is truncated or damaged")))
        };
        check(self.triangles.as_flattened())?;
        let more = self.triangle_count - self.triangles.len();
        self.triangles.try_reserve_exact(more).map_err(|_| self.no_memory())?;
        let (polygons, mut triangulator) =
            (std::mem::take(&mut self.polygons), Triangulator::new());
        let mut rest = &polygons[..];
        while let [count, tail @ ..] = rest {
            let corners;
            (corners, rest) = tail.split_at(*count as usize);
            check(corners)?;
            triangulator.cut(&self.positions, corners, &mut self.triangles);
        }
        Ok(())
    }

    /// Drops what is not finite, and unused vertices, which would widen the bounds.
    fn drop_unusable(&mut self) -> Result<(), FileError> {
        let is_usable = |at: &DVec3| at.abs().cmplt(DVec3::splat(MAX_COORDINATE)).all();
        let (before, positions) = (self.triangles.len(), &self.positions);
        let mut renumbered = self.for_each_vertex()?;
        renumbered.resize(positions.len(), UNUSED);
        if before == 0 {
            // Scanners write NaN for a pixel with no return, so this needs no warning.
            let usable = renumbered.iter_mut().zip(positions).filter(|(_, at)| is_usable(at));
            usable.for_each(|(number, _)| *number = 0);
        }
        self.triangles.retain(|corners| corners.iter().all(|&i| is_usable(&positions[i as usize])));
        self.triangles.as_flattened().iter().for_each(|&i| renumbered[i as usize] = 0);
        if self.triangles.len() < before {
            let count = before - self.triangles.len();
            self.warn(format!("left out {count} triangles with a corner that is not finite"));
        }
        let mut kept = 0;
        for (old, new) in renumbered.iter_mut().enumerate().filter(|(_, new)| **new != UNUSED) {
            *new = kept as u32;
            self.positions[kept] = self.positions[old];
            if !self.colours.is_empty() {
                self.colours[kept] = self.colours[old];
            }
            kept += 1;
        }
        self.positions.truncate(kept);
        self.colours.truncate(kept);
        self.triangles.as_flattened_mut().iter_mut().for_each(|i| *i = renumbered[*i as usize]);
        Ok(())
    }
}

/// A whole-numbered point at the median, which a stray triangle does not move.
fn origin(positions: &[DVec3]) -> DVec3 {
    let step = positions.len().div_ceil(MEDIAN_SAMPLES);
    DVec3::from_array(std::array::from_fn(|axis| {
        let mut samples: Vec<_> = positions.iter().step_by(step).map(|at| at[axis]).collect();
        let middle = samples.len() / 2;
        let median = *samples.ranked_by(middle, f64::total_cmp);
        if median.abs() < NEAR { 0.0 } else { median.round() }
    }))
}
