//! A match among separate machines: a [`Host`] that relays, and a [`Guest`] for each seat.
//!
//! Both are state machines without I/O. The match is a chain of rounds. In each, every player signs
//! one post, and the host signs the entry that lists them. Every machine computes the match itself
//! from those entries, so a player helps to open only what it computed.
//!
//! All that a machine sends is a function of its [`Store`], to which it commits first. So a restart
//! sends the same bytes again, and an audit can compute what each player should have sent.
//!
//! `docs/protocol.md` is the specification.

mod audit;
mod charter;
mod entry;
mod guest;
mod host;
mod message;
pub mod protocol_1;
mod session;
mod signed;
mod statement;
mod store;
mod summary;
#[cfg(test)]
mod tests;

pub use charter::CONFIG_LIMIT;
pub use guest::{Guest, GuestEvent};
pub use host::{Host, HostEvent};
pub use message::{HELLO_LIMIT, MESSAGE_LIMIT, Refusal, Ticket};
pub use store::{Change, Key, MemoryStore, Store, StoreError};
pub use summary::{Summary, summary};

/// The version of every message and of a stored match's log. Circuits have a version of their own,
/// which may change during a match.
pub const PROTOCOL: &str = "frog protocol 2";

/// A BLAKE3 hash.
type Digest = [u8; 32];

fn digest(bytes: &[u8]) -> Digest {
    blake3::hash(bytes).into()
}

/// Why a machine cannot go on. The match itself is not over: the same store resumes it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The store failed.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The host will not have this guest.
    #[error("the host refused this player: {0}")]
    Refused(Refusal),
    /// The host sent what no honest host sends, and did not sign it.
    #[error("the host {0}; nothing was opened, and the same command tries again")]
    Host(String),
    /// The match cannot start, or cannot resume, with what it was given.
    #[error("{0}")]
    Setup(String),
}
