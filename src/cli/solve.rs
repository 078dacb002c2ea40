//! `frog solve`: a shortest win, as a moves file.

use std::io::{Write, stdout};
use std::sync::Arc;

use anyhow::anyhow;
use frog_game::solve::{Unsolved, solve};
use frog_game::{Move, printable};

#[derive(clap::Args)]
pub struct Args {
    /// A scenario file or the name of a built-in scenario
    scenario: String,
    /// Search this many times longer, in as many times more memory, before giving up
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100))]
    effort: u32,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let scenario = Arc::new(super::load_scenario(&args.scenario)?);
    let outcome = super::spinning("Searching", || solve(&scenario, args.effort));
    let solution = outcome.map_err(|why| {
        let hint = if matches!(why, Unsolved::GaveUp(_)) { "; try a higher --effort" } else { "" };
        anyhow!("{}: {why}{hint}", printable(&args.scenario))
    })?;
    let turns = solution.turns.len();
    if solution.shortest {
        eprintln!("Turns of a shortest win: {turns}.");
    } else {
        eprintln!("Turns of the shortest win by one frog: {turns}.");
        eprintln!("Gave up on finding a shorter one by several; try a higher --effort.");
    }
    let mut out = stdout().lock();
    for moves in solution.turns {
        writeln!(out, "{}", moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" "))?;
    }
    Ok(())
}
