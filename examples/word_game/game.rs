//! The course of a game: all that goes into the encryption, and all that comes out.

use std::io;

use anyhow::Result;
use fhe_core::Engine;
use keygen::{Audience, Circle};

use crate::grid::{CELLS, Letter, lines};
use crate::list::WordList;
use crate::rules::{CELL_BITS, Lexicon, fill};

/// A seat. It hears the called letters, and knows no grid but its own.
pub trait Player {
    /// The letter that both must place next.
    fn call(&mut self) -> Result<Letter>;
    /// The number, from 1 in reading order, of the cell that gets `letter`.
    fn place(&mut self, letter: Letter) -> Result<u32>;
}

/// Each player's placements: the public letter and the secret cell of every turn.
pub type Turns<Word> = [Vec<(Letter, Word)>; 2];

/// Plays until the grids are full. `announce` is told who calls which letter.
pub fn play<B: Engine>(
    b: &B,
    circle: &mut Circle,
    players: &mut [Box<dyn Player + '_>; 2],
    mut announce: impl FnMut(usize, Letter) -> io::Result<()>,
) -> Result<Turns<B::Word>> {
    let mut turns = Turns::default();
    for caller in (0..2).cycle().take(CELLS) {
        let letter = players[caller].call()?;
        announce(caller, letter)?;
        for (seat, player) in players.iter_mut().enumerate() {
            turns[seat].push((letter, circle.input(b, seat, player.place(letter)?, CELL_BITS)?));
        }
    }
    Ok(turns)
}

/// Fills a grid and adds up its lines, and calls `line_done` after each.
pub fn score<B: Engine>(
    b: &B,
    lexicon: &Lexicon,
    placements: &[(Letter, B::Word)],
    line_done: impl Fn(),
) -> B::Word {
    let grid = fill(b, placements);
    b.sum(lines().map(|line| {
        let points = lexicon.points(b, line.map(|cell| &grid[cell]));
        // Running each line before building the next keeps few ciphertexts alive at once.
        (0..u32::BITS).for_each(|bit| b.queue(&b.bit_of(&points, bit)));
        b.work_ahead();
        line_done();
        points
    }))
}

/// Scores both grids under encryption, and opens the two scores.
pub fn open_scores<B: Engine>(
    b: &B,
    circle: &mut Circle,
    list: &WordList,
    turns: &Turns<B::Word>,
    line_done: impl Fn(),
) -> Result<Vec<u32>> {
    let lexicon = Lexicon::new(list);
    let scores = turns.each_ref().map(|placements| score(b, &lexicon, placements, &line_done));
    Ok(circle.reveal(b, Audience::All, &scores)?)
}
