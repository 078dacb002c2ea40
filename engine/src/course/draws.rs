//! Where a game's random bits come from.

use std::collections::BTreeMap;
use std::rc::Rc;

use fhe_core::RollName;
use rand_chacha::ChaCha20Rng;

use crate::record::Bits;

/// Gives that many bits of the rolls of a name.
pub(crate) type KnownRolls = Rc<dyn Fn(&RollName, usize) -> Vec<bool>>;

/// The source of a game's draws. Pads are always rolled, whatever this is.
#[derive(Default)]
pub(crate) enum Draws {
    /// Rolled under the key by their names, so that nobody knows them.
    #[default]
    Secret,
    /// The same, but numbered in their order from this serial on, as protocol 1 drew its set-up.
    BySerial(u64),
    /// From a generator, and so known.
    Seeded(Box<ChaCha20Rng>),
    /// From a record, by name.
    Recorded(BTreeMap<String, Bits>),
}

impl Draws {
    pub(super) const BITS_PER_SERIAL: usize = 3;
}

/// Gives each draw of a turn a name of its own: a name that repeated would repeat its bits.
#[derive(Default)]
pub(super) struct Namer(BTreeMap<String, u32>);

impl Namer {
    /// The turn, the purpose, and how often that purpose has been used in the turn before.
    pub fn name(&mut self, turn: u32, purpose: &str) -> String {
        let uses = self.0.entry(purpose.into()).or_default();
        *uses += 1;
        format!("{turn} {purpose} {}", *uses - 1)
    }
}
