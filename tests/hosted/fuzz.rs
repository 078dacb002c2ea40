//! Seeded mutations of invites, stores and what arrives on a socket.

use std::fs;
use std::io::{Read, Write};
use std::net::Shutdown;

use fhe_core::codec;
use frog::net::{Folder, Invite, VERSION, Wire};
use frog_game::relay::{DELIVERY_LIMIT, Hello, Key, Store, Ticket, ToGuest, ToHost};
use fuzzer::{cases, mutate, mutate_at};
use keygen::channel::Call;
use rand::RngExt;
use rand::seq::IndexedRandom;
use tokio_tungstenite::tungstenite::protocol::Role;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use crate::doors::connect;
use crate::pond;
use crate::process::Process;

#[test]
fn a_fuzzed_invite_is_refused_or_reads_back_the_same() {
    let ticket = Ticket { seat: 3, password: [7; 16] };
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

#[test]
fn a_fuzzed_store_is_refused_or_keeps_every_choice() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("match.redb");
    let records: Vec<_> = (0..12)
        .flat_map(|round| {
            [(Key::Round(round), vec![round as u8 + 1; 900]), (Key::Choice(round), vec![1])]
        })
        .collect();
    let mut store = Folder::open(folder.path()).unwrap();
    for (key, bytes) in &records {
        store.commit(&[(*key, Some(bytes))]).unwrap();
    }
    let crashed = fs::read(&file).unwrap();
    drop(store);
    let images = [crashed, fs::read(&file).unwrap()].map(|image| {
        let used: Vec<_> = (0..image.len()).filter(|&at| image[at] != 0).collect();
        (image, used)
    });

    let mut refused = 0;
    for (seed, mut rng) in cases(1000) {
        let (image, used) = images.choose(&mut rng).unwrap();
        let mut bytes = image.clone();
        // The header steers everything else, so it gets a share of its own.
        let at = if rng.random_bool(0.3) {
            rng.random_range(0..320)
        } else {
            *used.choose(&mut rng).unwrap()
        };
        if seed < 16 {
            // These flags have no checksum, and one of them picks the commit before the last.
            bytes[9] ^= 1 << (seed % 2);
        } else {
            mutate_at(&mut bytes, at, &mut rng);
        }
        fs::write(&file, bytes).unwrap();
        match Folder::open(folder.path()) {
            Ok(store) => {
                for (key, bytes) in &records {
                    assert_eq!(
                        store.get(*key).unwrap().as_ref(),
                        Some(bytes),
                        "seed {seed}, {key:?}"
                    );
                }
            }
            Err(error) => {
                assert!(format!("{error:#}").contains("damaged"), "seed {seed}: {error:#}");
                refused += 1;
            }
        }
    }
    assert!(refused > 30, "only {refused} mutations were noticed");
}

#[tokio::test]
async fn a_host_outlives_fuzzed_calls_and_hellos() {
    let folder = pond(2, 1, "public");
    let host = Process::frog(folder.path(), &["host", "pond.toml"]);
    let invite: Invite = host.invites()[0].parse().unwrap();
    let hello = codec::encode(&Hello { ticket: invite.ticket, claim: [0; 32], next: 0 });
    let is_seated = async || {
        let mut wire = Wire::dial(&invite).await.unwrap();
        wire.send(&hello).await.unwrap();
        let answer = wire.receive(DELIVERY_LIMIT).await.unwrap();
        matches!(codec::decode(&answer), Ok(ToGuest::Welcome(_)))
    };
    assert!(is_seated().await);

    let mut recorder =
        WebSocket::from_raw_socket(std::io::Cursor::new(Vec::new()), Role::Client, None);
    recorder.send(Message::text(VERSION)).unwrap();
    recorder.send(Message::binary(Call::new(&invite.host, VERSION.as_bytes()).unwrap().1)).unwrap();
    recorder.send(Message::binary(vec![0; 80])).unwrap();
    let post = ToHost::Post { round: 0, public: Default::default(), private: Default::default() };
    for (seed, mut rng) in cases(200) {
        if seed % 2 == 0 {
            let mut frames = recorder.get_ref().get_ref().clone();
            mutate(&mut frames, &mut rng);
            let (mut socket, _) =
                tungstenite::client(invite.address.to_string(), connect(&invite)).unwrap();
            let stream = socket.get_mut();
            // The host may hang up at any point.
            let sent = stream.write_all(&frames).and_then(|()| stream.shutdown(Shutdown::Write));
            sent.and_then(|()| stream.read_to_end(&mut Vec::new())).ok();
        } else {
            let mut messages = [hello.clone(), codec::encode(&post)];
            mutate(&mut messages[rng.random_range(0..2)], &mut rng);
            // A seat may stop its own match.
            if !matches!(codec::decode(&messages[1]), Ok(ToHost::Alarm)) {
                let mut wire = Wire::dial(&invite).await.unwrap();
                for message in messages.iter().chain([&vec![0xff]]) {
                    wire.send(message).await.ok();
                }
                while wire.receive(DELIVERY_LIMIT).await.is_ok() {}
            }
        }
    }
    assert!(is_seated().await && !host.stderr().contains("panicked"), "{}", host.stderr());
}
