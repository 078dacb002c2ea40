//! Random oblivious transfer between each pair of members, secure against a peer who lies
//! (`docs/protocol/transfers.md`).
//!
//! In a transfer the *offerer* gets two random pads, and the *chooser* gets the one that its bit
//! names. The offerer learns nothing of the bit, and the chooser nothing of the other pad.
//! `base` makes 128 transfers from a curve, `link` turns them into punctured trees of seeds, and
//! `extension` makes any number of transfers from those.

mod base;
mod extension;
mod link;
mod matrix;
mod pads;
pub mod prg;
#[cfg(test)]
pub mod tests;
pub mod tree;

pub use link::{Answered, Invited, Link};
pub use pads::Pads;
use serde::{Deserialize, Serialize};

/// The bits of a link's difference, and so the number of base transfers.
const KAPPA: usize = 128;
/// The bits of the difference that one tree stands for. A transfer costs `KAPPA / DEPTH` bits on
/// the line and `2^DEPTH / DEPTH` AES blocks on each side.
const DEPTH: usize = 4;
const TREES: usize = KAPPA / DEPTH;
const LEAVES: usize = 1 << DEPTH;

/// All ones or all zeros, to select without a branch on a secret.
#[inline(always)]
fn mask(bit: bool) -> u128 {
    u128::from(bit).wrapping_neg()
}

/// A public hash of where a value belongs: the link, the direction, and the messages so far.
/// It keys every hash, so that nothing can be replayed in another place.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Context([u8; 32]);

impl Context {
    /// For the extended transfers between the members of these ranks.
    fn new(purpose: &str, chooser: usize, offerer: usize) -> Self {
        let place = [&[chooser as u8, offerer as u8], purpose.as_bytes()].concat();
        Self(blake3::derive_key("frog oblivious transfer", &place))
    }

    /// Under one label, all parts but the last must have fixed lengths.
    fn hash<const N: usize>(self, label: &str, parts: &[&[u8]]) -> [u8; N] {
        let mut hasher = blake3::Hasher::new_keyed(&self.0);
        hasher.update(label.as_bytes()).update(&[0]);
        for part in parts {
            hasher.update(part);
        }
        let mut output = [0; N];
        hasher.finalize_xof().fill(&mut output);
        output
    }

    fn bind(self, label: &str, parts: &[&[u8]]) -> Self {
        Self(self.hash(label, parts))
    }
}
