//! Matches between processes: the sockets, disks and clocks around [`frog_game::relay`].

mod client;
pub mod host;
mod invite;
pub mod join;
mod narrator;
pub mod pilot;
mod server;
mod store;
mod switchboard;
mod wire;

pub use invite::{Address, Invite};
pub use store::Folder;
pub use wire::Wire;

/// What every process of a match, and every log, must have in common. Players compare the bytes
/// that they compute, and a restart computes them again. Releases that compute the same bytes
/// share it.
pub const VERSION: &str = "frog protocol 1";

/// A runtime for the sockets alone. A match computes on the thread that owns its state machine,
/// so heartbeats go on however long that takes.
fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()
}
