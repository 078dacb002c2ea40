//! The bytes of a round. Every part starts with the round's number, and its length is known
//! beforehand to all, so nothing that a player sends says how much to read or to allocate.
//!
//! The protocols number the members by *rank*, from 0 in the order of their seats. Only this
//! module turns ranks into seats.

use bytemuck::Pod;

use crate::{Error, Fault, Post, SeatSet};

/// Something for each other member, by rank; `None` at one's own.
pub type Peers<T> = Vec<Option<T>>;

/// The `expected` bytes that follow the number of `round`. A part with nothing to say may be empty.
pub fn body(part: &[u8], round: u64, expected: usize) -> Result<&[u8], Fault> {
    match part.split_first_chunk() {
        None if part.is_empty() && expected == 0 => Ok(part),
        None => Err(Fault::Missing),
        Some((number, _)) if u64::from_le_bytes(*number) != round => Err(Fault::WrongRound),
        Some((_, body)) if body.len() == expected => Ok(body),
        Some((_, body)) => Err(Fault::WrongSize { expected, found: body.len() }),
    }
}

/// One part of each member's post in a round.
pub struct Inbox<'a> {
    pub round: u64,
    /// Each member's seat and part.
    parts: Vec<(usize, Option<&'a [u8]>)>,
}

impl<'a> Inbox<'a> {
    pub fn new(round: u64, members: SeatSet, part: impl Fn(usize) -> Option<&'a [u8]>) -> Self {
        Self { round, parts: members.iter().map(|seat| (seat, part(seat))).collect() }
    }

    pub fn members(&self) -> usize {
        self.parts.len()
    }

    pub fn blame(&self, rank: usize, fault: Fault) -> Error {
        Error::Player { seat: self.parts[rank].0, round: self.round, fault }
    }

    /// The `expected` bytes from the member of this rank.
    pub fn bytes(&self, rank: usize, expected: usize) -> Result<&'a [u8], Error> {
        let part = self.parts[rank].1.ok_or(Fault::Missing);
        part.and_then(|part| body(part, self.round, expected))
            .map_err(|fault| self.blame(rank, fault))
    }

    /// The bytes from every member, given how many each rank owes.
    pub fn all(&self, expected: impl Fn(usize) -> usize) -> Result<Vec<&'a [u8]>, Error> {
        (0..self.members()).map(|rank| self.bytes(rank, expected(rank))).collect()
    }
}

// Words are sent as they lie in memory.
const _: () = assert!(cfg!(target_endian = "little"), "the protocol is little-endian");

pub fn words<T: Pod>(bytes: &[u8]) -> impl Iterator<Item = T> {
    bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned)
}

/// Takes the next `len` bytes of a part whose whole length has been checked.
pub fn take<'a>(part: &mut &'a [u8], len: usize) -> &'a [u8] {
    part.split_off(..len).expect("the part's length was checked")
}

/// A post in the making.
pub struct Outbox {
    round: u64,
    seats: Vec<usize>,
    pub post: Post,
}

impl Outbox {
    pub fn new(round: u64, members: SeatSet) -> Self {
        let private = vec![Default::default(); members.iter().last().map_or(0, |last| last + 1)];
        let post = Post { public: round.to_le_bytes().to_vec(), private, summand: Vec::new() };
        Self { round, seats: members.iter().collect(), post }
    }

    pub fn round(&self) -> u64 {
        self.round
    }

    /// Appends to the public part.
    pub fn announce<T: Pod>(&mut self, words: &[T]) {
        self.post.public.extend_from_slice(bytemuck::cast_slice(words));
    }

    /// Appends to the part for the member of this rank.
    pub fn tell<T: Pod>(&mut self, rank: usize, words: &[T]) {
        let part = &mut self.post.private[self.seats[rank]];
        if part.is_empty() && !words.is_empty() {
            part.extend(self.round.to_le_bytes());
        }
        part.extend_from_slice(bytemuck::cast_slice(words));
    }
}
