//! The host's process: it gathers each round's posts, stores them, and passes them on.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fhe_core::codec;
use keygen::channel::Card;
use serde_bytes::Bytes;

use super::archive::{Archive, Posted, delivery};
use super::message::Publics;
use super::timer::Timer;
use super::{
    CARDS_ROUND, Error, Hello, HostEvent, Judge, Key, PART_LIMIT, Refusal, Status, Store,
    StoreError, Ticket, ToGuest, ToHost, marked,
};
use crate::Scenario;
use crate::online::{Outcome, Stage};

/// The messages to no purpose that a connection may send between two useful ones.
const IDLE_MESSAGES: u32 = 16;

/// What the host knows of a seat without storing it.
#[derive(Clone, Default)]
struct Seat {
    connected: bool,
    /// Messages to no purpose since the last useful one.
    idle_messages: u32,
    /// Its message in this round. A guest sends it again to a host that restarts.
    post: Option<Vec<u8>>,
    /// The last status that it was sent, without the time.
    told: Option<Status>,
    trusts_host: bool,
}

/// The relay of one match. Call [`tick`](Self::tick) after every other call.
pub struct Host<J, S> {
    judge: J,
    archive: Archive<S>,
    emit: Box<dyn FnMut(HostEvent)>,
    welcome: Vec<u8>,
    turn_time: Option<Duration>,
    seats: Vec<Seat>,
    round: u64,
    /// In a round of moves with a time limit.
    timer: Option<Timer>,
    /// This round's message to the seats that trust the host.
    sealed: Option<Vec<u8>>,
    ended: bool,
}

impl<J: Judge, S: Store> Host<J, S> {
    /// Starts a match in an empty `store`, or replays the one in it. There is a ticket a frog.
    pub fn open(
        store: S,
        scenario: Arc<Scenario>,
        tickets: Vec<Ticket>,
        turn_time: Option<Duration>,
        emit: impl FnMut(HostEvent) + 'static,
    ) -> Result<Self, Error> {
        let rounds = store.rounds()?;
        let mut host = Self {
            welcome: codec::encode(&ToGuest::Welcome(&scenario.to_toml())),
            seats: vec![Seat::default(); tickets.len()],
            judge: J::new(scenario),
            archive: Archive::open(store, tickets)?,
            emit: Box::new(emit),
            turn_time,
            round: 0,
            timer: None,
            sealed: None,
            ended: false,
        };
        for round in 0..rounds {
            host.follow(&host.archive.store.require(Key::Round(round))?)?;
            (host.emit)(HostEvent::Resuming(host.round as f32 / rounds as f32));
        }
        host.begin_round();
        Ok(host)
    }

    /// Why a new connection that says `hello` is turned away. If it is not, it replaces the
    /// seat's old one, and [`connect`](Self::connect) must follow.
    pub fn check(&mut self, hello: &Hello) -> Result<Option<Refusal>, Error> {
        let refusal = self.archive.check(hello)?;
        let seat = usize::from(hello.ticket.seat);
        if refusal.is_none() && self.seats[seat].connected {
            self.expel(seat, Refusal::Replaced);
        }
        Ok(refusal)
    }

    /// Welcomes a connection that passed the [`check`](Self::check), with all that it has missed.
    pub fn connect(&mut self, hello: &Hello) -> Result<(), Error> {
        let seat = usize::from(hello.ticket.seat);
        let state = &mut self.seats[seat];
        (state.connected, state.idle_messages, state.told) = (true, 0, None);
        self.send(seat, self.welcome.clone());
        for round in hello.next..self.archive.end_for(seat) {
            self.send(seat, self.archive.fetch(round, seat)?);
        }
        self.send_sealed(seat);
        Ok(())
    }

    /// Notes that a seat's connection is lost.
    pub fn disconnect(&mut self, seat: usize) {
        self.seats[seat].connected = false;
    }

