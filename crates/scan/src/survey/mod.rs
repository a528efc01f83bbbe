//! A look at an input before it is built: which way is up, and whether the settings make sense.

mod boxed;
mod convention;
mod depth;
mod footprints;
mod furniture;
mod gravity;
mod lintels;
mod reading;
mod shape;
mod stance;
mod thumbnail;

pub use convention::{check_convention, choose_pairs, conflict};
pub use depth::DepthCounts;
pub use gravity::{find_up, refine_up};
pub(crate) use gravity::{least_direction, outer};
pub use reading::{Reading, Rival, Stated, axis_of};
pub use shape::Shape;
pub use thumbnail::Thumbnail;
