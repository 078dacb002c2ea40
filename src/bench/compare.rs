//! The cases of `frog compare`, and the estimates of its quick form.

use anyhow::Result;
use fhe_core::{BackendName, Encoding};
use frog_game::Scenario;

use super::case::{PLAYERS, Setting};
use super::turn::Turns;
pub use super::turn::classic;
use super::walk::Phase;
use super::{Case, Counts, Effort, Rig, Row, cases, sampler};

/// What is measured. A frog's step is a move, a collision test and a view, in that order, and each
/// is charged only what it adds to those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Operation {
    /// A step on a secret heading, with all that it takes to make the new place readable
    Move,
    /// The terrain at the new place, on a map with an eighth of its cells blocked
    Collision,
    /// A 5x5 window on 15 hidden things
    View,
    /// A whole turn of a scenario, with its openings
    Turn,
}

/// One operation in one encoding, on the board of `scenario`.
pub fn case(
    operation: Operation,
    (backend, encoding): (BackendName, Encoding),
    scenario: &Scenario,
    threads: usize,
) -> Case {
    let phase = match operation {
        Operation::Move => Phase::Move,
        Operation::Collision => Phase::Collision,
        Operation::View => Phase::View,
        Operation::Turn => {
            let turns = Turns { encoding: Some(encoding), ..Turns::new(scenario.clone(), backend) };
            return cases::turn(encoding, turns, threads);
        }
    };
    let size = scenario.map.size();
    let (players, side) = (Some(scenario.frogs.len()), size.sides().into_iter().max());
    cases::walk(phase, backend, encoding, size, Setting { players, side, threads, searched: None })
}

/// The samples of a bootstrap's time and, on `cmux`, of a CMux's.
struct Prices {
    backend: BackendName,
    players: usize,
    rows: Vec<Row>,
}

/// Estimates times from counts and from the measured prices of single operations.
#[derive(Default)]
pub struct Estimator(Vec<Prices>);

impl Estimator {
    fn prices(&mut self, rig: &Rig, case: &Case) -> Result<&[Row]> {
        let backend = case.backend.parse()?;
        let players = cases::on(backend, case.setting).players.unwrap_or(PLAYERS);
        let known =
            self.0.iter().position(|known| (known.backend, known.players) == (backend, players));
        if known.is_none() {
            let mut cases = cases::bootstraps(backend, players, None);
            cases.retain(|case| {
                backend != BackendName::Cmux || ["circuit", "cmux"].contains(&&*case.variant)
            });
            let rows = sampler::sample(rig, &cases, Effort::Full, f64::INFINITY, &mut |_| {})?;
            self.0.push(Prices { backend, players, rows });
        }
        Ok(&self.0[known.unwrap_or(self.0.len() - 1)].rows)
    }

    /// The row of a case that is only rehearsed. Each sample of the prices gives one of its own:
    /// the work shared out among the threads, or its longest chain if that is longer.
    pub fn estimate(&mut self, rig: &Rig, case: &Case) -> Result<Row> {
        let (counts @ Counts { bootstraps, depth, cmuxes }, threads) =
            (case.count()?, case.threads() as f64);
        let (prices, amounts) =
            (self.prices(rig, case)?, [(bootstraps / threads).max(depth), cmuxes / threads]);
        let sample = |index: usize| -> Option<f64> {
            prices
                .iter()
                .zip(amounts)
                .map(|(price, amount)| Some(price.samples.get(index)? * amount))
                .sum()
        };
        let samples = (0..).map_while(sample).collect();
        let row = Row::new(case.label(), samples, counts, prices[0].unit_seconds);
        Ok(Row { estimated: true, ..row.expect("a price has two samples") })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_move_pays_for_the_bits_of_the_position_in_every_encoding() {
        let scenario = classic(32, PLAYERS);
        for &encoding in BackendName::Cmux.encodings() {
            let operations =
                [Operation::Move, Operation::Collision, Operation::View, Operation::Turn];
            let [step, collision, view, turn] = operations.map(|operation| {
                case(operation, (BackendName::Cmux, encoding), &scenario, 1)
                    .count()
                    .unwrap()
                    .bootstraps
            });
            assert!(
                step >= 1.0 && collision + view < 1.0,
                "{encoding}: {step}, {collision}, {view}"
            );
            assert!(4.0 * (step + collision + view) <= 1.2 * turn, "{encoding}: {step}, {turn}");
        }
    }
}
