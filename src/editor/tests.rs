//! Edits, and saving.

use std::fs;

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use super::*;

const FILE: &str = r#"# The heading.
size = [4, 2] # small

# A wall.
[[terrain]]
kind = "rock"
x = "11"

# The hero.
[[frog]] # ours
at = [0, 0] # a corner
hp = 3

# The prize.
[[item]]
# Shiny.
points = 1
"#;

fn home() -> Home {
    Home("level.toml".into())
}

fn edited(text: &str, edits: Value) -> String {
    let edits: Vec<Edit> = serde_json::from_value(edits).unwrap();
    edits.into_iter().fold(text.into(), |text, edit| edit.apply(&text, &home()).unwrap())
}

#[test]
fn setting_a_key_changes_nothing_else() {
    let edit = json!([{ "do": "set", "thing": ["frog", 0], "key": "at", "value": [1, 1] }]);
    assert_eq!(edited(FILE, edit), FILE.replace("[0, 0]", "[1, 1]"));
}

#[test]
fn no_edit_loses_a_comment() {
    let text = edited(
        FILE,
        json!([
            { "do": "paint", "rows": [".~.#", "...#"] },
            { "do": "set", "thing": ["frog", 0], "key": "at", "value": null },
            { "do": "remove", "thing": ["item", 0] },
            { "do": "add", "kind": "frog" },
            { "do": "set", "thing": ["frog", 1], "key": "name", "value": "\"Bo\"\n" },
            { "do": "remove", "thing": ["frog", 0] },
        ]),
    );
    for comment in FILE.lines().filter_map(|line| Some(&line[line.find('#')?..])) {
        assert!(text.contains(comment), "{comment} is not in\n{text}");
    }
    let scenario = home().scenario(&text).unwrap();
    assert_eq!(scenario.map.rows(), [".~.#", "...#"]);
    assert_eq!((scenario.frogs.len(), scenario.items.len()), (1, 0));
    assert_eq!(scenario.frogs[0].name.as_deref(), Some("\"Bo\"\n"));
}

#[test]
fn things_written_inline_are_edited_inline() {
    let text = edited(
        "size = [3, 3]\nfrog = [{ hp = 1 }, { at = [0, 0], hp = 2 }] # both\n",
        json!([
            { "do": "set", "thing": ["frog", 1], "key": "at", "value": null },
            { "do": "remove", "thing": ["frog", 0] },
            { "do": "add", "kind": "frog" },
        ]),
    );
    let scenario = home().scenario(&text).unwrap();
    let frogs: Vec<_> = scenario.frogs.iter().map(|frog| (frog.at, frog.hp)).collect();
    assert_eq!(frogs, [(None, 2), (None, 5)]);
    assert!(text.ends_with("] # both\n"), "{text}");
}

#[test]
fn a_misplaced_thing_is_reported_and_leaves_the_map_in_view() {
    let draft = json!(home().draft(FILE.replace("[0, 0]", "[3, 0]")));
    assert_eq!(draft["rows"], json!(["...#", "...#"]));
    assert_eq!(draft["error"]["line"], 11);
}

#[test]
fn painting_a_tiled_map_keeps_the_things_that_it_placed() {
    let folder = tempfile::tempdir().unwrap();
    let tmx = r#"<map version="1.10" orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">
        <tileset firstgid="1" name="t" tilewidth="8" tileheight="8" tilecount="1" columns="1">
        <image source="t.png" width="8" height="8"/></tileset>
        <layer name="l" width="2" height="2"><data encoding="csv">1,0,0,0</data></layer>
        <objectgroup><object id="1" type="item" x="12" y="12"/></objectgroup></map>"#;
    fs::write(folder.path().join("m.tmx"), tmx).unwrap();
    let home = Home(folder.path().join("level.toml"));
    let text = "map_file = 'm.tmx'\n[tiles]\nrock = [1]\n[[frog]]\n";
    let before = home.scenario(text).unwrap();
    let painted = Edit::Paint { rows: before.map.rows() }.apply(text, &home).unwrap();
    fs::remove_file(folder.path().join("m.tmx")).unwrap();
    assert_eq!((before.items.len(), home.scenario(&painted).unwrap()), (1, before));
}

#[test]
fn saving_keeps_the_form_of_the_file_and_the_changes_of_others() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.toml");
    fs::write(&path, "\u{feff}turns = 1\r\n").unwrap();
    let mut disk = Disk::open(&path).unwrap();
    assert_eq!(disk.text(), "turns = 1\n");
    assert_eq!(disk.save("turns = 2\n", false).unwrap(), Saving::Done);
    assert_eq!(fs::read_to_string(&path).unwrap(), "\u{feff}turns = 2\r\n");

    fs::write(&path, "theirs").unwrap();
    assert_eq!(disk.save("ours", false).unwrap(), Saving::Conflict);
    assert_eq!(fs::read_to_string(&path).unwrap(), "theirs");
    assert_eq!(disk.save("ours", true).unwrap(), Saving::Done);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn fuzzed_edits_of_fuzzed_files_leave_toml() {
    let inline =
        "size = [3, 3]\nfrog = [{ hp = 1 }, { at = [0, 0] }]\ntiles.rock = [1]\nitem.hp = 1\n";
    let nested = "[[frog]]\nname = \'\'\'a\nb\'\'\'\n[frog.at]\nx = 1\n[tiles]\n[size]\na.b = 1\n";
    let words = ["frog", "item", "terrain", "size", "tiles", "at", "hp", "name", "map", ""];
    let values = [json!(null), json!(null), json!(3), json!([1, 1]), json!("a\n"), json!([null])];
    let mut applied = 0;
    for (seed, mut rng) in fuzzer::cases(4000) {
        let text = fuzzer::mutate_text(&[FILE, inline, nested], &mut rng);
        let [kind, key] = [(); 2].map(|()| words.choose(&mut rng).unwrap());
        let (thing, value) = (json!([kind, rng.random_range(0..2)]), values.choose(&mut rng));
        let edits = [
            json!({ "do": "set", "thing": thing, "key": key, "value": value }),
            json!({ "do": "set", "thing": null, "key": key, "value": value }),
            json!({ "do": "add", "kind": kind }),
            json!({ "do": "remove", "thing": thing }),
            json!({ "do": "paint", "rows": ["..", ".#"] }),
        ];
        let edit = edits.choose(&mut rng).unwrap();
        if let Ok(edited) = Edit::deserialize(edit).unwrap().apply(&text, &home()) {
            assert!(!json!(home().draft(edited))["keys"].is_null(), "seed {seed}: {edit}\n{text}");
            applied += 1;
        }
    }
    assert!(applied > 400, "only {applied} edits applied");
}
