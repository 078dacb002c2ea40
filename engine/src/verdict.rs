//! How a hosted match ended.

use keygen::SeatSet;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::listed;

/// Why a match ended as it did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Finding {
    /// Every message was the one that the protocol calls for.
    Passed,
    /// The same, but some turns were played under older circuits, and only their results were checked.
    PassedByResults,
    /// The match was played to its end without an audit.
    NotAudited,
    /// Those blamed sent a message that the protocol does not allow.
    Deviation,
    /// Those blamed stopped a match in which nothing was wrong.
    FalseAlarm,
    /// Something was wrong, and nothing shows whose fault it was.
    Unexplained,
    /// Those blamed were absent, and the others ended the match.
    Abandoned,
    /// The audit lacks the seeds of those blamed. That proves no cheating: the host may have dropped them.
    SeedsMissing,
    /// This seat left before the end, so it had no part in an audit.
    Left,
    /// This seat was absent, and a quorum played on without it.
    Dropped,
    /// Release 0.1.0 stored this match, and only that release can go on with it.
    NeedsOldRelease,
}

/// The end of a hosted match for one seat, or for the host.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    /// The scores that were opened, or else the last that a ledger showed.
    pub scores: Option<Vec<u32>>,
    /// Why the match ended as it did.
    pub finding: Finding,
    /// The seats that are at fault or missing.
    pub blame: SeatSet,
    /// Whether the host is at fault or missing.
    pub blames_host: bool,
}

impl Verdict {
    /// A verdict that names nobody.
    pub fn new(finding: Finding, scores: Option<Vec<u32>>) -> Self {
        Self { scores, finding, blame: SeatSet::default(), blames_host: false }
    }

    /// `passed`, `failed`, `incomplete` or `off`.
    pub fn audit(&self) -> &'static str {
        match self.finding {
            Finding::Passed | Finding::PassedByResults => "passed",
            Finding::NotAudited | Finding::Left => "off",
            Finding::Deviation | Finding::FalseAlarm | Finding::Unexplained => "failed",
            Finding::Abandoned
            | Finding::SeedsMissing
            | Finding::Dropped
            | Finding::NeedsOldRelease => "incomplete",
        }
    }

    /// Whether a program should exit with 0.
    pub fn is_success(&self) -> bool {
        matches!(self.audit(), "passed" | "off")
    }

    /// The last line of JSON: `scores` if there are any, `audit`, and `blame` if it names anybody.
    pub fn line(&self) -> String {
        let seats = self.blame.iter().map(|seat| json!(seat));
        let blame: Vec<_> = seats.chain(self.blames_host.then(|| json!("host"))).collect();
        let scores = self.scores.as_ref().map(|scores| format!("\"scores\":{},", json!(scores)));
        let blame = (!blame.is_empty()).then(|| format!(",\"blame\":{}", json!(blame)));
        let [scores, blame] = [scores, blame].map(Option::unwrap_or_default);
        format!("{{{scores}\"audit\":\"{}\"{blame}}}", self.audit())
    }

    /// The verdict in words, given what each seat is called.
    pub fn sentence(&self, name: impl Fn(usize) -> String) -> String {
        let who =
            listed(self.blame.iter().map(name).chain(self.blames_host.then(|| "the host".into())));
        match self.finding {
            Finding::Passed => "The audit passed: every player kept to the protocol.".into(),
            Finding::PassedByResults => "The audit passed. Turns that were played under an older \
                                         release were checked by their results only."
                .into(),
            Finding::NotAudited => "There was no audit, so this result rests on trust.".into(),
            Finding::Deviation => {
                format!("The match is void: {who} sent what the protocol does not allow.")
            }
            Finding::FalseAlarm => {
                format!("The match is void: {who} stopped it, though nothing was wrong.")
            }
            Finding::Unexplained => {
                "The match is void: a check failed, and nothing shows whose fault that was.".into()
            }
            Finding::Abandoned => {
                format!("The match was ended without {who}, unchecked. Its secrets are erased.")
            }
            Finding::SeedsMissing => format!(
                "The audit is incomplete: nothing came from {who}. That proves no cheating, but \
                 the result is unchecked."
            ),
            Finding::Dropped => "You were absent, and the others dropped you and played on.".into(),
            Finding::NeedsOldRelease => {
                "This match is unfinished, and only release 0.1.0 can finish \
                                         it. Its state folder is left as it was."
                    .into()
            }
            Finding::Left if self.scores.is_some() => {
                "You left this match. These scores are the host's word.".into()
            }
            Finding::Left => "You have left; the others play on.".into(),
        }
    }
}
