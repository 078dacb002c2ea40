//! The game in a browser, served by the player's own process.

mod feed;
pub(crate) mod site;

use std::pin::pin;
use std::time::Duration;

use axum::Router;
use axum::routing::get;
use frog_game::FrogGame;
use frog_game::screen::Model;
use frog_net::ScreenEnd;
use frog_net::console::note;
use tokio::signal::ctrl_c;
use tokio::time::{sleep, timeout};

pub(crate) use self::feed::Feed;
use super::print_scores;

const PAGE: &str = "play.html";

/// How long a finished match waits for a page, which covers a reload.
const LINGER: Duration = Duration::from_secs(5);

/// How long pages get to receive the last frame.
const LAST_FRAME: Duration = Duration::from_millis(200);

/// Serves a match on loopback, and prints the page's address on standard error. It returns once the
/// match has ended and no page shows it.
pub fn run(line: ScreenEnd<FrogGame>) -> anyhow::Result<()> {
    let (feed, following) = Feed::new(line);
    let mut printed = Ok(());
    serve(PAGE, &feed, following, async { printed = outlast_matches(&feed).await })?;
    Ok(printed?)
}

/// Serves a replay until Ctrl-C, or until its last page has been closed. The page starts with
/// a frog's eyes, or else with the fog lifted.
pub fn replay(model: Model, frog: Option<usize>) -> anyhow::Result<()> {
    let (feed, following) = Feed::showing(model, frog_net::line().1);
    let page = frog.map_or(PAGE.into(), |frog| format!("{PAGE}?frog={frog}"));
    serve(&page, &feed, following, async {
        let watched = async {
            feed.until_watched(true).await;
            until_deserted(&feed).await;
        };
        tokio::select! {
            () = watched => {}
            _ = ctrl_c() => {}
        }
    })
}

fn serve(
    page: &str,
    feed: &Feed,
    following: impl Future,
    until: impl Future,
) -> anyhow::Result<()> {
    let feed = feed.clone();
    let socket = move |upgrade| async move { feed.connect(upgrade) };
    site::serve(page, Router::new().route("/socket", get(socket)), async {
        tokio::select! {
            _ = following => {}
            _ = until => {}
        }
    })
}

/// Prints the scores of each match, and waits for as long as the person may want another.
async fn outlast_matches(feed: &Feed) -> std::io::Result<()> {
    // The first poll takes Ctrl-C over, so until a match has ended it stops the program as usual.
    let mut interrupt = pin!(ctrl_c());
    let mut model = feed.model();
    model.wait_for(Model::is_settled).await.ok();
    loop {
        print_scores(&model.borrow())?;
        if model.borrow().has_failed() {
            // The page gets this long to show the failure, which the program then reports.
            sleep(LAST_FRAME).await;
            break;
        }
        note("Close the page, or press Ctrl-C, to end the program.");
        let next_match = async {
            model.wait_for(|model| !model.is_settled()).await.ok();
            model.wait_for(Model::is_settled).await.ok();
        };
        let deserted = async {
            loop {
                until_deserted(feed).await;
                if feed.model().borrow().is_settled() {
                    break;
                }
            }
        };
        tokio::select! {
            () = next_match => {}
            () = deserted => break,
            _ = &mut interrupt => break,
        }
    }
    Ok(())
}

/// Waits until no page has been open for [`LINGER`].
async fn until_deserted(feed: &Feed) {
    loop {
        feed.until_watched(false).await;
        if timeout(LINGER, feed.until_watched(true)).await.is_err() {
            return;
        }
    }
}
