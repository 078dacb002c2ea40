//! Lazy evaluation. Rules run as plain sequential code and only leave a graph of gates behind;
//! what an opening needs is then run on every core, and nothing else is ever run.

mod budget;
mod plan;
mod schedule;

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use rustc_hash::FxHashMap;
use serde::Serialize;

pub use self::budget::within_budget;
use self::plan::Plan;
use crate::{Cost, Progress, Sample, codec};

/// One kind of operation of a back end.
pub trait Gate: Serialize + Send + Sync + 'static {
    /// How many blind rotations it takes.
    fn bootstraps(&self) -> u64;

    /// How many CMuxes it takes besides.
    fn cmuxes(&self) -> u64 {
        0
    }
}

/// What a gate computed: a ciphertext, or a plain value in a rehearsal.
pub struct Value(Box<dyn Any + Send + Sync>);

impl Value {
    pub fn new<T: Any + Send + Sync>(value: T) -> Self {
        Self(Box::new(value))
    }

    pub fn get<T: Any>(&self) -> &T {
        self.0.downcast_ref().expect("a gate's inputs are of the kinds that it was built from")
    }
}

/// A gate with its inputs at hand.
pub struct Job<'a, G> {
    pub gate: &'a G,
    pub inputs: Vec<&'a Value>,
}

/// What runs gates. A result must depend on nothing but the gate and its inputs.
pub trait Evaluator<G>: Send + Sync {
    /// The most bootstraps that are worth running together.
    fn batch_size(&self) -> usize {
        1
    }

    /// Whether a gate takes long enough to be worth handing to another thread.
    fn is_costly(&self) -> bool {
        true
    }

    /// Runs one gate, or a batch of gates that bootstrap.
    fn run(&self, jobs: &[Job<G>]) -> Vec<Value>;

    /// The mask of a value, for opening.
    fn mask(&self, value: &Value) -> Vec<u32>;

    /// One bit of a value, for opening, as [`Sample::coefficient`] and [`Sample::body`].
    fn body(&self, value: &Value, bit: u32) -> (u32, u32);
}

impl Sample {
    /// The body that stands for `bit` under an empty mask.
    pub(crate) fn plain_body(bit: bool) -> u32 {
        u32::from(bit) << 31 | 1 << 30
    }
}

/// A gate's result, computed or not. It is freed with its last handle.
pub struct Node<G>(Arc<Inner<G>>);

struct Inner<G> {
    /// A hash of the gate and its inputs' ids. Equal work has an equal id on every machine,
    /// whatever was computed or freed before.
    id: u128,
    pending: Mutex<Option<(G, Vec<Node<G>>)>>,
    value: OnceLock<Value>,
}

impl<G> Clone for Node<G> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<G> Node<G> {
    pub fn id(&self) -> u128 {
        self.0.id
    }

    /// The result, once it has been run.
    pub fn value(&self) -> &Value {
        self.0.value.get().expect("a node is read after it has run")
    }

    fn take_pending(&self) -> Option<(G, Vec<Self>)> {
        self.0.pending.lock().expect("nothing panics under this lock").take()
    }
}

impl<G> Drop for Inner<G> {
    /// Frees a chain of gates that never ran without recursing down it.
    fn drop(&mut self) {
        let inputs = |inner: &mut Self| {
            inner.pending.get_mut().ok().and_then(Option::take).map(|(_, inputs)| inputs)
        };
        let mut orphans = inputs(self).unwrap_or_default();
        while let Some(node) = orphans.pop() {
            orphans.extend(Arc::into_inner(node.0).as_mut().and_then(inputs).into_iter().flatten());
        }
    }
}

/// Builds nodes, runs them on an evaluator, and counts what it ran, whatever the evaluator is.
pub struct Graph<G> {
    evaluator: Box<dyn Evaluator<G>>,
    live: RefCell<FxHashMap<u128, Weak<Inner<G>>>>,
    /// Work that a later run is known to need.
    ahead: RefCell<Vec<Node<G>>>,
    /// The bootstraps built since the last run.
    built: Cell<u64>,
    /// Room for what an id is hashed from.
    bytes: RefCell<Vec<u8>>,
    serial: Cell<u64>,
    cost: Cell<Cost>,
    progress: OnceLock<Progress>,
}

impl<G: Gate> Graph<G> {
    pub fn new(evaluator: impl Evaluator<G> + 'static) -> Self {
        let (live, ahead, built, bytes, serial, cost) = Default::default();
        Self {
            evaluator: Box::new(evaluator),
            live,
            ahead,
            built,
            bytes,
            serial,
            cost,
            progress: OnceLock::new(),
        }
    }

    pub fn report_to(&self, progress: Progress) {
        self.progress.get_or_init(|| progress);
    }

    pub fn evaluator(&self) -> &dyn Evaluator<G> {
        &*self.evaluator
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
        let mut live = self.live.borrow_mut();
        let entry = live.entry(id).or_default();
        Node(entry.upgrade().unwrap_or_else(|| {
            self.built.update(|built| built + gate.bootstraps());
            budget::check(self.built.get());
            let inner = Arc::new(Inner {
                id,
                pending: Mutex::new(Some((gate, inputs))),
                value: OnceLock::new(),
            });
            *entry = Arc::downgrade(&inner);
            inner
        }))
    }

    /// A number that this graph has never given out, to keep gates without inputs apart.
    pub fn serial(&self) -> u64 {
        self.serial.replace(self.serial.get() + 1)
    }

    /// Has a later run compute `node` too.
    pub fn queue(&self, node: &Node<G>) {
        self.ahead.borrow_mut().push(node.clone());
    }

    /// Computes `wanted` and whatever it waits for. Queued work rides along if that takes any
    /// bootstrap, which makes for fuller batches, or if nothing else is wanted.
    pub fn run(&self, wanted: impl IntoIterator<Item = Node<G>>) {
        let (mut plan, wanted) = (Plan::default(), Vec::from_iter(wanted));
        plan.add(&wanted);
        let ahead = if wanted.is_empty() || plan.cost.bootstraps > 0 {
            self.ahead.take()
        } else {
            Vec::new()
        };
        plan.add(&ahead);
        self.built.set(0);
        self.cost.set(self.cost.get() + plan.cost);
        plan.run(&*self.evaluator, self.progress.get());
        self.live.borrow_mut().retain(|_, node| node.strong_count() > 0);
    }

    pub fn cost(&self) -> Cost {
        self.cost.get()
    }
}

/// Public random bytes for the gate with this serial number.
pub fn hashed(seed: &[u8; 32], serial: u64) -> blake3::OutputReader {
    blake3::Hasher::new_keyed(seed).update(b"roll").update(&serial.to_le_bytes()).finalize_xof()
}
