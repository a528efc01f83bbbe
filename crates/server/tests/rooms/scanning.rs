//! Scans that clients stream in, and recordings that the server plays.

use glam::{DVec3, Mat4, Quat, Vec3};
use roomway::{LiveMap, Options};
use roomway_server::{Feed, Frames, Server, Settings};
use roomway_sim::{Camera, Scene, turn_about};
use roomway_testkit::{
    Placement,
    peer::{Door, Peer, binary},
};
use serde_json::json;

use crate::host::*;

#[test]
fn l3_pause_and_reset_drop_what_comes_too_late() {
    let (_server, door) = host(&room());
    let mut ada = door.join(json!({}));
    let send = |peer: &mut _, epoch: u32| {
        send_scene(peer, json!({"id": "a", "epoch": epoch}), &room())["used"].clone()
    };
    ada.ask(json!({"type": "scan", "action": "pause"}));
    assert_eq!((send(&mut ada, 1), &ada.view.map["paused"]), (json!(false), &json!(true)));
    ada.ask(json!({"type": "scan", "action": "resume"}));
    ada.ask(json!({"type": "scan", "action": "reset"}));
    assert_eq!((send(&mut ada, 1), vertices(&mut ada).len()), (json!(false), 0));
    assert_eq!(send(&mut ada, 2), true);
    assert_eq!(
        door.post("path", &json!({"from": [1, 0, 1], "to": [7, 0, 5]})).json()["status"],
        "complete"
    );
}

#[test]
fn depth_through_an_off_centre_projection_lands_where_the_wall_is() {
    let (_server, door) = host(&room());
    for (name, mirror) in [("right", 1.0), ("left", -1.0)] {
        let mut ada = annex(&door, name).join(json!({"handedness": name}));
        let (turn, shift) = (Quat::from_rotation_y(0.7), Vec3::new(1.0, 0.2, -2.0));
        let matrix = Mat4::from_scale_rotation_translation([1.0, 1.0, mirror].into(), turn, shift);
        ada.ask(json!({"type": "align", "method": "matrix", "matrix": matrix.transpose().to_cols_array()}));

        // The frustum spans x from -0.3 to 0.9 and y from -0.7 to 0.2 at a depth of 1. The wall leans
        // both ways, so a wrong centre or a flipped axis moves it.
        let projection = [
            2.0 / 1.2,
            0.,
            0.,
            0.,
            0.,
            2.0 / 0.9,
            0.,
            0.,
            0.5,
            -0.5 / 0.9,
            -1.,
            -1.,
            0.,
            0.,
            -0.2,
            0.,
        ];
        let normal = Vec3::new(0.3, -0.2, -1.0).normalize();
        let depth = |pixel: u32| {
            let [u, v] = [(pixel % 160) as f32 + 0.5, (pixel / 160) as f32 + 0.5];
            1.8 / normal.dot(Vec3::new(-0.3 + 1.2 * u / 160.0, 0.2 - 0.9 * v / 120.0, -1.0))
        };
        let pixels: Vec<u8> =
            (0..160 * 120).flat_map(|pixel| (depth(pixel) / 2.0).to_le_bytes()).collect();
        let header = json!({"type": "depth", "width": 160, "height": 120, "format": "f32", "metres_per_unit": 2,
            "projection": projection, "position": [0, 1.5, 0], "rotation": [0, 0, 0, 1]});
        (0..4).for_each(|_| assert_eq!(ada.try_with(header.clone(), Some(&pixels))["used"], true));
        let errors: Vec<f32> = vertices(&mut ada)
            .iter()
            .map(|&at| (turn * normal).dot(at - shift - Vec3::Y * 1.5) - 1.8)
            .collect();
        assert!(
            errors.len() > 500 && errors.iter().all(|error| error.abs() < 0.015),
            "{name}: {errors:?}"
        );
    }
}

