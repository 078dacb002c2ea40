//! What the rules ask of the seats, and what they get.

use std::fmt;

use fhe_core::Backend;
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

/// The kind and the number of bits that a seat is asked for.
///
/// A player's program can send any bits, so the rules must give every value a meaning, if only
/// "illegal, try again".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ask {
    /// Bits that stay encrypted, any number of them. They are sent under a one-time pad.
    Secret(u32),
    /// At most 32 bits that everybody sees, the host included. A player who conspires with the
    /// host can see them before it sends its own, so simultaneous choices must be secret.
    Public(u32),
}

impl Ask {
    /// The number of bits.
    pub fn width(self) -> usize {
        let (Self::Secret(width) | Self::Public(width)) = self;
        width as usize
    }
}

/// An action as bits, the lowest first.
#[derive(Clone, PartialEq, Eq)]
pub struct Input {
    pub(crate) answers: Ask,
    pub(crate) bits: Zeroizing<Vec<bool>>,
}

impl Input {
    /// An answer to [`Ask::Secret`]: each `(value, width)` after the one before.
    ///
    /// # Panics
    /// If a value does not fit its width.
    pub fn secret(fields: impl IntoIterator<Item = (u32, u32)>) -> Self {
        let bits: Vec<_> =
            fields.into_iter().flat_map(|(value, width)| bits(value, width)).collect();
        Self { answers: Ask::Secret(bits.len() as u32), bits: bits.into() }
    }

    /// An answer to [`Ask::Public`].
    ///
    /// # Panics
    /// If the value does not fit its width.
    pub fn public(value: u32, width: u32) -> Self {
        Self { answers: Ask::Public(width), bits: bits(value, width).collect::<Vec<_>>().into() }
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Input({:?})", self.answers)
    }
}

fn bits(value: u32, width: u32) -> impl Iterator<Item = bool> {
    assert!(value.unbounded_shr(width) == 0, "an input's value must fit its width of {width} bits");
    (0..width).map(move |place| value.unbounded_shr(place) & 1 == 1)
}

pub(crate) enum Given<B: Backend> {
    Secret(Vec<B::Bit>),
    Public(u32),
}

/// The inputs of a turn. A seat has none if it was not asked, was late, or has gone.
pub struct Inputs<B: Backend>(pub(crate) Vec<Option<Given<B>>>);

impl<B: Backend> Inputs<B> {
    /// The bits that `seat` gave for [`Ask::Secret`].
    ///
    /// # Panics
    /// If its input is public.
    pub fn secret(&self, seat: usize) -> Option<&[B::Bit]> {
        self.0[seat].as_ref().map(|given| match given {
            Given::Secret(bits) => &bits[..],
            Given::Public(_) => panic!("seat {seat} was asked for a public input"),
        })
    }

    /// The number that `seat` gave for [`Ask::Public`].
    ///
    /// # Panics
    /// If its input is secret.
    pub fn public(&self, seat: usize) -> Option<u32> {
        self.0[seat].as_ref().map(|given| match given {
            Given::Public(value) => *value,
            Given::Secret(_) => panic!("seat {seat} was asked for a secret input"),
        })
    }
}
