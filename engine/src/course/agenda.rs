//! What the rules have asked for in the turn under way, and the openings that settle it.

use std::cell::RefCell;
use std::rc::Rc;

use fhe_core::{Backend, Engine, RollName, Sealed, switch_count};
use keygen::{Audience, SeatSet};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::draws::Namer;
use super::inputs::{Pad, bit, uniform_switches};
use super::{Draws, Exchange, InputRound, KnownRolls, Reply, Request, Setup};
use crate::input::Given;
use crate::record::{Bits, Moves};
use crate::{Ask, Inputs};

/// Pads up to this width are rolled a turn ahead, while the players think. Wider inputs are
/// set-ups, which seldom repeat.
const WIDEST_PAD_AHEAD: u32 = 12;
/// The bytes of ciphertext that a report shows.
const EXCERPT: usize = 256;

/// Where a match stands between two turns, apart from the game's state.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Position {
    turn: u32,
    present: SeatSet,
    asks: Vec<Option<Ask>>,
    /// How many pads each seat has used. It names the next, so no name repeats.
    pads_used: Vec<u32>,
    /// For a seat that is asked for a secret, how many pads it had used before.
    pad_numbers: Vec<u32>,
    /// The opened pads of this process's seats.
    pads: Vec<Option<Pad>>,
}

/// What a parcel's words are for.
enum Purpose {
    /// They go back to the rules.
    Answer,
    View(SeatSet),
    /// The pad of a seat, with its width.
    Pad(usize, usize),
    /// The bits of a draw, for the record.
    Draw(String, usize),
    /// A seat's input to the last turn, for the record.
    Input(usize, usize),
}

struct Turn<B: Backend> {
    position: Position,
    ended: bool,
    namer: Namer,
    parcels: Vec<(Purpose, Vec<B::Word>)>,
    /// The words that each of this process's seats has been shown.
    shown: Vec<(usize, Vec<u32>)>,
    ciphertext: Vec<u8>,
    /// The encrypted pad for each seat's next secret input.
    pads: Vec<Vec<B::Bit>>,
    /// Those for the inputs after, held so that their work is kept.
    pads_ahead: Vec<Vec<B::Bit>>,
    draws: Draws,
}

type Seal<B> = fn(&B, &[&[<B as Backend>::Word]]) -> Vec<Sealed>;

/// The ways into and out of a back end, which the rules must not get.
struct Ports<B: Backend> {
    seal: Seal<B>,
    roll: fn(&B, &RollName, usize) -> Vec<B::Bit>,
    unmask: fn(&B, &B::Bit, bool) -> B::Bit,
    veil: fn(&B, bool) -> B::Bit,
    veil_word: fn(&B, u32, u32) -> B::Word,
}

pub(crate) struct Agenda<B: Backend> {
    b: Rc<B>,
    ports: Ports<B>,
    exchange: Rc<Exchange>,
    viewers: SeatSet,
    records: bool,
    known_rolls: Option<KnownRolls>,
    turn: RefCell<Turn<B>>,
}

impl<B: Engine> Agenda<B> {
    pub(super) fn new(b: Rc<B>, exchange: Rc<Exchange>, seats: usize, setup: Setup) -> Self {
        let Setup { draws, viewers, absent, records, known_rolls, .. } = setup;
        let position = Position {
            turn: 0,
            present: SeatSet::first(seats) - absent,
            asks: vec![None; seats],
            pads_used: vec![0; seats],
            pad_numbers: vec![0; seats],
            pads: vec![None; seats],
        };
        exchange.history.borrow_mut().absent = absent.iter().collect();
        let turn = RefCell::new(Turn {
            position,
            ended: false,
            namer: Namer::default(),
            parcels: Vec::new(),
            shown: viewers.iter().map(|seat| (seat, Vec::new())).collect(),
            ciphertext: Vec::new(),
            pads: vec![Vec::new(); seats],
            pads_ahead: vec![Vec::new(); seats],
            draws,
        });
        let ports = Ports {
            seal: B::seal,
            roll: B::roll,
            unmask: B::unmask,
            veil: B::veil,
            veil_word: B::veil_word,
        };
        Self { b, ports, exchange, viewers, records, known_rolls, turn }
    }
}

impl<B: Backend> Agenda<B> {
    pub fn backend(&self) -> &B {
        &self.b
    }

    pub fn turn(&self) -> u32 {
        self.turn.borrow().position.turn
    }

