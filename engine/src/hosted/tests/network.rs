//! A host and its guests in one thread, on a clock and a network that the test controls.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use fhe_core::codec;
use keygen::channel::Secret;

use crate::hosted::message::{ToGuest, ToHost};
use crate::hosted::signed::Signatory;
use crate::hosted::{Error, Guest, GuestEvent, Host, HostEvent, Key, MemoryStore, Store, Ticket};
use crate::seat::{Command, Update};
use crate::{Finding, Game, Profile, Record, ReportOf, SeatSet, Terms, Verdict};

/// All that one process has shown since it last started.
pub struct Screen<G: Game> {
    pub updates: Vec<Update<G>>,
    pub error: Option<Error>,
    pub is_done: bool,
}

impl<G: Game> Default for Screen<G> {
    fn default() -> Self {
        Self { updates: Vec::new(), error: None, is_done: false }
    }
}

impl<G: Game> Screen<G> {
    pub fn last<T>(&self, pick: impl Fn(&Update<G>) -> Option<T>) -> Option<T> {
        self.updates.iter().rev().find_map(pick)
    }

    pub fn reports(&self) -> Vec<&ReportOf<G>> {
        self.updates
            .iter()
            .filter_map(
                |update| if let Update::Turn { report, .. } = update { Some(report) } else { None },
            )
            .collect()
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.last(
            |update| {
                if let Update::Verdict(verdict) = update { Some(verdict.clone()) } else { None }
            },
        )
    }

    pub fn words(&self) -> Option<String> {
        self.last(|update| {
            if let Update::SafetyWords { words, .. } = update { Some(words.clone()) } else { None }
        })
    }

    pub fn record(&self) -> Option<Arc<Record>> {
        self.last(
            |update| if let Update::Record(record) = update { Some(record.clone()) } else { None },
        )
    }
}

pub struct Seat<G: Game> {
    pub store: MemoryStore,
    pub profile: Profile,
    pub guest: Option<Guest<G, MemoryStore>>,
    pub screen: Screen<G>,
    /// Whether its player confirms the words and acts.
    pub is_playing: bool,
    has_said_hello: bool,
    inbox: VecDeque<Vec<u8>>,
}

type Tap<M> = Box<dyn FnMut(usize, M) -> Option<M>>;

pub struct Network<G: Game> {
    pub game: G,
    pub terms: Terms,
    pub store: MemoryStore,
    pub host: Option<Host<G, MemoryStore>>,
    pub screen: Screen<G>,
    pub seats: Vec<Seat<G>>,
    pub now: Duration,
    /// The number of the last round that was delivered to anybody, plus one.
    pub round: u64,
    /// These may change or drop any message of a seat.
    pub downstream: Tap<ToGuest>,
    pub upstream: Tap<ToHost>,
}

fn ticket(seat: usize) -> Ticket {
    Ticket { seat: seat as u8, password: [seat as u8; 16] }
}

/// What a seat plays in a turn.
pub fn action(seat: usize, turn: u32) -> u32 {
    (turn * 7 + turn / 3 + seat as u32) % 4
}

impl<G: Game<Action = u32>> Network<G> {
    /// A match that nobody has started yet.
    pub fn new(game: G, terms: Terms) -> Self {
        let stores =
            (0..game.seats()).map(|_| (MemoryStore::default(), Profile::default())).collect();
        Self::on(game, terms, MemoryStore::default(), stores)
    }

    fn on(game: G, terms: Terms, store: MemoryStore, seats: Vec<(MemoryStore, Profile)>) -> Self {
        let seat = |(store, profile)| Seat {
            store,
            profile,
            guest: None,
            screen: Screen::default(),
            is_playing: true,
            has_said_hello: false,
            inbox: VecDeque::new(),
        };
        Self {
            game,
            terms,
            store,
            host: None,
            screen: Screen::default(),
            seats: seats.into_iter().map(seat).collect(),
            now: Duration::ZERO,
            round: 0,
            downstream: Box::new(|_, message| Some(message)),
            upstream: Box::new(|_, message| Some(message)),
        }
    }

