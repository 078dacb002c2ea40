//! Crashes at every point, and messages that are dropped, repeated or late.

use frog_game::Move;
use frog_game::relay::{Ending, Error, Key, Refusal, StoreError};

use crate::machine::Machine;
use crate::{ToyTable, assert_finished, plan, toy_table};

/// A match with a seat that is late, one that leaves and one that trusts the host.
fn eventful(seed: u64) -> ToyTable {
    let mut table = toy_table(3, seed);
    table.seats[0].idles_in = Some(1);
    table.seats[1].leaves_in = Some(3);
    table
}

/// The machine of a seat, or after those, of the host.
fn machine(table: &ToyTable, process: usize) -> Machine {
    table.seats.get(process).map_or(&table.machine, |seat| &seat.machine).clone()
}

#[test]
fn every_process_resumes_from_every_crash_point() {
    for process in 0..4 {
        for point in 0.. {
            let mut table = eventful(point.into());
            let machine = machine(&table, process);
            machine.0.crash_at.set(Some(point));
            table.finish();

            let moves = assert_finished(&table);
            for (turn, seat) in (0..3).flat_map(|turn| (0..3).map(move |seat| (turn, seat))) {
                let stays = [(0, 0), (2, 1)].contains(&(turn, seat));
                assert_eq!(
                    moves[turn][seat] == Move::Stay,
                    stays,
                    "process {process}, point {point}"
                );
                assert!(stays || seat == process || moves[turn][seat] == plan(3)[turn][seat]);
            }
            assert_eq!(table.seats[1].ending, Some(Ending::Left));
            if machine.0.effects.get() <= point {
                assert!(point > 50, "process {process} has only {point} crash points");
                break;
            }
        }
    }
}

#[test]
fn a_match_outlasts_dropped_repeated_and_late_messages_while_all_crash() {
    let mut late_moves = 0;
    for seed in 0..300 {
        let mut table = eventful(seed);
        table.trouble = 0.05;
        for process in 0..4 {
            let point = (seed as u32 * 7 + process as u32 * 31) % 120;
            machine(&table, process).0.crash_at.set(Some(point));
        }
        table.finish();
        late_moves += usize::from(assert_finished(&table)[1].contains(&Move::Stay));
    }
    assert!(late_moves > 10, "only {late_moves} moves were overtaken by the timer");
}

#[test]
fn the_host_holds_at_most_two_rounds_of_a_seats_private_parts() {
    let mut table = toy_table(3, 0);
    let machine = table.machine.clone();
    table.seats[0].idles_in = Some(2);
    table.tamper_down = Box::new(move |seat, _| {
        let disk = machine.0.disk.borrow();
        assert!(
            disk.keys().filter(|key| matches!(key, Key::Mail(to, _) if *to == seat)).count() <= 2
        );
    });
    table.finish();
    assert_finished(&table);
}

#[test]
fn the_last_to_leave_opens_the_scores() {
    let mut table = toy_table(2, 0);
    (table.seats[0].leaves_in, table.seats[1].leaves_in) = (Some(1), Some(2));
    table.finish();
    assert_eq!(table.seats[0].ending, Some(Ending::Left));
    assert_eq!(table.seats[1].ending, Some(Ending::Scores(table.scores.unwrap())));
    assert!(table.seats.iter().all(|seat| seat.dismissed));
}

#[test]
fn an_old_copy_of_a_store_is_refused() {
    for (process, refusal) in [(0, Refusal::GuestBehind), (2, Refusal::HostBehind)] {
        let mut table = toy_table(2, 0);
        (table.seats[0].idles_in, table.seats[1].idles_in) = (Some(1), Some(3));
        let patience = table.settle().unwrap();
        let copy = machine(&table, process).0.disk.borrow().clone();
        table.now += patience;
        table.settle();

        machine(&table, process).0.disk.replace(copy);
        (table.host, table.seats[0].guest) = (None, None);
        (0..2).for_each(|seat| table.cut(seat));
        table.finish();
        assert!(matches!(table.host_error, Some(Error::Refused(found)) if found == refusal));
    }
}

#[test]
fn a_guest_whose_log_does_not_replay_sends_nothing() {
    let mut table = toy_table(2, 0);
    table.seats[1].idles_in = Some(2);
    table.settle();
    let seat = &mut table.seats[0];
    seat.machine.0.disk.borrow_mut().retain(|key, _| !matches!(key, Key::Choice(_)));
    (seat.guest, seat.posts) = Default::default();
    table.cut(0);
    table.finish();
    assert!(matches!(table.seats[0].error, Some(Error::Store(StoreError::Damaged(_)))));
    assert!(table.seats[0].posts.is_empty());
}
