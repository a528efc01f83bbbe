//! Questions about places, rather than routes.

use glam::{DVec2, DVec3, Vec3Swizzles};
use roomway_geometry::{Random, columns::UNITS};
use roomway_schema::{QueryError, check_point};

use super::navigator::Navigator;
use crate::{
    collections::List,
    model::{
        Island, MAX_CLEARANCE, MeshPoint, PolygonId, Polygons, Snap, SpanId, SurfacePoint, cell_of,
    },
};

/// A slide goes on round this many corners at most; a body moves only a little in one step.
const SLIDES: usize = 8;
/// A wall up to this long may be a notch in a straight one, whose course is seen within so far to each side.
const NOTCH: [f64; 2] = [1.5 * UNITS as f64, 6.0 * UNITS as f64];

/// How a straight walk along the surface ends.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayEnd {
    /// The last point at which the body fits.
    pub point: [f64; 3],
    /// If something stopped the body, the level unit vector that points away from it.
    pub normal: Option<[f64; 3]>,
}

/// Each of these gives `None` if its first point is off the map, by the rules of snapping.
impl Navigator {
    /// The nearest point at which the body fits, without going through a wall.
    pub fn nearest_point(&self, point: [f64; 3]) -> Result<Option<[f64; 3]>, QueryError> {
        Ok(self.snap(point)?.map(|snap| self.terrain().surface_outward(snap.point)))
    }

    /// Whether the body can get from one point to another, links included. This takes no search.
    pub fn is_reachable(&self, from: [f64; 3], to: [f64; 3]) -> Result<bool, QueryError> {
        check_point("start", from)?;
        check_point("goal", to)?;
        let [from, to] =
            [from, to].map(|point| self.terrain().snaps(self.terrain().inward(point), None));
        Ok(self.space.joined(&from, &to).is_some())
    }

    /// Among the points that the body can get to from `from`, the nearest to `target`.
    pub fn nearest_reachable_point(
        &self,
        from: [f64; 3],
        target: [f64; 3],
    ) -> Result<Option<[f64; 3]>, QueryError> {
        check_point("target", target)?;
        let nearest =
            |start: Snap| self.space.nearest_from(start.island, self.terrain().inward(target));
        Ok(self.snap(from)?.and_then(nearest).map(|point| self.terrain().surface_outward(point)))
    }

    /// A point that the body can get to from `from`. All such ground is equally likely, and the
    /// same seed gives the same point.
    pub fn random_reachable_point(
        &self,
        from: [f64; 3],
        seed: u64,
    ) -> Result<Option<[f64; 3]>, QueryError> {
        let Some(Snap { island, .. }) = self.snap(from)? else { return Ok(None) };
        let (regions, mut random) = (self.terrain().regions(), Random::new(seed));
        let size = |island: Island| regions.island_sizes[island] as usize;
        let islands = self.space.islands_from(island);
        let mut skip = random.below(islands.iter().copied().map(size).sum());
        let passed =
            |island: &&Island| skip.checked_sub(size(**island)).map(|left| skip = left).is_some();
        let island = islands.iter().skip_while(passed).copied().next().unwrap_or(island);
        let span = regions.tiles.iter().enumerate().find_map(|(number, tile)| {
            if let Some(left) = skip.checked_sub(regions.share_of(island, number)) {
                skip = left;
                return None;
            }
            let spans = (0..tile.labels.len()).map(|index| SpanId::new(number, index));
            spans.filter(|&span| regions.island(span) == Some(island)).nth(skip)
        });
        Ok(span.map(|span| {
            let half = f64::from(UNITS / 2 - 1);
            let offset = DVec2::new(random.between(-half, half), random.between(-half, half));
            self.terrain().surface_outward(SurfacePoint {
                span,
                at: self.terrain().surface().centre(span).at + offset,
            })
        }))
    }

    /// The distance in metres from the ground under a point to the nearest obstacle or edge.
    ///
    /// It is capped at 24 cells. The body's radius plays no part, but its height and climb decide what is an obstacle.
    pub fn distance_to_wall(&self, point: [f64; 3]) -> Result<Option<f64>, QueryError> {
        check_point("point", point)?;
        let (surface, point) = (self.terrain().surface(), self.terrain().inward(point));
        let offset = |span: SpanId| (f64::from(surface.solid(span).top) - point.y).abs();
        let near = surface
            .column(cell_of(point.xz()))
            .filter(|&span| offset(span) <= self.terrain().snap_limits(None).vertical);
        let span = near.min_by(|&a, &b| offset(a).total_cmp(&offset(b)));
        Ok(span.map(|span| {
            let within = (point.xz() / f64::from(UNITS) - surface.cell(span).as_dvec2()).as_vec2();
            let cells = match surface.span(span).clearance {
                0 => 0.0,
                _ => surface.distance_to_wall(span, within, MAX_CLEARANCE as f32),
            };
            f64::from(cells) * self.terrain().columns.cell
        }))
    }

