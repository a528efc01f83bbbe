//! A mesh or a point cloud as a few thousand flat patches.

use std::cell::LazyCell;

use glam::{DVec3, I64Vec3, Vec3};
use roomway_geometry::{Arrange, Mesh, Random};
use rustc_hash::FxHashMap;

use super::{gravity::Facet, reading::COARSEST, stance::CENTIMETRES};
use crate::{
    neighbourhood::{Plane, Site, thinned},
    tree::Tree,
};

/// The facets that stand for a model, and for a scan, whose up may hang on a few chairs.
const SAMPLES: [usize; 2] = [1000, 8000];
/// The most points of a cloud that are looked at.
const POINTS: usize = 200_000;
/// How many times closer the sites are for a second look.
const FINER: f32 = 3.0;
/// A facet this many times as far from the middle as most are is no part of the place.
const STRAY: f64 = 20.0;
/// A mesh is rough if it has so many triangles, and this share of its area is on some that are parallel
/// to no other.
const ROUGH_TRIANGLES: usize = 300;
const ROUGH_SHARE: f64 = 0.55;
/// A headset snaps floors and walls to planes, and may leave as little as this rough. But it tiles them with
/// small triangles that have no right angle, which with the rough ones cover half; a modeller does not.
const SNAPPED_SHARE: f64 = 0.08;

/// Flat patches spread evenly over some meshes or clouds. Their normals may point either way.
#[derive(Clone, Debug)]
pub struct Shape {
    pub(super) facets: Vec<Facet>,
    pub(super) is_cloud: bool,
    /// For a rough mesh, about the side of its usual triangle.
    pub(super) grain: Option<f64>,
}

/// A triangle's first corner, its two sides from there, and their cross product.
type Triangle = [DVec3; 4];
/// Shows every triangle to a visitor.
type Each<'a> = &'a dyn Fn(&mut dyn FnMut(Triangle));

impl Shape {
    /// Samples the triangles or, if there are none, fits planes to the points.
    pub fn new(meshes: &[&Mesh]) -> Self {
        let origin = DVec3::from(meshes.first().map_or([0.0; 3], |mesh| mesh.origin));
        let offset = |mesh: &Mesh| DVec3::from(mesh.origin) - origin;
        let count: usize = meshes.iter().map(|mesh| mesh.triangles.len()).sum();
        let (mut facets, grain) = if count == 0 {
            let step = meshes.iter().map(|mesh| mesh.positions.len()).sum::<usize>() / POINTS + 1;
            let points = meshes.iter().flat_map(|mesh| {
                let offset = offset(mesh).as_vec3();
                mesh.positions.iter().map(move |&at| Vec3::from(at) + offset)
            });
            (fit_planes(&Vec::from_iter(points.step_by(step))), None)
        } else {
            let each = |visit: &mut dyn FnMut(Triangle)| {
                for mesh in meshes {
                    for &triangle in &mesh.triangles {
                        let [a, b, c] = mesh.corners(triangle).map(DVec3::from);
                        visit([a + offset(mesh), b - a, c - a, (b - a).cross(c - a)]);
                    }
                }
            };
            let mut total = 0.0;
            each(&mut |[.., normal]| total += normal.length());
            let (facets, grain) = sample(&each, total, SAMPLES[0]);
            match grain.filter(|_| count >= ROUGH_TRIANGLES) {
                None => (facets, None),
                Some(grain) if is_level(grain, &facets) => (facets, Some(grain)),
                grain => (sample(&each, total, SAMPLES[1]).0, grain),
            }
        };
        drop_strays(&mut facets);
        Self { facets, is_cloud: count == 0, grain }
    }

    /// The size along each axis, without the outermost half percent at either end.
    pub fn extent(&self) -> [f64; 3] {
        extent(&self.facets)
    }
}

/// Whether a rough mesh is too coarse for a scan in metres, and too thin for one in centimetres.
pub(super) fn is_level(grain: f64, facets: &[Facet]) -> bool {
    grain > COARSEST && extent(facets).into_iter().any(|side| side < CENTIMETRES)
}

fn extent(facets: &[Facet]) -> [f64; 3] {
    let along = |axis| trimmed(facets.iter().map(|(point, _)| point[axis]).collect());
    [0, 1, 2].map(along).map(|[low, high]| high - low)
}

fn ranked(mut values: Vec<f64>, share: f64) -> f64 {
    let rank = (values.len() as f64 * share) as usize;
    if rank < values.len() { *values.ranked_by(rank, f64::total_cmp) } else { 0.0 }
}

/// The least and greatest of some values, without the outermost half percent.
pub(super) fn trimmed(values: Vec<f64>) -> [f64; 2] {
    [ranked(values.clone(), 0.005), ranked(values, 0.995)]
}

fn drop_strays(facets: &mut Vec<Facet>) {
    let rank = |share: f64, of: &dyn Fn(DVec3) -> f64| {
        ranked(facets.iter().map(|&(point, _)| of(point)).collect(), share)
    };
    let middle = DVec3::from([0, 1, 2].map(|axis| rank(0.5, &|point| point[axis])));
    let reach = (STRAY * STRAY) * rank(0.6, &|point| point.distance_squared(middle));
    facets.retain(|(point, _)| point.distance_squared(middle) <= reach);
}

