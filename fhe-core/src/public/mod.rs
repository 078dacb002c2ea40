//! What everybody knows: the board's geometry, and functions that are compiled into circuits.

mod cache;
mod diagram;
mod grid;
mod table;

pub(crate) use cache::Cache;
pub(crate) use diagram::Diagram;
pub use grid::{Cell, Direction, Offset, Size};
pub use table::{Field, Table};
