//! How to read a mesh or a cloud: which way is up, what its unit is, and whether it is a scan.

use std::ops::Range;

use glam::DVec3;
use roomway_geometry::{Arrange, Axis};

use super::{
    Shape,
    gravity::{Facet, nearest_axis, settle, square_up},
    stance::Stance,
};

/// The merit that each of [`Axis::ALL`] has by custom.
const CUSTOM: [f64; 6] = [1.5, 1.3, 0.8, 0.2, 0.0, 0.0];
/// The merit of lying along an axis at all, as up does wherever a device knew gravity.
const ALIGNED: f64 = 2.5;
/// The cosine of the angle within which a direction lies along an axis: 3 degrees.
const ALONG: f64 = 0.9986;
/// Two readings that are nearer in merit than this are as likely.
const TIE: f64 = 0.5;
/// A reading that leads by less than this, custom apart, is in doubt.
const DOUBT: f64 = 0.75;
/// The lead over Y that turns a model to Z, and to any other axis.
const MODEL_LEADS: [f64; 2] = [0.75, 3.0];
/// How much more it takes if the model is a room with Y up too.
const ROOM_LEAD: f64 = 0.75;
/// What turning a model upside down takes of [`Stance::legs`].
const FURNISHED: f64 = 0.2;
/// The lead over Y that turns a live map, which may have seen little yet.
const LIVE_LEAD: f64 = 2.0;
/// The heights, in metres, of a modelled room, and of the part of a room that a scan saw.
const MODEL_STOREY: Range<f64> = 1.9..6.5;
const SCAN_STOREY: Range<f64> = 0.9..8.0;
/// The largest triangles of a scan, in metres.
pub(super) const COARSEST: f64 = 0.7;
/// Anything longer than this, in metres, is a level or a landscape, with Y or Z up.
const LANDSCAPE: f64 = 60.0;
/// The least share of a room that is upright.
const LEAST_WALLS: f64 = 0.15;
/// How [enclosed](Stance::enclosed) a room is at least; and a model that is turned for being one.
const ENCLOSED: [f64; 2] = [0.4, 0.5];
/// The least share of a live model that is floor or ceiling, if it is turned.
const LIDS: f64 = 0.2;
const INCH: f64 = 0.0254;

/// What a format or the user says. It is never overruled.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Stated {
    pub up: Option<Axis>,
    pub unit: Option<f64>,
    pub scanned: Option<bool>,
}

/// How an input is to be taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    /// A unit vector, in the input's axes.
    pub up: DVec3,
    /// The metres in one of the input's units.
    pub unit: f64,
    /// Whether it is a scan, rather than a model.
    pub scanned: bool,
    /// Another up that the geometry supports about as well.
    pub rival: Option<Rival>,
}

/// The second best up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rival {
    /// The axis that it is nearest to.
    pub axis: Axis,
    /// Whether custom does not decide either.
    pub is_tied: bool,
}

/// The axis that a direction is nearest to.
pub fn axis_of(direction: DVec3) -> Axis {
    let nearest = nearest_axis(direction).to_array();
    Axis::ALL.into_iter().find(|axis| axis.vector() == nearest).unwrap_or(Axis::Y)
}

fn is_aligned(up: DVec3) -> bool {
    up.abs().max_element() > ALONG
}

fn odds(stance: &Stance) -> f64 {
    let custom =
        Axis::ALL.iter().position(|&axis| axis == axis_of(stance.up)).map_or(0.0, |i| CUSTOM[i]);
    stance.merit + custom + if is_aligned(stance.up) { ALIGNED } else { 0.0 }
}

impl Shape {
    /// The likeliest reading of a whole input.
    pub fn reading(&self, stated: Stated) -> Reading {
        let Some(axis) = stated.up else {
            let is_fine = |grain| {
                stated.unit.is_some_and(|unit| unit < 1.0)
                    || !super::shape::is_level(grain, &self.facets)
            };
            let is_rough =
                self.is_cloud || self.grain.is_some_and(is_fine) || stated.scanned == Some(true);
            let scan = is_rough.then(|| self.as_scan(stated)).filter(|reading| reading.scanned);
            return scan.unwrap_or_else(|| self.as_model(stated));
        };
        self.read(&self.stance(axis, stated), stated)
    }

