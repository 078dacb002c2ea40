//! Wires: RLWE ciphertexts of polynomials of bits, and the operations that need no bootstrap.

use std::sync::{Arc, Mutex, MutexGuard};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::bit_poly::BitPoly;
use super::gate::CmuxGate;
use super::noise::Noise;
use super::program::Program;
use super::ring::N;
use crate::circuit::handle::serde_as_handle;
use crate::graph::{Graph, Node};

/// A polynomial of bits: `source * X^-shift`, with every bit inverted if `flip`.
/// As a single bit, it is its first coefficient.
#[derive(Clone, Default)]
pub struct Wire {
    /// `None` is zero.
    pub(super) source: Option<Arc<Source>>,
    pub(super) shift: u16,
    pub(super) flip: bool,
}

serde_as_handle!(Wire);

/// A wire in a checkpoint.
#[derive(Serialize, Deserialize)]
pub struct StoredWire {
    /// The index of its node, and its noise.
    source: Option<(usize, Noise)>,
    shift: u16,
    flip: bool,
}

/// An RLWE ciphertext, and what is known about its coefficients.
pub(super) struct Source {
    pub node: Node<CmuxGate>,
    pub noise: Noise,
    replays: Mutex<Vec<Replay>>,
    /// The coefficients that were the data of an AND whose other bit was bootstrapped for it.
    passed_over: Mutex<Vec<u16>>,
}

/// The branching program by which one coefficient of a source chooses without a new bootstrap.
pub(super) struct Replay {
    pub shift: u16,
    pub program: Program,
    /// The CMuxes spent so far on replaying the program.
    pub spent: u32,
}

impl Replay {
    /// Once a program's replays have cost this many CMuxes, its bit is bootstrapped after all.
    const MAX_SPENT: u32 = 200;

    /// The CMuxes of a replay, while that is the cheaper way.
    pub fn size(&self) -> Option<u32> {
        Some(self.program.size).filter(|&size| size <= 1 || self.spent <= Self::MAX_SPENT)
    }
}

impl Source {
    pub fn replays(&self) -> MutexGuard<'_, Vec<Replay>> {
        self.replays.lock().expect("nothing panics under this lock")
    }

    fn passed_over(&self) -> MutexGuard<'_, Vec<u16>> {
        self.passed_over.lock().expect("nothing panics under this lock")
    }
}

impl Wire {
    fn of(node: Node<CmuxGate>, noise: Noise, shift: u16, flip: bool) -> Self {
        Self {
            source: Some(Arc::new(Source {
                node,
                noise,
                replays: Mutex::default(),
                passed_over: Mutex::default(),
            })),
            shift,
            flip,
        }
    }

    pub(super) fn constant(value: bool) -> Self {
        Self { flip: value, ..Self::default() }
    }

    pub(super) fn flipped(&self, flip: bool) -> Self {
        Self { flip: self.flip ^ flip, ..self.clone() }
    }

    /// Brings coefficient `by` to the front.
    pub(super) fn shifted(&self, by: i32) -> Self {
        let shift =
            if self.source.is_some() { (i32::from(self.shift) + by) as usize % N } else { 0 };
        Self { shift: shift as u16, ..self.clone() }
    }

    pub(super) fn noise(&self) -> Noise {
        self.source.as_ref().map_or_else(Noise::default, |source| source.noise)
    }

    /// The same polynomial, for a caller that keeps its own account of the noise.
    pub(super) fn with_noise(&self, noise: Noise) -> Self {
        match &self.source {
            Some(source) => Self::of(source.node.clone(), noise, self.shift, self.flip),
            None => self.clone(),
        }
    }

    pub(super) fn was_passed_over(&self) -> bool {
        self.source.as_ref().is_some_and(|source| source.passed_over().contains(&self.shift))
    }

    pub(super) fn pass_over(&self) {
        if let Some(source) = self.source.as_ref().filter(|_| !self.was_passed_over()) {
            source.passed_over().push(self.shift);
        }
    }

