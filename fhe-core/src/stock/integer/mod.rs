//! The back end on tfhe's shortints: sums are free, and any function of a sum below 16 is one
//! programmable bootstrap.

mod gate;

use std::cell::RefCell;
use std::convert::Infallible;
use std::sync::Arc;

pub use gate::IntegerKey;
use gate::{Encrypted, IntegerGate};
use rustc_hash::FxHashMap;

use super::Pairwise;
use super::packing::{MAX_NOISE, Packing, SLOTS};
use crate::circuit::handle::serde_as_handle;
use crate::circuit::{Board, Circuit, Digit, Logic, Representation, Tap, combinations};
use crate::graph::{Graph, Mode, Node};
use crate::{BackendName, RollName};

/// A small number: a weighted sum of bootstraps' results, in the order of their ids.
#[derive(Clone, Default)]
pub struct Wire {
    terms: Vec<(Node<IntegerGate>, i32)>,
    bias: i32,
}

serde_as_handle!(Wire);

impl Wire {
    fn sum<'a>(bias: i32, parts: impl IntoIterator<Item = (&'a Self, i32)>) -> Self {
        let mut sum = Self { terms: Vec::new(), bias };
        for (part, factor) in parts {
            sum.bias += factor * part.bias;
            for (node, weight) in &part.terms {
                match sum.terms.binary_search_by_key(&node.id(), |(node, _)| node.id()) {
                    Ok(index) => sum.terms[index].1 += factor * weight,
                    Err(index) => sum.terms.insert(index, (node.clone(), factor * weight)),
                }
            }
        }
        sum.terms.retain(|&(_, weight)| weight != 0);
        sum
    }

    /// The variance, in bootstraps' results.
    fn noise(&self) -> i32 {
        self.terms.iter().map(|(_, weight)| weight * weight).sum()
    }
}

/// The radices of a function's inputs, and its values in the order of [`combinations`].
type Function = (Vec<u8>, Vec<u8>);

pub struct IntegerLogic {
    graph: Graph<IntegerGate>,
    packings: RefCell<FxHashMap<Function, Option<Packing>>>,
}

impl IntegerLogic {
    fn node(&self, wire: &Wire, lut: Option<[u8; SLOTS]>) -> Node<IntegerGate> {
        let (inputs, weights) = wire.terms.iter().cloned().unzip();
        self.graph.node(IntegerGate::Sum { weights, bias: wire.bias, lut }, inputs)
    }

    fn bootstrap(&self, wire: &Wire, lut: [u8; SLOTS]) -> Wire {
        assert!(wire.noise() <= MAX_NOISE, "every sum is kept within the parameters' noise");
        if wire.terms.is_empty() {
            return Wire { bias: lut[wire.bias as usize % SLOTS].into(), ..Wire::default() };
        }
        Wire { terms: vec![(self.node(wire, Some(lut)), 1)], bias: 0 }
    }

    /// A weighted sum whose noise is safe: the parts that add most are bootstrapped first. The
    /// squares of the weights must fit by themselves.
    fn safe_sum(&self, bias: i32, mut parts: Vec<(Wire, i32)>) -> Wire {
        parts.sort_by_key(|(wire, weight)| -(wire.noise() - 1) * weight * weight);
        for index in 0.. {
            let sum = Wire::sum(bias, parts.iter().map(|(wire, weight)| (wire, *weight)));
            if sum.noise() <= MAX_NOISE {
                return sum;
            }
            // The last slot is out of every digit's range; marking it keeps equal parts apart.
            let mut identity = std::array::from_fn(|slot| slot as u8);
            identity[SLOTS - 1] = index as u8;
            parts[index].0 = self.bootstrap(&parts[index].0, identity);
        }
        unreachable!("the loop ends by returning")
    }

