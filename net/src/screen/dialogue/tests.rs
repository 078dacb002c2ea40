use std::sync::Arc;

use frog_engine::{SeatSet, Terms};
use frog_game::{FrogGame, Move, Scenario};

use super::*;

#[test]
fn a_person_is_asked_until_an_answer_counts_and_nothing_else_is_played() {
    let (commands, mut sent) = mpsc::unbounded_channel();
    let mut dialogue = Dialogue::<FrogGame>::new(commands);
    let mut step = |update: Option<Update<FrogGame>>, lines: &[&str]| {
        assert!(update.is_none_or(|update| !dialogue.show(update).unwrap()));
        lines.iter().for_each(|line| assert!(!dialogue.obey(line)));
        let command = sent.try_recv().ok();
        assert!(sent.is_empty(), "{lines:?} gave two commands");
        command
    };
    let game = Arc::new(Scenario::load("pond").unwrap()).into();
    let terms = Some(Terms::default());
    let seated = Update::Seated { game, seat: Some(1), protection: String::new(), terms };
    assert!(step(Some(seated), &["up", "yes", "/end", "/help"]).is_none());

    let words = |confirmed| Some(Update::SafetyWords { words: "a b".into(), confirmed });
    assert!(matches!(step(words(false), &["up", "no", "YES"]), Some(Command::ConfirmWords)));
    assert!(step(words(true), &["yes"]).is_none());

    let waiting_for = SeatSet::first(2);
    let choosing = || Some(Update::Choosing { turn: 1, waiting_for, time_left: None });
    assert!(matches!(
        step(choosing(), &["hop", "", "up", "down"]),
        Some(Command::Act(1, Move::Up))
    ));
    assert!(step(choosing(), &["down"]).is_none());
    let again = step(Some(Update::Refused(1)), &["left"]);
    assert!(matches!(again, Some(Command::Act(1, Move::Left))));

    let absence =
        Absence { seats: SeatSet::single(0), host: false, may_drop: false, votes: vec![] };
    let vote = step(Some(Update::Absence(Some(absence))), &["/drop", "/end"]);
    assert!(matches!(vote, Some(Command::Vote(Remedy::End))));
    assert!(step(None, &["/leave", "no", "yes"]).is_none());
    assert!(matches!(step(None, &["/leave", "y"]), Some(Command::Leave)));
    assert!(dialogue.obey("/quit"));
}
