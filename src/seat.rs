//! The line between a running match and whatever shows it to a person.
//!
//! A match, local or hosted, sends [`Update`]s and takes [`Command`]s. The terminal and the
//! browser page know nothing else of it.

use std::sync::Arc;
use std::time::Duration;

use frog_game::{Move, Report, Scenario};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

/// News from a match, in the order in which it happened.
#[derive(Clone, Debug)]
pub enum Update {
    /// The first update: what is played, and by whom. Sent again if `protection` changes.
    Seated {
        /// The scenario.
        scenario: Arc<Scenario>,
        /// The frog that this screen steers; `None` when it only watches bots.
        seat: Option<usize>,
        /// A line on how the match is protected, such as the back end and its keys.
        protection: String,
    },
    /// The seats that are not connected. While there is one, the match waits.
    Missing(Vec<usize>),
    /// Words that are the same on every screen unless somebody is an impostor.
    SafetyWords(String),
    /// Long work, such as the key ceremony, has come this far.
    Progress {
        /// What is being done.
        work: &'static str,
        /// The share that is done, from 0 to 1.
        done: f32,
    },
    /// Every frog's move in the turn that is reported next. Only a local match knows them.
    Moves(Vec<Move>),
    /// A turn has been played. A resumed match repeats its past turns.
    Turn {
        /// What this process may know of it.
        report: Report,
        /// The time from the last move to the views.
        took: Duration,
        /// The move that counted for this screen's frog, which tells where it faces.
        moved: Move,
    },
    /// The match takes moves for a turn. Sent again whenever a field changes.
    Choosing {
        /// The turn.
        turn: u32,
        /// The seats that have yet to move.
        waiting_for: Vec<usize>,
        /// The time until a late frog stays; `None` without a timer or while it is paused.
        time_left: Option<Duration>,
    },
    /// Something for the event log, such as a player who left or who trusts the host.
    Notice(String),
    /// The match has ended with these scores.
    Over(Vec<u8>),
    /// The match has stopped, for this reason.
    Failed(String),
}

/// What a person tells a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// The move for a turn. Only the first for the turn being chosen counts.
    Move(u32, Move),
    /// Leave for good, and let the others finish.
    Leave,
}

/// A screen's end of the line. Dropping it stops this process's part in the match, which a
/// hosted match can resume.
pub struct ScreenEnd {
    /// News from the match.
    pub updates: UnboundedReceiver<Update>,
    /// Orders to the match.
    pub commands: UnboundedSender<Command>,
}

/// A match's end of the line.
pub struct MatchEnd {
    /// News for the screen.
    pub updates: UnboundedSender<Update>,
    /// Orders from the screen.
    pub commands: UnboundedReceiver<Command>,
}

/// A new line between a match and a screen.
pub fn line() -> (MatchEnd, ScreenEnd) {
    let (update_sender, updates) = unbounded_channel();
    let (command_sender, commands) = unbounded_channel();
    (MatchEnd { updates: update_sender, commands }, ScreenEnd { updates, commands: command_sender })
}
