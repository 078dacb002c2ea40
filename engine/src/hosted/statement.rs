//! What the players say once a match has stopped, at its end or at an alarm.
//!
//! Statements stand outside the transcript, since a host that lies may have split that.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::entry::Entry;
use super::signed::{Claim, Signed};

/// The signer will post no more, because the match has ended or because a check failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Stop {
    /// How many entries the signer has accepted.
    pub round: u64,
    /// The last of them, and the one that it refused, if any. A round with posts needs every member, so
    /// with these the others can see what the signer saw, unless the host has kept void rounds from them.
    pub evidence: Vec<Signed<Entry>>,
}

impl Claim for Stop {
    const KIND: &str = "stop";
}

/// The signer will post no more, because another seat has stopped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Second(pub Signed<Stop>);

impl Claim for Second {
    const KIND: &str = "second";
}

/// The signer's seed, sealed for each seat. Sealing is deterministic, so whoever gets the true seed
/// can check what the others got.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Reveal(pub Vec<ByteBuf>);

impl Claim for Reveal {
    const KIND: &str = "reveal";
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Statement {
    Stop(Signed<Stop>),
    Second(Signed<Second>),
    /// A player's own, or another's that it found false.
    Reveal(Signed<Reveal>),
}

impl Statement {
    /// The most that a seat has to send: a stop, its seed, and a false seed of each other seat.
    pub const PER_SEAT: usize = 9;

    pub fn seat(&self) -> usize {
        match self {
            Self::Stop(signed) => signed.seat(),
            Self::Second(signed) => signed.seat(),
            Self::Reveal(signed) => signed.seat(),
        }
    }

    /// The stop that this statement is, or follows.
    pub fn stop(&self) -> Option<&Signed<Stop>> {
        match self {
            Self::Stop(stop) | Self::Second(Signed { claim: Second(stop), .. }) => Some(stop),
            Self::Reveal(_) => None,
        }
    }
}
