//! What the entries so far have settled. It is public, and the same on every machine.

use fhe_core::codec;
use keygen::SeatSet;
use keygen::channel::spell;
use serde::{Deserialize, Serialize};

use crate::Terms;
use crate::course::Sent;
use crate::hosted::Digest;
use crate::hosted::charter::{Charter, Circuits};
use crate::hosted::entry::{Card, Content, Entry, Header, Outcome, Vote};
use crate::hosted::message::STATEMENT_LIMIT;
use crate::hosted::signed::{Claim, Signed, SignerKey};
use crate::hosted::statement::Statement;
use crate::seat::Remedy;

/// A host needs nobody's signature to void a round for other circuits, so it may do so only this often.
const MAX_RECOMPUTATIONS: u8 = 64;

/// A seat's seed, masked so that the seeds of all of `group` recover it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Escrow {
    pub seat: usize,
    pub group: SeatSet,
    pub masked: [u8; 32],
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Standing {
    pub terms: Terms,
    pub host: SignerKey,
    pub heritage: Option<[u8; 32]>,
    /// The open round.
    pub round: u64,
    pub transcript: Digest,
    /// The round at which the founders began. A drop before the key is made starts them again.
    pub start: u64,
    /// The seats that make, or made, the key.
    pub founders: SeatSet,
    /// Those of them that still hold a share.
    pub members: SeatSet,
    /// The members that hand over their shares in the open round.
    pub leaving: SeatSet,
    pub dropped: SeatSet,
    pub signers: Vec<Option<SignerKey>>,
    pub commitments: Vec<Option<Digest>>,
    pub cards: Vec<Option<Card>>,
    /// The digest of the cards, and of the transcript before them.
    pub roster: Option<Digest>,
    pub has_key: bool,
    pub escrows: Vec<Escrow>,
    pub circuits: Circuits,
    pub recomputations: u8,
    /// Every round of inputs so far; `None` where the players ended the match by leaving.
    pub inputs: Vec<Option<Sent>>,
    /// How many of them the course has been given. It is behind while it is computed anew.
    pub inputs_given: usize,
}

impl Standing {
    pub fn new(charter: &Charter, seats: usize) -> Self {
        Self {
            terms: charter.terms,
            host: charter.host,
            heritage: charter.heritage,
            round: 0,
            transcript: charter.digest(),
            start: 0,
            founders: SeatSet::first(seats),
            members: SeatSet::first(seats),
            leaving: SeatSet::EMPTY,
            dropped: SeatSet::EMPTY,
            signers: vec![None; seats],
            commitments: vec![None; seats],
            cards: vec![None; seats],
            roster: None,
            has_key: false,
            escrows: Vec::new(),
            circuits: charter.circuits,
            recomputations: 0,
            inputs: Vec::new(),
            inputs_given: 0,
        }
    }

    /// Starts the introductions again, among the members alone. Signing keys stay.
    pub fn start_again(&mut self) {
        (self.start, self.founders, self.roster) = (self.round, self.members, None);
        self.commitments.fill(None);
        self.cards.fill(None);
        self.escrows.clear();
    }

    pub fn seats(&self) -> usize {
        self.cards.len()
    }

    /// Five words, or 40 bits of the roster, which covers the charter and every key.
    pub fn safety_words(&self) -> Option<String> {
        self.roster.map(|roster| spell(&roster[..5]))
    }

    pub fn trusts_host(&self, seat: usize) -> bool {
        self.cards[seat].as_ref().is_some_and(|card| card.profile.trusts_host)
    }

    /// The quorum, if the founders are enough to lose one.
    pub fn quorum(&self) -> Option<usize> {
        self.terms.quorum.map(usize::from).filter(|&quorum| quorum < self.founders.len())
    }

    /// One player who held every share could read a match that is to stay secret for good.
    pub fn fewest_stayers(&self) -> usize {
        if self.terms.audit { 1 } else { 2 }
    }

    /// Whether the members can play on without `absent`.
    pub fn may_drop(&self, absent: SeatSet) -> bool {
        let remaining = self.members - absent;
        !absent.is_empty()
            && absent.is_subset(self.members)
            && (remaining - self.leaving).len() >= self.fewest_stayers()
            && self.quorum().is_some_and(|quorum| remaining.len() >= quorum)
    }

