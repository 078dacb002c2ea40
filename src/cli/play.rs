//! `frog play`, and the demo that runs when no command is given.

use std::sync::Arc;

use frog_engine::Options;
use frog_game::scenario::BUILT_INS;
use frog_game::{FrogGame, Scenario};
use frog_net::console::{has_terminal, note};
use frog_net::{LocalMatch, Occupant};

use super::frontend::frontend;
use crate::screen::SLOW_BUILD;

/// The turns of a demo that has no terminal.
const DEMO_TURNS: u32 = 20;

/// The arguments of `frog play`.
#[derive(clap::Args)]
pub struct Args {
    /// A scenario file, a map file, or the name of a built-in scenario
    scenario: String,
    #[command(flatten)]
    play: frog_net::cli::play::Args,
    /// Play in a browser
    #[arg(long, conflicts_with_all = ["moves", "json"])]
    web: bool,
}

/// Plays a match in this process.
pub fn run(Args { scenario, play, web }: Args) -> anyhow::Result<()> {
    let game = Arc::new(super::load_scenario(&scenario)?).into();
    SLOW_BUILD.into_iter().for_each(note);
    frog_net::cli::play::run(play, game, &frontend(web))
}

/// Plays the built-in `pond`: with the person if there is a terminal, else among bots.
pub fn demo() -> anyhow::Result<()> {
    let ([pond, ..], frontend) = (BUILT_INS, frontend(false));
    let mut scenario = Scenario::parse(pond.text, pond.name, None)?;
    let frogs = scenario.frogs.len();
    let (occupants, screen) = if has_terminal() {
        (Occupant::against(frontend.rival, frogs), frontend.terminal)
    } else {
        scenario.turns = DEMO_TURNS;
        (Occupant::bots(frontend.default_bot, frogs), frontend.print)
    };
    SLOW_BUILD.into_iter().for_each(note);
    let game = FrogGame::from(Arc::new(scenario));
    screen(LocalMatch::new(game, Options::default(), occupants).spawn())
}
