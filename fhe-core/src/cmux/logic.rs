//! Logic on wires, and the one place that decides when to bootstrap.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;

use super::bit_poly::{BitPoly, Sheets};
use super::bootstrap::ROLL_BITS;
use super::gate::CmuxGate;
use super::noise::Noise;
use super::program::Program;
use super::ring::N;
use super::wire::{Replay, StoredWire, Wire};
use crate::backend::in_pairs;
use crate::circuit::{Logic, Tap};
use crate::graph::{Graph, Node};
use crate::public::Cache;
use crate::{BackendName, RollName, Table};

/// XOR is free, a choice is a CMux, and only what chooses or has grown noisy is bootstrapped.
pub struct CmuxLogic {
    pub(super) graph: Graph<CmuxGate>,
    /// An unknown bit in every coefficient, and how many of them have veiled something.
    veil: RefCell<(Wire, i32)>,
    /// How many places and moves have been numbered. No number reaches a ciphertext.
    places: Cell<u64>,
    tables: Cache<Sheets>,
}

impl CmuxLogic {
    /// A bit with the noise of more CMuxes than this is read anew from its selector, if it has one.
    const STALE: u32 = 48;
    /// How many low bits of a table's index rotate a sheet, each entry taking 32 coefficients.
    const SHEET_BITS: u32 = (N / 32).ilog2();

    pub(super) fn new(graph: Graph<CmuxGate>) -> Self {
        Self { graph, veil: RefCell::default(), places: Cell::default(), tables: Cache::new() }
    }

    /// A number for a new place or move.
    pub(super) fn place_number(&self) -> u64 {
        self.places.replace(self.places.get() + 1)
    }

    /// The bit's branching program, after charging `uses` replays to it. `None` if it has none,
    /// or if a bootstrap has become cheaper than going on.
    fn program(&self, bit: &Wire, uses: u32) -> Option<Program> {
        let Some(source) = &bit.source else { return Some(Program::constant(bit.flip)) };
        let mut replays = source.replays();
        let replay = replays.iter_mut().find(|replay| replay.shift == bit.shift)?;
        replay.spent = replay.spent.saturating_add(uses * replay.program.size);
        replay.size().map(|_| replay.program.clone().flipped(bit.flip))
    }

    /// The CMuxes that it takes for the bit to choose, unless that takes a bootstrap too.
    pub(super) fn replay_size(&self, bit: &Wire) -> Option<u32> {
        let Some(source) = &bit.source else { return Some(0) };
        source.replays().iter().find(|replay| replay.shift == bit.shift)?.size()
    }

    pub(super) fn is_ready(&self, bit: &Wire) -> bool {
        self.replay_size(bit).is_some()
    }

    fn price(&self, bit: &Wire) -> u32 {
        self.replay_size(bit).unwrap_or(u32::MAX)
    }

    /// Notes that `program` gives `bit`, unless a smaller one is known to.
    fn remember(&self, bit: Wire, program: Option<Program>) -> Wire {
        if let (Some(source), Some(program)) = (&bit.source, program) {
            let mut replays = source.replays();
            replays
                .retain(|replay| replay.shift != bit.shift || replay.program.size <= program.size);
            if replays.iter().all(|replay| replay.shift != bit.shift) {
                replays.push(Replay {
                    shift: bit.shift,
                    program: program.flipped(bit.flip),
                    spent: 0,
                });
            }
        }
        bit
    }

    /// The bit as a single selector or a constant. This is where bootstraps come from.
    pub(super) fn selector(&self, bit: &Wire) -> Program {
        match (self.program(bit, 0), &bit.source) {
            (Some(program), _) if program.size <= 1 => program,
            (_, None) => Program::constant(bit.flip),
            (_, Some(source)) => {
                assert!(source.noise.is_safe(), "every wire is kept within the noise model");
                let rotated = self.graph.node(
                    CmuxGate::BlindRotate { coefficient: bit.shift },
                    vec![source.node.clone()],
                );
                let selector =
                    Program::selector(self.graph.node(CmuxGate::ToGgsw { bit: 0 }, vec![rotated]))
                        .flipped(bit.flip);
                self.remember(bit.clone(), Some(selector.clone()));
                selector
            }
        }
    }

    /// What the bit makes one more choice with: its program while that is cheaper, else a selector.
    pub(super) fn condition(&self, bit: &Wire) -> Program {
        self.program(bit, 1).unwrap_or_else(|| self.selector(bit))
    }

    fn bit_from(&self, selector: Program) -> Wire {
        self.remember(
            selector.choose(&self.graph, &Wire::constant(true), &Wire::constant(false)),
            Some(selector),
        )
    }

    fn bit_from_node(&self, selector: Node<CmuxGate>) -> Wire {
        self.bit_from(Program::selector(selector))
    }

    /// The same bit with the noise of one CMux. It takes a bootstrap unless it has a selector.
    fn refreshed(&self, bit: &Wire) -> Wire {
        self.bit_from(self.selector(bit))
    }

