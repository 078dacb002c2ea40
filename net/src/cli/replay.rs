//! `replay`: print a recorded match.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use frog_engine::{Game, Record};

pub use crate::record::read;
use crate::{console, screen};

/// The arguments of `replay`.
#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A file from `--record`, or the record.json in a state folder
    file: PathBuf,
    /// Show only what this seat saw
    #[arg(long, value_name = "N")]
    seat: Option<usize>,
    /// Print the lines of `play --json`
    #[arg(long)]
    json: bool,
}

/// Prints the match in a file.
pub fn run<G: Game>(args: Args) -> Result<()> {
    print::<G>(&read(&args.file)?, args.json, args.seat)
}

/// Prints each turn of a record, with every view or that of `seat`, and then the scores.
pub fn print<G: Game>(record: &Record, json: bool, seat: Option<usize>) -> Result<()> {
    let mut replay = record.replay::<G>()?;
    let game = replay.game().clone();
    let last = game.seats() - 1;
    ensure!(seat.is_none_or(|seat| seat <= last), "this match has the seats 0 to {last}");
    let name = |seat| record.names.get(seat).cloned().unwrap_or_else(|| game.seat_name(seat));
    for report in &mut replay {
        let report = report?;
        let report = seat.map(|seat| report.seen_by(seat)).unwrap_or(report);
        console::print(&match json {
            true => game.line(&report),
            false => screen::views(&game, &report, |index| name(seat.unwrap_or(index))),
        })?;
    }
    let scores = replay.scores().expect("a replay that has ended has its scores");
    Ok(console::print(&match json {
        true => screen::scores_line(scores),
        false => screen::scores_table::<G>(scores, name),
    })?)
}
