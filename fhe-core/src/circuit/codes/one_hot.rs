//! One bit for each value. A move has no carry, so its depth is constant.

use super::{AxisMove, Code, Digits, to_bits, to_digits};
use crate::circuit::{Logic, Number};
use crate::width_of;

pub struct OneHot {
    pub side: u32,
}

impl<L: Logic> Code<L> for OneHot {
    fn encode(&self, l: &L, value: &Number<L>) -> Digits<L> {
        to_digits::<L>((0..self.side).map(|candidate| value.is(l, candidate)))
    }

    fn decode(&self, l: &L, digits: &Digits<L>) -> Number<L> {
        let with_bit = |position: u32| {
            digits.iter().zip(0u32..).filter(move |(_, value)| value >> position & 1 == 1)
        };
        let bits = (0..width_of(self.side - 1))
            .map(|position| l.one_of(with_bit(position).map(|(digit, _)| digit.wire().clone())));
        Number::from_bits(l, &bits.collect::<Vec<_>>())
    }

    fn step(&self, l: &L, digits: &Digits<L>, motion: &AxisMove<L>) -> Digits<L> {
        let padded =
            [vec![l.constant(false)], to_bits::<L>(digits), vec![l.constant(false)]].concat();
        to_digits::<L>(padded.windows(3).map(|near| motion.choose(l, &near[2], &near[0], &near[1])))
    }
}
