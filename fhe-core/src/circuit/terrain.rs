//! Three ways to read a public field with gates alone.

use super::{Axes, Bits, Logic};
use crate::{Cell, Field};

/// For each bit of the field, `check` of the cells where that bit has its rarer value.
fn by_rare_cells<L: Logic>(l: &L, field: &Field, check: impl Fn(&[Cell]) -> L::Wire) -> Bits<L> {
    let plane = |bit: u32| {
        let (set, clear): (Vec<Cell>, Vec<Cell>) =
            field.size().cells().partition(|&cell| field.get(cell) >> bit & 1 == 1);
        if set.len() <= clear.len() { check(&set) } else { l.not(&check(&clear)) }
    };
    (0..field.value_width()).map(plane).collect()
}

/// For each axis and each of its values, whether the coordinate has that value.
fn lines<L: Logic>(l: &L, field: &Field, axes: &Axes<L>) -> [Bits<L>; 2] {
    [0, 1].map(|axis| {
        (0..field.size().sides()[axis]).map(|value| axes[axis].is(l, value.into())).collect()
    })
}

/// One equality for each cell. Cells of a row or column share that half of the test.
pub fn scan<L: Logic>(l: &L, field: &Field, axes: &Axes<L>) -> Bits<L> {
    let [columns, rows] = lines(l, field, axes);
    by_rare_cells(l, field, |cells| {
        l.one_of(
            cells
                .iter()
                .map(|cell| l.and(&rows[usize::from(cell.y)], &columns[usize::from(cell.x)])),
        )
    })
}

/// The field's decision diagram.
pub fn pattern<L: Logic>(l: &L, field: &Field, [x, y]: &Axes<L>) -> Bits<L> {
    l.decide(field.diagram(), &[x.bits(l), y.bits(l)].concat(), field.value_width())
}

/// A read-only memory: each row sums its column lines, and the row lines pick one sum.
#[cfg(feature = "stock")]
pub fn table<L: Logic>(l: &L, field: &Field, axes: &Axes<L>) -> Bits<L> {
    let [columns, rows] = lines(l, field, axes);
    by_rare_cells(l, field, |cells| {
        l.one_of(cells.chunk_by(|a, b| a.y == b.y).map(|row| {
            let in_row = l.one_of(row.iter().map(|cell| columns[usize::from(cell.x)].clone()));
            l.and(&rows[usize::from(row[0].y)], &in_row)
        }))
    })
}
