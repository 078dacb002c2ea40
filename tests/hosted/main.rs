//! Hosted matches as their users run them: separate processes, real sockets, real disks.

mod agents;
mod invites;
mod lines;
mod matches;
mod process;
mod proxy;
mod stores;
mod strangers;

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::process::Process;

/// A folder with `pond.toml`, a small scenario in which nothing is drawn at random.
fn pond(frogs: usize, turns: usize, ledger: &str) -> TempDir {
    let frogs: String =
        (0..frogs).map(|frog| format!("[[frog]]\nat = [{}, 0]\nhp = 50\n", 2 * frog)).collect();
    let scenario = format!(
        "turns = {turns}\nledger = '{ledger}'\nsize = [6, 4]\n{frogs}\
         [[monster]]\nat = [1, 1]\nhp = 60\natk = 1\n\
         [[item]]\nat = [3, 0]\npoints = 2\n[[item]]\nat = [0, 1]\npoints = 3\n"
    );
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("pond.toml"), scenario).unwrap();
    folder
}

/// The lines of the clear back end, for `moves` by turn and frog.
fn in_the_clear(folder: &TempDir, moves: &str) -> Vec<Value> {
    fs::write(folder.path().join("all.moves"), moves).unwrap();
    let play = ["play", "pond.toml", "--moves", "all.moves", "--backend", "clear"];
    Process::frog(folder.path(), &play).exit(0)
}

#[track_caller]
fn assert_fails(mut process: Process, cause: &str) {
    process.exit(1);
    assert!(process.stderr().contains(cause), "{}", process.stderr());
}

/// Checks that `lines` are those of `clear` with only the view of `seat`, or the host's with none.
#[track_caller]
fn assert_lines(lines: &[Value], clear: &[Value], seat: Option<usize>) {
    let without = |line: &Value, key| {
        let mut line = line.clone();
        line.as_object_mut().unwrap().remove(key);
        line
    };
    let expected = clear.iter().map(|line| {
        let mut expected = without(&without(line, "bootstraps"), "views");
        if let (Some(seat), Some(views)) = (seat, line.get("views")) {
            expected["views"] = json!([views[seat]]);
        }
        expected
    });
    for line in lines.iter().filter(|line| line.get("scores").is_some()) {
        assert!(matches!(line["audit"].as_str(), Some("passed" | "off")), "{line}");
    }
    let plain = |line| without(&without(line, "bootstraps"), "audit");
    let lines: Vec<_> = lines.iter().map(plain).collect();
    assert_eq!(lines, expected.collect::<Vec<_>>());
}
