//! A server on a loopback port, and small helpers for its clients.

use glam::{Mat4, Quat, Vec3};
use roomway::{Map, Options};
use roomway_server::{Origin, Running, Server, Settings};
use roomway_sim::Scene;
use roomway_testkit::{
    Placement, mesh_of,
    peer::{Door, Peer, floats},
};
use serde_json::{Value, json};

/// A room from 0 to 8 along x and from 0 to 6 along z, with no ceiling.
pub fn room() -> Scene {
    let mut scene = Scene::new();
    scene.floor([0.0, 8.0], [0.0, 6.0], 0.0);
    scene.block([-0.1, 0.0, 0.0], [0.0, 2.5, 6.0]).block([8.0, 0.0, 0.0], [8.1, 2.5, 6.0]);
    scene.block([0.0, 0.0, -0.1], [8.0, 2.5, 0.0]).block([0.0, 0.0, 6.0], [8.0, 2.5, 6.1]);
    scene
}

pub fn map_of(scene: &Scene) -> Map {
    Map::from_mesh(mesh_of(scene, &Placement::default()), &Options::new()).unwrap()
}

pub fn start(server: Server) -> (Running, Door) {
    let running = server.start().unwrap();
    let door =
        Door { address: running.address(), token: running.token().into(), room: "main".into() };
    (running, door)
}

pub fn host_with(map: Map, settings: Settings) -> (Running, Door) {
    let server = Server::bind(settings).unwrap();
    server.host(map, None, &Origin::default(), false).unwrap();
    start(server)
}

pub fn host(scene: &Scene) -> (Running, Door) {
    host_with(map_of(scene), Settings::default())
}

pub fn kept_in(folder: &tempfile::TempDir) -> Settings {
    Settings { data: Some(folder.path().into()), ..Settings::default() }
}

/// A new, empty room on the same server.
pub fn annex(door: &Door, name: &str) -> Door {
    let door = Door { room: name.into(), ..door.clone() };
    assert_eq!(door.http("PUT", "", b"").status, 201);
    door
}

pub fn point(value: &Value) -> Vec3 {
    serde_json::from_value::<[f32; 3]>(value.clone()).unwrap().into()
}

pub fn rotation(value: &Value) -> Quat {
    Quat::from_array(serde_json::from_value(value.clone()).unwrap()).normalize()
}

/// From a client's own space to the room's.
pub fn transform(peer: &Peer) -> Mat4 {
    Mat4::from_cols_array(&serde_json::from_value(peer.view.transform.clone()).unwrap()).transpose()
}

pub fn look(peer: &mut Peer, from: impl Into<Vec3>, at: impl Into<Vec3>) {
    let from = from.into();
    let rotation = Quat::from_rotation_arc(Vec3::NEG_Z, (at.into() - from).normalize());
    peer.ask(json!({"type": "pose", "position": from.to_array(), "rotation": rotation.to_array()}));
}

pub fn cube(peer: &mut Peer, at: [f32; 3]) -> Value {
    peer.ask(json!({"type": "spawn", "kind": "prop", "position": at}))["entity"].clone()
}

pub fn send_scene(peer: &mut Peer, header: Value, scene: &Scene) -> Value {
    peer.chunk(header, &scene.mesh().positions, &scene.mesh().triangles)
}

/// Waits for all the chunks of the map, and gives their vertices.
pub fn vertices(peer: &mut Peer) -> Vec<Vec3> {
    peer.sync();
    peer.until(|view| view.map["chunks"] == view.chunks.len());
    let numbers = |(header, arrays): &(Value, Vec<u8>)| {
        floats(&arrays[..12 * header["vertices"].as_u64().unwrap() as usize])
    };
    let numbers: Vec<f32> = peer.view.chunks.values().flat_map(numbers).collect();
    numbers.chunks(3).map(Vec3::from_slice).collect()
}

/// Waits until nothing has moved for a second's worth of ticks.
pub fn settle(peer: &mut Peer) {
    for _ in 0..30 {
        let moves = peer.view.moves;
        (0..30).for_each(|_| peer.sync());
        if peer.view.moves == moves {
            return;
        }
    }
    panic!("the room does not come to rest");
}

/// In a room at rest, a client must hold what the server says that it has.
#[track_caller]
pub fn assert_in_step(peer: &mut Peer, door: &Door) {
    peer.sync();
    let truth = door.http("GET", "", b"").json();
    let entities = truth["entities"].as_array().unwrap();
    assert_eq!(entities.len(), peer.view.entities.len());
    for entity in entities {
        let mut known = peer.view.entity(&entity["id"]).clone();
        assert_eq!(point(&known["position"]), point(&entity["position"]));
        assert!(rotation(&known["rotation"]).abs_diff_eq(rotation(&entity["rotation"]), 1e-4));
        (known["position"], known["rotation"]) =
            (entity["position"].clone(), entity["rotation"].clone());
        assert_eq!(&known, entity);
    }
    assert_eq!(peer.view.map["revision"], truth["map"]["revision"]);
}
