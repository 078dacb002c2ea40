//! Public geometry: cells, directions and the size of a board.

use serde::{Deserialize, Serialize};

/// A cell of a board. `x` grows to the right and `y` downwards; it is stored as `[x, y]`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(from = "[u16; 2]", into = "[u16; 2]")]
pub struct Cell {
    /// The column.
    pub x: u16,
    /// The row.
    pub y: u16,
}

impl Cell {
    /// The cell in column `x` of row `y`.
    pub const fn new(x: u16, y: u16) -> Self {
        Self { x, y }
    }
}

impl From<[u16; 2]> for Cell {
    fn from([x, y]: [u16; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Cell> for [u16; 2] {
    fn from(cell: Cell) -> Self {
        [cell.x, cell.y]
    }
}

/// A distance between two cells, as `[dx, dy]`.
pub type Offset = [i32; 2];

/// One of the four ways out of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// Towards larger `x`.
    Right,
    /// Towards larger `y`.
    Down,
    /// Towards smaller `y`.
    Up,
    /// Towards smaller `x`.
    Left,
}

impl Direction {
    /// Every direction, in the order of its two-bit [code](Self::code).
    pub const ALL: [Self; 4] = [Self::Right, Self::Down, Self::Up, Self::Left];

    /// The direction as two bits, low bit first. Each bit adds a fixed vector to the offset,
    /// so a secret direction costs two rotations; flipping both bits turns it around.
    pub fn code(self) -> [bool; 2] {
        [self as u8 & 1 == 1, self as u8 & 2 == 2]
    }

    /// The direction that has this [code](Self::code).
    pub fn from_code([low, high]: [bool; 2]) -> Self {
        Self::ALL[usize::from(low) + 2 * usize::from(high)]
    }

    /// What a step adds to a cell.
    pub fn offset(self) -> Offset {
        match self {
            Self::Right => [1, 0],
            Self::Down => [0, 1],
            Self::Up => [0, -1],
            Self::Left => [-1, 0],
        }
    }
}

/// The width and height of a board, each from 2 to [`Size::MAX_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Size {
    /// The number of columns.
    pub width: u16,
    /// The number of rows.
    pub height: u16,
}

impl Size {
    /// The longest side that a back end handles.
    pub const MAX_SIDE: u16 = 256;

    /// A board of `width` columns and `height` rows.
    pub const fn new(width: u16, height: u16) -> Self {
        Self { width, height }
    }

    /// The number of cells.
    pub fn area(self) -> usize {
        usize::from(self.width) * usize::from(self.height)
    }

    /// The width, then the height.
    pub fn sides(self) -> [u16; 2] {
        [self.width, self.height]
    }

    /// How many bits a column takes, and a row.
    pub fn widths(self) -> [u32; 2] {
        self.sides().map(|side| crate::width_of(u32::from(side) - 1))
    }

    /// Whether `cell` is on the board.
    pub fn contains(self, cell: Cell) -> bool {
        cell.x < self.width && cell.y < self.height
    }

    /// The index of `cell` in reading order.
    pub fn index(self, cell: Cell) -> usize {
        usize::from(cell.y) * usize::from(self.width) + usize::from(cell.x)
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Cell { x, y }))
    }

    /// The cell at `offset` from `cell`, unless that is off the board.
    pub fn shift(self, cell: Cell, [dx, dy]: Offset) -> Option<Cell> {
        let x = u16::try_from(i32::from(cell.x) + dx).ok()?;
        let y = u16::try_from(i32::from(cell.y) + dy).ok()?;
        Some(Cell { x, y }).filter(|&cell| self.contains(cell))
    }
}
