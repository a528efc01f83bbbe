//! Bodies, queries and their answers.

use std::ffi::c_char;

use roomway::{Body, LinkStep, Path, PlaceQuery, Query, Reason, ReasonKind, Route};

use crate::{
    map::{self, RwMap},
    memory::{Buffer, optional, output},
    sized::{check_unset, fill_sized, sized},
    status::{Result, RwStatus, guard},
    values::{Defaults, RwLinkKind, RwVec3, algorithm, flags},
};

/// The body is a sphere that flies, of which only the radius counts.
pub const RW_BODY_FLY: u32 = 1;
/// A blocked route comes with a path that gets as near to the goal as it can.
pub const RW_QUERY_PARTIAL: u32 = 1;
/// No search is spent on why a goal cannot be reached.
pub const RW_QUERY_UNEXPLAINED: u32 = 2;

/// An upright cylinder that walks, or a sphere that flies.
#[repr(C)]
pub struct RwBody {
    /// `sizeof(RwBody)`.
    pub size: u32,
    /// `RW_BODY_` flags.
    pub flags: u32,
    /// The distance kept from obstacles and edges; by default 0.2.
    pub radius: f64,
    /// The headroom needed; by default 1.7.
    pub height: f64,
    /// The highest step; by default 0.15 of the height.
    pub climb: f64,
    /// The steepest ground, in degrees; by default 45.
    pub slope: f64,
    /// The greatest rise that it jumps.
    pub jump: f64,
    /// The widest gap that it jumps; by default the same as `jump`.
    pub leap: f64,
    /// The greatest height that it drops from.
    pub drop: f64,
}

/// Two points, and how to plan between them.
#[repr(C)]
pub struct RwQuery {
    /// `sizeof(RwQuery)`.
    pub size: u32,
    /// `RW_QUERY_` flags.
    pub flags: u32,
    /// The start.
    pub from: RwVec3,
    /// The goal.
    pub to: RwVec3,
    /// How far sideways an end may move to where the body fits; by default 0.25 or so.
    pub snap: f64,
    /// Makes ground beside a wall `1 + wall_cost` times as dear.
    pub wall_cost: f64,
    /// Gives up after so many expansions; by default never.
    pub budget: u64,
    /// An `RwAlgorithm`.
    pub algorithm: u32,
    /// Must be zero.
    pub reserved: u32,
}

/// What stops a body. Later versions may add values.
#[repr(C)]
pub enum RwReason {
    /// Nothing: the path reaches the goal.
    None,
    /// An end has no place near it where the body fits.
    OffMap,
    /// The search used up its budget.
    OutOfBudget,
    /// The goal cannot be reached, and the query did not ask why.
    Unexplained,
    /// A gap is narrower than the body.
    TooNarrow,
    /// There is too little headroom.
    TooLow,
    /// A step is higher than the body climbs.
    StepTooHigh,
    /// The ground is too steep. Sizes are in degrees.
    TooSteep,
    /// Only ground that the scan did not see could join the ends.
    Unscanned,
    /// No ground joins the ends, for any body.
    Disconnected,
}

/// A part of a path that follows a link.
#[repr(C)]
pub struct RwLinkStep {
    /// How the body gets along it.
    pub kind: RwLinkKind,
    /// The index of the point at which it leaves the surface.
    pub from: u32,
    /// The index of the point at which it is back.
    pub to: u32,
}

/// The caller's buffers for a path, and the answer that `rw_map_find` sets.
#[repr(C)]
#[allow(missing_docs)]
pub struct RwRoute {
    /// `sizeof(RwRoute)`.
    pub size: u32,
    /// An `RwReason`.
    pub reason: u32,
    /// Where the feet go, or a flier's centre.
    pub points: *mut RwVec3,
    pub point_capacity: usize,
    pub links: *mut RwLinkStep,
    pub link_capacity: usize,
    /// `sizeof(RwLinkStep)`, if there is room for any links.
    pub link_stride: usize,
    /// At least two, or none if there is no path, whole or partial.
    pub point_count: usize,
    pub link_count: usize,
    /// The path's length, rises and falls included.
    pub length: f64,
    /// The obstacle, the ground to scan next, or the end that is off the map; else NaN.
    pub at: RwVec3,
    /// The size of the gap, headroom, step or slope; else NaN.
    pub measured: f64,
    /// The size at which the body would pass; else NaN.
    pub needed: f64,
    /// The reason as a sentence; else empty.
    pub message: [c_char; 256],
}

