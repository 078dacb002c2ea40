//! Public polynomials of bits, and public functions laid out in them.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::ring::N;
use crate::public::Diagram;

/// `N` public bits. Signs vanish modulo 2, so rotating them is cyclic.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BitPoly(Arc<[u64; N / 64]>);

impl BitPoly {
    /// The polynomial with a 1 at each of these positions, modulo `N`.
    pub fn ones(positions: impl IntoIterator<Item = i32>) -> Self {
        let mut words = [0; N / 64];
        for position in positions.into_iter().map(|position| position as usize % N) {
            words[position / 64] |= 1 << (position % 64);
        }
        Self(Arc::new(words))
    }

    pub fn get(&self, position: usize) -> bool {
        self.0[position % N / 64] >> (position % 64) & 1 == 1
    }

    pub fn is_zero(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    /// `combine` of each word with that of `other * X^-shift`.
    pub fn zip(&self, other: &Self, shift: usize, combine: impl Fn(u64, u64) -> u64) -> Self {
        let word = |index: usize| u128::from(other.0[(index + shift / 64) % other.0.len()]);
        Self(Arc::new(std::array::from_fn(|index| {
            combine(self.0[index], ((word(index + 1) << 64 | word(index)) >> (shift % 64)) as u64)
        })))
    }
}

/// A public function too large for one polynomial: a diagram on the high bits of the index
/// chooses a sheet, and the low bits rotate it.
#[derive(Debug)]
pub struct Sheets {
    pub polys: Vec<BitPoly>,
    /// Its leaves are indices into `polys`.
    pub diagram: Diagram,
}

impl Sheets {
    /// From the sheets in the order of their high indices. Missing ones are zero, or never read.
    pub fn new(
        high_width: u32,
        sheets: impl IntoIterator<Item = (u32, BitPoly)>,
        gaps_are_zero: bool,
    ) -> Self {
        let mut polys = vec![BitPoly::ones([])];
        let mut known = FxHashMap::from_iter([(polys[0].clone(), 0)]);
        let number = |(high, poly): (u32, BitPoly)| {
            let number = known.entry(poly).or_insert_with_key(|poly| {
                polys.push(poly.clone());
                polys.len() as u32 - 1
            });
            (high, *number)
        };
        let entries: Vec<_> = sheets.into_iter().map(number).collect();
        Self { polys, diagram: Diagram::new(high_width, &entries, gaps_are_zero.then_some(0)) }
    }
}
