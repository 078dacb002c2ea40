//! Whole turns, with every opening, each checked against the clear back end.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use fhe_core::{BackendName, Encoding, Size};
use frog_game::scenario::{Map, Terrain};
use frog_game::{Local, Move, Options, Scenario};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::confined::Confined;
use super::rig::{PLAYERS, quiet};
use super::{Lap, Rig, Workload, check};

/// A match of random moves.
#[derive(Clone)]
pub struct Turns {
    pub scenario: Arc<Scenario>,
    pub backend: BackendName,
    pub encoding: Option<Encoding>,
    /// Whether the work that needs no moves is done off the clock, as when players think.
    pub thinking: bool,
    /// The threads to use, in place of all.
    pub threads: Option<usize>,
}

impl Turns {
    pub fn new(scenario: Scenario, backend: BackendName) -> Self {
        Self { scenario: scenario.into(), backend, encoding: None, thinking: false, threads: None }
    }

    pub fn workload(self, rig: &Rig) -> Result<Workload> {
        let rehearses = rig.rehearses();
        let stored =
            self.backend == BackendName::Cmux && self.scenario.frogs.len() == PLAYERS && !rehearses;
        let keys = stored.then(|| rig.cmux_keys());
        let (mut matches, mut rng) = (None::<Confined<[Local; 2]>>, ChaCha8Rng::seed_from_u64(4));
        Ok(Box::new(move || {
            let is_over = matches
                .as_ref()
                .map_or(Ok(true), |both| both.with(|[local, _]| Ok(local.is_over())))?;
            if is_over {
                let seeded = |backend| Options { backend, seed: Some(0), ..Options::default() };
                let options =
                    Options { encoding: self.encoding, keys: keys.clone(), ..seeded(self.backend) };
                let scenario = self.scenario.clone();
                matches = Some(Confined::new(self.threads, move || {
                    let warms_up = options.backend == BackendName::Cmux && scenario.turns > 1;
                    let local = match rehearses {
                        true => Local::rehearse(scenario.clone(), &options),
                        false => Local::start(scenario.clone(), options, quiet()),
                    };
                    let mut both = [
                        local?,
                        Local::start(scenario.clone(), seeded(BackendName::Clear), quiet())?,
                    ];
                    // The first turn inherits no upkeep from one before it, and would flatter.
                    for local in both.iter_mut().filter(|_| warms_up) {
                        local.play(&vec![Move::Stay; scenario.frogs.len()])?;
                    }
                    Ok(both)
                })?);
            }
            let moves = Move::ALL.choose_iter(&mut rng).expect("there are moves");
            let (moves, thinking): (Vec<Move>, _) =
                (moves.take(self.scenario.frogs.len()).copied().collect(), self.thinking);
            matches.as_ref().expect("a match has begun").with(move |[local, clear]| {
                if thinking {
                    local.prepare()?;
                }
                let (before, start) = (local.cost(), Instant::now());
                local.play(&moves)?;
                let lap = Lap { took: start.elapsed(), cost: local.cost() - before, operations: 1 };
                check(&local.report().views, &clear.play(&moves)?.views).map(|()| lap)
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