    /// The same match from copies of all stores, for programs that play `game`.
    pub fn fork<H: Game<Action = u32>>(&self, game: H) -> Network<H> {
        let seats = self.seats.iter().map(|seat| (seat.store.fork(), seat.profile.clone()));
        Network {
            round: self.round,
            ..Network::on(game, self.terms, self.store.fork(), seats.collect())
        }
    }

    pub fn started(mut self) -> Self {
        self.start_host();
        (0..self.seats.len()).for_each(|seat| self.start(seat));
        self
    }

    /// Starts the host, in place of any that runs.
    pub fn start_host(&mut self) {
        let tickets = (0..self.seats.len()).map(ticket).collect();
        let host = Host::open(
            self.store.clone(),
            self.game.clone(),
            self.terms,
            tickets,
            Arc::new(|_, _| {}),
        );
        (self.host, self.screen) = (Some(host.unwrap()), Screen::default());
        (0..self.seats.len()).for_each(|seat| self.dial(seat));
    }

    /// Starts a guest, in place of any that runs.
    pub fn start(&mut self, seat: usize) {
        self.kill(seat);
        let Seat { store, profile, .. } = &self.seats[seat];
        let mut guest =
            Guest::open(store.clone(), ticket(seat), profile.clone(), None, Arc::new(|_, _| {}))
                .unwrap();
        guest.command(Command::Attending(true)).unwrap();
        (self.seats[seat].guest, self.seats[seat].screen) = (Some(guest), Screen::default());
        self.dial(seat);
    }

    pub fn kill(&mut self, seat: usize) {
        self.seats[seat].guest = None;
        self.host.iter_mut().for_each(|host| host.disconnected(seat));
    }

    pub fn kill_host(&mut self) {
        self.host = None;
        self.seats.iter_mut().flat_map(|seat| &mut seat.guest).for_each(Guest::disconnected);
    }

    /// Gives a seat a new connection. What was on its way is lost.
    pub fn dial(&mut self, seat: usize) {
        let Seat { guest, inbox, has_said_hello, .. } = &mut self.seats[seat];
        inbox.clear();
        *has_said_hello = false;
        if let (Some(guest), Some(host)) =
            (guest.as_mut().filter(|guest| guest.needs_host()), &mut self.host)
        {
            host.disconnected(seat);
            guest.connected();
        }
    }

    pub fn command(&mut self, seat: usize, command: Command<G>) {
        let Seat { guest, screen, .. } = &mut self.seats[seat];
        let guest = guest
            .as_mut()
            .unwrap_or_else(|| panic!("it has ended: {:?} {:?}", screen.verdict(), screen.error));
        guest.command(command).unwrap();
    }

    /// Takes one event of each process. Returns whether there was any.
    pub fn step(&mut self) -> bool {
        let mut was_busy = false;
        match self.host.as_mut().and_then(|host| host.poll().unwrap()).inspect(|_| was_busy = true)
        {
            Some(HostEvent::Send(seat, message)) => {
                let message: ToGuest = codec::decode(&message).unwrap();
                if let ToGuest::Delivery(round) = &message {
                    self.round = round.entry.claim.round + 1;
                }
                self.seats[seat].inbox.extend(
                    (self.downstream)(seat, message).map(|message| codec::encode(&message)),
                );
            }
            Some(HostEvent::Update(update)) => self.screen.updates.push(update),
            Some(HostEvent::Done) => self.screen.is_done = true,
            Some(HostEvent::Expel(..)) | None => {}
        }
        for seat in 0..self.seats.len() {
            was_busy |= self.step_guest(seat);
        }
        was_busy
    }

