//! Finding a scenario by its name, and making one of a bare map.

use std::path::Path;

use super::contents::{MapContents, is_map_file};
use super::fields::Table;
use super::read::assemble;
use super::{BUILT_INS, Frog, Item, Monster, Scenario, Secrecy, Terrain};
use crate::text::{self, FileError, Place};

/// A scenario, and what its files hold that is allowed but probably not meant.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// The scenario.
    pub scenario: Scenario,
    /// The faults to show its user.
    pub warnings: Vec<FileError>,
}

impl Loaded {
    /// [`Scenario::load`], with the warnings.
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
        if !is_map_file(&text, path) {
            return Self::parse(&text, name_or_path, path.parent());
        }
        let start = Place::file(name_or_path).line(1);
        let contents = MapContents::from_file(&text, path, None)?;
        let mut loaded = assemble(&mut Table::empty(start.clone()), contents, name_or_path)?;
        loaded.scenario.fill();
        if loaded.scenario.frogs.is_empty() {
            return Err(start.error("the map has no free cell on which a frog can stand"));
        }
        Ok(loaded)
    }
}

impl Scenario {
    /// Reads a scenario file, a built-in scenario, or a bare map, which it fills with hidden
    /// things. A file goes before a built-in scenario of the same name.
    pub fn load(name_or_path: &str) -> Result<Self, FileError> {
        Loaded::load(name_or_path).map(|loaded| loaded.scenario)
    }

    /// Adds hidden frogs if there are none, and hidden monsters and items if there are neither,
    /// in numbers that suit the room.
    pub(crate) fn fill(&mut self) {
        self.ledger = Secrecy::Public;
        let cells = self.draw_cells();
        let mut drawn = 0;
        if self.frogs.is_empty() {
            drawn = cells.len().div_ceil(2).min(4);
            self.frogs = vec![Frog::default(); drawn];
        }
        if !self.monsters.is_empty() || !self.items.is_empty() {
            return;
        }
        let exposed = cells.iter().filter(|&&cell| self.map.at(cell) != Terrain::Safe).count();
        let monsters = (exposed.saturating_sub(drawn) / 40).min(8);
        let items = (cells.len() / 16).clamp(2, 16).min(cells.len() - drawn - monsters);
        let monster = |(name, hp, points, loot): (&str, _, _, _)| Monster {
            name: Some(name.into()),
            hp,
            atk: 1,
            points,
            loot,
            ..Monster::default()
        };
        let item = |(name, hp, atk, points): (&str, _, _, _)| Item {
            name: Some(name.into()),
            hp,
            atk,
            points,
            ..Item::default()
        };
        let bestiary = [("Beetle", 2, 3, 0), ("Newt", 3, 5, 1), ("Heron", 6, 10, 0)];
        let finds = [("Fly", 0, 0, 2), ("Lily", 4, 0, 1), ("Moth", 0, 0, 4), ("Thorn", 0, 1, 1)];
        self.monsters = bestiary.into_iter().cycle().take(monsters).map(monster).collect();
        self.items = finds.into_iter().cycle().take(items).map(item).collect();
    }
}
