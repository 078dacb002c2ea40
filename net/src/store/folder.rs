//! Where state folders are, and who may use one.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use frog_engine::Game;

use super::records::{FILE, FORMAT_FILE};

/// The start of the name of the folder that a host keeps for each of its bots.
pub(crate) const BOT: &str = "bot-";

/// The folder with the user's default state folders for the game `G`.
pub(crate) fn home<G: Game>() -> Result<PathBuf> {
    let home = dirs::state_dir().or_else(dirs::data_local_dir);
    Ok(home.context("there is no home folder to keep matches in; give --state DIR")?.join(G::NAME))
}

/// The default folder for `role` in the match that `fingerprint` names.
pub(crate) fn default_path<G: Game>(role: &str, fingerprint: [u8; 32]) -> Result<PathBuf> {
    Ok(home::<G>()?
        .join(format!("{role}-{:.16}", blake3::Hash::from(fingerprint).to_hex().as_str())))
}

/// The default folders that hold a store, by name.
pub(crate) fn stored<G: Game>() -> Result<Vec<(String, PathBuf)>> {
    let home = home::<G>()?;
    let entries = match fs::read_dir(&home) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.with_context(|| format!("cannot read {}", home.display()))?,
    };
    let named = |entry: fs::DirEntry| Some((entry.file_name().into_string().ok()?, entry.path()));
    let mut folders: Vec<_> = entries.flatten().filter_map(named).collect();
    folders.retain(|(_, path)| has_store(path));
    folders.sort();
    Ok(folders)
}

pub(crate) fn has_store(folder: &Path) -> bool {
    folder.join(FILE).exists()
}

/// Moves the match in `folder` into a new folder, named by `stem` and the first free number.
pub(crate) fn set_aside(folder: &Path, stem: &Path) -> Result<PathBuf> {
    let _lock = Lock::take(folder)?;
    let mut numbered = (1..).map(|number| PathBuf::from(format!("{}-{number}", stem.display())));
    let aside = numbered.find(|path| !path.exists()).expect("some number is free");
    create(&aside)?;
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name();
        if name.to_str().is_some_and(|name| name.starts_with(BOT)) {
            fs::rename(folder.join(&name), aside.join(&name))?;
        }
    }
    if folder.join(FORMAT_FILE).exists() {
        fs::copy(folder.join(FORMAT_FILE), aside.join(FORMAT_FILE))?;
    }
    fs::rename(folder.join(FILE), aside.join(FILE))?;
    Ok(aside)
}

/// Removes a default folder that no process is using.
pub(crate) fn erase(folder: &Path) -> Result<()> {
    let erase = || {
        let _lock = Lock::take(folder)?;
        anyhow::Ok(fs::remove_dir_all(folder)?)
    };
    erase().with_context(|| format!("cannot erase {}", folder.display()))
}

/// A folder that another process holds.
#[derive(Debug, thiserror::Error)]
#[error("another frog process is using it")]
pub(crate) struct InUse;

/// The sole use of a state folder, until this is dropped or the process ends, however it ends.
pub(super) struct Lock {
    _file: File,
}

impl Lock {
    /// Makes the folder if need be, and refuses one in which somebody else could plant files.
    pub(super) fn take(folder: &Path) -> Result<Self> {
        create(folder)?;
        #[cfg(unix)]
        for path in [folder.into(), folder.join(FILE)].iter().filter(|path| path.exists()) {
            use std::os::unix::fs::MetadataExt;
            let (facts, name) = (path.metadata()?, path.display());
            anyhow::ensure!(
                facts.uid() == rustix::process::geteuid().as_raw(),
                "{name} belongs to another user, and it would hold secrets; give a folder of your own"
            );
            anyhow::ensure!(
                facts.mode() & 0o022 == 0,
                "others can write to {name}, and it would hold secrets; forbid that with `chmod go-w`"
            );
        }
        let file = private_file().create(true).open(folder.join("lock"))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(InUse.into()),
            result => Ok(result.map(|()| Self { _file: file })?),
        }
    }
}

fn create(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

pub(crate) fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true);
    options
}
