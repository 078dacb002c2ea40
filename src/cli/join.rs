//! `frog join`: take a seat in a hosted match.

use super::frontend::frontend;

/// The arguments of `frog join`.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    join: frog_net::cli::join::Args,
    /// Play in a browser
    #[arg(long, conflicts_with = "json")]
    web: bool,
}

/// Plays a seat until its match ends.
pub fn run(Args { join, web }: Args) -> anyhow::Result<()> {
    frog_net::cli::join::run(join, &frontend(web))
}
