//! The graph's part of a checkpoint: some nodes' ids and values, and the counter. No gate is kept.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Gate, Graph, Mode, Node, Value};
use crate::codec::{self, Malformed};

#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    values: Values,
    seed: [u8; 32],
    serial: u64,
    nodes: Vec<(u128, ByteBuf)>,
}

/// What the nodes' bytes are.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Values {
    Ciphertexts,
    Plain,
    Empty,
}

impl Snapshot {
    fn digest(&self) -> blake3::Hash {
        blake3::hash(&codec::encode(self))
    }
}

impl<G: Gate> Graph<G> {
    /// Computes `nodes` and stores them.
    pub fn snapshot(&self, nodes: &[Node<G>]) -> Snapshot {
        self.run(nodes.iter().cloned());
        let mode = &*self.mode.borrow();
        let bytes = |node: &Node<G>| match mode {
            Mode::Keyed(evaluator) => evaluator.store(node.value()),
            Mode::Rehearsal => codec::encode(node.value().get::<G::Plain>()),
            Mode::Outline => Vec::new(),
        };
        let snapshot = Snapshot {
            values: match mode {
                Mode::Keyed(_) => Values::Ciphertexts,
                Mode::Rehearsal => Values::Plain,
                Mode::Outline => Values::Empty,
            },
            seed: self.seed.get(),
            serial: self.serial.get(),
            nodes: nodes.iter().map(|node| (node.id(), bytes(node).into())).collect(),
        };
        self.last_snapshot.set(Some(snapshot.digest()));
        snapshot
    }

    /// The nodes of a snapshot, under their old ids. The graph goes on from there.
    pub fn restore(&self, snapshot: &Snapshot) -> Result<Vec<Node<G>>, Malformed> {
        let mode = &*self.mode.borrow();
        match (mode, snapshot.values) {
            (Mode::Keyed(_), Values::Ciphertexts)
                if self.seed_is_fixed && snapshot.seed != self.seed.get() =>
            {
                return Err(Malformed::new("the checkpoint is of another match"));
            }
            (Mode::Keyed(_), Values::Ciphertexts)
            | (Mode::Rehearsal, Values::Plain)
            | (Mode::Outline, _) => {}
            _ => return Err(Malformed::new("the checkpoint is of another kind of back end")),
        }
        let value = |(_, bytes): &(u128, ByteBuf)| match mode {
            Mode::Keyed(evaluator) => match evaluator.restore(bytes) {
                None => Err(Malformed::new("a ciphertext in the checkpoint is damaged")),
                value => Ok(value),
            },
            Mode::Rehearsal => Ok(Some(Value::new(codec::decode::<G::Plain>(bytes)?))),
            Mode::Outline => Ok(None),
        };
        let values: Vec<_> = snapshot.nodes.iter().map(value).collect::<Result<_, _>>()?;

        // An id leaves out the bits that players sent, so it names one value only within one
        // history. Unless the snapshot is of this very moment, no live node can be trusted.
        if self.last_snapshot.get() != Some(snapshot.digest()) {
            self.last_snapshot.set(None);
            self.live.take();
            self.ahead.take();
        }
        self.seed.set(snapshot.seed);
        self.serial.set(snapshot.serial);
        let node = |(&(id, _), value)| self.live_or(id, || Node::new(id, None, value));
        Ok(snapshot.nodes.iter().zip(values).map(node).collect())
    }
}
