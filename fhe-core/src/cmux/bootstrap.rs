//! Circuit bootstrapping, stage by stage, and the CMux that it is for.
//!
//! A bit is a coefficient with phase 0 or 1/2. It is switched to the small key, rotates a table
//! that holds every level of a selector, and each level is then lifted into two rows.

use std::sync::Arc;

use super::key::{EvalKey, trace_exponent};
use super::params::Params;
use super::ring::{Glwe, Line, N, Poly, Rows, to_torus, to_u32, vectorized};

/// The coefficients of a table that hold the levels of one selector.
pub(super) const SLOT: usize = 4;
/// How many secret bits one roll gives.
pub(super) const ROLL_BITS: usize = 3;
/// The coefficients of a roll's table that hold the levels of all its bits.
const ROLL_SLOT: usize = SLOT * ROLL_BITS.next_power_of_two();

/// A ciphertext under the small key, in multiples of 2^-16: the mask, then the body.
pub struct SmallLwe(pub Vec<u16>);

/// A table, and the exponents by which a blind rotation turns it.
pub struct Accumulator {
    table: Glwe,
    exponents: Vec<usize>,
}

/// An encrypted bit in the form that can choose between two ciphertexts.
#[derive(Clone)]
pub struct Ggsw {
    rows: Arc<Vec<Line>>,
    inverted: bool,
}

impl Ggsw {
    pub(super) fn flipped(&self, flip: bool) -> Self {
        Self { rows: Arc::clone(&self.rows), inverted: self.inverted ^ flip }
    }
}

impl EvalKey {
    /// The most inputs that gain from sharing one pass over the key.
    pub const BATCH: usize = 8;

    /// Moves one coefficient of each ciphertext to the small key.
    pub fn key_switch(&self, inputs: &[(&Glwe, usize)]) -> Vec<SmallLwe> {
        let (gadget, n, row_len) =
            (self.params.key_switch, self.params.small_dimension, Self::small_row_len(self.params));
        let (base, levels) = (f64::from(1u32 << gadget.base_log), gadget.levels);
        let mut sums = vec![vec![0u16; row_len]; inputs.len()];
        let mut digits = vec![0; levels];
        vectorized(
            #[inline(always)]
            || {
                for (index, rows) in self.key_switch.chunks_exact(levels * row_len).enumerate() {
                    for (sum, &(glwe, coefficient)) in sums.iter_mut().zip(inputs) {
                        // What multiplies this coefficient of the key in that of the product.
                        let mut rest = glwe.0[0].0[(N + coefficient - index) % N]
                            * if index > coefficient { -1.0 } else { 1.0 };
                        for digit in &mut digits {
                            let rounded = (rest * base).round_ties_even();
                            (*digit, rest) = (rounded as i16 as u16, rest * base - rounded);
                        }
                        for (block, sum) in sum.as_chunks_mut::<32>().0.iter_mut().enumerate() {
                            let mut total = *sum;
                            for (row, digit) in rows.chunks_exact(row_len).zip(&digits) {
                                for (total, key) in
                                    total.iter_mut().zip(&row.as_chunks::<32>().0[block])
                                {
                                    *total = total.wrapping_sub(key.wrapping_mul(*digit));
                                }
                            }
                            *sum = total;
                        }
                    }
                }
            },
        );
        let finish = |(mut sum, &(glwe, coefficient)): (Vec<u16>, &(&Glwe, usize))| {
            sum.truncate(n + 1);
            sum[n] = sum[n].wrapping_add(
                (to_u32(glwe.0[1].0[coefficient]).wrapping_add(1 << 15) >> 16) as u16,
            );
            SmallLwe(sum)
        };
        sums.into_iter().zip(inputs).map(finish).collect()
    }

    /// A table in which the `SLOT` coefficients from `SLOT * k` hold the levels of `bit(k)`.
    /// They are centred on 0, so that a half turn, which negates them, inverts the bit.
    fn table(&self, bit: impl Fn(usize) -> bool) -> Glwe {
        let (gadget, mut table) = (self.params.selector, Glwe::zero());
        for (slot, levels) in table.0[1].0.chunks_exact_mut(SLOT).enumerate() {
            for (level, coefficient) in levels.iter_mut().enumerate().take(gadget.levels) {
                *coefficient = to_torus(gadget.weight(level)) * if bit(slot) { 0.5 } else { -0.5 };
            }
        }
        table
    }

    /// The rotation that reads the bit of `input`.
    pub fn modulus_switch(&self, input: &SmallLwe) -> Accumulator {
        const STEP: u16 = ((1 << 16) / (2 * N / SLOT)) as u16;
        // Ties go to even, or hundreds of them would add up to a bias.
        let exponent = |value: u16| {
            usize::from(value.wrapping_add(STEP / 2 - 1 + value / STEP % 2) / STEP) * SLOT
        };
        let (body, mask) = input.0.split_last().expect("a ciphertext has a body");
        // Puts a 0 in the middle of the slots of the first half turn.
        let centred = body.wrapping_add((1 << 14) - STEP / 2);
        Accumulator {
            table: self.table(|_| false).shifted(exponent(centred)),
            exponents: mask.iter().map(|&value| exponent(value)).collect(),
        }
    }

