//! What a person types and reads.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::grid::{CELLS, SIDE};
use super::list::WordList;
use super::rules::{Action, EMPTY, Ledger, View};

/// A person's first screen.
pub const HELP: &str = "\
Take turns to call a letter. Both players put every called letter in their own secret 5x5 grid, to
make words across and down. The best word of each line earns 3, 4 or 10 points for three, four or
five letters. Type a letter to call it, and a cell from a1 to e5 to place it. A letter that you
place too late is lost.";

impl Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Call(symbol) => write!(f, "{symbol}"),
            Self::Place(cell) => {
                write!(f, "{}{}", char::from(b'a' + (cell % SIDE) as u8), cell / SIDE + 1)
            }
        }
    }
}

impl FromStr for Action {
    type Err = &'static str;

    fn from_str(line: &str) -> Result<Self, Self::Err> {
        match Vec::from_iter(line.to_lowercase().split_whitespace().flat_map(str::chars))[..] {
            [symbol] if symbol.is_alphabetic() => Ok(Self::Call(symbol)),
            [column @ 'a'..='e', row @ '1'..='5'] | [row @ '1'..='5', column @ 'a'..='e'] => Ok(
                Self::Place((row as usize - '1' as usize) * SIDE + column as usize - 'a' as usize),
            ),
            _ => Err("type one letter to call it, or a cell from a1 to e5 to place one"),
        }
    }
}

/// Why a person should type something else.
pub fn objection(list: &WordList, action: Action, view: &View, ledger: &Ledger) -> Option<String> {
    match (action, ledger.to_place) {
        (Action::Call(symbol), None) => list.letter(symbol).is_none().then(|| {
            let alphabet = String::from_iter(list.letters().map(|letter| list.symbol(letter)));
            format!("That is no letter of this word list. Choose one of: {alphabet}")
        }),
        (Action::Call(_), Some(symbol)) => {
            Some(format!("Type a cell for {symbol}, from a1 to e5."))
        }
        (Action::Place(_), None) => Some("It is your turn to call. Type one letter.".into()),
        (Action::Place(cell), Some(_)) => {
            (view.grid[cell] != EMPTY).then(|| "That cell is taken.".into())
        }
    }
}

/// The grid and the question, if the seat is asked for anything or has finished.
pub fn describe(view: &View, ledger: &Ledger) -> String {
    let mut grid = String::from("    a b c d e");
    for (row, number) in view.grid.chunks(SIDE).zip(1..) {
        let row = String::from_iter(row.iter().flat_map(|&symbol| [' ', symbol]));
        grid += &format!("\n {number} {row}");
    }
    let count = ledger.called.len();
    match (ledger.to_place, count % 2 == view.seat) {
        (Some(symbol), false) => format!("Letter {count} of {CELLS}: where does {symbol} go?"),
        (Some(symbol), true) => {
            format!("{grid}\nLetter {count} of {CELLS}: they call {symbol}. Where does it go?")
        }
        (None, _) if count == CELLS => grid,
        (None, true) => format!("{grid}\nWhich letter do you call?"),
        (None, false) => "The other player calls next.".into(),
    }
}
