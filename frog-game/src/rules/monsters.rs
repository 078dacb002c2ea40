//! The monsters' part of a turn: steps and bites.

use fhe_core::{Backend, Mark};

use super::state::layer;
use super::{Rules, StateOf};
use crate::scenario::{Gait, Monster};

/// A bite that may have happened: exactly what a public ledger tells.
pub(crate) struct Bite<Bit> {
    pub monster: usize,
    pub frog: usize,
    pub happened: Bit,
}

impl Rules {
    /// The monsters whose turn it is to step, dead or alive.
    fn steppers(&self, turn: u32) -> impl Iterator<Item = (usize, &Monster)> {
        let due = move |(number, monster): &(usize, &Monster)| {
            monster.moves != Gait::Still && (turn + *number as u32).is_multiple_of(monster.pace)
        };
        self.scenario.monsters.iter().enumerate().filter(due)
    }

    /// A number of turns after which the monsters' steps repeat, or `u32::MAX` if it is larger.
    pub fn period(&self) -> u32 {
        let cycles = self.scenario.monsters.iter().flat_map(|monster| match &monster.moves {
            Gait::Still => [1, 1],
            Gait::Patrol(route) => [monster.pace.saturating_mul(route.len() as u32), 1],
            Gait::Wander => [monster.pace, 1],
            Gait::Ghost(_) => [monster.pace, super::ghost::CYCLE],
        });
        cycles.fold(1, |period: u32, cycle| {
            let (mut divisor, mut rest) = (period, cycle);
            while rest != 0 {
                (divisor, rest) = (rest, divisor % rest);
            }
            period.saturating_mul(cycle / divisor)
        })
    }

    /// How many random bits the wanderers need on this turn.
    pub fn dice_for(&self, turn: u32) -> usize {
        2 * self.steppers(turn).filter(|(_, monster)| monster.moves == Gait::Wander).count()
    }

    /// Moves the monsters, all against the board as the frogs left it, and finds their bites.
    pub fn step_monsters<B: Backend>(
        &self,
        b: &B,
        state: &mut StateOf<B>,
        turn: u32,
        dice: &[B::Bit],
    ) -> Vec<Bite<B::Bit>> {
        let mut bites = Vec::new();
        if self.steppers(turn).next().is_none() {
            return bites;
        }
        let mark = |at: &B::Place, present: &B::Bit| Mark::<B> {
            at: at.clone(),
            present: present.clone(),
            value: b.word(1),
        };
        let holds = |layer: &[Mark<B>], place: &B::Place| b.bit_of(&b.find(layer, place), 0);
        // The cells that no monster may enter. Only the first to stand in a cell or to claim it is
        // written, so that no two marks share one.
        let mut taken: Vec<Mark<B>> = Vec::new();
        for frog in &state.frogs {
            let first = b.and(&frog.alive, &b.not(&holds(&taken, &frog.at)));
            taken.push(mark(&frog.at, &first));
        }
        taken.extend(layer::<B>(state, |_, _| b.word(1)));
        let last_flyer = self.steppers(turn).filter(|(_, monster)| monster.flies).last();
        let mut dice = dice.chunks_exact(2);

        for (number, monster) in self.steppers(turn) {
            let (heading, has_way) = match &monster.moves {
                Gait::Still => continue,
                Gait::Patrol(route) => {
                    let steps_before =
                        (turn + number as u32) / monster.pace - number as u32 / monster.pace - 1;
                    (
                        route[steps_before as usize % route.len()].code().map(|bit| b.bit(bit)),
                        b.bit(true),
                    )
                }
                Gait::Wander => {
                    let roll = dice.next().expect("`dice_for` counted this wanderer");
                    ([roll[0].clone(), roll[1].clone()], b.bit(true))
                }
                Gait::Ghost(hunt) => self.steer_ghost(b, state, turn, number, *hunt),
            };
            let thing = &state.things[number];
            let steps = b.and(&thing.alive, &has_way);
            let target = b.aim(&thing.at, &heading);
            if monster.bites {
                let is_safe = b.bit_of(&b.read(&self.safe_ground, &target), 0);
                let hurts = b.and(&steps, &b.not(&is_safe));
                bites.extend(state.frogs.iter().enumerate().map(|(frog, victim)| {
                    let there = holds(&[mark(&victim.at, &victim.alive)], &target);
                    Bite { monster: number, frog, happened: b.and(&hurts, &there) }
                }));
            }
            let ground = b.read(&self.monster_ground[usize::from(monster.flies)], &target);
            let first = b.and(&steps, &b.not(&holds(&taken, &target)));
            let goes = b.and(&first, &b.bit_of(&ground, 0));
            // A claim on ground that a walker cannot enter stops nobody but a flyer.
            let stops_flyer = !monster.flies && last_flyer.is_some_and(|(flyer, _)| flyer > number);
            taken.push(mark(&target, if stops_flyer { &first } else { &goes }));
            state.things[number].at = b.step(&thing.at, &heading, &goes);
        }
        bites
    }

    /// Takes the bites from the frogs' `hp`.
    pub fn suffer<B: Backend>(&self, b: &B, state: &mut StateOf<B>, bites: &[Bite<B::Bit>]) {
        if bites.is_empty() {
            return;
        }
        for (number, frog) in state.frogs.iter_mut().enumerate() {
            frog.stats.hp = b.subtract(&frog.stats.hp, &self.wounds(b, bites, number));
            frog.alive = b.is_nonzero(&frog.stats.hp);
        }
    }

    /// What the bites take from one frog.
    pub(super) fn wounds<B: Backend>(&self, b: &B, bites: &[Bite<B::Bit>], frog: usize) -> B::Word {
        b.sum(bites.iter().filter(|bite| bite.frog == frog).map(|bite| {
            b.when(&bite.happened, &b.word(self.scenario.monsters[bite.monster].atk.into()))
        }))
    }
}
