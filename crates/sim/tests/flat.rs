//! What the flat and its tour promise to those who scan it.

use glam::{DVec3, Vec3};
use roomway_geometry::{Mesh, PoseMath};
use roomway_sim::{Camera, flat};
use std::collections::HashSet;

/// The side of the squares in which floor is counted, in metres.
const SQUARE: f32 = 0.05;

/// The box round each triangle, which can only overstate an obstacle.
fn boxes(mesh: &Mesh) -> Vec<[Vec3; 2]> {
    let corners = mesh.triangles.iter().map(|&triangle| mesh.corners(triangle));
    corners.map(|[a, b, c]| [a.min(b).min(c), a.max(b).max(c)]).collect()
}

/// The distance in plan to the nearest thing that is between two heights above a point.
fn clearance(boxes: &[[Vec3; 2]], at: Vec3, [low, high]: [f32; 2]) -> f32 {
    let level = boxes.iter().filter(|[min, max]| max.y > at.y + low && min.y < at.y + high);
    level.map(|&[min, max]| (at.clamp(min, max) - at).with_y(0.0).length()).fold(9.0, f32::min)
}

/// The x and z of a square, and its height in risers.
fn square(at: Vec3) -> [i32; 3] {
    [(at.x / SQUARE).floor(), (at.y / 0.18).round(), (at.z / SQUARE).floor()].map(|i| i as i32)
}

fn centre([x, y, z]: [i32; 3]) -> Vec3 {
    Vec3::new((x as f32 + 0.5) * SQUARE, y as f32 * 0.18, (z as f32 + 0.5) * SQUARE)
}

/// The squares that a body of this radius reaches from the first place.
fn reachable(boxes: &[[Vec3; 2]], radius: f32) -> HashSet<[i32; 3]> {
    let treads: Vec<_> = boxes.iter().filter(|[min, max]| min.y == max.y).collect();
    let on_floor = |at: Vec3| {
        let here = treads.iter().filter(|[min, max]| at.clamp(*min, *max).with_y(at.y) == at);
        let tops = here.map(|[min, _]| min.y - at.y).filter(|&rise| rise < 1.7);
        tops.fold(-1.0, f32::max).abs() < 0.015
    };
    let mut open = vec![square(DVec3::from(flat::PLACES[0].1).as_vec3())];
    let (mut tried, mut reached) = (HashSet::new(), HashSet::new());
    while let Some([x, y, z]) = open.pop() {
        let at = centre([x, y, z]);
        // On the flight, the next two steps are not in the way.
        let knee = if at.z < 1.0 && (3.4..7.7).contains(&at.x) && at.y < 2.6 { 0.4 } else { 0.1 };
        if tried.insert([x, y, z]) && on_floor(at) && clearance(boxes, at, [knee, 1.7]) >= radius {
            reached.insert([x, y, z]);
            for (x, z) in [(x - 1, z), (x + 1, z), (x, z - 1), (x, z + 1)] {
                open.extend([y - 1, y, y + 1].map(|y| [x, y, z]));
            }
        }
    }
    reached
}

#[test]
fn places_are_clear_and_joined_by_wide_gaps() {
    let boxes = boxes(flat::scene().mesh());
    let reached = reachable(&boxes, 0.375);
    for (name, at) in flat::PLACES {
        let at = DVec3::from(at).as_vec3();
        assert!(clearance(&boxes, at, [0.005, 1.7]) >= 0.45, "the {name} is cramped");
        assert!(reached.contains(&square(at)), "the {name} is cut off");
    }
}

#[test]
fn tour_is_short_and_keeps_the_camera_out_of_things() {
    let (boxes, tour) = (boxes(flat::scene().mesh()), flat::tour());
    assert!(tour.len() <= 600, "{} poses", tour.len());
    for eye in tour.iter().map(|pose| pose.parts().1.as_vec3()) {
        assert!(clearance(&boxes, eye, [-0.9, 0.2]) > 0.15, "the camera is cramped at {eye}");
    }
}

#[test]
fn tour_sees_nearly_all_of_both_floors_and_every_tread() {
    let (scene, camera) = (flat::scene(), Camera::new(160, 120, 70.0).range(4.0));
    let [fx, fy, cx, cy] = camera.intrinsics().parameters();
    let mut seen = HashSet::new();
    for pose in flat::tour() {
        let (rotation, eye) = pose.parts();
        for (i, &depth) in camera.capture(scene.mesh(), &pose, 0).depth().iter().enumerate() {
            let ray = DVec3::new(((i % 160) as f64 - cx) / fx, ((i / 160) as f64 - cy) / fy, 1.0);
            let at = (eye + rotation * ray * f64::from(depth) / 1000.0).as_vec3();
            if depth > 0 && (centre(square(at)).y - at.y).abs() < 0.015 {
                seen.insert(square(at));
            }
        }
    }
    let reached = reachable(&boxes(scene.mesh()), 0.1);
    for level in 0..=15 {
        let squares: Vec<_> = reached.iter().filter(|square| square[1] == level).collect();
        let unseen: Vec<_> = squares.iter().filter(|&&square| !seen.contains(square)).collect();
        assert!(unseen.len() * 50 < squares.len(), "level {level} hides {unseen:?}");
    }
}
