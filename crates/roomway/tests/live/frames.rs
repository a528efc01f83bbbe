//! What frames add and clear: people who leave, masks, and depth from a headset.

use glam::{DMat4, DVec3};
use roomway::{Body, DepthFrame, DepthValues, LiveMap, Options, Pose};
use roomway_sim::{Camera, Scene, look_at};
use roomway_testkit::{Trial, trials};

const ENDS: [[f64; 3]; 2] = [[-1.0, 0.0, 0.0], [0.8, 0.0, 0.0]];

/// A floor with a wall across it at x = 0, a door in that, and perhaps another wall behind.
fn doorway(behind: Option<f32>) -> Scene {
    let mut scene = Scene::new();
    scene.floor([-3.0, behind.unwrap_or(1.5)], [-1.5, 1.5], 0.0);
    scene.block([0.0, 0.0, -1.5], [0.1, 2.4, -0.45]).block([0.0, 0.0, 0.45], [0.1, 2.4, 1.5]);
    behind.map(|x| scene.block([x, 0.0, -4.0], [x + 0.1, 6.0, 4.0]));
    scene
}

fn with_person(trial: &mut Trial, scene: &Scene) -> Scene {
    scene.clone().pole([0.05, 0.0], trial.size(0.15, 0.22), [0.0, trial.size(1.5, 1.9)]).clone()
}

fn watch(scene: &Scene, number: u32) -> DepthFrame {
    let pose = look_at([-2.4, 1.3, 0.01 * f64::from(number % 20) - 0.1], [0.0, 0.8, 0.0]);
    Camera::new(160, 120, 80.0).noise(0.005).range(12.0).capture(scene.mesh(), &pose, number.into())
}

fn is_open(live: &mut LiveMap) -> bool {
    live.flush();
    live.snapshot().navigator(&Body::walker()).unwrap().is_reachable(ENDS[0], ENDS[1]).unwrap()
}

/// Whether the door is open 30 frames after a person who stood there for 10 s has left.
fn reopens(trial: &mut Trial, behind: Option<f32>) -> bool {
    let (empty, mut live) = (doorway(behind), LiveMap::new(&Options::new()).unwrap());
    let crowded = with_person(trial, &empty);
    (0..10).for_each(|number| live.add_frame(&watch(&empty, number)).unwrap());
    assert!(is_open(&mut live));
    let standing: Vec<_> = (0..20).map(|number| watch(&crowded, number)).collect();
    standing.iter().cycle().take(300).for_each(|frame| live.add_frame(frame).unwrap());
    assert!(!is_open(&mut live));
    (0..30).for_each(|number| live.add_frame(&watch(&empty, number)).unwrap());
    is_open(&mut live)
}

#[test]
fn l2_door_reopens_within_thirty_frames_of_being_seen_empty() {
    trials(2, |trial| assert!(reopens(trial, Some(1.4))));
}

#[test]
fn l2_return_beyond_the_greatest_depth_still_clears() {
    trials(2, |trial| assert!(reopens(trial, Some(6.0))));
}

#[test]
fn l2_pixels_with_no_return_clear_nothing() {
    trials(2, |trial| assert!(!reopens(trial, None)));
}

#[test]
fn masked_person_never_enters_the_map() {
    trials(2, |trial| {
        let (empty, mut live) = (doorway(Some(1.4)), LiveMap::new(&Options::new()).unwrap());
        let crowded = with_person(trial, &empty);
        (0..5).for_each(|number| live.add_frame(&watch(&empty, number)).unwrap());
        // At a quarter of the frame's size.
        let mask: Vec<u8> = (0..40 * 30).map(|i| u8::from((17..23).contains(&(i % 40)))).collect();
        for number in 0..20 {
            live.add_frame(&watch(&crowded, number).masked(40, 30, &mask).unwrap()).unwrap();
        }
        assert!(is_open(&mut live));
    });
}

#[test]
fn l7_wall_stays_flat_through_an_off_centre_frustum_and_non_linear_depth() {
    let [left, right, bottom, top, near, far] = [-0.13, 0.08, -0.11, 0.07, 0.1, 20.0];
    let open_gl = DMat4::from_cols_array(
        &[
            [2.0 * near / (right - left), 0.0, (right + left) / (right - left), 0.0],
            [0.0, 2.0 * near / (top - bottom), (top + bottom) / (top - bottom), 0.0],
            [0.0, 0.0, (far + near) / (near - far), 2.0 * far * near / (near - far)],
            [0.0, 0.0, -1.0, 0.0],
        ]
        .as_flattened()
        .try_into()
        .unwrap(),
    )
    .transpose();
    let reversed = DMat4::from_translation(DVec3::Z * 0.5)
        * DMat4::from_scale(DVec3::new(1.0, 1.0, -0.5))
        * open_gl;
    // The wall is at a slant to both image axes, so a misplaced centre would move it.
    let (normal, distance) = (DVec3::new(0.4, 0.25, -1.0).normalize(), 2.0);

    for (matrix, meaning) in [
        (open_gl, DepthValues::OpenGlBuffer),
        (reversed, DepthValues::ZeroToOneBuffer),
        (open_gl, DepthValues::Metres),
    ] {
        let values: Vec<f32> = (0..160 * 120)
            .map(|i: u32| {
                let [x, y] = [f64::from(i % 160) + 0.5, f64::from(i / 160) + 0.5];
                let ray = open_gl.inverse().project_point3(DVec3::new(
                    x / 80.0 - 1.0,
                    1.0 - y / 60.0,
                    0.0,
                ));
                let point = ray * distance / ray.dot(normal);
                (match meaning {
                    DepthValues::Metres => -point.z,
                    DepthValues::OpenGlBuffer => matrix.project_point3(point).z / 2.0 + 0.5,
                    _ => matrix.project_point3(point).z,
                }) as f32
            })
            .collect();
        let pose = Pose::new([0.0; 3], [0.0, 0.0, 0.0, 1.0]).unwrap().flip_camera_axes();
        let rows = matrix.transpose().to_cols_array();
        let frame = DepthFrame::from_projection(160, 120, rows, pose, &values, meaning).unwrap();
        let mut live = LiveMap::new(&Options::new()).unwrap();
        (0..4).for_each(|_| live.add_frame(&frame).unwrap());
        let mesh = live.to_map().mesh();
        let worst =
            mesh.positions().map(|at| (normal.dot(at.into()) - distance).abs()).fold(0.0, f64::max);
        assert!(mesh.triangles().len() > 3000 && worst < 0.015, "{meaning:?}: off by {worst}");

        let transposed =
            DepthFrame::from_projection(160, 120, matrix.to_cols_array(), pose, &values, meaning);
        assert!(transposed.unwrap_err().to_string().contains("transpose"));
    }
}
