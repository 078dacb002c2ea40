//! Circuit bootstrapping: from an LWE ciphertext of a bit to a GGSW ciphertext of it.
//!
//! A bit has phase 0 or 1/2. After the key switch come four stages:
//!
//! | Stage | Gives | Deviation of its noise, for four players |
//! |---|---|---|
//! | Modulus switch | an accumulator, and the powers to rotate it by | adds 2^-8 to the input's |
//! | Blind rotation | one GLWE with every level of the gadget in it | 2^-21.5 in each coefficient |
//! | Trace | a GLev: one GLWE for each level | that in one coefficient, 2^-30 in the others |
//! | Scheme switch | the other half of the GGSW | 2^-21.5 in each coefficient |
//!
//! The result is right if the input's noise, with the modulus switch's, is below 1/4. Its own
//! noise does not depend on the input's. [`NoiseModel`](super::NoiseModel) has the formulas.

use super::ggsw::Ggsw;
use super::key::{EvalKey, trace_exponent};
use super::key_switch::SmallLwe;
use super::params::Params;
use super::ring::{BATCH, BLOCK, Gadget, Glev, Glwe, Line, N, Poly, to_torus};

/// The coefficients of a test polynomial that hold the levels of one bit. Accumulators are rotated
/// by whole slots, so each level stays in its place within a slot.
pub(super) const SLOT: usize = Gadget::MAX_LEVELS;
/// How many secret bits one roll gives.
pub(super) const ROLL_BITS: usize = 3;
/// The slots of a roll's test polynomial that one value of the phase takes.
const ROLL_SLOTS: usize = ROLL_BITS.next_power_of_two();

/// The input of a blind rotation, which multiplies `glwe` by `X^(SLOT * <powers, z>)`.
#[derive(Clone)]
pub struct Accumulator {
    glwe: Glwe,
    powers: Vec<u16>,
}

impl EvalKey {
    /// The most inputs that gain from sharing one pass over the key.
    pub const BATCH: usize = BATCH;

    /// A trivial GLWE whose slot `k` holds the levels of `bit(k)`. They are centred on 0, so that
    /// a half turn, which negates them, inverts the bit.
    fn test_polynomial(&self, bit: impl Fn(usize) -> bool) -> Glwe {
        let (gadget, mut glwe) = (self.params.selector, Glwe::zero());
        for (slot, levels) in glwe.0[1].0.chunks_exact_mut(SLOT).enumerate() {
            for (level, coefficient) in levels.iter_mut().enumerate().take(gadget.levels) {
                *coefficient = to_torus(gadget.weight(level)) * if bit(slot) { 0.5 } else { -0.5 };
            }
        }
        glwe
    }

    /// Rounds `input` to the `2N / SLOT` slots of a turn, and sets up the rotation by its phase.
    pub fn modulus_switch(&self, input: &SmallLwe) -> Accumulator {
        const STEP: u16 = ((1 << 16) / (2 * N / SLOT)) as u16;
        // Ties go to even, or hundreds of them would add up to a bias.
        let slots = |value: u16| value.wrapping_add(STEP / 2 - 1 + value / STEP % 2) / STEP;
        let (body, mask) = input.0.split_last().expect("a ciphertext has a body");
        // Puts a phase of 0 in the middle of the slots of the first half turn.
        let centred = body.wrapping_add((1 << 14) - STEP / 2);
        Accumulator {
            glwe: self.test_polynomial(|_| false).shifted(usize::from(slots(centred)) * SLOT),
            powers: mask.iter().copied().map(slots).collect(),
        }
    }

    /// Sets up the rotation that makes `ROLL_BITS` bits that nobody knows: a bijection of the top
    /// bits of `-<a, z>` modulo 256, for a hashed mask `a`. That is learning with rounding under
    /// `z`. The bits are uniform unless `z` is 0. The mask is in whole slots, so there is no noise.
    pub(super) fn roll(&self, mask: &mut blake3::OutputReader) -> Accumulator {
        const { assert!(2 * N / SLOT / ROLL_SLOTS == 256) };
        let mut bytes = vec![0; self.params.small_dimension];
        mask.fill(&mut bytes);
        // Bit 0 is the half turn itself; each other one adds the next bit of the phase to it.
        let glwe = self.test_polynomial(|slot| {
            let (phase, bit) = (slot / ROLL_SLOTS, slot % ROLL_SLOTS);
            phase << bit & 0x80 != 0
        });
        let powers = bytes.into_iter().map(|byte| u16::from(byte) * ROLL_SLOTS as u16).collect();
        Accumulator { glwe, powers }
    }

