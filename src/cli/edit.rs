//! `frog edit`.

use std::path::PathBuf;

use anyhow::ensure;

/// The arguments of `frog edit`.
#[derive(clap::Args)]
pub struct Args {
    /// A scenario file; one that does not exist is made when you save
    file: PathBuf,
}

/// Serves the level editor.
pub fn run(Args { file }: Args) -> anyhow::Result<()> {
    ensure!(
        file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")),
        "{file:?} is not a .toml file; to edit a map, name it as a scenario's `map_file`"
    );
    crate::editor::run(&file)
}
