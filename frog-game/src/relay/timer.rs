//! The time that a turn allows, which runs only while everybody is there.

use std::time::{Duration, Instant};

/// A countdown that can be paused.
pub(super) struct Timer {
    /// What was left when it last stopped.
    left: Duration,
    running_since: Option<Instant>,
}

impl Timer {
    /// A paused timer with all of its `time`.
    pub(super) fn new(time: Duration) -> Self {
        Self { left: time, running_since: None }
    }

    /// Runs or pauses the timer from `now` on, and tells the time that is left if it runs.
    pub(super) fn set(&mut self, running: bool, now: Instant) -> Option<Duration> {
        if let Some(since) = self.running_since {
            self.left = self.left.saturating_sub(now - since);
        }
        self.running_since = running.then_some(now);
        running.then_some(self.left)
    }
}
