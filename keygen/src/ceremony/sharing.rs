//! The private half of the ceremony (steps 1 to 3), in which a player gets its shares of `z` and
//! of `z * S` by oblivious transfer with each other player.

use fhe_core::cmux::Params;
use zeroize::Zeroizing;

use super::product::Products;
use super::ring_key::RingShare;
use super::round::{Round, first_parity, transfers};
use super::small_key::Parities;
use crate::mail::{self, Outbox, Peers};
use crate::transfer::{Link, Pads};
use crate::{Fault, Seed};

const REQUESTED: &str = "step 1 made transfers with every other player";

/// One player's state in steps 1 to 3.
pub struct Sharing {
    params: Params,
    rank: usize,
    seed: Seed,
    links: Peers<Link>,
    ring_key: RingShare,
    parities: Parities,
    /// Made when step 2 has ended.
    products: Option<Products>,
    /// By rank, the transfers in which this player chooses, and those in which it offers.
    chosen: Peers<Pads>,
    offered: Peers<Pads>,
}

impl Sharing {
    pub fn new(params: Params, rank: usize, seed: &Seed, links: Peers<Link>) -> Self {
        let [chosen, offered] = [(); 2].map(|()| (0..params.players()).map(|_| None).collect());
        let (ring_key, parities) =
            (RingShare::of_key(params, rank, seed), Parities::new(params, seed));
        Self {
            params,
            rank,
            seed: seed.clone(),
            links,
            ring_key,
            parities,
            products: None,
            chosen,
            offered,
        }
    }

    fn link(&self, peer: usize) -> &Link {
        self.links[peer].as_ref().expect("the greeting linked every pair of players")
    }

    /// This player's shares, with whatever step 3 has added so far.
    pub fn take_products(&mut self) -> Products {
        let start = || Products::new(self.params, self.parities.key_share(), &self.ring_key);
        self.products.take().unwrap_or_else(start)
    }

    /// Writes what this player sends to each other player in `round`.
    pub fn send(&mut self, round: Round, out: &mut Outbox) {
        for peer in 0..self.params.players() {
            if round.private_len(self.params, self.rank, peer) > 0 {
                let message = self.message(round, peer, out.round());
                out.tell(peer, &message);
            }
        }
    }

    fn message(&mut self, round: Round, peer: usize, batch: u64) -> Vec<u8> {
        match round {
            Round::Request => {
                let bits = Zeroizing::new([&self.ring_key.bits[..], &self.parities.bits].concat());
                let (pads, request) =
                    self.link(peer).choose(batch, &bits[..transfers(self.params, self.rank, peer)]);
                self.chosen[peer] = Some(pads);
                request
            }
            Round::Fold(_) => {
                let offered = self.offered[peer].as_ref().expect(REQUESTED);
                let corrections = self.parities.help(offered, first_parity(self.params, peer));
                bytemuck::cast_slice(&corrections).to_vec()
            }
            Round::Multiply(_) => {
                let products = self.take_products();
                let offered = self.offered[peer].as_ref().expect(REQUESTED);
                let rng = self.seed.stream("product trees", peer as u64);
                self.products.insert(products).send(peer, offered, rng)
            }
            _ => unreachable!("only steps 1 to 3 have private messages"),
        }
    }

    /// Reads `peer`'s message of `round`, whose length is right. `batch` is the round's number.
    pub fn receive(
        &mut self,
        round: Round,
        peer: usize,
        message: &[u8],
        batch: u64,
    ) -> Result<(), Fault> {
        match round {
            Round::Request => {
                let count = transfers(self.params, peer, self.rank);
                self.offered[peer] = Some(self.link(peer).offer(batch, count, message)?);
            }
            Round::Fold(_) => {
                let chosen = self.chosen[peer].as_ref().expect(REQUESTED);
                let first = first_parity(self.params, self.rank);
                self.parities.fold(chosen, first, mail::words(message));
            }
            Round::Multiply(_) => {
                let products = self.take_products();
                let chosen = self.chosen[peer].as_ref().expect(REQUESTED);
                let bits = &self.ring_key.bits;
                self.products.insert(products).receive(self.rank, bits, chosen, message);
            }
            _ => unreachable!("only steps 1 to 3 have private messages"),
        }
        Ok(())
    }
}
