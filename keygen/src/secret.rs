//! A player's secrets. They are wiped when dropped, and `Debug` does not show them.

use std::fmt;

use fhe_core::{DealtSecret, Sample, Samples};
use rand::rngs::SysRng;
use rand::{Rng, SeedableRng, TryRng};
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

    /// The seed with these bytes, which must be uniform and secret if it is to protect anything.
    pub fn from_bytes(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }

    /// The seed's bytes. Whoever learns them can recompute every secret that comes from it.
    pub fn expose_secret(&self) -> &[u8; 32] {
        &self.0
    }

    /// An independent seed for each purpose and index, which shows nothing of this one.
    pub fn derive(&self, purpose: &str, index: u64) -> Self {
        Self(
            blake3::Hasher::new_keyed(&self.0)
                .update(&index.to_le_bytes())
                .update(purpose.as_bytes())
                .finalize()
                .into(),
        )
    }

    /// The ChaCha20 key stream under a derived seed.
    pub(crate) fn stream(&self, purpose: &str, index: u64) -> ChaCha20Rng {
        ChaCha20Rng::from_seed(self.derive(purpose, index).0)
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

    pub(crate) fn uniform(len: usize, rng: &mut ChaCha20Rng) -> Self {
        Self((0..len).map(|_| rng.next_u32()).collect())
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn add(&mut self, part: &Self) {
        self.0.iter_mut().zip(&part.0).for_each(|(own, part)| *own = own.wrapping_add(*part));
    }

    pub(crate) fn subtract(&mut self, part: &Self) {
        self.0.iter_mut().zip(&part.0).for_each(|(own, part)| *own = own.wrapping_sub(*part));
    }

    /// Parts that add up to this share, of which any `count - 1` are uniform.
    pub(crate) fn split(&self, count: usize, rng: &mut ChaCha20Rng) -> Vec<Self> {
        let mut parts: Vec<Self> = (1..count).map(|_| Self::uniform(self.len(), rng)).collect();
        let mut rest = self.clone();
        parts.iter().for_each(|part| rest.subtract(part));
        parts.push(rest);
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
