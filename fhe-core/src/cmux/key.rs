//! The public key: as the players make it, and expanded for computing.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::key_switch::{STRIP, to_u16};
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
    /// For each coefficient `z` of the small key, a GGSW: the levels of `-z * S`, then those of `z`.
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
    /// A key of the right size whose rows are hashed from `seed`, and belong to no secret.
    pub fn arbitrary(params: Params, seed: [u8; 32]) -> Self {
        fn words<T: bytemuck::Pod>(family: Family, seed: &[u8; 32], rows: usize) -> Vec<T> {
            let mut words = vec![T::zeroed(); rows * N];
            family.fill_mask(seed, u32::MAX as usize, &mut words);
            words
        }
        let levels = Params::TRACE.levels;
        Self {
            players: params.players,
            seed,
            rotation: words(Family::Rotation, &seed, params.rotation_rows()),
            trace: words(Family::Trace, &seed, TRACE_STEPS * levels),
            square: [(); 2].map(|()| words(Family::Square, &seed, levels)),
            key_switch: words(Family::KeySwitch, &seed, params.key_switch.levels),
        }
    }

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

/// The public key, expanded: all that it takes to compute on ciphertexts, and nothing that
/// decrypts one. The rows under the ring key are in the Fourier domain.
pub struct EvalKey {
    pub(super) params: Params,
    pub(super) kernel: &'static dyn Kernel,
    /// For a block key, the GGSW ciphertexts of each block together; else GLevs, one by one.
    pub(super) rotation: Pages<Line>,
    /// A GLev for each step of the trace.
    pub(super) trace: Pages<Line>,
    /// The GLev of `S^2`.
    pub(super) square: Vec<Line>,
    /// For each coefficient of `S`, the first [`STRIP`] of each level's row, then the second, and
    /// so on. The words are rounded to 16 bits, which halves their traffic.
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
        let kernel = KERNELS.iter().find(|kernel| kernel.width() == width)?;
        Some(Self::expand(public, public.params()?, &**kernel))
    }

    /// `public` must have the size that `params` call for.
    pub(super) fn expand(public: &PublicKey, params: Params, kernel: &'static dyn Kernel) -> Self {
        // Transforms a family's rows in groups of `rows`.
        let transform = |family: Family, rows: usize, bodies: &[u64]| {
            let bodies = bodies.as_chunks::<N>().0;
            let mut lines = Pages::new(bodies.len() * Line::PER_ROW);
            let groups = lines.par_chunks_mut(rows * Line::PER_ROW).zip(bodies.par_chunks(rows));
            groups.enumerate().for_each(|(group, (lines, bodies))| {
                let row = |(body, row)| {
                    let mut mask = [0; N];
                    family.fill_mask(&public.seed, row, &mut mask);
                    Glwe::from_integers([&mask, body])
                };
                let rows: Vec<_> = bodies.iter().zip(group * rows..).map(row).collect();
                kernel.transform(&Vec::from_iter(&rows), lines);
            });
            lines
        };
        let [masks, bodies] = public.square.each_ref().map(|part| part.as_chunks::<N>().0);
        let square: Vec<_> = masks
            .iter()
            .zip(bodies)
            .map(|(mask, body)| Glwe::from_integers([mask, body]))
            .collect();
        let glevs = if params.block_len == 1 { 1 } else { 2 * params.block_len };
        Self {
            params,
            kernel,
            rotation: transform(Family::Rotation, glevs * params.rotation.levels, &public.rotation),
            trace: transform(Family::Trace, Params::TRACE.levels, &public.trace),
            square: kernel.transformed(&Vec::from_iter(&square)),
            key_switch: expand_key_switch(public, params),
        }
    }

    /// The parameters.
    pub fn params(&self) -> Params {
        self.params
    }
}

fn expand_key_switch(public: &PublicKey, params: Params) -> Pages<u16> {
    let (n, levels) = (params.small_dimension, params.key_switch.levels);
    let row_len = params.key_switch_row_len();
    let mut words = Pages::new(N * levels * row_len);
    words.par_chunks_mut(levels * row_len).enumerate().for_each(|(coefficient, words)| {
        for level in 0..levels {
            let row = coefficient * levels + level;
            let mut exact = vec![public.key_switch[row]; n + 1];
            Family::KeySwitch.fill_mask(&public.seed, row, &mut exact[..n]);
            let strips = words.chunks_exact_mut(STRIP).skip(level).step_by(levels);
            for (strip, exact) in strips.zip(exact.chunks(STRIP)) {
                strip.iter_mut().zip(exact).for_each(|(word, &exact)| *word = to_u16(exact));
            }
        }
    });
    words
}
