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

/// Each of [`offsets`], with the cells in which rock would shade it.
fn sight_lines(scenario: &Scenario) -> impl Iterator<Item = (Offset, Vec<Offset>)> {
    offsets(scenario.radius).map(|target| {
        (target, crossed(target).filter(|_| scenario.sight != Sight::Square).collect())
    })
}

fn is_shaded(scenario: &Scenario, at: Cell, line: &[Offset]) -> bool {
    let mut cells = line.iter().filter_map(|&offset| scenario.map.size().shift(at, offset));
    cells.any(|cell| scenario.map.at(cell) == Terrain::Rock)
}

/// For each cell, a bit for each of [`offsets`] that rock shades from it, 32 to a field.
/// Square sight has no shade.
pub(crate) fn shade(scenario: &Scenario) -> Vec<Field> {
    if scenario.sight == Sight::Square {
        return Vec::new();
    }
    let lines: Vec<_> = sight_lines(scenario).map(|(_, line)| line).collect();
    let field = |lines: &[Vec<Offset>]| {
        Field::new(scenario.map.size(), |cell| {
            lines
                .iter()
                .rfold(0, |high, line| high << 1 | u32::from(is_shaded(scenario, cell, line)))
        })
    };
    lines.chunks(u32::BITS as usize).map(field).collect()
}

/// The cells that a live frog lights, for screens and bots to tell empty from unseen.
pub fn lit_cells(scenario: &Scenario, at: Cell, facing: Direction) -> Vec<Cell> {
    let is_ahead = |offset| scenario.sight != Sight::Torch || in_cone(offset, facing);
    sight_lines(scenario)
        .filter(|(offset, line)| is_ahead(*offset) && !is_shaded(scenario, at, line))
        .filter_map(|(offset, _)| scenario.map.size().shift(at, offset))
        .collect()
}
