//! What a game's program may replace: its screens, and how its files are written.

use std::str::FromStr;

use frog_engine::{Game, printable};

use crate::{Page, ScreenEnd, screen};

/// Shows a match until it ends or its person quits.
pub type Screen<G> = fn(ScreenEnd<G>) -> anyhow::Result<()>;

/// Reads a line of a moves file, which holds the next actions of this many players.
pub type ParseMoves<G> = fn(&str, usize) -> Result<Vec<<G as Game>::Action>, String>;

/// The parts of `play` and `join` that a program can replace. The default suits any game.
pub struct Frontend<G: Game> {
    /// The bot for a seat when no human plays, unless `--bots` names others.
    pub default_bot: fn(usize) -> &'static str,
    /// The same when a human has seat 0.
    pub rival: fn(usize) -> &'static str,
    /// The screen for a person at a terminal.
    pub terminal: Screen<G>,
    /// Prints the turns as text, when nobody plays at this terminal.
    pub print: Screen<G>,
    /// A screen that the user has asked for in place of both, such as a page.
    pub chosen: Option<Screen<G>>,
    /// The name and the text of the file that tells an external bot the game's configuration.
    pub scenario: fn(&G) -> (&'static str, String),
    /// What a script or a program plays in a hosted match when it gives no action. Everybody sees a
    /// pass, so a game that has a secret way to do nothing should name it.
    pub idle: Option<fn() -> G::Action>,
    /// Reads a line of a moves file. By default it holds one action.
    pub parse_moves: ParseMoves<G>,
    /// The page with the browser player, which a host serves.
    pub page: Option<Page>,
}

impl<G: Game> Default for Frontend<G> {
    fn default() -> Self {
        Self {
            default_bot: |seat| G::BOTS.iter().cycle().nth(seat).unwrap_or(&"random"),
            rival: |_| G::BOTS.last().unwrap_or(&"random"),
            terminal: screen::converse,
            print: screen::print_described,
            chosen: None,
            scenario: |game| {
                ("scenario.json", serde_json::to_string(game).expect("a configuration is JSON"))
            },
            idle: None,
            parse_moves: |line, _| Ok(vec![parse_action::<G>(line)?]),
            page: None,
        }
    }
}

/// The action that somebody has typed, or what is wrong with it.
pub(crate) fn parse_action<G: Game>(text: &str) -> Result<G::Action, String> {
    let text = text.trim();
    text.parse().map_err(|cause: <G::Action as FromStr>::Err| match printable(&cause.to_string()) {
        cause if cause.contains(&format!("`{text}`")) => cause,
        cause => printable(&format!("\"{text:.60}\" is no move: {cause}")),
    })
}
