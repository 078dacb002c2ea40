//! A frog's choice for one turn.

use fhe_core::Direction;
use serde::{Deserialize, Serialize};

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
