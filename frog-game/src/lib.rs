//! The Frog Game: scenarios, rules, matches and bots.

pub mod bots;
pub mod moves;
pub mod scenario;
mod text;
mod view;

pub use moves::Move;
pub use scenario::Scenario;
pub use text::{FileError, MAX_FILE_BYTES, printable};
pub use view::{Event, EventKind, Ledger, Report, Seen, Stats, View};
