//! The names of secret random bits, and the public masks that they stand for.

use serde::{Deserialize, Serialize};

use crate::codec;

/// Names a sequence of secret random bits: see [`Engine::roll`](crate::Engine::roll).
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RollName(Name);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
enum Name {
    Chosen { purpose: String, turn: u32 },
    Serial { first: u64 },
    Counted { call: u64 },
}

impl RollName {
    /// The bits for `purpose` on this turn.
    pub fn new(purpose: &str, turn: u32) -> Self {
        Self(Name::Chosen { purpose: purpose.into(), turn })
    }

    /// The rolls that release 0.1.0 numbered `first`, `first + 1` and so on, for its stored matches.
    pub fn by_serial(first: u64) -> Self {
        Self(Name::Serial { first })
    }

    /// The bits of one call of [`Engine::random`](crate::Engine::random).
    pub(crate) fn counted(call: u64) -> Self {
        Self(Name::Counted { call })
    }

    /// The rolls of this name under `seed`, without end.
    pub(crate) fn rolls(&self, seed: [u8; 32]) -> impl Iterator<Item = Roll> {
        (0u64..).map(move |index| {
            let label = match &self.0 {
                Name::Serial { first } => codec::encode(&(b"roll", first.wrapping_add(index))),
                name => codec::encode(&(b"name", name, index)),
            };
            Roll { label, seed }
        })
    }
}

/// One bootstrap of a public random mask. Its result is secret because the key is.
#[derive(Serialize)]
pub struct Roll {
    label: Vec<u8>,
    /// Left out of the node's id, so that every match has the same circuits.
    #[serde(skip)]
    seed: [u8; 32],
}

impl Roll {
    /// The bytes of the mask.
    pub fn mask(&self) -> blake3::OutputReader {
        blake3::Hasher::new_keyed(&self.seed).update(&self.label).finalize_xof()
    }

    /// Eight bits that stand in for the result in a rehearsal.
    pub fn rehearse(&self) -> u8 {
        let mut byte = [0];
        self.mask().fill(&mut byte);
        byte[0]
    }
}
