//! A whole player for a browser: its key share, the ceremony, every turn, the openings and the audit.
//!
//! A library of the crate type `cdylib` names a [`Screen`] in [`export!`], and `frog-page` builds
//! it into a page. [`Plain`] is a screen for any game.
//!
//! ```text
//! frog_browser::export!(frog_browser::Plain<Battleship>);
//! ```
//!
//! The page runs the module in two workers. One plays the seat, and the other keeps the connection
//! alive while that one computes. The sockets, the timers and the database are in `web/src/player`.

#[doc(hidden)]
pub mod abi;
mod call;
mod line;
mod plain;
mod screen;
mod seat;
mod store;

pub use plain::Plain;
pub use screen::Screen;
