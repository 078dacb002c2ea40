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
            { "do": "paint", "cells": [[1, 0]], "terrain": "water" },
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
fn comments_inside_lists_stay_with_their_members() {
    let list = "frog = [\n  { hp = 1 }, # one\n  { hp = 2 }, # two\n  { hp = 3 } # three\n]\n";
    let ends = "[[portal]]\nends = [\n  [0, 0], # in\n  [1, 1], # out\n]\ntoll = 1\n";
    let tables = "[[frog]]\n# hp = 3\n\n# Gold.\n[[item]]\n# points = 2\n";
    let remove = |number| json!({ "do": "remove", "thing": ["frog", number] });
    let add = |kind| json!({ "do": "add", "kind": kind });
    let set =
        |kind, key, value| json!({ "do": "set", "thing": [kind, 0], "key": key, "value": value });
    for (text, edit, from, to) in [
        (list, remove(0), "{ hp = 1 }, #", "#"),
        (list, remove(1), "{ hp = 2 }, #", "#"),
        (list, remove(2), ", # two\n  { hp = 3 } ", " # two\n  "),
        (list, add("frog"), " # three", ", # three\n  {}"),
        (list, set("frog", "atk", json!(4)), "hp = 1", "hp = 1, atk = 4"),
        (list, set("frog", "hp", json!(null)), "hp = 1 ", ""),
        (ends, set("portal", "ends", json!([[0, 0], [2, 10]])), "1, 1", "2, 10"),
        (
            ends,
            set("portal", "ends", json!(null)),
            "ends = [\n  [0, 0], # in\n  [1, 1], # out\n]",
            "# in\n# out",
        ),
        (tables, add("frog"), "3\n", "3\n\n[[frog]]\n"),
        (tables, add("item"), "2\n", "2\n\n[[item]]\n"),
    ] {
        assert_eq!(edited(text, json!([edit])), text.replace(from, to), "{edit}");
    }
}

#[test]
fn painting_changes_only_its_cells() {
    let paint = json!([{ "do": "paint", "cells": [[1, 1]], "terrain": "water" }]);
    let indented = "map = '''\n    ###\n\n\t#.#  \n  ''' # walls\n";
    for text in [indented, "map = \"###\\n#.#\"\n"] {
        assert_eq!(edited(text, paint.clone()), text.replace('.', "~"));
    }
    let resize = json!([{ "do": "resize", "width": 3, "height": 3 }]);
    assert_eq!(
        edited("map = \"\"\"\n  ##\n  ##\n  \"\"\"", resize),
        "map = \"\"\"\n  ##.\n  ##.\n  ...\n  \"\"\""
    );
}

#[test]
fn a_map_with_an_error_is_painted_as_it_is_or_not_at_all() {
    let paint = || Edit::Paint { cells: vec![fhe_core::Cell::new(0, 0)], terrain: "sand".into() };
    let all_rock = "map = \"##\\n##\"\n[[frog]]\n";
    assert_eq!(paint().apply(all_rock, &home()).unwrap(), all_rock.replacen('#', ",", 1));
    let error = paint().apply("map = '''\n...\n..'''", &home()).unwrap_err();
    assert!(error.to_string().contains("line 3"), "{error}");
}

#[test]
fn changing_a_tiled_map_keeps_the_things_that_it_placed() {
    let folder = tempfile::tempdir().unwrap();
    let tmx = r#"<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">
        <layer name="l" width="2" height="2"><data encoding="csv">0,0,0,1</data></layer>
        <objectgroup><object type="item" name="Fly" x="12" y="12"/></objectgroup></map>"#;
    fs::write(folder.path().join("m.tmx"), tmx).unwrap();
    let home = Home(folder.path().join("level.toml"));
    let text = "map_file = 'm.tmx'\n[tiles]\nwater = [\n1, # deep\n]\n[[frog]]\n[[item]]\n";
    let draft = json!(home.draft(text.into()));
    assert_eq!((&draft["rows"], &draft["error"]["at"]), (&json!(["..", ".~"]), &json!([1, 1])));
    for (edit, rows, at) in [
        (json!({ "do": "paint", "cells": [[1, 1]], "terrain": "ice" }), ["..", ".*"], [1, 1]),
        (
            json!({ "do": "set", "thing": ["item", 1], "key": "at", "value": [0, 1] }),
            ["..", ".~"],
            [0, 1],
        ),
    ] {
        let text = Edit::deserialize(edit).unwrap().apply(text, &home).unwrap();
        let scenario = frog_game::Scenario::parse(&text, "alone", None).unwrap();
        let fly = &scenario.items[1];
        assert_eq!((json!(scenario.map), json!(fly.at)), (json!(rows), json!(at)));
        assert!(fly.name.as_deref() == Some("Fly") && text.contains("# deep"), "{text}");
    }
}

