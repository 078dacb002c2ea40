//! One player's terms of the rows of the public key (steps 5 to 8 of the specification).
//!
//! A row is an RLWE or LWE ciphertext with a common mask. Each player's term of its body is
//! `mask * own share of the key + own noise + gadget weight * own share of the message`.

use std::ops::Range;

use fhe_core::cmux::{Family, N, Params, SmallPoly, TRACE_STEPS, trace_exponent};
use rayon::prelude::*;
use zeroize::Zeroizing;

use super::product::Products;
use super::ring_key::RingShare;
use super::{gaussian, sum};
use crate::Seed;

/// The rows that encrypt one polynomial for the trace or the scheme switch.
const LEVELS: usize = Params::TRACE.levels;
/// The words of those rows' bodies.
pub const SQUARE_LEN: usize = LEVELS * N;

/// The rows that travel as a sum: those of the rotation key, and then those of the trace key.
pub fn large_rows(params: Params) -> usize {
    params.rotation_rows() + TRACE_STEPS * LEVELS
}

/// The rows of the key-switching key, whose bodies are one 32-bit word each.
pub fn key_switch_rows(params: Params) -> usize {
    N * params.key_switch().levels
}

/// Adds `weight` times a message.
fn add_message(row: &mut [u64; N], weight: u64, message: impl IntoIterator<Item: Into<i64>>) {
    sum::add(row, message.into_iter().map(|value| weight.wrapping_mul(value.into() as u64)));
}

/// All that a player needs to make its terms.
pub struct Terms {
    params: Params,
    seed: Seed,
    mask_seed: [u8; 32],
    products: Products,
    /// The share of `S`, and the same ready for products.
    key: Zeroizing<[i8; N]>,
    times_key: SmallPoly,
    /// The share of `u`.
    ephemeral: Zeroizing<[i8; N]>,
}

impl Terms {
    pub fn new(
        params: Params,
        rank: usize,
        seed: &Seed,
        mask_seed: [u8; 32],
        products: Products,
    ) -> Self {
        let key = RingShare::of_key(params, rank, seed).coefficients;
        let ephemeral = RingShare::ephemeral(params, rank, seed).coefficients;
        let times_key = SmallPoly::new(&key);
        Self { params, seed: seed.clone(), mask_seed, products, key, times_key, ephemeral }
    }

    fn mask(&self, family: Family, row: usize) -> [u64; N] {
        let mut mask = [0; N];
        family.fill_mask(&self.mask_seed, row, &mut mask);
        mask
    }

    /// Fresh noise for one row, of variance [`Params::ring_variance`].
    fn noise(&self, purpose: &str, row: usize) -> [u64; N] {
        let (mut noise, deviation) = ([0; N], gaussian::deviation(self.params.ring_variance(), 64));
        gaussian::fill(self.seed.stream(purpose, row as u64), deviation, &mut noise);
        noise
    }

    /// The term of an RLWE encryption of 0 under `S`.
    fn encrypt_zero(&self, family: Family, purpose: &str, row: usize) -> [u64; N] {
        let mut body = self.noise(purpose, row);
        self.times_key.add_product(&mut body, &self.mask(family, row));
        body
    }

    /// A row of the GGSW ciphertext of a coefficient `z_j`: a level of `-z_j * S`, or of `z_j`.
    /// No weight is below 2^34, so shares modulo 2^32 are enough.
    fn rotation(&self, row: usize) -> [u64; N] {
        let gadget = self.params.rotation();
        let (polynomial, weight) = (row / gadget.levels, gadget.weight(row % gadget.levels));
        let mut body = self.encrypt_zero(Family::Rotation, "rotation noise", row);
        if polynomial.is_multiple_of(2) {
            let product = self.products.times_ring_key(polynomial / 2);
            add_message(&mut body, weight.wrapping_neg(), product);
        } else {
            add_message(&mut body, weight, [self.products.small_key[polynomial / 2]]);
        }
        body
    }

