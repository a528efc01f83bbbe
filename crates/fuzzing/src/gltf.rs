//! Samples of glTF and GLB. A buffer is a file of its own, so that its bytes can be changed directly.

use serde_json::{Value, json};

pub use crate::mesh::read;
use crate::{
    Files,
    files::{floats, words},
};

const SQUARE: [f32; 12] = [0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.];

/// The square as `draco-core` encodes it, in sequence and with Edgebreaker.
const DRACO: [&[u8]; 2] = [
    b"DRACO\x02\x02\x01\0\0\0\x02\x04\x01\0\x01\x02\x02\x01\x03\x01\x01\0\x09\x03\0\0\x02\0\
      \x01\x01\0\x03\x03\x01\x30\x01\x10\x03\0\x28\x82\x88\x11\0\0\0\0\xff\0\0\0\0\0\0\0\0\0\0\
      \0\0\0\0\0\0\0\x80\x3f\x08",
    b"DRACO\x02\x02\x01\x01\0\0\0\x04\x02\0\x02\0\0\x01\x1f\xff\x01\x11\x01\xff\0\0\x01\0\x09\
      \x03\0\0\x02\x01\x01\x01\0\x03\x03\x01\x30\x01\x10\x03\0\x24\x82\x4a\x04\0\0\0\0\xff\0\0\
      \0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x80\x3f\x08",
];

/// A document that shows a square, with what each of its buffer views holds.
#[derive(Clone, Debug)]
pub struct Model {
    /// The document. Accessor 0 holds the positions, and accessor 1 the indices.
    pub json: Value,
    buffer: Vec<u8>,
}

impl Model {
    /// The square, with nothing compressed.
    pub fn plain() -> Self {
        let json = json!({
            "buffers": [{"uri": "a.bin"}], "bufferViews": [],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4},
                {"bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": 6},
            ],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "mode": 4}]}],
            "nodes": [{"mesh": 0}],
        });
        let mut model = Self { json, buffer: Vec::new() };
        model.add_view(&floats(&SQUARE));
        model.add_view(&words(&[0, 1, 2, 2, 1, 3]));
        model
    }

    /// The square in one of Draco's two encodings.
    pub fn draco(encoding: usize) -> Self {
        let mut model = Self::plain();
        let draco =
            json!({"bufferView": model.add_view(DRACO[encoding]), "attributes": {"POSITION": 0}});
        model.json["meshes"][0]["primitives"][0]["extensions"] =
            json!({"KHR_draco_mesh_compression": draco});
        model
    }

    /// The square with both its views compressed by meshopt.
    pub fn meshopt() -> Self {
        let mut model = Self::plain();
        let vertices: Vec<[u32; 3]> =
            SQUARE.as_chunks().0.iter().map(|at| at.map(|at| at as u32)).collect();
        let views = [
            (meshopt::encode_vertex_buffer(&vertices), 4, 12, "ATTRIBUTES", "EXPONENTIAL"),
            (meshopt::encode_index_buffer(&[0, 1, 2, 2, 1, 3], 4), 6, 4, "TRIANGLES", "NONE"),
        ];
        for (view, (packed, count, stride, mode, filter)) in views.into_iter().enumerate() {
            let (start, packed) = (model.buffer.len(), packed.expect("the square can be encoded"));
            model.buffer.extend(&packed);
            model.json["bufferViews"][view]["extensions"] = json!({"EXT_meshopt_compression": {
                "buffer": 0, "byteOffset": start, "byteLength": packed.len(), "byteStride": stride,
                "count": count, "mode": mode, "filter": filter,
            }});
        }
        model
    }

    /// The square with colours and a sparse change, as instances under a parent.
    pub fn instanced() -> Self {
        let mut model = Self::plain();
        let (json, instances) =
            (&mut model.json, json!({"attributes": {"TRANSLATION": 0, "SCALE": 0}}));
        json["scenes"] = json!([{"nodes": [0]}]);
        json["nodes"] = json!([
            {"children": [1], "rotation": [0, 0, 0, 1], "scale": [1, -1, 2], "translation": [0, 0, 9]},
            {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": instances},
             "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]},
        ]);
        json["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = 0.into();
        json["bufferViews"][0]["byteStride"] = 12.into();
        json["accessors"][0]["normalized"] = false.into();
        json["accessors"][0]["sparse"] = json!({
            "count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 0},
        });
        model
    }

    fn add_view(&mut self, bytes: &[u8]) -> usize {
        let views = self.json["bufferViews"].as_array_mut().expect("it is a list");
        views
            .push(json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()}));
        self.buffer.extend(bytes);
        views.len() - 1
    }

    /// As `a.gltf` and `a.bin`.
    pub fn gltf(&self) -> Files {
        Files::of("a.gltf", self.json.to_string()).and("a.bin", &self.buffer)
    }

    /// As `a.glb`.
    pub fn glb(mut self) -> Files {
        self.json["buffers"][0] = json!({});
        let chunk = |kind: &[u8], data: &[u8]| [&words(&[data.len() as u32]), kind, data].concat();
        let chunks =
            [chunk(b"JSON", self.json.to_string().as_bytes()), chunk(b"BIN\0", &self.buffer)]
                .concat();
        Files::of(
            "a.glb",
            [b"glTF".to_vec(), words(&[2, 12 + chunks.len() as u32]), chunks].concat(),
        )
    }
}

/// One for each way to store geometry.
pub fn samples() -> Vec<Files> {
    let mut inline = Model::plain();
    inline.json["buffers"][0]["uri"] = format!("data:;base64,{}", "A".repeat(96)).into();
    let models = [
        Model::plain(),
        Model::draco(0),
        Model::draco(1),
        Model::meshopt(),
        Model::instanced(),
        inline,
    ];
    models.iter().map(Model::gltf).chain([Model::plain().glb()]).collect()
}
