//! Reading a scenario file.

use std::path::Path;

use super::fields::{Entry, Table};
use super::placement::{self, Places};
use super::tables::{self, Placed};
use super::{Loaded, MapContents, MapObject, Scenario, VERSION, routes};
use crate::text::{FileError, Place};

const KEYS: &[&str] = &[
    "version",
    "name",
    "turns",
    "ledger",
    "sight",
    "radius",
    "shuffle_portals",
    "map",
    "map_file",
    "size",
    "tiles",
    "terrain",
    "frog",
    "monster",
    "item",
    "portal",
];

impl Scenario {
    /// Reads the text of a scenario file. `file_name` is for messages, and names a scenario that
    /// has no `name`. A `map_file` is looked for in `folder`; without one, no file is opened.
    pub fn parse(text: &str, file_name: &str, folder: Option<&Path>) -> Result<Self, FileError> {
        Loaded::parse(text, file_name, folder).map(|loaded| loaded.scenario)
    }
}

impl Loaded {
    /// [`Scenario::parse`], with the warnings.
    pub fn parse(text: &str, file_name: &str, folder: Option<&Path>) -> Result<Self, FileError> {
        let mut table = Table::parse(text, &Place::file(file_name))?.only("scenario", KEYS)?;
        if let Some(version) = table.take("version") {
            let unknown = version.expected(format!("{VERSION}, the one that this program reads"));
            version.integer(VERSION..=VERSION).map_err(|_| unknown)?;
        }
        let contents = MapContents::from_keys(&mut table, folder)?;
        let loaded = assemble(&mut table, contents, file_name)?;
        if loaded.scenario.frogs.is_empty() {
            return Err(table.place.error("there is no frog; add a [[frog]] table"));
        }
        Ok(loaded)
    }
}

/// Puts the keys of `table` together with a map and the things that the map places.
pub(super) fn assemble(
    table: &mut Table,
    contents: MapContents,
    file_name: &str,
) -> Result<Loaded, FileError> {
    let MapContents { map, mut objects, mut warnings } = contents;
    let mut all = |key| -> Result<Vec<Entry>, FileError> {
        let placed = objects.extract_if(.., |object| object.kind == key).map(MapObject::into_entry);
        Ok(table.tables(key)?.into_iter().chain(placed).collect())
    };
    let frogs = each(all("frog")?, "frog", Scenario::MAX_FROGS, tables::frog)?;
    let monsters = each(all("monster")?, "monster", Scenario::MAX_MONSTERS, tables::monster)?;
    let items = each(all("item")?, "item", Scenario::MAX_ITEMS, tables::item)?;
    let portals = each(all("portal")?, "portal", Scenario::MAX_PORTALS, tables::portal)?;
    let stem = || Path::new(file_name).file_stem().unwrap_or_default().to_string_lossy().into();
    let scenario = Scenario {
        name: tables::name(table)?.unwrap_or_else(stem),
        turns: table.read("turns", |turns| turns.integer(1..=Scenario::MAX_TURNS))?.unwrap_or(200),
        ledger: table.read("ledger", Entry::keyword)?.unwrap_or_default(),
        sight: table.read("sight", Entry::keyword)?.unwrap_or_default(),
        radius: table.read("radius", |r| r.integer(1..=Scenario::MAX_RADIUS))?.unwrap_or(2),
        map,
        frogs: frogs.0,
        monsters: monsters.0,
        items: items.0,
        portals: portals.0,
        shuffle_portals: tables::flag(table, "shuffle_portals")?,
    };
    let places =
        Places { frogs: frogs.1, monsters: monsters.1, items: items.1, portals: portals.1 };
    placement::check(&scenario, &places)?;
    warnings.extend(routes::warnings(&scenario, &places.monsters));
    Ok(Loaded { scenario, warnings })
}

/// Reads every thing of one kind, if they are not too many.
fn each<T>(
    entries: Vec<Entry>,
    kind: &str,
    limit: usize,
    read: fn(Entry) -> Result<Placed<T>, FileError>,
) -> Result<(Vec<T>, Vec<Place>), FileError> {
    if let Some(extra) = entries.get(limit) {
        let count = entries.len();
        return Err(extra.place().error(format!("{count} {kind}s are over the limit of {limit}")));
    }
    entries.into_iter().map(read).collect()
}
