//! Random play.

use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};

use super::rules::berths;
use super::text::{Action, Fleet, Ledger, flaw};

/// A uniform legal fleet.
pub fn fleet(rng: &mut impl Rng) -> Fleet {
    loop {
        let berth = |ship| berths(ship).choose(rng).expect("every ship fits the sea").0;
        let fleet = std::array::from_fn(berth);
        if flaw(&fleet).is_none() {
            return fleet;
        }
    }
}

/// A fleet, or a shot at an untried cell: beside a hit if there is one, so that matches end sooner.
pub fn action(seat: usize, ledger: &Ledger, rng: &mut impl Rng) -> Action {
    if !ledger.placed[seat] {
        return Action::Place(fleet(rng));
    }
    let shots: Vec<_> = ledger.shots_at(1 - seat).collect();
    let distance = |a: u32, b: u32| (a % 10).abs_diff(b % 10) + (a / 10).abs_diff(b / 10);
    let is_near = |cell| shots.iter().any(|&(at, answer)| answer == 1 && distance(at, cell) == 1);
    let untried = (0..100).filter(|&cell| shots.iter().all(|&(at, _)| at != cell));
    let best = untried.map(|cell| (is_near(cell), rng.random::<u32>(), cell)).max();
    Action::Shoot(best.map_or(0, |(.., cell)| cell))
}
