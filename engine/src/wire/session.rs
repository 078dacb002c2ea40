//! Messages of any size in small, encrypted frames.
//!
//! Short messages share a frame. A long one is named by its digest and sent in pieces. The pieces
//! that have arrived outlast the connection, and each side's first frame tells how many bytes it
//! holds of which message. So when the same message is sent again, it goes on where it was cut.

use std::collections::VecDeque;

use fhe_core::codec;
use keygen::channel::{BrokenLink, Call, Link, Secret};
use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;

use super::Invite;
use crate::hosted::PROTOCOL;

/// The bytes of messages in a frame, with eight for each length. A cut loses at most one frame.
const ROOM: usize = 16 << 10;
/// The most bytes in a frame.
pub const FRAME_LIMIT: usize = ROOM + 512;
/// The unfinished messages that are kept. After a cut, a peer may begin others before the last.
const UNFINISHED: usize = 4;

/// The start of a long message's digest. It guards against accidents only: its sender could send
/// any bytes in any case.
type Name = [u8; 16];

/// Why a connection must be closed.
#[derive(Debug, thiserror::Error)]
pub enum WireError {
    /// The caller speaks another protocol.
    #[error("it runs another version ({PROTOCOL}); all must run the same")]
    OtherVersion,
    /// The caller wants another host.
    #[error(
        "the invite is for another match than the one at this address; ask the host for a new one"
    )]
    OtherMatch,
    /// A frame is not from the peer.
    #[error(transparent)]
    Broken(#[from] BrokenLink),
    /// A frame does not decode, or its piece does not follow what has arrived.
    #[error("a frame is malformed")]
    Malformed,
    /// A message is longer than this.
    #[error("a message has more than {0} bytes")]
    TooLong(usize),
}

#[derive(Default, Serialize, Deserialize)]
struct Frame<'a> {
    /// In a side's first frame, how many bytes it has of each unfinished message.
    held: Option<Vec<(Name, u32)>>,
    #[serde(borrow)]
    messages: Vec<&'a Bytes>,
    /// Some of the long message that follows those.
    #[serde(borrow)]
    piece: Option<Piece<'a>>,
}

#[derive(Serialize, Deserialize)]
struct Piece<'a> {
    name: Name,
    length: u32,
    offset: u32,
    #[serde(borrow)]
    bytes: &'a Bytes,
}

/// The long messages from one peer that have yet to arrive whole, on whichever connection.
pub struct Reassembly {
    limit: usize,
    /// The one that grew last comes last.
    unfinished: Vec<(Name, Vec<u8>)>,
}

impl Reassembly {
    /// For a peer whose messages have at most `limit` bytes.
    pub fn new(limit: usize) -> Self {
        Self { limit, unfinished: Vec::new() }
    }

    /// Adds a piece, and gives its message if that is now whole.
    fn add(&mut self, piece: &Piece) -> Result<Option<Vec<u8>>, WireError> {
        let (length, offset) = (piece.length as usize, piece.offset as usize);
        let known = self.unfinished.iter().position(|(name, _)| *name == piece.name);
        let mut bytes = known.map(|index| self.unfinished.remove(index).1).unwrap_or_default();
        let room = length.checked_sub(offset).ok_or(WireError::Malformed)?;
        if offset > bytes.len() || piece.bytes.len() > room {
            return Err(WireError::Malformed);
        }
        bytes.truncate(offset);
        bytes.extend_from_slice(piece.bytes);
        if bytes.len() == length {
            return Ok(Some(bytes));
        }
        self.unfinished.push((piece.name, bytes));
        let size =
            |held: &[(Name, Vec<u8>)]| held.iter().map(|(_, bytes)| bytes.len()).sum::<usize>();
        while self.unfinished.len() > UNFINISHED || size(&self.unfinished) > self.limit {
            self.unfinished.remove(0);
        }
        Ok(None)
    }
}

/// What a frame brought.
pub struct Opened {
    /// The messages that are now whole, in order.
    pub messages: Vec<Vec<u8>>,
    /// The share of a long message that has arrived, if the frame left one unfinished.
    pub arriving: Option<f32>,
    /// Whether it brought next to nothing, as a heartbeat does.
    pub is_idle: bool,
}

/// A call that the host has yet to answer.
pub struct Dial(Call);

