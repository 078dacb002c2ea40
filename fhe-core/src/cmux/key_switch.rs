//! Sample extraction and the LWE key switch, from the ring key `S` to the small key `z`.

use super::key::EvalKey;
use super::ring::{Gadget, Glwe, N, to_u32, vectorized};

/// An LWE ciphertext under the small key, in multiples of 2^-16: the mask, then the body.
pub struct SmallLwe(pub Vec<u16>);

/// The words of a row that are summed together, in registers.
pub(super) const STRIP: usize = 128;

/// A multiple of 2^-32 as the nearest multiple of 2^-16.
pub(super) fn to_u16(value: u32) -> u16 {
    (value.wrapping_add(1 << 15) >> 16) as u16
}

/// The signed digits of the mask of the LWE ciphertext in one coefficient of `glwe`: for each
/// level, those of all `N` words.
#[inline(always)]
fn mask_digits(glwe: &Glwe, coefficient: usize, gadget: Gadget) -> Vec<[u16; N]> {
    // Adding this leaves an integer's two's complement in the low bits of the mantissa.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    // Word `i` is what multiplies `S[i]` in that coefficient of `mask * S`.
    let (straight, wrapped) = glwe.0[0].0.split_at(coefficient + 1);
    let mut rest: Vec<f64> =
        straight.iter().rev().copied().chain(wrapped.iter().rev().map(|word| -word)).collect();
    let (base, mut digits) = (f64::from(1u32 << gadget.base_log), vec![[0; N]; gadget.levels]);
    for level in &mut digits {
        for (digit, rest) in level.iter_mut().zip(&mut rest) {
            let rounded = *rest * base + ROUNDER;
            (*digit, *rest) = (rounded.to_bits() as u16, *rest * base - (rounded - ROUNDER));
        }
    }
    digits
}

impl EvalKey {
    /// Takes one coefficient of each GLWE ciphertext to an LWE ciphertext under the small key, in
    /// one pass over the key. It adds noise of deviation about 2^-6.5, to be read against a margin
    /// of 2^-2: see [`NoiseModel::key_switch`](super::NoiseModel::key_switch).
    pub fn key_switch(&self, inputs: &[(&Glwe, usize)]) -> Vec<SmallLwe> {
        let (gadget, n) = (self.params.key_switch, self.params.small_dimension);
        let strips = self.params.key_switch_row_len() / STRIP;
        let mut sums = vec![vec![[0u16; STRIP]; strips]; inputs.len()];
        vectorized(
            #[inline(always)]
            || {
                let mut digits = Vec::new();
                for &(glwe, coefficient) in inputs {
                    digits.push(mask_digits(glwe, coefficient, gadget));
                }
                let rows = self.key_switch.as_chunks::<STRIP>().0;
                for (word, rows) in rows.chunks_exact(gadget.levels * strips).enumerate() {
                    for (sum, digits) in sums.iter_mut().zip(&digits) {
                        for (sum, rows) in sum.iter_mut().zip(rows.chunks_exact(gadget.levels)) {
                            let mut total = *sum;
                            for (row, digits) in rows.iter().zip(digits) {
                                for (total, key) in total.iter_mut().zip(row) {
                                    *total = total.wrapping_sub(key.wrapping_mul(digits[word]));
                                }
                            }
                            *sum = total;
                        }
                    }
                }
            },
        );
        let finish = |(sum, &(glwe, coefficient)): (Vec<[u16; STRIP]>, &(&Glwe, usize))| {
            let mut words = sum.as_flattened()[..=n].to_vec();
            words[n] = words[n].wrapping_add(to_u16(to_u32(glwe.0[1].0[coefficient])));
            SmallLwe(words)
        };
        sums.into_iter().zip(inputs).map(finish).collect()
    }
}
