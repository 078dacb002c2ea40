//! Keys that nobody holds, and openings that show nothing but the message.

mod round;

pub use round::{Letter, Post};
