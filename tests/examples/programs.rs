//! The examples as their users run them: separate processes on loopback, under real keys.

use std::env::consts::EXE_EXTENSION;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use frog_engine::{Game, Record};
use serde_json::{Value, json};

use crate::process::Process;

/// An example's program, which cargo builds when it runs every test.
fn built(example: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_BIN_EXE_frog")).with_file_name("examples").join(example);
    assert!(
        path.with_extension(EXE_EXTENSION).exists(),
        "run `cargo build --release --examples` first"
    );
    path
}

fn run(folder: &Path, program: &Path, arguments: &[&str]) -> Process {
    Process::spawn(folder, Command::new(program).args(arguments).arg("--json"))
}

fn without_cost(mut line: Value) -> Value {
    line.as_object_mut().unwrap().remove("bootstraps");
    line
}

/// The lines that the record gives in the clear: those of a seat, or with `None` the host's.
fn in_the_clear<G: Game>(record: &Record, seat: Option<usize>) -> Vec<Value> {
    let mut replay = record.replay::<G>().unwrap();
    let lines = replay.by_ref().map(|report| {
        let mut report = report.unwrap();
        let Some(seat) = seat else {
            return json!({ "turn": report.turn, "ledger": report.ledger });
        };
        report.views = vec![report.views[seat].clone()];
        without_cost(json!(report))
    });
    let mut lines: Vec<_> = lines.collect();
    lines.push(json!({ "scores": replay.scores().unwrap(), "audit": "passed" }));
    lines
}

fn survives_kills_and_agrees_with_clear<G: Game>(example: &str) {
    let (program, folder) = (built(example), tempfile::tempdir().unwrap());
    let start_host = || run(folder.path(), &program, &["host"]);
    let mut host = start_host();
    let invites = host.invites();
    let record = |seat: usize| format!("{seat}.json");
    let join = |seat: usize| {
        let arguments = ["join", &invites[seat], "--bot", "random", "--record", &record(seat)];
        run(folder.path(), &program, &arguments)
    };
    let mut players: Vec<_> = (0..invites.len()).map(join).collect();

    // Dropping a process kills it with signal 9.
    let mut before: Vec<_> = (0..4).map(|_| without_cost(players[0].line())).collect();
    drop(host);
    host = start_host();
    assert_eq!(host.invites(), invites);
    before.extend((0..8).map(|_| without_cost(players[0].line())));
    drop(players.remove(0));
    assert!(!folder.path().join(record(0)).exists(), "the match ended before the kill");
    players.insert(0, join(0));

    let lines =
        |process: &mut Process| Vec::from_iter(process.exit(0).into_iter().map(without_cost));
    let printed: Vec<_> = players.iter_mut().map(lines).collect();
    let read = |seat| fs::read_to_string(folder.path().join(record(seat))).unwrap();
    let record = Record::from_json(&read(0)).unwrap();
    for (seat, printed) in printed.iter().enumerate() {
        assert_eq!(read(seat), read(0));
        assert_eq!(*printed, in_the_clear::<G>(&record, Some(seat)));
    }
    assert!(printed[0].starts_with(&before));
    assert_eq!(lines(&mut host), in_the_clear::<G>(&record, None));
}

#[test]
fn hosted_battleship() {
    survives_kills_and_agrees_with_clear::<crate::battleship::rules::Battleship>("battleship");
}

#[test]
fn hosted_hearts() {
    survives_kills_and_agrees_with_clear::<crate::hearts::rules::Hearts>("hearts");
}

#[test]
fn hosted_word_game() {
    survives_kills_and_agrees_with_clear::<crate::word_game::rules::WordGame>("word_game");
}

#[test]
fn the_word_game_takes_its_options_with_no_command() {
    let (program, folder) = (built("word_game"), tempfile::tempdir().unwrap());
    fs::write(folder.path().join("list.txt"), "ÖÖÖ\r\n").unwrap();
    let play = |arguments: &[&str]| {
        run(folder.path(), &program, &[arguments, &["--backend", "clear"]].concat()).exit(0)
    };
    let seeded = play(&["--seed", "1"]);
    assert_eq!(seeded, play(&["--seed", "1", "--players", "Easy,hard"]));
    assert_ne!(seeded, play(&["--seed", "2"]));
    // Both call the list's one letter every time, so each of the ten lines has a word of three.
    assert_eq!(play(&["--words", "list.txt"]).pop(), Some(json!({ "scores": [30, 30] })));
}
