//! Remainders by coprime moduli. A move adds to each remainder on its own.

use super::{AxisMove, Code, Digits};
use crate::circuit::{Logic, Number};
use crate::width_of;

pub struct Residue {
    moduli: &'static [u8],
    width: u32,
}

impl Residue {
    /// One modulus is 8, whose remainder is already the low three bits of the value. With two
    /// moduli the rest of it depends only on the difference of the remainders.
    const SYSTEMS: [&[u8]; 6] = [&[8], &[8, 3], &[8, 5], &[8, 7], &[8, 9], &[8, 7, 5]];

    pub fn new(side: u32) -> Self {
        let covers = |moduli: &&[u8]| {
            moduli.iter().map(|&modulus| u32::from(modulus)).product::<u32>() >= side
        };
        Self {
            moduli: Self::SYSTEMS
                .into_iter()
                .find(covers)
                .expect("the last system covers every side"),
            width: width_of(side - 1),
        }
    }

    fn value(&self, remainders: &[u8]) -> u32 {
        let fits = |value: &u32| {
            self.moduli
                .iter()
                .zip(remainders)
                .all(|(&modulus, &remainder)| value % u32::from(modulus) == u32::from(remainder))
        };
        (remainders[0].into()..).step_by(8).find(fits).expect("the moduli are coprime")
    }
}

impl<L: Logic> Code<L> for Residue {
    fn encode(&self, l: &L, value: &Number<L>) -> Digits<L> {
        let digits: Vec<_> = value.0.iter().collect();
        self.moduli
            .iter()
            .map(|&modulus| {
                l.lookup(&digits, modulus, |digits| {
                    (Number::<L>::value(digits) % u32::from(modulus)) as u8
                })
            })
            .collect()
    }

    fn decode(&self, l: &L, digits: &Digits<L>) -> Number<L> {
        Number::from_fn(l, &digits.iter().collect::<Vec<_>>(), self.width, |remainders| {
            self.value(remainders)
        })
    }

    fn step(&self, l: &L, digits: &Digits<L>, motion: &AxisMove<L>) -> Digits<L> {
        let change = motion.digit(l, 3, |change| (change + 1) as u8);
        digits
            .iter()
            .map(|digit| {
                l.lookup(&[digit, &change], digit.radix, |values| {
                    (values[0] + values[1] + digit.radix - 1) % digit.radix
                })
            })
            .collect()
    }
}
