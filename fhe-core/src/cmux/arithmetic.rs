//! Arithmetic by rotation.
//!
//! Rotations add up. So any function of a sum or difference is a public polynomial, rotated by each
//! term: a CMux for each bit, and no bootstrap for any carry. A result remembers its terms, so
//! that it can rotate the next polynomial in the same way, and its own bits never have to choose.

use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::bit_poly::BitPoly;
use super::logic::CmuxLogic;
use super::place::{Place, Scale};
use super::ring::N;
use super::wire::Wire;
use crate::circuit::{self, Logic, Origin};
use crate::width_of;

type Word = circuit::Word<CmuxLogic>;

/// How a word was computed, kept so that it can rotate a polynomial without bootstrapping its bits.
#[derive(Clone)]
pub struct Expression {
    terms: Arc<Terms>,
    largest: u32,
    /// Of one rotation, as things stood when it was made.
    price: Price,
    /// How many expressions it holds on to, itself included.
    size: u32,
    /// The longest run of choices from here down to anything else.
    choices: u32,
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

/// The bootstraps that a rotation still needs, and its CMuxes. The first outweigh the second.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Price {
    bootstraps: u32,
    cmuxes: u32,
}

impl Price {
    fn of(l: &CmuxLogic, bit: &Wire) -> Self {
        match l.replay_size(bit) {
            Some(cmuxes) => Self { bootstraps: 0, cmuxes },
            None => Self { bootstraps: 1, cmuxes: 1 },
        }
    }

    fn plus(self, other: Self) -> Self {
        Self { bootstraps: self.bootstraps + other.bootstraps, cmuxes: self.cmuxes + other.cmuxes }
    }
}

impl Expression {
    /// Larger expressions are forgotten.
    const MAX_SIZE: u32 = 1000;
    /// A word that is only ever overwritten would hold on to every ciphertext that it once was.
    /// A pick among 128 words, gated once or twice, stays below this.
    const MAX_CHOICES: u32 = 12;
    /// An expression in the state grows, and is replayed a few times each turn. Beyond these CMuxes it is
    /// cheaper to bootstrap the bits and start again.
    const MAX_KEPT_CMUXES: u32 = 200;

    fn new(l: &CmuxLogic, terms: Terms, largest: u32) -> Option<Self> {
        let parts = match &terms {
            Terms::Sum(a, b) | Terms::Difference(a, b) | Terms::Choice(_, a, b) => vec![a, b],
            Terms::Coordinate(..) => Vec::new(),
        };
        let parts = || parts.iter().flat_map(|word| &word.origin);
        let size = 1 + parts().map(|part| part.size).sum::<u32>();
        let choices = match terms {
            Terms::Choice(..) => 1 + parts().map(|part| part.choices).max().unwrap_or(0),
            _ => 0,
        };
        let price = terms.price(l);
        (size <= Self::MAX_SIZE && choices <= Self::MAX_CHOICES).then(|| Self {
            terms: Arc::new(terms),
            largest,
            price,
            size,
            choices,
        })
    }

    /// For terms that have rotated a polynomial, and so have had all their bootstraps.
    fn paid(l: &CmuxLogic, terms: Terms, largest: u32) -> Option<Self> {
        let expression = Self::new(l, terms, largest)?;
        Some(Self { price: Price { bootstraps: 0, ..expression.price }, ..expression })
    }

    pub(super) fn coordinate(
        l: &CmuxLogic,
        place: &Place,
        axis: usize,
        largest: u32,
    ) -> Option<Self> {
        Self::new(l, Terms::Coordinate(place.clone(), axis), largest)
    }
}

impl Terms {
    fn price(&self, l: &CmuxLogic) -> Price {
        let both = |a: &Word, b: &Word| a.route(l).0.plus(b.route(l).0);
        match self {
            Self::Sum(a, b) | Self::Difference(a, b) => both(a, b),
            Self::Choice(condition, a, b) => both(a, b).plus(Price::of(l, condition)),
            Self::Coordinate(place, _) => {
                Price { bootstraps: 0, cmuxes: place.cmuxes_along_an_axis() }
            }
        }
    }

    /// `poly` with coefficient `stride * value` brought to the front.
    fn rotate(&self, l: &CmuxLogic, poly: &Wire, stride: i32) -> Wire {
        match self {
            Self::Sum(a, b) => b.rotate(l, &a.rotate(l, poly, stride), stride),
            Self::Difference(a, b) => b.rotate(l, &a.rotate(l, poly, stride), -stride),
            Self::Choice(condition, a, b) => {
                let [one, zero] = [a, b].map(|word| word.rotate(l, poly, stride));
                l.condition(condition).choose(l.graph(), &one, &zero)
            }
            Self::Coordinate(place, axis) => place.centre(l, poly, Scale::along(*axis, stride)),
        }
    }

    /// The values that a polynomial must cover, and the bootstraps of an adder in its place.
    fn span(&self) -> (RangeInclusive<i64>, usize) {
        let (Self::Sum(a, b) | Self::Difference(a, b)) = self else {
            unreachable!("only sums and differences are tabulated")
        };
        let [most_a, most_b] = [a, b].map(|word| i64::from(word.largest()));
        let values = if let Self::Sum(..) = self { 0..=most_a + most_b } else { -most_b..=most_a };
        (values, a.bits.len().max(b.bits.len()))
    }

