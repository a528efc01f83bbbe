//! What an agent means to do in a step: where it heads, how fast, and with what rank.

use glam::{DVec2, DVec3};

use crate::{
    avoidance::{Prospect, right_of},
    course::THERE,
    errands,
    etiquette::{Duty, Outlook},
    huddle::{Approach, Huddle},
    id::Index,
    medium::Space,
    member::{Errand, Glance, Intent, Member},
    neighbours::Neighbour,
    progress::{LAST, LATE, LATER, SENIORITY, URGENT},
    surroundings::Surroundings,
};

/// The lengths below are multiples of an agent's size. How far ahead it avoids others; and how near to its
/// goal it keeps no lane.
const AHEAD: f64 = 8.0;
const HOMING: f64 = 6.0;
/// What it leaves between itself and those who go before it, once it has been held up for a second.
const SLACK: f64 = 0.6;
/// One that has arrived pushes its way back once it has been moved farther than this. That grows while it pushes
/// others who have arrived, so those whose goals are too close come to rest.
const DISPLACED: f64 = 3.0;
/// The seconds of such pushing after which it no longer tries to get back through a door.
const RECLAIMING: f64 = 10.0;
/// The seconds for which it is held up before it stops swerving, and goes straight.
const PRESSING: f64 = 2.0;

/// Sets the agent's intent, its wish, its way and its rank. It stops `short` of its goal, and may have a `leader`.
#[inline]
pub fn form(
    member: &mut Member,
    space: &Space<'_>,
    around: &Surroundings<'_>,
    (short, leader): (f64, Index),
    neighbours: &[Neighbour],
) {
    let (location, size, seconds) = (member.location, member.size(around.cell), around.seconds);
    let presences = &around.grid.presences;
    let short = if member.complete && member.errand.is_none() { short } else { 0.0 };
    let left = member.course.left(location.at) - short;
    let way = member.course.stride(location.at, size / 8.0, size).0.normalize_or_zero();
    let mut outlook = Outlook {
        space,
        location,
        own: &presences[member.index],
        way,
        size,
        neighbours,
        presences,
    };
    // Nobody settles in a doorway, or outside it.
    let intrudes = member.narrows.is_some_and(|narrows| narrows.opens);
    let is_swept = member.arrived
        && (left + short > member.berth + (DISPLACED + member.reclaimed / 2.0) * size
            || !member.is_home(size));
    if is_swept {
        member.huddle = Huddle::rejoining();
    }
    let is_displaced =
        is_swept || member.made_way && left > THERE || intrudes && member.reclaimed < RECLAIMING;
    let approach = match member.errand {
        Some(errand) => errands::approach(errand, left, &outlook, around.now),
        None if intrudes && left > THERE => Approach::Onward,
        None => member.huddle.approach(left, &outlook, &member.progress, member.manner, seconds),
    };
    outlook.way = match approach {
        Approach::Onward => way,
        Approach::Skirt(direction) => direction,
        Approach::Rest => DVec3::ZERO,
    };
    let rests = approach == Approach::Rest;
    member.intent = Intent {
        velocity: DVec3::ZERO,
        most: (member.velocity.length() + member.agent.gain() * seconds).min(member.agent.speed),
        along: None,
        short,
        rests,
        pushes: !member.arrived || is_displaced || member.errand.is_some(),
        intrudes,
        is_calm: !rests
            && member.progress.is_held_up() | member.arrived
            && neighbours.iter().all(|it| it.heedless || presences[it.index].rank > LATE / 2.0),
        is_jostled: !member.contacts.is_empty(),
    };
    let leads = rank(member, &outlook, left, around.now);
    let duty = outlook.duty().map(|duty| duty.after(member.progress.stalled));
    (member.wish, member.way) =
        (DVec3::ZERO, if duty.is_some() { DVec3::ZERO } else { outlook.way });
    match (duty, approach) {
        (Some(Duty::StepAside(direction)), _) | (None, Approach::Skirt(direction)) => {
            member.turn(direction, seconds);
            member.wish = direction * member.intent.most.min(size / seconds);
            member.rank = if duty.is_some() { URGENT } else { member.rank };
            member.intent.velocity = member.wish;
        }
        (None, Approach::Onward) => {
            let passed = stride(member, way, left, around);
            if member.glance.is_fresh {
                swerve(member, &outlook, left, (leader, leads), around.now);
            }
            member.intent.velocity = steered(member, &outlook, leads);
            member.intent.along = (member.intent.velocity == member.wish).then_some(passed);
        }
        _ => {}
    }
}

