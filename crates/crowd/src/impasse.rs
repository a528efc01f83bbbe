//! What an agent does when it goes first, and those in its way cannot make room.
//!
//! Where two cannot pass, they are sent to a refuge behind it, and push it out before them: the swap of
//! Luna and Bekris (2011). Elsewhere it steps aside at random. If that fails too often, it gives up.

use glam::DVec3;
use roomway_geometry::Random;
use roomway_nav::Location;

use crate::{
    errands::{give_up, retry},
    id::Index,
    medium::Space,
    member::{Errand, Intent, Member},
    passage,
    roster::Part,
    surroundings::Surroundings,
};

/// The seconds for which an agent pushes in vain before it tries something else.
const PATIENCE: f64 = 1.0;
/// How many things it tries against those who are at rest.
const MOST_TRIES: u8 = 6;
/// Pushing a packed crowd in vain counts as so many seconds of pushing for each in it.
const PACKED: f64 = 2.0;
/// The most whom it sends to a refuge. More than that fill a room, not a passage.
const MOST_SENT: usize = 8;
/// Two goals are taken to be in one passage within so many times the distance at which the two touch.
const LONGEST_PASSAGE: f64 = 30.0;
/// Tries are counted afresh after so many seconds without one.
const RESPITE: f64 = 6.0;

/// Gives an errand to an agent that has just moved for its own sake, or to those whom it pushed, if it is time to.
#[inline]
pub fn resolve(
    members: &mut Part<'_, Member>,
    index: Index,
    pushed: &[Index],
    around: &Surroundings<'_>,
) {
    let member = &members[index];
    match member.errand {
        // Whoever is pushed out of a passage waits outside too, or it would be first to get back in.
        Some(errand @ Errand::MakeWay { asker, .. })
            if !member.intent.rests && pushed.len() <= MOST_SENT =>
        {
            for &other in pushed {
                if members[other].arrived
                    && members[other].errand.is_none()
                    && members[other].id != asker
                {
                    send(&mut members[other], errand);
                }
            }
        }
        None if !member.at_takeoff || member.progress.balked >= PATIENCE => {
            let must_swap =
                pushed.first().is_some_and(|&other| must_swap(member, &members[other], around));
            let is_resigned = !member.intent.pushes
                && member.intent.is_calm
                && member.progress.stalled >= PATIENCE;
            if must_swap || is_resigned || member.progress.balked >= PATIENCE {
                try_next(members, index, pushed, around);
            }
        }
        _ => {}
    }
}

/// Whether two have goals in a passage too narrow to pass in, and the pusher's lies behind the other's.
#[inline]
fn must_swap(pusher: &Member, other: &Member, around: &Surroundings<'_>) -> bool {
    let contact = pusher.size(around.cell) + other.size(around.cell);
    let [left, others_left] = [pusher, other].map(|one| one.course.left(one.location.at));
    let is_behind = other.arrived
        && other.errand.is_none()
        && other.way.dot(pusher.way) <= 0.0
        && left + others_left > 1.5 * contact
        && left < LONGEST_PASSAGE * contact;
    is_behind
        && pusher.intent.pushes
        && is_single_file(pusher, pusher.location, other.size(around.cell), around)
        && {
            let goal = around.space(pusher).and_then(|space| space.snap(pusher.goal));
            goal.is_some_and(|goal| is_single_file(pusher, goal, other.size(around.cell), around))
        }
}

/// Whether an agent has no room to pass another of some size.
fn is_single_file(member: &Member, at: Location, size: f64, around: &Surroundings<'_>) -> bool {
    matches!(around.space(member), Some(Space::Ground(ground, _)) if ground.gate(at, member.way, 2.2 * size).is_some())
}

#[cold]
fn try_next(
    members: &mut Part<'_, Member>,
    index: Index,
    pushed: &[Index],
    around: &Surroundings<'_>,
) {
    // Only those at rest can shut a way for good.
    let is_home = |other: &Member| other.intent.rests || other.is_home(other.size(around.cell));
    let is_final = pushed.iter().all(|&other| is_home(&members[other]));
    let (member, now) = (&mut members[index], around.now);
    let Intent { is_calm, pushes, .. } = member.intent;
    let progress = &mut member.progress;
    let is_packed = is_final && member.arrived && std::mem::take(&mut progress.balked) >= PATIENCE;
    let tries = if now > progress.trying_until { 0 } else { progress.tries };
    let counts = !pushed.is_empty() && is_final && (is_calm || !member.arrived);
    (progress.balked, progress.tries, progress.trying_until) =
        (0.0, tries + u8::from(counts), now + RESPITE);
    if progress.tries > MOST_TRIES || !pushes && is_calm {
        return give_up(member, around);
    } else if pushed.is_empty() {
        return;
    } else if is_packed {
        pushed.iter().chain([&index]).for_each(|&one| members[one].reclaimed += PACKED);
    }
    for &other in pushed {
        // It may have given up in a nook, from which no push gets it out.
        if matches!(members[other].errand, Some(Errand::GiveUp { gate: None, .. })) {
            retry(&mut members[other]);
        }
    }
    // Two who are wedged between walls part only if both back off.
    let is_wedged = members[index].has_asked_in_vain();
    if !send_to_refuge(members, index, pushed, around) || is_wedged {
        let member = &mut members[index];
        let mut random = Random::new(now.to_bits() ^ u64::from(member.id.slot));
        let across = member.way.cross(DVec3::Y).normalize_or(DVec3::X);
        let heading = (across * random.between(-2.0, 2.0) - member.way * 0.7).normalize();
        let until = now + random.between(1.5, 4.0) * member.size(around.cell) / member.agent.speed;
        member.errand = Some(Errand::Sidestep { heading, until });
    }
}

/// Tells whether the passage is too narrow to pass in, and has a refuge.
fn send_to_refuge(
    members: &mut Part<'_, Member>,
    index: Index,
    pushed: &[Index],
    around: &Surroundings<'_>,
) -> bool {
    let member = &members[index];
    let (size, others) = (member.size(around.cell), pushed.iter().map(|&other| &members[other]));
    let contact = size + others.clone().map(|other| other.size(around.cell)).fold(0.0, f64::max);
    let space = around.space(member).filter(|_| {
        pushed.len() <= MOST_SENT && is_single_file(member, member.location, contact - size, around)
    });
    let Some((refuge, length)) =
        space.and_then(|space| passage::refuge(&space, member.location, -member.way, contact))
    else {
        return false;
    };
    let speed = others.map(|other| other.agent.speed).fold(member.agent.speed, f64::min);
    let until =
        around.now + PATIENCE + 4.0 * (length + (pushed.len() + 3) as f64 * contact) / speed;
    let (asker, passed, rank) =
        (member.id, member.course.left(member.location.at) - size, member.rank - size);
    pushed.iter().for_each(|&other| {
        send(&mut members[other], Errand::MakeWay { refuge, asker, passed, rank, until })
    });
    (members[index].progress.trying_until, members[index].made_way) = (until + RESPITE, true);
    true
}

fn send(member: &mut Member, errand: Errand) {
    (member.errand, member.planned, member.made_way) = (Some(errand), None, true);
}
