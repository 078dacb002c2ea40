//! How a board lies in polynomials.

use super::bit_poly::{BitPoly, Sheets};
use super::ring::N;
use crate::{Cell, Field, MAX_RADIUS, Offset, Size};

/// Cell `(x, y)` is coefficient `y * stride + x`, with an empty halo around the board.
///
/// A board that does not fit is cut into tiles by the high bits of a place's base, and only
/// the low bits rotate.
#[derive(Clone, Copy)]
pub struct Layout {
    stride: i32,
    /// The most moves that a place logs before they are folded into its base.
    pub max_log: usize,
    /// How many low bits of each coordinate rotate a layer, and how many a field.
    pub layer_bits: u32,
    pub field_bits: u32,
}

impl Layout {
    /// The side of the largest square of coefficients.
    const FRAME: i32 = N.isqrt() as i32;

    pub fn new(size: Size) -> Self {
        let [stride, rows] = size.sides().map(|side| i32::from(side) + i32::from(MAX_RADIUS));
        if stride * rows <= N as i32 {
            return Self { stride, max_log: 12, layer_bits: u8::BITS, field_bits: u8::BITS };
        }
        // A reader and a mark in neighbouring tiles of 16 are at most 31 + 2 * 4 cells apart, so
        // no mark wraps around the frame into a window; in farther tiles they are over 8 apart.
        // A field's tile of 32 has room for a halo of one aim and four moves.
        Self { stride: Self::FRAME, max_log: 4, layer_bits: 4, field_bits: 5 }
    }

    pub fn has_tiles(self) -> bool {
        self.layer_bits < u8::BITS
    }

    /// The coefficients that one step along each axis covers.
    pub fn strides(self) -> [i32; 2] {
        [1, self.stride]
    }

    pub fn coefficient(self, [dx, dy]: Offset) -> i32 {
        dy * self.stride + dx
    }

    /// Each bit of a field, in overlapping tiles; the high bits of the column come first.
    pub fn tiles(self, field: &Field) -> Vec<Sheets> {
        let size = field.size();
        let [column_bits, row_bits] =
            size.widths().map(|width| width.saturating_sub(self.field_bits));
        let tile_side = 1 << self.field_bits;
        let halo = self.max_log as i32 + 1;
        let corners =
            size.cells().filter(|cell| cell.x % tile_side == 0 && cell.y % tile_side == 0);
        let plane = |bit: u32| {
            let tile = |corner: Cell| {
                let [columns, rows] =
                    size.sides().map(|side| -halo..i32::from(side.min(tile_side)) + halo);
                let offsets = rows.flat_map(|dy| columns.clone().map(move |dx| [dx, dy]));
                let set = offsets.filter(|&offset| {
                    size.shift(corner, offset).is_some_and(|cell| field.get(cell) >> bit & 1 == 1)
                });
                let index = u32::from(corner.y / tile_side) << column_bits
                    | u32::from(corner.x / tile_side);
                (index, BitPoly::ones(set.map(|offset| self.coefficient(offset))))
            };
            Sheets::new(column_bits + row_bits, corners.clone().map(tile), false)
        };
        (0..field.value_width()).map(plane).collect()
    }
}