#[test]
fn replay_fills_the_map_shows_its_camera_and_starts_again_after_a_reset() {
    let placement = Placement {
        turn: glam::DQuat::from_rotation_x(std::f64::consts::FRAC_PI_2),
        offset: DVec3::ZERO,
    };
    let (scene, camera) = (room(), Camera::new(640, 480, 80.0).colour(true));
    let capture = |pose| camera.capture(scene.mesh(), pose, 0).with_pose(placement.pose(pose));
    let frames: Vec<_> = turn_about([2.0, 1.5, 2.0], 8).iter().map(capture).collect();
    let play =
        move || Ok(Box::new(frames.clone().into_iter().map(|frame| Ok((frame, true)))) as Frames);
    let empty = LiveMap::new(&Options::new().up("z".parse().unwrap())).unwrap().snapshot();
    let level = |at: Vec3| placement.undo(empty.to_input(at.as_dvec3().into())).as_vec3();
    let server = Server::bind(Settings::default()).unwrap();
    server.host(empty.clone(), Some(Feed::replay(play)), &Default::default(), false).unwrap();
    let (_server, door) = start(server);

    let mut ada = door.join(json!({"role": "viewer"}));
    ada.ask(json!({"type": "watch", "camera": true}));
    ada.until(|view| view.picture.is_some() && !view.map["start"].is_null());
    assert_eq!(ada.view.map["source"], "replay");
    let (header, arrays) = ada.view.picture.clone().unwrap();
    assert_eq!((&header["colour"], arrays.len()), (&json!([320, 240]), 320 * 240 * 5));
    // Each pixel, taken back through the camera, lies on the floor or on a wall.
    let [fx, fy, cx, cy]: [f32; 4] = serde_json::from_value(header["intrinsics"].clone()).unwrap();
    let depths = arrays.as_chunks().0[..320 * 240]
        .iter()
        .map(|&bytes| f32::from(u16::from_le_bytes(bytes)) / 1e3);
    let seen = depths.enumerate().filter(|&(_, depth)| depth > 0.0).map(|(pixel, depth)| {
        let ray =
            Vec3::new(((pixel % 320) as f32 - cx) / fx, (cy - (pixel / 320) as f32) / fy, -1.0);
        let at = level(point(&header["position"]) + rotation(&header["rotation"]) * ray * depth);
        assert!(
            at.abs().min_element().min((at.x - 8.0).abs()).min((at.z - 6.0).abs()) < 0.005,
            "{at}"
        );
    });
    assert!(seen.count() > 10_000);

    ada.ask(json!({"type": "scan", "action": "pause"}));
    ada.ask(json!({"type": "scan", "action": "reset"}));
    assert_eq!(vertices(&mut ada), []);
    ada.ask(json!({"type": "scan", "action": "resume"}));
    ada.until(|view| !view.map["start"].is_null() && view.map["epoch"] == 2);
}

/// An L-shaped room with furniture, which fits itself in only one way.
fn furnished() -> Scene {
    let mut scene = room();
    scene.block([5.0, 0.0, 3.5], [8.0, 2.5, 6.0]).block([0.0, 0.0, 1.0], [0.9, 0.8, 3.0]);
    scene.block([2.5, 0.0, 0.0], [4.0, 1.8, 0.5]).block([2.0, 0.0, 4.0], [3.2, 0.5, 4.7]);
    scene
}

#[test]
fn r1_client_is_aligned_by_its_own_scan_which_stays_out_of_the_room() {
    let (_server, door) = host(&furnished());
    let mut own = furnished();
    own.transform(90.0, [2.0, -1.4, 0.5]);
    for (name, mirror) in [("right", 1.0), ("left", -1.0)] {
        let mut ada = door.join(json!({"handedness": name}));
        let positions: Vec<_> =
            own.mesh().positions.iter().map(|&[x, y, z]| [x, y, z * mirror]).collect();
        ada.chunk(json!({"id": "all", "purpose": "align"}), &positions, &own.mesh().triangles);
        assert_eq!(ada.ask(json!({"type": "align", "method": "scan"}))["status"], "aligned");
        for (&own, &room) in positions.iter().zip(&furnished().mesh().positions) {
            assert!(transform(&ada).transform_point3(own.into()).distance(room.into()) < 0.03);
        }
        assert_eq!(ada.view.map["revision"], 1);
    }
    let mut bo = door.join(json!({}));
    send_scene(
        &mut bo,
        json!({"id": "all", "purpose": "align"}),
        Scene::new().floor([0.0, 3.0], [0.0, 3.0], 0.0),
    );
    assert_ne!(bo.ask(json!({"type": "align", "method": "scan"}))["status"], "aligned");
    assert_eq!(transform(&bo), Mat4::IDENTITY);
}

/// Whether the map takes a small floor from a client.
fn takes(peer: &mut Peer) -> bool {
    let answer =
        send_scene(peer, json!({"id": "mat"}), Scene::new().floor([1.0, 2.0], [1.0, 2.0], 0.0));
    assert_eq!(answer["used"] == false, answer["reason"].is_string());
    answer["used"] == true
}

