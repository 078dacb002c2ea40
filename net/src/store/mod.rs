//! State folders: each holds one process's part in one match, and only its owner can read it.

pub(crate) mod folder;
mod label;
pub(crate) mod migrate;
mod records;

pub(crate) use label::{HostLabel, Label, SeatLabel};
pub(crate) use records::DiskStore;
