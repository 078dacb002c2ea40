//! Keys that nobody holds, and openings that show nothing but the message.

pub mod channel;
mod round;

pub use round::{Audience, Letter, Post};
