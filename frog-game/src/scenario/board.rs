//! Reading a scenario's map, from its own keys or from a map file.

use std::path::Path;

use fhe_core::Size;

use super::fields::{Entry, Table};
use super::{Map, Terrain, grid, tmx};
use crate::text::{self, FileError, Place};

/// A map, and the things that it places, each after its class.
pub struct Board {
    pub map: Map,
    pub objects: Vec<(&'static str, Entry)>,
}

impl Board {
    /// Reads whichever of `map`, `map_file` and `size` a scenario has.
    pub fn from_keys(table: &mut Table, folder: Option<&Path>) -> Result<Self, FileError> {
        let tiles = table.take("tiles");
        match ["map", "map_file", "size"].map(|key| table.take(key)) {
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
        }
    }

    /// Reads the text of a map file in any of the formats.
    pub fn from_file(text: &str, path: &Path, tiles: Option<Entry>) -> Result<Self, FileError> {
        let file = Place::file(&path.to_string_lossy());
        let text = text::body(text, &file)?;
        if is_xml(text) {
            return tmx::read(text, path, tiles);
        }
        Self::untiled(grid::file(text, &file)?, tiles)
    }

    fn untiled(map: Map, tiles: Option<Entry>) -> Result<Self, FileError> {
        match tiles {
            Some(tiles) => Err(tiles.place().error("`tiles` needs a Tiled map as `map_file`")),
            None => Ok(Self { map, objects: Vec::new() }),
        }
    }
}

/// Whether a file holds a map and no scenario. Only TOML and XML have `=` in them.
pub fn is_map_file(text: &str, path: &Path) -> bool {
    let toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    !toml && (is_xml(text) || !text.contains('='))
}

fn is_xml(text: &str) -> bool {
    text.trim_start_matches('\u{feff}').trim_start().starts_with('<')
}
