//! `[[terrain]]`: painting a map wherever the bits of the coordinates match a pattern.

use std::collections::HashMap;

use fhe_core::Cell;

use super::fields::Entry;
use super::{Map, Terrain};
use crate::text::{FileError, counted};

/// The coordinates whose `fixed` bits equal those of `bits`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Pattern {
    fixed: u16,
    bits: u16,
}

impl Pattern {
    /// Reads the pattern for an axis of `side` cells.
    fn read(entry: Entry, side: u16) -> Result<Self, FileError> {
        let length = (side - 1).ilog2() as usize + 1;
        let digits = entry.text()?.trim();
        if digits.len() != length || !digits.bytes().all(|digit| b"01?".contains(&digit)) {
            let length = counted(length, "digit");
            return Err(entry.expected(format!("{length} (0, 1 or ?) for a side of {side}")));
        }
        Ok(digits.bytes().fold(Self::default(), |pattern, digit| Self {
            fixed: pattern.fixed << 1 | u16::from(digit != b'?'),
            bits: pattern.bits << 1 | u16::from(digit == b'1'),
        }))
    }

    fn matches(self, side: u16) -> impl Iterator<Item = u16> {
        (0..side).filter(move |coordinate| coordinate & self.fixed == self.bits)
    }
}

/// Paints each of the `[[terrain]]` tables over the map, in order.
pub fn paint(map: &mut Map, tables: Vec<Entry>) -> Result<(), FileError> {
    let size = map.size();
    let mut coats = Vec::new();
    for table in tables {
        let mut table = table.table(&["kind", "x", "y"])?;
        let kind: Terrain = table.require("kind")?.keyword()?;
        let x = table.read("x", |x| Pattern::read(x, size.width))?.unwrap_or_default();
        let y = table.read("y", |y| Pattern::read(y, size.height))?.unwrap_or_default();
        coats.push(([x, y], kind));
    }
    // Few patterns are broad, so painting each only at its last use bounds the work.
    let last_use: HashMap<_, _> = coats.iter().zip(0..).map(|(coat, i)| (coat.0, i)).collect();
    for (i, ([x, y], kind)) in coats.into_iter().enumerate() {
        if last_use[&[x, y]] == i {
            let columns: Vec<_> = x.matches(size.width).collect();
            for y in y.matches(size.height) {
                columns.iter().for_each(|&x| map.set(Cell::new(x, y), kind));
            }
        }
    }
    Ok(())
}
