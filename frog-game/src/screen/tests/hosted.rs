//! What a hosted match adds: the lobby, absence, leaving and the audit.

use frog_engine::seat::{Absence, Player, Presence, Remedy};
use frog_engine::{Finding, Profile, Verdict};

use super::*;
use crate::FrogGame;

const TRIO: &str = "size = [9, 2]\nturns = 2\nitem = [{ at = [1, 0], points = 2 }, { at = [5, 1] }]
    frog = [{ at = [0, 0] }, { at = [8, 0] }, { at = [8, 1] }]";

fn players(presences: [Presence; 3]) -> Update<FrogGame> {
    let player = |(name, presence): (&str, _)| Player {
        profile: Profile { name: name.into(), ..Profile::default() },
        presence,
    };
    Update::Players(["Ann", "Bo", "Cy"].into_iter().zip(presences).map(player).collect())
}

fn trio() -> Sitting {
    let mut sitting = Sitting::seated(TRIO, Some(0), Some(Terms::default()));
    sitting.tell(players([Presence::Here; 3]));
    sitting.commands(0);
    sitting
}

fn states(sitting: &Sitting) -> [&str; 3] {
    [0, 1, 2].map(|frog| sitting.model.state_of(frog))
}

fn absence(seats: SeatSet, host: bool) -> Absence {
    Absence { seats, host, may_drop: !host, votes: vec![None; 3] }
}

#[test]
fn the_lobby_gives_the_terms_the_time_left_and_the_words_to_confirm() {
    let game = trio().local.game().clone();
    let (mut model, second) = (Model::default(), Duration::from_secs(1));
    let terms = Terms { audit: false, ..Terms::default() };
    model.apply(
        Update::Seated { game, seat: Some(0), protection: String::new(), terms: Some(terms) },
        second,
    );
    assert_eq!(model.terms(), terms.sentences());
    model.apply(Update::SafetyWords { words: "one two".into(), confirmed: false }, second);
    model.apply(Update::Progress { work: "Making keys", done: 0.25 }, second);
    model.apply(Update::Progress { work: "Making keys", done: 0.5 }, 3 * second);
    assert_eq!(model.status(), "Making keys: 50%, about 4 s left");
    model.apply(Update::Progress { work: "Making keys", done: 0.998 }, 7 * second);
    assert_eq!(model.status(), "Waiting for you to confirm the safety words");
    model.order(Order::Move(Move::Up), 7 * second);
    assert!(model.poll(7 * second).is_none() && model.waiting_moves().0.is_empty());
    model.order(Order::ConfirmWords, 7 * second);
    assert!(matches!(model.poll(7 * second), Some(Command::ConfirmWords)));
}

#[test]
fn late_and_left_players_are_named_in_the_turn_that_they_missed() {
    let mut sitting = trio();
    sitting.tell(players([Presence::Here, Presence::Here, Presence::Left]));
    assert_eq!(states(&sitting), ["thinking", "moved", "left"]);
    sitting.turn(Move::Stay, SeatSet::single(1));
    let entries = sitting.model.scene().journal.entries.iter();
    let entries: Vec<_> = entries.map(|entry| (entry.turn, entry.text.as_str())).collect();
    assert_eq!(entries, [(1, "Cy left the match"), (1, "Bo was late, and stayed")]);
    assert_eq!(sitting.news(), "Bo was late, and stayed");
    assert_eq!(sitting.model.leaving_means(), Some(Terms::default().leaving(2)));
}

#[test]
fn an_absent_player_stops_the_timer_and_can_be_voted_on() {
    let (mut sitting, minute) = (trio(), Duration::from_secs(60));
    let waiting_for = SeatSet::single(2);
    sitting.tell(Update::Choosing { turn: 1, waiting_for, time_left: Some(minute) });
    assert_eq!(sitting.model.status(), "Waiting for Cy");
    assert_eq!(sitting.model.time_left(minute / 4), Some(3 * minute / 4));
    sitting.order(Order::Vote(Remedy::End));
    assert!(sitting.commands(0).is_empty(), "nobody is absent");

    let votes = vec![None, Some(Remedy::Drop), None];
    sitting.tell(Update::Absence(Some(Absence { votes, ..absence(waiting_for, false) })));
    assert_eq!(sitting.model.status(), "Paused: waiting for Cy");
    assert_eq!(sitting.model.time_left(minute / 4), None);
    let labels: Vec<_> = sitting.model.ballots().into_iter().map(|ballot| ballot.label).collect();
    assert_eq!(labels, ["Agree to end the match", "Drop Cy and play on (for: Bo)"]);
    sitting.order(Order::Vote(Remedy::Drop));
    assert!(matches!(sitting.commands(0)[..], [Command::Vote(Remedy::Drop)]));
}

#[test]
fn without_the_host_nobody_is_known_to_be_there() {
    let mut sitting = trio();
    sitting.tell(Update::Absence(Some(absence(SeatSet::EMPTY, true))));
    assert_eq!(states(&sitting), ["offline", "unknown", "unknown"]);
    assert_eq!(sitting.model.status(), "No connection to the host; trying again");
    sitting.order(Order::Leave);
    assert_eq!(sitting.model.status(), "Leaving: still waiting for the host");
}

#[test]
fn scores_are_unchecked_until_the_verdict_and_a_void_match_has_no_winner() {
    let mut sitting = trio();
    sitting.play("rs");
    sitting.tell(Update::Progress { work: "Auditing", done: 0.5 });
    let outcome = sitting.model.outcome().unwrap();
    assert_eq!(sitting.model.status(), "You win! (unchecked)");
    assert_eq!(outcome.audit.unwrap(), "These scores are unchecked. Auditing: 50%");
    assert!(!outcome.may_play_again && !sitting.model.is_settled());

    let blame = SeatSet::single(1);
    sitting.tell(Update::Verdict(Verdict { blame, ..Verdict::new(Finding::Deviation, None) }));
    let outcome = sitting.model.outcome().unwrap();
    assert!(outcome.failed && outcome.ranking.iter().all(|rank| rank.place.is_none()));
    assert!(outcome.audit.unwrap().starts_with("The match is void: Bo sent"));
}

#[test]
fn a_failure_before_any_seat_is_shown_alone() {
    let mut model = Model::default();
    model.apply(Update::Failed("This invite is for another match".into()), Duration::ZERO);
    assert_eq!(model.status(), "This invite is for another match");
}
