//! The level editor's server.
//!
//! The text of the file is the only state, and the page holds it: undo is a stack of texts. The
//! server turns a text and some edits into a new text, and says what follows from it.

mod disk;
mod draft;
mod edit;
mod source;
mod terrain;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use axum::extract::{DefaultBodyLimit, State, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use fhe_core::BackendName;
use frog_game::bots::BotName;
use frog_game::scenario::Keyword;
use frog_game::{Check, FrogGame, MAX_FILE_BYTES, Options};
use frog_net::{LocalMatch, Occupant};

use serde::Deserialize;
use serde_json::json;
use tokio::sync::Mutex;
use tokio::task::JoinHandle;

use self::disk::{Disk, Saving, Version};
use self::draft::{Draft, Home};
use self::edit::Edit;
use crate::screen::web::{Feed, site};

/// Serves an editor for a scenario file, which need not exist yet, until Ctrl-C.
pub fn run(path: &Path) -> anyhow::Result<()> {
    let disk = Disk::new(path)?;
    // A file that cannot be read is refused here, before any page opens.
    disk.read()?;
    let disk = Mutex::new(disk);
    let editor = Editor { home: Home(path.into()), disk, play_test: Mutex::default() };
    let routes = Router::new()
        .route("/open", post(open))
        .route("/edit", post(edit))
        .route("/check", post(check))
        .route("/save", post(save))
        .route("/play", post(play))
        .route("/socket", get(socket))
        // JSON's escapes may double a text.
        .layer(DefaultBodyLimit::max(3 * MAX_FILE_BYTES))
        .with_state(Arc::new(editor));
    site::serve("edit.html", routes, async { _ = tokio::signal::ctrl_c().await })
}

struct Editor {
    home: Home,
    disk: Mutex<Disk>,
    play_test: Mutex<Option<(Feed, JoinHandle<()>)>>,
}

#[derive(Deserialize)]
struct Request {
    text: String,
    #[serde(default)]
    edits: Vec<Edit>,
    /// The version of the file that a save may replace.
    base: Version,
}

/// Why a request was not met, for the page to show.
struct Refusal(anyhow::Error);

impl<E: Into<anyhow::Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (StatusCode::UNPROCESSABLE_ENTITY, format!("{:#}", self.0)).into_response()
    }
}

type Answer<T> = Result<Json<T>, Refusal>;

async fn open(editor: State<Arc<Editor>>) -> Answer<serde_json::Value> {
    let (text, version) = editor.disk.lock().await.read()?;
    let (name, draft) = (editor.home.0.to_string_lossy(), editor.home.draft(text));
    Ok(Json(json!({ "name": name, "version": version, "draft": draft })))
}

async fn edit(editor: State<Arc<Editor>>, Json(request): Json<Request>) -> Answer<Draft> {
    let mut edits = request.edits.into_iter();
    let text = edits.try_fold(request.text, |text, edit| edit.apply(&text, &editor.home))?;
    Ok(Json(editor.home.draft(text)))
}

/// Apart from `edit`, which would otherwise wait for a rehearsal on every back end.
async fn check(editor: State<Arc<Editor>>, Json(request): Json<Request>) -> Answer<Check> {
    let scenario = editor.home.scenario(&request.text)?;
    Ok(Json(tokio::task::spawn_blocking(move || Check::new(&scenario)).await?))
}

async fn save(editor: State<Arc<Editor>>, Json(request): Json<Request>) -> Answer<Saving> {
    Ok(Json(editor.disk.lock().await.save(&request.text, &request.base)?))
}

/// Starts a match on the clear back end, in place of the one before.
async fn play(editor: State<Arc<Editor>>, Json(request): Json<Request>) -> Answer<()> {
    let scenario = editor.home.scenario(&request.text)?;
    let occupants = Occupant::against(|frog| BotName::rival(frog).word(), scenario.frogs.len());
    let options = Options { backend: BackendName::Clear, ..Options::default() };
    let (feed, following) =
        Feed::new(LocalMatch::new(FrogGame::from(scenario), options, occupants).spawn());
    let before = editor.play_test.lock().await.replace((feed, tokio::spawn(following)));
    before.inspect(|(_, following)| following.abort());
    Ok(Json(()))
}

async fn socket(
    editor: State<Arc<Editor>>,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Refusal> {
    let play_test = editor.play_test.lock().await;
    let (feed, _) = play_test.as_ref().context("no play-test is running")?;
    Ok(feed.clone().connect(upgrade))
}
