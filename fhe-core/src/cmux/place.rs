//! A place as a rotation: a base in binary, and a log of the moves made since.
//!
//! To read at a place, a polynomial is multiplied by `X` to the power of the place: one CMux for
//! each bit of the base, and three for each logged move. So a move needs no adder.

use std::sync::{Arc, Mutex, MutexGuard};

use rustc_hash::FxHashMap;

use super::logic::CmuxLogic;
use super::noise::Noise;
use super::program::Program;
use super::wire::Wire;
use crate::Direction;
use crate::circuit::{Coded, Logic};
use crate::graph::Node;

/// One logged move.
#[derive(Clone)]
struct Move {
    serial: u64,
    heading: [Program; 2],
    go: Program,
}

/// What one step along each axis is worth in coefficients, and how many low bits of the base count.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scale {
    pub strides: [i32; 2],
    pub low_bits: u32,
}

impl Scale {
    /// The scale that ignores the other axis.
    pub fn along(axis: usize, stride: i32) -> Self {
        let strides = [0, 1].map(|other| if other == axis { stride } else { 0 });
        Self { strides, low_bits: u8::BITS }
    }

    /// The scale that moves coefficient 0 to a place's coefficient.
    pub fn reversed(self) -> Self {
        Self { strides: self.strides.map(|stride| -stride), ..self }
    }
}

/// A polynomial's name and the noise counted for it, its scale, how far it was rotated by a reader,
/// and how far back by a mark.
type MemoKey = ((Option<u128>, u16, bool), u32, Scale, u64, Option<u64>);

/// The rotations made this turn and last turn. A polynomial that has not changed since then
/// needs only the newest moves.
type Memo = [FxHashMap<MemoKey, Wire>; 2];

#[derive(Clone)]
pub struct Place {
    pub(super) base: Arc<Coded<CmuxLogic>>,
    serial: u64,
    log: Vec<Move>,
    /// Whether its last move was an aim, so that it may be off the board.
    pub(super) is_aimed: bool,
    /// Whether this base has had a move logged, or was folded from one that had. A place that may
    /// jump gets a new base in every turn.
    pub(super) keeps_its_base: bool,
    /// Shared by all places with this base.
    memo: Arc<Mutex<Memo>>,
}

impl Place {
    /// More rotations than a turn needs. A place that is never rested forgets at this many.
    const MAX_MEMO: usize = 1024;

    pub(super) fn at(l: &CmuxLogic, base: Coded<CmuxLogic>) -> Self {
        Self {
            base: Arc::new(base),
            serial: l.place_number(),
            log: Vec::new(),
            is_aimed: false,
            keeps_its_base: false,
            memo: Arc::default(),
        }
    }

    pub(super) fn log_len(&self) -> usize {
        self.log.len()
    }

    /// The noise that the log adds to whatever it rotates.
    pub(super) fn log_noise(&self) -> Noise {
        let choices = self.log.iter().flat_map(|entry| entry.heading.iter().chain([&entry.go]));
        let add = |noise, (selector, _): (&Node<_>, _)| Noise::cmux(selector.id(), noise, noise);
        choices.filter_map(Program::as_selector).fold(Noise::default(), add)
    }

    /// The most CMuxes that it takes to rotate a polynomial by one coordinate.
    pub(super) fn cmuxes_along_an_axis(&self) -> u32 {
        u8::BITS + 3 * self.log.len() as u32
    }

    pub(super) fn with_move(&self, l: &CmuxLogic, heading: &[Wire; 2], go: &Wire) -> Self {
        let mut next = Self { is_aimed: false, ..self.clone() };
        next.log.push(Move {
            serial: l.place_number(),
            heading: heading.each_ref().map(|bit| l.selector(bit)),
            go: l.selector(go),
        });
        next
    }

    /// The bits of the base's coordinates, below `low_bits` and from there up.
    pub(super) fn base_bits(&self, l: &CmuxLogic, low_bits: u32) -> [[Vec<Wire>; 2]; 2] {
        let bits = self
            .base
            .axes(l)
            .each_ref()
            .map(|axis| axis.0.iter().map(|digit| digit.wire().clone()));
        [
            bits.clone().map(|bits| bits.take(low_bits as usize).collect()),
            bits.map(|bits| bits.skip(low_bits as usize).collect()),
        ]
    }

