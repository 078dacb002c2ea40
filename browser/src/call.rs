//! What a worker and its module tell each other. `web/src/player/module.js` describes the same JSON.
//!
//! Each is a value in JSON and a string of bytes, which is empty unless its variant says otherwise.

use frog_engine::wire::Invite;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The kind, seat and number of a record.
pub type Name = (u8, u8, u64);

/// What a worker asks of its module.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Call {
    /// Read this invite.
    Read(String),
    Seat(SeatCall),
    Line(LineCall),
}

/// What the worker that plays the seat asks.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SeatCall {
    /// The bytes are a stored record of the seat that is taken next.
    Restore(Name),
    /// Take a seat, or resume it.
    Sit {
        invite: String,
        name: String,
        is_host_page: bool,
    },
    /// Play against bots.
    Demo,
    Order(Value),
    Connected,
    Disconnected,
    /// The bytes are a message from the host.
    Message,
    /// Do the next piece of work.
    Poll,
}

/// What the worker that keeps the connection asks.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LineCall {
    /// Start the handshake with the host of this invite.
    Dial(String),
    /// The bytes have come from the socket.
    Open,
    /// The bytes are a message for the host.
    Seal,
    Heartbeat,
}

/// What a module tells its worker, during a call.
#[derive(Serialize)]
#[serde(rename_all = "snake_case", tag = "kind")]
pub enum Event<'a> {
    /// What an invite holds. `id` names its seat, and `rematch` is the invite to the next match.
    Invite { id: &'a str, address: String, rematch: String },
    /// The call has failed.
    Error { reason: &'a str },

    /// The bytes are a record's new value. Nothing that follows may be acted on until it is stored.
    Put { name: Name },
    /// The same, for a record that is deleted.
    Delete { name: Name },
    /// The bytes are a message, for the host or from it.
    Message,
    /// The bytes are the screen's next frame. It shows nothing that has yet to be stored, so it is
    /// passed on at once, even from the middle of a computation.
    Frame,
    /// Whether there is anything to say to the host.
    NeedsHost { needs: bool },
    /// The host has given this player its seat.
    Seated,
    /// The match is over, and the person wants another.
    Rematch,
    /// Nothing is left to do until a call comes, or until this time has passed.
    Idle { milliseconds: Option<f64> },

    /// The handshake starts with this text. The times are those of [`frog_engine::wire`].
    Greeting { text: &'a str, heartbeat_ms: u128, silence_ms: u128 },
    /// The bytes go to the socket.
    Write,
    /// The handshake is complete.
    Connected,
}

/// Reads the invite of a call.
pub fn invite(text: &str) -> Result<Invite, String> {
    text.parse::<Invite>().map_err(|error| error.to_string())
}
