//! Any number of random transfers from a link, in one message: Roy's SoftSpokenOT with k = 4
//! (`docs/protocol/transfers.md`, "Extension").
//!
//! For transfer `j` with choice `c`, the chooser gets a row `t`, and the offerer `t + c * Δ`,
//! where `Δ` is its secret difference. The pads are hashes of the offerer's row and of that plus
//! `Δ`. A chooser who used other choices for some trees than for the rest would get rows that
//! differ by a few bits of `Δ` alone, and could find those by trial. So the request also proves
//! that the relation holds for 144 random sums of rows.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;
use zeroize::Zeroizing;

use super::link::Forest;
use super::matrix::{sum_by_index_bits, transpose};
use super::prg::Prg;
use super::{Context, DEPTH, KAPPA, LEAVES, Link, Pads, TREES, mask};
use crate::Fault;

/// The sums of rows in the check. Two given trees with different choices pass with probability
/// 2^-144, so some pair of the 32 does with less than 2^-135 for each request that a cheat tries.
const CHECKS: usize = 144;
/// The sums of the choices, and a digest of the sums of the chooser's rows.
const PROOF_BYTES: usize = CHECKS / 8 + 32;

/// The bytes of a column: the transfers, rounded up, and then one row to mask each check.
fn column_bytes(count: usize) -> usize {
    count.div_ceil(8) + CHECKS / 8
}

/// A column's bytes, filled up to whole blocks.
fn blocks(count: usize) -> usize {
    column_bytes(count).div_ceil(size_of::<u128>())
}

impl Forest {
    /// The rows of a batch. Each seed is stretched to a vector of `len` blocks, and column `b` of
    /// a tree is the sum of the vectors whose index has bit `b`. `each_tree` gets the tree's
    /// number, the sum of all its vectors, and its columns.
    fn rows(
        &self,
        batch: u64,
        len: usize,
        mut each_tree: impl FnMut(usize, &[u128], &mut [u128]),
    ) -> Zeroizing<Vec<u128>> {
        let salt = u128::from_le_bytes(self.session.hash("salt", &[]));
        let mut vectors = Zeroizing::new(vec![0; LEAVES * len]);
        let mut columns = Zeroizing::new(vec![0; KAPPA * len]);
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || {
                let trees = self.seeds.chunks(LEAVES).zip(columns.chunks_mut(DEPTH * len));
                for (tree, (seeds, columns)) in trees.enumerate() {
                    let nonce = salt ^ (tree as u128) << 96 ^ u128::from(batch) << 32;
                    for (&seed, vector) in seeds.iter().zip(vectors.chunks_mut(len)) {
                        Prg::new(seed).fill(nonce, vector);
                    }
                    sum_by_index_bits(&mut vectors, columns, len);
                    each_tree(tree, &vectors[..len], columns);
                }
                transpose(&columns)
            },
        )
    }
}

/// The random sums of the check. They are drawn from a hash of the corrections (Fiat-Shamir).
struct Check {
    context: Context,
    /// For each eight sums, a byte for each row: its bit `b` says whether sum `b` takes the row.
    coefficients: Vec<u8>,
    /// The rows that come before the masks.
    rows: usize,
}

impl Check {
    fn new(session: Context, batch: u64, count: usize, corrections: &[u8]) -> Self {
        let context = session.bind("batch", &[&batch.to_le_bytes(), corrections]);
        let rows = count.next_multiple_of(8);
        let mut coefficients = vec![0; CHECKS / 8 * rows];
        ChaCha20Rng::from_seed(context.hash("check", &[])).fill_bytes(&mut coefficients);
        Self { context, coefficients, rows }
    }

    fn coefficients(&self, byte: usize) -> &[u8] {
        &self.coefficients[byte * self.rows..][..self.rows]
    }

    /// Rows with the same byte are added up first, so a row costs one addition for eight sums.
    fn sum_rows(&self, rows: &[u128]) -> Zeroizing<Vec<u128>> {
        let mut sums = Zeroizing::new(rows[self.rows..][..CHECKS].to_vec());
        let mut buckets = Zeroizing::new([0u128; 256]);
        for (byte, sums) in sums.chunks_mut(8).enumerate() {
            buckets.fill(0);
            // As pairs of words, the rows are added in vector registers.
            let pairs: &mut [[u64; 2]; 256] = bytemuck::cast_mut(&mut *buckets);
            for (&index, row) in self.coefficients(byte).iter().zip(bytemuck::cast_slice(rows)) {
                let (bucket, row): (_, &[u64; 2]) = (&mut pairs[usize::from(index)], row);
                *bucket = [bucket[0] ^ row[0], bucket[1] ^ row[1]];
            }
            sum_by_index_bits(&mut *buckets, sums, 1);
        }
        sums
    }