    /// Takes a message from the connection of `seat`.
    pub fn handle(&mut self, seat: usize, message: Vec<u8>) -> Result<(), Error> {
        let playing = self.is_playing(seat);
        match codec::decode(&message) {
            Ok(ToHost::Post { round, public, private }) => {
                let oversized = private.iter().chain([&public]).any(|part| part.len() > PART_LIMIT);
                if oversized || round > self.round {
                    self.expel(seat, Refusal::BadMessage);
                } else if round == self.round && playing && self.seats[seat].post.is_none() {
                    self.seats[seat].idle_messages = 0;
                    self.seats[seat].post = Some(message);
                    if self.awaited().is_empty() {
                        self.close_round()?;
                    }
                } else {
                    self.count_idle_message(seat);
                }
            }
            Ok(ToHost::Done) if !playing => {
                if !self.archive.is_done(seat) {
                    self.archive.dismiss(seat)?;
                }
                self.send(seat, codec::encode(&ToGuest::Goodbye));
                self.count_idle_message(seat);
            }
            Ok(ToHost::Alarm) if playing => {
                for other in 0..self.seats.len() {
                    self.send(other, codec::encode(&ToGuest::Alarm(seat as u8)));
                }
                return Err(Error::Alarm(seat));
            }
            _ => self.expel(seat, Refusal::BadMessage),
        }
        Ok(())
    }

    /// Runs the timer up to `now`, and tells the seats what has changed. Returns the time after
    /// which it must be called again, even if nothing happens.
    pub fn tick(&mut self, now: Instant) -> Result<Option<Duration>, Error> {
        let missing = |seat| self.is_playing(seat) && !self.seats[seat].connected;
        let missing = std::array::from_fn(missing);
        let running = !missing.contains(&true);
        let time_left = self.timer.as_mut().and_then(|timer| timer.set(running, now));
        if time_left == Some(Duration::ZERO) {
            self.close_round()?;
            // Closing takes time, which the next timer must not count.
            return Ok(time_left);
        }

        let in_moves = matches!(self.stage(), Some(Stage::Moves { .. }));
        let awaited = self.awaited();
        let choosing = std::array::from_fn(|seat| in_moves && awaited.contains(&seat));
        // Outside the moves a new round is no news.
        let round = if in_moves { self.round } else { 0 };
        let status = Status { round, missing, choosing, time_left: None };
        let message = codec::encode(&ToGuest::Status(Status { time_left, ..status.clone() }));
        for seat in self.playing() {
            if self.seats[seat].told.replace(status.clone()).as_ref() != Some(&status) {
                self.send(seat, message.clone());
            }
        }
        Ok(time_left)
    }

    /// The seats that have yet to say that they stored their last round.
    pub fn unfinished(&self) -> Vec<usize> {
        marked((0..self.seats.len()).map(|seat| !self.archive.is_done(seat)))
    }

    /// The store, once the host is no longer needed.
    pub fn into_store(self) -> S {
        self.archive.store
    }

    /// Stores and delivers the round. Whoever has not posted is late.
    fn close_round(&mut self) -> Result<(), Error> {
        let messages: Vec<_> = self.seats.iter_mut().map(|seat| seat.post.take()).collect();
        let posts: Vec<_> = messages.iter().map(|message| parts(message.as_ref()?)).collect();
        let readers = self.playing();
        let (publics, mail) = self.archive.add(self.round, &posts, &readers)?;
        drop(messages);
        for (seat, mail) in readers.into_iter().zip(mail) {
            self.send(seat, delivery(self.round, seat, &publics, &mail)?);
        }
        self.follow(&publics)?;
        self.begin_round();
        Ok(())
    }

