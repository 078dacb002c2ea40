//! `frog compare`: every encoding on every back end.

use anyhow::{Result, bail, ensure};
use clap::{Parser, ValueEnum};
use fhe_core::{BackendName, Encoding};
use itertools::{Itertools, iproduct};

use super::measure::{Lists, Output};
use super::run::{self, Plan};
use crate::bench::Effort;
use crate::bench::case::{PLAYERS, Setting, Sweep, admits, distinct};
use crate::bench::compare::{Operation, case, classic};
use crate::bench::report::Kind;

const SIDE: u16 = 32;

/// Compare the move encodings on each back end
#[derive(Parser)]
pub struct Comparison {
    /// Count the work in a rehearsal, and estimate the times from single bootstraps
    #[arg(long)]
    quick: bool,
    /// Use this scenario's board and turn in place of the classic ones, whose side is 32
    #[arg(long, value_name = "FILE", conflicts_with_all = ["side", "players"])]
    scenario: Option<String>,
    /// Only these back ends
    #[arg(long, value_delimiter = ',')]
    backend: Vec<BackendName>,
    /// Only these encodings
    #[arg(long, value_delimiter = ',')]
    encoding: Vec<String>,
    /// Only these operations
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    operation: Vec<Operation>,
    #[command(flatten)]
    lists: Lists,
    #[command(flatten)]
    output: Output,
}

impl Comparison {
    /// Reads the options of `frog compare`. A wrong one, or `--help`, ends the program.
    pub fn from_options(options: impl IntoIterator<Item = String>) -> Self {
        Self::parse_from(["frog compare".into()].into_iter().chain(options))
    }

    /// Measures, prints and writes the comparison, with `own` encodings beside the built-in ones.
    pub fn run(self, own: &[Encoding]) -> Result<()> {
        run(self, own)
    }
}

/// Each back end with each encoding that it can run, of those that were asked for.
fn pairs(args: &Comparison, own: &[Encoding]) -> Result<Vec<(BackendName, Encoding)>> {
    let known = [BackendName::Clear.encodings(), own].concat();
    if let Some(name) =
        known.iter().map(|encoding| encoding.name().to_lowercase()).duplicates().next()
    {
        bail!("two encodings are called {name:?}; give each a name of its own");
    }
    let find = |name: &String| match known
        .iter()
        .find(|known| known.name().eq_ignore_ascii_case(name.trim()))
    {
        Some(&encoding) => Ok(encoding),
        None => bail!("there is no encoding {name:?}; choose from {}", known.iter().join(", ")),
    };
    let wanted: Vec<_> = args.encoding.iter().map(find).try_collect()?;
    let backends =
        BackendName::ENCRYPTED.into_iter().filter(|backend| admits(&args.backend, backend));
    let pairs = backends.flat_map(|backend| {
        backend.encodings().iter().chain(own).map(move |&encoding| (backend, encoding))
    });
    let pairs: Vec<_> = pairs.filter(|(_, encoding)| admits(&wanted, encoding)).collect();
    ensure!(!pairs.is_empty(), "no encrypted back end that was asked for has such an encoding");
    Ok(pairs)
}

fn run(args: Comparison, own: &[Encoding]) -> Result<()> {
    let pairs = pairs(&args, own)?;
    let scenario = args.scenario.as_deref().map(super::load_scenario).transpose()?;
    let operations =
        Operation::value_variants().iter().filter(|operation| admits(&args.operation, operation));
    let cases = |sweep: &Sweep| {
        let board = |Setting { players, side, threads, .. }| {
            (
                scenario
                    .clone()
                    .unwrap_or_else(|| classic(side.unwrap_or(SIDE), players.unwrap_or(PLAYERS))),
                threads,
            )
        };
        let boards: Vec<_> = sweep.settings(SIDE).into_iter().map(board).collect();
        // The encodings come last, so that those which are compared are sampled together.
        let by_backend = pairs.chunk_by(|(a, _), (b, _)| a == b);
        distinct(iproduct!(operations.clone(), by_backend, &boards).flat_map(
            |(&operation, pairs, (scenario, threads))| {
                pairs.iter().map(move |&pair| case(operation, pair, scenario, *threads))
            },
        ))
    };
    let effort = if args.quick { Effort::Quick } else { Effort::Full };
    let plan = Plan {
        kind: Kind::Compare,
        effort,
        sweep: args.lists.sweep(),
        cases: &cases,
        noise: Vec::new(),
    };
    run::run(&plan, args.output)
}
