//! The back end on tfhe's boolean gates.

use std::convert::Infallible;
use std::sync::Arc;

use serde::Serialize;
use tfhe::boolean::parameters::{BooleanParameters, DEFAULT_PARAMETERS};
use tfhe::boolean::prelude::{BinaryBooleanGates, Ciphertext, ClientKey, ServerKey};
use tfhe::core_crypto::prelude::{CiphertextModulus, LweCiphertext};

use super::{Pairwise, hashed_words, ring_mask, stored_words};
use crate::circuit::handle::serde_as_handle;
use crate::circuit::{Board, Circuit, Logic, Representation, Tap};
use crate::graph::{Evaluator, Gate, Graph, Job, Mode, Node, Value};
use crate::roll::Roll;
use crate::{BackendName, DealtSecret, RollName};

/// A bit is +1/8 or -1/8.
const EIGHTH: u32 = 1 << 29;

/// The public key of the `boolean` back end.
pub struct BooleanKey(pub ServerKey);

impl BooleanKey {
    /// tfhe's default set.
    pub const PARAMETERS: BooleanParameters = DEFAULT_PARAMETERS;
    /// The chance of a wrong gate that tfhe states for it.
    pub const LOG2_FAILURE: f64 = -64.344;

    /// A new key and its secret.
    pub fn generate() -> (Self, DealtSecret) {
        let client = ClientKey::new(&Self::PARAMETERS);
        (
            Self(ServerKey::new(&client)),
            DealtSecret(client.encryption_key_and_noise().0.as_ref().to_vec().into()),
        )
    }
}

/// Every gate is the sign of a weighted sum of its inputs, plus some eighths. The weights'
/// squares add up to at most 8, which is what the parameters are made for.
#[derive(Serialize)]
pub enum BooleanGate {
    Sign { weights: Vec<i8>, eighths: i8 },
    Roll(Roll),
}

impl Gate for BooleanGate {
    type Plain = bool;

    fn bootstraps(&self) -> u64 {
        1
    }

    fn rehearse(&self, inputs: &[&bool]) -> bool {
        match self {
            Self::Roll(roll) => roll.rehearse() & 1 == 1,
            Self::Sign { weights, eighths } => {
                let terms = inputs
                    .iter()
                    .zip(weights)
                    .map(|(&&set, &weight)| if set { weight } else { -weight });
                (terms.sum::<i8>() + eighths).rem_euclid(8) < 4
            }
        }
    }

    fn plain_bit(value: &bool, _: u32) -> bool {
        *value
    }
}

struct Encrypted {
    key: Arc<BooleanKey>,
}

impl Evaluator<BooleanGate> for Encrypted {
    fn run(&self, jobs: &[Job<BooleanGate>]) -> Vec<Value> {
        let n = BooleanKey::PARAMETERS.lwe_dimension.0;
        let wrap = |words| {
            Ciphertext::Encrypted(LweCiphertext::from_container(
                words,
                CiphertextModulus::new_native(),
            ))
        };
        let trivial = |body: u32| [vec![0; n], vec![body]].concat();
        let run = |Job { gate, inputs }: &Job<BooleanGate>| {
            let sum = match gate {
                BooleanGate::Roll(roll) => hashed_words(roll, n + 1),
                BooleanGate::Sign { weights, eighths } => inputs.iter().zip(weights).fold(
                    trivial(EIGHTH.wrapping_mul(*eighths as u32)),
                    |mut sum, (input, &weight)| {
                        sum.iter_mut().zip(input.get::<Vec<u32>>()).for_each(|(sum, word)| {
                            *sum = sum.wrapping_add(word.wrapping_mul(weight as u32))
                        });
                        sum
                    },
                ),
            };
            // tfhe's AND is the sign of `a + b - 1/8`.
            match self.key.0.and(&wrap(sum), &wrap(trivial(EIGHTH))) {
                Ciphertext::Encrypted(output) => Value::new(output.into_container()),
                Ciphertext::Trivial(_) => unreachable!("a gate on ciphertexts gives a ciphertext"),
            }
        };
        jobs.iter().map(run).collect()
    }

