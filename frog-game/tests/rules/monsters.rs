//! Steps, claims and bites.

use frog_game::EventKind::{Bite, Reach, Strike};

use crate::trial::Trial;

/// A trial whose monsters patrol. Each is given by its keys.
fn patrols(rest: &str, monsters: &[&str]) -> Trial {
    let tables: Vec<_> =
        monsters.iter().map(|keys| format!("{{moves='patrol', {keys}}}")).collect();
    Trial::new(&format!("{rest}\nmonster = [{}]", tables.join(", ")))
}

#[test]
fn pace_is_staggered_by_number_and_only_steps_use_letters() {
    let mut trial = patrols(
        "size = [5, 4]\nfrog = [{at=[4,3]}]",
        &[
            "at=[0,0], route='RRL', pace=3",
            "at=[0,1], route='RRL', pace=3",
            "at=[0,2], route='RRL', pace=2",
        ],
    );
    for columns in [[0, 0, 0], [0, 1, 1], [1, 1, 1], [1, 1, 2], [1, 2, 2], [2, 2, 1], [2, 2, 1]] {
        assert_eq!(trial.play("S").monsters(), [0, 1, 2].map(|y| [columns[y], y as u16]));
    }
}

#[test]
fn a_failed_step_uses_up_its_letter() {
    let mut trial = patrols("size = [3, 3]\nfrog = [{at=[0,2]}]", &["at=[0,0], route='ULR'"]);
    for x in [0, 0, 1, 1, 0, 1] {
        assert_eq!(trial.play("S").monsters(), [[x, 0]]);
    }
}

#[test]
fn what_stops_a_walker_and_a_flyer() {
    let board = r#"map = "........./,*~#+..../........."
        frog = [{at=[7,1]}]
        item = [{at=[6,1]}]
        portal = [{ends=[[5,1],[0,2]]}]"#;
    for (flies, rows) in [(false, [1, 1, 0, 0, 0, 0, 0, 0]), (true, [1, 1, 1, 1, 0, 0, 0, 0])] {
        for (x, y) in (0..).zip(rows) {
            let mut trial = patrols(board, &[&format!("at=[{x},0], route='D', flies={flies}")]);
            assert_eq!(trial.play("S").monsters(), [[x, y]], "flies: {flies}");
        }
        let mut trial = patrols(board, &[&format!("at=[8,2], route='RD', flies={flies}")]);
        assert_eq!(trial.play("S S").monsters(), [[8, 2]]);
    }
}

#[test]
fn a_cell_that_a_monster_leaves_is_still_taken_that_turn() {
    let board = "size = [5, 2]\nfrog = [{at=[0,1]}]";
    let (front, back) = ("at=[1,0], route='R'", "at=[0,0], route='R'");
    assert_eq!(patrols(board, &[front, back]).play("S").monsters(), [[2, 0], [0, 0]]);
    assert_eq!(patrols(board, &[back, front]).play("S").monsters(), [[0, 0], [2, 0]]);
    let oncoming = "at=[1,0], route='L'";
    assert_eq!(patrols(board, &[back, oncoming]).play("S").monsters(), [[0, 0], [1, 0]]);
}

#[test]
fn the_lowest_monster_claims_a_target_even_if_it_cannot_enter() {
    let second = |middle: char, first: &str, turn: &str| {
        let board = format!("map = \".{middle}./...\"\nfrog = [{{at=[0,1]}}]");
        patrols(&board, &[first, "at=[2,0], route='L', flies=true"]).play(turn).monsters()[1]
    };
    let first = "at=[0,0], route='R'";
    assert_eq!(second('.', first, "S"), [2, 0]);
    assert_eq!(second('~', first, "S"), [2, 0]);
    assert_eq!(second('.', first, "U"), [1, 0], "the dead claim nothing");
    assert_eq!(second('.', "at=[0,0], route='R', pace=2", "S"), [1, 0], "nor do the resting");
}

#[test]
fn monsters_find_the_board_as_the_frogs_left_it() {
    let mut trial = patrols(
        "size = [4, 3]\nfrog = [{at=[0,1]}, {at=[1,2]}, {at=[2,2]}, {at=[3,1], hp=1}]",
        &[
            "at=[0,0], route='D'",
            "at=[1,0], route='D'",
            "at=[2,0], route='D'",
            "at=[3,0], route='D', hp=9, atk=1",
            "at=[2,1], route='U'",
        ],
    );
    assert_eq!(trial.play("DUUU").monsters()[..4], [[0, 1], [1, 0], [2, 1], [3, 1]]);
}

#[test]
fn bites_hit_every_live_frog_on_the_target_and_add_up() {
    let mut trial = patrols(
        "size = [3, 3]\nfrog = [{at=[1,1], hp=9}, {at=[1,1], hp=2}, {at=[2,2]}]",
        &[
            "at=[0,1], route='R', atk=2, bites=true",
            "at=[2,1], route='L', atk=1, bites=true",
            "at=[1,0], route='D', atk=50",
            "at=[1,2], route='U', atk=50, bites=true, pace=9",
        ],
    );
    assert_eq!(trial.play("SSS").stats(), [[6, 1, 0], [0, 1, 0], [5, 1, 0]]);
    assert_eq!(trial.events(), [(0, Bite, 0), (0, Bite, 1), (1, Bite, 0), (1, Bite, 1)]);
    assert_eq!(trial.monsters(), [[0, 1], [2, 1], [1, 0], [1, 2]]);
    assert_eq!(trial.play("LSS").events(), [(0, Strike, 0), (0, Bite, 1)]);
    assert_eq!(trial.stats()[0], [3, 1, 0]);
}

#[test]
fn safe_ground_stops_a_bite_and_a_portal_does_not() {
    let mut trial = patrols(
        "map = \"+../...\"\nfrog = [{at=[0,0]}, {at=[2,0]}]\nportal = [{ends=[[2,1],[0,1]]}]",
        &["at=[1,0], route='L', atk=2, bites=true, hp=9", "at=[1,1], route='L', atk=3, bites=true"],
    );
    assert_eq!(trial.play("SD").stats(), [[5, 1, 0], [2, 1, 0]]);
    assert_eq!(trial.play("RS").stats()[0], [3, 1, 0], "striking from it still costs");
}

#[test]
fn a_pick_saturates_before_the_bite_and_bites_do_not_wrap() {
    let board = "size = [3, 2]\nfrog = [{at=[1,1], hp=250}]\nitem = [{at=[1,0], hp=100}]";
    let [left, right] = ["at=[0,0], route='R'", "at=[2,0], route='L'"]
        .map(|keys| format!("{keys}, atk=128, bites=true"));
    let mut trial = patrols(board, &[&left]);
    assert_eq!(trial.play("U").stats()[0][0], 127);
    assert_eq!(trial.events(), [(0, Reach, 0), (0, Bite, 0)]);
    assert_eq!(patrols(board, &[&left, &right]).play("U").stats()[0][0], 0);
}
