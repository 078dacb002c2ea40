//! Filling and scoring a grid, on any back end.

use std::collections::BTreeMap;

use fhe_core::{Backend, Table};

use super::grid::{CELLS, LETTER_BITS, Letter, SIDE, lines, spans, spell};
use super::list::WordList;

/// A word list as public tables, one for each length of word.
///
/// A table maps all but the last letter to a mask of the letters that complete a word. Thus no
/// index is wider than 20 bits, which bounds the cost of a look-up however long the list is.
pub struct Lexicon([Table; SIDE]);

impl Lexicon {
    pub fn new(list: &WordList) -> Self {
        let mut endings: [BTreeMap<u32, u32>; SIDE] = Default::default();
        for (last, stem) in list.words().filter_map(<[Letter]>::split_last) {
            *endings[stem.len()].entry(spell(stem.iter().copied())).or_default() |= 1 << last;
        }
        Self(endings.map(Table::new))
    }

    fn contains<B: Backend>(&self, b: &B, word: &[&B::Word]) -> B::Bit {
        let (last, stem) = word.split_last().expect("no span is empty");
        let index = b.join(stem.iter().rev().map(|&letter| (letter, LETTER_BITS)));
        let mask = b.look_up(&self.0[stem.len()], &index);
        let completes: Vec<_> = (1..u32::BITS).map(|bit| b.pack([b.bit_of(&mask, bit)])).collect();
        b.bit_of(&b.pick(last, &completes), 0)
    }

    /// The points of the best word in a line.
    fn points<B: Backend>(&self, b: &B, line: [&B::Word; SIDE]) -> B::Word {
        spans().fold(b.word(0), |lesser, (span, points)| {
            b.select(&self.contains(b, &line[span]), &b.word(points), &lesser)
        })
    }

    /// The points of all rows and columns.
    pub fn score<B: Backend>(&self, b: &B, grid: &[B::Word]) -> B::Word {
        b.sum(lines().map(|line| self.points(b, line.map(|cell| &grid[cell]))))
    }
}

/// The grid that a player's placements make: each is a public letter and a secret cell, from 1.
///
/// Nobody can check a secret, so every number has a meaning. A letter that is sent to a taken
/// cell, or to a number that names none, is lost, and some cell stays blank. That never pays.
pub fn fill<B: Backend>(b: &B, letters: &[Letter], cells: &[B::Word]) -> Vec<B::Word> {
    let mut grid = vec![b.word(0); CELLS];
    // Backwards, so that the first letter sent to a cell overwrites the later ones.
    for (letter, cell) in letters.iter().zip(cells).rev() {
        b.put(cell, &mut grid, &b.word(*letter));
    }
    grid
}
