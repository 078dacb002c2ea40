//! One-time tables for rounding in shares.
//!
//! A table is the top bit of `c - offset` for every `c`: a run of ones in a ring of bits, turned
//! by an offset to which each member adds a secret part. The members hold XOR shares of it.
//! The first starts with the run turned by its own part. Each further member then turns the
//! shares of those before it by its part, one bit of it at a time, through transfers.

use rand::RngExt;
use rand_chacha::ChaCha20Rng;
use rayon::prelude::*;
use zeroize::{Zeroize, Zeroizing};

use super::precision;
use crate::Error;
use crate::mail::{self, Inbox, Outbox};
use crate::transfer::{Link, Pads};

/// One member's share of one table.
#[derive(Clone, Copy, Zeroize)]
pub struct Table {
    pub offset: u8,
    /// Bit `c` is the share for `c`. A ring of fewer than 64 bits repeats.
    pub bits: u64,
}

/// The pads chosen from an earlier member, and its corrections.
type Helper<'a> = (Zeroizing<Vec<u64>>, &'a [u8]);

/// A batch of tables in the making.
pub struct Stocking {
    /// This player's place among the members.
    rank: usize,
    members: Vec<usize>,
    /// The bits of an offset that take a transfer. The top one only inverts the table.
    turns: usize,
    tables: Zeroizing<Vec<Table>>,
    /// The pads with each other member, by rank: chosen from the earlier, offered to the later.
    pads: Vec<Option<Pads>>,
}

impl Stocking {
    /// Starts `count` tables, and asks the earlier members for transfers.
    pub fn post(
        seat: usize,
        members: Vec<usize>,
        count: usize,
        mut rng: ChaCha20Rng,
        links: &[Option<Link>],
        out: &mut Outbox,
    ) -> Self {
        let (rank, turns) = (
            members.partition_point(|&member| member < seat),
            precision(members.len()) as usize - 1,
        );
        let upper_halves = (0..64).fold(0u64, |run, c| run | (c >> turns & 1) << c);
        let table = |offset: u8| {
            let bits = if rank == 0 { upper_halves.rotate_left(offset.into()) } else { 0 };
            Table { offset, bits }
        };
        let tables = Zeroizing::new(
            (0..count).map(|_| table(rng.random::<u8>() % (2 << turns))).collect::<Vec<_>>(),
        );
        let choices = Zeroizing::new(
            tables
                .iter()
                .flat_map(|table| (0..turns).map(|bit| table.offset >> bit & 1 == 1))
                .collect::<Vec<_>>(),
        );
        let round = out.round();
        let chosen: Vec<_> = members[..rank]
            .par_iter()
            .map(|&earlier| link(links, earlier).choose(round, &choices))
            .collect();
        let pads = chosen.into_iter().zip(&members).map(|((pads, request), &earlier)| {
            out.tell(earlier, &request);
            Some(pads)
        });
        Self { pads: pads.chain([None]).collect(), rank, members, turns, tables }
    }

    pub fn offer(&mut self, links: &[Option<Link>], privates: &Inbox) -> Result<(), Error> {
        let count = self.tables.len() * self.turns;
        let offer = |&later: &usize| {
            Ok(Some(link(links, later).offer(
                privates.round,
                count,
                privates.bytes(later, Link::request_bytes(count))?,
            )))
        };
        let offered: Result<Vec<_>, Error> =
            self.members[self.rank + 1..].par_iter().map(offer).collect();
        self.pads.extend(offered?);
        Ok(())
    }

    /// Lets the member of rank `turner` turn this player's shares. For each bit, the share
    /// becomes itself plus pad 0, and the correction makes pad 1 do the same for the turned share.
    pub fn help(&mut self, turner: usize, out: &mut Outbox) {
        let Some(pads) = self.pads[turner].take_if(|_| self.rank < turner) else { return };
        let pads = [false, true].map(|choice| pads.words(choice));
        let mut corrections = vec![0u64; self.tables.len() * self.turns];
        corrections.par_chunks_mut(self.turns).zip(&mut *self.tables).enumerate().for_each(
            |(index, (corrections, table))| {
                for (bit, correction) in corrections.iter_mut().enumerate() {
                    let [zero, one] = pads.each_ref().map(|pads| pads[index * self.turns + bit]);
                    *correction = table.bits.rotate_left(1 << bit) ^ table.bits ^ zero ^ one;
                    table.bits ^= zero;
                }
            },
        );
        out.tell(self.members[turner], &corrections);
    }

    /// The turner's side of the same round.
    pub fn turn(&mut self, turner: usize, privates: &Inbox) -> Result<(), Error> {
        if turner != self.rank {
            return Ok(());
        }
        let size = self.turns * size_of::<u64>();
        let helper = |(pads, &earlier): (&Pads, _)| {
            Ok((pads.words(false), privates.bytes(earlier, self.tables.len() * size)?))
        };
        let helpers = self.pads[..turner].iter().flatten().zip(&self.members).map(helper);
        let helpers: Vec<Helper> = helpers.collect::<Result<_, Error>>()?;
        self.tables.par_iter_mut().enumerate().for_each(|(index, table)| {
            let set = |bit: usize| u64::from(table.offset >> bit & 1).wrapping_neg();
            let from_helper = |(pads, corrections): &Helper| {
                let corrections =
                    mail::words::<u64>(&corrections[index * size..][..size]).enumerate();
                corrections.fold(0u64, |share, (bit, correction)| {
                    share.rotate_left(1 << bit & set(bit) as u32)
                        ^ pads[index * self.turns + bit]
                        ^ correction & set(bit)
                })
            };
            table.bits =
                helpers.iter().map(from_helper).fold(set(self.turns), |all, share| all ^ share);
        });
        Ok(())
    }

    pub fn finish(self) -> Zeroizing<Vec<Table>> {
        self.tables
    }
}

fn link(links: &[Option<Link>], peer: usize) -> &Link {
    links[peer].as_ref().expect("the greeting linked every other seat")
}
