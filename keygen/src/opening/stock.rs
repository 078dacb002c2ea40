//! One member's rounding tables: those that are ready, and the slices in the making.

use serde::{Deserialize, Serialize};
use zeroize::ZeroizeOnDrop;

use super::slice::{RoundingTable, Slice};
use crate::mail::{self, Inbox, Outbox};
use crate::transfer::Link;
use crate::{Error, Seed};

/// Shares of finished tables, oldest first.
#[derive(Default, ZeroizeOnDrop, Serialize, Deserialize)]
pub struct RoundingTables(pub Vec<RoundingTable>);

/// The secret side of a [`Schedule`](super::Schedule).
#[derive(Default, Serialize, Deserialize)]
pub struct Stock {
    ready: RoundingTables,
    /// Oldest first, which is also the order of their bytes in a private part.
    slices: Vec<Slice>,
}

impl Stock {
    /// Hands out the `count` oldest tables, which the schedule has made sure of.
    pub fn take(&mut self, count: usize) -> RoundingTables {
        RoundingTables(self.ready.0.drain(..count).collect())
    }

    /// Posts the next stage of each slice, and starts one of `order` tables unless that is 0.
    pub fn post(
        &mut self,
        order: usize,
        rank: usize,
        seed: &Seed,
        links: &[Option<Link>],
        out: &mut Outbox,
    ) {
        let _span = tracing::trace_span!("tables").entered();
        self.slices.iter_mut().for_each(|slice| slice.help(out));
        if order > 0 {
            self.slices.push(Slice::start(order, rank, seed, links, out));
        }
    }

    /// Ends the round for each slice. Every other member's part has `extra` bytes after those for
    /// the slices, which are returned by rank.
    pub fn receive<'a>(
        &mut self,
        rank: usize,
        links: &[Option<Link>],
        privates: &Inbox<'a>,
        extra: usize,
    ) -> Result<Vec<&'a [u8]>, Error> {
        let _span = tracing::trace_span!("tables").entered();
        let for_slices = |peer| self.slices.iter().map(|slice| slice.owed_by(peer)).sum::<usize>();
        let mut parts =
            privates.all(|peer| if peer == rank { 0 } else { for_slices(peer) + extra })?;
        for (peer, (link, part)) in links.iter().zip(&mut parts).enumerate() {
            let Some(link) = link else { continue };
            for slice in &mut self.slices {
                let bytes = mail::take(part, slice.owed_by(peer));
                let read = slice.read(peer, link, privates.round, bytes);
                read.map_err(|fault| privates.blame(peer, fault))?;
            }
        }
        for slice in self.slices.extract_if(.., Slice::end_round) {
            // A vector that grew in place could leave a copy behind that is never wiped.
            let mut ready = Vec::with_capacity(self.ready.0.len() + slice.tables().count());
            ready.extend(self.ready.0.iter().chain(slice.tables()));
            self.ready = RoundingTables(ready);
        }
        Ok(parts)
    }
}
