//! One agent's state, and what it shows of it to the others.

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3};
use roomway_geometry::{Pose, PoseMath};
use roomway_nav::{Gate, Location, RouteCorner};
use roomway_schema::{Agent, Mover};

use crate::{
    course::Course,
    huddle::Huddle,
    id::{AgentId, Index},
    lanes::Lane,
    medium::Space,
    neighbours::{MOST_NEIGHBOURS, Manner, Presence},
    passage::Narrows,
    people::{Bystander, Stay},
    progress::{LAST, Progress},
    report::{AgentEvent, AgentEventKind, AgentStatus},
};

/// An agent is home within so many times its size of where it arrived.
const HOME: f64 = 10.0;
/// The seconds that it stands, though others make way, before that counts as failed.
const IN_VAIN: f64 = 2.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    Nothing,
    Point,
    Agent(AgentId),
}

/// Events that wait for the end of a step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct News {
    pub ground_lost: bool,
    pub blocked: bool,
    pub arrived: bool,
}

/// What an agent means to do in this step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Intent {
    /// Its wish, once it has swerved round those whom it sees coming; and the most speed that it can have.
    pub velocity: DVec3,
    pub most: f64,
    /// If that follows the course, the number of corners that it passes.
    pub along: Option<usize>,
    /// How far short of its goal it stops.
    pub short: f64,
    /// Whether it is as near as it will get.
    pub rests: bool,
    /// Whether it pushes those at rest; and whether even those who have settled at its own goal.
    pub pushes: bool,
    pub intrudes: bool,
    /// Whether it has arrived or is held up, and sees nobody who has yet to arrive.
    pub is_calm: bool,
    /// Whether anyone is within its reach, so that it moves in its turn.
    pub is_jostled: bool,
}

/// What an agent made of the others when it last looked far. Between looks it heeds only those close by.
#[derive(Clone, Copy, Debug)]
pub struct Glance {
    /// The time of the next look, and whether this step has one.
    pub next: f64,
    pub is_fresh: bool,
    /// The cosine and the sine of its turn to the right, and the share of its speed that it keeps.
    pub turn: DVec2,
    pub pace: f64,
    /// The best rank in its stream.
    pub shared: f64,
}

/// What an agent does in place of going to its goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Errand {
    /// Goes along a unit vector, so that those who are wedged against it can move.
    Sidestep { heading: DVec3, until: f64 },
    /// Leaves a passage for a refuge, and waits there until another has less than `passed` left to go.
    MakeWay { refuge: DVec3, asker: AgentId, passed: f64, rank: f64, until: f64 },
    /// Has given up, and gets clear of the gate that it could not pass, if any.
    GiveUp { at: DVec3, gate: Option<Gate>, until: f64 },
}

#[derive(Debug)]
pub struct Member {
    pub id: AgentId,
    pub index: Index,
    pub agent: Agent,
    /// Its medium's place in the crowd's list; a person has none.
    pub kind: Option<u32>,
    pub location: Location,
    pub velocity: DVec3,
    /// A level unit vector, once it has one.
    pub facing: Option<DVec3>,
    /// What avoidance added to its last wish, as a share of its speed.
    pub swerve: DVec3,
    /// See [`Presence`].
    pub wish: DVec3,
    pub way: DVec3,
    pub rank: f64,
    pub manner: Manner,
    /// How far from its body it looks for others.
    pub range: f64,
    pub glance: Glance,
    pub intent: Intent,
    /// Those within its reach in this step.
    pub contacts: ArrayVec<Index, MOST_NEIGHBOURS>,
    pub progress: Progress,
    pub lane: Lane,
    pub errand: Option<Errand>,
    /// The gate that it queues for, or has gone out of its way to take; and the one that it gave up for that.
    pub narrows: Option<Narrows>,
    pub shunned: Option<Gate>,
    /// The times before which it looks for no gate, and for no way round one.
    pub next_narrows: f64,
    pub next_bypass: f64,
    /// When its goal was set, once a step has seen it.
    pub since: Option<f64>,
    /// For how long it has pushed its way back to its goal since it arrived.
    pub reclaimed: f64,
    /// For how long, of late, it has jostled with others who have all arrived.
    pub fretted: f64,
    /// For how long it has got nowhere on its errand, though nobody went before it.
    pub wedged: f64,
    /// How often it has given up, as [`crate::errands::retry`] counts that.
    pub retries: u8,
    /// The least that was left of its route at those times.
    pub gave_up_at: f64,
    /// Whether it has made way for another, and has not come to rest since.
    pub made_way: bool,
    /// How far from that goal it arrived.
    pub berth: f64,

