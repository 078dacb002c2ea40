//! A player's process: its log, and its conversation with the host.

mod attendance;
mod closing;
mod messages;
mod rounds;

use std::collections::VecDeque;
use std::time::Duration;

use fhe_core::{Progress, codec};
use keygen::Seed;
use keygen::channel::Secret;
use serde::{Deserialize, Serialize};

use self::attendance::Attendance;
pub(super) use self::attendance::players;
use self::closing::Closing;
use self::rounds::Rounds;
use super::charter::{Charter, Circuits};
use super::message::{Hello, ToHost};
use super::protocol_1::Heir;
use super::session::{Member, Secrets, Session, Standing};
use super::signed::Signatory;
use super::statement::Statement;
use super::store::Buffered;
use super::summary::{Played, Seating, count_turns, load_turn};
use super::{Error, Key, Store, StoreError, Ticket};
use crate::seat::{Command, Update};
use crate::{Finding, Game, Profile, Record, Terms, Verdict};

/// How long a player who has its verdict keeps trying to tell the host so.
const FAREWELL: Duration = Duration::from_secs(30);

/// What a guest does or learns, in order. A guest that resumes repeats what it had learnt.
pub enum GuestEvent<G: Game> {
    /// Send this to the host.
    Send(Vec<u8>),
    /// News for the screen.
    Update(Update<G>),
    /// Nothing is left to do, and the store holds no secret any more.
    Done,
}

/// What a guest stores before anything else.
#[derive(Serialize, Deserialize)]
pub(super) struct Identity {
    /// For the claim to the seat and for signatures. It is never revealed.
    pub secret: Secret,
    /// The source of the seeds that an audit reveals.
    pub seed: Seed,
}

impl Identity {
    fn claim(&self) -> [u8; 32] {
        self.secret.derive(b"claim")
    }
}

/// The connection to the host.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Line {
    Down,
    /// The hello has yet to be sent.
    Dialled,
    Calling,
    Up,
}

/// One seat of a hosted match.
pub struct Guest<G: Game, S> {
    store: Buffered<S>,
    ticket: Ticket,
    /// `None` once the match is over and its secrets are erased.
    identity: Option<Identity>,
    /// For a match from protocol 1: what the seat brings, and whether its public key is incomplete.
    heir: Option<Heir>,
    lacks_key: bool,
    profile: Profile,
    progress: Progress,
    line: Line,
    inbox: VecDeque<Vec<u8>>,
    events: VecDeque<GuestEvent<G>>,
    now: Duration,
    /// The stored turns that have yet to be shown again.
    past: std::ops::Range<u32>,
    /// From the moment that the charter is known, until the verdict.
    session: Option<Session<G>>,
    rounds: Rounds,
    attendance: Attendance,
    closing: Option<Closing<G>>,
    ending: Option<Ending>,
    /// After the verdict: the claim, and the statements that the others may still lack.
    unacknowledged: Option<([u8; 32], Vec<Statement>)>,
}

/// A verdict, and how far the guest is with it.
struct Ending {
    verdict: Verdict,
    is_shown: bool,
    /// When the guest stops waiting for the host's goodbye.
    deadline: Option<Duration>,
    has_goodbye: bool,
    is_done: bool,
}

