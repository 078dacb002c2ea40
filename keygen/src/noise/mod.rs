//! Measures the noise of a real joint key at each stage, beside what the model predicts.

#[cfg(test)]
mod against_tfhe;
mod joint_key;
#[cfg(test)]
mod tests;

use fhe_core::cmux::{Glwe, N, NoiseModel, SmallLwe};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use self::joint_key::{HALF, JointKey};
use crate::KeySet;

const KEY_SWITCHES: usize = 1024;
const BOOTSTRAPS: usize = 144;

/// The noise of one stage, as variances on the torus.
#[derive(Clone, Copy, Debug)]
pub struct Measurement {
    /// The stage's name, such as `key switch`.
    pub stage: &'static str,
    /// The mean square of the errors.
    pub measured: f64,
    /// What [`NoiseModel::for_key`] gives for this very key. For CMuxes it is an upper bound,
    /// since it takes every selector to be 1.
    pub predicted: f64,
}

/// The mean square of the distances from the nearest multiple of `2^step`, on the torus.
fn variance(phases: impl IntoIterator<Item = u64>, step: u32) -> f64 {
    let error = |phase: u64| ((phase << (64 - step)) as i64 >> (64 - step)) as f64 / 2f64.powi(64);
    let squares: Vec<f64> = phases.into_iter().map(|phase| error(phase).powi(2)).collect();
    squares.iter().sum::<f64>() / squares.len() as f64
}

/// Runs every stage on random inputs and decrypts the results. It takes about as long as 200
/// bootstraps. It adds up the shares, so it is for local keys, whose owner has them all anyway.
pub fn measure_noise(keys: &KeySet) -> Vec<Measurement> {
    let joint = JointKey::new(keys);
    let (key, params, phase) = (&joint.eval, joint.params, |glwe: &Glwe| joint.phase(glwe));
    let model = NoiseModel::for_key(
        params,
        joint.ring.iter().map(|&coefficient| f64::from(coefficient).powi(2)).sum(),
        joint.small.iter().filter(|&&bit| bit).count() as f64,
    );
    let mut all = Vec::new();
    let mut note =
        |stage, measured, predicted| all.push(Measurement { stage, measured, predicted });

    let gadget = params.rotation();
    let rows =
        (0..params.rotation_rows()).step_by(97).flat_map(|row| phase(&joint.rotation_row(row)));
    note("rotation key", variance(rows, gadget.weight(gadget.levels - 1).ilog2()), model.ring_row);
    let gadget = params.key_switch();
    let rows = (0..N * gadget.levels).map(|row| {
        let words = joint.key_switch_row(row).into_iter().map(|word| u64::from(word) << 32);
        let coefficient = joint.ring[row / gadget.levels] as u64;
        joint
            .small_phase(words)
            .wrapping_sub(gadget.weight(row % gadget.levels).wrapping_mul(coefficient))
    });
    note("key switch key", variance(rows, 64), params.players() as f64 * params.small_variance());

    let (bits, input) = joint.random_bits(&mut ChaCha8Rng::seed_from_u64(0));
    let lwes = key.key_switch(&Vec::from_iter((0..KEY_SWITCHES).map(|index| (&input, index))));
    let small_phase = |SmallLwe(words): &SmallLwe, map: fn(u16) -> u16| {
        joint.small_phase(words.iter().map(|&word| u64::from(map(word)) << 48))
    };
    let errors = lwes.iter().zip(bits).map(|(lwe, bit)| small_phase(lwe, |word| word) ^ bit);
    note("key switch", variance(errors, 64), model.key_switch);
    // What rounding to 1024 slots, ties to even, takes from a word.
    let dropped = |word: u16| word.wrapping_sub(word.wrapping_add(31 + word / 64 % 2) & !63);
    let errors = lwes.iter().map(|lwe| small_phase(lwe, dropped));
    note("modulus switch", variance(errors, 64), model.modulus_switch);

    // A test polynomial holds multiples of half the selector's weights.
    let half_weight = |level| params.selector().weight(level).ilog2() - 1;
    let accumulators = lwes[..BOOTSTRAPS].iter().map(|lwe| key.modulus_switch(lwe));
    let rotated = key.blind_rotate(accumulators.collect());
    let finest = half_weight(params.selector().levels - 1);
    note("rotation", variance(rotated.iter().flat_map(phase), finest), model.rotation);
    let glevs: Vec<_> = rotated.iter().map(|glwe| key.to_glev(glwe, 0)).collect();
    let errors = glevs.iter().flat_map(|glev| phase(&glev[0]).into_iter().skip(1));
    note("trace", variance(errors, 64), model.trace);
    // From here on the noise hangs on one error for each row, so the samples are few.
    let errors = glevs.iter().flatten().flat_map(|row| phase(&key.scheme_switch(row)));
    note("scheme switch", variance(errors, finest + 1), model.scheme_switch);

    let errors = (0..16).flat_map(|index| {
        let flip = index % 2 == 1;
        let mut phases = phase(&key.isolate(&input, index, flip));
        phases[0] ^= bits[index] ^ (HALF * u64::from(flip));
        phases
    });
    note("isolation", variance(errors, 64), model.trace);

    let zero = Glwe::from_integers([&[0; N]; 2]);
    let selectors: Vec<_> = glevs.iter().map(|glev| key.glev_to_ggsw(glev)).collect();
    let errors = selectors.iter().zip(bits).flat_map(|(selector, bit)| {
        let phases = phase(&key.cmux(selector, &zero, &input, 0, false));
        phases.into_iter().zip(bits).map(move |(phase, message)| phase ^ (message & bit))
    });
    note("cmux", variance(errors, 64), model.cmux);

    // As deep as a circuit may go, over about as few selectors as it may.
    let errors = selectors.chunks(12).flat_map(|few| {
        let chain = few.iter().cycle().take(NoiseModel::MAX_CMUXES as usize);
        phase(&chain.fold(input.clone(), |glwe, bit| key.cmux(bit, &glwe, &glwe, 37, false)))
    });
    note("deepest circuit", variance(errors, 63), f64::from(NoiseModel::MAX_CMUXES) * model.cmux);
    all
}
