//! The bots. Each knows the word list, the called letters and its own grid.

use std::collections::HashMap;
use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::{IteratorRandom, SliceRandom};
use rand_chacha::ChaCha20Rng;

use super::grid::{BLANK, CELLS, Grid, Letter, SIDE, lines, spans, spell};
use super::list::WordList;
use super::rules::{Action, Ledger, View, WordGame};

/// A bot that makes the move which most raises the points that it expects of its grid.
pub struct Bot {
    list: Arc<WordList>,
    /// How many words fit each pattern of letters and blanks, by its length.
    fits: [HashMap<u32, u32>; SIDE + 1],
    /// The chance that it gives itself of filling a blank with a letter that it wants.
    hope: f64,
    grid: Grid,
    rng: ChaCha20Rng,
}

impl Bot {
    /// A bot that completes a word when one letter will do, and otherwise plays at random.
    pub fn easy(list: Arc<WordList>, seed: u64) -> Self {
        Self::new(list, 0.0, seed)
    }

    /// A bot that keeps long words possible in every row and column.
    pub fn hard(list: Arc<WordList>, seed: u64) -> Self {
        Self::new(list, 0.6, seed)
    }

    fn new(list: Arc<WordList>, hope: f64, seed: u64) -> Self {
        let mut fits: [HashMap<u32, u32>; SIDE + 1] = Default::default();
        for word in list.words() {
            for shown in 0..1u32 << word.len() {
                let pattern = word.iter().zip(0..).map(|(letter, at)| letter * (shown >> at & 1));
                *fits[word.len()].entry(spell(pattern)).or_default() += 1;
            }
        }
        Self { list, fits, hope, grid: [BLANK; CELLS], rng: ChaCha20Rng::seed_from_u64(seed) }
    }

    /// A guess at the points that a line will earn.
    fn promise(&self, line: [Letter; SIDE]) -> f64 {
        spans().fold(0.0, |lesser, (span, points)| {
            let pattern = &line[span];
            let Some(&words) = self.fits[pattern.len()].get(&spell(pattern.iter().copied())) else {
                return lesser;
            };
            let blanks = pattern.iter().filter(|&&letter| letter == BLANK).count() as i32;
            let variety = f64::from(words) / (f64::from(words) + f64::from(blanks) / 2.0);
            let chance = self.hope.powi(blanks) * variety;
            chance * f64::from(points) + (1.0 - chance) * lesser
        })
    }

    /// How much `letter` in `cell` adds to the promise of its row and its column.
    fn gain(&self, letter: Letter, cell: usize) -> f64 {
        let change = |line: [usize; SIDE]| {
            self.promise(line.map(|at| if at == cell { letter } else { self.grid[at] }))
                - self.promise(line.map(|at| self.grid[at]))
        };
        lines().filter(|line| line.contains(&cell)).map(change).sum()
    }

    /// The best of these letters with its best cell. Ties are broken at random, and go to `usual`.
    fn best(&mut self, letters: impl Iterator<Item = Letter>, usual: Letter) -> (Letter, usize) {
        let free = (0..CELLS).filter(|&cell| self.grid[cell] == BLANK);
        let mut options: Vec<_> = letters
            .flat_map(|letter| free.clone().map(move |cell| (letter, cell)))
            .map(|(letter, cell)| (self.gain(letter, cell), letter, cell))
            .collect();
        options.shuffle(&mut self.rng);
        options.sort_by_key(|&(_, letter, _)| letter == usual);
        let best = options.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, letter, cell)| (letter, cell)).expect("a game has a turn for each cell")
    }
}

impl frog_engine::Bot<WordGame> for Bot {
    fn choose(&mut self, _: u32, view: &View, ledger: Option<&Ledger>) -> Action {
        self.grid = view.grid.map(|symbol| self.list.letter(symbol).unwrap_or(BLANK));
        match ledger.and_then(|ledger| self.list.letter(ledger.to_place?)) {
            Some(letter) => Action::Place(self.best([letter].into_iter(), letter).1),
            None => {
                let usual = self.list.words().flatten().choose(&mut self.rng).copied();
                let (letter, _) = self.best(self.list.letters(), usual.unwrap_or(BLANK));
                Action::Call(self.list.symbol(letter))
            }
        }
    }
}
