//! The shape of a grid, and what its words are worth.

use std::ops::Range;

/// A letter's number in the alphabet of a word list, from 1. An empty cell holds [`BLANK`].
pub type Letter = u32;
pub const BLANK: Letter = 0;
pub const LETTER_BITS: u32 = 5;

pub const SIDE: usize = 5;
pub const CELLS: usize = SIDE * SIDE;
/// The letters in reading order.
pub type Grid = [Letter; CELLS];

/// The lengths of words with their points, the least first.
pub const POINTS: [(usize, u32); 3] = [(3, 3), (4, 4), (5, 10)];

/// The cells of each row and each column.
pub fn lines() -> impl Iterator<Item = [usize; SIDE]> {
    let line = |first, stride| std::array::from_fn(|along| first + along * stride);
    (0..SIDE).flat_map(move |index| [line(index * SIDE, 1), line(index, SIDE)])
}

/// Where in a line a word can lie, with its points, the least first.
pub fn spans() -> impl Iterator<Item = (Range<usize>, u32)> {
    let starts = |(length, points)| (0..=SIDE - length).map(move |at| (at..at + length, points));
    POINTS.into_iter().flat_map(starts)
}

/// Letters side by side in one number, the first highest.
pub fn spell(letters: impl IntoIterator<Item = Letter>) -> u32 {
    letters.into_iter().fold(0, |before, letter| before << LETTER_BITS | letter)
}
