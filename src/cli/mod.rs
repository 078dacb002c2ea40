//! The command line. Each command has a module with its arguments and a `run`.

mod check;
mod edit;
mod play;
mod scenarios;

use clap::{CommandFactory, Parser, Subcommand};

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
    /// Edit a scenario in a browser
    Edit(edit::Args),
    /// List the built-in scenarios
    Scenarios(scenarios::Args),
    /// Validate a scenario, draw it, and say what it makes public and what a turn costs
    Check(check::Args),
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
            Command::Edit(args) => edit::run(args),
            Command::Scenarios(args) => scenarios::run(args),
            Command::Check(args) => check::run(args),
            Command::Completions { shell } => {
                clap_complete::generate(
                    shell,
                    &mut Self::command(),
                    "frog",
                    &mut std::io::stdout(),
                );
                Ok(())
            }
        }
    }
}
