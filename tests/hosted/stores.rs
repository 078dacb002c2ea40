//! State folders that are full, damaged, in use or another match's.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::process::Process;
use crate::{assert_fails, assert_lines, in_the_clear, pond};

#[test]
fn a_full_disk_is_an_error_after_which_the_match_resumes() {
    let folder = pond(2, 1, "public");
    let clear = in_the_clear(&folder, "d r");
    // A cap on the size of files stands in for a disk with a few megabytes left.
    let cramped = |arguments: &[&str]| {
        let script = "trap '' XFSZ; ulimit -f 10000; exec \"$0\" \"$@\" --json";
        let mut shell = Command::new("sh");
        Process::spawn(
            folder.path(),
            shell.args(["-c", script, env!("CARGO_BIN_EXE_frog")]).args(arguments),
        )
    };
    let host = cramped(&["host", "pond.toml"]);
    let invites = host.invites();
    let first = cramped(&["join", &invites[0]]);
    let mut second = Process::frog(folder.path(), &["join", &invites[1]]);
    second.say("right");

    assert_fails(host, "the store cannot be used: File too large");
    let mut host = Process::frog(folder.path(), &["host", "pond.toml"]);
    assert_eq!(host.invites(), invites);
    assert_fails(first, "the store cannot be used: File too large");
    let mut first = Process::frog(folder.path(), &["join", &invites[0]]);
    first.say("down");
    assert_lines(&first.exit(0), &clear, Some(0));
    assert_lines(&second.exit(0), &clear, Some(1));
    assert_lines(&host.exit(0), &clear, None);
}

#[test]
fn a_folder_is_private_and_serves_one_process_and_one_match() {
    let folder = pond(2, 1, "public");
    let frog = |arguments: &[&str]| {
        Process::frog(folder.path(), &[arguments, &["--state", "state"]].concat())
    };
    let host = frog(&["host", "pond.toml", "--url", "wss://frogs.example/pond"]);
    assert!(host.invites()[0].ends_with("@wss://frogs.example/pond"));
    assert_fails(frog(&["host", "pond.toml"]), "another frog process is using it");
    drop(host);

    let invite = frog(&["host", "pond.toml"]).invites().remove(0);
    assert_fails(frog(&["host", "classic"]), "holds another match");
    assert_fails(frog(&["join", &invite]), "holds another match");

    let file = folder.path().join("state/match.redb");
    let mode = |path: &std::path::Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(file.parent().unwrap()), mode(&file)), (0o700, 0o600));
    for damage in [&b""[..], b"ribbit", &fs::read(&file).unwrap()[..5000]] {
        fs::write(&file, damage).unwrap();
        assert_fails(frog(&["host", "pond.toml"]), "the store is damaged");
        assert_eq!(fs::read(&file).unwrap().len(), damage.len(), "the store was overwritten");
    }
}
