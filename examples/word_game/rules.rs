//! The course of a game: a turn to call a letter, then a turn to place it, 25 times.

use std::sync::Arc;

use fhe_core::{Backend, Board, Clear};
use frog_engine::{Ask, Game, Impossible, Input, Inputs, Referee};
use rand::Rng;
use rand::seq::IteratorRandom;
use serde::{Deserialize, Serialize};

use super::bot::Bot;
use super::grid::{BLANK, CELLS, LETTER_BITS, Letter};
use super::list::WordList;
use super::score::{Lexicon, fill};
use super::text;

/// The width of the number by which a player names a cell, from 1.
const CELL_BITS: u32 = 5;
/// An empty cell in a view.
pub const EMPTY: char = '.';

/// The game, whose one setting is its word list.
#[derive(Clone, Serialize, Deserialize)]
pub struct WordGame(pub Arc<WordList>);

/// What a player does in a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Names the letter that both must place.
    Call(char),
    /// Puts it in a cell, counted from 0 in reading order.
    Place(usize),
}

/// What one seat knows beyond the ledger.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct View {
    pub seat: usize,
    /// Its own letters in reading order.
    pub grid: [char; CELLS],
}

/// What everybody knows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ledger {
    /// The letters so far. The seats call in turn, from seat 0.
    pub called: Vec<char>,
    /// The last of them, until it is placed.
    pub to_place: Option<char>,
}

/// A game under way. The grids are only filled and scored at the end.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct State<B: Backend> {
    /// Where each seat has sent each letter.
    cells: [Vec<B::Word>; 2],
    ledger: Ledger,
}

impl WordGame {
    fn letters(&self, ledger: &Ledger) -> Vec<Letter> {
        ledger.called.iter().filter_map(|&symbol| self.0.letter(symbol)).collect()
    }
}

impl Game for WordGame {
    const NAME: &'static str = "word game";
    const BOTS: &'static [&'static str] = &["easy", "hard"];
    type State<B: Backend> = State<B>;
    type Action = Action;
    type View = View;
    type Ledger = Ledger;

    fn seats(&self) -> usize {
        2
    }

    async fn start<B: Backend>(&self, referee: &Referee<B>) -> Result<State<B>, Impossible> {
        referee.ask(0, Ask::Public(LETTER_BITS));
        Ok(State { cells: Default::default(), ledger: Ledger::default() })
    }

    async fn turn<B: Backend>(
        &self,
        referee: &Referee<B>,
        State { cells, ledger }: &mut State<B>,
        inputs: &Inputs<B>,
    ) -> Result<(), Impossible> {
        let (b, caller) = (referee.backend(), ledger.called.len() % 2);
        if ledger.to_place.take().is_some() {
            for (seat, cells) in cells.iter_mut().enumerate() {
                // A late seat sends its letter to number 0, which is no cell.
                cells.push(b.pack(inputs.secret(seat).unwrap_or_default().to_vec()));
            }
            if ledger.called.len() < CELLS {
                referee.ask(caller, Ask::Public(LETTER_BITS));
            }
        } else {
            // A call that is late or names no letter stands for the first of the alphabet.
            let letter = inputs.public(caller).filter(|letter| self.0.letters().contains(letter));
            let symbol = self.0.symbol(letter.unwrap_or(1));
            ledger.called.push(symbol);
            ledger.to_place = Some(symbol);
            (0..2).for_each(|seat| referee.ask(seat, Ask::Secret(CELL_BITS)));
        }
        (0..2).for_each(|seat| referee.show([seat], cells[seat].clone()));
        Ok(())
    }

    fn scores<B: Backend>(&self, b: &B, state: &State<B>) -> Vec<B::Word> {
        let (lexicon, letters) = (Lexicon::new(&self.0), self.letters(&state.ledger));
        let score = |cells: &Vec<B::Word>| {
            let grid = b.scope("fill", || fill(b, &letters, cells));
            b.scope("score", || lexicon.score(b, &grid))
        };
        state.cells.iter().map(score).collect()
    }

    fn ledger<B: Backend>(&self, state: &State<B>) -> Option<Ledger> {
        Some(state.ledger.clone())
    }

    /// A seat is shown its own inputs, which takes no work, and fills its grid in the clear.
    fn view(
        &self,
        seat: usize,
        cells: &[u32],
        ledger: Option<&Ledger>,
    ) -> Result<View, Impossible> {
        let letters = self.letters(ledger.expect("every turn has a ledger"));
        let grid = fill(&Clear(Board::NONE.size), &letters, cells);
        let symbol =
            |cell: usize| if grid[cell] == BLANK { EMPTY } else { self.0.symbol(grid[cell]) };
        Ok(View { seat, grid: std::array::from_fn(symbol) })
    }

    fn encode(&self, action: &Action) -> Input {
        match *action {
            Action::Call(symbol) => {
                Input::public(self.0.letter(symbol).unwrap_or(BLANK), LETTER_BITS)
            }
            Action::Place(cell) => Input::secret([(cell as u32 + 1, CELL_BITS)]),
        }
    }

    fn random_action(&self, view: &View, ledger: Option<&Ledger>, rng: &mut impl Rng) -> Action {
        if ledger.is_some_and(|ledger| ledger.to_place.is_some()) {
            let free = (0..CELLS).filter(|&cell| view.grid[cell] == EMPTY);
            Action::Place(free.choose(rng).unwrap_or_default())
        } else {
            let letter = self.0.words().flatten().choose(rng).expect("a list has a word");
            Action::Call(self.0.symbol(*letter))
        }
    }

    fn bot(&self, name: &str, seat: usize, seed: u64) -> Option<Box<dyn frog_engine::Bot<Self>>> {
        let (list, seed) = (self.0.clone(), seed.wrapping_add(seat as u64));
        match name {
            "easy" => Some(Box::new(Bot::easy(list, seed))),
            "hard" => Some(Box::new(Bot::hard(list, seed))),
            _ => None,
        }
    }

    fn objection(&self, action: &Action, view: &View, ledger: Option<&Ledger>) -> Option<String> {
        text::objection(&self.0, *action, view, ledger?)
    }

    fn help(&self) -> String {
        text::HELP.into()
    }

    fn describe(&self, view: &View, ledger: Option<&Ledger>) -> String {
        text::describe(view, ledger.expect("every turn has a ledger"))
    }
}
