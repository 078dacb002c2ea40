//! Runs a [`Guest`] on a real connection, a real disk and the real clock.

use std::path::PathBuf;
use std::pin::pin;
use std::time::{Duration, Instant};

use anyhow::{Error, Result, bail};
use frog_engine::agent::{Autoplay, Reaction};
use frog_engine::hosted::{self, Guest, GuestEvent};
use frog_engine::seat::{Command, Update};
use frog_engine::wire::Address;
use frog_engine::{Game, Verdict};
use tokio::signal::ctrl_c;
use tokio::sync::mpsc::{self, Receiver, UnboundedReceiver, UnboundedSender};
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::agent::{AgentThread, Output};
use super::{Seat, Settings};
use crate::console::{note, waiting};
use crate::line::{self, MatchEnd};
use crate::record;
use crate::screen::Remarks;
use crate::sockets::client::{self, Event};
use crate::sockets::{self, CLOSING_TIME, Outbox, Traffic};
use crate::store::{DiskStore, folder};

/// The messages that are read ahead while the guest computes.
const READ_AHEAD: usize = 8;
/// A message that takes longer than this to arrive has its progress shown.
const SLOW: Duration = Duration::from_secs(1);
const RECEIVING: &str = "Receiving from the host";

/// Plays to the end, or until the person quits. The inner result is the program's, for a match
/// whose screen has shown the verdict.
pub(super) fn run<G: Game>(
    Seat { invite, folder, store, is_new, .. }: Seat,
    Settings { profile, absent_seconds, agent, awaits_agent, record_file }: Settings<G>,
    MatchEnd { updates, commands }: MatchEnd<G>,
    has_quit: oneshot::Receiver<()>,
) -> Result<Result<()>> {
    let guest =
        Guest::open(store, invite.ticket, profile, absent_seconds, line::progress(&updates))?;
    let (output, reactions) = mpsc::unbounded_channel();
    let autoplay = agent.map(|start| Autoplay::new(invite.ticket.seat.into(), start));
    let mut player = Player {
        guest,
        address: invite.address.clone(),
        updates,
        agent: autoplay.map(|autoplay| AgentThread::spawn(autoplay, output)),
        remarks: Remarks::new(),
        record_files: [Some(folder.join("record.json")), record_file]
            .into_iter()
            .flatten()
            .collect(),
        outbox: None,
        state: State::default(),
    };

    // The guest computes on this thread, and the socket lives on the runtime's.
    let runtime = sockets::runtime()?;
    let outcome = runtime.block_on(async {
        let (sender, mut inbox) = mpsc::channel(READ_AHEAD);
        if player.guest.needs_host() {
            tokio::spawn(client::stay_connected(invite, sender));
        }
        let outcome = player.feed(&mut inbox, commands, reactions, has_quit).await;
        // Let the last message out.
        if player.outbox.take().is_some_and(|outbox| !outbox.is_closed()) {
            let is_open = |event| !matches!(event, Event::Traffic(Traffic::Lost(_)));
            let closing = async { while inbox.recv().await.is_some_and(is_open) {} };
            timeout(CLOSING_TIME, closing).await.ok();
        }
        outcome
    });
    // A look-up of the host's name may still be under way.
    runtime.shutdown_background();

    let Player { guest, agent, remarks, state, .. } = player;
    drop(guest);
    if state.is_refused && is_new && remarks.roster.game.is_none() {
        folder::erase(&folder).ok();
    }
    outcome?;
    let Some(verdict) = state.verdict else { return Ok(Ok(())) };
    agent.filter(|_| awaits_agent).into_iter().for_each(AgentThread::finish);
    Ok(remarks.roster.judge(&verdict).and(state.unwritten.map_or(Ok(()), Err)))
}

/// What has happened so far.
#[derive(Default)]
struct State {
    has_met_host: bool,
    is_refused: bool,
    /// Why there is no connection, as the screen was last told.
    offline: Option<String>,
    /// When the long message that is arriving began.
    arriving_since: Option<Instant>,
    /// The work whose progress the screen shows.
    work: Option<&'static str>,
    wants_to_leave: bool,
    has_explained_leaving: bool,
    has_quit: bool,
    has_scores: bool,
    has_record: bool,
    verdict: Option<Verdict>,
    /// Why a record could not be written. That does not stop the match.
    unwritten: Option<Error>,
}

