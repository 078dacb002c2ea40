//! Joins a screen to a match: a hosted one, or the demo.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use fhe_core::Progress;
use frog_engine::driver::Driver;
use frog_engine::hosted::{self, Guest, GuestEvent, Refusal};
use frog_engine::seat::{Command, Update};
use frog_engine::{Client, Game, Profile};

use crate::Screen;
use crate::abi::{emit, now};
use crate::call::{self, Event, SeatCall};
use crate::store::MirroredStore;

/// The least time between two frames that only show progress.
const PROGRESS_GAP: Duration = Duration::from_millis(100);

enum Match<G: Game> {
    /// There is none yet, or a hosted one is over.
    None,
    Hosted(Box<Guest<G, MirroredStore>>),
    Demo(Box<Driver<G>>),
}

/// A screen, which a computation also reaches to show its progress.
#[derive(Default)]
struct Shown<S> {
    screen: S,
    has_changed: bool,
    drawn_at: Duration,
}

impl<S: Screen> Shown<S> {
    fn apply(&mut self, update: Update<S::Game>) {
        self.screen.apply(update, now());
        self.has_changed = true;
    }

    fn draw(&mut self) {
        (self.has_changed, self.drawn_at) = (false, now());
        emit(Event::Frame, self.screen.frame(self.drawn_at).as_bytes());
    }
}

pub struct Seat<S: Screen> {
    shown: Arc<Mutex<Shown<S>>>,
    /// The records of the seat that is taken next.
    restored: MirroredStore,
    current: Match<S::Game>,
    wants_rematch: bool,
}

impl<S: Screen> Seat<S> {
    pub fn new() -> Self {
        let (shown, restored, wants_rematch) = Default::default();
        Self { shown, restored, current: Match::None, wants_rematch }
    }

    /// After an error the worker stops.
    pub fn call(&mut self, call: SeatCall, bytes: Vec<u8>) -> Result<(), String> {
        match (call, &mut self.current) {
            (SeatCall::Restore(name), _) => {
                self.restored.restore(name, &bytes).map_err(|error| error.to_string())?;
            }
            (SeatCall::Sit { invite, name, is_host_page }, _) => {
                let client = if is_host_page { Client::HostPage } else { Client::Own };
                let profile = Profile { name, trusts_host: false, client };
                let ticket = call::invite(&invite)?.ticket;
                let store = std::mem::take(&mut self.restored);
                let guest = Guest::open(store, ticket, profile, None, self.progress());
                let guest = guest.map_err(explain)?;
                emit(Event::NeedsHost { needs: guest.needs_host() }, &[]);
                self.current = Match::Hosted(guest.into());
            }
            (SeatCall::Demo, _) => self.start_demo()?,
            (SeatCall::Order(order), _) => {
                let order = serde_json::from_value(order).map_err(|error| error.to_string())?;
                let mut shown = lock(&self.shown);
                shown.screen.order(order, now());
                shown.has_changed = true;
            }
            (SeatCall::Poll, _) => self.poll()?,
            (SeatCall::Connected, Match::Hosted(guest)) => guest.connected(),
            (SeatCall::Disconnected, Match::Hosted(guest)) => guest.disconnected(),
            (SeatCall::Message, Match::Hosted(guest)) => guest.handle(bytes).map_err(explain)?,
            (SeatCall::Connected | SeatCall::Disconnected | SeatCall::Message, _) => {}
        }
        Ok(())
    }

    fn start_demo(&mut self) -> Result<(), String> {
        let lineup = S::demo().ok_or("this page needs an invite; open the link from your host")?;
        self.current = Match::Demo(Driver::new(lineup, self.progress()).into());
        Ok(())
    }

    /// Draws if the screen has changed, and else does one piece of the match's work. So the person
    /// sees all that is known before a computation starts.
    fn poll(&mut self) -> Result<(), String> {
        while let Some(command) = self.next_command() {
            match (command, &mut self.current) {
                (Command::PlayAgain, Match::Demo(_)) => self.start_demo()?,
                (Command::PlayAgain, _) => self.wants_rematch = true,
                (command, Match::Hosted(guest)) => guest.command(command).map_err(explain)?,
                (command, Match::Demo(driver)) => driver.command(command),
                (_, Match::None) => {}
            }
        }
        if lock(&self.shown).has_changed {
            lock(&self.shown).draw();
            return Ok(());
        }
        let wait = match &mut self.current {
            Match::Hosted(guest) => match guest.poll(now()).map_err(explain)? {
                Some(event) => {
                    self.pass_on(event);
                    return Ok(());
                }
                None => guest.wake_in(),
            },
            Match::Demo(driver) => match driver.poll(now()) {
                Some(update) => {
                    lock(&self.shown).apply(update);
                    return Ok(());
                }
                None => driver.wake_in(now()),
            },
            Match::None if std::mem::take(&mut self.wants_rematch) => {
                emit(Event::Rematch, &[]);
                return Ok(());
            }
            Match::None => None,
        };
        let due = lock(&self.shown).screen.wake_at().map(|due| due.saturating_sub(now()));
        let wait = wait.into_iter().chain(due).min();
        emit(Event::Idle { milliseconds: wait.map(|wait| wait.as_secs_f64() * 1000.0) }, &[]);
        Ok(())
    }

    fn next_command(&self) -> Option<Command<S::Game>> {
        let (mut shown, now) = (lock(&self.shown), now());
        shown.has_changed |= shown.screen.wake_at().is_some_and(|due| due <= now);
        shown.screen.poll(now)
    }

    fn pass_on(&mut self, event: GuestEvent<S::Game>) {
        match event {
            GuestEvent::Send(message) => emit(Event::Message, &message),
            GuestEvent::Update(update) => {
                if let Update::Seated { .. } = update {
                    emit(Event::Seated, &[]);
                }
                lock(&self.shown).apply(update);
            }
            GuestEvent::Done => {
                self.current = Match::None;
                emit(Event::NeedsHost { needs: false }, &[]);
            }
        }
    }

    fn progress(&self) -> Progress {
        let shown = self.shown.clone();
        Arc::new(move |work, done| {
            let mut shown = lock(&shown);
            shown.apply(Update::Progress { work, done });
            if done >= 1.0 || now() >= shown.drawn_at + PROGRESS_GAP {
                shown.draw();
            }
        })
    }
}

fn lock<S>(shown: &Mutex<S>) -> MutexGuard<'_, S> {
    shown.lock().expect("a panic ends the module")
}

/// The engine's advice is for a command line, and a page needs its own.
fn explain(error: hosted::Error) -> String {
    match error {
        hosted::Error::Refused(Refusal::UsedInvite) => {
            "this link has been used. If you used it, open it in the same browser and from the \
             same address as then; otherwise ask the host to start a new match"
                .into()
        }
        hosted::Error::Refused(Refusal::GuestBehind) => {
            "this browser has lost rounds that it once played, so the seat cannot go on".into()
        }
        hosted::Error::Host(fault) => {
            format!("the host {fault}; nothing was opened, and a reload tries again")
        }
        error => error.to_string(),
    }
}
