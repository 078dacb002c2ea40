//! How finely each member rounds its share of a phase.
//!
//! A phase lies 1/4 of the torus from where its top bit changes. Noise may take 3/16 of that,
//! and the members' rounding together takes at most the other 1/16.

use std::ops::Range;

/// The rounding among a number of members, who take *positions* from 0 in each table.
///
/// A *unit* is `2^-bits` of the torus. Position 0 rounds down to a unit. That costs nothing: the
/// others send whole units, so what it drops could never carry into the top bit. Each other
/// position rounds to the nearest multiple of its step, and the steps add up to 1/8 of the torus.
#[derive(Clone, Copy)]
pub struct Precision {
    members: usize,
    /// 3 for one or two members, 4 for three, 5 for four or five, and 6 for up to eight.
    pub bits: u32,
}

impl Precision {
    pub fn new(members: usize) -> Self {
        Self { members, bits: 3 + members.saturating_sub(1).next_power_of_two().ilog2() }
    }

    /// The base-2 logarithm of a position's step, in units: 0, or 1 for as many of the last as
    /// the 1/8 allows. They take the most transfers, and so each spares one with every helper.
    pub fn step_log(self, position: usize) -> u32 {
        let spare_units = (1 << (self.bits - 3)) + 1 - self.members;
        u32::from(position > 0 && position + spare_units >= self.members)
    }

    /// The bits of a position's offset that take a transfer. The top bit only inverts a table.
    pub fn transferred_bits(self, position: usize) -> Range<u32> {
        self.step_log(position)..self.bits - 1
    }

    /// A share of a phase modulo 2^32, in units.
    pub fn round(self, position: usize, phase: u32) -> u32 {
        let dropped = u32::BITS - self.bits + self.step_log(position);
        let half_step = u32::from(position > 0) << (dropped - 1);
        phase.wrapping_add(half_step) >> dropped << self.step_log(position)
    }

    /// The entries in half a table. The other half is their inverse.
    pub fn half(self) -> u32 {
        1 << (self.bits - 1)
    }
}
