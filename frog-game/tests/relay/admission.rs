//! Who gets a seat, and what loses it.

use fhe_core::codec;
use frog_game::relay::{Hello, PART_LIMIT, Refusal, Ticket, ToHost};
use serde_bytes::Bytes;

use crate::table::ticket;
use crate::{ToyTable, assert_finished, toy_table};

/// A match that waits for the first move of seat 1.
fn waiting() -> ToyTable {
    let mut table = toy_table(2, 0);
    table.seats[1].idles_in = Some(1);
    table.settle();
    table
}

#[test]
fn a_wrong_or_used_invite_is_refused_even_after_a_restart() {
    let mut table = waiting();
    table.host = None;
    (0..2).for_each(|seat| table.cut(seat));
    table.settle();
    for (ticket, refusal) in [
        (Ticket { seat: 0, ..ticket(1) }, Refusal::WrongInvite),
        (ticket(2), Refusal::WrongInvite),
        (ticket(0), Refusal::UsedInvite),
    ] {
        let hello = Hello { ticket, claim: [9; 32], next: 0 };
        assert_eq!(table.host.as_mut().unwrap().check(&hello).unwrap(), Some(refusal));
    }
    table.finish();
    assert_finished(&table);
}

#[test]
fn a_seat_that_breaks_a_limit_is_expelled_and_can_come_back() {
    let post = |round, public: &[u8]| {
        codec::encode(&ToHost::Post {
            round,
            public: Bytes::new(public),
            private: Default::default(),
        })
    };
    let current = *waiting().seats[0].posts.keys().last().unwrap();
    for (message, times, refusal) in [
        (post(current, &vec![0; PART_LIMIT + 1]), 1, Some(Refusal::BadMessage)),
        (post(current + 1, b""), 1, Some(Refusal::BadMessage)),
        (codec::encode(&ToHost::Done), 1, Some(Refusal::BadMessage)),
        (b"ribbit".to_vec(), 1, Some(Refusal::BadMessage)),
        (post(0, b""), 16, None),
        (post(0, b""), 17, Some(Refusal::Flood)),
    ] {
        let mut table = waiting();
        (0..times).for_each(|_| table.inject(1, message.clone()));
        table.settle();
        assert_eq!(table.seats[1].expelled, refusal);
        table.seats[1].error = None;
        table.finish();
        assert_finished(&table);
    }
}
