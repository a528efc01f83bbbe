//! Walkable surfaces and the planners that search them.
//!
//! A [`World`] holds columns. For a [`Body`] it derives a [`Navigator`], which answers queries.
//! This crate is internal: programs depend on `roomway`.

mod areas;
mod batch;
mod body;
mod crowd;
mod error;
mod explain;
mod flat;
mod flight;
mod grid;
mod ground;
mod lazy;
mod links;
mod lists;
mod navigator;
mod navmesh;
mod pages;
mod passage;
mod placement;
mod planner;
mod polygons;
mod prefetch;
mod probes;
mod profile;
mod query;
mod recycled;
mod regions;
mod roadmap;
mod rounding;
mod route;
mod search;
mod sets;
mod snap;
mod spare;
mod surface;
mod world;

pub use areas::{AreaId, AreaRules, paint};
pub use batch::{prepare_all, typical_ends};
pub use body::Body;
pub use crowd::{
    Agent, AgentEvent, AgentEventKind, AgentId, AgentState, AgentStatus, Crowd, CrowdError, Venue,
    plan_count,
};
pub use error::{QueryError, unusable};
pub use flat::FlatMesh;
pub use flight::public::*;
pub use grid::public::*;
pub use ground::{Ground, Patch};
pub use links::{LinkKind, LinkStep, MarkedLink};
pub use navigator::Navigator;
pub use placement::PlaceQuery;
pub use probes::RayEnd;
pub use query::{Algorithm, Query};
pub use roadmap::public::*;
pub use route::{Guarantee, Path, Reason, ReasonKind, Route};
pub use search::Search;
pub use world::World;
