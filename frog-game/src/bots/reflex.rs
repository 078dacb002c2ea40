//! The bot without a memory or a plan.

use fhe_core::Direction;
use rand::seq::SliceRandom;

use super::{Dice, Mind};
use crate::memory::Memory;
use crate::{Move, Scenario, Seen, View};

/// Takes an item next to it, strikes a monster whose blow it survives, or else hops at random.
pub struct Reflex;

impl Mind for Reflex {
    fn decide(&mut self, Memory { scenario, view, .. }: &Memory, dice: &mut Dice) -> Move {
        let mut ways = Direction::ALL;
        ways.shuffle(dice);
        let liked = ways.into_iter().filter_map(|way| Some((liking(scenario, view, way)?, way)));
        liked.max_by_key(|&(liking, _)| liking).map_or(Move::Stay, |(_, best)| best.into())
    }
}

/// How much it likes a way, unless that is blocked or deadly.
fn liking(scenario: &Scenario, view: &View, way: Direction) -> Option<u8> {
    let target = scenario.map.size().shift(view.at, way.offset())?;
    match view.sees.iter().rfind(|seen| seen.at() == target) {
        Some(Seen::Item { .. }) => Some(2),
        Some(&Seen::Monster { id, .. }) => (scenario.monsters[id].atk < view.stats.hp).then_some(1),
        _ => scenario.map.at(target).admits_frog().then_some(0),
    }
}