    pub fn present(&self) -> SeatSet {
        self.turn.borrow().position.present
    }

    /// The seats that must act next; none if the match has ended.
    pub(super) fn asked(&self) -> SeatSet {
        let Turn { position, ended, .. } = &*self.turn.borrow();
        position.present.iter().filter(|&seat| !ended && position.asks[seat].is_some()).collect()
    }

    pub(super) fn position(&self) -> Position {
        self.turn.borrow().position.clone()
    }

    pub(super) fn resume(&self, position: Position) {
        let pad = |(seat, ask): (usize, &Option<Ask>)| match *ask {
            Some(Ask::Secret(width)) => self.pad(seat, position.pad_numbers[seat], width as usize),
            _ => Vec::new(),
        };
        let turn = &mut *self.turn.borrow_mut();
        turn.pads = position.asks.iter().enumerate().map(pad).collect();
        turn.position = position;
    }

    pub fn end(&self) {
        self.turn.borrow_mut().ended = true;
    }

    pub fn veil(&self, value: u32, width: u32) -> B::Word {
        (self.ports.veil_word)(&self.b, value, width)
    }

    pub fn ask(&self, seat: usize, ask: Ask) {
        assert!(!matches!(ask, Ask::Public(33..)), "a public input has at most 32 bits");
        if !self.present().contains(seat) {
            return;
        }
        let earlier = self.turn.borrow_mut().position.asks[seat].replace(ask);
        assert!(earlier.is_none(), "a seat is asked at most once in a turn");
        if let Ask::Secret(width) = ask {
            let pad = self.send_pad(seat, width as usize);
            let turn = &mut *self.turn.borrow_mut();
            turn.position.pad_numbers[seat] = turn.position.pads_used[seat] - 1;
            turn.pads[seat] = pad;
        }
    }

    pub fn show(&self, seats: SeatSet, words: Vec<B::Word>) {
        let turn = &mut *self.turn.borrow_mut();
        let all = SeatSet::first(turn.pads.len());
        assert!(seats.is_subset(all), "only the game's own seats can be shown anything");
        if !seats.is_empty() {
            turn.parcels.push((Purpose::View(seats), words));
        }
    }

    pub fn random(&self, purpose: &str, count: usize) -> Vec<B::Bit> {
        let (name, number) = (self.name(purpose), self.turn());
        let bits = match &mut self.turn.borrow_mut().draws {
            Draws::Secret => self.roll(&RollName::new(&format!("draw {name}"), number), count),
            Draws::BySerial(next) => {
                let first =
                    std::mem::replace(next, *next + count.div_ceil(Draws::BITS_PER_SERIAL) as u64);
                self.roll(&RollName::by_serial(first), count)
            }
            Draws::Seeded(rng) => self.known((0..count).map(|_| rng.random())),
            Draws::Recorded(draws) => {
                let Bits(mut bits) = draws.remove(&name).unwrap_or_default();
                if bits.len() != count {
                    self.exchange.fail();
                    bits.resize(count, false);
                }
                self.known(bits)
            }
        };
        if count > 0 {
            self.record(Purpose::Draw(name, count), &bits);
        }
        bits
    }

    /// The switches of one permutation of `len` words after another.
    pub async fn switches(&self, purpose: &str, len: usize) -> Vec<Vec<B::Bit>> {
        let (name, width) = (self.name(purpose), switch_count(len));
        let known = match &mut self.turn.borrow_mut().draws {
            Draws::Secret | Draws::BySerial(_) => None,
            Draws::Seeded(rng) => Some(uniform_switches(len, rng).to_vec()),
            Draws::Recorded(draws) => Some(draws.remove(&name).unwrap_or_default().0),
        };
        let bits = match known {
            Some(bits) => self.known(bits),
            None => self.switches_of_players(len).await,
        };
        self.record(Purpose::Draw(name, bits.len()), &bits);
        bits.chunks_exact(width).map(<[B::Bit]>::to_vec).collect()
    }

