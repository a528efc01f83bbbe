//! Accessors as plain numbers: strided, quantized or sparse.

use super::{
    buffers::Buffers,
    document::{Accessor, Sparse, item},
    require_room,
};
use crate::mesh::read::scalar::{Scalar, to_index};

/// The most elements of an accessor that is zeros but for its sparse values. No data backs them.
const MAX_UNBACKED: usize = 1 << 20;

/// glTF allows 252. A wider stride would make each of many small accessors read a whole buffer.
const MAX_STRIDE: usize = 1024;

/// Evenly spaced elements.
struct Elements {
    bytes: Vec<u8>,
    stride: usize,
    scalar: Scalar,
}

/// The first `N` components of each element, each as `convert` makes it.
pub(super) fn read<const N: usize, T: Clone>(
    buffers: &mut Buffers,
    index: usize,
    convert: impl Fn([f64; N]) -> T,
) -> Result<Vec<T>, String> {
    let accessor = item(&buffers.document.accessors, index, "accessor")?;
    let width = match accessor.shape.as_str() {
        "SCALAR" if N == 1 => 1,
        "VEC3" if N == 3 => 3,
        "VEC4" if N >= 3 => 4,
        _ => return Err(format!("accessor {index} does not hold {N} numbers an element")),
    };
    let (scalar, count) = (scalar(accessor.component_type)?, accessor.count);
    let convert = |element: [f64; N]| convert(element.map(|value| accessor.scale(value)));
    let mut values = match accessor.buffer_view {
        Some(view) => {
            let elements =
                Elements::read(buffers, [view, accessor.byte_offset], scalar, [count, width])?;
            require_room(count, size_of::<T>())?;
            elements.iter().map(convert).collect()
        }
        None if count <= MAX_UNBACKED => vec![convert([0.0; N]); count],
        None => return Err(format!("accessor {index} announces {count} elements and has no data")),
    };
    if let Some(Sparse { count, indices, values: changes }) = &accessor.sparse {
        if *count > accessor.count {
            return Err(format!("sparse accessor {index} has more values than elements"));
        }
        let index_type = self::scalar(indices.component_type)?;
        let places = Elements::read(
            buffers,
            [indices.buffer_view, indices.byte_offset],
            index_type,
            [*count, 1],
        )?;
        let changes = Elements::read(
            buffers,
            [changes.buffer_view, changes.byte_offset],
            scalar,
            [*count, width],
        )?;
        for ([place], change) in places.iter().zip(changes.iter()) {
            let value = to_index(place).and_then(|place| values.get_mut(place as usize));
            *value.ok_or_else(|| format!("sparse accessor {index} has no element {place}"))? =
                convert(change);
        }
    }
    Ok(values)
}

impl Accessor {
    /// A stored component as the number that it stands for.
    pub fn scale(&self, value: f64) -> f64 {
        let greatest = match scalar(self.component_type) {
            _ if !self.normalized => return value,
            Ok(Scalar::I8) => 127.0,
            Ok(Scalar::U8) => 255.0,
            Ok(Scalar::I16) => 32767.0,
            Ok(Scalar::U16) => 65535.0,
            _ => return value,
        };
        (value / greatest).max(-1.0)
    }
}

fn scalar(component_type: u32) -> Result<Scalar, String> {
    Ok(match component_type {
        5120 => Scalar::I8,
        5121 => Scalar::U8,
        5122 => Scalar::I16,
        5123 => Scalar::U16,
        5125 => Scalar::U32,
        5126 => Scalar::F32,
        _ => return Err(format!("{component_type} is not a glTF component type")),
    })
}

impl Elements {
    fn read(
        buffers: &mut Buffers,
        [view, offset]: [usize; 2],
        scalar: Scalar,
        [count, width]: [usize; 2],
    ) -> Result<Self, String> {
        let size = scalar.size() * width;
        let stride = item(&buffers.document.buffer_views, view, "buffer view")?.byte_stride;
        let stride = stride.filter(|&stride| stride != 0).unwrap_or(size);
        if !(size..=MAX_STRIDE).contains(&stride) {
            return Err(format!(
                "buffer view {view} has a stride of {stride} for elements of {size} bytes"
            ));
        }
        let length =
            count.checked_sub(1).map_or(0, |gaps| gaps.saturating_mul(stride).saturating_add(size));
        Ok(Self { bytes: buffers.read(view, offset, length)?, stride, scalar })
    }

    fn iter<const N: usize>(&self) -> impl Iterator<Item = [f64; N]> {
        let component =
            |element: &[u8], i: usize| self.scalar.read(&element[i * self.scalar.size()..]);
        self.bytes
            .chunks(self.stride)
            .map(move |element| std::array::from_fn(|i| component(element, i)))
    }
}
