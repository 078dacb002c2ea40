use fuzzer::{cases, mutate_at};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::*;

fn round(number: u64) -> Key {
    Key { kind: 6, seat: 0, number }
}

fn refusal(folder: &Path) -> String {
    format!("{:#}", DiskStore::open(folder).err().expect("it was opened"))
}

#[test]
fn records_of_any_size_are_replaced_and_deleted_whole() {
    let folder = tempfile::tempdir().unwrap();
    let mut store = DiskStore::open(folder.path()).unwrap();
    for size in [3 * PIECE + 1, PIECE, PIECE - 1, 0] {
        let record: Vec<_> = (0..size).map(|at| (at % 251) as u8).collect();
        store.commit(&[(round(0), Some(&record)), (round(1), Some(&record))]).unwrap();
        store.commit(&[(round(1), None)]).unwrap();
        assert_eq!(store.get(round(0)).unwrap(), Some(record));
        assert_eq!(store.get(round(1)).unwrap(), None);
    }
}

/// Linux counts the bytes that each thread writes.
#[cfg(target_os = "linux")]
#[test]
fn a_small_commit_does_not_write_a_large_neighbour_again() {
    let written = || -> usize {
        let counts = fs::read_to_string("/proc/thread-self/io").unwrap();
        counts.lines().find_map(|line| line.strip_prefix("wchar: ")).unwrap().parse().unwrap()
    };
    let folder = tempfile::tempdir().unwrap();
    let mut store = DiskStore::open(folder.path()).unwrap();
    for number in 0..40 {
        let record = vec![1; if number % 13 == 5 { 9 << 20 } else { 300 }];
        let before = written();
        store.commit(&[(round(number), Some(&record)), (Key::LABEL, Some(&[0]))]).unwrap();
        let cost = written() - before;
        assert!(cost < 3 * record.len() + (256 << 10), "round {number} wrote {cost} bytes");
    }
}

#[cfg(unix)]
#[test]
fn secrets_never_go_into_a_file_or_folder_that_others_prepared() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let planted = folder.path().join(NEW_FILE);
    fs::write(&planted, "").unwrap();
    fs::set_permissions(&planted, PermissionsExt::from_mode(0o666)).unwrap();
    drop(DiskStore::open(folder.path()).unwrap());
    assert_eq!(folder.path().join(FILE).metadata().unwrap().permissions().mode() & 0o777, 0o600);

    for mode in [0o757, 0o775] {
        fs::set_permissions(folder.path(), PermissionsExt::from_mode(mode)).unwrap();
        assert!(refusal(folder.path()).contains("others can write"));
    }
    // Only the superuser can give a folder away, and to anybody else the root is another's.
    fs::set_permissions(folder.path(), PermissionsExt::from_mode(0o700)).unwrap();
    let given_away = std::os::unix::fs::chown(folder.path(), Some(4242), None).is_ok();
    let foreign = if given_away { folder.path() } else { Path::new("/") };
    assert!(refusal(foreign).contains("belongs to another user"));
}

#[test]
fn finishing_keeps_the_result_and_leaves_no_trace_of_the_log() {
    let folder = tempfile::tempdir().unwrap();
    let mut store = DiskStore::open(folder.path()).unwrap();
    let (secret, verdict) = (b"a share of the key", Key { kind: 2, seat: 0, number: 0 });
    store.commit(&[(round(0), Some(secret)), (Key::LABEL, Some(b"label"))]).unwrap();
    let has_secret = || {
        fs::read(folder.path().join(FILE))
            .unwrap()
            .windows(secret.len())
            .any(|bytes| bytes == secret)
    };
    assert!(has_secret());
    store.finish(&[(verdict, Some(b"passed"))]).unwrap();
    assert!(!has_secret());
    let records = [Key::LABEL, verdict, round(0)].map(|key| store.get(key).unwrap());
    assert_eq!(records, [Some(b"label".into()), Some(b"passed".into()), None]);
}

#[test]
fn a_finished_match_outlives_its_protocol_but_a_log_does_not() {
    for (row, finished, opens) in
        [(FORMAT_ROW, false, false), (PROTOCOL_ROW, false, false), (PROTOCOL_ROW, true, true)]
    {
        let folder = tempfile::tempdir().unwrap();
        let mut store = DiskStore::open(folder.path()).unwrap();
        write(&store.database, |table| put(table, row, Some(b"frog 0"))).unwrap();
        if finished {
            store.finish(&[]).unwrap();
        }
        drop(store);
        assert!(match opens {
            true => DiskStore::open(folder.path()).is_ok(),
            false => refusal(folder.path()).contains("version (frog 0)"),
        });
    }
}

#[test]
fn a_store_of_format_1_that_cannot_go_on_is_left_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let store = DiskStore::open(folder.path()).unwrap();
    write(&store.database, |table| put(table, FORMAT_ROW, Some(b"frog store 1"))).unwrap();
    // Opening a file that was never closed would repair it.
    let crashed = fs::read(folder.path().join(FILE)).unwrap();
    drop(store);
    fs::write(folder.path().join(FILE), &crashed).unwrap();
    fs::remove_file(folder.path().join(FORMAT_FILE)).unwrap();
    assert!(refusal(folder.path()).contains("0.1.0"));
    assert!(fs::read(folder.path().join(FILE)).unwrap() == crashed);
}

#[test]
fn a_fuzzed_store_is_refused_or_keeps_every_choice() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(FILE);
    let records: Vec<_> = (0..12)
        .flat_map(|number| {
            [
                (round(number), vec![number as u8 + 1; 900]),
                (Key { kind: 8, seat: 0, number }, vec![1]),
            ]
        })
        .collect();
    let mut store = DiskStore::open(folder.path()).unwrap();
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
        match DiskStore::open(folder.path()) {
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
