//! The command line. Each command has a module with its arguments and a `run`.

mod arena;
mod bench;
mod check;
mod compare;
mod edit;
mod frontend;
mod generate;
mod host;
mod join;
mod keygen;
mod matches;
mod measure;
mod params;
mod play;
mod replay;
mod run;
mod scenarios;
mod solve;

use clap::{CommandFactory, Parser, Subcommand};
pub use compare::Comparison;
use frog_game::scenario::Loaded;
use frog_game::{FileError, Scenario};
use frog_net::console;

/// Games whose state nobody can see. Without a command, plays the demo.
#[derive(Parser)]
#[command(name = "frog", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play a match with every seat in this process
    Play(play::Args),
    /// Host a match for players on their own machines, and learn none of their views
    Host(host::Args),
    /// Take a seat in a hosted match
    Join(join::Args),
    /// Watch a recorded match, with the fog lifted or through one frog's eyes
    Replay(replay::Args),
    /// List, resume and erase stored matches
    Matches(matches::Args),
    /// Write the page that plays in a browser, to serve it from a place that you trust
    Page(frog_net::cli::page::Args),
    /// Edit a scenario in a browser
    Edit(edit::Args),
    /// List the built-in scenarios
    Scenarios(scenarios::Args),
    /// Validate a scenario, draw it, and say what it makes public and what a turn costs
    Check(check::Args),
    /// Print a new dungeon that is proved winnable
    Generate(generate::Args),
    /// Print the moves of a shortest win
    Solve(solve::Args),
    /// Play a tournament of bots, and rate them
    Arena(arena::Args),
    /// Run the key ceremony here, and store its keys
    Keygen(keygen::Args),
    /// Print the parameter sets, with their security and chance of failure
    Params(params::Args),
    /// Time bootstraps, look-ups, moves and turns on this machine
    Bench(bench::Args),
    /// Compare the move encodings on each back end
    Compare(Comparison),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Cli {
    /// Runs the command that was asked for.
    pub fn run(self) -> anyhow::Result<()> {
        let Some(command) = self.command else { return play::demo() };
        match command {
            Command::Play(args) => play::run(args),
            Command::Host(args) => host::run(args),
            Command::Join(args) => join::run(args),
            Command::Replay(args) => replay::run(args),
            Command::Matches(args) => matches::run(args),
            Command::Page(args) => frog_net::cli::page::run(args, Some(frontend::PAGE)),
            Command::Edit(args) => edit::run(args),
            Command::Scenarios(args) => scenarios::run(args),
            Command::Check(args) => check::run(args),
            Command::Generate(args) => generate::run(args),
            Command::Solve(args) => solve::run(args),
            Command::Arena(args) => arena::run(args),
            Command::Keygen(args) => keygen::run(args),
            Command::Params(args) => params::run(args),
            Command::Bench(args) => bench::run(args),
            Command::Compare(args) => args.run(&[]),
            Command::Completions { shell } => {
                // The library panics when it cannot write.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "frog", &mut script);
                Ok(console::print(String::from_utf8(script)?.trim_end())?)
            }
        }
    }
}

/// Loads a scenario, and prints its warnings on standard error.
fn load_scenario(name_or_path: &str) -> Result<Scenario, FileError> {
    let Loaded { scenario, warnings } = Loaded::load(name_or_path)?;
    warnings.iter().for_each(|warning| console::note(&format!("warning: {warning}")));
    Ok(scenario)
}

/// Shows a spinner on a terminal during work whose length is not known.
fn spinning<T>(message: &'static str, work: impl FnOnce() -> T) -> T {
    let spinner = indicatif::ProgressBar::new_spinner().with_message(message);
    spinner.enable_steady_tick(std::time::Duration::from_millis(100));
    let outcome = work();
    spinner.finish_and_clear();
    outcome
}