    async fn switches_of_players(&self, len: usize) -> Vec<B::Bit> {
        let (present, width) = (self.present(), switch_count(len));
        // Pads that the rules have asked for already are opened first, and put aside.
        self.flush().await;
        let seats = self.turn.borrow().pads.len();
        let aside = std::mem::replace(&mut self.turn.borrow_mut().position.pads, vec![None; seats]);
        let pads: Vec<_> = present.iter().map(|seat| self.send_pad(seat, width)).collect();
        self.flush().await;
        let round = InputRound {
            turn: self.turn(),
            asks: (0..seats)
                .map(|seat| present.contains(seat).then_some(Ask::Secret(width as u32)))
                .collect(),
            shuffle: Some(len),
            pads: std::mem::replace(&mut self.turn.borrow_mut().position.pads, aside),
        };
        let Reply::Inputs(sent) = self.exchange.ask(Request::Inputs(round)).await else {
            self.exchange.fail();
            return Vec::new();
        };
        let given = present.iter().zip(&pads);
        given
            .flat_map(|(seat, pad)| Some(self.unmask(pad, sent.bytes[seat].as_ref()?)))
            .flatten()
            .collect()
    }

    /// Opens `words` to all, together with every parcel that waits.
    pub async fn open(&self, words: Vec<B::Word>) -> Vec<u32> {
        let mut parcels = vec![(Purpose::Answer, words)];
        parcels.append(&mut self.turn.borrow_mut().parcels);
        let words: Vec<_> = parcels.iter().map(|(_, words)| &words[..]).collect();
        let sealed = (self.ports.seal)(&self.b, &words);
        let masks = sealed.iter().flat_map(|sealed| &sealed.samples.masks).flatten();
        let excerpt: Vec<_> = masks.flat_map(|word| word.to_le_bytes()).take(EXCERPT).collect();
        if !excerpt.is_empty() {
            self.turn.borrow_mut().ciphertext = excerpt;
        }
        let purposes: Vec<_> = parcels.into_iter().map(|(purpose, _)| purpose).collect();
        let request = Request::Open(purposes.iter().map(Purpose::audience).zip(sealed).collect());
        let Reply::Opened(opened) = self.exchange.ask(request).await else {
            unreachable!("an opening is answered with its words")
        };
        let mut parcels = purposes.into_iter().zip(opened);
        let answer = parcels.next().and_then(|(_, words)| words);
        parcels.for_each(|(purpose, words)| self.deliver(purpose, words));
        answer.expect("what is opened to all reaches every process")
    }

    fn deliver(&self, purpose: Purpose, words: Option<Vec<u32>>) {
        let (turn, history) = (&mut *self.turn.borrow_mut(), &self.exchange.history);
        let bits = |words: Vec<u32>, count: usize| {
            (0..count).map(|at| words[at / 32] >> (at % 32) & 1 == 1).collect::<Vec<_>>()
        };
        match (purpose, words) {
            // A seat that has gone is opened nothing, so it has no view.
            (Purpose::View(seats), None) => turn.shown.retain(|(seat, _)| !seats.contains(*seat)),
            (Purpose::View(seats), Some(words)) => {
                let shown = turn.shown.iter_mut().filter(|(seat, _)| seats.contains(*seat));
                shown.for_each(|(_, shown)| shown.extend(&words));
            }
            (Purpose::Pad(seat, width), words) => {
                turn.position.pads[seat] = words.map(|words| Pad(bits(words, width)));
            }
            (Purpose::Draw(name, count), Some(words)) => {
                history.borrow_mut().draws.insert(name, Bits(bits(words, count)));
            }
            (Purpose::Input(seat, count), Some(words)) => {
                let turns = &mut history.borrow_mut().turns;
                turns.last_mut().expect("its turn has begun").inputs[seat] =
                    Some(Bits(bits(words, count)));
            }
            _ => {}
        }
    }

    /// Opens the parcels that wait. Those for the record alone can wait for the next opening,
    /// unless they belong to this turn.
    async fn flush(&self) {
        let waits = |(purpose, _): &(Purpose, _)| matches!(purpose, Purpose::Draw(..));
        if !self.turn.borrow().parcels.iter().all(waits) {
            self.open(Vec::new()).await;
        }
    }

    /// Ends a turn. Returns the words of each view, and some bytes of the last ciphertext.
    pub(super) async fn close_turn(&self) -> (Vec<(usize, Vec<u32>)>, Vec<u8>) {
        self.flush().await;
        let turn = &mut *self.turn.borrow_mut();
        let blank = self.viewers.iter().map(|seat| (seat, Vec::new())).collect();
        (std::mem::replace(&mut turn.shown, blank), std::mem::take(&mut turn.ciphertext))
    }

