//! The ways into and out of a circuit.

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Circuit, Representation, Space, Word};
use crate::codec::Malformed;
use crate::graph::Node;
use crate::sealed::Slot;
use crate::{Backend, Cost, Engine, RollName, Sealed};

/// A parcel whose ciphertexts are known but not yet computed. No bit is opened twice.
struct Parcel<G> {
    sealed: Sealed,
    nodes: Vec<Node<G>>,
    /// The index in `nodes`, and the bit of that node, for each sample.
    taps: Vec<(usize, u32)>,
}

impl<L: Representation> Circuit<L> {
    fn parcel(&self, words: &[Word<L>]) -> Parcel<L::Gate> {
        let mut parcel = Parcel {
            sealed: Sealed { public: vec![0; words.len()], ..Sealed::default() },
            nodes: Vec::new(),
            taps: Vec::new(),
        };
        let (mut nodes, mut taps) = (FxHashMap::default(), FxHashMap::default());
        for (word, Word { bits, .. }) in words.iter().enumerate() {
            for (wire, position) in bits.iter().zip(0..) {
                let public = self.logic.known(wire).unwrap_or_else(|| {
                    let tap = self.logic.tap(wire);
                    let node = *nodes.entry(tap.node.id()).or_insert_with(|| {
                        parcel.nodes.push(tap.node);
                        parcel.nodes.len() - 1
                    });
                    let sample = *taps.entry((node, tap.bit)).or_insert_with(|| {
                        parcel.taps.push((node, tap.bit));
                        parcel.taps.len() - 1
                    });
                    parcel.sealed.slots.push(Slot { word, position, sample });
                    tap.inverted
                });
                parcel.sealed.public[word] |= u32::from(public) << position;
            }
        }
        parcel
    }
}

impl<L: Representation> Engine for Circuit<L> {
    fn random(&self, count: usize) -> Vec<L::Wire> {
        self.roll(&self.logic.graph().fresh_name(), count)
    }

    fn roll(&self, name: &RollName, count: usize) -> Vec<L::Wire> {
        let bits = self.logic.roll(name, count);
        bits.iter().for_each(|bit| self.logic.queue(bit));
        bits
    }

    fn unmask(&self, pad: &L::Wire, sent: bool) -> L::Wire {
        self.logic.unmask(pad, sent)
    }

    fn veil(&self, value: bool) -> L::Wire {
        self.logic.flip(&self.logic.veiled_zero(), value)
    }

    fn seal(&self, parcels: &[&[Word<L>]]) -> Vec<Sealed> {
        let planned: Vec<_> = parcels.iter().map(|words| self.parcel(words)).collect();
        let graph = self.logic.graph();
        graph.run(planned.iter().flat_map(|parcel| parcel.nodes.iter().cloned()));
        let fill = |Parcel { sealed, nodes, taps }: Parcel<L::Gate>| Sealed {
            samples: graph.samples(&nodes, &taps),
            ..sealed
        };
        planned.into_iter().map(fill).collect()
    }

    fn queue(&self, bit: &L::Wire) {
        self.logic.queue(bit);
    }

    fn queue_place(&self, place: &Self::Place) {
        self.space.queue_for_reading(&self.logic, &place.inner);
    }

    fn work_ahead(&self) {
        self.logic.graph().run([]);
    }

    fn upkeep<S: Serialize + DeserializeOwned>(&self, state: S) -> S {
        self.scope("upkeep", || self.keep_up(state))
    }

    fn save<S: Serialize>(&self, state: &S) -> Vec<u8> {
        self.scope("checkpoint", || self.write_checkpoint(state))
    }

    fn load<S: DeserializeOwned>(&self, bytes: &[u8]) -> Result<S, Malformed> {
        self.scope("checkpoint", || self.read_checkpoint(bytes))
    }

    fn width(&self, word: &Word<L>) -> u32 {
        word.bits.len() as u32
    }

    fn costs_by_scope(&self) -> Vec<(&'static str, Cost)> {
        self.logic.graph().costs_by_scope()
    }

    fn cost(&self) -> Cost {
        self.logic.graph().cost()
    }
}
