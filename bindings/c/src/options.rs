//! The settings of a map.

use std::ffi::c_char;

use roomway::{Axis, Options, Up};

use crate::{
    memory::text,
    sized::{check_unset, sized},
    status::Result,
    values::{Defaults, choose, flags},
};

/// Repairs meshes and chunks as a scan: fills small holes and drops specks.
pub const RW_OPTIONS_SCANNED: u32 = 1;

/// Which way is up.
#[repr(C)]
#[allow(missing_docs)]
pub enum RwUp {
    /// What the format defines; else Y for meshes and live maps, and automatic for scans.
    Default,
    /// Found from the floors and walls.
    Auto,
    X,
    Y,
    Z,
    NegX,
    NegY,
    NegZ,
}

/// How a map is built. A null pointer to these selects every default.
#[repr(C)]
pub struct RwOptions {
    /// `sizeof(RwOptions)`.
    pub size: u32,
    /// `RW_OPTIONS_` flags.
    pub flags: u32,
    /// Links and area types, as the JSON of a markup file; or null.
    pub markup: *const c_char,
    /// The side of a cell; by default 0.05, or coarser for a large level.
    pub cell: f64,
    /// The side of a voxel in fusion; by default the cell's.
    pub voxel: f64,
    /// The greatest depth that adds a surface; by default 4.
    pub max_depth: f64,
    /// The metres in one unit of a mesh or a file.
    pub unit: f64,
    /// An `RwUp`.
    pub up: u32,
    /// Must be zero.
    pub reserved: u32,
}

pub(crate) unsafe fn read(given: *const RwOptions) -> Result<Options> {
    if given.is_null() {
        return Ok(Options::new());
    }
    let given = unsafe { sized("options", given) }?;
    check_unset("options", &[given.reserved])?;
    let [scanned] = flags("options", given.flags, [RW_OPTIONS_SCANNED])?;
    let mut options = Options::new()
        .scanned(scanned)
        .unless_zero(given.cell, Options::cell)
        .unless_zero(given.voxel, Options::voxel)
        .unless_zero(given.max_depth, Options::max_depth)
        .unless_zero(given.unit, Options::unit);
    let [x, y, z, neg_x, neg_y, neg_z] =
        [Axis::X, Axis::Y, Axis::Z, Axis::NegX, Axis::NegY, Axis::NegZ].map(Up::Axis).map(Some);
    let in_order = [None, Some(Up::Auto), x, y, z, neg_x, neg_y, neg_z];
    if let Some(up) = choose("RwUp", given.up, &in_order)? {
        options = options.up(up);
    }
    if !given.markup.is_null() {
        options = options.markup(unsafe { text("markup", given.markup) }?.parse()?);
    }
    Ok(options)
}
