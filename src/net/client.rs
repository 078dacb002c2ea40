//! A player's socket, which is dialled again whenever it is lost.

use std::time::Duration;

use anyhow::{Context, Error};
use frog_game::relay::DELIVERY_LIMIT;
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};

use super::Invite;
use super::wire::{self, HANDSHAKE_TIME, Outbox, Rejected, Wire};

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// What happens on the way to the host.
pub(super) enum Traffic {
    /// There is a new connection, whose first message must be a hello.
    Connected(Outbox),
    Message(Vec<u8>),
    /// The connection was lost or could not be made, and will be tried again.
    Lost(Error),
    /// The host will not talk to this player.
    Rejected(Error),
}

/// Keeps a connection to the host of `invite`, until `inbox` is closed.
pub(super) async fn stay_connected(invite: Invite, inbox: mpsc::Sender<Traffic>) {
    let mut pause = FIRST_PAUSE;
    loop {
        let connection = async {
            let dialling = timeout(HANDSHAKE_TIME, Wire::dial(&invite));
            let wire = dialling.await.ok().context("there was no answer")??;
            pause = FIRST_PAUSE;
            let (outbox, outgoing) = wire::outbox();
            inbox.send(Traffic::Connected(outbox)).await.ok();
            anyhow::Ok(wire.run(DELIVERY_LIMIT, outgoing, &inbox, Traffic::Message).await)
        };
        let traffic = match connection.await {
            Err(error) if error.is::<Rejected>() => Traffic::Rejected(error),
            Ok(reason) | Err(reason) => Traffic::Lost(reason),
        };
        if inbox.send(traffic).await.is_err() {
            return;
        }
        sleep(pause).await;
        pause = LONGEST_PAUSE.min(2 * pause);
    }
}
