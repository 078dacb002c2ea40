//! The entry point of the `frog` program.

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    frog_net::cli::exit_code(frog::cli::Cli::parse().run())
}
