//! Sets of seats.

use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};

use serde::{Deserialize, Serialize};

/// A set of seat numbers. It iterates in rising order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SeatSet(u32);

impl SeatSet {
    /// No seat.
    pub const EMPTY: Self = Self(0);
    /// Every seat's number is below this.
    pub const CAPACITY: usize = u32::BITS as usize;

    /// The seats `0..count`. Panics if there are more than [`CAPACITY`](Self::CAPACITY).
    pub fn first(count: usize) -> Self {
        (0..count).collect()
    }

    /// One seat. Panics unless it is below [`CAPACITY`](Self::CAPACITY).
    pub fn single(seat: usize) -> Self {
        assert!(seat < Self::CAPACITY, "seat {seat} is not below {}", Self::CAPACITY);
        Self(1 << seat)
    }

    /// This set and `seat`. Panics as [`single`](Self::single) does.
    #[must_use]
    pub fn with(self, seat: usize) -> Self {
        self | Self::single(seat)
    }

    /// This set less `seat`.
    #[must_use]
    pub fn without(self, seat: usize) -> Self {
        self.iter().filter(|&other| other != seat).collect()
    }

    /// Whether `seat` is in the set.
    pub fn contains(self, seat: usize) -> bool {
        seat < Self::CAPACITY && self.0 >> seat & 1 == 1
    }

    /// How many seats the set has.
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether it has none.
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// Whether every seat of this set is in `other`.
    pub fn is_subset(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    /// How many seats of the set lie below `seat`, if that is one of them.
    pub fn rank(self, seat: usize) -> Option<usize> {
        self.iter().position(|member| member == seat)
    }

    /// The seats, in rising order.
    pub fn iter(self) -> Seats {
        Seats(self.0)
    }

    /// The set as a number: bit `s` stands for seat `s`.
    pub fn bits(self) -> u32 {
        self.0
    }
}

/// The seats of a [`SeatSet`], in rising order.
#[derive(Clone, Debug)]
pub struct Seats(u32);

impl Iterator for Seats {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let seat = self.0.trailing_zeros() as usize;
        self.0 &= self.0.checked_sub(1)?;
        Some(seat)
    }
}

impl IntoIterator for SeatSet {
    type Item = usize;
    type IntoIter = Seats;

    fn into_iter(self) -> Seats {
        self.iter()
    }
}

impl FromIterator<usize> for SeatSet {
    fn from_iter<I: IntoIterator<Item = usize>>(seats: I) -> Self {
        seats.into_iter().fold(Self::EMPTY, Self::with)
    }
}

impl BitOr for SeatSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for SeatSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for SeatSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl fmt::Debug for SeatSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}