    /// The bit with the noise of at most 160 CMuxes, 16 of them by one selector: a quarter of the
    /// limits. A noisier one is refreshed.
    pub(super) fn with_low_noise(&self, bit: &Wire) -> Wire {
        if bit.noise().is_slight() { bit.clone() } else { self.refreshed(bit) }
    }

    /// `combine` of two bits, with the noise of at most 640 CMuxes, 64 of them by one selector.
    /// The bits are refreshed, the noisier first, until that holds.
    fn within_budget(&self, bits: [&Wire; 2], combine: impl Fn(&Wire, &Wire) -> Wire) -> Wire {
        let mut bits = bits.map(|bit| {
            if bit.noise().total() > Self::STALE && self.price(bit) == 1 {
                self.refreshed(bit)
            } else {
                bit.clone()
            }
        });
        let noisier = usize::from(bits[1].noise().total() > bits[0].noise().total());
        for next in [noisier, 1 - noisier] {
            let result = combine(&bits[0], &bits[1]);
            if result.noise().is_safe() {
                return result;
            }
            bits[next] = self.refreshed(&bits[next]);
        }
        combine(&bits[0], &bits[1])
    }

    fn add_bits(&self, a: &Wire, b: &Wire, noise: fn(Noise, Noise) -> Noise) -> Wire {
        // The second program is replayed twice, so it is the smaller.
        let (large, small) = if self.price(a) < self.price(b) { (b, a) } else { (a, b) };
        let programs = self.program(large, 0).zip(self.program(small, 0));
        let program = programs
            .and_then(|(large, small)| Program::mux(large, small.clone().flipped(true), small));
        self.remember(self.within_budget([a, b], |a, b| self.graph.sum(a, b, noise)), program)
    }

    /// `poly` with coefficient `sum of stride * bit` brought to the front.
    pub(super) fn rotate_by<'a>(
        &self,
        poly: &Wire,
        bits: impl IntoIterator<Item = (&'a Wire, i32)>,
    ) -> Wire {
        bits.into_iter().fold(poly.clone(), |poly, (bit, stride)| {
            self.selector(bit).choose(&self.graph, &poly.shifted(stride), &poly)
        })
    }

    /// The sheet that `high` chooses.
    pub(super) fn sheet(&self, sheets: &Sheets, high: &[Wire]) -> Wire {
        let leaf = |number: u32| self.graph.constant(&sheets.polys[number as usize]);
        sheets.diagram.fold(leaf, |bit, one, zero| {
            self.selector(&high[bit as usize]).choose(&self.graph, one, zero)
        })
    }
}

impl Logic for CmuxLogic {
    type Gate = CmuxGate;
    type Wire = Wire;
    type StoredWire = StoredWire;
    const NAME: BackendName = BackendName::Cmux;

    fn graph(&self) -> &Graph<CmuxGate> {
        &self.graph
    }

    fn constant(&self, value: bool) -> Wire {
        Wire::constant(value)
    }

    fn known(&self, wire: &Wire) -> Option<bool> {
        wire.source.is_none().then_some(wire.flip)
    }

    fn peek(&self, wire: &Wire) -> bool {
        let poly = wire.source.as_ref().map(|source| source.node.value().get::<BitPoly>());
        poly.is_some_and(|poly| poly.get(wire.shift.into())) ^ wire.flip
    }

    fn order(&self, a: &Wire, b: &Wire) -> Ordering {
        a.name().cmp(&b.name())
    }

    /// The condition is the bit that is cheaper to choose with. If either would take a bootstrap,
    /// it is one that was passed over before, so a bit that meets many others is bootstrapped at
    /// its second meeting at the latest. Failing that it is the less noisy, which tends to be
    /// computed earlier and so makes the shorter chain of bootstraps.
    fn symmetric_and(&self, a: &Wire, b: &Wire) -> Wire {
        let mut bits = [a, b];
        bits.sort_by_key(|bit| {
            (self.price(bit), !bit.was_passed_over(), bit.noise().total(), bit.name())
        });
        if !self.is_ready(bits[0]) {
            bits[1].pass_over();
        }
        self.and(bits[0], bits[1])
    }

    fn same(&self, a: &Wire, b: &Wire) -> bool {
        a.name() == b.name()
    }

    fn not(&self, a: &Wire) -> Wire {
        a.flipped(true)
    }

    fn secret_xor(&self, a: &Wire, b: &Wire) -> Wire {
        self.add_bits(a, b, Noise::plus_related)
    }

    fn secret_and(&self, a: &Wire, b: &Wire) -> Wire {
        let (condition, data) = if self.price(b) < self.price(a) { (b, a) } else { (a, b) };
        self.secret_mux(condition, data, &Wire::constant(false))
    }

    fn secret_mux(&self, condition: &Wire, then: &Wire, otherwise: &Wire) -> Wire {
        let condition = self.condition(condition);
        let chosen = self
            .within_budget([then, otherwise], |one, zero| condition.choose(&self.graph, one, zero));
        let sides = self.program(then, 0).zip(self.program(otherwise, 0));
        self.remember(chosen, sides.and_then(|(one, zero)| Program::mux(condition, one, zero)))
    }

