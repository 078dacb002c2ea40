//! Seeded mutations of good files: each is read or refused with a line, and none panics.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};

use frog_game::scenario::BUILT_INS;
use frog_game::{FileError, Scenario, moves};

const TILED: &str = r#"<?xml version="1.0"?>
<map version="1.10" orientation="orthogonal" width="3" height="2" tilewidth="8" tileheight="8" infinite="0">
<tileset firstgid="1" name="t" tilewidth="8" tileheight="8" tilecount="4" margin="1" objectalignment="center">
<image source="t.png" width="32" height="8"/>
<tile id="0" class="rock"><animation><frame tileid="1" duration="5"/></animation></tile>
<tile id="1"><properties><property name="terrain">water</property></properties></tile>
<wangsets><wangset name="w" type="edge" tile="-1"><wangcolor name="c" color="ff0000" tile="-1" probability="1"/>
<wangtile tileid="0" wangid="1,0,1,0,1,0,1,0"/></wangset></wangsets>
</tileset>
<layer name="sand" width="3" height="2"><data encoding="csv">1,0,0,0,3,2</data></layer>
<group offsetx="0" offsety="0">
<layer name="a" width="3" height="2"><data encoding="base64" compression="zlib">eJxjYMAOAAAYAAE=</data></layer>
<layer name="b" width="1" height="2"><data><tile gid="1"/><tile/></data></layer>
<objectgroup>
<object type="frog" x="9" y="1" rotation="0"><polygon points="0,0 1,1"/></object>
<object type="item" gid="4" x="20" y="4" width="8" height="8"><properties>
<property name="points" type="int" value="2"/></properties></object>
</objectgroup>
</group>
</map>"#;

const INFINITE: &str = r#"<map version="1" orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8" infinite="1">
<layer name="ice" width="1" height="1" offsetx="8"><data encoding="csv">
<chunk x="-2" y="0" width="2" height="2">1,0,0,1</chunk>
<chunk x="4" y="4" width="2" height="1">0,1</chunk>
</data></layer></map>"#;

fn fuzz(samples: &[&str], read: impl Fn(&str) -> Result<(), FileError>) {
    samples.iter().for_each(|sample| read(sample).unwrap());
    for (seed, mut rng) in fuzzer::cases(3000) {
        let text = fuzzer::mutate_text(samples, &mut rng);
        match catch_unwind(AssertUnwindSafe(|| read(&text))) {
            Ok(Ok(())) => {}
            Ok(Err(error)) => {
                let lines = 1..=text.split(['\n', '\r']).count();
                assert!(error.line.is_some_and(|line| lines.contains(&line)), "{error}\n{text}");
                assert!(!error.to_string().contains(char::is_control), "{error:?}");
            }
            Err(_) => panic!("seed {seed} gives this file:\n{text}"),
        }
    }
}

/// Whatever is accepted can be written and read again.
fn rewrite(scenario: Scenario) {
    assert_eq!(Scenario::parse(&scenario.to_toml(), "again", None).unwrap(), scenario);
}

#[test]
fn fuzzed_scenario_files() {
    let cases = [include_str!("cases/contested.toml"), include_str!("cases/sealed-portal.toml")];
    let samples = [&BUILT_INS.map(|built_in| built_in.text)[..], &cases, &cases].concat();
    fuzz(&samples, |text| Scenario::parse(text, "fuzz", None).map(rewrite));
}

#[test]
fn fuzzed_map_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fuzz.map");
    let moving_ai = "type octile\nheight 2\nwidth 3\nmap\n.GS\nW@T\n";
    fuzz(&["..#\n~+,\n", moving_ai, TILED, TILED, TILED, INFINITE], |text| {
        fs::write(&path, text).unwrap();
        Scenario::load(path.to_str().unwrap()).map(rewrite)
    });
}

#[test]
fn fuzzed_moves_files() {
    fuzz(&[include_str!("cases/contested.moves"), "# Title\nup, Down;s\n"], |text| {
        assert!(moves::parse(text, "fuzz", 3)?.iter().all(|turn| turn.len() == 3));
        Ok(())
    });
}
