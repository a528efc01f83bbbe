//! One agent's step: keep the course good, decide what to do about the others, and move.

use glam::DVec3;
use roomway_schema::Mover;

use crate::{
    course::THERE,
    crossing, errands,
    huddle::Huddle,
    id::Index,
    intent,
    member::{Aim, Intent, Member},
    moving::{self, Move},
    neighbours::{Manner, Neighbour},
    progress::{LATE, Progress},
    queues,
    surroundings::{StepMemory, Surroundings},
    upkeep,
};

/// The seconds for which an agent gets no nearer before it counts as blocked.
const STUCK: f64 = 5.0;
/// The seconds for which an agent is held up before it has arrived: by traffic, with its goal under its
/// body; and in a pack of those who have arrived, within so many times its size.
const AS_NEAR: [f64; 2] = [0.3, 4.0];
const PACK: f64 = 8.0;
/// An agent looks far enough to find about this many others.
const COMPANY: usize = 6;
/// It does so once in so many seconds. At other steps it looks so many times its size, or as far as it can reach.
const GLANCING: f64 = 0.1;
const CLOSE: f64 = 0.6;
/// It never looks farther than this, in multiples of its size: when it stands, and when it walks.
const RANGE: [f64; 2] = [4.5, 12.0];

/// Leaves the move to [`crate::pushing`] if anyone is within reach.
pub fn step(member: &mut Member, around: &Surroundings<'_>, memory: &mut StepMemory) {
    (member.intent.is_jostled, member.at_takeoff) = (false, false);
    if member.agent.mover == Mover::Person {
        // They have moved already.
        member.wish = member.stay.watch(member.location.at, &mut member.velocity, around.seconds);
        member.facing = member.wish.try_normalize().or(member.facing);
        return;
    }
    let Some(space) = around.space(member) else { return member.halt() };
    let (short, leader) = track(member, around);
    if member.is_crossing() {
        return crossing::cross(member, &space, around, &mut memory.neighbours);
    }
    errands::keep(member, around);
    upkeep::keep_course(member, &space, around, short, memory);
    crossing::note_takeoff(member, around);
    look_round(member, around, &mut memory.neighbours);
    queues::keep_narrows(member, &space, around, &memory.neighbours);
    intent::form(member, &space, around, (short, leader), &memory.neighbours);
    if !member.intent.is_jostled {
        memory.steering.bounds.clear();
        let velocity = member.intent.velocity;
        let own = moving::find(member, &space, velocity, &mut memory.steering, around.seconds);
        finish(member, own, false, around);
    }
}

/// Moves the goal to the agent that is followed. Gives how far short of the goal to stop, and that agent.
#[inline]
fn track(member: &mut Member, around: &Surroundings<'_>) -> (f64, Index) {
    let Aim::Agent(id) = member.aim else { return (member.agent.arrival_radius, Index::NONE) };
    let Some(index) = around.index_of(id) else {
        member.set_aim(Aim::Nothing, member.location.at);
        return (0.0, Index::NONE);
    };
    let target = &around.grid.presences[index];
    let rise = if member.agent.flies() { target.height.into() } else { 0.0 };
    member.goal = target.at + DVec3::Y * rise;
    let apart = target.radius + member.agent.body.radius + member.size(around.cell) / 4.0;
    (apart.max(member.agent.arrival_radius), index)
}