    /// The reading of a live map's chunks. Only a whole room turns it, and only to an axis.
    pub fn live_reading(&self, stated: Stated) -> Reading {
        let usual = self.stance(stated.up.unwrap_or(Axis::Y), stated);
        let others = Axis::ALL[1..].iter().filter(|_| stated.up.is_none());
        let is_model = !self.is_cloud && self.grain.is_none();
        let rooms = others.filter_map(|&axis| {
            let (other, is_rare) = (self.stance(axis, stated), is_model && axis != Axis::Z);
            let lead = if is_rare { MODEL_LEADS[1] + ROOM_LEAD } else { LIVE_LEAD };
            let is_whole = is_room(&other, MODEL_STOREY)
                && other.over_floor > 0.75
                && other.enclosed > ENCLOSED[0];
            let has_lids = !is_model || other.floor + other.ceiling > LIDS;
            (is_whole && has_lids && other.merit > usual.merit + lead).then_some(other)
        });
        self.read(&rooms.max_by(|a, b| odds(a).total_cmp(&odds(b))).unwrap_or(usual), stated)
    }

    fn stance(&self, axis: Axis, stated: Stated) -> Stance {
        Stance::new(&self.facets, axis.vector().into(), stated.unit)
    }

    /// A model keeps Y unless it plainly lies on its side.
    fn as_model(&self, stated: Stated) -> Reading {
        let usual = self.stance(Axis::Y, stated);
        let is_level = usual.level > 0.7 && usual.plan.min_element() > usual.storey;
        // Only a room is ever far from Y and Z, and no room is as large as this.
        let is_large = usual.unit == 1.0 && usual.plan.max_element() > LANDSCAPE;
        let tried = &Axis::ALL[1..if is_level {
            1
        } else if is_large {
            2
        } else {
            6
        }];
        let stands = is_room(&usual, MODEL_STOREY) && usual.enclosed > ENCLOSED[1];
        let leading = tried.iter().filter_map(|&axis| {
            let (other, is_z) = (self.stance(axis, stated), axis == Axis::Z);
            let lead = other.merit - usual.merit - MODEL_LEADS[usize::from(!is_z)];
            // A slab of a ceiling over a sheet of a floor, and a tall cupboard, do not turn a room over.
            let is_furnished = other.up.y > -0.5 || other.legs > FURNISHED;
            let is_sound =
                is_room(&other, MODEL_STOREY) && other.enclosed > ENCLOSED[1] && is_furnished
                    || is_z
                        && (other.level > 1.5 * usual.level
                            || other.plan.min_element() > 2.0 * usual.plan.min_element());
            (lead > if stands { ROOM_LEAD } else { 0.0 } && is_sound).then_some((lead, other))
        });
        self.read(&leading.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(usual, |best| best.1), stated)
    }

    fn as_scan(&self, stated: Stated) -> Reading {
        let mut stances =
            Vec::from_iter(self.directions().map(|up| Stance::new(&self.facets, up, stated.unit)));
        // Only walls show that something hangs upside down; or things on wide ground, in a surface with
        // two sides, as that of splats has. With one side they may as well be pits.
        let is_ground = |it: &Stance| {
            let facing: f64 = self.facets.iter().map(|(_, normal)| normal.dot(it.up)).sum();
            let is_two_sided = !self.is_cloud && facing.abs() < 0.1 * self.facets.len() as f64;
            is_two_sided
                && it.floor > 0.5
                && it.ceiling < it.floor / 4.0
                && it.storey * it.unit > 0.5
        };
        stances.retain(|it| {
            it.walls > LEAST_WALLS || is_ground(it) || nearest_axis(it.up).max_element() > 0.0
        });
        let is_landscape = |it: &Stance| {
            !is_room(it, SCAN_STOREY)
                && it.plan.max_element() * stated.unit.unwrap_or(1.0) > LANDSCAPE
        };
        stances.arrange_by(|a, b| odds(b).total_cmp(&odds(a)));
        if stances.first().is_none_or(|best| is_landscape(best) || best.floor < 0.02) {
            let [y, z] = [Axis::Y, Axis::Z].map(|axis| self.stance(axis, stated));
            stances = vec![if z.merit > y.merit + MODEL_LEADS[0] { z } else { y }];
        }
        // Custom alone does not lay a room on its side. But few scans are upside down, and many look it.
        if let [first, second, ..] = &mut stances[..]
            && first.up.dot(second.up) > -ALONG
            && odds(first) - odds(second) < TIE
            && second.merit - first.merit > DOUBT
        {
            std::mem::swap(first, second);
        }
        let best = stances[0];
        let rival = stances.get(1).filter(|other| {
            odds(&best) - odds(other) < TIE
                || best.merit - other.merit < DOUBT && is_aligned(other.up) == is_aligned(best.up)
        });
        let rival = rival.map(|other| Rival {
            axis: axis_of(other.up),
            is_tied: odds(&best) - odds(other) < TIE && best.merit - other.merit < DOUBT,
        });
        // A mesh that is nearly level comes from a device that knew gravity better than its floor does.
        let up = if !self.is_cloud && is_aligned(best.up) {
            nearest_axis(best.up)
        } else {
            let upward = |&(point, normal): &Facet| {
                (point * best.unit, normal * normal.dot(best.up).signum())
            };
            settle(&Vec::from_iter(self.facets.iter().map(upward)), best.up)
        };
        Reading { up, rival, ..self.read(&best, stated) }
    }

