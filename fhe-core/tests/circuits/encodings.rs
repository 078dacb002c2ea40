//! Encodings that are defined outside the crate.

use fhe_core::*;

use crate::{open, programs};

/// Digits in base 3, lowest first. With `borrows` clear, it cannot step down across a digit.
struct Ternary {
    borrows: bool,
}

fn number(digits: &[u8], radix: u32) -> u32 {
    digits.iter().rfold(0, |high, &digit| high * radix + u32::from(digit))
}

impl MoveEncoding for Ternary {
    fn name(&self) -> &'static str {
        "ternary"
    }

    fn encode(&self, g: &dyn Gates, side: u32, bits: &[Signal]) -> Vec<Signal> {
        let digit =
            |power| g.look_up(bits, 3, &|bits| (number(bits, 2) / 3u32.pow(power) % 3) as u8);
        (0..=(side - 1).ilog(3)).map(digit).collect()
    }

    fn decode(&self, g: &dyn Gates, side: u32, code: &[Signal]) -> Vec<Signal> {
        let bit = |index| g.look_up(code, 2, &|digits| (number(digits, 3) >> index & 1) as u8);
        (0..width_of(side - 1)).map(bit).collect()
    }

    fn step(
        &self,
        g: &dyn Gates,
        _: u32,
        code: &[Signal],
        moving: Signal,
        backward: Signal,
    ) -> Vec<Signal> {
        let mut carry = moving;
        let next = |&digit: &Signal| {
            let next = g.look_up(&[digit, carry, backward], 3, &|v| (v[0] + v[1] * (1 + v[2])) % 3);
            let wraps = |v: &[u8]| u8::from(v == [2, 0] || (self.borrows && v == [0, 1]));
            carry = g.and(carry, g.look_up(&[digit, backward], 2, &wraps));
            next
        };
        code.iter().map(next).collect()
    }
}

const TERNARY: Encoding = Encoding::Custom(&Ternary { borrows: true });
const SIZE: Size = Size::new(10, 3);

#[test]
fn the_check_passes_right_encodings_and_shows_a_wrong_move() {
    for &encoding in BackendName::Clear.encodings().iter().chain([&TERNARY]) {
        assert_eq!(check_encoding(encoding, SIZE), Ok(()), "{encoding}");
    }
    let wrong = check_encoding(Encoding::Custom(&Ternary { borrows: false }), SIZE).unwrap_err();
    assert_eq!((wrong.expected, wrong.found), (Cell::new(2, 0), [5, 0]));
}

#[test]
fn an_outside_encoding_plays_on_every_back_end() {
    let expected = programs::places(&Clear(SIZE), SIZE, 0, 60, <[u32]>::to_vec);
    for backend in BackendName::ENCRYPTED {
        assert!(backend.supports(TERNARY));
        let board = Board { encoding: TERNARY, ..Board::new(SIZE, backend) };
        let found =
            rehearse!(backend, board, |b| programs::places(b, SIZE, 0, 60, |words| open(b, words)));
        assert_eq!(found, expected, "{backend}");
    }
}
