//! Checks our arithmetic against tfhe's `core_crypto`, under real joint keys.

use std::sync::LazyLock;

use fhe_core::cmux::{Gadget, Glwe, N};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tfhe::core_crypto::prelude::*;

use super::joint_key::{HALF, JointKey};
use crate::KeySet;

const DEGREE: PolynomialSize = PolynomialSize(N);
const NATIVE: CiphertextModulus<u64> = CiphertextModulus::new_native();

/// Runs `check` for two and for three players, whose selectors have different gadgets.
fn for_each_key(check: impl Fn(&JointKey, &mut ChaCha8Rng)) {
    static KEYS: LazyLock<[KeySet; 2]> = LazyLock::new(|| [2, 3].map(super::tests::keys));
    for keys in &*KEYS {
        check(&JointKey::new(keys), &mut ChaCha8Rng::seed_from_u64(1));
    }
}

fn ring_key(joint: &JointKey) -> GlweSecretKeyOwned<u64> {
    GlweSecretKey::from_container(joint.ring.map(|coefficient| coefficient as u64).to_vec(), DEGREE)
}

fn their_glwe(glwe: &Glwe) -> GlweCiphertextOwned<u64> {
    GlweCiphertext::from_container(glwe.to_integers().concat(), DEGREE, NATIVE)
}

/// tfhe keeps the finest level first, and in each level the row for the mask first.
fn their_ggsw(gadget: Gadget, for_mask: &[Glwe], for_body: &[Glwe]) -> GgswCiphertextOwned<u64> {
    let rows = for_mask.iter().zip(for_body).rev().flat_map(|(mask, body)| [mask, body]);
    let words = rows.flat_map(|row| row.to_integers().concat()).collect();
    let base_log = DecompositionBaseLog(gadget.base_log as usize);
    GgswCiphertext::from_container(words, GlweSize(2), DEGREE, base_log, NATIVE)
}

/// Circuit bootstraps the first coefficients of `input`, as far as their GLevs.
fn glevs(joint: &JointKey, input: &Glwe) -> Vec<Vec<Glwe>> {
    let lwes = joint.eval.key_switch(&Vec::from_iter((0..8).map(|index| (input, index))));
    let accumulators = lwes.iter().map(|lwe| joint.eval.modulus_switch(lwe)).collect();
    joint.eval.blind_rotate(accumulators).iter().map(|glwe| joint.eval.to_glev(glwe, 0)).collect()
}

fn their_selector(joint: &JointKey, glev: &[Glwe]) -> GgswCiphertextOwned<u64> {
    let for_mask: Vec<_> = glev.iter().map(|row| joint.eval.scheme_switch(row)).collect();
    their_ggsw(joint.params.selector(), &for_mask, glev)
}

/// A polynomial with random digits below `2^(bits - 1)` in size. The two libraries break ties
/// differently, and it has none, so they cut it into the same digits.
fn without_ties(gadget: Gadget, bits: u32, rng: &mut ChaCha8Rng) -> [u64; N] {
    let most = (1i64 << (bits - 1)) - 1;
    std::array::from_fn(|_| {
        let term = |level| gadget.weight(level).wrapping_mul(rng.random_range(-most..=most) as u64);
        (0..gadget.levels).map(term).fold(0, u64::wrapping_add)
    })
}

fn round_to_bit(phase: u64) -> u64 {
    phase.wrapping_add(HALF / 2) & HALF
}

#[test]
fn tfhe_decrypts_the_rotation_key_to_one_hot_blocks() {
    for_each_key(|joint, _| {
        let (gadget, secret) = (joint.params.rotation(), ring_key(joint));
        let decrypt = |index: usize| {
            let row = |row| joint.rotation_row(2 * gadget.levels * index + row);
            let rows: Vec<_> = (0..2 * gadget.levels).map(row).collect();
            let (for_mask, for_body) = rows.split_at(gadget.levels);
            decrypt_constant_ggsw_ciphertext(&secret, &their_ggsw(gadget, for_mask, for_body)).0
        };
        assert!((0..30).all(|index| decrypt(index) == u64::from(joint.small[index])));
        let weight = |block: &[bool]| block.iter().filter(|&&bit| bit).count();
        let weights: Vec<_> = joint.small.chunks(joint.params.block_len()).map(weight).collect();
        assert_eq!([weights.iter().min(), weights.iter().max()], [Some(&0), Some(&1)]);
    });
}

