//! Primitives compressed with `KHR_draco_mesh_compression`.

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointCloud, PointCloudDecoder};

use super::{
    buffers::Buffers,
    document::{Draco, Primitive, item},
    primitive::Shape,
    require_room,
};
use crate::mesh::{read::MAX_DECOMPRESSED, srgb};

/// The byte of a Draco header that is 0 for a point cloud.
const GEOMETRY_TYPE: usize = 7;

/// The most bytes of all the attributes of one vertex.
const MAX_VERTEX: u64 = 1024;

/// About the most memory that decoding takes for a vertex or a triangle, in bytes.
const WORK: usize = 128;

pub(super) fn decode(
    primitive: &Primitive,
    draco: &Draco,
    buffers: &mut Buffers,
) -> Result<Shape, String> {
    let document = buffers.document;
    let length = item(&document.buffer_views, draco.buffer_view, "buffer view")?.byte_length;
    let bytes = buffers.read(draco.buffer_view, 0, length)?;
    // Encoders merge and split vertices, so the JSON's counts, which are within the limits, are
    // only near the stream's. No stream has more than three vertices a triangle.
    let [vertices, triangles] = primitive.announced_size(document)?.map(|count| count as u64);
    let most = vertices.max(3 * triangles);
    require_room((vertices + triangles) as usize, WORK)?;
    let limits = DecodeLimits::default()
        .with_max_points(most)
        .with_max_faces(most)
        .with_max_decoded_bytes((most * MAX_VERTEX).min(MAX_DECOMPRESSED as u64));
    let (cloud, triangles) = decompress(&bytes, limits)
        .map_err(|error| format!("its Draco data is damaged: {error}"))?;
    let values = |id: Option<usize>, accessor: Option<usize>| {
        let attribute = cloud.attribute_by_unique_id(id?.try_into().ok()?)?;
        let accessor =
            document.accessors.get(accessor?).filter(|_| attribute.num_components() >= 3)?;
        let values = attribute.read_f32s(cloud.num_points(), 3);
        let scale = |value: f32| accessor.scale(value.into()) as f32;
        Some(
            values
                .as_chunks()
                .0
                .iter()
                .map(|value: &[f32; 3]| value.map(scale))
                .collect::<Vec<_>>(),
        )
    };
    let positions = values(draco.attributes.position, primitive.attributes.position);
    let positions = positions.ok_or("its Draco data has no positions")?;
    let colours = values(draco.attributes.colour, primitive.attributes.colour).unwrap_or_default();
    let colours = colours.iter().map(|rgb| rgb.map(|level| srgb::from_linear(level.into())));
    Ok(Shape { positions, colours: colours.collect(), triangles })
}

fn decompress(
    bytes: &[u8],
    limits: DecodeLimits,
) -> Result<(PointCloud, Vec<[u32; 3]>), draco_core::DracoError> {
    let mut stream = DecoderBuffer::new(bytes).with_limits(limits);
    if bytes.get(GEOMETRY_TYPE) == Some(&0) {
        let mut cloud = PointCloud::new();
        PointCloudDecoder::new().decode(&mut stream, &mut cloud)?;
        return Ok((cloud, Vec::new()));
    }
    let mut mesh = Mesh::new();
    MeshDecoder::new().decode(&mut stream, &mut mesh)?;
    let triangles = mesh.faces().iter().map(|face| face.map(|corner| corner.0)).collect();
    Ok((mesh.into_point_cloud(), triangles))
}
