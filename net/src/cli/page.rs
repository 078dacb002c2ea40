//! `page`: write the browser player's page, to serve it from a place that the players trust.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::page::NOT_BUILT;
use crate::{Page, console};

/// The arguments of `page`.
#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The folder for the static files, and for the same page as one HTML file
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

/// Writes the files, and prints the BLAKE3 digest of each. It overwrites none.
pub fn run(Args { folder }: Args, page: Option<Page>) -> Result<()> {
    let page = page.context("this game has no page for a browser")?;
    ensure!(!page.is_empty(), NOT_BUILT);
    for (name, bytes) in page {
        let path = folder.join(name);
        let is_free = fs::read(&path).map_or(true, |old| old == *bytes);
        ensure!(is_free, "{} exists; remove it, or give another folder", path.display());
    }
    for (name, bytes) in page {
        let path = folder.join(name);
        (fs::create_dir_all(&folder).and_then(|()| fs::write(&path, bytes)))
            .with_context(|| format!("cannot write {}", path.display()))?;
        console::print(&format!("{}  {}", blake3::hash(bytes), path.display()))?;
    }
    Ok(())
}
