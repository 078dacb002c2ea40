//! The line between a running match and whatever plays or shows it.
//!
//! A match, local or hosted, sends [`Update`]s and takes [`Command`]s. Terminals, pages and bots
//! know nothing else of it.

use std::sync::Arc;
use std::time::Duration;

use keygen::SeatSet;
use serde::{Deserialize, Serialize};

use crate::{Game, Profile, Record, ReportOf, Terms, Verdict};

/// Whether a seat's player is there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Presence {
    /// It is connected.
    Here,
    /// It is not connected, or has yet to join.
    #[default]
    Away,
    /// This process has no connection to the host, and so cannot tell.
    Unknown,
    /// It has left for good.
    Left,
    /// A quorum has dropped it.
    Dropped,
}

/// A seat, as a lobby shows it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    /// What it says of itself. The name is safe to print, and is the seat's own if it gave none.
    pub profile: Profile,
    /// Whether it is there.
    pub presence: Presence,
}

/// What those present can do about an absent player, besides waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Remedy {
    /// End the match, and erase its secrets.
    End,
    /// Play on without the absent player. It takes a quorum.
    Drop,
}

/// Who holds up the match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Absence {
    /// The seats that are not connected, or are long overdue.
    pub seats: SeatSet,
    /// Whether it is the host that cannot be reached. [`Remedy::End`] then needs nobody's consent.
    pub host: bool,
    /// Whether [`Remedy::Drop`] is possible.
    pub may_drop: bool,
    /// Each seat's vote so far. A remedy takes the votes of all who are present.
    pub votes: Vec<Option<Remedy>>,
}

/// News from a match, in the order in which it happened.
#[derive(Clone)]
pub enum Update<G: Game> {
    /// The first update of a match. It is sent again if `protection` changes.
    Seated {
        /// What is played.
        game: G,
        /// The seat that this line steers; `None` when it only watches.
        seat: Option<usize>,
        /// A line on how the match is protected, such as the back end and its keys.
        protection: String,
        /// The terms of a hosted match; `None` in local play.
        terms: Option<Terms>,
    },
    /// Every seat of a hosted match. It is sent again whenever one changes.
    Players(Vec<Player>),
    /// Who holds up the match, or `None` once nobody does.
    Absence(Option<Absence>),
    /// Words that are the same on every screen unless somebody is an impostor. No view comes until
    /// they are confirmed. They change if a seat is dropped before the keys are made.
    SafetyWords {
        /// The words.
        words: String,
        /// Whether this seat has confirmed them.
        confirmed: bool,
    },
    /// Long work, such as the key ceremony or the audit, has come this far.
    Progress {
        /// What is being done.
        work: &'static str,
        /// The share that is done, from 0 to 1.
        done: f32,
    },
    /// A turn has been played. A resumed match repeats its past turns.
    Turn {
        /// What this process may know of it.
        report: ReportOf<G>,
        /// By seat, the actions that counted, as far as this process knows them.
        actions: Vec<Option<G::Action>>,
        /// The seats that were asked and gave no action in time.
        late: SeatSet,
        /// The time from the last action to the views.
        took: Duration,
    },
    /// The match takes actions for a turn. It is sent again whenever a field changes.
    Choosing {
        /// The turn.
        turn: u32,
        /// The seats that have yet to act.
        waiting_for: SeatSet,
        /// The time that is left, while the timer runs.
        time_left: Option<Duration>,
    },
    /// The action for this turn is not of the kind that the rules asked for. Another may be given.
    Refused(u32),
    /// Something for the log of events.
    Notice(String),
    /// The scores have been opened. In a hosted match they are unchecked, and a verdict follows.
    Scores(Vec<u32>),
    /// The whole match, once a local one has ended or an audit has passed. It comes before the
    /// scores of the one and the verdict of the other.
    Record(Arc<Record>),
    /// The last update of a hosted match.
    Verdict(Verdict),
    /// This process cannot go on, for this reason.
    Failed(String),
}

/// What a person or a bot tells a match.
#[derive(Clone)]
pub enum Command<G: Game> {
    /// The action for a turn. Only the first for the turn being chosen counts.
    Act(u32, G::Action),
    /// No action in this turn, as if the time had run out.
    Pass(u32),
    /// Whether the player could act now: its page is open, or its bot has caught up with the past.
    /// The timer runs only then. A hosted match starts with `false`.
    Attending(bool),
    /// The safety words are the same on every screen.
    ConfirmWords,
    /// This seat's vote on the present [`Absence`].
    Vote(Remedy),
    /// Leave for good, and let the others finish. In local play it ends the match.
    Leave,
    /// In local play, the least time that a turn is shown when nobody has to choose. Zero skips to
    /// the end, and `None` pauses. Bots do not start until the screen has set it.
    Pace(Option<Duration>),
    /// Start a new match with the same players, once this one has ended.
    PlayAgain,
}
