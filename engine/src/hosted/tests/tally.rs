//! A small game that uses every kind of request.

use fhe_core::Backend;
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use crate::{Ask, Game, Impossible, Input, Inputs, Referee};

/// Each seat is dealt a number, and XORs a secret action and a draw into it every turn. A view has
/// that number twice. `VERSION` picks one of two circuits for the same rules.
#[derive(Clone, Serialize, Deserialize)]
pub struct Tally<const VERSION: u32 = 0> {
    pub seats: usize,
    pub turns: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct State<B: Backend> {
    numbers: Vec<B::Word>,
    parity: u32,
}

impl<const VERSION: u32> Tally<VERSION> {
    async fn look<B: Backend>(&self, referee: &Referee<B>, state: &mut State<B>) {
        let b = referee.backend();
        for (seat, number) in state.numbers.iter().enumerate() {
            referee.show([seat], [number.clone(), b.xor_words(number, &referee.veil(0, 2))]);
            referee.ask(seat, Ask::Secret(2));
        }
        let parity = state
            .numbers
            .iter()
            .fold(b.bit(false), |sum, number| b.xor(&sum, &b.bit_of(number, 0)));
        state.parity = referee.open([b.pack([parity])]).await[0];
        if referee.turn() == self.turns {
            referee.end();
        }
    }
}

impl<const VERSION: u32> Game for Tally<VERSION> {
    const NAME: &str = "tally";
    const CIRCUITS: u32 = VERSION;

    type State<B: Backend> = State<B>;
    type Action = u32;
    type View = u32;
    type Ledger = u32;

    fn seats(&self) -> usize {
        self.seats
    }

    async fn start<B: Backend>(&self, referee: &Referee<B>) -> Result<State<B>, Impossible> {
        let mut numbers: Vec<_> =
            (0..self.seats as u32).map(|seat| referee.backend().word(seat % 4)).collect();
        referee.shuffle("deal", &mut numbers).await;
        let mut state = State { numbers, parity: 0 };
        self.look(referee, &mut state).await;
        Ok(state)
    }

    async fn turn<B: Backend>(
        &self,
        referee: &Referee<B>,
        state: &mut State<B>,
        inputs: &Inputs<B>,
    ) -> Result<(), Impossible> {
        let b = referee.backend();
        let draw =
            b.pack(if referee.turn() % 8 == 1 { referee.random("salt", 2) } else { Vec::new() });
        for (seat, number) in state.numbers.iter_mut().enumerate() {
            *number = b.xor_words(number, &draw);
            for (place, bit) in inputs.secret(seat).into_iter().flatten().enumerate() {
                let flipped = b.xor_words(number, &b.word(1 << place));
                *number = match VERSION {
                    0 => b.select(bit, &flipped, number),
                    _ => b.select(&b.not(bit), number, &b.xor_words(&flipped, &referee.veil(0, 2))),
                };
            }
        }
        self.look(referee, state).await;
        Ok(())
    }

    fn scores<B: Backend>(&self, _: &B, state: &State<B>) -> Vec<B::Word> {
        state.numbers.clone()
    }

    fn ledger<B: Backend>(&self, state: &State<B>) -> Option<u32> {
        Some(state.parity)
    }

    fn view(&self, _: usize, words: &[u32], _: Option<&u32>) -> Result<u32, Impossible> {
        (words[0] == words[1]).then_some(words[0]).ok_or(Impossible)
    }

    fn encode(&self, action: &u32) -> Input {
        Input::secret([(*action, if *action < 4 { 2 } else { 8 })])
    }

    fn random_action(&self, _: &u32, _: Option<&u32>, rng: &mut impl Rng) -> u32 {
        rng.random_range(0..4)
    }

    fn public_scores(&self, parity: &u32) -> Option<Vec<u32>> {
        Some(vec![*parity; self.seats])
    }
}
