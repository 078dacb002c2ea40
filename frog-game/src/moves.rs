//! A frog's choice for one turn, and files that list such choices.

use std::fmt;
use std::path::Path;

use fhe_core::Direction;
use serde::{Deserialize, Serialize};

use crate::text::{self, FileError, Place, counted, quoted};

/// What a frog does in a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Move {
    /// Aim at the cell above.
    Up,
    /// Aim at the cell below.
    Down,
    /// Aim at the cell to the left.
    Left,
    /// Aim at the cell to the right.
    Right,
    /// Do nothing.
    Stay,
}

impl Move {
    /// Every move.
    pub const ALL: [Self; 5] = [Self::Up, Self::Down, Self::Left, Self::Right, Self::Stay];

    /// Where the move aims, unless it stays.
    pub fn direction(self) -> Option<Direction> {
        match self {
            Self::Up => Some(Direction::Up),
            Self::Down => Some(Direction::Down),
            Self::Left => Some(Direction::Left),
            Self::Right => Some(Direction::Right),
            Self::Stay => None,
        }
    }

    /// The move that a word or its first letter names, in either case.
    pub fn from_word(word: &str) -> Option<Self> {
        let names = |name: &str| word.eq_ignore_ascii_case(name);
        Self::ALL.into_iter().find(|choice| names(choice.word()) || names(&choice.word()[..1]))
    }

    fn word(self) -> &'static str {
        ["up", "down", "left", "right", "stay"][self as usize]
    }
}

impl From<Direction> for Move {
    fn from(direction: Direction) -> Self {
        match direction {
            Direction::Up => Self::Up,
            Direction::Down => Self::Down,
            Direction::Left => Self::Left,
            Direction::Right => Self::Right,
        }
    }
}

impl std::str::FromStr for Move {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        Self::from_word(word.trim()).ok_or_else(|| {
            format!(
                "{} is not a move; write up, down, left, right, stay or a first letter",
                quoted(word.trim())
            )
        })
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.word())
    }
}

/// Reads a moves file; see [`parse`].
pub fn read(path: impl AsRef<Path>, frogs: usize) -> Result<Vec<Vec<Move>>, FileError> {
    let path = path.as_ref();
    parse(&text::read(path)?, &path.to_string_lossy(), frogs)
}

/// The turns of a moves file: one line a turn, one move for each of the `frogs`.
pub fn parse(text: &str, file_name: &str, frogs: usize) -> Result<Vec<Vec<Move>>, FileError> {
    let file = Place::file(file_name);
    let mut turns = Vec::new();
    for (place, line) in text::lines(text::body(text, &file)?, &file) {
        let moves = parse_line(line, frogs).map_err(|cause| place.error(cause))?;
        if !moves.is_empty() {
            turns.push(moves);
        }
    }
    Ok(turns)
}

/// A move for every frog, or none at all.
fn parse_line(line: &str, frogs: usize) -> Result<Vec<Move>, String> {
    let (line, _comment) = line.split_once('#').unwrap_or((line, ""));
    // Spreadsheets may name their separator in a line, and put quotes around each cell.
    let line = line.strip_prefix("sep=").unwrap_or(line);
    let words = line.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"'));
    let moves = words.filter(|word| !word.is_empty()).map(|word| {
        Move::from_word(word).ok_or_else(|| {
            format!(
                "{} is not a move; write up, down, left, right, stay or a first letter, \
                 and begin a title or a comment with #",
                quoted(word)
            )
        })
    });
    let moves = moves.collect::<Result<Vec<_>, _>>()?;
    if !moves.is_empty() && moves.len() != frogs {
        let (found, frogs) = (counted(moves.len(), "move"), counted(frogs, "frog"));
        return Err(format!("{found} for {frogs}; each line needs one move a frog"));
    }
    Ok(moves)
}
