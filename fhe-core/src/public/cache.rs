//! What a back end has compiled tables and fields into.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

/// Tells one table or field from all others, without comparing their entries.
#[derive(Debug, Default)]
pub struct Identity(Arc<()>);

/// A compiled form for each table or field. Forms whose source is gone are dropped.
pub struct Cache<T>(RefCell<FxHashMap<usize, Entry<T>>>);

struct Entry<T> {
    /// Holding this keeps the identity's address from being used again.
    source: Weak<()>,
    form: Arc<T>,
}

impl<T> Cache<T> {
    pub fn new() -> Self {
        Self(RefCell::default())
    }

    pub fn get(&self, Identity(source): &Identity, compile: impl FnOnce() -> T) -> Arc<T> {
        let (mut entries, address) = (self.0.borrow_mut(), Arc::as_ptr(source).addr());
        if !entries.contains_key(&address) {
            entries.retain(|_, entry| entry.source.strong_count() > 0);
        }
        let new = || Entry { source: Arc::downgrade(source), form: Arc::new(compile()) };
        Arc::clone(&entries.entry(address).or_insert_with(new).form)
    }
}
