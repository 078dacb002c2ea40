//! Runs a [`MoveEncoding`] on the gates of a back end.

use std::cell::RefCell;

use super::{AxisMove, Code, Digits};
use crate::circuit::digits::Number;
use crate::circuit::logic::{Digit, Logic};
use crate::{Gates, MoveEncoding, Signal, width_of};

pub struct Custom {
    pub encoding: &'static dyn MoveEncoding,
    pub side: u32,
}

impl<L: Logic> Code<L> for Custom {
    fn encode(&self, l: &L, value: &Number<L>) -> Digits<L> {
        let g = Signals::new(l);
        let bits: Vec<_> = value.bits(l).iter().map(|bit| g.add_bit(bit)).collect();
        g.digits(&self.encoding.encode(&g, self.side, &bits))
    }

    fn decode(&self, l: &L, digits: &Digits<L>) -> Number<L> {
        let g = Signals::new(l);
        let mut bits = self.encoding.decode(&g, self.side, &g.add_all(digits));
        bits.resize(width_of(self.side - 1) as usize, g.bit(false));
        Number::from_bits(l, &bits.into_iter().map(|bit| g.wire(bit)).collect::<Vec<_>>())
    }

    fn step(&self, l: &L, digits: &Digits<L>, motion: &AxisMove<L>) -> Digits<L> {
        let g = Signals::new(l);
        let (moving, backward) = (g.add_bit(&motion.moving(l)), g.add_bit(motion.backward()));
        g.digits(&self.encoding.step(&g, self.side, &g.add_all(digits), moving, backward))
    }
}

/// The digits that the signals of one call stand for.
struct Signals<'a, L: Logic> {
    l: &'a L,
    digits: RefCell<Digits<L>>,
}

impl<'a, L: Logic> Signals<'a, L> {
    fn new(l: &'a L) -> Self {
        Self { l, digits: RefCell::default() }
    }

    fn add(&self, digit: Digit<L::Wire>) -> Signal {
        let mut digits = self.digits.borrow_mut();
        digits.push(digit);
        Signal(digits.len() - 1)
    }

    fn add_bit(&self, wire: &L::Wire) -> Signal {
        self.add(Digit::bit(wire))
    }

    fn add_all(&self, digits: &Digits<L>) -> Vec<Signal> {
        digits.iter().map(|digit| self.add(digit.clone())).collect()
    }

    fn digits(&self, signals: &[Signal]) -> Digits<L> {
        signals.iter().map(|signal| self.digits.borrow()[signal.0].clone()).collect()
    }

    fn wire(&self, signal: Signal) -> L::Wire {
        let digit = &self.digits.borrow()[signal.0];
        assert!(digit.radix == 2, "an encoding used a digit of radix {} as a bit", digit.radix);
        digit.wire().clone()
    }
}

impl<L: Logic> Gates for Signals<'_, L> {
    fn bit(&self, value: bool) -> Signal {
        self.add_bit(&self.l.constant(value))
    }

    fn not(&self, a: Signal) -> Signal {
        self.add_bit(&self.l.not(&self.wire(a)))
    }

    fn xor(&self, a: Signal, b: Signal) -> Signal {
        self.add_bit(&self.l.xor(&self.wire(a), &self.wire(b)))
    }

    fn and(&self, a: Signal, b: Signal) -> Signal {
        self.add_bit(&self.l.symmetric_and(&self.wire(a), &self.wire(b)))
    }

    fn choose(&self, condition: Signal, then: Signal, otherwise: Signal) -> Signal {
        self.add_bit(&self.l.mux(&self.wire(condition), &self.wire(then), &self.wire(otherwise)))
    }

    fn look_up(&self, inputs: &[Signal], radix: u8, f: &dyn Fn(&[u8]) -> u8) -> Signal {
        assert!((2..=8).contains(&radix), "a digit's radix is from 2 to 8, not {radix}");
        let checked = |values: &[u8]| {
            let value = f(values);
            assert!(value < radix, "a look-up of radix {radix} gives {value} for {values:?}");
            value
        };
        self.add(self.l.lookup(&self.digits(inputs).iter().collect::<Vec<_>>(), radix, checked))
    }
}
