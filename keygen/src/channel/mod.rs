//! Private, authentic channels, without I/O.
//!
//! A [`Link`] joins a player to the host that its invite names. Inside those links, a [`Circle`]
//! joins the players to each other, so that the host carries their letters but can neither read
//! nor change them, nor tell two players different things.

mod circle;
mod link;
mod secret;
mod words;

pub use circle::{Card, Circle, Mismatch};
pub use link::{BrokenLink, Call, Link};
pub use secret::{PublicKey, Secret};

/// The bytes that authenticate a ciphertext.
const TAG: usize = 16;
