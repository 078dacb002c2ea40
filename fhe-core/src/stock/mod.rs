//! The back ends on tfhe's own bootstraps, with its stock parameters and a dealer's key.

mod boolean;
mod integer;
mod packing;
mod pairwise;

pub use boolean::{Boolean, BooleanKey};
pub use integer::{Integer, IntegerKey};
use pairwise::Pairwise;

use crate::roll::Roll;

/// The mask of an LWE ciphertext as that of a ring ciphertext: the last coefficient of a
/// product with a reversed vector is their inner product.
fn ring_mask(mask: impl DoubleEndedIterator<Item = u32>) -> Vec<u32> {
    mask.rev().collect()
}

/// Uniform words that nobody chose. Bootstrapped as a ciphertext, they give a bit that nobody knows.
fn hashed_words<T: bytemuck::Pod>(roll: &Roll, count: usize) -> Vec<T> {
    let mut words = vec![T::zeroed(); count];
    roll.mask().fill(bytemuck::cast_slice_mut(&mut words));
    words
}

/// The `count` words in `bytes`, if that is what they hold.
fn stored_words<T: bytemuck::Pod>(bytes: &[u8], count: usize) -> Option<Vec<T>> {
    let words = bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned);
    (bytes.len() == count * size_of::<T>()).then(|| words.collect())
}
