//! A dungeon's floor: rooms on a grid, joined by corridors into wings that only portals connect.

use std::ops::Range;

use fhe_core::{Cell, Size};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};

use crate::scenario::{Map, Terrain};

/// The shortest side that holds two rooms and the wall between them.
pub const MIN_SIDE: u16 = 7;

pub struct Room {
    pub columns: Range<u16>,
    pub rows: Range<u16>,
}

impl Room {
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.rows.clone().flat_map(|y| self.columns.clone().map(move |x| Cell::new(x, y)))
    }

    fn centre(&self) -> Cell {
        let middle = |span: &Range<u16>| (span.start + span.end) / 2;
        Cell::new(middle(&self.columns), middle(&self.rows))
    }
}

pub struct Layout {
    pub map: Map,
    /// The rooms of each wing; the wings are in no order.
    pub wings: Vec<Vec<Room>>,
    /// For each corridor, its cells outside the rooms.
    pub corridors: Vec<Vec<Cell>>,
}

impl Layout {
    /// A floor with this many wings, or with one for each room if there are fewer rooms.
    pub fn new(size: Size, wings: usize, rng: &mut impl Rng) -> Self {
        let mut rooms = snake(size, rng);
        let mut map = Map::from_fn(size, |_, _| Terrain::Rock);
        for room in &rooms {
            let floors = [Terrain::Grass, Terrain::Grass, Terrain::Sand, Terrain::Ice];
            let floor = *floors.choose(rng).expect("there are floors");
            room.cells().for_each(|cell| map.set(cell, floor));
        }
        let mut cuts: Vec<usize> = (1..rooms.len()).collect();
        cuts.shuffle(rng);
        cuts.truncate(wings - 1);
        cuts.push(0);
        cuts.sort_unstable();
        let mut wings: Vec<_> = cuts.into_iter().rev().map(|cut| rooms.split_off(cut)).collect();
        wings.shuffle(rng);
        let pairs = wings.iter().flat_map(|wing| wing.windows(2));
        let corridors = pairs.map(|pair| dig(&mut map, pair[0].centre(), pair[1].centre()));
        let corridors = corridors.collect();
        // A pool in the middle of a large room leaves a way round it.
        for room in wings.iter().flatten() {
            if room.columns.len().min(room.rows.len()) >= 5 && rng.random() {
                map.set(room.centre(), Terrain::Water);
            }
        }
        Self { map, wings, corridors }
    }
}

/// A room in each plot of a grid, in an order in which each is next to the one before.
fn snake(size: Size, rng: &mut impl Rng) -> Vec<Room> {
    let axes = [size.width, size.height].map(plots);
    let along = rng.random_range(0..2);
    let mut rooms = Vec::new();
    for (lap, outer) in axes[1 - along].iter().enumerate() {
        let mut inner: Vec<_> = axes[along].iter().collect();
        if lap % 2 == 1 {
            inner.reverse();
        }
        for inner in inner {
            let [columns, rows] = if along == 0 { [inner, outer] } else { [outer, inner] };
            rooms.push(Room { columns: span(columns, rng), rows: span(rows, rng) });
        }
    }
    rooms
}

/// Divides a side into plots, with a wall between them and, if there is room, around them.
fn plots(side: u16) -> Vec<Range<u16>> {
    let border = u16::from(side >= 13);
    let length = side + 1 - 2 * border;
    let count = (length / 4).min(3).max((length / 7).min(6));
    let edge = |plot| border + plot * length / count;
    (0..count).map(|plot| edge(plot)..edge(plot + 1) - 1).collect()
}

fn span(plot: &Range<u16>, rng: &mut impl Rng) -> Range<u16> {
    let longest = (plot.end - plot.start).min(9);
    let length = rng.random_range((longest - 2).max(3)..=longest);
    let start = rng.random_range(plot.start..=plot.end - length);
    start..start + length
}

/// Digs along a row and then along a column, and returns the cells that were rock.
fn dig(map: &mut Map, from: Cell, to: Cell) -> Vec<Cell> {
    let row = (from.x.min(to.x)..=from.x.max(to.x)).map(|x| Cell::new(x, from.y));
    let column = (from.y.min(to.y)..=from.y.max(to.y)).map(|y| Cell::new(to.x, y));
    let mut dug = Vec::new();
    for cell in row.chain(column) {
        if map.at(cell) == Terrain::Rock {
            map.set(cell, Terrain::Grass);
            dug.push(cell);
        }
    }
    dug
}
