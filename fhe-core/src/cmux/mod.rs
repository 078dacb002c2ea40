//! The fast back end: circuit bootstrapping and CMux circuits.
//!
//! Data are RLWE ciphertexts of polynomials of bits. A bit that must choose between two of them
//! is circuit-bootstrapped into a GGSW ciphertext, called a selector here. Each choice is then a
//! CMux: `zero + selector * (one - zero)`, one external product. Games need only [`Cmux`]; the
//! rest of this module is for making keys and for measuring.

mod arithmetic;
mod bit_poly;
mod bootstrap;
mod gate;
mod ggsw;
mod key;
mod key_switch;
mod layer;
mod layout;
mod logic;
mod noise;
mod noise_model;
mod params;
mod place;
mod program;
mod ring;
mod search;
mod space;
mod stages;
mod wire;

use std::sync::Arc;

pub use bootstrap::Accumulator;
pub use ggsw::Ggsw;
pub use key::{EvalKey, Family, PublicKey, TRACE_STEPS, trace_exponent};
pub use key_switch::SmallLwe;
pub use noise_model::NoiseModel;
pub use params::Params;
pub use ring::{Gadget, Glwe, N, SmallPoly};
pub use search::Candidate;
pub use stages::{Stage, TimingKey, Work};

use crate::RollName;
pub use crate::circuit::CIRCUITS;
use crate::circuit::{Board, Circuit, Representation};
use crate::graph::{Graph, Mode};
use crate::roll::Roll;

/// The back end on circuit bootstrapping and CMuxes.
pub type Cmux = Circuit<logic::CmuxLogic>;

impl Representation for logic::CmuxLogic {
    type Space = space::RotationSpace;
    type Origin = arithmetic::Expression;
}

impl Cmux {
    /// The back end under `key`. Its random bits are hashed from `seed`, which is public, but
    /// must be new for each match and chosen by no single party.
    pub fn new(key: Arc<EvalKey>, seed: [u8; 32], board: Board) -> Self {
        Self::in_mode(Mode::Keyed(Box::new(gate::Encrypted { key })), Some(seed), board)
    }

    /// The same circuits on plain bits, for counting and testing. Nothing is encrypted.
    pub fn rehearsal(board: Board) -> Self {
        Self::in_mode(Mode::Rehearsal, None, board)
    }

    /// The same circuits with no values at all, for following a match without computing it.
    /// Costs and the layout of what is sealed are those under a key; masks are empty and bodies 0.
    pub fn outline(board: Board) -> Self {
        Self::in_mode(Mode::Outline, Some([0; 32]), board)
    }

    /// Turns this back end into an [outline](Self::outline) from now on, and lets go of its key.
    pub fn stop_computing(&self) {
        self.logic.graph.stop_computing();
    }

    fn in_mode(mode: Mode<gate::CmuxGate>, seed: Option<[u8; 32]>, board: Board) -> Self {
        Self::over(logic::CmuxLogic::new(Graph::new(mode, seed)), board)
    }
}

/// The bits that [`Engine::roll`](crate::Engine::roll) gives under `seed`, found from the secret
/// small key. An audit uses it, once the players have given up their shares.
pub fn roll_in_clear(
    seed: &[u8; 32],
    name: &RollName,
    count: usize,
    small_key: &[bool],
) -> Vec<bool> {
    let bits = |roll: Roll| {
        let mut mask = vec![0u8; small_key.len()];
        roll.mask().fill(&mut mask);
        let terms = mask.into_iter().zip(small_key).map(|(byte, &bit)| byte * u8::from(bit));
        // The rotation brings slot `-<a, z>` of the table to the front. The upper 128 slots are
        // the lower ones negated, which inverts every bit.
        let slot = terms.fold(0, u8::wrapping_sub);
        (0..bootstrap::ROLL_BITS)
            .map(move |bit| (slot & 0x80 != 0) ^ ((slot & 0x7f) << bit & 0x80 != 0))
    };
    name.rolls(*seed).flat_map(bits).take(count).collect()
}
