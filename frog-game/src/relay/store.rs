//! What the machines keep across a crash.

use fhe_core::codec;
use serde::Serialize;
use serde::de::DeserializeOwned;
use zeroize::Zeroizing;

/// The name of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Key {
    /// Which match the store is for. The machines leave it to the program.
    Label,
    /// How a finished match ended. The machines leave it to the program.
    Ending,
    /// The host's list of seats, or a guest's secrets.
    Seats,
    /// The scenario that a guest was sent.
    Scenario,
    /// A round that is complete: the host's public parts, or the delivery to a guest.
    Round(u64),
    /// The private parts that the host holds for a seat, from a round.
    Mail(usize, u64),
    /// What a guest chose in a round.
    Choice(u64),
    /// That a guest wants to leave.
    Leaving,
    /// The ciphertexts that a guest took on trust in a round.
    Sealed(u64),
    /// A guest's report of a turn, in JSON.
    Report(u32),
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

    /// Makes all of `changes` or none. Once it returns, they outlive any crash.
    fn commit(&mut self, changes: &[Change]) -> Result<(), StoreError>;

    /// The record under `key`, which must be there.
    fn require(&self, key: Key) -> Result<Vec<u8>, StoreError> {
        self.get(key)?.ok_or_else(|| StoreError::Damaged(format!("it lacks the record {key:?}")))
    }

    /// The value that was [saved](Self::save) under `key`, if there is one.
    fn load<T: DeserializeOwned>(&self, key: Key) -> Result<Option<T>, StoreError> {
        let record = self.get(key)?.map(Zeroizing::new);
        Ok(record.map(|bytes| codec::decode(&bytes)).transpose()?)
    }

    /// Commits `value` under `key`.
    fn save(&mut self, key: Key, value: &impl Serialize) -> Result<(), StoreError> {
        self.commit(&[(key, Some(&Zeroizing::new(codec::encode(value))))])
    }

    /// How many rounds are complete.
    fn rounds(&self) -> Result<u64, StoreError>;
}
