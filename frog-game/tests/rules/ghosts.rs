//! Each ghost in each state.

use crate::trial::Trial;

const GHOSTS: [&str; 4] = ["chase", "ambush", "flank", "shy"];
const UP: [u16; 2] = [7, 6];
const LEFT: [u16; 2] = [6, 7];
const DOWN: [u16; 2] = [7, 8];
const RIGHT: [u16; 2] = [8, 7];

/// Where a ghost at `[7, 7]` goes if it first steps on `turn`. Its prey moves on turn 1 alone.
fn first_step(ghost: &str, keys: &str, turn: usize, prey: &str, first_move: &str) -> [u16; 2] {
    let mut trial = Trial::new(&format!(
        "size = [15, 15]
        frog = [{{{prey}}}]
        monster = [{{at=[7,7], moves='{ghost}', pace={turn}{keys}}}]"
    ));
    trial.play(first_move).play(&"S ".repeat(turn - 1)).monsters()[0]
}

#[test]
fn ghosts_roam_to_their_corners_and_ties_go_up_left_down_right() {
    for ghost in GHOSTS {
        let ghosts = ["2,2", "5,1", "6,4", "2,4", "4,1"]
            .map(|at| format!("{{at=[{at}], moves='{ghost}'}}"))
            .join(",");
        let mut trial =
            Trial::new(&format!("size = [9, 7]\nfrog = [{{at=[4,3]}}]\nmonster = [{ghosts}]"));
        assert_eq!(trial.play("S").monsters(), [[2, 1], [6, 1], [6, 5], [1, 4], [3, 1]]);
    }
}

#[test]
fn seven_turns_in_27_are_for_roaming() {
    for (turn, step) in [(6, UP), (7, RIGHT), (26, RIGHT), (27, UP), (33, UP), (34, RIGHT)] {
        assert_eq!(first_step("chase", "", turn, "at=[12,7]", "S"), step, "turn {turn}");
    }
}

#[test]
fn each_ghost_hunts_in_its_own_way() {
    let hunt = |prey, first_move| GHOSTS.map(|ghost| first_step(ghost, "", 7, prey, first_move));
    assert_eq!(hunt("at=[10,6]", "S"), [RIGHT, DOWN, UP, UP], "a frog starts facing down");
    assert_eq!(hunt("at=[9,9]", "L"), [DOWN, LEFT, RIGHT, UP], "staying keeps the facing");
    assert_eq!(hunt("at=[14,12]", "R"), [RIGHT, RIGHT, DOWN, RIGHT], "a blocked hop turns it");
    assert_eq!(hunt("at=[0,12]", "U")[1], LEFT);
    assert_eq!(hunt("at=[14,13]", "D")[1], DOWN, "an aim may lie off the board");
}

#[test]
fn a_shy_ghost_turns_home_within_four_cells_on_both_axes() {
    for (prey, step) in [("11,11", UP), ("12,8", RIGHT), ("8,12", DOWN), ("3,7", UP), ("2,7", LEFT)]
    {
        assert_eq!(first_step("shy", "", 7, &format!("at=[{prey}]"), "S"), step, "{prey}");
    }
}

#[test]
fn a_ghost_flees_at_half_its_health_unless_it_roams() {
    let struck = |ghost, hp: u8, atk: u8, turn| {
        first_step(ghost, &format!(", hp={hp}"), turn, &format!("at=[6,7], atk={atk}"), "R")
    };
    for ghost in GHOSTS {
        assert_eq!(struck(ghost, 4, 2, 7), RIGHT);
        assert_eq!(struck(ghost, 4, 2, 6), UP);
    }
    assert_eq!(struck("shy", 5, 3, 7), RIGHT);
    assert_eq!(struck("shy", 5, 2, 7), UP);
}

#[test]
fn a_ghost_hunts_its_own_prey_and_roams_once_that_is_dead() {
    for (first_moves, step) in [("SS", LEFT), ("SU", UP)] {
        let mut trial = Trial::new(
            "size = [15, 15]
            frog = [{at=[7,14]}, {at=[1,7], hp=1}]
            monster = [{at=[1,6], atk=1}, {at=[7,7], moves='chase', pace=8}]",
        );
        assert_eq!(trial.play(first_moves).play(&"SS ".repeat(6)).monsters()[1], step);
    }
}

/// The cells of a ghost that starts at `[1, 0]`, on the turns in which it roams to `[0, 0]`.
fn path(row: &str, keys: &str, rest: &str) -> [u16; 6] {
    let mut trial = Trial::new(&format!(
        "map = \"{row}/+++++\"
        frog = [{{at=[4,1]}}]
        monster = [{{at=[1,0], moves='chase'{keys}}}]
        {rest}"
    ));
    [(); 6].map(|()| trial.play("S").monsters()[0][0])
}

#[test]
fn a_ghost_turns_back_only_in_a_dead_end() {
    assert_eq!(path("....#", "", ""), [0, 1, 2, 3, 2, 1]);
    assert_eq!(path("~.#..", "", ""), [1; 6]);
    assert_eq!(path("~.#+.", ", flies=true", ""), [0, 1, 2, 1, 0, 1]);
    assert_eq!(path(".....", "", "portal = [{ends=[[0,0],[4,0]]}]"), [2, 3, 2, 1, 2, 3]);
}

#[test]
fn a_choice_counts_even_if_its_step_fails() {
    assert_eq!(path(".....", "", "item = [{at=[0,0]}]"), [1; 6]);
    // Having chosen up, into the item, it may not follow its prey down.
    let mut trial = Trial::new(
        r#"map = "+.+/+../+.+/+++"
        frog = [{at=[1,3]}]
        monster = [{at=[1,1], moves="chase"}]
        item = [{at=[1,0]}]"#,
    );
    assert_eq!(trial.play("S S S S S S").monsters(), [[1, 1]]);
    assert_eq!(trial.play("S").monsters(), [[2, 1]]);
}
