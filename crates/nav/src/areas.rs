//! Area types: ground that costs more, or that some bodies keep off.

use std::sync::Arc;

use glam::DVec3;
use roomway_geometry::columns::{ColumnTile, Solid, TILE_CELLS, TileKey, UNITS};

use crate::{
    error::{QueryError, check},
    recycled::List,
};

/// The dearest that ground can be made, as a multiple of the cheapest. Costs are summed in 32 bits.
pub(crate) const MAX_COST: f64 = 1000.0;

/// One of a map's 64 area types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AreaId(u8);

impl AreaId {
    /// Ground that no volume marks.
    pub const PLAIN: Self = Self(0);
    pub(crate) const COUNT: usize = Solid::AREA as usize + 1;

    /// The type with a number below 64; a markup's types count from 1, in its order.
    pub fn new(number: u8) -> Option<Self> {
        (usize::from(number) < Self::COUNT).then_some(Self(number))
    }

    /// The number.
    pub fn number(self) -> u8 {
        self.0
    }
}

/// What the area types of a map mean unless a body or a query says otherwise.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AreaRules {
    /// The types on the map other than plain ground, each with its cost as a multiple of length.
    pub costs: Vec<(AreaId, f64)>,
    /// The types that bodies keep off.
    pub closed: Vec<AreaId>,
}

pub(crate) fn check_cost(cost: f64) -> Result<(), QueryError> {
    check("area cost", cost, (1.0 / MAX_COST..=MAX_COST).contains(&cost), "0.001 to 1000")
}

/// The price of each area type, scaled so that the least is 1, or nothing if all that a body may
/// enter cost the same. Later entries of `overrides` win.
pub(crate) fn prices(rules: &AreaRules, overrides: &[(AreaId, f64)], avoided: u64) -> List<f32> {
    if rules.costs.is_empty() {
        return List::default();
    }
    let mut costs = [1.0; AreaId::COUNT];
    rules.costs.iter().chain(overrides).for_each(|&(area, cost)| costs[usize::from(area.0)] = cost);
    let present = || {
        rules.costs.iter().map(|entry| entry.0.0).chain([0]).filter(|area| avoided >> area & 1 == 0)
    };
    let least = present().map(|area| costs[usize::from(area)]).fold(f64::INFINITY, f64::min);
    if present().all(|area| costs[usize::from(area)] == least) {
        return List::default();
    }
    costs.iter().map(|cost| (cost / least).clamp(1.0, MAX_COST) as f32).collect()
}

/// Gives each top of a tile the area type at its position, which is in the engine's space.
pub fn paint(
    key: TileKey,
    tile: &mut Arc<ColumnTile>,
    cell: f64,
    mut area_at: impl FnMut(DVec3) -> AreaId,
) {
    let unit = cell / f64::from(UNITS);
    for index in 0..TILE_CELLS {
        let [x, z] = key.cell(index).map(|at| (f64::from(at) + 0.5) * cell);
        for number in tile.solids.range(index) {
            let solid = tile.solids.all()[number];
            let AreaId(area) = area_at(DVec3::new(x, f64::from(solid.top) * unit, z));
            if area != solid.area() {
                Arc::make_mut(tile).solids.all_mut()[number].tag = solid.tag & !Solid::AREA | area;
            }
        }
    }
}
