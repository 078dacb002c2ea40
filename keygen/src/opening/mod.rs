//! Threshold decryption by rounding in shares, so that nobody ever sees a ciphertext's noise
//! (`docs/protocol/openings.md`, "Opening").
//!
//! Each member keeps the top few bits of its share of a phase, and announces them plus its part
//! of a table's offset. That is uniform. The announcements add up to `c = phase + offset`, where
//! the table holds the phase's top bit, and each member sends its share of that one bit to the
//! audience. The shares are uniform but for their XOR.

mod packing;
mod precision;
mod schedule;
mod slice;
mod stock;

use fhe_core::Samples;
pub use schedule::Schedule;
use serde::{Deserialize, Serialize};
pub use stock::Stock;
use zeroize::{ZeroizeOnDrop, Zeroizing};

use self::packing::{pack, packed_len, unpack};
use self::precision::Precision;
use self::stock::RoundingTables;
use crate::mail::Outbox;
use crate::{Audience, Error, SeatSet, Share};

/// The bits of each parcel; `None` for those of another audience.
pub type Opened = Vec<Option<Vec<bool>>>;

/// Where shares go: to one seat's private part, or for `None` to the public part.
type Reader = Option<usize>;

/// Whether the shares of a parcel for `audience` go to `reader`.
fn goes_to(audience: Audience, reader: Reader) -> bool {
    match audience {
        Audience::All => reader.is_none(),
        _ => reader.is_some_and(|seat| audience.includes(seat)),
    }
}

/// The public side of an opening.
#[derive(Default, Serialize, Deserialize)]
pub struct Agenda {
    members: usize,
    /// Who gets each parcel, and how many bits it has.
    parcels: Vec<(Audience, usize)>,
    /// The `c` of each bit: the entry of its table that holds it.
    entries: Vec<u8>,
}

impl Agenda {
    pub fn new(members: usize, parcels: &[(Audience, &Samples)]) -> Self {
        let parcels = parcels.iter().map(|(audience, samples)| (*audience, samples.bits.len()));
        Self { members, parcels: parcels.collect(), entries: Vec::new() }
    }

    pub fn lists(&self, parcels: &[(Audience, &Samples)]) -> bool {
        self.parcels == Self::new(self.members, parcels).parcels
    }

    fn precision(&self) -> Precision {
        Precision::new(self.members)
    }

    /// The bits of all parcels, and so the tables that it takes.
    pub fn size(&self) -> usize {
        self.parcels.iter().map(|(_, count)| count).sum()
    }

    pub fn announcement_len(&self) -> usize {
        packed_len(self.precision().bits, self.size())
    }

    /// The bytes of the shares that each member sends to `reader`.
    pub fn shares_len(&self, reader: Reader) -> usize {
        let parcels = self.parcels.iter().filter(|(audience, _)| goes_to(*audience, reader));
        packed_len(1, parcels.map(|(_, count)| count).sum())
    }

    /// Step O2, run by everybody: adds up the members' announcements.
    pub fn add_announcements(&mut self, announcements: &[&[u8]]) {
        let bits = self.precision().bits;
        self.entries = vec![0; self.size()];
        for announcement in announcements {
            for (entry, term) in self.entries.iter_mut().zip(unpack(bits, announcement)) {
                *entry = (*entry + term as u8) % (1 << bits);
            }
        }
    }

    /// Step O4, run by each reader: the XOR of the members' shares, for the parcels that it gets.
    pub fn combine(&self, reader: Reader, shares: &[&[u8]]) -> Opened {
        let mut sum = vec![0; self.shares_len(reader)];
        for share in shares {
            sum.iter_mut().zip(*share).for_each(|(sum, byte)| *sum ^= byte);
        }
        let mut bits = unpack(1, &sum).map(|bit| bit == 1);
        let parcel = |&(audience, count): &(Audience, usize)| {
            goes_to(audience, reader).then(|| bits.by_ref().take(count).collect())
        };
        self.parcels.iter().map(parcel).collect()
    }
}

/// A member's shares of the phases, modulo 2^32. They show the noise, so they are never sent.
#[derive(ZeroizeOnDrop, Serialize, Deserialize)]
pub struct Phases(Vec<u32>);

impl Phases {
    /// Exactly one member adds the ciphertexts' bodies.
    pub fn new(
        share: &Share,
        adds_bodies: bool,
        parcels: &[(Audience, &Samples)],
    ) -> Result<Self, Error> {
        let count = parcels.iter().map(|(_, samples)| samples.bits.len()).sum();
        let mut phases = Self(Vec::with_capacity(count));
        for (_, samples) in parcels {
            let products = share.products(samples)?;
            phases.0.extend(samples.bits.iter().zip(&*products).map(|(sample, &product)| {
                (sample.body * u32::from(adds_bodies)).wrapping_sub(product)
            }));
        }
        Ok(phases)
    }

    /// Step O1, run by every member: rounds each share, and publishes it under a table's offset.
    pub fn announce(self, agenda: &Agenda, stock: &mut Stock, out: &mut Outbox) -> Announced {
        let (tables, precision) = (stock.take(self.0.len()), agenda.precision());
        let masked = self.0.iter().zip(&tables.0).map(|(&phase, table)| {
            precision.round(table.position.into(), phase) + u32::from(table.offset)
        });
        out.announce(&pack(precision.bits, masked));
        Announced(tables)
    }
}

/// The tables under which a member has announced.
#[derive(Serialize, Deserialize)]
pub struct Announced(RoundingTables);

impl Announced {
    /// This member's shares of the bits that go to `reader`.
    pub fn shares(&self, agenda: &Agenda, reader: Reader) -> Zeroizing<Vec<u8>> {
        let wanted = agenda
            .parcels
            .iter()
            .flat_map(|&(audience, count)| std::iter::repeat_n(goes_to(audience, reader), count));
        let bits = self.0.0.iter().zip(&agenda.entries).zip(wanted).filter(|(_, wanted)| *wanted);
        Zeroizing::new(pack(1, bits.map(|((table, entry), _)| (table.entries >> entry) as u32)))
    }

    /// Step O3, run by every member: sends each reader its shares of the announced entries.
    pub fn send_shares(&self, agenda: &Agenda, members: SeatSet, own: usize, out: &mut Outbox) {
        out.announce(&self.shares(agenda, None));
        for (rank, seat) in members.iter().enumerate().filter(|&(_, seat)| seat != own) {
            out.tell(rank, &self.shares(agenda, Some(seat)));
        }
    }
}
