//! One player's terms of the rows of the public key.

use std::ops::Range;

use fhe_core::cmux::{Family, N, Params, SmallPoly, TRACE_STEPS, trace_exponent};
use rand::RngExt;
use rand_chacha::ChaCha20Rng;
use rand_distr::StandardNormal;
use rayon::prelude::*;
use zeroize::Zeroizing;

use super::product::Products;
use crate::{Seed, Share};

pub struct Contributor {
    params: Params,
    seed: Seed,
    /// This player's part of `S`, and the same ready for products.
    part: Zeroizing<[i8; N]>,
    multiplier: SmallPoly,
    /// Its part of the throw-away key `u`.
    spare: Zeroizing<[i8; N]>,
}

/// A seat's binary parts of a key, with their signs; see [`Params::key_parts`].
fn draw_part(params: Params, seat: usize, mut rng: ChaCha20Rng) -> Zeroizing<[i8; N]> {
    let mut part = Zeroizing::new([0; N]);
    let last = if seat + 1 == params.players() { params.key_parts() } else { seat + 1 };
    for sign in (seat..last).map(|index| if index % 2 == 0 { 1 } else { -1 }) {
        part.iter_mut()
            .for_each(|coefficient| *coefficient += sign * i8::from(rng.random::<bool>()));
    }
    part
}

/// A Gaussian of this variance on the torus, in multiples of `2^-bits`.
fn gaussians(mut rng: ChaCha20Rng, variance: f64, bits: i32) -> impl Iterator<Item = u64> {
    let deviation = variance.sqrt() * 2f64.powi(bits);
    std::iter::repeat_with(move || {
        let error = deviation * rng.sample::<f64, _>(StandardNormal);
        (error + 0.5f64.copysign(error)) as i64 as u64
    })
}

fn common_mask(family: Family, mask_seed: &[u8; 32], row: usize) -> [u64; N] {
    let mut mask = [0; N];
    family.fill_mask(mask_seed, row, &mut mask);
    mask
}

/// Adds `weight` times a message.
fn add_message(row: &mut [u64; N], weight: u64, message: impl IntoIterator<Item = i64>) {
    row.iter_mut().zip(message).for_each(|(word, coefficient)| {
        *word = word.wrapping_add(weight.wrapping_mul(coefficient as u64))
    });
}

impl Contributor {
    pub fn new(params: Params, seat: usize, seed: &Seed) -> Self {
        let [part, spare] = ["ring key", "throw-away key"]
            .map(|purpose| draw_part(params, seat, seed.stream(purpose, 0)));
        Self { params, seed: seed.clone(), multiplier: SmallPoly::new(&part), part, spare }
    }

    pub fn share(&self) -> Share {
        Share(self.part.iter().map(|&coefficient| coefficient as u32).collect())
    }

    /// These rows, each of fresh noise and whatever `fill` adds.
    fn rows(
        &self,
        purpose: &str,
        rows: Range<usize>,
        fill: impl Fn(usize, &mut [u64; N]) + Sync,
    ) -> Vec<u64> {
        let mut words = vec![0; rows.len() * N];
        words.as_chunks_mut().0.par_iter_mut().zip(rows).for_each(|(words, row)| {
            let noise =
                gaussians(self.seed.stream(purpose, row as u64), self.params.ring_variance(), 64);
            words.iter_mut().zip(noise).for_each(|(word, error)| *word = error);
            fill(row, words);
        });
        words
    }

    pub fn rotation(
        &self,
        mask_seed: &[u8; 32],
        bits: Range<usize>,
        products: &Products,
    ) -> Vec<u64> {
        let levels = self.params.rotation().levels;
        self.rows("rotation noise", bits.start * 2 * levels..bits.end * 2 * levels, |row, words| {
            self.multiplier.add_product(words, &common_mask(Family::Rotation, mask_seed, row));
            let ((z, z_times_key), weight) =
                (products.shares(row / levels / 2), self.params.rotation().weight(row % levels));
            if (row / levels).is_multiple_of(2) {
                add_message(
                    words,
                    weight.wrapping_neg(),
                    z_times_key.iter().map(|&word| word.into()),
                );
            } else {
                add_message(words, weight, [z.into()]);
            }
        })
    }

    pub fn trace(&self, mask_seed: &[u8; 32]) -> Vec<u64> {
        let levels = Params::TRACE.levels;
        self.rows("trace noise", 0..TRACE_STEPS * levels, |row, words| {
            self.multiplier.add_product(words, &common_mask(Family::Trace, mask_seed, row));
            let mut image = Zeroizing::new([0; N]);
            for (index, &coefficient) in self.part.iter().enumerate() {
                let power = index * trace_exponent(row / levels) % (2 * N);
                image[power % N] = if power < N { coefficient } else { -coefficient };
            }
            add_message(
                words,
                Params::TRACE.weight(row % levels).wrapping_neg(),
                image.iter().map(|&coefficient| coefficient.into()),
            );
        })
    }

    /// The first round of the relinearisation protocol of Mouchet and others.
    pub fn square_halves(&self, mask_seed: &[u8; 32]) -> Vec<u64> {
        let (levels, spare) = (Params::TRACE.levels, SmallPoly::new(&self.spare));
        self.rows("square noise", 0..2 * levels, |row, words| {
            let mask = common_mask(Family::Square, mask_seed, row % levels);
            if row < levels {
                spare.add_product(words, &mask.map(u64::wrapping_neg));
                add_message(
                    words,
                    Params::TRACE.weight(row),
                    self.part.iter().map(|&coefficient| coefficient.into()),
                );
            } else {
                self.multiplier.add_product(words, &mask);
            }
        })
    }

    /// Its second round. With halves `h0` and `h1`, the sum `S * h0 + (u - S) * h1` is the body
    /// of `gadget * S^2` under the mask `-h1`.
    pub fn square(&self, halves: &[Vec<u64>; 2]) -> Vec<u64> {
        let difference = SmallPoly::new(&Zeroizing::new(std::array::from_fn(|index| {
            self.spare[index] - self.part[index]
        })));
        self.rows("second square noise", 0..Params::TRACE.levels, |row, words| {
            self.multiplier.add_product(words, &halves[0].as_chunks().0[row]);
            difference.add_product(words, &halves[1].as_chunks().0[row]);
        })
    }

    /// Bodies modulo 2^32, each in a word of its own.
    pub fn key_switch(&self, mask_seed: &[u8; 32], products: &Products) -> Vec<u64> {
        let (gadget, n) = (self.params.key_switch(), self.params.small_dimension());
        let z = Zeroizing::new((0..n).map(|index| products.shares(index).0).collect::<Vec<_>>());
        let noise =
            gaussians(self.seed.stream("key switch noise", 0), self.params.small_variance(), 32);
        let noise = Zeroizing::new(noise.take(N * gadget.levels).collect::<Vec<_>>());
        let body = |(row, &error): (usize, &u64)| {
            let mut mask = vec![0u32; n];
            Family::KeySwitch.fill_mask(mask_seed, row, &mut mask);
            let message = ((gadget.weight(row % gadget.levels) >> 32) as u32)
                .wrapping_mul(self.part[row / gadget.levels] as u32);
            u64::from(
                mask.iter().zip(&*z).fold(message.wrapping_add(error as u32), |sum, (a, z)| {
                    sum.wrapping_add(a.wrapping_mul(*z))
                }),
            )
        };
        noise.par_iter().enumerate().map(body).collect()
    }
}
