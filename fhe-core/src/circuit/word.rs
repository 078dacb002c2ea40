//! Words, and the shortcuts through arithmetic that a back end may know.

use std::cmp::Ordering;
use std::convert::Infallible;

use super::handle::serde_as_handle;
use super::{Logic, Representation};
use crate::width_of;

/// A number as its bits, lowest first.
pub type Bits<L> = Vec<<L as Logic>::Wire>;

/// A number in a circuit.
pub struct Word<L: Representation> {
    /// Without public zeros on top.
    pub(crate) bits: Bits<L>,
    pub(crate) origin: Option<L::Origin>,
}

impl<L: Representation> Clone for Word<L> {
    fn clone(&self) -> Self {
        Self { bits: self.bits.clone(), origin: self.origin.clone() }
    }
}

serde_as_handle!(Word<L>);

impl<L: Representation> Word<L> {
    pub(crate) const ZERO: Self = Self { bits: Vec::new(), origin: None };

    pub(crate) fn new(l: &L, bits: impl IntoIterator<Item = L::Wire>) -> Self {
        let mut bits: Bits<L> = bits.into_iter().take(u32::BITS as usize).collect();
        while bits.pop_if(|top| l.known(top) == Some(false)).is_some() {}
        Self { bits, origin: None }
    }

    pub(crate) fn constant(l: &L, value: u32) -> Self {
        Self::new(l, (0..width_of(value)).map(|index| l.constant(value >> index & 1 == 1)))
    }
}

/// What a word remembers of how it came about. With that, a back end may know a better way than
/// bit by bit; each method gives `None` where it does not.
pub trait Origin<L: Representation>: Clone + Send + Sync {
    /// That of `then` if `condition` is set, else `otherwise`.
    fn of_choice(_: &L, _condition: &L::Wire, _then: &Word<L>, _else: &Word<L>) -> Option<Self> {
        None
    }

    /// That of a word that is at most `largest`, and will be kept.
    fn of_state(_: &Word<L>, _largest: u32) -> Option<Self> {
        None
    }

    fn add(_: &L, _a: &Word<L>, _b: &Word<L>) -> Option<Word<L>> {
        None
    }

    fn subtract(_: &L, _a: &Word<L>, _b: &Word<L>) -> Option<Word<L>> {
        None
    }

    /// For a word that is wider than `width`.
    fn saturate(_: &L, _word: &Word<L>, _width: u32) -> Option<Word<L>> {
        None
    }

    fn compare(_: &L, _a: &Word<L>, _b: &Word<L>, _holds: fn(Ordering) -> bool) -> Option<L::Wire> {
        None
    }
}

/// For back ends whose words are nothing but their bits.
impl<L: Representation> Origin<L> for Infallible {}
