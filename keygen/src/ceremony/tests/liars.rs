//! Ceremonies of two in which the second player lies, or the host, and what the first makes of it.

use fhe_core::cmux::N;

use super::{Run, seeds, true_sum};
use crate::ceremony::ring_key::RingShare;
use crate::ceremony::rows::SQUARE_LEN;
use crate::ceremony::sum::{self, ROW_BYTES};
use crate::ceremony::{Round, Sums};
use crate::{Error, Fault, Post, SeatSet, mail, setup};

/// The bytes of the round's number, in front of each part.
const HEADER: usize = size_of::<u64>();

fn pair_until(round: Round) -> Run {
    Run::until(SeatSet::first(2), round)
}

/// The public side of the run's ceremony as it stood at the start.
fn fresh_sums(run: &Run) -> Sums {
    Sums::new(run.params, run.parties[0].public().setup.as_ref().unwrap().joint_seed.unwrap())
}

/// Ends the open round for the first player, after `spoil` has changed the posts.
fn spoil(run: &mut Run, spoil: impl FnOnce(&mut [Post])) -> Result<(), Error> {
    let mut posts = run.post();
    spoil(&mut posts);
    let result = run.deliver(0, &posts, &true_sum(&posts));
    assert!(result.is_ok() || run.parties[0].post().is_err(), "a party that failed posts no more");
    result
}

fn assert_blames_the_liar(result: Result<(), Error>, expected: Fault) {
    assert!(
        matches!(result, Err(Error::Player { seat: 1, fault, .. }) if fault == expected),
        "{result:?}"
    );
}

/// Changes the liar's halves so that with the honest ones they add up to `h_0 = 2^56`, `h_1 = 0`.
fn rig_halves(posts: &mut [Post]) {
    let honest = mail::words::<u64>(&posts[0].public[HEADER..]).take(2 * SQUARE_LEN);
    let mut rigged: Vec<u64> = honest.map(u64::wrapping_neg).collect();
    rigged[0] = rigged[0].wrapping_add(1 << 56);
    let rigged: &[u8] = bytemuck::cast_slice(&rigged);
    posts[1].public[HEADER..][..rigged.len()].copy_from_slice(rigged);
}

/// Release 0.1.0 had no commitment to the halves. To get its order of messages, the liar here
/// learns the honest halves from another run with the same seeds before it commits.
#[test]
fn halves_chosen_after_seeing_the_others_would_show_a_share() {
    let mut revealed = pair_until(Round::RevealSmallRows).post();
    rig_halves(&mut revealed);
    let mut run = pair_until(Round::CommitSmallRows);
    let commitment = fresh_sums(&run).commit(1, &revealed[1].public[HEADER..]);
    spoil(&mut run, |posts| posts[1].public[HEADER..].copy_from_slice(&commitment)).unwrap();
    run.parties[0].post().unwrap();
    run.deliver(0, &revealed, &[]).unwrap();

    let answer = run.parties[0].post().unwrap().public;
    let top_byte = |word: u64| (word.wrapping_add(1 << 55) >> 56) as i8;
    let stolen: Vec<i8> = mail::words(&answer[HEADER..]).take(N).map(top_byte).collect();
    assert_eq!(stolen, *RingShare::of_key(run.params, 0, &seeds(1)[0]).coefficients);
}

#[test]
fn halves_chosen_after_the_commitment_are_refused() {
    let result = spoil(&mut pair_until(Round::RevealSmallRows), rig_halves);
    assert_blames_the_liar(result, Fault::BrokenCommitment);
}

#[test]
fn key_switch_terms_and_mask_nonces_are_bound_too() {
    for round in [Round::Masks, Round::RevealSmallRows] {
        let change_last_byte = |posts: &mut [Post]| *posts[1].public.last_mut().unwrap() ^= 1;
        assert_blames_the_liar(
            spoil(&mut pair_until(round), change_last_byte),
            Fault::BrokenCommitment,
        );
    }
}

#[test]
fn a_copy_of_the_honest_commitment_does_not_open() {
    let mut run = pair_until(Round::CommitSmallRows);
    spoil(&mut run, |posts| posts[1].public = posts[0].public.clone()).unwrap();
    let own = run.parties[0].post().unwrap();
    assert_blames_the_liar(run.deliver(0, &[own.clone(), own], &[]), Fault::BrokenCommitment);
}

/// Runs the rest of the ceremony with the host's sums changed by `forge`, for the first player
/// alone. Nobody may have a key if the sum was false.
fn finish_with_sums(mut run: Run, mut forge: impl FnMut(Round, &mut [u8])) -> Result<(), Error> {
    while let Some(setup::Round::Ceremony(round)) = run.round() {
        let posts = run.post();
        let mut sum = true_sum(&posts);
        run.deliver(1, &posts, &sum).unwrap();
        forge(round, &mut sum);
        run.deliver(0, &posts, &sum).inspect_err(|_| {
            assert_eq!(round, Round::Fingerprint);
            assert!(run.parties[0].tasks().take_key().is_none());
        })?;
    }
    Ok(())
}

#[test]
fn a_false_sum_for_one_player_leaves_it_without_a_key() {
    let run = pair_until(Round::LargeRows(0));
    let last = Round::all(run.params).filter(|round| matches!(round, Round::LargeRows(_))).last();
    let flip_last_top_bit = |round, sum: &mut [u8]| {
        if Some(round) == last {
            *sum.last_mut().unwrap() ^= 0x80;
        }
    };
    assert_eq!(finish_with_sums(run, flip_last_top_bit), Err(Error::FalseSum));
}

/// The host and the liar know everything but the honest nonce, so that must change the challenge.
#[test]
fn the_challenge_depends_on_each_nonce() {
    let run = pair_until(Round::Request);
    let challenge = |nonces: [u8; 2]| {
        let parts = nonces.map(|nonce| [&[0; HEADER][..], &[nonce; 32]].concat());
        let mut sums = fresh_sums(&run);
        let publics = mail::Inbox::new(0, run.members, |seat| Some(&parts[seat][..]));
        sums.receive(Round::Challenge, &publics, &[]).unwrap();
        sum::fingerprint(sums.challenge(), &[&[1; ROW_BYTES]])
    };
    assert_ne!(challenge([0, 0]), challenge([1, 0]));
    assert_ne!(challenge([0, 0]), challenge([0, 1]));
}
