//! The terminal screen, drawn into memory.

use ratatui::Terminal;
use ratatui::backend::TestBackend;

use super::*;
use crate::screen::model::tests::Sitting;
use crate::seat::Update;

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

fn picture(screen: &Screen, width: u16, height: u16) -> String {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| layout::draw(frame, screen, Instant::now())).unwrap();
    terminal.backend().to_string()
}

fn press(screen: &mut Screen, code: KeyCode) -> Option<Command> {
    screen.press(code.into(), Instant::now())
}

fn screen_after(letters: &str) -> Screen {
    let mut sitting = Sitting::new(POND);
    sitting.play(letters);
    Screen { model: sitting.model, ..Screen::default() }
}

#[test]
fn it_shows_the_fogged_map_and_all_around_it() {
    let picture = picture(&screen_after("rr"), 80, 24);
    let map = ["  · · . . .     ", "  ##· . @0+a~~  ", "  m?· . . .     "];
    let panels = ["turn 2 of 200", "hp 5 atk 1 pts 0", "Sword +2 atk", "250 ms, 0 bootstraps"];
    for text in map.iter().chain(&panels).chain(&["Your move", r"Tiny \u{1b}[2J pond"]) {
        assert!(picture.contains(text), "{text:?} is not in\n{picture}");
    }
}

#[test]
fn tab_shows_every_view() {
    let mut screen = screen_after("");
    assert!(!picture(&screen, 80, 24).contains("Frog 1 (7,0)"));
    press(&mut screen, KeyCode::Tab);
    let picture = picture(&screen, 80, 24);
    for title in ["Frog 0 (2,1)", "Frog 1 (7,0)", "Frog 2 (7,2)", "Frog 3 (0,0)"] {
        assert!(picture.contains(title), "{picture}");
    }
}

#[test]
fn keys_move_leave_and_quit() {
    let mut screen = screen_after("s");
    assert_eq!(press(&mut screen, KeyCode::Char('y')), None);
    press(&mut screen, KeyCode::Char('l'));
    assert_eq!(press(&mut screen, KeyCode::Char('y')), Some(Command::Leave));
    assert_eq!(press(&mut screen, KeyCode::Char('A')), Some(Command::Move(2, Move::Left)));
    screen.press(KeyEvent::new(KeyCode::Char('c'), KeyModifiers::CONTROL), Instant::now());
    assert!(screen.quit);
}

#[test]
fn the_lobby_the_board_and_the_scores_fit_any_terminal() {
    let mut lobby = Screen::default();
    lobby.model.apply(Update::Progress { work: "Making keys", done: 0.5 }, Instant::now());
    let mut over = Screen { switched: true, ..screen_after("r") };
    over.model.apply(Update::Over(vec![1, 4, 4, 0]), Instant::now());
    assert!(picture(&lobby, 80, 24).contains("Making keys: 50%"));
    assert!(picture(&over, 80, 24).contains("Frog 1 and Frog 2 share the win"));
    for (width, height) in [(1, 1), (7, 5), (41, 6), (44, 9), (300, 100)] {
        for screen in [&lobby, &screen_after("r"), &over] {
            assert_eq!(picture(screen, width, height).lines().count(), usize::from(height));
        }
    }
}
