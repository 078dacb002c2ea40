//! `frog play`, and the demo that runs when no command is given.

use std::io::{BufRead, IsTerminal, Read, stdin, stdout};
use std::iter;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use fhe_core::{BackendName, Encoding, TerrainCheck};
use frog_game::bots::BotName;
use frog_game::scenario::BUILT_INS;
use frog_game::{FileError, MAX_FILE_BYTES, Move, Options, Scenario, moves};
use keygen::KeySet;

use crate::screen::{SLOW_BUILD, lines, terminal, web};
use crate::table::{Player, Table};

/// The turns of a demo that has no terminal.
const DEMO_TURNS: usize = 20;

/// The arguments of `frog play`.
#[derive(clap::Args)]
pub struct Args {
    /// A scenario file, a map file, or the name of a built-in scenario
    scenario: String,
    /// Take the humans' moves from a file: one line a turn, one move a human
    #[arg(long, value_name = "FILE")]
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
    /// One player a frog: human, reflex, greedy, explorer, minimax, mcts or adaptive
    #[arg(long, value_name = "A,B,...", value_delimiter = ',')]
    bots: Option<Vec<Player>>,
    /// Play in a browser
    #[arg(long, conflicts_with_all = ["moves", "json"])]
    web: bool,
}

/// Plays a match in this process.
pub fn run(args: Args) -> anyhow::Result<()> {
    let Args { scenario, moves, json, backend, encoding, terrain, seed, keys, bots, web } = args;
    let scenario = Arc::new(super::load_scenario(&scenario)?);
    let frogs = scenario.frogs.len();
    let on_screen = web || (moves.is_none() && !json && has_terminal());
    let players = bots.unwrap_or_else(|| match &moves {
        Some(_) => vec![Player::Human; frogs],
        None if on_screen => Player::against_bots(frogs),
        None => vec![Player::Bot(BotName::default()); frogs],
    });
    let named = players.len();
    ensure!(named == frogs, "--bots takes one name for each frog: {frogs}, not {named}");
    let humans = players.iter().filter(|&&player| player == Player::Human).count();
    ensure!(!on_screen || humans <= 1, "a screen seats one human; `frog host` seats more");
    ensure!(moves.is_none() || humans > 0, "--moves needs a `human` in --bots to make them");
    let script = moves.map(|path| moves::read(path, humans)).transpose()?;
    let keys = keys.map(|folder| KeySet::load(&folder)).transpose()?;
    let options = Options { backend, encoding, terrain, seed, keys };
    let table = Table { scenario, options, players };
    SLOW_BUILD.into_iter().for_each(lines::note);
    match script {
        Some(script) => table.print(json, script.into_iter().map(Ok)),
        None if web => web::run(table.spawn()),
        None if on_screen => terminal::run(table.spawn()),
        None if humans == 0 => table.print(json, iter::repeat_with(|| Ok(Vec::new()))),
        None => table.print(json, typed_moves(humans)),
    }
}

/// Plays the built-in `pond`: with the person if there is a terminal, else among bots.
pub fn demo() -> anyhow::Result<()> {
    let [pond, ..] = BUILT_INS;
    let scenario = Arc::new(Scenario::parse(pond.text, pond.name, None)?);
    let players = Player::against_bots(scenario.frogs.len());
    let mut table = Table { scenario, options: Options::default(), players };
    SLOW_BUILD.into_iter().for_each(lines::note);
    if has_terminal() {
        return terminal::run(table.spawn());
    }
    table.players[0] = Player::Bot(BotName::default());
    table.print(false, (0..DEMO_TURNS).map(|_| Ok(Vec::new())))
}

/// Whether a person can play in this terminal.
pub(super) fn has_terminal() -> bool {
    stdin().is_terminal() && stdout().is_terminal()
}

/// The turns of a moves file that arrives on standard input, each as soon as it is there.
fn typed_moves(humans: usize) -> impl Iterator<Item = anyhow::Result<Vec<Move>>> {
    let mut input = stdin().lock();
    let mut number = 0;
    let mut next_turn = move || loop {
        let mut line = String::new();
        if (&mut input).take(MAX_FILE_BYTES as u64 + 1).read_line(&mut line)? == 0 {
            return Ok(None);
        }
        number += 1;
        let turns = moves::parse(&line, "standard input", humans);
        if let Some(turn) = turns.map_err(|error| FileError { line: Some(number), ..error })?.pop()
        {
            return Ok(Some(turn));
        }
    };
    iter::from_fn(move || next_turn().transpose())
}
