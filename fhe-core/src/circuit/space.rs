//! What an encrypted back end must supply for places.

use super::{Axes, Bits, Board, Circuit, Representation, Word};
use crate::{Field, Light, Mark, Pane};

/// How a back end keeps places, and reads fields and layers at them.
pub trait Space<L: Representation>: Send {
    type Place: Clone + Send + Sync;

    fn new(board: Board) -> Self;
    fn place(&self, l: &L, coordinates: &[Bits<L>; 2]) -> Self::Place;
    /// The coordinates in binary digits.
    fn axes(&self, l: &L, place: &Self::Place) -> Axes<L>;
    /// A public 1, unless the place was aimed.
    fn on_board(&self, l: &L, place: &Self::Place) -> L::Wire;
    fn aim(&self, l: &L, place: &Self::Place, heading: &[L::Wire; 2]) -> Self::Place;
    fn step(&self, l: &L, place: &Self::Place, heading: &[L::Wire; 2], go: &L::Wire)
    -> Self::Place;
    fn rest(&self, l: &L, place: &Self::Place) -> Self::Place;
    /// The field's value by [`TerrainCheck::Table`].
    fn look_up(&self, l: &L, field: &Field, place: &Self::Place) -> Bits<L>;
    fn find(&self, l: &L, layer: &[Mark<Circuit<L>>], place: &Self::Place) -> Bits<L>;
    fn window(
        &self,
        l: &L,
        layer: &[Mark<Circuit<L>>],
        centre: &Self::Place,
        light: &Light<Circuit<L>>,
    ) -> Vec<Pane<Word<L>>>;

    /// Whether `place` is in a lit cell around `centre`, if there is a quicker way than a window.
    fn lights(
        &self,
        _: &L,
        _place: &Self::Place,
        _centre: &Self::Place,
        _: &Light<Circuit<L>>,
    ) -> Option<L::Wire> {
        None
    }

    /// Queues what it takes to read at a place that was just made.
    fn prepare(&self, _: &L, _: &Self::Place) {}

    /// Queues the work that every reading at a place shares.
    fn queue_for_reading(&self, l: &L, place: &Self::Place) {
        let axes = self.axes(l, place);
        let digits = axes.iter().flat_map(|axis| &axis.0);
        digits.flat_map(|digit| &digit.wires).for_each(|wire| l.queue(wire));
    }

    /// What a coordinate may remember of its place.
    fn origin(&self, _: &L, _: &Self::Place, _axis: usize) -> Option<L::Origin> {
        None
    }
}

/// The place type of a back end.
pub type PlaceOf<L> = <<L as Representation>::Space as Space<L>>::Place;

/// The marks that are not publicly absent.
pub fn standing<'a, L: Representation>(
    l: &'a L,
    layer: &'a [Mark<Circuit<L>>],
) -> impl Iterator<Item = &'a Mark<Circuit<L>>> {
    layer.iter().filter(|mark| l.known(&mark.present) != Some(false))
}