    /// The low `width` bits of `f` of a sum or difference. `None` if an adder does better: when
    /// it needs fewer bootstraps, when all is public, or when the polynomial is too long or too noisy.
    fn tabulate(&self, l: &CmuxLogic, width: u32, f: impl Fn(i32) -> u32) -> Option<Vec<Wire>> {
        let ((values, carries), price) = (self.span(), self.price(l));
        let (least, most) = values.into_inner();
        let stride = (N as i64 / (most - least + 1)).min(width.into()) as i32;
        if price.bootstraps as usize > carries || price.cmuxes == 0 || stride == 0 {
            return None;
        }
        let mut bits = Vec::new();
        for lowest in (0..width).step_by(stride as usize) {
            let columns = 0..stride.min((width - lowest) as i32);
            let ones = (least as i32..=most as i32).flat_map(|value| {
                let entry = f(value) >> lowest;
                let set = columns.clone().filter(move |column| entry >> column & 1 == 1);
                set.map(move |column| value * stride + column)
            });
            let entry = self.rotate(l, &l.graph().constant(&BitPoly::ones(ones)), stride);
            if !entry.noise().leaves_room() {
                return None;
            }
            bits.extend(columns.map(|column| entry.shifted(column)));
        }
        Some(bits)
    }
}

impl Word {
    fn largest(&self) -> u32 {
        let possible = |bit: &Wire| u32::from(bit.source.is_some() || bit.flip);
        let by_bits = self.bits.iter().rfold(0, |high, bit| high << 1 | possible(bit));
        self.origin.as_ref().map_or(by_bits, |expression| expression.largest.min(by_bits))
    }

    /// The price of the cheaper way to rotate by this word, and its terms if that is the way.
    fn route(&self, l: &CmuxLogic) -> (Price, Option<&Terms>) {
        let by_bits =
            self.bits.iter().fold(Price::default(), |sum, bit| sum.plus(Price::of(l, bit)));
        match &self.origin {
            Some(expression) if expression.price < by_bits => {
                (expression.price, Some(&expression.terms))
            }
            _ => (by_bits, None),
        }
    }

    fn rotate(&self, l: &CmuxLogic, poly: &Wire, stride: i32) -> Wire {
        if let (_, Some(terms)) = self.route(l) {
            return terms.rotate(l, poly, stride);
        }
        self.bits.iter().zip(0..).fold(poly.clone(), |poly, (bit, index)| {
            l.condition(bit).choose(l.graph(), &poly.shifted(stride << index), &poly)
        })
    }
}

impl Origin<CmuxLogic> for Expression {
    fn of_choice(l: &CmuxLogic, condition: &Wire, then: &Word, otherwise: &Word) -> Option<Self> {
        let largest = then.largest().max(otherwise.largest());
        Self::new(l, Terms::Choice(condition.clone(), then.clone(), otherwise.clone()), largest)
    }

    fn of_state(word: &Word, largest: u32) -> Option<Self> {
        let expression = word.origin.clone()?;
        let largest = largest.min(expression.largest);
        (expression.price.cmuxes <= Self::MAX_KEPT_CMUXES).then_some(Self { largest, ..expression })
    }

    fn add(l: &CmuxLogic, a: &Word, b: &Word) -> Option<Word> {
        let (sum, largest) =
            (Terms::Sum(a.clone(), b.clone()), a.largest().checked_add(b.largest())?);
        let bits = sum.tabulate(l, width_of(largest), |sum| sum as u32)?;
        Some(Word { origin: Self::paid(l, sum, largest), ..Word::new(l, bits) })
    }

    fn subtract(l: &CmuxLogic, a: &Word, b: &Word) -> Option<Word> {
        let (difference, width) = (Terms::Difference(a.clone(), b.clone()), width_of(a.largest()));
        let entry = |difference: i32| u32::try_from(difference).map_or(0, |left| left | 1 << width);
        let mut bits = difference.tabulate(l, width + 1, entry)?;
        let enough = bits.pop()?;
        // Under the choice these bits are those of the difference.
        let left = Word { origin: Self::paid(l, difference, a.largest()), ..Word::new(l, bits) };
        Some(Word { origin: Self::of_choice(l, &enough, &left, &Word::ZERO), ..left })
    }

    fn saturate(l: &CmuxLogic, word: &Word, width: u32) -> Option<Word> {
        word.route(l).1?;
        let (itself, largest) = (Terms::Sum(word.clone(), Word::ZERO), (1 << width) - 1);
        let entry = |value: i32| if value as u32 <= largest { value as u32 } else { u32::MAX };
        let mut bits = itself.tabulate(l, width + 1, entry)?;
        let overflow = bits.pop()?;
        let origin = Self::of_choice(l, &overflow, &Word::constant(l, largest), word);
        Some(Word { origin, ..Word::new(l, bits) })
    }

    /// Bits that can all choose are compared one by one, since the answer can then choose too.
    fn compare(l: &CmuxLogic, a: &Word, b: &Word, holds: fn(Ordering) -> bool) -> Option<Wire> {
        let is_ready = |word: &Word| word.bits.iter().all(|bit| l.is_ready(bit));
        [a, b].into_iter().find(|word| !is_ready(word) && word.route(l).1.is_some())?;
        let entry = |difference: i32| holds(difference.cmp(&0)).into();
        Terms::Difference(a.clone(), b.clone()).tabulate(l, 1, entry)?.pop()
    }
}

#[cfg(test)]
mod tests {
    use crate::{Backend, Board, Cmux, Engine};

    #[test]
    fn a_word_that_is_overwritten_again_and_again_holds_on_to_little() {
        let b = Cmux::rehearsal(Board::NONE);
        let mut slot = b.veil_word(1, 4);
        for _ in 0..100 {
            slot = b.select(&b.veil(false), &b.veil_word(2, 4), &slot);
            assert!(slot.origin.as_ref().is_none_or(|expression| expression.size <= 12));
        }
    }
}
