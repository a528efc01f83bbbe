//! One primitive's vertices and triangles, in its mesh's own space.

use super::{
    accessor,
    buffers::Buffers,
    document::{Document, Primitive, item},
    draco, require_room,
};
use crate::mesh::{
    read::{
        polygon::{fan, strip},
        scalar::to_index,
    },
    srgb,
};

const POINTS: u32 = 0;
const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

#[derive(Default)]
pub(super) struct Shape {
    /// Single precision loses nothing here: glTF stores no more, and only nodes add large offsets.
    pub positions: Vec<[f32; 3]>,
    pub colours: Vec<[u8; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Primitive {
    pub fn has_points(&self) -> bool {
        self.mode == Some(POINTS)
    }

    pub fn has_triangles(&self) -> bool {
        matches!(self.mode, None | Some(TRIANGLES | STRIP | FAN))
    }

    /// The vertices and triangles, as the JSON states them.
    pub fn announced_size(&self, document: &Document) -> Result<[usize; 2], String> {
        let count = |index: Option<usize>| {
            index
                .map(|index| item(&document.accessors, index, "accessor").map(|found| found.count))
                .transpose()
        };
        let vertices = count(self.attributes.position)?.unwrap_or(0);
        let corners = count(self.indices)?.unwrap_or(vertices);
        let triangles = match self.mode {
            Some(POINTS) => 0,
            Some(STRIP | FAN) => corners,
            _ => corners / 3,
        };
        Ok([vertices, triangles])
    }
}

pub(super) fn decode(primitive: &Primitive, buffers: &mut Buffers) -> Result<Shape, String> {
    let shape = match &primitive.extensions.draco {
        Some(compression) => draco::decode(primitive, compression, buffers)?,
        None => decode_plain(primitive, buffers)?,
    };
    let count = shape.positions.len();
    if shape.triangles.as_flattened().iter().any(|&index| index as usize >= count) {
        return Err(format!(
            "the file is damaged: an index is beyond a primitive's {count} vertices"
        ));
    }
    Ok(shape)
}

fn decode_plain(primitive: &Primitive, buffers: &mut Buffers) -> Result<Shape, String> {
    let mut shape = Shape::default();
    if let Some(index) = primitive.attributes.position {
        shape.positions = accessor::read(buffers, index, |at: [f64; 3]| at.map(|at| at as f32))?;
    }
    let (accessors, count) = (&buffers.document.accessors, shape.positions.len());
    let fits = |&index: &usize| accessors.get(index).is_some_and(|found| found.count == count);
    if let Some(index) = primitive.attributes.colour.filter(fits) {
        // Colours are a nicety, so a fault in them does not cost the geometry.
        let colours = accessor::read(buffers, index, |rgb: [f64; 3]| rgb.map(srgb::from_linear));
        shape.colours = colours.unwrap_or_default();
    }
    if primitive.has_points() {
        return Ok(shape);
    }
    let [_, triangles] = primitive.announced_size(buffers.document)?;
    // The corners, and the triangles that are made of them.
    require_room(triangles, 2 * size_of::<[u32; 3]>())?;
    let corners = match primitive.indices {
        Some(index) => accessor::read(buffers, index, |[i]| to_index(i).unwrap_or(u32::MAX))?,
        None => (0..shape.positions.len() as u32).collect(),
    };
    shape.triangles = match primitive.mode {
        Some(STRIP) => strip(&corners).collect(),
        Some(FAN) => fan(&corners).collect(),
        _ => corners.as_chunks().0.to_vec(),
    };
    Ok(shape)
}
