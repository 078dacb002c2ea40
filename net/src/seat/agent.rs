//! An agent on a thread of its own, so that a match goes on while it thinks.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use frog_engine::Game;
use frog_engine::agent::{Autoplay, Reaction};
use frog_engine::seat::Update;
use tokio::sync::mpsc::UnboundedSender;

use crate::agents::LAST_WORDS;

/// A reaction, or why the agent cannot play on.
pub(super) type Output<G> = Result<Reaction<G>, String>;

pub(super) struct AgentThread<G: Game> {
    updates: Sender<Update<G>>,
    /// Closes when the agent has been dropped.
    ended: Receiver<()>,
}

impl<G: Game> AgentThread<G> {
    pub(super) fn spawn(mut autoplay: Autoplay<G>, output: UnboundedSender<Output<G>>) -> Self {
        let ((updates, inbox), (running, ended)) = (mpsc::channel(), mpsc::channel());
        thread::spawn(move || {
            let mut react = |reaction| _ = output.send(Ok(reaction));
            if let Err(reason) =
                inbox.iter().try_for_each(|next| autoplay.handle(&next, &mut react))
            {
                output.send(Err(reason)).ok();
            }
            drop((autoplay, running));
        });
        Self { updates, ended }
    }

    /// An agent that has ended has said why.
    pub(super) fn tell(&self, update: &Update<G>) {
        self.updates.send(update.clone()).ok();
    }

    /// Gives the agent time for its last updates and its end.
    pub(super) fn finish(self) {
        drop(self.updates);
        self.ended.recv_timeout(2 * LAST_WORDS).ok();
    }
}