    /// Walks straight toward a point, seen from above, for as long as the body fits.
    pub fn raycast(&self, from: [f64; 3], toward: [f64; 3]) -> Result<Option<RayEnd>, QueryError> {
        let Some((polygon, start, target)) = self.walk_ends(from, toward)? else { return Ok(None) };
        let stop = self.terrain().navmesh().polygons().walk(polygon, start, target);
        let normal = stop.wall.map(|[first, last]| {
            let inward = (last - first).perp().normalize();
            (self.terrain().basis.axes * DVec3::new(inward.x, 0.0, inward.y)).into()
        });
        Ok(Some(RayEnd { point: self.polygon_outward(stop.polygon, stop.at), normal }))
    }

    /// Moves toward a point, sliding along whatever is in the way; gives where the body ends up.
    ///
    /// This is for the short moves of a character under direct control: it does not plan.
    pub fn move_along_surface(
        &self,
        from: [f64; 3],
        toward: [f64; 3],
    ) -> Result<Option<[f64; 3]>, QueryError> {
        let Some((mut polygon, mut at, wanted)) = self.walk_ends(from, toward)? else {
            return Ok(None);
        };
        let (mesh, mut target) = (self.terrain().navmesh().polygons(), wanted);
        for _ in 0..SLIDES {
            let stop = mesh.walk(polygon, at, target);
            (polygon, at) = (stop.polygon, mesh.pull_inside(stop.polygon, stop.at));
            match stop.wall {
                Some(wall) => target = at + slide(mesh, polygon, wall, wanted - at),
                None if target == wanted => return Ok(Some(self.polygon_outward(polygon, wanted))),
                None => break,
            }
        }
        Ok(Some(self.polygon_outward(polygon, at)))
    }

    fn snap(&self, point: [f64; 3]) -> Result<Option<Snap>, QueryError> {
        check_point("point", point)?;
        Ok(self.terrain().snap(point))
    }

    /// The polygon and the point to walk from, and the point to walk toward.
    fn walk_ends(
        &self,
        from: [f64; 3],
        toward: [f64; 3],
    ) -> Result<Option<(PolygonId, DVec2, DVec2)>, QueryError> {
        /// Farther than any map is wide, in lattice units, yet near enough to keep its direction.
        const FARTHEST: f64 = 1e10;
        check_point("target", toward)?;
        let located = self.snap(from)?.map(|start| self.terrain().navmesh().locate(start.point));
        let target = self.terrain().inward(toward.map(|at| at.clamp(-1e100, 1e100))).xz();
        Ok(located
            .map(|MeshPoint { polygon, at }| (polygon, at, at.move_towards(target, FARTHEST))))
    }

    fn polygon_outward(&self, polygon: PolygonId, at: DVec2) -> [f64; 3] {
        self.terrain().outward(self.terrain().navmesh().position(polygon, at))
    }
}

/// What a push at a polygon's wall comes to. A notch of the lattice is passed as the wall around it would be.
fn slide(mesh: &Polygons, polygon: PolygonId, wall: [DVec2; 2], push: DVec2) -> DVec2 {
    let along = wall[1] - wall[0];
    if along.length() > NOTCH[0] {
        return push.project_onto(along);
    }
    let [before, after] = [0, 1].map(|end| {
        let mut around = List::default();
        mesh.around(polygon, wall[end], &mut around);
        let sides = around.iter().flat_map(|&polygon| mesh.sides(polygon));
        let mut walls =
            sides.filter(|(edge, _)| edge.twin.is_none()).map(|(edge, to)| [edge.start, to]);
        let next = walls.find(|next| next[1 - end] == wall[end]).unwrap_or(wall);
        wall[end] + (next[end] - wall[end]).normalize_or_zero() * NOTCH[1]
    });
    along.normalize() * push.dot((after - before).normalize_or_zero())
}