    fn step_guest(&mut self, number: usize) -> bool {
        let seat = &mut self.seats[number];
        let Some(guest) = &mut seat.guest else { return false };
        let had_message =
            seat.inbox.pop_front().map(|message| guest.handle(message).unwrap()).is_some();
        match guest.poll(self.now) {
            Ok(None) => return had_message,
            Ok(Some(GuestEvent::Send(hello)))
                if !std::mem::replace(&mut seat.has_said_hello, true) =>
            {
                let refusal = self.host.as_mut().and_then(|host| host.admit(&hello).unwrap().err());
                seat.inbox.extend(refusal.map(|refusal| refusal.message()));
            }
            Ok(Some(GuestEvent::Send(message))) => {
                let message = (self.upstream)(number, codec::decode(&message).unwrap());
                if let Some((host, message)) = self.host.as_mut().zip(message) {
                    host.handle(number, codec::encode(&message)).unwrap();
                }
            }
            Ok(Some(GuestEvent::Update(update))) => {
                match update {
                    Update::SafetyWords { confirmed: false, .. } if seat.is_playing => {
                        guest.command(Command::ConfirmWords).unwrap()
                    }
                    Update::Choosing { turn, .. } if seat.is_playing => {
                        guest.command(Command::Act(turn, action(number, turn))).unwrap()
                    }
                    _ => {}
                }
                seat.screen.updates.push(update);
            }
            Ok(Some(GuestEvent::Done)) => {
                seat.screen.is_done = true;
                self.kill(number);
            }
            Err(error) => {
                seat.screen.error = Some(error);
                self.kill(number);
            }
        }
        true
    }

    /// Runs until `is_reached`, or until all are idle. Returns whether it was reached.
    pub fn run_until(&mut self, is_reached: impl Fn(&Self) -> bool) -> bool {
        while !is_reached(self) {
            if !self.step() {
                return false;
            }
        }
        true
    }

    pub fn run(&mut self) {
        self.run_until(|_| false);
    }

    pub fn run_to_turn(&mut self, turn: u32) {
        let has_seen =
            |seat: &Seat<G>| seat.guest.is_none() || seat.screen.reports().len() > turn as usize;
        assert!(
            self.run_until(|network| network.seats.iter().all(has_seen)),
            "turn {turn} never came"
        );
    }

    pub fn wait(&mut self, seconds: u64) {
        for _ in 0..2 * seconds {
            self.run();
            self.now += Duration::from_millis(500);
        }
        self.run();
    }

    /// The signing key of a seat, or of the host, as a liar would take it from its own store.
    pub fn signatory(&self, seat: Option<usize>) -> Signatory {
        let store = seat.map_or(&self.store, |seat| &self.seats[seat].store);
        let secret: Secret =
            codec::decode(&store.get(Key::IDENTITY).unwrap().unwrap()[..32]).unwrap();
        Signatory::new(seat.map_or(Signatory::HOST, |seat| seat as u8), &secret)
    }

    #[track_caller]
    pub fn assert_verdict(
        &self,
        seats: impl IntoIterator<Item = usize>,
        finding: Finding,
        blame: &[usize],
        host: bool,
    ) {
        for seat in seats {
            let screen = &self.seats[seat].screen;
            let verdict = screen
                .verdict()
                .unwrap_or_else(|| panic!("seat {seat} has no verdict: {:?}", screen.error));
            let blame: SeatSet = blame.iter().copied().collect();
            assert_eq!(
                (verdict.finding, verdict.blame, verdict.blames_host),
                (finding, blame, host),
                "seat {seat}"
            );
        }
    }
}

impl<G: Game<Action = u32, View = u32, Ledger = u32>> Network<G> {
    /// Checks that these seats have one record, and that it shows them what they saw and played.
    #[track_caller]
    pub fn assert_played_by_the_rules(&self, seats: impl IntoIterator<Item = usize>) {
        let mut records = BTreeMap::new();
        for seat in seats {
            let screen = &self.seats[seat].screen;
            let record =
                screen.record().unwrap_or_else(|| panic!("seat {seat}: {:?}", screen.verdict()));
            let (mut replay, reports) = (record.replay::<G>().unwrap(), screen.reports());
            for (turn, seen) in (0..).zip(&reports) {
                let true_turn = replay.next().unwrap().unwrap();
                assert_eq!(
                    (seen.turn, &seen.views[..], seen.ledger),
                    (turn, &true_turn.views[seat..=seat], true_turn.ledger)
                );
                let played = action(seat, turn);
                assert!(
                    replay.inputs()[seat]
                        .as_ref()
                        .is_none_or(|bits| *bits == [played & 1 == 1, played & 2 == 2])
                );
            }
            assert!(replay.next().is_none());
            assert_eq!(screen.verdict().unwrap().scores.as_deref(), replay.scores());
            records.insert(record.to_json(), seat);
        }
        assert_eq!(records.len(), 1);
    }
}