    /// Runs blind rotations together, each part of the key for all of them in turn.
    pub fn blind_rotate(&self, accumulators: Vec<Accumulator>) -> Vec<Glwe> {
        let (mut glwes, powers): (Vec<_>, Vec<_>) =
            accumulators.into_iter().map(|input| (input.glwe, input.powers)).unzip();
        for (glwes, powers) in glwes.chunks_mut(BATCH).zip(powers.chunks(BATCH)) {
            match self.params.block_len {
                1 => self.rotate_by_bits(glwes, powers),
                _ => self.rotate_by_blocks(glwes, powers),
            }
        }
        glwes
    }

    fn rotate_by_blocks(&self, glwes: &mut [Glwe], powers: &[Vec<u16>]) {
        const { assert!(SLOT == 4, "the kernel rotates by powers of X^4") };
        let (gadget, mut block_powers) = (self.params.rotation, [[0; BLOCK]; BATCH]);
        let blocks = self.rotation.chunks(BLOCK * 2 * gadget.levels * Line::PER_ROW);
        for (block, ggsws) in blocks.enumerate() {
            for (block_powers, powers) in block_powers.iter_mut().zip(powers) {
                *block_powers = powers.as_chunks().0[block];
            }
            self.kernel.rotate_block(glwes, &block_powers, gadget, ggsws);
        }
    }

    /// A CMux for each bit of a binary key. Taking the difference before the external product,
    /// as a block cannot, halves the noise, and the sets of binary keys count on that.
    fn rotate_by_bits(&self, glwes: &mut [Glwe], powers: &[Vec<u16>]) {
        let (gadget, mut difference) = (self.params.rotation, [Poly::ZERO; 2]);
        for (bit, ggsw) in self.rotation.chunks(2 * gadget.levels * Line::PER_ROW).enumerate() {
            let (for_mask, for_body) = ggsw.split_at(ggsw.len() / 2);
            let [for_mask, for_body] = [for_mask, for_body].map(|lines| Glev { gadget, lines });
            for (glwe, powers) in glwes.iter_mut().zip(powers) {
                let shift = 2 * N - SLOT * usize::from(powers[bit]);
                for (difference, poly) in difference.iter_mut().zip(glwe.0.iter()) {
                    difference.set_shifted(poly, shift, -1.0, poly, 0.0);
                }
                let [mask, body] = &difference;
                self.kernel.add_products(glwe, &[(mask, for_mask), (body, for_body)]);
            }
        }
    }

    /// The homomorphic trace, divided by `N`: it clears every coefficient of each ciphertext but
    /// the first, which keeps its noise. Each step halves the ciphertext and adds an automorphism
    /// of it, switched back to `S`. The wrap that halving leaves behind cancels in the later steps.
    pub fn trace(&self, glwes: &mut [Glwe]) {
        let [mask_image, body_image] = &mut [Poly::ZERO; 2];
        for (step, lines) in self.trace.chunks(Params::TRACE.levels * Line::PER_ROW).enumerate() {
            for glwe in glwes.iter_mut() {
                let [mask, body] = &mut *glwe.0;
                body.halve_and_substitute(trace_exponent(step), body_image);
                body.add(body_image);
                mask.halve_and_substitute(trace_exponent(step), mask_image);
                let key = Glev { gadget: Params::TRACE, lines };
                self.kernel.add_products(glwe, &[(mask_image, key)]);
            }
        }
    }

    /// One coefficient of `glwe`, inverted if `flip`, in front of zeros. Its noise comes along;
    /// the zeros have only that of the trace, whose variance is under 2^-30 of a CMux's.
    pub fn isolate(&self, glwe: &Glwe, coefficient: usize, flip: bool) -> Glwe {
        let mut shifted = glwe.shifted(coefficient);
        shifted.0[1].0[0] += if flip { 0.5 } else { 0.0 };
        self.trace(std::slice::from_mut(&mut shifted));
        shifted
    }

