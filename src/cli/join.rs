//! `frog join`: take a seat in a hosted match.

use std::path::PathBuf;
use std::time::Duration;

use frog_game::bots::BotName;

use crate::net::Invite;
use crate::net::join::Seat;
use crate::net::pilot::{Pilot, Program};
use crate::screen::{lines, terminal, web};

/// The arguments of `frog join`.
#[derive(clap::Args)]
pub struct Args {
    /// One of the invites that `frog host` printed
    invite: String,
    /// The folder to keep your share in [default: one of your own for this invite]
    #[arg(long, value_name = "DIR")]
    state: Option<PathBuf>,
    /// Play in a browser
    #[arg(long, conflicts_with = "json")]
    web: bool,
    /// Let a bot play: reflex, greedy, explorer, minimax, mcts or adaptive
    #[arg(long, value_name = "NAME", group = "pilot")]
    bot: Option<BotName>,
    /// Let a program play, which reads each view as a JSON line and answers with a move
    #[arg(long, value_name = "PROGRAM", group = "pilot")]
    bot_command: Option<String>,
    /// The time that the program has for each answer
    #[arg(long, value_name = "N", default_value_t = 10, requires = "bot_command")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    bot_seconds: u32,
    /// Take the moves from a file, one a line; after the last the frog stays
    #[arg(long, value_name = "FILE", group = "pilot")]
    moves: Option<PathBuf>,
    /// Print one JSON line a turn, then the scores
    #[arg(long)]
    json: bool,
    /// Skip computing each turn here, on a weak device; the others are told
    #[arg(long)]
    trust_host: bool,
}

/// Plays a seat until its match ends.
pub fn run(args: Args) -> anyhow::Result<()> {
    // Not parsed by clap, which would repeat a mistyped invite, password and all, in its error.
    let invite: Invite = args.invite.parse()?;
    let moves = args.moves.map(|path| frog_game::moves::read(path, 1)).transpose()?;
    let seat = Seat::open(invite, args.state, args.trust_host)?;
    let finished = seat.is_finished()?;
    let path = seat.path().display();
    lines::note(&if finished {
        format!("This match is over; these are its turns, from {path}.")
    } else {
        format!("Your seat is kept in {path}; the same command resumes it.")
    });

    let on_screen = args.web || (!args.json && super::play::has_terminal());
    let pilot = if finished {
        None
    } else if let Some(moves) = moves {
        Some(Pilot::Moves(moves.concat()))
    } else if let Some(name) = args.bot {
        Some(Pilot::Bot(name, seat.bot_seed()))
    } else if let Some(command) = args.bot_command {
        let patience = Duration::from_secs(args.bot_seconds.into());
        let scenario_file = seat.path().join("scenario.toml");
        Some(Pilot::Program(Program { command, patience, scenario_file }))
    } else {
        (!on_screen).then_some(Pilot::Input)
    };
    let prints = finished || (pilot.is_some() && !args.web);

    let (mut screen, playing) = seat.play();
    if let Some(pilot) = pilot {
        screen = pilot.fly(screen)?;
    }
    let shown = if prints {
        lines::run(screen, args.json)
    } else if args.web {
        web::run(screen)
    } else {
        terminal::run(screen)
    };
    playing.wait()?;
    shown
}
