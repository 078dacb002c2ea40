//! Finds the bits, words and places in a game's state, by way of serde.
//!
//! While a state is serialised here, each such handle puts a copy of itself in a list and writes
//! its index. Deserialising reads the handles back from a list that may have been changed.

use std::any::Any;
use std::cell::RefCell;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::codec::{self, Malformed};

/// The handles of a state, in the order in which they were found.
pub type Handles = Vec<Box<dyn Any>>;

thread_local! {
    static HANDLES: RefCell<Option<Handles>> = const { RefCell::new(None) };
}

const OUTSIDE: &str =
    "encrypted bits, words and places are serialised only by `Engine::{upkeep, save, load}`";

fn with_list<T>(handles: Handles, work: impl FnOnce() -> T) -> (T, Handles) {
    /// Puts the outer list back, even after a panic.
    struct Outer(Option<Handles>);

    impl Drop for Outer {
        fn drop(&mut self) {
            HANDLES.set(self.0.take());
        }
    }

    let _outer = Outer(HANDLES.replace(Some(handles)));
    (work(), HANDLES.take().unwrap_or_default())
}

/// The bytes of `state` with an index for each handle, and the handles.
pub fn split<S: Serialize>(state: &S) -> (Vec<u8>, Handles) {
    with_list(Vec::new(), || codec::encode_state(state))
}

/// The inverse of [`split`].
pub fn join<S: DeserializeOwned>(bytes: &[u8], handles: Handles) -> Result<S, Malformed> {
    with_list(handles, || codec::decode_state(bytes)).0
}

pub fn serialize<T: Any + Clone, S: Serializer>(handle: &T, to: S) -> Result<S::Ok, S::Error> {
    let index = HANDLES.with_borrow_mut(|handles| {
        let handles = handles.as_mut()?;
        handles.push(Box::new(handle.clone()));
        Some(handles.len() - 1)
    });
    index.ok_or_else(|| ser::Error::custom(OUTSIDE))?.serialize(to)
}

pub fn deserialize<'de, T: Any + Clone, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    let index = usize::deserialize(from)?;
    HANDLES.with_borrow(|handles| {
        let handle = handles.as_ref().ok_or_else(|| de::Error::custom(OUTSIDE))?.get(index);
        let handle = handle.and_then(|handle| handle.downcast_ref().cloned());
        handle.ok_or_else(|| de::Error::custom("the state is of another type"))
    })
}

/// Makes a type serialise as a handle.
macro_rules! serde_as_handle {
    ($name:ident $(<$logic:ident>)?) => {
        impl$(<$logic: $crate::circuit::Representation>)? serde::Serialize for $name$(<$logic>)? {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                $crate::circuit::handle::serialize(self, to)
            }
        }

        impl<'de $(, $logic: $crate::circuit::Representation)?> serde::Deserialize<'de> for $name$(<$logic>)? {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                $crate::circuit::handle::deserialize(from)
            }
        }
    };
}

pub(crate) use serde_as_handle;
