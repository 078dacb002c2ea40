//! The entry point of the `frog` program.

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    match frog::cli::Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
