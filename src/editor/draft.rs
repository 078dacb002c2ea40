//! What the page shows of a text, which need not be a valid scenario yet.

use std::path::PathBuf;
use std::sync::Arc;

use frog_game::{FileError, Scenario};
use serde::Serialize;
use toml_edit::{DocumentMut, Table};

use super::edit::MAP_SOURCES;

/// Where the file lies, which decides what its `map_file` means.
pub struct Home(pub PathBuf);

/// A text and what follows from it. `web/src/editor/draft.js` describes the same JSON.
#[derive(Serialize)]
pub struct Draft {
    text: String,
    /// The keys as written, unless the text is not TOML.
    keys: Option<toml::Table>,
    /// The terrain, unless that is what is wrong.
    rows: Option<Vec<String>>,
    /// The things that a Tiled map places, each after its kind.
    imported: Vec<(&'static str, toml::Table)>,
    error: Option<FileError>,
}

/// The terrain, and the things that come with a map file.
pub struct Board {
    rows: Vec<String>,
    pub things: Vec<(&'static str, Table)>,
}

impl Home {
    pub fn scenario(&self, text: &str) -> Result<Arc<Scenario>, FileError> {
        Scenario::parse(text, &self.0.to_string_lossy(), self.0.parent()).map(Arc::new)
    }

    pub fn draft(&self, text: String) -> Draft {
        let scenario = self.scenario(&text);
        let (rows, things) = self.board(&text).map(|board| (board.rows, board.things)).unzip();
        let read = |(kind, thing): (_, Table)| Some((kind, thing.to_string().parse().ok()?));
        Draft {
            keys: text.parse().ok(),
            rows: scenario.as_ref().map(|scenario| scenario.map.rows()).ok().or(rows),
            imported: things.into_iter().flatten().filter_map(read).collect(),
            error: scenario.err(),
            text,
        }
    }

    /// Reads the board alone, so that a misplaced thing does not hide the map that it is on.
    pub fn board(&self, text: &str) -> Option<Board> {
        let mut file: DocumentMut = text.parse().ok()?;
        file.retain(|key, _| key == "map" || MAP_SOURCES.contains(&key));
        // A scenario needs a frog. One is lent unless the map places its own.
        let (scenario, lent) = [("", 0), ("\n[[frog]]", 1)]
            .into_iter()
            .find_map(|(frog, lent)| Some((self.scenario(&format!("{file}{frog}")).ok()?, lent)))?;
        let mut written: DocumentMut = scenario.to_toml().parse().ok()?;
        let things =
            [("frog", lent), ("monster", 0), ("item", 0)].into_iter().flat_map(|(kind, lent)| {
                let tables =
                    written.remove(kind).and_then(|tables| tables.into_array_of_tables().ok());
                tables.into_iter().flatten().skip(lent).map(move |thing| (kind, thing))
            });
        Some(Board { things: things.collect(), rows: scenario.map.rows() })
    }
}
