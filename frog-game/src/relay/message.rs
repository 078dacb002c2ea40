//! What a host and its guests say to each other. Large fields borrow from the message's bytes.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;

use super::SEATS;

/// The most bytes in the public part of a post, and in each private part.
pub const PART_LIMIT: usize = 16 << 20;
/// The most bytes in a [`Hello`].
pub const HELLO_LIMIT: usize = 256;
/// The most bytes in a [`ToGuest`].
pub const DELIVERY_LIMIT: usize = 2 * SEATS * PART_LIMIT;

/// The most bytes in a [`ToHost`]: a public part, a private one for each other seat, and framing.
pub fn post_limit(seats: usize) -> usize {
    seats * PART_LIMIT + 256
}

/// One part of a round for each seat.
pub(super) type Parts<'a> = [&'a Bytes; SEATS];
/// The public parts of a round; `None` for a seat that was late or has left.
pub(super) type Publics<'a> = [Option<&'a Bytes>; SEATS];
/// A round as one seat gets it, by sender.
pub(super) type Parcels<'a> = [Option<Parcel<'a>>; SEATS];

/// The right to a seat.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Ticket {
    /// The seat.
    pub seat: u8,
    /// What only the host and the one who was invited know.
    pub password: [u8; 16],
}

/// A guest's first message on each connection.
#[derive(Clone, Serialize, Deserialize)]
pub struct Hello {
    /// From the invite.
    pub ticket: Ticket,
    /// A secret of the guest's own. The first to be shown with a ticket keeps the seat.
    pub claim: [u8; 32],
    /// The first round that the guest has not stored.
    pub next: u64,
}

/// A guest's later messages.
#[derive(Serialize, Deserialize)]
pub enum ToHost<'a> {
    /// The guest's post. It also says that the guest has stored every earlier round.
    Post {
        /// The round.
        round: u64,
        /// For everybody.
        #[serde(borrow)]
        public: &'a Bytes,
        /// Sealed for each other seat.
        #[serde(borrow)]
        private: [&'a Bytes; SEATS],
    },
    /// The guest has stored its last round.
    Done,
    /// A delivery failed the guest's checks.
    Alarm,
}

/// The host's messages.
#[derive(Serialize, Deserialize)]
pub enum ToGuest<'a> {
    /// The seat is the guest's, in a match on this scenario.
    Welcome(&'a str),
    /// The seat is not the guest's.
    Refused(Refusal),
    /// Who holds up the match.
    Status(Status),
    /// A round that is complete.
    Delivery {
        /// The round.
        round: u64,
        /// By sender; `None` for a seat that was late or has left. In the reader's own parcel,
        /// the public part's digest stands for that part.
        #[serde(borrow)]
        parcels: Box<[Option<Parcel<'a>>; SEATS]>,
    },
    /// What a round opens, for a guest that trusts the host.
    Sealed {
        /// The round.
        round: u64,
        /// The ciphertexts.
        #[serde(borrow)]
        ciphertexts: &'a Bytes,
    },
    /// This seat raised the alarm.
    Alarm(u8),
    /// The host has stored that the guest is done.
    Goodbye,
}

/// A letter whose private part is sealed.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Parcel<'a> {
    /// What everybody gets.
    #[serde(borrow)]
    pub public: &'a Bytes,
    /// What only the reader can open.
    #[serde(borrow)]
    pub private: &'a Bytes,
}

/// Who holds up a round.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    /// The round.
    pub round: u64,
    /// The seats that are not connected.
    pub missing: [bool; SEATS],
    /// The seats that have yet to move, in a round of moves.
    pub choosing: [bool; SEATS],
    /// The time that they have left, while the timer runs.
    pub time_left: Option<Duration>,
}

/// Why a guest is turned away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Refusal {
    /// The ticket is not one of the host's.
    #[error("the invite is not one of this match")]
    WrongInvite,
    /// The seat has another claim.
    #[error(
        "the invite has been used; if you used it, join with the state folder that you used then"
    )]
    UsedInvite,
    /// The guest has lost rounds that it once stored.
    #[error("its state folder is an old copy, which lacks rounds that it has played")]
    GuestBehind,
    /// The host has lost rounds that it once delivered.
    #[error("the host's state folder is an old copy, which lacks rounds that have been played")]
    HostBehind,
    /// The same claim has come on a newer connection.
    #[error("a copy of its state folder has joined from elsewhere")]
    Replaced,
    /// The guest sent a message that is malformed, too large or for a round to come.
    #[error("it sent a message that the match does not allow")]
    BadMessage,
    /// The guest sent too many messages to no purpose.
    #[error("it sent too many messages")]
    Flood,
}
