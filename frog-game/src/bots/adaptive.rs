//! The bot that keeps a match close.

use super::{BotName, Dice, Mind};
use crate::Move;
use crate::memory::Memory;

/// Plays as a weaker bot the further it leads the best rival that it knows of.
pub struct Adaptive {
    /// From the strongest down, each after the largest lead at which it plays.
    tiers: [(i16, Box<dyn Mind>); 4],
}

impl Adaptive {
    pub fn new() -> Self {
        use BotName::{Explorer, Greedy, Mcts, Reflex};
        let tiers = [(-3, Mcts), (0, Explorer), (2, Greedy), (i16::MAX, Reflex)];
        Self { tiers: tiers.map(|(lead, name)| (lead, name.mind())) }
    }
}

impl Mind for Adaptive {
    fn decide(&mut self, memory: &Memory, dice: &mut Dice) -> Move {
        let alone = memory.frogs.len() == 1;
        let lead = i16::from(memory.view.stats.points) - i16::from(memory.score_to_beat());
        let tier = self.tiers.iter().position(|&(most, _)| alone || lead <= most);
        self.tiers[tier.expect("the last tier takes any lead")].1.decide(memory, dice)
    }
}
