//! Reading a scenario's map, from its own keys or from a map file.

use std::path::Path;

use fhe_core::Size;

use super::fields::{Entry, Field, Table};
use super::{Map, Terrain, grid, pattern};
use crate::text::{self, FileError, Place};

/// The terrain, and what else a map file brings. Nothing here is checked against the rules yet.
pub struct MapContents {
    /// The terrain.
    pub map: Map,
    /// The things that a Tiled map places.
    pub objects: Vec<MapObject>,
    /// What the map holds that is allowed but probably not meant.
    pub warnings: Vec<FileError>,
}

/// A frog, monster or item that a Tiled map places.
#[derive(serde::Serialize)]
pub struct MapObject {
    /// `frog`, `monster` or `item`.
    pub kind: &'static str,
    /// The table that a scenario file would have for it.
    pub keys: toml::Table,
    #[serde(skip)]
    pub(super) place: Place,
}

impl MapObject {
    pub(super) fn into_entry(self) -> Entry {
        Entry::new(self.kind, Field::placed(self.keys.into(), &self.place))
    }
}

impl MapContents {
    /// Reads only the map of a scenario file, so that an editor can show it whatever else is
    /// wrong. The arguments are those of [`Scenario::parse`](super::Scenario::parse).
    pub fn parse(text: &str, file_name: &str, folder: Option<&Path>) -> Result<Self, FileError> {
        Self::from_keys(&mut Table::parse(text, &Place::file(file_name))?, folder)
    }

    /// Reads whichever of `map`, `map_file` and `size` a scenario has, and paints its patterns.
    pub(super) fn from_keys(table: &mut Table, folder: Option<&Path>) -> Result<Self, FileError> {
        let tiles = table.take("tiles");
        let mut contents = match ["map", "map_file", "size"].map(|key| table.take(key)) {
            [Some(rows), None, None] => {
                Self::untiled(grid::plain(rows.lines()?, &rows.place())?, tiles)
            }
            [None, Some(name), None] => {
                let folder = folder.ok_or_else(|| {
                    name.place().error("only a scenario that is a file can have a `map_file`")
                })?;
                let path = folder.join(name.text()?.trim());
                let text = text::read(&path).map_err(|error| name.place().error(error))?;
                Self::from_file(&text, &path, tiles)
            }
            [None, None, Some(size)] => {
                let sides = size.pair("[width, height]")?;
                let [width, height] = sides.map(|side| side.integer(2..=Size::MAX_SIDE));
                let size = Size::new(width?, height?);
                Self::untiled(Map::from_fn(size, |_, _| Terrain::Grass), tiles)
            }
            written => {
                let second = written.iter().flatten().nth(1);
                let place = second.map_or_else(|| table.place.clone(), Entry::place);
                Err(place.error("write exactly one of `map`, `map_file` and `size`"))
            }
        }?;
        pattern::paint(&mut contents.map, table.tables("terrain")?)?;
        Ok(contents)
    }

    /// Reads the text of a map file in any of the formats.
    pub(super) fn from_file(
        text: &str,
        path: &Path,
        tiles: Option<Entry>,
    ) -> Result<Self, FileError> {
        let file = Place::file(&path.to_string_lossy());
        let text = text::body(text, &file)?;
        #[cfg(feature = "tiled")]
        if super::tmx::is_from_tiled(text) {
            return super::tmx::read(text, path, tiles);
        }
        Self::untiled(grid::file(text, &file)?, tiles)
    }

    fn untiled(map: Map, tiles: Option<Entry>) -> Result<Self, FileError> {
        match tiles {
            Some(tiles) => Err(tiles.place().error("`tiles` needs a Tiled map as `map_file`")),
            None => Ok(Self { map, objects: Vec::new(), warnings: Vec::new() }),
        }
    }
}

/// Whether a file holds a map and no scenario. A scenario has an `=` in it, and a grid has none.
pub fn is_map_file(text: &str, path: &Path) -> bool {
    let toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    #[cfg(feature = "tiled")]
    if super::tmx::is_from_tiled(text.trim_start_matches('\u{feff}')) {
        return !toml;
    }
    !toml && !text.contains('=')
}
