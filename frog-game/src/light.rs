//! The public geometry of sight.

use fhe_core::{Cell, Direction, Offset, offsets};

use crate::Scenario;
use crate::scenario::{Sight, Terrain};

/// The third cells whose inside the line from the origin to `target` crosses.
pub(crate) fn crossed(target: Offset) -> impl Iterator<Item = Offset> {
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

pub(crate) fn is_rock(scenario: &Scenario, at: Cell, offset: Offset) -> bool {
    scenario.map.size().shift(at, offset).is_some_and(|cell| scenario.map.at(cell) == Terrain::Rock)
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