    fn memo(&self) -> MutexGuard<'_, Memo> {
        self.memo.lock().expect("nothing panics under this lock")
    }

    /// Forgets the rotations that were not used since the last call, unless none was used.
    pub(super) fn age(&self) {
        let mut memo = self.memo();
        if !memo[0].is_empty() {
            memo[1] = std::mem::take(&mut memo[0]);
        }
    }

    /// Queues what the last move had to compute.
    pub(super) fn queue(&self, l: &CmuxLogic) {
        match self.log.last() {
            Some(entry) => entry
                .heading
                .iter()
                .chain([&entry.go])
                .for_each(|selector| selector.queue(l.graph())),
            None => self.base.queue(l),
        }
    }

    /// A number for this place as it was after `moves` of its log.
    fn after(&self, moves: usize) -> u64 {
        moves.checked_sub(1).map_or(self.serial, |last| self.log[last].serial)
    }

    fn rotate_by_base(&self, l: &CmuxLogic, poly: &Wire, scale: Scale) -> Wire {
        let [low, _] = self.base_bits(l, scale.low_bits);
        let axes = low.iter().zip(scale.strides).filter(|&(_, stride)| stride != 0);
        l.rotate_by(
            poly,
            axes.flat_map(|(bits, stride)| bits.iter().zip((0..).map(move |bit| stride << bit))),
        )
    }

    fn rotate_by_log(&self, l: &CmuxLogic, poly: Wire, scale: Scale, from: usize) -> Wire {
        self.log[from..].iter().fold(poly, |poly, entry| entry.apply(l, &poly, scale.strides))
    }

    /// `poly` with this place's coefficient brought to the front.
    pub(super) fn centre(&self, l: &CmuxLogic, poly: &Wire, scale: Scale) -> Wire {
        self.relate(l, poly, scale, None)
    }

    /// The same, with `poly` first carried out to `mark`. Rotations commute, so last turn's
    /// result needs only the newest moves of both.
    pub(super) fn relate(
        &self,
        l: &CmuxLogic,
        poly: &Wire,
        scale: Scale,
        mark: Option<&Self>,
    ) -> Wire {
        let key = |[own, marks]: [usize; 2]| {
            let marks = mark.map(|mark| mark.after(marks));
            (poly.name(), poly.noise().total(), scale, self.after(own), marks)
        };
        let recall = |moves| {
            Some((moves, self.memo().iter().find_map(|recent| recent.get(&key(moves)).cloned())?))
        };
        let all @ [own, marks] = [self.log.len(), mark.map_or(0, Self::log_len)];
        let mut earlier =
            (0..=own).rev().flat_map(|own| (0..=marks).rev().map(move |marks| [own, marks]));
        let (done, start) = earlier.find_map(recall).unwrap_or_else(|| {
            let carried =
                mark.map_or_else(|| poly.clone(), |mark| mark.centre(l, poly, scale.reversed()));
            ([0, marks], self.rotate_by_base(l, &carried, scale))
        });
        let rotated = self.rotate_by_log(l, start.clone(), scale, done[0]);
        let rotated = mark
            .iter()
            .fold(rotated, |poly, mark| mark.rotate_by_log(l, poly, scale.reversed(), done[1]));
        if self.memo()[0].len() >= Self::MAX_MEMO {
            self.age();
        }
        self.memo()[0].extend([(key(done), start), (key(all), rotated.clone())]);
        rotated
    }

    /// `poly` carried out to `mark`, and by `cross` into this place's tile. Tiles depend on the
    /// bases alone, so until one of the two is folded, only the mark's newest moves are computed.
    pub(super) fn carry_in(
        &self,
        l: &CmuxLogic,
        poly: &Wire,
        scale: Scale,
        mark: &Self,
        cross: impl FnOnce(Wire) -> Wire,
    ) -> Wire {
        let outwards = scale.reversed();
        let key = |moves| {
            (poly.name(), poly.noise().total(), outwards, self.serial, Some(mark.after(moves)))
        };
        // There is an entry for every reader and mark, so each replaces the one that it came from.
        let take = |moves| {
            Some((moves, self.memo().iter_mut().find_map(|recent| recent.remove(&key(moves)))?))
        };
        let (done, start) = (0..=mark.log_len())
            .rev()
            .find_map(take)
            .unwrap_or_else(|| (0, cross(mark.rotate_by_base(l, poly, outwards))));
        let carried = mark.rotate_by_log(l, start, outwards, done);
        if self.memo()[0].len() >= Self::MAX_MEMO {
            self.age();
        }
        self.memo()[0].insert(key(mark.log_len()), carried.clone());
        carried
    }
}

impl Move {
    fn apply(&self, l: &CmuxLogic, poly: &Wire, [per_column, per_row]: [i32; 2]) -> Wire {
        let [a, b, c, d] = Direction::ALL
            .map(|direction| direction.offset())
            .map(|[dx, dy]| dx * per_column + dy * per_row);
        let (graph, [low, high]) = (l.graph(), &self.heading);
        let if_clear = low.choose(graph, &poly.shifted(b), &poly.shifted(a));
        // The headings' codes make these two the same gate, only rotated.
        let if_set = low.choose(graph, &poly.shifted(d), &poly.shifted(c));
        self.go.choose(graph, &high.choose(graph, &if_set, &if_clear), poly)
    }
}
