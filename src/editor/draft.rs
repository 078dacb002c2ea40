//! What the page shows of a text, which need not be a valid scenario yet.

use std::path::PathBuf;
use std::sync::Arc;

use frog_game::scenario::{Loaded, MapContents, MapObject};
use frog_game::{FileError, Scenario};
use serde::Serialize;

/// Where the file lies, which decides what its `map_file` means.
pub struct Home(pub PathBuf);

/// A text and what follows from it. `web/src/editor/draft.js` describes the same JSON.
#[derive(Serialize)]
pub struct Draft {
    text: String,
    /// The keys as written, unless the text is not TOML.
    keys: Option<toml::Table>,
    /// The terrain, unless it cannot be read.
    rows: Option<Vec<String>>,
    /// The things that a Tiled map places.
    imported: Vec<MapObject>,
    error: Option<FileError>,
    warnings: Vec<FileError>,
}

impl Home {
    pub fn scenario(&self, text: &str) -> Result<Arc<Scenario>, FileError> {
        self.load(text).map(|loaded| loaded.scenario.into())
    }

    fn load(&self, text: &str) -> Result<Loaded, FileError> {
        Loaded::parse(text, &self.0.to_string_lossy(), self.0.parent())
    }

    /// Reads the map alone, so that a misplaced thing does not hide the map that it is on.
    pub fn map(&self, text: &str) -> Result<MapContents, FileError> {
        MapContents::parse(text, &self.0.to_string_lossy(), self.0.parent())
    }

    pub fn draft(&self, text: String) -> Draft {
        let (rows, imported, of_map) = match self.map(&text) {
            Ok(map) => (Some(map.map.rows()), map.objects, map.warnings),
            Err(_) => Default::default(),
        };
        // The map's warnings stay beside an error, which they may explain.
        let (warnings, error) = match self.load(&text) {
            Ok(loaded) => (loaded.warnings, None),
            Err(error) => (of_map, Some(error)),
        };
        Draft { keys: text.parse().ok(), rows, imported, error, warnings, text }
    }
}
