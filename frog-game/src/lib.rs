//! The Frog Game: scenarios, rules, matches and bots.

pub mod bots;
mod check;
mod error;
mod game;
pub mod generate;
mod ledger;
pub mod light;
mod local;
pub mod moves;
pub mod online;
mod paths;
pub mod relay;
mod rules;
pub mod scenario;
pub mod solve;
mod text;
mod view;
mod world;

pub use check::{Check, Prediction, Warning};
pub use error::Error;
pub use local::{Local, Options, predict};
pub use moves::Move;
pub use scenario::Scenario;
pub use text::{FileError, MAX_FILE_BYTES, printable, read as read_text};
pub use view::{Event, EventKind, Ledger, Report, Seen, Stats, View};
pub use world::World;
