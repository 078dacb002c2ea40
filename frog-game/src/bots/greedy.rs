//! The bot that goes for the best thing in sight.

use fhe_core::Cell;
use rand::seq::IteratorRandom;

use super::outlook::Outlook;
use super::reflex::Reflex;
use super::{Dice, Mind};
use crate::Move;
use crate::memory::Memory;

/// Walks to the lit thing that pays most for each turn; with none, to a random cell.
#[derive(Default)]
pub struct Greedy {
    /// Kept when a wall leads it out of sight, or the bot would turn back and forth.
    quarry: Option<usize>,
    stroll: Option<Cell>,
}

impl Mind for Greedy {
    fn decide(&mut self, memory: &Memory, dice: &mut Dice) -> Move {
        let outlook = Outlook::new(memory);
        let mut errands = outlook.errands().into_iter();
        let errand = errands.find(|e| memory.is_lit(e.at) || Some(e.thing) == self.quarry);
        self.quarry = errand.map(|errand| errand.thing);
        if let Some(errand) = errand {
            return outlook.towards(errand.at);
        }
        let ahead = |&cell: &Cell| !memory.is_lit(cell) && outlook.moves_to(cell).is_some();
        let places = outlook.haunts().map(|(cell, _)| cell).chain(memory.unknown_ends());
        self.stroll = self.stroll.filter(ahead).or_else(|| places.filter(ahead).choose(dice));
        match self.stroll {
            Some(cell) => outlook.towards(cell),
            None => Reflex.decide(memory, dice),
        }
    }
}
