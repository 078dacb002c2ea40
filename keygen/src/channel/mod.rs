//! Private, authentic channels, without I/O.
//!
//! A [`Link`] joins a player to the host that its invite names. Inside those links,
//! [`Channels`] join the players to each other, so that the host carries what they seal but cannot
//! read it.

mod channels;
mod link;
mod secret;
mod words;

pub use channels::Channels;
pub use link::{BrokenLink, Call, Link};
pub use secret::{PublicKey, Secret};
pub use words::spell;

/// The bytes that authenticate a ciphertext.
const TAG: usize = 16;
