//! Files of triangles or points.

mod read;
mod srgb;
mod write;

pub(crate) use read::buffer_files;
pub(crate) use read::is_mesh_extension;
pub use read::{LoadedMesh, read_mesh};
pub use write::{check_mesh_path, write_mesh};
