//! What a player's process says to its screen.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use fhe_core::codec;
use frog_game::online::Stage;
use frog_game::printable;
use frog_game::relay::{Ending, GuestEvent, Hello};
use tokio::sync::mpsc::UnboundedSender;
use tokio::time::Instant;

use super::wire::{self, Outbox};
use crate::seat::Update;

/// Turns a guest's events into messages to the host and updates for the screen.
pub(super) struct Narrator {
    seat: usize,
    trusts_host: bool,
    updates: UnboundedSender<Update>,
    pub(super) resuming: Arc<AtomicBool>,
    pub(super) outbox: RefCell<Option<Outbox>>,
    /// Whether the screen has been told that there is no connection.
    offline: Cell<bool>,
    /// The seats that the screen has been told are missing.
    missing: RefCell<Vec<usize>>,
    /// When the turn being opened had its last move.
    all_moved: Cell<Option<Instant>>,
    pub(super) ending: RefCell<Option<(Ending, Instant)>>,
    pub(super) dismissed: Cell<bool>,
}

impl Narrator {
    pub(super) fn new(seat: usize, trusts_host: bool, updates: UnboundedSender<Update>) -> Self {
        Self {
            seat,
            trusts_host,
            updates,
            resuming: Arc::default(),
            outbox: RefCell::default(),
            offline: Cell::default(),
            missing: RefCell::default(),
            all_moved: Cell::default(),
            ending: RefCell::default(),
            dismissed: Cell::default(),
        }
    }

    /// Starts a new connection with `hello`.
    pub(super) fn connected(&self, outbox: Outbox, hello: &Hello) {
        self.outbox.replace(Some(outbox));
        self.act(GuestEvent::Send(codec::encode(hello)));
        if self.offline.take() {
            self.notice("Connected to the host".into());
        }
    }

    /// Says that there is no connection, once however many tries it takes.
    pub(super) fn lost(&self, reason: &anyhow::Error) {
        if !self.offline.replace(true) {
            let reason = printable(&format!("{reason:#}"));
            self.notice(format!("No connection to the host ({reason}); trying again"));
            self.act(GuestEvent::Missing(vec![self.seat]));
        }
    }

    pub(super) fn act(&self, event: GuestEvent) {
        match event {
            GuestEvent::Send(message) => wire::post(&mut self.outbox.borrow_mut(), message),
            GuestEvent::Seated(scenario) => {
                let turns = if self.trusts_host { "computed by the host" } else { "replayed here" };
                let protection = format!("cmux, with a key that nobody holds; turns are {turns}");
                self.show(Update::Seated { scenario, seat: Some(self.seat), protection });
            }
            GuestEvent::Introduced { safety_words, trusting } => {
                self.show(Update::SafetyWords(safety_words));
                for seat in trusting {
                    self.notice(format!(
                        "Frog {seat} trusts the host, and does not check its work"
                    ));
                }
            }
            GuestEvent::Resuming(done) => {
                self.resuming.store(done < 1.0, Ordering::Relaxed);
                self.show(Update::Progress { work: "Resuming", done });
            }
            GuestEvent::Entered(Stage::Ceremony { done }) => {
                self.show(Update::Progress { work: "Making keys", done });
            }
            GuestEvent::Entered(Stage::Opening { .. }) => {
                self.all_moved.update(|since| since.or(Some(Instant::now())));
            }
            GuestEvent::Entered(_) => {}
            GuestEvent::Missing(seats) => {
                if self.missing.replace(seats.clone()) != seats {
                    self.show(Update::Missing(seats));
                }
            }
            GuestEvent::Choosing { turn, waiting_for, time_left } => {
                self.show(Update::Choosing { turn, waiting_for, time_left });
            }
            GuestEvent::Late(seat) => self.notice(format!("Frog {seat} was late, and stays")),
            GuestEvent::Left(seat) => self.notice(format!("Frog {seat} has left")),
            GuestEvent::Turn(report, moved) => {
                let took = self.all_moved.take().map_or(Duration::ZERO, |since| since.elapsed());
                self.show(Update::Turn { report, took, moved });
            }
            GuestEvent::Ended(ending) => drop(self.ending.replace(Some((ending, Instant::now())))),
            GuestEvent::Dismissed => self.dismissed.set(true),
        }
    }

    pub(super) fn notice(&self, text: String) {
        self.show(Update::Notice(text));
    }

    /// A screen that is gone is noticed where its commands end.
    pub(super) fn show(&self, update: Update) {
        self.updates.send(update).ok();
    }
}
