//! A player's secrets. They are wiped when dropped, and `Debug` does not show them.

use std::fmt;

use fhe_core::{DealtSecret, Sample, Samples};
use rand::rngs::SysRng;
use rand::{RngExt, SeedableRng, TryRng};
use rand_chacha::ChaCha20Rng;
use serde::{Deserialize, Serialize};
use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::Error;

/// The source of all of one player's randomness in one match.
///
/// A party is a function of its seed and the letters that it gets, so after a crash it sends the
/// very same bytes again, and never a second share for one mask. Never give one seed two
/// different histories.
#[derive(Clone, Serialize, Deserialize, ZeroizeOnDrop)]
pub struct Seed(pub(crate) [u8; 32]);

impl Seed {
    /// A seed from the operating system.
    pub fn fresh() -> Self {
        let mut seed = Self([0; 32]);
        SysRng.try_fill_bytes(&mut seed.0).expect("the operating system gives random bytes");
        seed
    }

    /// The key of an independent stream for each purpose and index.
    pub(crate) fn derive(&self, purpose: &str, index: u64) -> Zeroizing<[u8; 32]> {
        Zeroizing::new(
            blake3::Hasher::new_keyed(&self.0)
                .update(&index.to_le_bytes())
                .update(purpose.as_bytes())
                .finalize()
                .into(),
        )
    }

    pub(crate) fn stream(&self, purpose: &str, index: u64) -> ChaCha20Rng {
        ChaCha20Rng::from_seed(*self.derive(purpose, index))
    }
}

impl fmt::Debug for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Seed(..)")
    }
}

/// One player's part of the key. The parts add up to the key, modulo 2^32.
#[derive(Clone, Serialize, Deserialize, ZeroizeOnDrop)]
pub struct Share(pub(crate) Vec<u32>);

impl fmt::Debug for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Share(..)")
    }
}

impl Share {
    /// Splits a dealer's key among `players`, and forgets it.
    pub fn deal(secret: DealtSecret, players: usize) -> Vec<Self> {
        Self(secret.0.to_vec()).split(players, &mut Seed::fresh().stream("deal", 0))
    }

    /// Parts that add up to this share, of which any `count - 1` are uniform.
    pub(crate) fn split(&self, count: usize, rng: &mut ChaCha20Rng) -> Vec<Self> {
        let mut parts: Vec<Self> =
            (1..count).map(|_| Self(rng.random_iter().take(self.0.len()).collect())).collect();
        let rest = self.0.iter().enumerate().map(|(index, &word)| {
            parts.iter().fold(word, |rest, part| rest.wrapping_sub(part.0[index]))
        });
        parts.push(Self(rest.collect()));
        parts
    }

    /// For each sample, what this share takes from its phase. These show the noise, so they
    /// never leave the party.
    pub(crate) fn products(&self, samples: &Samples) -> Result<Zeroizing<Vec<u32>>, Error> {
        let n = self.0.len();
        // Each coefficient of a negacyclic product is an inner product with a window of this.
        let unrolled =
            self.0.iter().rev().copied().chain(self.0.iter().rev().map(|word| word.wrapping_neg()));
        let unrolled = Zeroizing::new(unrolled.collect::<Vec<_>>());
        let product = |sample: &Sample| {
            let mask = samples.masks.get(sample.mask as usize).filter(|mask| mask.len() == n)?;
            let window = &unrolled[(n - 1).checked_sub(sample.coefficient as usize)?..];
            Some(pulp::Arch::new().dispatch(
                #[inline(always)]
                || {
                    mask.iter()
                        .zip(window)
                        .fold(0u32, |sum, (a, s)| sum.wrapping_add(a.wrapping_mul(*s)))
                },
            ))
        };
        samples
            .bits
            .iter()
            .map(product)
            .collect::<Option<_>>()
            .map(Zeroizing::new)
            .ok_or(Error::Ciphertexts)
    }
}
