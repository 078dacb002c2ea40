//! The parameter sets. `docs/parameters.md` argues their security and their failure bound.

use super::key_switch::STRIP;
use super::ring::{BLOCK, Gadget, N};

/// The dimensions and gadgets of a joint key. Only the sets in this file can be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Params {
    pub(crate) players: usize,
    pub(crate) small_dimension: usize,
    pub(crate) block_len: usize,
    pub(crate) rotation: Gadget,
    pub(crate) selector: Gadget,
    pub(crate) selector_body: Gadget,
    pub(crate) key_switch: Gadget,
}

pub(super) const fn gadget(base_log: u32, levels: usize) -> Gadget {
    Gadget { base_log, levels }
}

/// The least variance, on the torus, at which LWE with a binary key and Gaussian noise has 132
/// bits of security: the curve that tfhe-rs publishes. `libm` gives the same bits everywhere.
fn secure_variance(dimension: f64, modulus_bits: u32) -> f64 {
    let four_steps = libm::exp2(4.0 - 2.0 * f64::from(modulus_bits));
    four_steps + libm::exp2(5.31469187675068 - 0.0497829131652661 * dimension)
}

impl Params {
    /// The most players of one key.
    pub const MAX_PLAYERS: usize = 8;
    /// The level of the curve from which each player's own noise is taken.
    pub const SECURITY_BITS: u32 = 132;
    /// The gadget of the trace's key switches, and of the scheme switch.
    pub const TRACE: Gadget = gadget(12, 3);
    /// For a block key, each player rounds the bodies of its rotation and trace rows to this
    /// many bits.
    pub const ROTATION_BODY_BITS: u32 = 48;

    /// The set for a new key of this many players. Its small key is in blocks of three, and it
    /// fails at most once in 2^128.
    pub fn for_players(players: usize) -> Option<Self> {
        let (fine, coarse) = ([gadget(4, 4), gadget(8, 2)], [gadget(6, 3), gadget(6, 2)]);
        Some(match players {
            1..=2 => Self::blocks(players, 744, gadget(15, 2), coarse, gadget(2, 5)),
            3..=6 => Self::blocks(players, 744, gadget(15, 2), fine, gadget(2, 6)),
            7..=Self::MAX_PLAYERS => Self::blocks(players, 768, gadget(10, 3), fine, gadget(2, 6)),
            _ => return None,
        })
    }

    pub(super) fn blocks(
        players: usize,
        small_dimension: usize,
        rotation: Gadget,
        [selector, selector_body]: [Gadget; 2],
        key_switch: Gadget,
    ) -> Self {
        let block_len = BLOCK;
        Self { players, small_dimension, block_len, rotation, selector, selector_body, key_switch }
    }

    /// The set of a key that release 0.1.0 stored. It fails at most once in 2^64.
    fn for_binary_key(players: usize) -> Option<Self> {
        let (small_dimension, selector, key_switch) = match players {
            1..=2 => (640, gadget(6, 3), gadget(2, 5)),
            3..=4 => (688, gadget(6, 3), gadget(2, 5)),
            5..=6 => (672, gadget(4, 4), gadget(2, 6)),
            7..=Self::MAX_PLAYERS => (688, gadget(4, 4), gadget(2, 6)),
            _ => return None,
        };
        let set = Self::blocks(players, small_dimension, gadget(15, 2), [selector; 2], key_switch);
        Some(Self { block_len: 1, ..set })
    }

    /// Every set that a key of this many players may have. Their rotation keys differ in size.
    pub(super) fn known(players: usize) -> impl Iterator<Item = Self> {
        Self::for_players(players).into_iter().chain(Self::for_binary_key(players))
    }

    /// How many players hold the key.
    pub fn players(self) -> usize {
        self.players
    }

    /// The length of the small key `z`.
    pub fn small_dimension(self) -> usize {
        self.small_dimension
    }

    /// The small key is cut into blocks of this length, each with at most one 1. Coefficient `j`
    /// of a block is 1 if the XOR of the players' values for the block is `j + 1`. The values
    /// have two bits for blocks of three, and one bit for blocks of one, which is a binary key.
    pub fn block_len(self) -> usize {
        self.block_len
    }

    /// The gadget of the blind rotation.
    pub fn rotation(self) -> Gadget {
        self.rotation
    }

    /// The GLWE rows of the rotation key: one GGSW ciphertext for each coefficient of `z`.
    pub fn rotation_rows(self) -> usize {
        self.small_dimension * 2 * self.rotation.levels
    }

    /// The gadget of the GGSW ciphertexts that select in a CMux.
    pub fn selector(self) -> Gadget {
        self.selector
    }

    /// The gadget for the body of a CMux's input. No error in the body is multiplied by the key,
    /// so it needs fewer digits than the mask. Its levels are among [`selector`](Self::selector)'s.
    pub fn selector_body(self) -> Gadget {
        self.selector_body
    }

    /// The level of [`selector`](Self::selector) that each level of the body's gadget is.
    pub(super) fn body_levels(self) -> impl Iterator<Item = usize> {
        let step = (self.selector_body.base_log / self.selector.base_log) as usize;
        (1..=self.selector_body.levels).map(move |level| level * step - 1)
    }

    /// The words of a row of the key switch: a mask and its body, padded to whole strips.
    pub(super) fn key_switch_row_len(self) -> usize {
        (self.small_dimension + 1).next_multiple_of(STRIP)
    }

    /// The gadget of the switch from the ring key to the small key.
    pub fn key_switch(self) -> Gadget {
        self.key_switch
    }

    /// The ring key is `S0 - S1 + S2 - ...`, each part binary. The parts are even in number, so
    /// that the key has mean 0 and the noise in two coefficients is uncorrelated; the last of
    /// an odd number of players holds two.
    pub fn key_parts(self) -> usize {
        self.players.next_multiple_of(2)
    }

    /// The variance that each player adds to a row under the ring key, on the torus.
    pub fn ring_variance(self) -> f64 {
        secure_variance(N as f64, 64)
    }

    /// The variance that each player adds to a row under the small key, on the torus. A block
    /// key has less entropy, so 744 of its coefficients count as 704 of a binary key.
    pub fn small_variance(self) -> f64 {
        let n = self.small_dimension as f64;
        secure_variance(if self.block_len == 1 { n } else { n * 704.0 / 744.0 }, 32)
    }
}

#[cfg(test)]
mod tests {
    use tfhe::core_crypto::commons::noise_formulas::secure_noise::minimal_lwe_variance_for_132_bits_security_gaussian as curve;
    use tfhe::core_crypto::prelude::LweDimension;

    use super::*;

    #[test]
    fn the_curve_is_that_of_tfhe() {
        for (dimension, bits) in [(640, 32), (704, 32), (1500, 32), (N, 64), (4096, 64)] {
            let theirs = curve(LweDimension(dimension), 2f64.powi(bits as i32)).0;
            let ratio = secure_variance(dimension as f64, bits) / theirs;
            assert!((ratio - 1.0).abs() < 1e-12, "n = {dimension}: {ratio}");
        }
    }

    #[test]
    fn new_keys_have_blocks_and_one_to_eight_players() {
        let block_lens = (0..=9).map(|players| Params::for_players(players).map(Params::block_len));
        assert!(block_lens.eq([None].into_iter().chain([Some(3); 8]).chain([None])));
    }

    #[test]
    fn block_keys_of_744_have_the_noise_at_which_they_were_estimated() {
        let deviation = Params::for_players(4).unwrap().small_variance().sqrt().log2();
        assert!((deviation + 14.87).abs() < 0.005, "2^{deviation}");
    }
}
