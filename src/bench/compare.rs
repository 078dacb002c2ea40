//! The encodings side by side.

use anyhow::{Context, Result};
use fhe_core::{BackendName, Board, Encoding};
use frog_game::Scenario;

use super::stats::round;
use super::turn::Turns;
pub use super::turn::classic;
pub use super::walk::Operation;
use super::walk::Walk;
use super::{Figures, Rig};

impl std::fmt::Display for Operation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// One operation in one encoding on one back end.
#[derive(Clone, Copy)]
pub struct Entry {
    pub backend: BackendName,
    pub encoding: Encoding,
    pub operation: Operation,
}

impl Entry {
    /// Its figures on the board of `scenario`.
    pub fn measure(self, rig: &Rig, scenario: &Scenario) -> Result<Figures> {
        let Self { backend, encoding, operation } = self;
        // Only `cmux` has upkeep to average over; gates cost the same at every step.
        let laps = match (backend, operation) {
            (BackendName::Cmux, Operation::Turn) => 12,
            (BackendName::Cmux, Operation::Move) if rig.rehearses() => 1200,
            (BackendName::Cmux, _) => 48,
            (_, Operation::Turn | Operation::View) => 1,
            _ => 2,
        };
        let board = Board { encoding, ..Board::new(scenario.map.size(), backend) };
        let workload = match operation {
            Operation::Turn => {
                Turns { encoding: Some(encoding), ..Turns::new(scenario.clone(), backend) }
                    .workload(rig)?
            }
            _ => rig.build(backend, board, Walk(board.size, operation))?,
        };
        Figures::measure(workload, laps)
    }
}

/// The measured times from which those of counted work are estimated.
pub struct Prices {
    bootstrap: f64,
    cmux: f64,
}

impl Prices {
    pub fn measure(rig: &Rig, backend: BackendName) -> Result<Self> {
        let time = |wanted: &dyn Fn(&super::Case) -> bool| {
            let own = |case: &super::Case| {
                case.name == "bootstrap" && case.backend == backend.to_string() && wanted(case)
            };
            super::all()
                .into_iter()
                .find(own)
                .map(|case| Figures::measure((case.prepare)(rig)?, case.laps[0]))
                .transpose()
        };
        let bootstrap = time(&|_| true)?.context("every back end has a bootstrap")?.seconds;
        Ok(Self {
            bootstrap,
            cmux: time(&|case| case.variant == "cmux")?.unwrap_or_default().seconds,
        })
    }

    /// The counts with the time that they should take: the work shared out, or its longest chain.
    pub fn estimate(&self, counts: Figures) -> Figures {
        let threads = rayon::current_num_threads() as f64;
        Figures {
            seconds: (counts.bootstraps / threads).max(counts.depth) * self.bootstrap
                + counts.cmuxes * self.cmux / threads,
            ..counts
        }
    }
}

/// For each back end and operation, the quickest encoding and how it compares with `binary`.
pub fn verdicts(results: &[(Entry, Figures)]) -> Vec<String> {
    let mut sorted = results.to_vec();
    sorted.sort_by_key(|(entry, _)| (entry.backend as u8, entry.operation as u8));
    let groups =
        sorted.chunk_by(|(a, _), (b, _)| (a.backend, a.operation) == (b.backend, b.operation));
    let verdict = |group: &[(Entry, Figures)]| {
        let (winner, best) =
            group.iter().min_by(|(_, a), (_, b)| a.seconds.total_cmp(&b.seconds))?;
        let baseline = group.iter().find(|(entry, _)| entry.encoding == Encoding::Binary);
        let ratio = baseline.map(|(_, binary)| {
            format!(", at {} times the time of binary", round(best.seconds / binary.seconds))
        });
        Some(format!(
            "{} on {}: the winner is {}{}",
            winner.operation,
            winner.backend,
            winner.encoding,
            ratio.unwrap_or_default()
        ))
    };
    groups.filter_map(verdict).collect()
}
