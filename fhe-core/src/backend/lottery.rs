//! Drawing distinct secret numbers, exactly uniformly.

use crate::{Backend, width_of};

/// A draw by rejection, whose verdicts may be opened to all.
///
/// A ticket wins if it is below the bound and differs from every number drawn or avoided and
/// from the tickets before it. The chance of that depends on how many numbers are taken and not
/// on which, and a losing ticket is never opened. So the verdicts say nothing about the winners.
pub struct Lottery<B: Backend> {
    bound: u32,
    /// The avoided numbers, then the winners.
    taken: Vec<B::Word>,
    avoided: usize,
    wanted: usize,
    tickets: Vec<B::Word>,
}

impl<B: Backend> Lottery<B> {
    /// The fewest tickets of a round, which keeps the rounds few when most numbers are taken.
    const MIN_TICKETS: usize = 8;

    /// A draw of `wanted` numbers below `bound`, none of them in `avoid`.
    /// The avoided numbers must be distinct and below the bound, whatever the secrets are.
    ///
    /// # Panics
    /// If there are not enough numbers.
    pub fn new(wanted: usize, bound: u32, avoid: Vec<B::Word>) -> Self {
        assert!(wanted + avoid.len() <= bound as usize, "a lottery needs a number for each draw");
        Self { bound, avoided: avoid.len(), taken: avoid, wanted, tickets: Vec::new() }
    }

    /// The numbers, once all are drawn.
    pub fn winners(&self) -> Option<&[B::Word]> {
        self.taken.get(self.avoided..self.avoided + self.wanted)
    }

    /// Makes a round of tickets from `dice`, a source of that many secret bits, and returns
    /// each one's verdict.
    pub fn round(&mut self, b: &B, dice: impl FnOnce(usize) -> Vec<B::Bit>) -> Vec<B::Bit> {
        let count =
            (self.avoided + self.wanted).saturating_sub(self.taken.len()).max(Self::MIN_TICKETS);
        let width = width_of(self.bound - 1) as usize;
        let bits = dice(count * width);
        self.tickets = (0..count)
            .map(|ticket| b.pack(bits[ticket * width..][..width].iter().cloned()))
            .collect();
        let verdict = |(index, ticket): (usize, &B::Word)| {
            let rivals = self.taken.iter().chain(&self.tickets[..index]);
            let distinct = rivals.map(|rival| b.not(&b.equal(ticket, rival)));
            b.all(distinct.chain([b.at_most(ticket, &b.word(self.bound - 1))]))
        };
        self.tickets.iter().enumerate().map(verdict).collect()
    }

    /// Keeps the tickets of the last round that won.
    pub fn settle(&mut self, verdicts: impl IntoIterator<Item = bool>) {
        let tickets = self.tickets.drain(..).zip(verdicts);
        self.taken.extend(tickets.filter_map(|(ticket, won)| won.then_some(ticket)));
    }
}
