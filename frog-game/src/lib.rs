//! The Frog Game: scenarios, rules, matches and bots.

pub mod bots;
mod check;
pub mod moves;
mod paths;
pub mod scenario;
mod text;
mod view;

pub use check::{Check, Warning};
pub use moves::Move;
pub use scenario::Scenario;
pub use text::{FileError, MAX_FILE_BYTES, printable};
pub use view::{Event, EventKind, Ledger, Report, Seen, Stats, View};
