//! The line of text that seats a player: `frog1-TOKEN@URL`.

use std::fmt;
use std::str::FromStr;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use fhe_core::codec;
use http::Uri;
use keygen::channel::PublicKey;

use crate::hosted::Ticket;

const PREFIX: &str = "frog1-";
/// The bytes of the token that tell a slip in copying from another match's invite.
const CHECKSUM: usize = 2;

/// What is wrong with an invite or an address. It never repeats the password.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InviteError {
    /// It does not begin as an invite does.
    #[error("this is no invite, which looks like {PREFIX}…@ws://…; ask the host for yours")]
    NoInvite,
    /// The token fails its checksum, or no address follows it.
    #[error("the invite is garbled or cut short; copy all of it again")]
    Garbled,
    /// The address is no WebSocket URL.
    #[error(
        "the address must look like ws://HOST:PORT or wss://HOST/PATH, in ASCII; copy it again"
    )]
    Address,
    /// The address has a port that cannot be.
    #[error("the address's port must be a number from 1 to 65535; copy it again")]
    Port,
}

/// Where a host is reached: a `ws://` or `wss://` URL.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address(Uri);

impl FromStr for Address {
    type Err = InviteError;

    fn from_str(text: &str) -> Result<Self, InviteError> {
        // The URL parser lets other characters through, even those that steer a terminal.
        let is_plain = text.bytes().all(|byte| byte.is_ascii_graphic());
        let uri = text.parse::<Uri>().ok().filter(|_| is_plain).ok_or(InviteError::Address)?;
        let (Some("ws" | "wss"), Some(authority)) = (uri.scheme_str(), uri.authority()) else {
            return Err(InviteError::Address);
        };
        // It also takes a port that is no number for no port, which would dial the default one.
        match (authority.host(), authority.port_u16()) {
            ("", _) => Err(InviteError::Address),
            (_, Some(1..)) => Ok(Self(uri)),
            (host, None) if authority.as_str().rsplit('@').next() == Some(host) => Ok(Self(uri)),
            _ => Err(InviteError::Port),
        }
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

    /// The invite to the match that the same players may play next.
    pub fn rematch(&self) -> Self {
        Self { ticket: self.ticket.rematch(), ..self.clone() }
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

/// Reads the invite in a text, which may be the whole line that the host printed.
impl FromStr for Invite {
    type Err = InviteError;

    fn from_str(text: &str) -> Result<Self, InviteError> {
        let word = |word: &str| {
            Some(word.trim_matches(['\u{feff}', '\'', '"']).strip_prefix(PREFIX)?.to_owned())
        };
        let [invite] = &text.split_whitespace().filter_map(word).collect::<Vec<_>>()[..] else {
            return Err(InviteError::NoInvite);
        };
        let (token, address) = invite.split_once('@').ok_or(InviteError::Garbled)?;
        let token = BASE64.decode(token).map_err(|_| InviteError::Garbled)?;
        let ((ticket, host), checksum): (_, [u8; CHECKSUM]) =
            codec::decode(&token).map_err(|_| InviteError::Garbled)?;
        let invite = Self { address: address.parse()?, host, ticket };
        invite.fingerprint().starts_with(&checksum).then_some(invite).ok_or(InviteError::Garbled)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invite_is_found_in_its_line_and_each_fault_is_named() {
        let ticket = Ticket { seat: 3, password: [7; 16] };
        let text =
            Invite { address: "ws://[::1]:80".parse().unwrap(), host: [9; 32], ticket }.to_string();
        for line in [format!("\u{feff}{text}\r\n"), format!("Frog 3: frog join '{text}'")] {
            assert_eq!(line.parse::<Invite>().unwrap().to_string(), text);
        }
        let token = text.split_once('@').unwrap().0;
        for (text, fault) in [
            ("pond".into(), InviteError::NoInvite),
            (format!("{text} {text}"), InviteError::NoInvite),
            (token.into(), InviteError::Garbled),
            (text.replacen("cH", "cI", 1), InviteError::Garbled),
            (format!("{token}@ws:/"), InviteError::Address),
            (format!("{token}@http://pond"), InviteError::Address),
            (format!("{token}@ws://pond/\u{9b}2J"), InviteError::Address),
            (format!("{token}@ws://pond:77640"), InviteError::Port),
            (format!("{token}@ws://pond:0"), InviteError::Port),
            (format!("{token}@ws://pond:"), InviteError::Port),
            (format!("{token}@ws://pond:x/"), InviteError::Port),
        ] {
            assert_eq!(text.parse::<Invite>().err(), Some(fault), "{text}");
        }
    }
}
