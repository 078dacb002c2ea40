//! Matrices of bits with 128 columns. A row is a `u128`, whose bit `i` is in column `i`.

use zeroize::Zeroizing;

use super::KAPPA;

/// Turns 128 columns of equal length, one after another, into rows.
#[inline(always)]
pub fn transpose(columns: &[u128]) -> Zeroizing<Vec<u128>> {
    let blocks = columns.len() / KAPPA;
    let mut rows = Zeroizing::new(vec![0; columns.len()]);
    for (block, square) in rows.as_chunks_mut::<KAPPA>().0.iter_mut().enumerate() {
        for index in 0..KAPPA / 2 {
            let [upper, lower] = [index, index + 64].map(|column| columns[column * blocks + block]);
            square[index] = upper << 64 >> 64 | lower << 64;
            square[index + 64] = upper >> 64 | lower >> 64 << 64;
        }
        let halves = bytemuck::cast_mut(square);
        swap_corners::<32>(halves);
        swap_corners::<16>(halves);
        swap_corners::<8>(halves);
        swap_corners::<4>(halves);
        swap_corners::<2>(halves);
        swap_corners::<1>(halves);
    }
    rows
}

/// In every square of side `2 * SIDE`, swaps the two corners that are off its diagonal.
#[inline(always)]
fn swap_corners<const SIDE: usize>(half_rows: &mut [u64; 2 * KAPPA]) {
    let left_columns = u64::MAX / ((1 << SIDE) + 1);
    for band in half_rows.chunks_exact_mut(4 * SIDE) {
        let (upper, lower) = band.split_at_mut(2 * SIDE);
        for (upper, lower) in upper.iter_mut().zip(lower) {
            let difference = (*upper >> SIDE ^ *lower) & left_columns;
            (*upper, *lower) = (*upper ^ difference << SIDE, *lower ^ difference);
        }
    }
}

/// Takes `2^k` vectors, one after another, and adds into vector `b` of `sums` all those whose
/// index has bit `b`. The sum of them all is left in the first, and the others are spoilt.
#[inline(always)]
pub fn sum_by_index_bits(mut vectors: &mut [u128], sums: &mut [u128], len: usize) {
    for sum in sums.chunks_exact_mut(len).rev() {
        let (zeros, ones) = vectors.split_at_mut(vectors.len() / 2);
        for (zero, one) in zeros.chunks_exact_mut(len).zip(ones.chunks_exact(len)) {
            for ((zero, sum), one) in zero.iter_mut().zip(&mut *sum).zip(one) {
                (*zero, *sum) = (*zero ^ one, *sum ^ one);
            }
        }
        vectors = zeros;
    }
}
