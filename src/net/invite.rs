//! The line of text that seats a player: `frog1-TOKEN@URL`.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, ensure};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use fhe_core::codec;
use frog_game::relay::Ticket;
use keygen::channel::PublicKey;
use tokio_tungstenite::tungstenite::http::Uri;

const PREFIX: &str = "frog1-";
/// The bytes of the token that tell a slip in copying from another match's invite.
const CHECKSUM: usize = 2;

/// Where a host is reached: a `ws://` or `wss://` URL.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address(pub(super) Uri);

impl FromStr for Address {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        // The URL parser lets other characters through, even those that steer a terminal.
        ensure!(
            text.bytes().all(|byte| byte.is_ascii_graphic()),
            "the address may hold only ASCII letters, digits and punctuation"
        );
        let uri: Uri = text.parse().context("the address is no URL")?;
        ensure!(
            matches!(uri.scheme_str(), Some("ws" | "wss"))
                && uri.host().is_some_and(|host| !host.is_empty()),
            "the address must begin with ws:// or wss:// and name a host"
        );
        Ok(Self(uri))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// All that a player needs to find the host, know it, and take a seat.
#[derive(Clone)]
pub struct Invite {
    /// Where the host is. It is no part of the token, so a player may change it.
    pub address: Address,
    /// The host's key.
    pub host: PublicKey,
    /// The seat.
    pub ticket: Ticket,
}

impl Invite {
    /// Names the seat and the match, and gives nothing of the invite away.
    pub fn fingerprint(&self) -> [u8; 32] {
        blake3::derive_key("frog invite fingerprint", &self.token())
    }

    fn token(&self) -> Vec<u8> {
        codec::encode(&(self.ticket, self.host))
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let token = BASE64.encode([&self.token(), &self.fingerprint()[..CHECKSUM]].concat());
        write!(formatter, "{PREFIX}{token}@{}", self.address)
    }
}

impl FromStr for Invite {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let (token, address) = (text.trim().strip_prefix(PREFIX))
            .and_then(|rest| rest.split_once('@'))
            .with_context(|| format!("this is no invite, which looks like {PREFIX}…@ws://…"))?;
        let garbled = "the invite is garbled or cut short; copy it again";
        let token = BASE64.decode(token).ok().context(garbled)?;
        let ((ticket, host), checksum): (_, [u8; CHECKSUM]) =
            codec::decode(&token).ok().context(garbled)?;
        let invite = Self { address: address.parse()?, host, ticket };
        ensure!(invite.fingerprint().starts_with(&checksum), garbled);
        Ok(invite)
    }
}
