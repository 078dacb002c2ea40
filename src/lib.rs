//! The `frog` program: its command line, network, screens and benchmarks.

pub mod cli;
pub mod seat;
