//! Places in a circuit.

use std::sync::Arc;

use super::handle::serde_as_handle;
use super::{Logic, PlaceOf};

/// A cell in a circuit.
pub struct Place<L: Logic> {
    /// The back end's own form.
    pub(crate) inner: PlaceOf<L>,
    /// What it was aimed from, if it may be off the board, where it has no coordinates to store.
    pub(super) aimed_from: Option<Arc<Aim<L>>>,
}

/// A place on the board and a heading.
pub(super) type Aim<L> = (PlaceOf<L>, [<L as Logic>::Wire; 2]);

impl<L: Logic> Clone for Place<L> {
    fn clone(&self) -> Self {
        Self { inner: self.inner.clone(), aimed_from: self.aimed_from.clone() }
    }
}

serde_as_handle!(Place<L>);
