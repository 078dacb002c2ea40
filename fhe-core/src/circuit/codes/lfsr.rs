//! The states of a linear feedback shift register. A move has no carry; reading the value back
//! is a discrete logarithm, by table.

use super::{AxisMove, Code, Digits, to_bits, to_digits};
use crate::circuit::{Logic, Number};
use crate::public::Diagram;
use crate::width_of;

pub struct Lfsr {
    /// The bits that are fed back, the top one among them.
    taps: u32,
    width: u32,
    value_width: u32,
    state_of_value: Diagram,
    value_of_state: Diagram,
}

impl Lfsr {
    /// The register with the fewest taps whose first `side` states differ. Zero is no state.
    pub fn new(side: u32) -> Self {
        let (width, value_width) = (width_of(side), width_of(side - 1));
        let run = |taps: u32| {
            std::iter::successors(Some(1u32), move |state| {
                Some((state << 1 | (state & taps).count_ones() & 1) % (1 << width))
            })
        };
        let long_enough =
            |&taps: &u32| run(taps).take(side as usize).skip(1).all(|state| state != 1);
        let taps =
            (1 << (width - 1)..1 << width).filter(long_enough).min_by_key(|taps| taps.count_ones());
        let taps = taps.expect("every width has a register of full period");
        let states: Vec<(u32, u32)> = (0..side).zip(run(taps)).collect();
        let mut values: Vec<_> = states.iter().map(|&(value, state)| (state, value)).collect();
        values.sort_unstable();
        Self {
            taps,
            width,
            value_width,
            state_of_value: Diagram::new(value_width, &states, None),
            value_of_state: Diagram::new(width, &values, None),
        }
    }

    fn feedback<L: Logic>(&self, l: &L, bits: &[L::Wire]) -> L::Wire {
        let tapped = bits.iter().enumerate().filter(|(position, _)| self.taps >> position & 1 == 1);
        tapped.fold(l.constant(false), |sum, (_, bit)| l.xor(&sum, bit))
    }
}

impl<L: Logic> Code<L> for Lfsr {
    fn encode(&self, l: &L, value: &Number<L>) -> Digits<L> {
        to_digits::<L>(l.decide(&self.state_of_value, &value.bits(l), self.width))
    }

    fn decode(&self, l: &L, digits: &Digits<L>) -> Number<L> {
        Number::from_bits(
            l,
            &l.decide(&self.value_of_state, &to_bits::<L>(digits), self.value_width),
        )
    }

    fn step(&self, l: &L, digits: &Digits<L>, motion: &AxisMove<L>) -> Digits<L> {
        let bits = to_bits::<L>(digits);
        // The bit that left on top is whatever makes the feedback equal the bit that came in.
        let left = l.xor(&bits[0], &self.feedback(l, &bits[1..]));
        let padded = [vec![self.feedback(l, &bits)], bits, vec![left]].concat();
        to_digits::<L>(padded.windows(3).map(|near| motion.choose(l, &near[2], &near[0], &near[1])))
    }
}