    /// Waits for the inputs that were asked for, and begins their turn; `None` if the players end
    /// the match instead.
    pub(super) async fn next_turn(&self) -> Option<Inputs<B>> {
        let Position { turn: last, asks, pads_used, pads, .. } = self.position();
        for (seat, ask) in asks.iter().enumerate() {
            if let Some(Ask::Secret(width @ ..=WIDEST_PAD_AHEAD)) = *ask {
                let pad = self.pad(seat, pads_used[seat], width as usize);
                self.turn.borrow_mut().pads_ahead[seat] = pad;
            }
        }

        let round = InputRound { turn: last + 1, asks: asks.clone(), shuffle: None, pads };
        let Reply::Inputs(sent) = self.exchange.ask(Request::Inputs(round)).await else {
            return None;
        };
        let (seats, gone) = (asks.len(), self.present() - sent.present);
        let pads = {
            let turn = &mut *self.turn.borrow_mut();
            let Position { turn: number, present, asks, pads, .. } = &mut turn.position;
            (*number, *present) = (last + 1, sent.present);
            (*asks, *pads, turn.namer) = (vec![None; seats], vec![None; seats], Namer::default());
            std::mem::replace(&mut turn.pads, vec![Vec::new(); seats])
        };
        if self.records {
            let moves = Moves { inputs: vec![None; seats], gone: gone.iter().collect() };
            self.exchange.history.borrow_mut().turns.push(moves);
        }
        let given = |seat: usize| {
            let (ask, bytes) = (asks[seat]?, sent.bytes[seat].as_ref()?);
            let plain = || (0..ask.width()).map(|place| bit(bytes, place));
            let bits = match ask {
                Ask::Secret(_) => self.unmask(&pads[seat], bytes),
                Ask::Public(_) => plain().map(|bit| self.b.bit(bit)).collect(),
            };
            self.record(Purpose::Input(seat, bits.len()), &bits);
            Some(match ask {
                Ask::Secret(_) => Given::Secret(bits),
                Ask::Public(_) => {
                    Given::Public(plain().rfold(0, |high, bit| high << 1 | u32::from(bit)))
                }
            })
        };
        Some(Inputs((0..seats).map(given).collect()))
    }

    fn name(&self, purpose: &str) -> String {
        let turn = &mut *self.turn.borrow_mut();
        turn.namer.name(turn.position.turn, purpose)
    }

    fn roll(&self, name: &RollName, count: usize) -> Vec<B::Bit> {
        match &self.known_rolls {
            Some(values) => self.known(values(name, count)),
            None => (self.ports.roll)(&self.b, name, count),
        }
    }

    /// Known bits that cost what rolled ones cost: unmasked like an input, each can choose at once.
    fn known(&self, bits: impl IntoIterator<Item = bool>) -> Vec<B::Bit> {
        let Ports { unmask, veil, .. } = self.ports;
        bits.into_iter().map(|bit| unmask(&self.b, &veil(&self.b, false), bit)).collect()
    }

    /// The pad that `seat` uses after `earlier` others.
    fn pad(&self, seat: usize, earlier: u32, width: usize) -> Vec<B::Bit> {
        self.b.scope("pads", || self.roll(&RollName::new(&format!("pad {seat}"), earlier), width))
    }

    /// A new pad, which the next opening brings to `seat`.
    fn send_pad(&self, seat: usize, width: usize) -> Vec<B::Bit> {
        let earlier = self.turn.borrow().position.pads_used[seat];
        let pad = self.pad(seat, earlier, width);
        let turn = &mut *self.turn.borrow_mut();
        turn.position.pads_used[seat] += 1;
        turn.parcels.push((Purpose::Pad(seat, width), self.packed(&pad)));
        pad
    }

    fn unmask(&self, pad: &[B::Bit], bytes: &[u8]) -> Vec<B::Bit> {
        let unmask = |(place, pad)| (self.ports.unmask)(&self.b, pad, bit(bytes, place));
        pad.iter().enumerate().map(unmask).collect()
    }

    fn record(&self, purpose: Purpose, bits: &[B::Bit]) {
        if self.records {
            self.turn.borrow_mut().parcels.push((purpose, self.packed(bits)));
        }
    }

    fn packed(&self, bits: &[B::Bit]) -> Vec<B::Word> {
        bits.chunks(32).map(|bits| self.b.pack(bits.iter().cloned())).collect()
    }
}

impl Purpose {
    fn audience(&self) -> Audience {
        match *self {
            Self::Answer | Self::Draw(..) | Self::Input(..) => Audience::All,
            Self::View(seats) => Audience::Seats(seats),
            Self::Pad(seat, _) => Audience::Seat(seat),
        }
    }
}
