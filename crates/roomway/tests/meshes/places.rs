//! Questions about places, against plain geometry.

use glam::{DVec3, Vec3Swizzles};
use roomway::Navigator;
use roomway_testkit::{Placed, Trial, trials, trials_and};

use crate::scenes::*;

const HALF: f64 = 3.0;
/// Cells and simplified outlines move the edge of the walkable ground by up to this much.
const SLACK: f64 = 2.6 * CELL;

/// A square room about the origin.
fn square(trial: &Trial) -> (Placed, Navigator) {
    let placed = model(trial, &room([-3.0, 3.0], [-3.0, 3.0]));
    let navigator = placed.map.navigator(&walker()).unwrap();
    (placed, navigator)
}

fn within(trial: &mut Trial, half: f64) -> DVec3 {
    DVec3::new(trial.random.between(-half, half), 0.0, trial.random.between(-half, half))
}

fn to_wall(at: DVec3) -> f64 {
    HALF - at.xz().abs().max_element()
}

#[test]
fn nearest_point_and_distance_to_wall_match_the_room() {
    trials(6, |trial| {
        let (placed, navigator) = square(trial);
        for _ in 0..200 {
            let at = within(trial, HALF - 0.15);
            let point = placed.placement.point(at.into());
            let nearest = placed.placement.undo(navigator.nearest_point(point).unwrap().unwrap());
            let due = at.clamp(DVec3::splat(0.2 - HALF), DVec3::splat(HALF - 0.2));
            let slack = if to_wall(at) > 0.2 + SLACK { 1e-3 } else { SLACK };
            assert!(nearest.distance(due) < slack, "{at} goes to {nearest}");
            let distance = navigator.distance_to_wall(point).unwrap().unwrap();
            assert!((distance - to_wall(at).min(1.2)).abs() < SLACK, "{at}: {distance}");
        }
        assert_eq!(navigator.nearest_point([90.0; 3]), Ok(None));
        assert!(navigator.nearest_point([f64::NAN; 3]).is_err());
    });
}

#[test]
fn ray_stops_a_radius_from_the_wall_and_faces_away_from_it() {
    trials(6, |trial| {
        let (placed, navigator) = square(trial);
        for _ in 0..300 {
            let (from, to) = (within(trial, 2.5), within(trial, 5.0));
            let [start, target] = [from, to].map(|at| placed.placement.point(at.into()));
            let end = navigator.raycast(start, target).unwrap().unwrap();
            let at = placed.placement.undo(end.point);
            assert!((at - from).cross((to - from).normalize()).length() < 1e-3, "{at} is aside");
            match end.normal {
                None => assert!(at.distance(to) < 1e-3 && to_wall(to) > 0.2 - CELL),
                Some(normal) => {
                    let normal = placed.placement.turn.conjugate() * DVec3::from(normal);
                    assert!((to_wall(at) - 0.2).abs() < SLACK, "stopped at {at}");
                    assert!(normal.dot(to - from) < 0.0 && normal.is_normalized());
                }
            }
        }
    });
}

#[test]
fn pushing_at_a_wall_slides_along_it() {
    trials_and(12, &[100], |trial| {
        let (placed, navigator) = square(trial);
        for (inward, within) in [(0.04, 0.4), (0.07, 0.8)] {
            let mut at = DVec3::new(-2.0, 0.0, 2.6);
            for _ in 0..80 {
                let [from, to] = [at, at + DVec3::new(0.04, 0.0, inward)]
                    .map(|at| placed.placement.point(at.into()));
                at =
                    placed.placement.undo(navigator.move_along_surface(from, to).unwrap().unwrap());
                assert!(to_wall(at) > 0.2 - CELL, "{at}");
            }
            assert!(
                (at.x - 1.2).abs() < within && to_wall(at) < 0.2 + SLACK,
                "{inward}: ends at {at}"
            );
        }
    });
}

#[test]
fn moves_never_cross_a_thin_wall() {
    trials(6, |trial| {
        let mut scene = room([-1.0, 1.0], [-1.0, 1.0]);
        let placed = model(trial, scene.append(&partition([0.0; 2], [-1.0, 1.0], &[])));
        for radius in [0.0, 0.2] {
            let navigator = placed.map.navigator(&walker().radius(radius)).unwrap();
            let mut at = placed.placement.point([-0.5, 0.0, 0.0]);
            for _ in 0..1000 {
                let to = placed.placement.point(within(trial, 2.0).into());
                at = match trial.random.below(2) {
                    0 => navigator.move_along_surface(at, to).unwrap().unwrap(),
                    _ => navigator.raycast(at, to).unwrap().unwrap().point,
                };
                let here = placed.placement.undo(at);
                assert!(here.x < 1e-4 && here.abs().max_element() < 1.001, "{radius}: {here}");
            }
        }
    });
}

#[test]
fn random_points_repeat_with_their_seed_and_spread_evenly() {
    trials(3, |trial| {
        let (placed, navigator) = square(trial);
        let point = |seed| {
            navigator
                .random_reachable_point(placed.placement.point([0.0; 3]), seed)
                .unwrap()
                .unwrap()
        };
        let mut quarters = [0; 4];
        for at in (0..2000).map(|seed| placed.placement.undo(point(seed))) {
            assert!(to_wall(at) > 0.2 - CELL);
            quarters[at.xz().is_negative_bitmask() as usize] += 1;
        }
        assert!(point(7) == point(7) && quarters.iter().all(|count| (420..580).contains(count)));
    });
}

#[test]
fn q6_nearest_reachable_point_to_a_bed_is_beside_it() {
    trials(6, |trial| {
        let (half, height) = (trial.size(0.5, 0.9), trial.size(0.4, 0.6));
        let mut scene = room([-3.0, 3.0], [-3.0, 3.0]);
        let placed = model(trial, scene.block([-half, 0.0, -1.2], [half, height, 1.2]));
        let navigator = placed.map.navigator(&walker()).unwrap();
        for y in [0.0, height.into()] {
            let [from, bed] = [[2.0, 0.0, 2.0], [0.0, y, 0.0]].map(|at| placed.placement.point(at));
            let at = placed
                .placement
                .undo(navigator.nearest_reachable_point(from, bed).unwrap().unwrap());
            assert!(
                at.y.abs() < 0.01 && (at.length() - f64::from(half) - 0.2).abs() < SLACK,
                "{at}"
            );
        }
    });
}
