//! Finding a scenario or a map by its name.

use std::path::Path;

use super::fields::Entry;
use super::{BUILT_INS, Map, Scenario, grid};
use crate::text::{self, FileError, Place};

/// A map, and the things that it places, each after its class.
pub struct MapFile {
    pub map: Map,
    pub objects: Vec<(&'static str, Entry)>,
}

impl MapFile {
    /// A map that is not Tiled's, and so has no use for `tiles`.
    pub fn without_tiles(map: Map, tiles: Option<Entry>) -> Result<Self, FileError> {
        match tiles {
            Some(tiles) => Err(tiles.place().error("`tiles` needs a Tiled map as `map_file`")),
            None => Ok(Self { map, objects: Vec::new() }),
        }
    }
}

impl Scenario {
    /// Reads a scenario file, a built-in scenario, or a bare map, which it fills with hidden
    /// things. A file goes before a built-in scenario of the same name.
    pub fn load(name_or_path: &str) -> Result<Self, FileError> {
        let path = Path::new(name_or_path);
        let built_in = BUILT_INS.iter().find(|b| b.name.eq_ignore_ascii_case(name_or_path));
        if let Some(built_in) = built_in.filter(|_| !path.is_file()) {
            return Self::parse(built_in.text, built_in.name, None);
        }
        let text = text::read(path).map_err(|mut error| {
            if !path.exists() {
                let names = BUILT_INS.map(|built_in| built_in.name).join(", ");
                error.cause += &format!("; the built-in scenarios are {names}");
            }
            error
        })?;
        Self::parse(&text, name_or_path, path.parent())
    }
}

/// Reads the map that the key `map_file` names.
pub fn map_file(
    name: &Entry,
    folder: Option<&Path>,
    tiles: Option<Entry>,
) -> Result<MapFile, FileError> {
    let no_folder = || name.place().error("only a scenario that is a file can have a `map_file`");
    let path = folder.ok_or_else(no_folder)?.join(name.text()?);
    let text = text::read(&path).map_err(|error| name.place().error(error))?;
    let file = Place::file(&path.to_string_lossy());
    MapFile::without_tiles(grid::file(text::body(&text, &file)?, &file)?, tiles)
}
