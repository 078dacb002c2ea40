//! What honest players send, and the key that it makes.

use std::fmt::Write;

use fhe_core::cmux::{Family, N, Params, PublicKey, SmallPoly, trace_exponent};
use rand::RngExt;

use super::{Run, seeds};
use crate::ceremony::ring_key::RingShare;
use crate::ceremony::small_key;
use crate::{Activity, Post, SeatSet};

/// Asserts that `errors`, in multiples of 2^-64, have this variance on the torus, within 5%.
/// Security needs at least that much noise, and a wrong message would add far more.
fn assert_variance(what: &str, errors: impl Iterator<Item = u64>, variance: f64) {
    let squares: Vec<f64> =
        errors.map(|error| (error as i64 as f64 / 2f64.powi(64)).powi(2)).collect();
    let ratio = squares.iter().sum::<f64>() / squares.len() as f64 / variance;
    assert!((0.95..1.05).contains(&ratio), "{what}: {ratio} times the variance");
}

/// Decrypts the rows of `key`, and holds them against their messages and their noise.
fn check_rows(key: &PublicKey, ring_key: [i8; N], z: &[bool]) {
    let params = key.params().unwrap();
    let (players, times_key) = (params.players() as f64, SmallPoly::new(&ring_key));
    let words = ring_key.map(|coefficient| coefficient as u64);
    let error = |mask: &[u64; N], bodies: &[u64], row: usize, message: [u64; N], weight: u64| {
        let mut expected = message.map(|word| word.wrapping_mul(weight));
        times_key.add_product(&mut expected, mask);
        let body = bodies.as_chunks::<N>().0[row];
        body.into_iter().zip(expected).map(|(body, expected)| body.wrapping_sub(expected))
    };
    let mask = |family: Family, row| {
        let mut mask = [0; N];
        family.fill_mask(&key.seed, row, &mut mask);
        mask
    };
    let (fresh, rounding) = (players * params.ring_variance(), players * 2f64.powi(-96) / 12.0);

    let gadget = params.rotation();
    let rotation = (0..params.rotation_rows()).flat_map(|row| {
        let (bit, half) = (z[row / gadget.levels / 2], row / gadget.levels % 2);
        let message = [words.map(u64::wrapping_neg), std::array::from_fn(|at| (at == 0).into())];
        let weight = gadget.weight(row % gadget.levels) * u64::from(bit);
        error(&mask(Family::Rotation, row), &key.rotation, row, message[half], weight)
    });
    assert_variance("rotation", rotation, fresh + rounding);

    let gadget = Params::TRACE;
    let trace = (0..key.trace.len() / N).flat_map(|row| {
        let mut message = [0; N];
        for (index, word) in words.into_iter().enumerate() {
            let power = index * trace_exponent(row / gadget.levels);
            message[power % N] = if power & N == 0 { word.wrapping_neg() } else { word };
        }
        error(
            &mask(Family::Trace, row),
            &key.trace,
            row,
            message,
            gadget.weight(row % gadget.levels),
        )
    });
    assert_variance("trace", trace, fresh + rounding);

    let mut square = [0; N];
    times_key.add_product(&mut square, &words);
    let masks = key.square[0].as_chunks().0.iter().enumerate();
    let errors =
        masks.flat_map(|(row, mask)| error(mask, &key.square[1], row, square, gadget.weight(row)));
    let weight = (N * params.key_parts()) as f64 / 4.0;
    assert_variance("square", errors, fresh * (2.0 * weight + 1.0));

    let gadget = params.key_switch();
    let key_switch = key.key_switch.iter().enumerate().map(|(row, &body)| {
        let mut mask = vec![0u32; z.len()];
        Family::KeySwitch.fill_mask(&key.seed, row, &mut mask);
        let phase =
            mask.iter().zip(z).fold(body, |phase, (a, &z)| phase.wrapping_sub(a * u32::from(z)));
        let message = gadget.weight(row % gadget.levels).wrapping_mul(words[row / gadget.levels]);
        (u64::from(phase) << 32).wrapping_sub(message)
    });
    assert_variance("key switch", key_switch, players * params.small_variance());
}

