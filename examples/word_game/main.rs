//! A word game on encrypted grids, built on `fhe-core` and `keygen` alone.
//!
//! Two players take turns to call a letter, and each puts every called letter in a secret cell
//! of its own 5x5 grid. The best word of each row and column scores 3, 4 or 10 points for three,
//! four or five letters. The grids are filled and scored under encryption, and only the two
//! scores are opened.
//!
//! ```text
//! cargo run --release --example word_game -- --players human,hard --words my-list.txt
//! ```

mod bot;
mod game;
mod grid;
mod list;
mod person;
mod rules;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use fhe_core::{Board, Engine, Progress};
use indicatif::{ProgressBar, ProgressStyle};
use keygen::Circle;

use crate::bot::Bot;
use crate::game::Player;
use crate::list::WordList;
use crate::person::Person;

/// Call letters in turn, hide them in a 5x5 grid, and score its words under encryption
#[derive(Parser)]
struct Args {
    /// The two players, the first caller first [default: human,hard in a terminal, else easy,hard]
    #[arg(long, value_name = "A,B", value_delimiter = ',', ignore_case = true)]
    players: Vec<Kind>,
    /// A UTF-8 word list to play with, in place of the built-in one
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// Fix the bots' choices, which are then no secret; it never touches a key
    #[arg(long)]
    seed: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    Human,
    Easy,
    Hard,
}

impl Args {
    fn players(&self) -> Result<[Kind; 2]> {
        let usual = if io::stdin().is_terminal() { Kind::Human } else { Kind::Easy };
        let kinds = if self.players.is_empty() { &[usual, Kind::Hard] } else { &self.players[..] };
        ensure!(kinds.len() == 2, "--players takes two players, such as human,hard");
        ensure!(kinds != [Kind::Human; 2], "two people at one screen would see each other's grids");
        Ok([kinds[0], kinds[1]])
    }
}

fn progress_bar(work: &'static str, steps: usize) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{msg} {bar:30}")?;
    Ok(ProgressBar::new(steps as u64).with_style(style).with_message(work))
}

fn run(args: Args) -> Result<()> {
    let kinds = args.players()?;
    let list = args.words.as_deref().map_or_else(|| Ok(WordList::built_in()), WordList::read)?;
    writeln!(io::stderr(), "{list}")?;
    let (names, seed) = (["Player 1", "Player 2"], args.seed.unwrap_or_else(rand::random));
    let mut players = [0, 1].map(|seat| -> Box<dyn Player> {
        let seed = seed.wrapping_add(seat as u64);
        match kinds[seat] {
            Kind::Human => Box::new(Person::new(&list, io::stdin().lock(), io::stderr())),
            Kind::Easy => Box::new(Bot::easy(&list, seed)),
            Kind::Hard => Box::new(Bot::hard(&list, seed)),
        }
    });

    let (started, bar) = (Instant::now(), progress_bar("Making keys", 100)?);
    let shown = bar.clone();
    let progress: Progress = Arc::new(move |_, done| shown.set_position((100.0 * done) as u64));
    let (mut circle, b) = Circle::with_new_key(2, Board::NONE, &progress)?;
    bar.finish_and_clear();
    let mut out = io::stdout();
    let turns = game::play(&b, &mut circle, &mut players, |seat, letter| {
        writeln!(out, "{} calls {}", names[seat], list.symbol(letter))
    })?;

    let bar = progress_bar("Scoring", turns.len() * grid::lines().count())?;
    let scores = game::open_scores(&b, &mut circle, &list, &turns, || bar.inc(1))?;
    bar.finish_and_clear();
    writeln!(out, "{} scores {}, {} scores {}", names[0], scores[0], names[1], scores[1])?;
    match scores[0].cmp(&scores[1]) {
        Ordering::Equal => writeln!(out, "It is a draw")?,
        order => writeln!(out, "{} wins", names[usize::from(order.is_lt())])?,
    }
    let (cost, seconds) = (b.cost(), started.elapsed().as_secs_f32());
    let work = format!("{} bootstraps and {} CMuxes", cost.bootstraps, cost.cmuxes);
    Ok(writeln!(io::stderr(), "{seconds:.1} s with keys, {work}; no grid was opened")?)
}

fn main() -> ExitCode {
    let Err(error) = run(Args::parse()) else { return ExitCode::SUCCESS };
    if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    writeln!(io::stderr(), "error: {error:#}").ok();
    ExitCode::FAILURE
}
