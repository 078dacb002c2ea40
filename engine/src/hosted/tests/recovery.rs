//! Crashes, lost connections, and circuits that change under a stored match.

use super::{Network, Tally, no_audit, tally};
use crate::course::CHECKPOINT_TURNS;
use crate::hosted::message::ToHost;
use crate::hosted::statement::Statement;
use crate::hosted::{Error, Key, Refusal};
use crate::seat::Update;
use crate::{Finding, Terms};

/// Runs a match, and lets `disturb` act on one process after another, `period` steps into a round.
fn survive(
    mut network: Network<Tally>,
    period: impl Fn(&Network<Tally>) -> usize,
    disturb: impl Fn(&mut Network<Tally>, usize),
) {
    let (seats, mut closing) = (network.seats.len(), 0);
    for victim in (0..=seats).cycle() {
        // Every life gets further than the one before, or nothing would ever go on.
        let (round, is_closing) = (network.round, |network: &Network<Tally>| {
            network.store.keys().contains(&Key::CLOSING)
        });
        network.run_until(|network| network.round > round || is_closing(network));
        closing += usize::from(is_closing(&network));
        let steps = if closing > 0 { closing * closing * 2 } else { period(&network) };
        if !(0..steps).all(|_| network.step()) {
            break;
        }
        disturb(&mut network, victim);
    }
    network.wait(40);
    network.assert_verdict(0..seats, Finding::Passed, &[], false);
    network.assert_played_by_the_rules(0..seats);
}

fn restart(network: &mut Network<Tally>, victim: usize) {
    if victim < network.seats.len() { network.start(victim) } else { network.start_host() }
}

#[test]
fn a_match_and_its_audit_survive_crashes_of_every_process() {
    let mut network = tally(2, 2, Terms::default());
    network.seats[0].profile.trusts_host = true;
    let period = |network: &Network<Tally>| match network.store.keys().contains(&Key::SNAPSHOT) {
        true => 1 + network.round as usize % 5,
        false => 70,
    };
    survive(network.started(), period, restart);
}

#[test]
fn a_match_survives_lost_connections() {
    let redial = |network: &mut Network<Tally>, victim| network.dial(victim % 2);
    survive(
        tally(2, 2, Terms::default()).started(),
        |network| 1 + network.round as usize % 9,
        redial,
    );
}

#[test]
fn a_restart_replays_only_the_rounds_since_the_last_checkpoint() {
    let mut network = tally(2, CHECKPOINT_TURNS + 4, Terms::default()).started();
    network.run_to_turn(CHECKPOINT_TURNS + 2);
    for store in [&network.store, &network.seats[0].store] {
        let rounds = store.keys().into_iter().filter(|key| key.kind == Key::round(0).kind);
        assert!((6..=9).contains(&rounds.count()));
    }
    network.start(0);
    network.start_host();
    network.run();
    network.assert_verdict(0..2, Finding::Passed, &[], false);
    network.assert_played_by_the_rules(0..2);
}

#[test]
fn a_match_goes_on_under_other_circuits_from_any_round_of_a_turn() {
    let mut old = tally(2, 4, Terms::default()).started();
    old.run_to_turn(2);
    for _ in 0..3 {
        // One guest has had the round, and the other has not.
        let round = old.round;
        old.run_until(|old| old.round > round);
        old.step();
        let mut new = old.fork(Tally::<1> { seats: 2, turns: 4 }).started();
        new.run();
        new.assert_verdict(0..2, Finding::PassedByResults, &[], false);
        new.assert_played_by_the_rules(0..2);
        let is_anew = |update: &Update<_>| {
            matches!(update, Update::Progress { work: "Computing the match anew", .. })
        };
        assert!(new.seats[0].screen.updates.iter().any(is_anew));
    }
}

#[test]
fn a_guest_with_other_circuits_than_the_host_is_told_to_wait() {
    let mut old = tally(2, 1, no_audit());
    old.start_host();
    let mut new = old.fork(Tally::<1> { seats: 2, turns: 1 });
    new.start(0);
    let mut guest = new.seats[0].guest.take().unwrap();
    guest.connected();
    let Ok(Some(crate::hosted::GuestEvent::Send(hello))) = guest.poll(Default::default()) else {
        panic!("no hello")
    };
    let refusal = old.host.unwrap().admit(&hello).unwrap().unwrap_err();
    guest.handle(refusal.message()).unwrap();
    assert!(matches!(guest.poll(Default::default()), Err(Error::Refused(Refusal::OtherRelease))));
}

#[test]
fn a_seed_that_the_host_lost_is_sent_again_even_after_the_verdict() {
    let mut network = tally(2, 0, Terms::default()).started();
    network.upstream = Box::new(|seat, message| match message {
        ToHost::Statement(Statement::Reveal(_)) | ToHost::Done(_) if seat == 1 => None,
        message => Some(message),
    });
    network.wait(31);
    assert!(network.seats[1].screen.is_done && network.seats[0].screen.verdict().is_none());
    network.upstream = Box::new(|_, message| Some(message));
    network.start(1);
    network.run();
    network.assert_verdict(0..2, Finding::Passed, &[], false);
}
