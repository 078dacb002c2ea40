//! What the program keeps in a store, beside the match.

use std::net::SocketAddr;

use frog_engine::hosted::{Key, Store, StoreError};
use keygen::channel::Secret;
use serde::{Deserialize, Serialize};

/// Whose store it is, and what it takes to resume it by name.
#[derive(Serialize, Deserialize)]
pub(crate) enum Label {
    Host(HostLabel),
    Seat(SeatLabel),
}

impl Label {
    pub(crate) fn load(store: &impl Store) -> Result<Option<Self>, StoreError> {
        store.load(Key::LABEL)
    }

    pub(crate) fn save(self, store: &mut impl Store) -> Result<(), StoreError> {
        store.save(Key::LABEL, &self)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct HostLabel {
    /// The digest of the game's name and configuration.
    pub(crate) game: [u8; 32],
    /// The host's key and the invites follow from it.
    pub(crate) secret: Secret,
    /// Where it listened last.
    pub(crate) listen: SocketAddr,
    pub(crate) url: Option<String>,
    /// By seat, the bots that the host runs.
    pub(crate) bots: Vec<Option<String>>,
    /// How many matches the same players have played before this one.
    pub(crate) rematches: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SeatLabel {
    /// With the address that was given last.
    pub(crate) invite: String,
    /// A seed that the host cannot guess, and with which a bot repeats itself after a restart.
    pub(crate) bot_seed: u64,
}
