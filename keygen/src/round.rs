//! The one shape that every protocol here has: rounds in lock step.
//!
//! In a round each seat sends one [`Post`], and then gets one [`Letter`] from every seat,
//! itself included. Whoever carries them must keep private parts private and all parts authentic.

use serde::{Deserialize, Serialize};

use crate::SeatSet;

/// Who learns the result of an opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Audience {
    /// Everybody, the host included.
    All,
    /// This seat alone.
    Seat(usize),
    /// Each of these seats, but not the host. It costs no more tables than one seat does.
    Seats(SeatSet),
}

impl Audience {
    /// Whether `seat` learns the result.
    pub fn includes(self, seat: usize) -> bool {
        match self {
            Self::All => true,
            Self::Seat(only) => only == seat,
            Self::Seats(seats) => seats.contains(seat),
        }
    }
}

/// What one seat sends in a round.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Post {
    /// For everybody, the host included.
    #[serde(with = "serde_bytes")]
    pub public: Vec<u8>,
    /// For each seat alone, by seat number. Missing entries are empty.
    pub private: Vec<serde_bytes::ByteBuf>,
    /// For the host, which passes on only the [sum](crate::add_summands) of all members' summands.
    #[serde(with = "serde_bytes")]
    pub summand: Vec<u8>,
}

impl Post {
    /// The part of the post that `seat` may read.
    pub fn letter(&self, seat: usize) -> Letter<'_> {
        Letter { public: &self.public, private: self.private.get(seat).map_or(&[], |bytes| bytes) }
    }

    /// How many bytes the sender uploads.
    pub fn size(&self) -> usize {
        let private: usize = self.private.iter().map(|bytes| bytes.len()).sum();
        self.public.len() + private + self.summand.len()
    }
}

/// What one seat gets from one seat in a round.
#[derive(Clone, Copy, Default)]
pub struct Letter<'a> {
    /// The part that everybody gets.
    pub public: &'a [u8],
    /// The part for this seat alone.
    pub private: &'a [u8],
}
