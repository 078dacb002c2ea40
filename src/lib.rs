//! The `frog` program: its command line, network, screens and benchmarks.
//!
//! Games build on the `fhe-core`, `keygen` and `frog-game` crates. This library exists so that the
//! program's benchmarks and tests can share its code.
//!
//! ```
//! use frog::bench::{Rig, all};
//!
//! let case = all().into_iter().find(|case| case.variant == "circuit").unwrap();
//! let lap = (case.prepare)(&Rig::default())?()?;
//! println!("a circuit bootstrap takes {:?}", lap.took / lap.operations);
//! # Ok::<(), anyhow::Error>(())
//! ```

pub mod bench;
pub mod cli;
mod editor;
pub mod screen;
pub mod seat;
mod table;

#[cfg(doctest)]
#[doc = include_str!("../docs/write-a-game.md")]
struct WriteAGame;
