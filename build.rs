//! Builds the browser players of the Frog Game and of Battleship, if the target is installed.

use frog_page::{Module, Page};

fn main() {
    let module = |name: &str| Module { package: "frog-browser".into(), example: Some(name.into()) };
    let connection = ("web/src/game/connection.js".into(), "web/src/player/connection.js".into());
    let html = "web/src/play.html".into();
    Page { module: module("frog_player"), html, substitutes: vec![connection] }.build("frog");
    let html = "examples/battleship/page/index.html".into();
    Page { module: module("battleship_player"), html, substitutes: Vec::new() }.build("battleship");
}
