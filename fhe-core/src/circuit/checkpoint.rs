//! Upkeep and checkpoints: what is done to all the handles of a state at once.

use std::any::Any;

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Bits, Circuit, Place, Representation, Space, Word, handle};
use crate::codec::{self, Malformed};
use crate::graph::{Node, Snapshot};
use crate::{Backend, Size};

/// The version of the circuits. Two programs compute the same ciphertexts, and read each other's
/// checkpoints, only if they agree on it. Release 0.1.0 counts as 0.
pub const CIRCUITS: u32 = 1;

/// A stored state. Its [`Header`] comes first, and is checked before the rest is read.
#[derive(Serialize, Deserialize)]
struct Checkpoint<W> {
    graph: Snapshot,
    /// The wires of all handles, one after the other.
    wires: Vec<W>,
    shapes: Vec<Shape>,
    /// The state, with an index into `shapes` for each handle.
    #[serde(with = "serde_bytes")]
    state: Vec<u8>,
}

/// The circuits' version, the back end's name and the board.
type Header = (u32, String, Size);

/// What a handle is, and so how many wires it has.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Shape {
    Bit,
    Word {
        width: u8,
    },
    /// The column's bits and the row's; if it is aimed, those of where from, and then the heading.
    Place {
        aimed: bool,
    },
}

impl<L: Representation> Circuit<L> {
    pub(super) fn keep_up<S: Serialize + DeserializeOwned>(&self, state: S) -> S {
        let (bytes, mut handles) = handle::split(&state);
        // All places rest before anything is queued, in the state's own order.
        for place in handles.iter_mut().filter_map(|handle| handle.downcast_mut::<Place<L>>()) {
            *place = self.rest(place);
        }
        for handle in &handles {
            let bits = handle.downcast_ref::<Word<L>>().into_iter().flat_map(|word| &word.bits);
            bits.chain(handle.downcast_ref()).for_each(|bit| self.logic.queue(bit));
        }
        handle::join(&bytes, handles).expect("a state can be read back from its own bytes")
    }

    fn header(&self) -> Vec<u8> {
        codec::encode::<Header>(&(CIRCUITS, L::NAME.to_string(), self.board.size))
    }

    fn take_apart(&self, handle: &dyn Any) -> (Shape, Bits<L>) {
        if let Some(bit) = handle.downcast_ref::<L::Wire>() {
            return (Shape::Bit, vec![bit.clone()]);
        }
        if let Some(Word::<L> { bits, .. }) = handle.downcast_ref() {
            return (Shape::Word { width: bits.len() as u8 }, bits.clone());
        }
        let place: &Place<L> = handle.downcast_ref().expect("a state belongs to one back end");
        let (from, heading) = match place.aimed_from.as_deref() {
            Some((from, heading)) => (from, &heading[..]),
            None => (&place.inner, &[][..]),
        };
        let [x, y] = self.space.axes(&self.logic, from).map(|axis| axis.bits(&self.logic));
        (Shape::Place { aimed: !heading.is_empty() }, [&x, &y, heading].concat())
    }

    fn put_together(&self, shape: Shape, wires: &mut &[L::Wire]) -> Option<Box<dyn Any>> {
        let mut take = |count: u32| wires.split_off(..count as usize);
        Some(match shape {
            Shape::Bit => Box::new(take(1)?[0].clone()),
            Shape::Word { width } => Box::new(Word::new(&self.logic, take(width.into())?.to_vec())),
            Shape::Place { aimed } => {
                let [x, y] = self.board.size.widths().map(&mut take);
                let place = self.place_at(&[x?.to_vec(), y?.to_vec()]);
                self.space.prepare(&self.logic, &place.inner);
                Box::new(if aimed { self.aim(&place, take(2)?.first_chunk()?) } else { place })
            }
        })
    }

    pub(super) fn write_checkpoint<S: Serialize>(&self, state: &S) -> Vec<u8> {
        let (state, handles) = handle::split(state);
        let (shapes, wires): (Vec<_>, Vec<_>) =
            handles.iter().map(|handle| self.take_apart(&**handle)).unzip();
        let (mut nodes, mut indices) = (Vec::new(), FxHashMap::default());
        let mut index_of = |node: &Node<L::Gate>| {
            *indices.entry(node.id()).or_insert_with(|| {
                nodes.push(node.clone());
                nodes.len() - 1
            })
        };
        let wires = wires.iter().flatten().map(|wire| L::store(wire, &mut index_of)).collect();
        let graph = self.logic.graph().snapshot(&nodes);
        let mut bytes = self.header();
        codec::encode_onto(
            &Checkpoint::<L::StoredWire> { graph, wires, shapes, state },
            &mut bytes,
        );
        let digest = blake3::hash(&bytes);
        bytes.extend_from_slice(digest.as_bytes());
        bytes
    }

    pub(super) fn read_checkpoint<S: DeserializeOwned>(
        &self,
        bytes: &[u8],
    ) -> Result<S, Malformed> {
        let damaged = || Malformed::new("the checkpoint is damaged");
        // A damaged ciphertext would still compute, and give wrong results without any error.
        let whole =
            bytes.split_last_chunk().filter(|(body, digest)| blake3::hash(body) == **digest);
        let body =
            whole.ok_or_else(damaged)?.0.strip_prefix(&self.header()[..]).ok_or_else(|| {
                Malformed::new(
                    "the checkpoint is of other circuits, another back end or another board",
                )
            })?;
        let Checkpoint::<L::StoredWire> { graph, wires, shapes, state } = codec::decode(body)?;
        let nodes = self.logic.graph().restore(&graph)?;
        let wires = self.logic.restore(&wires, &nodes).ok_or_else(damaged)?;
        let mut wires = &wires[..];
        let handles = shapes.into_iter().map(|shape| self.put_together(shape, &mut wires));
        handle::join(&state, handles.collect::<Option<_>>().ok_or_else(damaged)?)
    }
}
