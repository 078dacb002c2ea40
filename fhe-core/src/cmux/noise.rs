//! The count of noise that each wire carries. [`NoiseModel`](super::NoiseModel) bounds the
//! failure probability at this count's limits.

use serde::{Deserialize, Serialize};

const BUCKETS: usize = 32;

/// The noise of a ciphertext, counted in CMuxes. Every wire of a circuit carries one, and is
/// bootstrapped before it would pass the limits below, so they hold in a match of any length.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Noise {
    total: u32,
    /// The count by selector, with selectors that collide counted as one.
    by_selector: [u16; BUCKETS],
}

impl Noise {
    /// The most CMuxes in any ciphertext.
    pub const MAX_TOTAL: u32 = 640;
    /// The most of them that share one selector.
    pub const MAX_SHARED: u16 = 64;

    fn merge(self, other: Self, combine: impl Fn(u32, u32) -> u32) -> Self {
        let bucket =
            |index: usize| combine(self.by_selector[index].into(), other.by_selector[index].into());
        Self {
            total: combine(self.total, other.total),
            by_selector: std::array::from_fn(|index| bucket(index).try_into().unwrap_or(u16::MAX)),
        }
    }

    /// After a CMux, which passes on the noise of one side and adds its own.
    pub fn cmux(selector: u128, one: Self, other: Self) -> Self {
        let mut noise = one.beside(other);
        let bucket = &mut noise.by_selector[selector as usize % BUCKETS];
        (noise.total, *bucket) = (noise.total + 1, bucket.saturating_add(1));
        noise
    }

    /// The sum of two ciphertexts whose noise is independent.
    pub fn plus(self, other: Self) -> Self {
        self.merge(other, |a, b| a + b)
    }

    /// The sum of two ciphertexts whose noise lies in different coefficients.
    pub fn beside(self, other: Self) -> Self {
        self.merge(other, u32::max)
    }

    /// The sum of two ciphertexts that may carry the very same noise: their deviations add.
    pub fn plus_related(self, other: Self) -> Self {
        self.merge(other, |a, b| a + b + (4.0 * f64::from(a) * f64::from(b)).sqrt().ceil() as u32)
    }

    pub fn total(self) -> u32 {
        self.total
    }

    /// Whether it would still be safe after 16 more CMuxes, 4 by one selector, as in lighting a view.
    pub fn leaves_room(self) -> bool {
        Self {
            total: self.total + 16,
            by_selector: self.by_selector.map(|count| count.saturating_add(4)),
        }
        .is_safe()
    }

    /// Whether it takes at most a quarter of the limits: 160 CMuxes, 16 by one selector.
    pub fn is_slight(self) -> bool {
        let twice = self.plus(self);
        twice.plus(twice).is_safe()
    }

    /// Whether each selector has added fewer than 8 CMuxes, an eighth of its limit.
    pub fn is_spread_thin(self) -> bool {
        self.by_selector.iter().all(|&count| count < Self::MAX_SHARED / 8)
    }

    pub fn is_safe(self) -> bool {
        self.total <= Self::MAX_TOTAL
            && self.by_selector.iter().all(|&count| count <= Self::MAX_SHARED)
    }
}