/// Sets the rank, and tells whether that is better than any which the agent's stream has.
#[inline]
fn rank(member: &mut Member, outlook: &Outlook<'_>, left: f64, now: f64) -> bool {
    let since = *member.since.get_or_insert(now);
    if member.intent.rests {
        member.rank = LAST;
        return false;
    }
    if member.glance.is_fresh {
        let (wary, shared) = outlook.stream(now);
        (member.lane.wary, member.glance.shared) = (member.lane.wary.max(wary), shared);
    }
    let shared = member.glance.shared;
    let usual = shared.min(left + SENIORITY * since);
    member.rank = match member.errand {
        // The hindmost goes first, and pushes the rest out before it.
        Some(Errand::MakeWay { rank, .. }) => rank - left / 100.0,
        // It backs off before those whom it has sent out, or they would keep it wedged.
        Some(Errand::Sidestep { .. }) if member.has_asked_in_vain() => usual - 2.0 * outlook.size,
        Some(Errand::GiveUp { at, .. }) => LATE + LATER + at.distance(outlook.location.at),
        _ if member.arrived && member.intent.pushes => LATE + left,
        _ if member.arrived => LATE + 2.0 * LATER + left,
        _ => usual,
    };
    member.rank < shared
}

/// Sets the wish to what the agent would do if it were alone; gives the number of corners that it passes.
#[inline]
fn stride(member: &mut Member, way: DVec3, left: f64, around: &Surroundings<'_>) -> usize {
    let (seconds, gain) = (around.seconds, member.agent.gain() * around.seconds);
    // The fastest from which whole steps of braking end at the goal.
    let braking = (gain * gain / 4.0 + 2.0 * member.agent.gain() * left).sqrt() - gain / 2.0;
    let turned = member.agent.speed * member.turn(way + member.swerve, seconds);
    let pace = member.intent.most.min(turned).min(braking.max(gain)).min(left / seconds);
    let slack = member.size(around.cell) / 2.0;
    let (offset, passed) = member.course.stride(member.location.at, pace * seconds, slack);
    member.wish = offset / seconds;
    passed
}

/// Decides how far the agent turns into its lane and off any collision course, and how much it slows behind others.
fn swerve(
    member: &mut Member,
    outlook: &Outlook<'_>,
    left: f64,
    (leader, leads): (Index, bool),
    now: f64,
) {
    let (at, size, is_wary) = (member.location.at, outlook.size, now < member.lane.wary);
    (member.glance.turn, member.glance.pace) = (DVec2::X, 1.0);
    let Some(way) =
        member.wish.try_normalize().filter(|_| is_wary || !outlook.neighbours.is_empty())
    else {
        return;
    };
    let mut prospect = Prospect::new(way, member.agent.speed, (AHEAD * size).min(left), leader);
    if is_wary && left > HOMING * size && !member.agent.flies() {
        member.lane.look(outlook, &member.course, now);
        prospect.veer(member.lane.veer(&member.course, at, size));
    }
    let mut heading = prospect.way;
    if member.progress.stalled.min(member.progress.stuck) < PRESSING
        && let Some(survey) = prospect.survey(outlook)
    {
        member.lane.look(outlook, &member.course, now);
        let next = member
            .course
            .next()
            .map(|next| (next.bend, member.course.offset(at, next.at).length() as f32));
        let lengths = [1, -1]
            .map(|side| next.filter(|next| next.0 == side).map_or(f32::INFINITY, |next| next.1));
        heading = prospect.choose(survey, member.lane.rooms, lengths, member.velocity);
    }
    if heading != way {
        member.glance.turn = DVec2::new(heading.dot(way), heading.dot(right_of(way)));
    }
    // One who goes first does not wait for ever behind those who only stand in its way.
    if !(leads && member.progress.stuck > PRESSING) {
        member.glance.pace = outlook.following(heading, leader);
    }
}

/// The wish, turned and slowed as was decided, less what would take the agent too near to those who go before it.
#[inline]
fn steered(member: &Member, outlook: &Outlook<'_>, leads: bool) -> DVec3 {
    /// Keeps rounding from changing a velocity that is at its limit.
    const LEEWAY: f64 = 1.0 + 1e-9;
    let (Glance { turn, pace, .. }, mut velocity) = (member.glance, member.wish);
    if turn != DVec2::X {
        velocity = velocity * turn.x + right_of(velocity) * turn.y;
    }
    velocity = velocity.clamp_length_max(member.agent.speed * pace * LEEWAY);
    if member.progress.stalled > 0.0 {
        let slack = SLACK * outlook.size * member.progress.stalled.min(1.0);
        velocity = outlook
            .deferring(velocity, member.rank, leads, slack)
            .clamp_length_max(member.intent.most * LEEWAY);
    }
    velocity
}