impl<G: Game, S: Store> Guest<G, S> {
    /// Starts a seat in an empty `store`, or resumes the one in it. A finished one shows its turns
    /// and its verdict again.
    ///
    /// `profile` counts until the host has seated the guest. `absent_seconds` replaces that of the
    /// terms for this seat.
    pub fn open(
        store: S,
        ticket: Ticket,
        profile: Profile,
        absent_seconds: Option<u32>,
        progress: Progress,
    ) -> Result<Self, Error> {
        if profile.name.len() > Profile::NAME_LIMIT {
            return Err(Error::Setup(format!("a name has at most {} bytes", Profile::NAME_LIMIT)));
        }
        let mut store = Buffered::new(store);
        let verdict: Option<Verdict> = store.load(Key::VERDICT)?;
        let mut identity = store.load(Key::IDENTITY)?;
        if identity.is_none() && verdict.is_none() {
            let fresh = Identity { secret: Secret::fresh(), seed: Seed::fresh() };
            store.save(Key::IDENTITY, identity.insert(fresh))?;
            store.flush()?;
        }
        let mut guest = Self {
            past: 0..count_turns(&store)?,
            rounds: Rounds::load(&store)?,
            heir: store.load(Key::HEIR)?,
            unacknowledged: store.load(Key::UNACKNOWLEDGED)?,
            lacks_key: store.get(Key::PARTIAL_KEY)?.is_some(),
            store,
            ticket,
            identity,
            profile,
            progress,
            line: Line::Down,
            inbox: VecDeque::new(),
            events: VecDeque::new(),
            now: Duration::ZERO,
            session: None,
            attendance: Attendance::new(absent_seconds),
            closing: None,
            ending: verdict.map(Ending::new),
        };
        if let Some(charter) = guest.store.load(Key::CHARTER)? {
            guest.resume(&charter)?;
        } else if let Some(heir) = &guest.heir {
            let game: G = serde_json::from_str(&heir.config)
                .map_err(|error| StoreError::Damaged(error.to_string()))?;
            guest.attendance.profiles = vec![Profile::default(); game.seats()];
            guest.show_seated(game, Terms { audit: false, ..Terms::default() });
        }
        Ok(guest)
    }

    fn resume(&mut self, charter: &Charter) -> Result<(), Error> {
        let game = charter
            .read()
            .map_err(|cause| Error::Setup(format!("this is another match: {cause}")))?;
        let Seating { profiles, .. } = self.store.require(Key::SEATING)?;
        let stored = profiles.get(self.seat()).cloned().unwrap_or_default();
        if self.ending.is_none() && stored.trusts_host != self.profile.trusts_host {
            let how = if stored.trusts_host { "with" } else { "without" };
            return Err(Error::Setup(format!(
                "this seat was taken {how} --trust-host, and must go on so"
            )));
        }
        (self.profile, self.attendance.profiles) = (stored, profiles);
        self.sit_down(charter, game)
    }

    fn show_seated(&mut self, game: G, terms: Terms) {
        let turns = if self.profile.trusts_host { "computed by the host" } else { "computed here" };
        let protection = format!("cmux, with a key that nobody holds; turns are {turns}");
        self.show(Update::Seated { game, seat: Some(self.seat()), protection, terms: Some(terms) });
    }

    /// Shows what is played, and follows the match from its last snapshot.
    fn sit_down(&mut self, charter: &Charter, game: G) -> Result<(), Error> {
        self.show_seated(game.clone(), charter.terms);
        if self.ending.is_some() {
            self.show_names(&game);
            return Ok(());
        }
        let standing = Standing::new(charter, game.seats());
        let members = |standing: &Standing| vec![self.member(standing)];
        self.session =
            Some(Session::resume(game, standing, members, self.progress.clone(), &self.store)?);
        self.closing = Closing::load(&self.store)?;
        self.rounds.begin_replay(&self.store, self.session().standing.round)?;
        self.show_safety_words();
        self.show_attendance();
        Ok(())
    }

    /// This seat for the founders of `standing`. New founders get a new seed, so that no key is
    /// known before its commitment.
    fn member(&self, standing: &Standing) -> Member {
        let seed = self.identity().seed.derive("founders", standing.start);
        let signer = self.signatory().public_key();
        let mut member =
            Member::new(Secrets { seat: self.seat(), seed }, signer, self.profile.clone());
        member.share = standing.heritage.and_then(|_| Some(self.heir.as_ref()?.key.clone()?.1));
        member
    }

    /// Whether there is anything to say to the host. For a finished match there is not.
    pub fn needs_host(&self) -> bool {
        self.identity.is_some() || self.unacknowledged.is_some() || self.awaits_scores()
    }

