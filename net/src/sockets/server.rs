//! The host's sockets. Until it has shown a ticket, a connection costs little and not for long.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use frog_engine::hosted::HELLO_LIMIT;
use frog_engine::wire::Session;
use futures_util::{SinkExt, StreamExt};
use keygen::channel::Secret;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_tungstenite::MaybeTlsStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::machine::TryParse;
use tokio_tungstenite::tungstenite::handshake::server::{Request, create_response, write_response};
use tokio_tungstenite::tungstenite::protocol::Role;

use super::Connection;
use super::connection::{HANDSHAKE_TIME, Socket, config};
use crate::page::{self, Page};

/// The connections that may be waiting to be seated. A newer one displaces the oldest, so that
/// silent ones cannot keep a player out.
const STRANGERS: usize = 64;
/// The most bytes in the head of an HTTP request.
const HEAD_LIMIT: usize = 16 << 10;
/// The time that a slow line has for a file of the page.
const DOWNLOAD_TIME: Duration = Duration::from_secs(120);

/// A connection that has said who it is.
pub(crate) struct Caller {
    pub(crate) hello: Vec<u8>,
    pub(crate) connection: Connection,
    pub(crate) is_browser: bool,
}

/// Answers calls for ever, and passes on those that get as far as a hello.
pub(crate) async fn listen(
    listener: TcpListener,
    host: Secret,
    page: Page,
    callers: mpsc::Sender<Caller>,
) {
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
        let routing = route(stream, host.clone(), page, callers.clone());
        strangers.push_back(tokio::spawn(routing));
    }
}

/// Parts players from plain HTTP requests. Errors go unreported: anybody can cause them, as often
/// as they like.
async fn route(
    mut stream: TcpStream,
    host: Arc<Secret>,
    page: Page,
    callers: mpsc::Sender<Caller>,
) -> Result<()> {
    stream.set_nodelay(true)?;
    let deadline = Instant::now() + HANDSHAKE_TIME;
    let request = timeout_at(deadline, read_request(&mut stream)).await??;
    let Ok(upgrade) = create_response(&request) else {
        let response = page::response(page, request.uri().path());
        return Ok(timeout(DOWNLOAD_TIME, stream.write_all(&response)).await??);
    };
    // Browsers name the page that opens a socket, and other programs do not.
    let is_browser = request.headers().contains_key("origin");
    let mut head = Vec::new();
    write_response(&mut head, &upgrade)?;
    stream.write_all(&head).await?;
    let socket =
        Socket::from_raw_socket(MaybeTlsStream::Plain(stream), Role::Server, config()).await;
    let caller = timeout_at(deadline, greet(socket, &host, is_browser)).await??;
    timeout_at(deadline, callers.send(caller)).await?.ok();
    Ok(())
}

/// A client sends nothing more until it has the response, so the head is all that there is to read.
async fn read_request(stream: &mut TcpStream) -> Result<Request> {
    let mut head = Vec::with_capacity(1024);
    loop {
        ensure!(stream.read_buf(&mut head).await? > 0 && head.len() <= HEAD_LIMIT, "no request");
        if let Some((_, request)) = Request::try_parse(&head)? {
            return Ok(request);
        }
    }
}

async fn greet(mut socket: Socket, host: &Secret, is_browser: bool) -> Result<Caller> {
    let version = socket.next().await.context("no version")??.into_data();
    let call = socket.next().await.context("no handshake")??.into_data();
    match Session::answer(host, &version, &call) {
        Ok((session, answer)) => {
            socket.send(Message::binary(answer)).await?;
            let mut connection = Connection::new(socket, session);
            Ok(Caller {
                hello: connection.first_message(HELLO_LIMIT).await?,
                connection,
                is_browser,
            })
        }
        Err(reason) => {
            socket.send(Message::text(reason.to_string())).await?;
            Err(reason.into())
        }
    }
}
