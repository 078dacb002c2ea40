//! The cost of a turn, without making keys.

use std::sync::Arc;

use fhe_core::{BackendName, Cost};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::scenario::Secrecy;
use crate::{Error, Local, Move, Options, Scenario, World};

/// What a turn of `scenario` costs on `backend`, on average, found by a rehearsal without keys.
/// The depth is that of the turn's openings, one after the other.
pub fn predict(scenario: &Arc<Scenario>, backend: BackendName) -> Cost {
    // The draws are no part of a turn, and where things stand does not change its cost.
    let world = World::new(Arc::clone(scenario), &mut ChaCha8Rng::seed_from_u64(0));
    let mut placed = world.as_scenario();
    let (crowded, still) = (world.size() > 400, !placed.things().any(|thing| thing.moves()));
    let turns = match backend {
        // Only `cmux` has upkeep that comes due every few turns; a crowd's own cost dwarfs it.
        BackendName::Cmux if crowded => 2,
        BackendName::Cmux if placed.map.size().area() > 64 * 64 => 8,
        BackendName::Cmux => 12,
        _ if crowded || (still && placed.ledger == Secrecy::Public) => 1,
        _ => 2,
    };
    placed.turns = turns + 1;
    let moves = vec![Move::Stay; placed.frogs.len()];
    let rehearse = || {
        let mut local =
            Local::rehearse(Arc::new(placed), &Options { backend, ..Options::default() })?;
        let start = local.cost();
        while local.report().turn < turns && !local.is_over() {
            local.play(&moves)?;
        }
        local.prepare()?;
        Ok::<_, Error>((local.cost() - start).per(local.report().turn.into()))
    };
    rehearse().expect("a rehearsal with the default options has no shares that could be false")
}