    /// Both senses of each direction that much of the shape is square with.
    fn directions(&self) -> impl Iterator<Item = DVec3> {
        let few = Vec::from_iter(self.facets.iter().copied().step_by(self.facets.len() / 1500 + 1));
        let facing = |up: DVec3, cosine: f64| {
            few.iter().filter(|(_, normal)| normal.dot(up).abs() > cosine).count()
        };
        let normals = few.iter().step_by(few.len() / 40 + 1).map(|&(_, normal)| normal);
        let mut seeds = Vec::from_iter(DVec3::AXES.into_iter().chain(normals).map(|seed| {
            let up = square_up(&few, square_up(&few, seed));
            (facing(up, 0.99), facing(up, ALONG), up)
        }));
        // One that is a few degrees off has as many facets near it, but not as many along it.
        seeds.arrange_by_key(|seed| std::cmp::Reverse(seed.0 + seed.1));
        let mut kept: Vec<(usize, DVec3)> = Vec::new();
        for (count, _, up) in seeds {
            // Beside a strong direction, a weak one is its noise.
            let is_apart = |&(more, other): &(usize, DVec3)| {
                other.dot(up).abs() < if 3 * count > more { 0.9 } else { 0.7 }
            };
            if kept.len() < 4 && 50 * count > few.len() && kept.iter().all(is_apart) {
                kept.push((count, up));
            }
        }
        kept.into_iter().flat_map(|(_, up)| [up, -up])
    }

    fn read(&self, stance: &Stance, stated: Stated) -> Reading {
        let is_rough = self.is_cloud || self.grain.is_some();
        let is_room = match is_rough {
            true => is_room(stance, SCAN_STOREY),
            false => is_room(stance, MODEL_STOREY) && stance.enclosed > ENCLOSED[0],
        };
        // No ceiling is under 1.9 m.
        let in_inches =
            stance.unit == 0.01 && stance.storey < 170.0 && 2.0 * stance.ceiling > stance.floor;
        let unit = stated.unit.unwrap_or(match stance.unit {
            _ if is_rough
                && in_inches
                && self::is_room(&Stance { unit: INCH, ..*stance }, SCAN_STOREY) =>
            {
                INCH
            }
            unit if is_room => unit,
            _ => 1.0,
        });
        // Rough ground with no floor is a modelled landscape, and a rough thing with none is a prop.
        let looks_scanned = self.grain.is_some_and(|grain| grain * unit <= COARSEST)
            && self.has_floor(stance.up, unit);
        let scanned = self.is_cloud || stated.scanned.unwrap_or(looks_scanned);
        Reading { up: stance.up, unit, scanned, rival: None }
    }

    /// Whether a twentieth of the shape, and a quarter of a square metre, lies in one level slab.
    fn has_floor(&self, up: DVec3, unit: f64) -> bool {
        let level = self.facets.iter().filter(|(_, normal)| normal.dot(up).abs() > 0.95);
        let mut points = Vec::from_iter(level.map(|&(point, _)| point * unit));
        points.arrange_by(|a, b| a.dot(up).total_cmp(&b.dot(up)));
        let slab = |first: usize| {
            &points[first..]
                [..points[first..].partition_point(|at| (*at - points[first]).dot(up) < 0.08)]
        };
        let fullest = (0..points.len())
            .step_by(8)
            .map(slab)
            .max_by_key(|slab| slab.len())
            .unwrap_or_default();
        20 * fullest.len() > self.facets.len()
            && fullest.iter().any(|at| at.distance(fullest[0]) > 1.0)
    }
}

/// Whether walls stand on a floor, and are about as high as a room's in the stance's unit.
fn is_room(stance: &Stance, storey: Range<f64>) -> bool {
    stance.walls > LEAST_WALLS
        && stance.floor > 0.04
        && stance.over_floor > 0.4
        && storey.contains(&(stance.storey * stance.unit))
        && stance.plan.min_element() * stance.unit > 0.7
}
