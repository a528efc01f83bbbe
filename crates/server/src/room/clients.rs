//! Keeping each client up to date at its own pace.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use axum::extract::ws::Message;
use roomway_game::{
    Handedness, Id, TICK_RATE,
    wire::{Hello, Notice, Request, Role},
};

use super::{Asker, Permit, sessions::Session};
use crate::{
    mapper::{Encoded, Footing},
    outbox::{self, Outbox, text},
};

/// A client with more parcels waiting than this gets no more ticks until it has read them all.
const LAG: usize = TICK_RATE as usize;
/// Chunks and pictures are queued only while fewer bytes of them than this are waiting.
const BULK_WINDOW: usize = 512 << 10;

/// Whether a client has had every tick's changes.
#[derive(Clone, Copy, PartialEq)]
enum Standing {
    New,
    Current,
    Behind,
}

pub struct Client {
    pub outbox: Outbox,
    pub role: Role,
    /// Its own session, or its player's if it is a controller.
    pub session: Id,
    pub handedness: Handedness,
    pub name: Option<String>,
    pub watches: bool,
    /// Whether it wants the outcome of a match, having set no transform since it asked.
    pub is_matching: bool,
    /// Whether it has yet to be sent the latest picture.
    pub lacks_picture: bool,
    /// Its player's health and score, as it was last told them.
    pub told_standing: [Option<u32>; 2],
    /// Its requests that cannot be done yet, and whether it goes once they are.
    pub waiting: VecDeque<(Asker, Request, Permit)>,
    pub is_leaving: bool,
    /// Its new transform. It leads the tick's changes, or a founder would take its map for another's.
    pub transform: Option<Message>,
    /// What else is for it alone. It follows the tick's changes, so an `ok` comes after its effect.
    pub letters: Vec<Message>,
    /// The chunks that changed since it was last sent them.
    pub owed: BTreeSet<u64>,
    standing: Standing,
}

impl Client {
    pub fn new(hello: &Hello, session: Id, outbox: Outbox) -> Self {
        Self {
            outbox,
            role: hello.role,
            session,
            handedness: hello.handedness,
            name: hello.name.as_ref().map(|name| name.as_str().to_owned()),
            watches: false,
            is_matching: false,
            lacks_picture: true,
            told_standing: [None; 2],
            waiting: VecDeque::new(),
            is_leaving: false,
            transform: None,
            letters: Vec::new(),
            owed: BTreeSet::new(),
            standing: Standing::New,
        }
    }

    /// Sends a picture that it lacks. Chunks come first, or pictures could keep a slow link too busy for them.
    pub fn show(&mut self, picture: Option<&Message>) -> usize {
        let is_ready =
            self.watches && self.lacks_picture && self.owed.is_empty() && self.takes_bulk();
        let Some(picture) = picture.filter(|_| is_ready) else { return 0 };
        self.lacks_picture = false;
        self.outbox.send_bulk(picture.clone());
        outbox::size(picture)
    }

    fn takes_bulk(&self) -> bool {
        self.outbox.waiting_bulk_bytes() < BULK_WINDOW
    }

    /// Sends a tick's changes, or the whole state if it missed some. Gives the bytes sent, and
    /// whether it had been behind.
    pub fn update(
        &mut self,
        changes: &[Message],
        whole: impl FnOnce() -> Vec<Message>,
    ) -> (usize, bool) {
        let (waiting, was_behind) =
            (self.outbox.waiting_parcels(), self.standing == Standing::Behind);
        let mut messages = Vec::from_iter(self.transform.take());
        match self.standing {
            Standing::Current if waiting <= LAG => messages.extend_from_slice(changes),
            Standing::New => messages.extend(whole()),
            Standing::Behind if waiting == 0 => messages.extend(whole()),
            _ => {
                self.standing = Standing::Behind;
                messages.append(&mut self.letters);
                self.outbox.send(messages);
                return (0, false);
            }
        }
        self.standing = Standing::Current;
        messages.append(&mut self.letters);
        let bytes = messages.iter().map(outbox::size).sum();
        self.outbox.send(messages);
        (bytes, was_behind)
    }

    /// Sends as many of the chunks that it is owed as its link takes, each in its latest form.
    pub fn pay(&mut self, chunks: &BTreeMap<u64, Encoded>) -> usize {
        if !self.takes_bulk() || self.owed.is_empty() {
            return 0;
        }
        let gone: Vec<String> = self
            .owed
            .extract_if(.., |id| !chunks.contains_key(id))
            .map(|id| id.to_string())
            .collect();
        let mut next = (!gone.is_empty()).then(|| text(Notice::ChunksRemoved { ids: &gone }));
        let mut bytes = 0;
        while let Some(message) =
            next.take().or_else(|| Some(chunks.get(&self.owed.pop_first()?)?.message.clone()))
        {
            bytes += outbox::size(&message);
            self.outbox.send_bulk(message);
            if bytes >= BULK_WINDOW {
                break;
            }
        }
        bytes
    }
}

pub fn transform(session: &Session) -> Message {
    let aligned_in = if let Footing::Aligned(epoch) = session.footing { Some(epoch) } else { None };
    text(Notice::Transform { matrix: session.calibration.matrix(), aligned_in })
}
