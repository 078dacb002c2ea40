//! What the players of a hosted match agree to.

use serde::{Deserialize, Serialize};

/// The host's choices. The safety words depend on them, so every player has the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    /// Whether the players check each other afterwards, which shows them the whole match.
    pub audit: bool,
    /// How many players can drop an absent one and play on.
    pub quorum: Option<u8>,
    /// The time for an action; 0 is no limit.
    pub turn_seconds: u32,
    /// After this long the players give up on an absent one without being asked.
    pub absent_seconds: Option<u32>,
}

impl Default for Terms {
    fn default() -> Self {
        Self { audit: true, quorum: None, turn_seconds: 60, absent_seconds: None }
    }
}

impl Terms {
    /// Why a match of this many seats cannot have these terms.
    pub fn check(&self, seats: usize) -> Result<(), String> {
        // Two groups of half the seats could each drop the other, and use one pad twice.
        let allowed = seats / 2 + 1..seats;
        match self.quorum {
            Some(_) if allowed.is_empty() => Err("a quorum needs at least three seats".into()),
            Some(quorum) if !allowed.contains(&quorum.into()) => Err(format!(
                "a quorum is more than half of the {seats} seats and fewer than all: {} to {}",
                allowed.start,
                allowed.end - 1
            )),
            _ => Ok(()),
        }
    }

    /// What every screen says before the first action, a sentence or two for each term.
    pub fn sentences(&self) -> Vec<String> {
        let audit = if self.audit {
            "When the match ends, an audit checks every player. It shows the whole match to all \
             players, and nothing to the host."
        } else {
            "There is no audit: the match stays secret for good, and its result rests on trusting \
             every player's program."
        };
        let quorum = match self.quorum {
            Some(quorum) => format!(
                "Any {quorum} players can drop an absent one and play on. So any {quorum} who \
                 conspire can also read everything, unnoticed."
            ),
            None => {
                "The match waits for an absent player, unless the others agree to end it.".into()
            }
        };
        let timer = match self.turn_seconds {
            0 => "There is no time limit for a turn.".into(),
            seconds => format!("You have {seconds} s for a turn."),
        };
        let absence = (self.absent_seconds)
            .map(|seconds| format!("A player who is absent for {seconds} s is given up on."));
        [audit.into(), quorum, timer].into_iter().chain(absence).collect()
    }

    /// What leaving means for one of `players` who are still in the match.
    pub fn leaving(&self, players: usize) -> &'static str {
        match (players, self.audit) {
            (..=1, _) => "If you leave, the match ends and the scores are opened.",
            (2, false) => {
                "If you leave, the match ends and the scores are opened, so that the other player \
                 never holds the whole key. Your views and moves stay secret."
            }
            (2, true) => {
                "If you leave, the other player gets your share of the key, and can then read the \
                 whole match, your past included. You cannot come back."
            }
            (_, true) => {
                "If you leave, the others split your share of the key. Together they can then read \
                 the whole match, your past included, and the audit shows it to each. You cannot \
                 come back."
            }
            (_, false) => {
                "If you leave, the others split your share of the key. If all of them conspire, \
                 they can then read the whole match, your past included. You cannot come back."
            }
        }
    }
}

/// Where a player's program came from, as that program says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Client {
    /// The player's own.
    #[default]
    Own,
    /// A page that the host served, and could have changed.
    HostPage,
    /// A bot that the host runs, so the host holds its share.
    HostBot,
}

/// What a player tells the others of itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    /// Its name, of at most [`NAME_LIMIT`](Self::NAME_LIMIT) bytes; may be empty.
    pub name: String,
    /// Whether it opens the host's ciphertexts without computing them itself.
    pub trusts_host: bool,
    /// Where its program came from.
    pub client: Client,
}

impl Profile {
    /// The most bytes in a name.
    pub const NAME_LIMIT: usize = 48;

    /// What the others are told of this player, who is called `name`.
    pub fn caveats(&self, name: &str) -> Vec<String> {
        let client = match self.client {
            Client::Own => None,
            Client::HostPage => {
                Some("plays on the host's copy of the page, which the host could change")
            }
            Client::HostBot => Some(
                "is a bot that the host runs, so the host learns its views, and the whole match in an audit",
            ),
        };
        let trust =
            self.trusts_host.then_some("trusts the host, and checks its work only in an audit");
        client.into_iter().chain(trust).map(|caveat| format!("{name} {caveat}")).collect()
    }
}
