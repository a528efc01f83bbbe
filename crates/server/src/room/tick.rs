//! A room's fixed tick: hear the clients, step the world, tell the clients.

use std::{
    cell::OnceCell,
    collections::BTreeMap,
    ops::ControlFlow,
    sync::{Arc, mpsc::Receiver},
    thread,
    time::{Duration, Instant},
};

use axum::extract::ws::Message;
use roomway_game::{
    Entity, Event, Id, Kind, Needs, QuestLine, QuestStatus, Replica, Saved, TICK_RATE, World,
    wire::{self, MapStatus, Notice, Role},
};
use roomway_geometry::attended;
use serde::Serialize;

use super::{
    Command, Connection, Receipt, Shared, State,
    clients::{self, Client},
    sessions::Sessions,
};
use crate::{
    mapper::{Change, Encoded, Job, Prepared, Publication},
    outbox::text,
};

const INTERVAL: Duration = Duration::from_nanos(1_000_000_000 / TICK_RATE as u64);
/// Commands are heard for no longer than this in a tick; the rest wait for the next.
const HEARING: Duration = Duration::from_millis(10);
/// A room that has fallen this far behind goes on from the present instead of racing.
const MAX_ARREARS: Duration = Duration::from_millis(200);
/// The ticks between saves that nobody asked for.
const AUTOSAVE: u64 = 10 * TICK_RATE as u64;
/// The most events told in a tick.
const MAX_EVENTS: usize = 64;

pub struct Ticker {
    pub(super) shared: Arc<Shared>,
    pub(super) world: World,
    pub(super) sessions: Sessions,
    pub(super) clients: BTreeMap<Connection, Client>,
    /// The players whose links broke, each with the tick until which their avatar waits.
    pub(super) awaited: BTreeMap<Id, u64>,
    pub(super) chunks: BTreeMap<u64, Encoded>,
    /// The builds that are ready on the present map.
    pub(super) prepared: Vec<Prepared>,
    /// The feed's latest.
    picture: Option<Message>,
    /// Whether there is a disk to save to.
    pub(super) lasting: bool,
    /// Those who asked for a save in this tick; one save serves them all.
    pub(super) receipts: Vec<Receipt>,
    replica: Replica,
    pub(super) map: MapStatus,
    /// What clients, and the map's thread, were last told.
    told_map: MapStatus,
    told_quest: QuestStatus,
    told_needs: Option<Needs>,
}

impl Ticker {
    pub fn new(
        shared: Arc<Shared>,
        first: Publication,
        state: State,
        quests: Arc<QuestLine>,
        lasting: bool,
    ) -> Self {
        let Publication { terrain, status, chunks, .. } = first;
        let mut world = World::new(terrain.clone(), quests, state.world);
        // The map was reset between the copying of the entities and the writing of both.
        if state.epoch != status.epoch {
            world.start_over(terrain, Saved::default());
        }
        let mut replica = Replica::default();
        replica.update(&world);
        Self {
            shared,
            sessions: state.sessions,
            clients: BTreeMap::new(),
            awaited: BTreeMap::new(),
            prepared: Vec::new(),
            picture: None,
            chunks: chunks.into_iter().filter_map(|(id, message)| Some((id, message?))).collect(),
            lasting,
            receipts: Vec::new(),
            replica,
            told_map: status.clone(),
            map: status,
            told_quest: world.quest_status(),
            told_needs: None,
            world,
        }
    }

    pub fn run(mut self, inbox: &Receiver<Command>) {
        attended::work_alone();
        let mut due = Instant::now();
        loop {
            let start = Instant::now();
            while start.elapsed() < HEARING
                && let Ok(command) = inbox.try_recv()
            {
                if self.obey(command).is_break() {
                    return;
                }
            }
            self.serve_all();
            self.stop_waiting();
            let events = self.world.step();
            self.brief_phones();
            self.broadcast(&events);
            self.brief_the_mapper();
            self.shared.metrics.record_tick(start.elapsed());

            let now = Instant::now();
            due = if now > due + MAX_ARREARS { now } else { due + INTERVAL };
            thread::sleep(due.saturating_duration_since(now));
        }
    }

    /// The room's state, as it is stored.
    pub fn state(&mut self) -> State {
        let players = self.world.entities().filter(|entity| entity.kind == Kind::Player);
        players.for_each(|player| self.sessions.note(player.id, &self.world));
        let (world, sessions) = (self.world.save(), self.sessions.clone());
        State { epoch: self.map.epoch, world, sessions, is_founded: false }
    }

