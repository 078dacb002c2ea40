//! What the rules can ask for beyond computing: inputs, draws and openings.

use fhe_core::{Backend, Lottery, switch_count};
use keygen::SeatSet;

use crate::Ask;
use crate::course::Agenda;

/// The rules' line to the players. Nothing leaves the encryption but through it.
///
/// Each `await` is an opening, which in a hosted match takes two round trips. All that was shown
/// or asked for before it travels along, and one more opening ends the turn if anything is left.
/// Public constants need none.
pub struct Referee<B: Backend>(pub(crate) Agenda<B>);

impl<B: Backend> Referee<B> {
    /// The back end to compute on.
    pub fn backend(&self) -> &B {
        self.0.backend()
    }

    /// The turn that is being played; 0 is the start.
    pub fn turn(&self) -> u32 {
        self.0.turn()
    }

    /// The seats whose players are still in the match.
    pub fn present(&self) -> SeatSet {
        self.0.present()
    }

    /// Asks `seat` for an input to the next turn. Ask before the turn's last opening if you can,
    /// since a secret input needs a pad to be opened first.
    ///
    /// # Panics
    /// If the seat has been asked in this turn already, or a public input is wider than 32 bits.
    pub fn ask(&self, seat: usize, ask: Ask) {
        self.0.ask(seat, ask);
    }

    /// Makes this turn the last, whoever has been asked.
    pub fn end(&self) {
        self.0.end();
    }

    /// Adds `words` to this turn's view of each of `seats`, and of nobody else.
    pub fn show(
        &self,
        seats: impl IntoIterator<Item = usize>,
        words: impl IntoIterator<Item = B::Word>,
    ) {
        self.0.show(seats.into_iter().collect(), words.into_iter().collect());
    }

    /// Opens `words` to everybody, the host included.
    pub async fn open(&self, words: impl IntoIterator<Item = B::Word>) -> Vec<u32> {
        self.0.open(words.into_iter().collect()).await
    }

    /// Opens `bits` to everybody, the host included.
    pub async fn open_bits(&self, bits: impl IntoIterator<Item = B::Bit>) -> Vec<bool> {
        let words = bits.into_iter().map(|bit| self.backend().pack([bit]));
        self.open(words).await.into_iter().map(|word| word == 1).collect()
    }

    /// Uniform bits that nobody knows. `purpose` and the turn name them, so that they stay the
    /// same if a later release builds other circuits. Every call gives new bits.
    pub fn random(&self, purpose: &str, count: usize) -> Vec<B::Bit> {
        self.0.random(purpose, count)
    }

    /// `count` distinct numbers below `bound` that nobody knows, exactly uniform.
    ///
    /// # Panics
    /// If there are not that many numbers.
    pub async fn draw(&self, purpose: &str, count: usize, bound: u32) -> Vec<B::Word> {
        let mut lottery = Lottery::new(count, bound, Vec::new());
        self.hold(purpose, &mut lottery).await;
        lottery.winners().expect("the lottery has been held").to_vec()
    }

    /// Runs a lottery until it has its winners. Each round of tickets takes an opening.
    pub async fn hold(&self, purpose: &str, lottery: &mut Lottery<B>) {
        while lottery.winners().is_none() {
            let verdicts = lottery.round(self.backend(), |count| self.random(purpose, count));
            lottery.settle(self.open_bits(verdicts).await);
        }
    }

    /// Puts `words` in an order that nobody knows. Each player's program applies a secret
    /// permutation, so the order is uniform if one of them is honest. It takes one opening.
    pub async fn shuffle(&self, purpose: &str, words: &mut [B::Word]) {
        if switch_count(words.len()) > 0 {
            for switches in self.0.switches(purpose, words.len()).await {
                self.backend().shuffle(words, &switches);
            }
        }
    }

    /// An encryption of a number that everybody knows. It costs what a secret costs, so that the
    /// work of later turns does not depend on it.
    pub fn veil(&self, value: u32, width: u32) -> B::Word {
        self.0.veil(value, width)
    }
}
