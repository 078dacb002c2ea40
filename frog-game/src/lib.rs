//! The Frog Game: scenarios, rules, matches and bots.
//!
//! A [`Local`] match has every seat in one process. [`online`] and [`relay`] are the state
//! machines of a hosted one, and a [`World`] is a match in the clear, for searching.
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
mod error;
mod game;
pub mod generate;
mod ledger;
pub mod light;
mod local;
pub mod memory;
pub mod moves;
pub mod online;
mod paths;
mod predict;
pub mod relay;
mod rules;
pub mod scenario;
pub mod solve;
mod text;
mod view;
mod world;

pub use check::{Check, Prediction, Warning};
pub use error::Error;
pub use local::{Local, Options};
pub use moves::Move;
pub use predict::{MAX_COUNTED, predict};
pub use scenario::Scenario;
pub use text::{FileError, MAX_FILE_BYTES, printable, read as read_text};
pub use view::{Event, EventKind, Ledger, Report, Seen, Stats, View};
pub use world::World;
