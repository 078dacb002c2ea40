//! Keys that nobody holds, and openings that show nothing but the message.
//!
//! Each player is a [`Party`]: a state machine without I/O that runs in lock-step rounds. The
//! parties make a key together, and later open agreed ciphertexts to one of them or to all.
//! A [`Circle`] runs them all in one process.
//!
//! ```
//! use std::sync::Arc;
//!
//! use fhe_core::{Backend, Board, Progress};
//! use keygen::{Audience, Circle};
//!
//! // Two millionaires learn who is richer, and nothing else.
//! let quiet: Progress = Arc::new(|_, _| {});
//! let (mut circle, b) = Circle::with_new_key(2, Board::NONE, &quiet)?;
//! let (first, second) = (circle.input(&b, 0, 41, 8)?, circle.input(&b, 1, 97, 8)?);
//! let second_is_no_poorer = b.pack([b.at_most(&first, &second)]);
//! assert_eq!(circle.reveal(&b, Audience::All, &[second_is_no_poorer])?, [1]);
//! # Ok::<(), keygen::Error>(())
//! ```

mod ceremony;
pub mod channel;
mod circle;
mod error;
mod files;
mod greeting;
mod handover;
mod mail;
mod member;
mod noise;
mod observer;
mod opening;
mod party;
mod quorum;
mod round;
mod seats;
mod secret;
mod setup;
mod tasks;
#[cfg(test)]
mod tests;
mod transfer;

pub use ceremony::{add_summands, small_key};
pub use circle::Circle;
pub use error::{Error, Fault};
pub use files::{KeyFileError, KeySet};
pub use noise::{Measurement, measure_noise};
pub use observer::{Activity, Observer};
pub use party::Party;
pub use round::{Audience, Letter, Post};
pub use seats::{SeatSet, Seats};
pub use secret::{Seed, Share};
pub use tasks::Tasks;
