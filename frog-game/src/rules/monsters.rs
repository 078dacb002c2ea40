//! The monsters' part of a turn, apart from their bites.

use fhe_core::{Backend, Mark};

use super::bites::Lunge;
use super::state::{holds, layer, mark};
use super::{Rules, StateOf};
use crate::scenario::{Gait, Monster};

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

    /// Moves the monsters, all against the board as the frogs left it, and returns the steps of
    /// those that bite.
    pub fn step_monsters<B: Backend>(
        &self,
        b: &B,
        state: &mut StateOf<B>,
        turn: u32,
        dice: &[B::Bit],
    ) -> Vec<Lunge<B>> {
        let mut lunges = Vec::new();
        if self.steppers(turn).next().is_none() {
            return lunges;
        }
        // The cells that no monster may enter. Only the first to stand in a cell or to claim it is
        // written, so that no two marks share one.
        let mut taken: Vec<Mark<B>> = Vec::new();
        for frog in &state.frogs {
            let first = b.and(&frog.alive, &b.not(&holds(b, &taken, &frog.at)));
            taken.push(mark(b, &frog.at, &first));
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
                Gait::Ghost(hunt) => {
                    b.scope("ghosts", || self.steer_ghost(b, state, turn, number, *hunt))
                }
            };
            let thing = &state.things[number];
            let steps = b.and(&thing.alive, &has_way);
            let target = b.aim(&thing.at, &heading);
            let ground = b.read(&self.monster_ground[usize::from(monster.flies)], &target);
            let first = b.and(&steps, &b.not(&holds(b, &taken, &target)));
            let goes = b.and(&first, &b.bit_of(&ground, 0));
            // A claim on ground that a walker cannot enter stops nobody but a flyer.
            let stops_flyer = !monster.flies && last_flyer.is_some_and(|(flyer, _)| flyer > number);
            let at = b.step(&thing.at, &heading, &goes);
            taken.push(if stops_flyer { mark(b, &target, &first) } else { mark(b, &at, &goes) });
            let from = std::mem::replace(&mut state.things[number].at, at);
            if monster.bites {
                lunges.push(Lunge { monster: number, from, heading, target, steps });
            }
        }
        lunges
    }
}