    /// Equal names mean equal polynomials.
    pub(super) fn name(&self) -> (Option<u128>, u16, bool) {
        (self.source.as_ref().map(|source| source.node.id()), self.shift, self.flip)
    }

    pub(super) fn store(&self, mut index_of: impl FnMut(&Node<CmuxGate>) -> usize) -> StoredWire {
        let source = self.source.as_ref().map(|source| (index_of(&source.node), source.noise));
        StoredWire { source, shift: self.shift, flip: self.flip }
    }

    /// The stored wires, which know no programs yet. Those of one source share it again.
    pub(super) fn restore(wires: &[StoredWire], nodes: &[Node<CmuxGate>]) -> Option<Vec<Self>> {
        let mut sources = FxHashMap::default();
        let wire = |&StoredWire { source, shift, flip }: &StoredWire| {
            let Some(key @ (index, noise)) = source else { return Some(Self::constant(flip)) };
            let node = nodes.get(index).filter(|_| noise.is_safe())?;
            let whole =
                sources.entry(key).or_insert_with(|| Self::of(node.clone(), noise, 0, false));
            Some(whole.shifted(shift.into()).flipped(flip))
        };
        wires.iter().map(wire).collect()
    }

    /// How far `other` is rotated against this wire.
    fn lead(&self, other: &Self) -> u16 {
        other.shift.wrapping_sub(self.shift) % N as u16
    }
}

/// The operations on whole polynomials. They count noise, and leave its limits to the caller.
impl Graph<CmuxGate> {
    pub(super) fn constant(&self, poly: &BitPoly) -> Wire {
        if poly.is_zero() {
            return Wire::default();
        }
        Wire::of(
            self.node(CmuxGate::Constant(Some(poly.clone())), Vec::new()),
            Noise::default(),
            0,
            false,
        )
    }

    /// The bit in front of zeros. All its noise is then in that one coefficient.
    pub(super) fn isolate(&self, bit: &Wire) -> Wire {
        let Some(source) = &bit.source else {
            return self.constant(&BitPoly::ones(bit.flip.then_some(0)));
        };
        let gate = CmuxGate::Isolate { coefficient: bit.shift, flip: bit.flip };
        let node = self.node(gate, vec![source.node.clone()]);
        // One CMux stands for the noise of far more traces than a sum ever holds.
        let noise = Noise::cmux(node.id(), source.noise, Noise::default());
        Wire::of(node, noise, 0, false)
    }

    /// `a + b`, whose noise is `noise` of theirs.
    pub(super) fn sum(&self, a: &Wire, b: &Wire, noise: fn(Noise, Noise) -> Noise) -> Wire {
        let (Some(first), Some(second)) = (&a.source, &b.source) else {
            return if a.source.is_some() { a.flipped(b.flip) } else { b.flipped(a.flip) };
        };
        let node = self.node(
            CmuxGate::Xor { shift: a.lead(b) },
            vec![first.node.clone(), second.node.clone()],
        );
        Wire::of(node, noise(first.noise, second.noise), a.shift, a.flip ^ b.flip)
    }

    /// One CMux, whose noise is that of the noisier side plus one. The rotation
    /// and inversion that both sides share stay outside the gate, so
    /// that one gate serves every coefficient of a view.
    pub(super) fn cmux(&self, selector: &Node<CmuxGate>, one: &Wire, zero: &Wire) -> Wire {
        if one.name() == zero.name() {
            return zero.clone();
        }
        let (shift, lead) = match (&zero.source, &one.source) {
            (Some(_), Some(_)) => (zero.shift, zero.lead(one)),
            _ => (zero.shift + one.shift, 0),
        };
        let node = |wire: &Wire| match &wire.source {
            Some(source) => source.node.clone(),
            None => self.node(CmuxGate::Constant(None), Vec::new()),
        };
        let gate = CmuxGate::Cmux { shift: lead, flip: zero.flip ^ one.flip };
        let noise = Noise::cmux(selector.id(), one.noise(), zero.noise());
        Wire::of(
            self.node(gate, vec![selector.clone(), node(zero), node(one)]),
            noise,
            shift,
            zero.flip,
        )
    }
}
