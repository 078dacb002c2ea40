//! The host's sockets. Until it has shown a ticket, a connection costs little and not for long.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use fhe_core::codec;
use frog_game::relay::{HELLO_LIMIT, Hello};
use keygen::channel::Secret;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::wire::{HANDSHAKE_TIME, Wire};

/// The connections that may be waiting to be seated. A newer one displaces the oldest, so that
/// silent ones cannot keep a player out.
const STRANGERS: usize = 64;

/// A connection that has said who it is.
pub(super) struct Caller {
    pub(super) hello: Hello,
    pub(super) wire: Wire,
}

/// Answers calls for ever, and passes on those that get as far as a hello.
pub(super) async fn listen(listener: TcpListener, host: Secret, callers: mpsc::Sender<Caller>) {
    let host = Arc::new(host);
    let mut strangers = VecDeque::<JoinHandle<_>>::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // Out of descriptors, most likely; some will be closed soon.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        strangers.retain(|stranger| !stranger.is_finished());
        if strangers.len() == STRANGERS {
            strangers.pop_front().inspect(|oldest| oldest.abort());
        }
        let greeting = greet(stream, host.clone(), callers.clone());
        strangers.push_back(tokio::spawn(timeout(HANDSHAKE_TIME, greeting)));
    }
}

/// Errors go unreported: anybody can cause them, as often as they like.
async fn greet(stream: TcpStream, host: Arc<Secret>, callers: mpsc::Sender<Caller>) -> Result<()> {
    let mut wire = Wire::answer(stream, &host).await?;
    let hello = codec::decode(&wire.receive(HELLO_LIMIT).await?)?;
    callers.send(Caller { hello, wire }).await.ok();
    Ok(())
}
