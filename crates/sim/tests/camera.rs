//! The simulated camera against a ray tracer, and the statistics of its faults.

use glam::DVec3;
use roomway_geometry::{Mesh, Pose, PoseMath, Random};
use roomway_sim::{Camera, Scene, flat, look_at};

/// The depth and the cosine of incidence of the first hit (Möller and Trumbore, 1997).
fn trace(mesh: &Mesh, eye: DVec3, ray: DVec3) -> Option<(f64, f64)> {
    let hit = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| DVec3::from(mesh.position(index as usize)));
        let (p, q) = (ray.cross(c - a), (eye - a).cross(b - a));
        let [u, v, depth] =
            [(eye - a).dot(p), ray.dot(q), (c - a).dot(q)].map(|x| x / p.dot(b - a));
        let cosine = || (b - a).cross(c - a).normalize().dot(ray.normalize()).abs();
        (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && depth >= 0.02).then(|| (depth, cosine()))
    };
    mesh.triangles.iter().filter_map(hit).min_by(|a, b| a.0.total_cmp(&b.0))
}

fn assert_matches_rays(mesh: &Mesh, pose: &Pose) {
    let frame = Camera::new(40, 30, 85.0).range(6.0).capture(mesh, pose, 0);
    let [fx, fy, cx, cy] = frame.intrinsics().parameters();
    let (rotation, eye) = pose.parts();
    for (pixel, &found) in frame.depth().iter().enumerate() {
        let ray = DVec3::new(((pixel % 40) as f64 - cx) / fx, ((pixel / 40) as f64 - cy) / fy, 1.0);
        let hit = trace(mesh, eye, rotation * ray);
        let returned = hit.filter(|&(depth, cosine)| depth <= 6.0 && cosine >= 0.087);
        let due = returned.map_or(0.0, |(depth, _)| depth * 1000.0);
        assert!((f64::from(found) - due).abs() < 0.6, "pixel {pixel}: {found}, not {due}");
    }
}

fn wall_at(depth: f32) -> Scene {
    Scene::new().block([-9.0, -9.0, depth], [9.0, 9.0, depth + 1.0]).clone()
}

fn ahead() -> Pose {
    look_at([0.0; 3], [0.0, 0.0, 1.0])
}

#[test]
fn depth_equals_ray_tracing_among_random_triangles() {
    let mut random = Random::new(1);
    let mut point = || [0; 3].map(|_| random.between(-4.0, 4.0));
    for _ in 0..40 {
        let mut scene = Scene::new();
        for _ in 0..30 {
            scene.polygon(&[0; 3].map(|_| point().map(|value| value as f32)));
        }
        assert_matches_rays(
            &Mesh { origin: point(), ..scene.mesh().clone() },
            &look_at(point(), point()),
        );
    }
}

#[test]
fn depth_equals_ray_tracing_in_the_flat() {
    let scene = flat::scene();
    flat::tour().iter().step_by(47).for_each(|pose| assert_matches_rays(scene.mesh(), pose));
}

#[test]
fn edges_through_pixel_centres_leave_no_cracks() {
    let mut scene = Scene::new();
    for cell in 0..1600 {
        let [x, z] = [cell % 40, cell / 40].map(|index| index as f32 / 8.0 - 2.5);
        scene.floor([x, x + 0.125], [z, z + 0.125], 0.0);
    }
    let above = look_at([0.0, 2.03125, 0.0], [0.0; 3]);
    let frame = Camera::new(65, 65, 90.0).capture(scene.mesh(), &above, 0);
    assert!(frame.depth().iter().all(|&depth| depth == 2031));
}

#[test]
fn noise_has_the_given_size_at_2_m_and_grows_with_depth() {
    let deviation = |depth: f32| {
        let frame =
            Camera::new(100, 100, 60.0).noise(0.01).capture(wall_at(depth).mesh(), &ahead(), 3);
        let errors = frame.depth().iter().map(|&found| f32::from(found) / 1000.0 - depth);
        (errors.map(|error| error * error).sum::<f32>() / 10_000.0).sqrt()
    };
    assert!((deviation(2.0) - 0.01).abs() < 0.0005);
    assert!(deviation(1.0) < 0.005 && deviation(4.0) > 0.03);
}

#[test]
fn dropout_takes_its_share_and_follows_the_seed() {
    let camera = Camera::new(100, 100, 60.0).dropout(0.1);
    let capture = |seed| camera.capture(wall_at(2.0).mesh(), &ahead(), seed);
    let missing = capture(1).depth().iter().filter(|&&depth| depth == 0).count();
    assert!((900..1100).contains(&missing), "{missing}");
    assert!(capture(1) == capture(1) && capture(1) != capture(2));
}

#[test]
fn pixels_fly_only_at_edges_and_only_with_noise() {
    let mut scene = wall_at(3.0);
    scene.block([0.0, -9.0, 1.0], [9.0, 9.0, 1.1]);
    let flying_columns = |camera: Camera| -> Vec<usize> {
        let frame = camera.capture(scene.mesh(), &ahead(), 5);
        (0..10_000).filter(|&i| (1200..2800).contains(&frame.depth()[i])).map(|i| i % 100).collect()
    };
    let camera = Camera::new(100, 100, 60.0);
    assert!(flying_columns(camera).is_empty());
    let columns = flying_columns(camera.noise(0.005));
    assert!(columns.len() > 10 && columns.iter().all(|&column| column == 50), "{columns:?}");
}

#[test]
fn colour_is_that_of_the_triangle_seen_and_an_empty_scene_gives_nothing() {
    let mut scene = Scene::new();
    scene.colour([200, 40, 10]).floor([-9.0, 9.0], [-9.0, 9.0], 0.0);
    let (camera, above) =
        (Camera::new(8, 8, 60.0).colour(true), look_at([0.0, 2.0, 0.0], [0.0; 3]));
    assert_eq!(
        camera.capture(scene.mesh(), &above, 0).colour().unwrap().pixels(),
        [[200, 40, 10]; 64]
    );
    assert_eq!(camera.capture(&Mesh::default(), &above, 0).depth_range(), None);
}
