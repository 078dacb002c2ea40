//! One-time tables for rounding in shares, made a slice at a time
//! (`docs/protocol/openings.md`, "Rounding tables").
//!
//! Entry `c` of a table is the top bit of `c - offset`: a run of ones in a ring of bits, rotated
//! by an offset to which each member adds a secret part. The members hold XOR shares of it.
//! The member at position 0 starts with the run rotated by its own part. Each further member
//! rotates the shares of those before it, its *helpers*, by its part: one transfer for each bit.
//!
//! A later position sends more than an earlier one. So a slice has a group of tables for each
//! member, in which that member is first and the others follow in the cyclic order of their ranks.

use rand::Rng;
use serde::{Deserialize, Serialize};
use zeroize::{Zeroize, ZeroizeOnDrop, Zeroizing};

use super::packing::{pack, packed_len, unpack};
use super::precision::Precision;
use crate::mail::Outbox;
use crate::transfer::Link;
use crate::{Fault, Seed};

/// One member's share of one table.
#[derive(Clone, Copy, Zeroize, Serialize, Deserialize)]
pub struct RoundingTable {
    /// Bit `c` is the share of entry `c`. A ring of fewer than 64 entries repeats.
    pub entries: u64,
    /// The member's part of the offset, in units.
    pub offset: u8,
    /// The member's position in this table.
    pub position: u8,
}

/// A slice of tables in the making, as one member has it.
#[derive(ZeroizeOnDrop, Serialize, Deserialize)]
pub struct Slice {
    rank: usize,
    /// How many of its rounds have ended.
    stage: usize,
    /// The groups, by this member's position in them.
    groups: Vec<Vec<RoundingTable>>,
    /// By helper, the pads that this member chose and has not used yet.
    chosen: Vec<Vec<u32>>,
    /// By chooser, the pairs of pads that this member offered and has not used yet.
    offered: Vec<Vec<[u32; 2]>>,
}

/// All ones if bit `bit` of `offset` is set. It stands in for a branch on a secret.
fn mask(offset: u8, bit: u32) -> u64 {
    u64::from(offset >> bit & 1).wrapping_neg()
}

/// Repeats the low half table of a word around the ring.
///
/// Entries half a ring apart are inverse. Position 0's share keeps that property, so all other
/// shares, and every correction, repeat after half a ring, and only that much is sent.
fn repeater(precision: Precision) -> impl Fn(u32) -> u64 {
    let half = u64::MAX >> (64 - precision.half());
    let copies = u64::MAX / half;
    move |word| (u64::from(word) & half) * copies
}

impl Slice {
    /// Step T1, run by every member: draws its offsets for `count` tables, and asks each other
    /// member for the transfers of the groups in which that one helps it.
    pub fn start(
        count: usize,
        rank: usize,
        seed: &Seed,
        links: &[Option<Link>],
        out: &mut Outbox,
    ) -> Self {
        let (members, precision) = (links.len(), Precision::new(links.len()));
        let mut random = Zeroizing::new(vec![0; count]);
        seed.stream("offsets", out.round()).fill_bytes(&mut random);
        let top = precision.bits - 1;
        let top_bits = (0..64).fold(0u64, |run, c| run | (c >> top & 1) << c);
        let table = |position: usize, random: u8| {
            let offset = (random << precision.step_log(position)) % (1 << precision.bits);
            let entries = match position {
                0 => top_bits.rotate_left(offset.into()),
                _ => mask(offset, top),
            };
            RoundingTable { entries, offset, position: position as u8 }
        };
        let groups = random.chunks(count / members).enumerate().map(|(position, random)| {
            random.iter().map(|&random| table(position, random)).collect()
        });
        let (chosen, offered) = (vec![Vec::new(); members], vec![Vec::new(); members]);
        let mut slice = Self { rank, stage: 0, groups: groups.collect(), chosen, offered };

        for (helper, link) in links.iter().enumerate() {
            let Some(link) = link else { continue };
            let distance = slice.distance(helper, rank);
            let mut choices = Zeroizing::new(Vec::with_capacity(slice.transfers(distance)));
            for (position, group) in slice.groups.iter().enumerate().skip(distance) {
                for table in group {
                    let bits = precision.transferred_bits(position);
                    choices.extend(bits.map(|bit| table.offset >> bit & 1 == 1));
                }
            }
            let (pads, request) = link.choose(out.round(), &choices);
            slice.chosen[helper] = pads.short_pads(false).to_vec();
            out.tell(helper, &request);
        }
        slice
    }

    fn members(&self) -> usize {
        self.groups.len()
    }

