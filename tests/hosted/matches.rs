//! Whole matches, held against the clear back end.

use std::time::Duration;
use std::{fs, thread};

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::process::{Process, wait_until};
use crate::proxy::{Proxy, UP};
use crate::{assert_lines, in_the_clear, pond};

/// `FROG_KILL_SEED` picks other points to kill at.
#[test]
fn a_match_resumes_after_kills_in_the_ceremony_and_the_turns() {
    const TURNS: usize = 16;
    let seed = std::env::var("FROG_KILL_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let folder = pond(2, TURNS, "public");
    let moves = [(); TURNS]
        .map(|()| [(); 2].map(|()| *["u", "d", "l", "r", "s"].choose(&mut rng).unwrap()));
    for seat in 0..2 {
        let file = moves.map(|turn| turn[seat]).join("\n");
        fs::write(folder.path().join(format!("{seat}.moves")), file).unwrap();
    }
    let clear = in_the_clear(&folder, &moves.map(|turn| turn.join(" ")).join("\n"));

    let host = || Process::frog(folder.path(), &["host", "pond.toml", "--state", "host"]);
    let mut running = vec![host()];
    let invites = running[0].invites();
    let proxy = Proxy::new(&invites[0]);
    let start = |process| match process {
        0 => {
            let host = host();
            assert_eq!(host.invites(), invites);
            host
        }
        1 => Process::frog(folder.path(), &["join", &proxy.invite, "--moves", "0.moves"]),
        _ => Process::frog(
            folder.path(),
            &["join", &invites[1], "--moves", "1.moves", "--trust-host"],
        ),
    };
    running.extend([start(1), start(2)]);

    // Each process dies once in the ceremony, which takes tens of megabytes, and once in a turn.
    let mut kill = |running: &mut Vec<Process>, victim| {
        thread::sleep(Duration::from_micros(rng.random_range(0..50_000)));
        drop(running.remove(victim));
        running.insert(victim, start(victim));
    };
    for (victim, bytes) in [(1, 100), (0, 2 << 20), (2, 12 << 20)] {
        wait_until("the ceremony", || proxy.bytes()[UP] > bytes);
        kill(&mut running, victim);
    }
    for (victim, turn) in [(2, 2), (0, 6), (1, 10)] {
        while running[victim].line()["turn"] != turn {}
        kill(&mut running, victim);
    }
    for (process, seat) in running.iter_mut().zip([None, Some(0), Some(1)]) {
        assert_lines(&process.exit(0), &clear, seat);
    }
    assert!(running[1].stderr().contains("Frog 1 trusts the host"));

    // What is left is small, and tells the end again without a match.
    assert!(fs::metadata(folder.path().join("host/match.redb")).unwrap().len() < 2 << 20);
    assert_lines(&start(0).exit(0), &clear, None);
    assert_lines(&start(1).exit(0), &clear, Some(0));
}

#[test]
fn a_match_ends_although_one_player_leaves_and_one_is_late() {
    let folder = pond(3, 3, "sealed");
    let clear = in_the_clear(&folder, "d r l\ns s s\ns d s");
    fs::write(folder.path().join("1.moves"), "right\r\n\r\nstay # rest\r\nD\r\n").unwrap();
    let host = ["host", "pond.toml", "--turn-seconds", "5"];
    let mut first = Process::frog(folder.path(), &host);
    let invites = first.invites();
    let mut late = Process::frog(folder.path(), &["join", &invites[0]]);
    let mut steady = Process::frog(folder.path(), &["join", &invites[1], "--moves", "1.moves"]);
    let mut leaver = Process::frog(folder.path(), &["join", &invites[2]]);
    late.say("down");
    leaver.say("left\nleave");

    let mut lines = leaver.exit(0);
    assert_eq!(lines.pop().unwrap()["audit"], "off");
    assert_lines(&lines, &clear[..2], Some(2));
    assert_lines(&steady.exit(0), &clear, Some(1));
    assert_lines(&late.exit(0), &clear, Some(0));
    assert_lines(&first.exit(0), &clear, None);
    let told = steady.stderr();
    assert!(
        told.contains("Frog 2 has left") && told.contains("Frog 0 was late in turn 2"),
        "{told}"
    );
    assert_ne!(
        Process::frog(folder.path(), &host).invites(),
        invites,
        "the match was not cleared away"
    );
}

#[test]
fn a_match_without_its_absent_player_ends_incomplete() {
    let folder = pond(2, 3, "public");
    let host = Process::frog(folder.path(), &["host", "pond.toml", "--no-audit"]);
    let invites = host.invites();
    let mut patient = Process::frog(folder.path(), &["join", &invites[0], "--absent-seconds", "5"]);
    let mut absent = Process::frog(folder.path(), &["join", &invites[1]]);
    patient.say("down");
    absent.say("right");
    while patient.line()["turn"] != 1 {}
    drop(absent);

    let verdict = serde_json::json!({ "scores": [3, 2], "audit": "incomplete", "blame": [1] });
    assert_eq!(patient.exit(1), std::slice::from_ref(&verdict));
    for remark in ["There is no audit", "The match was ended without Frog 1"] {
        assert!(patient.stderr().contains(remark), "{}", patient.stderr());
    }
    while host.line() != verdict {}
}

#[test]
fn a_player_who_leaves_and_quits_finishes_leaving_first() {
    let folder = pond(2, 2, "public");
    let clear = in_the_clear(&folder, "d s\nr s");
    let host = Process::frog(folder.path(), &["host", "pond.toml"]);
    let invites = host.invites();
    let mut steady = Process::frog(folder.path(), &["join", &invites[0]]);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/hosted/terminal.py");
    let mut person = std::process::Command::new("python3");
    person.args([script, env!("CARGO_BIN_EXE_frog"), "join", &invites[1]]);
    let mut leaver = Process::spawn(folder.path(), &mut person);

    steady.wait_for("aloud: ");
    let told = steady.stderr();
    leaver.wait_for(told.split_once("aloud: ").unwrap().1.split(' ').next().unwrap());
    leaver.say("y");
    leaver.wait_for("$$");
    leaver.say("lyq");
    leaver.wait_for("Finishing your leave first");
    steady.say("down\nright");
    leaver.exit(0);
    assert_lines(&steady.exit(0), &clear, Some(0));
}
