//! A state folder: one `redb` file that only its owner can read, used by one process at a time.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use frog_game::printable;
use frog_game::relay::{Change, Key, Store, StoreError};
use redb::{Builder, Database, ReadableDatabase, ReadableTable, TableDefinition};

use super::VERSION;

const FILE: &str = "match.redb";
/// A store is built under this name, so that a crash never leaves half of one under the other.
const NEW_FILE: &str = "match.new";
/// A log is read once, in order, so a larger cache would only grow with the match.
const CACHE: usize = 4 << 20;

/// Records are cut into pieces that just fill a page. Whole, one of many megabytes would be padded
/// to a power of two, and written again with every change to a small record in the same leaf.
const PIECE: usize = (64 << 10) - 128;

/// A record's kind, seat and number.
type Row = (u8, u8, u64);
/// The pieces of each record, by number.
const RECORDS: TableDefinition<(Row, u32), &[u8]> = TableDefinition::new("records");
/// The version of the rows, and of the records that a finished match keeps.
const FORMAT: &str = "frog store 1";
const FORMAT_ROW: Row = (0, 0, 0);
/// The [`VERSION`] that can replay the log. It goes when the log goes.
const PROTOCOL_ROW: Row = (11, 0, 0);

fn row(key: Key) -> Row {
    match key {
        Key::Label => (1, 0, 0),
        Key::Ending => (2, 0, 0),
        Key::Scenario => (3, 0, 0),
        Key::Report(turn) => (4, 0, turn.into()),
        Key::Seats => (5, 0, 0),
        Key::Round(round) => (6, 0, round),
        Key::Mail(seat, round) => (7, seat as u8, round),
        Key::Choice(round) => (8, 0, round),
        Key::Sealed(round) => (9, 0, round),
        Key::Leaving => (10, 0, 0),
    }
}

/// The store of one process's part in one match.
pub struct Folder {
    path: PathBuf,
    database: Database,
    /// Held until the process ends, however it ends.
    _lock: File,
}

impl Folder {
    /// The folder for `role` in the match that `fingerprint` names, among the user's own.
    pub(super) fn default_path(role: &str, fingerprint: &[u8]) -> anyhow::Result<PathBuf> {
        let home = dirs::state_dir().or_else(dirs::data_local_dir);
        let home =
            home.context("there is no home folder to keep the match in; give --state DIR")?;
        Ok(home.join("frog").join(format!("{role}-{}", hex::encode(&fingerprint[..8]))))
    }

    /// Opens the store in `path` and checks all of it, or makes an empty one.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let open = || {
            let mut folder = DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
            folder.recursive(true).create(path)?;
            #[cfg(unix)]
            ensure!(
                std::os::unix::fs::MetadataExt::mode(&path.metadata()?) & 0o002 == 0,
                "anybody can write to it, and it will hold secrets"
            );
            let lock = private_file().create(true).open(path.join("lock"))?;
            match lock.try_lock() {
                Err(TryLockError::WouldBlock) => bail!("another frog process is using it"),
                result => result?,
            }
            if !path.join(FILE).try_exists()? {
                build(path, |table| put(table, PROTOCOL_ROW, Some(VERSION.as_bytes())))?;
            }
            let database = open_checked(path)?;
            for (row, own) in [(FORMAT_ROW, FORMAT), (PROTOCOL_ROW, VERSION)] {
                if let Some(other) =
                    read(&database, row).map_err(classify)?.filter(|v| v != own.as_bytes())
                {
                    let other = printable(&String::from_utf8_lossy(&other));
                    bail!("it was written by another version ({other}), and this is {own}");
                }
            }
            Ok(Self { path: path.into(), database, _lock: lock })
        };
        open().with_context(|| format!("cannot open the state folder {}", path.display()))
    }

    /// Replaces the file by one without the log and the secrets, which a finished match no longer
    /// needs, and with its `ending`.
    pub(super) fn finish(self, ending: &[u8]) -> Result<(), StoreError> {
        build(&self.path, |table| {
            let old = self.database.begin_read()?.open_table(RECORDS)?;
            for record in old.range(..(row(Key::Seats), 0))? {
                let (piece, bytes) = record?;
                table.insert(piece.value(), bytes.value())?;
            }
            put(table, row(Key::Ending), Some(ending))
        })
    }
}

impl Store for Folder {
    fn get(&self, key: Key) -> Result<Option<Vec<u8>>, StoreError> {
        read(&self.database, row(key)).map_err(classify)
    }

    fn commit(&mut self, changes: &[Change]) -> Result<(), StoreError> {
        let apply = |table: &mut Table| {
            changes.iter().try_for_each(|&(key, record)| put(table, row(key), record))
        };
        write(&self.database, apply).map_err(classify)?;
        // Damage to the last commit can look like a crash during it, and undo it. Whatever is
        // forgotten might then come again differently, and a pad or table be used twice.
        write(&self.database, |_| Ok(())).map_err(classify)
    }

    fn rounds(&self) -> Result<u64, StoreError> {
        let count = || {
            let table = self.database.begin_read()?.open_table(RECORDS)?;
            let last =
                table.range((row(Key::Round(0)), 0)..(row(Key::Round(u64::MAX)), 0))?.next_back();
            Ok(last.transpose()?.map_or(0, |(piece, _)| piece.value().0.2 + 1))
        };
        count().map_err(classify)
    }
}

type Table<'a> = redb::Table<'a, (Row, u32), &'static [u8]>;

