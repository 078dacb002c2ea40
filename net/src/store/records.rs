//! Records in one `redb` file.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::bail;
use frog_engine::hosted::{Change, Key, MemoryStore, PROTOCOL, Store, StoreError};
use frog_engine::printable;
use redb::backends::InMemoryBackend;
use redb::{Builder, Database, ReadableDatabase, ReadableTable, StorageBackend, TableDefinition};

use super::folder::{Lock, private_file};

pub(super) const FILE: &str = "match.redb";
/// Holds [`FORMAT`] too, so that an older store is known without opening it, which would write to it.
pub(super) const FORMAT_FILE: &str = "format";
/// A store is built under this name, so that a crash never leaves half of one under the other.
const NEW_FILE: &str = "match.new";
/// A store of format 1 is kept under this name until its match ends, so that its owner can go back.
const FORMAT_1_FILE: &str = "match-0.1.0.redb";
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
const FORMAT: &str = "frog store 2";
const FORMAT_ROW: Row = (0, 0, 0);
/// The [`PROTOCOL`] that can read the log. It goes when the log goes.
const PROTOCOL_ROW: Row = (11, 0, 0);

fn row(Key { kind, seat, number }: Key) -> Row {
    (kind, seat, number)
}

/// The store of one process's part in one match.
pub(crate) struct DiskStore {
    folder: PathBuf,
    database: Database,
    _lock: Lock,
}

impl DiskStore {
    /// Opens the store in a state folder and checks all of it, or makes an empty one.
    pub(crate) fn open(folder: &Path) -> anyhow::Result<Self> {
        let open = || {
            let lock = Lock::take(folder)?;
            if !folder.join(FILE).try_exists()? {
                write_format_file(folder)?;
                build(folder, |table| put(table, PROTOCOL_ROW, Some(PROTOCOL.as_bytes())))?;
            } else if !folder.join(FORMAT_FILE).try_exists()? {
                bail!("release 0.1.0 wrote it; resume it once with the command that began it");
            }
            check_version(&fs::read(folder.join(FORMAT_FILE))?, FORMAT)?;
            let database = open_checked(folder)?;
            for (row, own) in [(FORMAT_ROW, FORMAT), (PROTOCOL_ROW, PROTOCOL)] {
                let stored = read(&database, row).map_err(classify)?;
                stored.map(|stored| check_version(&stored, own)).transpose()?;
            }
            anyhow::Ok(Self { folder: folder.into(), database, _lock: lock })
        };
        open().map_err(|error| {
            error.context(format!("cannot open the state folder {}", folder.display()))
        })
    }
}

/// Stores of format 1, which have the same rows and no format file.
impl DiskStore {
    pub(super) fn is_format_1(folder: &Path) -> bool {
        folder.join(FILE).exists() && !folder.join(FORMAT_FILE).exists()
    }

    /// Opens a copy in memory, since opening the file itself would write to it.
    pub(super) fn open_format_1(folder: &Path) -> anyhow::Result<Self> {
        let open = || {
            let lock = Lock::take(folder)?;
            // A migration that was cut short has left the old store under its other name.
            let aside = Some(folder.join(FORMAT_1_FILE)).filter(|path| path.exists());
            let (bytes, copy) =
                (fs::read(aside.unwrap_or(folder.join(FILE)))?, InMemoryBackend::new());
            copy.set_len(bytes.len() as u64)?;
            copy.write(0, &bytes)?;
            let mut builder = Builder::new();
            let database = builder
                .set_cache_size(CACHE)
                .set_check_integrity_on_open(true)
                .create_with_backend(copy);
            let database = database.map_err(|error| classify(error.into()))?;
            check_version(
                &read(&database, FORMAT_ROW).map_err(classify)?.unwrap_or_default(),
                "frog store 1",
            )?;
            anyhow::Ok(Self { folder: folder.into(), database, _lock: lock })
        };
        open().map_err(|error| {
            error.context(format!("cannot open the state folder {}", folder.display()))
        })
    }

    /// Puts a store of today's format with these `records` in the old one's place.
    pub(super) fn replace(mut self, records: &MemoryStore) -> anyhow::Result<Self> {
        let (folder, is_finished) = (&self.folder, records.keys().into_iter().all(Key::is_kept));
        if !folder.join(FORMAT_1_FILE).try_exists()? {
            fs::hard_link(folder.join(FILE), folder.join(FORMAT_1_FILE))?;
        }
        build(folder, |table| {
            put(table, PROTOCOL_ROW, (!is_finished).then_some(PROTOCOL.as_bytes()))?;
            fill(table, records)
        })?;
        write_format_file(folder)?;
        self.database = open_checked(folder)?;
        Ok(self)
    }

    /// A store with these `records` that lives in memory, and leaves the old one as it is.
    pub(super) fn stand_in(mut self, records: &MemoryStore) -> anyhow::Result<Self> {
        self.database = Builder::new().create_with_backend(InMemoryBackend::new())?;
        write(&self.database, |table| fill(table, records))?;
        Ok(self)
    }
}

fn fill(table: &mut Table, records: &MemoryStore) -> Result<(), redb::Error> {
    records
        .keys()
        .into_iter()
        .try_for_each(|key| put(table, row(key), records.get(key).ok().flatten().as_deref()))
}

impl Store for DiskStore {
    fn get(&self, key: Key) -> Result<Option<Vec<u8>>, StoreError> {
        read(&self.database, row(key)).map_err(classify)
    }

    fn commit(&mut self, changes: &[Change]) -> Result<(), StoreError> {
        write(&self.database, |table| apply(table, changes)).map_err(classify)?;
        // Damage to the last commit can look like a crash during it, and undo it. Whatever is
        // forgotten might then come again differently, and a pad or table be used twice.
        write(&self.database, |_| Ok(())).map_err(classify)
    }

    /// Builds a new file, since deleted records stay in the free pages of the old one.
    fn finish(&mut self, changes: &[Change]) -> Result<(), StoreError> {
        build(&self.folder, |table| {
            for record in self.database.begin_read()?.open_table(RECORDS)?.iter()? {
                let (piece, bytes) = record?;
                let ((kind, seat, number), _) = piece.value();
                if !(Key { kind, seat, number }).is_kept() {
                    break;
                }
                table.insert(piece.value(), bytes.value())?;
            }
            apply(table, changes)
        })?;
        self.database = open_checked(&self.folder)?;
        match fs::remove_file(self.folder.join(FORMAT_1_FILE)) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(StoreError::Io(error)),
            _ => Ok(()),
        }
    }
}

fn write_format_file(folder: &Path) -> std::io::Result<()> {
    let mut file = private_file().create(true).truncate(true).open(folder.join(FORMAT_FILE))?;
    std::io::Write::write_all(&mut file, FORMAT.as_bytes())?;
    file.sync_all()
}

fn check_version(stored: &[u8], own: &str) -> anyhow::Result<()> {
    if stored != own.as_bytes() {
        let other = printable(&format!("{:.40}", String::from_utf8_lossy(stored)));
        bail!("it was written by another version ({other}), and this is {own}");
    }
    Ok(())
}

fn apply(table: &mut Table, changes: &[Change]) -> Result<(), redb::Error> {
    changes.iter().try_for_each(|&(key, record)| put(table, row(key), record))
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
mod tests;
