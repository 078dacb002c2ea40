//! A host that changes what it relays is caught before a share is sent.

use fhe_core::codec;
use frog_game::online::{Player, Referee};
use frog_game::relay::{Error, Judge, Parcel, Party, ToGuest};
use keygen::channel::{Card, Mismatch, Secret};
use rand::RngExt;
use serde_bytes::Bytes;

use crate::table::{Table, Tamper};
use crate::{ToyTable, toy_table};

/// Changes the parcel of `from` in the delivery of `round` to `victim`: gives it the public part
/// that `forge` makes of the true one, or withholds it.
fn forging(
    victim: usize,
    round: u64,
    from: usize,
    forge: impl Fn(&[u8]) -> Option<Vec<u8>> + 'static,
) -> Tamper {
    Box::new(move |seat, message| {
        if let Ok(ToGuest::Delivery { round: this, mut parcels }) = codec::decode(message)
            && (seat, this) == (victim, round)
        {
            let parcel = parcels[from].unwrap();
            let public = forge(parcel.public);
            parcels[from] =
                public.as_ref().map(|public| Parcel { public: Bytes::new(public), ..parcel });
            *message = codec::encode(&ToGuest::Delivery { round, parcels });
        }
    })
}

fn flipped(bytes: &[u8]) -> Option<Vec<u8>> {
    Some(bytes.iter().map(|byte| byte ^ 1).collect())
}

/// Plays up to the moves of turn 1, lets `cheat` loose, which is told their round, and checks that
/// nobody posts the second round of an opening, which holds the shares. Returns what was found.
fn caught<P: Party, J: Judge>(
    mut table: Table<P, J>,
    cheat: impl FnOnce(u64) -> Tamper,
) -> Vec<Mismatch> {
    table.seats[0].idles_in = Some(1);
    table.settle();
    let moves = *table.seats[1].posts.keys().last().unwrap();
    table.tamper_down = cheat(moves);
    table.seats[0].idles_in = None;
    table.finish();
    for seat in &table.seats {
        assert!(seat.reports.keys().eq(&[0]), "a turn was opened");
        assert!(!seat.posts.contains_key(&(moves + 2)), "a share was sent");
    }
    mismatches(&table)
}

fn mismatches<P, J>(table: &Table<P, J>) -> Vec<Mismatch> {
    let errors = table.seats.iter().map(|seat| &seat.error);
    errors
        .filter_map(
            |error| if let Some(Error::Mismatch(found)) = error { Some(*found) } else { None },
        )
        .collect()
}

/// Runs each cheat on a new table of two seats, of which the second trusts the host.
fn assert_cheats_are_caught<P: Party, J: Judge>(table: impl Fn() -> Table<P, J>) {
    let changed_move = caught(table(), |moves| forging(0, moves, 1, flipped));
    assert_eq!(changed_move, [Mismatch::Altered(1)]);

    let late_for_one = caught(table(), |moves| forging(0, moves, 1, |_| None));
    assert_eq!(late_for_one, [Mismatch::History(1), Mismatch::History(0)]);

    let swapped_ciphertext = caught(table(), |_| {
        Box::new(|_, message| {
            if let Ok(ToGuest::Sealed { .. }) = codec::decode(message) {
                let middle = message.len() / 2 + 3;
                message[middle] ^= 1;
            }
        })
    });
    assert_eq!(swapped_ciphertext, [Mismatch::Ciphertexts(1), Mismatch::Ciphertexts(0)]);
}

#[test]
fn a_changed_move_a_split_story_and_a_swapped_ciphertext_are_caught() {
    assert_cheats_are_caught(|| toy_table(2, 0));
    assert_eq!(
        caught(toy_table(2, 0), |moves| forging(1, moves, 1, flipped)),
        [Mismatch::Altered(1)]
    );
}

#[test]
fn the_same_cheats_are_caught_under_real_encryption() {
    assert_cheats_are_caught(|| {
        let scenario = "size = [4, 4]\n[[frog]]\nat = [0, 0]\n[[frog]]\nat = [3, 3]";
        let mut table = Table::<Player, Referee>::new(scenario, 0);
        table.seats[1].trusts_host = true;
        table
    });
}

#[test]
fn a_key_other_than_the_one_committed_to_is_caught() {
    let mut table = toy_table(2, 0);
    let impostor = Card { key: Secret::fresh().public_key(), trusts_host: false };
    table.tamper_down = forging(0, 1, 1, move |_| Some(codec::encode(&impostor)));
    table.finish();
    assert_eq!(mismatches(&table), [Mismatch::Altered(1)]);
    assert_eq!(table.seats[0].introduction, None);
}

#[test]
fn only_a_move_may_be_withheld() {
    let mut table = toy_table(2, 0);
    table.tamper_down = forging(0, 3, 1, |_| None);
    table.finish();
    let error = table.seats[0].error.as_ref().unwrap().to_string();
    assert!(error.ends_with("the host withheld the message of frog 1"), "{error}");
}

/// A table whose host sends seat 0 this scenario.
fn welcoming(scenario: String) -> ToyTable {
    let mut table = toy_table(2, 0);
    table.tamper_down = Box::new(move |seat, message| {
        if let (0, Ok(ToGuest::Welcome(_))) = (seat, codec::decode(message)) {
            *message = codec::encode(&ToGuest::Welcome(&scenario));
        }
    });
    table.finish();
    table
}

#[test]
fn seats_that_were_sent_different_scenarios_stop() {
    let table = welcoming("size = [5, 4]\nturns = 3\n[[frog]]\n[[frog]]".into());
    assert_ne!(table.seats[0].introduction, table.seats[1].introduction);
    assert_eq!(mismatches(&table), [Mismatch::Altered(1), Mismatch::Altered(0)]);
}

#[test]
fn a_hosts_scenario_cannot_name_a_file() {
    let map = tempfile::NamedTempFile::with_suffix(".txt").unwrap();
    std::fs::write(&map, "....\n....\n").unwrap();
    let table = welcoming(format!("map_file = {:?}\n[[frog]]\n[[frog]]", map.path()));
    assert!(
        matches!(&table.seats[0].error, Some(Error::Host(cause)) if cause.contains("bad scenario"))
    );
}

/// One message of each match is mutated. Nothing may panic, and no two seats may go on to
/// different views.
#[test]
fn fuzzed_messages_never_split_a_match() {
    for (seed, mut rng) in fuzzer::cases(1000) {
        let mut table = toy_table(3, seed);
        let mut countdown = rng.random_range(0..60);
        let tamper = if seed % 2 == 0 { &mut table.tamper_up } else { &mut table.tamper_down };
        *tamper = Box::new(move |_, message| {
            countdown -= 1;
            if countdown == -1 {
                fuzzer::mutate(message, &mut rng);
            }
        });
        table.finish();
        for (turn, (report, _)) in &table.seats[0].reports {
            let agrees = |(other, _): &(_, _)| other == report;
            assert!(
                table.seats.iter().all(|seat| seat.reports.get(turn).is_none_or(agrees)),
                "seed {seed}"
            );
        }
    }
}
