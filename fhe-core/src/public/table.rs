//! Public functions of a secret word or a secret place.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::cache::Identity;
use super::{Cell, Diagram, Size};
use crate::width_of;

/// A public function of a word, which is 0 wherever it has no entry.
///
/// A look-up costs about as much as the table's decision diagram is large, so a sparse table
/// may have indices of 32 bits. Make it once: a back end compiles each table that it meets.
#[derive(Debug)]
pub struct Table {
    /// Sorted by index; no value is 0.
    entries: Vec<(u32, u32)>,
    diagram: OnceLock<Diagram>,
    pub(crate) identity: Identity,
}

impl Table {
    /// The table with these `(index, value)` entries. Of equal indices the last counts.
    pub fn new(entries: impl IntoIterator<Item = (u32, u32)>) -> Self {
        let sorted: BTreeMap<u32, u32> = entries.into_iter().collect();
        let entries = sorted.into_iter().filter(|&(_, value)| value != 0).collect();
        Self { entries, diagram: OnceLock::new(), identity: Identity::default() }
    }

    /// The value at `index`.
    pub fn get(&self, index: u32) -> u32 {
        let found = self.entries.binary_search_by_key(&index, |&(index, _)| index);
        found.map_or(0, |position| self.entries[position].1)
    }

    pub(crate) fn entries(&self) -> &[(u32, u32)] {
        &self.entries
    }

    pub(crate) fn index_width(&self) -> u32 {
        width_of(self.entries.last().map_or(0, |&(index, _)| index))
    }

    pub(crate) fn value_width(&self) -> u32 {
        width_of(self.entries.iter().fold(0, |all, &(_, value)| all | value))
    }

    pub(crate) fn diagram(&self) -> &Diagram {
        self.diagram.get_or_init(|| Diagram::new(self.index_width(), &self.entries, Some(0)))
    }
}

/// A public function of a cell, such as the terrain. Make it once, as a [`Table`].
#[derive(Debug)]
pub struct Field {
    size: Size,
    values: Vec<u32>,
    width: u32,
    diagram: OnceLock<Diagram>,
    pub(crate) identity: Identity,
}

impl Field {
    /// The field that has `value(cell)` in each cell of a board.
    pub fn new(size: Size, value: impl FnMut(Cell) -> u32) -> Self {
        let values: Vec<u32> = size.cells().map(value).collect();
        let width = width_of(values.iter().fold(0, |all, value| all | value));
        Self { size, values, width, diagram: OnceLock::new(), identity: Identity::default() }
    }

    /// The value in a cell of the board.
    pub fn get(&self, cell: Cell) -> u32 {
        self.values[self.size.index(cell)]
    }

    /// Panics unless the field was made for a board of this size.
    pub(crate) fn check_size(&self, board: Size) {
        assert!(
            self.size == board,
            "`read` needs a field of the board's size, {}x{}, but got one of {}x{}",
            board.width,
            board.height,
            self.size.width,
            self.size.height
        );
    }

    pub(crate) fn size(&self) -> Size {
        self.size
    }

    pub(crate) fn value_width(&self) -> u32 {
        self.width
    }

    /// The field as a function of the row's bits above the column's.
    pub(crate) fn diagram(&self) -> &Diagram {
        self.diagram.get_or_init(|| {
            let [column_bits, row_bits] = self.size.widths();
            let index = |cell: Cell| u32::from(cell.y) << column_bits | u32::from(cell.x);
            let entries: Vec<_> =
                self.size.cells().map(|cell| (index(cell), self.get(cell))).collect();
            Diagram::new(column_bits + row_bits, &entries, None)
        })
    }
}
