//! Private, authentic channels, without I/O.
//!
//! A [`Link`] joins a player to the host that its invite names. Inside those links, a [`Mesh`]
//! joins the players to each other, so that the host carries their letters but can neither read
//! nor change them, nor tell two players different things.

mod channels;
mod link;
mod mesh;
mod secret;
mod words;

pub use channels::Channels;
pub use link::{BrokenLink, Call, Link};
pub use mesh::{Card, Mesh, Mismatch};
pub use secret::{PublicKey, Secret};
pub use words::spell;

/// The bytes that authenticate a ciphertext.
const TAG: usize = 16;
