//! Arithmetic by rotation.
//!
//! Rotations add up. So any function of a sum or difference is a public table, turned by each term
//! in turn: a CMux for each bit, and no bootstrap for any carry. A result remembers its terms, so
//! that it can turn the next table in the same way, and its own bits never have to choose.

use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::logic::CmuxLogic;
use super::place::{Place, Scale};
use super::ring::N;
use super::wire::Wire;
use crate::circuit::{self, Logic, Origin};
use crate::pattern::Pattern;
use crate::width_of;

type Word = circuit::Word<CmuxLogic>;

/// How to turn a polynomial by a word without its bits.
#[derive(Clone)]
pub struct Amount {
    terms: Arc<Terms>,
    largest: u32,
    /// About the CMuxes of one turn.
    size: u32,
}

enum Terms {
    Sum(Word, Word),
    /// It may be negative, so it stands only under a choice that rules that out.
    Difference(Word, Word),
    /// A condition, and the words for 1 and for 0.
    Choice(Wire, Word, Word),
    /// A place's column or row.
    Coordinate(Place, usize),
}

impl Amount {
    /// Larger amounts are forgotten.
    const MAX_SIZE: u32 = 1200;
    /// An amount that lasts grows, and is replayed a few times each turn. From here on it is
    /// cheaper to bootstrap the bits and start again.
    const MAX_LASTING_SIZE: u32 = 200;

    fn new(terms: Terms, largest: u32) -> Option<Self> {
        let size = match &terms {
            Terms::Sum(a, b) | Terms::Difference(a, b) => a.size() + b.size(),
            Terms::Choice(_, a, b) => 1 + a.size() + b.size(),
            Terms::Coordinate(place, _) => place.cmuxes_along_an_axis(),
        };
        (size <= Self::MAX_SIZE).then(|| Self { terms: Arc::new(terms), largest, size })
    }

    pub(super) fn coordinate(place: &Place, axis: usize, largest: u32) -> Option<Self> {
        Self::new(Terms::Coordinate(place.clone(), axis), largest)
    }
}

impl Terms {
    /// The cost of a turn in CMuxes, with the bootstraps that it still needs.
    fn price(&self, l: &CmuxLogic) -> u32 {
        match self {
            Self::Sum(a, b) | Self::Difference(a, b) => a.route(l).0 + b.route(l).0,
            Self::Choice(condition, a, b) => l.price(condition) + a.route(l).0 + b.route(l).0,
            Self::Coordinate(place, _) => place.cmuxes_along_an_axis(),
        }
    }

    /// `poly` with coefficient `stride * value` brought to the front.
    fn turn(&self, l: &CmuxLogic, poly: &Wire, stride: i32) -> Wire {
        match self {
            Self::Sum(a, b) => b.turn(l, &a.turn(l, poly, stride), stride),
            Self::Difference(a, b) => b.turn(l, &a.turn(l, poly, stride), -stride),
            Self::Choice(condition, a, b) => {
                let [one, zero] = [a, b].map(|word| word.turn(l, poly, stride));
                l.condition(condition).choose(l.graph(), &one, &zero)
            }
            Self::Coordinate(place, axis) => place.centre(l, poly, Scale::along(*axis, stride)),
        }
    }

    fn range(&self) -> RangeInclusive<i64> {
        match self {
            Self::Sum(a, b) => 0..=i64::from(a.largest()) + i64::from(b.largest()),
            Self::Difference(a, b) => -i64::from(b.largest())..=a.largest().into(),
            Self::Choice(..) | Self::Coordinate(..) => unreachable!("only sums are tabulated"),
        }
    }

    /// The low `width` bits of `f` of a sum or difference, unless it spans more than a
    /// polynomial, or takes more bootstraps than the `carries` of an adder, or is too noisy.
    fn tabulate(
        &self,
        l: &CmuxLogic,
        carries: usize,
        width: u32,
        f: impl Fn(i32) -> u32,
    ) -> Option<Vec<Wire>> {
        let (least, most) = self.range().into_inner();
        let stride = (N as i64 / (most - least + 1)).min(width.into()) as u32;
        if stride == 0 || self.price(l) >= (carries as u32 + 1) * CmuxLogic::BOOTSTRAP {
            return None;
        }
        let mut bits = Vec::new();
        for lowest in (0..width).step_by(stride as usize) {
            let places = 0..stride.min(width - lowest) as i32;
            let ones = (least as i32..=most as i32).flat_map(|value| {
                let entry = f(value) >> lowest;
                let set = places.clone().filter(move |place| entry >> place & 1 == 1);
                set.map(move |place| value * stride as i32 + place)
            });
            let entry = self.turn(l, &l.graph().pattern(&Pattern::ones(ones)), stride as i32);
            if !entry.noise().leaves_room() {
                return None;
            }
            bits.extend(places.map(|place| entry.shifted(place)));
        }
        Some(bits)
    }
}

impl Word {
    fn is_public(&self) -> bool {
        self.bits.iter().all(|bit| bit.source.is_none())
    }

