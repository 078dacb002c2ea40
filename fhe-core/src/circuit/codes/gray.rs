//! The reflected Gray code, with its parity kept as an extra lowest bit.

use super::{AxisMove, Code, Digits, to_bits, to_digits};
use crate::circuit::{Logic, Number};

pub struct Gray;

impl<L: Logic> Code<L> for Gray {
    fn encode(&self, l: &L, value: &Number<L>) -> Digits<L> {
        let padded = [vec![l.constant(false)], value.bits(l), vec![l.constant(false)]].concat();
        to_digits::<L>(padded.windows(2).map(|pair| l.xor(&pair[0], &pair[1])))
    }

    fn decode(&self, l: &L, digits: &Digits<L>) -> Number<L> {
        let mut below = l.constant(false);
        let bits = digits[..digits.len() - 1].iter().map(|digit| {
            below = l.xor(&below, digit.wire());
            below.clone()
        });
        Number::from_bits(l, &bits.collect::<Vec<_>>())
    }

    /// Forwards from an even value, or backwards from an odd one, the lowest bit flips.
    /// Otherwise it is the bit above the lowest 1.
    fn step(&self, l: &L, digits: &Digits<L>, motion: &AxisMove<L>) -> Digits<L> {
        let (bits, moving) = (to_bits::<L>(digits), motion.moving(l));
        let mut searching = l.and(&moving, &l.xor(&bits[0], motion.backward()));
        let mut flips = vec![moving.clone(), l.xor(&moving, &searching)];
        for bit in &bits[1..] {
            flips.push(l.and(&searching, bit));
            searching = l.and(&searching, &l.not(bit));
        }
        to_digits::<L>(bits.iter().zip(&flips).map(|(bit, flip)| l.xor(bit, flip)))
    }
}
