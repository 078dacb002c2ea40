//! A match between processes, as two state machines without I/O: a [`Host`] that relays rounds,
//! and a [`Guest`] for each seat.
//!
//! Two rounds of introductions set up the seats' end-to-end channels; all later rounds are those
//! of [`crate::online`]. In each, every guest posts, and the host delivers once it has all posts.
//!
//! Both machines commit to their [`Store`] before they send anything that follows from a commit,
//! and all that they compute is a function of that store. So a restart is a replay, which yields
//! the same bytes, and a message that was lost is simply sent again.

mod archive;
mod event;
mod guest;
mod host;
mod member;
mod message;
mod party;
mod store;
mod timer;

pub use event::{Ending, GuestEvent, HostEvent};
pub use guest::Guest;
pub use host::Host;
pub use message::{
    DELIVERY_LIMIT, HELLO_LIMIT, Hello, PART_LIMIT, Parcel, Refusal, Status, Ticket, ToGuest,
    ToHost, post_limit,
};
pub use party::{Judge, Party};
pub use store::{Change, Key, Store, StoreError};

use keygen::channel::Mismatch;

/// The most seats in a match. Messages hold arrays of this length, so that decoding one never
/// takes more memory than it has bytes.
const SEATS: usize = 8;

/// The round in which seats show the cards that they committed to in round 0.
const CARDS_ROUND: u64 = 1;

/// Why a machine cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The store failed.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The seats do not agree.
    #[error("the match is stopped, and nothing more was opened: {0}")]
    Mismatch(#[from] Mismatch),
    /// Another seat found that the seats do not agree.
    #[error("frog {0} stopped the match: what it received failed its checks")]
    Alarm(usize),
    /// The host will not have this guest.
    #[error("the host refused this player: {0}")]
    Refused(Refusal),
    /// The host sent what no honest host sends.
    #[error("the match is stopped, because the host {0}")]
    Host(String),
    /// A round was not what the match needs.
    #[error("the match is stopped: {0}")]
    Round(#[from] crate::Error),
}

/// The seats that are marked in `flags`.
fn marked(flags: impl IntoIterator<Item = bool>) -> Vec<usize> {
    flags.into_iter().enumerate().filter_map(|(seat, flag)| flag.then_some(seat)).collect()
}
