//! Distributed key generation, as `docs/protocol/ceremony.md` specifies it. No secret key ever
//! exists in one place.
//!
//! The ring key `S` is the sum of the players' shares, and each block of the small key `z` comes
//! from the XOR of their bits. The players first get additive shares of `z` and `z * S`
//! (`sharing`). Every row of the public key is then a common mask and a sum of one term from each
//! player (`rows`). The host adds up the large rows, and the players check its work (`sum`).

mod gaussian;
mod product;
mod public;
mod ring_key;
mod round;
mod rows;
mod sharing;
mod small_key;
mod sum;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use fhe_core::cmux::Params;
use zeroize::Zeroizing;

pub use self::public::Sums;
use self::ring_key::RingShare;
pub use self::round::Round;
use self::rows::Terms;
use self::sharing::Sharing;
pub use self::sum::add_summands;
use crate::mail::{Inbox, Outbox, Peers};
use crate::transfer::Link;
use crate::{Error, SeatSet, Seed, Share};

/// The small key `z` that `members` made from these seeds, in the order of their seats. Whoever
/// knows it can read the whole match. It takes every player's seed, as only the audit has them.
pub fn small_key(members: SeatSet, seeds: &[Seed]) -> Result<Zeroizing<Vec<bool>>, Error> {
    let params = Params::for_players(members.len()).filter(|_| seeds.len() == members.len());
    Ok(small_key::joint_key(params.ok_or(Error::Seats)?, seeds))
}

/// One player's side of the ceremony. All that it sends follows from its seed and what it got.
pub struct Ceremony {
    params: Params,
    rank: usize,
    seed: Seed,
    stage: Stage,
}

enum Stage {
    /// Steps 1 to 4.
    Sharing(Box<Sharing>),
    /// Steps 5 to 10.
    Contributing(Box<Contribution>),
}

/// A player's terms, and those of them that it has made so far.
struct Contribution {
    terms: Terms,
    /// What it commits to in step 5, and shows in step 6.
    small_rows: Vec<u8>,
    /// Its summands, each made when it is first asked for and kept for the fingerprint.
    summands: Vec<OnceLock<Vec<u8>>>,
}

impl Ceremony {
    /// The `links` must serve nothing else, so that no later leak unmasks steps 2 and 3.
    pub fn new(params: Params, rank: usize, seed: &Seed, links: Peers<Link>) -> Self {
        let stage = Stage::Sharing(Box::new(Sharing::new(params, rank, seed, links)));
        Self { params, rank, seed: seed.clone(), stage }
    }

    /// Writes this player's messages of `round`.
    pub fn post(&mut self, round: Round, sums: &Sums, out: &mut Outbox) {
        let nonce = |purpose| *self.seed.derive(purpose, 0).expose_secret();
        match (&mut self.stage, round) {
            (Stage::Sharing(sharing), Round::Request) => {
                out.announce(&sums.commit(self.rank, &nonce("mask nonce")));
                sharing.send(round, out);
            }
            (Stage::Sharing(sharing), Round::Fold(_) | Round::Multiply(_)) => {
                sharing.send(round, out);
            }
            (Stage::Sharing(_), Round::Masks) => out.announce(&nonce("mask nonce")),
            (Stage::Sharing(sharing), Round::CommitSmallRows) => {
                let products = sharing.take_products();
                let terms =
                    Terms::new(self.params, self.rank, &self.seed, sums.mask_seed(), products);
                let small_rows = terms.small();
                out.announce(&sums.commit(self.rank, &small_rows));
                let summands = vec![OnceLock::new(); round::slices(self.params)];
                let own = Contribution { terms, small_rows, summands };
                self.stage = Stage::Contributing(Box::new(own));
            }
            (Stage::Contributing(own), Round::RevealSmallRows) => out.announce(&own.small_rows),
            (Stage::Contributing(own), Round::Square) => {
                out.announce(&own.terms.square(sums.halves()))
            }
            (Stage::Contributing(_), Round::LargeRows(_)) => {
                out.post.summand = self.summand(round).expect("the round has one");
            }
            (Stage::Contributing(_), Round::Challenge) => out.announce(&nonce("challenge nonce")),
            (Stage::Contributing(own), Round::Fingerprint) => {
                let summands: Vec<_> =
                    own.summands.drain(..).filter_map(OnceLock::into_inner).collect();
                out.announce(&sum::fingerprint(sums.challenge(), &summands));
            }
            _ => unreachable!("the rounds come in the order of `Round::all`"),
        }
    }

    /// This player's summand in the present round or the next, if that has one. Summands depend on
    /// nothing after step 4, so each can be sent a round early.
    pub fn summand(&self, round: Round) -> Option<Vec<u8>> {
        let (Stage::Contributing(own), Round::LargeRows(slice)) = (&self.stage, round) else {
            return None;
        };
        let make = || own.terms.large(round.large_rows(self.params));
        Some(own.summands[slice].get_or_init(make).clone())
    }

    /// Reads the messages of `round` that are for this player alone.
    pub fn receive(&mut self, round: Round, privates: &Inbox) -> Result<(), Error> {
        let messages = privates.all(|peer| round.private_len(self.params, peer, self.rank))?;
        let Stage::Sharing(sharing) = &mut self.stage else { return Ok(()) };
        for (peer, message) in messages.into_iter().enumerate().filter(|(_, part)| !part.is_empty())
        {
            let result = sharing.receive(round, peer, message, privates.round);
            result.map_err(|fault| privates.blame(peer, fault))?;
        }
        Ok(())
    }

    /// This player's share of `S`, after the last round.
    pub fn finish(self) -> Share {
        RingShare::of_key(self.params, self.rank, &self.seed).to_share()
    }
}
