//! Oblivious operations on words, places and layers, and the back ends that run them.
//!
//! Rules are written once over [`Backend`], and run unchanged on [`Clear`], [`Cmux`], `Boolean`
//! and `Integer`. They cannot reveal anything: results leave only through [`Engine::seal`], as
//! ciphertexts that the holders of the key open together (see the `keygen` crate).
//!
//! `Boolean` and `Integer` run on tfhe-rs, and need the default feature `stock`.
//!
//! ```
//! use fhe_core::{Backend, Board, Cmux, Engine};
//!
//! /// What is left of `health` after a blow, unless a shield is up.
//! fn strike<B: Backend>(b: &B, health: &B::Word, shield: &B::Bit) -> B::Word {
//!     b.select(shield, health, &b.subtract(health, &b.word(3)))
//! }
//!
//! // A rehearsal runs the encrypted back end's circuits on plain bits, and counts their cost.
//! let b = Cmux::rehearsal(Board::NONE);
//! let left = strike(&b, &b.veil_word(10, 4), &b.veil(false));
//! assert_eq!(b.seal(&[&[left]])[0].words_without_key(), Some(vec![7]));
//! assert!(b.cost().bootstraps > 0);
//! ```

mod backend;
mod check;
mod choices;
mod circuit;
pub mod cmux;
pub mod codec;
mod cost;
mod encoding;
mod graph;
mod public;
mod roll;
mod sealed;
#[cfg(feature = "stock")]
mod stock;

pub use backend::waksman::{switch_count, switch_settings};
pub use backend::{
    Backend, Clear, Engine, Heading, Light, Lottery, MAX_RADIUS, Mark, Pane, offsets, width_of,
};
pub use check::{WrongMove, check_encoding};
pub use choices::{BackendName, Progress, TerrainCheck, UnknownName};
pub use circuit::{Board, Circuit};
pub use cmux::Cmux;
pub use cost::Cost;
pub use encoding::{Encoding, Gates, MoveEncoding, Signal};
pub use graph::within_budget;
pub use public::{Cell, Direction, Field, Offset, Size, Table};
pub use roll::RollName;
pub use sealed::{DealtSecret, Sample, Samples, Sealed};
#[cfg(feature = "stock")]
pub use stock::{Boolean, BooleanKey, Integer, IntegerKey};