#[test]
fn saving_keeps_the_form_of_the_file_and_the_changes_of_others() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.toml");
    fs::write(&path, "\u{feff}turns = 1\r\n").unwrap();
    let mut disk = Disk::new(&path).unwrap();
    let (text, first) = disk.read().unwrap();
    assert_eq!(text, "turns = 1\n");
    let second = disk.save("turns = 2\n", &first).unwrap().version;
    assert_eq!(fs::read_to_string(&path).unwrap(), "\u{feff}turns = 2\r\n");
    assert!(!disk.save("from another page", &first).unwrap().saved);

    fs::write(&path, b"theirs \xff").unwrap();
    let conflict = disk.save("ours", &second).unwrap();
    assert!(!conflict.saved && fs::read(&path).unwrap() == b"theirs \xff");
    assert!(disk.save("ours", &conflict.version).unwrap().saved);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn fuzzed_edits_of_fuzzed_files_leave_toml_with_every_comment() {
    let inline =
        "size = [3, 3]\nfrog = [{ hp = 1 }, { at = [0, 0] }]\ntiles.rock = [1]\nitem.hp = 1\n";
    let nested = "[[frog]]\nname = \'\'\'a\nb\'\'\'\n[frog.at]\nx = 1\n[tiles]\n[size]\na.b = 1\n";
    let lists = "map = '''\n ..\n ..'''\nfrog = [ # a\n{ at = [1, # b\n1], hp.x = 1, hp.y = 2 } # c\n, {}, # d\n]";
    let comments = |text: &str| {
        let tokens = toml_parser::Source::new(text).lex();
        let comments =
            tokens.filter(|token| token.kind() == toml_parser::lexer::TokenKind::Comment);
        let mut comments: Vec<_> =
            comments.map(|c| text[c.span().start()..c.span().end()].to_owned()).collect();
        comments.sort();
        comments
    };
    let words = ["frog", "item", "terrain", "size", "tiles", "at", "hp", "name", "map", ""];
    let values = [json!(null), json!(null), json!(3), json!([1, 1]), json!("a\n"), json!([[]])];
    let mut applied = 0;
    for (seed, mut rng) in fuzzer::cases(4000) {
        let text = fuzzer::mutate_text(&[FILE, inline, nested, lists], &mut rng);
        let [kind, key] = [(); 2].map(|()| words.choose(&mut rng).unwrap());
        let (thing, value) = (json!([kind, rng.random_range(0..2)]), values.choose(&mut rng));
        let edits = [
            json!({ "do": "set", "thing": thing, "key": key, "value": value }),
            json!({ "do": "set", "thing": null, "key": key, "value": value }),
            json!({ "do": "add", "kind": kind }),
            json!({ "do": "remove", "thing": thing }),
            json!({ "do": "paint", "cells": [[1, 1]], "terrain": "ice" }),
            json!({ "do": "resize", "width": 2, "height": 5 }),
        ];
        let edit = edits.choose(&mut rng).unwrap();
        if let Ok(edited) = Edit::deserialize(edit).unwrap().apply(&text, &home()) {
            assert_eq!(comments(&edited), comments(&text), "seed {seed}: {edit}\n{text}");
            assert!(!json!(home().draft(edited))["keys"].is_null(), "seed {seed}: {edit}\n{text}");
            applied += 1;
        }
    }
    assert!(applied > 400, "only {applied} edits applied");
}
