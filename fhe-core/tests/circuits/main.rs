//! Every back end's circuits, run on plain bits, against the clear back end.

#![cfg(feature = "stock")]

use fhe_core::*;

/// Runs a generic function on the rehearsal of a back end.
macro_rules! rehearse {
    ($backend:expr, $board:expr, |$b:ident| $body:expr) => {
        match $backend {
            BackendName::Cmux => {
                let $b = &Cmux::rehearsal($board);
                $body
            }
            BackendName::Boolean => {
                let $b = &Boolean::rehearsal($board);
                $body
            }
            BackendName::Integer => {
                let $b = &Integer::rehearsal($board);
                $body
            }
            BackendName::Clear => {
                let $b = &Clear($board.size);
                $body
            }
        }
    };
}

mod checkpoints;
mod contracts;
mod costs;
mod encodings;
mod places;
mod programs;
mod words;

fn open<B: Engine>(b: &B, words: &[B::Word]) -> Vec<u32> {
    b.seal(&[words])[0].words_without_key().unwrap()
}

fn hide<B: Engine>(b: &B, cell: Cell) -> B::Place {
    b.place(&[cell.x, cell.y].map(|coordinate| b.veil_word(coordinate.into(), 8)))
}

fn heading<B: Engine>(b: &B, direction: Direction) -> Heading<B> {
    direction.code().map(|bit| b.veil(bit))
}

/// A secret word whose bits are ready to choose, as a player's input is.
fn input<B: Engine>(b: &B, value: u32, width: u32) -> B::Word {
    b.pack((0..width).map(|index| b.unmask(&b.veil(false), value >> index & 1 == 1)))
}
