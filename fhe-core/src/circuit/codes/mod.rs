//! Ways to write one coordinate, each written once for every back end.
//!
//! `exponent` is not among them: `cmux` keeps it as a binary base and a log of moves.

mod binary;
mod custom;
mod gray;
mod lfsr;
mod one_hot;
mod residue;

use crate::circuit::{Digit, Logic, Number};
use crate::{Direction, Encoding, width_of};

/// A coordinate in some code.
pub type Digits<L> = Vec<Digit<<L as Logic>::Wire>>;

/// A code for the values `0..side`. A step out of that range may give anything.
pub trait Code<L: Logic>: Send + Sync {
    fn encode(&self, l: &L, value: &Number<L>) -> Digits<L>;
    fn decode(&self, l: &L, digits: &Digits<L>) -> Number<L>;
    fn step(&self, l: &L, digits: &Digits<L>, motion: &AxisMove<L>) -> Digits<L>;
}

pub fn code<L: Logic>(encoding: Encoding, side: u32) -> Box<dyn Code<L>> {
    let width = width_of(side - 1);
    match encoding {
        Encoding::Binary | Encoding::Exponent => Box::new(binary::Adder { width }),
        Encoding::UpDown => Box::new(binary::UpDown),
        Encoding::Gray => Box::new(gray::Gray),
        Encoding::OneHot => Box::new(one_hot::OneHot { side }),
        Encoding::Lfsr => Box::new(lfsr::Lfsr::new(side)),
        Encoding::Residue => Box::new(residue::Residue::new(side)),
        Encoding::Custom(encoding) => Box::new(custom::Custom { encoding, side }),
    }
}

/// What a move does to one axis, in whichever form a code asks for.
pub struct AxisMove<'a, L: Logic> {
    pub heading: &'a [L::Wire; 2],
    pub go: &'a L::Wire,
    pub vertical: bool,
}

impl<L: Logic> AxisMove<'_, L> {
    /// `f` of the change, which is -1, 0 or 1.
    fn digit(&self, l: &L, radix: u8, f: impl Fn(i32) -> u8) -> Digit<L::Wire> {
        let [low, high, go] = [&self.heading[0], &self.heading[1], self.go].map(Digit::bit);
        l.lookup(&[&low, &high, &go], radix, |bits| {
            let offset = Direction::from_code([bits[0] == 1, bits[1] == 1]).offset();
            f(i32::from(bits[2]) * offset[usize::from(self.vertical)])
        })
    }

    /// Whether the coordinate changes.
    fn moving(&self, l: &L) -> L::Wire {
        self.digit(l, 2, |change| (change != 0).into()).wire().clone()
    }

    /// Whether it shrinks, if it changes.
    fn backward(&self) -> &L::Wire {
        &self.heading[1]
    }

    /// `if_backward`, `if_forward` or `if_still`, as the case is.
    fn choose(
        &self,
        l: &L,
        if_backward: &L::Wire,
        if_forward: &L::Wire,
        if_still: &L::Wire,
    ) -> L::Wire {
        l.mux(&self.moving(l), &l.mux(self.backward(), if_backward, if_forward), if_still)
    }
}

fn to_digits<L: Logic>(bits: impl IntoIterator<Item = L::Wire>) -> Digits<L> {
    bits.into_iter().map(|bit| Digit::bit(&bit)).collect()
}

fn to_bits<L: Logic>(digits: &Digits<L>) -> Vec<L::Wire> {
    digits.iter().map(|digit| digit.wire().clone()).collect()
}