impl Dial {
    /// Calls the host of `invite`, with the frame to send after [`PROTOCOL`].
    pub fn new(invite: &Invite) -> Result<(Self, Vec<u8>), WireError> {
        let (call, frame) = Call::new(&invite.host, PROTOCOL.as_bytes())?;
        Ok((Self(call), frame))
    }

    /// The session, if `answer` comes from the host that was called.
    pub fn complete(self, answer: &[u8]) -> Result<Session, WireError> {
        Ok(Session::new(self.0.complete(answer)?))
    }
}

/// One end of one connection.
pub struct Session {
    link: Link,
    queue: VecDeque<Vec<u8>>,
    /// The long message at the head of the queue, and how many of its bytes the peer has.
    sending: Option<(Name, usize)>,
    /// What the peer held when it connected. Long messages wait until it has said.
    peer_held: Option<Vec<(Name, u32)>>,
    has_spoken: bool,
}

impl Session {
    /// Answers a caller's `version` and `call` as the owner of `host`, with the frame to send back.
    /// An error's text is for the caller.
    pub fn answer(
        host: &Secret,
        version: &[u8],
        call: &[u8],
    ) -> Result<(Self, Vec<u8>), WireError> {
        if version != PROTOCOL.as_bytes() {
            return Err(WireError::OtherVersion);
        }
        let (link, frame) = Link::answer(host, version, call).map_err(|_| WireError::OtherMatch)?;
        Ok((Self::new(link), frame))
    }

    fn new(link: Link) -> Self {
        Self { link, queue: VecDeque::new(), sending: None, peer_held: None, has_spoken: false }
    }

    /// Queues a message.
    pub fn send(&mut self, message: Vec<u8>) {
        self.queue.push_back(message);
    }

    /// Whether [`seal`](Self::seal) has something to send.
    pub fn is_ready(&self) -> bool {
        self.queue.front().is_some_and(|next| is_short(next) || self.peer_held.is_some())
    }

    /// The next frame. With nothing to send, it is a heartbeat. The first has one short message at
    /// most, for a host reads no further until it has admitted the caller.
    pub fn seal(&mut self, received: &Reassembly) -> Result<Vec<u8>, WireError> {
        let is_first = !std::mem::replace(&mut self.has_spoken, true);
        let held = received.unfinished.iter().map(|(name, bytes)| (*name, bytes.len() as u32));
        let mut frame = Frame { held: is_first.then(|| held.collect()), ..Frame::default() };
        let (mut room, mut finished) = (ROOM, 0);
        for message in self.queue.iter().take(if is_first { 1 } else { usize::MAX }) {
            if let Some(left) = room.checked_sub(message.len() + 8) {
                frame.messages.push(Bytes::new(message));
                (room, finished) = (left, finished + 1);
                continue;
            }
            if let Some(held) = self.peer_held.as_mut().filter(|_| !is_short(message)) {
                let (name, offset) = self.sending.take().unwrap_or_else(|| resume(message, held));
                let end = message.len().min(offset + room);
                let length = message.len().try_into().map_err(|_| WireError::Malformed)?;
                let bytes = Bytes::new(&message[offset..end]);
                frame.piece = Some(Piece { name, length, offset: offset as u32, bytes });
                self.sending = (end < message.len()).then_some((name, end));
                finished += usize::from(self.sending.is_none());
            }
            break;
        }
        let sealed = self.link.seal(&codec::encode(&frame))?;
        self.queue.drain(..finished);
        Ok(sealed)
    }

    /// Reads the peer's next frame.
    pub fn open(&mut self, frame: &[u8], received: &mut Reassembly) -> Result<Opened, WireError> {
        let mut plain = Vec::new();
        self.link.open(frame, &mut plain)?;
        let Frame { held, messages, piece } =
            codec::decode(&plain).map_err(|_| WireError::Malformed)?;
        self.peer_held = held.or(self.peer_held.take());
        let lengths = messages.iter().map(|message| message.len());
        let mut lengths = lengths.chain(piece.iter().map(|piece| piece.length as usize));
        if lengths.any(|length| length > received.limit) {
            return Err(WireError::TooLong(received.limit));
        }
        let mut messages: Vec<_> = messages.into_iter().map(|message| message.to_vec()).collect();
        let mut arriving = None;
        if let Some(piece) = piece {
            match received.add(&piece)? {
                Some(message) => messages.push(message),
                None => arriving = Some(piece.offset as f32 / piece.length as f32),
            }
        }
        Ok(Opened { is_idle: messages.is_empty() && plain.len() < ROOM, messages, arriving })
    }
}

