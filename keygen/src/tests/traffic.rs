//! The rounds and bytes of a sustained match.

use fhe_core::codec;

use super::{Bench, Posts};
use crate::opening::Schedule;
use crate::{Post, SeatSet};

/// The most bytes that one member sent in these rounds.
fn upload(rounds: &[Posts]) -> usize {
    let sent = |seat: usize| rounds.iter().flat_map(|posts| &posts[seat]).map(Post::size).sum();
    (0..8).map(sent).max().unwrap()
}

#[test]
fn every_turn_after_the_first_takes_two_rounds_and_few_bytes() {
    let mut bench = Bench::new(4);
    for (bits, limit) in [(750, 27_000), (1500, 52_000)] {
        bench.restart(SeatSet::first(4));
        let first = bench.assert_opens(bits);
        assert!(first.len() == 6 && upload(&first) < 7 * limit / 2, "{}", upload(&first));
        for turn in 1..8 {
            let rounds = bench.assert_opens(bits);
            println!("{bits} bits, turn {turn}: {} bytes", upload(&rounds));
            assert!(
                rounds.len() == 2 && upload(&rounds) < limit,
                "turn {turn}: {}",
                upload(&rounds)
            );
        }
    }
}

#[test]
fn openings_that_repeat_need_no_round_for_tables_and_none_are_made_in_vain() {
    let patterns: [&[usize]; 6] =
        [&[3], &[750], &[20, 730], &[700, 760, 720, 780], &[4, 4, 4, 4, 900], &[20_000]];
    for (members, pattern) in (1..=8).flat_map(|members| patterns.map(|sizes| (members, sizes))) {
        let (mut schedule, mut surplus) = (Schedule::new(members), 0);
        let largest = pattern.iter().max().unwrap();
        for (index, &bits) in pattern.iter().cycle().take(200).enumerate() {
            let (orders_before, order) = schedule.open(bits);
            assert!(
                orders_before.is_empty() || index < 2 * pattern.len(),
                "{members} {pattern:?} {index}"
            );
            surplus = surplus + orders_before.iter().sum::<usize>() + order - bits;
            assert!(
                surplus <= largest * members.div_ceil(2) * 9 / 8 + 280,
                "{members} {pattern:?}"
            );
        }
    }
}

#[test]
fn one_huge_opening_makes_little_more_than_it_needs() {
    let (orders_before, order) = Schedule::new(4).open(100_000);
    assert!(orders_before.len() <= 7 && orders_before.iter().sum::<usize>() + order < 105_000);
}

/// A change here is a new version of the protocol.
#[test]
fn the_transcript_is_pinned() {
    let mut bench = Bench::before_setup([0, 1, 3, 4].into_iter().collect(), Some(3));
    let mut rounds = bench.finish();
    for bits in [100, 300, 20] {
        rounds.extend(bench.assert_opens(bits));
    }
    bench.restart([0, 3, 4].into_iter().collect());
    bench.dismiss(SeatSet::single(3));
    rounds.extend(bench.finish());
    rounds.extend(bench.assert_opens(100));
    assert_eq!(
        blake3::hash(&codec::encode(&rounds)).to_hex()[..32],
        *"337f95f1df0ef26bb98416487963cb90"
    );
}
