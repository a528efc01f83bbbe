//! The walls around a span, where they truly stand. A span's clearance counts every obstacle as a whole
//! cell; the faces in the columns tell what part of the cell it takes.

use glam::{IVec2, Vec2, Vec4, Vec4Swizzles};
use roomway_geometry::columns::{Footprint, TileKey, cell_index};

use super::{
    gait::Gait,
    lattice::{DIRECTIONS, EAST, NORTH, SOUTH, WEST},
    surface::{Span, SpanId, Surface, SurfaceTile},
};

/// A wall is opposite another if the directions to them are farther apart than this cosine says.
const OPPOSITE: f32 = -0.1;

/// The side of a cell that faces back along each direction.
const SIDES: [Footprint; 4] = [
    Footprint([[0, 0], [0, 0], [0, 255], [0, 255]]),
    Footprint([[0, 0], [255, 0], [255, 0], [0, 0]]),
    Footprint([[255, 0], [255, 0], [255, 255], [255, 255]]),
    Footprint([[0, 255], [255, 255], [255, 255], [0, 255]]),
];

/// What stands beyond one side of a span. Positions are in cells, from the point that it was seen from.
#[derive(Clone, Copy, Debug)]
pub struct Wall {
    pub span: SpanId,
    pub direction: usize,
    /// Whether it is known where it stands. If not, it is taken to begin at that side.
    pub is_exact: bool,
    corners: [Vec2; 4],
    pub nearest: Vec2,
}

impl Wall {
    /// `corner` is that of the cell beyond.
    #[inline]
    pub fn new(span: SpanId, direction: usize, corner: Vec2, footprint: Option<Footprint>) -> Self {
        let corners = footprint.unwrap_or(SIDES[direction]).corners().map(|at| at + corner);
        let nearest = nearest_on(&corners, Vec2::ZERO);
        Self { span, direction, is_exact: footprint.is_some(), corners, nearest }
    }

    /// Whether it lies on the other side of the point.
    #[inline]
    pub fn opposes(&self, other: &Self) -> bool {
        let along = self.nearest.dot(other.nearest);
        along < 0.0
            && along * along
                > OPPOSITE
                    * OPPOSITE
                    * self.nearest.length_squared()
                    * other.nearest.length_squared()
    }
}

/// It tries the four edges at once.
#[inline]
fn nearest_on(corners: &[Vec2; 4], point: Vec2) -> Vec2 {
    let [x, z] = [0, 1].map(|axis| Vec4::from(corners.map(|corner| corner[axis])));
    let (east, south) = (x.yzwx() - x, z.yzwx() - z);
    let share =
        ((point.x - x) * east + (point.y - z) * south) / (east * east + south * south + 1e-12);
    let share = share.clamp(Vec4::ZERO, Vec4::ONE);
    let (x, z) = (x + east * share, z + south * share);
    let squares = (x - point.x) * (x - point.x) + (z - point.y) * (z - point.y);
    let edge =
        squares.cmpeq(Vec4::splat(squares.min_element())).bitmask().trailing_zeros() as usize;
    Vec2::new(x.to_array()[edge % 4], z.to_array()[edge % 4])
}

/// The nearest of some walls.
#[inline]
pub fn nearest_wall<'a>(walls: impl Iterator<Item = &'a Wall>) -> Option<&'a Wall> {
    walls.min_by_key(|wall| wall.nearest.length_squared().to_bits())
}

/// The shortest line from the walls on the side of the nearest to those opposite, with the wall at
/// each end.
pub fn narrowest_gap(walls: &[Wall]) -> Option<[(&Wall, Vec2); 2]> {
    let first = nearest_wall(walls.iter())?;
    let near = walls.iter().filter(|wall| wall.nearest.dot(first.nearest) > 0.0);
    let pairs = near.flat_map(|a| {
        walls.iter().filter(|b| b.opposes(first)).flat_map(move |b| [[a, b], [b, a]])
    });
    let lines =
        pairs.flat_map(|[a, b]| a.corners.map(|at| [(a, at), (b, nearest_on(&b.corners, at))]));
    lines.min_by_key(|[a, b]| a.1.distance_squared(b.1).to_bits())
}

/// A span with its tile at hand, and its cell counted from another.
#[derive(Clone, Copy)]
struct Place<'a> {
    tile: &'a SurfaceTile,
    span: &'a Span,
    id: SpanId,
    cell: IVec2,
}

impl<'a> Place<'a> {
    #[inline(always)]
    fn new(surface: &'a Surface, id: SpanId, cell: IVec2) -> Self {
        let tile = &surface.tiles[id.tile()];
        Self { tile, span: &tile.spans[id.index()], id, cell }
    }

    #[inline(always)]
    fn step(self, surface: &'a Surface, direction: usize) -> Option<Self> {
        let cell = self.cell + DIRECTIONS[direction];
        let Some(index) = self.tile.neighbour(self.span, direction) else {
            return Some(Self::new(surface, surface.step(self.id, direction)?, cell));
        };
        let id = SpanId::new(self.id.tile(), index);
        Some(Self { span: &self.tile.spans[index], id, cell, ..self })
    }

