//! Agents that read their actions from outside: a file, standard input, or another program.

mod idle;
mod lines;
mod program;
mod script;

pub(crate) use idle::with_idle;
pub(crate) use lines::Lines;
pub(crate) use program::{LAST_WORDS, Program};
pub(crate) use script::{Mode, Script};

/// Whether a line that is no action asks to leave the match.
fn is_leave(line: &str) -> bool {
    line.trim().trim_start_matches('/').eq_ignore_ascii_case("leave")
}
