//! What `Check` warns of, and what it says is public.

use std::sync::Arc;

use frog_game::{Check, Scenario};

fn check(text: &str) -> Check {
    Check::new(&Arc::new(Scenario::parse(text, "test", None).unwrap()))
}

fn warnings(text: &str) -> Vec<String> {
    check(text).warnings.into_iter().map(|warning| warning.message).collect()
}

const ISLANDS: &str = "map = '''\n...~..\n...~..'''\nitem = [{ at = [5, 0] }]\n";

#[test]
fn what_no_frog_can_reach_is_named() {
    let text = format!(
        "{ISLANDS}frog = [{{}}]\nmonster = [{{ at = [3, 0], flies = true }}, {{ at = [4, 0] }}]"
    );
    assert_eq!(
        warnings(&text),
        [
            "monster 1 at [4, 0] cannot be reached by any frog",
            "item 0 at [5, 0] cannot be reached by any frog",
            "open ground at [4, 0] cannot be reached: 4 cells in all",
        ]
    );
    let apart = format!("{ISLANDS}frog = [{{ at = [0, 0] }}, {{ at = [4, 0] }}]");
    assert_eq!(warnings(&apart), ["frog 0 at [0, 0] cannot reach 1 thing that others can"]);
}

#[test]
fn portals_join_islands_unless_a_shuffle_can_part_them() {
    let one = format!("{ISLANDS}frog = [{{ at = [0, 0] }}]\n[[portal]]\nends = [[2, 0], [4, 1]]\n");
    let two = format!("{one}[[portal]]\nends = [[2, 1], [5, 1]]");
    assert!(warnings(&two).is_empty());
    assert!(warnings(&format!("shuffle_portals = true\n{one}")).is_empty());
    assert!(warnings(&format!("shuffle_portals = true\n{two}"))[0].contains("cut off"));
}

#[test]
fn the_scenarios_for_play_hide_everything_and_have_no_warnings() {
    for name in ["pond", "dungeon", "haunted", "maze"] {
        let check = Check::new(&Arc::new(Scenario::load(name).unwrap()));
        assert!(check.warnings.is_empty(), "{name}: {:?}", check.warnings);
        assert!(!check.public.concat().contains("written"), "{name}");
    }
}

#[test]
fn a_public_ledger_gives_written_cells_away() {
    let says = |ledger| check(&format!("ledger = '{ledger}'\n{ISLANDS}[[frog]]")).public.concat();
    assert!(says("public").contains("Where a frog is"));
    assert!(!says("sealed").contains("Where a frog is"));
}
