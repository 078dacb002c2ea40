//! `frog replay`: watch a recorded match.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use frog_game::FrogGame;
use frog_game::screen::{Model, Order};
use frog_net::cli::replay;
use frog_net::console::{has_terminal, print};

use crate::screen::{lines, print_scores, terminal, web};

/// The arguments of `frog replay`.
#[derive(clap::Args)]
pub struct Args {
    /// A file from `--record`, or the record.json in a state folder
    file: PathBuf,
    /// Look through this frog's eyes [default: lift the fog, or print every view]
    #[arg(long, value_name = "N", alias = "seat")]
    frog: Option<usize>,
    /// Watch in a browser
    #[arg(long, conflicts_with = "json")]
    web: bool,
    /// Print the lines of `frog play --json`
    #[arg(long)]
    json: bool,
}

/// Shows the match in a record.
pub fn run(Args { file, frog, web, json }: Args) -> anyhow::Result<()> {
    let record = replay::read(&file)?;
    if json {
        return replay::print::<FrogGame>(&record, json, frog);
    }
    let mut model = Model::replaying(&record).with_context(|| format!("cannot replay {file:?}"))?;
    let last = model.scene().memories.len() - 1;
    ensure!(frog.is_none_or(|frog| frog <= last), "this match has the frogs 0 to {last}");
    if web {
        return web::replay(model, frog);
    }
    if has_terminal() {
        return terminal::replay(model, frog);
    }
    loop {
        lines::boards(&model, frog).iter().try_for_each(|boards| print(boards))?;
        if model.outcome().is_some() {
            return Ok(print_scores(&model)?);
        }
        model.order(Order::Step(1), Duration::ZERO);
    }
}
