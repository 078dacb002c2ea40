//! A web server for one person on this machine: the embedded pages, behind a guard.
//!
//! Every path begins with a random token, which keeps out the machine's other users. The `Host`
//! must be loopback, against DNS rebinding, and an `Origin` must be the site's own, against the
//! other pages in the person's browser.

use std::net::Ipv4Addr;
use std::sync::Arc;

use anyhow::Context;
use axum::Router;
use axum::extract::{Path, Request, State};
use axum::http::{HeaderName, Method, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::serve::ListenerExt;
use frog_net::console::note;
use tokio::net::TcpListener;

macro_rules! embed {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../../web/src/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = embed!(
    "shared/base.css" "shared/dom.js" "shared/grid.js" "shared/icon.svg" "shared/named-sprites.js"
    "shared/shapes.js" "shared/sprites.js" "shared/tiles.js" "shared/viewport.js"

    "play.html" "game/play.css" "game/panels.css" "game/play.js" "game/bars.js" "game/cards.js"
    "game/connection.js" "game/controls.js" "game/effects.js" "game/fog.js" "game/game.js"
    "game/panels.js" "game/sheets.js" "game/stage.js"

    "edit.html" "editor/edit.css" "editor/edit.js" "editor/canvas.js" "editor/draft.js"
    "editor/findings.js" "editor/inspector.js" "editor/tools.js"
);

const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; frame-ancestors 'self'",
    ),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

/// Serves the embedded files and `routes` until `work` is done, and says where `page` is.
pub fn serve(page: &str, routes: Router, work: impl Future<Output = ()>) -> anyhow::Result<()> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await;
        let listener = listener.context("cannot listen on loopback")?;
        let port = listener.local_addr()?.port();
        let token = hex::encode(rand::random::<[u8; 16]>());
        let guard = Arc::new(Guard { token: blake3::hash(token.as_bytes()), port });
        let site = Router::new()
            .nest(&format!("/{token}"), routes.route("/{*file}", get(file)))
            .layer(from_fn_with_state(guard, admit));
        let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
        note(&format!("Open http://127.0.0.1:{port}/{token}/{page}"));
        tokio::select! {
            served = axum::serve(listener, site) => Ok(served?),
            () = work => Ok(()),
        }
    })
}

async fn file(Path(name): Path<String>) -> Response {
    let Some((_, text)) = FILES.iter().find(|(known, _)| *known == name) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, kind)], *text).into_response()
}

struct Guard {
    /// A hash, because those are compared in constant time.
    token: blake3::Hash,
    port: u16,
}

impl Guard {
    fn admits(&self, request: &Request) -> bool {
        let field = |name| request.headers().get(name).map(|value| value.as_bytes());
        let hosts = ["127.0.0.1", "localhost"].map(|name| format!("{name}:{}", self.port));
        let Some(host) = hosts.iter().find(|host| field(header::HOST) == Some(host.as_bytes()))
        else {
            return false;
        };
        // Browsers name the origin of every request but a plain read.
        let only_reads = request.method() == Method::GET && field(header::UPGRADE).is_none();
        let from_here = field(header::ORIGIN)
            .map_or(only_reads, |origin| origin == format!("http://{host}").as_bytes());
        let token = request.uri().path().split('/').nth(1).unwrap_or_default();
        from_here && blake3::hash(token.as_bytes()) == self.token
    }
}

async fn admit(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    if !guard.admits(&request) {
        let advice = "Open the address that the frog program printed.\n";
        return (StatusCode::FORBIDDEN, advice).into_response();
    }
    (HEADERS, next.run(request).await).into_response()
}
