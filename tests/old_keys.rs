//! Key folders that release 0.1.0 wrote. A long check, as it needs that release's program:
//!
//! ```sh
//! FROG_0_1_0=path/to/frog cargo test --release --test old_keys -- --ignored
//! ```

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

/// Runs `program`, which must succeed, in `folder`, and returns its standard output.
fn run(program: impl AsRef<Path>, folder: &Path, args: &str) -> String {
    let output =
        Command::new(program.as_ref()).current_dir(folder).args(args.split(' ')).output().unwrap();
    assert!(output.status.success(), "{args}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The views and the scores of a match, with these further options.
fn play(folder: &Path, options: &str) -> Vec<[Value; 2]> {
    let args = format!("play pond.toml --moves moves --json {options}");
    let output = run(env!("CARGO_BIN_EXE_frog"), folder, &args);
    let lines = output.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.map(|line| ["views", "scores"].map(|key| line[key].clone())).collect()
}

#[test]
#[ignore = "needs the program of release 0.1.0 in FROG_0_1_0"]
fn key_folders_of_release_0_1_0_load_and_play() {
    let old = env::var_os("FROG_0_1_0").expect("FROG_0_1_0 names the program of release 0.1.0");
    let old = fs::canonicalize(old).unwrap();
    // One number of players for each of that release's parameter sets.
    for players in [2, 3, 5, 8] {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        let frogs: String = (0..players).map(|x| format!("[[frog]]\nat = [{x}, 0]\n")).collect();
        let things = "[[item]]\nat = [1, 1]\npoints = 3\n[[monster]]\nat = [0, 2]\npoints = 2\n";
        let scenario = format!("name = \"Pond\"\nturns = 3\nsize = [8, 4]\n{frogs}{things}");
        fs::write(folder.join("pond.toml"), scenario).unwrap();
        let moves = ["d ", "d ", "r "].map(|step| step.repeat(players)).join("\n");
        fs::write(folder.join("moves"), moves).unwrap();

        run(&old, folder, &format!("keygen --players {players} --out keys"));
        let expected = play(folder, "--backend clear");
        assert!(expected.last().unwrap()[1][1] == 3, "the second frog picks the item");
        assert_eq!(play(folder, "--keys keys"), expected, "{players} players");
    }
}
