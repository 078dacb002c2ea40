//! `frog host`: relay a match whose views the host never learns.

use std::sync::Arc;

use frog_game::FrogGame;

/// The arguments of `frog host`.
#[derive(clap::Args)]
pub struct Args {
    /// A built-in scenario, a scenario file or a map file
    scenario: String,
    #[command(flatten)]
    host: frog_net::cli::host::Args,
}

/// Hosts a match until it ends.
pub fn run(Args { scenario, host }: Args) -> anyhow::Result<()> {
    let game = FrogGame::from(Arc::new(super::load_scenario(&scenario)?));
    frog_net::cli::host::run(host, game, Some(super::frontend::PAGE))
}
