//! Invites that lead nowhere, and hosts that are started again.

use std::fs;

use frog_engine::wire::Invite;
use keygen::channel::Secret;

use crate::process::Process;
use crate::{assert_fails, pond};

#[test]
fn a_bad_invite_says_what_to_do_and_leaves_no_folder() {
    let folder = pond(2, 1, "public");
    let host = Process::frog(folder.path(), &["host", "pond.toml", "--state", "host"]);
    let text = host.invites().remove(0);
    let owner = Process::frog(folder.path(), &["join", &text, "--state", "owner"]);
    owner.wait_for("an audit checks");

    let invite: Invite = text.parse().unwrap();
    let (mut wrong_password, mut wrong_host) = (invite.clone(), invite);
    wrong_password.ticket.password[0] ^= 1;
    wrong_host.host = Secret::fresh().public_key();
    for (invite, cause) in [
        (text.clone(), "join with the state folder that you used then"),
        (wrong_password.to_string(), "not one of this match; ask the host for a new one"),
        (wrong_host.to_string(), "another match than the one at this address; ask the host"),
        (text[..20].to_owned() + &text[21..], "cut short; copy all of it again"),
        (text[..60].to_owned(), "cut short; copy all of it again"),
        (text.trim_end_matches('/').to_owned() + "99", "port must be a number from 1 to 65535"),
    ] {
        assert_fails(Process::frog(folder.path(), &["join", &invite]), cause);
    }
    assert_fails(Process::frog(folder.path(), &["join"]), "give your invite");
    assert_eq!(fs::read_dir(folder.path().join(".local/state/frog")).unwrap().count(), 0);
}

#[test]
fn a_failed_attempt_names_each_cause_and_does_not_bind_the_seat_to_trust() {
    let folder = pond(1, 1, "public");
    let host = || Process::frog(folder.path(), &["host", "pond.toml"]);
    let first = host();
    let invite = first.invites().remove(0);
    drop(first);
    let attempt = Process::frog(folder.path(), &["join", &invite, "--trust-host"]);
    attempt.wait_for("Check that the host is running");

    // The host's port now takes calls, and drops them.
    let address = invite.trim_end_matches('/').split_once("@ws://").unwrap().1;
    let listener = std::net::TcpListener::bind(address).unwrap();
    drop(listener.accept());
    drop(listener);
    crate::process::wait_until("a new cause", || {
        attempt.stderr().matches("No connection").count() > 1
    });
    drop(attempt);

    let _host = host();
    let mut player = Process::frog(folder.path(), &["join", &invite, "--bot", "random"]);
    player.exit(0);
    assert!(!player.stderr().contains("trusts the host"), "{}", player.stderr());
}

#[test]
fn a_host_says_whether_it_resumes_and_stored_matches_go_by_name() {
    let folder = pond(2, 1, "public");
    let frog = |line: &str| Process::frog(folder.path(), &line.split(' ').collect::<Vec<_>>());
    let invites_of = |line, remark| {
        let host = frog(line);
        host.wait_for(remark);
        host.wait_for("Listening on");
        host.invites()
    };
    let first = invites_of("host pond.toml", "This is a new match");
    assert_eq!(invites_of("host pond.toml", "add --new for a new match"), first);
    assert_eq!(invites_of("host pond.toml --no-audit", "keeps the terms"), first);
    assert_ne!(invites_of("host pond.toml --new", "The earlier match is now kept in"), first);
    assert_ne!(invites_of("host classic", "`frog matches` lists and resumes them"), first);
    assert_fails(frog("host pond.toml --quorum 2"), "a quorum needs at least three seats");

    let names = || -> Vec<_> {
        let name = |line: serde_json::Value| line["name"].as_str().unwrap().to_owned();
        frog("matches").exit(0).into_iter().map(name).collect()
    };
    assert_eq!(names().len(), 3);
    let earlier = names().into_iter().find(|name| name.ends_with("-1")).unwrap();
    let resumed = frog(&format!("matches resume {earlier}"));
    assert_eq!(resumed.invites(), first);
    assert_fails(frog(&format!("matches erase {earlier}")), "another frog process is using it");
    drop(resumed);
    assert_fails(frog("matches erase .."), "no match is stored as");
    frog(&format!("matches erase {earlier}")).exit(0);
    assert!(names().len() == 2 && !names().contains(&earlier));
}

#[test]
fn a_printed_command_is_safe_to_paste() {
    let folder = pond(1, 1, "public");
    let url = "wss://frogs.example/a?b=$(c)&d;e";
    let script = "\"$0\" host pond.toml --url \"$1\" > printed & \
                  until test -s printed; do sleep 0.05; done; kill $!; \
                  frog() { printf '\"%s\"\\n' \"$2\"; }; eval \"$(head -n 1 printed | cut -d: -f2-)\"";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_frog"), url]);
    let pasted = Process::spawn(folder.path(), &mut shell).exit(0);
    assert!(pasted[0].as_str().unwrap().ends_with(&format!("@{url}")), "{pasted:?}");
}