    /// Doubled and negated, +1/8 becomes 3/4 and -1/8 becomes 1/4.
    fn mask(&self, value: &Value) -> Vec<u32> {
        let words = value.get::<Vec<u32>>();
        ring_mask(words[..words.len() - 1].iter().map(|word| word.wrapping_mul(-2i32 as u32)))
    }

    fn body(&self, value: &Value, _: u32) -> (u32, u32) {
        let words = value.get::<Vec<u32>>();
        (words.len() as u32 - 2, words[words.len() - 1].wrapping_mul(-2i32 as u32))
    }

    fn store(&self, value: &Value) -> Vec<u8> {
        bytemuck::cast_slice(value.get::<Vec<u32>>()).to_vec()
    }

    fn restore(&self, bytes: &[u8]) -> Option<Value> {
        stored_words::<u32>(bytes, BooleanKey::PARAMETERS.lwe_dimension.0 + 1).map(Value::new)
    }
}

#[derive(Clone)]
pub struct Wire {
    /// `None` is a public 0.
    node: Option<Node<BooleanGate>>,
    flip: bool,
}

serde_as_handle!(Wire);

pub struct BooleanLogic(Graph<BooleanGate>);

impl BooleanLogic {
    fn sign(&self, terms: &[(&Wire, i8)], eighths: i8) -> Wire {
        let signed = |&(wire, weight): &(&Wire, i8)| {
            (self.tap(wire).node, if wire.flip { -weight } else { weight })
        };
        let mut terms: Vec<_> = terms.iter().map(signed).collect();
        terms.sort_by_key(|(node, _)| node.id());
        let (inputs, weights) = terms.into_iter().unzip();
        Wire {
            node: Some(self.0.node(BooleanGate::Sign { weights, eighths }, inputs)),
            flip: false,
        }
    }
}

impl Representation for BooleanLogic {
    type Space = Pairwise;
    type Origin = Infallible;
}

impl Logic for BooleanLogic {
    type Gate = BooleanGate;
    type Wire = Wire;
    type StoredWire = (Option<usize>, bool);
    const NAME: BackendName = BackendName::Boolean;

    fn graph(&self) -> &Graph<BooleanGate> {
        &self.0
    }

    fn constant(&self, value: bool) -> Wire {
        Wire { node: None, flip: value }
    }

    fn known(&self, wire: &Wire) -> Option<bool> {
        wire.node.is_none().then_some(wire.flip)
    }

    fn peek(&self, wire: &Wire) -> bool {
        wire.node.as_ref().is_some_and(|node| *node.value().get()) ^ wire.flip
    }

    fn same(&self, a: &Wire, b: &Wire) -> bool {
        a.flip == b.flip && a.node.as_ref().map(Node::id) == b.node.as_ref().map(Node::id)
    }

    fn not(&self, a: &Wire) -> Wire {
        Wire { node: a.node.clone(), flip: !a.flip }
    }

    fn secret_xor(&self, a: &Wire, b: &Wire) -> Wire {
        let [plain_a, plain_b] = [a, b].map(|wire| self.flip(wire, wire.flip));
        self.flip(&self.sign(&[(&plain_a, 2), (&plain_b, 2)], 2), a.flip ^ b.flip)
    }

    fn secret_and(&self, a: &Wire, b: &Wire) -> Wire {
        self.sign(&[(a, 1), (b, 1)], -1)
    }

    /// With `t = condition AND then`: `otherwise - condition + 2t` is 0 or 2 eighths for a 1.
    fn secret_mux(&self, condition: &Wire, then: &Wire, otherwise: &Wire) -> Wire {
        let related = |a: &Wire, b: &Wire| self.same(a, b) || self.same(a, &self.not(b));
        let taken = self.and(condition, then);
        if related(condition, then) || related(condition, otherwise) || related(&taken, otherwise) {
            // A repeated input would add its noise twice over.
            return self.xor(&taken, &self.and(&self.not(condition), otherwise));
        }
        self.sign(&[(otherwise, 1), (condition, -1), (&taken, 2)], 1)
    }

