//! The Frog Game: scenarios, rules, matches and bots.

mod moves;
pub mod scenario;
mod view;

pub use moves::Move;
pub use scenario::Scenario;
pub use view::{Event, EventKind, Ledger, Report, Seen, Stats, View};
