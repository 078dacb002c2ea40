//! What an encrypted back end must supply: gates on bits, and tables on small digits.

use std::cmp::Ordering;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::backend::in_pairs;
use crate::graph::{Gate, Graph, Node};
use crate::public::Diagram;
use crate::{BackendName, RollName, Table};

/// A number below `radix`: its bits on most back ends, a single wire on `integer`.
#[derive(Clone)]
pub struct Digit<W> {
    pub wires: Vec<W>,
    pub radix: u8,
}

impl<W: Clone> Digit<W> {
    pub fn bit(wire: &W) -> Self {
        Self { wires: vec![wire.clone()], radix: 2 }
    }

    /// The wire of a digit of radix 2.
    pub fn wire(&self) -> &W {
        &self.wires[0]
    }
}

/// Where a secret bit can be read: bit `bit` of a node's value, perhaps inverted.
pub struct Tap<G> {
    pub node: Node<G>,
    pub bit: u32,
    pub inverted: bool,
}

/// The gates of one back end. The provided methods fold constants and derive the rest; a back
/// end replaces those for which it knows better.
pub trait Logic: Sized + Send + 'static {
    type Gate: Gate;
    type Wire: Clone + Send + Sync + Serialize + DeserializeOwned;
    /// A wire in a checkpoint, with an index in place of each node.
    type StoredWire: Serialize + DeserializeOwned;
    const NAME: BackendName;
    /// How many bits of a coordinate one digit holds.
    const DIGIT_BITS: u32 = 1;

    fn graph(&self) -> &Graph<Self::Gate>;
    fn constant(&self, value: bool) -> Self::Wire;
    /// The value of a public bit.
    fn known(&self, wire: &Self::Wire) -> Option<bool>;
    /// The value of any bit, in a rehearsal.
    fn peek(&self, wire: &Self::Wire) -> bool;
    /// Whether two wires are seen to be equal without computing them.
    fn same(&self, a: &Self::Wire, b: &Self::Wire) -> bool;
    fn not(&self, a: &Self::Wire) -> Self::Wire;
    fn secret_xor(&self, a: &Self::Wire, b: &Self::Wire) -> Self::Wire;
    fn secret_and(&self, a: &Self::Wire, b: &Self::Wire) -> Self::Wire;
    fn secret_mux(
        &self,
        condition: &Self::Wire,
        then: &Self::Wire,
        otherwise: &Self::Wire,
    ) -> Self::Wire;
    /// The sum bit and the carry of three secret bits.
    fn secret_add(&self, bits: [&Self::Wire; 3]) -> (Self::Wire, Self::Wire);
    fn roll(&self, name: &RollName, count: usize) -> Vec<Self::Wire>;
    /// An encryption of 0 that constant folding cannot see through.
    fn veiled_zero(&self) -> Self::Wire;
    /// Where to open a secret bit.
    fn tap(&self, wire: &Self::Wire) -> Tap<Self::Gate>;
    fn store(
        wire: &Self::Wire,
        index_of: impl FnMut(&Node<Self::Gate>) -> usize,
    ) -> Self::StoredWire;
    /// The stored wires, unless one is damaged. Nothing from before may shape later circuits.
    fn restore(
        &self,
        wires: &[Self::StoredWire],
        nodes: &[Node<Self::Gate>],
    ) -> Option<Vec<Self::Wire>>;

    fn xor(&self, a: &Self::Wire, b: &Self::Wire) -> Self::Wire {
        match (self.known(a), self.known(b)) {
            (Some(flip), _) => self.flip(b, flip),
            (_, Some(flip)) => self.flip(a, flip),
            _ if self.same(a, b) => self.constant(false),
            _ if self.same(a, &self.not(b)) => self.constant(true),
            _ => self.secret_xor(a, b),
        }
    }

    fn flip(&self, wire: &Self::Wire, flip: bool) -> Self::Wire {
        if flip { self.not(wire) } else { wire.clone() }
    }

    fn unmask(&self, pad: &Self::Wire, sent: bool) -> Self::Wire {
        self.flip(pad, sent)
    }

    /// An order of wires that depends on nothing but what they compute. The operands of symmetric
    /// operations are sorted by it, on back ends whose gates are not symmetric themselves.
    fn order(&self, _a: &Self::Wire, _b: &Self::Wire) -> Ordering {
        Ordering::Equal
    }

    /// [`and`](Self::and), for a caller that does not know which bit makes the better condition.
    fn symmetric_and(&self, a: &Self::Wire, b: &Self::Wire) -> Self::Wire {
        self.and(a, b)
    }

    /// `a` AND `b`. Where one must be the condition and both are as dear, it is `a`.
    fn and(&self, a: &Self::Wire, b: &Self::Wire) -> Self::Wire {
        match (self.known(a), self.known(b)) {
            (Some(false), _) | (_, Some(true)) => a.clone(),
            (_, Some(false)) | (Some(true), _) => b.clone(),
            _ if self.same(a, b) => a.clone(),
            _ if self.same(a, &self.not(b)) => self.constant(false),
            _ => self.secret_and(a, b),
        }
    }

    fn mux(&self, condition: &Self::Wire, then: &Self::Wire, otherwise: &Self::Wire) -> Self::Wire {
        // `fixed` when `gate` is clear, else `wire`.
        let gated = |gate: &Self::Wire, wire, fixed| {
            self.flip(&self.and(gate, &self.flip(wire, fixed)), fixed)
        };
        match (self.known(condition), self.known(then), self.known(otherwise)) {
            (Some(set), ..) => if set { then } else { otherwise }.clone(),
            (_, _, Some(fixed)) => gated(condition, then, fixed),
            (_, Some(fixed), _) => gated(&self.not(condition), otherwise, fixed),
            _ if self.same(then, otherwise) => then.clone(),
            _ if self.same(then, &self.not(otherwise)) => self.xor(condition, otherwise),
            _ => self.secret_mux(condition, then, otherwise),
        }
    }

    /// The sum bit and the carry of three bits.
    fn add(&self, mut bits: [&Self::Wire; 3]) -> (Self::Wire, Self::Wire) {
        bits.sort_by_key(|bit| self.known(bit).is_some());
        let [a, b, c] = bits;
        let Some(third) = self.known(c) else { return self.secret_add(bits) };
        let carry = self.flip(&self.and(&self.flip(a, third), &self.flip(b, third)), third);
        (self.flip(&self.xor(a, b), third), carry)
    }

    fn all(&self, bits: impl IntoIterator<Item = Self::Wire>) -> Self::Wire {
        let (public, secret): (Vec<_>, Vec<_>) =
            bits.into_iter().partition(|bit| self.known(bit).is_some());
        if secret.len() < 2 || public.iter().any(|bit| self.known(bit) == Some(false)) {
            return public
                .iter()
                .chain(&secret)
                .fold(self.constant(true), |all, bit| self.and(&all, bit));
        }
        self.secret_all(secret)
    }

    /// Whether all of two or more secret bits are set.
    fn secret_all(&self, bits: Vec<Self::Wire>) -> Self::Wire {
        in_pairs(bits, |a, b| self.and(a, b)).unwrap_or_else(|| self.constant(true))
    }

    /// Whether one of `bits` is set, given that no two are.
    fn one_of(&self, bits: impl IntoIterator<Item = Self::Wire>) -> Self::Wire {
        in_pairs(bits, |a, b| self.xor(a, b)).unwrap_or_else(|| self.constant(false))
    }

    /// Any function of a few digits, with values below `radix`.
    fn lookup(
        &self,
        digits: &[&Digit<Self::Wire>],
        radix: u8,
        f: impl Fn(&[u8]) -> u8,
    ) -> Digit<Self::Wire> {
        let wires: Vec<_> = digits.iter().flat_map(|digit| digit.wires.iter().cloned()).collect();
        let entries: Vec<_> = combinations(digits.iter().map(|digit| digit.radix).collect())
            .map(|values| {
                let index = digits
                    .iter()
                    .zip(&values)
                    .rfold(0, |high, (digit, &value)| high << digit.wires.len() | u32::from(value));
                (index, u32::from(f(&values)))
            })
            .collect();
        let diagram = Diagram::new(wires.len() as u32, &entries, None);
        Digit { wires: self.decide(&diagram, &wires, crate::width_of(u32::from(radix) - 1)), radix }
    }

    /// [`lookup`](Self::lookup), for a yes or no.
    fn test(&self, digits: &[&Digit<Self::Wire>], f: impl Fn(&[u8]) -> bool) -> Self::Wire {
        self.lookup(digits, 2, |values| f(values).into()).wire().clone()
    }

    /// The sum modulo `radix`, and the carry.
    fn add_digits(
        &self,
        a: &Digit<Self::Wire>,
        b: &Digit<Self::Wire>,
        carry: &Self::Wire,
        _radix: u8,
    ) -> (Digit<Self::Wire>, Self::Wire) {
        let (sum, carry) = self.add([a.wire(), b.wire(), carry]);
        (Digit::bit(&sum), carry)
    }

    /// The low `width` bits of a diagram's value at `index`.
    fn decide(&self, diagram: &Diagram, index: &[Self::Wire], width: u32) -> Vec<Self::Wire> {
        let bit = |position: u32| {
            let leaf = |value: u32| self.constant(value >> position & 1 == 1);
            diagram.fold(leaf, |bit, one, zero| self.mux(&index[bit as usize], one, zero))
        };
        (0..width).map(bit).collect()
    }

    /// The entry of a table at an index of exactly the table's width.
    fn look_up(&self, table: &Table, index: &[Self::Wire]) -> Vec<Self::Wire> {
        self.decide(table.diagram(), index, table.value_width())
    }

    /// The same bits, in a form in which one gate may choose all of them.
    fn bundle(&self, bits: Vec<Self::Wire>) -> Vec<Self::Wire> {
        bits
    }

    /// A hint that `wire` is about to decide many things.
    fn prepare(&self, _wire: &Self::Wire) {}

    /// Queues all the work that `wire` needs.
    fn queue(&self, wire: &Self::Wire) {
        if self.known(wire).is_none() {
            self.graph().queue(&self.tap(wire).node);
        }
    }
}

/// Every way to give each digit a value; the first digit changes fastest.
pub fn combinations(radices: Vec<u8>) -> impl Iterator<Item = Vec<u8>> {
    let count: usize = radices.iter().map(|&radix| usize::from(radix)).product();
    (0..count).map(move |mut index| {
        let next = |&radix: &u8| {
            let value = index % usize::from(radix);
            index /= usize::from(radix);
            value as u8
        };
        radices.iter().map(next).collect()
    })
}
