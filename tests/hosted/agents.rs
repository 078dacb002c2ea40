//! Seats that scripts and programs play, through kills and restarts.

use std::fs;
use std::process::Command;

use crate::process::{Process, wait_until};
use crate::{assert_lines, in_the_clear, pond};

#[test]
fn standard_input_goes_on_where_it_was_and_its_end_is_reported() {
    let folder = pond(1, 5, "public");
    let clear = in_the_clear(&folder, "d\nd\nr\nr\ns");
    let host = Process::frog(folder.path(), &["host", "pond.toml"]);
    let invite = host.invites().remove(0);
    let mut first = Process::frog(folder.path(), &["join", &invite]);
    first.say("down\ndown");
    while first.line()["turn"] != 2 {}
    drop(first);

    let in_shell = |script: &str| {
        let mut shell = Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_frog")]).env("FROG_INVITE", &invite);
        Process::spawn(folder.path(), &mut shell)
    };
    let mut unread = in_shell("mkfifo gone; exec 3<>gone 4>gone 3<&-; exec \"$0\" join --json >&4");
    unread.exit(1);
    assert!(unread.stderr().contains("standard output was closed"), "{}", unread.stderr());

    fs::write(folder.path().join("moves"), "\u{feff}down\r\ndown\r\n\r\nright\r\nright").unwrap();
    let mut second = in_shell("exec \"$0\" join --json < moves");
    assert_lines(&second.exit(0), &clear, Some(0));
    assert!(second.stderr().contains("Turn 5: standard input has ended"), "{}", second.stderr());
    assert!(!host.stderr().contains("was late"), "the host could tell that the frog stayed");
}

#[test]
fn a_resumed_bot_is_not_timed_while_it_gets_its_past() {
    let folder = pond(1, 5, "public");
    let clear = in_the_clear(&folder, "d\nd\nd\nr\nr");
    let host = Process::frog(folder.path(), &["host", "pond.toml", "--turn-seconds", "3"]);
    let invite = &host.invites()[0];
    let join = |bot| Process::frog(folder.path(), &["join", invite, "--bot-command", bot]);

    let mut first =
        join("sh -c 'test -s \"$FROG_SCENARIO\" && for t in 1 2 3; do read v; echo d; done'");
    assert_lines(&first.exit(1), &clear[..4], Some(0));
    assert!(first.stderr().contains("the bot has ended"), "{}", first.stderr());
    let mut second = join("sh -c 'sleep 4; while read v; do echo right; done'");
    assert_lines(&second.exit(0), &clear, Some(0));
}

#[test]
fn a_bot_and_its_children_end_with_a_player_that_is_killed() {
    let folder = pond(2, 1, "public");
    let host = Process::frog(folder.path(), &["host", "pond.toml"]);
    let bot = "sh -c 'trap \"\" HUP TERM PIPE; sleep 600 & echo $$ $! > new; mv new pids; wait'";
    let player = Process::frog(folder.path(), &["join", &host.invites()[0], "--bot-command", bot]);
    wait_until("the bot", || folder.path().join("pids").exists());
    let pids = fs::read_to_string(folder.path().join("pids")).unwrap();
    // A process that nobody has reaped yet is listed with a Z.
    let living = || {
        let state =
            |pid| Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
        pids.split_whitespace()
            .map(state)
            .filter(|state| !state.is_empty() && !state.contains(&b'Z'))
            .count()
    };
    assert_eq!(living(), 2);
    drop(player);
    wait_until("the bot's end", || living() == 0);
}

#[test]
fn the_example_bot_and_one_of_the_hosts_pick_the_items_and_leave_a_record() {
    let folder = pond(2, 3, "public");
    let mut host = Process::frog(folder.path(), &["host", "pond.toml", "--bots", "greedy"]);
    let [invite] = &host.invites()[..] else { panic!("one seat is open") };
    fs::write(folder.path().join("invite"), format!("Frog 0: frog join {invite}\r\n")).unwrap();
    let example = format!("python3 '{}/examples/bot.py'", env!("CARGO_MANIFEST_DIR"));
    let options = "join --invite-file invite --state seat --name Ann --record copy --bot-command";
    let options: Vec<_> = options.split(' ').chain([&*example]).collect();
    let mut python = Process::frog(folder.path(), &options);

    let lines = python.exit(0);
    assert_eq!(lines.last().unwrap().to_string(), r#"{"audit":"passed","scores":[3,2]}"#);
    assert_eq!(host.exit(0).last(), lines.last());
    for remark in ["an audit checks every player", "is a bot that the host runs", "unchecked"] {
        assert!(python.stderr().contains(remark), "{}", python.stderr());
    }
    for remark in ["Ann is connected", "No other machine can join"] {
        assert!(host.stderr().contains(remark), "{}", host.stderr());
    }
    for record in ["copy", "seat/record.json"] {
        assert_lines(&lines, &Process::frog(folder.path(), &["replay", record]).exit(0), Some(0));
    }
}
