//! The Frog Game: scenarios, rules, matches and bots.
//!
//! [`FrogGame`] is the game as the engine plays it. A [`Local`] match has every seat in one
//! process, and a [`World`] is a match in the clear, for searching.
//!
//! ```
//! use std::sync::Arc;
//!
//! use frog_game::{Local, Move, Options, Scenario};
//!
//! let text = "size = [4, 4]\n[[frog]]\nat = [0, 0]\n[[item]]\nat = [1, 0]\npoints = 3";
//! let scenario = Arc::new(Scenario::parse(text, "tiny.toml", None)?);
//!
//! // By default this runs the key ceremony, and plays under encryption.
//! let mut game = Local::start(scenario, Options::default(), Arc::new(|_, _| {}))?;
//! assert_eq!(game.play(&[Move::Right])?.views[0].stats.points, 3);
//! assert_eq!(game.scores()?, [3]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod bots;
mod check;
mod game;
pub mod generate;
mod ledger;
pub mod light;
pub mod memory;
pub mod moves;
mod paths;
mod predict;
mod rules;
pub mod scenario;
pub mod screen;
pub mod solve;
mod text;
mod view;
mod world;

pub use check::{Check, Prediction, Warning};
pub use frog_engine::{Error, Options, printable};
pub use game::{FrogGame, FrogState};
pub use moves::Move;
pub use predict::{MAX_COUNTED, predict};
pub use scenario::Scenario;
pub use text::{FileError, MAX_FILE_BYTES, read as read_text};
pub use view::{Event, EventKind, Ledger, Report, Seen, Stats, View};
pub use world::World;

/// A match of the Frog Game with every seat in one process.
pub type Local = frog_engine::Local<FrogGame>;
