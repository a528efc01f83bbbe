//! Carrying out what an agent does in place of going to its goal: stepping aside, making way, giving up.

use roomway_nav::Gate;

use crate::{
    etiquette::Outlook,
    huddle::Approach,
    medium::Space,
    member::{Errand, Member},
    neighbours::Manner,
    passage,
    progress::Progress,
    surroundings::Surroundings,
};

/// How often it gives up, at a full room or with nobody in sight who is on their way, before it waits for
/// someone to leave. One that is not home does so three times as often, but just three times if it gets no nearer.
const MOST_RETRIES: u8 = 4;
/// One that has given up keeps so many times its size from the gate, and is content with ever less after so many seconds.
const STAND_OFF: f64 = 8.0;
const STANDING_OFF: f64 = 10.0;
/// The seconds after which one who makes way, and is wedged, goes back to be asked again.
const WEDGED: f64 = 1.5;
/// The seconds of jostling after which one who has arrived stays where it is.
const FRETTING: f64 = 30.0;
/// In multiples of its size, how near to a refuge an agent goes, and how far from it it may then be pushed.
const REFUGE: [f64; 2] = [0.25, 8.0];

/// Brings an agent to rest, until someone near its goal leaves or the map changes.
pub fn give_up(member: &mut Member, around: &Surroundings<'_>) {
    if let Some(Space::Ground(ground, _)) = around.space(member) {
        member.narrows = passage::narrows(
            &ground,
            &member.course,
            member.location,
            passage::NEAR,
            member.size(around.cell),
        );
    }
    // It has only now found that it stands outside, and will try to get in.
    if member.errand.is_none()
        && !member.intent.intrudes
        && member.narrows.is_some_and(|narrows| narrows.opens)
        && member.progress.tries == 0
    {
        return;
    }
    let is_far = !is_near(member, member.size(around.cell));
    let gate = member.narrows.filter(|narrows| narrows.opens || is_far).map(|narrows| narrows.gate);
    let at = gate.map_or(member.location.at, |gate| gate.middle);
    // Short of any gate, it is as near as those who came first allow.
    member.set_arrived(!is_far && gate.is_none() && member.complete);
    member.set_blocked(!member.arrived);
    let left = member.course.left(member.location.at);
    let counts = match member.intent.is_calm {
        _ if member.narrows.is_some_and(|narrows| narrows.opens) => 1,
        true if !member.arrived && left > member.gave_up_at - member.size(around.cell) => {
            MOST_RETRIES
        }
        is_calm => is_calm.into(),
    };
    (member.made_way, member.retries) = (false, member.retries.saturating_add(counts));
    member.gave_up_at = member.gave_up_at.min(left);
    member.errand = Some(Errand::GiveUp { at, gate, until: around.now + STANDING_OFF });
}

/// Has one that gave up go on, unless it has done so too often.
pub fn retry(member: &mut Member) {
    let is_home = member.is_home(member.agent.body.radius);
    if member.retries < MOST_RETRIES * if is_home { 1 } else { 3 } {
        (member.errand, member.progress) = (None, Progress::default());
    }
}

/// Ends an errand that is over.
#[inline]
pub fn keep(member: &mut Member, around: &Surroundings<'_>) {
    match member.errand {
        Some(Errand::Sidestep { until, .. }) if around.now > until => member.errand = None,
        // Others may have moved it: off its place, or through the gate after all.
        Some(Errand::GiveUp { at, gate, until }) => {
            let (offset, size) = (member.location.at - at, member.size(around.cell));
            let is_moved = match gate {
                Some(gate) => {
                    offset.dot(gate.onward) > 2.0 * size && offset.length() < STAND_OFF * size
                }
                None => 2.0 * offset.length() > size,
            };
            let is_shut_out = member.arrived || member.narrows.is_some_and(|narrows| narrows.opens);
            let is_over = around.now > until && !is_shut_out;
            if is_moved || is_over {
                retry(member);
            }
            if is_moved && member.errand.is_some() {
                give_up(member, around);
            } else if member.errand.is_some() && is_over && is_walking_in_vain(member) {
                // It will try no more, and cannot get farther from the gate.
                let at = member.location.at;
                member.errand = Some(Errand::GiveUp { at, gate: None, until });
            }
        }
        Some(Errand::MakeWay { asker, passed, until, .. }) => {
            let asker = around.index_of(asker).map(|index| &around.grid.presences[index]);
            let is_coming =
                asker.is_some_and(|it| it.manner == Manner::Walking && f64::from(it.left) > passed);
            if !is_coming || around.now > until || member.wedged > WEDGED {
                (member.errand, member.planned, member.wedged) = (None, None, 0.0);
            }
        }
        // Those whose goals are too close could turn each other out for ever.
        None if member.fretted > FRETTING => {
            (member.fretted, member.retries) = (0.0, member.retries.max(MOST_RETRIES));
            give_up(member, around);
        }
        _ => {}
    }
}

/// What an errand has the agent do. `left` is how far it has to go.
pub fn approach(errand: Errand, left: f64, outlook: &Outlook<'_>, now: f64) -> Approach {
    match errand {
        Errand::Sidestep { heading, .. } => Approach::Skirt(heading),
        // Of those who share a refuge, each pushes the last one on.
        Errand::MakeWay { .. } => {
            let near = REFUGE[usize::from(outlook.own.manner != Manner::Walking)] * outlook.size;
            if left > near { Approach::Onward } else { Approach::Rest }
        }
        Errand::GiveUp { gate: Some(gate), until, .. } => stand_off(&gate, now - until, outlook),
        Errand::GiveUp { .. } => Approach::Rest,
    }
}

/// Gets out of a gate and away from it. The agent is `overdue` by some seconds.
fn stand_off(gate: &Gate, overdue: f64, outlook: &Outlook<'_>) -> Approach {
    let (out, resolve) =
        (outlook.location.at - gate.middle, (1.0 - overdue / (4.0 * STANDING_OFF)).min(1.0));
    if resolve <= 0.0 || out.length() >= STAND_OFF * outlook.size * resolve + gate.width / 2.0 {
        return Approach::Rest;
    }
    let out = out.with_y(0.0);
    let is_outside = out.dot(gate.onward) < -outlook.size;
    let heading = if is_outside { out } else { -out - gate.onward * (2.0 * outlook.size) };
    Approach::Skirt(heading.normalize_or(-gate.onward))
}

fn is_near(member: &Member, size: f64) -> bool {
    member.is_home(size) || member.course.left(member.location.at) < STAND_OFF * size
}

fn is_walking_in_vain(member: &Member) -> bool {
    member.manner == Manner::Walking && member.velocity.length() < 0.01 * member.agent.speed
}
