//! A finished match as a small file: its configuration, its draws and its inputs.
//!
//! The rules compute everything else from these, in the clear. So a record depends on no key and
//! on no circuit.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Game, Replay, printable};

const FORMAT: &str = "frog record";
const VERSION: u32 = 1;

/// Bits, written as a string of `0` and `1` with the lowest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Bits(pub Vec<bool>);

impl From<Bits> for String {
    fn from(Bits(bits): Bits) -> Self {
        bits.into_iter().map(|bit| if bit { '1' } else { '0' }).collect()
    }
}

impl TryFrom<String> for Bits {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let bit = |digit: char| digit.to_digit(2).map(|bit| bit == 1).ok_or("a bit is 0 or 1");
        text.chars().map(bit).collect::<Result<_, _>>().map(Self)
    }
}

/// What the seats did in one turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Moves {
    /// By seat; `None` for a seat that gave none.
    pub inputs: Vec<Option<Bits>>,
    /// The seats that left or were dropped just before the turn.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gone: Vec<usize>,
}

/// All that went into a match.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct History {
    /// The seats that were dropped before the start.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub absent: Vec<usize>,
    pub draws: BTreeMap<String, Bits>,
    /// From turn 1.
    pub turns: Vec<Moves>,
}

/// Why a record cannot be shown.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecordError {
    /// It is something else.
    #[error("this is no record of a match; `--record FILE` writes one")]
    NoRecord,
    /// It is too large to be read.
    #[error("a record has at most {} MB", Record::MAX_BYTES >> 20)]
    TooLarge,
    /// A later release wrote it.
    #[error("this record has format version {0}, and this program reads version {VERSION}")]
    Version(u64),
    /// It is of another game.
    #[error("this is a record of the game {0}; replay it with that game's program")]
    OtherGame(String),
    /// It has been changed or cut.
    #[error("the record is damaged: {0}")]
    Damaged(String),
}

impl RecordError {
    pub(crate) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(printable(&cause.to_string()))
    }
}

/// A finished match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    format: String,
    version: u32,
    /// The [`Game::NAME`].
    pub game: String,
    pub(crate) config: Value,
    /// What each seat's player was called; empty after local play.
    pub names: Vec<String>,
    pub(crate) history: History,
}

impl Record {
    /// The most bytes in a record's file.
    pub const MAX_BYTES: usize = 64 << 20;

    pub(crate) fn new<G: Game>(game: &G, names: Vec<String>, history: History) -> Self {
        let config = serde_json::to_value(game).expect("a configuration is JSON");
        Self {
            format: FORMAT.into(),
            version: VERSION,
            game: G::NAME.into(),
            config,
            names,
            history,
        }
    }

    /// The text of its file.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a record is JSON") + "\n"
    }

    /// Reads the text of a file.
    pub fn from_json(text: &str) -> Result<Self, RecordError> {
        #[derive(Deserialize)]
        struct Head {
            format: String,
            version: u64,
        }

        if text.len() > Self::MAX_BYTES {
            return Err(RecordError::TooLarge);
        }
        let text = text.trim_start_matches('\u{feff}');
        match serde_json::from_str::<Head>(text) {
            Ok(head) if head.format != FORMAT => return Err(RecordError::NoRecord),
            Ok(head) if head.version != u64::from(VERSION) => {
                return Err(RecordError::Version(head.version));
            }
            Err(_) if !text.contains(FORMAT) => return Err(RecordError::NoRecord),
            _ => {}
        }
        let mut record: Self = serde_json::from_str(text).map_err(RecordError::damaged)?;
        record.names.iter_mut().for_each(|name| *name = printable(name));
        Ok(record)
    }

    /// The number of turns after turn 0.
    pub fn turns(&self) -> u32 {
        self.history.turns.len() as u32
    }

    /// Plays the match again, in the clear.
    pub fn replay<G: Game>(&self) -> Result<Replay<G>, RecordError> {
        if self.game != G::NAME {
            return Err(RecordError::OtherGame(printable(&self.game)));
        }
        Replay::new(
            G::deserialize(&self.config).map_err(RecordError::damaged)?,
            self.history.clone(),
        )
    }
}
