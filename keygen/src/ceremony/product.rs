//! Additive shares modulo 2^32 of `z_j * S`, for each coefficient of `z` (step 3 of the
//! specification).
//!
//! The products are the sum, over all pairs of players, of one's share of `z` times the other's
//! bits of `S`. The small-field VOLE of SoftSpokenOT (Roy, 2022) multiplies a whole share of `z` by
//! six bits `c` at once. The sender expands each leaf `x` of a tree to a vector `r_x`, and the
//! chooser learns every leaf but `c`. The sum of `(c_b - x_b) * r_x` does not depend on that leaf,
//! and with the sender's sum of `x_b * r_x` it makes `c_b` times the sum of all `r_x`. The sender
//! then sends the difference between that sum and its share of `z`.

use fhe_core::cmux::{N, Params};
use rand::Rng;
use rand_chacha::ChaCha20Rng;
use rayon::prelude::*;
use zeroize::Zeroizing;

use super::ring_key::{self, RingShare};
use crate::mail;
use crate::transfer::prg::Prg;
use crate::transfer::{Pads, tree};

/// The bits of `S` that one tree chooses on. One more would save an eighth of the bytes, and
/// take 1.7 times the work.
const DEPTH: usize = 6;
/// The trees for one part of `S`. The last is shallower.
const TREES: usize = N.div_ceil(DEPTH);
/// The words of a vector in one block of the generator. Every small key is whole blocks long.
const BLOCK_WORDS: usize = size_of::<u128>() / size_of::<u32>();

/// The bytes for `trees` trees with `levels` levels in all: a nonce and a correction of `n` words
/// for each tree, and two masked sums for each level.
fn message_len(n: usize, trees: usize, levels: usize) -> usize {
    (trees + 2 * levels) * size_of::<u128>() + trees * n * size_of::<u32>()
}

/// The bytes that the holder of one part of `S` gets from each other player.
pub fn part_len(params: Params) -> usize {
    message_len(params.small_dimension(), TREES, N)
}

/// Adds `factor * terms` to `sum`. Secret bits go in as factors, so that nothing branches on them.
#[inline(always)]
fn add_multiple(sum: &mut [u32], factor: i8, terms: &[impl bytemuck::Pod]) {
    for (sum, term) in sum.iter_mut().zip(bytemuck::cast_slice::<_, u32>(terms)) {
        *sum = sum.wrapping_add(term.wrapping_mul(factor as u32));
    }
}

/// Sums of the vectors `r_x` that the leaves of a tree expand to.
struct LeafSums {
    /// Over all leaves.
    total: Zeroizing<Vec<u128>>,
    /// For each bit of a leaf's index in turn, over the leaves in which it is 1.
    by_bit: Zeroizing<Vec<u32>>,
}

impl LeafSums {
    fn new(leaves: &[u128], nonce: u128, n: usize) -> Self {
        let (depth, blocks) = (leaves.len().ilog2() as usize, n / BLOCK_WORDS);
        let mut sums = Self { total: vec![0; blocks].into(), by_bit: vec![0; depth * n].into() };
        let mut scratch = Zeroizing::new(vec![0; depth * blocks]);
        // The inner nodes have used the nonce itself.
        Self::add_up(leaves, !nonce, &mut sums.total, &mut sums.by_bit, &mut scratch);
        sums
    }

    /// Sets `total` to the sum over the `leaves` of a subtree, and adds them to the sums `by_bit`.
    /// Halving takes two additions a leaf, whatever the depth.
    fn add_up(
        leaves: &[u128],
        nonce: u128,
        total: &mut [u128],
        by_bit: &mut [u32],
        scratch: &mut [u128],
    ) {
        if let [leaf] = leaves {
            return Prg::new(*leaf).fill(nonce, total);
        }
        let (zeros, ones) = leaves.split_at(leaves.len() / 2);
        let (lower_bits, top_bit) = by_bit.split_at_mut(by_bit.len() - total.len() * BLOCK_WORDS);
        let (total_of_ones, scratch) = scratch.split_at_mut(total.len());
        Self::add_up(zeros, nonce, total, lower_bits, scratch);
        Self::add_up(ones, nonce, total_of_ones, lower_bits, scratch);
        add_multiple(bytemuck::cast_slice_mut(total), 1, total_of_ones);
        add_multiple(top_bit, 1, total_of_ones);
    }
}

/// One player's shares of `z` and of its products with `S`.
pub struct Products {
    params: Params,
    /// The share of `z`.
    pub small_key: Zeroizing<Vec<u32>>,
    /// For each coefficient of `S`, the share of its product with all of `z`.
    products: Zeroizing<Vec<u32>>,
}

