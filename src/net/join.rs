//! Runs a [`Guest`] on a real connection and a real disk, as the match behind a screen.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use fhe_core::codec;
use frog_game::online::Player;
use frog_game::relay::{Ending, Guest, GuestEvent, Key, Store};
use frog_game::{Move, Scenario};
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc::{self, UnboundedReceiver};
use tokio::time::{Instant, sleep_until, timeout};

use super::client::{self, Traffic};
use super::narrator::Narrator;
use super::wire::CLOSING_TIME;
use super::{Folder, Invite};
use crate::seat::{self, Command, MatchEnd, ScreenEnd, Update};

/// How long a player who has its last round keeps trying to tell the host so.
const FAREWELL: Duration = Duration::from_secs(30);

/// Which seat a player's folder holds, and what was settled when it was made.
#[derive(Serialize, Deserialize)]
struct Label {
    invite: [u8; 32],
    trusts_host: bool,
    bot_seed: u64,
}

/// A seat whose state folder is open.
pub struct Seat {
    invite: Invite,
    path: PathBuf,
    folder: Folder,
    label: Label,
}

/// The thread that plays a seat.
pub struct Playing {
    thread: JoinHandle<()>,
    resuming: Arc<AtomicBool>,
}

impl Seat {
    /// Opens the folder `state`, or the default one for `invite`.
    pub fn open(invite: Invite, state: Option<PathBuf>, trusts_host: bool) -> Result<Self> {
        let fingerprint = invite.fingerprint();
        let path = state.map_or_else(|| Folder::default_path("seat", &fingerprint), Ok)?;
        let mut folder = Folder::open(&path)?;
        let foreign = || {
            format!("{} holds another match or seat; give another --state folder", path.display())
        };
        let label = match folder.load::<Label>(Key::Label).with_context(foreign)? {
            Some(label) => label,
            None => {
                let label = Label { invite: fingerprint, trusts_host, bot_seed: rand::random() };
                folder.save(Key::Label, &label)?;
                label
            }
        };
        ensure!(label.invite == fingerprint, foreign());
        ensure!(
            label.trusts_host == trusts_host,
            "this seat was taken {} --trust-host, and must go on so",
            if label.trusts_host { "with" } else { "without" }
        );
        Ok(Self { invite, path, folder, label })
    }

    /// The state folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A seed that the host cannot guess, and with which a bot repeats itself after a restart.
    pub fn bot_seed(&self) -> u64 {
        self.label.bot_seed
    }

    /// Whether the match is over, and only its reports are left to show.
    pub fn is_finished(&self) -> Result<bool> {
        Ok(self.folder.get(Key::Ending)?.is_some())
    }

    /// Plays the seat on a thread of its own, until its match ends or the screen's end is dropped.
    pub fn play(self) -> (ScreenEnd, Playing) {
        let (MatchEnd { updates, commands }, screen) = seat::line();
        let narrator =
            Narrator::new(self.invite.ticket.seat.into(), self.label.trusts_host, updates);
        let resuming = narrator.resuming.clone();
        let thread = thread::spawn(move || {
            let narrator = Rc::new(narrator);
            let outcome = match self.folder.load(Key::Ending) {
                Ok(None) => self.take_part(&narrator, commands),
                Ok(ending) => self.recount(&narrator).map(|()| ending),
                Err(error) => Err(error.into()),
            };
            match outcome {
                Ok(Some(Ending::Scores(scores))) => narrator.show(Update::Over(scores)),
                Ok(Some(Ending::Left)) => {
                    narrator.notice("You have left; the others play on".into())
                }
                Ok(None) => {}
                Err(error) => narrator.show(Update::Failed(format!("{error:#}"))),
            }
        });
        (screen, Playing { thread, resuming })
    }

    /// Shows the turns of a finished match again.
    fn recount(&self, narrator: &Narrator) -> Result<()> {
        let text: String =
            self.folder.load(Key::Scenario)?.context("the store lacks the scenario")?;
        narrator.act(GuestEvent::Seated(Arc::new(Scenario::parse(
            &text,
            "the stored scenario",
            None,
        )?)));
        for turn in 0.. {
            let Some(line) = self.folder.get(Key::Report(turn))? else { break };
            narrator.act(GuestEvent::Turn(serde_json::from_slice(&line)?, Move::Stay));
        }
        Ok(())
    }

    /// Plays to the end, or until the screen is gone.
    fn take_part(
        self,
        narrator: &Rc<Narrator>,
        commands: UnboundedReceiver<Command>,
    ) -> Result<Option<Ending>> {
        let emit = {
            let narrator = narrator.clone();
            move |event| narrator.act(event)
        };
        let mut guest = Guest::<Player, _>::open(
            self.folder,
            self.invite.ticket,
            self.label.trusts_host,
            emit,
        )?;

        // The guest computes on this thread, and the socket lives on the runtime's others.
        super::runtime()?.block_on(async {
            let (sender, mut inbox) = mpsc::channel(2);
            tokio::spawn(client::stay_connected(self.invite, sender));
            let result = feed(&mut guest, narrator, commands, &mut inbox).await;

            // Let the last message out.
            if narrator.outbox.take().is_some_and(|outbox| !outbox.is_closed()) {
                let closing = async { while let Some(Traffic::Message(_)) = inbox.recv().await {} };
                timeout(CLOSING_TIME, closing).await.ok();
            }
            result
        })?;

        let Some((ending, _)) = narrator.ending.take() else { return Ok(None) };
        guest.into_store().finish(&codec::encode(&ending))?;
        Ok(Some(ending))
    }
}

impl Playing {
    /// Waits for the seat to send what it owes. One that is still replaying its log owes nothing.
    pub fn wait(self) -> Result<()> {
        if self.resuming.load(Ordering::Relaxed) {
            return Ok(());
        }
        self.thread.join().ok().context("the match broke down")
    }
}

/// Passes the screen's commands and the host's messages to `guest`, for as long as it needs them.
async fn feed(
    guest: &mut Guest<Player, Folder>,
    narrator: &Narrator,
    mut commands: UnboundedReceiver<Command>,
    inbox: &mut mpsc::Receiver<Traffic>,
) -> Result<()> {
    let mut has_met_host = false;
    while !narrator.dismissed.get() {
        let farewell = narrator.ending.borrow().as_ref().map(|(_, since)| *since + FAREWELL);
        tokio::select! {
            Some(traffic) = inbox.recv() => match traffic {
                Traffic::Connected(outbox) => {
                    has_met_host = true;
                    narrator.connected(outbox, &guest.hello());
                }
                Traffic::Message(message) => guest.handle(&message)?,
                Traffic::Lost(reason) => narrator.lost(&reason),
                // The host has finished, and its address is another's by now.
                Traffic::Rejected(_) if farewell.is_some() => break,
                // A refusal is not authenticated, so it may not end a match that is under way.
                Traffic::Rejected(reason) if has_met_host => narrator.lost(&reason),
                Traffic::Rejected(error) => return Err(error),
            },
            command = commands.recv() => match command {
                Some(Command::Move(turn, step)) => guest.play(turn, step)?,
                Some(Command::Leave) => {
                    narrator.notice("You leave as soon as the others have moved".into());
                    guest.leave()?;
                }
                None => break,
            },
            () = sleep_until(farewell.unwrap_or_else(Instant::now)), if farewell.is_some() => {
                break;
            }
        }
    }
    Ok(())
}
