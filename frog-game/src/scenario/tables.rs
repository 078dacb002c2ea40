//! Reading the tables of frogs, monsters, items and portals.

use fhe_core::{Cell, Direction};

use super::fields::{Entry, Table};
use super::{Frog, Gait, Hunt, Item, Keyword, Monster, Portal};
use crate::Move;
use crate::text::{FileError, Place};

pub const FROG_KEYS: &[&str] = &["name", "at", "hp", "atk"];
pub const MONSTER_KEYS: &[&str] = &[
    "name", "at", "hp", "atk", "points", "loot", "moves", "route", "pace", "flies", "bites", "goal",
];
pub const ITEM_KEYS: &[&str] = &["name", "at", "hp", "atk", "points", "goal"];

/// A thing, and the place to blame if it cannot start where it says.
pub type Placed<T> = (T, Place);

/// The words of the key `moves`: a [`Gait`] without its route.
#[derive(Clone, Copy, PartialEq)]
enum Moves {
    Still,
    Patrol,
    Wander,
    Ghost(Hunt),
}

impl Keyword for Moves {
    const WORDS: &[(&str, Self)] = &[
        ("still", Self::Still),
        ("patrol", Self::Patrol),
        ("wander", Self::Wander),
        ("chase", Self::Ghost(Hunt::Chase)),
        ("ambush", Self::Ghost(Hunt::Ambush)),
        ("flank", Self::Ghost(Hunt::Flank)),
        ("shy", Self::Ghost(Hunt::Shy)),
    ];
}

impl Gait {
    /// The word for it in a scenario file.
    pub fn word(&self) -> &'static str {
        match *self {
            Self::Still => Moves::Still.word(),
            Self::Patrol(_) => Moves::Patrol.word(),
            Self::Wander => Moves::Wander.word(),
            Self::Ghost(hunt) => Moves::Ghost(hunt).word(),
        }
    }
}

pub fn frog(entry: Entry) -> Result<Placed<Frog>, FileError> {
    let mut table = entry.table(FROG_KEYS)?;
    let (at, place) = start(&mut table)?;
    let default = Frog::default();
    let frog = Frog {
        name: name(&mut table)?,
        at,
        hp: health(&mut table, default.hp)?,
        atk: stat(&mut table, "atk", default.atk)?,
    };
    Ok((frog, place))
}

pub fn monster(entry: Entry) -> Result<Placed<Monster>, FileError> {
    let mut table = entry.table(MONSTER_KEYS)?;
    let (at, place) = start(&mut table)?;
    let default = Monster::default();
    let monster = Monster {
        name: name(&mut table)?,
        at,
        hp: health(&mut table, default.hp)?,
        atk: stat(&mut table, "atk", default.atk)?,
        points: stat(&mut table, "points", default.points)?,
        loot: stat(&mut table, "loot", default.loot)?,
        moves: gait(&mut table)?,
        pace: table.read("pace", |pace| pace.integer(1..=u32::MAX))?.unwrap_or(default.pace),
        flies: flag(&mut table, "flies")?,
        bites: flag(&mut table, "bites")?,
        goal: flag(&mut table, "goal")?,
    };
    Ok((monster, place))
}

pub fn item(entry: Entry) -> Result<Placed<Item>, FileError> {
    let mut table = entry.table(ITEM_KEYS)?;
    let (at, place) = start(&mut table)?;
    let item = Item {
        name: name(&mut table)?,
        at,
        hp: stat(&mut table, "hp", 0)?,
        atk: stat(&mut table, "atk", 0)?,
        points: stat(&mut table, "points", 0)?,
        goal: flag(&mut table, "goal")?,
    };
    Ok((item, place))
}

pub fn portal(entry: Entry) -> Result<Placed<Portal>, FileError> {
    let mut table = entry.table(&["ends", "toll"])?;
    let ends = table.require("ends")?;
    let place = ends.place();
    let [first, second] = ends.pair("two cells, [[x, y], [x, y]]")?.map(Entry::cell);
    Ok((Portal { ends: [first?, second?], toll: stat(&mut table, "toll", 0)? }, place))
}

pub fn name(table: &mut Table) -> Result<Option<String>, FileError> {
    table.read("name", |name| name.text().map(str::to_owned))
}

pub fn flag(table: &mut Table, key: &str) -> Result<bool, FileError> {
    Ok(table.read(key, Entry::flag)?.unwrap_or(false))
}

fn start(table: &mut Table) -> Result<Placed<Option<Cell>>, FileError> {
    let at = table.take("at");
    let place = at.as_ref().map_or_else(|| table.place.clone(), Entry::place);
    Ok((at.map(Entry::cell).transpose()?, place))
}

fn stat(table: &mut Table, key: &str, default: u8) -> Result<u8, FileError> {
    Ok(table.read(key, |stat| stat.integer(0..=u8::MAX))?.unwrap_or(default))
}

fn health(table: &mut Table, default: u8) -> Result<u8, FileError> {
    Ok(table.read("hp", |hp| hp.integer(1..=u8::MAX))?.unwrap_or(default))
}

fn gait(table: &mut Table) -> Result<Gait, FileError> {
    let moves = table.take("moves");
    let place = moves.as_ref().map_or_else(|| table.place.clone(), Entry::place);
    match (moves.map_or(Ok(Moves::Still), Entry::keyword)?, table.take("route")) {
        (Moves::Patrol, Some(letters)) => route(&letters).map(Gait::Patrol),
        (Moves::Patrol, None) => Err(place.error("a patrol needs a `route`, such as \"RRLL\"")),
        (_, Some(route)) => Err(route.place().error("a `route` needs moves = \"patrol\"")),
        (Moves::Still, None) => Ok(Gait::Still),
        (Moves::Wander, None) => Ok(Gait::Wander),
        (Moves::Ghost(hunt), None) => Ok(Gait::Ghost(hunt)),
    }
}

fn route(entry: &Entry) -> Result<Vec<Direction>, FileError> {
    let letters = entry.text()?.matches(|c: char| !c.is_whitespace() && c != ',');
    let route: Option<Vec<_>> =
        letters.map(|letter| Move::from_word(letter)?.direction()).collect();
    let route = route.filter(|route| !route.is_empty());
    route.ok_or_else(|| entry.expected("one or more of the letters U, D, L and R"))
}
