//! What a view needs of a turn whose deeds or bites have not been opened yet.
//!
//! Under a public ledger a view may show what died or was picked in this turn, since the ledger
//! tells the reader what to leave out. So it waits only for where the frogs end up, and for
//! whether its own frog is alive.

use fhe_core::Backend;

use super::state::{holds, mark};
use super::{Aim, Bite, Rules, StateOf};
use crate::scenario::{Gait, Monster};

impl Rules {
    /// Whether the deeds are opened with the views, and not before them. A secret trip through a
    /// portal would cost a bootstrap for each bit of each frog's cell, and monsters that move
    /// would need their `hp` under encryption.
    pub fn deeds_can_wait(&self) -> bool {
        let scenario = &self.scenario;
        scenario.portals.is_empty()
            && scenario.monsters.iter().all(|monster| monster.moves == Gait::Still)
    }

    /// Moves the frogs, where [`deeds_can_wait`](Self::deeds_can_wait). Returns whether each lives
    /// through its strike, given its `health`.
    pub fn hop_ahead<B: Backend>(
        &self,
        b: &B,
        state: &mut StateOf<B>,
        aims: &[Aim<B>],
        health: &[u32],
    ) -> Vec<B::Bit> {
        let holds = |place: &B::Place, counts: &dyn Fn(&Monster) -> bool| {
            let monsters = state.things.iter().zip(&self.scenario.monsters);
            let monsters = monsters.filter(|(_, monster)| counts(monster));
            let marks: Vec<_> =
                monsters.map(|(thing, _)| mark(b, &thing.at, &thing.alive)).collect();
            holds(b, &marks, place)
        };
        // A monster without a written cell was drawn where frogs can walk.
        let is_in_the_way =
            |monster: &Monster| monster.at.is_none_or(|at| self.walkable.get(at) == 1);
        let each = state.frogs.iter_mut().zip(aims).zip(health).map(|((frog, aim), &hp)| {
            // Those monsters stand on walkable cells, so XOR takes their cells out at no cost.
            let is_free = b.xor(&aim.walkable, &holds(&aim.target, &is_in_the_way));
            frog.at = b.step(&frog.at, &aim.heading, &b.and(&aim.aiming, &is_free));
            self.turn_to_aim(b, &mut frog.facing, aim);
            let is_lethal = holds(&aim.target, &|monster| u32::from(monster.atk) >= hp);
            b.and(&frog.alive, &b.not(&b.and(&aim.aiming, &is_lethal)))
        });
        each.collect()
    }

    /// Whether each frog lives through the bites, given its `health`.
    pub fn survivors<B: Backend>(
        &self,
        b: &B,
        bites: &[Bite<B::Bit>],
        health: &[u32],
    ) -> Vec<B::Bit> {
        let each = health.iter().enumerate().map(|(frog, &hp)| {
            let own = bites.iter().filter(|bite| bite.frog == frog);
            let worst: u32 = own.map(|bite| self.atk_of(bite.monster)).sum();
            match hp > worst {
                true => b.bit(true),
                false => b.less_than(&self.wounds(b, bites, frog), &b.word(hp)),
            }
        });
        each.collect()
    }
}
