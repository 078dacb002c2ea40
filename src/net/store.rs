//! A state folder: one `redb` file that only its owner can read, used by one process at a time.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind};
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

/// A record's kind, seat and number.
type Row = (u8, u8, u64);
const RECORDS: TableDefinition<Row, &[u8]> = TableDefinition::new("records");
const VERSION_ROW: Row = (0, 0, 0);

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
            let lock = private_file(&path.join("lock"))?;
            match lock.try_lock() {
                Err(TryLockError::WouldBlock) => bail!("another frog process is using it"),
                result => result?,
            }
            if !path.join(FILE).try_exists()? {
                build(path, |_| Ok(()))?;
            }
            let database = open_checked(path)?;
            let version = read(&database, VERSION_ROW).map_err(classify)?.unwrap_or_default();
            ensure!(
                version == VERSION.as_bytes(),
                "it was written by another version ({}), and this is {VERSION}",
                printable(&String::from_utf8_lossy(&version))
            );
            Ok(Self { path: path.into(), database, _lock: lock })
        };
        open().with_context(|| format!("cannot open the state folder {}", path.display()))
    }

    /// Replaces the file by one without the log and the secrets, which a finished match no longer
    /// needs, and with its `ending`.
    pub(super) fn finish(self, ending: &[u8]) -> Result<(), StoreError> {
        build(&self.path, |table| {
            let old = self.database.begin_read()?.open_table(RECORDS)?;
            for record in old.range(..row(Key::Seats))? {
                let (row, bytes) = record?;
                table.insert(row.value(), bytes.value())?;
            }
            table.insert(row(Key::Ending), ending)?;
            Ok(())
        })
    }
}

impl Store for Folder {
    fn get(&self, key: Key) -> Result<Option<Vec<u8>>, StoreError> {
        read(&self.database, row(key)).map_err(classify)
    }

    fn commit(&mut self, changes: &[Change]) -> Result<(), StoreError> {
        let apply = |table: &mut Table| {
            for &(key, value) in changes {
                match value {
                    Some(bytes) => table.insert(row(key), bytes)?,
                    None => table.remove(row(key))?,
                };
            }
            Ok(())
        };
        write(&self.database, apply).map_err(classify)?;
        // Damage to the last commit can look like a crash during it, and undo it. A round can be
        // fetched again, but a forgotten choice might be made differently, so it is never last.
        if changes.iter().any(|(key, _)| matches!(key, Key::Choice(_))) {
            write(&self.database, |_| Ok(())).map_err(classify)?;
        }
        Ok(())
    }

    fn rounds(&self) -> Result<u64, StoreError> {
        let count = || {
            let table = self.database.begin_read()?.open_table(RECORDS)?;
            let last = table.range(row(Key::Round(0))..row(Key::Round(u64::MAX)))?.next_back();
            Ok(last.transpose()?.map_or(0, |(row, _)| row.value().2 + 1))
        };
        count().map_err(classify)
    }
}

type Table<'a> = redb::Table<'a, Row, &'static [u8]>;

fn read(database: &Database, row: Row) -> Result<Option<Vec<u8>>, redb::Error> {
    let table = database.begin_read()?.open_table(RECORDS)?;
    Ok(table.get(row)?.map(|bytes| bytes.value().to_vec()))
}

fn write(
    database: &Database,
    change: impl FnOnce(&mut Table) -> Result<(), redb::Error>,
) -> Result<(), redb::Error> {
    let transaction = database.begin_write()?;
    change(&mut transaction.open_table(RECORDS)?)?;
    Ok(transaction.commit()?)
}

/// Puts a new store in `folder`, in one step, with the version and what `fill` writes.
fn build(
    folder: &Path,
    fill: impl FnOnce(&mut Table) -> Result<(), redb::Error>,
) -> Result<(), StoreError> {
    let new = folder.join(NEW_FILE);
    let build = || {
        private_file(&new)?.set_len(0)?;
        let database = Builder::new().set_cache_size(CACHE).create(&new)?;
        write(&database, |table| {
            table.insert(VERSION_ROW, VERSION.as_bytes())?;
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

fn private_file(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(false).open(path)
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
