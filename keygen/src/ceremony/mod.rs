//! The key ceremony. The whole key never exists anywhere.
//!
//! The ring key `S` is the sum of the players' shares, and the small key `z` is the XOR of their
//! bits. The players first get additive shares of `z` and `z * S` (`product`). Every row of the
//! public key is then a common mask and a sum to which each adds `mask * share + fresh noise +
//! gadget * share of the message` (`rows`).

mod product;
mod rows;
#[cfg(test)]
mod tests;

use fhe_core::cmux::{N, Params, PublicKey, TRACE_STEPS};

use self::product::Products;
use self::rows::Contributor;
use crate::mail::{Inbox, Outbox};
use crate::transfer::Link;
use crate::{Error, Seed, Share};

/// The rotation key is sent in this many rounds, so that no message is over 6 MB.
const CHUNKS: usize = 8;
/// The words of the three rows that encrypt one polynomial for the trace or the scheme switch.
const TRIPLE: usize = Params::TRACE.levels * N;

/// The sum of a round's summands.
pub fn add_summands(parts: &[&[u8]]) -> Result<Vec<u8>, Error> {
    let empty = parts.iter().all(|part| part.is_empty());
    empty.then(Vec::new).ok_or(Error::Misuse("no round has summands"))
}

/// The rounds, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Round {
    /// Each player starts a transfer with each other for each of its bits.
    Choose,
    /// The others help this player to fold its bits into the shares.
    Product(usize),
    /// A chunk of the rotation key.
    Rotation(usize),
    /// The trace key, the key switch, and the first half of the rows for `S^2`.
    SmallRows,
    /// Their second half.
    Square,
}

impl Round {
    pub fn all(params: Params) -> impl Iterator<Item = Self> {
        let (products, chunks) =
            ((0..params.players()).map(Self::Product), (0..CHUNKS).map(Self::Rotation));
        [Self::Choose]
            .into_iter()
            .chain(products)
            .chain(chunks)
            .chain([Self::SmallRows, Self::Square])
    }
}

/// The bits of the small key whose rows are in a chunk.
fn chunk_bits(params: Params, chunk: usize) -> std::ops::Range<usize> {
    chunk * params.small_dimension() / CHUNKS..(chunk + 1) * params.small_dimension() / CHUNKS
}

/// The public side of the ceremony: the sums of the rows so far.
pub struct Sums {
    params: Params,
    key: PublicKey,
    /// The sums of `gadget * S - mask * u` and of `mask * S`, each with noise, for a throw-away `u`.
    square_halves: [Vec<u64>; 2],
}

impl Sums {
    pub fn new(params: Params, seed: [u8; 32]) -> Self {
        Self {
            params,
            key: PublicKey { players: params.players(), seed, ..PublicKey::default() },
            square_halves: Default::default(),
        }
    }

    pub fn public_len(&self, round: Round) -> usize {
        size_of::<u64>()
            * match round {
                Round::Choose | Round::Product(_) => 0,
                Round::Rotation(chunk) => {
                    chunk_bits(self.params, chunk).len() * 2 * self.params.rotation().levels * N
                }
                Round::SmallRows => {
                    (TRACE_STEPS + 2) * TRIPLE + N * self.params.key_switch().levels
                }
                Round::Square => TRIPLE,
            }
    }

    pub fn summand_len(&self, _: Round) -> usize {
        0
    }

    /// The sum of everybody's `count` words.
    fn add(&self, publics: &Inbox, count: usize) -> Result<Vec<u64>, Error> {
        let mut sum = vec![0u64; count];
        for seat in 0..self.params.players() {
            sum.iter_mut()
                .zip(publics.words(seat, count)?)
                .for_each(|(sum, word)| *sum = sum.wrapping_add(word));
        }
        Ok(sum)
    }

    pub fn receive(&mut self, round: Round, publics: &Inbox, _sum: &[u8]) -> Result<(), Error> {
        match round {
            Round::Choose | Round::Product(_) => drop(self.add(publics, 0)?),
            Round::Rotation(chunk) => {
                let rows = self.add(
                    publics,
                    chunk_bits(self.params, chunk).len() * 2 * self.params.rotation().levels * N,
                )?;
                self.key.rotation.extend(rows);
            }
            Round::SmallRows => {
                let mut rows = self
                    .add(publics, (TRACE_STEPS + 2) * TRIPLE + N * self.params.key_switch().levels)?
                    .into_iter();
                self.key.trace = rows.by_ref().take(TRACE_STEPS * TRIPLE).collect();
                self.square_halves = [(); 2].map(|()| rows.by_ref().take(TRIPLE).collect());
                self.key.key_switch = rows.map(|body| body as u32).collect();
            }
            Round::Square => {
                self.key.square = [
                    self.square_halves[1].iter().map(|word| word.wrapping_neg()).collect(),
                    self.add(publics, TRIPLE)?,
                ]
            }
        }
        Ok(())
    }

    pub fn finish(self) -> PublicKey {
        self.key
    }
}

/// One player's side of the ceremony.
pub struct Ceremony {
    contributor: Contributor,
    products: Products,
    links: Vec<Option<Link>>,
}

impl Ceremony {
    pub fn new(params: Params, seat: usize, seed: &Seed, links: Vec<Option<Link>>) -> Self {
        let contributor = Contributor::new(params, seat, seed);
        Self {
            products: Products::new(params, seat, seed, &contributor.share()),
            contributor,
            links,
        }
    }

    pub fn early_summand(&self, _: Round, _: &Sums) -> Option<Vec<u8>> {
        None
    }

    pub fn post(&mut self, round: Round, sums: &Sums, out: &mut Outbox) {
        let (contributor, mask_seed) = (&self.contributor, &sums.key.seed);
        match round {
            Round::Choose => self.products.choose(&self.links, out),
            Round::Product(chooser) => self.products.help(chooser, out),
            Round::Rotation(chunk) => out.announce(&contributor.rotation(
                mask_seed,
                chunk_bits(sums.params, chunk),
                &self.products,
            )),
            Round::SmallRows => {
                out.announce(&contributor.trace(mask_seed));
                out.announce(&contributor.square_halves(mask_seed));
                out.announce(&contributor.key_switch(mask_seed, &self.products));
            }
            Round::Square => out.announce(&contributor.square(&sums.square_halves)),
        }
    }

    pub fn receive(&mut self, round: Round, privates: &Inbox) -> Result<(), Error> {
        match round {
            Round::Choose => self.products.offer(&self.links, privates),
            Round::Product(chooser) => self.products.fold(chooser, privates),
            Round::Rotation(_) | Round::SmallRows | Round::Square => Ok(()),
        }
    }

    pub fn finish(self) -> Share {
        self.contributor.share()
    }
}
