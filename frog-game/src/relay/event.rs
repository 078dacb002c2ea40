//! What the machines ask of the program that runs them, and what they tell it.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Refusal;
use crate::online::Stage;
use crate::{Move, Report, Scenario};

/// What a host does or learns, in order. A host that resumes repeats what it had learnt.
#[derive(Debug)]
pub enum HostEvent {
    /// Send this on a seat's connection.
    Send(usize, Vec<u8>),
    /// Close a seat's connection, once all has been sent.
    Expel(usize, Refusal),
    /// This share of the log has been replayed.
    Resuming(f32),
    /// A new round has begun, in this stage.
    Entered(Stage),
    /// This seat did not move in time, and stays.
    Late(usize),
    /// This seat has left.
    Left(usize),
    /// A turn has been played. The report holds no view.
    Turn(Report),
    /// The match has ended with these scores.
    Over(Vec<u8>),
}

/// What a guest does or learns, in order. A guest that resumes repeats what it had learnt.
#[derive(Debug)]
pub enum GuestEvent {
    /// Send this to the host, if there is a connection.
    Send(Vec<u8>),
    /// The scenario has arrived.
    Seated(Arc<Scenario>),
    /// The seats have exchanged their keys.
    Introduced {
        /// To compare aloud.
        safety_words: String,
        /// The seats that skip the replay.
        trusting: Vec<usize>,
    },
    /// This share of the log has been replayed.
    Resuming(f32),
    /// A new round has begun, in this stage.
    Entered(Stage),
    /// These seats are not connected.
    Missing(Vec<usize>),
    /// The match takes moves.
    Choosing {
        /// The turn.
        turn: u32,
        /// The seats that have yet to move.
        waiting_for: Vec<usize>,
        /// The time that they have left, while the timer runs.
        time_left: Option<Duration>,
    },
    /// This seat did not move in time, and stays.
    Late(usize),
    /// This other seat has left.
    Left(usize),
    /// A turn has been played, with this move of the guest's.
    Turn(Report, Move),
    /// The guest has no more rounds to play.
    Ended(Ending),
    /// The host knows that the guest is done.
    Dismissed,
}

/// How a match ended for a guest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// It was played to the end.
    Scores(Vec<u8>),
    /// The seat left before the end.
    Left,
}
