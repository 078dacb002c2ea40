//! Players that are programs. A bot gets the scenario, its own views and a public ledger:
//! what a person in its seat would get.

mod adaptive;
pub mod arena;
mod explorer;
mod greedy;
mod guess;
mod mcts;
mod minimax;
mod model;
mod outlook;
mod reflex;
mod search;
mod worth;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::memory::Memory;
use crate::scenario::Keyword;
use crate::text::quoted;
use crate::{Ledger, Move, Scenario, View};

/// A player of one seat.
pub trait Bot {
    /// The move for `turn`, counted from 1, given the view and the ledger of the turn before.
    fn choose(&mut self, turn: u32, view: &View, ledger: Option<&Ledger>) -> Move;
}

/// A kind of bot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BotName {
    /// Reacts to what is next to it, and remembers nothing.
    Reflex,
    /// Walks to the best thing that it sees.
    Greedy,
    /// Searches, fetches, avoids and travels.
    #[default]
    Explorer,
    /// Searches sampled worlds by alpha-beta.
    Minimax,
    /// Searches sampled worlds by Monte Carlo tree search.
    Mcts,
    /// Changes between the others to keep a match close.
    Adaptive,
}

impl Keyword for BotName {
    const WORDS: &[(&str, Self)] = &[
        ("reflex", Self::Reflex),
        ("greedy", Self::Greedy),
        ("explorer", Self::Explorer),
        ("minimax", Self::Minimax),
        ("mcts", Self::Mcts),
        ("adaptive", Self::Adaptive),
    ];
}

impl BotName {
    /// The bot for the seat of `frog` when a person plays frog 0 and names no rivals. A newcomer
    /// seldom beats three explorers, so these are gentler.
    pub fn rival(frog: usize) -> Self {
        if frog % 3 == 1 { Self::Greedy } else { Self::Reflex }
    }

    /// A bot for the seat of `frog`. Its moves follow from `seed` and from what it is shown.
    pub fn build(self, scenario: Arc<Scenario>, frog: usize, seed: u64) -> Box<dyn Bot + Send> {
        let mut dice = Dice::seed_from_u64(seed);
        // The first streams are left to the game's draws, which may come from the same seed.
        dice.set_stream(u64::MAX - frog as u64);
        Box::new(Player { memory: Memory::new(scenario, frog), mind: self.mind(), dice })
    }

    fn mind(self) -> Box<dyn Mind> {
        match self {
            Self::Reflex => Box::new(reflex::Reflex),
            Self::Greedy => Box::new(greedy::Greedy::default()),
            Self::Explorer => Box::new(explorer::Explorer::default()),
            Self::Minimax => Box::new(search::Search::new(minimax::values)),
            Self::Mcts => Box::new(search::Search::new(mcts::values)),
            Self::Adaptive => Box::new(adaptive::Adaptive::new()),
        }
    }
}

type Dice = ChaCha8Rng;

/// The part of a bot that decides.
trait Mind: Send {
    fn decide(&mut self, memory: &Memory, dice: &mut Dice) -> Move;
}

struct Player {
    memory: Memory,
    mind: Box<dyn Mind>,
    dice: Dice,
}

impl Bot for Player {
    fn choose(&mut self, turn: u32, view: &View, ledger: Option<&Ledger>) -> Move {
        if view.stats.hp == 0 {
            return Move::Stay;
        }
        self.memory.observe(turn.saturating_sub(1), view, ledger);
        let choice = self.mind.decide(&self.memory, &mut self.dice);
        self.memory.commit(choice);
        choice
    }
}

impl FromStr for BotName {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let unknown = || format!("{} is not a bot; there are {}", quoted(name), Self::choices());
        Self::from_word(name).ok_or_else(unknown)
    }
}

impl fmt::Display for BotName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.word())
    }
}
