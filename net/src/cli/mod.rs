//! The commands that any game has. Each has a module with its arguments and a `run`, for a program
//! that adds commands or screens of its own.

pub mod host;
pub mod join;
pub mod matches;
pub mod page;
pub mod play;
pub mod replay;

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use clap::{Parser, Subcommand};
use frog_engine::Game;

use crate::agents::Program;
use crate::{Frontend, Page, console};

/// A game whose state nobody can see. Without a command, it plays a local match.
#[derive(Parser)]
struct Cli<A: clap::Args> {
    #[command(subcommand)]
    command: Command<A>,
}

/// The arguments of a command, after those of the game.
#[derive(clap::Args)]
struct WithGame<A: clap::Args, B: clap::Args> {
    #[command(flatten)]
    game: A,
    #[command(flatten)]
    args: B,
}

#[derive(Subcommand)]
enum Command<A: clap::Args> {
    /// Play a match with every seat in this process
    Play(WithGame<A, play::Args>),
    /// Host a match for players on their own machines, and learn none of their views
    Host(WithGame<A, host::Args>),
    /// Take a seat in a hosted match
    Join(join::Args),
    /// List, resume and erase stored matches
    Matches(matches::Args),
    /// Print a recorded match
    Replay(replay::Args),
    /// Write the page that plays in a browser, to serve it from a place that you trust
    Page(page::Args),
}

/// The whole program of a game. `game` makes the game from the arguments `A` that `play` and `host`
/// take beside their own: a type that derives [`clap::Args`], or `()`.
pub fn main<A: clap::Args, G: Game>(game: impl FnOnce(A) -> Result<G>) -> ExitCode {
    program(Frontend::default(), game)
}

/// The same, for a game that also plays by link, on a page that `frog-page` has built.
pub fn main_with_page<A: clap::Args, G: Game>(
    page: Page,
    game: impl FnOnce(A) -> Result<G>,
) -> ExitCode {
    program(Frontend { page: Some(page), ..Frontend::default() }, game)
}

fn program<A: clap::Args, G: Game>(
    frontend: Frontend<G>,
    game: impl FnOnce(A) -> Result<G>,
) -> ExitCode {
    let mut words: Vec<_> = std::env::args_os().collect();
    let is_command = |word: &OsString| {
        word.to_str().is_some_and(|word| {
            Command::<A>::has_subcommand(word) || matches!(word, "help" | "-h" | "--help")
        })
    };
    if !words.get(1).is_some_and(is_command) {
        words.insert(words.len().min(1), "play".into());
    }
    let run = || match Cli::<A>::parse_from(words).command {
        Command::Play(WithGame { game: own, args }) => play::run(args, game(own)?, &frontend),
        Command::Host(WithGame { game: own, args }) => host::run(args, game(own)?, frontend.page),
        Command::Join(args) => join::run(args, &frontend),
        Command::Matches(args) => matches::run(args, &frontend),
        Command::Replay(args) => replay::run::<G>(args),
        Command::Page(args) => page::run(args, frontend.page),
    };
    exit_code(run())
}

/// The exit status for a command's outcome. An error is said on standard error.
pub fn exit_code(outcome: Result<()>) -> ExitCode {
    console::done_waiting();
    match outcome {
        Err(error) if !is_closed_output(&error) => {
            format!("error: {error:#}").lines().for_each(console::note);
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Whether standard output has lost its reader, as after `| head`. Every other broken pipe comes
/// with a context.
fn is_closed_output(error: &anyhow::Error) -> bool {
    let kind = error.downcast_ref().map(io::Error::kind);
    kind == Some(io::ErrorKind::BrokenPipe) && error.chain().count() == 1
}

#[derive(clap::Args)]
struct ProgramArgs {
    /// Let a program play for you, which reads each turn as a JSON line and answers with a move
    #[arg(long, value_name = "PROGRAM")]
    bot_command: Option<String>,
    /// The time that the program has for each answer
    #[arg(long, value_name = "N", default_value_t = 10, requires = "bot_command")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    bot_seconds: u32,
}

impl ProgramArgs {
    fn program(&self) -> Result<Option<Program>> {
        let patience = Duration::from_secs(self.bot_seconds.into());
        self.bot_command.as_deref().map(|command| Program::new(command, patience)).transpose()
    }
}