    /// Moves on past a round, given the record of its public parts.
    fn follow(&mut self, record: &[u8]) -> Result<(), Error> {
        let publics: Publics = codec::decode(record).map_err(StoreError::from)?;
        let publics: Vec<_> =
            publics[..self.seats.len()].iter().map(|public| public.map(|bytes| &**bytes)).collect();
        if self.round == CARDS_ROUND {
            // The guests judge the cards; the host only learns who will want ciphertexts.
            for (seat, public) in self.seats.iter_mut().zip(&publics) {
                let card = public.and_then(|bytes| codec::decode::<Card>(bytes).ok());
                seat.trusts_host = card.is_some_and(|card| card.trusts_host);
            }
            if !self.is_trusted() {
                self.judge.only_follow();
            }
        } else if self.round > CARDS_ROUND {
            self.judge_round(&publics)?;
        }
        self.round += 1;
        Ok(())
    }

    fn judge_round(&mut self, publics: &[Option<&[u8]>]) -> Result<(), Error> {
        let were_playing = self.playing();
        let outcome = self.judge.receive(publics)?;
        for seat in were_playing {
            if publics[seat].is_none() {
                (self.emit)(HostEvent::Late(seat));
            } else if !self.is_playing(seat) {
                (self.emit)(HostEvent::Left(seat));
            }
        }
        match outcome {
            Some(Outcome::Turn { report, .. }) => (self.emit)(HostEvent::Turn(report)),
            Some(Outcome::Scores(scores)) => {
                self.ended = true;
                (self.emit)(HostEvent::Over(scores));
            }
            None => {}
        }
        Ok(())
    }

    fn begin_round(&mut self) {
        let stage = self.stage();
        let in_moves = matches!(stage, Some(Stage::Moves { .. }));
        self.timer = self.turn_time.filter(|_| in_moves).map(Timer::new);
        if let Some(stage) = stage {
            (self.emit)(HostEvent::Entered(stage));
        }
        if in_moves {
            self.judge.prepare();
        }
        let wanted = stage == Some(Stage::Opening { needs_sealed: true }) && self.is_trusted();
        self.sealed = wanted.then(|| {
            let ciphertexts = self.judge.sealed();
            codec::encode(&ToGuest::Sealed {
                round: self.round,
                ciphertexts: Bytes::new(&ciphertexts),
            })
        });
        for seat in self.playing() {
            self.send_sealed(seat);
        }
    }

    fn send_sealed(&mut self, seat: usize) {
        if let Some(sealed) = self.sealed.as_ref().filter(|_| self.seats[seat].trusts_host) {
            self.send(seat, sealed.clone());
        }
    }

    fn count_idle_message(&mut self, seat: usize) {
        self.seats[seat].idle_messages += 1;
        if self.seats[seat].idle_messages > IDLE_MESSAGES {
            self.expel(seat, Refusal::Flood);
        }
    }

    fn expel(&mut self, seat: usize, refusal: Refusal) {
        self.send(seat, codec::encode(&ToGuest::Refused(refusal)));
        self.disconnect(seat);
        (self.emit)(HostEvent::Expel(seat, refusal));
    }

    fn send(&mut self, seat: usize, message: Vec<u8>) {
        if self.seats[seat].connected {
            (self.emit)(HostEvent::Send(seat, message));
        }
    }

    /// The judge's stage, between the introductions and the end.
    fn stage(&self) -> Option<Stage> {
        (self.round > CARDS_ROUND && !self.ended).then(|| self.judge.stage())
    }

    /// Whether a seat needs the host's ciphertexts.
    fn is_trusted(&self) -> bool {
        self.playing().into_iter().any(|seat| self.seats[seat].trusts_host)
    }

    fn is_playing(&self, seat: usize) -> bool {
        !self.ended && self.judge.present().get(seat) == Some(&true)
    }

    fn playing(&self) -> Vec<usize> {
        marked((0..self.seats.len()).map(|seat| self.is_playing(seat)))
    }

    /// The seats that have yet to post in this round.
    fn awaited(&self) -> Vec<usize> {
        self.playing().into_iter().filter(|&seat| self.seats[seat].post.is_none()).collect()
    }
}

fn parts(message: &[u8]) -> Option<Posted<'_>> {
    match codec::decode(message) {
        Ok(ToHost::Post { public, private, .. }) => Some((public, private)),
        _ => None,
    }
}
