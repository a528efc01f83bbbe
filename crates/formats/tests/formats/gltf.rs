//! glTF's scene graph, accessors and buffers.

use base64::{Engine, engine::general_purpose::STANDARD};
use glam::DVec3;
use roomway_formats::{FileError, read_mesh};
use roomway_geometry::{Axis, Mesh};
use serde_json::{Value, json};

use crate::scratch::{Scratch, areas, assert_fails, assert_near, mesh_of};

/// A unit square that faces +z, in the order of a strip.
const SQUARE: [f32; 12] = [0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.];

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn push(list: &mut Value, item: Value) -> usize {
    let list = list.as_array_mut().unwrap();
    list.push(item);
    list.len() - 1
}

fn add_view(file: &mut Value, bytes: &[u8]) -> usize {
    let uri = format!("data:application/octet-stream;base64,{}", STANDARD.encode(bytes));
    let buffer = push(&mut file["buffers"], json!({"uri": uri, "byteLength": bytes.len()}));
    push(&mut file["bufferViews"], json!({"buffer": buffer, "byteLength": bytes.len()}))
}

fn add_accessor(
    file: &mut Value,
    bytes: &[u8],
    component: u32,
    shape: &str,
    count: usize,
) -> usize {
    let view = add_view(file, bytes);
    let accessor =
        json!({"bufferView": view, "componentType": component, "type": shape, "count": count});
    push(&mut file["accessors"], accessor)
}

fn square() -> Value {
    let mut file = json!({
        "asset": {"version": "2.0"}, "buffers": [], "bufferViews": [], "accessors": [],
        "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], "images": [{"uri": "absent.png"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "material": 7}]}],
    });
    add_accessor(&mut file, &floats(&SQUARE), 5126, "VEC3", 4);
    file
}

fn read(file: &Value) -> Result<Mesh, FileError> {
    mesh_of("scene.gltf", file.to_string())
}

#[track_caller]
fn assert_spans(file: &Value, bounds: [f64; 6], facing: DVec3) {
    let mesh = read(file).unwrap();
    assert_near(mesh.bounds().unwrap().as_flattened(), &bounds, 1e-4);
    assert!(areas(&mesh).all(|area| area.normalize().abs_diff_eq(facing, 1e-4)));
}

#[test]
fn strips_and_fans_face_one_way() {
    let mut file = square();
    assert_eq!(areas(&read(&file).unwrap()).sum::<DVec3>(), DVec3::Z);
    let indices = add_accessor(&mut file, &[0, 1, 3, 2], 5121, "SCALAR", 4);
    file["meshes"][0]["primitives"][0] =
        json!({"attributes": {"POSITION": 0}, "mode": 6, "indices": indices});
    assert_eq!(areas(&read(&file).unwrap()).sum::<DVec3>(), DVec3::Z);
}

#[test]
fn nodes_compose_in_double_precision_and_other_scenes_stay_out() {
    let mut file = square();
    let half = 0.5_f64.sqrt();
    file["nodes"] = json!([
        {"children": [1], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0,
                                     500_000.001, 0, 5_000_000.002, 1]},
        {"mesh": 0, "rotation": [-half, 0, 0, half], "scale": [2, 3, 1]},
        {"mesh": 0},
    ]);
    assert_spans(
        &file,
        [500_000.001, 0.0, 4_999_997.002, 500_002.001, 0.0, 5_000_000.002],
        DVec3::Y,
    );
}

#[test]
fn mirrored_node_keeps_its_faces_outward() {
    let mut file = square();
    file["nodes"][0]["scale"] = json!([-1, 1, 1]);
    assert_spans(&file, [-1.0, 0.0, 0.0, 0.0, 1.0, 0.0], DVec3::Z);
}

#[test]
fn instances_are_placed_inside_their_node() {
    let mut file = square();
    let places = add_accessor(&mut file, &floats(&[0., 0., 1., 4., 0., 0.]), 5126, "VEC3", 2);
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}});
    file["nodes"][0] = json!({"mesh": 0, "scale": [2, 2, 2], "extensions": instancing});
    assert_spans(&file, [0.0, 0.0, 0.0, 10.0, 2.0, 2.0], DVec3::Z);
}

#[test]
fn sparse_values_replace_quantized_strided_ones() {
    let mut file = square();
    let padded = [0, 0, 0, 9, 51, 0, 0, 9, 0, 51, 0, 9, 51, 51, 0, 9];
    let positions = add_accessor(&mut file, &padded, 5121, "VEC3", 4);
    file["bufferViews"][positions]["byteStride"] = 4.into();
    let (indices, values) = (add_view(&mut file, &[3]), add_view(&mut file, &[255, 102, 0]));
    file["accessors"][positions]["normalized"] = true.into();
    file["accessors"][positions]["sparse"] = json!({
        "count": 1, "indices": {"bufferView": indices, "componentType": 5121},
        "values": {"bufferView": values},
    });
    file["meshes"][0]["primitives"][0]["attributes"]["POSITION"] = positions.into();
    assert_spans(&file, [0.0, 0.0, 0.0, 1.0, 0.4, 0.0], DVec3::Z);
}

