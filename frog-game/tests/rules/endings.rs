//! Every way for a match to end.

use crate::trial::Trial;

/// The turn after which a match of two frogs at `[0, 0]` ends.
fn last_turn(rest: &str, turns: &str) -> Option<usize> {
    let mut trial =
        Trial::new(&format!("size = [5, 2]\nfrog = [{{at=[0,0]}}, {{at=[0,0], hp=9}}]\n{rest}"));
    turns.split(' ').position(|turn| trial.play(turn).is_over()).map(|index| index + 1)
}

#[test]
fn time_runs_out() {
    assert_eq!(last_turn("turns = 1", "SS SS"), Some(1));
    assert_eq!(last_turn("turns = 3", "SS SS SS SS"), Some(3), "an empty board plays on");
}

#[test]
fn a_goal_is_picked_or_killed() {
    let items = "item = [{at=[1,0]}, {at=[2,0], goal=true}, {at=[4,1], goal=true}]";
    assert_eq!(last_turn(items, "SR SR SR"), Some(2));
    let monsters = "monster = [{at=[0,1]}, {at=[1,0], hp=2, goal=true}, {at=[4,1], goal=true}]";
    assert_eq!(last_turn(monsters, "DS RS RS RS"), Some(3));
}

#[test]
fn the_last_frog_dies() {
    assert_eq!(last_turn("monster = [{at=[1,0], hp=99, atk=5}]", "RR RR RR"), Some(2));
    let biter = r#"monster = [{at=[1,0], atk=4, bites=true, moves="patrol", route="L"}]"#;
    assert_eq!(last_turn(biter, "SS SS SS SS"), Some(3));
}

#[test]
fn the_last_thing_goes() {
    let (monster, item) = ("monster = [{at=[1,0]}]", "item = [{at=[0,1]}]");
    assert_eq!(last_turn(monster, "SS RS"), Some(2));
    assert_eq!(last_turn(item, "SS DS"), Some(2));
    assert_eq!(last_turn(&format!("{monster}\n{item}"), "RS SS DS"), Some(3));
    assert_eq!(last_turn(&format!("{monster}\n{item}"), "DS SS SR"), Some(3));
}

#[test]
fn the_last_turn_is_played_to_its_end() {
    let mut trial = Trial::new(
        r#"size = [4, 2]
        frog = [{at=[0,0]}, {at=[0,1]}]
        monster = [{at=[2,0], atk=2, bites=true, moves="patrol", route="L"}]
        item = [{at=[1,0], points=6, goal=true}, {at=[1,1], points=6}]"#,
    );
    assert!(trial.play("RR").is_over());
    assert_eq!(trial.stats(), [[3, 1, 6], [5, 1, 6]]);
    assert_eq!(trial.scores(), [6, 6]);
}
