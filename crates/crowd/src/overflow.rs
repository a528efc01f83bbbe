//! A room that is full: those who queue for it give up together, and go on when it no longer is.

use roomway_nav::Gate;
use typed_index_collections::TiVec;

use crate::{
    errands,
    id::Index,
    member::{Errand, Member},
    neighbours::{Neighbour, Presence},
    passage,
    roster::Bodies,
    surroundings::Surroundings,
};

/// The deepest room that is found full in one go, in multiples of an agent's size.
pub const SMALL_ROOM: f64 = 30.0;
/// The seconds for which the agent in the door gets no nearer before the room is looked at.
const FAILING: f64 = 2.0;
/// After so many, a room that is neither counts as full.
const FAILED: f64 = 8.0;
/// A place is free if nobody is within so many times an agent's size of it. Pushing makes room of such chinks.
const CHINK: f64 = 0.4;
/// Of 22 places in a room, at most the first number are free if it is full, and at least the second if not.
const VACANCIES: [usize; 2] = [2, 4];

/// `line` is the queue of one gate, from the back.
pub fn turn_away(
    Bodies { members, due, .. }: &mut Bodies<'_>,
    line: impl DoubleEndedIterator<Item = Index> + Clone,
    around: &Surroundings<'_>,
    near: &mut Vec<Neighbour>,
) {
    let has_given_up =
        |member: &Member| matches!(member.errand, Some(Errand::GiveUp { gate: Some(_), .. }));
    let ends_there = |member: &Member| {
        member.narrows.is_some_and(|it| it.opens && it.left < SMALL_ROOM * member.size(around.cell))
    };
    let has_failed = |member: &&Member| {
        ends_there(member) && (has_given_up(member) || member.progress.stuck > FAILING)
    };
    let Some(first) = line.clone().map(|index| &members[index]).rfind(has_failed) else { return };
    let Some(gate) = first.narrows.map(|narrows| narrows.gate) else { return };
    let Some(vacancies) = vacancies(first, &gate, members, around, near) else { return };
    let is_full =
        vacancies <= VACANCIES[0] || vacancies < VACANCIES[1] && first.progress.stuck > FAILED;
    for index in line {
        let member = &mut members[index];
        if !ends_there(member)
            || member.narrows.is_some_and(|own| own.gate.onward.dot(gate.onward) <= 0.0)
        {
            continue;
        } else if has_given_up(member) && vacancies >= VACANCIES[1] {
            errands::retry(member);
        } else if !has_given_up(member) && is_full {
            errands::give_up(member, around);
            due[index] = true;
        }
    }
}

/// At how many places behind a gate there is nobody who is home. They lie on a fan of rays, at the walls and half way there.
fn vacancies(
    member: &Member,
    gate: &Gate,
    members: &TiVec<Index, Member>,
    around: &Surroundings<'_>,
    near: &mut Vec<Neighbour>,
) -> Option<usize> {
    let (space, size) = (around.space(member)?, member.size(around.cell));
    let inside = space.advance(space.snap(gate.middle)?, gate.onward * (4.0 * size));
    let rays = passage::fan(gate.onward).into_iter().filter(|ray| ray.dot(gate.onward) > -0.5);
    let ends = rays.map(|ray| space.advance(inside, ray * (SMALL_ROOM * size)).at);
    let is_free = |&at: &_| {
        let there = Presence { at, radius: CHINK * size, ..around.grid.presences[member.index] };
        around.grid.gather(Index::NONE, &there, 0.0, member.level_step(), near);
        !near.iter().any(|it| members.get(it.index).is_some_and(|other| other.is_home(size)))
    };
    Some(ends.flat_map(|end| [end, end.midpoint(inside.at)]).filter(is_free).count())
}