    /// Whether this seat left in an earlier run, and has come back for the scores.
    fn awaits_scores(&self) -> bool {
        let lacks_scores = |Ending { verdict, has_goodbye, .. }: &Ending| {
            verdict.finding == Finding::Left && verdict.scores.is_none() && !has_goodbye
        };
        self.identity.is_none() && self.ending.as_ref().is_some_and(lacks_scores)
    }

    /// Notes a new connection. The next message that is sent is its hello.
    pub fn connected(&mut self) {
        self.disconnected();
        self.line = Line::Dialled;
    }

    /// Notes that the connection is lost. Whatever it may have lost is sent again on the next.
    pub fn disconnected(&mut self) {
        self.line = Line::Down;
        self.inbox.clear();
        self.events.retain(|event| !matches!(event, GuestEvent::Send(_)));
        self.show_attendance();
    }

    /// Takes a message from the host. [`poll`](Self::poll) reads it.
    pub fn handle(&mut self, message: Vec<u8>) -> Result<(), Error> {
        self.inbox.push_back(message);
        Ok(())
    }

    /// Takes an order from the screen or a bot.
    pub fn command(&mut self, command: Command<G>) -> Result<(), Error> {
        match command {
            Command::Attending(is_attending) => self.attendance.is_attending = is_attending,
            _ if self.session.is_none() => {}
            Command::Act(turn, action) => self.act(turn, Some(&action))?,
            Command::Pass(turn) => self.act(turn, None)?,
            Command::ConfirmWords => self.confirm_words()?,
            Command::Vote(remedy) => self.vote(remedy)?,
            Command::Leave => self.leave()?,
            Command::Pace(_) | Command::PlayAgain => {}
        }
        Ok(())
    }

