//! What goes over a WebSocket between a player and its host, without the socket.
//!
//! The caller sends [`PROTOCOL`](crate::hosted::PROTOCOL) as text, and its half of a Noise
//! handshake. The host answers with the other half, or with its reason to refuse as text. From then
//! on each binary WebSocket message is one frame of a [`Session`].

mod invite;
mod session;

use std::time::Duration;

pub use invite::{Address, Invite, InviteError};
pub use session::{Dial, FRAME_LIMIT, Opened, Reassembly, Session, WireError};

/// A side that has sent nothing for this long sends a frame without content.
pub const HEARTBEAT: Duration = Duration::from_secs(2);
/// A connection that brings no frame for this long is lost. Frames are small, so any line of
/// 20 kbit/s brings one sooner.
pub const SILENCE: Duration = Duration::from_secs(8);