    /// The carry is the majority, and what it leaves of the total is the sum: two bootstraps.
    fn secret_add(&self, [a, b, c]: [&Wire; 3]) -> (Wire, Wire) {
        for [a, b, c] in [[a, b, c], [b, c, a], [c, a, b]] {
            if let Some(differ) = self.known(&self.xor(a, b)) {
                return (self.flip(c, differ), if differ { c } else { a }.clone());
            }
        }
        let carry = self.sign(&[(a, 1), (b, 1), (c, 1)], 0);
        (self.sign(&[(a, 1), (b, 1), (c, 1), (&carry, -2)], 0), carry)
    }

    /// With at most one of `k` bits set, their sum is `-k` or `2 - k` eighths. So one gate takes
    /// eight of them, which is as much noise as the parameters allow.
    fn one_of(&self, bits: impl IntoIterator<Item = Wire>) -> Wire {
        let (public, mut bits): (Vec<_>, Vec<_>) =
            bits.into_iter().partition(|bit| bit.node.is_none());
        if public.iter().any(|bit| bit.flip) {
            return self.constant(true);
        }
        // A repeated input would add its noise twice over.
        bits.sort_by_key(|bit| (bit.node.as_ref().map(Node::id), bit.flip));
        bits.dedup_by(|a, b| self.same(a, b));
        while bits.len() > 1 {
            let terms: Vec<_> = bits.drain(..bits.len().min(8)).collect();
            let terms: Vec<_> = terms.iter().map(|bit| (bit, 1)).collect();
            bits.push(self.sign(&terms, terms.len() as i8 - 1));
        }
        bits.pop().unwrap_or_else(|| self.constant(false))
    }

    fn roll(&self, name: &RollName, count: usize) -> Vec<Wire> {
        let rolls = self.0.rolls(name, BooleanGate::Roll).take(count);
        rolls.map(|roll| Wire { node: Some(roll), flip: false }).collect()
    }

    fn store(wire: &Wire, index_of: impl FnMut(&Node<BooleanGate>) -> usize) -> Self::StoredWire {
        (wire.node.as_ref().map(index_of), wire.flip)
    }

    fn restore(
        &self,
        wires: &[Self::StoredWire],
        nodes: &[Node<BooleanGate>],
    ) -> Option<Vec<Wire>> {
        let wire = |&(index, flip): &Self::StoredWire| match index {
            Some(index) => Some(Wire { node: Some(nodes.get(index)?.clone()), flip }),
            None => Some(self.constant(flip)),
        };
        wires.iter().map(wire).collect()
    }

    /// An unknown +-1/8, less 1/4, is negative.
    fn veiled_zero(&self) -> Wire {
        self.sign(&[(&self.roll(&self.0.fresh_name(), 1)[0], 1)], -2)
    }

    fn tap(&self, wire: &Wire) -> Tap<BooleanGate> {
        Tap {
            node: wire.node.clone().expect("only secret bits are tapped"),
            bit: 0,
            inverted: wire.flip,
        }
    }
}

/// The back end on tfhe's boolean gates: one bootstrap for each.
pub type Boolean = Circuit<BooleanLogic>;

impl Boolean {
    /// The back end under `key`.
    pub fn new(key: Arc<BooleanKey>, board: Board) -> Self {
        Self::over(BooleanLogic(Graph::new(Mode::Keyed(Box::new(Encrypted { key })), None)), board)
    }

    /// The same circuits on plain bits, for counting and testing. Nothing is encrypted.
    pub fn rehearsal(board: Board) -> Self {
        Self::over(BooleanLogic(Graph::new(Mode::Rehearsal, None)), board)
    }
}
