//! The `frog` program: its command line, network, screens and benchmarks.

pub mod bench;
pub mod cli;
mod editor;
pub mod net;
pub mod screen;
pub mod seat;
mod table;

#[cfg(doctest)]
#[doc = include_str!("../docs/write-a-game.md")]
struct WriteAGame;
