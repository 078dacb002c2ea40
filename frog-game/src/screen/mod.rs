//! All that a screen knows of a match, and all that it decides. It does no I/O.
//!
//! A [`Model`] takes a match's [updates](frog_engine::seat::Update) and a person's [`Order`]s, and is
//! polled for the [commands](frog_engine::seat::Command) that follow from them. A terminal draws it, and
//! a page gets it as [`Frames`]. Each `now` is the time since any fixed moment.

mod frame;
mod guide;
mod incident;
mod journal;
mod model;
mod names;
mod order;
mod playback;
mod queue;
mod scene;
mod status;

pub use frame::Frames;
pub use guide::Guide;
pub use journal::{Entry, Journal, Tone};
pub use model::{Model, SafetyWords, Setting, Work};
pub use names::Names;
pub use order::Order;
pub use playback::Playback;
pub use scene::{Cost, Scene};
pub use status::{Ballot, Outcome, Rank};

#[cfg(test)]
mod tests;