    fn largest(&self) -> u32 {
        let possible = |bit: &Wire| u32::from(bit.source.is_some() || bit.flip);
        let by_bits = self.bits.iter().rfold(0, |high, bit| high << 1 | possible(bit));
        self.origin.as_ref().map_or(by_bits, |amount| amount.largest.min(by_bits))
    }

    fn size(&self) -> u32 {
        let secret_bits = || self.bits.iter().filter(|bit| bit.source.is_some()).count() as u32;
        self.origin.as_ref().map_or_else(secret_bits, |amount| amount.size)
    }

    /// The price of the cheaper way to turn by this word, and its terms if that is the way.
    fn route(&self, l: &CmuxLogic) -> (u32, Option<&Terms>) {
        let by_bits = (self.bits.iter().map(|bit| l.price(bit)).sum(), None);
        let by_terms = self.origin.as_ref().map(|amount| &*amount.terms);
        by_terms
            .map(|terms| (terms.price(l), Some(terms)))
            .filter(|&(price, _)| price < by_bits.0)
            .unwrap_or(by_bits)
    }

    fn turn(&self, l: &CmuxLogic, poly: &Wire, stride: i32) -> Wire {
        if let (_, Some(terms)) = self.route(l) {
            return terms.turn(l, poly, stride);
        }
        self.bits.iter().zip(0..).fold(poly.clone(), |poly, (bit, place)| {
            l.condition(bit).choose(l.graph(), &poly.shifted(stride << place), &poly)
        })
    }

    /// Whether every bit can choose. Bit by bit, a comparison of such words can choose too.
    fn is_ready(&self, l: &CmuxLogic) -> bool {
        self.bits.iter().all(|bit| l.is_ready(bit))
    }

    /// A word that is only ever turned by its `terms`.
    fn of_terms(terms: Terms, bits: &[Wire], largest: u32) -> Option<Self> {
        Some(Self { bits: bits.to_vec(), origin: Some(Amount::new(terms, largest)?) })
    }
}

/// The carries of an adder on these words; `None` if it would work on constants, which is free.
fn carries(a: &Word, b: &Word) -> Option<usize> {
    (!a.is_public() || !b.is_public()).then(|| a.bits.len().max(b.bits.len()))
}

impl Origin<CmuxLogic> for Amount {
    fn of_choice(condition: &Wire, then: &Word, otherwise: &Word) -> Option<Self> {
        let largest = then.largest().max(otherwise.largest());
        Self::new(Terms::Choice(condition.clone(), then.clone(), otherwise.clone()), largest)
    }

    fn of_state(word: &Word, largest: u32) -> Option<Self> {
        let amount = word.origin.clone().filter(|amount| amount.size <= Self::MAX_LASTING_SIZE)?;
        Some(Self { largest: largest.min(amount.largest), ..amount })
    }

    fn add(l: &CmuxLogic, a: &Word, b: &Word) -> Option<Word> {
        let largest = a.largest().checked_add(b.largest())?;
        let sum = Terms::Sum(a.clone(), b.clone());
        let bits = sum.tabulate(l, carries(a, b)?, width_of(largest), |sum| sum as u32)?;
        Some(Word { origin: Self::new(sum, largest), ..Word::new(l, bits) })
    }

    fn subtract(l: &CmuxLogic, a: &Word, b: &Word) -> Option<Word> {
        let (difference, width) = (Terms::Difference(a.clone(), b.clone()), width_of(a.largest()));
        let entry = |difference: i32| u32::try_from(difference).map_or(0, |left| left | 1 << width);
        let mut bits = difference.tabulate(l, carries(a, b)?, width + 1, entry)?;
        let enough = bits.pop()?;
        let origin = Word::of_terms(difference, &bits, a.largest())
            .and_then(|left| Self::of_choice(&enough, &left, &Word::ZERO));
        Some(Word { origin, ..Word::new(l, bits) })
    }

    fn saturate(l: &CmuxLogic, word: &Word, width: u32) -> Option<Word> {
        word.origin.as_ref()?;
        let (itself, largest) = (Terms::Sum(word.clone(), Word::ZERO), (1 << width) - 1);
        let entry = |value: i32| if value as u32 <= largest { value as u32 } else { u32::MAX };
        let mut bits = itself.tabulate(l, word.bits.len(), width + 1, entry)?;
        let overflow = bits.pop()?;
        let origin = Self::of_choice(&overflow, &Word::constant(l, largest), word);
        Some(Word { origin, ..Word::new(l, bits) })
    }

    fn compare(l: &CmuxLogic, a: &Word, b: &Word, holds: fn(Ordering) -> bool) -> Option<Wire> {
        [a, b].into_iter().find(|word| !word.is_ready(l) && word.route(l).1.is_some())?;
        let entry = |difference: i32| holds(difference.cmp(&0)).into();
        Terms::Difference(a.clone(), b.clone()).tabulate(l, carries(a, b)?, 1, entry)?.pop()
    }
}
