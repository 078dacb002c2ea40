//! A seat in a hosted match: its state folder, and the thread that plays it.

mod agent;
mod run;

use std::path::PathBuf;
use std::thread;

use anyhow::{Context, Result, bail, ensure};
use frog_engine::agent::StartAgent;
use frog_engine::hosted::summary;
use frog_engine::seat::Update;
use frog_engine::wire::Invite;
use frog_engine::{Game, Profile};
use tokio::sync::oneshot;

use crate::line::{self, ScreenEnd};
use crate::store::{DiskStore, Label, SeatLabel, folder, migrate};

/// A seat whose state folder is open.
pub(crate) struct Seat {
    invite: Invite,
    pub(crate) folder: PathBuf,
    store: DiskStore,
    pub(crate) bot_seed: u64,
    /// Whether the match is over for this seat.
    pub(crate) is_finished: bool,
    /// Whether the folder is a default one that this process has made.
    is_new: bool,
}

/// How to play a seat.
pub(crate) struct Settings<G: Game> {
    pub(crate) profile: Profile,
    pub(crate) absent_seconds: Option<u32>,
    /// What plays in place of the screen.
    pub(crate) agent: Option<StartAgent<G>>,
    /// Whether the agent is a program, which gets a moment to end by itself.
    pub(crate) awaits_agent: bool,
    /// A file for the record, beside the one in the state folder.
    pub(crate) record_file: Option<PathBuf>,
}

/// The thread that plays a seat.
pub(crate) struct Playing {
    quit: oneshot::Sender<()>,
    outcome: oneshot::Receiver<Result<()>>,
}

impl Seat {
    /// Opens the folder `state`, or the default one for `invite`. A folder that has been used
    /// needs no invite.
    pub(crate) fn open<G: Game>(invite: Option<Invite>, state: Option<PathBuf>) -> Result<Self> {
        let (folder, is_default) = match (state, &invite) {
            (Some(folder), _) if invite.is_some() || folder::has_store(&folder) => (folder, false),
            (None, Some(invite)) => {
                (folder::default_path::<G>("seat", invite.fingerprint())?, true)
            }
            _ => bail!("give your invite: as an argument, with --invite-file, or in FROG_INVITE"),
        };
        let is_new = is_default && !folder.exists();
        let mut store = migrate::open_seat::<G>(&folder, invite.as_ref())?;
        let foreign = || {
            format!("{} holds another match or seat; give another --state folder", folder.display())
        };
        let (stored, bot_seed) = match Label::load(&store)? {
            Some(Label::Seat(label)) => (Some(label.invite.parse::<Invite>()?), label.bot_seed),
            Some(Label::Host(_)) => bail!(foreign()),
            None => (None, rand::random()),
        };
        let invite = invite.or(stored.clone()).with_context(foreign)?;
        ensure!(
            stored.is_none_or(|stored| stored.fingerprint() == invite.fingerprint()),
            foreign()
        );
        Label::Seat(SeatLabel { invite: invite.to_string(), bot_seed }).save(&mut store)?;
        let is_finished = summary(&store)?.is_some_and(|summary| summary.verdict.is_some());
        Ok(Self { invite, folder, store, bot_seed, is_finished, is_new })
    }

    /// Plays the seat on a thread of its own.
    pub(crate) fn play<G: Game>(self, settings: Settings<G>) -> (ScreenEnd<G>, Playing) {
        let (line, screen) = line::line();
        let ((quit, has_quit), (report, outcome)) = (oneshot::channel(), oneshot::channel());
        thread::spawn(move || {
            let updates = line.updates.clone();
            let outcome = run::run(self, settings, line, has_quit).inspect_err(|error| {
                updates.send(Update::Failed(format!("{error:#}"))).ok();
            });
            report.send(outcome.and_then(|verdict| verdict)).ok();
        });
        (screen, Playing { quit, outcome })
    }
}

impl Playing {
    /// Stops the seat once it has sent what the others are owed. A match that has failed, or whose
    /// verdict is no success, is an error.
    pub(crate) fn finish(self) -> Result<()> {
        self.quit.send(()).ok();
        // A screen may have taken the signals over, so that they no longer end the process.
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            tokio::select! {
                biased;
                outcome = self.outcome => outcome.ok().context("the match broke down")?,
                Ok(()) = interrupted() => bail!("stopped before this seat was done; the same command finishes it"),
            }
        })
    }
}

#[cfg(unix)]
async fn interrupted() -> std::io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    tokio::select! {
        result = tokio::signal::ctrl_c() => result,
        _ = terminate.recv() => Ok(()),
    }
}

#[cfg(not(unix))]
use tokio::signal::ctrl_c as interrupted;
