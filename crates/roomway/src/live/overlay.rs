//! What a live map has beside its geometry: obstacles, links and labels that come and go. It is saved too.

use std::{collections::BTreeMap, sync::Arc};

use glam::{DQuat, DVec3, IVec2};
use roomway_geometry::{
    Basis, PoseMath,
    columns::{ColumnTile, Columns, Face, MAX_TILES, Solid, TileKey},
    raster::TooLarge,
};
use roomway_nav::MarkedLink;
use serde::{Deserialize, Serialize};

use super::obstacle::{Obstacle, Placed};
use crate::{Error, Label, Link, Markup, Pose};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Overlay {
    pub obstacles: BTreeMap<u64, Obstacle>,
    pub links: BTreeMap<u64, Link>,
    pub labels: Arc<BTreeMap<u64, Label>>,
    /// The metres in a unit of the chunks that the map takes, unless that is a metre.
    pub unit: Option<f64>,
}

type StoredObstacle = (u64, [f64; 3], [f64; 3], Option<f64>);

/// The form in a file.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredOverlay {
    obstacles: Vec<StoredObstacle>,
    links: Vec<(u64, Link)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    labels: Vec<(u64, Label)>,
    unit: Option<f64>,
}

impl From<StoredOverlay> for Overlay {
    fn from(StoredOverlay { obstacles, links, labels, unit }: StoredOverlay) -> Self {
        let obstacles = obstacles
            .into_iter()
            .map(|(id, at, size, degrees)| (id, Obstacle { at, size, degrees }));
        // Collecting a map sorts, which costs WebAssembly kilobytes for each type.
        let mut overlay = Self { unit, ..Self::default() };
        overlay.obstacles.extend(obstacles);
        overlay.links.extend(links);
        Arc::make_mut(&mut overlay.labels).extend(labels);
        overlay
    }
}

impl Overlay {
    /// Nothing if there is nothing to store.
    pub fn to_json(&self) -> Option<String> {
        let obstacles =
            self.obstacles.iter().map(|(&id, it)| (id, it.at, it.size, it.degrees)).collect();
        let links = self.links.iter().map(|(&id, link)| (id, link.clone())).collect();
        let labels = self.labels.iter().map(|(&id, label)| (id, label.clone())).collect();
        serde_json::to_string(&StoredOverlay { obstacles, links, labels, unit: self.unit })
            .ok()
            .filter(|_| *self != Self::default())
    }

    /// Each thing under the `motion` at its place. That turns the engine's space by `turn`.
    pub fn carried(
        &self,
        motion: impl Fn([f64; 3]) -> Pose,
        turn: impl Fn([f64; 3]) -> DQuat,
    ) -> Self {
        let carried = |at: [f64; 3]| motion(at).apply(at);
        let obstacle = |(&id, it): (&u64, &Obstacle)| {
            let ahead = turn(it.at) * DVec3::X;
            let degrees =
                it.degrees.map(|degrees| degrees + libm::atan2(-ahead.z, ahead.x).to_degrees());
            (id, Obstacle { at: carried(it.at), degrees, ..it.clone() })
        };
        let link = |(&id, link): (&u64, &Link)| {
            let mut link = link.clone();
            (link.from, link.to) = (carried(link.from), carried(link.to));
            (id, link)
        };
        let label = |(&id, label): (&u64, &Label)| {
            (id, moved_label(label, &motion(*label.outline.first().unwrap_or(&label.at))))
        };
        Self {
            obstacles: self.obstacles.iter().map(obstacle).collect(),
            links: self.links.iter().map(link).collect(),
            labels: Arc::new(self.labels.iter().map(label).collect()),
            unit: self.unit,
        }
    }

    /// The markup's links, and then these.
    pub fn links_beside(&self, markup: &Markup) -> Vec<MarkedLink> {
        let mut links = markup.directed_links();
        links.extend(self.links.values().flat_map(Link::directed));
        links
    }

    /// Some columns with the obstacles. It fails unless all that came from a file is sound.
    pub fn laid_over(&self, basis: &Basis, ground: &Columns) -> Result<Columns, Error> {
        self.links.iter().try_for_each(|(&id, link)| link.check(id))?;
        if self.unit.is_some_and(|unit| !(1e-6..=1e3).contains(&unit)) {
            return Err(Error::input("the unit of its chunks is out of range"));
        }
        let (mut shown, mut tiles) = (ground.clone(), BTreeMap::<TileKey, Vec<Placed>>::new());
        for obstacle in self.obstacles.values() {
            let placed = obstacle.place(basis, ground)?;
            for key in placed.cells().tiles_within(0) {
                tiles.entry(key).or_default().push(placed);
                shown.tiles.set(key, Some(Arc::default()));
                if shown.tiles.len() > MAX_TILES {
                    return Err(Error::too_large(TooLarge::Cells { cell: ground.cell }));
                }
            }
        }
        for (key, placed) in tiles {
            shown.tiles.set(
                key,
                with_obstacles(ground, key, placed.iter()).filter(|tile| !tile.is_empty()),
            );
        }
        Ok(shown)
    }
}

pub(super) fn moved_label(label: &Label, motion: &Pose) -> Label {
    let mut label = label.clone();
    label.outline.iter_mut().chain([&mut label.at]).for_each(|at| *at = motion.apply(*at));
    label.axes = label.axes.map(|axis| (motion.parts().0 * DVec3::from(axis)).into());
    label
}

/// One tile of some columns, with the obstacles that overlap it.
pub(super) fn with_obstacles<'a>(
    ground: &Columns,
    key: TileKey,
    obstacles: impl Iterator<Item = &'a Placed>,
) -> Option<Arc<ColumnTile>> {
    let (ground, obstacles) =
        (ground.tiles.get(&key), Vec::from_iter(obstacles.map(|it| (it.cells(), it))));
    if obstacles.is_empty() {
        return ground.cloned();
    }
    let parts = |index: usize| {
        let cell = IVec2::from(key.cell(index));
        obstacles
            .iter()
            .filter(move |(cells, _)| cells.contains(cell))
            .filter_map(move |(_, it)| it.part_in(cell))
    };
    let empty = ColumnTile::default();
    let ColumnTile { solids, free, faces } = ground.map_or(&empty, Arc::as_ref);
    let solids = solids
        .with(|cell, all| all.extend(parts(cell).map(|part| part.0)), |all| Solid::merge(all, 0));
    let faces = faces.with(|cell, all| all.extend(parts(cell).map(|part| part.1)), Face::merge);
    Some(ColumnTile { solids, free: free.clone(), faces }.into())
}