#[test]
fn tfhe_decrypts_our_ggsw_and_glwe_ciphertexts() {
    for_each_key(|joint, rng| {
        let ((bits, input), (others, other)) = (joint.random_bits(rng), joint.random_bits(rng));
        for (glev, bit) in glevs(joint, &input).iter().zip(bits) {
            let theirs = their_selector(joint, glev);
            assert_eq!(decrypt_constant_ggsw_ciphertext(&ring_key(joint), &theirs).0, bit / HALF);

            let chosen = joint.eval.cmux(&joint.eval.glev_to_ggsw(glev), &input, &other, 5, true);
            let mut phases = PlaintextList::new(0, PlaintextCount(N));
            decrypt_glwe_ciphertext(&ring_key(joint), &their_glwe(&chosen), &mut phases);
            let expected =
                |index| if bit == 0 { bits[index] } else { others[(index + 5) % N] ^ HALF };
            assert!(phases.into_container().into_iter().map(round_to_bit).eq((0..N).map(expected)));
        }
    });
}

#[test]
fn the_external_product_of_tfhe_gives_our_ciphertext() {
    for_each_key(|joint, rng| {
        let (gadget, zero) = (joint.params.selector(), Glwe::from_integers([&[0; N]; 2]));
        for glev in glevs(joint, &joint.random_bits(rng).1) {
            let parts = [gadget, joint.params.selector_body()]
                .map(|levels| without_ties(levels, gadget.base_log, rng));
            let factor = Glwe::from_integers(parts.each_ref());
            let ours = joint.eval.cmux(&joint.eval.glev_to_ggsw(&glev), &zero, &factor, 0, false);

            let (ggsw, mut theirs) = (their_selector(joint, &glev), their_glwe(&zero));
            let (base_log, levels) =
                (ggsw.decomposition_base_log(), ggsw.decomposition_level_count());
            let mut fourier = FourierGgswCiphertext::new(GlweSize(2), DEGREE, base_log, levels);
            convert_standard_ggsw_ciphertext_to_fourier(&ggsw, &mut fourier);
            add_external_product_assign(&mut theirs, &fourier, &their_glwe(&factor));
            // Only the rounding of the two transforms differs, by less than 2^-36.
            for (ours, theirs) in ours.to_integers().as_flattened().iter().zip(theirs.as_ref()) {
                assert!((ours.wrapping_sub(*theirs) as i64).unsigned_abs() < 1 << 28);
            }
        }
    });
}

#[test]
fn the_key_switch_of_tfhe_gives_our_ciphertext() {
    for_each_key(|joint, rng| {
        let (gadget, size) = (joint.params.key_switch(), LweSize(joint.small.len() + 1));
        // Here too the finest level comes first. We compute with the rows' top 16 bits.
        let rows = (0..N).flat_map(|at| (at * gadget.levels..(at + 1) * gadget.levels).rev());
        let words = rows.flat_map(|row| joint.key_switch_row(row));
        let key = LweKeyswitchKey::from_container(
            Vec::from_iter(words.map(|word| u64::from(word.wrapping_add(1 << 15) >> 16) << 48)),
            DecompositionBaseLog(gadget.base_log as usize),
            DecompositionLevelCount(gadget.levels),
            size,
            NATIVE,
        );
        let both = |glwe: &Glwe, index: usize| {
            let mut sample = LweCiphertext::new(0, LweSize(N + 1), NATIVE);
            let mut theirs = LweCiphertext::new(0, size, NATIVE);
            extract_lwe_sample_from_glwe_ciphertext(
                &their_glwe(glwe),
                &mut sample,
                MonomialDegree(index),
            );
            keyswitch_lwe_ciphertext(&key, &sample, &mut theirs);
            let ours = joint.eval.key_switch(&[(glwe, index)]).remove(0).0;
            let ours = ours.into_iter().map(|word| u64::from(word) << 48).collect();
            [LweCiphertext::from_container(ours, NATIVE), theirs]
        };
        let secret = Vec::from_iter(joint.small.iter().map(|&bit| u64::from(bit)));
        let secret = LweSecretKey::from_container(secret);
        let parts = [(); 2].map(|()| without_ties(gadget, gadget.base_log, rng));
        let (bits, input) = joint.random_bits(rng);
        for index in [0, 1, 700, N - 1] {
            let [ours, theirs] = both(&Glwe::from_integers(parts.each_ref()), index);
            assert_eq!(ours, theirs);
            let decrypt = |lwe| round_to_bit(decrypt_lwe_ciphertext(&secret, &lwe).0);
            assert_eq!(both(&input, index).map(decrypt), [bits[index]; 2]);
        }
    });
}
