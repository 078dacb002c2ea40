//! Additive shares modulo 2^32 of the small key `z` (step 2 of the specification).
//!
//! Each player draws two bits for each block, and the block is the one-hot form of their XOR `x`.
//! That form is linear in the three parities `y = (x_0, x_1, x_0 XOR x_1)`. Each parity is an XOR
//! of the players' bits, and they fold those in one after the other: `y XOR b = y + b - 2by`.
//!
//! A player's share of a parity is always its own bit plus an even number, whatever the others
//! send. A liar can therefore multiply an honest player's bit only by an odd number, which keeps
//! all its entropy. If it could cancel the bit it would know `z`, and could decrypt `S` from the
//! key-switching key.

use fhe_core::cmux::Params;
use rand::Rng;
use zeroize::Zeroizing;

use crate::Seed;
use crate::transfer::Pads;

/// The coefficients of a block, and also its parities.
const BLOCK: usize = 3;

/// A player's two-bit value for each block.
fn draw_values(params: Params, seed: &Seed) -> impl Iterator<Item = usize> {
    let mut rng = seed.stream("small key blocks", 0);
    (0..params.small_dimension() / BLOCK).map(move |_| (rng.next_u32() >> 30) as usize)
}

fn one_hot(value: usize) -> [bool; BLOCK] {
    [1, 2, 3].map(|position| value == position)
}

/// The small key that the players with these seeds make together.
pub fn joint_key(params: Params, seeds: &[Seed]) -> Zeroizing<Vec<bool>> {
    let mut values = Zeroizing::new(vec![0; params.small_dimension() / BLOCK]);
    for seed in seeds {
        values.iter_mut().zip(draw_values(params, seed)).for_each(|(joint, own)| *joint ^= own);
    }
    Zeroizing::new(values.iter().flat_map(|&value| one_hot(value)).collect())
}

/// The pad of the transfer for one parity.
fn pad(pads: &Pads, index: usize, choice: bool) -> u32 {
    pads.pad(index, choice) as u32
}

/// One player's shares of all parities. Each is `bit + 2 * half` modulo 2^33.
pub struct Parities {
    /// The parities of this player's own values.
    pub bits: Zeroizing<Vec<bool>>,
    halves: Zeroizing<Vec<u32>>,
}

impl Parities {
    pub fn new(params: Params, seed: &Seed) -> Self {
        let parities =
            |value: usize| [value & 1, value >> 1, (value ^ value >> 1) & 1].map(|bit| bit == 1);
        let bits: Vec<bool> = draw_values(params, seed).flat_map(parities).collect();
        Self { halves: vec![0; bits.len()].into(), bits: bits.into() }
    }

    /// Run by a player whose bits are folded in already, with the transfers from `first` on.
    /// Returns the corrections that give the chooser `pad_0 + b * share` for each of its bits `b`.
    pub fn help(&mut self, offered: &Pads, first: usize) -> Vec<u32> {
        let correction = |(index, (half, &bit)): (usize, (&mut u32, &bool))| {
            let share = u32::from(bit) | *half << 1;
            let [zero, one] = [false, true].map(|choice| pad(offered, index, choice));
            *half = half.wrapping_add(zero);
            share.wrapping_add(zero).wrapping_sub(one)
        };
        (first..).zip(self.halves.iter_mut().zip(&*self.bits)).map(correction).collect()
    }

    /// Run by the chooser, once for the corrections of each helper.
    pub fn fold(&mut self, chosen: &Pads, first: usize, corrections: impl Iterator<Item = u32>) {
        let shares = self.halves.iter_mut().zip(&*self.bits);
        for ((index, correction), (half, &bit)) in (first..).zip(corrections).zip(shares) {
            let product = pad(chosen, index, bit).wrapping_add(u32::from(bit) * correction);
            *half = half.wrapping_sub(product);
        }
    }

    /// This player's share of `z`, once everybody's bits are folded in. A block is
    /// `(y_0 - y_1 + y_2, y_1 - y_0 + y_2, y_0 + y_1 - y_2) / 2`.
    pub fn key_share(&self) -> Zeroizing<Vec<u32>> {
        let block = |(bits, &[a, b, c]): (&[bool; BLOCK], &[u32; BLOCK])| {
            let own = one_hot(usize::from(bits[0]) | usize::from(bits[1]) << 1);
            let total = a.wrapping_add(b).wrapping_add(c);
            own.into_iter().zip([b, a, c]).map(move |(own, negated)| {
                total.wrapping_sub(negated << 1).wrapping_add(own.into())
            })
        };
        let blocks = self.bits.as_chunks().0.iter().zip(self.halves.as_chunks().0);
        Zeroizing::new(blocks.flat_map(block).collect())
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::transfer::tests::linked;

    /// The liar helps, and adds the same errors to its corrections in every block. For each value
    /// of its own, the four values of the honest player must still give blocks whose differences
    /// are independent modulo 2.
    #[test]
    fn false_corrections_cannot_cancel_an_honest_value() {
        let (params, mut rng) = (Params::for_players(2).unwrap(), ChaCha8Rng::seed_from_u64(0));
        let seeds = [1, 2].map(|byte| Seed::from_bytes([byte; 32]));
        let values: Vec<_> =
            draw_values(params, &seeds[0]).zip(draw_values(params, &seeds[1])).collect();
        let [offerer, chooser] = linked("test");
        for batch in 0..32 {
            let errors = [(); BLOCK]
                .map(|()| [0, 1, u32::MAX, 1 << 31, rng.random()][rng.random_range(0..5)]);
            let [mut liar, mut honest] = seeds.each_ref().map(|seed| Parities::new(params, seed));
            let (chosen, request) = chooser.choose(batch, &honest.bits);
            let corrections =
                liar.help(&offerer.offer(batch, honest.bits.len(), &request).unwrap(), 0);
            let lies = corrections.iter().zip(errors.iter().cycle());
            honest.fold(
                &chosen,
                0,
                lies.map(|(correction, &error)| correction.wrapping_add(error)),
            );

            let shares = [liar.key_share(), honest.key_share()];
            let low_bits = |pair| {
                let start = BLOCK * values.iter().position(|&found| found == pair).unwrap();
                (start..start + BLOCK)
                    .fold(0, |bits, at| bits << 1 | (shares[0][at] ^ shares[1][at]) & 1)
            };
            for own in 0..4 {
                let [a, b, c] = [1, 2, 3].map(|value| low_bits((own, value)) ^ low_bits((own, 0)));
                assert!(![a, b, c, a ^ b, a ^ c, b ^ c, a ^ b ^ c].contains(&0), "{errors:?}");
            }
        }
    }
}
