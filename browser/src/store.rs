//! A seat's records: read from memory, and written through the worker to IndexedDB.
//!
//! IndexedDB is asynchronous, so a commit returns before it is durable. The worker restores the
//! promise of [`Store`]: it writes all changes of a call in one transaction, and only then acts on
//! that call's other events.

use frog_engine::hosted::{Change, Key, MemoryStore, Store, StoreError};

use crate::abi::emit;
use crate::call::{Event, Name};

#[derive(Default)]
pub struct MirroredStore(MemoryStore);

impl MirroredStore {
    /// Takes a record that the database already has.
    pub fn restore(&mut self, (kind, seat, number): Name, record: &[u8]) -> Result<(), StoreError> {
        self.0.commit(&[(Key { kind, seat, number }, Some(record))])
    }
}

impl Store for MirroredStore {
    fn get(&self, key: Key) -> Result<Option<Vec<u8>>, StoreError> {
        self.0.get(key)
    }

    fn commit(&mut self, changes: &[Change]) -> Result<(), StoreError> {
        for &(Key { kind, seat, number }, record) in changes {
            let name = (kind, seat, number);
            match record {
                Some(record) => emit(Event::Put { name }, record),
                None => emit(Event::Delete { name }, &[]),
            }
        }
        self.0.commit(changes)
    }

    fn finish(&mut self, changes: &[Change]) -> Result<(), StoreError> {
        let erased = self.0.keys().into_iter().filter(|key| !key.is_kept()).map(|key| (key, None));
        self.commit(&erased.chain(changes.iter().copied()).collect::<Vec<_>>())
    }
}
