//! Why there is no route: the place, the kind, and the measured and needed size.
//!
//! The surface has already dropped what its body cannot use, so the answer comes from the columns:
//! among all routes with the body's limits relaxed, the one whose worst shortfall is least.

mod bottleneck;
mod gap;
mod perch;
mod ramp;
pub mod reason;
mod shortfall;
mod unseen;

pub use unseen::is_unseen;