    /// Does the next piece of work, which may take seconds, and gives the next event. `None` means
    /// that nothing is left until a message, a command or [`wake_in`](Self::wake_in). `now` is the
    /// time on any clock that never goes back.
    pub fn poll(&mut self, now: Duration) -> Result<Option<GuestEvent<G>>, Error> {
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.now, now));
        self.attendance.pass(elapsed);
        while self.events.is_empty() && self.work()? {}
        self.store.flush()?;
        Ok(self.events.pop_front())
    }

    /// The time after which [`poll`](Self::poll) must be called even if nothing happens.
    pub fn wake_in(&self) -> Option<Duration> {
        let is_done = self.ending.as_ref().is_some_and(|ending| ending.is_done);
        (!is_done).then_some(Attendance::TICK)
    }

    /// Does one piece of work, the most urgent first. Returns whether there was any.
    fn work(&mut self) -> Result<bool, Error> {
        if let Some(turn) = self.past.next() {
            let lost = || StoreError::Damaged(format!("it lacks turn {turn}"));
            self.show_turn(load_turn::<G>(&self.store, turn)?.ok_or_else(lost)?, Duration::ZERO);
            return Ok(true);
        }
        if self.session.is_some() && self.catch_up()? {
            return Ok(true);
        }
        if self.line == Line::Dialled {
            self.say_hello();
        } else if let Some(message) = self.inbox.pop_front() {
            self.read(&message)?;
        } else if self.ending.is_some() {
            return self.take_leave();
        } else if self.session.is_none() {
            return Ok(false);
        } else if self.closing.is_some() {
            return Ok(self.close()? || self.watch_clock()?);
        } else {
            return Ok(self.take_part()? || self.watch_clock()? || self.work_ahead());
        }
        Ok(true)
    }

    fn say_hello(&mut self) {
        let claim = self.identity.as_ref().map(|identity| identity.claim());
        let claim = claim.or(self.unacknowledged.as_ref().map(|(claim, _)| *claim));
        let next = self.session.as_ref().map(|_| self.standing().round);
        let hello = Hello {
            ticket: self.ticket,
            claim: claim.unwrap_or_default(),
            game: G::NAME.into(),
            lacks_key: self.lacks_key,
            circuits: Circuits::of::<G>(),
            profile: self.profile.clone(),
            next: next.or(self.ending.as_ref().map(|_| Hello::FINISHED)),
        };
        self.line = Line::Calling;
        self.events.push_back(GuestEvent::Send(codec::encode(&hello)));
    }

    /// Stores how the match ended for this seat. It takes no further part.
    fn conclude(&mut self, verdict: Verdict, record: Option<Record>) -> Result<(), Error> {
        if let Some(record) = record {
            self.store.save(Key::RECORD, &record.to_json())?;
        }
        self.store.save(Key::VERDICT, &verdict)?;
        if let Some(closing) = self.closing.take() {
            let unacknowledged = (self.identity().claim(), closing.into_said());
            self.store.save(Key::UNACKNOWLEDGED, self.unacknowledged.insert(unacknowledged))?;
        }
        self.show_absence(None);
        self.send(&ToHost::Done(verdict.clone()));
        (self.session, self.ending) = (None, Some(Ending::new(verdict)));
        Ok(())
    }

    /// Shows the verdict, waits a while for the host's goodbye, and erases the secrets.
    fn take_leave(&mut self) -> Result<bool, Error> {
        if self.awaits_scores() && self.line == Line::Up {
            return Ok(false);
        }
        let (now, needs_host, is_finished) = (self.now, self.needs_host(), self.identity.is_none());
        let ending = self.ending.as_mut().expect("the match has ended");
        // Nobody waits for a host that the verdict gave up on, nor long for one that may be gone.
        let patience = match ending.verdict.finding {
            _ if !needs_host => Duration::ZERO,
            Finding::Abandoned | Finding::SeedsMissing if ending.verdict.blames_host => {
                Duration::ZERO
            }
            _ if is_finished => FAREWELL / 10,
            _ => FAREWELL,
        };
        let is_due = now >= *ending.deadline.get_or_insert(now + patience);
        if !ending.is_shown && (is_due || ending.verdict.finding != Finding::Left) {
            ending.is_shown = true;
            let verdict = ending.verdict.clone();
            if let Some(json) = self.store.load::<String>(Key::RECORD)? {
                let record = Record::from_json(&json)
                    .map_err(|error| StoreError::Damaged(error.to_string()))?;
                self.show(Update::Record(record.into()));
            }
            self.show(Update::Verdict(verdict));
        } else if is_due && !ending.is_done {
            ending.is_done = true;
            if self.identity.take().is_some() {
                self.store.finish(&[])?;
            }
            self.events.push_back(GuestEvent::Done);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn show_turn(
        &mut self,
        Played { report, action, late }: Played<G::View, G::Ledger>,
        took: Duration,
    ) {
        let mut actions = vec![None; self.attendance.profiles.len()];
        actions[self.seat()] = action.and_then(|text| text.parse().ok());
        self.show(Update::Turn { report, actions, late, took });
    }

    fn show(&mut self, update: Update<G>) {
        self.events.push_back(GuestEvent::Update(update));
    }

    fn send(&mut self, message: &ToHost) {
        if self.line == Line::Up {
            self.events.push_back(GuestEvent::Send(codec::encode(message)));
        }
    }

    fn seat(&self) -> usize {
        self.ticket.seat.into()
    }

    fn identity(&self) -> &Identity {
        self.identity.as_ref().expect("the secrets stay until the end")
    }

    fn signatory(&self) -> Signatory {
        Signatory::new(self.ticket.seat, &self.identity().secret)
    }

    fn session(&self) -> &Session<G> {
        self.session.as_ref().expect("the match is under way")
    }

    pub(in crate::hosted) fn session_mut(&mut self) -> &mut Session<G> {
        self.session.as_mut().expect("the match is under way")
    }
}

impl Ending {
    fn new(verdict: Verdict) -> Self {
        Self { verdict, is_shown: false, deadline: None, has_goodbye: false, is_done: false }
    }
}
