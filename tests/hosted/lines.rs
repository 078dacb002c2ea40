//! Matches on lines that are cut, slow, or behind TLS.

use std::process::Command;
use std::time::Duration;

use crate::process::{Process, frog};
use crate::proxy::{Conditions, DOWN, Proxy, UP};
use crate::{assert_lines, in_the_clear, pond};

#[test]
fn a_cut_every_256_kb_is_outlasted_and_a_slow_line_is_not_silent() {
    let folder = pond(2, 1, "public");
    let clear = in_the_clear(&folder, "d r");
    let mut host = Process::frog(folder.path(), &["host", "pond.toml"]);
    let proxies: Vec<_> = host.invites().iter().map(|invite| Proxy::new(invite)).collect();
    let [cut, slow] = &proxies[..] else { panic!("there are two seats") };
    cut.set(Conditions { cut_after: Some(256_000), ..Conditions::default() });
    // At this rate one message of the ceremony takes minutes, where 8 s of silence end a connection.
    slow.set(Conditions { rates: [Some(40e3); 2], ..Conditions::default() });
    let mut players = [(cut, "down"), (slow, "right")].map(|(proxy, step)| {
        let mut player = Process::frog(folder.path(), &["join", &proxy.invite]);
        player.say(step);
        player
    });
    players[1].wait_for("Compare these words");
    std::thread::sleep(Duration::from_secs(12));
    slow.set(Conditions::default());

    for (seat, player) in players.iter_mut().enumerate() {
        assert_lines(&player.exit(0), &clear, Some(seat));
    }
    assert_lines(&host.exit(0), &clear, None);
    let [told_cut, told_slow] = players.map(|player| player.stderr());
    assert!(told_cut.matches("Connected to the host").count() > 50, "{told_cut}");
    assert!(!told_slow.contains("No connection"), "{told_slow}");
    assert!(told_slow.lines().any(|line| line.ends_with('%')), "no progress: {told_slow}");
    for way in [UP, DOWN] {
        let (with_cuts, without) = (cut.bytes()[way], slow.bytes()[way]);
        // Only what was on its way at a cut comes twice.
        assert!(with_cuts < 2 * without, "{with_cuts} bytes in place of {without}");
    }
}

#[test]
fn a_tls_proxy_is_trusted_by_the_authority_in_ssl_cert_file() {
    let folder = pond(1, 1, "public");
    let clear = in_the_clear(&folder, "d");
    let new_key = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
    for certificate in [
        "-subj /CN=authority -keyout authority.key -out authority.pem",
        "-subj /CN=stranger -keyout stranger.key -out stranger.pem",
        "-subj /CN=server -keyout server.key -out server.pem -CA authority.pem -CAkey authority.key \
         -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
    ] {
        let words = new_key.split(' ').chain(certificate.split_whitespace());
        let made = Command::new("openssl").args(words).current_dir(folder.path()).output().unwrap();
        assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
    }
    let host = Process::frog(folder.path(), &["host", "pond.toml"]);
    let invite = host.invites().remove(0);
    let (token, port) = invite.trim_end_matches('/').split_once("@ws://127.0.0.1:").unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/hosted/tls_proxy.py");
    let proxy = Process::spawn(folder.path(), Command::new("python3").args([script, port]));
    let invite = format!("{token}@wss://127.0.0.1:{}/frog", proxy.line());
    let join = |authority| {
        Process::spawn(folder.path(), frog(&["join", &invite]).env("SSL_CERT_FILE", authority))
    };

    join("stranger.pem").wait_for("name its certificate in SSL_CERT_FILE");
    let mut player = join("authority.pem");
    player.say("down");
    assert_lines(&player.exit(0), &clear, Some(0));
}