    /// The groups for which `seat` puts its seed in escrow in the open round: every quorum of the
    /// others at the start, and those who stay when it leaves.
    pub fn escrow_groups(&self, seat: usize) -> Vec<SeatSet> {
        let others = self.members.without(seat);
        match self.quorum() {
            _ if !self.terms.audit => Vec::new(),
            _ if self.leaving.contains(seat) => vec![self.members - self.leaving],
            Some(quorum) if self.round == self.start + 2 => (0..1u32 << self.seats())
                .map(|bits| (0..self.seats()).filter(|seat| bits >> seat & 1 == 1).collect())
                .filter(|group: &SeatSet| group.len() == quorum && group.is_subset(others))
                .collect(),
            _ => Vec::new(),
        }
    }

    pub fn is_signed<T: Claim>(&self, signed: &Signed<T>) -> bool {
        self.signers.get(signed.seat()).copied().flatten().is_some_and(|key| signed.is_by(&key))
    }

    /// Whether a member signed `header` for the open round, knowing this very transcript. What it
    /// says is then that member's own doing.
    pub fn is_for_open_round(&self, header: &Signed<Header>) -> bool {
        let Header { round, transcript, content } = &header.claim;
        (*round, *transcript) == (self.round, self.transcript)
            && self.members.contains(header.seat())
            && match (self.signers[header.seat()], content) {
                (Some(key), _) | (None, &Content::Commitment { signer: key, .. }) => {
                    header.is_by(&key)
                }
                (None, _) => false,
            }
    }

    /// Whether a member cast `vote` in the open round. In the first, nobody's key is known yet, so
    /// each guest looks for its own vote.
    pub fn is_valid_vote(&self, vote: &Signed<Vote>) -> bool {
        vote.claim.transcript == self.transcript
            && vote.claim.absent.is_subset(self.members)
            && (self.members - vote.claim.absent).contains(vote.seat())
            && (self.signers[vote.seat()].is_none() || self.is_signed(vote))
    }

    /// Whether a founder signed `statement`, and the stop that it follows.
    pub fn is_valid_statement(&self, statement: &Statement) -> bool {
        let by_founder = |seat| seat < self.seats() && self.founders.contains(seat);
        // A second is as long as its stop and a little more, so the limit is on the stop.
        let bytes = statement.stop().map_or_else(|| codec::encode(statement), codec::encode);
        bytes.len() <= STATEMENT_LIMIT
            && by_founder(statement.seat())
            && statement.stop().is_none_or(|stop| by_founder(stop.seat()) && self.is_signed(stop))
            && match statement {
                Statement::Stop(_) => true,
                Statement::Second(second) => self.is_signed(second),
                Statement::Reveal(reveal) => self.is_signed(reveal),
            }
    }

    /// Whether an honest host could have ended the open round with `entry`, for a program that
    /// builds `own` circuits.
    pub fn allows(&self, entry: &Entry, own: Circuits) -> bool {
        (entry.round, entry.transcript) == (self.round, self.transcript)
            && match &entry.outcome {
                Outcome::Posts { headers, .. } => {
                    headers.iter().map(Signed::seat).eq(self.members)
                        && headers.iter().all(|header| self.is_for_open_round(header))
                }
                Outcome::Drop(votes) => votes.first().is_some_and(|first| {
                    let Vote { absent, remedy, .. } = first.claim;
                    remedy == Remedy::Drop
                        && self.may_drop(absent)
                        && votes.iter().map(Signed::seat).eq(self.members - absent)
                        && votes
                            .iter()
                            .all(|vote| vote.claim == first.claim && self.is_valid_vote(vote))
                }),
                // Rounds under other circuits escape the audit, so only a real change may cause one.
                Outcome::Recompute(circuits) => {
                    self.has_key
                        && self.circuits != own
                        && self.circuits != *circuits
                        && self.recomputations < MAX_RECOMPUTATIONS
                }
            }
    }
}
