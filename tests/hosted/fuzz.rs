//! Seeded mutations of invites and stores. `FROG_FUZZ_SECONDS` lengthens each test.

use std::fs;
use std::time::{Duration, Instant};

use frog::net::{Folder, Invite};
use frog_game::relay::{Key, Store, Ticket};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// At least `cases` generators.
fn cases(cases: u64) -> impl Iterator<Item = (u64, ChaCha8Rng)> {
    let seconds = std::env::var("FROG_FUZZ_SECONDS").map_or(0, |text| text.parse().unwrap());
    let end = Instant::now() + Duration::from_secs(seconds);
    let seeds = (0..).take_while(move |&seed| seed < cases || Instant::now() < end);
    seeds.map(|seed| (seed, ChaCha8Rng::seed_from_u64(seed)))
}

fn mutate(bytes: &mut Vec<u8>, at: usize, rng: &mut ChaCha8Rng) {
    match rng.random_range(0..8) {
        0 => bytes.truncate(at),
        1 => bytes.insert(at, rng.random()),
        2 => drop(bytes.remove(at)),
        3 => bytes[at..]
            .iter_mut()
            .take(rng.random_range(1..64))
            .for_each(|byte| *byte = rng.random()),
        _ => bytes[at] ^= 1 << rng.random_range(0..8),
    }
}

#[test]
fn a_fuzzed_invite_is_refused_or_reads_back_the_same() {
    let ticket = Ticket { seat: 3, password: [7; 16] };
    let invite =
        Invite { address: "wss://frogs.example:8/a".parse().unwrap(), host: [9; 32], ticket };
    let (mut read, mut mistaken) = (0, 0);
    for (seed, mut rng) in cases(20_000) {
        let mut bytes = invite.to_string().into_bytes();
        let at = rng.random_range(0..bytes.len());
        mutate(&mut bytes, at, &mut rng);
        if let Ok(mutant) = String::from_utf8_lossy(&bytes).parse::<Invite>() {
            let again: Invite = mutant.to_string().parse().unwrap();
            assert_eq!(again.to_string(), mutant.to_string(), "seed {seed}");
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
            mutate(&mut bytes, at, &mut rng);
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
