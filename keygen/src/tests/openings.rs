//! What an opening gives, and to whom.

use fhe_core::Samples;

use super::{Bench, MARGIN, assert_uniform};
use crate::{Audience, Error, SeatSet, Seed};

#[test]
fn any_noise_within_the_margin_opens_to_its_audience_alone() {
    for players in 1..=8 {
        let mut bench = Bench::new(players);
        let (bits, samples) = bench.random_bits(901);
        let team: SeatSet = (0..players).step_by(2).collect();
        let audiences = [Audience::Seat(players / 2), Audience::All, Audience::Seats(team)];
        bench.start(&audiences.map(|audience| (audience, &samples)));
        bench.finish();
        for seat in 0..players {
            let expected = audiences.map(|audience| audience.includes(seat).then(|| bits.clone()));
            assert_eq!(bench.opened(seat), expected, "seat {seat} of {players}");
        }
        assert_eq!(bench.host.tasks().take_opened().unwrap(), [None, Some(bits), None]);
    }
}

#[test]
fn an_opening_without_bits_takes_no_round() {
    let (mut bench, empty) = (Bench::new(2), Samples::default());
    bench.start(&[(Audience::Seat(1), &empty), (Audience::All, &empty)]);
    assert!(bench.finish().is_empty());
    assert_eq!(bench.opened(0), [None, Some(vec![])]);
    assert_eq!(bench.opened(1), [Some(vec![]), Some(vec![])]);
    assert_eq!(bench.host.tasks().take_opened().unwrap(), [None, Some(vec![])]);
    for audience in
        [Audience::Seat(99), Audience::Seats(SeatSet::first(3)), Audience::Seats(SeatSet::EMPTY)]
    {
        assert_eq!(bench.host.tasks().open(&[(audience, &empty)]), Err(Error::Seats));
    }
}

#[test]
fn all_the_other_shares_together_do_not_open_a_view() {
    let mut bench = Bench::new(4);
    let samples = bench.encrypt(std::iter::repeat_n((true, 0), 4000));
    let mut phases: Vec<u32> = samples.bits.iter().map(|sample| sample.body).collect();
    for seat in 0..4 {
        assert!(seat == 0 || phases.iter().any(|phase| *phase != 3 << 30));
        if seat == 3 {
            assert_uniform("phases less one share", phases.iter().map(|p| (p >> 28) as usize), 16);
        }
        let products = bench.party(seat).share().products(&samples).unwrap();
        phases
            .iter_mut()
            .zip(&*products)
            .for_each(|(phase, term)| *phase = phase.wrapping_sub(*term));
    }
    assert!(phases.iter().all(|phase| *phase == 3 << 30));
}

#[test]
fn what_the_others_get_is_uniform_whatever_the_message_and_the_noise() {
    const BITS: usize = 8000;
    // Number `index` of those of `width` bits that lie at `start` in a part.
    let number = |part: &[u8], start: usize, width: usize, index: usize| {
        let bit = |place: usize| usize::from(part[start + place / 8] >> (place % 8) & 1);
        (0..width).map(|place| bit(index * width + place) << place).sum::<usize>()
    };
    // Five members all round to the same step.
    let mut bench = Bench::new(5);
    for (bit, noise) in [(false, 0), (true, 0), (false, MARGIN), (true, -MARGIN)] {
        // The very same ciphertext each time, so that only the protocol can make anything vary.
        let mut samples = bench.encrypt([(bit, noise)]);
        samples.bits = vec![samples.bits[0]; BITS];
        bench.start(&[(Audience::Seat(0), &samples)]);
        let rounds = bench.finish();
        let [announced, opened] = rounds
            .last_chunk()
            .unwrap()
            .each_ref()
            .map(|posts| posts.iter().flatten().collect::<Vec<_>>());
        assert!(opened.iter().all(|post| post.public.len() == 8));

        let announcement = |seat: usize, index| number(&announced[seat].public, 8, 5, index);
        let total = |index| (0..5).map(|seat| announcement(seat, index)).sum::<usize>() % 32;
        let shares = |index| {
            let parts = opened[1..].iter().map(|post| &post.private[0]);
            parts.fold(0, |all, part| 2 * all + number(part, part.len() - BITS / 8, 1, index))
        };
        // The others know their own shares of the bit besides, whose sum must not go with it.
        let theirs = |index| shares(index).count_ones() as usize % 2;
        assert_uniform("the viewer's", (0..BITS).map(|i| 2 * announcement(0, i) + theirs(i)), 64);
        assert_uniform("the sum", (0..BITS).map(|i| 2 * total(i) + theirs(i)), 64);
        // And the viewer gets nothing but the bit.
        assert_uniform("the shares sent to the viewer", (0..BITS).map(shares), 16);
    }
}

#[test]
fn debug_shows_no_secret() {
    let bench = Bench::new(1);
    assert_eq!(
        format!("{:?} {:?} {:?}", Seed([7; 32]), bench.key, bench.parties[0]),
        "Seed(..) Share(..) Some(Party { seat: 0, round: 2, .. })"
    );
}
