//! A player's share of a ring key `S = S_0 - S_1 + S_2 - ...`, whose parts are binary.

use std::ops::Range;

use fhe_core::cmux::{N, Params};
use rand::Rng;
use rand_chacha::ChaCha20Rng;
use zeroize::Zeroizing;

use crate::{Error, Seed, Share};

/// The parts that the player of this rank holds; see [`Params::key_parts`].
pub fn parts(params: Params, rank: usize) -> Range<usize> {
    rank..if rank + 1 == params.players() { params.key_parts() } else { rank + 1 }
}

/// The sign of a part in the key.
pub fn sign(part: usize) -> i8 {
    if part.is_multiple_of(2) { 1 } else { -1 }
}

/// One player's parts of a ring key.
pub struct RingShare {
    /// The bits of each part in turn.
    pub bits: Zeroizing<Vec<bool>>,
    /// The signed sum of the parts.
    pub coefficients: Zeroizing<[i8; N]>,
}

impl RingShare {
    /// The share of `S`. Matches that release 0.1.0 stored hold only the seed, so this derivation
    /// must never change.
    pub fn of_key(params: Params, rank: usize, seed: &Seed) -> Self {
        Self::draw(parts(params, rank), seed.stream("ring key", 0))
    }

    /// The share of the ephemeral key `u` that the rows for `S^2` need.
    pub fn ephemeral(params: Params, rank: usize, seed: &Seed) -> Self {
        Self::draw(parts(params, rank), seed.stream("ephemeral key", 0))
    }

    fn draw(parts: Range<usize>, mut rng: ChaCha20Rng) -> Self {
        let bits: Vec<bool> = (0..parts.len() * N).map(|_| rng.next_u32() >> 31 == 1).collect();
        let mut coefficients = Zeroizing::new([0; N]);
        for (part, bits) in parts.zip(bits.chunks(N)) {
            for (coefficient, &bit) in coefficients.iter_mut().zip(bits) {
                *coefficient += sign(part) * i8::from(bit);
            }
        }
        Self { bits: bits.into(), coefficients }
    }

    /// The same share modulo 2^32, as decryption uses it.
    pub fn to_share(&self) -> Share {
        Share(self.coefficients.iter().map(|&coefficient| coefficient as u32).collect())
    }
}

impl Share {
    /// The share that the player of this rank among `players` drew from `seed` in a ceremony.
    pub fn of_ceremony(rank: usize, players: usize, seed: &Seed) -> Result<Self, Error> {
        let params = Params::for_players(players).filter(|_| rank < players).ok_or(Error::Seats)?;
        Ok(RingShare::of_key(params, rank, seed).to_share())
    }
}
