//! What Roomway's tests share: real data, simulated scans, and recordings on disk.

mod bag;
mod data;
mod oracle;
#[cfg(feature = "peer")]
pub mod peer;
mod recording;
mod scan;
mod trial;

pub use bag::Bag;
pub use data::data;
pub use oracle::Oracle;
pub use recording::{colour_png, depth_png, grey_png, write_recording};
pub use roomway_testkit_macros::data_test;
pub use scan::{Placed, Placement, mesh_of};
pub use trial::{Trial, seeds, trials, trials_and};
