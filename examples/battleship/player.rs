//! Battleship's player for a browser. `page/` draws it.

mod bot;
mod rules;
mod text;

frog_browser::export!(frog_browser::Plain<rules::Battleship>);
