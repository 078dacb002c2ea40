//! The terrain of a board.

use fhe_core::{Cell, Size};
use serde::{Serialize, Serializer};

use super::Keyword;

/// What a cell is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Terrain {
    /// Open ground.
    #[default]
    Grass,
    /// Open ground.
    Sand,
    /// Open ground.
    Ice,
    /// Open to frogs alone.
    Safe,
    /// Blocks walkers.
    Water,
    /// Blocks walkers and light.
    Rock,
}

impl Terrain {
    /// Every terrain.
    pub const ALL: [Self; 6] =
        [Self::Grass, Self::Sand, Self::Ice, Self::Safe, Self::Water, Self::Rock];

    /// The character that stands for it in a map.
    pub fn symbol(self) -> char {
        ['.', ',', '*', '+', '~', '#'][self as usize]
    }

    /// Whether a frog may hop onto it.
    pub fn admits_frog(self) -> bool {
        !matches!(self, Self::Water | Self::Rock)
    }

    /// Whether a monster may step onto it.
    pub fn admits_monster(self, flies: bool) -> bool {
        self != Self::Safe && (flies || self.admits_frog())
    }
}

impl Keyword for Terrain {
    const WORDS: &[(&str, Self)] = &[
        ("grass", Self::Grass),
        ("sand", Self::Sand),
        ("ice", Self::Ice),
        ("safe", Self::Safe),
        ("water", Self::Water),
        ("rock", Self::Rock),
    ];
}

/// A terrain for every cell. It is serialised as its [rows](Self::rows).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    size: Size,
    cells: Vec<Terrain>,
}

impl Map {
    /// The map that has `terrain(x, y)` in each cell.
    pub fn from_fn(size: Size, mut terrain: impl FnMut(u16, u16) -> Terrain) -> Self {
        Self { size, cells: size.cells().map(|cell| terrain(cell.x, cell.y)).collect() }
    }

    /// The width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The terrain of a cell on the board.
    pub fn at(&self, cell: Cell) -> Terrain {
        self.cells[self.size.index(cell)]
    }

    pub(crate) fn set(&mut self, cell: Cell, terrain: Terrain) {
        self.cells[self.size.index(cell)] = terrain;
    }

    /// The rows from the top, in the characters of a scenario file.
    pub fn rows(&self) -> Vec<String> {
        let rows = self.cells.chunks(usize::from(self.size.width));
        rows.map(|row| row.iter().map(|terrain| terrain.symbol()).collect()).collect()
    }
}

impl Serialize for Map {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.rows().serialize(serializer)
    }
}

/// The size of a board, if it is within the limits.
pub(crate) fn board_size(width: u64, height: u64) -> Result<Size, String> {
    let side = |side| u16::try_from(side).ok().filter(|side| (2..=Size::MAX_SIDE).contains(side));
    let size = side(width).zip(side(height)).map(|(width, height)| Size::new(width, height));
    size.ok_or_else(|| {
        format!("the map is {width}x{height}, but each side must be 2 to {}", Size::MAX_SIDE)
    })
}