pub(crate) unsafe fn read_body(given: *const RwBody) -> Result<Body> {
    let given = unsafe { sized("body", given) }?;
    let [flies] = flags("body", given.flags, [RW_BODY_FLY])?;
    let body = if flies { Body::flyer() } else { Body::walker() }
        .unless_zero(given.radius, Body::radius)
        .unless_zero(given.height, Body::height)
        .unless_zero(given.climb, Body::climb)
        .unless_zero(given.slope, Body::slope)
        .unless_zero(given.jump, Body::jump)
        .unless_zero(given.leap, Body::leap)
        .unless_zero(given.drop, Body::drop);
    body.validate()?;
    Ok(body)
}

unsafe fn read_query(given: *const RwQuery) -> Result<Query> {
    let given = unsafe { sized("query", given) }?;
    check_unset("query", &[given.reserved])?;
    let [partial, unexplained] =
        flags("query", given.flags, [RW_QUERY_PARTIAL, RW_QUERY_UNEXPLAINED])?;
    let query = Query::new(given.from.into(), given.to.into())
        .algorithm(algorithm(given.algorithm)?)
        .partial(partial)
        .explain(!unexplained)
        .unless_zero(given.wall_cost, Query::wall_cost)
        .unless_zero(given.snap, Query::snap);
    Ok(if given.budget == 0 { query } else { query.budget(given.budget) })
}

impl RwRoute {
    unsafe fn fill(&mut self, route: &Route) -> Result {
        let points = unsafe { Buffer::new("points", self.points, self.point_capacity) }?;
        let links =
            unsafe { Buffer::strided("links", self.links, self.link_capacity, self.link_stride) }?;
        self.explain(route.blocked());
        let path = route.found().or_else(|| route.blocked()?.partial());
        self.length = path.map_or(0.0, Path::length);
        let corners = path.map_or(&[][..], Path::points).iter().map(|&at| at.into());
        let steps = path.map_or(&[][..], Path::links).iter().map(|step: &LinkStep| RwLinkStep {
            kind: step.kind.into(),
            from: step.from_index as u32,
            to: step.to_index as u32,
        });
        points.fill(corners, &mut self.point_count).and(links.fill(steps, &mut self.link_count))
    }

    fn explain(&mut self, reason: Option<&Reason>) {
        self.reason = match reason.map(Reason::kind) {
            None => RwReason::None,
            Some(ReasonKind::OffMap) => RwReason::OffMap,
            Some(ReasonKind::OutOfBudget) => RwReason::OutOfBudget,
            Some(ReasonKind::TooNarrow) => RwReason::TooNarrow,
            Some(ReasonKind::TooLow) => RwReason::TooLow,
            Some(ReasonKind::StepTooHigh) => RwReason::StepTooHigh,
            Some(ReasonKind::TooSteep) => RwReason::TooSteep,
            Some(ReasonKind::Unscanned) => RwReason::Unscanned,
            Some(ReasonKind::Disconnected) => RwReason::Disconnected,
            Some(_) => RwReason::Unexplained,
        } as u32;
        self.at = reason.and_then(Reason::at).unwrap_or([f64::NAN; 3]).into();
        self.measured = reason.and_then(Reason::measured).unwrap_or(f64::NAN);
        self.needed = reason.and_then(Reason::needed).unwrap_or(f64::NAN);

        let sentence = reason.map(Reason::to_string).unwrap_or_default();
        let kept = sentence.bytes().take(self.message.len() - 1).chain([0]);
        self.message.iter_mut().zip(kept).for_each(|(place, byte)| *place = byte as c_char);
    }
}

/// The best route for a body, or the reason why there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_map_find(
    map: *const RwMap,
    body: *const RwBody,
    query: *const RwQuery,
    route: *mut RwRoute,
) -> RwStatus {
    guard(|| unsafe {
        fill_sized("route", route, |route| {
            route.fill(&map::get(map)?.find(&read_body(body)?, &read_query(query)?)?)
        })
    })
}

/// The middle of the nearest cell, at most `distance` from a point, on which a body can stand; else
/// `RW_STATUS_OFF_MAP`. Unless `reachable_from` is null, the body must be able to get there from it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_map_nearest(
    map: *const RwMap,
    body: *const RwBody,
    point: RwVec3,
    distance: f64,
    reachable_from: *const RwVec3,
    nearest: *mut RwVec3,
) -> RwStatus {
    guard(|| unsafe {
        let (nearest, point) = (output("nearest", nearest)?, point.into());
        let mut query = PlaceQuery::near(point).between(0.0, distance);
        if let Some(start) = optional("reachable_from", reachable_from)? {
            query = query.reachable_from(start.into());
        }
        let place = map::get(map)?.navigator(&read_body(body)?)?.place(&query)?;
        let none = || format!("there is no place for the body within {distance} m of {point:?}");
        nearest.write(place.ok_or_else(|| RwStatus::OffMap.because(none()))?.into());
        Ok(())
    })
}
