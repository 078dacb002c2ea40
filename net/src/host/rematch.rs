//! The wait between two matches. The page is still served, so a reload shows the scores again.

use std::net::TcpListener;
use std::time::Duration;

use anyhow::Result;
use frog_engine::hosted::Ticket;
use tokio::sync::mpsc;
use tokio::time::timeout;

use crate::Page;
use crate::console::{done_waiting, note};
use crate::sockets::{self, server};
use crate::store::HostLabel;

const MINUTES: u64 = 15;

/// Whether `hello` asks for the match after the one of `tickets`.
pub(super) fn is_asked(tickets: &[Ticket], hello: &[u8]) -> bool {
    tickets.iter().any(|ticket| ticket.rematch().is_shown_in(hello))
}

/// Tells whether a player asks for another match in time. That player is hung up on, and calls again.
pub(super) fn wait(label: &HostLabel, tickets: &[Ticket], page: Page) -> Result<bool> {
    done_waiting();
    note(&format!("Waiting {MINUTES} minutes for somebody to play again; Ctrl-C ends this."));
    let listener = TcpListener::bind(label.listen)?;
    listener.set_nonblocking(true)?;
    sockets::runtime()?.block_on(async {
        let (sender, mut callers) = mpsc::channel(1);
        tokio::spawn(server::listen(listener.try_into()?, label.secret.clone(), page, sender));
        let asked = async {
            while callers.recv().await.is_some_and(|caller| !is_asked(tickets, &caller.hello)) {}
        };
        Ok(timeout(Duration::from_mins(MINUTES), asked).await.is_ok())
    })
}
