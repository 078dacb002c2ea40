//! The large rows, which travel as one sum, and the fingerprint that checks it.
//!
//! Each player uploads its terms as 48-bit words, and downloads only the sum modulo 2^48 that the
//! host has made. The fingerprint is linear, so that of a true sum is the sum of the players' own.

use fhe_core::cmux::{N, Params};
use rayon::prelude::*;

use crate::Error;

const WORD_BYTES: usize = Params::ROTATION_BODY_BITS as usize / 8;
/// A 48-bit word is held in the top of a `u64`, so that it wraps as the torus does.
const DROPPED_BITS: u32 = u64::BITS - Params::ROTATION_BODY_BITS;
/// The bytes of one packed row.
pub const ROW_BYTES: usize = N * WORD_BYTES;

/// Rounds each word to its top 48 bits, which adds a variance of `2^-96 / 12` on the torus.
pub fn pack(words: impl IntoIterator<Item = u64>, bytes: &mut [u8]) {
    for (packed, word) in bytes.as_chunks_mut::<WORD_BYTES>().0.iter_mut().zip(words) {
        let rounded = word.wrapping_add(1 << (DROPPED_BITS - 1)) >> DROPPED_BITS;
        packed.copy_from_slice(&rounded.to_le_bytes()[..WORD_BYTES]);
    }
}

/// The words that [`pack`] wrote, in multiples of 2^-64.
pub fn unpack(bytes: &[u8]) -> impl ExactSizeIterator<Item = u64> {
    bytes.as_chunks::<WORD_BYTES>().0.iter().map(|packed| {
        let mut word = [0; size_of::<u64>()];
        word[..WORD_BYTES].copy_from_slice(packed);
        u64::from_le_bytes(word) << DROPPED_BITS
    })
}

/// Adds `terms` to `sum`, word by word.
#[inline(always)]
pub fn add(sum: &mut [u64], terms: impl IntoIterator<Item = u64>) {
    sum.iter_mut().zip(terms).for_each(|(sum, term)| *sum = sum.wrapping_add(term));
}

/// The sum that the host hands to everybody in place of the players' summands of one round.
pub fn add_summands(summands: &[&[u8]]) -> Result<Vec<u8>, Error> {
    let len = summands.first().map_or(0, |first| first.len());
    if !len.is_multiple_of(WORD_BYTES) || summands.iter().any(|summand| summand.len() != len) {
        return Err(Error::Misuse("the summands of a round must all have that round's length"));
    }
    let (mut words, mut bytes) = (vec![0; len / WORD_BYTES], vec![0; len]);
    summands.iter().for_each(|summand| add(&mut words, unpack(summand)));
    pack(words, &mut bytes);
    Ok(bytes)
}

/// The words of a fingerprint.
pub const FINGERPRINT_LEN: usize = N + u128::BITS as usize - 1;

/// The sum of `r_k(X) * row_k(X)` over the packed rows of all `slices`, in `Z[X]` modulo 2^48. Each
/// `r_k` has 128 binary coefficients, which are drawn from `challenge`.
///
/// Rows that were changed before the challenge was drawn keep their fingerprint with probability
/// at most 2^-128. Divide the changes by the largest power of 2 that divides them all, and reduce
/// modulo 2. Some row's change is then a nonzero element of the integral domain `F_2[X]`, so at
/// most one value of its `r_k` cancels the others.
pub fn fingerprint(challenge: &[u8; 32], slices: &[impl AsRef<[u8]>]) -> Vec<u64> {
    let rows: Vec<&[u8]> =
        slices.iter().flat_map(|slice| slice.as_ref().chunks(ROW_BYTES)).collect();
    let mut multipliers = vec![0u128; rows.len()];
    blake3::Hasher::new_keyed(challenge)
        .finalize_xof()
        .fill(bytemuck::cast_slice_mut(&mut multipliers));
    let zero = || vec![0; FINGERPRINT_LEN];
    let add_product = |mut sum: Vec<u64>, (row, multiplier): (&[u8], u128)| {
        let row: Vec<u64> = unpack(row).collect();
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || {
                for power in (0..u128::BITS as usize).filter(|power| multiplier >> power & 1 == 1) {
                    add(&mut sum[power..], row.iter().copied());
                }
            },
        );
        sum
    };
    let partial_sums = rows.into_par_iter().zip(multipliers).fold(zero, add_product);
    partial_sums.reduce(zero, |mut sum, terms| {
        add(&mut sum, terms);
        sum
    })
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn packing_rounds_to_the_nearest_word_and_wraps() {
        let mut bytes = [0; 3 * WORD_BYTES];
        pack([0x1_7fff, 0x1_8000, u64::MAX], &mut bytes);
        assert_eq!(unpack(&bytes).collect::<Vec<_>>(), [0x1_0000, 0x2_0000, 0]);
    }

    #[test]
    fn summands_of_the_wrong_length_are_refused() {
        assert!(add_summands(&[&[0; 6], &[0; 12]]).is_err());
        assert!(add_summands(&[&[0; 7], &[0; 7]]).is_err());
    }

    #[test]
    fn fingerprints_add_up_and_notice_changes_to_top_bits() {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let [first, second] = [(); 2].map(|()| {
            let mut rows = vec![0; 2 * ROW_BYTES];
            rng.fill_bytes(&mut rows);
            rows
        });
        let sum = add_summands(&[&first, &second]).unwrap();
        for challenge in (0..32).map(|byte| [byte; 32]) {
            let mut expected = fingerprint(&challenge, &[&first]);
            add(&mut expected, fingerprint(&challenge, &[&second]));
            assert_eq!(fingerprint(&challenge, &[&sum]), expected);
            // An inner product modulo 2^48, or a product modulo X^N + 1, would miss each of
            // these changes at least half the time.
            for words in [0..1, N - 1..N, 0..N, 0..2 * N] {
                let mut forged = sum.clone();
                words.for_each(|word| forged[(word + 1) * WORD_BYTES - 1] ^= 0x80);
                assert_ne!(fingerprint(&challenge, &[&forged]), expected);
            }
        }
    }
}
