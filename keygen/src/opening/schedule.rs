//! When rounding tables are ordered, and how many (`docs/protocol/openings.md`, "Schedule").
//!
//! A slice of tables takes as many rounds as there are members. So each opening orders about as
//! many tables as it uses, and the stock covers the openings that pass until they arrive.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

/// The fewest tables of a slice: below this, the check on its transfers would be most of its bytes.
const SMALLEST_SLICE: usize = 128;
/// The most, which keeps a post near 2 MB for eight members.
const LARGEST_SLICE: usize = 1 << 15;
/// How many of the last openings the forecast looks at.
const MEMORY: usize = 16;
/// An opening of more bits than this is not expected again until it has come twice.
const LARGEST_GUESS: usize = 2048;

/// The public count of the tables. It is a function of the openings' sizes alone.
#[derive(Serialize, Deserialize)]
pub struct Schedule {
    ready: usize,
    /// The tables that each of the next `members - 1` rounds will finish.
    coming: VecDeque<usize>,
    /// The sizes of the last openings.
    recent: VecDeque<usize>,
}

impl Schedule {
    pub fn new(members: usize) -> Self {
        Self { ready: 0, coming: vec![0; members - 1].into(), recent: VecDeque::new() }
    }

    /// Forgets all tables, made or in the making.
    pub fn discard(&mut self, members: usize) {
        *self = Self { recent: std::mem::take(&mut self.recent), ..Self::new(members) };
    }

    fn members(&self) -> usize {
        self.coming.len() + 1
    }

    fn total(&self) -> usize {
        self.ready + self.coming.iter().sum::<usize>()
    }

    /// Counts a round whose order brings the total up to `level` if one slice can. Returns the order.
    fn round(&mut self, level: usize) -> usize {
        let order = match level.saturating_sub(self.total()) {
            0 => 0,
            lack => lack.clamp(SMALLEST_SLICE, LARGEST_SLICE).next_multiple_of(self.members()),
        };
        self.coming.push_back(order);
        self.ready += self.coming.pop_front().unwrap_or_default();
        order
    }

    /// The orders of the rounds that it takes until `bits` tables are ready. If there are any
    /// such rounds, they order up to `level`, which is at least `bits`.
    pub fn stock_up(&mut self, bits: usize, level: usize) -> Vec<usize> {
        std::iter::from_fn(|| (self.ready < bits).then(|| self.round(level))).collect()
    }

    /// The most bits that one of the next openings is expected to have.
    fn forecast(&self) -> usize {
        let mut sizes = Vec::from(self.recent.clone());
        sizes.sort_unstable();
        let [largest, second] = [(); 2].map(|()| sizes.pop().unwrap_or(0));
        largest.min(LARGEST_GUESS).max(second)
    }

    /// Counts an opening of `bits`. Returns the orders of the rounds for tables alone that must
    /// come first, and the order of the announcing round.
    pub fn open(&mut self, bits: usize) -> (Vec<usize>, usize) {
        self.recent.truncate(MEMORY - 1);
        self.recent.push_front(bits);
        let forecast = self.forecast();
        // An opening is two rounds, so this is what goes before the next order can have arrived.
        let cover = forecast * self.members().div_ceil(2);
        // The extra eighth lets openings grow a little, and lets small ones go without an order.
        let level = cover + cover / 8;

        let orders_before = self.stock_up(bits, bits + level - forecast);
        self.ready -= bits;
        let order = self.round(if self.total() < cover { level } else { 0 });
        self.round(0);
        (orders_before, order)
    }
}
