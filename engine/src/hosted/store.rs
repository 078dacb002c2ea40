//! What the machines keep across a crash.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use fhe_core::codec;
use serde::Serialize;
use serde::de::DeserializeOwned;
use zeroize::Zeroizing;

/// The name of a record. Kinds 0 and 11 are left to the store itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    /// What the record is.
    pub kind: u8,
    /// The seat that it concerns, if any.
    pub seat: u8,
    /// Its round or turn, if any.
    pub number: u64,
}

impl Key {
    /// Which match the store is for. The machines leave it to the program.
    pub const LABEL: Self = Self::new(1, 0);
    pub(super) const VERDICT: Self = Self::new(2, 0);
    pub(super) const CHARTER: Self = Self::new(3, 0);
    /// A guest's seat, and what the seats are called.
    pub(super) const SEATING: Self = Self::new(3, 1);
    pub(super) const RECORD: Self = Self::new(3, 2);
    /// A guest's claim and its statements, until the host is known to have stored them.
    pub(super) const UNACKNOWLEDGED: Self = Self::new(3, 3);
    /// The machine's own secrets.
    pub(super) const IDENTITY: Self = Self::new(5, 0);
    /// The safety words that a guest has confirmed.
    pub(super) const CONFIRMED: Self = Self::new(5, 1);
    /// That a guest wants to leave.
    pub(super) const LEAVING: Self = Self::new(5, 2);
    /// Who has each of a host's seats.
    pub(super) const SEATS: Self = Self::new(5, 3);
    /// What a machine has said and heard since the match stopped.
    pub(super) const CLOSING: Self = Self::new(5, 4);
    /// The first round that a host still holds.
    pub(super) const KEPT_FROM: Self = Self::new(5, 5);
    /// The first round that some guest of a host may lack.
    pub(super) const STORED_BY_ALL: Self = Self::new(5, 6);
    /// A guest's last vote.
    pub(super) const VOTE: Self = Self::new(5, 8);
    /// What a guest brings from protocol 1, and its part of that match's public key.
    pub(super) const HEIR: Self = Self::new(5, 7);
    pub(super) const PARTIAL_KEY: Self = Self::new(12, 1);
    pub(super) const PUBLIC_KEY: Self = Self::new(12, 0);
    pub(super) const SNAPSHOT: Self = Self::new(13, 0);

    const fn new(kind: u8, number: u64) -> Self {
        Self { kind, seat: 0, number }
    }

    /// A turn as this machine saw it, in JSON.
    pub(super) fn turn(turn: u32) -> Self {
        Self::new(4, turn.into())
    }

    /// A round with its parts. It is kept until the next snapshot.
    pub(super) fn round(round: u64) -> Self {
        Self::new(6, round)
    }

    /// A round's entry, which has only the parts' digests. A guest keeps it for the audit.
    pub(super) fn entry(round: u64) -> Self {
        Self::new(7, round)
    }

    /// What a guest chose in the round of inputs that follows this many others.
    pub(super) fn choice(earlier: usize) -> Self {
        Self::new(8, earlier as u64)
    }

    /// The ciphertexts that a guest took on trust in a round.
    pub(super) fn ciphertexts(round: u64) -> Self {
        Self::new(9, round)
    }

    /// What a seat lacks of a public key from protocol 1.
    pub(super) fn bequest(seat: usize) -> Self {
        Self { seat: seat as u8, ..Self::new(10, 0) }
    }

    /// Whether the record outlives its match. No share, no seed and no part of the log does.
    pub fn is_kept(self) -> bool {
        self.kind < 5
    }
}

/// The new value of a record, or `None` to delete it.
pub type Change<'a> = (Key, Option<&'a [u8]>);

/// A store that cannot be read or written.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// It does not hold what was written.
    #[error("the store is damaged: {0}")]
    Damaged(String),
    /// The disk failed, or is full.
    #[error("the store cannot be used: {0}; once that is mended, the same command resumes")]
    Io(std::io::Error),
}

impl From<codec::Malformed> for StoreError {
    fn from(error: codec::Malformed) -> Self {
        Self::Damaged(error.to_string())
    }
}

