//! The `MESH` section.

use roomway_geometry::Mesh;

use super::{
    Chunk,
    bytes::{Reader, Result, Writer, require},
};

pub fn write(out: &mut Writer<'_, '_>, chunks: &[Chunk]) {
    out.put(chunks.len() as u32);
    for (id, mesh) in chunks {
        out.put(*id);
        out.all(mesh.origin);
        out.all(
            [mesh.positions.len(), mesh.colours.len(), mesh.triangles.len()]
                .map(|count| count as u32),
        );
        out.all(mesh.positions.iter().flatten().copied());
        out.bytes(mesh.colours.as_flattened());
        out.all(mesh.triangles.iter().flatten().copied());
    }
}

pub fn read(from: &mut Reader<'_, '_>) -> Result<Vec<Chunk>> {
    let count = from.take()?;
    let mut last = None;
    from.list(count, |from| {
        let (id, origin, [positions, colours, triangles]) =
            (from.take()?, from.array()?, from.array()?);
        require(last.replace(id) < Some(id), "the chunks are out of order")?;
        require(origin.iter().all(|at: &f64| at.is_finite()), "an origin is not finite")?;
        require(colours == 0 || colours == positions, "colours and positions differ in number")?;
        let mesh = Mesh {
            origin,
            positions: from.list(positions, Reader::array)?,
            colours: from.list(colours, Reader::array)?,
            triangles: from.list(triangles, Reader::array)?,
        };
        require(
            mesh.positions.as_flattened().iter().all(|at| at.is_finite()),
            "a position is not finite",
        )?;
        require(
            mesh.triangles.as_flattened().iter().all(|&index| index < positions),
            "an index is out of range",
        )?;
        Ok((id, mesh.into()))
    })
}
