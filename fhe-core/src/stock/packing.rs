//! Finds how a function of several digits fits one programmable bootstrap.

use crate::circuit::combinations;

/// The values that one bootstrap tells apart.
pub const SLOTS: usize = 16;
/// The most that the squares of the weights on fresh ciphertexts may add up to.
pub const MAX_NOISE: i32 = 25;

/// A function of digits as a table on `bias + sum of weight * digit`.
#[derive(Clone)]
pub struct Packing {
    pub weights: Vec<i32>,
    pub bias: i32,
    pub lut: [u8; SLOTS],
}

impl Packing {
    /// The least noisy packing of the function with these values, in the order of [`combinations`].
    pub fn find(radices: &[u8], values: &[u8]) -> Option<Self> {
        const LARGEST: i32 = MAX_NOISE.isqrt();
        if radices.len() > 4 {
            return None;
        }
        let signed = |weights: Vec<u8>| {
            weights.into_iter().map(|weight| i32::from(weight) - LARGEST).collect::<Vec<_>>()
        };
        let noise = |weights: &Vec<i32>| weights.iter().map(|weight| weight * weight).sum::<i32>();
        let candidates = combinations(vec![2 * LARGEST as u8 + 1; radices.len()]).map(signed);
        let mut candidates: Vec<_> = candidates
            .filter(|weights| {
                weights[0] > 0 && !weights.contains(&0) && noise(weights) <= MAX_NOISE
            })
            .collect();
        candidates.sort_by_key(noise);
        let inputs: Vec<_> = combinations(radices.to_vec()).collect();
        candidates.into_iter().find_map(|weights| {
            let bias = weights
                .iter()
                .zip(radices)
                .map(|(weight, &radix)| (-weight).max(0) * i32::from(radix - 1))
                .sum();
            let mut lut = [None; SLOTS];
            for (digits, &value) in inputs.iter().zip(values) {
                let slot: i32 = bias
                    + weights
                        .iter()
                        .zip(digits)
                        .map(|(weight, &digit)| weight * i32::from(digit))
                        .sum::<i32>();
                (*lut.get_mut(slot as usize)?.get_or_insert(value) == value).then_some(())?;
            }
            Some(Self { weights, bias, lut: lut.map(Option::unwrap_or_default) })
        })
    }
}
