//! Results on their way out: ciphertexts that wait to be opened.

use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

/// One bit, as a coefficient of a ring ciphertext.
///
/// Its phase is `body` less that coefficient of `mask * key`, modulo `X^n + 1` and 2^32.
/// The phase lies near 2^30 for a 0 and near 3 * 2^30 for a 1, so the bit is its top bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sample {
    /// Which of the masks it belongs to.
    pub mask: u32,
    /// Which coefficient it is.
    pub coefficient: u32,
    /// That coefficient of the body. The others are never passed on.
    pub body: u32,
}

impl Sample {
    /// The body that stands for `bit` under an empty mask. It is never 0, an outline's body.
    pub(crate) fn plain_body(bit: bool) -> u32 {
        u32::from(bit) << 31 | 1 << 30
    }
}

/// A whole secret key, for a dealer to split and forget. It opens [`Samples`].
pub struct DealtSecret(pub Zeroizing<Vec<u32>>);

/// Encrypted bits. Many share a mask, as the cells of a view do.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Samples {
    /// The masks, each as long as the key; empty in a rehearsal or an outline, which have no key.
    pub masks: Vec<Vec<u32>>,
    /// The bits.
    pub bits: Vec<Sample>,
}

/// The part of a word that one encrypted bit supplies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub word: usize,
    pub position: u32,
    pub sample: usize,
}

/// Words that are ready to be opened. Their public bits need no opening.
#[derive(Clone, Debug, Default)]
pub struct Sealed {
    /// The bits that only the holders of the key can open.
    pub samples: Samples,
    /// Each word as it would be if every sample opened to 0.
    pub(crate) public: Vec<u32>,
    pub(crate) slots: Vec<Slot>,
}

impl Sealed {
    /// Whether every bit is public, so that `words(&[])` gives the words without an opening.
    pub fn is_public(&self) -> bool {
        self.samples.bits.is_empty()
    }

    /// The words, given what the samples opened to.
    ///
    /// # Panics
    /// If there are fewer bits than samples.
    pub fn words(&self, opened: &[bool]) -> Vec<u32> {
        let mut words = self.public.clone();
        for slot in &self.slots {
            words[slot.word] ^= u32::from(opened[slot.sample]) << slot.position;
        }
        words
    }

    /// The words, unless they take a key to open: the clear back end and rehearsals have none.
    pub fn words_without_key(&self) -> Option<Vec<u32>> {
        let plain = |sample: &Sample| {
            [false, true].into_iter().find(|&bit| sample.body == Sample::plain_body(bit))
        };
        let keyless = self.samples.masks.iter().all(Vec::is_empty);
        let bits = self.samples.bits.iter().map(plain).collect::<Option<Vec<_>>>();
        bits.filter(|_| keyless).map(|bits| self.words(&bits))
    }
}
