//! A program for any [`Game`](frog_engine::Game): local and hosted play, stores, external bots and
//! plain screens.
//!
//! [`main`] is all that a game needs. It has the commands `play`, `host`, `join`, `replay`,
//! `matches` and `page`.
//!
//! ```no_run
//! # fn program<G: frog_engine::Game>(game: G) -> std::process::ExitCode {
//! frog_net::main(|()| Ok(game))
//! # }
//! ```
//!
//! A program with screens of its own calls the commands in [`cli`] with a [`Frontend`].

mod agents;
pub mod cli;
pub mod console;
mod frontend;
mod host;
mod line;
mod local;
mod page;
mod record;
mod screen;
mod seat;
mod sockets;
mod store;

pub use cli::{main, main_with_page};
pub use frontend::{Frontend, ParseMoves, Screen};
pub use line::{MatchEnd, ScreenEnd, line};
pub use local::{LocalMatch, Occupant};
pub use page::Page;
pub use screen::{print, scores_table};
pub use {anyhow, clap};
