//! The nodes of a graph.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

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

/// A gate's result, computed or not. It is freed with its last handle.
pub struct Node<G>(pub(super) Arc<Inner<G>>);

pub(super) struct Inner<G> {
    /// A hash of the gate and its inputs' ids. Equal work has an equal id on every machine,
    /// whatever was computed or freed before.
    id: u128,
    pending: Mutex<Option<Pending<G>>>,
    value: OnceLock<Value>,
}

/// A gate that has not run yet.
pub(super) struct Pending<G> {
    pub gate: G,
    pub inputs: Vec<Node<G>>,
    /// The index of the scope that built it.
    pub scope: usize,
}

impl<G> Clone for Node<G> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<G> Node<G> {
    pub(super) fn new(id: u128, pending: Option<Pending<G>>, value: Option<Value>) -> Self {
        let value = value.map_or_else(OnceLock::new, OnceLock::from);
        Self(Arc::new(Inner { id, pending: Mutex::new(pending), value }))
    }

    pub fn id(&self) -> u128 {
        self.0.id
    }

    /// The result: at once in a rehearsal, after its run under a key, and never in an outline.
    pub fn value(&self) -> &Value {
        self.0.value.get().expect("a node is read after it has run")
    }

    pub(super) fn set_value(&self, value: Value) {
        self.0.value.get_or_init(|| value);
    }

    pub(super) fn pending(&self) -> MutexGuard<'_, Option<Pending<G>>> {
        self.0.pending.lock().expect("nothing panics under this lock")
    }
}

impl<G> Drop for Inner<G> {
    /// Frees a chain of gates that never ran without recursing down it.
    fn drop(&mut self) {
        let inputs = |inner: &mut Self| Some(inner.pending.get_mut().ok()?.take()?.inputs);
        let mut orphans = inputs(self).unwrap_or_default();
        while let Some(node) = orphans.pop() {
            orphans.extend(Arc::into_inner(node.0).as_mut().and_then(inputs).into_iter().flatten());
        }
    }
}
