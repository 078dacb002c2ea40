//! Lazy evaluation. Rules run as plain sequential code and only leave a graph of gates behind;
//! what an opening needs is then run on every core, and nothing else is ever run.

mod budget;
mod gate;
mod node;
mod plan;
mod schedule;
mod snapshot;

use std::cell::{Cell, RefCell};
use std::sync::{Arc, OnceLock, Weak};

use rustc_hash::FxHashMap;

pub use self::budget::within_budget;
pub use self::gate::{Evaluator, Gate, Job, Mode};
use self::node::{Inner, Pending};
pub use self::node::{Node, Value};
use self::plan::Plan;
pub use self::snapshot::Snapshot;
use crate::roll::Roll;
use crate::{Cost, Progress, RollName, Sample, Samples, codec};

/// Builds nodes, runs them, and counts what it ran.
pub struct Graph<G> {
    mode: RefCell<Mode<G>>,
    /// What the masks of the rolls are hashed from.
    seed: Cell<[u8; 32]>,
    /// Whether the caller chose the seed. If not, a snapshot may replace it.
    seed_is_fixed: bool,
    live: RefCell<FxHashMap<u128, Weak<Inner<G>>>>,
    /// Work that a later run is known to need.
    ahead: RefCell<Vec<Node<G>>>,
    /// The bootstraps built since the last run.
    built: Cell<u64>,
    /// Room for what an id is hashed from.
    bytes: RefCell<Vec<u8>>,
    serial: Cell<u64>,
    /// The digest of the last snapshot, until another serial number is given out.
    last_snapshot: Cell<Option<blake3::Hash>>,
    cost: Cell<Cost>,
    /// Each scope's name and cost, and the index of the innermost open one.
    scopes: RefCell<Vec<(&'static str, Cost)>>,
    scope: Cell<usize>,
    progress: OnceLock<Progress>,
}

impl<G: Gate> Graph<G> {
    /// Without a `seed`, it draws one.
    pub fn new(mode: Mode<G>, seed: Option<[u8; 32]>) -> Self {
        let (live, ahead, built, bytes, serial, last_snapshot, cost, scope) = Default::default();
        Self {
            mode: RefCell::new(mode),
            seed: Cell::new(seed.unwrap_or_else(rand::random)),
            seed_is_fixed: seed.is_some(),
            live,
            ahead,
            built,
            bytes,
            serial,
            last_snapshot,
            cost,
            scopes: RefCell::new(vec![("other", Cost::default())]),
            scope,
            progress: OnceLock::new(),
        }
    }

    pub fn report_to(&self, progress: Progress) {
        self.progress.get_or_init(|| progress);
    }

    /// Only counts from now on.
    pub fn stop_computing(&self) {
        self.mode.replace(Mode::Outline);
    }

    pub fn is_rehearsal(&self) -> bool {
        matches!(*self.mode.borrow(), Mode::Rehearsal)
    }

    /// The result of `gate` on `inputs`. Asking twice gives one node.
    pub fn node(&self, gate: G, inputs: Vec<Node<G>>) -> Node<G> {
        let bytes = &mut *self.bytes.borrow_mut();
        bytes.clear();
        codec::encode_onto(&gate, bytes);
        inputs.iter().for_each(|input| bytes.extend_from_slice(&input.id().to_le_bytes()));
        let id = u128::from_le_bytes(
            *blake3::hash(bytes).as_bytes().first_chunk().expect("a hash has 32 bytes"),
        );
        self.live_or(id, || {
            self.built.update(|built| built + gate.bootstraps());
            budget::check(self.built.get());
            let plain = self.is_rehearsal().then(|| {
                let inputs: Vec<_> = inputs.iter().map(|input| input.value().get()).collect();
                Value::new(gate.rehearse(&inputs))
            });
            Node::new(id, Some(Pending { gate, inputs, scope: self.scope.get() }), plain)
        })
    }

