//! A player's socket, which is dialled again whenever it is lost.

use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow, bail};
use frog_engine::hosted::PROTOCOL;
use frog_engine::printable;
use frog_engine::wire::{Dial, Invite};
use futures_util::{SinkExt, StreamExt};
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::{self, Message};

use super::connection::{HANDSHAKE_TIME, config, flatten};
use super::{Connection, Outbox, Received, Traffic};

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// What happens on the way to the host.
pub(crate) enum Event {
    /// There is a new connection, whose first message must be a hello.
    Connected(Outbox),
    Traffic(Traffic),
    /// Whoever answers at the address will not talk to this player. Anybody could say so.
    Rejected(Error),
}

#[derive(Debug, thiserror::Error)]
#[error("the host refused this player: {0}")]
struct Rejected(String);

/// Keeps a connection to the host of `invite`, until `inbox` is closed.
pub(crate) async fn stay_connected(invite: Invite, inbox: mpsc::Sender<Event>) {
    let (mut pause, received) = (FIRST_PAUSE, Received::default());
    while !inbox.is_closed() {
        let dialled = timeout(HANDSHAKE_TIME, dial(&invite)).await;
        match dialled.unwrap_or_else(|_| Err(anyhow!("there was no answer"))) {
            Ok(connection) => {
                let (outbox, work) =
                    connection.start(received.clone(), inbox.clone(), Event::Traffic);
                inbox.send(Event::Connected(outbox)).await.ok();
                work.await;
                pause = FIRST_PAUSE;
            }
            Err(error) if error.is::<Rejected>() => drop(inbox.send(Event::Rejected(error)).await),
            Err(error) => drop(inbox.send(Event::Traffic(Traffic::Lost(error))).await),
        }
        sleep(pause).await;
        pause = LONGEST_PAUSE.min(2 * pause);
    }
}

async fn dial(invite: &Invite) -> Result<Connection> {
    let address = invite.address.to_string();
    let dialling = tokio_tungstenite::connect_async_with_config(address, config(), true);
    let (mut socket, _) = dialling.await.map_err(explain)?;
    let (dial, call) = Dial::new(invite)?;
    socket.feed(Message::text(PROTOCOL)).await.map_err(flatten)?;
    socket.send(Message::binary(call)).await.map_err(flatten)?;
    match socket.next().await.context("it was closed")?.map_err(flatten)? {
        Message::Binary(answer) => {
            let session =
                dial.complete(&answer).context("the answer is not from the invite's host")?;
            Ok(Connection::new(socket, session))
        }
        Message::Text(reason) => {
            Err(Rejected(printable(&format!("{:.200}", reason.as_str()))).into())
        }
        _ => bail!("the answer is not from a host"),
    }
}

/// Adds what to do about a certificate that is not trusted.
fn explain(error: tungstenite::Error) -> Error {
    let tungstenite::Error::Io(cause) = &error else { return flatten(error) };
    match cause.get_ref().and_then(|cause| cause.downcast_ref()) {
        Some(rustls::Error::InvalidCertificate(_)) => {
            anyhow!("{cause}; to trust a private authority, name its certificate in SSL_CERT_FILE")
        }
        _ => anyhow!("{cause}"),
    }
}