    fn precision(&self) -> Precision {
        Precision::new(self.members())
    }

    /// How many positions `chooser` is behind `helper`, in the groups where it is behind.
    fn distance(&self, helper: usize, chooser: usize) -> usize {
        (chooser + self.members() - helper) % self.members()
    }

    /// The transfers that the member at `position` of a group takes from each helper.
    fn group_transfers(&self, position: usize) -> usize {
        self.groups[position].len() * self.precision().transferred_bits(position).len()
    }

    /// The transfers between two members at this distance, in all groups.
    fn transfers(&self, distance: usize) -> usize {
        (distance..self.members()).map(|position| self.group_transfers(position)).sum()
    }

    /// In stage `s` every member helps in the group where its position is `s - 1`. This is the
    /// position of `chooser` in the group where `helper` does so, if it comes later there.
    fn helped_position(&self, helper: usize, chooser: usize) -> Option<usize> {
        let position = self.stage - 1 + self.distance(helper, chooser);
        (helper != chooser && position < self.members()).then_some(position)
    }

    /// Step T2, run by every member in each later round. Its share in one group is now whole,
    /// and each later position rotates it. For each bit the share becomes itself plus pad 0, and
    /// the correction makes pad 1 do the same for the rotated share.
    pub fn help(&mut self, out: &mut Outbox) {
        let (precision, repeat) = (self.precision(), repeater(self.precision()));
        for position in self.stage..self.members() {
            let chooser = (self.rank + position + 1 - self.stage) % self.members();
            let (bits, count) =
                (precision.transferred_bits(position), self.group_transfers(position));
            let mut pads = self.offered[chooser].drain(..count);
            let mut corrections = Vec::with_capacity(count);
            for RoundingTable { entries, .. } in &mut self.groups[self.stage - 1] {
                for (bit, [zero, one]) in bits.clone().zip(&mut pads) {
                    corrections
                        .push((entries.rotate_left(1 << bit) ^ *entries) as u32 ^ zero ^ one);
                    *entries ^= repeat(zero);
                }
            }
            out.tell(chooser, &pack(precision.half(), corrections));
        }
    }

    /// The bytes that the member of rank `peer` owes this one in the open round.
    pub fn owed_by(&self, peer: usize) -> usize {
        match self.stage {
            _ if peer == self.rank => 0,
            0 => Link::request_bytes(self.transfers(self.distance(self.rank, peer))),
            _ => self.helped_position(peer, self.rank).map_or(0, |position| {
                packed_len(self.precision().half(), self.group_transfers(position))
            }),
        }
    }

    /// Takes the [`owed_by`](Self::owed_by) bytes that `peer` sent in round `round`.
    pub fn read(
        &mut self,
        peer: usize,
        link: &Link,
        round: u64,
        bytes: &[u8],
    ) -> Result<(), Fault> {
        if self.stage == 0 {
            let count = self.transfers(self.distance(self.rank, peer));
            let pads = link.offer(round, count, bytes)?;
            let [zeros, ones] = [false, true].map(|choice| pads.short_pads(choice));
            self.offered[peer] =
                zeros.iter().zip(&*ones).map(|(&zero, &one)| [zero, one]).collect();
        } else if let Some(position) = self.helped_position(peer, self.rank) {
            self.rotate(peer, position, bytes);
        }
        Ok(())
    }

    /// Step T3, the chooser's side of T2: adds what makes the helper's new share into its old one,
    /// rotated by this member's offset.
    fn rotate(&mut self, helper: usize, position: usize, corrections: &[u8]) {
        let (precision, repeat) = (self.precision(), repeater(self.precision()));
        let (bits, count) = (precision.transferred_bits(position), self.group_transfers(position));
        let mut transfers =
            self.chosen[helper].drain(..count).zip(unpack(precision.half(), corrections));
        for table in &mut self.groups[position] {
            let steps = bits.clone().zip(&mut transfers);
            table.entries ^= steps.fold(0u64, |share, (bit, (pad, correction))| {
                let choice = mask(table.offset, bit) as u32;
                share.rotate_left(1 << bit & choice) ^ repeat(pad ^ correction & choice)
            });
        }
    }

    /// Ends a round, and says whether it was the last.
    pub fn end_round(&mut self) -> bool {
        self.stage += 1;
        self.stage == self.members()
    }

    /// The tables, in the order on which all members agree: by the rank at position 0.
    pub fn tables(&self) -> impl Iterator<Item = &RoundingTable> {
        (0..self.members()).flat_map(|first| &self.groups[self.distance(first, self.rank)])
    }
}
