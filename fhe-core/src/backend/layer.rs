//! Things on a board, and what a viewer sees of them.

use serde::{Deserialize, Serialize};

use super::Backend;
use crate::Offset;

/// Something that may stand on a board. A slice of marks is a layer.
///
/// No two present marks of a layer may share a cell in which the layer is read;
/// [`Backend::covers`] alone allows that. A mark off the board is never found.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Mark<B: Backend + ?Sized> {
    /// Where it stands.
    pub at: B::Place,
    /// Whether it is there at all.
    pub present: B::Bit,
    /// What a reader finds there. It should not be 0, which is what an empty cell reads.
    pub value: B::Word,
}

impl<B: Backend + ?Sized> Clone for Mark<B> {
    fn clone(&self) -> Self {
        Self { at: self.at.clone(), present: self.present.clone(), value: self.value.clone() }
    }
}

impl<B: Backend + ?Sized> Mark<B> {
    /// A layer of this mark alone, with the value 1.
    pub(crate) fn alone(&self, b: &B) -> [Self; 1] {
        [Self { at: self.at.clone(), present: self.present.clone(), value: b.word(1) }]
    }
}

/// The square around a viewer, and which of its cells are lit.
pub struct Light<B: Backend + ?Sized> {
    /// How far the square reaches along each axis, at most [`MAX_RADIUS`].
    pub radius: u8,
    /// One bit for each of [`offsets`], in that order.
    pub lit: Vec<B::Bit>,
}

impl<B: Backend + ?Sized> Light<B> {
    /// Panics unless the radius and the bits fit each other.
    pub(crate) fn check_shape(&self) {
        let (radius, bits) = (self.radius, self.lit.len());
        assert!(
            radius <= MAX_RADIUS,
            "`Light` needs a radius of at most {MAX_RADIUS}, not {radius}"
        );
        let cells = (2 * usize::from(radius) + 1).pow(2);
        assert!(
            bits == cells,
            "`Light` needs {cells} bits for a radius of {radius}, but got {bits}"
        );
    }
}

/// The radius of the widest window.
pub const MAX_RADIUS: u8 = 4;

/// The cells of a square of this radius, in reading order.
pub fn offsets(radius: u8) -> impl Iterator<Item = Offset> + Clone {
    let span = -i32::from(radius)..=i32::from(radius);
    span.clone().flat_map(move |dy| span.clone().map(move |dx| [dx, dy]))
}

/// One entry of a window. A back end makes one for each cell or one for each mark, whichever
/// it finds cheaper. In both, a pane that shows nothing is the same whatever it hides.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pane<W> {
    /// The column and row within the square, counted from its top left corner.
    pub at: [W; 2],
    /// The value of the mark there, or 0.
    pub value: W,
}
