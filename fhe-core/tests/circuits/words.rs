//! Words, rolls and shuffles.

use std::collections::BTreeSet;

use fhe_core::*;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::{input, open, programs};

const CLEAR: &Clear = &Clear(Board::NONE.size);

#[test]
fn random_programs_on_words_agree_with_clear() {
    for seed in 0..40 {
        let expected = programs::words(CLEAR, seed, 150, false);
        for backend in BackendName::ENCRYPTED {
            let found =
                rehearse!(backend, Board::NONE, |b| open(b, &programs::words(b, seed, 150, false)));
            assert_eq!(found, expected, "{backend}, seed {seed}");
        }
    }
}

/// The operations that `Clear` shares with the circuits need a reference of their own.
#[test]
fn operations_give_what_rust_gives_at_the_extremes() {
    fn results<B: Engine>(b: &B, x: u32, y: u32) -> Vec<u32> {
        let [x, y] = &[x, y].map(|value| b.veil_word(value, width_of(value).max(1)));
        let mut slots = [b.word(7), b.word(8)];
        b.assign(x, &mut slots, y);
        let binary = [
            B::add,
            B::subtract,
            B::multiply,
            B::min,
            B::max,
            B::and_words,
            B::or_words,
            B::xor_words,
        ];
        let mut words = binary.map(|operation| operation(b, x, y)).to_vec();
        words.extend([b.pack([b.less_than(x, y)]), b.slice(x, 3..40), b.not_word(x, 32)]);
        words.push(b.index(x, &[b.word(7), b.word(8)]));
        open(b, &[&words, &slots[..]].concat())
    }
    let values = [0, 1, 2, 1000, 1 << 31, u32::MAX];
    for (x, y) in values.into_iter().flat_map(|x| values.map(|y| (x, y))) {
        let mut expected = vec![x.wrapping_add(y), x.saturating_sub(y), x.wrapping_mul(y)];
        expected.extend([x.min(y), x.max(y), x & y, x | y, x ^ y, (x < y).into(), x >> 3, !x]);
        expected.push(if x < 2 { 7 + x } else { 0 });
        expected.extend([if x == 0 { y } else { 7 }, if x == 1 { y } else { 8 }]);
        for backend in BackendName::ENCRYPTED.into_iter().chain([BackendName::Clear]) {
            assert_eq!(
                rehearse!(backend, Board::NONE, |b| results(b, x, y)),
                expected,
                "{backend}, {x}, {y}"
            );
        }
    }
}

#[test]
fn a_name_gives_the_same_bits_whatever_was_rolled_before() {
    for backend in BackendName::ENCRYPTED {
        rehearse!(backend, Board::NONE, |b| {
            let roll = |name: &RollName, count| {
                open(
                    b,
                    &b.roll(name, count).into_iter().map(|bit| b.pack([bit])).collect::<Vec<_>>(),
                )
            };
            let first = roll(&RollName::new("dice", 1), 100);
            b.random(5);
            assert_eq!(roll(&RollName::new("dice", 1), 70), first[..70]);
            for other in [RollName::new("dice", 2), RollName::new("die", 1), RollName::by_serial(1)]
            {
                assert_ne!(roll(&other, 100), first);
            }
        });
    }
}

/// The masks of 0.1.0 were `blake3(seed, "roll" || serial)`. Under a key with a single 1, the
/// first bit of a roll is the top bit of that byte of the mask, negated.
#[test]
fn rolls_by_serial_have_the_masks_of_the_first_release() {
    let bits = cmux::roll_in_clear(&[9; 32], &RollName::by_serial(5), 3 * 64, &[true]);
    for (serial, roll) in (5u64..).zip(bits.chunks(3)) {
        let mask = blake3::keyed_hash(&[9; 32], &[&b"roll"[..], &serial.to_le_bytes()].concat());
        assert_eq!(roll[0], mask.as_bytes()[0].wrapping_neg() >= 128);
    }
}

/// Every setting gives a permutation, every permutation is reached, and its settings give it.
#[test]
fn the_switches_make_every_permutation_of_up_to_seven_words() {
    let mut factorial = 1;
    for len in 0..=7 {
        factorial *= len.max(1);
        let shuffled = |switches: &[bool]| {
            let mut words = Vec::from_iter(0..len as u32);
            CLEAR.shuffle(&mut words, switches);
            Vec::from_iter(words.into_iter().map(|word| word as usize))
        };
        let count = switch_count(len);
        let setting = |number: u32| Vec::from_iter((0..count).map(|bit| number >> bit & 1 == 1));
        let reached: BTreeSet<_> =
            (0..1 << count).map(|number| shuffled(&setting(number))).collect();
        assert_eq!(reached.len(), factorial);
        for permutation in reached {
            assert_eq!(shuffled(&switch_settings(&permutation)), permutation);
        }
    }
}

#[test]
fn four_players_shuffle_52_cards_with_no_bootstrap_beyond_their_pads() {
    let (b, mut rng) = (&Cmux::rehearsal(Board::NONE), ChaCha8Rng::seed_from_u64(0));
    let (mut deck, mut expected) =
        (Vec::from_iter((0..52).map(|card| b.word(card))), Vec::from_iter(0..52));
    for seat in 0..4 {
        let mut permutation = Vec::from_iter(0..52);
        permutation.shuffle(&mut rng);
        let pads = b.roll(&RollName::new("switches", seat), switch_count(52));
        let known = open(b, &pads.iter().map(|pad| b.pack([pad.clone()])).collect::<Vec<_>>());
        let sent =
            switch_settings(&permutation).into_iter().zip(known).map(|(set, pad)| set ^ (pad == 1));
        b.shuffle(
            &mut deck,
            &Vec::from_iter(pads.iter().zip(sent).map(|(pad, sent)| b.unmask(pad, sent))),
        );
        expected = permutation.iter().map(|&from| expected[from]).collect();
    }
    assert_eq!(open(b, &deck), expected);
    assert_eq!(b.cost().bootstraps, 332);
    // One CMux for each pad bit, and at most two for each switch.
    assert!(b.cost().cmuxes <= 3 * 4 * 249, "{:?}", b.cost());
}

#[test]
fn a_width_is_public_and_does_not_depend_on_the_value() {
    let b = &Cmux::rehearsal(Board::NONE);
    for value in [0, 15] {
        let word = &input(b, value, 4);
        let words = [word.clone(), b.add(word, word), b.min(word, &b.word(3)), b.word(0)];
        assert_eq!(words.map(|word| b.width(&word)), [4, 5, 2, 0]);
        assert_eq!(CLEAR.width(&value), 32);
    }
}
