//! Messages of any size over a WebSocket, inside a Noise session.
//!
//! The caller sends its version as text, and its half of the handshake. The host answers with the
//! other half, or with its reason to refuse as text. From then on a message is a run of full
//! frames and a last one that is not, and an empty frame between messages is a heartbeat.

use std::convert::Infallible;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use frog_game::printable;
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use keygen::channel::{Call, Link, Secret};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

use super::{Invite, VERSION};

/// The time that a new connection has to say who it is.
pub(super) const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
/// The time that a side which is done waits for the other to have read everything.
pub(super) const CLOSING_TIME: Duration = Duration::from_secs(2);
const HEARTBEAT: Duration = Duration::from_secs(2);
/// A connection that is silent for this long is lost. A turn's timer runs until then.
const SILENCE: Duration = Duration::from_secs(8);
/// The heartbeats and pings that may come beyond one a second.
const SPARE_HEARTBEATS: u64 = 32;
/// The messages that may wait for a peer that does not read.
const BACKLOG: usize = 64;

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// The host's reason to turn a call away before there is a session.
#[derive(Debug, thiserror::Error)]
#[error("the host refused this player: {0}")]
pub(super) struct Rejected(String);

/// Messages on their way out. When it is dropped they are sent, and the connection is closed.
pub(super) type Outbox = mpsc::Sender<Vec<u8>>;

/// An outbox, and its other end for [`Wire::run`].
pub(super) fn outbox() -> (Outbox, mpsc::Receiver<Vec<u8>>) {
    mpsc::channel(BACKLOG)
}

/// Queues `message`, if there is a connection. One whose peer does not read is given up.
pub(super) fn post(outbox: &mut Option<Outbox>, message: Vec<u8>) {
    outbox.take_if(|outbox| outbox.try_send(message).is_err());
}

/// An authenticated connection.
pub struct Wire {
    link: Mutex<Link>,
    sink: SplitSink<Socket, Message>,
    reader: Reader,
}

impl Wire {
    /// Connects to the host of `invite`.
    pub async fn dial(invite: &Invite) -> Result<Self> {
        let dialling =
            tokio_tungstenite::connect_async_with_config(&invite.address.0, config(), true);
        // The library's errors repeat their causes.
        let (mut socket, _) = dialling.await.map_err(|error| anyhow!("{error}"))?;
        let (call, frame) = Call::new(&invite.host, VERSION.as_bytes())?;
        socket.feed(Message::text(VERSION)).await?;
        socket.send(Message::binary(frame)).await?;
        match socket.next().await.context("the connection was closed")?? {
            Message::Binary(answer) => {
                let link =
                    call.complete(&answer).context("the answer is not from the invite's host")?;
                Ok(Self::new(socket, link))
            }
            Message::Text(reason) => Err(Rejected(printable(&reason)).into()),
            _ => bail!("the answer is not from a frog host"),
        }
    }

    /// Answers a caller as the owner of `host`.
    pub(super) async fn answer(stream: TcpStream, host: &Secret) -> Result<Self> {
        stream.set_nodelay(true)?;
        let stream = MaybeTlsStream::Plain(stream);
        let mut socket = tokio_tungstenite::accept_async_with_config(stream, config()).await?;
        let version = socket.next().await.context("no version")??.into_data();
        let call = socket.next().await.context("no handshake")??.into_data();
        let reason = if version != VERSION.as_bytes() {
            format!("it runs another version ({VERSION}); all must run the same")
        } else if let Ok((link, frame)) = Link::answer(host, VERSION.as_bytes(), &call) {
            socket.send(Message::binary(frame)).await?;
            return Ok(Self::new(socket, link));
        } else {
            "the invite is for another match than the one at this address".into()
        };
        socket.send(Message::text(&reason)).await?;
        bail!(reason)
    }

    fn new(socket: Socket, link: Link) -> Self {
        let (sink, stream) = socket.split();
        let reader = Reader { stream, since: Instant::now(), heartbeats: 0 };
        Self { link: Mutex::new(link), sink, reader }
    }

    /// Sends a message, or a heartbeat if it is empty.
    pub async fn send(&mut self, message: &[u8]) -> Result<()> {
        write(&mut self.sink, &self.link, message).await
    }

    /// The next message, which may have at most `limit` bytes.
    pub async fn receive(&mut self, limit: usize) -> Result<Vec<u8>> {
        self.reader.read(&self.link, limit).await
    }

    /// Sends what is `outgoing` and puts what arrives in `inbox`, until the outbox is dropped or
    /// the connection is lost. Returns why it ended.
    pub(super) async fn run<T>(
        self,
        limit: usize,
        mut outgoing: mpsc::Receiver<Vec<u8>>,
        inbox: &mpsc::Sender<T>,
        wrap: impl Fn(Vec<u8>) -> T,
    ) -> anyhow::Error {
        let Self { link, mut sink, mut reader } = self;
        let writing = async {
            while let Some(message) =
                timeout(HEARTBEAT, outgoing.recv()).await.unwrap_or(Some(Vec::new()))
            {
                write(&mut sink, &link, &message).await?;
            }
            sink.close().await?;
            // A socket that is closed with data unread is reset, which can cost the peer our last
            // message. So read on until the peer closes too.
            tokio::time::sleep(CLOSING_TIME).await;
            bail!("it was given up")
        };
        let reading = async {
            loop {
                let message = reader.read(&link, limit).await?;
                // A process that is finishing takes no more messages.
                inbox.send(wrap(message)).await.ok();
            }
        };
        let Err(reason): Result<Infallible> = tokio::select! {
            result = writing => result,
            result = reading => result,
        };
        reason
    }
}

fn config() -> Option<WebSocketConfig> {
    let limit = Some(Link::FRAME);
    Some(WebSocketConfig::default().max_frame_size(limit).max_message_size(limit))
}

async fn write(
    sink: &mut SplitSink<Socket, Message>,
    link: &Mutex<Link>,
    message: &[u8],
) -> Result<()> {
    let (full, last) = message.as_chunks::<{ Link::PAYLOAD }>();
    for payload in full.iter().map(|chunk| &chunk[..]).chain([last]) {
        let frame = link.lock().expect("sealing does not panic").seal(payload)?;
        sink.feed(Message::binary(frame)).await?;
    }
    Ok(sink.flush().await?)
}

struct Reader {
    stream: SplitStream<Socket>,
    since: Instant,
    heartbeats: u64,
}

impl Reader {
    async fn read(&mut self, link: &Mutex<Link>, limit: usize) -> Result<Vec<u8>> {
        let mut message = Vec::new();
        loop {
            let frame =
                timeout(SILENCE, self.stream.next()).await.ok().context("it fell silent")?;
            match frame.transpose().map_err(|error| anyhow!("{error}"))? {
                Some(Message::Binary(frame)) => {
                    let size =
                        link.lock().expect("opening does not panic").open(&frame, &mut message)?;
                    ensure!(message.len() <= limit, "a message has more than {limit} bytes");
                    if size == Link::PAYLOAD {
                        continue;
                    } else if !message.is_empty() {
                        return Ok(message);
                    }
                }
                Some(Message::Ping(_) | Message::Pong(_)) => {}
                Some(Message::Text(_) | Message::Frame(_)) => bail!("a frame is not binary"),
                Some(Message::Close(_)) | None => bail!("it was closed"),
            }
            self.heartbeats += 1;
            let allowed = SPARE_HEARTBEATS + self.since.elapsed().as_secs();
            ensure!(self.heartbeats <= allowed, "it sent too many heartbeats");
        }
    }
}
