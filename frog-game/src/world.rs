//! A match in the clear, as a plain value: what bots and the solver search.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use fhe_core::{Backend, Cell, Clear, Direction};
use rand::{Rng, RngExt};

use crate::rules::{Draw, Intent, Placement, Rules, StateOf};
use crate::scenario::Secrecy;
use crate::{Move, Scenario, Stats, View};

/// The real rules on the clear back end. Clones share the compiled scenario.
///
/// Worlds are equal when their states are, whatever their turns.
#[derive(Clone)]
pub struct World {
    rules: Arc<Rules>,
    state: StateOf<Clear>,
    turn: u32,
}

impl World {
    /// The start of a match, with its draws taken from `rng`.
    pub fn new(scenario: Arc<Scenario>, rng: &mut impl Rng) -> Self {
        let b = Clear(scenario.map.size());
        let mut draw = Draw::new(&scenario);
        while let Some(lottery) = draw.lottery(&b) {
            let verdicts = lottery.round(&b, |count| dice(rng, count));
            lottery.settle(verdicts);
        }
        let placement = draw.placement(&b, &scenario, |cell| b.coordinates(&Some(cell)));
        let rules = Arc::new(Rules::new(scenario));
        Self { state: rules.start(&b, &placement), rules, turn: 0 }
    }

    /// Another world of the same scenario: one that stands like this after `turn`. `things` has
    /// each one's cell and `hp`, and neighbours in `ends` are the portals' pairs.
    pub(crate) fn suppose(
        &self,
        turn: u32,
        frogs: &[(Cell, Direction, Stats)],
        things: &[(Cell, u8)],
        ends: &[Cell],
    ) -> Self {
        let (b, rules) = (self.backend(), self.rules.clone());
        let cells = frogs.iter().map(|frog| frog.0).chain(things.iter().map(|thing| thing.0));
        let number = |end: &Cell| rules.scenario.portal_ends().position(|written| written == *end);
        let placement = Placement {
            cells: cells.map(|cell| b.coordinates(&Some(cell))).collect(),
            pairing: ends.iter().filter_map(number).map(|index| index as u32 + 1).collect(),
        };
        let mut state = rules.start(&b, &placement);
        for (frog, &(_, facing, stats)) in state.frogs.iter_mut().zip(frogs) {
            (frog.facing, frog.alive) = (facing.code(), stats.hp > 0);
            frog.stats = stats.map(|&stat| stat.into());
        }
        // A guess may be impossible, and the rules rely on what cannot be. So a thing in a taken
        // cell counts as gone, and no frog has gained more than is gone.
        let mut taken: Vec<Cell> = frogs.iter().map(|frog| frog.0).collect();
        for (thing, &(at, hp)) in state.things.iter_mut().zip(things) {
            thing.alive = hp > 0 && !taken.contains(&at);
            thing.hp = if thing.alive { hp.into() } else { 0 };
            taken.extend(thing.alive.then_some(at));
        }
        let (monsters, items) = state.things.split_at(rules.scenario.monsters.len());
        let slain = rules.scenario.monsters.iter().zip(monsters).filter(|(_, it)| !it.alive);
        let picked = rules.scenario.items.iter().zip(items).filter(|(_, it)| !it.alive);
        let gains = slain
            .map(|(monster, _)| [0, monster.loot, monster.points])
            .chain(picked.map(|(item, _)| [item.hp, item.atk, item.points]));
        let [hp, atk, points] =
            [0, 1, 2].map(|stat| gains.clone().map(|gain| u32::from(gain[stat])).sum::<u32>());
        for (frog, start) in state.frogs.iter_mut().zip(&rules.scenario.frogs) {
            frog.stats.hp = frog.stats.hp.min(u32::from(start.hp) + hp);
            frog.stats.atk = frog.stats.atk.min(u32::from(start.atk) + atk);
            frog.stats.points = frog.stats.points.min(points);
        }
        Self { rules, state, turn }
    }

    fn backend(&self) -> Clear {
        Clear(self.rules.scenario.map.size())
    }

    /// Plays a turn with one move for each frog. Wanderers take their steps from `rng`.
    pub fn play(&mut self, moves: &[Move], rng: &mut impl Rng) {
        let (b, rules, state) = (&self.backend(), &self.rules, &mut self.state);
        self.turn += 1;
        let intents: Vec<_> = moves.iter().map(|choice| Intent::from_code(choice.code())).collect();
        let (aims, deeds) = rules.aim(b, state, &intents);
        rules.resolve(b, state, &aims, &deeds);
        let lunges =
            rules.step_monsters(b, state, self.turn, &dice(rng, rules.dice_for(self.turn)));
        rules.suffer_unnamed(b, state, &lunges);
    }

    /// The last turn that was played.
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// Whether the match has ended.
    pub fn is_over(&self) -> bool {
        self.turn >= self.rules.scenario.turns || self.rules.has_ended(&self.backend(), &self.state)
    }

    /// A frog's cell and stats.
    pub fn frog(&self, frog: usize) -> (Cell, Stats) {
        let frog = &self.state.frogs[frog];
        (frog.at.unwrap_or_default(), frog.stats.map(|&stat| stat as u8))
    }

    /// A thing's cell and `hp`. The monsters come first; an item has 1 `hp` until it is picked.
    pub fn thing(&self, thing: usize) -> (Cell, u8) {
        let thing = &self.state.things[thing];
        (thing.at.unwrap_or_default(), thing.hp as u8)
    }

    /// Equal worlds have equal futures if their turns are a multiple of this apart.
    pub(crate) fn period(&self) -> u32 {
        self.rules.period()
    }

    /// A measure of the work of playing a turn, so that searches can count their work.
    pub(crate) fn size(&self) -> usize {
        let scenario = &self.rules.scenario;
        let actors = scenario.frogs.len() + scenario.things().filter(|thing| thing.moves()).count();
        (self.state.things.len() + 8) * (actors + 4) / 4
    }

    /// The scenario with every present cell written in.
    pub(crate) fn as_scenario(&self) -> Scenario {
        let mut scenario = Scenario::clone(&self.rules.scenario);
        scenario
            .frogs
            .iter_mut()
            .zip(&self.state.frogs)
            .for_each(|(written, frog)| written.at = frog.at);
        let things = scenario
            .monsters
            .iter_mut()
            .map(|monster| &mut monster.at)
            .chain(scenario.items.iter_mut().map(|item| &mut item.at));
        things.zip(&self.state.things).for_each(|(written, thing)| *written = thing.at);
        scenario
    }

    /// What a frog sees.
    pub fn view(&self, frog: usize) -> View {
        let alive = &self.state.frogs[frog].alive;
        let glimpse = self.rules.look(&self.backend(), &self.state, frog, alive, Secrecy::Sealed);
        self.rules.view(frog, &glimpse, None).expect("a clear glimpse is true")
    }
}

fn dice(rng: &mut impl Rng, count: usize) -> Vec<bool> {
    (0..count).map(|_| rng.random()).collect()
}

impl PartialEq for World {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

impl Eq for World {}

impl Hash for World {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.hash(hasher);
    }
}
