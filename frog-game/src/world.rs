//! A match in the clear, as a plain value: what bots and the solver search.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use fhe_core::{Backend, Cell, Clear};
use rand::{Rng, RngExt};

use crate::rules::{Draw, Intent, Rules, StateOf};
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
        let bites = rules.step_monsters(b, state, self.turn, &dice(rng, rules.dice_for(self.turn)));
        rules.suffer(b, state, &bites);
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
        let glimpse = self.rules.look(&self.backend(), &self.state, frog);
        self.rules.view(frog, &glimpse).expect("a clear glimpse is true")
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
