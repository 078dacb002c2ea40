//! Additive shares of `z` and of `z * S`, for each bit `z` of the small key.
//!
//! Let `v` be the shares of `(1, S)` and start from `t = 0`. For each player's bit `b` in turn,
//! `t += b * (v - 2t)` turns `t` from `x * v` into `(x XOR b) * v`. A private bit times a shared
//! vector takes one transfer with each other player.

use fhe_core::cmux::{N, Params};
use rand::RngExt;
use rayon::prelude::*;
use zeroize::Zeroizing;

use crate::mail::{self, Inbox, Outbox, Peers};
use crate::transfer::{Link, Pads};
use crate::{Error, Seed, Share};

/// The words of one vector. 32 bits suffice, as the gadget shifts the rest out.
const LEN: usize = 1 + N;

type Vector = Zeroizing<[u32; LEN]>;

pub struct Products {
    seat: usize,
    /// This player's bit of each bit of `z`.
    bits: Zeroizing<Vec<bool>>,
    v: Vector,
    t: Vec<Vector>,
    chosen: Peers<Pads>,
    offered: Peers<Pads>,
}

pub(super) fn own_bits(params: Params, seed: &Seed) -> Zeroizing<Vec<bool>> {
    Zeroizing::new(
        seed.stream("small key", 0).random_iter().take(params.small_dimension()).collect(),
    )
}

fn pad(pads: &Pads, index: usize, choice: bool) -> Vector {
    let mut pad = Zeroizing::new([0; LEN]);
    pads.fill(index, choice, &mut *pad);
    pad
}

impl Products {
    pub fn new(params: Params, seat: usize, seed: &Seed, share: &Share) -> Self {
        let mut v = Zeroizing::new([u32::from(seat == 0); LEN]);
        v[1..].copy_from_slice(&share.0);
        let t = vec![Zeroizing::new([0; LEN]); params.small_dimension()];
        Self { seat, bits: own_bits(params, seed), v, t, chosen: Vec::new(), offered: Vec::new() }
    }

    /// This player's share of bit `index` of `z`, and of its product with `S`.
    pub fn shares(&self, index: usize) -> (u32, &[u32]) {
        (self.t[index][0], &self.t[index][1..])
    }

    pub fn choose(&mut self, links: &[Option<Link>], out: &mut Outbox) {
        let mut choose = |peer, link: &Link| {
            let (pads, request) = link.choose(out.round(), &self.bits);
            out.tell(peer, &request);
            pads
        };
        self.chosen = links
            .iter()
            .enumerate()
            .map(|(peer, link)| Some(choose(peer, link.as_ref()?)))
            .collect();
    }

    pub fn offer(&mut self, links: &[Option<Link>], privates: &Inbox) -> Result<(), Error> {
        let count = self.bits.len();
        let offer = |peer, link: &Link| {
            let request = privates.bytes(peer, Link::request_bytes(count))?;
            link.offer(privates.round, count, request).map_err(|fault| privates.blame(peer, fault))
        };
        self.offered = links
            .iter()
            .enumerate()
            .map(|(peer, link)| link.as_ref().map(|link| offer(peer, link)).transpose())
            .collect::<Result<_, _>>()?;
        Ok(())
    }

    /// Sends what turns pad 1 into pad 0 plus this share of `v - 2t`, and keeps minus pad 0.
    pub fn help(&mut self, chooser: usize, out: &mut Outbox) {
        let Some(pads) = self.offered[chooser].take() else { return };
        let mut corrections = vec![0u32; self.t.len() * LEN];
        corrections.par_chunks_mut(LEN).zip(&mut self.t).enumerate().for_each(
            |(index, (correction, t))| {
                let (zero, one) = (pad(&pads, index, false), pad(&pads, index, true));
                for word in 0..LEN {
                    correction[word] = self.v[word]
                        .wrapping_sub(t[word].wrapping_mul(2))
                        .wrapping_add(zero[word])
                        .wrapping_sub(one[word]);
                    t[word] = t[word].wrapping_sub(zero[word]);
                }
            },
        );
        out.tell(chooser, &corrections);
    }

    /// The chooser's side of the same round. It multiplies by its bit rather than branch on it.
    pub fn fold(&mut self, chooser: usize, privates: &Inbox) -> Result<(), Error> {
        if chooser != self.seat {
            return Ok(());
        }
        let size = LEN * size_of::<u32>();
        let helpers =
            self.chosen.iter().enumerate().filter_map(|(peer, pads)| Some((peer, pads.as_ref()?)));
        let helpers = helpers
            .map(|(peer, pads)| Ok((pads, privates.bytes(peer, self.bits.len() * size)?)))
            .collect::<Result<Vec<_>, Error>>()?;
        self.t.par_iter_mut().zip(&*self.bits).enumerate().for_each(|(index, (t, &bit))| {
            let bit = u32::from(bit);
            t.iter_mut()
                .zip(&*self.v)
                .for_each(|(t, v)| *t = t.wrapping_add(bit * v.wrapping_sub(t.wrapping_mul(2))));
            for (pads, corrections) in &helpers {
                let terms = mail::words::<u32>(&corrections[index * size..][..size])
                    .zip(*pad(pads, index, false));
                t.iter_mut().zip(terms).for_each(|(t, (correction, pad))| {
                    *t = t.wrapping_add(pad).wrapping_add(bit * correction)
                });
            }
        });
        Ok(())
    }
}