    fn obey(&mut self, command: Command) -> ControlFlow<()> {
        match command {
            Command::Join(connection, hello, outbox) => self.join(connection, &hello, outbox),
            Command::Leave(connection, parting) => self.leave(connection, parting),
            Command::Quiet(connection, is_quiet) => {
                if let Some(client) =
                    self.clients.get(&connection).filter(|it| it.role == Role::Player)
                {
                    self.world.wait_for(client.session, is_quiet);
                }
            }
            Command::Request(asker, request, permit) => self.hear(asker, request, permit),
            Command::Answer(asker, outcome) => self.answer(asker, outcome),
            Command::Matched(connection, calibration, epoch) => {
                self.take_match(connection, calibration, epoch)
            }
            Command::Founded(session, epoch) => self.credit_founder(session, epoch),
            Command::Publish(publication) => self.publish(*publication),
            Command::Prepared(prepared) => self.prepared = prepared,
            Command::Picture(picture) => {
                self.picture = Some(picture);
                self.clients.values_mut().for_each(|client| client.lacks_picture = true);
            }
            Command::Succeed(successor, by, receipt) => {
                let state = self.state();
                self.shared.assign(Job::Succeed(state, successor, by, receipt));
            }
            Command::Describe(reply) => drop(reply.send(self.describe())),
            Command::Save(receipt) => self.receipts.push(receipt),
            Command::Close(why, reason, receipt) => {
                self.broadcast(&[]);
                self.clients.values().for_each(|client| client.outbox.close_because(why, &reason));
                self.receipts.push(receipt);
                self.shared.want(&[]);
                self.save();
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }

    fn publish(&mut self, Publication { terrain, status, chunks, prepared, change }: Publication) {
        let mut changed: Vec<u64> = chunks.iter().map(|&(id, _)| id).collect();
        let is_elsewhere = matches!(change, Change::Replacement(_));
        let things = match change {
            Change::Update => None,
            Change::Reset => Some(Saved::default()),
            Change::Replacement(things) => Some(things),
        };
        if let Some(things) = things {
            changed.extend(std::mem::take(&mut self.chunks).into_keys());
            self.world.start_over(terrain, things);
            self.sessions.forget_places();
            (self.told_needs, self.picture) = (None, None);
        } else {
            self.world.set_terrain(terrain);
        }
        self.prepared = prepared;
        if is_elsewhere {
            self.sessions.forget_transforms();
        }
        for (id, message) in chunks {
            match message {
                Some(message) => self.chunks.insert(id, message),
                None => self.chunks.remove(&id),
            };
        }
        for client in self.clients.values_mut().filter(|client| client.role != Role::Controller) {
            client.owed.extend(&changed);
            if let Some(session) = self.sessions.get(client.session).filter(|_| is_elsewhere) {
                client.transform = Some(clients::transform(session));
            }
        }
        self.map = status;
    }

    fn broadcast(&mut self, events: &[Event]) {
        let (tick, delta, quest) =
            (self.world.tick(), self.replica.update(&self.world), self.world.quest_status());
        let for_phones =
            Vec::from_iter((quest != self.told_quest).then(|| text(Notice::Quest(&quest))));
        let mut changes =
            Vec::from_iter((self.map != self.told_map).then(|| text(Notice::Map(&self.map))));
        if !(delta.set.is_empty() && delta.removed.is_empty()) {
            let (set, removed) = (delta.set.iter().collect(), &delta.removed);
            changes.push(text(Notice::Entities { tick, reset: false, set, removed }));
        }
        if !delta.moves.is_empty() {
            changes.push(Message::binary(wire::moves_message(tick, &delta.moves)));
        }
        changes.extend(events.iter().take(MAX_EVENTS).map(Notice::Event).map(text));
        changes.extend(for_phones.iter().cloned());

        let (metrics, snapshot) = (&self.shared.metrics, OnceCell::new());
        let whole = || {
            let set = self.replica.entities();
            let entities = Notice::Entities { tick, reset: true, set, removed: &[] };
            Vec::from([Notice::Map(&self.map), Notice::Quest(&quest), entities].map(text))
        };
        for client in self.clients.values_mut() {
            let (bytes, was_behind) = match client.role {
                Role::Controller => {
                    client.update(&for_phones, || vec![text(Notice::Quest(&quest))])
                }
                _ => client.update(&changes, || snapshot.get_or_init(whole).clone()),
            };
            metrics
                .sent_bytes
                .add(bytes + client.pay(&self.chunks) + client.show(self.picture.as_ref()));
            metrics.resyncs.add(was_behind.into());
        }
        metrics.clients.set(self.clients.len());
        metrics.watchers.set(self.clients.values().filter(|client| client.watches).count());
        metrics.entities.set(self.world.entities().count());
        (self.told_quest, self.told_map) = (quest, self.map.clone());
    }

    fn brief_the_mapper(&mut self) {
        let mut needs = self.world.needs();
        needs.add(self.awaited_builds());
        if Some(&needs) != self.told_needs.as_ref() {
            self.shared.want(&needs.builds);
            self.shared.assign(Job::Provide(needs.clone(), self.map.epoch));
            self.told_needs = Some(needs);
        }
        if !self.receipts.is_empty() || self.lasting && self.world.tick().is_multiple_of(AUTOSAVE) {
            self.save();
        }
    }

    fn save(&mut self) {
        let job = Job::Save(self.state(), std::mem::take(&mut self.receipts));
        self.shared.assign(job);
    }

    fn describe(&self) -> String {
        #[derive(Serialize)]
        struct Description<'a> {
            name: &'a str,
            clients: usize,
            tick: u64,
            map: &'a MapStatus,
            quest: &'a QuestStatus,
            entities: Vec<&'a Entity>,
        }
        let description = Description {
            name: &self.shared.name,
            clients: self.clients.len(),
            tick: self.world.tick(),
            map: &self.told_map,
            quest: &self.told_quest,
            entities: self.replica.entities(),
        };
        serde_json::to_string(&description).unwrap_or_default()
    }
}
