//! Key files and ceremony messages, whole and damaged.

use std::fs;
use std::sync::Arc;

use fuzzer::{cases, mutate};
use keygen::{Error, Fault, KeySet, Party, Post, SeatSet, Seed};
use rand::RngExt;

fn generate(players: usize) -> KeySet {
    KeySet::generate(players, &(Arc::new(|_, _| {}) as _)).unwrap().0
}

#[test]
fn key_files_are_private_never_overwritten_and_refused_when_fuzzed() {
    let (folder, other) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (keys, file) = (generate(2), |name: &str| folder.path().join(name));
    let refusal = || KeySet::load(folder.path()).err().unwrap().to_string();
    keys.save(folder.path()).unwrap();
    #[cfg(unix)]
    for name in ["public.key", "player-0.key", "player-1.key"] {
        assert_eq!(
            std::os::unix::fs::MetadataExt::mode(&file(name).metadata().unwrap()) & 0o777,
            0o600
        );
    }
    assert_eq!(KeySet::load(folder.path()).unwrap().public().rotation, keys.public().rotation);

    let (stranger, share) = (generate(1), fs::read(file("player-0.key")).unwrap());
    assert!(stranger.save(folder.path()).unwrap_err().to_string().contains("never overwritten"));
    assert_eq!(fs::read(file("player-0.key")).unwrap(), share);
    stranger.save(other.path()).unwrap();
    for (source, cause) in [
        (other.path().join("player-0.key"), "another public key"),
        (file("player-1.key"), "share of player 1"),
        (file("public.key"), "not a Frog key share"),
    ] {
        fs::copy(source, file("player-0.key")).unwrap();
        assert!(refusal().contains(cause), "{}", refusal());
    }
    fs::write(file("player-0.key"), [&share[..8], &[3], &share[9..]].concat()).unwrap();
    assert!(refusal().contains("version 3"));
    fs::write(file("player-0.key"), [&share[..8], &[1], &share[9..]].concat()).unwrap();
    assert!(KeySet::load(folder.path()).is_ok(), "format 1 has the same fields");
    fs::write(file("player-0.key"), &share).unwrap();

    for (_, ref mut rng) in cases(20) {
        let path = file(["public.key", "player-1.key"][rng.random_range(0..2)]);
        let whole = fs::read(&path).unwrap();
        let (mut damaged, rehash) = (whole.clone(), rng.random::<bool>());
        mutate(&mut damaged, rng);
        if rehash && damaged.len() > 44 {
            let hash = blake3::hash(&damaged[44..]);
            damaged[12..44].copy_from_slice(hash.as_bytes());
        }
        fs::write(&path, damaged).unwrap();
        // With its hash made right, the damage reaches the decoder, which must not panic.
        assert!(KeySet::load(folder.path()).is_err() || rehash);
        fs::write(&path, whole).unwrap();
    }
}

/// Runs a ceremony of two up to `round`, one of the nine without a sum, where `spoil` changes what
/// player 1 sends to player 0.
fn spoilt_ceremony(round: usize, spoil: impl FnOnce(&mut Post)) -> Result<(), Error> {
    let mut parties = [0, 1].map(|seat| {
        Party::for_ceremony(seat, SeatSet::first(2), None, Seed::from_bytes([seat as u8; 32]))
            .unwrap()
    });
    for _ in 0..round {
        let posts = parties.each_mut().map(|party| party.post().unwrap());
        for (seat, party) in parties.iter_mut().enumerate() {
            party.receive(&posts.each_ref().map(|post| Some(post.letter(seat))), &[]).unwrap();
        }
    }
    let mut posts = parties.each_mut().map(|party| party.post().unwrap());
    spoil(&mut posts[1]);
    let result = parties[0].receive(&posts.each_ref().map(|post| Some(post.letter(0))), &[]);
    assert!(result.is_ok() || parties[0].post().is_err(), "a party that failed posts no more");
    result
}

#[test]
fn a_fuzzed_ceremony_message_is_blamed_on_its_sender() {
    let fault = |result| match result {
        Err(Error::Player { seat: 1, fault, .. }) => fault,
        other => panic!("{other:?}"),
    };
    assert_eq!(fault(spoilt_ceremony(1, |post| post.public[9] ^= 1)), Fault::BrokenCommitment);
    assert_eq!(
        fault(spoilt_ceremony(0, |post| post.private[0][8..].fill(0xff))),
        Fault::BadTransfer
    );
    assert_eq!(fault(spoilt_ceremony(4, |post| post.private[0].clear())), Fault::Missing);
    assert_eq!(
        fault(spoilt_ceremony(2, |post| post.private[0]
            .iter_mut()
            .skip(8)
            .for_each(|byte| *byte ^= 1))),
        Fault::InconsistentTransfers
    );
    let unasked = spoilt_ceremony(8, |post| post.private[0].extend(&post.public[..9]));
    assert_eq!(fault(unasked), Fault::WrongSize { expected: 0, found: 1 });
    assert!(matches!(
        fault(spoilt_ceremony(5, |post| post.public.push(0))),
        Fault::WrongSize { .. }
    ));
    assert_eq!(fault(spoilt_ceremony(8, |post| post.public[0] -= 1)), Fault::WrongRound);

    for (_, ref mut rng) in cases(10) {
        let round = rng.random_range(0..9);
        let result = spoilt_ceremony(round, |post| {
            mutate(if rng.random() { &mut post.public } else { &mut post.private[0] }, rng)
        });
        // A changed word of the right size cannot be told from a true one.
        assert!(matches!(result, Ok(()) | Err(Error::Player { seat: 1, .. })), "{result:?}");
    }
}
