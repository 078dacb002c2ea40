//! The screens that any game has: lines of JSON, lines of text, and a dialogue with a person.

mod dialogue;
mod print;
mod remarks;

pub(crate) use dialogue::converse;
pub use print::{print, scores_table};
pub(crate) use print::{print_described, print_json, scores_line, views};
pub(crate) use remarks::{Remarks, Roster};
