//! Checks contracts in a rehearsal, by running the operation on [`Clear`] too, which panics.

use super::{Circuit, Representation};
use crate::{Backend, Clear, Light, Mark};

impl<L: Representation> Circuit<L> {
    /// The result of `operation` in a rehearsal. Elsewhere no value is known, and it does not run.
    pub(super) fn rehearse<T: Default>(&self, operation: impl FnOnce(&Clear) -> T) -> T {
        if self.logic.graph().is_rehearsal() {
            operation(&Clear(self.board.size))
        } else {
            T::default()
        }
    }

    pub(super) fn peek_number(&self, bits: &[L::Wire]) -> u32 {
        Clear(self.board.size).pack(bits.iter().map(|bit| self.logic.peek(bit)))
    }

    pub(super) fn peek_heading(&self, heading: &[L::Wire; 2]) -> [bool; 2] {
        heading.each_ref().map(|bit| self.logic.peek(bit))
    }

    /// The layer without its values, on which no contract depends.
    pub(super) fn peek_layer(&self, layer: &[Mark<Self>]) -> Vec<Mark<Clear>> {
        let peek = |mark: &Mark<Self>| Mark {
            at: mark.at.plain,
            present: self.logic.peek(&mark.present),
            value: 1,
        };
        layer.iter().map(peek).collect()
    }

    pub(super) fn peek_light(&self, light: &Light<Self>) -> Light<Clear> {
        let lit = light.lit.iter().map(|lit| self.logic.peek(lit));
        Light { radius: light.radius, lit: lit.collect() }
    }
}
