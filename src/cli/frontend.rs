//! What the Frog Game brings to the commands that every game has.

use frog_game::bots::BotName;
use frog_game::scenario::Keyword;
use frog_game::{FrogGame, Move, moves};
use frog_net::{Frontend, Page};

use crate::screen::{lines, terminal, web};

/// The page with the browser player, which `build.rs` has made.
pub const PAGE: Page = include!(concat!(env!("OUT_DIR"), "/frog.rs"));

/// The game's screens and files, with the page if `in_browser`.
pub fn frontend(in_browser: bool) -> Frontend<FrogGame> {
    Frontend {
        default_bot: |_| BotName::default().word(),
        rival: |frog| BotName::rival(frog).word(),
        terminal: terminal::run,
        print: lines::run,
        chosen: in_browser.then_some(web::run),
        page: Some(PAGE),
        scenario: |game| ("scenario.toml", game.scenario().to_toml()),
        idle: Some(|| Move::Stay),
        parse_moves: |line, frogs| match moves::parse(line, "", frogs) {
            Ok(turns) => Ok(turns.concat()),
            Err(error) => Err(error.cause),
        },
    }
}
