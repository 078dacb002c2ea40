//! What a host turns away while its match goes on.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use frog_engine::Profile;
use frog_engine::hosted::{Guest, GuestEvent, MESSAGE_LIMIT, MemoryStore, PROTOCOL};
use frog_engine::wire::{Dial, FRAME_LIMIT, Invite, Reassembly, Session};
use frog_game::FrogGame;
use fuzzer::{cases, mutate, mutate_at};
use rand::RngExt;
use tungstenite::protocol::Role;
use tungstenite::{Message, WebSocket};

use crate::process::{PATIENCE, Process};
use crate::{assert_lines, in_the_clear, pond};

fn connect(invite: &Invite) -> TcpStream {
    let address = invite.address.to_string();
    let stream =
        TcpStream::connect(address.trim_start_matches("ws://").trim_end_matches('/')).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream
}

fn upgrade(invite: &Invite) -> WebSocket<TcpStream> {
    tungstenite::client(invite.address.to_string(), connect(invite)).unwrap().0
}

/// A socket that has sent its first two frames, and the answer unless the host has hung up.
fn call(invite: &Invite, version: &str, call: Vec<u8>) -> (WebSocket<TcpStream>, Option<Message>) {
    let mut socket = upgrade(invite);
    socket.send(Message::text(version)).unwrap();
    let answer = socket.send(Message::binary(call)).and_then(|()| socket.read()).ok();
    (socket, answer)
}

/// What a new guest says first.
fn hello(invite: &Invite) -> Vec<u8> {
    let (store, progress) = (MemoryStore::default(), Arc::new(|_, _| ()));
    let mut guest =
        Guest::<FrogGame, _>::open(store, invite.ticket, Profile::default(), None, progress)
            .unwrap();
    guest.connected();
    loop {
        if let GuestEvent::Send(hello) = guest.poll(Duration::ZERO).unwrap().unwrap() {
            return hello;
        }
    }
}

/// A session that sends whatever it is told to.
struct Caller(WebSocket<TcpStream>, Session);

impl Caller {
    fn new(invite: &Invite, hello: &[u8]) -> Self {
        let (dial, frame) = Dial::new(invite).unwrap();
        let (socket, answer) = call(invite, PROTOCOL, frame);
        let mut caller = Self(socket, dial.complete(&answer.unwrap().into_data()).unwrap());
        caller.send(Some(hello.into()));
        caller
    }

    /// Sends one frame. The host may hang up at any point.
    fn send(&mut self, message: Option<Vec<u8>>) {
        message.into_iter().for_each(|message| self.1.send(message));
        self.0.send(Message::binary(self.1.seal(&Reassembly::new(0)).unwrap())).ok();
    }

    fn read(&mut self) {
        let frame = self.0.read().unwrap().into_data();
        self.1.open(&frame, &mut Reassembly::new(MESSAGE_LIMIT)).unwrap();
    }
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

    let answer =
        |version, size| call(&invite, version, vec![0; size]).1.map(|text| text.to_string());
    assert!(answer("frog protocol 1", 48).unwrap().contains("another version"));
    assert!(answer(PROTOCOL, FRAME_LIMIT).unwrap().contains("another match"));
    assert_eq!(answer(PROTOCOL, FRAME_LIMIT + 1), None);
    let (mut browser, mut page) = (connect(&invite), String::new());
    browser.write_all(b"GET /nothing HTTP/1.1\r\nHost: pond\r\n\r\n").unwrap();
    browser.read_to_string(&mut page).unwrap();
    assert!(page.starts_with("HTTP/1.1 4"), "{page}");
    for mut stream in silent {
        assert_eq!(stream.read(&mut [0]).unwrap(), 0, "a silent connection was kept");
    }

    player.say("right");
    lines.extend(player.exit(0));
    assert_lines(&lines, &clear, Some(0));
    assert_lines(&host.exit(0), &clear, None);
    assert!(!host.stderr().contains("not connected"), "{}", host.stderr());
}

#[test]
fn a_seat_that_floods_overflows_or_falls_silent_is_disconnected() {
    let folder = pond(3, 1, "public");
    let host = Process::frog(folder.path(), &["host", "pond.toml"]);
    let invites: Vec<Invite> = host.invites().iter().map(|text| text.parse().unwrap()).collect();
    let _silent = Caller::new(&invites[1], &hello(&invites[1]));

    let hello = hello(&invites[0]);
    for (message, times, cause) in [
        (Some(vec![0xff]), 1, "it sent a message that the match does not allow"),
        (None, 1000, "it sent too many heartbeats"),
        (Some(vec![0; MESSAGE_LIMIT + 1]), 1, "a message has more than"),
    ] {
        let mut caller = Caller::new(&invites[0], &hello);
        caller.read();
        std::iter::repeat_n(message, times).for_each(|message| caller.send(message));
        host.wait_for(&format!("Frog 0 is not connected: {cause}"));
    }
    host.wait_for("Frog 1 is not connected: it fell silent");
}

#[test]
fn a_host_outlives_fuzzed_calls_and_hellos() {
    let folder = pond(2, 1, "public");
    let host = Process::frog(folder.path(), &["host", "pond.toml"]);
    let invites = host.invites();
    let invite: Invite = invites[0].parse().unwrap();
    let hello = hello(&invite);

    let mut recorder =
        WebSocket::from_raw_socket(std::io::Cursor::new(Vec::new()), Role::Client, None);
    recorder.send(Message::text(PROTOCOL)).unwrap();
    recorder.send(Message::binary(Dial::new(&invite).unwrap().1)).unwrap();
    recorder.send(Message::binary(vec![0; 80])).unwrap();
    for (seed, mut rng) in cases(200) {
        let mut bytes = if seed % 2 == 0 { recorder.get_ref().get_ref() } else { &hello }.clone();
        mutate(&mut bytes, &mut rng);
        let mut socket = if seed % 2 == 0 {
            let mut socket = upgrade(&invite);
            socket.get_mut().write_all(&bytes).ok();
            socket
        } else {
            Caller::new(&invite, &bytes).0
        };
        let stream = socket.get_mut();
        stream.shutdown(Shutdown::Write).and_then(|()| stream.read_to_end(&mut Vec::new())).ok();
    }
    Process::frog(folder.path(), &["join", &invites[1]]).wait_for("an audit checks");
    assert!(!host.stderr().contains("panicked"), "{}", host.stderr());
}

#[test]
fn a_fuzzed_invite_is_refused_or_reads_back_the_same() {
    let ticket = frog_engine::hosted::Ticket { seat: 3, password: [7; 16] };
    let invite =
        Invite { address: "wss://frogs.example:8/a".parse().unwrap(), host: [9; 32], ticket };
    assert!(format!("{invite}?\u{9b}2J").parse::<Invite>().is_err());
    let (mut read, mut mistaken) = (0, 0);
    for (seed, mut rng) in cases(20_000) {
        let mut bytes = invite.to_string().into_bytes();
        let at = rng.random_range(0..bytes.len());
        mutate_at(&mut bytes, at, &mut rng);
        if let Ok(mutant) = String::from_utf8_lossy(&bytes).parse::<Invite>() {
            let again: Invite = mutant.to_string().parse().unwrap();
            assert_eq!(again.to_string(), mutant.to_string(), "seed {seed}");
            assert!(mutant.to_string().bytes().all(|byte| byte.is_ascii_graphic()), "seed {seed}");
            read += 1;
            mistaken += usize::from(mutant.fingerprint() != invite.fingerprint());
        }
    }
    assert!(mistaken * 1000 < read, "the checksum let {mistaken} of {read} tokens through");
}