fn check_key(members: SeatSet) {
    let mut run = Run::new(members);
    while run.round().is_some() {
        run.step();
    }
    let shares = || run.parties.iter().map(|party| &party.share().0);
    let ring_key = std::array::from_fn(|index| shares().map(|share| share[index] as i8).sum());
    let z = small_key(members, &seeds(members.len())).unwrap();
    assert!(z.chunks(3).all(|block| block.iter().filter(|&&bit| bit).count() <= 1));
    check_rows(&run.parties[0].tasks().take_key().unwrap(), ring_key, &z);
}

#[test]
fn one_player_makes_every_row() {
    check_key(SeatSet::first(1));
}

#[test]
fn three_players_in_scattered_seats_make_every_row() {
    check_key([1, 4, 6].into_iter().collect());
}

#[test]
#[ignore = "takes about a minute"]
fn any_number_of_players_make_every_row() {
    (1..=Params::MAX_PLAYERS).map(SeatSet::first).for_each(check_key);
}

#[test]
fn four_players_each_send_and_receive_under_42_mb_in_even_steps() {
    /// What a relay may add to a player's traffic each way in a round.
    const HEADERS: usize = 1500;
    let mut run = Run::new(SeatSet::first(4));
    let (mut sent, mut received, mut progress, mut early) = ([0; 4], [0; 4], Vec::new(), None);
    while let Some(Activity::Setup(done)) = run.parties[0].public().activity() {
        progress.push((done, sent[0]));
        let next = run.parties[0].next_summand();
        let posts = run.step();
        assert!(std::mem::replace(&mut early, next).unwrap_or_default() == posts[0].summand);
        for (seat, own) in posts.iter().enumerate() {
            assert!(own.size() < 1_200_000);
            let letters = posts.iter().map(|post| post.letter(seat));
            let letters: usize =
                letters.map(|letter| letter.public.len() + letter.private.len()).sum();
            sent[seat] += HEADERS + own.size();
            received[seat] += HEADERS + letters + own.summand.len();
        }
    }
    println!("{} rounds, sent {sent:?}, received {received:?}", progress.len());
    assert!(sent.into_iter().chain(received).all(|bytes| bytes <= 42_000_000));
    for (done, bytes) in progress {
        assert!((done - bytes as f32 / sent[0] as f32).abs() < 0.005, "{done} after {bytes} bytes");
    }
}

#[test]
fn the_ring_key_share_is_the_one_that_release_0_1_0_derived() {
    let (params, seed) = (Params::for_players(3).unwrap(), &seeds(1)[0]);
    for (rank, signs) in [(0, &[1][..]), (1, &[-1]), (2, &[1, -1])] {
        let (mut expected, mut rng) = ([0; N], seed.stream("ring key", 0));
        for sign in signs {
            expected.iter_mut().for_each(|sum| *sum += sign * i8::from(rng.random::<bool>()));
        }
        assert_eq!(*RingShare::of_key(params, rank, seed).coefficients, expected);
    }
}

/// A change here changes the protocol: old players could neither join nor pass an audit.
#[test]
fn the_transcript_of_three_players_is_pinned() {
    let (mut run, mut transcript) = (Run::new(SeatSet::first(3)), String::new());
    while let Some(round) = run.round() {
        let mut hasher = blake3::Hasher::new();
        for Post { public, private, summand } in run.step() {
            for part in [&public, &summand].into_iter().chain(private.iter().map(|part| &**part)) {
                hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
            }
        }
        writeln!(transcript, "{} {round:?}", &hasher.finalize().to_hex()[..16]).unwrap();
    }
    let pinned = include_str!("transcript.txt");
    assert!(transcript.lines().eq(pinned.lines()), "the transcript is now:\n{transcript}");
}
