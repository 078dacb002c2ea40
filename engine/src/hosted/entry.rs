//! The transcript: a chain of entries, one for each round, each signed by the host.
//!
//! An entry lists a signed header from every member. A header holds the digests of its post's
//! parts, so everybody can later prove what anybody sent, even in a part that was sealed for another.

use fhe_core::codec;
use keygen::SeatSet;
use keygen::channel::PublicKey;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::charter::Circuits;
use super::signed::{Claim, Signed, SignerKey};
use super::{Digest, digest};
use crate::Profile;
use crate::seat::Remedy;

/// How a seat introduces itself.
///
/// All seats publish a [`commitment`](Self::commitment) before any shows its card. So an impostor
/// must pick its keys blind, and has one guess at making the safety words agree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Card {
    /// The X25519 key of its channels, which follows from its seed.
    pub channel: PublicKey,
    /// A commitment to that seed.
    pub seed: Digest,
    pub profile: Profile,
}

impl Card {
    pub fn commitment(&self, seat: usize) -> Digest {
        blake3::derive_key("frog card commitment", &codec::encode(&(seat as u8, self)))
    }
}

/// What a seat does in a round of inputs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Play {
    /// Its input, under its pad if it is secret.
    Input(#[serde(with = "serde_bytes")] Vec<u8>),
    /// It was not asked, or its time ran out. Only the seat itself can say so.
    Pass,
    /// It hands over its share in the next round, and is gone.
    Leave,
}

/// The digests of a post in a round of the key protocols.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Digests {
    pub public: Digest,
    /// For each seat.
    pub sealed: Vec<Digest>,
    pub summand: Digest,
    /// Of the ciphertexts whose opening this post begins; else zeros.
    pub witness: Digest,
    /// The sender's seed, masked for each group that may have to recover it.
    pub escrows: Vec<[u8; 32]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Content {
    Commitment { signer: SignerKey, card: Digest },
    Card(Card),
    Keys(Digests),
    Play(Play),
}

/// What a seat signs in a round.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Header {
    pub round: u64,
    /// All that the sender has been told. Headers of one entry agree in it.
    pub transcript: Digest,
    pub content: Content,
}

impl Claim for Header {
    const KIND: &str = "header";
}

/// The bytes that a header's digests stand for. Outside the key protocols they are empty.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Parts {
    /// For everybody.
    pub public: ByteBuf,
    /// For each seat alone. A delivery holds only its reader's.
    pub sealed: Vec<ByteBuf>,
}

impl Parts {
    pub fn sealed_for(&self, seat: usize) -> &[u8] {
        self.sealed.get(seat).map_or(&[], |part| part)
    }

    /// Whether these are the public part of `content`, and its sealed parts for `readers`.
    pub fn fit(&self, content: &Content, readers: SeatSet) -> bool {
        let Content::Keys(digests) = content else {
            return self.public.is_empty() && self.sealed.iter().all(|part| part.is_empty());
        };
        let fits = |seat| digests.sealed.get(seat) == Some(&digest(self.sealed_for(seat)));
        digests.public == digest(&self.public) && readers.iter().all(fits)
    }
}

/// A seat's wish to give up on those who hold up a round.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Vote {
    pub transcript: Digest,
    pub absent: SeatSet,
    pub remedy: Remedy,
}

impl Claim for Vote {
    const KIND: &str = "vote";
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Outcome {
    /// Every member has posted. `sum` is the digest of the sum of their summands.
    Posts { headers: Vec<Signed<Header>>, sum: Digest },
    /// The round is void, and all other members have voted to drop the absent ones.
    Drop(Vec<Signed<Vote>>),
    /// The round is void, and the match is computed anew with these circuits.
    Recompute(Circuits),
}

/// How a round ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub round: u64,
    /// The digest of the entry before, or of the charter.
    pub transcript: Digest,
    pub outcome: Outcome,
}

impl Claim for Entry {
    const KIND: &str = "entry";
}

impl Entry {
    /// The transcript after this entry.
    pub fn digest(&self) -> Digest {
        blake3::derive_key("frog transcript", &codec::encode(self))
    }

    pub fn headers(&self) -> &[Signed<Header>] {
        if let Outcome::Posts { headers, .. } = &self.outcome { headers } else { &[] }
    }
}

/// An entry with the parts of each of its headers, in their order.
#[derive(Serialize, Deserialize)]
pub(super) struct Round {
    pub entry: Signed<Entry>,
    pub parts: Vec<Parts>,
    pub sum: ByteBuf,
}

impl Round {
    /// What `reader` is sent: the others' public parts, and what they sealed for it.
    pub fn delivery(&self, reader: usize) -> Self {
        let posts = self.entry.claim.headers().iter().zip(&self.parts);
        let parts = posts.map(|(header, parts)| {
            let mut sealed = vec![ByteBuf::new(); reader];
            sealed.push(parts.sealed_for(reader).to_vec().into());
            let for_reader = Parts { public: parts.public.clone(), sealed };
            if header.seat() == reader { Parts::default() } else { for_reader }
        });
        Self { entry: self.entry.clone(), parts: parts.collect(), sum: self.sum.clone() }
    }

    /// Whether this is a whole delivery to `reader`. If not, it proves nothing and is not read.
    pub fn is_whole_for(&self, reader: usize) -> bool {
        let Outcome::Posts { headers, sum } = &self.entry.claim.outcome else { return true };
        let fits = |(header, parts): (&Signed<Header>, &Parts)| match header.seat() == reader {
            true => parts.public.is_empty() && parts.sealed.is_empty(),
            false => parts.fit(&header.claim.content, SeatSet::single(reader)),
        };
        *sum == digest(&self.sum)
            && headers.len() == self.parts.len()
            && headers.iter().zip(&self.parts).all(fits)
    }
}
