//! The model, fed by real matches on the clear back end.

use fhe_core::{BackendName, Cell};
use frog_game::{Local, Options, Seen};

use super::*;
use crate::screen::memory::{Fog, STALE_AFTER};

/// A match, and the model of a screen that steers its frog 0.
pub struct Sitting {
    local: Local,
    pub model: Model,
}

impl Sitting {
    pub fn new(text: &str) -> Self {
        let scenario = Arc::new(Scenario::parse(text, "test", None).unwrap());
        let options = Options { backend: BackendName::Clear, seed: Some(1), ..Options::default() };
        let local = Local::start(scenario.clone(), options, Arc::new(|_, _| {})).unwrap();
        let mut sitting = Self { local, model: Model::default() };
        sitting.tell(Update::Seated { scenario, seat: Some(0), protection: "unprotected".into() });
        sitting.report(Move::Stay);
        sitting
    }

    pub fn tell(&mut self, update: Update) {
        self.model.apply(update, Instant::now());
    }

    /// Plays frog 0's moves, given by their letters. The others stay.
    pub fn play(&mut self, letters: &str) {
        for letter in letters.matches(|_| true) {
            let mut moves = vec![Move::Stay; self.model.memories.len()];
            moves[0] = frog_game::moves::parse(letter, "test", 1).unwrap()[0][0];
            self.local.play(&moves).unwrap();
            self.tell(Update::Moves(moves.clone()));
            self.report(moves[0]);
        }
    }

    fn report(&mut self, moved: Move) {
        let report = self.local.report().clone();
        let turn = report.turn + 1;
        self.tell(Update::Turn { report, took: Duration::from_millis(250), moved });
        self.tell(Update::Choosing { turn, waiting_for: vec![0], time_left: None });
    }

    fn fog(&self, x: u16, y: u16) -> Fog {
        self.model.memories[0].fog(Cell::new(x, y))
    }

    fn log(&self) -> Vec<&str> {
        self.model.journal.entries.iter().map(|entry| entry.text.as_str()).collect()
    }
}

const CORRIDOR: &str = "size = [9, 2]\nradius = 1\nfrog = [{ at = [1, 0] }, { at = [8, 1] }]
    item = [{ at = [0, 1] }, { name = 'Fly', at = [3, 0], points = 2 }]
    monster = [{ name = 'Imp', at = [4, 0], hp = 1, atk = 1 }]\n";

#[test]
fn a_cell_is_lit_then_remembered_then_stale() {
    let mut sitting = Sitting::new(CORRIDOR);
    assert_eq!([sitting.fog(0, 1), sitting.fog(3, 0)], [Fog::Lit, Fog::Unseen]);
    sitting.play("r");
    sitting.play(&"s".repeat(STALE_AFTER as usize - 2));
    assert_eq!(sitting.fog(0, 1), Fog::Remembered);
    sitting.play("s");
    assert_eq!(sitting.fog(0, 1), Fog::Stale);
    let left_behind = sitting.model.memories[0].things[0];
    assert_eq!(
        (left_behind.thing, left_behind.turn),
        (Seen::Item { id: 0, at: Cell::new(0, 1) }, 0)
    );
}

#[test]
fn a_torch_lights_where_the_frog_last_aimed() {
    let mut sitting = Sitting::new(&format!("sight = 'torch'\n{CORRIDOR}"));
    assert_eq!([sitting.fog(1, 1), sitting.fog(2, 0)], [Fog::Lit, Fog::Unseen]);
    sitting.play("rs");
    assert_eq!([sitting.fog(3, 0), sitting.fog(1, 0)], [Fog::Lit, Fog::Remembered]);
}

#[test]
fn a_monster_is_remembered_in_one_place_only() {
    let mut sitting = Sitting::new(
        "size = [9, 2]\nradius = 1\nfrog = [{ at = [2, 0] }]
        monster = [{ at = [1, 1], moves = 'patrol', route = 'R' }]",
    );
    let cells = |sitting: &Sitting| -> Vec<_> {
        sitting.model.memories[0].things.iter().map(|sighting| sighting.thing.at()).collect()
    };
    sitting.play("s");
    assert_eq!(cells(&sitting), [Cell::new(2, 1)]);
    sitting.play("ss");
    assert_eq!(cells(&sitting), [], "its last cell is lit and empty");
}

#[test]
fn the_log_tells_the_same_story_under_both_ledgers() {
    for (ledger, blow) in [("sealed", "You struck Imp"), ("public", "You defeated Imp")] {
        let mut sitting = Sitting::new(&format!("ledger = '{ledger}'\n{CORRIDOR}"));
        sitting.play("rrr");
        let story =
            ["You reached Fly", "You gained 2 points", "You spotted Imp", blow, "You lost 1 hp"];
        assert_eq!(sitting.log(), story);
        assert_eq!(sitting.model.stats(1).is_some(), ledger == "public");
        assert_eq!(sitting.model.own_memories().count(), 1);
    }
}

#[test]
fn a_portal_is_learnt_by_taking_it() {
    let mut sitting = Sitting::new(&format!("{CORRIDOR}portal = [{{ ends = [[2, 0], [6, 0]] }}]"));
    sitting.play("r");
    assert_eq!(sitting.model.memories[0].passages, [[Cell::new(2, 0), Cell::new(6, 0)]]);
    assert_eq!(sitting.log(), ["You took a portal"]);
}

#[test]
fn only_a_move_typed_just_before_its_turn_counts() {
    for (wait, expected) in
        [(TYPE_AHEAD, Some(Command::Move(2, Move::Left))), (2 * TYPE_AHEAD, None)]
    {
        let (mut model, now) = (Sitting::new(CORRIDOR).model, Instant::now());
        assert_eq!(model.choose(Move::Up, now), Some(Command::Move(1, Move::Up)));
        assert_eq!(model.choose(Move::Left, now), None);
        let report = Report { turn: 1, ..Report::default() };
        model.apply(Update::Turn { report, took: wait, moved: Move::Up }, now);
        let choosing = Update::Choosing { turn: 2, waiting_for: vec![0, 1], time_left: None };
        assert_eq!(model.apply(choosing, now + wait), expected);
    }
}

#[test]
fn a_missing_player_pauses_the_timer() {
    let (mut model, now) = (Sitting::new(CORRIDOR).model, Instant::now());
    let minute = Duration::from_secs(60);
    model.apply(Update::Choosing { turn: 1, waiting_for: vec![1], time_left: Some(minute) }, now);
    assert_eq!(model.status(), "Waiting for Frog 1");
    assert_eq!(model.time_left(now + minute / 4), Some(3 * minute / 4));
    assert_eq!(model.time_left(now + 2 * minute), Some(Duration::ZERO));
    model.apply(Update::Missing(vec![1]), now);
    assert_eq!(model.status(), "Paused: waiting for Frog 1 to connect");
    assert_eq!(model.time_left(now), None);
}
