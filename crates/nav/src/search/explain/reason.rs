//! From the shortfalls on the way, the furniture under an end, or the first unseen ground, to a reason.

use glam::DVec3;
use roomway_schema::ReasonKind;

use super::{
    bottleneck, perch, ramp,
    shortfall::{Judge, Lack, Shortfall},
    unseen,
};
use crate::{
    bake::Terrain,
    model::{Links, Reason, Snap, SurfacePoint, snap},
};

/// Falling short by more than this share means going over the furniture or along the top of a wall.
/// If unseen ground could join the ends instead, that is the better advice.
const FAR_FETCHED: f32 = 0.5;

/// Why a body cannot get from one place to another, on foot or by its links.
pub fn between(terrain: &Terrain, links: Option<&Links>, [from, to]: [Snap; 2]) -> Reason {
    let (surface, spans) = (terrain.surface(), [from.point.span, to.point.span]);
    let judges = [false, true].map(|backward| Judge::new(terrain, spans, backward));
    let found = bottleneck::find(&judges, links, terrain.regions(), spans);
    let worst = found.map(|[worst, _]| (worst, judges[0].measure(worst)));

    let reached =
        links.map_or_else(|| vec![from.island], |links| links.islands_from(from.island).to_vec());
    let step = |only_furniture: bool| {
        let ways = [
            (&reached[..], to.island, judges[0].rise),
            (&[to.island], from.island, judges[0].fall),
        ];
        ways.into_iter().find_map(|(below, top, limit)| {
            let is_wanted = !only_furniture || perch::is_small(terrain, top);
            let (at, rise, side) = is_wanted.then(|| perch::least_step(terrain, below, top))??;
            if let Some(slope) = ramp::slope(surface, side) {
                return Some(judges[0].too_steep(side, slope));
            }
            let sizes = Some([rise * terrain.unit(), limit]).filter(|[rise, limit]| rise > limit);
            sizes.map(|_| Reason {
                sizes,
                ..Reason::new(ReasonKind::StepTooHigh, Some(terrain.outward(at)))
            })
        })
    };
    // A gap on the floor, or a ramp, is a way in its own right, however narrow or steep.
    let is_way = |(worst, reason): &(Shortfall, Reason)| {
        let rise =
            |end: Snap| (surface.solid(end.point.span).top - surface.solid(worst.span).top).abs();
        match worst.lack {
            Lack::Width => rise(from).min(rise(to)) <= surface.gait.climb,
            _ => reason.kind == ReasonKind::TooSteep && ramp::slope(surface, worst.span).is_some(),
        }
    };
    let is_plain = |(worst, reason): &(Shortfall, Reason)| {
        let is_on_the_floor = (surface.solid(worst.span).top - surface.solid(spans[0]).top).abs()
            <= surface.gait.climb;
        worst.share <= FAR_FETCHED
            && (reason.kind == ReasonKind::TooLow && is_on_the_floor || !terrain.columns.scanned)
    };
    if !worst.as_ref().is_some_and(|worst| is_way(worst) || is_plain(worst))
        && let Some(step) = step(true)
    {
        return step;
    }
    let goal = surface.position(to.point);
    if terrain.columns.scanned
        && worst.as_ref().is_none_or(|worst| worst.0.share > FAR_FETCHED && !is_way(worst))
    {
        // Where nothing else helps, the unseen ground may even be a flight of stairs.
        let tolerance = surface.gait.climb;
        if let Some(at) =
            unseen::first_on_the_way(terrain, from.point, (goal, tolerance), worst.is_none())
        {
            return Reason::new(ReasonKind::Unscanned, Some(terrain.outward(at)));
        }
    }
    match worst.zip(found) {
        Some(((_, worst), [_, first])) => worst.after(&judges[0].measure(first)),
        None => step(false).unwrap_or_else(|| {
            Reason::new(ReasonKind::Disconnected, nearest_reachable(terrain, from.point, goal))
        }),
    }
}

/// Where to scan next, to get from a point to one on unseen ground; nothing if no scan would help.
pub fn toward_unseen(terrain: &Terrain, from: SurfacePoint, to: DVec3) -> Option<Reason> {
    let at = unseen::first_on_the_way(
        terrain,
        from,
        (to, terrain.snap_limits(None).vertical as i32),
        true,
    )?;
    Some(Reason::new(ReasonKind::Unscanned, Some(terrain.outward(at))))
}

fn nearest_reachable(terrain: &Terrain, from: SurfacePoint, goal: DVec3) -> Option<[f64; 3]> {
    let (surface, regions) = (terrain.surface(), terrain.regions());
    let nearest = snap::nearest_on_island(surface, regions, regions.island(from.span)?, goal)?;
    Some(terrain.outward(surface.position(nearest)))
}
