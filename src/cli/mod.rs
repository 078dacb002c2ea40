//! The command line. Each command has a module with its arguments and a `run`.

use clap::{CommandFactory, Parser, Subcommand};

/// Games whose state nobody can see.
#[derive(Parser)]
#[command(name = "frog", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Cli {
    /// Runs the command that was asked for.
    pub fn run(self) -> anyhow::Result<()> {
        match self.command {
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
