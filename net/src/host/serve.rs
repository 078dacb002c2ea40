//! Runs a [`Host`] on real connections.

use std::net::TcpListener;
use std::time::{Duration, Instant};

use anyhow::Result;
use frog_engine::hosted::{Host, HostEvent, Refusal, Ticket};
use frog_engine::seat::Update;
use frog_engine::{Game, SeatSet};
use keygen::channel::Secret;
use tokio::sync::mpsc::{self, Receiver, Sender};
use tokio::time::timeout;

use super::output::Output;
use super::rematch;
use crate::Page;
use crate::console::{note, waiting};
use crate::sockets::server::{self, Caller};
use crate::sockets::{self, CLOSING_TIME, Outbox, Received, Traffic};
use crate::store::DiskStore;

/// How long a host whose match has ended waits for the players to fetch the end.
const LINGER: Duration = Duration::from_secs(60);
/// The messages that are read ahead while the host computes or writes.
const READ_AHEAD: usize = 8;

/// What came on the connection of this number.
type Arrival = (u64, Traffic);

/// A seat's latest connection.
#[derive(Clone, Default)]
struct Link {
    /// What still comes from a connection with another number is ignored.
    number: Option<u64>,
    outbox: Option<Outbox>,
    received: Received,
}

/// Where callers come in.
pub(super) struct Door<'a> {
    pub(super) listener: Option<TcpListener>,
    pub(super) secret: Secret,
    pub(super) page: Page,
    pub(super) tickets: &'a [Ticket],
}

/// How a match's connections ended.
pub(super) struct Served {
    /// The seats that have not fetched the end.
    pub(super) unfinished: SeatSet,
    /// Whether a seat was played in a browser.
    pub(super) has_browsers: bool,
}

struct Server<'a, G: Game> {
    host: Host<G, DiskStore>,
    links: Vec<Link>,
    connections: u64,
    tickets: &'a [Ticket],
    has_browsers: bool,
    output: &'a mut Output<G>,
}

/// Feeds `host` until its match has ended.
pub(super) fn serve<G: Game>(
    host: Host<G, DiskStore>,
    Door { listener, secret, page, tickets }: Door,
    output: &mut Output<G>,
) -> Result<Served> {
    let mut server =
        Server { host, links: Vec::new(), connections: 0, tickets, has_browsers: false, output };
    // The host computes on this thread, and the sockets live on the runtime's.
    sockets::runtime()?.block_on(async {
        let (caller_sender, callers) = mpsc::channel(1);
        if let Some(listener) = listener {
            listener.set_nonblocking(true)?;
            tokio::spawn(server::listen(listener.try_into()?, secret, page, caller_sender));
        }
        let (sender, mut inbox) = mpsc::channel(READ_AHEAD);
        let outcome = server.feed(callers, sender, &mut inbox).await;

        // Let the last messages out: each connection holds a sender until it has closed.
        server.links.clear();
        timeout(CLOSING_TIME, async { while inbox.recv().await.is_some() {} }).await.ok();
        outcome.map(|()| Served {
            unfinished: server.host.unfinished(),
            has_browsers: server.has_browsers,
        })
    })
}

impl<G: Game> Server<'_, G> {
    async fn feed(
        &mut self,
        mut callers: Receiver<Caller>,
        sender: Sender<Arrival>,
        inbox: &mut Receiver<Arrival>,
    ) -> Result<()> {
        let mut deadline = None::<Instant>;
        loop {
            // All that the host has to say is posted before a connection can change.
            while let Some(event) = self.host.poll()? {
                match event {
                    HostEvent::Send(seat, message) => {
                        sockets::post(&mut self.link(seat).outbox, message)
                    }
                    HostEvent::Expel(seat, refusal) => self.hang_up(seat, &refusal.to_string()),
                    HostEvent::Update(update) => {
                        if let Update::Verdict(_) = update {
                            deadline = Some(Instant::now() + LINGER);
                        }
                        self.output.show(&update);
                    }
                    HostEvent::Done => return Ok(()),
                }
            }
            if deadline.is_some() {
                let names = self.output.names(self.host.unfinished());
                waiting(&format!("Waiting up to a minute for {names} to fetch the end"), None);
            }
            let time_left =
                deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            tokio::select! {
                Some(caller) = callers.recv() => self.admit(caller, sender.clone())?,
                Some(arrival) = inbox.recv() => self.pass_on(arrival)?,
                () = tokio::time::sleep(time_left.unwrap_or(Duration::MAX)) => return Ok(()),
            }
        }
    }

    /// Gives a caller its seat, or the reason why not.
    fn admit(
        &mut self,
        Caller { hello, connection, is_browser }: Caller,
        inbox: Sender<Arrival>,
    ) -> Result<()> {
        if rematch::is_asked(self.tickets, &hello) {
            // It calls again, until the others have fetched the end of this match.
            return Ok(());
        }
        let admitted = self.host.admit(&hello)?;
        self.has_browsers |= is_browser && admitted.is_ok();
        self.connections += 1;
        let number = self.connections;
        let received = admitted.map(|seat| self.link(seat).received.take_over());
        let received = received.unwrap_or_else(|_| Received::with_limit(0));
        let (outbox, work) = connection.start(received, inbox, move |traffic| (number, traffic));
        tokio::spawn(work);
        let (mut closing, refusal) = match admitted {
            Ok(seat) => {
                self.link(seat).number = Some(number);
                (self.link(seat).outbox.replace(outbox), Refusal::Replaced)
            }
            Err(refusal) => (Some(outbox), refusal),
        };
        sockets::post(&mut closing, refusal.message());
        Ok(())
    }

    fn pass_on(&mut self, (number, traffic): Arrival) -> Result<()> {
        let Some(seat) = self.links.iter().position(|link| link.number == Some(number)) else {
            return Ok(());
        };
        match traffic {
            Traffic::Message(message) => self.host.handle(seat, message)?,
            Traffic::Arriving(_) => {}
            Traffic::Lost(reason) => {
                self.host.disconnected(seat);
                self.hang_up(seat, &format!("{reason:#}"));
            }
        }
        Ok(())
    }

    fn hang_up(&mut self, seat: usize, reason: &str) {
        let link = self.link(seat);
        (link.number, link.outbox) = (None, None);
        if self.host.unfinished().contains(seat) {
            note(&format!(
                "{} is not connected: {reason}",
                self.output.names(SeatSet::single(seat))
            ));
        }
    }

    fn link(&mut self, seat: usize) -> &mut Link {
        if self.links.len() <= seat {
            self.links.resize_with(seat + 1, Link::default);
        }
        &mut self.links[seat]
    }
}
