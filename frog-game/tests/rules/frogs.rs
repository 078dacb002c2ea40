//! Hops, strikes, picks and portals.

use std::sync::Arc;

use frog_game::EventKind::{Portal, Reach, Strike};

use crate::trial::{Trial, moves, on_clear, scenario};

#[test]
fn nothing_wraps_around_whatever_the_sides() {
    for (width, height) in [(2, 2), (3, 5), (8, 8), (7, 33), (255, 2), (256, 129)] {
        let (x, y) = (width - 1, height - 1);
        let mut trial = Trial::new(&format!(
            "size = [{width}, {height}]
            frog = [{{at=[0,0]}}, {{at=[{x},0]}}, {{at=[{x},{y}]}}, {{at=[0,{y}]}}]"
        ));
        assert_eq!(trial.play("UUDD LRRL").cells(), [[0, 0], [x, 0], [x, y], [0, y]]);
        assert_eq!(trial.play("RDLU").cells(), [[1, 0], [x, 1], [x - 1, y], [0, y - 1]]);
    }
}

#[test]
fn only_water_and_rock_stop_a_frog() {
    let mut trial = Trial::new(
        r#"map = "....../.,*+~#"
        frog = [{at=[0,0]}, {at=[1,0]}, {at=[2,0]}, {at=[3,0]}, {at=[4,0]}, {at=[5,0]}]"#,
    );
    assert_eq!(trial.play("DDDDDD").cells(), [[0, 1], [1, 1], [2, 1], [3, 1], [4, 0], [5, 0]]);
}

#[test]
fn frogs_swap_and_share_cells_without_harm() {
    let mut trial = Trial::new("size = [3, 2]\nfrog = [{at=[0,0]}, {at=[1,0]}]");
    assert_eq!(trial.play("RL").cells(), [[1, 0], [0, 0]]);
    assert_eq!(trial.play("SR").cells(), [[1, 0], [1, 0]]);
    assert_eq!(trial.stats(), [[5, 1, 0]; 2]);
}

#[test]
fn strikes_add_up_and_the_lowest_attacker_takes_the_spoils() {
    let mut trial = Trial::new(
        "size = [3, 3]
        frog = [{at=[0,0]}, {at=[0,1], atk=1}, {at=[2,1], atk=3}]
        monster = [{at=[2,2]}, {at=[1,1], hp=8, atk=2, points=7, loot=4}]",
    );
    assert_eq!(trial.play("SRL").ledger().monsters, [1, 4]);
    assert_eq!(trial.stats(), [[5, 1, 0], [3, 1, 0], [3, 3, 0]]);
    assert_eq!(trial.play("SRL").ledger().monsters, [1, 0]);
    assert_eq!(trial.stats(), [[5, 1, 0], [1, 5, 7], [1, 3, 0]], "the killing blow hurts too");
    assert_eq!(trial.cells(), [[0, 0], [0, 1], [2, 1]], "a killer stays where it is");
    assert_eq!(trial.events(), [(1, Strike, 1), (2, Strike, 1)]);
    assert_eq!(trial.play("SRL").cells(), [[0, 0], [1, 1], [1, 1]], "the dead block nothing");
    assert_eq!(trial.stats(), [[5, 1, 0], [1, 5, 7], [1, 3, 0]]);
    assert_eq!(trial.events(), []);
}

#[test]
fn an_attacker_that_dies_or_does_no_damage_still_takes_the_spoils() {
    let mut trial = Trial::new(
        "size = [3, 2]
        frog = [{at=[0,0], hp=2, atk=0}, {at=[2,0], hp=10}]
        monster = [{at=[1,0], atk=9, points=3, loot=2}]
        item = [{at=[2,1]}]",
    );
    assert_eq!(trial.play("RL").stats(), [[0, 2, 3], [1, 1, 0]]);
    assert_eq!(trial.scores(), [3, 0]);
}

#[test]
fn a_dead_frog_does_nothing() {
    let mut trial = Trial::new(
        "size = [3, 2]
        frog = [{at=[0,0], hp=1}, {at=[2,0]}]
        monster = [{at=[1,0], hp=3, atk=1, points=4}]
        item = [{at=[0,1], hp=9}]",
    );
    assert_eq!(trial.play("RS DS RL").ledger().monsters, [1]);
    assert_eq!(trial.events(), [(1, Strike, 0)]);
    assert_eq!(trial.play("RL").stats(), [[0, 1, 0], [3, 1, 4]]);
    assert_eq!((trial.cells()[0], trial.ledger().items[0]), ([0, 0], true));
}

