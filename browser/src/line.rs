//! The handshake and the frames of one connection after another.

use frog_engine::hosted::{MESSAGE_LIMIT, PROTOCOL};
use frog_engine::wire::{Dial, HEARTBEAT, Reassembly, SILENCE, Session, WireError};

use crate::abi::emit;
use crate::call::{self, Event, LineCall};

pub struct Line {
    dial: Option<Dial>,
    session: Option<Session>,
    received: Reassembly,
}

impl Line {
    pub fn new() -> Self {
        Self { dial: None, session: None, received: Reassembly::new(MESSAGE_LIMIT) }
    }

    /// After an error the worker closes the socket.
    pub fn call(&mut self, call: LineCall, bytes: Vec<u8>) -> Result<(), String> {
        let outcome = match call {
            LineCall::Dial(invite) => Dial::new(&call::invite(&invite)?).map(|(dial, frame)| {
                (self.dial, self.session) = (Some(dial), None);
                let (heartbeat_ms, silence_ms) = (HEARTBEAT.as_millis(), SILENCE.as_millis());
                emit(Event::Greeting { text: PROTOCOL, heartbeat_ms, silence_ms }, &[]);
                emit(Event::Write, &frame);
            }),
            LineCall::Open => self.open(&bytes),
            LineCall::Seal => {
                self.session.as_mut().ok_or("there is no connection")?.send(bytes);
                self.flush(false)
            }
            LineCall::Heartbeat => self.flush(true),
        };
        outcome.map_err(|error| error.to_string())
    }

    fn open(&mut self, frame: &[u8]) -> Result<(), WireError> {
        if let Some(dial) = self.dial.take() {
            self.session = Some(dial.complete(frame)?);
            emit(Event::Connected, &[]);
        } else if let Some(session) = &mut self.session {
            let opened = session.open(frame, &mut self.received)?;
            opened.messages.iter().for_each(|message| emit(Event::Message, message));
        }
        // Long messages have waited for the host's first frame.
        self.flush(false)
    }

    fn flush(&mut self, mut must_write: bool) -> Result<(), WireError> {
        let Some(session) = &mut self.session else { return Ok(()) };
        while std::mem::take(&mut must_write) || session.is_ready() {
            emit(Event::Write, &session.seal(&self.received)?);
        }
        Ok(())
    }
}
