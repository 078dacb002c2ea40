//! What comes out of a match. Screens and bots get these types and nothing else.

use fhe_core::Cell;
use serde::{Deserialize, Serialize};

/// A frog's health, strength and score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stats<T = u8> {
    /// Health; a frog with none is dead.
    pub hp: T,
    /// What its strike takes from a monster.
    pub atk: T,
    /// The score.
    pub points: T,
}

impl<T> Stats<T> {
    /// The stats with `f` applied to each, in the order of the fields.
    pub(crate) fn map<U>(&self, mut f: impl FnMut(&T) -> U) -> Stats<U> {
        Stats { hp: f(&self.hp), atk: f(&self.atk), points: f(&self.points) }
    }
}

/// All that one frog knows after a turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct View {
    /// The frog's number.
    pub frog: usize,
    /// Its cell.
    pub at: Cell,
    /// Its stats.
    #[serde(flatten)]
    pub stats: Stats,
    /// What stands in its lit cells: frogs, then monsters, then items, each by number.
    pub sees: Vec<Seen>,
}

/// Something in a lit cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Seen {
    /// Another live frog.
    Frog {
        /// Its number.
        id: usize,
        /// Its cell.
        at: Cell,
        /// Its stats.
        #[serde(flatten)]
        stats: Stats,
    },
    /// A live monster.
    Monster {
        /// Its number.
        id: usize,
        /// Its cell.
        at: Cell,
        /// Its health.
        hp: u8,
    },
    /// An item that nobody has picked.
    Item {
        /// Its number.
        id: usize,
        /// Its cell.
        at: Cell,
    },
}

impl Seen {
    /// The cell that it stands in.
    pub fn at(&self) -> Cell {
        match *self {
            Self::Frog { at, .. } | Self::Monster { at, .. } | Self::Item { at, .. } => at,
        }
    }
}

/// What a public ledger tells everybody after a turn.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ledger {
    /// Each monster's health.
    pub monsters: Vec<u8>,
    /// Whether each item still lies there.
    pub items: Vec<bool>,
    /// What happened this turn.
    #[serde(default)]
    pub events: Vec<Event>,
    /// Each frog's stats, which follow from the events so far. Screens show them; lines omit them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub frogs: Vec<Stats>,
}

/// One entry of a public ledger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    /// The frog that it happened to.
    pub frog: usize,
    /// What happened.
    pub kind: EventKind,
    /// The monster's, item's or portal's number; a shuffled portal has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<usize>,
    /// The toll of a shuffled portal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub toll: Option<u8>,
}

/// What can happen to a frog.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EventKind {
    /// It struck a monster.
    Strike,
    /// It reached an item, though a lower-numbered frog may have got it.
    Reach,
    /// It took a portal.
    Portal,
    /// A monster bit it.
    Bite,
}

/// The outcome of one turn.
pub type Report = frog_engine::Report<View, Ledger>;
