//! The relay's state machines, under crashes, a bad network and a host that cheats.

mod admission;
mod cheating;
mod machine;
mod recovery;
mod table;
mod timing;
mod toy;

use frog_game::Move;
use frog_game::relay::{Ending, Key};

type ToyTable = table::Table<toy::Toy, toy::ToyJudge>;

const TURNS: u32 = 3;

/// A toy match in which the last of several seats trusts the host.
fn toy_table(frogs: usize, seed: u64) -> ToyTable {
    let scenario = format!("size = [4, 4]\nturns = {TURNS}\n{}", "[[frog]]\n".repeat(frogs));
    let mut table = ToyTable::new(&scenario, seed);
    table.seats[frogs - 1].trusts_host = frogs > 1;
    table
}

/// Checks that the match ended, alike for all, and returns the moves that counted in each turn.
fn assert_finished(table: &ToyTable) -> Vec<Vec<Move>> {
    assert!(table.host_error.is_none(), "{:?}", table.host_error);
    let scores = table.scores.clone().expect("the match ended");
    assert_eq!(table.host.as_ref().unwrap().unfinished(), [0; 0]);
    let has_mail = table.machine.0.disk.borrow().keys().any(|key| matches!(key, Key::Mail(..)));
    assert!(!has_mail, "the host kept private parts that nobody needs");

    let moves_in = |turn| {
        let moved =
            |seat: &table::Seat<_>| seat.reports.get(&turn).map_or(Move::Stay, |report| report.1);
        table.seats.iter().map(moved).collect::<Vec<_>>()
    };
    for seat in &table.seats {
        assert!(seat.error.is_none() && seat.dismissed, "{:?}", seat.error);
        assert_eq!(seat.introduction, table.seats[0].introduction);
        if seat.ending != Some(Ending::Left) {
            assert_eq!(seat.ending, Some(Ending::Scores(scores.clone())));
            assert!(seat.reports.keys().copied().eq(0..=TURNS), "a turn was lost");
        }
        for (&turn, (report, _)) in &seat.reports {
            let opened = &report.ledger.as_ref().unwrap().monsters;
            assert!(opened.iter().copied().eq(moves_in(turn).into_iter().map(|step| step as u8)));
        }
    }
    (1..=TURNS).map(moves_in).collect()
}

/// The moves of a match in which nothing goes wrong.
fn plan(frogs: usize) -> Vec<Vec<Move>> {
    (1..=TURNS).map(|turn| (0..frogs).map(|seat| table::planned(seat, turn)).collect()).collect()
}

#[test]
fn one_to_eight_seats_play_a_match() {
    for frogs in 1..=8 {
        let mut table = toy_table(frogs, 0);
        table.finish();
        assert_eq!(assert_finished(&table), plan(frogs));
        let (words, trusting) = table.seats[0].introduction.clone().unwrap();
        assert_eq!(words.split(' ').count(), 5);
        assert_eq!(trusting, Vec::from_iter((frogs > 1).then_some(frogs - 1)));
    }
}