    /// The same sums of the column of choices.
    fn sum_choices(&self, column: &[u8]) -> [u8; CHECKS / 8] {
        let bit = |row: usize| (column[row / 8] >> (row % 8) & 1).wrapping_neg();
        let chosen = Zeroizing::new((0..self.rows).map(bit).collect::<Vec<_>>());
        std::array::from_fn(|byte| {
            let terms = self.coefficients(byte).iter().zip(&*chosen);
            terms.fold(column[self.rows / 8 + byte], |sum, (term, chosen)| sum ^ term & chosen)
        })
    }

    fn digest(&self, sums: &[u128]) -> [u8; 32] {
        self.context.hash("sums", &[bytemuck::cast_slice(sums)])
    }
}

impl Link {
    /// The size of the request for `count` transfers: 4 bytes each, and 626 for the check.
    pub fn request_bytes(count: usize) -> usize {
        TREES * column_bytes(count) + PROOF_BYTES
    }

    /// Step E1, run by the chooser: starts a transfer for each choice. `batch` must never repeat
    /// on this end of the link, or two requests would show the XOR of their choices.
    pub fn choose(&self, batch: u64, choices: &[bool]) -> (Pads, Vec<u8>) {
        let mut column = Zeroizing::new(vec![0; column_bytes(choices.len())]);
        let (real, masks) = column.split_at_mut(choices.len().div_ceil(8));
        for (byte, choices) in real.iter_mut().zip(choices.chunks(8)) {
            *byte = choices.iter().rfold(0, |byte, &choice| byte << 1 | u8::from(choice));
        }
        self.padding.stream("masks", batch).fill_bytes(masks);
        let (rows, corrections) = self.correct(batch, choices.len(), &column);
        self.prove(batch, choices.len(), &column, rows, corrections)
    }

    /// The chooser's rows, and for each tree what turns the sum of its vectors into `column`.
    pub(super) fn correct(
        &self,
        batch: u64,
        count: usize,
        column: &[u8],
    ) -> (Zeroizing<Vec<u128>>, Vec<u8>) {
        let mut corrections = Vec::with_capacity(Self::request_bytes(count));
        let rows = self.whole.rows(batch, blocks(count), |_, sum, _| {
            let sum: &[u8] = bytemuck::cast_slice(sum);
            corrections.extend(sum.iter().zip(column).map(|(sum, choices)| sum ^ choices));
        });
        (rows, corrections)
    }

    /// Makes a request of the corrections, by adding the proof that they all stand for `column`.
    pub(super) fn prove(
        &self,
        batch: u64,
        count: usize,
        column: &[u8],
        rows: Zeroizing<Vec<u128>>,
        mut request: Vec<u8>,
    ) -> (Pads, Vec<u8>) {
        let check = Check::new(self.whole.session, batch, count, &request);
        request.extend(check.sum_choices(column));
        request.extend(check.digest(&check.sum_rows(&rows)));
        (Pads::new(check.context, rows, count, 0), request)
    }

    /// The offerer's rows, unchecked.
    pub(super) fn apply(
        &self,
        batch: u64,
        count: usize,
        corrections: &[u8],
    ) -> Zeroizing<Vec<u128>> {
        let len = column_bytes(count);
        self.punctured.rows(batch, blocks(count), |tree, _, columns| {
            for (bit, column) in columns.chunks_mut(blocks(count)).enumerate() {
                let applies = mask(self.difference >> (tree * DEPTH + bit) & 1 == 1) as u8;
                let column: &mut [u8] = bytemuck::cast_slice_mut(column);
                for (byte, correction) in column.iter_mut().zip(&corrections[tree * len..][..len]) {
                    *byte ^= correction & applies;
                }
            }
        })
    }

    /// Step E2, run by the offerer: checks a request of [`request_bytes`](Self::request_bytes).
    ///
    /// A cheat passes only by guessing the bits of the difference that it hoped to learn, so after
    /// a failure the link must never be used again.
    pub fn offer(&self, batch: u64, count: usize, request: &[u8]) -> Result<Pads, Fault> {
        let (corrections, proof) = request.split_at(TREES * column_bytes(count));
        let (choices, claimed) = proof.split_at(CHECKS / 8);
        let rows = self.apply(batch, count, corrections);
        let check = Check::new(self.punctured.session, batch, count, corrections);
        let mut sums = check.sum_rows(&rows);
        for (index, sum) in sums.iter_mut().enumerate() {
            *sum ^= self.difference & mask(choices[index / 8] >> (index % 8) & 1 == 1);
        }
        if blake3::Hash::from(check.digest(&sums)) != *claimed {
            return Err(Fault::InconsistentTransfers);
        }
        Ok(Pads::new(check.context, rows, count, self.difference))
    }
}
