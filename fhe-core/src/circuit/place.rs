//! Places in a circuit.

use std::sync::Arc;

use super::handle::serde_as_handle;
use super::{Bits, Circuit, Logic, PlaceOf, Representation, Space};
use crate::{Backend, Cell, Mark};

/// A cell in a circuit.
pub struct Place<L: Representation> {
    /// The back end's own form.
    pub(crate) inner: PlaceOf<L>,
    /// What it was aimed from, if it may be off the board, where it has no coordinates to store.
    pub(super) aimed_from: Option<Arc<Aim<L>>>,
    /// In a rehearsal, the same place on [`Clear`](crate::Clear); else `None`.
    pub(super) plain: Option<Cell>,
}

/// A place on the board and a heading.
type Aim<L> = (PlaceOf<L>, [<L as Logic>::Wire; 2]);

impl<L: Representation> Clone for Place<L> {
    fn clone(&self) -> Self {
        Self { inner: self.inner.clone(), aimed_from: self.aimed_from.clone(), plain: self.plain }
    }
}

serde_as_handle!(Place<L>);

impl<L: Representation> Circuit<L> {
    /// The place whose coordinates have exactly these bits.
    pub(super) fn place_at(&self, coordinates: &[Bits<L>; 2]) -> Place<L> {
        let peek = |bits: &Bits<L>| self.peek_number(bits);
        Place {
            plain: self.rehearse(|clear| clear.place(&coordinates.each_ref().map(peek))),
            inner: self.space.place(&self.logic, coordinates),
            aimed_from: None,
        }
    }

    /// The same mark, absent if it is off the board. That is free unless its place was aimed.
    pub(super) fn kept_on_board(&self, mark: &Mark<Self>) -> Mark<Self> {
        let on_board = self.space.on_board(&self.logic, &mark.at.inner);
        Mark { present: self.logic.and(&mark.present, &on_board), ..mark.clone() }
    }
}
