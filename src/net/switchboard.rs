//! Runs a [`Host`] on real connections and the real clock.

use std::cell::RefCell;
use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use fhe_core::codec;
use frog_game::online::Referee;
use frog_game::relay::{Host, HostEvent, ToGuest, post_limit};
use keygen::channel::Secret;
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};

use super::server::{self, Caller};
use super::wire::{self, CLOSING_TIME, Outbox};
use super::{Folder, Invite};

/// How long a host whose match has ended waits for players to fetch the last round.
const LINGER: Duration = Duration::from_secs(60);

/// What a host has to tell whoever runs it.
pub enum News {
    /// The first news: an invite for each seat.
    Invites(Vec<Invite>),
    /// The host listens on this address, and keeps the match in this folder.
    Listening(SocketAddr, PathBuf),
    /// The match in this folder was over before the host started.
    Finished(PathBuf),
    /// A seat has connected.
    Connected(usize),
    /// A seat's connection has ended, for this reason.
    Disconnected(usize, String),
    /// The match has gone on.
    Match(HostEvent),
    /// The match has ended, but these seats have not come for its last round.
    Uncollected(Vec<usize>, PathBuf),
}

/// What came on a connection: a message, or the reason that it ended.
struct Arrival {
    seat: usize,
    connection: u64,
    message: Result<Vec<u8>>,
}

/// A seat's latest connection.
#[derive(Clone, Default)]
struct Line {
    /// Counts up as connections end, so that what still comes from those is ignored.
    connection: u64,
    outbox: Option<Outbox>,
}

/// The seats' connections, between the sockets and the host.
pub(super) struct Switchboard {
    lines: RefCell<Vec<Line>>,
    /// The scores, and when they were opened.
    ended: RefCell<Option<(Vec<u8>, Instant)>>,
    tell: Box<dyn Fn(News)>,
}

impl Switchboard {
    pub(super) fn new(seats: usize, tell: impl Fn(News) + 'static) -> Self {
        let lines = RefCell::new(vec![Line::default(); seats]);
        Self { lines, ended: RefCell::default(), tell: Box::new(tell) }
    }

    pub(super) fn tell(&self, news: News) {
        (self.tell)(news);
    }

    /// Does what the host asks.
    pub(super) fn act(&self, event: HostEvent) {
        match event {
            HostEvent::Send(seat, message) => {
                wire::post(&mut self.lines.borrow_mut()[seat].outbox, message)
            }
            HostEvent::Expel(seat, refusal) => self.hang_up(seat, refusal.to_string()),
            event => {
                if let HostEvent::Over(scores) = &event {
                    self.ended.replace(Some((scores.clone(), Instant::now())));
                }
                self.tell(News::Match(event));
            }
        }
    }

    /// Feeds `host` until its match has ended and the players know. Returns the scores.
    pub(super) fn serve(
        &self,
        host: &mut Host<Referee, Folder>,
        listener: TcpListener,
        secret: Secret,
    ) -> Result<Vec<u8>> {
        // The host computes on this thread, and the sockets live on the runtime's others.
        super::runtime()?.block_on(async {
            listener.set_nonblocking(true)?;
            let (caller_sender, mut callers) = mpsc::channel(1);
            tokio::spawn(server::listen(listener.try_into()?, secret, caller_sender));
            let (sender, mut inbox) = mpsc::channel(self.lines.borrow().len());

            let feeding = async {
                loop {
                    // Moves that came in time count, even if the host was too busy to read them.
                    for _ in 0..inbox.len() {
                        self.pass_on(host, inbox.try_recv()?)?;
                    }
                    let mut patience = host.tick(Instant::now())?;
                    if let Some((scores, since)) = &*self.ended.borrow() {
                        if host.unfinished().is_empty() || since.elapsed() >= LINGER {
                            return Ok(scores.clone());
                        }
                        patience = Some(LINGER.saturating_sub(since.elapsed()));
                    }
                    tokio::select! {
                        Some(caller) = callers.recv() => self.seat(host, caller, sender.clone())?,
                        Some(arrival) = inbox.recv() => self.pass_on(host, arrival)?,
                        () = sleep(patience.unwrap_or(Duration::MAX)) => {}
                    }
                }
            };
            let result = feeding.await;

            // Let the last messages out: each connection holds a sender until it has closed.
            self.lines.take();
            drop(sender);
            timeout(CLOSING_TIME, async { while inbox.recv().await.is_some() {} }).await.ok();
            result
        })
    }

    /// Gives a caller its seat, or the reason why not.
    fn seat(
        &self,
        host: &mut Host<Referee, Folder>,
        caller: Caller,
        inbox: mpsc::Sender<Arrival>,
    ) -> Result<()> {
        let Caller { hello, mut wire } = caller;
        if let Some(refusal) = host.check(&hello)? {
            let message = codec::encode(&ToGuest::Refused(refusal));
            tokio::spawn(timeout(CLOSING_TIME, async move { wire.send(&message).await }));
            return Ok(());
        }
        let seat = usize::from(hello.ticket.seat);
        let (outbox, outgoing) = wire::outbox();
        let (connection, limit) = {
            let mut lines = self.lines.borrow_mut();
            lines[seat].outbox = Some(outbox);
            (lines[seat].connection, post_limit(lines.len()))
        };
        tokio::spawn(async move {
            let arrival = |message| Arrival { seat, connection, message };
            let reason = wire.run(limit, outgoing, &inbox, |message| arrival(Ok(message))).await;
            inbox.send(arrival(Err(reason))).await.ok();
        });
        self.tell(News::Connected(seat));
        Ok(host.connect(&hello)?)
    }

    fn pass_on(&self, host: &mut Host<Referee, Folder>, arrival: Arrival) -> Result<()> {
        let Arrival { seat, connection, message } = arrival;
        if self.lines.borrow()[seat].connection != connection {
            return Ok(());
        }
        match message {
            Ok(message) => host.handle(seat, message)?,
            Err(reason) => {
                host.disconnect(seat);
                if host.unfinished().contains(&seat) {
                    self.hang_up(seat, format!("{reason:#}"));
                }
            }
        }
        Ok(())
    }

    fn hang_up(&self, seat: usize, reason: String) {
        let line = &mut self.lines.borrow_mut()[seat];
        *line = Line { connection: line.connection + 1, outbox: None };
        self.tell(News::Disconnected(seat, reason));
    }
}
