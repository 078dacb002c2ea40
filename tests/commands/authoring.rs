//! The commands for making scenarios: `scenarios`, `check`, `generate`, `solve` and `arena`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::{run, stdout};

#[test]
fn a_generated_dungeon_is_checked_solved_and_won() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let dungeon = stdout(folder, "generate --difficulty Easy --seed 4 --size 20x9");
    fs::write(folder.join("d.toml"), &dungeon).unwrap();

    let check: Value = serde_json::from_str(&stdout(folder, "check d.toml --json")).unwrap();
    let rows: Vec<String> = serde_json::from_value(check["map"].clone()).unwrap();
    assert!(rows.len() == 9 && dungeon.contains(&rows.join("\n")));
    assert_eq!((&check["warnings"], &check["costs"][0]["backend"]), (&json!([]), &json!("cmux")));
    assert!(check["costs"][0]["bootstraps"].as_u64().unwrap() > 0);

    fs::write(folder.join("d.moves"), stdout(folder, "solve d.toml")).unwrap();
    let lines = stdout(folder, "play d.toml --moves d.moves --json --backend clear");
    let last_turn: Value = serde_json::from_str(lines.lines().nth_back(1).unwrap()).unwrap();
    assert_eq!(last_turn["ledger"]["items"][0], false);
}

#[test]
fn a_built_in_scenario_can_be_saved_and_its_name_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(stdout(folder.path(), "scenarios").lines().count(), 6);
    let pond = stdout(folder.path(), "scenarios pond").replace("Pond", "\\u001b[2J");
    fs::write(folder.path().join("mine.toml"), pond).unwrap();
    assert!(stdout(folder.path(), "check mine.toml").starts_with("\\u{1b}[2J is valid: 24x16"));
}

#[test]
fn a_tournament_ranks_its_bots_and_repeats_with_its_seed() {
    let arena = || stdout(Path::new("."), "arena --bots reflex,greedy --games 10 --seed 1 --json");
    let result: Value = serde_json::from_str(&arena()).unwrap();
    let winner = &result["ratings"][0];
    assert_eq!(winner["bot"], "greedy");
    assert_eq!(
        ["wins", "ties", "losses"].map(|k| winner[k].as_u64().unwrap()).iter().sum::<u64>(),
        10
    );
    assert_eq!(arena(), arena());
}

#[test]
fn refusals_name_their_cause() {
    for (args, cause) in [
        ("check lake", "the built-in scenarios are pond"),
        ("solve pond", "no `at`"),
        ("generate --size 300x20", "7 to 256"),
        ("generate --frogs 0", "1 to 8 frogs"),
        ("arena --bots mcts", "two or more bots"),
        ("arena --bots mcts,clever", "`clever` is not a bot"),
    ] {
        let output = run(Path::new("."), args);
        assert!(matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(), "{args}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}