    /// Visits those of the next few spans that have a wall, until a visit gives nothing.
    #[inline(always)]
    fn try_along<const DIRECTION: usize>(
        mut self,
        surface: &'a Surface,
        count: i32,
        visit: &mut impl FnMut(&Self) -> Option<()>,
    ) -> Option<()> {
        for left in (1..=count).rev() {
            // The clearance may show that even the last one's far side is no wall.
            let may_meet = i32::from(self.span.clearance) <= (2 * left + 1).pow(2);
            let Some(next) = may_meet.then(|| self.step(surface, DIRECTION)).flatten() else {
                break;
            };
            self = next;
            if self.span.has_wall() {
                visit(&self)?;
            }
        }
        Some(())
    }
}

impl Surface {
    /// Visits each side without a link that comes within `reach` cells of a point, along links: its span,
    /// its direction and the corner of the cell beyond. `within` is the point's place in its cell. It stops,
    /// and gives nothing, when a visit does.
    #[inline]
    pub fn try_each_wall(
        &self,
        span: SpanId,
        within: Vec2,
        reach: f32,
        mut visit: impl FnMut(SpanId, usize, Vec2) -> Option<()>,
    ) -> Option<()> {
        let is_near = |cell: IVec2| {
            let corner = cell.as_vec2() - within;
            Vec2::ZERO.clamp(corner, corner + 1.0).length_squared() < reach * reach
        };
        let mut look = |place: &Place<'_>| {
            for (direction, step) in DIRECTIONS.into_iter().enumerate() {
                if !place.span.is_linked(direction) && is_near(place.cell + step) {
                    visit(place.id, direction, (place.cell + step).as_vec2() - within)?;
                }
            }
            Some(())
        };
        let (start, most) = (Place::new(self, span, IVec2::ZERO), reach as i32 + 1);
        for onward in [NORTH, SOUTH] {
            // How many cells of the row are near, to each side.
            let (mut middle, mut west, mut east) = (start, most, most);
            loop {
                if onward == NORTH || middle.cell.y > 0 {
                    let is_far = |x: i32| x != 0 && !is_near(middle.cell.with_x(x));
                    while is_far(-west) {
                        west -= 1;
                    }
                    while is_far(east) {
                        east -= 1;
                    }
                    if middle.span.has_wall() {
                        look(&middle)?;
                    }
                    middle.try_along::<WEST>(self, west, &mut look)?;
                    middle.try_along::<EAST>(self, east, &mut look)?;
                }
                let is_near = is_near(middle.cell + DIRECTIONS[onward]);
                let Some(next) = middle.step(self, onward).filter(|_| is_near) else { break };
                middle = next;
            }
        }
        Some(())
    }

    /// What the faces that are in a body's way take of the cell beside a span, if there are any.
    #[inline]
    pub fn footprint_beside(&self, span: SpanId, direction: usize) -> Option<Footprint> {
        let (cell, floor) = (self.cell(span) + DIRECTIONS[direction], self.solid(span).top);
        let tile = match self.span(span).leaves_tile(direction) {
            true => self.tile_number(TileKey::of_cell(cell.x, cell.y))?,
            false => span.tile(),
        };
        let faces = self.tiles[tile].columns.faces.at(cell_index(cell.x, cell.y)).iter();
        let between = |low: i32, high: i32| {
            let in_the_way =
                faces.clone().filter(|face| face.top > floor + low && face.bottom < floor + high);
            in_the_way.map(|face| face.footprint).reduce(Footprint::joined)
        };
        // A scanned wall has a skirt, from which a bump just overhead or underfoot leaves too little headroom.
        let Gait { climb, height, scanned, .. } = self.gait;
        between(climb, height).or_else(|| scanned.then(|| between(climb / 2, height + climb))?)
    }

    /// The walls within so many cells of a span's centre.
    pub fn walls_around(&self, span: SpanId, reach: f32) -> Vec<Wall> {
        let mut walls = Vec::new();
        self.try_each_wall(span, Vec2::splat(0.5), reach, |span, direction, corner| {
            walls.push(Wall::new(span, direction, corner, self.footprint_beside(span, direction)));
            Some(())
        });
        walls
    }

    /// The distance in cells from a point in a span's cell to the nearest wall, or `most`.
    pub fn distance_to_wall(&self, span: SpanId, within: Vec2, most: f32) -> f32 {
        // The point is within half a diagonal of the centre, and a wall within one of its cell's side.
        let reach = most.min(f32::from(self.span(span).clearance).sqrt() / 2.0 + 2.2);
        let mut least = reach;
        self.try_each_wall(span, within, reach, |span, direction, corner| {
            let wall = Wall::new(span, direction, corner, self.footprint_beside(span, direction));
            least = least.min(wall.nearest.length());
            Some(())
        });
        least
    }
}
