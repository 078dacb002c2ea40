//! The file that is being edited.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde::Serialize;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// What a new file starts as.
const BLANK: &str = "version = 1\nsize = [16, 12]\n\n[[frog]]\n\n[[item]]\npoints = 1\n";

/// A hash of what the file holds, or `None` while there is no file. Each page keeps the one that
/// it began from, so that no page saves over what it has not seen.
pub type Version = Option<String>;

/// A file, which need not exist yet.
pub struct Disk {
    path: PathBuf,
}

/// How a request to save ended.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Saving {
    /// False if the file had changed, and so was left alone.
    pub saved: bool,
    /// What the file holds now.
    pub version: Version,
}

impl Disk {
    /// Finds a file. A link is followed, not replaced.
    pub fn new(path: &Path) -> anyhow::Result<Self> {
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        ensure!(path.parent().is_some_and(Path::is_dir), "the folder of {path:?} does not exist");
        Ok(Self { path })
    }

    /// The text, with plain line ends and no byte-order mark.
    pub fn read(&self) -> anyhow::Result<(String, Version)> {
        if !self.path.exists() {
            return Ok((BLANK.into(), None));
        }
        let text = frog_game::read_text(&self.path)?;
        Ok((text.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n"), Some(hash(&text))))
    }

    /// Replaces the file in one step if it is still at the version `base`, keeping its mode, line
    /// ends and byte-order mark.
    pub fn save(&mut self, text: &str, base: &Version) -> anyhow::Result<Saving> {
        let before = match fs::read(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            bytes => Some(bytes.with_context(|| format!("cannot read {:?}", self.path))?),
        };
        let version = before.as_ref().map(hash);
        if version != *base {
            return Ok(Saving { saved: false, version });
        }
        let before = String::from_utf8_lossy(before.as_deref().unwrap_or_default());
        let mark = if before.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        let line_end = if before.contains("\r\n") { "\r\n" } else { "\n" };
        let contents = format!("{mark}{}", text.replace('\n', line_end));
        ensure!(contents.len() <= frog_game::MAX_FILE_BYTES, "the file is over the limit of 4 MB");
        self.write(&contents).with_context(|| format!("cannot write {:?}", self.path))?;
        Ok(Saving { saved: true, version: Some(hash(contents)) })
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

fn hash(contents: impl AsRef<[u8]>) -> String {
    blake3::hash(contents.as_ref()).to_string()
}