#[test]
fn a_flyer_is_struck_over_water_and_rock() {
    let mut trial = Trial::new(
        r#"map = "~.#/..."
        frog = [{at=[1,0]}]
        monster = [{at=[0,0], hp=2, flies=true}, {at=[2,0], flies=true}]"#,
    );
    assert_eq!(trial.play("L R R").ledger().monsters, [1, 0]);
    assert_eq!(trial.cells(), [[1, 0]]);
}

#[test]
fn stats_saturate_at_255() {
    let mut trial = Trial::new(
        "size = [5, 2]
        frog = [{at=[0,0], hp=250, atk=128}, {at=[0,0], atk=128}]
        monster = [{at=[1,0], hp=255, points=200, loot=128}]
        item = [{at=[2,0], hp=6, atk=1, points=56}, {at=[4,1]}]",
    );
    assert_eq!(trial.play("RR").ledger().monsters, [0], "128 + 128 is not 0");
    assert_eq!(trial.stats()[0], [250, 255, 200]);
    assert_eq!(trial.play("RS RS").stats()[0], [255, 255, 255]);
}

#[test]
fn a_contested_item_goes_to_the_lowest_frog_once() {
    let mut trial = Trial::new(
        "size = [3, 3]
        frog = [{at=[0,0]}, {at=[2,1]}, {at=[0,1]}]
        item = [{at=[2,2]}, {at=[1,1], hp=2, atk=3, points=4}]",
    );
    assert_eq!(trial.play("RLR").stats(), [[5, 1, 0], [7, 4, 4], [5, 1, 0]]);
    assert_eq!(trial.events(), [(1, Reach, 1), (2, Reach, 1)]);
    assert_eq!(trial.ledger().items, [true, false]);
    assert_eq!(trial.play("DSS").stats(), [[5, 1, 0], [7, 4, 4], [5, 1, 0]]);
    assert_eq!(trial.events(), []);
}

#[test]
fn a_portal_works_both_ways_on_arrival_and_its_toll_stops_at_zero() {
    let mut trial = Trial::new(
        "size = [7, 3]
        frog = [{at=[0,0]}]
        item = [{at=[1,0], points=5}, {at=[0,2]}]
        portal = [{ends=[[3,1],[4,1]]}, {ends=[[2,0],[6,2]], toll=3}]",
    );
    assert_eq!(trial.play("R R").cells(), [[6, 2]]);
    assert_eq!((trial.stats()[0][2], trial.events()), (2, vec![(0, Portal, 1)]));
    assert_eq!(trial.play("S R D").cells(), [[6, 2]], "standing and bumping do nothing");
    assert_eq!((trial.stats()[0][2], trial.events()), (2, vec![]));
    assert_eq!(trial.play("L R").cells(), [[2, 0]]);
    assert_eq!(trial.stats()[0][2], 0);
    assert_eq!(trial.play("D R").cells(), [[4, 1]]);
    assert_eq!(trial.play("L").cells(), [[4, 1]], "the other end leads back here");
    assert_eq!(trial.events(), [(0, Portal, 0)]);
}

#[test]
fn a_shuffled_portal_shows_its_toll_alone() {
    let scenario = Arc::new(scenario(
        r#"size = [5, 2]
        ledger = "public"
        shuffle_portals = true
        frog = [{at=[0,1]}]
        item = [{at=[1,1], points=9}, {at=[4,1]}]
        portal = [{ends=[[1,0],[2,0]], toll=2}, {ends=[[3,0],[4,0]], toll=5}]"#,
    ));
    for seed in 0..20 {
        let mut local = on_clear(&scenario, seed);
        local.play(&moves("R")).unwrap();
        let report = local.play(&moves("U")).unwrap();
        let toll = 9 - report.views[0].stats.points;
        assert!([2, 5].contains(&toll));
        assert_eq!(
            serde_json::to_value(&report.ledger.as_ref().unwrap().events).unwrap(),
            serde_json::json!([{ "frog": 0, "kind": "portal", "toll": toll }])
        );
    }
}
