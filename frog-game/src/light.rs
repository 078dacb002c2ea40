//! The public geometry of sight.

use fhe_core::{Cell, Direction, Field, Offset, offsets};

use crate::Scenario;
use crate::scenario::{Sight, Terrain};

/// The third cells whose inside the line from the origin to `target` crosses.
fn crossed(target: Offset) -> impl Iterator<Item = Offset> {
    let [tx, ty] = target;
    let cells =
        (ty.min(0)..=ty.max(0)).flat_map(move |y| (tx.min(0)..=tx.max(0)).map(move |x| [x, y]));
    // A unit square meets a line when its centre is nearer than its corners reach.
    cells.filter(move |&[x, y]| {
        [x, y] != [0, 0] && [x, y] != target && 2 * (x * ty - y * tx).abs() < tx.abs() + ty.abs()
    })
}

/// Whether `offset` lies at least as far ahead as to the side.
pub(crate) fn in_cone([dx, dy]: Offset, facing: Direction) -> bool {
    let [fx, fy] = facing.offset();
    dx * fx + dy * fy >= (dx * fy - dy * fx).abs()
}

fn is_rock(scenario: &Scenario, at: Cell, offset: Offset) -> bool {
    scenario.map.size().shift(at, offset).is_some_and(|cell| scenario.map.at(cell) == Terrain::Rock)
}

/// For each cell, a bit for each of [`offsets`] that rock shades from it, 32 to a field.
/// Square sight has no shade.
pub(crate) fn shade(scenario: &Scenario) -> Vec<Field> {
    let targets = offsets(scenario.radius).filter(|_| scenario.sight != Sight::Square);
    let lines: Vec<Vec<Offset>> = targets.map(|target| crossed(target).collect()).collect();
    let field = |lines: &[Vec<Offset>]| {
        let (size, mut shade) = (scenario.map.size(), vec![0; scenario.map.size().area()]);
        for rock in size.cells().filter(|&cell| scenario.map.at(cell) == Terrain::Rock) {
            for (line, bit) in lines.iter().zip(0..) {
                let viewers = line.iter().filter_map(|&[dx, dy]| size.shift(rock, [-dx, -dy]));
                viewers.for_each(|viewer| shade[size.index(viewer)] |= 1 << bit);
            }
        }
        Field::new(size, |cell| shade[size.index(cell)])
    };
    lines.chunks(u32::BITS as usize).map(field).collect()
}

/// The cells that a live frog lights, for screens and bots to tell empty from unseen.
pub fn lit_cells(scenario: &Scenario, at: Cell, facing: Direction) -> Vec<Cell> {
    let unshaded = |offset| !crossed(offset).any(|between| is_rock(scenario, at, between));
    let lit = |&offset: &Offset| match scenario.sight {
        Sight::Square => true,
        Sight::Lantern => unshaded(offset),
        Sight::Torch => unshaded(offset) && in_cone(offset, facing),
    };
    offsets(scenario.radius)
        .filter(lit)
        .filter_map(|offset| scenario.map.size().shift(at, offset))
        .collect()
}
