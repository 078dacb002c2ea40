//! Shares in reserve, so that any `t` members can go on without the others
//! (`docs/protocol/openings.md`, "Quorum").
//!
//! Every set of `t` members holds an additive sharing of the key of its own. A member of the set
//! brings its whole share, and each outsider splits its share among the set. So fewer than `t`
//! members always lack a uniform part, and nobody ever holds a dropped member's share.

use serde::{Deserialize, Serialize};

use crate::mail::{self, Inbox, Outbox};
use crate::{Error, SeatSet, Seed, Share};

const SEED_BYTES: usize = 32;

/// The subsets of `members` that have `size` seats, in the order of [`SeatSet::bits`].
fn quorums(members: SeatSet, size: usize) -> impl Iterator<Item = SeatSet> {
    let subset = move |ranks: u32| {
        let chosen = members.iter().enumerate().filter(|(rank, _)| ranks >> rank & 1 == 1);
        chosen.map(|(_, seat)| seat).collect::<SeatSet>()
    };
    (0..1 << members.len()).map(subset).filter(move |subset| subset.len() == size)
}

/// The part that comes from a seed. All members of a quorum but the last get theirs so.
fn seeded_part(seed: &Seed, quorum: SeatSet, len: usize) -> Share {
    Share::uniform(len, &mut seed.stream("quorum part", quorum.bits().into()))
}

/// Step Q1, run by every member: sends each other a seed, and the parts that no seed gives.
pub fn deal(
    share: &Share,
    seat: usize,
    members: SeatSet,
    size: usize,
    seed: &Seed,
    out: &mut Outbox,
) {
    let seed_for = |peer: usize| seed.derive("quorum", peer as u64);
    for (rank, peer) in members.iter().enumerate().filter(|&(_, peer)| peer != seat) {
        out.tell(rank, seed_for(peer).expose_secret());
        for quorum in quorums(members.without(seat), size).filter(|&set| ends_with(set, peer)) {
            let mut rest = share.clone();
            for other in quorum.without(peer) {
                rest.subtract(&seeded_part(&seed_for(other), quorum, share.len()));
            }
            out.tell(rank, &rest.0);
        }
    }
}

fn ends_with(quorum: SeatSet, seat: usize) -> bool {
    quorum.iter().last() == Some(seat)
}

/// One member's share in each quorum that it belongs to.
#[derive(Default, Serialize, Deserialize)]
pub struct Reserves(Vec<(SeatSet, Share)>);

impl Reserves {
    /// Step Q2, run by every member: adds up the parts that the others have dealt.
    pub fn collect(
        share: &Share,
        seat: usize,
        members: SeatSet,
        size: usize,
        privates: &Inbox,
    ) -> Result<Self, Error> {
        let own = quorums(members, size).filter(|quorum| quorum.contains(seat));
        let mut reserves: Vec<_> = own.map(|quorum| (quorum, share.clone())).collect();
        let part_bytes = share.len() * size_of::<u32>();
        for (rank, dealer) in members.iter().enumerate().filter(|&(_, dealer)| dealer != seat) {
            let owed: Vec<_> =
                reserves.iter_mut().filter(|(set, _)| !set.contains(dealer)).collect();
            let sent = owed.iter().filter(|(quorum, _)| ends_with(*quorum, seat)).count();
            let (seed, mut parts) =
                privates.bytes(rank, SEED_BYTES + sent * part_bytes)?.split_at(SEED_BYTES);
            let seed = Seed::from_bytes(bytemuck::pod_read_unaligned(seed));
            for (quorum, reserve) in owed {
                reserve.add(&match ends_with(*quorum, seat) {
                    true => Share(mail::words(mail::take(&mut parts, part_bytes)).collect()),
                    false => seeded_part(&seed, *quorum, share.len()),
                });
            }
        }
        Ok(Self(reserves))
    }

    /// Step Q3: this member's share once the first `size` of `members` hold the key. It is zero
    /// for the others.
    pub fn share(&self, members: SeatSet, size: usize, len: usize) -> Share {
        let holders: SeatSet = members.iter().take(size).collect();
        let reserve = self.0.iter().find(|(quorum, _)| *quorum == holders);
        reserve.map_or_else(|| Share(vec![0; len]), |(_, share)| share.clone())
    }

    /// Forgets the quorums that have lost a member.
    pub fn keep_within(&mut self, members: SeatSet) {
        self.0.retain(|(quorum, _)| quorum.is_subset(members));
    }
}