    /// Only the XOR of two of the bits has to choose, so a carry ripples through as data.
    fn secret_add(&self, mut bits: [&Wire; 3]) -> (Wire, Wire) {
        bits.sort_by_key(|bit| self.price(bit));
        let differ = self.xor(bits[0], bits[1]);
        let carry = self.mux(&differ, bits[2], bits[0]);
        (self.xor(&differ, bits[2]), carry)
    }

    /// A chain of CMuxes. If one bit alone would need a bootstrap, it is the data at the end of
    /// the chain. If several do, all are bootstrapped, so that the result has a program.
    fn secret_all(&self, mut bits: Vec<Wire>) -> Wire {
        let unready: Vec<usize> =
            (0..bits.len()).filter(|&index| !self.is_ready(&bits[index])).collect();
        let data = if let [only] = unready[..] { bits.remove(only) } else { Wire::constant(true) };
        bits.iter().rfold(data, |rest, bit| self.secret_mux(bit, &rest, &Wire::constant(false)))
    }

    /// Bits that exclude each other come from different coefficients or different gates, so their
    /// noise is independent and their counts add.
    fn one_of(&self, bits: impl IntoIterator<Item = Wire>) -> Wire {
        in_pairs(bits, |a, b| self.add_bits(a, b, Noise::plus)).unwrap_or_default()
    }

    fn look_up(&self, table: &Table, index: &[Wire]) -> Vec<Wire> {
        let (low, high) = index.split_at(index.len().min(Self::SHEET_BITS as usize));
        let sheets = self.tables.get(&table.identity, || {
            let sheet = |entries: &[(u32, u32)]| {
                let ones = |&(index, value): &(u32, u32)| {
                    (0..32)
                        .filter(move |bit| value >> bit & 1 == 1)
                        .map(move |bit| (index % (1 << Self::SHEET_BITS) * 32 + bit) as i32)
                };
                (entries[0].0 >> Self::SHEET_BITS, BitPoly::ones(entries.iter().flat_map(ones)))
            };
            let runs = table.entries().chunk_by(|a, b| (a.0 ^ b.0) >> Self::SHEET_BITS == 0);
            Sheets::new(high.len() as u32, runs.map(sheet), true)
        });
        let entry =
            self.rotate_by(&self.sheet(&sheets, high), low.iter().zip((0..).map(|bit| 32 << bit)));
        (0..table.value_width() as i32).map(|bit| entry.shifted(bit)).collect()
    }

    /// Public bits become the coefficients of one polynomial, which one CMux moves as a whole.
    fn bundle(&self, bits: Vec<Wire>) -> Vec<Wire> {
        if bits.iter().any(|bit| self.known(bit).is_none()) {
            return bits;
        }
        let ones = bits.iter().zip(0..).filter_map(|(bit, index)| bit.flip.then_some(index));
        let poly = self.graph.constant(&BitPoly::ones(ones));
        (0..bits.len() as i32).map(|index| poly.shifted(index)).collect()
    }

    fn store(wire: &Wire, index_of: impl FnMut(&Node<CmuxGate>) -> usize) -> StoredWire {
        wire.store(index_of)
    }

    fn restore(&self, wires: &[StoredWire], nodes: &[Node<CmuxGate>]) -> Option<Vec<Wire>> {
        self.veil.take();
        Wire::restore(wires, nodes)
    }

    fn roll(&self, name: &RollName, count: usize) -> Vec<Wire> {
        let rolls = self.graph.rolls(name, CmuxGate::Roll);
        let bits = rolls
            .flat_map(|roll| (0..ROLL_BITS as u8).map(move |bit| (roll.clone(), bit)))
            .take(count);
        bits.map(|(roll, bit)| {
            self.bit_from_node(self.graph.node(CmuxGate::ToGgsw { bit }, vec![roll]))
        })
        .collect()
    }

    fn unmask(&self, pad: &Wire, flip: bool) -> Wire {
        let selector = self.selector(pad);
        let Some((node, inverted)) = selector.as_selector() else { return pad.flipped(flip) };
        self.bit_from_node(self.graph.node(
            CmuxGate::Unmask { serial: self.graph.serial(), flip: flip ^ inverted },
            vec![node.clone()],
        ))
    }

    /// The sum of two coefficients that hold the same unknown bit.
    fn veiled_zero(&self) -> Wire {
        let (unknown, used) = &mut *self.veil.borrow_mut();
        if *used % (N as i32 / 2) == 0 {
            *unknown = self.roll(&self.graph.fresh_name(), 1).remove(0);
        }
        *used += 1;
        self.graph.sum(&unknown.shifted(2 * *used), &unknown.shifted(2 * *used + 1), Noise::plus)
    }

    fn tap(&self, wire: &Wire) -> Tap<CmuxGate> {
        let source = wire.source.as_ref().expect("only secret bits are tapped");
        assert!(source.noise.is_safe(), "every wire is kept within the noise model");
        Tap { node: source.node.clone(), bit: wire.shift.into(), inverted: wire.flip }
    }

    fn prepare(&self, wire: &Wire) {
        if !self.is_ready(wire) {
            self.selector(wire);
        }
    }
}
