//! The game in a browser, served by the player's own process.

mod frame;
pub(crate) mod site;

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::WebSocketUpgrade;
use axum::extract::ws::{Message, WebSocket};
use axum::response::Response;
use axum::routing::get;
use frog_game::Move;
use serde::Deserialize;
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::watch;

use self::frame::Sent;
use super::model::{Ending, Model};
use super::{LINGER, lines};
use crate::seat::{Command, ScreenEnd};

/// A page's orders are a few bytes long.
const LONGEST_ORDER: usize = 256;

/// The least time between two frames; the news in between is merged.
const FRAME_GAP: Duration = Duration::from_millis(10);

/// Serves a match on loopback until it ends, and prints the page's address on standard error.
pub fn run(line: ScreenEnd) -> anyhow::Result<()> {
    let (feed, following) = Feed::new(line);
    let socket = {
        let feed = feed.clone();
        move |upgrade| async move { feed.connect(upgrade) }
    };
    site::serve("play.html", Router::new().route("/socket", get(socket)), async {
        following.await;
        tokio::time::sleep(LINGER).await;
    })?;
    lines::conclude(&feed.model.borrow())
}

/// What a page asks for.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Order {
    Move(Move),
    Leave,
}

/// One match, for any number of pages. They remember nothing, so a reload loses nothing.
pub(crate) struct Feed {
    model: watch::Sender<Model>,
    commands: UnboundedSender<Command>,
}

impl Feed {
    /// A feed, and the work that keeps it up to date until the match ends.
    pub fn new(line: ScreenEnd) -> (Arc<Self>, impl Future<Output = ()>) {
        let ScreenEnd { mut updates, commands } = line;
        let feed = Arc::new(Self { model: watch::Sender::default(), commands });
        let fed = feed.clone();
        (feed, async move {
            while fed.model.borrow().ending.is_none() {
                let update = updates.recv().await;
                fed.change(|model| match update {
                    Some(update) => model.apply(update, Instant::now()),
                    None => {
                        model.end(Ending::Left);
                        None
                    }
                });
            }
        })
    }

    fn change(&self, change: impl FnOnce(&mut Model) -> Option<Command>) {
        self.model.send_modify(|model| {
            // A match that takes no more commands has sent its last update.
            change(model).and_then(|command| self.commands.send(command).ok());
        });
    }

    /// Turns a request into a page's socket.
    pub fn connect(self: Arc<Self>, upgrade: WebSocketUpgrade) -> Response {
        let upgrade = upgrade.max_message_size(LONGEST_ORDER).max_frame_size(LONGEST_ORDER);
        upgrade.on_upgrade(async move |socket| _ = self.attend(socket).await)
    }

    /// Ends, with `None`, when the page goes away or sends what no page would.
    async fn attend(&self, mut socket: WebSocket) -> Option<()> {
        let mut model = self.model.subscribe();
        let mut sent = Sent::default();
        model.mark_changed();
        loop {
            tokio::select! {
                _ = model.changed() => {
                    let frame = sent.next_frame(&model.borrow_and_update(), Instant::now());
                    socket.send(Message::text(frame)).await.ok()?;
                    tokio::time::sleep(FRAME_GAP).await;
                }
                message = socket.recv() => {
                    let Message::Text(order) = message?.ok()? else { continue };
                    let order = serde_json::from_str(&order).ok()?;
                    self.change(|model| match order {
                        Order::Move(choice) => model.choose(choice, Instant::now()),
                        Order::Leave => Some(Command::Leave),
                    });
                }
            }
        }
    }
}
