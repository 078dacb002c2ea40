//! Ordinary Tiled files, each of which differs from `maps/control.tmx` in one way.

use std::fs;

use fhe_core::Cell;
use frog_game::FileError;
use frog_game::scenario::Loaded;

const CONTROL: &str = include_str!("maps/control.tmx");
const FROG: &str = r#"<object id="1" type="frog" x="32" y="32" width="16" height="16"/>"#;

fn sample(name: &str) -> Result<Loaded, FileError> {
    Loaded::load(&format!("{}/tests/maps/{name}", env!("CARGO_MANIFEST_DIR")))
}

/// Reads a map through a scenario that has one more frog, and these keys.
fn read(map: &str, keys: &str) -> Result<Loaded, FileError> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.tmx"), map).unwrap();
    Loaded::parse(&format!("map_file = 'a.tmx'\n{keys}\n[[frog]]"), "s.toml", Some(folder.path()))
}

fn rows(loaded: &Loaded) -> String {
    loaded.scenario.map.rows().join(" ")
}

fn warnings(map: &str, keys: &str) -> String {
    read(map, keys).unwrap().warnings.iter().map(|warning| format!("{warning}\n")).collect()
}

#[test]
fn each_sample_has_its_terrain_and_its_frog() {
    let (plain, frog) = (".... .#.. .... ....", Some(Cell::new(2, 2)));
    for (name, terrain, at) in [
        ("control", plain, frog),
        ("polygon", plain, frog),
        ("tile-offset", plain, frog),
        ("layer-class", ".... .#.. .... ~~~~", frog),
        ("rock-rectangle", ".... .#.. .... ####", frog),
        ("image-no-size", plain, None),
        ("old-wang-set", plain, None),
        ("foreign-property", plain, frog),
        ("isometric", plain, None),
        ("objects-only", ".... .... .... ....", frog),
    ] {
        let loaded = sample(&format!("{name}.tmx")).unwrap();
        assert_eq!((&*rows(&loaded), loaded.scenario.frogs[0].at), (terrain, at), "{name}");
        assert_eq!(loaded.warnings, [], "{name}");
    }
}

#[test]
fn other_formats_are_named_with_the_way_out() {
    for (name, words) in [
        ("map.tmj", ["Tiled's JSON", ".tmx"]),
        ("json-tile-set.tmx", ["Tiled's JSON", ".tsx"]),
        ("corner.map", ["`octile-corner`", "`octile`"]),
    ] {
        let error = sample(name).unwrap_err();
        assert!(words.iter().all(|word| error.cause.contains(word)), "{error}");
    }
    for (text, word) in [("return {\n a = 1 }", "Lua"), ("<tileset/>", "holds a `tileset`")] {
        assert!(read(text, "").unwrap_err().cause.contains(word), "{text}");
    }
}

