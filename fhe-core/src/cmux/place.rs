//! A place as a rotation: a base, and a log of the moves made since.

use std::sync::{Arc, Mutex, MutexGuard};

use rustc_hash::FxHashMap;

use super::logic::CmuxLogic;
use super::program::Program;
use super::wire::Wire;
use crate::Direction;
use crate::circuit::{Coded, Logic};

/// One logged move.
#[derive(Clone)]
struct Hop {
    serial: u64,
    heading: [Program; 2],
    go: Program,
}

/// What one step along each axis is worth in coefficients, and how many low bits of the base count.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scale {
    pub strides: [i32; 2],
    pub low_bits: u32,
}

/// A polynomial's name, its scale, and the last hop that it was turned by.
type Recipe = ((Option<u128>, u16, bool), Scale, Option<u64>);

/// The rotations made this turn and last turn. A polynomial that has not changed since then
/// needs only the newest hop.
type Memo = [FxHashMap<Recipe, Wire>; 2];

#[derive(Clone)]
pub struct Place {
    pub(super) base: Arc<Coded<CmuxLogic>>,
    log: Vec<Hop>,
    /// Shared by all places with this base.
    memo: Arc<Mutex<Memo>>,
}

impl Place {
    pub(super) fn at(base: Coded<CmuxLogic>) -> Self {
        Self { base: Arc::new(base), log: Vec::new(), memo: Arc::default() }
    }

    pub(super) fn log_len(&self) -> usize {
        self.log.len()
    }

    pub(super) fn with_hop(&self, l: &CmuxLogic, heading: &[Wire; 2], go: &Wire) -> Self {
        let mut next = self.clone();
        next.log.push(Hop {
            serial: l.graph().serial(),
            heading: heading.each_ref().map(|bit| l.selector(bit)),
            go: l.selector(go),
        });
        next
    }

    /// The bits of the base's coordinates, below `low_bits` and from there up.
    pub(super) fn base_bits(&self, l: &CmuxLogic, low_bits: u32) -> [[Vec<Wire>; 2]; 2] {
        let bits = self
            .base
            .axes(l)
            .each_ref()
            .map(|axis| axis.0.iter().map(|digit| digit.wire().clone()));
        [
            bits.clone().map(|bits| bits.take(low_bits as usize).collect()),
            bits.map(|bits| bits.skip(low_bits as usize).collect()),
        ]
    }

    fn memo(&self) -> MutexGuard<'_, Memo> {
        self.memo.lock().expect("nothing panics under this lock")
    }

    /// Forgets the rotations that were not used since the last call.
    pub(super) fn age(&self) {
        let mut memo = self.memo();
        memo[1] = std::mem::take(&mut memo[0]);
    }

    /// Queues what the last move had to compute.
    pub(super) fn queue(&self, l: &CmuxLogic) {
        match self.log.last() {
            Some(hop) => {
                hop.heading.iter().chain([&hop.go]).for_each(|selector| selector.queue(l.graph()))
            }
            None => self.base.queue(l),
        }
    }

    /// `poly` with this place's coefficient brought to the front.
    pub(super) fn centre(&self, l: &CmuxLogic, poly: &Wire, scale: Scale) -> Wire {
        let recipe = |hops: usize| {
            (poly.name(), scale, hops.checked_sub(1).map(|last| self.log[last].serial))
        };
        let recall = |hops: usize| {
            Some((hops, self.memo().iter().find_map(|turn| turn.get(&recipe(hops)).cloned())?))
        };
        let (done, start) = (0..=self.log.len()).rev().find_map(recall).unwrap_or_else(|| {
            let [low, _] = self.base_bits(l, scale.low_bits);
            let axes = low.iter().zip(scale.strides).filter(|&(_, stride)| stride != 0);
            (
                0,
                l.rotate_by(
                    poly,
                    axes.flat_map(|(bits, stride)| {
                        bits.iter().zip((0..).map(move |bit| stride << bit))
                    }),
                ),
            )
        });
        let turned = self.log[done..]
            .iter()
            .fold(start.clone(), |poly, hop| hop.apply(l, &poly, scale.strides));
        self.memo()[0].extend([(recipe(done), start), (recipe(self.log.len()), turned.clone())]);
        turned
    }
}

impl Hop {
    fn apply(&self, l: &CmuxLogic, poly: &Wire, [per_column, per_row]: [i32; 2]) -> Wire {
        let [a, b, c, d] = Direction::ALL
            .map(|direction| direction.offset())
            .map(|[dx, dy]| dx * per_column + dy * per_row);
        let (graph, [low, high]) = (l.graph(), &self.heading);
        let if_clear = low.choose(graph, &poly.shifted(b), &poly.shifted(a));
        // The headings' codes make these two the same gate, only rotated.
        let if_set = low.choose(graph, &poly.shifted(d), &poly.shifted(c));
        self.go.choose(graph, &high.choose(graph, &if_set, &if_clear), poly)
    }
}