    pub aim: Aim,
    pub goal: DVec3,
    pub course: Course,
    /// The goal for which the course was planned, unless it must be planned again.
    pub planned: Option<DVec3>,
    /// Where the agent was then.
    pub origin: DVec3,
    pub plans: u64,
    /// Whether the course ends at the goal.
    pub complete: bool,
    /// The feet of the person whom it was planned round, if any.
    pub detour: Option<DVec3>,
    /// Whether it waits for a route round someone.
    pub hindered: bool,
    /// Whether it has been off its course since it last checked that the next corner is in sight.
    pub astray: bool,
    /// The seconds until that check, and until it looks for people on its course.
    pub next_look: f64,
    pub next_survey: f64,

    pub arrived: bool,
    pub huddle: Huddle,
    pub blocked: bool,
    pub stranded: bool,
    /// Whether it stands at a takeoff, and whether it has the landing to itself.
    pub at_takeoff: bool,
    pub has_landing: bool,
    /// Its landing's place in the grid.
    pub ghost: Index,
    /// On a link, how much more room it claims when someone is in its way: outward, and upward.
    pub leaning: DVec2,
    /// Whether a change of the map may have opened a shorter way, and when it may next look for one.
    pub may_shorten: bool,
    pub next_plan: f64,
    pub stay: Stay,
    pub news: News,
    /// The link entered since the last report.
    pub link: Option<AgentEventKind>,
}

impl Member {
    pub fn new(id: AgentId, agent: Agent, kind: Option<u32>, location: Location) -> Self {
        let facing = agent.heading.map(|degrees| {
            let (sin, cos) = libm::sincos(degrees.to_radians());
            DVec3::new(cos, 0.0, -sin)
        });
        Self {
            id,
            index: Index::NONE,
            kind,
            location,
            velocity: DVec3::ZERO,
            facing,
            swerve: DVec3::ZERO,
            wish: DVec3::ZERO,
            way: DVec3::ZERO,
            rank: LAST,
            manner: Manner::Idle,
            range: agent.body.radius,
            glance: Glance { next: 0.0, is_fresh: true, turn: DVec2::X, pace: 1.0, shared: LAST },
            intent: Intent::default(),
            contacts: ArrayVec::new(),
            progress: Progress::default(),
            errand: None,
            lane: Lane::default(),
            narrows: None,
            shunned: None,
            next_narrows: 0.0,
            next_bypass: 0.0,
            since: None,
            reclaimed: 0.0,
            fretted: 0.0,
            wedged: 0.0,
            retries: 0,
            gave_up_at: f64::INFINITY,
            made_way: false,
            berth: 0.0,
            aim: Aim::Nothing,
            goal: location.at,
            course: Course::new(agent.flies()),
            planned: None,
            plans: 0,
            origin: location.at,
            complete: true,
            detour: None,
            hindered: false,
            astray: false,
            next_look: 0.0,
            next_survey: 0.0,
            arrived: false,
            huddle: Huddle::default(),
            blocked: false,
            stranded: false,
            at_takeoff: false,
            has_landing: false,
            ghost: Index::NONE,
            leaning: DVec2::ZERO,
            may_shorten: false,
            next_plan: 0.0,
            stay: Stay::new(location.at),
            news: News::default(),
            link: None,
            agent,
        }
    }

    #[inline]
    pub fn is_crossing(&self) -> bool {
        self.course.next().is_some_and(|next| next.via.is_some())
    }

    pub fn status(&self) -> AgentStatus {
        match self.aim {
            _ if self.stranded => AgentStatus::Stranded,
            _ if self.is_crossing() => AgentStatus::Crossing,
            Aim::Nothing => AgentStatus::Idle,
            _ if self.blocked => AgentStatus::Blocked,
            _ if self.arrived => AgentStatus::Arrived,
            _ => AgentStatus::Moving,
        }
    }

    /// Takes a new aim. Nothing else is reset, so a goal can be set anew at each step.
    pub fn set_aim(&mut self, aim: Aim, goal: DVec3) {
        if (aim, goal) == (self.aim, self.goal) {
            return;
        }
        if aim != self.aim || self.arrived {
            self.planned = None;
        }
        // A goal that has only drifted is no news, but another one is.
        if aim != self.aim || goal.distance(self.goal) > 2.0 * self.agent.body.radius {
            (self.blocked, self.since) = (false, None);
            self.start_afresh();
        }
        self.arrived &=
            aim == self.aim && goal.distance(self.location.at) <= self.agent.arrival_radius + 1e-6;
        (self.aim, self.goal, self.huddle) = (aim, goal, Huddle::default());
        if aim == Aim::Nothing && !self.is_crossing() {
            self.course.clear();
        }
    }

