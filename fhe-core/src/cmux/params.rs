//! The parameter sets, one for each number of players. No other set can be made.

use tfhe::core_crypto::commons::noise_formulas::secure_noise::minimal_lwe_variance_for_132_bits_security_gaussian;
use tfhe::core_crypto::prelude::LweDimension;

use super::ring::{Gadget, N};

/// The dimensions and gadgets of a joint key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Params {
    pub(crate) players: usize,
    pub(crate) small_dimension: usize,
    pub(crate) selector: Gadget,
    pub(crate) key_switch: Gadget,
}

const fn gadget(base_log: u32, levels: usize) -> Gadget {
    Gadget { base_log, levels }
}

impl Params {
    /// The most players of one key.
    pub const MAX_PLAYERS: usize = 8;
    /// The level of the curve from which each player's own noise is taken.
    pub const SECURITY_BITS: u32 = 132;
    /// The gadget of the blind rotation.
    pub const ROTATION: Gadget = gadget(15, 2);
    /// The gadget of the trace's key switches, and of the scheme switch.
    pub const TRACE: Gadget = gadget(12, 3);

    /// The cheapest set in which [`NoiseModel`](super::NoiseModel) allows this many players.
    pub fn for_players(players: usize) -> Option<Self> {
        let (small_dimension, selector, key_switch) = match players {
            1..=2 => (640, gadget(6, 3), gadget(2, 5)),
            3..=4 => (688, gadget(6, 3), gadget(2, 5)),
            5..=6 => (672, gadget(4, 4), gadget(2, 6)),
            7..=Self::MAX_PLAYERS => (688, gadget(4, 4), gadget(2, 6)),
            _ => return None,
        };
        Some(Self { players, small_dimension, selector, key_switch })
    }

    /// How many players hold the key.
    pub fn players(self) -> usize {
        self.players
    }

    /// The length of the small key `z`.
    pub fn small_dimension(self) -> usize {
        self.small_dimension
    }

    /// The gadget of a selector.
    pub fn selector(self) -> Gadget {
        self.selector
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
        minimal_lwe_variance_for_132_bits_security_gaussian(LweDimension(N), 2f64.powi(64)).0
    }

    /// The variance that each player adds to a row under the small key, on the torus.
    pub fn small_variance(self) -> f64 {
        minimal_lwe_variance_for_132_bits_security_gaussian(
            LweDimension(self.small_dimension),
            2f64.powi(32),
        )
        .0
    }
}
