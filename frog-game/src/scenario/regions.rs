//! Where frogs can walk, and where things without an `at` are drawn.

use std::collections::HashSet;

use fhe_core::{Cell, Direction};

use super::{Map, Portal, Scenario};

/// The parts of a map within which a frog can walk, in the reading order of their first cells.
pub(crate) fn regions(map: &Map, portals: &[Portal]) -> Vec<Vec<Cell>> {
    let size = map.size();
    let mut exits = vec![None; size.area()];
    for &Portal { ends: [a, b], .. } in portals {
        (exits[size.index(a)], exits[size.index(b)]) = (Some(b), Some(a));
    }
    let mut open: Vec<_> = size.cells().map(|cell| map.at(cell).admits_frog()).collect();
    let mut claim = |cell: &Cell| std::mem::take(&mut open[size.index(*cell)]);
    let mut regions = Vec::new();
    for first in size.cells() {
        if !claim(&first) {
            continue;
        }
        let (mut region, mut done) = (vec![first], 0);
        while let Some(&cell) = region.get(done) {
            let around = Direction::ALL.into_iter().filter_map(|d| size.shift(cell, d.offset()));
            region.extend(around.chain(exits[size.index(cell)]).filter(&mut claim));
            done += 1;
        }
        regions.push(region);
    }
    regions
}

impl Scenario {
    /// The cells on which things without an `at` are drawn, in reading order: those of the
    /// largest region that hold no portal and nothing that is written. Portals join regions as
    /// they are written, shuffled or not.
    pub fn draw_cells(&self) -> Vec<Cell> {
        let taken: HashSet<Cell> = self.starts().flatten().chain(self.portal_ends()).collect();
        // Of equal maxima, `max_by_key` keeps the last.
        let largest = regions(&self.map, &self.portals).into_iter().rev().max_by_key(Vec::len);
        let mut cells = largest.unwrap_or_default();
        cells.retain(|cell| !taken.contains(cell));
        cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
        cells
    }

    /// Both ends of each portal, as written.
    pub(crate) fn portal_ends(&self) -> impl Iterator<Item = Cell> {
        self.portals.iter().flat_map(|portal| portal.ends)
    }

    /// The `at` of each frog, monster and item, in the order of the draws.
    pub(crate) fn starts(&self) -> impl Iterator<Item = Option<Cell>> {
        let frogs = self.frogs.iter().map(|frog| frog.at);
        let monsters = self.monsters.iter().map(|monster| monster.at);
        frogs.chain(monsters).chain(self.items.iter().map(|item| item.at))
    }
}
