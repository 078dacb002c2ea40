//! The one binary encoding of stored and sent values, with a limit on every decoding.

use bincode::Options;
use serde::{Deserialize, Serialize};

/// Bytes that are not the encoding of the expected value.
#[derive(Debug, thiserror::Error)]
#[error("malformed data: {0}")]
pub struct Malformed(String);

fn options() -> impl Options {
    bincode::options().with_fixint_encoding()
}

/// The bytes of `value`.
pub fn encode<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    options().serialize(value).expect("every sequence has a length")
}

/// Appends the bytes of `value`.
pub(crate) fn encode_onto<T: Serialize>(value: &T, bytes: &mut Vec<u8>) {
    options().serialize_into(bytes, value).expect("every sequence has a length");
}

/// The value that fills all of `bytes`. No length inside may claim more than there is.
pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Malformed> {
    let options = options().with_limit(bytes.len() as u64);
    options.deserialize(bytes).map_err(|error| Malformed(error.to_string()))
}
