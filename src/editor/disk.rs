//! The file that is being edited.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// What a new file starts as.
const BLANK: &str = "version = 1\nsize = [16, 12]\n\n[[frog]]\n\n[[item]]\npoints = 1\n";

/// A file, and what it held when it was last read or written here.
pub struct Disk {
    path: PathBuf,
    /// `None` until the file exists.
    saved: Option<String>,
}

impl Disk {
    /// Reads a file, or starts one that does not exist yet. A link is followed, not replaced.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        ensure!(path.parent().is_some_and(Path::is_dir), "the folder of {path:?} does not exist");
        Ok(Self { saved: read(&path)?, path })
    }

    pub fn exists(&self) -> bool {
        self.saved.is_some()
    }

    /// The text, with plain line ends and no byte-order mark.
    pub fn text(&self) -> String {
        let saved = self.saved.as_deref().unwrap_or(BLANK);
        saved.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n")
    }

    /// Replaces the file in one step, keeping its mode, line ends and byte-order mark.
    pub fn save(&mut self, text: &str, overwrite: bool) -> anyhow::Result<Saving> {
        if !overwrite && read(&self.path)? != self.saved {
            return Ok(Saving::Conflict);
        }
        let before = self.saved.as_deref().unwrap_or_default();
        let mark = if before.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        let line_end = if before.contains("\r\n") { "\r\n" } else { "\n" };
        let contents = format!("{mark}{}", text.replace('\n', line_end));
        ensure!(contents.len() <= frog_game::MAX_FILE_BYTES, "the file is over the limit of 4 MB");
        self.write(&contents).with_context(|| format!("cannot write {:?}", self.path))?;
        self.saved = Some(contents);
        Ok(Saving::Done)
    }

    fn write(&self, contents: &str) -> anyhow::Result<()> {
        let folder = self.path.parent().context("it is in no folder")?;
        let mut file =
            tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        if let Ok(metadata) = fs::metadata(&self.path) {
            ensure!(!metadata.permissions().readonly(), "it is read-only");
            file.as_file().set_permissions(metadata.permissions())?;
        }
        file.write_all(contents.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(&self.path)?;
        Ok(())
    }
}

/// How a request to save ended.
#[derive(Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Saving {
    Done,
    /// Another program has changed the file, so it was left alone.
    Conflict,
}

fn read(path: &Path) -> anyhow::Result<Option<String>> {
    Ok(path.exists().then(|| frog_game::read_text(path)).transpose()?)
}
