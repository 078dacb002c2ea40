//! Scenario and moves files: what they mean, and how bad ones are refused.

use fhe_core::{Cell, Direction};
use frog_game::scenario::{BUILT_INS, Gait, Secrecy, Sight};
use frog_game::{MAX_FILE_BYTES, Move, Scenario, moves, printable};

fn parse(text: &str) -> Scenario {
    Scenario::parse(text, "pool.toml", None).unwrap()
}

#[track_caller]
fn assert_refused(text: &str, line: usize, cause: &str) {
    let error = Scenario::parse(text, "pool.toml", None).unwrap_err();
    assert!(error.cause.contains(cause), "{error}");
    assert!(error.to_string().starts_with(&format!("pool.toml, line {line}: ")), "{error}");
}

#[test]
fn keys_that_are_left_out_have_defaults() {
    let scenario = parse("size = [3, 2]\n[[frog]]\n[[monster]]\n[[item]]");
    assert_eq!((&*scenario.name, scenario.turns, scenario.radius), ("pool", 200, 2));
    assert_eq!((scenario.ledger, scenario.sight), (Secrecy::Sealed, Sight::Square));
    assert_eq!(scenario.map.rows(), ["...", "..."]);
    let (frog, monster) = (&scenario.frogs[0], &scenario.monsters[0]);
    assert_eq!((frog.at, frog.hp, frog.atk), (None, 5, 1));
    assert_eq!((monster.hp, monster.atk, monster.pace, &monster.moves), (1, 0, 1, &Gait::Still));
}

#[test]
fn built_in_scenarios_load_and_survive_writing() {
    for built_in in BUILT_INS {
        let scenario = Scenario::load(built_in.name).unwrap();
        assert_eq!(parse(&scenario.to_toml()), scenario);
    }
}

#[test]
fn files_are_read_as_people_save_them() {
    let scenario = parse(
        "\u{feff}ledger = ' Public'\r\nmap = '''\r\n  .# \r\n\r\n\t~,\r\n'''\r\n[[frog]]\r\n\
         at = [0, 0]\r\n[[monster]]\r\nat = [1, 1]\r\nmoves = 'PATROL'\r\nroute = 'u, R'\r\n",
    );
    assert_eq!(scenario.ledger, Secrecy::Public);
    assert_eq!(scenario.map.rows(), [".#", "~,"]);
    assert_eq!(scenario.monsters[0].moves, Gait::Patrol(vec![Direction::Up, Direction::Right]));
}

#[test]
fn patterns_paint_in_order() {
    let scenario = parse(
        "size = [5, 2]\nfrog = [{}]\nterrain = [{ kind = 'ice', y = '1' }, \
         { kind = 'rock', x = '0?1' }, { kind = 'sand', y = '1' }, { kind = 'safe', x = '1??', y = '0' }]",
    );
    assert_eq!(scenario.map.rows(), [".#.#+", ",,,,,"]);
}

#[test]
fn draws_fall_in_the_first_largest_region() {
    let cells = |text| parse(text).draw_cells().into_iter().map(|Cell { x, y }| [x, y]).collect();
    let first: Vec<_> = cells("map = '''\n.#.\n.#.'''\n[[frog]]");
    assert_eq!(first, [[0, 0], [0, 1]]);
    let joined: Vec<_> = cells(
        "map = '''\n..#.#..\n.##.##~'''\nfrog = [{ at = [6, 0] }]\nportal = [{ ends = [[3, 0], [0, 1]] }]",
    );
    assert_eq!(joined, [[0, 0], [1, 0], [3, 1]]);
}

#[test]
fn bad_keys_and_maps_are_refused() {
    for (text, line, cause) in [
        ("", 1, "exactly one of"),
        ("size = [2, 2]", 1, "no frog"),
        ("map = '..'\nsize = [2, 2]", 2, "exactly one of"),
        ("\nsize = [2, 257]", 2, "from 2 to 256, not 257"),
        ("size = [2, 2, 2]", 1, "[width, height]"),
        ("size = [2, 2\n\n[[frog]]", 3, "not valid TOML"),
        ("map = '''\n..\n...\n'''", 3, "this row has 3 cells"),
        ("map = '''..\n.x'''", 2, "'x' at [1, 1]"),
        ("map = '..'", 1, "2x1"),
        ("map_file = 'pool.map'", 1, "`map_file`"),
    ] {
        assert_refused(text, line, cause);
    }
    for (key, cause) in [
        ("version = 2", "`version` must be 1"),
        ("colour = 1", "unknown key `colour`"),
        ("turns = 0", "from 1 to 100000"),
        ("turns = 100_001", "from 1 to 100000"),
        ("turns = 1.5", "decimal"),
        ("radius = 5", "from 1 to 4"),
        ("sight = 'cone'", "one of square, lantern, torch"),
        ("shuffle_portals = 1", "true or false"),
        ("tiles = {}", "Tiled"),
        ("terrain = [{ x = '1' }]", "`kind` is missing"),
        ("terrain = [{ kind = 'ice', x = '1' }]", "3 digits"),
        ("[item]", "[[item]]"),
    ] {
        assert_refused(&format!("size = [8, 8]\n{key}\n[[frog]]"), 2, cause);
    }
}

