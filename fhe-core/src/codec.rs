//! The binary encoding of stored and sent values, with a limit on every decoding.

use bincode::Options;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Bytes that are not the encoding of the expected value.
#[derive(Debug, thiserror::Error)]
#[error("malformed data: {0}")]
pub struct Malformed(String);

impl Malformed {
    pub(crate) fn new(reason: &str) -> Self {
        Self(reason.into())
    }
}

fn options() -> impl Options {
    bincode::options().with_fixint_encoding()
}

/// The bytes of `value`.
pub fn encode<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    options().serialize(value).expect("the value can be serialised")
}

/// Appends the bytes of `value`.
pub(crate) fn encode_onto<T: Serialize>(value: &T, bytes: &mut Vec<u8>) {
    options().serialize_into(bytes, value).expect("the value can be serialised");
}

/// The value that fills all of `bytes`. No length inside may claim more than there is.
pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Malformed> {
    let options = options().with_limit(bytes.len() as u64);
    options.deserialize(bytes).map_err(|error| Malformed(error.to_string()))
}

/// The bytes of a game's state. They are CBOR, which describes itself, so that the state may use
/// serde attributes such as `flatten` and `tag`.
pub(crate) fn encode_state<S: Serialize>(state: &S) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(state, &mut bytes).expect("a state can be serialised");
    bytes
}

/// The inverse of [`encode_state`].
pub(crate) fn decode_state<S: DeserializeOwned>(bytes: &[u8]) -> Result<S, Malformed> {
    ciborium::from_reader(bytes).map_err(|error| Malformed(error.to_string()))
}