fn is_short(message: &[u8]) -> bool {
    message.len() + 8 <= ROOM
}

/// The name of a long message, and the byte at which it goes on. The peer's word counts once, since
/// it forgets a message that is whole.
fn resume(message: &[u8], held: &mut Vec<(Name, u32)>) -> (Name, usize) {
    let name = *blake3::hash(message).as_bytes().first_chunk().expect("a digest is longer");
    let known = held.iter().position(|(other, _)| *other == name);
    (name, known.map_or(0, |index| message.len().min(held.swap_remove(index).1 as usize)))
}

#[cfg(test)]
mod tests {
    use rand::{Rng, RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::hosted::Ticket;

    const LIMIT: usize = 1 << 20;

    /// A sender, and a receiver that has told it what it holds.
    fn connect(received: &Reassembly) -> (Session, Session) {
        let (host, ticket) = (Secret::fresh(), Ticket { seat: 0, password: [0; 16] });
        let invite =
            Invite { address: "ws://pond".parse().unwrap(), host: host.public_key(), ticket };
        let (dial, call) = Dial::new(&invite).unwrap();
        let (mut receiver, answer) = Session::answer(&host, PROTOCOL.as_bytes(), &call).unwrap();
        let mut sender = dial.complete(&answer).unwrap();
        sender.open(&receiver.seal(received).unwrap(), &mut Reassembly::new(LIMIT)).unwrap();
        (sender, receiver)
    }

    #[test]
    fn messages_arrive_in_order_through_cuts_and_no_byte_arrives_twice() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let sizes = [0, 1, 300, ROOM - 9, ROOM - 8, ROOM - 7, ROOM, 2 * ROOM, 200_000, LIMIT];
        let mut messages: Vec<_> =
            (0..60).map(|_| vec![0; sizes[rng.random_range(0..10)]]).collect();
        messages.iter_mut().for_each(|message| rng.fill_bytes(message));
        let (mut received, mut arrived, mut bytes) = (Reassembly::new(LIMIT), Vec::new(), 0);
        while arrived.len() < messages.len() {
            let (mut sender, mut receiver) = connect(&received);
            messages[arrived.len()..]
                .iter()
                .take(5)
                .for_each(|message| sender.send(message.clone()));
            for _ in 0..rng.random_range(0..12) {
                let frame = sender.seal(&Reassembly::new(LIMIT)).unwrap();
                assert!(frame.len() <= FRAME_LIMIT);
                bytes += frame.len();
                arrived.extend(receiver.open(&frame, &mut received).unwrap().messages);
            }
        }
        assert!(arrived == messages);
        let least: usize = messages.iter().map(Vec::len).sum();
        assert!(bytes < least + least / 100, "{bytes} bytes carried {least}");
    }

    #[test]
    fn short_messages_share_a_frame_but_the_first_goes_alone() {
        let mut received = Reassembly::new(LIMIT);
        let (mut sender, mut receiver) = connect(&received);
        (0..9).for_each(|byte| sender.send(vec![byte; 100]));
        let counts = [(); 3].map(|()| {
            let opened = receiver.open(&sender.seal(&received).unwrap(), &mut received).unwrap();
            (opened.messages.len(), opened.is_idle)
        });
        assert_eq!(counts, [(1, false), (8, false), (0, true)]);
    }

    #[test]
    fn a_peer_cannot_make_the_other_hold_more_than_the_limit() {
        let mut received = Reassembly::new(LIMIT);
        let (mut sender, mut receiver) = connect(&received);
        sender.send(vec![0; LIMIT + 1]);
        let opened = receiver.open(&sender.seal(&received).unwrap(), &mut received);
        assert!(matches!(opened, Err(WireError::TooLong(LIMIT))));

        let bytes = vec![0; LIMIT / 2];
        let piece = |name, offset| Piece {
            name: [name; 16],
            length: LIMIT as u32,
            offset,
            bytes: Bytes::new(&bytes),
        };
        (0..9).for_each(|name| assert!(received.add(&piece(name, 0)).unwrap().is_none()));
        assert_eq!(received.unfinished.len(), 2);
        assert!(received.add(&piece(0, 1)).is_err() && received.add(&piece(8, u32::MAX)).is_err());
    }
}