#[test]
fn bad_things_are_refused() {
    for (thing, cause) in [
        ("[[frog]]\nhp = 0", "from 1 to 255"),
        ("[[frog]]\npoints = 1", "unknown key `points`"),
        ("[[frog]]\nat = [-1, 0]", "not -1"),
        ("[[frog]]\nat = [4, 0]", "off the 4x2 board"),
        ("[[frog]]\nat = [1, 0]", "on rock"),
        ("[[item]]\nat = [2, 0]", "on water"),
        ("[[item]]\nat = [0, 0]", "shares its cell with frog 0"),
        ("[[item]]\natk = 256", "from 0 to 255"),
        ("[[monster]]\nat = [3, 0]", "on safe ground"),
        ("[[monster]]\npace = 0", "from 1 to"),
        ("[[monster]]\nmoves = 'patrol'", "needs a `route`"),
        ("[[monster]]\nroute = 'U'", "needs moves"),
        ("[[portal]]\nends = [[1, 1], [1, 1]]", "shares its cell with portal 0"),
        ("[[portal]]\nends = [[1, 1]]", "two cells"),
    ] {
        let text = format!("map = '''\n.#~+\n....'''\n[[frog]]\nat = [0, 0]\n{thing}");
        assert_refused(&text, 7, cause);
    }
    for route in ["", "US", "é"] {
        let text = format!("size = [2, 2]\nmonster = [{{ moves = 'patrol', route = '{route}' }}]");
        assert_refused(&text, 2, "the letters U, D, L and R");
    }
}

#[test]
fn frogs_may_share_a_cell_and_flyers_may_start_on_rock() {
    let scenario = parse(
        "map = '''\n.#\n..'''\nfrog = [{ at = [0, 0] }, { at = [0, 0] }]\n\
         monster = [{ at = [1, 0], flies = true }]",
    );
    assert_eq!(scenario.draw_cells(), [Cell::new(0, 1), Cell::new(1, 1)]);
}

#[test]
fn there_must_be_room_for_the_draws() {
    let things = |more: &str| format!("map = '''\n++\n..'''\n[[frog]]\n[[monster]]\n{more}");
    parse(&things("[[item]]\n[[item]]"));
    assert_refused(&things("[[item]]\n[[item]]\n[[item]]"), 8, "no room to draw item 2");
    assert_refused(&things("[[monster]]"), 6, "no room to draw monster 1");
}

#[test]
fn limits_hold_exactly() {
    for (kind, limit) in [("frog", 7), ("monster", 64), ("item", 64)] {
        let text = |n| format!("size = [16, 16]\n[[frog]]\n{}", format!("[[{kind}]]\n").repeat(n));
        parse(&text(limit));
        assert_refused(&text(limit + 1), limit + 3, "over the limit");
    }
    let portals = |count| {
        let portal = |x| format!("[[portal]]\nends = [[{x}, 0], [{x}, 1]]\n");
        format!("size = [20, 2]\n[[frog]]\n{}", (0..count).map(portal).collect::<String>())
    };
    parse(&portals(16));
    assert_refused(&portals(17), 35, "over the limit of 16");
    assert_refused(&format!("\nfrog = [{}]", "{a=1},".repeat(600_000)), 2, "opening brackets");
    let huge = Scenario::parse(&" ".repeat(MAX_FILE_BYTES + 1), "pool.toml", None);
    assert!(huge.unwrap_err().cause.contains("4 MB"));
}

#[test]
fn moves_files_take_words_letters_and_any_separator() {
    let text = "\u{feff}sep=;\n# A title\rUp, d\r\n\r\n;;\r\n\"L\";\"RIGHT\" # why\r\ns\tstay";
    let turns = [[Move::Up, Move::Down], [Move::Left, Move::Right], [Move::Stay; 2]];
    assert_eq!(moves::parse(text, "m", 2).unwrap(), turns);
    let error = |text| moves::parse(text, "m", 2).unwrap_err().to_string();
    assert!(error("u d\n\nu").starts_with("m, line 3: 1 move for 2 frogs"));
    assert!(error("u \x1b[2J").starts_with("m, line 1: `\\u{1b}[2J` is not a move"));
}

#[test]
fn printable_text_cannot_steer_a_terminal() {
    assert_eq!(printable("Frosch ü\n\x07\u{202e}"), "Frosch ü\\n\\u{7}\\u{202e}");
}

#[test]
fn a_patrol_that_walks_on_past_its_route_is_warned_of() {
    use frog_game::scenario::Loaded;
    for (keys, count) in [
        ("at = [1, 1], route = 'RR'", 1),
        ("route = 'RRL'", 1),
        ("at = [1, 1], route = 'RDLU'", 0),
        ("at = [3, 1], route = 'RRR'", 0),
    ] {
        let text =
            format!("size = [6, 3]\nfrog = [{{}}]\nmonster = [{{ moves = 'patrol', {keys} }}]");
        assert_eq!(Loaded::parse(&text, "test", None).unwrap().warnings.len(), count, "{keys}");
    }
    for built_in in BUILT_INS {
        assert_eq!(Loaded::load(built_in.name).unwrap().warnings, [], "{}", built_in.name);
    }
}
