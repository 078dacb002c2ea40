//! Opening by rounding in shares, so that nobody ever sees a ciphertext's noise.
//!
//! Each member keeps the top few bits of its share of a phase, and announces them plus its part
//! of a table's offset. That is uniform. The announcements add up to `c = phase + offset`, where
//! the table holds the phase's top bit, and each member sends its share of that one bit to the
//! audience. The shares are uniform but for their XOR.

mod tables;
#[cfg(test)]
mod tests;

use fhe_core::Samples;
pub use tables::{Stocking, Table};
use zeroize::Zeroizing;

use crate::mail::{Inbox, Outbox};
use crate::{Audience, Error, Share};

/// The bits that a share of a phase keeps. What the members drop is at most 1/16 of the torus
/// either way, of a margin of 1/4.
fn precision(members: usize) -> u32 {
    members.next_power_of_two().ilog2() + 3
}

/// The public side of an opening.
pub struct Agenda {
    /// Who gets each parcel, and how many bits it has.
    parcels: Vec<(Audience, usize)>,
    /// The `c` of each bit.
    positions: Vec<u8>,
}

impl Agenda {
    pub fn new(parcels: &[(Audience, &Samples)]) -> Self {
        Self {
            parcels: parcels
                .iter()
                .map(|(audience, samples)| (*audience, samples.bits.len()))
                .collect(),
            positions: Vec::new(),
        }
    }

    pub fn lists(&self, parcels: &[(Audience, &Samples)]) -> bool {
        self.parcels == Self::new(parcels).parcels
    }

    /// The bits of all parcels, and so the tables that it takes.
    pub fn size(&self) -> usize {
        self.parcels.iter().map(|(_, count)| count).sum()
    }

    pub fn add_announcements(&mut self, members: &[usize], publics: &Inbox) -> Result<(), Error> {
        self.positions = vec![0; self.size()];
        for &member in members {
            let announced = publics.bytes(member, self.positions.len())?;
            self.positions.iter_mut().zip(announced).for_each(|(sum, part)| {
                *sum = sum.wrapping_add(*part) % (1 << precision(members.len()))
            });
        }
        Ok(())
    }

    /// The XOR of the members' shares in `inbox`, for each parcel of `audience`; `None` for the rest.
    pub fn combine(
        &self,
        audience: Audience,
        members: &[usize],
        inbox: &Inbox,
    ) -> Result<Vec<Option<Vec<bool>>>, Error> {
        let size =
            self.parcels.iter().filter(|(to, _)| *to == audience).map(|(_, count)| count).sum();
        let mut bits = vec![false; size];
        // A private part that would be empty is not sent.
        for &member in members.iter().filter(|_| size > 0 || audience == Audience::All) {
            bits.iter_mut()
                .zip(inbox.bytes(member, size)?)
                .for_each(|(bit, share)| *bit ^= share & 1 == 1);
        }
        let mut bits = bits.into_iter();
        Ok(self
            .parcels
            .iter()
            .map(|&(to, count)| (to == audience).then(|| bits.by_ref().take(count).collect()))
            .collect())
    }
}

/// A member's shares of the phases, before they are masked.
pub struct Phases(Zeroizing<Vec<u8>>);

/// A member that has announced, and holds the tables that it used.
pub struct Announced(Zeroizing<Vec<Table>>);

impl Phases {
    pub fn new(
        share: &Share,
        seat: usize,
        members: &[usize],
        parcels: &[(Audience, &Samples)],
    ) -> Result<Self, Error> {
        let dropped = u32::BITS - precision(members.len());
        // The first member adds the body, and half of the most that all can drop.
        let lead = |body: u32| {
            if seat == members[0] {
                body.wrapping_add((members.len() as u32) << (dropped - 1))
            } else {
                0
            }
        };
        let mut tops = Zeroizing::new(Vec::with_capacity(
            parcels.iter().map(|(_, samples)| samples.bits.len()).sum(),
        ));
        for (_, samples) in parcels {
            let products = share.products(samples)?;
            tops.extend(samples.bits.iter().zip(&*products).map(|(sample, &product)| {
                (lead(sample.body).wrapping_sub(product) >> dropped) as u8
            }));
        }
        Ok(Self(tops))
    }

    /// Uses up a table for each bit.
    pub fn announce(self, members: usize, stock: &mut Vec<Table>, out: &mut Outbox) -> Announced {
        let tables = Zeroizing::new(stock.split_off(stock.len() - self.0.len()));
        out.announce(
            &self
                .0
                .iter()
                .zip(&*tables)
                .map(|(top, table)| (top + table.offset) % (1 << precision(members)))
                .collect::<Vec<u8>>(),
        );
        Announced(tables)
    }
}

impl Announced {
    pub fn reveal(self, agenda: &Agenda, out: &mut Outbox) {
        let mut shares = self
            .0
            .iter()
            .zip(&agenda.positions)
            .map(|(table, position)| (table.bits >> position & 1) as u8);
        for &(audience, count) in agenda.parcels.iter().filter(|(_, count)| *count > 0) {
            let shares: Vec<u8> = shares.by_ref().take(count).collect();
            match audience {
                Audience::All => out.announce(&shares),
                Audience::Seat(seat) => out.tell(seat, &shares),
            }
        }
    }
}
