//! The rules, written once over [`Backend`]. They compute; they cannot open anything.
//!
//! A turn is `aim`, `resolve`, `step_monsters`, `suffer` and `look`. The second and the fourth
//! take the deeds that the step before them found. A public ledger opens those deeds on the
//! way, and then the same stat rules run on constants, which costs nothing. [`ahead`] lets the
//! views be opened together with them.

mod ahead;
mod bites;
mod draw;
mod frogs;
mod ghost;
mod look;
mod monsters;
mod state;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use fhe_core::{Backend, Cell, Direction, Field};

pub(crate) use bites::Bite;
pub(crate) use draw::Draw;
pub(crate) use frogs::{Aim, Deed, Intent};
pub(crate) use look::Glimpse;
pub(crate) use state::{Placement, StateOf};

use crate::scenario::{Gait, Hunt, Sight, Terrain};
use crate::{Scenario, light};

/// A scenario, compiled into the public fields that its rules read.
pub(crate) struct Rules {
    pub scenario: Arc<Scenario>,
    /// 1 where a frog may hop.
    walkable: Field,
    /// The number of the portal end in a cell, from 1.
    portal_ends: Field,
    /// 1 where a walking monster may step, then the same for a flying one.
    monster_ground: [Field; 2],
    /// The ways out that a walking, then a flying ghost has: a bit for each of [`ghost::TIES`].
    ghost_exits: [Option<Field>; 2],
    /// 1 where no frog can be bitten.
    safe_ground: Field,
    /// The offsets that rock shades from a cell: bit `i % 32` of field `i / 32` for the `i`-th.
    shade: Vec<Field>,
    /// How a sealed view writes each thing.
    codes: Vec<look::Code>,
    /// The toll of each passage that a ledger can name.
    tolls: Vec<u8>,
    /// Whether anything depends on where a frog faces.
    facing_matters: bool,
}

impl Rules {
    pub fn new(scenario: Arc<Scenario>) -> Self {
        let (map, size) = (&scenario.map, scenario.map.size());
        let flag = |holds: &dyn Fn(Cell) -> bool| Field::new(size, |cell| holds(cell).into());
        let ends: Vec<Cell> = scenario.portal_ends().collect();
        let portal_ends = Field::new(size, |cell| {
            ends.iter().position(|&end| end == cell).map_or(0, |end| end as u32 + 1)
        });
        let monster_ground = [false, true].map(|flies| {
            flag(&|cell| map.at(cell).admits_monster(flies) && portal_ends.get(cell) == 0)
        });
        let ghost_exits = [false, true].map(|flies| {
            let ground = &monster_ground[usize::from(flies)];
            let exit = |cell, way: Direction| {
                size.shift(cell, way.offset()).map_or(0, |next| ground.get(next))
            };
            let exits =
                |cell| ghost::TIES.iter().zip(0..).map(|(&way, bit)| exit(cell, way) << bit).sum();
            let needed = scenario
                .monsters
                .iter()
                .any(|monster| matches!(monster.moves, Gait::Ghost(_)) && monster.flies == flies);
            needed.then(|| Field::new(size, exits))
        });
        let mut tolls: Vec<u8> = scenario.portals.iter().map(|portal| portal.toll).collect();
        if scenario.shuffle_portals {
            // A ledger then names the toll alone, so portals of equal toll must share a name.
            tolls.sort_unstable();
            tolls.dedup();
        }
        let leads = |gait: &Gait| matches!(gait, Gait::Ghost(Hunt::Ambush | Hunt::Flank));
        Self {
            walkable: flag(&|cell| map.at(cell).admits_frog()),
            safe_ground: flag(&|cell| map.at(cell) == Terrain::Safe),
            facing_matters: scenario.sight == Sight::Torch
                || scenario.monsters.iter().any(|monster| leads(&monster.moves)),
            portal_ends,
            monster_ground,
            ghost_exits,
            shade: light::shade(&scenario),
            codes: look::Code::for_things(&scenario),
            tolls,
            scenario,
        }
    }

    /// The number, from 1, by which a deed names a trip through the `portal`-th pair of ends.
    fn passage(&self, portal: usize) -> u32 {
        let toll = self.scenario.portals[portal].toll;
        let by_toll = self.tolls.partition_point(|&lower| lower < toll);
        1 + if self.scenario.shuffle_portals { by_toll } else { portal } as u32
    }

    /// The toll of a passage, if there is one of that number.
    pub fn toll(&self, passage: u32) -> Option<u8> {
        self.tolls.get((passage as usize).checked_sub(1)?).copied()
    }

    /// Whether the match ends in this state, apart from the limit on turns.
    pub fn has_ended<B: Backend>(&self, b: &B, state: &StateOf<B>) -> B::Bit {
        let goals = state.things.iter().zip(self.scenario.things()).filter(|(_, it)| it.goal());
        let goals_stand = b.all(goals.map(|(thing, _)| thing.alive.clone()));
        let frogs_live = b.any(state.frogs.iter().map(|frog| frog.alive.clone()));
        let things_remain = b.any(state.things.iter().map(|thing| thing.alive.clone()));
        // A board that starts empty is not thereby cleared.
        b.not(&b.all([
            goals_stand,
            frogs_live,
            b.or(&b.bit(state.things.is_empty()), &things_remain),
        ]))
    }
}

/// Public numbers as words.
fn words<B: Backend>(b: &B, values: impl IntoIterator<Item = u8>) -> Vec<B::Word> {
    values.into_iter().map(|value| b.word(value.into())).collect()
}
