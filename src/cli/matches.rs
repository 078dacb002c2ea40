//! `frog matches`: list, resume and erase stored matches.

use super::frontend::frontend;

/// The arguments of `frog matches`.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    matches: frog_net::cli::matches::Args,
    /// Resume a seat in a browser
    #[arg(long, global = true, conflicts_with = "json")]
    web: bool,
}

/// Lists, resumes or erases.
pub fn run(Args { matches, web }: Args) -> anyhow::Result<()> {
    frog_net::cli::matches::run(matches, &frontend(web))
}
