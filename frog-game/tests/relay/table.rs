//! A host and its guests in one thread, on a seeded network under a fake clock.
//!
//! Whatever a test does, the table holds that no seat sends two posts for a round, and that no
//! turn is ever reported in two ways.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use fhe_core::codec;
use frog_game::relay::{
    Ending, Error, Guest, GuestEvent, Host, HostEvent, Judge, Party, Refusal, Ticket, ToHost,
};
use frog_game::{Move, Report, Scenario};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::machine::Machine;

pub const TURN_TIME: Duration = Duration::from_secs(60);

pub fn ticket(seat: usize) -> Ticket {
    Ticket { seat: seat as u8, password: [seat as u8; 16] }
}

/// The move that a seat makes until it has crashed. After that it would like to make another.
pub fn planned(seat: usize, turn: u32) -> Move {
    Move::ALL[(seat + turn as usize) % 4]
}

/// A guest's process, its connection, and what its player has seen.
pub struct Seat<P> {
    pub machine: Machine,
    pub guest: Option<Guest<P, Machine>>,
    pub trusts_host: bool,
    pub offline: bool,
    /// The turn in which the player does not move, and that in which it leaves.
    pub idles_in: Option<u32>,
    pub leaves_in: Option<u32>,
    pub reports: BTreeMap<u32, (Report, Move)>,
    /// The messages that it has posted, by round.
    pub posts: BTreeMap<u64, Vec<u8>>,
    pub missing: Vec<usize>,
    pub time_left: Option<Duration>,
    pub introduction: Option<(String, Vec<usize>)>,
    pub ending: Option<Ending>,
    pub dismissed: bool,
    pub expelled: Option<Refusal>,
    pub error: Option<Error>,
    restarts: usize,
    events: Rc<RefCell<Vec<GuestEvent>>>,
    to_choose: Option<u32>,
    connected: bool,
    up: VecDeque<Vec<u8>>,
    down: VecDeque<Vec<u8>>,
}

/// Changes a message to or from a seat.
pub type Tamper = Box<dyn FnMut(usize, &mut Vec<u8>)>;

pub struct Table<P, J> {
    scenario: Arc<Scenario>,
    pub machine: Machine,
    pub host: Option<Host<J, Machine>>,
    pub scores: Option<Vec<u8>>,
    pub host_error: Option<Error>,
    events: Rc<RefCell<Vec<HostEvent>>>,
    pub seats: Vec<Seat<P>>,
    pub now: Instant,
    rng: ChaCha8Rng,
    /// The chance that a message is dropped, that it is repeated, and that it is a turn late.
    pub trouble: f64,
    pub tamper_up: Tamper,
    pub tamper_down: Tamper,
}

#[derive(Clone, Copy)]
enum Action {
    Connect,
    Upload,
    Download,
    Choose(u32),
}

impl<P: Party, J: Judge> Table<P, J> {
    pub fn new(scenario: &str, seed: u64) -> Self {
        let scenario = Arc::new(Scenario::parse(scenario, "test", None).unwrap());
        let seat = |_| Seat {
            machine: Machine::default(),
            guest: None,
            trusts_host: false,
            offline: false,
            idles_in: None,
            leaves_in: None,
            reports: BTreeMap::new(),
            posts: BTreeMap::new(),
            missing: Vec::new(),
            time_left: None,
            introduction: None,
            ending: None,
            dismissed: false,
            expelled: None,
            error: None,
            restarts: 0,
            events: Rc::default(),
            to_choose: None,
            connected: false,
            up: VecDeque::new(),
            down: VecDeque::new(),
        };
        Self {
            seats: scenario.frogs.iter().map(seat).collect(),
            scenario,
            machine: Machine::default(),
            host: None,
            scores: None,
            host_error: None,
            events: Rc::default(),
            now: Instant::now(),
            rng: ChaCha8Rng::seed_from_u64(seed),
            trouble: 0.0,
            tamper_up: Box::new(|_, _| {}),
            tamper_down: Box::new(|_, _| {}),
        }
    }

