//! Holds the noise of real joint keys against the model. Only here are shares ever added up.

use std::sync::Arc;

use fhe_core::cmux::{EvalKey, Family, Glwe, N, NoiseModel, Params, SmallLwe, SmallPoly};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::product::own_bits;
use crate::{Circle, Seed};

/// The mean square of the distances from the nearest multiple of `2^step`, on the torus.
fn variance(phases: impl IntoIterator<Item = u64>, step: u32) -> f64 {
    let errors: Vec<f64> = phases
        .into_iter()
        .map(|phase| ((phase << (64 - step)) as i64 >> (64 - step)) as f64 / 2f64.powi(64))
        .collect();
    errors.iter().map(|error| error * error).sum::<f64>() / errors.len() as f64
}

fn check_noise(players: usize) {
    let seeds: Vec<Seed> =
        (0..players).map(|seat| Seed([(16 * players + seat) as u8; 32])).collect();
    let (params, mut rng) = (Params::for_players(players).unwrap(), ChaCha8Rng::seed_from_u64(0));
    let n = params.small_dimension();
    let z = seeds.iter().fold(vec![false; n], |z, seed| {
        z.iter().zip(&*own_bits(params, seed)).map(|(a, b)| a ^ b).collect()
    });
    let (circle, public) = Circle::ceremony(seeds, &(Arc::new(|_, _| {}) as _)).unwrap();
    let negated: [i8; N] = std::array::from_fn(|index| {
        -circle.parties.iter().map(|party| party.share().0[index] as i8).sum::<i8>()
    });
    let (secret, key) = (SmallPoly::new(&negated), EvalKey::new(&public).unwrap());
    let ring_weight = negated.iter().map(|&coefficient| f64::from(coefficient).powi(2)).sum();
    let model =
        NoiseModel::for_key(params, ring_weight, z.iter().filter(|&&bit| bit).count() as f64);
    let phase = |glwe: &Glwe| {
        let [mask, mut body] = glwe.to_integers();
        secret.add_product(&mut body, &mask);
        body
    };
    let hold = |stage: &str, measured: f64, predicted: f64, least: f64, most: f64| {
        let ratio = measured / predicted;
        println!("{players} players, {stage}: {ratio:.3}");
        assert!(
            (least..most).contains(&ratio),
            "{players} players, {stage}: {ratio} times the model"
        );
    };

    // Security needs at least this much noise, and the model at most. Messages lie above 2^34.
    let fresh = public.rotation.as_chunks::<N>().0.iter().enumerate().step_by(97).flat_map(
        |(row, body)| {
            let mut mask = [0; N];
            Family::Rotation.fill_mask(&public.seed, row, &mut mask);
            phase(&Glwe::from_integers([&mask, body]))
        },
    );
    hold("rotation rows", variance(fresh, 34), players as f64 * params.ring_variance(), 0.97, 1.03);
    let small_rows = public.key_switch.iter().enumerate().map(|(row, &body)| {
        let mut mask = vec![0u32; n];
        Family::KeySwitch.fill_mask(&public.seed, row, &mut mask);
        let gadget = params.key_switch();
        let message =
            gadget.weight(row % gadget.levels).wrapping_mul(negated[row / gadget.levels] as u64);
        (u64::from(
            mask.iter().zip(&z).fold(body, |phase, (a, &z)| phase.wrapping_sub(a * u32::from(z))),
        ) << 32)
            .wrapping_add(message)
    });
    hold(
        "key switch rows",
        variance(small_rows, 64),
        players as f64 * params.small_variance(),
        0.95,
        1.05,
    );

    // A ciphertext of random bits, with a uniform mask and no noise.
    let mask: [u64; N] = std::array::from_fn(|_| rng.random());
    let bits: [u64; N] = std::array::from_fn(|_| u64::from(rng.random::<bool>()) << 63);
    let mut body = bits;
    secret.add_product(&mut body, &mask.map(u64::wrapping_neg));
    let input = Glwe::from_integers([&mask, &body]);
    let small = key.key_switch(&(0..768).map(|index| (&input, index)).collect::<Vec<_>>());
    let small_phase =
        |SmallLwe(words): &SmallLwe, round: &dyn Fn(u16) -> u16| {
            u64::from(words.iter().zip(&z).fold(round(words[n]), |phase, (&a, &z)| {
                phase.wrapping_sub(round(a) * u16::from(z))
            })) << 48
        };
    let exact = || small.iter().map(|lwe| small_phase(lwe, &|word| word));
    hold(
        "key switch",
        variance(exact().zip(bits).map(|(phase, bit)| phase ^ bit), 64),
        model.key_switch,
        0.8,
        1.15,
    );
    let rounded = small
        .iter()
        .map(|lwe| small_phase(lwe, &|word| word.wrapping_add(31 + word / 64 % 2) & !63));
    hold(
        "rounding",
        variance(rounded.zip(exact()).map(|(a, b)| a.wrapping_sub(b)), 64),
        model.rounding,
        0.8,
        1.2,
    );

    // No level of a table is below this.
    let finest = params.selector().weight(params.selector().levels - 1).ilog2() - 1;
    let rotated =
        key.blind_rotate(small[..144].iter().map(|lwe| key.modulus_switch(lwe)).collect());
    hold(
        "rotation",
        variance(rotated.iter().flat_map(phase), finest.min(50)),
        model.rotation,
        0.9,
        1.03,
    );
    let traced: Vec<Glwe> = rotated.iter().map(|table| key.trace(table.clone())).collect();
    hold(
        "trace",
        variance(traced.iter().flat_map(|row| phase(row).into_iter().skip(1)), 64),
        model.trace,
        0.6,
        1.1,
    );
    // From here on the noise hangs on one error for each row, so the samples are few.
    let switched = traced.iter().flat_map(|row| phase(&key.scheme_switch(row)));
    hold(
        "scheme switch",
        variance(switched, params.selector().weight(0).ilog2() - 1),
        model.scheme_switch,
        0.6,
        1.4,
    );

    let isolated = |index: usize| phase(&key.isolate(&input, index, index % 2 == 1));
    let errors = (0..16).flat_map(|index| {
        let mut phases = isolated(index);
        phases[0] ^= bits[index] ^ (index as u64) << 63;
        phases
    });
    hold("isolating", variance(errors, 64), model.trace, 0.6, 1.1);
    assert!(model.trace < model.cmux / 2f64.powi(30));

    let zero = Glwe::from_integers([&[0; N]; 2]);
    let selectors: Vec<_> = rotated.iter().map(|table| key.to_ggsw(table, 0)).collect();
    let chosen = selectors.iter().zip(bits).flat_map(|(selector, bit)| {
        let phases = phase(&key.cmux(selector, &zero, &input, 0, false));
        phases.into_iter().zip(bits).map(move |(phase, message)| phase ^ (message & bit))
    });
    hold("cmux", variance(chosen, 64), model.cmux, 0.5, 1.2);

    // As deep as a circuit may go, over as few selectors as it may.
    let deep = selectors.chunks(12).flat_map(|few| {
        let chain = few.iter().cycle().take(NoiseModel::MAX_CMUXES as usize);
        phase(
            &chain
                .fold(input.clone(), |glwe, selector| key.cmux(selector, &glwe, &glwe, 37, false)),
        )
    });
    hold(
        "deepest circuit",
        variance(deep, 63),
        f64::from(NoiseModel::MAX_CMUXES) * model.cmux,
        0.5,
        1.2,
    );
}

#[test]
fn noise_follows_the_model_for_one_player() {
    check_noise(1);
}

#[test]
fn noise_follows_the_model_for_two_players() {
    check_noise(2);
}

#[test]
fn noise_follows_the_model_for_three_players() {
    check_noise(3);
}

#[test]
fn noise_follows_the_model_for_four_players() {
    check_noise(4);
}

#[test]
fn noise_follows_the_model_for_eight_players() {
    check_noise(8);
}