    /// The function of secret digits that has these values.
    fn apply(&self, digits: &[&Digit<Wire>], values: Vec<u8>) -> Wire {
        let radices: Vec<u8> = digits.iter().map(|digit| digit.radix).collect();
        let mut stride = 1;
        for (index, radix) in radices.iter().map(|&radix| usize::from(radix)).enumerate() {
            if values.chunks(stride * radix).all(|run| run[stride..] == run[..run.len() - stride]) {
                let others = [&digits[..index], &digits[index + 1..]].concat();
                return self.apply(
                    &others,
                    values.chunks(stride).step_by(radix).flatten().copied().collect(),
                );
            }
            stride *= radix;
        }
        let Some((last, others)) = digits.split_last() else {
            return Wire { bias: values[0].into(), ..Wire::default() };
        };
        let slope = i32::from(values[1]) - i32::from(values[0]);
        if others.is_empty()
            && slope.abs() == 1
            && values.windows(2).all(|pair| i32::from(pair[1]) - i32::from(pair[0]) == slope)
        {
            return Wire::sum(values[0].into(), [(last.wire(), slope)]);
        }

        let find = |(radices, values): &Function| Packing::find(radices, values);
        let packing = self
            .packings
            .borrow_mut()
            .entry((radices, values.clone()))
            .or_insert_with_key(find)
            .clone();
        if let Some(Packing { weights, bias, lut }) = packing {
            return self.bootstrap(
                &self.safe_sum(
                    bias,
                    digits.iter().map(|digit| digit.wire().clone()).zip(weights).collect(),
                ),
                lut,
            );
        }
        // Too wide for one bootstrap: sum the cases of the last digit, of which one applies.
        let cases: Vec<&[u8]> = values.chunks(values.len() / usize::from(last.radix)).collect();
        let distinct =
            cases.iter().enumerate().filter(|&(index, case)| !cases[..index].contains(case));
        let term = |(_, case): (usize, &&[u8])| {
            let applies =
                Digit::bit(&self.test(&[last], |value| cases[usize::from(value[0])] == *case));
            let radix = 2.max(1 + case.iter().max().unwrap_or(&0));
            let value = Digit { wires: vec![self.apply(others, case.to_vec())], radix };
            (self.lookup(&[&applies, &value], radix, |both| both[0] * both[1]).wire().clone(), 1)
        };
        self.safe_sum(0, distinct.map(term).collect())
    }

    fn gate<const K: usize>(&self, bits: [&Wire; K], f: impl Fn(&[u8]) -> bool) -> Wire {
        self.test(&bits.map(Digit::bit).each_ref(), f)
    }

    /// Reduces bits in groups of `size` until one is left.
    fn in_groups(
        &self,
        mut bits: Vec<Wire>,
        size: usize,
        reduce: impl Fn(Wire, usize) -> Wire,
    ) -> Wire {
        while bits.len() > 1 {
            let group = |group: &[Wire]| {
                reduce(
                    self.safe_sum(0, group.iter().map(|bit| (bit.clone(), 1)).collect()),
                    group.len(),
                )
            };
            bits = bits.chunks(size).map(group).collect();
        }
        bits.pop().unwrap_or_default()
    }
}

impl Representation for IntegerLogic {
    type Space = Pairwise;
    type Origin = Infallible;
}

impl Logic for IntegerLogic {
    type Gate = IntegerGate;
    type Wire = Wire;
    type StoredWire = (Vec<(usize, i32)>, i32);
    const NAME: BackendName = BackendName::Integer;
    const DIGIT_BITS: u32 = 3;

    fn graph(&self) -> &Graph<IntegerGate> {
        &self.graph
    }

    fn constant(&self, value: bool) -> Wire {
        Wire { bias: value.into(), ..Wire::default() }
    }

    fn known(&self, wire: &Wire) -> Option<bool> {
        wire.terms.is_empty().then_some(wire.bias != 0)
    }

    fn peek(&self, wire: &Wire) -> bool {
        let terms = wire.terms.iter().map(|(node, weight)| node.value().get::<i32>() * weight);
        wire.bias + terms.sum::<i32>() != 0
    }

    fn same(&self, a: &Wire, b: &Wire) -> bool {
        self.known(&Wire::sum(0, [(a, 1), (b, -1)])) == Some(false)
    }

    fn not(&self, a: &Wire) -> Wire {
        Wire::sum(1, [(a, -1)])
    }

    fn secret_xor(&self, a: &Wire, b: &Wire) -> Wire {
        self.gate([a, b], |bits| bits[0] != bits[1])
    }

    fn secret_and(&self, a: &Wire, b: &Wire) -> Wire {
        self.gate([a, b], |bits| bits == [1, 1])
    }

    fn secret_mux(&self, condition: &Wire, then: &Wire, otherwise: &Wire) -> Wire {
        self.gate([condition, then, otherwise], |bits| bits[2 - usize::from(bits[0])] == 1)
    }

