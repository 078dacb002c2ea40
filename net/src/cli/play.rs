//! `play`: a match with every seat in this process.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use fhe_core::{BackendName, Encoding, TerrainCheck};
use frog_engine::{Game, Options};
use keygen::KeySet;

use super::ProgramArgs;
use crate::agents::{Mode, Script};
use crate::console::has_terminal;
use crate::{Frontend, LocalMatch, Occupant, record, screen};

/// The arguments of `play`.
#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Take the humans' moves from a file
    #[arg(long, value_name = "FILE", conflicts_with = "bot_command")]
    moves: Option<PathBuf>,
    /// Print one JSON line a turn, then the scores
    #[arg(long)]
    json: bool,
    /// cmux, boolean, integer or clear
    #[arg(long, value_name = "NAME", default_value_t)]
    backend: BackendName,
    /// binary, up-down, gray, one-hot, lfsr, residue or exponent [default: the back end's cheapest]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// scan, pattern or table [default: the back end's cheapest]
    #[arg(long, value_name = "NAME")]
    terrain: Option<TerrainCheck>,
    /// Fix the game's draws and the bots' choices; keys stay random
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Use the keys that `frog keygen` wrote, in place of a new ceremony
    #[arg(long, value_name = "DIR")]
    keys: Option<PathBuf>,
    /// One player a seat: human, or the name of a bot, such as random
    #[arg(long, visible_alias = "players", value_name = "A,B,...", value_delimiter = ',')]
    bots: Option<Vec<String>>,
    #[command(flatten)]
    program: ProgramArgs,
    /// Write the match to this file, for `replay`
    #[arg(long, value_name = "FILE", value_parser = record::destination)]
    record: Option<PathBuf>,
}

/// Plays a match in this process.
pub fn run<G: Game>(args: Args, game: G, frontend: &Frontend<G>) -> Result<()> {
    let Args { moves, json, backend, encoding, terrain, seed, keys, bots, program, record } = args;
    let (seats, program) = (game.seats(), program.program()?);
    let has_stand_in = moves.is_some() || program.is_some();
    let at_terminal = !has_stand_in && !json && has_terminal();
    let screen = frontend.chosen.or(at_terminal.then_some(frontend.terminal));

    let occupants = match bots {
        Some(names) => {
            names.iter().map(|name| Occupant::parse::<G>(name)).collect::<Result<_>>()?
        }
        None if moves.is_some() => vec![Occupant::Human; seats],
        None if screen.is_some() || has_stand_in => Occupant::against(frontend.rival, seats),
        None => Occupant::bots(frontend.default_bot, seats),
    };
    let named = occupants.len();
    ensure!(named == seats, "--bots takes one name for each seat: {seats}, not {named}");
    let humans = occupants.iter().filter(|&&occupant| occupant == Occupant::Human).count();
    ensure!(moves.is_none() || humans > 0, "--moves needs a `human` in --bots to make them");
    ensure!(program.is_none() || humans > 0, "--bot-command needs a `human` in --bots to replace");

    let (parse, mode) = (frontend.parse_moves, Mode::Local(humans));
    let stand_in = match (moves, program) {
        (Some(path), _) => Some(Script::<G>::read(&path, parse, mode)?.share()),
        (_, Some(program)) => Some(program.agent(frontend.scenario, None)),
        _ => screen.is_none().then(|| Script::<G>::typed(parse, mode).share()),
    };
    ensure!(stand_in.is_some() || humans <= 1, "a screen seats one human; `host` seats more");

    let keys = keys.map(|folder| KeySet::load(&folder)).transpose()?;
    let options = Options { backend, encoding, terrain, seed, keys };
    let records = screen.is_some();
    let local = LocalMatch { game, options, occupants, stand_in, records, record_file: record };
    screen.unwrap_or(if json { screen::print_json } else { frontend.print })(local.spawn())
}
