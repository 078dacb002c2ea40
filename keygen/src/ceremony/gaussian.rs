//! Gaussian noise that is the same on every platform, because the audit recomputes it.
//!
//! The sampler is Marsaglia's polar method. It uses only `+`, `-`, `*`, `/` and the square root
//! of doubles, whose results IEEE 754 fixes to the last bit.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2};

use rand::Rng;
use rand_chacha::ChaCha20Rng;

/// The standard deviation for `variance` on the torus, in multiples of `2^-bits`. It is rounded
/// up to an integer, so the last digits of the variance do not matter.
pub fn deviation(variance: f64, bits: u32) -> f64 {
    (variance.sqrt() * (1u128 << bits) as f64).ceil()
}

/// The natural logarithm of a positive normal double, with a relative error below 2^-50.
fn ln(x: f64) -> f64 {
    // x = 2^exponent * mantissa, with the mantissa in [1/sqrt(2), sqrt(2)).
    let exponent = (x.to_bits() as i64 - FRAC_1_SQRT_2.to_bits() as i64) >> 52;
    let mantissa = f64::from_bits((x.to_bits() as i64 - (exponent << 52)) as u64);
    // ln(mantissa) = 2 atanh(t). As |t| < 0.172, ten terms of the series leave less than 2^-55.
    let t = (mantissa - 1.0) / (mantissa + 1.0);
    let series = (0..10).rev().fold(0.0, |sum, term| sum * (t * t) + 1.0 / f64::from(2 * term + 1));
    exponent as f64 * LN_2 + 2.0 * t * series
}

/// A uniform point of the unit disc, other than its centre, in multiples of 2^-52.
fn point_in_disc(rng: &mut ChaCha20Rng) -> [f64; 2] {
    loop {
        let [x, y] = [(); 2].map(|()| (rng.next_u64() as i64 >> 11) as f64 * f64::EPSILON);
        let square = x * x + y * y;
        if 0.0 < square && square < 1.0 {
            return [x, y];
        }
    }
}

/// Fills `noise`, whose length is even, with rounded Gaussians in two's complement. None is
/// beyond 12.1 deviations.
pub fn fill(mut rng: ChaCha20Rng, deviation: f64, noise: &mut [u64]) {
    let (pairs, []) = noise.as_chunks_mut::<2>() else { panic!("samples come in pairs") };
    // The points come first, so that the second loop has no branch and runs on vectors.
    pairs.fill_with(|| point_in_disc(&mut rng).map(f64::to_bits));
    for pair in pairs {
        let [x, y] = pair.map(f64::from_bits);
        let square = x * x + y * y;
        let scale = deviation * (-2.0 * ln(square) / square).sqrt();
        *pair = [x, y].map(|coordinate| nearest_integer(coordinate * scale));
    }
}

/// For a value below 2^51 in size. Ties go to even.
fn nearest_integer(value: f64) -> u64 {
    // The last place of this sum is worth 1.
    const SHIFT: f64 = (3u64 << 51) as f64;
    (value + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits())
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_logarithm_agrees_with_the_standard_one() {
        let mut rng = ChaCha20Rng::seed_from_u64(0);
        let edges = [1.0 - f64::EPSILON / 2.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2.next_down(), 0.5];
        let random =
            (0..104_000).map(|index| rng.random::<f64>() / (1u128 << (index % 104)) as f64);
        for x in edges.into_iter().chain(random) {
            assert!((ln(x) / x.ln() - 1.0).abs() < 4.0 * f64::EPSILON, "ln({x})");
        }
    }

    #[test]
    fn samples_are_normal_and_uncorrelated() {
        let (mut noise, deviation) = (vec![0; 1 << 20], 52_000.0);
        fill(ChaCha20Rng::seed_from_u64(1), deviation, &mut noise);
        let samples: Vec<f64> = noise.iter().map(|&word| word as i64 as f64 / deviation).collect();
        let count = samples.len() as f64;
        // The normal distribution's mass below -4, -3, -2, -1 and 0.
        for (bound, mass) in (-4..).zip([3.167e-5, 1.350e-3, 0.022_750, 0.158_655, 0.5]) {
            for sign in [1.0, -1.0] {
                let found = samples.iter().filter(|&x| sign * x < f64::from(bound)).count() as f64;
                assert!((found - mass * count).abs() < 4.0 * (mass * count).sqrt(), "{bound}");
            }
        }
        let moment =
            |lag: usize| samples.iter().zip(&samples[lag..]).map(|(a, b)| a * b).sum::<f64>();
        assert!((moment(0) / count - 1.0).abs() < 0.005);
        assert!((moment(1) / count).abs() < 0.004);
    }
}
