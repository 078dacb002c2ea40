//! What a match is played on: the map, who starts where, and the options of the rules.

mod built_in;
mod contents;
mod fields;
mod grid;
mod load;
mod map;
mod pattern;
mod placement;
mod read;
mod regions;
mod routes;
mod tables;
mod thing;
#[cfg(feature = "tiled")]
mod tmx;
mod write;

pub use built_in::{BUILT_INS, BuiltIn};
pub use contents::{MapContents, MapObject};
pub use load::Loaded;
pub use map::{Map, Terrain};
pub(crate) use regions::regions;
pub(crate) use thing::Thing;

use fhe_core::{Cell, Direction};
use serde::{Deserialize, Serialize};

/// The version of the file format.
const VERSION: u32 = 1;

/// A scenario that keeps every rule and limit. All of it is public.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Scenario {
    /// The title, as its author wrote it.
    pub name: String,
    /// The match ends after this turn at the latest.
    pub turns: u32,
    /// Whether everybody learns the stats.
    pub ledger: Secrecy,
    /// Which cells around a frog are lit.
    pub sight: Sight,
    /// How far a frog sees along each axis.
    pub radius: u8,
    /// The terrain.
    pub map: Map,
    /// The frogs, one a seat.
    pub frogs: Vec<Frog>,
    /// The monsters.
    pub monsters: Vec<Monster>,
    /// The items.
    pub items: Vec<Item>,
    /// The portals, as written.
    pub portals: Vec<Portal>,
    /// Whether the portals' ends are paired anew, in secret.
    pub shuffle_portals: bool,
}

impl Scenario {
    /// The most frogs in a scenario.
    pub const MAX_FROGS: usize = 8;
    /// The most monsters in a scenario.
    pub const MAX_MONSTERS: usize = 64;
    /// The most items in a scenario.
    pub const MAX_ITEMS: usize = 64;
    /// The most portals in a scenario.
    pub const MAX_PORTALS: usize = 16;
    /// The farthest that a frog can see.
    pub const MAX_RADIUS: u8 = 4;
    /// The most turns in a match.
    pub const MAX_TURNS: u32 = 100_000;
}

/// One of a few values that a file chooses by a word.
pub trait Keyword: Copy + PartialEq + 'static {
    /// Every value, after its word.
    const WORDS: &[(&str, Self)];

    /// The word for this value.
    fn word(self) -> &'static str {
        Self::WORDS.iter().find(|(_, value)| *value == self).expect("every value is listed").0
    }

    /// The value for a word, whatever its case and the spaces around it.
    fn from_word(word: &str) -> Option<Self> {
        let found = Self::WORDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(word.trim()));
        found.map(|&(_, value)| value)
    }

    /// Every word, for a message.
    fn choices() -> String {
        Self::WORDS.iter().map(|&(word, _)| word).collect::<Vec<_>>().join(", ")
    }
}

/// Who may read the ledger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Secrecy {
    /// Everybody learns each strike, pick, toll and bite.
    Public,
    /// Only the end of the match and the scores are opened.
    #[default]
    Sealed,
}

impl Keyword for Secrecy {
    const WORDS: &[(&str, Self)] = &[("public", Self::Public), ("sealed", Self::Sealed)];
}

/// Which cells within the radius are lit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sight {
    /// All of them.
    #[default]
    Square,
    /// Those that no rock hides.
    Lantern,
    /// Those of a lantern in the quarter that the frog faces.
    Torch,
}

impl Keyword for Sight {
    const WORDS: &[(&str, Self)] =
        &[("square", Self::Square), ("lantern", Self::Lantern), ("torch", Self::Torch)];
}

/// A frog as it starts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Frog {
    /// What screens call it.
    pub name: Option<String>,
    /// Its cell, or `None` to draw one in secret.
    pub at: Option<Cell>,
    /// Its health.
    pub hp: u8,
    /// What its strike takes from a monster.
    pub atk: u8,
}

impl Default for Frog {
    fn default() -> Self {
        Self { name: None, at: None, hp: 5, atk: 1 }
    }
}

/// A monster as it starts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Monster {
    /// What screens call it.
    pub name: Option<String>,
    /// Its cell, or `None` to draw one in secret.
    pub at: Option<Cell>,
    /// Its health.
    pub hp: u8,
    /// What it takes from a frog that strikes it or that it bites.
    pub atk: u8,
    /// The points that its death earns.
    pub points: u8,
    /// The `atk` that its death earns.
    pub loot: u8,
    /// How it chooses a step.
    pub moves: Gait,
    /// Monster `i` steps on turn `t` when `(t + i) % pace == 0`.
    pub pace: u32,
    /// Whether it crosses water and rock.
    pub flies: bool,
    /// Whether its step hurts the frogs on its target.
    pub bites: bool,
    /// Whether its death ends the match.
    pub goal: bool,
}

impl Default for Monster {
    fn default() -> Self {
        Self {
            name: None,
            at: None,
            hp: 1,
            atk: 0,
            points: 0,
            loot: 0,
            moves: Gait::Still,
            pace: 1,
            flies: false,
            bites: false,
            goal: false,
        }
    }
}

/// How a monster chooses the direction of a step.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Gait {
    /// It never steps.
    #[default]
    Still,
    /// It follows a route that is not empty, over and over.
    Patrol(Vec<Direction>),
    /// It steps at random.
    Wander,
    /// It roams, flees and hunts.
    Ghost(Hunt),
}

/// Where a hunting ghost aims.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Hunt {
    /// At its prey.
    Chase,
    /// Four cells ahead of its prey.
    Ambush,
    /// Four cells behind its prey.
    Flank,
    /// At its prey from afar, at its home when near.
    Shy,
}

/// Something to pick up.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Item {
    /// What screens call it.
    pub name: Option<String>,
    /// Its cell, or `None` to draw one in secret.
    pub at: Option<Cell>,
    /// The health that it gives.
    pub hp: u8,
    /// The `atk` that it gives.
    pub atk: u8,
    /// The points that it gives.
    pub points: u8,
    /// Whether picking it ends the match.
    pub goal: bool,
}

/// Two cells that lead to each other.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Portal {
    /// The two cells.
    pub ends: [Cell; 2],
    /// The points that a passage costs.
    pub toll: u8,
}
