//! The terminal screen, drawn into memory.

use fhe_core::BackendName;
use frog_engine::seat::{Absence, Command, Remedy, Update};
use frog_engine::{SeatSet, Terms};
use frog_game::{Local, Options, Scenario};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::*;

const POND: &str = r#"
    name = "Tiny \u001b[2J pond"
    ledger = "public"
    radius = 1
    map = """
    ........
    .#....~.
    ........
    """
    frog = [{ at = [2, 1] }, { at = [7, 0] }, { at = [7, 2] }, { at = [0, 0] }]
    monster = [{ name = "Imp", at = [1, 2], hp = 3 }]
    item = [{ name = "Sword", at = [5, 1], atk = 2 }]
"#;

const NOW: Duration = Duration::ZERO;

fn picture(screen: &mut Screen, width: u16, height: u16) -> String {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| layout::draw(frame, screen, NOW)).unwrap();
    terminal.backend().to_string()
}

#[track_caller]
fn assert_shows(screen: &mut Screen, texts: &[&str]) {
    let picture = picture(screen, 80, 24);
    texts.iter().for_each(|text| assert!(picture.contains(text), "{text:?} is not in\n{picture}"));
}

/// Types the keys at once, and gives the last command that follows.
fn press(screen: &mut Screen, keys: &str) -> Option<Command<FrogGame>> {
    keys.chars().for_each(|key| screen.press(KeyCode::Char(key).into(), NOW));
    std::iter::from_fn(|| screen.model.poll(NOW)).last()
}

fn lobby(terms: Option<Terms>) -> (Screen, Local) {
    let scenario = Arc::new(Scenario::parse(POND, "test", None).unwrap());
    let options = Options { backend: BackendName::Clear, ..Options::default() };
    let local = Local::recorded(scenario, options, Arc::new(|_, _| {})).unwrap();
    let (mut screen, game) = (Screen::default(), local.game().clone());
    screen
        .model
        .apply(Update::Seated { game, seat: Some(0), protection: String::new(), terms }, NOW);
    (screen, local)
}

/// A match in which frog 0 has hopped to the right `hops` times.
fn after(hops: u32, terms: Option<Terms>) -> (Screen, Local) {
    let (mut screen, mut local) = lobby(terms);
    for turn in 0..=hops {
        if turn > 0 {
            local.play(&[Move::Right, Move::Stay, Move::Stay, Move::Stay]).unwrap();
        }
        let (report, actions) = (local.report().clone(), vec![Some(Move::Right)]);
        let (late, took) = (SeatSet::EMPTY, Duration::from_millis(250));
        screen.model.apply(Update::Turn { report, actions, late, took }, NOW);
    }
    let choosing =
        Update::Choosing { turn: hops + 1, waiting_for: SeatSet::single(0), time_left: None };
    screen.model.apply(choosing, NOW);
    (screen, local)
}

fn finished() -> Screen {
    let (mut screen, mut local) = after(2, None);
    local.scores().unwrap();
    screen.model.apply(Update::Record(local.record().unwrap().clone().into()), NOW);
    screen.model.apply(Update::Scores(vec![1, 4, 4, 0]), NOW);
    screen
}

#[test]
fn it_shows_the_fogged_map_and_all_around_it() {
    let (mut screen, _) = after(2, None);
    assert_shows(&mut screen, &["  · · . . .     ", "  ##· . @0+a~~  ", "  m?· . . .     "]);
    assert_shows(&mut screen, &["turn 2 of 200", "hp 5 atk 1 pts 0", "Sword +2 atk", "250 ms"]);
    assert_shows(&mut screen, &["Your move", r"Tiny \u{1b}[2J pond"]);
    assert!(!picture(&mut screen, 80, 24).contains("Frog 1 (7,0)"));
    screen.press(KeyCode::Tab.into(), NOW);
    assert_shows(&mut screen, &["Frog 0 (4,1)", "Frog 1 (7,0)", "Frog 2 (7,2)", "Frog 3 (0,0)"]);
}

