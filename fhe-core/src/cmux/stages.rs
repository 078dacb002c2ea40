//! The stages of a circuit bootstrap and the CMux, for benchmarks: what each costs on paper, and
//! a way to run each alone.

use std::hint::black_box;

use super::key::{EvalKey, Family, PublicKey, TRACE_STEPS};
use super::params::Params;
use super::ring::{FFT_FLOPS, Glwe, KERNELS, Line, N, POINTS};
use super::search::Candidate;

/// One part of the work on ciphertexts. The first four make up one circuit bootstrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// [`EvalKey::key_switch`].
    KeySwitch,
    /// [`EvalKey::modulus_switch`] and [`EvalKey::blind_rotate`].
    Rotation,
    /// [`EvalKey::to_glev`]: one trace for each level of the selector.
    Trace,
    /// [`EvalKey::glev_to_ggsw`]: the scheme switches, and the transform of the GGSW.
    SchemeSwitch,
    /// [`EvalKey::cmux`], on two ciphertexts that are not public constants.
    Cmux,
}

/// What a stage takes for one input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Work {
    /// The sums and products of doubles in its transforms and between spectra. None is fused.
    /// For the key switch, four operations on 16 bits count as one, as they fill the same lane.
    pub flops: u64,
    /// The bytes of key, or of selector, that it reads. In the key switch and the rotation, one
    /// reading serves a whole batch.
    pub bytes: u64,
}

impl Stage {
    /// Every stage, in order.
    pub const ALL: [Self; 5] =
        [Self::KeySwitch, Self::Rotation, Self::Trace, Self::SchemeSwitch, Self::Cmux];

    /// The stage's work under a parameter set or a [`Candidate`].
    pub fn work(self, set: impl Into<Candidate>) -> Work {
        const ROW: usize = Line::PER_ROW * size_of::<Line>();
        let params = set.into().0;
        // Two spectra that are each a sum of `terms` complex products.
        let sums = |terms: usize| 2 * POINTS * (8 * terms - 2);
        let product = |rows: usize| (rows + 2) * FFT_FLOPS + sums(rows);
        let (n, levels, trace) =
            (params.small_dimension, params.selector.levels, Params::TRACE.levels);
        let (rotation, selector) =
            (2 * params.rotation.levels, levels + params.selector_body.levels);
        let (flops, bytes) = match self {
            Self::KeySwitch => {
                let words = N * params.key_switch.levels * params.key_switch_row_len();
                (2 * words / 4, 2 * words)
            }
            Self::Rotation => {
                let step = match params.block_len {
                    1 => product(rotation),
                    len => product(rotation) + (len - 1) * sums(rotation) + sums(len),
                };
                (n / params.block_len * step, params.rotation_rows() * ROW)
            }
            Self::Trace => (levels * TRACE_STEPS * product(trace), TRACE_STEPS * trace * ROW),
            Self::SchemeSwitch => (levels * product(trace) + 2 * selector * FFT_FLOPS, trace * ROW),
            Self::Cmux => (product(selector), selector * ROW),
        };
        Work { flops: flops as u64, bytes: bytes as u64 }
    }
}

/// A key of any size whose rows belong to no secret. It takes as long as a real one, and it gives
/// out neither a ciphertext nor an [`EvalKey`], so no match can use it.
pub struct TimingKey(EvalKey);

impl TimingKey {
    /// The key for a parameter set or a [`Candidate`].
    pub fn new(set: impl Into<Candidate>) -> Self {
        let params = set.into().0;
        Self(EvalKey::expand(&PublicKey::arbitrary(params, [0; 32]), params, &*KERNELS[0]))
    }

    /// Prepares `batch` inputs, and returns a function that runs `stage` on all of them.
    pub fn prepare(&self, stage: Stage, batch: usize) -> impl Fn() + '_ {
        let key = &self.0;
        let arbitrary = |row| {
            let mut words = [[0; N]; 2];
            Family::Square.fill_mask(&[1; 32], row, words.as_flattened_mut());
            Glwe::from_integers(words.each_ref())
        };
        let (glwes, other): (Vec<_>, _) = ((0..batch).map(arbitrary).collect(), arbitrary(batch));
        let switch = move |glwes: &[Glwe]| key.key_switch(&Vec::from_iter(glwes.iter().zip(0..)));
        let lwes = switch(&glwes);
        let glevs: Vec<_> = glwes.iter().map(|glwe| key.to_glev(glwe, 0)).collect();
        let ggsws: Vec<_> = glevs.iter().map(|glev| key.glev_to_ggsw(glev)).collect();
        move || match stage {
            Stage::KeySwitch => drop(black_box(switch(&glwes))),
            Stage::Rotation => {
                let accumulators = lwes.iter().map(|lwe| key.modulus_switch(lwe)).collect();
                black_box(key.blind_rotate(accumulators));
            }
            Stage::Trace => glwes.iter().for_each(|glwe| drop(black_box(key.to_glev(glwe, 0)))),
            Stage::SchemeSwitch => {
                glevs.iter().for_each(|glev| drop(black_box(key.glev_to_ggsw(glev))));
            }
            Stage::Cmux => {
                for (ggsw, glwe) in ggsws.iter().zip(&glwes) {
                    black_box(key.cmux(ggsw, glwe, &other, 1, false));
                }
            }
        }
    }
}
