//! Oblivious operations on words, positions and layers, and the back ends that run them.

pub mod codec;
mod grid;

pub use grid::{Cell, Direction, Offset, Size};
