//! The Noise session between a player and the host.
//!
//! The pattern is NK: the caller knows the host's key from its invite, and says who it is only
//! inside the session, where a recording of the call is of no use.

use snow::{Builder, HandshakeState, TransportState};

use super::{PublicKey, Secret, TAG};

/// An ephemeral key, and the tag of an empty payload.
const HANDSHAKE: usize = 32 + TAG;

/// A frame that the other end of the link did not send, or not in this order.
#[derive(Debug, thiserror::Error)]
#[error("a frame failed authentication")]
pub struct BrokenLink;

impl From<snow::Error> for BrokenLink {
    fn from(_: snow::Error) -> Self {
        Self
    }
}

/// A call that the host has yet to answer.
pub struct Call(HandshakeState);

impl Call {
    /// Calls the owner of `host`, with the frame to send. Both ends must give the same `context`.
    pub fn new(host: &PublicKey, context: &[u8]) -> Result<(Self, Vec<u8>), BrokenLink> {
        let mut state = builder(context)?.remote_public_key(host)?.build_initiator()?;
        let mut frame = vec![0; HANDSHAKE];
        state.write_message(&[], &mut frame)?;
        Ok((Self(state), frame))
    }

    /// The link, if `answer` comes from the host that was called.
    pub fn complete(mut self, answer: &[u8]) -> Result<Link, BrokenLink> {
        self.0.read_message(answer, &mut [])?;
        Ok(Link(self.0.into_transport_mode()?))
    }
}

/// One end of a session. Frames must arrive once each, and in order.
pub struct Link(TransportState);

impl Link {
    /// The most bytes in a frame, as Noise has it.
    pub const FRAME: usize = 65_535;
    /// The most bytes that a frame carries.
    pub const PAYLOAD: usize = Self::FRAME - TAG;

    /// Answers a `call` that was meant for the owner of `host`, with the frame to send back.
    pub fn answer(
        host: &Secret,
        context: &[u8],
        call: &[u8],
    ) -> Result<(Self, Vec<u8>), BrokenLink> {
        let key = host.private_key();
        let mut state = builder(context)?.local_private_key(&key.0)?.build_responder()?;
        state.read_message(call, &mut [])?;
        let mut frame = vec![0; HANDSHAKE];
        state.write_message(&[], &mut frame)?;
        Ok((Self(state.into_transport_mode()?), frame))
    }

    /// The next frame, which carries at most [`Self::PAYLOAD`] bytes.
    pub fn seal(&mut self, payload: &[u8]) -> Result<Vec<u8>, BrokenLink> {
        let mut frame = vec![0; payload.len() + TAG];
        self.0.write_message(payload, &mut frame)?;
        Ok(frame)
    }

    /// Appends what the next frame carries to `message`, and tells how long that is.
    pub fn open(&mut self, frame: &[u8], message: &mut Vec<u8>) -> Result<usize, BrokenLink> {
        let start = message.len();
        message.resize(start + frame.len().checked_sub(TAG).ok_or(BrokenLink)?, 0);
        Ok(self.0.read_message(frame, &mut message[start..])?)
    }
}

fn builder(context: &[u8]) -> Result<Builder<'_>, snow::Error> {
    Builder::new("Noise_NK_25519_AESGCM_SHA256".parse()?).prologue(context)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn linked() -> (Link, Link) {
        let host = Secret::fresh();
        let (call, frame) = Call::new(&host.public_key(), b"v1").unwrap();
        let (answerer, frame) = Link::answer(&host, b"v1", &frame).unwrap();
        (call.complete(&frame).unwrap(), answerer)
    }

    #[test]
    fn frames_of_every_size_arrive_once_and_in_order() {
        let (mut player, mut host) = linked();
        for size in [0, 1, Link::PAYLOAD] {
            let frame = player.seal(&vec![7; size]).unwrap();
            let mut message = Vec::new();
            assert_eq!(host.open(&frame, &mut message).unwrap(), size);
            assert_eq!(message, vec![7; size]);
            assert!(host.open(&frame, &mut message).is_err(), "a frame was taken twice");
        }
        player.seal(b"dropped").unwrap();
        assert!(host.open(&player.seal(b"next").unwrap(), &mut Vec::new()).is_err());
    }

    #[test]
    fn only_the_invites_host_can_answer() {
        let host = Secret::fresh();
        let (call, frame) = Call::new(&host.public_key(), b"v1").unwrap();
        assert!(Link::answer(&Secret::fresh(), b"v1", &frame).is_err());
        assert!(Link::answer(&host, b"v2", &frame).is_err());

        let (_, other_call) = Call::new(&host.public_key(), b"v1").unwrap();
        let (_, recorded) = Link::answer(&host, b"v1", &other_call).unwrap();
        assert!(call.complete(&recorded).is_err());
    }
}