/// Finds the neighbours, and sets the range at which it will find about the right number next time.
#[inline]
fn look_round(member: &mut Member, around: &Surroundings<'_>, neighbours: &mut Vec<Neighbour>) {
    let (Member { agent, .. }, size) = (&*member, member.size(around.cell));
    let own_speed = agent.speed;
    let reach = |speed: f32| (own_speed + f64::from(speed)) * around.seconds;
    let least = reach(around.grid.fastest).max(CLOSE * size);
    let is_fresh = around.now >= member.glance.next;
    let busy = member.manner == Manner::Walking;
    let most = RANGE[usize::from(busy)] * size;
    let range = if is_fresh { member.range.min(most).max(least) } else { least };
    let own = &around.grid.presences[member.index];
    around.grid.gather(member.index, own, range, member.level_step(), neighbours);
    if member.ghost.is_some() {
        neighbours.retain(|neighbour| neighbour.index != member.ghost);
    }
    let near =
        neighbours.iter().filter(|it| it.gap() < reach(around.grid.presences[it.index].speed));
    member.contacts.clear();
    member.contacts.extend(near.map(|neighbour| neighbour.index));
    member.glance.is_fresh = is_fresh;
    if !is_fresh {
        return;
    }
    // Agents look at different steps. One who takes no notice of it must be watched at every step.
    let phase = f64::from(member.id.slot % 6) / 6.0;
    let next = ((around.now / GLANCING + phase + 1e-6).floor() + 1.0 - phase - 1e-6) * GLANCING;
    member.glance.next = if neighbours.iter().any(|it| it.heedless) { around.now } else { next };
    member.range = match neighbours.len() {
        count if count < COMPANY => range * 1.5,
        count if count > COMPANY + 1 => range * 0.75,
        _ => range,
    };
}

/// Makes a move, and settles the manner, the status and the news that it leaves. The agent `is_balked` if
/// it got nowhere, though nobody went before it.
#[inline]
pub fn finish(member: &mut Member, made: Move, is_balked: bool, around: &Surroundings<'_>) {
    let (Intent { short, rests, pushes, .. }, size) = (member.intent, member.size(around.cell));
    moving::make(member, made);
    let (left, wanted) =
        (member.course.left(member.location.at) - short, member.wish.length_squared());
    member.swerve = match member.way == DVec3::ZERO {
        true => DVec3::ZERO,
        false => (member.velocity - member.wish) * (0.7 / member.agent.speed),
    };
    let aims = member.aim != Aim::Nothing;
    if member.errand.is_some() {
        member.manner = if rests { Manner::Idle } else { Manner::Walking };
        member.wedged = if is_balked { member.wedged + around.seconds } else { 0.0 };
        return;
    } else if rests {
        (member.progress, member.made_way) = (Progress::default(), false);
    } else {
        let headway = match member.at_takeoff {
            false if wanted > 0.0 => member.velocity.dot(member.wish) / wanted,
            at_takeoff => f64::from(!at_takeoff),
        };
        member.progress.review(headway, left, size, is_balked, around.seconds);
        member.reclaimed += if member.intent.is_calm
            && pushes
            && member.intent.is_jostled
            && member.is_home(size)
        {
            around.seconds
        } else {
            0.0
        };
    }
    let frets = member.arrived && member.intent.is_calm && member.intent.is_jostled;
    member.fretted = (member.fretted + if frets { 1.0 } else { -0.25 } * around.seconds).max(0.0);
    member.manner = match rests {
        true if aims => Manner::Settled,
        true => Manner::Idle,
        false => Manner::Walking,
    };
    let arrived = aims
        && member.complete
        && (rests || left <= THERE || is_as_near_as_can_be(member, left, size, around));
    // Stepping aside does not undo an arrival, but being left behind does.
    let drifts = matches!(member.aim, Aim::Agent(_)) || member.agent.mover == Mover::Game;
    let left_behind = drifts && left > 2.0 * size;
    if left_behind && member.arrived && !rests {
        member.huddle = Huddle::default();
    }
    member.set_arrived(arrived || member.arrived && member.complete && !left_behind);
    member.set_blocked(
        aims && (!member.complete || !member.arrived && member.progress.stuck > STUCK),
    );
}

#[inline]
fn is_as_near_as_can_be(member: &Member, left: f64, size: f64, around: &Surroundings<'_>) -> bool {
    let has_arrived = |&&other: &&Index| {
        around.grid.presences[other].rank > LATE / 2.0
            && around.grid.presences[other].manner != Manner::Heedless
    };
    let is_packed = || {
        !member.made_way
            && !member.intent.intrudes
            && member.contacts.iter().filter(has_arrived).count() > 1
    };
    left < size && member.progress.stalled > AS_NEAR[0] && !member.intent.is_calm
        || left < PACK * size && member.progress.stuck > AS_NEAR[1] && is_packed()
}
