//! The host's process: it gathers each round's posts, stores them, and passes them on.
//!
//! It judges nobody. It refuses only what it could be blamed for passing on, and leaves every post
//! that is signed for the open round to the players.

mod admission;
mod closing;
mod rounds;

use std::collections::VecDeque;

use fhe_core::{Progress, codec};
use keygen::SeatSet;
use keygen::channel::Secret;
use serde::{Deserialize, Serialize};

use self::closing::Closing;
use self::rounds::Pending;
use super::charter::Charter;
use super::guest::players;
use super::message::{Status, ToGuest, ToHost};
use super::session::{Session, Standing};
use super::signed::Signatory;
use super::store::Buffered;
use super::summary::{Played, Seating, count_turns, load_turn};
use super::{Digest, Error, Key, Refusal, Store, StoreError, Ticket};
use crate::seat::{Player, Presence, Update};
use crate::{Game, Profile, Terms, Verdict};

/// The messages to no purpose that a connection may send between two useful ones.
const IDLE_MESSAGES: u32 = 32;

/// What a host does or learns, in order. A host that resumes repeats what it had learnt.
pub enum HostEvent<G: Game> {
    /// Send this on a seat's connection.
    Send(usize, Vec<u8>),
    /// Close a seat's connection, once all has been sent.
    Expel(usize, Refusal),
    /// News for the host's screen. Reports hold no views, and the verdict is the players' word.
    Update(Update<G>),
    /// Every seat has fetched the end, and the store holds no secret any more.
    Done,
}

/// What the host stores of its seats.
#[derive(Serialize, Deserialize)]
pub(super) struct Seats {
    /// The digest of the first claim that came with each ticket.
    pub claims: Vec<Option<Digest>>,
    /// How the match ended for each seat that has said so.
    pub verdicts: Vec<Option<Verdict>>,
}

/// What the host knows of a seat without storing it.
#[derive(Default)]
struct Line {
    is_connected: bool,
    /// Whether the connection has shown the seat's claim. Without it, it is told only the scores.
    has_claim: bool,
    idle_messages: u32,
    /// The last status that it was sent.
    told: Option<Status>,
    pending: Pending,
}

/// The relay of one match.
pub struct Host<G: Game, S> {
    store: Buffered<S>,
    game: G,
    charter: Charter,
    tickets: Vec<Ticket>,
    profiles: Vec<Profile>,
    seats: Seats,
    lines: Vec<Line>,
    inbox: VecDeque<(usize, Vec<u8>)>,
    events: VecDeque<HostEvent<G>>,
    /// The stored turns that have yet to be shown again.
    past: std::ops::Range<u32>,
    /// Both are `None` if the match was over before the host started.
    signatory: Option<Signatory>,
    session: Option<Session<G>>,
    rounds: rounds::Rounds,
    closing: Closing,
    players: Vec<Player>,
    /// Lets a test play a host that lies.
    #[cfg(test)]
    pub(super) takes_any_post: bool,
}

/// Writes the start of a match.
pub(super) fn found<G: Game>(
    store: &mut impl Store,
    game: &G,
    terms: Terms,
    heritage: Option<[u8; 32]>,
) -> Result<(), Error> {
    let (secret, seats) = (store.load(Key::IDENTITY)?.unwrap_or_else(Secret::fresh), game.seats());
    let key = Signatory::new(Signatory::HOST, &secret).public_key();
    store.save(Key::CHARTER, &Charter::new(game, terms, key, heritage).map_err(Error::Setup)?)?;
    store.save(Key::IDENTITY, &secret)?;
    store.save(Key::SEATING, &Seating { seat: None, profiles: vec![Profile::default(); seats] })?;
    Ok(store.save(Key::SEATS, &Seats { claims: vec![None; seats], verdicts: vec![None; seats] })?)
}

impl<G: Game, S: Store> Host<G, S> {
    /// Starts a match in an empty `store`, or resumes the one in it, which keeps its game and its
    /// terms. There is a ticket for each seat.
    pub fn open(
        store: S,
        game: G,
        terms: Terms,
        tickets: Vec<Ticket>,
        progress: Progress,
    ) -> Result<Self, Error> {
        let mut store = Buffered::new(store);
        if store.get(Key::CHARTER)?.is_none() {
            found(&mut store, &game, terms, None)?;
        }
        let charter: Charter = store.require(Key::CHARTER)?;
        let game: G = charter
            .read()
            .map_err(|cause| Error::Setup(format!("this is another match: {cause}")))?;
        let seats = game.seats();
        if tickets.len() != seats {
            return Err(Error::Setup(format!(
                "this match has {seats} seats, not {}",
                tickets.len()
            )));
        }
        let secret: Option<Secret> = store.load(Key::IDENTITY)?;
        let resume = |_| {
            Session::resume(
                game.clone(),
                Standing::new(&charter, seats),
                |_| Vec::new(),
                progress,
                &store,
            )
        };
        let session = secret.as_ref().map(resume).transpose()?;
        let first = session.as_ref().map_or(0, |session| session.standing.round);
        let mut host = Self {
            past: 0..count_turns(&store)?,
            profiles: store.require::<Seating>(Key::SEATING)?.profiles,
            seats: store
                .load(Key::SEATS)?
                .unwrap_or(Seats { claims: vec![None; seats], verdicts: vec![None; seats] }),
            rounds: rounds::Rounds::load(&store, first)?,
            closing: Closing::load(&store)?,
            signatory: secret.map(|secret| Signatory::new(Signatory::HOST, &secret)),
            lines: (0..seats).map(|_| Line::default()).collect(),
            inbox: VecDeque::new(),
            events: VecDeque::new(),
            players: Vec::new(),
            #[cfg(test)]
            takes_any_post: false,
            store,
            game,
            charter,
            tickets,
            session,
        };
        host.store.flush()?;
        let protection = "the host holds no share of the key, and sees no view".into();
        host.show(Update::Seated {
            game: host.game.clone(),
            seat: None,
            protection,
            terms: Some(host.terms()),
        });
        Ok(host)
    }

