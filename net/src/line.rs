//! The channels between a match, which runs on a thread of its own, and whatever shows it.

use frog_engine::Game;
use frog_engine::seat::{Command, Update};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

/// A screen's end of the line. A local match stops when it is dropped.
pub struct ScreenEnd<G: Game> {
    /// News from the match.
    pub updates: UnboundedReceiver<Update<G>>,
    /// Orders to the match.
    pub commands: UnboundedSender<Command<G>>,
}

/// A match's end of the line.
pub struct MatchEnd<G: Game> {
    /// News for the screen.
    pub updates: UnboundedSender<Update<G>>,
    /// Orders from the screen.
    pub commands: UnboundedReceiver<Command<G>>,
}

/// A new line between a match and a screen.
pub fn line<G: Game>() -> (MatchEnd<G>, ScreenEnd<G>) {
    let (update_sender, updates) = unbounded_channel();
    let (command_sender, commands) = unbounded_channel();
    (MatchEnd { updates: update_sender, commands }, ScreenEnd { updates, commands: command_sender })
}

/// Passes the progress of a computation to a screen.
pub(crate) fn progress<G: Game>(updates: &UnboundedSender<Update<G>>) -> fhe_core::Progress {
    let updates = updates.clone();
    std::sync::Arc::new(move |work, done| _ = updates.send(Update::Progress { work, done }))
}
