//! Matches in which nobody lies, and nothing is lost.

use std::sync::Arc;

use fhe_core::codec;

use super::{Tally, no_audit, tally};
use crate::hosted::{Error, Guest, GuestEvent, Key, MemoryStore, Refusal, Store, Ticket, summary};
use crate::seat::{Command, Presence, Update};
use crate::{Finding, Profile, SeatSet, Terms};

fn passes(seats: usize, turns: u32) {
    let mut network = tally(seats, turns, Terms::default()).started();
    network.run();
    network.assert_verdict(0..seats, Finding::Passed, &[], false);
    network.assert_played_by_the_rules(0..seats);
}

#[test]
fn a_match_passes_its_audit_and_leaves_its_turns_and_no_secret() {
    let mut network = tally(2, 3, Terms::default());
    network.seats[1].profile =
        Profile { name: "Ada\x1b".into(), trusts_host: true, ..Profile::default() };
    network = network.started();
    network.run();
    network.assert_verdict(0..2, Finding::Passed, &[], false);
    network.assert_played_by_the_rules(0..2);
    assert_eq!(network.seats[0].screen.record().unwrap().names, ["Player 0", "Ada\\u{1b}"]);
    assert_eq!(network.screen.verdict(), network.seats[0].screen.verdict());
    assert!(
        network.screen.is_done
            && network.screen.reports().iter().all(|report| report.views.is_empty())
    );
    for store in [&network.store, &network.seats[0].store] {
        assert!(store.keys().into_iter().all(Key::is_kept));
        assert_eq!(summary(store).unwrap().unwrap().turn, Some(3));
    }

    network.kill_host();
    (0..2).for_each(|seat| network.start(seat));
    network.run();
    network.assert_played_by_the_rules(0..2);
    assert!(network.seats[0].screen.is_done);
}

#[test]
fn one_player_can_play_alone() {
    passes(1, 1);
}

#[test]
#[ignore = "takes minutes"]
fn a_hundred_honest_matches_pass() {
    (0..100).for_each(|number| {
        passes([2, 2, 2, 3, 2, 2, 3, 2, 2, 4][number % 10], 1 + number as u32 % 3)
    });
}

#[test]
fn words_gate_the_first_view_and_only_time_that_a_player_has_counts() {
    let mut network = tally(2, 2, Terms { turn_seconds: 10, ..no_audit() });
    network.seats[1].is_playing = false;
    network = network.started();
    network.wait(20);
    assert!(network.seats.iter().all(|seat| seat.screen.reports().is_empty()));
    assert_eq!(network.seats[0].screen.words().unwrap(), network.seats[1].screen.words().unwrap());

    network.command(1, Command::ConfirmWords);
    network.command(1, Command::Attending(false));
    network.wait(20);
    network.command(1, Command::Attending(true));
    network.command(1, Command::Act(1, 200));
    network.wait(6);
    assert!(
        network.seats[1]
            .screen
            .last(|update| matches!(update, Update::Refused(1)).then_some(()))
            .is_some()
    );
    network.kill_host();
    network.wait(20);
    network.start_host();
    network.wait(3);
    assert_eq!(network.seats[0].screen.reports().len(), 1);
    network.wait(2);
    let late = |update: &Update<_>| {
        if let Update::Turn { report, late, .. } = update {
            Some((report.turn, *late))
        } else {
            None
        }
    };
    assert_eq!(network.seats[0].screen.last(late), Some((1, SeatSet::single(1))));

    // Without an audit the other player must never hold the whole key, so the match ends.
    network.command(1, Command::Leave);
    network.run();
    network.assert_verdict(0..2, Finding::NotAudited, &[], false);
    assert!(
        network.seats[0].screen.reports().len() == 2 && network.seats[0].screen.record().is_none()
    );
}

#[test]
fn those_who_leave_are_audited_and_get_the_scores_later() {
    let mut network = tally(3, 5, Terms::default());
    network.seats[2].profile.trusts_host = true;
    network = network.started();
    for (turn, leaver) in [(1, 2), (3, 0)] {
        network.run_to_turn(turn);
        network.command(leaver, Command::Leave);
    }
    assert_eq!(network.seats[2].screen.verdict().unwrap().scores, None);
    network.start(2);
    assert!(network.run_until(|network| network.seats[1].screen.verdict().is_some()));
    network.assert_played_by_the_rules([1]);
    let presence = |update: &Update<_>| {
        if let Update::Players(players) = update { Some(players[2].presence) } else { None }
    };
    assert_eq!(network.seats[1].screen.last(presence), Some(Presence::Left));
    network.run();
    network.assert_verdict([0, 2], Finding::Left, &[], false);
    assert_eq!(
        network.seats[2].screen.verdict().unwrap().scores,
        network.screen.verdict().unwrap().scores
    );
}

#[test]
fn a_seat_belongs_to_the_first_who_shows_its_ticket() {
    let mut network = tally(2, 1, Terms::default());
    network.start_host();
    network.start(0);
    network.run();
    let mut answer = |ticket| {
        let mut guest = Guest::<Tally, _>::open(
            MemoryStore::default(),
            ticket,
            Profile::default(),
            None,
            Arc::new(|_, _| {}),
        )
        .unwrap();
        guest.connected();
        let Ok(Some(GuestEvent::Send(hello))) = guest.poll(Default::default()) else {
            panic!("no hello")
        };
        network.host.as_mut().unwrap().admit(&hello).unwrap()
    };
    assert_eq!(answer(Ticket { seat: 0, password: [0; 16] }), Err(Refusal::UsedInvite));
    assert_eq!(answer(Ticket { seat: 1, password: [0; 16] }), Err(Refusal::WrongInvite));
    assert_eq!(answer(Ticket { seat: 9, password: [9; 16] }), Err(Refusal::WrongInvite));

    // A copy from before a round that the seat has posted after could use a pad twice.
    let copy = network.seats[0].store.fork();
    network.start(1);
    network.run_until(|network| network.round > 2);
    network.seats[0].store = copy;
    network.start(0);
    network.run();
    assert!(matches!(network.seats[0].screen.error, Some(Error::Refused(Refusal::GuestBehind))));
}

/// If a hash here must change, so must `PROTOCOL`, or `CIRCUITS` if only ciphertexts have changed:
/// programs that differ in any byte cannot play together.
#[test]
fn the_transcript_and_the_store_of_thirty_turns_are_pinned() {
    let mut network = tally(2, 31, Terms::default());
    for (seat, byte) in network.seats.iter_mut().zip(1u8..) {
        seat.store.save(Key::IDENTITY, &([byte; 32], [byte + 2; 32])).unwrap();
    }
    network.store.save(Key::IDENTITY, &[9u8; 32]).unwrap();
    network = network.started();
    network.run_to_turn(30);
    let store = &network.seats[0].store;
    let hash = |is_wanted: fn(&Key) -> bool| {
        let records = store
            .keys()
            .into_iter()
            .filter(is_wanted)
            .map(|key| (key.kind, key.number, store.get(key).unwrap()));
        blake3::hash(&codec::encode(&records.collect::<Vec<_>>())).to_hex()[..32].to_string()
    };
    assert_eq!(
        [hash(|key| key.kind == Key::entry(0).kind), hash(|_| true)],
        ["686ec531bf850191ef7532caaa1b520c", "f9e7a92ae5ddd4b61a1040a87617c737"]
    );
}