    /// The node with this id, which is made if no handle to one is left.
    fn live_or(&self, id: u128, make: impl FnOnce() -> Node<G>) -> Node<G> {
        let mut live = self.live.borrow_mut();
        let entry = live.entry(id).or_default();
        entry.upgrade().map(Node).unwrap_or_else(|| {
            let node = make();
            *entry = Arc::downgrade(&node.0);
            node
        })
    }

    /// A number that this graph has never given out, to keep otherwise equal gates apart.
    pub fn serial(&self) -> u64 {
        self.last_snapshot.set(None);
        self.serial.replace(self.serial.get() + 1)
    }

    /// A name that this graph has never given out.
    pub fn fresh_name(&self) -> RollName {
        RollName::counted(self.serial())
    }

    /// The nodes of the rolls of this name, without end.
    pub fn rolls(&self, name: &RollName, gate: fn(Roll) -> G) -> impl Iterator<Item = Node<G>> {
        name.rolls(self.seed.get()).map(move |roll| self.node(gate(roll), Vec::new()))
    }

    /// Charges the gates that `work` builds to the scope of this name.
    pub fn scope<T>(&self, name: &'static str, work: impl FnOnce() -> T) -> T {
        let known = self.scopes.borrow().iter().position(|&(known, _)| known == name);
        let outer = self.scope.replace(known.unwrap_or_else(|| {
            let mut scopes = self.scopes.borrow_mut();
            scopes.push((name, Cost::default()));
            scopes.len() - 1
        }));
        let result = work();
        self.scope.set(outer);
        result
    }

    /// Has a later run compute `node` too.
    pub fn queue(&self, node: &Node<G>) {
        if node.pending().is_some() {
            self.ahead.borrow_mut().push(node.clone());
        }
    }

    /// Computes `wanted` and whatever it waits for. Queued work rides along if that takes any
    /// bootstrap, which makes for fuller batches, or if nothing else is wanted.
    pub fn run(&self, wanted: impl IntoIterator<Item = Node<G>>) {
        let (mut plan, wanted) = (Plan::new(self.scopes.borrow().len()), Vec::from_iter(wanted));
        plan.add(&wanted);
        if wanted.is_empty() || plan.cost.bootstraps > 0 {
            plan.add(&self.ahead.take());
        }
        self.built.set(0);
        self.cost.update(|cost| cost + plan.cost);
        for ((_, total), &cost) in self.scopes.borrow_mut().iter_mut().zip(&plan.by_scope) {
            *total = *total + cost;
        }
        match &*self.mode.borrow() {
            Mode::Keyed(evaluator) => plan.run(&**evaluator, self.progress.get()),
            Mode::Rehearsal | Mode::Outline => drop(plan),
        }
        self.live.borrow_mut().retain(|_, node| node.strong_count() > 0);
    }

    /// The samples of nodes that have run. Each of `taps` is an index into `nodes` and a bit.
    pub fn samples(&self, nodes: &[Node<G>], taps: &[(usize, u32)]) -> Samples {
        let mode = &*self.mode.borrow();
        let mask = |node: &Node<G>| match mode {
            Mode::Keyed(evaluator) => evaluator.mask(node.value()),
            Mode::Rehearsal | Mode::Outline => Vec::new(),
        };
        let sample = |&(mask, bit): &(usize, u32)| {
            let (coefficient, body) = match mode {
                Mode::Keyed(evaluator) => evaluator.body(nodes[mask].value(), bit),
                Mode::Rehearsal => {
                    (0, Sample::plain_body(G::plain_bit(nodes[mask].value().get(), bit)))
                }
                Mode::Outline => (bit, 0),
            };
            Sample { mask: mask as u32, coefficient, body }
        };
        Samples { masks: nodes.iter().map(mask).collect(), bits: taps.iter().map(sample).collect() }
    }

    pub fn cost(&self) -> Cost {
        self.cost.get()
    }

    /// The scopes that ran anything, in the order in which they were first opened.
    pub fn costs_by_scope(&self) -> Vec<(&'static str, Cost)> {
        self.scopes.borrow().iter().copied().filter(|&(_, cost)| cost != Cost::default()).collect()
    }
}
