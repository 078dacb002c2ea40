//! The WebSockets under [`frog_engine::wire`].

pub(crate) mod client;
mod connection;
pub(crate) mod server;

pub(crate) use connection::{CLOSING_TIME, Connection, Outbox, Received, Traffic, post};

/// A runtime for the sockets alone. A match computes on the thread that owns its state machine,
/// so heartbeats and transfers go on however long that takes.
pub(crate) fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()
}

/// Waits this long, or else only lets the channels be read: a timer takes a millisecond at least.
pub(crate) async fn pause(time: Option<std::time::Duration>) {
    match time {
        Some(time) => tokio::time::sleep(time).await,
        None => tokio::task::yield_now().await,
    }
}
