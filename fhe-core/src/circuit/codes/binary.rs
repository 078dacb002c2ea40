//! Plain binary, moved by an adder or by a chain of toggles.

use super::{AxisMove, Code, Digits, to_bits, to_digits};
use crate::circuit::{Digit, Logic, Number};

/// Adds -1, 0 or 1 in two's complement.
pub struct Adder {
    pub width: u32,
}

impl<L: Logic> Code<L> for Adder {
    fn encode(&self, _: &L, value: &Number<L>) -> Digits<L> {
        value.0.clone()
    }

    fn decode(&self, _: &L, digits: &Digits<L>) -> Number<L> {
        Number(digits.clone())
    }

    fn step(&self, l: &L, digits: &Digits<L>, motion: &AxisMove<L>) -> Digits<L> {
        let inputs = [&Digit::bit(&motion.moving(l)), &Digit::bit(motion.backward())];
        let delta = Number::from_fn(l, &inputs, self.width, |bits| {
            u32::from(bits[0]) * if bits[1] == 1 { u32::MAX } else { 1 }
        });
        Number(digits.clone()).add(l, &delta, false, self.width).0
    }
}

/// A counter: a bit toggles when all below it are 1 going up, or 0 going down.
pub struct UpDown;

impl<L: Logic> Code<L> for UpDown {
    fn encode(&self, l: &L, value: &Number<L>) -> Digits<L> {
        to_digits::<L>(value.bits(l))
    }

    fn decode(&self, l: &L, digits: &Digits<L>) -> Number<L> {
        Number::from_bits(l, &to_bits::<L>(digits))
    }

    fn step(&self, l: &L, digits: &Digits<L>, motion: &AxisMove<L>) -> Digits<L> {
        let (backward, mut toggle) = (Digit::bit(motion.backward()), motion.moving(l));
        to_digits::<L>(digits.iter().map(|digit| {
            let next = l.xor(digit.wire(), &toggle);
            toggle = l.test(&[digit, &backward, &Digit::bit(&toggle)], |bits| {
                bits[2] == 1 && bits[0] != bits[1]
            });
            next
        }))
    }
}
