//! One match, for any number of pages. They remember nothing, so a reload loses nothing.

use std::time::Duration;

use axum::extract::WebSocketUpgrade;
use axum::extract::ws::{Message, WebSocket};
use axum::response::Response;
use frog_engine::seat::Command;
use frog_game::FrogGame;
use frog_game::screen::{Frames, Model};
use frog_net::ScreenEnd;
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until};

/// A page's orders are a few bytes long.
const LONGEST_ORDER: usize = 256;

/// The least time between two frames; the news in between is merged.
const FRAME_GAP: Duration = Duration::from_millis(10);

/// A model that a match and its pages share. Clones are the same feed.
#[derive(Clone)]
pub(crate) struct Feed {
    model: watch::Sender<Model>,
    /// The number of open pages.
    pages: watch::Sender<usize>,
    commands: UnboundedSender<Command<FrogGame>>,
    started: Instant,
}

impl Feed {
    /// A feed, and the work that keeps it up to date, which never ends.
    pub fn new(line: ScreenEnd<FrogGame>) -> (Self, impl Future<Output = ()>) {
        Self::showing(Model::default(), line)
    }

    pub(super) fn showing(
        model: Model,
        line: ScreenEnd<FrogGame>,
    ) -> (Self, impl Future<Output = ()>) {
        let ScreenEnd { mut updates, commands } = line;
        let (model, mut changes) = watch::channel(model);
        let feed = Self { model, pages: watch::Sender::new(0), commands, started: Instant::now() };
        (feed.clone(), async move {
            let mut is_open = true;
            loop {
                let due = changes.borrow_and_update().wake_at();
                tokio::select! {
                    update = updates.recv(), if is_open => {
                        is_open = update.is_some();
                        feed.change(|model, now| match update {
                            Some(update) => model.apply(update, now),
                            None => model.close(now),
                        });
                    }
                    () = sleep_until(feed.started + due.unwrap_or_default()), if due.is_some() => {
                        feed.change(|_, _| {});
                    }
                    _ = changes.changed() => {}
                }
            }
        })
    }

    /// Changes the model, and gives the match the commands that follow.
    fn change(&self, change: impl FnOnce(&mut Model, Duration)) {
        let now = self.started.elapsed();
        self.model.send_modify(|model| {
            change(model, now);
            while let Some(command) = model.poll(now) {
                // A match that takes no more commands has sent its last update.
                self.commands.send(command).ok();
            }
        });
    }

    pub(super) fn model(&self) -> watch::Receiver<Model> {
        self.model.subscribe()
    }

    /// Waits until some page is open, or until none is.
    pub(super) async fn until_watched(&self, watched: bool) {
        self.pages.subscribe().wait_for(|&pages| (pages > 0) == watched).await.ok();
    }

    /// Turns a request into a page's socket.
    pub fn connect(self, upgrade: WebSocketUpgrade) -> Response {
        let upgrade = upgrade.max_message_size(LONGEST_ORDER).max_frame_size(LONGEST_ORDER);
        upgrade.on_upgrade(async move |socket| {
            self.count_page(1);
            self.serve_page(socket).await;
            self.count_page(-1);
        })
    }

    fn count_page(&self, change: isize) {
        self.pages.send_modify(|pages| *pages = pages.saturating_add_signed(change));
        self.change(|model, now| model.attend(*self.pages.borrow() > 0, now));
    }

    /// Ends, with `None`, when the page goes away or sends what no page would.
    async fn serve_page(&self, mut socket: WebSocket) -> Option<()> {
        let (mut model, mut frames) = (self.model(), Frames::default());
        model.mark_changed();
        loop {
            tokio::select! {
                _ = model.changed() => {
                    let frame = frames.next(&model.borrow_and_update(), self.started.elapsed());
                    socket.send(Message::text(frame)).await.ok()?;
                    sleep(FRAME_GAP).await;
                }
                message = socket.recv() => {
                    let Message::Text(order) = message?.ok()? else { continue };
                    let order = serde_json::from_str(&order).ok()?;
                    self.change(|model, now| model.order(order, now));
                }
            }
        }
    }
}
