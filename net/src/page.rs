//! A game's page with the browser player: its links, and its files over HTTP.

use std::fmt;
use std::str::FromStr;

use anyhow::{Error, Result, ensure};
use frog_engine::wire::{Address, Invite};
use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};
use tokio_tungstenite::tungstenite::http::Uri;

/// The name and the bytes of each file of a page, as `frog-page` lists them. There are none if the
/// program was built without the WebAssembly target.
pub type Page = &'static [(&'static str, &'static [u8])];

/// What to do about a [`Page`] without files.
pub(crate) const NOT_BUILT: &str = "This build has no browser player; to add it, run `rustup target \
                                    add wasm32-unknown-unknown` and build again.";

/// Where a browser finds the page.
#[derive(Clone)]
pub(crate) struct PageUrl(String);

impl PageUrl {
    /// The host's own copy.
    pub(crate) fn at(address: &Address) -> Self {
        // The page names its other files relative to a folder.
        Self(address.to_string().replacen("ws", "http", 1).trim_end_matches('/').to_owned() + "/")
    }

    /// The link to a seat. A browser sends no server what follows the `#`.
    pub(crate) fn link(&self, invite: &Invite) -> String {
        format!("{self}#{invite}")
    }
}

impl FromStr for PageUrl {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_plain = text.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'#');
        let is_web = |uri: Uri| matches!(uri.scheme_str(), Some("http" | "https"));
        ensure!(
            is_plain && (text.starts_with("file:///") || text.parse().is_ok_and(is_web)),
            "give the page's https://, http:// or file:/// address, in ASCII and without a #"
        );
        Ok(Self(text.into()))
    }
}

impl fmt::Display for PageUrl {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// A link as a QR code, for a terminal with light text on a dark ground.
pub(crate) fn qr_code(link: &str) -> String {
    match QrCode::with_error_correction_level(link, EcLevel::L) {
        Ok(code) => code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build(),
        Err(_) => "That link is too long for a QR code.".into(),
    }
}

/// The HTTP response to a request for `path`. Only the last name in the path counts, for a proxy
/// may put the page under any prefix.
pub(crate) fn response(page: Page, path: &str) -> Vec<u8> {
    let name = path.rsplit('/').next().filter(|name| !name.is_empty()).unwrap_or("index.html");
    let (status, body) = match page.iter().find(|(known, _)| *known == name) {
        Some(&(_, bytes)) => ("200 OK", bytes),
        None => ("404 Not Found", &b"A match is hosted here. Ask its host for an invite.\n"[..]),
    };
    let kind = match name.rsplit('.').next() {
        _ if status != "200 OK" => "text/plain",
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        _ => "application/octet-stream",
    };
    // The rest of the policy is in the page, where a copy keeps it. This part works only here.
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\nConnection: close\r\n\
         Content-Security-Policy: frame-ancestors 'none'\r\nX-Content-Type-Options: nosniff\r\n\
         Cache-Control: no-cache\r\n\r\n",
        body.len()
    );
    [head.as_bytes(), body].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_is_found_behind_a_proxy_and_nothing_else_is_served() {
        let url = PageUrl::at(&"wss://pond.example/frog".parse().unwrap());
        assert_eq!(url.to_string(), "https://pond.example/frog/");
        let page: Page = &[("index.html", b"<p>"), ("player.js", b"go()")];
        let get = |path| String::from_utf8(response(page, path)).unwrap();
        assert!(get("/frog/").ends_with("\r\n\r\n<p>") && get("/frog/player.js").ends_with("go()"));
        assert!(get("/../Cargo.toml").starts_with("HTTP/1.1 404"));
        for text in ["pond.example", "ws://pond.example", "https://pond.example/#a", "https://é"] {
            assert!(text.parse::<PageUrl>().is_err(), "{text}");
        }
    }
}
