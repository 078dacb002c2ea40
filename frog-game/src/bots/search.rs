//! Choosing a move by searching several sampled worlds.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::explorer::Explorer;
use super::guess::Guess;
use super::model::{Line, Model};
use super::outlook::Outlook;
use super::{Dice, Mind};
use crate::memory::Memory;
use crate::{Move, World};

const WORLDS: usize = 4;
/// The budget of a move, in turns played times the size of the world.
const WORK: usize = 80_000;

/// Values the first moves in one world, playing about this many turns in all.
pub type Method = fn(&Model, &Line, &[Move], usize) -> Vec<f64>;

/// Takes the move that does best over all its sampled worlds.
pub struct Search {
    method: Method,
    /// Any world of the scenario, for its compiled rules.
    rules: Option<World>,
    guesses: [Guess; WORLDS],
    scouting: Option<Explorer>,
    /// Takes over when nothing is worth going for.
    fallback: Explorer,
}

impl Search {
    pub fn new(method: Method) -> Self {
        let (guesses, fallback) = Default::default();
        Self { method, rules: None, guesses, scouting: None, fallback }
    }
}

impl Mind for Search {
    fn decide(&mut self, memory: &Memory, dice: &mut Dice) -> Move {
        let outlook = Outlook::new(memory);
        self.scouting = self.scouting.unwrap_or_default().scout(&outlook);
        let Some(model) = Model::new(&outlook, self.scouting) else {
            return self.fallback.advance(&outlook);
        };
        let rules = self.rules.get_or_insert_with(|| World::new(memory.scenario.clone(), dice));
        let lines = self.guesses.each_mut().map(|guess| {
            Line::new(guess.world(memory, rules, dice), Xoshiro256PlusPlus::from_rng(dice))
        });
        let choices = model.choices(&lines[0], memory.me);
        let mut totals = vec![0.0; choices.len()];
        for line in &lines {
            let values = (self.method)(&model, line, &choices, WORK / WORLDS / rules.size());
            totals.iter_mut().zip(values).for_each(|(total, value)| *total += value);
        }
        // Of equal maxima, `max_by` keeps the last, and the first choice is the most promising.
        let best = choices.into_iter().zip(totals).rev().max_by(|a, b| a.1.total_cmp(&b.1));
        best.map_or(Move::Stay, |(choice, _)| choice)
    }
}