    /// Forgets what has held it up.
    pub fn start_afresh(&mut self) {
        if self.errand.take().is_some() {
            self.planned = None;
        }
        (self.progress, self.reclaimed, self.retries) = (Progress::default(), 0.0, 0);
        (self.wedged, self.fretted, self.gave_up_at) = (0.0, 0.0, f64::INFINITY);
    }

    /// Whether it has arrived, and has not been moved far since.
    #[inline]
    pub fn is_home(&self, size: f64) -> bool {
        self.arrived && self.course.left(self.location.at) < self.berth + HOME * size
    }

    /// Whether it has had others make way, and has still not moved for some seconds.
    pub fn has_asked_in_vain(&self) -> bool {
        self.made_way && !self.arrived && self.progress.stalled > IN_VAIN
    }

    /// Where its course leads.
    #[inline]
    pub fn target(&self) -> Option<DVec3> {
        match self.errand {
            Some(Errand::MakeWay { refuge, .. }) => Some(refuge),
            _ => (self.aim != Aim::Nothing).then_some(self.goal),
        }
    }

    /// Takes a newly planned route.
    pub fn set_course(&mut self, corners: &[RouteCorner]) {
        let before = self.course.left(self.location.at);
        self.course.clear();
        self.course.prepend(corners);
        self.progress.lengthen(self.course.left(self.location.at) - before);
        (self.narrows, self.shunned) = (None, None);
        self.plans += 1;
    }

    /// Puts the agent at a point or close by, or strands it there.
    pub fn set_down(&mut self, space: Option<&Space<'_>>, point: DVec3, tolerance: f64) {
        let location = space.and_then(|space| space.rescue(point));
        let shifted = location.is_none_or(|location| location.at.distance(point) > tolerance);
        self.news.ground_lost |= shifted && !self.stranded;
        if shifted || self.stranded {
            self.planned = None;
            self.course.clear();
            self.halt();
        }
        self.astray |= location.is_none_or(|location| location.at.distance(point) > 1e-6);
        (self.location, self.stranded) =
            (location.unwrap_or(Location::aloft(point)), location.is_none());
    }

    #[inline]
    pub fn presence(&self) -> Presence {
        let (body, flies, crossing) = (&self.agent.body, self.agent.flies(), self.is_crossing());
        let heedless = crossing || self.stranded || self.agent.mover == Mover::Person;
        let (at, leaning) = (self.location.at, if crossing { self.leaning } else { DVec2::ZERO });
        Presence {
            at: at + DVec3::Y * leaning.y.min(0.0),
            velocity: if crossing { DVec3::ZERO } else { self.velocity }.as_vec3(),
            wish: self.wish.as_vec3(),
            way: self.way.as_vec3(),
            goal: self.goal.as_vec3(),
            radius: body.radius + leaning.x,
            height: if flies { 0.0 } else { (body.height + leaning.y.abs()) as f32 },
            left: self.course.left(at) as f32,
            huddle: self.huddle.area,
            speed: if self.agent.mover == Mover::Person { 0.0 } else { self.agent.speed as f32 },
            rank: self.rank,
            wary: self.lane.wary,
            takes_link: self.course.after_next().is_some_and(|after| after.via.is_some()),
            manner: if heedless { Manner::Heedless } else { self.manner },
            flies,
        }
    }

    #[inline]
    pub fn bystander(&self) -> Option<Bystander> {
        let (slot, feet, body) = (self.id.slot, self.location.at, &self.agent.body);
        self.stay.is_standing().then_some(Bystander {
            slot,
            feet,
            radius: body.radius,
            height: body.height,
        })
    }

    /// The end of the link that the agent is on, or is about to enter.
    pub fn landing(&self) -> DVec3 {
        let link = self.course.ahead().skip(usize::from(!self.is_crossing()));
        link.take_while(|corner| corner.via.is_some()).last().map_or(self.location.at, |end| end.at)
    }