    /// Plays until nothing more can happen, however long the table waits.
    pub fn finish(&mut self) {
        while let Some(patience) = self.settle() {
            self.now += patience;
        }
    }

    /// Plays until nothing more happens at this time. Returns the time left on the host's timer.
    pub fn settle(&mut self) -> Option<Duration> {
        loop {
            self.start_processes();
            let now = self.now;
            let patience = self.on_host(|host| host.tick(now)).flatten();
            let actions: Vec<_> =
                (0..self.seats.len()).flat_map(|seat| self.actions(seat)).collect();
            match actions.choose(&mut self.rng) {
                Some(&(seat, action)) => self.act(seat, action),
                None if patience == Some(Duration::ZERO) || self.start_processes() => {}
                None => return patience,
            }
        }
    }

    /// Breaks a seat's connection, with all that is on its way.
    pub fn cut(&mut self, seat: usize) {
        let state = &mut self.seats[seat];
        (state.connected, state.up, state.down) = Default::default();
        self.host.iter_mut().for_each(|host| host.disconnect(seat));
    }

    /// Sends `message` on a seat's connection, behind its guest's back.
    pub fn inject(&mut self, seat: usize, message: Vec<u8>) {
        self.seats[seat].up.push_back(message);
    }

    /// Starts what is not running and has not failed, and tells if there was any.
    fn start_processes(&mut self) -> bool {
        let mut started = false;
        if self.host.is_none() && self.host_error.is_none() {
            let tickets = (0..self.seats.len()).map(ticket).collect();
            let (machine, emit) = (self.machine.clone(), self.machine.outlet(&self.events));
            let host = Host::open(machine, self.scenario.clone(), tickets, Some(TURN_TIME), emit);
            let result = host.map(|host| self.host = Some(host));
            self.after_host(result);
            started = true;
        }
        for seat in 0..self.seats.len() {
            let state = &mut self.seats[seat];
            if state.guest.is_none() && state.error.is_none() {
                let emit = state.machine.outlet(&state.events);
                let guest =
                    Guest::open(state.machine.clone(), ticket(seat), state.trusts_host, emit);
                let result = guest.map(|guest| state.guest = Some(guest));
                self.after_guest(seat, result);
                started = true;
            }
        }
        started
    }

    fn actions(&self, seat: usize) -> Vec<(usize, Action)> {
        let state = &self.seats[seat];
        let (host, guest) = (self.host.is_some(), state.guest.is_some());
        let dials = !(state.connected || state.offline || state.dismissed) && state.down.is_empty();
        let possible = [
            (host && guest && dials).then_some(Action::Connect),
            (host && !state.up.is_empty()).then_some(Action::Upload),
            (guest && !state.down.is_empty()).then_some(Action::Download),
            state
                .to_choose
                .filter(|&turn| guest && state.idles_in != Some(turn))
                .map(Action::Choose),
        ];
        possible.into_iter().flatten().map(|action| (seat, action)).collect()
    }

    fn act(&mut self, seat: usize, action: Action) {
        let state = &mut self.seats[seat];
        match action {
            Action::Connect => {
                let hello = state.guest.as_ref().unwrap().hello();
                state.connected = true;
                self.on_host(|host| match host.check(&hello)? {
                    Some(refusal) => Err(Error::Refused(refusal)),
                    None => host.connect(&hello),
                });
            }
            Action::Choose(turn) => {
                state.to_choose = None;
                let step = planned(seat + state.restarts, turn);
                let leaves = state.leaves_in == Some(turn);
                self.on_guest(
                    seat,
                    |guest| if leaves { guest.leave() } else { guest.play(turn, step) },
                );
            }
            Action::Upload | Action::Download => {
                let upload = matches!(action, Action::Upload);
                let [dropped, repeated, late] =
                    [(); 3].map(|()| self.rng.random_bool(self.trouble));
                let queue = if upload { &mut state.up } else { &mut state.down };
                if dropped {
                    // A link that loses a frame cannot decrypt the next.
                    return self.cut(seat);
                } else if late {
                    self.now += TURN_TIME;
                    return;
                }
                let mut message = queue.pop_front().unwrap();
                if repeated {
                    queue.push_back(message.clone());
                }
                if upload {
                    (self.tamper_up)(seat, &mut message);
                    self.on_host(|host| host.handle(seat, message));
                } else {
                    (self.tamper_down)(seat, &mut message);
                    self.on_guest(seat, |guest| guest.handle(&message));
                }
            }
        }
    }

