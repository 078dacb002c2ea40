//! The whole secret key of a local key set, which only measuring and testing put together.

use fhe_core::cmux::{EvalKey, Family, Glwe, N, Params, PublicKey, SmallPoly};
use rand::{Rng, RngExt};
use zeroize::Zeroizing;

use crate::KeySet;

/// The phase of a 1.
pub const HALF: u64 = 1 << 63;

pub struct JointKey<'a> {
    pub public: &'a PublicKey,
    pub params: Params,
    pub eval: EvalKey,
    /// `S`, the sum of the shares.
    pub ring: Zeroizing<[i8; N]>,
    /// `z`, decrypted from the rotation key.
    pub small: Zeroizing<Vec<bool>>,
    multiplier: SmallPoly,
}

impl<'a> JointKey<'a> {
    pub fn new(keys: &'a KeySet) -> Self {
        let public = keys.public();
        let eval = EvalKey::new(public).expect("a key set is whole");
        let ring = Zeroizing::new(std::array::from_fn(|index| {
            keys.shares.iter().fold(0u32, |sum, share| sum.wrapping_add(share.0[index])) as i8
        }));
        let (params, multiplier) = (eval.params(), SmallPoly::new(&ring));
        let mut key = Self { public, params, eval, ring, small: Zeroizing::default(), multiplier };
        let gadget = params.rotation();
        let coefficient = |index: usize| {
            let phase = key.phase(&key.rotation_row((2 * index + 1) * gadget.levels))[0];
            phase as i64 > gadget.weight(0) as i64 / 2
        };
        key.small = Zeroizing::new((0..params.small_dimension()).map(coefficient).collect());
        key
    }

    pub fn rotation_row(&self, row: usize) -> Glwe {
        let mut mask = [0; N];
        Family::Rotation.fill_mask(&self.public.seed, row, &mut mask);
        Glwe::from_integers([&mask, &self.public.rotation.as_chunks().0[row]])
    }

    /// The mask and then the body, in multiples of 2^-32.
    pub fn key_switch_row(&self, row: usize) -> Vec<u32> {
        let n = self.params.small_dimension();
        let mut words = vec![self.public.key_switch[row]; n + 1];
        Family::KeySwitch.fill_mask(&self.public.seed, row, &mut words[..n]);
        words
    }

    /// `body - mask * S`.
    pub fn phase(&self, glwe: &Glwe) -> [u64; N] {
        let [mask, mut body] = glwe.to_integers();
        self.multiplier.add_product(&mut body, &mask.map(u64::wrapping_neg));
        body
    }

    /// `body - <mask, z>`, for a mask and then a body in multiples of 2^-64.
    pub fn small_phase(&self, words: impl IntoIterator<Item = u64>) -> u64 {
        let factors = self.small.iter().map(|&bit| u64::from(bit).wrapping_neg()).chain([1]);
        words.into_iter().zip(factors).fold(0, |sum, (a, b)| sum.wrapping_add(a.wrapping_mul(b)))
    }

    /// The phases of random bits, and a ciphertext of them with a uniform mask and no noise.
    pub fn random_bits(&self, rng: &mut impl Rng) -> ([u64; N], Glwe) {
        let mask = std::array::from_fn(|_| rng.random());
        let bits = std::array::from_fn(|_| rng.random::<u64>() & HALF);
        let mut body = bits;
        self.multiplier.add_product(&mut body, &mask);
        (bits, Glwe::from_integers([&mask, &body]))
    }
}

#[cfg(test)]
mod tests {
    use fhe_core::{Backend, Board, Cmux, Engine, RollName};

    use super::*;
    use crate::{Audience, Circle};

    #[test]
    fn the_small_key_gives_the_bits_of_a_roll() {
        let (keys, _) = KeySet::generate(2, &(std::sync::Arc::new(|_, _| {}) as _)).unwrap();
        let JointKey { eval, small, .. } = JointKey::new(&keys);
        let (b, name) = (Cmux::new(eval.into(), [7; 32], Board::NONE), RollName::new("dice", 3));
        let bits: Vec<_> = b.roll(&name, 64).into_iter().map(|bit| b.pack([bit])).collect();
        let mut circle = Circle::with_shares(keys.shares.clone()).unwrap();
        let opened = circle.open(&[(Audience::All, b.seal(&[&bits]).remove(0))]).unwrap();
        let expected = fhe_core::cmux::roll_in_clear(&[7; 32], &name, 64, &small);
        assert_eq!(opened[0], Vec::from_iter(expected.into_iter().map(u32::from)));
    }
}
