//! The public key: as the players make it, and expanded for computing.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::params::Params;
use super::ring::{Glwe, KERNELS, Kernel, Line, N, Pages};

/// How many automorphisms a trace has.
pub const TRACE_STEPS: usize = N.ilog2() as usize;

/// The exponent of a step of the trace: 3, 5, 9, ..., N + 1.
pub fn trace_exponent(step: usize) -> usize {
    (2 << step) + 1
}

/// The families of rows in a key. A row encrypts its message times one level's weight.
#[derive(Clone, Copy, Debug)]
pub enum Family {
    /// For each bit `z` of the small key: the levels of `-z * S`, then those of `z`.
    Rotation,
    /// For each step of the trace: the levels of `-S(X^exponent)`.
    Trace,
    /// The levels of `S^2`.
    Square,
    /// For each coefficient of `S`: its levels, under the small key.
    KeySwitch,
}

impl Family {
    /// Fills `mask` with the common mask of a row, which nobody can choose.
    pub fn fill_mask<T: bytemuck::Pod>(self, seed: &[u8; 32], row: usize, mask: &mut [T]) {
        const { assert!(cfg!(target_endian = "little"), "masks are read as little-endian words") };
        let mut hasher = blake3::Hasher::new_keyed(seed);
        hasher.update(&[self as u8]).update(&(row as u64).to_le_bytes());
        hasher.finalize_xof().fill(bytemuck::cast_slice_mut(mask));
    }
}

/// The sum of every player's rows. Masks that come from the seed are left out.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct PublicKey {
    /// How many players hold the secret.
    pub players: usize,
    /// The jointly drawn source of the masks.
    pub seed: [u8; 32],
    /// The bodies of [`Family::Rotation`].
    pub rotation: Vec<u64>,
    /// The bodies of [`Family::Trace`].
    pub trace: Vec<u64>,
    /// The masks of [`Family::Square`], which are not common, then the bodies.
    pub square: [Vec<u64>; 2],
    /// The bodies of [`Family::KeySwitch`], in multiples of 2^-32.
    pub key_switch: Vec<u32>,
}

impl PublicKey {
    /// The key's parameter set, which its size tells; `None` if it fits none.
    pub fn params(&self) -> Option<Params> {
        Params::known(self.players).find(|params| {
            self.rotation.len() == params.rotation_rows() * N
                && self.trace.len() == TRACE_STEPS * Params::TRACE.levels * N
                && self.square.iter().all(|part| part.len() == Params::TRACE.levels * N)
                && self.key_switch.len() == N * params.key_switch.levels
        })
    }
}

/// All that it takes to compute on ciphertexts, and nothing that opens one.
pub struct EvalKey {
    pub(super) params: Params,
    pub(super) kernel: &'static dyn Kernel,
    pub(super) rotation: Pages<Line>,
    pub(super) trace: Pages<Line>,
    pub(super) square: Vec<Line>,
    /// Rows of [`small_row_len`](Self::small_row_len), rounded to 16 bits to halve their traffic.
    pub(super) key_switch: Pages<u16>,
}

impl EvalKey {
    /// Expands a key for the widest vectors at hand; `None` if it is not whole.
    pub fn new(public: &PublicKey) -> Option<Self> {
        Self::for_vector_width(public, KERNELS[0].width())
    }

    /// The numbers of doubles in a vector that this processor can compute with, the best first.
    pub fn vector_widths() -> Vec<usize> {
        KERNELS.iter().map(|kernel| kernel.width()).collect()
    }

    /// [`new`](Self::new), for one of [`vector_widths`](Self::vector_widths).
    pub fn for_vector_width(public: &PublicKey, width: usize) -> Option<Self> {
        let (params, kernel) =
            (public.params()?, &**KERNELS.iter().find(|kernel| kernel.width() == width)?);
        let expand = |family: Family, rows: usize, bodies: &[u64]| {
            let (bodies, mut lines) =
                (bodies.as_chunks::<N>().0, Pages::new(bodies.len() / N * Line::PER_ROW));
            let groups = lines.par_chunks_mut(rows * Line::PER_ROW).zip(bodies.par_chunks(rows));
            groups.enumerate().for_each(|(group, (lines, bodies))| {
                let row = |(body, row)| {
                    let mut mask = [0; N];
                    family.fill_mask(&public.seed, row, &mut mask);
                    Glwe::from_integers([&mask, body])
                };
                kernel.transform(
                    &bodies.iter().zip(group * rows..).map(row).collect::<Vec<_>>(),
                    lines,
                );
            });
            lines
        };
        let [masks, bodies] = public.square.each_ref().map(|part| part.as_chunks::<N>().0);
        let square: Vec<_> = masks
            .iter()
            .zip(bodies)
            .map(|(mask, body)| Glwe::from_integers([mask, body]))
            .collect();

        let (n, row_len) = (params.small_dimension, Self::small_row_len(params));
        let mut key_switch = Pages::new(public.key_switch.len() * row_len);
        key_switch.par_chunks_mut(row_len).zip(&public.key_switch).enumerate().for_each(
            |(row, (rounded, &body))| {
                let mut exact = vec![body; n + 1];
                Family::KeySwitch.fill_mask(&public.seed, row, &mut exact[..n]);
                rounded
                    .iter_mut()
                    .zip(exact)
                    .for_each(|(slot, value)| *slot = (value.wrapping_add(1 << 15) >> 16) as u16);
            },
        );
        Some(Self {
            params,
            kernel,
            rotation: expand(Family::Rotation, 2 * params.rotation.levels, &public.rotation),
            trace: expand(Family::Trace, Params::TRACE.levels, &public.trace),
            square: kernel.transformed(&square),
            key_switch,
        })
    }

    /// The parameters.
    pub fn params(&self) -> Params {
        self.params
    }

    /// A mask and its body, padded to whole vectors.
    pub(super) fn small_row_len(params: Params) -> usize {
        (params.small_dimension + 1).next_multiple_of(32)
    }
}
