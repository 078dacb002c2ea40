//! Matches between bots, and ratings from their results.

use std::sync::Arc;

use fhe_core::{BackendName, Cell, Size};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{BotName, Dice};
use crate::scenario::{Frog, Map, Secrecy, Sight, Terrain};
use crate::{Error, Local, Options, Scenario};

/// A 16x16 board for two frogs, with random rocks and pools, and everything on it hidden.
/// Even seeds have a public ledger, and odd ones a sealed one.
pub fn random_board(seed: u64) -> Scenario {
    let (size, mut dice) = (Size::new(16, 16), Dice::seed_from_u64(seed));
    let mut map = Map::from_fn(size, |_, _| Terrain::Grass);
    for _ in 0..16 {
        let terrain = if dice.random() { Terrain::Rock } else { Terrain::Water };
        let mut cell = Cell::new(dice.random_range(0..16), dice.random_range(0..16));
        for _ in 0..3 {
            map.set(cell, terrain);
            let step = if dice.random() { [1, 0] } else { [0, 1] };
            cell = size.shift(cell, step).unwrap_or(cell);
        }
    }
    let mut scenario = Scenario {
        name: format!("Arena {seed}"),
        turns: 80,
        ledger: Secrecy::Public,
        sight: Sight::Square,
        radius: 2,
        map,
        frogs: vec![Frog::default(); 2],
        monsters: Vec::new(),
        items: Vec::new(),
        portals: Vec::new(),
        shuffle_portals: false,
    };
    scenario.fill();
    scenario.ledger = if seed.is_multiple_of(2) { Secrecy::Public } else { Secrecy::Sealed };
    scenario
}

/// Plays a match in the clear, in which two bots take the seats in turn, and gives the best
/// score of each.
pub fn duel(scenario: &Arc<Scenario>, bots: [BotName; 2], seed: u64) -> Result<[u32; 2], Error> {
    let options = Options { backend: BackendName::Clear, seed: Some(seed), ..Options::default() };
    let mut game = Local::start(scenario.clone(), options, Arc::new(|_, _| ()))?;
    let seat = |frog: usize| bots[frog % 2].build(scenario.clone(), frog, seed);
    let mut players: Vec<_> = (0..scenario.frogs.len()).map(seat).collect();
    while !game.is_over() {
        let report = game.report();
        let seats = players.iter_mut().zip(&report.views);
        let moves =
            seats.map(|(bot, view)| bot.choose(report.turn + 1, view, report.ledger.as_ref()));
        game.play(&moves.collect::<Vec<_>>())?;
    }
    let scores = game.scores()?;
    Ok([0, 1].map(|side| scores.iter().copied().skip(side).step_by(2).max().unwrap_or(0)))
}

/// The result of a match between two entrants of a tournament.
#[derive(Clone, Copy, Debug)]
pub struct Bout {
    /// The entrants' numbers.
    pub sides: [usize; 2],
    /// Their scores.
    pub scores: [u32; 2],
}

/// An entrant's strength on the Elo scale, on which the entrants average 1500.
#[derive(Clone, Copy, Debug)]
pub struct Rating {
    /// The rating that fits the results best.
    pub elo: f64,
    /// Half the width of its 95% interval.
    pub margin: f64,
}

/// Rates the entrants from the bouts of each board. Bouts on one board are not independent, so
/// the uncertainty comes from fitting again to boards that are drawn with replacement.
pub fn rate(entrants: usize, boards: &[Vec<Bout>]) -> Vec<Rating> {
    const REFITS: usize = 200;
    let mut dice = Dice::seed_from_u64(0);
    let refit = |_| fit(entrants, boards.iter().filter_map(|_| boards.choose(&mut dice)).flatten());
    let refits: Vec<Vec<f64>> = (0..REFITS).map(refit).collect();
    let rating = |(entrant, elo): (usize, f64)| {
        let squares: f64 = refits.iter().map(|refit| (refit[entrant] - elo).powi(2)).sum();
        Rating { elo, margin: 1.96 * (squares / REFITS as f64).sqrt() }
    };
    fit(entrants, boards.iter().flatten()).into_iter().enumerate().map(rating).collect()
}

/// Fits the Bradley-Terry model by Zermelo's iteration. A tie is half a win, and each pair is
/// given one tie more than it played, which keeps an unbeaten entrant's rating finite.
fn fit<'a>(entrants: usize, bouts: impl Iterator<Item = &'a Bout>) -> Vec<f64> {
    let mut wins = vec![vec![0.5; entrants]; entrants];
    for &Bout { sides: [a, b], scores } in bouts {
        let share = f64::from(scores[0].cmp(&scores[1]) as i8 + 1) / 2.0;
        wins[a][b] += share;
        wins[b][a] += 1.0 - share;
    }
    let mut strength = vec![1.0; entrants];
    for a in (0..entrants).cycle().take(1000 * entrants) {
        let others = || (0..entrants).filter(|&b| b != a);
        let exposure = |b: usize| (wins[a][b] + wins[b][a]) / (strength[a] + strength[b]);
        strength[a] =
            others().map(|b| wins[a][b]).sum::<f64>() / others().map(exposure).sum::<f64>();
    }
    let elo: Vec<f64> = strength.into_iter().map(|strength| 400.0 * f64::log10(strength)).collect();
    let mean = elo.iter().sum::<f64>() / entrants as f64;
    elo.into_iter().map(|elo| 1500.0 + elo - mean).collect()
}