/// Facets spread by area, and the grain if they are rough. `total` is twice the area.
fn sample(each: Each<'_>, total: f64, count: usize) -> (Vec<Facet>, Option<f64>) {
    let share = total / count as f64;
    let (mut random, mut owed, mut facets) = (Random::new(0), share / 2.0, Vec::new());
    // The triangles that have each direction; and each facet's direction, size and shape.
    let (mut directions, mut found) = (FxHashMap::<I64Vec3, usize>::default(), Vec::new());
    each(&mut |[corner, u, v, normal]| {
        let (size, before) = (normal.length(), facets.len());
        owed += size;
        while owed >= share && share > 0.0 && facets.len() < count {
            owed -= share;
            let (s, t) = (random.between(0.0, 1.0), random.between(0.0, 1.0));
            let (s, t) = if s + t > 1.0 { (1.0 - s, 1.0 - t) } else { (s, t) };
            facets.push((corner + u * s + v * t, normal / size));
        }
        if facets.len() > before {
            let direction = ((normal / size).abs() * 2e4 + 0.5).as_i64vec3();
            *directions.entry(direction).or_default() += 1;
            let is_square = |[a, b]: [DVec3; 2]| a.dot(b).abs() <= 0.02 * a.length() * b.length();
            let is_ragged = size < total / 100.0
                && ![[u, v], [u, u - v], [v, u - v]].into_iter().any(is_square);
            found.resize(facets.len(), (direction, size, is_ragged));
        }
    });
    let (lone, flat): (Vec<&(I64Vec3, f64, bool)>, Vec<_>) =
        found.iter().partition(|it| directions[&it.0] == 1);
    let [rough, ragged] = [lone.len(), flat.iter().filter(|it| it.2).count()]
        .map(|part| part as f64 / found.len() as f64);
    let sizes = match rough > ROUGH_SHARE {
        true => Some(found.iter().map(|it| it.1).collect()),
        false => (rough > SNAPPED_SHARE && rough + ragged > 0.5)
            .then(|| lone.iter().map(|it| it.1).collect()),
    };
    (facets, sizes.map(|sizes| ranked(sizes, 0.5).sqrt()))
}

/// Thinning first gives every surface its share, however densely it was scanned.
fn fit_planes(points: &[Vec3]) -> Vec<Facet> {
    let along = |axis: usize| Vec::from_iter(points.iter().map(|at| f64::from(at[axis])));
    let spread = [0, 1, 2].map(|axis| ranked(along(axis), 0.9) - ranked(along(axis), 0.1));
    let mut side = (DVec3::from(spread).max_element() as f32 / 30.0).max(1e-6);
    // A floor at zero would lie between two layers of cubes, and count twice.
    let thin = |side: f32| {
        let sites = thinned(points.iter().map(|&at| at + 0.37 * side), side).into_iter();
        Vec::from_iter(sites.map(|site| Site { at: points[site.index as usize], ..site }))
    };
    let mut sites = thin(side);
    for _ in 0..2 {
        side *= (sites.len() as f32 / SAMPLES[1].min(points.len() / 2).max(1) as f32).sqrt();
        sites = thin(side);
    }
    // A floor and the ceiling under it may be nearer than the sites are, and part only among finer ones.
    let (coarse, fine) = (Tree::new(sites), LazyCell::new(|| Tree::new(thin(side / FINER))));
    let mut near = Vec::new();
    let planes = coarse.items().iter().filter_map(|site| {
        let mut among = |tree: &Tree<Site>| {
            tree.nearest_few(site.at, 10, 5.0 * side, &mut near);
            Plane::through(near.iter().map(|(_, other)| other.at))
        };
        let plane = among(&coarse).filter(|plane| !plane.is_lump());
        Some((site.at.into(), plane.or_else(|| among(&fine).filter(Plane::is_flat))?.normal))
    });
    let mut facets: Vec<Facet> = planes.collect();
    (0..3).for_each(|axis| drop_far_groups(&mut facets, axis));
    facets
}

/// Drops a few facets that a wide gap parts from the rest, along an axis.
fn drop_far_groups(facets: &mut Vec<Facet>, axis: usize) {
    let mut places = Vec::from_iter(facets.iter().map(|(point, _)| point[axis]));
    places.arrange_by(f64::total_cmp);
    let few = places.len() / 20;
    let Some(last) = places.len().checked_sub(few + 1) else { return };
    let gap = (places[last] - places[few]) / 2.0;
    let is_gap = |&after: &usize| places[after] - places[after - 1] > gap;
    let low = (1..=few).rfind(is_gap).map_or(f64::MIN, |after| places[after]);
    let high = (last + 1..places.len()).find(is_gap).map_or(f64::MAX, |after| places[after - 1]);
    facets.retain(|(point, _)| (low..=high).contains(&point[axis]));
}
