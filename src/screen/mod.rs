//! The ways to show a match: a terminal, a browser page, and lines of text or JSON.
//!
//! Each feeds the [updates](crate::seat::Update) of a match to the same model, which does all the
//! remembering, and draws that.

mod glyph;
mod journal;
pub mod lines;
mod memory;
mod model;
mod names;
pub mod terminal;
pub mod web;

use std::time::Duration;

/// How long a screen stays up with the scores before the program exits.
const LINGER: Duration = Duration::from_secs(5);

/// What a debug build says of itself.
pub const SLOW_BUILD: Option<&str> = match cfg!(debug_assertions) {
    true => Some("This debug build will be slow: use `cargo run --release`."),
    false => None,
};
