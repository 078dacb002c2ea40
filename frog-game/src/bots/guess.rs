//! Worlds that agree with what a bot has seen.

use std::collections::HashSet;

use fhe_core::{Cell, Direction};
use rand::seq::{IndexedRandom, SliceRandom};

use super::Dice;
use crate::World;
use crate::memory::Memory;
use crate::scenario::{Terrain, Thing};

/// How many cells are tried for a hidden thing before it counts as gone.
const TRIES: usize = 200;

/// Where one sampled world has the things that the bot has not found. A guess stands until the
/// bot sees that it is wrong, so that the bot does not chase a new one each turn.
#[derive(Clone, Default)]
pub struct Guess {
    cells: Vec<Option<Cell>>,
    /// The portal ends that are not known, paired in this order.
    ends: Vec<Cell>,
}

impl Guess {
    /// Corrects the guess, and builds its world with the rules of `model`.
    pub fn world(&mut self, memory: &Memory, model: &World, dice: &mut Dice) -> World {
        let scenario = &memory.scenario;
        let mut taken: HashSet<Cell> = memory.located().map(|(_, at, _)| at).collect();
        let frogs: Vec<_> = (memory.frogs.iter().enumerate())
            .map(|(frog, known)| {
                let free = |at: &Cell| !taken.contains(at);
                let facing = if frog == memory.me { memory.facing } else { Direction::Down };
                let unlit = || tries(memory, dice).find(|at| free(at) && !memory.is_lit(*at));
                (
                    known.at.filter(free).or_else(unlit).unwrap_or(memory.view.at),
                    facing,
                    known.stats,
                )
            })
            .collect();
        taken.extend(frogs.iter().map(|&(at, ..)| at));
        self.cells.resize(memory.things.len(), None);
        let leads = memory.things.iter().zip(scenario.things()).zip(&mut self.cells);
        let things = leads.map(|((lead, thing), guess)| {
            if lead.hp == 0 || lead.at.is_some() {
                return (lead.at.unwrap_or_default(), lead.hp);
            }
            let fits = |&at: &Cell| could_hide(memory, thing, at) && !taken.contains(&at);
            *guess = guess.filter(fits).or_else(|| tries(memory, dice).find(fits));
            taken.extend(*guess);
            guess.map_or((Cell::default(), 0), |at| (at, lead.hp))
        });
        let things: Vec<_> = things.collect();
        if self.ends.len() != memory.unknown_ends().count() {
            self.ends = memory.unknown_ends().collect();
            self.ends.shuffle(dice);
        }
        let ends = [memory.links.as_flattened(), &self.ends].concat();
        model.suppose(memory.turn, &frogs, &things, &ends)
    }
}

fn tries(memory: &Memory, dice: &mut Dice) -> impl Iterator<Item = Cell> {
    (0..TRIES).map_while(|_| memory.draws.choose(dice).copied())
}

fn could_hide(memory: &Memory, thing: Thing, at: Cell) -> bool {
    let unseen = if thing.moves() { !memory.is_lit(at) } else { memory.last_lit(at).is_none() };
    unseen && (matches!(thing, Thing::Item(_)) || memory.scenario.map.at(at) != Terrain::Safe)
}