struct Player<G: Game> {
    guest: Guest<G, DiskStore>,
    address: Address,
    updates: UnboundedSender<Update<G>>,
    agent: Option<AgentThread<G>>,
    /// Takes the screen's place once that has gone.
    remarks: Remarks<G>,
    record_files: Vec<PathBuf>,
    outbox: Option<Outbox>,
    state: State,
}

impl<G: Game> Player<G> {
    /// Passes commands and messages to the guest, and its events on, for as long as it is needed.
    async fn feed(
        &mut self,
        inbox: &mut Receiver<Event>,
        mut commands: UnboundedReceiver<Command<G>>,
        mut reactions: UnboundedReceiver<Output<G>>,
        mut has_quit: oneshot::Receiver<()>,
    ) -> Result<()> {
        let start = Instant::now();
        // Ctrl-C ends the process as usual until this is first polled, for a seat that is leaving.
        let mut interrupt = pin!(ctrl_c());
        loop {
            // An action that came during a computation counts, however long that took.
            while let Ok(command) = commands.try_recv() {
                self.obey_screen(command)?;
            }
            while let Ok(output) = reactions.try_recv() {
                self.obey_agent(output)?;
            }
            let event = self.guest.poll(start.elapsed());
            let event = event.inspect_err(|error| self.note_refusal(error))?;
            let is_idle = event.is_none();
            match event {
                Some(GuestEvent::Send(message)) => sockets::post(&mut self.outbox, message),
                Some(GuestEvent::Update(update)) => self.show(update),
                Some(GuestEvent::Done) => return Ok(()),
                None => {}
            }
            let wait = is_idle.then(|| self.guest.wake_in().unwrap_or(Duration::MAX));
            let goes_on = tokio::select! {
                biased;
                Some(command) = commands.recv() => self.obey_screen(command).map(|()| true)?,
                Some(output) = reactions.recv() => self.obey_agent(output).map(|()| true)?,
                _ = &mut has_quit, if !self.state.has_quit => self.quit()?,
                Ok(()) = &mut interrupt, if self.is_leaving() => {
                    interrupt.set(ctrl_c());
                    self.explain_leaving()?
                }
                // The guest forgets what it has not read when it loses a connection.
                Some(event) = inbox.recv(), if is_idle => self.hear(event)?,
                () = sockets::pause(wait) => true,
            };
            if !goes_on {
                return Ok(());
            }
        }
    }

    fn obey_screen(&mut self, command: Command<G>) -> Result<()> {
        match command {
            // An agent can act whether or not anybody watches it.
            Command::Attending(_) if self.agent.is_some() => Ok(()),
            command => self.obey(command),
        }
    }

    fn obey_agent(&mut self, output: Output<G>) -> Result<()> {
        match output {
            Ok(Reaction::Command(command)) => self.obey(command)?,
            Ok(Reaction::Notice(text)) => self.show(Update::Notice(text)),
            Err(_) if self.state.has_scores => {}
            Err(reason) => bail!("{reason}; the match waits, and the same command resumes it"),
        }
        Ok(())
    }

    fn obey(&mut self, command: Command<G>) -> Result<()> {
        if matches!(command, Command::Leave)
            && !std::mem::replace(&mut self.state.wants_to_leave, true)
        {
            self.show(Update::Notice(
                "You leave when the others have acted. Keep this running until then, or they \
                 cannot go on."
                    .into(),
            ));
        }
        Ok(self.guest.command(command)?)
    }

    /// The screen has gone. Tells whether the seat must still go on.
    fn quit(&mut self) -> Result<bool> {
        self.state.has_quit = true;
        if self.state.verdict.is_some() {
            waiting("Telling the host that the match has ended here", None);
        } else if self.is_leaving() {
            return self.explain_leaving();
        }
        Ok(self.state.verdict.is_some())
    }

