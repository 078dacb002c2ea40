//! The rounds of the ceremony, and the size of every message in them.

use std::ops::Range;

use fhe_core::cmux::{N, Params};

use super::rows::{self, SQUARE_LEN};
use super::sum::{FINGERPRINT_LEN, ROW_BYTES};
use super::{product, ring_key};
use crate::transfer::Link;

/// The large rows of one round: 1.03 MB.
const SLICE_ROWS: usize = 84;
/// The bytes of a commitment or a nonce.
const HASH_BYTES: usize = 32;

/// The rounds in their order, each with its step in `docs/protocol/ceremony.md`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Round {
    /// Step 1. Everybody commits to a nonce for the masks, and asks each other player for one
    /// oblivious transfer for each of its own key bits.
    Request,
    /// Step 2. The players of lower rank help the one of this rank to fold its bits into `z`.
    Fold(usize),
    /// Step 3. Everybody multiplies its share of `z` by the share of `S` of the player this many
    /// ranks above it, counting around.
    Multiply(usize),
    /// Step 4. Everybody reveals its nonce. No share can depend on the masks that follow.
    Masks,
    /// Step 5. Everybody commits to its terms of the small rows: the key-switching key, and the
    /// halves `h_0` and `h_1` of the rows for `S^2`.
    CommitSmallRows,
    /// Step 6. Everybody reveals those terms.
    RevealSmallRows,
    /// Step 7. Everybody multiplies the halves by its secrets.
    Square,
    /// Step 8. Everybody uploads its terms of this slice of the large rows, and the host adds them.
    LargeRows(usize),
    /// Step 9. Everybody has the whole sum, and publishes a nonce for the challenge.
    Challenge,
    /// Step 10. Everybody publishes the fingerprint of its own terms, and checks the sum.
    Fingerprint,
}

/// The transfers in which `chooser` chooses and `sender` offers: one for each of the chooser's
/// bits of `S`, and then, if the sender helps it in step 2, one for each parity of `z`.
pub fn transfers(params: Params, chooser: usize, sender: usize) -> usize {
    let parities = if sender < chooser { params.small_dimension() } else { 0 };
    first_parity(params, chooser) + parities
}

/// The first of those transfers that is for a parity.
pub fn first_parity(params: Params, chooser: usize) -> usize {
    ring_key::parts(params, chooser).len() * N
}

/// The rounds of step 8.
pub fn slices(params: Params) -> usize {
    rows::large_rows(params).div_ceil(SLICE_ROWS)
}

impl Round {
    /// Every round of a ceremony.
    pub fn all(params: Params) -> impl Iterator<Item = Self> {
        [Self::Request]
            .into_iter()
            .chain((1..params.players()).map(Self::Fold))
            .chain((1..params.players()).map(Self::Multiply))
            .chain([Self::Masks, Self::CommitSmallRows, Self::RevealSmallRows, Self::Square])
            .chain((0..slices(params)).map(Self::LargeRows))
            .chain([Self::Challenge, Self::Fingerprint])
    }

    /// The large rows that this round carries.
    pub fn large_rows(self, params: Params) -> Range<usize> {
        let Self::LargeRows(slice) = self else { return 0..0 };
        slice * SLICE_ROWS..rows::large_rows(params).min((slice + 1) * SLICE_ROWS)
    }

    /// The bytes of each player's summand, and of the sum.
    pub fn summand_len(self, params: Params) -> usize {
        self.large_rows(params).len() * ROW_BYTES
    }

    /// The bytes that each player publishes.
    pub fn public_len(self, params: Params) -> usize {
        match self {
            Self::Fold(_) | Self::Multiply(_) | Self::LargeRows(_) => 0,
            Self::Request | Self::Masks | Self::CommitSmallRows | Self::Challenge => HASH_BYTES,
            Self::RevealSmallRows => {
                2 * SQUARE_LEN * size_of::<u64>() + rows::key_switch_rows(params) * size_of::<u32>()
            }
            Self::Square => SQUARE_LEN * size_of::<u64>(),
            Self::Fingerprint => FINGERPRINT_LEN * size_of::<u64>(),
        }
    }

    /// The bytes that the player of rank `from` sends to that of rank `to` alone.
    pub fn private_len(self, params: Params, from: usize, to: usize) -> usize {
        match self {
            Self::Request if from != to => Link::request_bytes(transfers(params, from, to)),
            Self::Fold(chooser) if from < chooser && to == chooser => {
                params.small_dimension() * size_of::<u32>()
            }
            Self::Multiply(distance) if to == (from + distance) % params.players() => {
                ring_key::parts(params, to).len() * product::part_len(params)
            }
            _ => 0,
        }
    }

    /// The most bytes that any player uploads, which is what the round waits for.
    pub fn upload_len(self, params: Params) -> usize {
        let ranks = 0..params.players();
        let private = |from| ranks.clone().map(|to| self.private_len(params, from, to)).sum();
        let longest: usize = ranks.clone().map(private).max().unwrap_or(0);
        self.public_len(params) + self.summand_len(params) + longest
    }
}
