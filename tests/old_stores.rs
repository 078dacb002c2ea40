//! Matches that release 0.1.0 stored. A long check, as it needs that release's program, which
//! `scripts/check-0.1.0.sh` builds from git.

#[path = "hosted/process.rs"]
mod process;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use process::Process;
use serde_json::{Value, json};

/// Everything is drawn, so the match comes out the same only under the same key and rolls.
fn scenario(ledger: &str, moves: &str) -> String {
    format!(
        "size = [5, 3]\nturns = 8\nradius = 4\nledger = '{ledger}'\n[[frog]]\nhp = 9\n[[frog]]\nhp = 9\n\
         [[monster]]\nhp = 2\natk = 1\npoints = 2\nmoves = '{moves}'\n[[item]]\npoints = 3\n\
         [[item]]\npoints = 1\n[[monster]]\nhp = 99\n"
    )
}

const MOVES: [&str; 8] = ["left", "up", "right", "right", "down", "stay", "left", "down"];

fn old(folder: &Path, arguments: &[&str]) -> Process {
    let program = env::var_os("FROG_0_1_0").expect("FROG_0_1_0 names the program of release 0.1.0");
    Process::spawn(
        folder,
        Command::new(fs::canonicalize(program).unwrap()).args(arguments).arg("--json"),
    )
}

type Start = fn(&Path, &[&str]) -> Process;

/// Starts a host with `arguments` and both players, of which the second trusts the host.
fn start(
    program: Start,
    folder: &Path,
    arguments: &[&str],
) -> (Process, [Process; 2], Vec<String>) {
    let host = program(folder, &[&["host", "pond.toml"], arguments].concat());
    let invites = host.invites();
    let join = |seat: usize| program(folder, &["join", &invites[seat], "--trust-host"][..2 + seat]);
    (host, [0, 1].map(join), invites.clone())
}

/// Reads the lines of these turns, and gives the moves that follow them from turn `moves_from` on.
fn play(
    players: &mut [Process; 2],
    turns: std::ops::RangeInclusive<usize>,
    moves_from: usize,
) -> Vec<Value> {
    let (mut lines, last) = (Vec::new(), *turns.end());
    for turn in turns {
        for (seat, player) in players.iter_mut().enumerate() {
            let line = player.line();
            assert_eq!(line["turn"], turn);
            lines.push(json!([line["views"], line["ledger"]]));
            if (moves_from..last).contains(&turn) {
                player.say(MOVES[(turn + 3 * seat) % 8]);
            }
        }
    }
    lines
}

fn stores(folder: &Path) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let folders = fs::read_dir(folder.join(".local/state/frog")).unwrap();
    let mut files: Vec<_> = folders.map(|entry| entry.unwrap().path().join("match.redb")).collect();
    files.sort();
    files.into_iter().map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[test]
#[ignore = "needs the program of release 0.1.0 in FROG_0_1_0"]
fn an_unfinished_match_goes_on_as_release_0_1_0_would_have_played_it() {
    for ledger in ["public", "sealed"] {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        fs::write(folder.join("pond.toml"), scenario(ledger, "chase")).unwrap();
        let (host, mut players, invites) = start(old, folder, &[]);
        play(&mut players, 0..=3, 0);
        drop((host, players));

        let (copy, mut runs) = (tempfile::tempdir().unwrap(), Vec::new());
        assert!(
            Command::new("cp")
                .arg("-a")
                .arg(folder.join("."))
                .arg(copy.path())
                .status()
                .unwrap()
                .success()
        );
        // Release 0.1.0 took its next line of input for the next turn, and this one takes line n for turn n.
        for (program, folder, moves_from) in
            [(old as Start, copy.path(), 3), (Process::frog, folder, 0)]
        {
            let (mut host, mut players, again) = start(program, folder, &[]);
            assert_eq!(again, invites);
            let lines = play(&mut players, 0..=8, moves_from);
            runs.push((lines, players.each_mut().map(|player| player.exit(0).remove(0))));
            host.exit(0);
        }
        assert_eq!(runs[0].0, runs[1].0);
        let last = json!({ "scores": runs[0].1[0]["scores"], "audit": "off" });
        assert_eq!(runs[1].1, [last.clone(), last.clone()]);

        // The copy now holds a match that release 0.1.0 has finished.
        let mut finished = Process::frog(copy.path(), &["join", &invites[0]]);
        let lines = finished.exit(0);
        assert_eq!((lines.len(), &lines[9], &lines[8]["views"]), (10, &last, &runs[0].0[16][0]));
    }
}

#[test]
#[ignore = "needs the program of release 0.1.0 in FROG_0_1_0"]
fn a_match_with_wanderers_shows_its_turns_and_is_left_for_release_0_1_0() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("pond.toml"), scenario("sealed", "wander")).unwrap();
    let (host, mut players, invites) = start(old, folder, &[]);
    let seen = play(&mut players, 0..=2, 0);
    drop((host, players));
    let before = stores(folder);

    let (mut host, mut player) = (
        Process::frog(folder, &["host", "pond.toml"]),
        Process::frog(folder, &["join", &invites[0]]),
    );
    assert!(host.exit(1).is_empty());
    assert_eq!(player.exit(1)[2]["views"], seen[4][0]);
    assert!(host.stderr().contains("0.1.0") && player.stderr().contains("0.1.0"));
    assert!(stores(folder) == before);
}

#[test]
#[ignore = "needs the program of release 0.1.0 in FROG_0_1_0"]
fn a_match_that_was_making_its_key_starts_again_with_the_same_invites() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("pond.toml"), scenario("sealed", "wander")).unwrap();
    let host = old(folder, &["host", "pond.toml", "--state", "host"]);
    let invites = host.invites();
    let player = old(folder, &["join", &invites[0]]);
    player.wait_for("to connect");
    drop((host, player));

    let (mut host, mut players, again) = start(Process::frog, folder, &["--state", "host"]);
    assert_eq!(again, invites);
    play(&mut players, 0..=8, 0);
    assert_eq!(players[0].exit(0)[0]["audit"], "off");
    host.exit(0);
}

#[test]
#[ignore = "needs the program of release 0.1.0 in FROG_0_1_0"]
fn a_match_of_that_releases_pond_is_resumed_by_the_same_name() {
    for arguments in [&["host", "pond"][..], &["host", "pond", "--state", "host"]] {
        let folder = tempfile::tempdir().unwrap();
        let invites = old(folder.path(), arguments).invites();
        for _ in 0..2 {
            assert_eq!(Process::frog(folder.path(), arguments).invites(), invites);
        }
    }
}
