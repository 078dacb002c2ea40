//! The bites of the monsters that step.

use fhe_core::{Backend, Heading, Mark};

use super::ghost::TIES;
use super::state::{Frog, holds, mark};
use super::{Rules, StateOf};

/// The step of a monster that bites, whether or not it fails.
pub(crate) struct Lunge<B: Backend> {
    pub monster: usize,
    pub from: B::Place,
    pub heading: Heading<B>,
    pub target: B::Place,
    /// Clear for a monster that is dead or has no way to go.
    pub steps: B::Bit,
}

/// A bite that may have happened: exactly what a public ledger tells.
pub(crate) struct Bite<Bit> {
    pub monster: usize,
    pub frog: usize,
    pub happened: Bit,
}

impl Rules {
    pub(super) fn atk_of(&self, monster: usize) -> u32 {
        self.scenario.monsters[monster].atk.into()
    }

    fn is_exposed<B: Backend>(&self, b: &B, place: &B::Place) -> B::Bit {
        b.not(&b.bit_of(&b.read(&self.safe_ground, place), 0))
    }

    /// For each lunge and each frog, whether the one bites the other.
    pub fn bites<B: Backend>(
        &self,
        b: &B,
        state: &StateOf<B>,
        lunges: &[Lunge<B>],
    ) -> Vec<Bite<B::Bit>> {
        let mut bites = Vec::new();
        for lunge in lunges {
            let hurts = b.and(&lunge.steps, &self.is_exposed(b, &lunge.target));
            bites.extend(state.frogs.iter().enumerate().map(|(frog, victim)| {
                let there = holds(b, &[mark(b, &victim.at, &victim.alive)], &lunge.target);
                // All the frogs share `hurts`, so it is the one that chooses.
                let happened = b.choose(&hurts, &there, &b.bit(false));
                Bite { monster: lunge.monster, frog, happened }
            }));
        }
        bites
    }

    /// What the bites take from one frog.
    pub(super) fn wounds<B: Backend>(&self, b: &B, bites: &[Bite<B::Bit>], frog: usize) -> B::Word {
        let own = bites.iter().filter(|bite| bite.frog == frog);
        b.sum(own.map(|bite| b.when(&bite.happened, &b.word(self.atk_of(bite.monster)))))
    }

    /// Takes the bites from the frogs' `hp`.
    pub fn suffer<B: Backend>(&self, b: &B, state: &mut StateOf<B>, bites: &[Bite<B::Bit>]) {
        if !bites.is_empty() {
            for (number, frog) in state.frogs.iter_mut().enumerate() {
                wound(b, frog, &self.wounds(b, bites, number));
            }
        }
    }

    /// The same, where nobody has to learn who bit. At most one monster comes from each side of a
    /// frog, so among many it is cheaper to read four `atk`s than to ask every monster.
    pub fn suffer_unnamed<B: Backend>(&self, b: &B, state: &mut StateOf<B>, lunges: &[Lunge<B>]) {
        let atk_bits = lunges.iter().fold(0, |bits, lunge| bits | self.atk_of(lunge.monster));
        if lunges.len() < TIES.len() * atk_bits.count_ones().max(1) as usize {
            return self.suffer(b, state, &self.bites(b, state, lunges));
        }
        let sides = [0, 1, 2, 3].map(|side| {
            let (way, back) = (TIES[side].code(), TIES[(side + 2) % 4].code());
            let coming = lunges.iter().map(|lunge| {
                let [low, high] = [0, 1].map(|bit| b.xor(&lunge.heading[bit], &b.bit(!way[bit])));
                Mark::<B> {
                    at: lunge.from.clone(),
                    present: b.all([lunge.steps.clone(), low, high]),
                    value: b.word(self.atk_of(lunge.monster)),
                }
            });
            (coming.collect::<Vec<_>>(), back.map(|bit| b.bit(bit)))
        });
        for frog in &mut state.frogs {
            let atks = sides.iter().map(|(coming, back)| b.find(coming, &b.aim(&frog.at, back)));
            let wounds = b.when(&self.is_exposed(b, &frog.at), &b.sum(atks));
            wound(b, frog, &wounds);
        }
    }
}

fn wound<B: Backend>(b: &B, frog: &mut Frog<B::Bit, B::Word, B::Place>, wounds: &B::Word) {
    frog.stats.hp = b.subtract(&frog.stats.hp, wounds);
    frog.alive = b.is_nonzero(&frog.stats.hp);
}
