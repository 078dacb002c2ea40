//! Where the rules leave a request and find its answer.
//!
//! The rules are a coroutine, written with `async` so that they read from top to bottom. No
//! executor runs them: a course polls them once for each answer.

use std::cell::{Cell, RefCell};
use std::task::Poll;

use fhe_core::Sealed;
use keygen::Audience;

use super::{InputRound, Sent};
use crate::record::History;

/// What a course needs of the players.
pub(crate) enum Request {
    /// That each parcel be opened to its audience.
    Open(Vec<(Audience, Sealed)>),
    /// Their inputs.
    Inputs(InputRound),
}

/// The answer to a step.
#[derive(Default)]
pub(crate) enum Reply {
    /// For a step that asked nothing. In place of a turn's inputs, it ends the match.
    #[default]
    None,
    /// The words of each parcel; `None` for those that were not opened to this process.
    Opened(Vec<Option<Vec<u32>>>),
    Inputs(Sent),
}

impl Reply {
    /// The words of parcels that are not encrypted.
    pub fn without_key(parcels: &[(Audience, Sealed)]) -> Self {
        Self::Opened(parcels.iter().map(|(_, sealed)| sealed.words_without_key()).collect())
    }
}

#[derive(Default)]
pub(super) struct Exchange {
    request: Cell<Option<Request>>,
    reply: Cell<Reply>,
    failed: Cell<bool>,
    pub history: RefCell<History>,
}

impl Exchange {
    pub async fn ask(&self, request: Request) -> Reply {
        self.request.set(Some(request));
        self.pause().await;
        self.reply.take()
    }

    /// Returns to the course once.
    pub async fn pause(&self) {
        let mut has_paused = false;
        let poll = |_: &mut std::task::Context| match std::mem::replace(&mut has_paused, true) {
            true => Poll::Ready(()),
            false => Poll::Pending,
        };
        std::future::poll_fn(poll).await;
    }

    pub fn take_request(&self) -> Option<Request> {
        self.request.take()
    }

    pub fn answer(&self, reply: Reply) {
        self.reply.set(reply);
    }

    /// Has the course fail at its next step.
    pub fn fail(&self) {
        self.failed.set(true);
    }

    pub fn has_failed(&self) -> bool {
        self.failed.get()
    }
}