#[test]
fn the_first_screen_gives_the_goal_the_keys_and_the_terrain_and_help_the_rest() {
    let (mut screen, _) = after(0, None);
    assert_shows(
        &mut screen,
        &["Most points in 200 turns wins", "WASD move", "~~ water", "? help"],
    );
    press(&mut screen, "?");
    assert_shows(&mut screen, &["you lose its atk", "Bites", "Safe ground", "Portals", "The end"]);
    assert!(press(&mut screen, "d").is_none(), "the key only closes the help");
}

#[test]
fn quick_keys_wait_in_sight_and_a_held_key_does_not() {
    let (mut screen, _) = after(0, None);
    assert!(matches!(press(&mut screen, "dSd"), Some(Command::Act(1, Move::Right))));
    (1..9)
        .for_each(|repeat| screen.press(KeyCode::Right.into(), Duration::from_millis(33 * repeat)));
    assert_shows(&mut screen, &["Next: ↓ →  "]);
    screen.press(KeyCode::Esc.into(), NOW);
    assert!(!picture(&mut screen, 80, 24).contains("Next"));
}

#[test]
fn the_lobby_gives_the_terms_and_takes_a_yes_for_the_words() {
    let (mut screen, _) = lobby(Some(Terms { quorum: Some(3), ..Terms::default() }));
    screen.model.apply(Update::SafetyWords { words: "oak elm".into(), confirmed: false }, NOW);
    assert_shows(
        &mut screen,
        &["oak elm", "press y", "an audit checks", "Any 3 players", "60 s", "@3"],
    );
    assert!(matches!(press(&mut screen, "y"), Some(Command::ConfirmWords)));
}

#[test]
fn leaving_and_voting_ask_first() {
    let (mut screen, _) = after(1, Some(Terms::default()));
    assert_shows(&mut screen, &["audit checks every player"]);
    let absence = Absence { seats: SeatSet::single(2), host: false, may_drop: true, votes: vec![] };
    screen.model.apply(Update::Absence(Some(absence)), NOW);
    assert_shows(&mut screen, &["e: Agree to end the match; x: Drop Frog 2"]);
    assert!(press(&mut screen, "ewyl").is_none());
    assert_shows(&mut screen, &["Leave for good?", "If you leave"]);
    assert!(matches!(press(&mut screen, "nxy"), Some(Command::Vote(Remedy::Drop))));
    assert!(matches!(press(&mut screen, "ly"), Some(Command::Leave)));
    screen.press(KeyEvent::new(KeyCode::Char('c'), KeyModifiers::CONTROL), NOW);
    assert!(screen.quit);
}

#[test]
fn the_scores_close_reopen_and_lead_to_the_replay() {
    let mut screen = finished();
    screen.press(KeyCode::Enter.into(), NOW);
    assert!(!picture(&mut screen, 80, 24).contains("r replay"));
    screen.press(KeyCode::Enter.into(), NOW);
    assert_shows(&mut screen, &["Frog 1 and Frog 2 share the win", "n play again  r replay"]);
    press(&mut screen, "r");
    assert_shows(&mut screen, &["turn 0 of", "fog lifted", ". ##@0. . +a~~. "]);
    press(&mut screen, "1d");
    assert_shows(&mut screen, &["turn 1 of", "Frog 1 (7,0)", "  ##        ~~. "]);
}

#[test]
fn every_screen_fits_any_terminal() {
    let mut help = after(1, None).0;
    press(&mut help, "?");
    for mut screen in [lobby(Some(Terms::default())).0, after(1, None).0, help, finished()] {
        for (width, height) in [(1, 1), (7, 5), (41, 6), (44, 9), (300, 100)] {
            assert_eq!(picture(&mut screen, width, height).lines().count(), usize::from(height));
        }
    }
}
