//! Members who leave, are dropped, or come back from a store.

use fhe_core::codec;

use super::{Bench, DIMENSION, assert_uniform};
use crate::{Audience, Error, Observer, SeatSet, Share};

fn seats<const N: usize>(seats: [usize; N]) -> SeatSet {
    seats.into_iter().collect()
}

fn with_quorum(members: SeatSet, quorum: usize) -> Bench {
    let mut bench = Bench::before_setup(members, Some(quorum));
    bench.finish();
    bench
}

/// Replaces the members and the host by what their stored bytes give.
fn reload(bench: &mut Bench) {
    for seat in bench.host.members() {
        bench.parties[seat] = Some(codec::decode(&codec::encode(bench.party(seat))).unwrap());
    }
    bench.host = codec::decode(&codec::encode(&bench.host)).unwrap();
}

#[test]
fn those_who_stay_can_open_after_several_leave_at_once() {
    let mut bench = Bench::new(5);
    for leavers in [seats([0, 3]), seats([4]), seats([1])] {
        bench.dismiss(leavers);
        bench.finish();
        bench.assert_opens(200);
        assert!(leavers.iter().all(|seat| bench.party(seat).share().0.is_empty()));
    }
}

#[test]
fn a_quorum_goes_on_after_drops_and_handovers_in_any_order() {
    let mut bench = with_quorum(SeatSet::first(8), 5);
    bench.restart(bench.host.members().without(0));
    bench.assert_opens(100);
    bench.dismiss(seats([2]));
    bench.finish();
    bench.assert_opens(100);
    bench.restart(bench.host.members().without(5));
    bench.assert_opens(100);

    // The quorum never falls, though members may still leave of their own will.
    let four = bench.host.members().without(7);
    assert_eq!(bench.party(1).tasks().restart(1000, four), Err(Error::NoQuorum));
    bench.dismiss(seats([7]));
    bench.finish();
    bench.restart(four);
    bench.assert_opens(100);
}

#[test]
fn every_quorum_holds_the_key_and_all_but_one_of_it_hold_noise() {
    let members = seats([0, 2, 3, 5, 7]);
    let mut bench = with_quorum(members, 3);
    let stored: Vec<_> = bench.parties.iter().map(codec::encode).collect();
    let mut partial_sums = Vec::new();
    for (a, b) in
        members.iter().flat_map(|a| members.iter().filter(move |&b| b < a).map(move |b| (a, b)))
    {
        let quorum = members - seats([a, b]);
        let mut sum = Share(vec![0; DIMENSION]);
        for (rank, seat) in quorum.iter().enumerate() {
            bench.parties[seat] = codec::decode(&stored[seat]).unwrap();
            bench.party(seat).tasks().restart(10, quorum).unwrap();
            sum.add(bench.party(seat).share());
            partial_sums
                .extend(sum.0.iter().filter(|_| rank < 2).map(|word| (word >> 28) as usize));
        }
        assert_eq!(sum.0, bench.key.0);
    }
    assert_uniform("sums of too few shares", partial_sums.into_iter(), 16);
}

#[test]
fn a_restart_works_at_every_moment_of_an_opening_and_of_a_handover() {
    let mut bench = with_quorum(seats([1, 4, 6]), 2);
    let stored = (codec::encode(&bench.parties), codec::encode(&bench.host));
    let (_, samples) = bench.random_bits(50);
    // Three rounds make tables, two open, and in the sixth seat 1 leaves.
    for (rounds, has_posted) in (0..6).flat_map(|rounds| [(rounds, false), (rounds, true)]) {
        for members in [seats([1, 4, 6]), seats([4, 6]), seats([1, 6])] {
            (bench.parties, bench.host) =
                (codec::decode(&stored.0).unwrap(), codec::decode(&stored.1).unwrap());
            bench.start(&[(Audience::All, &samples)]);
            (0..rounds).for_each(|_| drop(bench.round()));
            if rounds == 5 {
                bench.dismiss(seats([1]));
            }
            if has_posted {
                bench.post();
            }
            bench.restart(members);
            bench.assert_opens(50);
        }
    }
}

#[test]
fn only_a_majority_is_a_quorum_and_without_one_nobody_is_dropped() {
    for quorum in [0, 2, 5] {
        let refusal = Observer::for_ceremony(SeatSet::first(4), Some(quorum)).err();
        assert_eq!(refusal, Some(Error::Quorum { quorum, players: 4 }));
    }
    let mut bench = Bench::new(2);
    for members in [seats([0]), seats([0, 1, 2]), SeatSet::EMPTY] {
        assert_eq!(bench.party(0).tasks().restart(10, members), Err(Error::NoQuorum));
    }
    bench.restart(SeatSet::first(2));
    bench.assert_opens(10);
}

#[test]
fn a_stored_party_sends_what_the_original_would_have() {
    let [mut kept, mut stored] = [(); 2].map(|()| with_quorum(SeatSet::first(4), 3));
    for _ in 0..3 {
        for bench in [&mut kept, &mut stored] {
            let (_, samples) = bench.random_bits(750);
            bench.start(&[(Audience::Seat(1), &samples)]);
        }
        while kept.host.activity().is_some() {
            reload(&mut stored);
            let posts = stored.post();
            reload(&mut stored);
            stored.deliver(&posts);
            assert!(posts == kept.round());
        }
        assert_eq!(stored.opened(1), kept.opened(1));
    }
    let size = codec::encode(stored.party(0)).len();
    assert!(size < 150_000, "{size}");
}
