//! What the Frog Game brings to the commands that every game has.

use frog_game::bots::BotName;
use frog_game::scenario::Keyword;
use frog_game::{FrogGame, moves};
use frog_net::Frontend;

use crate::screen::{lines, terminal, web};

/// The game's screens and files, with the page if `in_browser`.
pub fn frontend(in_browser: bool) -> Frontend<FrogGame> {
    Frontend {
        default_bot: |_| BotName::default().word(),
        rival: |frog| BotName::rival(frog).word(),
        terminal: terminal::run,
        print: lines::run,
        chosen: in_browser.then_some(web::run),
        scenario: |game| ("scenario.toml", game.scenario().to_toml()),
        parse_moves: |line, frogs| match moves::parse(line, "", frogs) {
            Ok(turns) => Ok(turns.concat()),
            Err(error) => Err(error.cause),
        },
    }
}
