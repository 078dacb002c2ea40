//! The back ends on real ciphertexts, opened by the players.

use std::sync::Arc;

use fhe_core::*;
use keygen::{Audience, Circle, Error, KeySet, Share};

const SIZE: Size = Size::new(6, 3);

/// Hops onto the edge and aims past it, and reads a map on the way.
fn sample<B: Engine>(b: &B, circle: &mut Circle) {
    let map = Field::new(SIZE, |cell| (cell.x + cell.y == 6).into());
    let start = b.place(&[b.veil_word(4, 3), b.veil_word(1, 2)]);
    let heading = Direction::Right.code().map(|bit| b.veil(bit));
    let edge = b.step(&start, &heading, &b.veil(true));
    let [x, y] = b.coordinates(&edge);
    let words = [x, y, b.read(&map, &edge), b.read(&map, &b.aim(&edge, &heading))];
    assert_eq!(circle.reveal(b, Audience::Seat(1), &words).unwrap(), [5, 1, 1, 0]);
}

fn arithmetic<B: Engine>(b: &B, circle: &mut Circle) {
    let (x, y) = (circle.input(b, 0, 11, 4).unwrap(), circle.input(b, 1, 6, 4).unwrap());
    let words = [b.add(&x, &y), b.subtract(&x, &y), b.select(&b.at_most(&x, &y), &x, &y)];
    assert_eq!(circle.reveal(b, Audience::All, &words).unwrap(), [17, 5, 6]);
}

fn inputs_of_any_width<B: Engine>(b: &B, circle: &mut Circle) {
    for (value, width) in [(16, 4), (1, 0), (1 << 31, 31)] {
        assert_eq!(circle.input(b, 0, value, width).err(), Some(Error::TooWide { value, width }));
    }
    let mut words = vec![circle.input(b, 0, 0, 0).unwrap(), circle.input(b, 1, !6, 70).unwrap()];
    let bits: Vec<bool> = (0..40).map(|place| place % 3 == 0).collect();
    let secret = circle.input_bits(b, 0, &bits).unwrap();
    words.extend(secret.chunks(20).map(|half| b.pack(half.iter().cloned())));
    let both = Audience::Seats([0, 1].into_iter().collect());
    assert_eq!(circle.reveal(b, both, &words).unwrap(), [0, !6, 0o1111111, 0o2222222]);
}

/// Each encoding, with the terrain checks taken in turn.
fn boards(backend: BackendName) -> impl Iterator<Item = Board> {
    let choices = backend.encodings().iter().zip(TerrainCheck::ALL.iter().cycle());
    choices.map(|(&encoding, &terrain)| Board { size: SIZE, encoding, terrain })
}

#[test]
fn boolean_computes_in_every_encoding() {
    let (key, secret) = BooleanKey::generate();
    let (key, mut circle) = (Arc::new(key), Circle::with_shares(Share::deal(secret, 2)).unwrap());
    boards(BackendName::Boolean)
        .for_each(|board| sample(&Boolean::new(key.clone(), board), &mut circle));
    arithmetic(&Boolean::new(key, Board::NONE), &mut circle);
}

/// The only test in this process that moves tfhe's counter.
#[test]
fn integer_computes_in_every_encoding_and_counts_as_tfhe_does() {
    let (key, secret) = IntegerKey::generate();
    let (key, mut circle) = (Arc::new(key), Circle::with_shares(Share::deal(secret, 2)).unwrap());
    for board in boards(BackendName::Integer) {
        let (b, before) = (Integer::new(key.clone(), board), tfhe::get_pbs_count());
        sample(&b, &mut circle);
        assert_eq!(b.cost().bootstraps, tfhe::get_pbs_count() - before);
    }
    arithmetic(&Integer::new(key, Board::NONE), &mut circle);
}

#[test]
fn cmux_computes_in_every_encoding_with_pads_that_are_uniform_and_new_in_each_match() {
    let (keys, _) = KeySet::generate(2, &(Arc::new(|_, _| {}) as _)).unwrap();
    let mut first_pads = Vec::new();
    for board in boards(BackendName::Cmux) {
        let (mut circle, b) = Circle::with_keys(keys.clone(), board).unwrap();
        let pads: Vec<_> = (0..72).map(|_| b.pack(b.random(3))).collect();
        first_pads.push(circle.reveal(&b, Audience::Seat(0), &pads).unwrap());
        sample(&b, &mut circle);
        arithmetic(&b, &mut circle);
    }
    let (mut circle, b) = Circle::with_keys(keys, Board::NONE).unwrap();
    inputs_of_any_width(&b, &mut circle);
    assert!(first_pads.windows(2).all(|pair| pair[0] != pair[1]));
    let (pads, expected) = (first_pads.concat(), first_pads.len() as f64 * 9.0);
    let chi_square: f64 = (0..8)
        .map(|value| {
            (pads.iter().filter(|&&pad| pad == value).count() as f64 - expected).powi(2) / expected
        })
        .sum();
    // Chance passes this once in 10^8 runs; one stuck bit gives about 500.
    assert!(chi_square < 51.0, "{chi_square}");
}