    /// The rotation that makes `ROLL_BITS` bits that nobody knows: a bijection of the top bits of
    /// `<a, z>` modulo 256, for a hashed mask `a`. That is learning with rounding under `z`.
    /// The mask is in whole slots, so no noise can blur the result.
    pub(super) fn roll(&self, mask: &mut blake3::OutputReader) -> Accumulator {
        const { assert!(2 * N / ROLL_SLOT == 256) };
        let mut bytes = vec![0; self.params.small_dimension];
        mask.fill(&mut bytes);
        // Bit 0 is the half turn itself; each other one adds the next bit of the phase to it.
        let table = self.table(|slot| {
            let (phase, bit) = (slot * SLOT / ROLL_SLOT, slot % (ROLL_SLOT / SLOT));
            phase << bit & 0x80 != 0
        });
        Accumulator {
            table,
            exponents: bytes.into_iter().map(|byte| usize::from(byte) * ROLL_SLOT).collect(),
        }
    }

    /// Runs blind rotations together, each part of the key for all of them in turn.
    pub fn blind_rotate(&self, mut accumulators: Vec<Accumulator>) -> Vec<Glwe> {
        let (mut change, count) = (Glwe::zero(), accumulators.len().max(1));
        let parts = self.rotation.chunks(2 * self.params.rotation.levels * Line::PER_ROW);
        for (index, (lines, next)) in parts.clone().zip(parts.skip(1).chain([&[][..]])).enumerate()
        {
            let rows = Rows { gadget: self.params.rotation, lines };
            let mut ahead = next.chunks(next.len().div_ceil(count).max(1));
            for Accumulator { table, exponents } in &mut accumulators {
                for (change, poly) in change.0.iter_mut().zip(table.0.iter()) {
                    change.set_shifted(poly, 2 * N - exponents[index], -1.0, poly, 0.0);
                }
                self.kernel.accumulate(
                    table,
                    &mut change.0[..],
                    rows,
                    ahead.next().unwrap_or_default(),
                );
            }
        }
        accumulators.into_iter().map(|spin| spin.table).collect()
    }

    /// Clears every coefficient but the first. Each step halves the ciphertext and adds an
    /// automorphism of it; the wrap that halving leaves behind cancels in the later steps.
    pub fn trace(&self, mut glwe: Glwe) -> Glwe {
        let mut image = Glwe::zero();
        for (step, lines) in self.trace.chunks(Params::TRACE.levels * Line::PER_ROW).enumerate() {
            for (poly, image) in glwe.0.iter_mut().zip(image.0.iter_mut()) {
                vectorized(
                    #[inline(always)]
                    || poly.0.iter_mut().for_each(|value| *value *= 0.5),
                );
                image.set_substituted(poly, trace_exponent(step));
            }
            let ([_, body], (mask_image, body_image)) = (&mut *glwe.0, image.0.split_at_mut(1));
            vectorized(
                #[inline(always)]
                || {
                    body.0
                        .iter_mut()
                        .zip(&body_image[0].0)
                        .for_each(|(value, image)| *value += image)
                },
            );
            self.kernel.accumulate(
                &mut glwe,
                mask_image,
                Rows { gadget: Params::TRACE, lines },
                &[],
            );
        }
        glwe
    }

    /// One coefficient of `glwe`, inverted if `flip`, in front of zeros. Its noise comes along;
    /// the zeros have only that of the trace, which is under 2^-30 of a CMux's.
    pub fn isolate(&self, glwe: &Glwe, coefficient: usize, flip: bool) -> Glwe {
        let mut shifted = glwe.shifted(coefficient);
        shifted.0[1].0[0] += if flip { 0.5 } else { 0.0 };
        self.trace(shifted)
    }

    /// Multiplies the phase by `-S`, as `-S * (body - mask * S) = mask * S^2 - body * S`.
    pub fn scheme_switch(&self, glwe: &Glwe) -> Glwe {
        let mut product = Glwe(Box::new([glwe.0[1].clone(), Poly::ZERO]));
        self.kernel.accumulate(
            &mut product,
            &mut [glwe.0[0].clone()],
            Rows { gadget: Params::TRACE, lines: &self.square },
            &[],
        );
        product
    }

    /// The selector for bit `bit` of a rotated table.
    pub fn to_ggsw(&self, rotated: &Glwe, bit: usize) -> Ggsw {
        let gadget = self.params.selector;
        let body_row = |level: usize| {
            let mut row = self.trace(rotated.shifted(bit * SLOT + level));
            row.0[1].0[0] += to_torus(gadget.weight(level)) / 2.0;
            row
        };
        let body_rows: Vec<Glwe> = (0..gadget.levels).map(body_row).collect();
        let mut rows: Vec<Glwe> = body_rows.iter().map(|row| self.scheme_switch(row)).collect();
        rows.extend(body_rows);
        Ggsw { rows: Arc::new(self.kernel.transformed(&rows)), inverted: false }
    }

    /// `zero` if the selector is 0; else `one * X^-shift`, with every bit inverted if `flip`.
    pub fn cmux(&self, selector: &Ggsw, zero: &Glwe, one: &Glwe, shift: usize, flip: bool) -> Glwe {
        let mut change = [Poly::ZERO; 2];
        for (part, offset) in [0.0, if flip { 0.5 } else { 0.0 }].into_iter().enumerate() {
            change[part].set_shifted(&one.0[part], shift, -1.0, &zero.0[part], offset);
        }
        let mut chosen = zero.clone();
        if selector.inverted {
            // Start from the other side, and go back.
            for (chosen, change) in chosen.0.iter_mut().zip(&mut change) {
                chosen.0.iter_mut().zip(&mut change.0).for_each(|(chosen, change)| {
                    (*chosen, *change) = (*chosen + *change, -*change)
                });
            }
        }
        self.kernel.accumulate(
            &mut chosen,
            &mut change,
            Rows { gadget: self.params.selector, lines: &selector.rows },
            &[],
        );
        chosen
    }
}
