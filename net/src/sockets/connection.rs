//! A [`Session`] on a WebSocket. It sends and receives at the same time.

use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use frog_engine::hosted::MESSAGE_LIMIT;
use frog_engine::wire::{FRAME_LIMIT, HEARTBEAT, Opened, Reassembly, SILENCE, Session};
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio::sync::{Notify, mpsc};
use tokio::time::{Instant, sleep, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

/// The time that a new connection has to say who it is.
pub(super) const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
/// The time that a side which is done waits for the other to have read everything.
pub(crate) const CLOSING_TIME: Duration = Duration::from_secs(2);
/// The heartbeats and pings that may come beyond one a second.
const SPARE_HEARTBEATS: u64 = 32;
/// The messages that may wait for a peer that does not read.
const BACKLOG: usize = 256;

pub(super) type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// Messages on their way out. When it is dropped they are sent, and the connection is closed.
pub(crate) type Outbox = mpsc::Sender<Vec<u8>>;

/// Queues `message`, if there is a connection. One whose peer does not read is given up.
pub(crate) fn post(outbox: &mut Option<Outbox>, message: Vec<u8>) {
    outbox.take_if(|outbox| outbox.try_send(message).is_err());
}

/// The unfinished messages of one peer, which its connections hand on to each other.
#[derive(Clone)]
pub(crate) struct Received(Arc<Mutex<Reassembly>>);

impl Received {
    pub(crate) fn with_limit(limit: usize) -> Self {
        Self(Arc::new(Mutex::new(Reassembly::new(limit))))
    }

    /// Takes them from the connection that has them. If that lags, it could otherwise complete a
    /// message that nobody waits for on it any more, and all of that would have to come again.
    pub(crate) fn take_over(&mut self) -> Self {
        let held = std::mem::replace(&mut *lock(&self.0), Reassembly::new(MESSAGE_LIMIT));
        self.0 = Arc::new(Mutex::new(held));
        self.clone()
    }
}

impl Default for Received {
    fn default() -> Self {
        Self::with_limit(MESSAGE_LIMIT)
    }
}

/// What comes of a connection.
pub(crate) enum Traffic {
    Message(Vec<u8>),
    /// This share of a long message has arrived.
    Arriving(f32),
    /// The connection has ended, or could not be made.
    Lost(Error),
}

/// An authenticated connection.
pub(crate) struct Connection {
    session: Mutex<Session>,
    sink: SplitSink<Socket, Message>,
    reader: Reader,
}

impl Connection {
    pub(super) fn new(socket: Socket, session: Session) -> Self {
        let (sink, stream) = socket.split();
        let reader = Reader { stream, since: Instant::now(), heartbeats: 0 };
        Self { session: Mutex::new(session), sink, reader }
    }

    /// The first message. Nothing is sent meanwhile.
    pub(super) async fn first_message(&mut self, limit: usize) -> Result<Vec<u8>> {
        let received = Received::with_limit(limit);
        loop {
            if let Some(message) = self.reader.read(&self.session, &received).await?.messages.pop()
            {
                return Ok(message);
            }
        }
    }

    /// An outbox, and the work of the connection. That sends what is posted and puts what arrives in
    /// `inbox`, until the outbox is dropped or the connection is lost, which it reports last.
    pub(crate) fn start<T: Send>(
        self,
        received: Received,
        inbox: mpsc::Sender<T>,
        wrap: impl Fn(Traffic) -> T + Send + Sync,
    ) -> (Outbox, impl Future<Output = ()> + Send) {
        let Self { session, mut sink, mut reader } = self;
        let (outbox, outgoing) = mpsc::channel(BACKLOG);
        (outbox, async move {
            let heard = Notify::new();
            let reading = async {
                loop {
                    let Opened { messages, arriving, .. } =
                        reader.read(&session, &received).await?;
                    heard.notify_one();
                    for message in messages {
                        // A process that is finishing takes no more messages.
                        inbox.send(wrap(Traffic::Message(message))).await.ok();
                    }
                    // Progress never takes the room of a message.
                    if let Some(done) =
                        arriving.filter(|_| inbox.capacity() == inbox.max_capacity())
                    {
                        inbox.try_send(wrap(Traffic::Arriving(done))).ok();
                    }
                }
            };
            let writing = async {
                let written = write(&mut sink, &session, &received, outgoing, &heard).await;
                // Read on for a while. What has arrived on a lost connection need not come again,
                // and one that is closed with data unread can cost the peer our last message.
                sleep(CLOSING_TIME).await;
                written?;
                bail!("it was given up")
            };
            let Err(reason): Result<Infallible> = tokio::select! {
                biased;
                result = reading => result,
                result = writing => result,
            };
            inbox.send(wrap(Traffic::Lost(reason))).await.ok();
        })
    }
}

pub(super) fn config() -> Option<WebSocketConfig> {
    let limit = Some(FRAME_LIMIT);
    Some(WebSocketConfig::default().max_frame_size(limit).max_message_size(limit))
}

/// The library's errors repeat their causes, so only the first is kept.
pub(super) fn flatten(error: tokio_tungstenite::tungstenite::Error) -> Error {
    anyhow!("{error}")
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("sealing and opening do not panic")
}

/// Sends what is `outgoing`, and heartbeats, until its outbox is dropped.
async fn write(
    sink: &mut SplitSink<Socket, Message>,
    session: &Mutex<Session>,
    received: &Received,
    mut outgoing: mpsc::Receiver<Vec<u8>>,
    heard: &Notify,
) -> Result<()> {
    let mut heartbeat = Instant::now() + HEARTBEAT;
    let (mut messages, mut has_heard) = (Vec::new(), false);
    loop {
        tokio::select! {
            // All that waits is taken at once, so that it leaves in one packet.
            count = outgoing.recv_many(&mut messages, BACKLOG) => if count == 0 { break },
            // Long messages wait for the peer's first frame.
            () = heard.notified(), if !has_heard => has_heard = true,
            () = tokio::time::sleep_until(heartbeat) => {}
        }
        messages.drain(..).for_each(|message| lock(session).send(message));
        while lock(session).is_ready() || heartbeat <= Instant::now() {
            let frame = lock(session).seal(&lock(&received.0))?;
            sink.feed(Message::binary(frame)).await.map_err(flatten)?;
            heartbeat = Instant::now() + HEARTBEAT;
        }
        sink.flush().await.map_err(flatten)?;
    }
    sink.close().await.map_err(flatten)
}

struct Reader {
    stream: SplitStream<Socket>,
    since: Instant,
    heartbeats: u64,
}

impl Reader {
    async fn read(&mut self, session: &Mutex<Session>, received: &Received) -> Result<Opened> {
        loop {
            let frame =
                timeout(SILENCE, self.stream.next()).await.ok().context("it fell silent")?;
            let opened = match frame.transpose().map_err(flatten)? {
                Some(Message::Binary(frame)) => {
                    Some(lock(session).open(&frame, &mut lock(&received.0))?)
                }
                Some(Message::Ping(_) | Message::Pong(_)) => None,
                Some(Message::Text(_) | Message::Frame(_)) => bail!("a frame is not binary"),
                Some(Message::Close(_)) | None => bail!("it was closed"),
            };
            self.heartbeats += u64::from(opened.as_ref().is_none_or(|opened| opened.is_idle));
            let allowed = SPARE_HEARTBEATS + self.since.elapsed().as_secs();
            ensure!(self.heartbeats <= allowed, "it sent too many heartbeats");
            if let Some(opened) = opened {
                return Ok(opened);
            }
        }
    }
}
