//! Whole turns, with every opening, each checked against the clear back end.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use fhe_core::{BackendName, Cost, Encoding, Size};
use frog_game::scenario::{Map, Terrain};
use frog_game::{Local, Move, Options, Scenario};
use keygen::KeySet;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::rig::quiet;
use super::{Lap, Rig, Workload, check, split};

/// What happens between the turns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// Nothing: all work is on the clock.
    Sustained,
    /// The work that needs no moves is done off the clock, as when players think.
    Thinking,
    /// All work is on the clock, and so are the checkpoints of a hosted match.
    Checkpoints,
}

/// A match of random moves.
#[derive(Clone)]
pub struct Turns {
    pub scenario: Arc<Scenario>,
    pub backend: BackendName,
    pub encoding: Option<Encoding>,
    pub pace: Pace,
}

impl Turns {
    pub fn new(scenario: Scenario, backend: BackendName) -> Self {
        Self { scenario: scenario.into(), backend, encoding: None, pace: Pace::Sustained }
    }

    /// The match, and the same one in the clear.
    fn start(&self, keys: Option<KeySet>, rehearses: bool) -> Result<[Local; 2]> {
        let seeded = |backend| Options { backend, seed: Some(0), ..Options::default() };
        let options = Options { encoding: self.encoding, keys, ..seeded(self.backend) };
        let scenario = || Arc::clone(&self.scenario);
        let local = match self.pace {
            _ if rehearses => Local::rehearse(scenario(), &options),
            Pace::Checkpoints => Local::checkpointed(scenario(), options, quiet()),
            Pace::Sustained | Pace::Thinking => Local::start(scenario(), options, quiet()),
        };
        let mut both = [local?, Local::start(scenario(), seeded(BackendName::Clear), quiet())?];
        // The first turn inherits no upkeep from one before it, and would flatter.
        if self.backend == BackendName::Cmux && self.scenario.turns > 1 {
            for local in &mut both {
                local.play(&vec![Move::Stay; self.scenario.frogs.len()])?;
            }
        }
        anyhow::ensure!(!both[0].is_over(), "the match ends at once, so it has no turn to measure");
        Ok(both)
    }

    pub fn workload(self, rig: &Rig) -> Result<Workload> {
        let (rehearses, frogs) = (rig.rehearses(), self.scenario.frogs.len());
        let keys =
            (self.backend == BackendName::Cmux && !rehearses).then(|| rig.key_set(frogs).clone());
        let (mut both, mut rng) =
            (self.start(keys.clone(), rehearses)?, ChaCha8Rng::seed_from_u64(4));
        Ok(Box::new(move || {
            if both[0].is_over() {
                both = self.start(keys.clone(), rehearses)?;
            }
            let [local, clear] = &mut both;
            let moves = Move::ALL.choose_iter(&mut rng).expect("there are moves");
            let moves: Vec<Move> = moves.take(frogs).copied().collect();
            if self.pace == Pace::Thinking {
                local.prepare()?;
            }
            let (before, scopes_before, start) =
                (local.cost(), local.costs_by_scope(), Instant::now());
            let (split, played) = split::of(|| local.play(&moves).map(drop));
            let lap = Lap::new(start.elapsed(), 1, local.cost() - before);
            played?;
            check(&local.report().views, &clear.play(&moves)?.views)?;
            let added = |(name, cost): (&'static str, Cost)| {
                let earlier = scopes_before.iter().find(|(earlier, _)| *earlier == name);
                (name, earlier.map_or(cost, |&(_, earlier)| cost - earlier))
            };
            Ok(Lap {
                split,
                scopes: local.costs_by_scope().into_iter().map(added).collect(),
                ..lap
            })
        }))
    }
}

/// `classic` with this many frogs, on its map stretched to `side` and strewn with rocks so that
/// the stretching makes it no simpler.
pub fn classic(side: u16, frogs: usize) -> Scenario {
    let mut scenario = Scenario::load("classic").expect("it is built in");
    let (old, mut rng) = (scenario.map.clone(), ChaCha8Rng::seed_from_u64(5));
    if side == old.size().width && frogs <= scenario.frogs.len() {
        scenario.frogs.truncate(frogs);
        return scenario;
    }
    let shrink = |coordinate: u16| coordinate * old.size().width / side;
    scenario.map = Map::from_fn(Size::new(side, side), |x, y| {
        match side > old.size().width && rng.random_ratio(1, 20) {
            true => Terrain::Rock,
            false => old.at([shrink(x), shrink(y)].into()),
        }
    });
    scenario.frogs.resize(frogs, scenario.frogs[0].clone());
    let mut open: Vec<_> =
        scenario.map.size().cells().filter(|&cell| scenario.map.at(cell).admits_frog()).collect();
    open.shuffle(&mut rng);
    let frogs = scenario.frogs.iter_mut().map(|frog| &mut frog.at);
    let things = scenario
        .monsters
        .iter_mut()
        .map(|monster| &mut monster.at)
        .chain(scenario.items.iter_mut().map(|item| &mut item.at));
    frogs.chain(things).zip(open).for_each(|(at, cell)| *at = Some(cell));
    scenario
}
