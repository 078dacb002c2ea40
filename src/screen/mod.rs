//! The ways to show a match: a terminal, a browser page, and boards of text.
//!
//! Each feeds a match's updates to a [`Model`], which does all the remembering and deciding, and
//! draws that.

mod glyph;
pub mod lines;
pub mod terminal;
pub mod web;

use std::io::{self, Write};

use frog_game::screen::Model;

/// What a debug build says of itself.
pub const SLOW_BUILD: Option<&str> = match cfg!(debug_assertions) {
    true => Some("This debug build will be slow: use `cargo run --release`."),
    false => None,
};

/// Prints how a match ended, if it has any scores, so that they outlast its screen.
pub fn print_scores(model: &Model) -> io::Result<()> {
    let (Some(setting), Some(outcome)) = (model.setting(), model.outcome()) else { return Ok(()) };
    if outcome.ranking.is_empty() {
        return Ok(());
    }
    let mut out = io::stdout().lock();
    writeln!(out, "Scores")?;
    for rank in outcome.ranking {
        writeln!(out, "{:>5}  {}", rank.points, setting.names.frog[rank.frog])?;
    }
    let remarks = [outcome.headline, outcome.reason].into_iter().chain(outcome.audit);
    remarks.filter(|remark| !remark.is_empty()).try_for_each(|remark| writeln!(out, "{remark}"))
}