fn align_by_scan(peer: &mut Peer) {
    send_scene(peer, json!({"id": "all", "purpose": "align"}), &furnished());
    assert_eq!(peer.ask(json!({"type": "align", "method": "scan"}))["status"], "aligned");
}

#[test]
fn one_client_founds_a_map_and_the_others_add_to_it_once_aligned() {
    let folder = tempfile::tempdir().unwrap();
    let (server, door) = host_with(map_of(&room()), kept_in(&folder));
    let door = annex(&door, "new");
    let [mut ada, mut bo] = [(); 2].map(|()| door.join(json!({})));
    let identity =
        json!({"type": "align", "method": "matrix", "matrix": Mat4::IDENTITY.to_cols_array()});
    bo.ask(identity.clone());
    assert_eq!(send_scene(&mut ada, json!({"id": "all"}), &furnished())["used"], true);
    assert!(!takes(&mut bo) && takes(&mut ada));
    align_by_scan(&mut bo);
    assert!(takes(&mut bo));

    ada.ask(json!({"type": "scan", "action": "reset"}));
    assert!(takes(&mut bo) && !takes(&mut ada));
    ada.ask(json!({"type": "scan", "action": "rescan"}));
    assert!(!takes(&mut bo) && takes(&mut ada));

    drop(server);
    let (_server, door) = host_with(map_of(&room()), kept_in(&folder));
    let door = Door { room: "new".into(), ..door };
    let [mut ada, mut bo] =
        [ada, bo].map(|it| door.join(json!({"session": it.view.welcome["session"]})));
    assert!(takes(&mut ada) && !takes(&mut bo) && !takes(&mut door.join(json!({}))));
    ada.ask(json!({"type": "align", "method": "forget"}));
    bo.ask(identity);
    assert!(!takes(&mut ada) && takes(&mut bo));
}

#[test]
fn founder_hears_that_it_is_aligned_before_it_hears_of_the_map() {
    let (_server, door) = host(&room());
    let mut ada = door.join(json!({}));
    ada.ask(json!({"type": "scan", "action": "rescan"}));
    ada.until(|view| view.map["bounds"].is_null());
    let floor = [0.0f32, 0.0, 0.0, 0.0, 0.0, 2.0, 2.0, 0.0, 0.0].map(f32::to_le_bytes);
    let arrays = [floor.concat(), [0u32, 1, 2].map(u32::to_le_bytes).concat()].concat();
    let header = json!({"type": "chunk", "id": "floor", "vertices": 3, "triangles": 1});
    ada.socket.send(binary(&header, &arrays).into()).unwrap();
    ada.until(|view| !view.map["bounds"].is_null());
    assert_eq!(ada.view.aligned_in, ada.view.map["epoch"]);
}

#[test]
fn founder_who_goes_before_mapping_anything_leaves_the_room_to_another() {
    let (_server, door) = host(&room());
    let [mut ada, mut bo] = [(); 2].map(|()| door.join(json!({})));
    ada.ask(json!({"type": "scan", "action": "rescan"}));
    bo.sync();
    assert!(!takes(&mut bo));
    ada.socket.close(None).unwrap();
    bo.until(|view| view.entity(&ada.id()).is_null());
    assert!(takes(&mut bo));
}

#[test]
fn placed_client_adds_nothing_even_to_an_empty_room() {
    let (_server, door) = host(&furnished());
    let marks = json!([[0, 0, 0], [1, 0, 0]]);
    for placing in [
        json!({"type": "align", "method": "points", "own": marks, "room": marks}),
        json!({"type": "align", "method": "matrix", "matrix": Mat4::IDENTITY.to_cols_array(), "placed": true}),
    ] {
        let mut ada = door.join(json!({}));
        ada.ask(placing);
        ada.ask(json!({"type": "align", "method": "recentred", "position": [1, 0, 0], "rotation": [0, 0, 0, 1]}));
        assert!(!takes(&mut ada));
        let label = json!({"type": "label", "id": "a", "kind": "table", "outline": [[0, 1, 0], [1, 1, 0], [1, 1, 1]]});
        assert_eq!(ada.ask(label)["used"], false);
        ada.ask(json!({"type": "scan", "action": "reset"}));
        assert!(!takes(&mut ada) && vertices(&mut ada).is_empty());
    }
}