    fn is_leaving(&self) -> bool {
        self.state.wants_to_leave && self.state.verdict.is_none()
    }

    /// Tells a person who stops a seat that is leaving why it goes on. The second time, it stops.
    fn explain_leaving(&mut self) -> Result<bool> {
        if std::mem::replace(&mut self.state.has_explained_leaving, true) {
            bail!("you have not left yet, so the match waits; the same command finishes leaving");
        }
        note(
            "Finishing your leave first, for the others cannot go on without it. It waits for \
             them to act. Ctrl-C stops even so.",
        );
        Ok(true)
    }

    /// Takes what came of the socket. Tells whether the seat must still go on.
    fn hear(&mut self, event: Event) -> Result<bool> {
        match event {
            Event::Connected(outbox) => {
                (self.outbox, self.state.has_met_host) = (Some(outbox), true);
                self.guest.connected();
                if self.state.offline.take().is_some() {
                    self.show(Update::Notice("Connected to the host".into()));
                }
            }
            Event::Traffic(Traffic::Message(message)) => {
                self.state.arriving_since = None;
                if self.state.work == Some(RECEIVING) {
                    self.show(Update::Progress { work: RECEIVING, done: 1.0 });
                }
                self.guest.handle(message).inspect_err(|error| self.note_refusal(error))?;
            }
            Event::Traffic(Traffic::Arriving(done)) => {
                let since = self.state.arriving_since.get_or_insert_with(Instant::now);
                if since.elapsed() > SLOW && self.state.work.is_none_or(|work| work == RECEIVING) {
                    self.show(Update::Progress { work: RECEIVING, done });
                }
            }
            Event::Traffic(Traffic::Lost(reason)) => self.lose(&reason),
            // The host has finished, and its address is another's by now.
            Event::Rejected(_) if self.state.verdict.is_some() => return Ok(false),
            // A rejection is not authenticated, so it may not end a match that is under way.
            Event::Rejected(reason) if self.state.has_met_host => self.lose(&reason),
            Event::Rejected(reason) => {
                self.state.is_refused = true;
                return Err(reason);
            }
        }
        Ok(true)
    }

    fn note_refusal(&mut self, error: &hosted::Error) {
        self.state.is_refused |= matches!(error, hosted::Error::Refused(_));
    }

    /// Says that there is no connection, once for each cause in a row.
    fn lose(&mut self, reason: &Error) {
        if self.outbox.take().is_some() {
            self.guest.disconnected();
        }
        let reason = format!("{reason:#}");
        if self.state.offline.replace(reason.clone()).is_none_or(|told| told != reason) {
            let advice = match self.state.has_met_host {
                true => "",
                false => {
                    ". Check that the host is running, and that the invite is whole and its latest"
                }
            };
            let address = &self.address;
            let text =
                format!("No connection to the host at {address} ({reason}); trying again{advice}");
            self.show(Update::Notice(text));
        }
    }

    fn show(&mut self, update: Update<G>) {
        match &update {
            &Update::Progress { work, done } => self.state.work = (done < 1.0).then_some(work),
            Update::Turn { .. } => self.state.work = None,
            Update::Scores(_) => self.state.has_scores = true,
            Update::Record(record) => {
                let write = |path: &PathBuf| record::write(path, record);
                self.state.unwritten = self.record_files.iter().try_for_each(write).err();
                self.state.has_record = true;
            }
            Update::Verdict(verdict) => {
                if !self.state.has_record && self.record_files.len() > 1 {
                    self.show(Update::Notice(
                        "No record is written: it takes a passed audit".into(),
                    ));
                }
                self.state.verdict = Some(verdict.clone());
            }
            _ => {}
        }
        self.agent.iter().for_each(|agent| agent.tell(&update));
        if self.state.has_quit {
            self.remarks.tell(&update);
        } else {
            self.remarks.roster.learn(&update);
            // A screen that has gone is followed by a quit.
            self.updates.send(update).ok();
        }
    }
}
