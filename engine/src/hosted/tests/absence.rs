//! Players, and hosts, who never come back.

use super::{Network, Tally, no_audit, tally};
use crate::hosted::Key;
use crate::seat::{Command, Remedy, Update};
use crate::{Finding, SeatSet, Terms};

fn with_quorum() -> Network<Tally> {
    tally(3, 2, Terms { quorum: Some(2), absent_seconds: Some(3), ..Terms::default() })
}

/// Kills a seat for good, and checks that the other two finish.
fn finish_without(mut network: Network<Tally>, victim: usize) {
    network.kill(victim);
    network.wait(12);
    let others = SeatSet::first(3).without(victim);
    network.assert_verdict(others, Finding::Passed, &[], false);
    network.assert_played_by_the_rules(others);
}

#[test]
fn a_quorum_drops_a_player_in_the_ceremony_in_an_opening_and_in_the_audit() {
    let mut network = with_quorum().started();
    network.run_until(|network| network.round == 4);
    finish_without(network.fork(network.game.clone()).started(), 0);

    network.run_to_turn(1);
    let round = network.round;
    network.run_until(|network| network.round == round + 2);
    let mut dropped = network.fork(network.game.clone()).started();
    dropped.kill(1);
    dropped.wait(4);
    dropped.start(1);
    dropped.wait(1);
    dropped.assert_played_by_the_rules([0, 2]);

    network.run_until(|network| {
        network.screen.updates.iter().any(|update| matches!(update, Update::Scores(_)))
    });
    finish_without(network, 2);
}

#[test]
#[ignore = "takes minutes"]
fn a_quorum_drops_a_player_who_is_killed_in_any_round() {
    let mut network = with_quorum().started();
    let mut last = None;
    while network.seats.iter().all(|seat| seat.screen.verdict().is_none()) {
        // The rounds that carry the rotation key are all alike, so one in eight stands for them.
        let statements = network.store.keys().contains(&Key::CLOSING).then(|| network.statements());
        let point = (
            if (12..44).contains(&network.round) { network.round / 8 } else { 100 + network.round },
            statements,
        );
        if last.replace(point) != Some(point) {
            finish_without(
                network.fork(network.game.clone()).started(),
                network.round as usize % 3,
            );
        }
        assert!(network.step());
    }
}

impl Network<Tally> {
    /// A number that grows with each statement that the host has stored.
    fn statements(&self) -> usize {
        crate::hosted::Store::get(&self.store, Key::CLOSING).unwrap().unwrap_or_default().len()
    }
}

#[test]
fn a_match_waits_until_all_who_are_present_agree_to_end_it() {
    let mut network = tally(3, 9, no_audit()).started();
    network.run_to_turn(1);
    network.kill(1);
    network.command(0, Command::Vote(Remedy::End));
    network.wait(200);
    network.command(2, Command::Vote(Remedy::Drop));
    network.command(0, Command::Vote(Remedy::End));
    network.wait(1);
    assert!(network.seats.iter().all(|seat| seat.screen.verdict().is_none()));

    let mut hostless = network.fork(network.game.clone());
    hostless.start(0);
    hostless.wait(2);
    hostless.command(0, Command::Vote(Remedy::End));
    hostless.run();
    hostless.assert_verdict([0], Finding::Abandoned, &[], true);

    network.command(2, Command::Vote(Remedy::End));
    network.run();
    network.assert_verdict([0, 2], Finding::Abandoned, &[1], false);
    let (screen, store) = (&network.seats[0].screen, &network.seats[0].store);
    let parity = screen.reports().last().unwrap().ledger.unwrap();
    assert_eq!(
        screen.verdict().unwrap().line(),
        format!(r#"{{"scores":[{parity},{parity},{parity}],"audit":"incomplete","blame":[1]}}"#)
    );
    assert!(store.keys().into_iter().all(Key::is_kept) && network.screen.is_done);
}

#[test]
fn a_player_who_stays_connected_and_sends_nothing_can_be_given_up_on() {
    let mut network =
        tally(2, 9, Terms { turn_seconds: 5, absent_seconds: Some(1), ..no_audit() }).started();
    network.run_to_turn(0);
    network.upstream = Box::new(|seat, message| (seat == 0).then_some(message));
    network.wait(120);
    assert!(network.seats[0].screen.verdict().is_none());
    network.wait(10);
    network.assert_verdict([0], Finding::Abandoned, &[1], false);
}
