//! What a game brings to the player.

use std::time::Duration;

use frog_engine::Game;
use frog_engine::driver::Lineup;
use frog_engine::seat::{Command, Update};
use serde::de::DeserializeOwned;

/// All that a page knows of a match. The page draws its frames, and sends it orders.
///
/// Each `now` is the time since the page was opened.
pub trait Screen: Default + Send + 'static {
    /// What is played.
    type Game: Game;
    /// What the page sends, as JSON.
    type Order: DeserializeOwned;

    /// Takes in news from the match. After a match has ended, [`Update::Seated`] starts the next.
    fn apply(&mut self, update: Update<Self::Game>, now: Duration);

    /// Takes a person's order.
    fn order(&mut self, order: Self::Order, now: Duration);

    /// Gives the next command for the match. It is called until it gives none.
    fn poll(&mut self, now: Duration) -> Option<Command<Self::Game>>;

    /// When [`poll`](Self::poll) has something to do, unless news or an order comes first.
    fn wake_at(&self) -> Option<Duration> {
        None
    }

    /// The JSON that the page draws next.
    fn frame(&mut self, now: Duration) -> String;

    /// The match against bots that the page plays when it has no invite.
    fn demo() -> Option<Lineup<Self::Game>> {
        None
    }
}
