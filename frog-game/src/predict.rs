//! The cost of a turn, without making keys.

use std::sync::Arc;

use fhe_core::{BackendName, Cost, within_budget};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::{Error, Local, Move, Options, Scenario, World};

/// Counting stops at this many bootstraps for one opening, which would take some ten minutes.
pub const MAX_COUNTED: u64 = 100_000;
/// The longest that `cmux` puts off its upkeep.
const TURNS: u32 = 12;
/// A rehearsal starts no further turn after this much work, in CMuxes.
const PATIENCE: u64 = 150_000;
/// Building a gate of the other back ends counts for this many.
const GATE: u64 = 20;

/// What a turn of `scenario` costs on `backend`, on average, found by a rehearsal without keys;
/// `None` beyond [`MAX_COUNTED`]. The depth is that of the turn's openings, one after the other.
pub fn predict(scenario: &Arc<Scenario>, backend: BackendName) -> Option<Cost> {
    // The draws are no part of a turn, and where things stand does not change its cost.
    let world = World::new(Arc::clone(scenario), &mut ChaCha8Rng::seed_from_u64(0));
    let placed = Scenario { turns: TURNS + 1, ..world.as_scenario() };
    let moves = vec![Move::Stay; placed.frogs.len()];
    let rehearse = || {
        let mut local =
            Local::rehearse(Arc::new(placed), &Options { backend, ..Options::default() })?;
        let (start, mut work) = (local.cost(), 0);
        while local.report().turn < TURNS && work < PATIENCE && !local.is_over() {
            local.play(&moves)?;
            let spent = local.cost() - start;
            work = spent.cmuxes + GATE * spent.bootstraps;
        }
        local.prepare()?;
        Ok::<_, Error>((local.cost() - start).per(local.report().turn.into()))
    };
    let cost = within_budget(MAX_COUNTED, rehearse)?;
    Some(cost.expect("a rehearsal with the default options has no shares that could be false"))
}
