//! The Frog Game: scenarios, rules, matches and bots.

pub mod bots;
mod check;
mod error;
mod game;
mod ledger;
pub mod light;
mod local;
pub mod moves;
mod paths;
mod rules;
pub mod scenario;
mod text;
mod view;
mod world;

pub use check::{Check, Warning};
pub use error::Error;
pub use local::{Local, Options, predict};
pub use moves::Move;
pub use scenario::Scenario;
pub use text::{FileError, MAX_FILE_BYTES, printable, read as read_text};
pub use view::{Event, EventKind, Ledger, Report, Seen, Stats, View};
pub use world::World;