fn read(database: &Database, row: Row) -> Result<Option<Vec<u8>>, redb::Error> {
    let table = database.begin_read()?.open_table(RECORDS)?;
    let mut record = None::<Vec<u8>>;
    for piece in table.range((row, 0)..(row, u32::MAX))? {
        record.get_or_insert_default().extend_from_slice(piece?.1.value());
    }
    Ok(record)
}

/// Replaces or deletes a record. Its last piece is short, so an empty record has one too.
fn put(table: &mut Table, row: Row, record: Option<&[u8]>) -> Result<(), redb::Error> {
    table.retain_in((row, 0)..(row, u32::MAX), |_, _| false)?;
    if let Some((full, last)) = record.map(<[u8]>::as_chunks::<PIECE>) {
        for (number, piece) in (0..).zip(full.iter().map(|piece| &piece[..]).chain([last])) {
            table.insert((row, number), piece)?;
        }
    }
    Ok(())
}

fn write(
    database: &Database,
    change: impl FnOnce(&mut Table) -> Result<(), redb::Error>,
) -> Result<(), redb::Error> {
    let transaction = database.begin_write()?;
    change(&mut transaction.open_table(RECORDS)?)?;
    Ok(transaction.commit()?)
}

/// Puts a new store in `folder`, in one step, with the format and what `fill` writes.
fn build(
    folder: &Path,
    fill: impl FnOnce(&mut Table) -> Result<(), redb::Error>,
) -> Result<(), StoreError> {
    let new = folder.join(NEW_FILE);
    let build = || {
        // A file that is there already may have another owner or mode.
        fs::remove_file(&new).ok();
        private_file().create_new(true).open(&new)?;
        let database = Builder::new().set_cache_size(CACHE).create(&new)?;
        write(&database, |table| {
            put(table, FORMAT_ROW, Some(FORMAT.as_bytes()))?;
            fill(table)
        })?;
        database.close()?;
        fs::rename(&new, folder.join(FILE))?;
        #[cfg(unix)]
        File::open(folder)?.sync_all()?;
        Ok(())
    };
    build().map_err(classify)
}

fn open_checked(folder: &Path) -> Result<Database, StoreError> {
    let mut builder = Builder::new();
    builder.set_cache_size(CACHE).set_check_integrity_on_open(true);
    builder.open(folder.join(FILE)).map_err(|error| classify(error.into()))
}

fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true);
    options
}

/// Tells a file that holds the wrong bytes from a disk that fails.
fn classify(error: redb::Error) -> StoreError {
    match error {
        redb::Error::Io(error)
            if !matches!(error.kind(), ErrorKind::InvalidData | ErrorKind::UnexpectedEof) =>
        {
            StoreError::Io(error)
        }
        error => StoreError::Damaged(error.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_of_any_size_are_replaced_and_deleted_whole() {
        let path = tempfile::tempdir().unwrap();
        let mut folder = Folder::open(path.path()).unwrap();
        for size in [3 * PIECE + 1, PIECE, PIECE - 1, 0] {
            let record: Vec<_> = (0..size).map(|at| (at % 251) as u8).collect();
            folder
                .commit(&[(Key::Round(0), Some(&record)), (Key::Round(1), Some(&record))])
                .unwrap();
            assert_eq!(folder.rounds().unwrap(), 2);
            folder.commit(&[(Key::Round(1), None)]).unwrap();
            assert_eq!(folder.get(Key::Round(0)).unwrap(), Some(record));
            assert_eq!(folder.get(Key::Round(1)).unwrap(), None);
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
        let path = tempfile::tempdir().unwrap();
        let mut folder = Folder::open(path.path()).unwrap();
        for round in 0..40 {
            let record = vec![1; if round % 13 == 5 { 9 << 20 } else { 300 }];
            let before = written();
            folder.commit(&[(Key::Round(round), Some(&record)), (Key::Seats, Some(&[0]))]).unwrap();
            let cost = written() - before;
            assert!(cost < 3 * record.len() + (256 << 10), "round {round} wrote {cost} bytes");
        }
    }

    #[cfg(unix)]
    #[test]
    fn secrets_never_go_into_a_file_or_folder_that_others_prepared() {
        use std::os::unix::fs::PermissionsExt;
        let path = tempfile::tempdir().unwrap();
        let planted = path.path().join(NEW_FILE);
        fs::write(&planted, "").unwrap();
        fs::set_permissions(&planted, PermissionsExt::from_mode(0o666)).unwrap();
        drop(Folder::open(path.path()).unwrap());
        assert_eq!(path.path().join(FILE).metadata().unwrap().permissions().mode() & 0o777, 0o600);

        fs::set_permissions(path.path(), PermissionsExt::from_mode(0o777)).unwrap();
        let error = Folder::open(path.path()).err().unwrap();
        assert!(format!("{error:#}").contains("anybody can write"));
    }

    #[test]
    fn a_finished_match_outlives_its_protocol_but_a_log_does_not() {
        for (row, finished, opens) in
            [(FORMAT_ROW, false, false), (PROTOCOL_ROW, false, false), (PROTOCOL_ROW, true, true)]
        {
            let path = tempfile::tempdir().unwrap();
            let folder = Folder::open(path.path()).unwrap();
            write(&folder.database, |table| put(table, row, Some(b"frog 0"))).unwrap();
            if finished {
                folder.finish(b"scores").unwrap()
            } else {
                drop(folder)
            }
            match Folder::open(path.path()) {
                Ok(folder) => assert!(opens && folder.get(Key::Ending).unwrap().is_some()),
                Err(error) => assert!(!opens && format!("{error:#}").contains("version (frog 0)")),
            }
        }
    }
}