    /// The terms of the match.
    pub fn terms(&self) -> Terms {
        self.charter.terms
    }

    /// Notes that a seat's connection is lost.
    pub fn disconnected(&mut self, seat: usize) {
        self.lines[seat].is_connected = false;
        self.events.retain(|event| !matches!(event, HostEvent::Send(to, _) if *to == seat));
    }

    /// Takes a message from the connection of `seat`. [`poll`](Self::poll) reads it.
    pub fn handle(&mut self, seat: usize, message: Vec<u8>) -> Result<(), Error> {
        self.inbox.push_back((seat, message));
        Ok(())
    }

    /// Does the next piece of work, which may take seconds, and gives the next event. `None` means
    /// that nothing is left until a connection or a message comes.
    pub fn poll(&mut self) -> Result<Option<HostEvent<G>>, Error> {
        while self.events.is_empty() && self.work()? {}
        self.store.flush()?;
        Ok(self.events.pop_front())
    }

    /// Does one piece of work, the most urgent first. Returns whether there was any.
    fn work(&mut self) -> Result<bool, Error> {
        if let Some(turn) = self.past.next() {
            let lost = || StoreError::Damaged(format!("it lacks turn {turn}"));
            self.show_turn(load_turn::<G>(&self.store, turn)?.ok_or_else(lost)?);
        } else if self.catch_up()? {
        } else if let Some((seat, message)) = self.inbox.pop_front() {
            self.read(seat, &message)?;
        } else {
            return Ok(self.close_round()?
                || self.tell_attendance()
                || self.wind_up()?
                || self.work_ahead());
        }
        Ok(true)
    }

    fn read(&mut self, seat: usize, message: &[u8]) -> Result<(), Error> {
        let Ok(message) = codec::decode(message) else {
            self.expel(seat, Refusal::BadMessage);
            return Ok(());
        };
        let is_useful = match message {
            ToHost::Done(verdict) => Ok(self.take_done(seat, verdict)?),
            _ if self.session.is_none() || !self.lines[seat].has_claim => Ok(false),
            ToHost::Statement(statement) => Ok(self.take_statement(seat, statement)?),
            ToHost::Summand(round, summand) => self.take_summand(seat, round, summand.into_vec()),
            ToHost::Post(header, parts) => self.take_post(seat, header, parts),
            ToHost::Vote(vote) => Ok(self.take_vote(seat, vote)),
        };
        let idle = &mut self.lines[seat].idle_messages;
        match is_useful {
            Ok(true) => *idle = 0,
            Ok(false) if *idle < IDLE_MESSAGES => *idle += 1,
            Ok(false) => self.expel(seat, Refusal::Flood),
            Err(refusal) => self.expel(seat, refusal),
        }
        Ok(())
    }

    /// The members that are connected, and have not said that they are done.
    fn connected(&self) -> SeatSet {
        let is_there = |&seat: &usize| {
            let line = &self.lines[seat];
            line.is_connected && line.has_claim && self.seats.verdicts[seat].is_none()
        };
        self.session.iter().flat_map(|session| session.standing.members).filter(is_there).collect()
    }

    /// Tells the seats and the screen what has changed. Returns whether anything has.
    fn tell_attendance(&mut self) -> bool {
        let Some(session) = &self.session else { return false };
        let (standing, connected) = (&session.standing, self.connected());
        let presence = |seat| match connected.contains(seat) {
            _ if standing.dropped.contains(seat) => Presence::Dropped,
            _ if !standing.members.contains(seat) => Presence::Left,
            // One who has its verdict is not missed.
            false
                if self.seats.verdicts[seat].is_none()
                    || self.closing.verdict.is_none() && !self.closing.is_stopped() =>
            {
                Presence::Away
            }
            _ => Presence::Here,
        };
        let players = players(&self.game, &self.profiles, presence);
        let status = self.status(connected);
        if std::mem::replace(&mut self.players, players) != self.players {
            self.show(Update::Players(self.players.clone()));
        }
        for seat in connected {
            if self.lines[seat].told.replace(status.clone()).as_ref() != Some(&status) {
                self.send(seat, &ToGuest::Status(status.clone()));
            }
        }
        !self.events.is_empty()
    }

    fn expel(&mut self, seat: usize, refusal: Refusal) {
        if self.lines[seat].is_connected {
            self.send(seat, &ToGuest::Refused(refusal));
            self.events.push_back(HostEvent::Expel(seat, refusal));
        }
        self.lines[seat].is_connected = false;
        self.inbox.retain(|(from, _)| *from != seat);
    }

    fn send(&mut self, seat: usize, message: &ToGuest) {
        if self.lines[seat].is_connected {
            self.events.push_back(HostEvent::Send(seat, codec::encode(message)));
        }
    }

    fn show_turn(&mut self, Played { report, late, .. }: Played<G::View, G::Ledger>) {
        let actions = vec![None; self.lines.len()];
        self.show(Update::Turn { report, actions, late, took: std::time::Duration::ZERO });
    }

    fn show(&mut self, update: Update<G>) {
        self.events.push_back(HostEvent::Update(update));
    }

    fn session(&self) -> &Session<G> {
        self.session.as_ref().expect("the match is under way")
    }
}
