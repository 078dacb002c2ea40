//! The hashes that turn a batch's correlated rows into independent pads
//! (`docs/protocol/transfers.md`, "Pads").

use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;
use zeroize::Zeroizing;

use super::prg::{Prg, next_block};
use super::{Context, mask};

/// The transfers whose short pads share an AES key. The hash's proof loses a factor of about the
/// number of its uses under one key, so that is kept small.
const GROUP: usize = 64;

/// The pads of a batch of transfers. An offerer has two for each transfer, and a chooser gets its
/// own whichever `choice` it asks for.
pub struct Pads {
    context: Context,
    rows: Zeroizing<Vec<u128>>,
    /// What the row for choice 1 differs by; zero for a chooser.
    difference: Zeroizing<u128>,
}

impl Pads {
    pub(super) fn new(
        context: Context,
        mut rows: Zeroizing<Vec<u128>>,
        count: usize,
        difference: u128,
    ) -> Self {
        rows.truncate(count);
        Self { context, rows, difference: difference.into() }
    }

    /// One pad of 128 bits, by BLAKE3.
    pub fn pad(&self, index: usize, choice: bool) -> u128 {
        let row = self.rows[index] ^ *self.difference & mask(choice);
        let parts: [&[u8]; 2] = [&(index as u64).to_le_bytes(), &row.to_le_bytes()];
        u128::from_le_bytes(self.context.hash("pad", &parts))
    }

    /// A pad of 32 bits for every transfer. A turn needs tens of thousands, so these come from
    /// the tweakable correlation-robust hash `π(π(row) + index) + π(row)` of Guo, Katz, Wang and Yu.
    pub fn short_pads(&self, choice: bool) -> Zeroizing<Vec<u32>> {
        let mut keys = ChaCha20Rng::from_seed(self.context.hash("short pads", &[]));
        let mut pads = Zeroizing::new(Vec::with_capacity(self.rows.len()));
        let mut buffers = Zeroizing::new([[0; GROUP]; 2]);
        let difference = *self.difference & mask(choice);
        for rows in self.rows.chunks(GROUP) {
            let ([inner, outer], cipher) = (&mut *buffers, Prg::new(next_block(&mut keys)));
            inner.iter_mut().zip(rows).for_each(|(block, row)| *block = row ^ difference);
            cipher.permute(inner);
            *outer = std::array::from_fn(|index| inner[index] ^ index as u128);
            cipher.permute(outer);
            pads.extend(inner.iter().zip(&*outer).take(rows.len()).map(|(a, b)| (a ^ b) as u32));
        }
        pads
    }
}
