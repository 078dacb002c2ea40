//! The turn timer.

use std::time::Duration;

use frog_game::Move;

use crate::table::TURN_TIME;
use crate::{assert_finished, plan, toy_table};

#[test]
fn a_late_frog_stays_when_the_time_is_up_and_no_sooner() {
    let mut table = toy_table(3, 0);
    table.seats[1].idles_in = Some(2);
    assert_eq!(table.settle(), Some(TURN_TIME));
    let moment = Duration::from_millis(1);
    table.now += TURN_TIME - moment;
    assert_eq!(table.settle(), Some(moment));
    assert!(!table.seats[0].reports.contains_key(&2));

    table.now += moment;
    assert_eq!(table.settle(), None);
    let mut expected = plan(3);
    expected[1][1] = Move::Stay;
    assert_eq!(assert_finished(&table), expected);
}

#[test]
fn a_turn_passes_in_which_all_are_late() {
    let mut table = toy_table(2, 0);
    table.seats.iter_mut().for_each(|seat| seat.idles_in = Some(1));
    table.finish();
    assert_eq!(assert_finished(&table)[0], [Move::Stay; 2]);
}

#[test]
fn a_lost_connection_pauses_the_timer_and_everybody_is_told() {
    let mut table = toy_table(3, 0);
    table.seats[1].idles_in = Some(1);
    table.settle();
    let spent = Duration::from_secs(45);
    table.now += spent;
    table.seats[1].offline = true;
    table.cut(1);
    assert_eq!(table.settle(), None);
    for seat in [&table.seats[0], &table.seats[2]] {
        assert_eq!((&*seat.missing, seat.time_left), (&[1][..], None));
    }

    table.now += Duration::from_secs(86_400);
    table.seats[1].offline = false;
    assert_eq!(table.settle(), Some(TURN_TIME - spent));
    for seat in &table.seats {
        assert_eq!((&*seat.missing, seat.time_left), (&[][..], Some(TURN_TIME - spent)));
    }
    table.seats[1].idles_in = None;
    table.finish();
    assert_eq!(assert_finished(&table), plan(3));
}