    /// The GLev of the bit in slot `bit` of a rotated accumulator, with the selector's gadget.
    pub fn to_glev(&self, rotated: &Glwe, bit: usize) -> Vec<Glwe> {
        let gadget = self.params.selector;
        let mut rows: Vec<_> =
            (0..gadget.levels).map(|level| rotated.shifted(bit * SLOT + level)).collect();
        self.trace(&mut rows);
        // The test polynomial was centred on 0.
        for (level, row) in rows.iter_mut().enumerate() {
            row.0[1].0[0] += to_torus(gadget.weight(level)) / 2.0;
        }
        rows
    }

    /// Multiplies the phase by `-S`, as `-S * (body - mask * S) = mask * S^2 - body * S`.
    pub fn scheme_switch(&self, glwe: &Glwe) -> Glwe {
        let ([mask, body], mut product) = (&*glwe.0, Glwe::zero());
        product.0[0].clone_from(body);
        let square = Glev { gadget: Params::TRACE, lines: &self.square };
        self.kernel.add_products(&mut product, &[(mask, square)]);
        product
    }

    /// The GGSW of the bit in slot `bit` of a rotated accumulator: traces, then scheme switches.
    pub fn to_ggsw(&self, rotated: &Glwe, bit: usize) -> Ggsw {
        self.glev_to_ggsw(&self.to_glev(rotated, bit))
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::super::key::PublicKey;
    use super::*;

    /// A rotation key for a random `z` under the ring key 0, so that a phase is just a body.
    fn transparent_key(params: Params, rng: &mut ChaCha8Rng) -> (EvalKey, Vec<bool>) {
        let block = |_| {
            let value = rng.random_range(0..=params.block_len);
            (1..=params.block_len).map(move |j| j == value)
        };
        let z: Vec<bool> = (0..params.small_dimension / params.block_len).flat_map(block).collect();
        let (gadget, mut public) = (params.rotation, PublicKey::arbitrary(params, [0; 32]));
        public.rotation.fill(0);
        for (ggsw, &bit) in public.rotation.chunks_mut(2 * gadget.levels * N).zip(&z) {
            for level in 0..gadget.levels {
                ggsw[(gadget.levels + level) * N] = gadget.weight(level) * u64::from(bit);
            }
        }
        (EvalKey::new(&public).unwrap(), z)
    }

    #[test]
    fn keys_of_both_kinds_read_bits_and_roll_the_top_of_the_phase() {
        let rng = &mut ChaCha8Rng::seed_from_u64(1);
        for params in Params::known(1) {
            let (key, z) = transparent_key(params, rng);
            assert_eq!(key.params(), params);
            let dot = |mask: &[u16]| {
                mask.iter().zip(&z).fold(0u16, |sum, (a, &z)| sum.wrapping_add(a * u16::from(z)))
            };
            let bit = |glwe: &Glwe, slot: usize| glwe.0[1].0[slot * SLOT] > 0.0;

            // Errors of 7/32 either way, of a margin of 8/32.
            let phases = [0x3800, 0xc800, 0x4800, 0xb800];
            let inputs = phases.map(|phase: u16| {
                let mut words: Vec<u16> = rng.random_iter().take(z.len()).collect();
                words.push(dot(&words).wrapping_add(phase));
                key.modulus_switch(&SmallLwe(words))
            });
            let read = key.blind_rotate(inputs.into());
            assert!(read.iter().map(|glwe| bit(glwe, 0)).eq([false, false, true, true]));

            // More than one batch.
            let masks =
                || (0..=BATCH as u8).map(|i| blake3::Hasher::new().update(&[i]).finalize_xof());
            let rolled = key.blind_rotate(masks().map(|mut mask| key.roll(&mut mask)).collect());
            for (glwe, mut mask) in rolled.iter().zip(masks()) {
                let mut bytes = vec![0; z.len()];
                mask.fill(&mut bytes);
                let phase = dot(&Vec::from_iter(bytes.into_iter().map(u16::from))).wrapping_neg();
                let [top, second, third] = [7, 6, 5].map(|place| phase >> place & 1 == 1);
                assert_eq!([0, 1, 2].map(|slot| bit(glwe, slot)), [top, top ^ second, top ^ third]);
            }
        }
    }
}
