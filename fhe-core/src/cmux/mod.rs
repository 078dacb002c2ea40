//! The fast back end: bootstrap the state, not the logic.
//!
//! The few bits that choose become selectors by circuit bootstrapping, and everything else is a
//! circuit of CMuxes on polynomials of bits. Games need only [`Cmux`]; the rest of
//! this module is for making keys and for measuring.

mod amount;
mod bootstrap;
mod gate;
mod key;
mod layer;
mod layout;
mod logic;
mod noise;
mod noise_model;
mod params;
mod place;
mod program;
mod ring;
mod space;
mod wire;

use std::sync::Arc;

pub use bootstrap::{Accumulator, Ggsw, SmallLwe};
pub use key::{EvalKey, Family, PublicKey, TRACE_STEPS, trace_exponent};
pub use noise_model::NoiseModel;
pub use params::Params;
pub use ring::{Gadget, Glwe, N, SmallPoly};

use crate::circuit::{Board, Circuit};
use crate::graph::Graph;

/// The back end on circuit bootstrapping and CMuxes.
pub type Cmux = Circuit<logic::CmuxLogic>;

impl Cmux {
    /// The back end under `key`. Its random bits are hashed from `seed`, which is public, but
    /// must be new for each match and chosen by no single party.
    pub fn new(key: Arc<EvalKey>, seed: [u8; 32], board: Board) -> Self {
        Self::over(logic::CmuxLogic::new(Graph::new(gate::Encrypted { key, seed })), board)
    }

    /// The same circuits on plain bits, for counting and testing. Nothing is encrypted.
    pub fn rehearsal(board: Board) -> Self {
        Self::over(logic::CmuxLogic::new(Graph::new(gate::Rehearsal)), board)
    }
}