#[test]
fn shapes_paint_the_cells_that_they_cover() {
    for (attributes, shape, terrain) in [
        ("x='0' y='49' width='48' height='3'", "", ".... .#.. .... ~~~."),
        ("x='-90' y='48' width='1e9' height='1e9'", "", ".... .#.. .... ~~~~"),
        ("x='64' y='0' width='32' height='16' rotation='90'", "", "...~ .#.~ .... ...."),
        ("x='0' y='0' width='64' height='64'", "<ellipse/>", ".~~. ~~~~ ~~~~ .~~."),
        ("x='0' y='0' width='64' height='16'", "<capsule/>", "~~~~ .#.. .... ...."),
        ("x='0' y='0'", "<polygon points='0,0 56,0 0,56'/>", "~~~. ~~.. ~... ...."),
        ("x='0' y='0'", "<polygon points='1,1 3,1 1,3'/>", "~... .#.. .... ...."),
        ("x='0' y='56'", "<polyline points='0,0 40,0 40,-24'/>", ".... .#.. ..~. ~~~."),
        ("x='48' y='16'", "<point/>", ".... .#.~ .... ...."),
        ("gid='1' x='48' y='16' width='16' height='16'", "", "...~ .#.. .... ...."),
    ] {
        let object = format!("<object class='Water' {attributes}>{shape}</object>");
        assert_eq!(rows(&read(&CONTROL.replace(FROG, &object), "").unwrap()), terrain, "{object}");
    }
    let flood = "<object type='ice' width='64' height='64'><ellipse/></object>".repeat(9000);
    let wide = CONTROL.replacen(r#"width="4""#, r#"width="256""#, 1).replace(FROG, &flood);
    assert!(read(&wide, "").unwrap_err().cause.contains("too many shapes"));
}

#[test]
fn a_scenario_names_the_classes_and_layers_of_another_game() {
    let walls = CONTROL.replace(FROG, "<object type='Collision' y='48' width='32' height='16'/>");
    for (keys, terrain) in [
        ("", ".... .#.. .... ...."),
        ("tiles = { rock = ['collision'] }", ".... .#.. .... ##.."),
        ("tiles = { ice = ['things'], sand = ['ground'] }", ",,,, ,#,, ,,,, **,,"),
        ("tiles = { water = ['rock'] }", ".... .~.. .... ...."),
    ] {
        let loaded = read(&walls, keys).unwrap();
        assert_eq!((&*rows(&loaded), loaded.warnings), (terrain, vec![]), "{keys}");
    }
    assert!(
        warnings(&walls, "tiles.rock = ['colision']").starts_with("s.toml, line 2: `colision`")
    );
    assert!(read(&walls, "tiles = { ice = ['a'], rock = ['A'] }").is_err());
}

#[test]
fn things_stand_where_tiled_draws_them() {
    let isometric = CONTROL.replace("orthogonal", "isometric").replacen("=\"16\"", "=\"32\"", 1);
    let shifted = isometric.replace("name=\"things\"", "offsetx='16' offsety='8'");
    let offset = CONTROL.replace("<image", "<tileoffset x='8' y='0'/><image");
    for (map, object, [x, y]) in [
        (CONTROL, "x='0' y='8'><polyline points='0,0 80,0'/></object", [2, 0]),
        (&offset, "gid='1' x='0' y='64' width='48' height='48'/", [3, 2]),
        (&isometric, "x='48' y='16' width='16' height='16'/", [3, 1]),
        (&isometric, "gid='1' x='64' y='32' width='32' height='90'/", [3, 1]),
        (&shifted, "x='40' y='8'/", [3, 0]),
    ] {
        let loaded = read(&map.replace(FROG, &format!("<object type='frog' {object}>")), "");
        assert_eq!(loaded.unwrap().scenario.frogs[1].at, Some(Cell::new(x, y)), "{object}");
    }
}

#[test]
fn what_the_game_never_uses_cannot_get_a_map_refused() {
    let tile = r#"<tile id="1" type="rock" probability="?"><image source="a.png"/>
        <animation><frame/></animation><objectgroup><object template="gone.tx"/></objectgroup>
        <properties><property name="a" type="int" value="9999999999"/><property name="b" type="new"/>
        <property name="c" type="class"><properties><property name="d"/></properties></property>
        </properties></tile>"#;
    let map = CONTROL
        .replace(r#"<tile id="1" type="rock"/>"#, tile)
        .replace("version=\"1.10\"", "backgroundcolor='red' renderorder='any'")
        .replace("</map>", "<imagelayer><image><data>?</data></image></imagelayer></map>");
    assert_eq!(read(&map, "").unwrap().scenario, read(CONTROL, "").unwrap().scenario);
}

#[test]
fn slips_of_the_finger_are_pointed_out() {
    let [typo] = &sample("terrain-typo.tmx").unwrap().warnings[..] else { panic!("one warning") };
    assert!(typo.cause.contains("`watr`") && typo.at == Some(Cell::new(0, 3)), "{typo}");
    assert!(warnings(&CONTROL.replace("\"frog\"", "'frogs'"), "").contains("mean `frog`"));
    assert!(warnings(&CONTROL.replace("\"ground\"", "'Gras'"), "").contains("mean `grass`"));
    assert_eq!(warnings(&CONTROL.replace("\"ground\"", "'land'"), ""), "");
    assert!(read(&CONTROL.replace("rock", "rokc"), "").unwrap_err().cause.contains("`rokc`"));

    let with = |name: &str| {
        let property = format!("<properties><property name='{name}' value='9'/></properties>");
        CONTROL.replace(FROG, &format!("<object type='frog'>{property}</object>"))
    };
    assert_eq!(read(&with("HP"), "").unwrap().scenario.frogs[1].hp, 9);
    assert!(warnings(&with("speed"), "").contains("line 14: the property `speed` is ignored"));
    let error = read(&with("hpp"), "").unwrap_err();
    assert!(error.cause.contains("`hpp`") && error.at == Some(Cell::new(0, 0)), "{error}");
}