    /// A row of an automorphism key: a level of `-S(X^exponent)`.
    fn trace(&self, row: usize) -> [u64; N] {
        let mut image = Zeroizing::new([0; N]);
        for (index, &coefficient) in self.key.iter().enumerate() {
            let power = index * trace_exponent(row / LEVELS) % (2 * N);
            image[power % N] = if power < N { coefficient } else { -coefficient };
        }
        let mut body = self.encrypt_zero(Family::Trace, "trace noise", row);
        let weight = Params::TRACE.weight(row % LEVELS);
        add_message(&mut body, weight.wrapping_neg(), image.iter().copied());
        body
    }

    /// The terms of these [`large_rows`], packed.
    pub fn large(&self, rows: Range<usize>) -> Vec<u8> {
        let mut bytes = vec![0; rows.len() * sum::ROW_BYTES];
        bytes.par_chunks_mut(sum::ROW_BYTES).zip(rows).for_each(|(bytes, row)| {
            let trace_row = row.checked_sub(self.params.rotation_rows());
            sum::pack(trace_row.map_or_else(|| self.rotation(row), |row| self.trace(row)), bytes);
        });
        bytes
    }

    /// The terms of the small rows: the halves for `S^2`, and then the key-switching key.
    pub fn small(&self) -> Vec<u8> {
        let (halves, key_switch) = (self.square_halves(), self.key_switch());
        [bytemuck::cast_slice::<_, u8>(&halves), bytemuck::cast_slice(&key_switch)].concat()
    }

    /// The first round of the relinearisation-key protocol of Mouchet, Troncoso-Pastoriza, Bossuat
    /// and Hubaux: the terms of `h_0 = weight * S - mask * u`, and then those of `h_1 = mask * S`.
    fn square_halves(&self) -> Vec<u64> {
        let times_ephemeral = SmallPoly::new(&self.ephemeral);
        let first = (0..LEVELS).flat_map(|level| {
            let mut body = self.noise("first half noise", level);
            let mask = self.mask(Family::Square, level);
            times_ephemeral.add_product(&mut body, &mask.map(u64::wrapping_neg));
            add_message(&mut body, Params::TRACE.weight(level), self.key.iter().copied());
            body
        });
        let second = |level| self.encrypt_zero(Family::Square, "second half noise", level);
        first.chain((0..LEVELS).flat_map(second)).collect()
    }

    /// Its second round: the terms of `S * h_0 + (u - S) * h_1`, which is the body of
    /// `weight * S^2` under the mask `-h_1`. Its noise has `2 |S|^2 + 1` times the variance of a
    /// fresh row.
    ///
    /// Whoever chooses `halves` reads this player's share from the result, so they must be sums
    /// of terms that were all committed to before any was shown.
    pub fn square(&self, halves: &[u64]) -> Vec<u64> {
        let difference = std::array::from_fn(|index| self.ephemeral[index] - self.key[index]);
        let times_difference = SmallPoly::new(&Zeroizing::new(difference));
        let (first, second) = halves.as_chunks().0.split_at(LEVELS);
        let term = |level: usize| {
            let mut body = self.noise("square noise", level);
            self.times_key.add_product(&mut body, &first[level]);
            times_difference.add_product(&mut body, &second[level]);
            body
        };
        (0..LEVELS).flat_map(term).collect()
    }

    /// The terms of the LWE encryptions under `z`, modulo 2^32, of each level of each coefficient
    /// of `S`. Their noise has variance [`Params::small_variance`].
    fn key_switch(&self) -> Vec<u32> {
        let (gadget, z) = (self.params.key_switch(), &self.products.small_key);
        let mut noise = Zeroizing::new(vec![0; key_switch_rows(self.params)]);
        let deviation = gaussian::deviation(self.params.small_variance(), 32);
        gaussian::fill(self.seed.stream("key switch noise", 0), deviation, &mut noise);
        let body = |(row, &error): (usize, &u64)| {
            let mut mask = vec![0u32; z.len()];
            Family::KeySwitch.fill_mask(&self.mask_seed, row, &mut mask);
            let weight = (gadget.weight(row % gadget.levels) >> 32) as u32;
            let message = weight.wrapping_mul(self.key[row / gadget.levels] as u32);
            let products = mask.iter().zip(z.iter()).map(|(a, z)| a.wrapping_mul(*z));
            products.fold(message.wrapping_add(error as u32), u32::wrapping_add)
        };
        noise.par_iter().enumerate().map(body).collect()
    }
}