#[test]
fn meshopt_view_with_a_filter_equals_the_plain_one() {
    let mut file = square();
    // The exponential filter stores a small whole number as itself.
    let vertices: Vec<[u32; 3]> =
        SQUARE.as_chunks().0.iter().map(|at| at.map(|v| v as u32)).collect();
    let packed = meshopt::encode_vertex_buffer(&vertices).unwrap();
    let buffer = add_view(&mut file, &packed);
    file["bufferViews"][0]["extensions"] = json!({"KHR_meshopt_compression": {
        "buffer": buffer, "byteLength": packed.len(), "byteStride": 12, "count": 4,
        "mode": "ATTRIBUTES", "filter": "EXPONENTIAL",
    }});
    file["buffers"][0]["uri"].take();
    assert_eq!(read(&file).unwrap(), read(&square()).unwrap());
    file["bufferViews"][0]["extensions"]["KHR_meshopt_compression"]["count"] = 80_000_000.into();
    assert_fails(read(&file), &["meshopt data is damaged"]);
}

#[test]
fn points_make_a_cloud_only_where_there_are_no_triangles() {
    let mut file = square();
    push(&mut file["meshes"][0]["primitives"], json!({"attributes": {"POSITION": 0}, "mode": 0}));
    assert_eq!(read(&file).unwrap(), read(&square()).unwrap());
    file["meshes"][0]["primitives"][0]["mode"] = 1.into();
    let cloud = read(&file).unwrap();
    assert_eq!((cloud.positions.len(), cloud.triangles.len()), (4, 0));
}

#[test]
fn shared_nodes_repeat_but_cycles_are_errors() {
    let mut file = square();
    file["nodes"] = json!([{"children": [1, 2]}, {"children": [2]}, {"mesh": 0}]);
    assert_eq!(read(&file).unwrap().triangles.len(), 4);
    file["nodes"][2]["children"] = json!([1]);
    assert_fails(read(&file), &["scene.gltf", "cycle"]);
}

#[test]
fn small_file_that_announces_a_huge_scene_is_refused() {
    let mut file = square();
    file["accessors"][0]["count"] = 90_000_000.into();
    assert_fails(read(&file), &["limit for that size"]);
    file["accessors"][0]["count"] = 1_500_000.into();
    assert_fails(read(&file), &["overruns"]);
    file["accessors"][0]["bufferView"].take();
    assert_fails(read(&file), &["has no data"]);
    file["scenes"][0]["nodes"] = json!([0, 0]);
    assert_fails(read(&file), &["limit"]);
    let doubling = (1..60).map(|next| json!({"children": [next, next]}));
    file["nodes"] = doubling.chain([json!({})]).collect();
    assert_fails(read(&file), &["limit"]);
}

#[test]
fn only_extensions_that_may_move_geometry_are_refused() {
    let mut file = square();
    file["extensionsRequired"] = json!(["KHR_texture_basisu", "KHR_materials_unlit"]);
    read(&file).unwrap();
    file["extensionsRequired"] = json!(["ACME_warp"]);
    assert_fails(read(&file), &["ACME_warp"]);
}

#[test]
fn buffers_are_read_from_the_files_own_folder_only() {
    let scratch = Scratch::new();
    let outside = scratch.write("outside.bin", floats(&SQUARE));
    scratch.write("model/data/my square.bin", floats(&SQUARE));
    let with_uri = |uri: &str| {
        let mut file = square();
        file["buffers"][0]["uri"] = uri.into();
        read_mesh(&scratch.write("model/scene.gltf", file.to_string()))
    };
    assert_eq!(with_uri("data/my%20square.bin").unwrap().up, Some(Axis::Y));
    assert_fails(with_uri("absent.bin"), &["absent.bin", "missing"]);
    let absolute = outside.to_str().unwrap();
    for uri in [
        "../outside.bin",
        "%2e%2e/outside.bin",
        "..\\outside.bin",
        absolute,
        &format!("file://{absolute}"),
    ] {
        assert_fails(with_uri(uri), &["outside its folder"]);
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, scratch.path("model/link.bin")).unwrap();
        assert_fails(with_uri("link.bin"), &["outside its folder"]);
    }
    scratch.cut("model/data/my square.bin", 1);
    assert_fails(with_uri("data/my square.bin"), &["my square.bin", "truncated"]);
}