    fn secret_add(&self, bits: [&Wire; 3]) -> (Wire, Wire) {
        let (sum, carry) = self.add_digits(&Digit::bit(bits[0]), &Digit::bit(bits[1]), bits[2], 2);
        (sum.wire().clone(), carry)
    }

    fn secret_all(&self, bits: Vec<Wire>) -> Wire {
        self.in_groups(bits, SLOTS - 1, |sum, count| {
            self.test(&[&Digit { wires: vec![sum], radix: count as u8 + 1 }], |sum| {
                usize::from(sum[0]) == count
            })
        })
    }

    fn one_of(&self, bits: impl IntoIterator<Item = Wire>) -> Wire {
        let bits = bits.into_iter().filter(|bit| self.known(bit) != Some(false));
        self.in_groups(bits.collect(), SLOTS, |sum, _| sum)
    }

    fn lookup(&self, digits: &[&Digit<Wire>], radix: u8, f: impl Fn(&[u8]) -> u8) -> Digit<Wire> {
        let is_public = |digit: &Digit<Wire>| digit.wire().terms.is_empty();
        let radices = digits.iter().map(|digit| if is_public(digit) { 1 } else { digit.radix });
        let value = |mut values: Vec<u8>| {
            values
                .iter_mut()
                .zip(digits)
                .filter(|(_, digit)| is_public(digit))
                .for_each(|(value, digit)| *value = digit.wire().bias as u8);
            f(&values)
        };
        let secret: Vec<_> = digits.iter().copied().filter(|digit| !is_public(digit)).collect();
        Digit {
            wires: vec![self.apply(&secret, combinations(radices.collect()).map(value).collect())],
            radix,
        }
    }

    fn add_digits(
        &self,
        a: &Digit<Wire>,
        b: &Digit<Wire>,
        carry: &Wire,
        radix: u8,
    ) -> (Digit<Wire>, Wire) {
        let (inputs, total) =
            ([a, b, &Digit::bit(carry)], |values: &[u8]| values.iter().sum::<u8>());
        (
            self.lookup(&inputs, radix, |values| total(values) % radix),
            self.test(&inputs, |values| total(values) >= radix),
        )
    }

    fn roll(&self, name: &RollName, count: usize) -> Vec<Wire> {
        let rolls = self.graph.rolls(name, IntegerGate::Roll).take(count);
        rolls.map(|roll| Wire { terms: vec![(roll, 1)], bias: 0 }).collect()
    }

    fn store(
        wire: &Wire,
        mut index_of: impl FnMut(&Node<IntegerGate>) -> usize,
    ) -> Self::StoredWire {
        (wire.terms.iter().map(|(node, weight)| (index_of(node), *weight)).collect(), wire.bias)
    }

    fn restore(
        &self,
        wires: &[Self::StoredWire],
        nodes: &[Node<IntegerGate>],
    ) -> Option<Vec<Wire>> {
        let term = |&(index, weight): &(usize, i32)| Some((nodes.get(index)?.clone(), weight));
        let wire = |(terms, bias): &Self::StoredWire| {
            Some(Wire { terms: terms.iter().map(term).collect::<Option<_>>()?, bias: *bias })
        };
        wires.iter().map(wire).collect()
    }

    /// A table that is 0 only where a bit can be, so that the result is no trivial ciphertext.
    fn veiled_zero(&self) -> Wire {
        self.bootstrap(
            &self.roll(&self.graph.fresh_name(), 1)[0],
            std::array::from_fn(|slot| (slot > 1).into()),
        )
    }

    fn tap(&self, wire: &Wire) -> Tap<IntegerGate> {
        Tap { node: self.node(wire, None), bit: 0, inverted: false }
    }
}

/// The back end on tfhe's shortints, with digits of three bits for coordinates.
pub type Integer = Circuit<IntegerLogic>;

impl Integer {
    /// The back end under `key`.
    pub fn new(key: Arc<IntegerKey>, board: Board) -> Self {
        let graph = Graph::new(Mode::Keyed(Box::new(Encrypted { key })), None);
        Self::over(IntegerLogic { graph, packings: RefCell::default() }, board)
    }

    /// The same circuits on plain numbers, for counting and testing. Nothing is encrypted.
    pub fn rehearsal(board: Board) -> Self {
        Self::over(
            IntegerLogic { graph: Graph::new(Mode::Rehearsal, None), packings: RefCell::default() },
            board,
        )
    }
}