impl Products {
    /// Starts with the product of the player's own two shares.
    pub fn new(params: Params, small_key: Zeroizing<Vec<u32>>, ring_key: &RingShare) -> Self {
        let mut products = Zeroizing::new(vec![0; N * small_key.len()]);
        for (product, &factor) in products.chunks_mut(small_key.len()).zip(&*ring_key.coefficients)
        {
            add_multiple(product, factor, &small_key);
        }
        Self { params, small_key, products }
    }

    /// The share of the polynomial `z_index * S`.
    pub fn times_ring_key(&self, index: usize) -> impl Iterator<Item = u32> {
        self.products[index..].iter().step_by(self.small_key.len()).copied()
    }

    /// The sender's side, for the player of rank `chooser`. Returns the message for it, in which
    /// the leaves that it lacks hide this share of `z`.
    pub fn send(&mut self, chooser: usize, offered: &Pads, mut rng: ChaCha20Rng) -> Vec<u8> {
        let (n, mut messages) = (self.small_key.len(), Vec::new());
        for (first, part) in (0..).step_by(N).zip(ring_key::parts(self.params, chooser)) {
            let mut draws = Zeroizing::new(vec![[0u128; 2]; TREES]);
            rng.fill_bytes(bytemuck::cast_slice_mut(&mut draws));
            let send_tree = |(index, products): (usize, &mut [u32])| {
                let [nonce, root] = draws[index];
                let tree = tree::grow(root, (products.len() / n) as u32, nonce);
                let mut blocks = vec![nonce];
                for (transfer, [zeros, ones]) in (first + index * DEPTH..).zip(&*tree.sums) {
                    blocks.push(ones ^ offered.pad(transfer, false));
                    blocks.push(zeros ^ offered.pad(transfer, true));
                }
                let (sums, mut correction) =
                    (LeafSums::new(&tree.leaves, nonce, n), self.small_key.to_vec());
                add_multiple(&mut correction, -1, &sums.total);
                add_multiple(products, ring_key::sign(part), &sums.by_bit);
                [bytemuck::cast_slice::<_, u8>(&blocks), bytemuck::cast_slice(&correction)].concat()
            };
            messages.par_extend(self.products.par_chunks_mut(DEPTH * n).enumerate().map(send_tree));
        }
        messages.concat()
    }

    /// The chooser's side, run by the player of this `rank` with its `bits` of `S`.
    pub fn receive(&mut self, rank: usize, bits: &[bool], chosen: &Pads, message: &[u8]) {
        let (n, parts) = (self.small_key.len(), ring_key::parts(self.params, rank));
        let messages = message.chunks(part_len(self.params));
        for ((first, part), message) in (0..).step_by(N).zip(parts).zip(messages) {
            let receive_tree = |(index, (products, message)): (usize, (&mut [u32], &[u8]))| {
                let first = first + index * DEPTH;
                let bits = &bits[first..][..products.len() / n];
                let (blocks, correction) = message.split_at(message.len() - n * size_of::<u32>());
                let blocks: Vec<u128> = mail::words(blocks).collect();
                let (nonce, masked) = (blocks[0], blocks[1..].as_chunks().0);
                let unmask = |(transfer, (&[zero, one], &bit)): (usize, (&[u128; 2], &bool))| {
                    zero ^ ((zero ^ one) * u128::from(bit)) ^ chosen.pad(transfer, bit)
                };
                let far_sums = (first..).zip(masked.iter().zip(bits)).map(unmask);
                let hole = bits.iter().rfold(0, |hole, &bit| hole << 1 | usize::from(bit));
                let leaves =
                    tree::puncture(hole, &Zeroizing::new(far_sums.collect::<Vec<_>>()), nonce);
                // These leaves lie at `x XOR c`, and `c_b - x_b = (2 c_b - 1) * (x_b XOR c_b)`.
                let sums = LeafSums::new(&leaves, nonce, n);
                let (sign, correction) =
                    (ring_key::sign(part), mail::words(correction).collect::<Vec<u32>>());
                for ((product, sum), &bit) in
                    products.chunks_mut(n).zip(sums.by_bit.chunks(n)).zip(bits)
                {
                    add_multiple(product, sign * (2 * i8::from(bit) - 1), sum);
                    add_multiple(product, sign * i8::from(bit), &correction);
                }
            };
            let messages = message.par_chunks(message_len(n, 1, DEPTH));
            self.products
                .par_chunks_mut(DEPTH * n)
                .zip(messages)
                .enumerate()
                .for_each(receive_tree);
        }
    }
}
