//! The back ends on tfhe's own bootstraps, with its stock parameters and a dealer's key.

mod boolean;
mod integer;
mod packing;

pub use boolean::{Boolean, BooleanKey};
pub use integer::{Integer, IntegerKey};
use zeroize::Zeroizing;

/// A whole secret key, for a dealer to split and forget. It opens [`Samples`](crate::Samples).
pub struct DealtSecret(pub Zeroizing<Vec<u32>>);

/// The mask of an LWE ciphertext as that of a ring ciphertext: the last coefficient of a
/// product with a reversed vector is their inner product.
fn ring_mask(mask: impl DoubleEndedIterator<Item = u32>) -> Vec<u32> {
    mask.rev().collect()
}

/// Uniform words that nobody chose. Bootstrapped as a ciphertext, they give a bit that nobody knows.
fn hashed_words<T: bytemuck::Pod>(seed: &[u8; 32], serial: u64, count: usize) -> Vec<T> {
    let mut words = vec![T::zeroed(); count];
    crate::graph::hashed(seed, serial).fill(bytemuck::cast_slice_mut(&mut words));
    words
}
