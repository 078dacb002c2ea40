//! The `frog` program: its command line, screens and benchmarks.
//!
//! Games build on the `fhe-core`, `frog-engine` and `frog-net` crates. This library exists so that
//! the program's benchmarks and tests can share its code.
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

#[cfg(doctest)]
#[doc = include_str!("../docs/write-a-game.md")]
struct WriteAGame;

#[cfg(doctest)]
#[doc = include_str!("../docs/operations.md")]
struct Operations;