/// Durable records.
pub trait Store {
    /// The record under `key`, if there is one.
    fn get(&self, key: Key) -> Result<Option<Vec<u8>>, StoreError>;

    /// Makes all of `changes`, in their order, or none. Once it returns, they outlive any crash.
    fn commit(&mut self, changes: &[Change]) -> Result<(), StoreError>;

    /// The same, and in the same step erases every record that is not [kept](Key::is_kept).
    fn finish(&mut self, changes: &[Change]) -> Result<(), StoreError>;

    /// The value that was [saved](Self::save) under `key`, if there is one.
    fn load<T: DeserializeOwned>(&self, key: Key) -> Result<Option<T>, StoreError> {
        let record = self.get(key)?.map(Zeroizing::new);
        Ok(record.map(|bytes| codec::decode(&bytes)).transpose()?)
    }

    /// The same, for a value that must be there.
    fn require<T: DeserializeOwned>(&self, key: Key) -> Result<T, StoreError> {
        self.load(key)?.ok_or_else(|| StoreError::Damaged(format!("it lacks the record {key:?}")))
    }

    /// Commits `value` under `key`.
    fn save(&mut self, key: Key, value: &impl Serialize) -> Result<(), StoreError> {
        self.commit(&[(key, Some(&Zeroizing::new(codec::encode(value))))])
    }
}

/// A store that forgets everything when the process ends. Clones share their records.
#[derive(Clone, Default)]
pub struct MemoryStore(Arc<Mutex<BTreeMap<Key, Vec<u8>>>>);

impl MemoryStore {
    fn records(&self) -> MutexGuard<'_, BTreeMap<Key, Vec<u8>>> {
        self.0.lock().expect("nothing panics under this lock")
    }

    /// A store with the same records, which goes its own way.
    pub fn fork(&self) -> Self {
        Self(Arc::new(Mutex::new(self.records().clone())))
    }

    /// The name of every record, in order.
    pub fn keys(&self) -> Vec<Key> {
        self.records().keys().copied().collect()
    }
}

impl Store for MemoryStore {
    fn get(&self, key: Key) -> Result<Option<Vec<u8>>, StoreError> {
        Ok(self.records().get(&key).cloned())
    }

    fn commit(&mut self, changes: &[Change]) -> Result<(), StoreError> {
        let mut records = self.records();
        for &(key, record) in changes {
            match record {
                Some(record) => records.insert(key, record.into()),
                None => records.remove(&key),
            };
        }
        Ok(())
    }

    fn finish(&mut self, changes: &[Change]) -> Result<(), StoreError> {
        self.records().retain(|key, _| key.is_kept());
        self.commit(changes)
    }
}

/// Gathers changes, so that all that follows from one message takes one commit.
pub(super) struct Buffered<S> {
    store: S,
    changes: BTreeMap<Key, Option<Zeroizing<Vec<u8>>>>,
}

impl<S: Store> Buffered<S> {
    pub fn new(store: S) -> Self {
        Self { store, changes: BTreeMap::new() }
    }

    /// Makes the changes durable. Nothing that follows from them may leave the machine before.
    pub fn flush(&mut self) -> Result<(), StoreError> {
        if !self.changes.is_empty() {
            let changes = self
                .changes
                .iter()
                .map(|(&key, record)| (key, record.as_ref().map(|record| &record[..])));
            self.store.commit(&changes.collect::<Vec<_>>())?;
            self.changes.clear();
        }
        Ok(())
    }
}

impl<S: Store> Store for Buffered<S> {
    fn get(&self, key: Key) -> Result<Option<Vec<u8>>, StoreError> {
        match self.changes.get(&key) {
            Some(record) => Ok(record.as_deref().cloned()),
            None => self.store.get(key),
        }
    }

    fn commit(&mut self, changes: &[Change]) -> Result<(), StoreError> {
        let owned = |&(key, record): &Change| (key, record.map(|record| record.to_vec().into()));
        self.changes.extend(changes.iter().map(owned));
        Ok(())
    }

    fn finish(&mut self, changes: &[Change]) -> Result<(), StoreError> {
        self.flush()?;
        self.store.finish(changes)
    }
}
