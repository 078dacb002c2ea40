//! Transfers between two members, one of whom may lie.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::{Fault, Seed};

fn invited(purpose: &str) -> [(Invited, Vec<u8>); 2] {
    [0, 1].map(|rank| Invited::new(&Seed([rank as u8; 32]), purpose, rank, 1 - rank))
}

fn answered(purpose: &str) -> [(Answered, Vec<u8>); 2] {
    let [(a, to_b), (b, to_a)] = invited(purpose);
    [a.answer(&to_a).unwrap(), b.answer(&to_b).unwrap()]
}

pub fn linked(purpose: &str) -> [Link; 2] {
    let [(a, to_b), (b, to_a)] = answered(purpose);
    [a.link(&to_a).unwrap(), b.link(&to_b).unwrap()]
}

#[test]
fn the_chooser_gets_one_pad_of_each_pair() {
    let ([a, b], mut rng) = (linked("test"), ChaCha8Rng::seed_from_u64(0));
    for (batch, count) in (0..).zip([0, 1, 7, 8, 112, 113, 1000]) {
        for (chooser, offerer) in [(&a, &b), (&b, &a)] {
            let choices: Vec<bool> = (0..count).map(|_| rng.random()).collect();
            let (chosen, request) = chooser.choose(batch, &choices);
            assert_eq!(request.len(), Link::request_bytes(count));
            let offered = offerer.offer(batch, count, &request).unwrap();
            let (own, pairs) =
                (chosen.short_pads(true), [false, true].map(|c| offered.short_pads(c)));
            for (index, &choice) in choices.iter().enumerate() {
                assert_eq!(own[index], pairs[usize::from(choice)][index]);
                assert_ne!(own[index], pairs[usize::from(!choice)][index]);
                assert_eq!(chosen.pad(index, false), offered.pad(index, choice));
                assert_ne!(chosen.pad(index, false), offered.pad(index, !choice));
            }
        }
    }
}

#[test]
fn a_punctured_tree_has_every_leaf_but_the_hole() {
    let whole = tree::grow(7, 5, 1 << 100);
    for hole in 0..32 {
        let sums: Vec<_> = (0..5).map(|level| whole.sums[level][!hole >> level & 1]).collect();
        let (mut leaves, mut expected) =
            (tree::puncture(hole, &sums, 1 << 100), whole.leaves.clone());
        tree::reorder(&mut leaves, hole);
        expected[hole] = 0;
        assert_eq!(leaves, expected);
    }
}

#[test]
fn batches_and_purposes_share_nothing() {
    let ([chooser, offerer], [_, other]) = (linked("test"), linked("other"));
    let [first, second] = [0, 1].map(|batch| chooser.choose(batch, &[false; 1024]).1);
    let differing: u32 = first.iter().zip(&second).map(|(a, b)| (a ^ b).count_ones()).sum();
    assert!(differing.abs_diff(4 * first.len() as u32) < 500, "{differing} bits differ");
    assert!((offerer.difference ^ other.difference).count_ones().abs_diff(64) < 25);
    assert!(offerer.offer(1, 1024, &first).is_err() && other.offer(0, 1024, &first).is_err());
}

/// The attack on the extension without its check. The cheat chooses 1 for transfer `i` in tree
/// `i` alone, so the offerer's row differs from its own by four bits of the difference. Whatever
/// shows it that pad, such as a bit of its own view, lets it find them in 16 trials.
#[test]
fn inconsistent_requests_would_give_the_difference_away_and_are_refused() {
    let [cheat, victim] = linked("test");
    let column = vec![0; (Link::request_bytes(TREES) - 50) / TREES];
    let (rows, mut corrections) = cheat.correct(0, TREES, &column);
    for tree in 0..TREES {
        corrections[tree * column.len() + tree / 8] ^= 1 << (tree % 8);
    }

    let pads =
        |rows: Vec<u128>| Pads::new(Context([0; 32]), rows.into(), TREES, 0).short_pads(false);
    let unchecked = pads(victim.apply(0, TREES, &corrections).to_vec());
    let mut recovered = 0;
    for guess in 0..LEAVES as u128 {
        let guessed = pads((0..TREES).map(|tree| rows[tree] ^ guess << (tree * DEPTH)).collect());
        let hits = (0..TREES).filter(|&tree| guessed[tree] == unchecked[tree]);
        hits.for_each(|tree| recovered |= guess << (tree * DEPTH));
    }
    assert_eq!(recovered, victim.difference);

    let (_, request) = cheat.prove(0, TREES, &column, rows, corrections);
    assert_eq!(victim.offer(0, TREES, &request).err(), Some(Fault::InconsistentTransfers));
}

/// A lie in one tree passes for one guess at that tree's four bits, and for no other.
#[test]
fn a_cheat_passes_the_check_only_with_what_it_knows_already() {
    let [cheat, victim] = linked("test");
    let column = vec![0; (Link::request_bytes(8) - 50) / TREES];
    for tree in [0, 13, TREES - 1] {
        let passes = |&guess: &u128| {
            let (mut rows, mut corrections) = cheat.correct(0, 8, &column);
            corrections[tree * column.len()] ^= 1;
            rows[0] ^= guess << (tree * DEPTH);
            victim.offer(0, 8, &cheat.prove(0, 8, &column, rows, corrections).1).is_ok()
        };
        let passing: Vec<u128> = (0..LEAVES as u128).filter(passes).collect();
        assert_eq!(passing, [(victim.difference >> (tree * DEPTH)) % LEAVES as u128]);
    }
}

#[test]
fn a_changed_bit_anywhere_in_a_request_is_refused() {
    let [chooser, offerer] = linked("test");
    let (_, request) = chooser.choose(3, &[true; 21]);
    for byte in 0..request.len() {
        let mut changed = request.clone();
        changed[byte] ^= 1 << (byte % 8);
        assert!(offerer.offer(3, 21, &changed).is_err(), "byte {byte}");
    }
}

#[test]
fn false_sums_of_a_tree_are_refused() {
    // Both sums of the first level and of the last, a sum of tags, and the digest.
    for spoilt in [&[0, 16][..], &[96, 112], &[128], &[Answered::BYTES - 1]] {
        let [(a, _), (_, mut to_a)] = answered("test");
        spoilt.iter().for_each(|&byte| to_a[byte] ^= 1);
        assert_eq!(a.link(&to_a).err(), Some(Fault::InconsistentTransfers), "{spoilt:?}");
    }
}

#[test]
fn base_transfers_refuse_bad_points_and_give_unrelated_keys_for_repeated_ones() {
    for (place, byte) in [(0, 0), (0, 0xff), (32, 0), (Invited::BYTES - 32, 0xff)] {
        let [(a, _), (_, mut to_a)] = invited("test");
        to_a[place..][..32].fill(byte);
        assert_eq!(a.answer(&to_a).err(), Some(Fault::BadTransfer));
    }

    let mut rng = Seed([0; 32]).stream("test", 0);
    let sender = base::Sender::new(Context([0; 32]), &mut rng);
    let one_point = sender.message.repeat(2 * KAPPA);
    let mut keys = sender.finish(&one_point).unwrap().1.concat();
    keys.sort_unstable();
    keys.dedup();
    assert_eq!(keys.len(), 2 * KAPPA);
}

#[test]
fn a_members_own_messages_sent_back_to_it_are_refused() {
    let [(a, to_b), _] = invited("test");
    let (a, to_b) = a.answer(&to_b).unwrap();
    assert_eq!(a.link(&to_b).err(), Some(Fault::InconsistentTransfers));
}
