//! A live map on a thread of its own.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc::{self, Receiver, Sender},
    },
    thread::JoinHandle,
};

use roomway_geometry::parallel::locked;

use super::LiveMap;
use crate::{DepthFrame, Error, Map};

/// The most frames that wait; a camera that outruns the worker loses the rest.
const WAITING_FRAMES: usize = 4;
/// The most errors that wait to be taken.
const WAITING_ERRORS: usize = 64;
/// The tiles rebuilt before the worker looks for edits again.
const BUDGET: usize = 64;

type Edit = Box<dyn FnOnce(&mut LiveMap) -> Result<(), Error> + Send>;

/// A live map that fuses and rebuilds on a thread of its own. No call but [`Self::finish`] waits for it.
#[derive(Debug)]
pub struct BackgroundMap {
    edits: Sender<Edit>,
    shared: Arc<Shared>,
    worker: JoinHandle<LiveMap>,
}

/// Each lock is held only to copy or move a value.
#[derive(Debug)]
struct Shared {
    snapshot: Mutex<Map>,
    errors: Mutex<Vec<Error>>,
    frames: AtomicUsize,
}

impl LiveMap {
    /// Moves the map to a new thread.
    pub fn in_background(self) -> BackgroundMap {
        let (edits, inbox) = mpsc::channel();
        let (errors, frames) = Default::default();
        let shared = Arc::new(Shared { snapshot: self.snapshot().into(), errors, frames });
        let own = Arc::clone(&shared);
        BackgroundMap {
            edits,
            shared,
            worker: std::thread::spawn(move || self.serve(&inbox, &own)),
        }
    }

    fn serve(mut self, inbox: &Receiver<Edit>, shared: &Shared) -> Self {
        let apply = |live: &mut Self, edit: Edit| {
            if let Err(error) = edit(live) {
                let mut errors = locked(&shared.errors);
                errors.truncate(WAITING_ERRORS - 1);
                errors.push(error);
            }
        };
        while let Ok(edit) = inbox.recv() {
            apply(&mut self, edit);
            loop {
                // Gathered first: a fast camera refills each place that a frame frees.
                let waiting: Vec<Edit> = inbox.try_iter().take(BUDGET).collect();
                waiting.into_iter().for_each(|edit| apply(&mut self, edit));
                self.update(BUDGET);
                let earlier = std::mem::replace(&mut *locked(&shared.snapshot), self.snapshot());
                drop(earlier);
                if self.is_settled() {
                    break;
                }
            }
        }
        self
    }
}

impl BackgroundMap {
    /// Hands over a frame. Gives `false`, and drops it, if the worker is already four frames behind.
    #[must_use = "the frame may have been dropped"]
    pub fn add_frame(&self, frame: DepthFrame) -> bool {
        let one_more = |count: usize| (count < WAITING_FRAMES).then_some(count + 1);
        let accepted = self.shared.frames.fetch_update(Relaxed, Relaxed, one_more).is_ok();
        if accepted {
            let shared = Arc::clone(&self.shared);
            self.edit(move |live| {
                shared.frames.fetch_sub(1, Relaxed);
                live.add_frame(&frame)
            });
        }
        accepted
    }

    /// Has the worker do anything to the map, in order with the frames. No edit is ever dropped.
    pub fn edit(&self, edit: impl FnOnce(&mut LiveMap) -> Result<(), Error> + Send + 'static) {
        // The worker is gone only if an edit panicked, and `finish` passes that on.
        let _ = self.edits.send(Box::new(edit));
    }

    /// The latest snapshot. [`Map::changes_since`] tells what is new in it.
    pub fn snapshot(&self) -> Map {
        locked(&self.shared.snapshot).clone()
    }

    /// The errors of frames and edits since the last call: the first 63 and the latest.
    pub fn take_errors(&self) -> Vec<Error> {
        std::mem::take(&mut locked(&self.shared.errors))
    }

    /// Waits for all that was handed over, and gives the map back with the errors not yet taken.
    pub fn finish(self) -> (LiveMap, Vec<Error>) {
        drop(self.edits);
        let live = self.worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        (live, std::mem::take(&mut locked(&self.shared.errors)))
    }
}
