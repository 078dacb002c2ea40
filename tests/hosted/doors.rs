//! What a host turns away while its match goes on.

use std::io::Read;
use std::net::TcpStream;

use fhe_core::codec;
use frog::net::{Invite, VERSION, Wire};
use frog_game::relay::{DELIVERY_LIMIT, Hello, Refusal, ToGuest, ToHost, post_limit};
use keygen::channel::Secret;
use tokio_tungstenite::tungstenite::{self, Message};

use crate::process::{PATIENCE, Process, wait_until};
use crate::{assert_lines, in_the_clear, pond};

pub fn connect(invite: &Invite) -> TcpStream {
    let address = invite.address.to_string();
    let stream =
        TcpStream::connect(address.trim_start_matches("ws://").trim_end_matches('/')).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream
}

/// The host's answer to a caller's first two frames, or `None` if it hangs up.
fn answer(invite: &Invite, version: &str, call: Vec<u8>) -> Option<String> {
    let (mut socket, _) = tungstenite::client(invite.address.to_string(), connect(invite)).unwrap();
    socket.send(Message::text(version)).unwrap();
    socket.send(Message::binary(call)).ok()?;
    Some(socket.read().ok()?.to_string())
}

#[test]
fn strangers_are_turned_away_while_the_match_goes_on() {
    let folder = pond(1, 2, "public");
    let clear = in_the_clear(&folder, "r\nr");
    let mut host = Process::frog(folder.path(), &["host", "pond.toml"]);
    let text = host.invites().remove(0);
    let invite: Invite = text.parse().unwrap();

    // More silent connections than the host keeps do not shut the player out.
    let silent: Vec<_> = (0..200).map(|_| connect(&invite)).collect();
    let mut player = Process::frog(folder.path(), &["join", &text]);
    player.say("right");
    let mut lines = vec![player.line(), player.line()];

    let (mut wrong_password, mut wrong_host) = (invite.clone(), invite.clone());
    wrong_password.ticket.password[0] ^= 1;
    wrong_host.host = Secret::fresh().public_key();
    for (state, invite, cause) in [
        ("used", text.clone(), "the invite has been used"),
        ("password", wrong_password.to_string(), "not one of this match"),
        ("host", wrong_host.to_string(), "for another match"),
        ("cut", text[..20].to_owned() + &text[21..], "garbled or cut short"),
    ] {
        let mut stranger = Process::frog(folder.path(), &["join", &invite, "--state", state]);
        assert!(stranger.exit(1).is_empty());
        assert!(stranger.stderr().contains(cause), "{}", stranger.stderr());
    }
    assert!(answer(&invite, "frog 0.0.1", vec![0; 48]).unwrap().contains("another version"));
    assert!(answer(&invite, VERSION, vec![0; 65_535]).unwrap().contains("another match"));
    assert_eq!(answer(&invite, VERSION, vec![0; 65_536]), None);
    for mut stream in silent {
        assert_eq!(stream.read(&mut [0]).unwrap(), 0, "a silent connection was kept");
    }

    player.say("right");
    lines.extend(player.exit(0));
    assert_lines(&lines, &clear, Some(0));
    assert_lines(&host.exit(0), &clear, None);
    assert!(!host.stderr().contains("not connected"), "{}", host.stderr());
}

#[tokio::test]
async fn a_seat_that_floods_overflows_or_falls_silent_is_disconnected() {
    let folder = pond(3, 1, "public");
    let host = Process::frog(folder.path(), &["host", "pond.toml"]);
    let invites: Vec<Invite> = host.invites().iter().map(|text| text.parse().unwrap()).collect();
    let seated = async |seat: usize| {
        let mut wire = Wire::dial(&invites[seat]).await.unwrap();
        let hello = Hello { ticket: invites[seat].ticket, claim: [0; 32], next: 0 };
        wire.send(&codec::encode(&hello)).await.unwrap();
        let welcome = wire.receive(DELIVERY_LIMIT).await.unwrap();
        assert!(matches!(codec::decode(&welcome), Ok(ToGuest::Welcome(_))));
        wire
    };
    let _silent = seated(1).await;

    let post = ToHost::Post { round: 0, public: Default::default(), private: Default::default() };
    for (message, times, cause) in [
        (codec::encode(&post), 100, Refusal::Flood.to_string()),
        (Vec::new(), 1000, "it sent too many heartbeats".into()),
        (vec![0; post_limit(3) + 1], 1, "a message has more than".into()),
    ] {
        let mut wire = seated(0).await;
        for _ in 0..times {
            wire.send(&message).await.ok();
        }
        wait_until(&cause, || host.stderr().contains(&format!("Frog 0 is not connected: {cause}")));
    }
    wait_until("the silence", || host.stderr().contains("Frog 1 is not connected: it fell silent"));
    seated(0).await;
}