    /// Whether the crowd must read it before the next step.
    #[inline]
    pub fn is_due(&self) -> bool {
        let has_news = self.news != News::default() || self.link.is_some();
        has_news
            || self.hindered
            || self.ghost.is_some()
            || self.at_takeoff
            || self.is_crossing()
            || self.agent.mover != Mover::Crowd
    }

    pub fn report(&mut self, events: &mut Vec<AgentEvent>) {
        let News { ground_lost, blocked, arrived } = std::mem::take(&mut self.news);
        let kinds = [
            ground_lost.then_some(AgentEventKind::GroundLost),
            blocked.then_some(AgentEventKind::Blocked),
            self.link.take(),
            arrived.then_some(AgentEventKind::Arrived),
        ];
        events.extend(kinds.into_iter().flatten().map(|kind| AgentEvent {
            agent: self.id,
            kind,
            room: None,
        }));
    }

    #[inline]
    pub fn set_arrived(&mut self, arrived: bool) {
        if arrived && !self.arrived {
            (self.news.arrived, self.berth) = (true, self.course.left(self.location.at));
        }
        self.arrived = arrived;
    }

    #[inline]
    pub fn set_blocked(&mut self, blocked: bool) {
        self.news.blocked |= blocked && !self.blocked;
        self.blocked = blocked;
    }

    /// Walkers whose heights miss each other by no more than this still meet.
    #[inline]
    pub fn level_step(&self) -> f64 {
        self.agent.body.highest_step().min(self.agent.body.radius)
    }

    pub fn halt(&mut self) {
        (self.velocity, self.wish, self.way) = (DVec3::ZERO, DVec3::ZERO, DVec3::ZERO);
    }

    /// The length by which the agent judges near and far.
    #[inline]
    pub fn size(&self, cell: f64) -> f64 {
        self.agent.body.radius.max(cell / 2.0)
    }

    /// Turns toward a direction; gives the share of its speed at which the agent may go meanwhile.
    #[inline]
    pub fn turn(&mut self, toward: DVec3, seconds: f64) -> f64 {
        let Some(wanted) = toward.with_y(0.0).try_normalize() else { return 1.0 };
        let facing = self.facing.unwrap_or(wanted);
        let (most, aligned) = (self.agent.turn_rate.to_radians() * seconds, facing.dot(wanted));
        self.facing = Some(wanted);
        // No cosine is above this, which spares working one out for nearly every step.
        let within = 1.0 - most * most / 2.0 + most.powi(4) / 24.0;
        if aligned >= within || most >= std::f64::consts::PI {
            return 1.0;
        }
        let (sin, cos) = libm::sincos(most);
        if aligned >= cos {
            return 1.0;
        }
        let across = DVec3::new(-facing.z, 0.0, facing.x);
        let turned = (facing * cos + across * sin.copysign(across.dot(wanted))).normalize();
        self.facing = Some(turned);
        turned.dot(wanted).max(0.0)
    }

    /// Takes the place to which the game has moved the agent.
    pub fn report_position(&mut self, space: Option<&Space<'_>>, point: DVec3, cell: f64) {
        let (before, stray) = (self.location.at, self.agent.body.radius + 2.0 * cell);
        let walked = match space {
            Some(Space::Ground(ground, _)) if !self.stranded => {
                Some(ground.arrive(self.location, ground.walk(self.location, point)))
            }
            _ => None,
        };
        // A walk from where it was keeps it on its own side of a wall that it has brushed.
        match walked.filter(|reached| reached.at.distance(point) <= cell) {
            Some(reached) => self.location = reached,
            None => self.set_down(space, point, f64::INFINITY),
        }
        self.astray |= self.location.at != before;
        if self.location.at.distance(before) > stray + self.agent.speed {
            (self.arrived, self.planned) = (false, None);
        }
    }

    /// Moves the agent and its goal as their places have moved.
    pub fn carry(&mut self, motion: &dyn Fn(DVec3) -> Pose) {
        let moved = |point: DVec3| DVec3::from(motion(point).apply(point.into()));
        let turn = motion(self.location.at).parts().0;
        let crossing = self.is_crossing() && self.agent.mover == Mover::Crowd;
        self.location.at = moved(if crossing { self.landing() } else { self.location.at });
        self.origin = moved(self.origin);
        self.start_afresh();
        (self.goal, self.stay) = (moved(self.goal), Stay::new(self.location.at));
        self.facing = self.facing.and_then(|facing| (turn * facing).with_y(0.0).try_normalize());
        self.course.clear();
        self.planned = None;
        self.halt();
    }
}
