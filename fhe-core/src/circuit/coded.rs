//! A place as two coordinates in an [`Encoding`](crate::Encoding).

use std::sync::{Arc, OnceLock};

use super::codes::{self, AxisMove, Code};
use super::{Bits, Board, Digit, Logic, Number};

/// The column and the row, in binary.
pub type Axes<L> = [Number<L>; 2];

/// Moves happen in the encoding. Everything else reads the binary form, which is converted once.
pub struct Coded<L: Logic> {
    codes: Arc<[Box<dyn Code<L>>; 2]>,
    digits: [Vec<Digit<L::Wire>>; 2],
    binary: OnceLock<Axes<L>>,
    /// Until it moves, only the binary form is read, so the digits are never computed.
    has_moved: bool,
}

impl<L: Logic> Coded<L> {
    pub fn new(l: &L, board: Board, coordinates: &[Bits<L>; 2]) -> Self {
        let codes =
            Arc::new(board.size.sides().map(|side| codes::code::<L>(board.encoding, side.into())));
        let binary = coordinates.each_ref().map(|bits| Number::from_bits(l, bits));
        Self {
            digits: [0, 1].map(|axis| codes[axis].encode(l, &binary[axis])),
            codes,
            binary: binary.into(),
            has_moved: false,
        }
    }

    pub fn axes(&self, l: &L) -> &Axes<L> {
        self.binary
            .get_or_init(|| [0, 1].map(|axis| self.codes[axis].decode(l, &self.digits[axis])))
    }

    /// The neighbour, if `go` is set. A step off the board gives any place at all.
    pub fn step(&self, l: &L, heading: &[L::Wire; 2], go: &L::Wire) -> Self {
        let step = |axis: usize| {
            self.codes[axis].step(
                l,
                &self.digits[axis],
                &AxisMove { heading, go, vertical: axis == 1 },
            )
        };
        Self {
            codes: Arc::clone(&self.codes),
            digits: [0, 1].map(step),
            binary: OnceLock::new(),
            has_moved: true,
        }
    }

    /// Queues the digits themselves, which is all that a move has to compute.
    pub fn queue(&self, l: &L) {
        self.digits
            .iter()
            .filter(|_| self.has_moved)
            .flatten()
            .flat_map(|digit| &digit.wires)
            .for_each(|wire| l.queue(wire));
    }
}
