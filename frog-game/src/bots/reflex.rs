//! The bot without a memory or a plan.

use std::sync::Arc;

use fhe_core::Direction;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::Bot;
use crate::{Ledger, Move, Scenario, Seen, View};

/// Takes an item next to it, strikes a monster that cannot kill it, or else hops at random.
pub struct Reflex {
    pub scenario: Arc<Scenario>,
    pub rng: ChaCha8Rng,
}

impl Reflex {
    /// How much it likes a direction, unless that is blocked or deadly.
    fn liking(&self, view: &View, direction: Direction) -> Option<u8> {
        let map = &self.scenario.map;
        let target = map.size().shift(view.at, direction.offset())?;
        match view.sees.iter().rfind(|seen| seen.at() == target) {
            Some(Seen::Item { .. }) => Some(2),
            Some(&Seen::Monster { id, .. }) => {
                (self.scenario.monsters[id].atk < view.stats.hp).then_some(1)
            }
            _ => map.at(target).admits_frog().then_some(0),
        }
    }
}

impl Bot for Reflex {
    fn choose(&mut self, _turn: u32, view: &View, _ledger: Option<&Ledger>) -> Move {
        let mut directions = Direction::ALL;
        directions.shuffle(&mut self.rng);
        let liked = directions.into_iter().filter_map(|d| Some((self.liking(view, d)?, d)));
        liked.max_by_key(|&(liking, _)| liking).map_or(Move::Stay, |(_, best)| best.into())
    }
}
