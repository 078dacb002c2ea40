//! Messages that are wrong, and calls that come out of turn.

use super::{Bench, letters};
use crate::{Audience, Error, Fault, Post, SeatSet};

/// A bench of three with a quorum, just before this round: 0 to 2 are set-up, 3 to 5 make tables,
/// and 6 and 7 open.
fn before_round(round: u64) -> Bench {
    let mut bench = Bench::before_setup([1, 2, 5].into_iter().collect(), Some(2));
    while bench.host.round() < round {
        bench.round();
        if bench.host.activity().is_none() {
            let (_, samples) = bench.random_bits(200);
            bench.start(&[(Audience::All, &samples), (Audience::Seat(2), &samples)]);
        }
    }
    bench
}

/// Seat 2's verdict on a round in which seat 1's post is spoilt.
fn verdict(round: u64, spoil: impl FnOnce(&mut Option<Post>)) -> Fault {
    let mut bench = before_round(round);
    let good = bench.post();
    let mut bad = good.clone();
    spoil(&mut bad[1]);
    let (members, party) = (bench.host.members(), bench.party(2));
    let error = party.receive(&letters(&bad, 2), &[]).unwrap_err();

    // It has stopped for good.
    assert!(
        party.receive(&letters(&good, 2), &[]).is_err() && party.tasks().take_opened().is_none()
    );
    if party.tasks().restart(100, members).is_ok() {
        party.tasks().stock_up(1).unwrap();
    }
    assert!(party.post().is_err());
    match error {
        Error::Player { seat: 1, round: blamed, fault } if blamed == round => fault,
        other => panic!("round {round}: {other}"),
    }
}

#[test]
fn a_part_of_the_wrong_shape_names_its_sender_and_stops_the_party_for_good() {
    fn private(post: &mut Option<Post>) -> &mut Vec<u8> {
        &mut post.as_mut().unwrap().private[2]
    }
    for round in 0..8 {
        let too_long = verdict(round, |post| private(post).push(0));
        assert!(matches!(too_long, Fault::WrongSize { .. }), "{too_long}");
    }
    assert_eq!(verdict(2, |post| *post = None), Fault::Missing);
    assert_eq!(verdict(7, |post| private(post).clear()), Fault::Missing);
    assert_eq!(verdict(4, |post| private(post)[0] -= 1), Fault::WrongRound);
    assert_eq!(verdict(6, |post| post.as_mut().unwrap().public[0] += 1), Fault::WrongRound);
}

#[test]
fn a_failed_check_names_its_sender_and_stops_the_party_for_good() {
    let flip =
        |post: &mut Option<Post>| *post.as_mut().unwrap().private[2].last_mut().unwrap() ^= 0x80;
    assert_eq!(verdict(0, flip), Fault::BadTransfer);
    assert_eq!(verdict(1, |post| post.as_mut().unwrap().public[9] ^= 1), Fault::BrokenCommitment);
    for round in [1, 3, 6] {
        assert_eq!(verdict(round, flip), Fault::InconsistentTransfers);
    }
}

#[test]
fn the_host_refuses_a_public_part_or_a_sum_of_the_wrong_shape() {
    let mut bench = before_round(6);
    let posts = bench.post();
    let public = &posts[5].as_ref().unwrap().public;
    let short = bench.host.check_public(5, &public[..public.len() - 1]);
    assert!(matches!(short, Err(Error::Player { seat: 5, fault: Fault::WrongSize { .. }, .. })));
    assert_eq!(bench.host.check_public(0, public), Err(Error::Seats));
    let with_sum = bench.party(1).receive(&letters(&posts, 1), &[0]);
    assert_eq!(with_sum, Err(Error::SumSize { expected: 0, found: 1 }));
}

#[test]
fn no_order_of_calls_gives_a_second_share() {
    let mut bench = Bench::new(1);
    let (_, samples) = bench.random_bits(1);
    let parcels = [(Audience::All, &samples)];
    bench.start(&parcels);
    assert!(bench.party(0).tasks().open(&parcels).is_err(), "one task at a time");
    bench.post();
    let round = bench.host.round();
    assert!(bench.party(0).tasks().restart(round, SeatSet::first(1)).is_err(), "no round twice");
    assert!(bench.party(0).post().is_err(), "one post a round");

    // Ciphertexts that come too late for one opening are not kept for the next.
    let mut bench = Bench::new(1);
    bench.assert_opens(1);
    bench.start(&parcels);
    let posts = bench.post();
    bench.party(0).supply(&parcels).unwrap();
    bench.deliver(&posts);
    bench.finish();
    bench.party(0).tasks().open(&parcels).unwrap();
    assert!(bench.party(0).post().is_err());
}