    fn on_host<T>(
        &mut self,
        call: impl FnOnce(&mut Host<J, Machine>) -> Result<T, Error>,
    ) -> Option<T> {
        let result = call(self.host.as_mut()?);
        self.after_host(result)
    }

    fn after_host<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        for event in self.events.take() {
            match event {
                HostEvent::Send(seat, message) => self.seats[seat].down.push_back(message),
                HostEvent::Expel(seat, refusal) => {
                    let state = &mut self.seats[seat];
                    (state.expelled, state.connected) = (Some(refusal), false);
                    state.up.clear();
                }
                HostEvent::Turn(report) => assert_eq!(report.views, []),
                HostEvent::Over(scores) => self.scores = Some(scores),
                _ => {}
            }
        }
        let crashed = self.machine.0.dead.take();
        match result {
            Ok(value) if !crashed => return Some(value),
            result => self.host_error = result.err().filter(|_| !crashed),
        }
        self.host = None;
        // What was sent before the end may or may not arrive.
        for state in &mut self.seats {
            state.connected = false;
            state.up.clear();
            state.down.truncate(if crashed && self.rng.random() { 0 } else { usize::MAX });
        }
        None
    }

    fn on_guest(
        &mut self,
        seat: usize,
        call: impl FnOnce(&mut Guest<P, Machine>) -> Result<(), Error>,
    ) {
        let result = call(self.seats[seat].guest.as_mut().unwrap());
        self.after_guest(seat, result);
    }

    fn after_guest(&mut self, seat: usize, result: Result<(), Error>) {
        let state = &mut self.seats[seat];
        state.events.take().into_iter().for_each(|event| state.note(event));
        let crashed = state.machine.0.dead.take();
        if crashed || result.is_err() {
            (state.guest, state.to_choose) = (None, None);
            state.error = result.err().filter(|_| !crashed);
            state.restarts += 1;
            if self.rng.random() {
                for message in std::mem::take(&mut state.up) {
                    self.on_host(|host| host.handle(seat, message));
                }
            }
            self.cut(seat);
        }
    }
}

impl<P> Seat<P> {
    fn note(&mut self, event: GuestEvent) {
        match event {
            GuestEvent::Send(message) => {
                if let Ok(ToHost::Post { round, .. }) = codec::decode(&message) {
                    let first = self.posts.entry(round).or_insert_with(|| message.clone());
                    assert!(*first == message, "round {round} was posted in two ways");
                }
                self.up.extend(self.connected.then_some(message));
            }
            GuestEvent::Turn(report, moved) => {
                // A replay may do its work at other times, so the cost can differ.
                let turn = (Report { bootstraps: 0, ..report }, moved);
                assert_eq!(*self.reports.entry(turn.0.turn).or_insert_with(|| turn.clone()), turn);
            }
            GuestEvent::Choosing { turn, time_left, .. } => {
                (self.to_choose, self.time_left) = (Some(turn), time_left);
            }
            GuestEvent::Introduced { safety_words, trusting } => {
                self.introduction = Some((safety_words, trusting));
            }
            GuestEvent::Missing(seats) => self.missing = seats,
            GuestEvent::Ended(ending) => self.ending = Some(ending),
            GuestEvent::Dismissed => self.dismissed = true,
            _ => {}
        }
    }
}
