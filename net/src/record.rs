//! The files that hold a match's [`Record`].

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use frog_engine::Record;

use crate::store::folder::private_file;

/// The size of the largest record that is read.
const LIMIT: u64 = 256 << 20;

/// Reads a record.
pub fn read(path: &Path) -> Result<Record> {
    let read = || {
        let mut text = String::new();
        File::open(path)?.take(LIMIT + 1).read_to_string(&mut text)?;
        ensure!(text.len() as u64 <= LIMIT, "it is larger than the limit of 256 MB");
        Ok(Record::from_json(text.trim_start_matches('\u{feff}'))?)
    };
    read().with_context(|| format!("cannot replay {}", path.display()))
}

/// A new file is its owner's alone, since a record shows the whole match.
pub(crate) fn write(path: &Path, record: &Record) -> Result<()> {
    (private_file().create(true).truncate(true).open(path))
        .and_then(|mut file| file.write_all(record.to_json().as_bytes()))
        .with_context(|| format!("cannot write the record to {}", path.display()))
}

/// The path of `--record`, which is refused before the match if it could not be written after it.
pub(crate) fn destination(text: &str) -> Result<PathBuf> {
    let path = std::path::absolute(text)?;
    ensure!(!path.is_dir(), "that is a folder; name a file");
    if !path.exists() {
        File::create_new(&path)?;
        fs::remove_file(&path)?;
    }
    Ok(path)
}
