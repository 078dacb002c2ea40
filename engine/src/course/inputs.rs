//! Inputs on their way in: secret ones under one-time pads, public ones as they are.

use keygen::SeatSet;
use rand::Rng;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::Reply;
use crate::{Ask, Input};

/// The one-time pad for a seat's next secret input. Only that seat's player ever holds it.
#[derive(Clone, Serialize, Deserialize, ZeroizeOnDrop)]
pub(crate) struct Pad(pub(super) Vec<bool>);

/// A round in which seats give inputs.
pub(crate) struct InputRound {
    /// The turn that the inputs are for.
    pub turn: u32,
    pub asks: Vec<Option<Ask>>,
    /// If this many words are being shuffled. The players' programs then answer by themselves.
    pub shuffle: Option<usize>,
    pub(super) pads: Vec<Option<Pad>>,
}

/// What the seats sent in a round of inputs. All of it is public.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sent {
    /// By seat; `None` for a seat that gave no input.
    pub bytes: Vec<Option<Vec<u8>>>,
    /// The seats that are in the match from now on.
    pub present: SeatSet,
}

impl InputRound {
    /// The seats that are asked.
    pub fn asked(&self) -> SeatSet {
        (0..self.asks.len()).filter(|&seat| self.asks[seat].is_some()).collect()
    }

    /// The bytes that `seat` sends for `input`, or `None` if it was asked for something else.
    /// Without the pad, those of a secret input are uniform.
    pub fn hide(&self, seat: usize, input: &Input) -> Option<Vec<u8>> {
        let no_pad = Pad(vec![false; input.bits.len()]);
        let Pad(pad) = match self.asks[seat].filter(|&ask| ask == input.answers)? {
            Ask::Secret(_) => self.pads[seat].as_ref()?,
            Ask::Public(_) => &no_pad,
        };
        let mut bytes = vec![0; pad.len().div_ceil(8)];
        for (place, (bit, pad)) in input.bits.iter().zip(pad).enumerate() {
            bytes[place / 8] |= u8::from(bit ^ pad) << (place % 8);
        }
        Some(bytes)
    }

    /// Whether `bytes` are just the bits that `seat` was asked for, filled up with zeros.
    pub fn fits(&self, seat: usize, bytes: &[u8]) -> bool {
        self.asks[seat].map(Ask::width).is_some_and(|width| {
            bytes.len() == width.div_ceil(8) && (width..8 * bytes.len()).all(|at| !bit(bytes, at))
        })
    }

    /// The reply for what was sent; `None` ends the match. Bytes that do not fit count as no input.
    pub fn answer(&self, sent: Option<&Sent>) -> Reply {
        let Some(Sent { bytes, present }) = sent else { return Reply::None };
        let fitting = |(seat, bytes): (usize, &Option<Vec<u8>>)| {
            bytes.clone().filter(|bytes| self.fits(seat, bytes))
        };
        Reply::Inputs(Sent {
            bytes: bytes.iter().enumerate().map(fitting).collect(),
            present: *present,
        })
    }

    /// The bytes that `seat` sends for its part of a shuffle.
    pub fn hide_permutation(&self, seat: usize, rng: &mut impl Rng) -> Option<Vec<u8>> {
        let bits = uniform_switches(self.shuffle?, rng);
        self.hide(seat, &Input { answers: Ask::Secret(bits.len() as u32), bits })
    }
}

/// Bit `place` of `bytes`, counted from the lowest bit of the first.
pub(super) fn bit(bytes: &[u8], place: usize) -> bool {
    bytes[place / 8] >> (place % 8) & 1 == 1
}

/// The switches that apply a uniform permutation to `len` words.
pub(super) fn uniform_switches(len: usize, rng: &mut impl Rng) -> Zeroizing<Vec<bool>> {
    let mut permutation = Zeroizing::new((0..len).collect::<Vec<_>>());
    permutation.shuffle(rng);
    fhe_core::switch_settings(&permutation).into()
}
