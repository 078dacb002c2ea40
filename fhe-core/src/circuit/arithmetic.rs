//! The parts that the operations on words are built from.

use std::cmp::Ordering;

use super::{Bits, Circuit, Representation, Word};
use crate::Backend;

impl<L: Representation> Circuit<L> {
    /// The bits of a symmetric operation, in an order that does not depend on the given one.
    pub(super) fn sorted(&self, bits: impl IntoIterator<Item = L::Wire>) -> Bits<L> {
        let mut bits = Vec::from_iter(bits);
        bits.sort_by(|a, b| self.logic.order(a, b));
        bits
    }

    /// The order of words in a symmetric operation. The wider comes first.
    pub(super) fn order(&self, a: &Word<L>, b: &Word<L>) -> Ordering {
        let by_bits = a.bits.iter().zip(&b.bits).map(|(a, b)| self.logic.order(a, b));
        by_bits.fold(b.bits.len().cmp(&a.bits.len()), Ordering::then)
    }

    pub(super) fn in_order<'a>(&self, a: &'a Word<L>, b: &'a Word<L>) -> [&'a Word<L>; 2] {
        if self.order(a, b).is_le() { [a, b] } else { [b, a] }
    }

    /// The bits of `a` and `b` side by side, the shorter padded with zeros.
    pub(super) fn aligned(
        &self,
        a: &Word<L>,
        b: &Word<L>,
    ) -> impl Iterator<Item = (L::Wire, L::Wire)> {
        (0..a.bits.len().max(b.bits.len()) as u32)
            .map(move |index| (self.bit_of(a, index), self.bit_of(b, index)))
    }

    /// The low bits of `a + b`, or of `a - b`, and the carry, which then means `a >= b`.
    pub(super) fn ripple(&self, a: &Word<L>, b: &Word<L>, subtract: bool) -> (Bits<L>, L::Wire) {
        let (l, mut carry) = (&self.logic, self.bit(subtract));
        let bits = self.aligned(a, b).map(|(a, b)| {
            let sum;
            (sum, carry) = l.add([&a, &l.flip(&b, subtract), &carry]);
            sum
        });
        (bits.collect(), carry)
    }

    /// `options[first + index]` by a tree on the bits of the index; 0 if there is none.
    fn select_by(&self, index: &[L::Wire], first: i64, options: &[Word<L>]) -> Word<L> {
        let Some((top, rest)) = index.split_last().filter(|_| first < options.len() as i64) else {
            let option = usize::try_from(first).ok().and_then(|first| options.get(first));
            return option.cloned().unwrap_or(Word::ZERO);
        };
        let half =
            |high: bool| self.select_by(rest, first + (i64::from(high) << rest.len()), options);
        self.logic.known(top).map_or_else(|| self.select(top, &half(true), &half(false)), half)
    }

    /// [`select_by`](Self::select_by), after a hint that each bit of the index will decide much.
    pub(super) fn select_from(&self, index: &Word<L>, first: i64, options: &[Word<L>]) -> Word<L> {
        if options.iter().any(|option| !option.bits.is_empty()) {
            index.bits.iter().for_each(|bit| self.logic.prepare(bit));
        }
        self.select_by(&index.bits, first, options)
    }
}
