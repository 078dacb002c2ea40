//! The one shape that every protocol here has: rounds in lock step.
//!
//! In a round each seat sends one [`Post`], and then gets one [`Letter`] from every seat,
//! itself included. Whoever carries them must keep private parts private and all parts authentic.

use serde::{Deserialize, Serialize};

/// Who learns the result of an opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Everybody, the host included.
    All,
    /// This seat alone.
    Seat(usize),
}

/// What one seat sends in a round.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Post {
    /// For everybody, the host included.
    #[serde(with = "serde_bytes")]
    pub public: Vec<u8>,
    /// For each seat alone, by seat number. Missing entries are empty.
    pub private: Vec<serde_bytes::ByteBuf>,
}

impl Post {
    /// The part of the post that `seat` may read.
    pub fn letter(&self, seat: usize) -> Letter<'_> {
        Letter { public: &self.public, private: self.private.get(seat).map_or(&[], |bytes| bytes) }
    }

    /// How many bytes the sender uploads.
    pub fn size(&self) -> usize {
        self.public.len() + self.private.iter().map(|bytes| bytes.len()).sum::<usize>()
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
