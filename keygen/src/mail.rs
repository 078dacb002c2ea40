//! The bytes of a round. Every part starts with the round's number, and its length is known
//! beforehand to all, so nothing that a player sends says how much to read or to allocate.

use bytemuck::Pod;

use crate::{Error, Fault, Post};

/// One part of each seat's message in a round.
pub struct Inbox<'a> {
    pub round: u64,
    pub parts: Vec<Option<&'a [u8]>>,
}

impl<'a> Inbox<'a> {
    pub fn blame(&self, seat: usize, fault: Fault) -> Error {
        Error::Player { seat, round: self.round, fault }
    }

    /// The `expected` bytes from `seat`.
    pub fn bytes(&self, seat: usize, expected: usize) -> Result<&'a [u8], Error> {
        let part = self.parts.get(seat).copied().flatten().and_then(<[u8]>::split_first_chunk);
        let fault = match part {
            None => Fault::Missing,
            Some((round, _)) if u64::from_le_bytes(*round) != self.round => Fault::WrongRound,
            Some((_, body)) if body.len() != expected => {
                Fault::WrongSize { expected, found: body.len() }
            }
            Some((_, body)) => return Ok(body),
        };
        Err(self.blame(seat, fault))
    }

    /// The `count` words from `seat`.
    pub fn words<T: Pod>(
        &self,
        seat: usize,
        count: usize,
    ) -> Result<impl Iterator<Item = T> + use<'a, T>, Error> {
        Ok(words(self.bytes(seat, count * size_of::<T>())?))
    }
}

pub fn words<T: Pod>(bytes: &[u8]) -> impl Iterator<Item = T> {
    bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned)
}

/// A post in the making.
pub struct Outbox {
    round: u64,
    pub post: Post,
}

impl Outbox {
    pub fn new(round: u64, players: usize) -> Self {
        Self {
            round,
            post: Post {
                public: round.to_le_bytes().to_vec(),
                private: vec![Default::default(); players],
            },
        }
    }

    pub fn round(&self) -> u64 {
        self.round
    }

    /// Appends to the public part.
    pub fn announce<T: Pod>(&mut self, words: &[T]) {
        self.post.public.extend_from_slice(bytemuck::cast_slice(words));
    }

    /// Appends to the part for `seat`.
    pub fn tell<T: Pod>(&mut self, seat: usize, words: &[T]) {
        let part = &mut self.post.private[seat];
        if part.is_empty() {
            part.extend(self.round.to_le_bytes());
        }
        part.extend_from_slice(bytemuck::cast_slice(words));
    }
}
