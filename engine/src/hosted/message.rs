//! What a host and its guests say to each other.

use fhe_core::codec;
use keygen::SeatSet;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::charter::{Charter, Circuits};
use super::entry::{Header, Parts, Round, Vote};
use super::signed::Signed;
use super::statement::Statement;
use crate::seat::Remedy;
use crate::{Profile, Verdict};

/// The most bytes in a guest's first message.
pub const HELLO_LIMIT: usize = 512;
/// The most bytes in one part of a post.
pub(super) const PART_LIMIT: usize = 8 << 20;
/// The most bytes in a header. An input is part of one, so it has at most half a million bits.
pub(super) const HEADER_LIMIT: usize = 64 << 10;
/// The most bytes in a stop or a reveal: two entries of eight headers, and some framing.
pub(super) const STATEMENT_LIMIT: usize = 17 * HEADER_LIMIT;
/// The most bytes in any other message: two parts from each of eight seats, a sum and the headers.
pub const MESSAGE_LIMIT: usize = 18 * PART_LIMIT;

/// The right to a seat.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Ticket {
    /// The seat.
    pub seat: u8,
    /// What only the host and the one who was invited know.
    pub password: [u8; 16],
}

impl Ticket {
    /// The right to the same seat in the next match. Showing it asks the host for that match.
    pub fn rematch(self) -> Self {
        let derived = blake3::derive_key("frog rematch password", &self.password);
        Self { password: *derived.first_chunk().expect("a password is shorter"), ..self }
    }

    /// Whether a connection's first message shows this ticket.
    pub fn is_shown_in(self, hello: &[u8]) -> bool {
        // Digests compare in constant time.
        let digest = |ticket: Self| blake3::hash(&codec::encode(&ticket));
        codec::decode::<Hello>(hello).is_ok_and(|hello| digest(hello.ticket) == digest(self))
    }
}

/// A guest's first message on each connection.
#[derive(Serialize, Deserialize)]
pub(super) struct Hello {
    pub ticket: Ticket,
    /// A secret of the guest's own. The first to be shown with a ticket keeps the seat.
    pub claim: [u8; 32],
    pub game: String,
    pub circuits: Circuits,
    pub profile: Profile,
    /// The first round that the guest has not stored; `None` if it lacks the charter too.
    pub next: Option<u64>,
    /// Whether it needs its own terms of a public key from protocol 1.
    pub lacks_key: bool,
}

impl Hello {
    /// The `next` of a guest that has its verdict. It needs no claim, for it can only be told the scores.
    pub const FINISHED: u64 = u64::MAX;
}

/// A guest's later messages.
#[derive(Serialize, Deserialize)]
pub(super) enum ToHost {
    /// The summand of a post. It comes first, up to a round ahead, so that the line is never idle.
    Summand(u64, ByteBuf),
    Post(Signed<Header>, Parts),
    Vote(Signed<Vote>),
    Statement(Statement),
    /// The guest has stored how the match ended for it.
    Done(Verdict),
}

/// The host's messages.
#[derive(Serialize, Deserialize)]
pub(super) enum ToGuest {
    /// The seat is not the guest's. It is the first variant in every version of the protocol.
    Refused(Refusal),
    Welcome(Welcome),
    /// What each seat has said of itself. The cards have the last word.
    Profiles(Vec<(u8, Profile)>),
    Status(Status),
    Delivery(Round),
    /// What a round opens, for a guest that trusts the host.
    Ciphertexts(u64, ByteBuf),
    Statement(Statement),
    /// The match has ended for this guest, without its doing.
    Ended(Verdict),
    /// The host has stored that the guest is done. For one that left, it adds the scores if it can.
    Goodbye(Option<Vec<u32>>),
    /// The guest's own terms of a public key from protocol 1.
    Bequest(Vec<ByteBuf>),
}

/// The seat is the guest's.
#[derive(Serialize, Deserialize)]
pub(super) struct Welcome {
    /// Unless the guest has it.
    pub charter: Option<Charter>,
    /// The round for which the host holds the guest's post.
    pub post: Option<u64>,
    /// The rounds for which it holds the guest's summand.
    pub summands: Vec<u64>,
}

/// Who holds up a round. It is the host's word, and decides nothing by itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Status {
    pub round: u64,
    pub connected: SeatSet,
    pub posted: SeatSet,
    pub votes: Vec<(u8, Remedy)>,
}

/// Why a guest is turned away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Refusal {
    /// The ticket is not one of the host's.
    #[error("the invite is not one of this match; ask the host for a new one")]
    WrongInvite,
    /// The seat has another claim.
    #[error(
        "the invite has been used; if you used it, join with the state folder that you used then, \
         and otherwise ask the host to start a new match"
    )]
    UsedInvite,
    /// The guest has lost rounds that it once stored.
    #[error(
        "its state folder is an old copy, which lacks rounds that it has played; use the newest"
    )]
    GuestBehind,
    /// The host has lost rounds that it once delivered.
    #[error("the host's state folder is an old copy; the host must use the newest")]
    HostBehind,
    /// The same claim has come on a newer connection.
    #[error("this seat has been opened elsewhere; play on there")]
    Replaced,
    /// The guest sent a message that is malformed, too large, or not signed for this round.
    #[error("it sent a message that the match does not allow")]
    BadMessage,
    /// The guest sent too many messages to no purpose.
    #[error("it sent too many messages")]
    Flood,
    /// The guest plays another game.
    #[error("the invite is for another game; join with that game's program")]
    OtherGame,
    /// The guest builds other circuits.
    #[error(
        "it runs another release than the host; all must run the same, and the match then goes on"
    )]
    OtherRelease,
}

impl Refusal {
    /// The message that tells the guest.
    pub fn message(self) -> Vec<u8> {
        codec::encode(&ToGuest::Refused(self))
    }
}
