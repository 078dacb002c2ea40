//! How the match stands, in the words that every screen uses.

use frog_engine::seat::{Presence, Remedy};
use frog_engine::{Finding, Verdict};
use serde::Serialize;

use super::guide::why_it_ended;
use super::journal::Tone;
use super::model::{Model, Setting, Work};
use super::playback::Playback;

/// For how many turns a notice, or the goal at the start, stays in sight.
const NEWS_TURNS: u32 = 3;

/// Something that the person can do about an absent player.
#[derive(Serialize)]
pub struct Ballot {
    /// The vote.
    pub remedy: Remedy,
    /// What it does, and who is for it so far.
    pub label: String,
    /// What to tell the person before they cast it.
    pub means: &'static str,
    /// Whether it is this seat's vote.
    pub cast: bool,
}

/// One row of the scores.
#[derive(Serialize)]
pub struct Rank {
    /// The frog.
    pub frog: usize,
    /// Its score.
    pub points: u32,
    /// Its place, from 1. A match that was not played out, or is void, has no places.
    pub place: Option<usize>,
}

/// How a match ended.
#[derive(Serialize)]
pub struct Outcome {
    /// Who won, or that nobody did.
    pub headline: String,
    /// Why it ended.
    pub reason: String,
    /// In a hosted match, how far the result can be trusted.
    pub audit: Option<String>,
    /// Whether the match failed, or its audit did.
    pub failed: bool,
    /// The scores, best first. Empty if none were opened.
    pub ranking: Vec<Rank>,
    /// Whether [`Order::WatchReplay`](super::Order::WatchReplay) is possible.
    pub has_replay: bool,
    /// Whether [`Order::PlayAgain`](super::Order::PlayAgain) is possible.
    pub may_play_again: bool,
}

impl Model {
    /// What the match is doing or waiting for, in a line.
    pub fn status(&self) -> String {
        if let Some(outcome) = self.outcome().filter(|_| !self.wants_another) {
            let unchecked = self.replay.is_none() && !self.is_settled();
            return outcome.headline + if unchecked { " (unchecked)" } else { "" };
        }
        let Some(Setting { names, seat, .. }) = self.setting() else {
            return self.work.map_or("Connecting".into(), progress);
        };
        let others = self.waiting_for.into_iter().flatten().filter(|&frog| Some(frog) != *seat);
        let others: Vec<_> = others.collect();
        let paused = if self.pace.paused { "Paused. " } else { "" };
        match (self.absentees(), self.work) {
            _ if self.replay.is_some() => format!("{paused}Replay"),
            _ if self.wants_another => "Waiting for the next match".into(),
            (Some(who), _) if self.leaving => format!("Leaving: still waiting for {who}"),
            _ if self.leaving => "Leaving. Keep this open until that is done".into(),
            _ if self.is_cut_off() => "No connection to the host; trying again".into(),
            (Some(who), _) if self.scene.turn.is_none() => format!("Waiting for {who} to connect"),
            (Some(who), _) => format!("Paused: waiting for {who}"),
            (_, Some(work)) => progress(work),
            _ if self.must_confirm() => "Waiting for you to confirm the safety words".into(),
            _ if self.scene.turn.is_none() && self.words.is_some() => {
                "Waiting for the others".into()
            }
            _ if self.scene.turn.is_none() => "Setting up".into(),
            _ if self.pace.skipping => "Skipping to the end".into(),
            _ if self.is_dead() && self.pace.paused && self.is_hosted() => {
                "You are dead. Any move passes the turn; steady passing would tell the others"
                    .into()
            }
            _ if self.is_dead() => format!("{paused}You are dead. The others play on"),
            _ if self.may_move() => "Your move".into(),
            _ if seat.is_none() => format!("{paused}The bots are playing"),
            _ if !others.is_empty() => format!("Waiting for {}", names.frogs(&others)),
            _ => "Computing the turn".into(),
        }
    }

    /// The one thing most worth reading beside the status, and whether it is urgent: why an order
    /// came to nothing, a recent notice, or what has just happened to the person's frog.
    pub fn news(&self) -> Option<(String, bool)> {
        let turn = self.scene().turn.filter(|_| !self.is_over())?;
        let recent =
            self.scene().journal.entries.iter().filter(|entry| entry.turn + NEWS_TURNS > turn);
        let notice = recent.clone().rfind(|entry| entry.tone == Tone::Notice && entry.turn > 0);
        if let Some(urgent) = self.alert.as_ref().or(notice.map(|entry| &entry.text)) {
            return Some((urgent.clone(), true));
        }
        let own =
            recent.filter(|entry| entry.turn == turn && turn > 0 && entry.text.starts_with("You "));
        let own: Vec<_> = own.map(|entry| format!("{}.", entry.text)).collect();
        (!own.is_empty()).then(|| (own.join(" "), false))
    }

    /// Whether the match is so young that the screen should show its goal and its keys.
    pub fn is_beginning(&self) -> bool {
        self.seat().is_some()
            && !self.is_over()
            && self.scene.turn.is_some_and(|turn| turn < NEWS_TURNS)
    }

    fn is_cut_off(&self) -> bool {
        self.absence.as_ref().is_some_and(|absence| absence.host)
    }

    /// Who holds up the match.
    pub fn absentees(&self) -> Option<String> {
        let absence = self.absence.as_ref().filter(|_| !self.is_settled())?;
        if absence.host {
            return Some("the host".into());
        }
        let Setting { names, seat, .. } = self.setting()?;
        let others: Vec<_> = absence.seats.iter().filter(|&frog| Some(frog) != *seat).collect();
        (!others.is_empty()).then(|| names.frogs(&others))
    }

    /// What a frog's player is doing, in a word or two.
    pub fn state_of(&self, frog: usize) -> &'static str {
        let player = self.players.get(frog).filter(|_| self.replay.is_none());
        let stats = self.scene().stats(self.seat(), frog);
        match player.map(|player| player.presence) {
            Some(Presence::Left) => "left",
            Some(Presence::Dropped) => "dropped",
            Some(_) if self.is_over() => "",
            _ if self.is_cut_off() && self.seat() == Some(frog) => "offline",
            Some(Presence::Unknown) => "unknown",
            Some(_) if self.is_cut_off() => "unknown",
            Some(Presence::Away) => "away",
            _ if stats.is_some_and(|stats| stats.hp == 0) => "dead",
            Some(Presence::Here) => match self.waiting_for {
                None if self.scene.turn.is_none() => "here",
                Some(waiting) if waiting.contains(frog) => "thinking",
                _ => "moved",
            },
            None => "",
        }
    }

    /// What the players of a hosted match have agreed to, and should know of each other.
    pub fn terms(&self) -> Vec<String> {
        let Some(Setting { terms: Some(terms), names, .. }) = self.setting() else {
            return Vec::new();
        };
        let players = self.players.iter().zip(&names.frog);
        let caveats = players.flat_map(|(player, name)| player.profile.caveats(name));
        terms.sentences().into_iter().chain(caveats.map(|caveat| caveat + ".")).collect()
    }

    /// Whether the first view waits for this person to confirm the safety words.
    pub fn must_confirm(&self) -> bool {
        !self.is_over() && self.words.as_ref().is_some_and(|words| !words.confirmed)
    }

    /// What the person can do besides waiting, while somebody is absent.
    pub fn ballots(&self) -> Vec<Ballot> {
        let (Some(absence), Some(who), Some(Setting { names, seat, .. })) =
            (&self.absence, self.absentees(), self.setting())
        else {
            return Vec::new();
        };
        let ballot = |remedy, what: String| {
            let voters = (0..absence.votes.len()).filter(|&s| absence.votes[s] == Some(remedy));
            let voters: Vec<_> = voters.collect();
            let label = match voters[..] {
                [] => what,
                _ => format!("{what} (for: {})", names.frogs(&voters)),
            };
            let means = match remedy {
                Remedy::End => "The match then ends for good, unchecked and without a winner.",
                Remedy::Drop => {
                    "The absent player then cannot come back, and the others take over their share of the key."
                }
            };
            Ballot { remedy, label, means, cast: seat.is_some_and(|seat| voters.contains(&seat)) }
        };
        let end = if absence.host { "End the match" } else { "Agree to end the match" };
        let drop =
            absence.may_drop.then(|| ballot(Remedy::Drop, format!("Drop {who} and play on")));
        [ballot(Remedy::End, end.into())].into_iter().chain(drop).collect()
    }

    /// What leaving would do, if the person can leave now.
    pub fn leaving_means(&self) -> Option<&'static str> {
        let setting = self.setting().filter(|setting| setting.seat.is_some())?;
        let stays = |presence| !matches!(presence, Presence::Left | Presence::Dropped);
        let players = self.players.iter().filter(|player| stays(player.presence)).count();
        let local = "If you leave, this match ends without a winner.";
        (!self.is_over() && !self.leaving)
            .then(|| setting.terms.map_or(local, |terms| terms.leaving(players)))
    }

    /// The controls for watching, while the person has no moves to choose.
    pub fn playback(&self) -> Option<Playback> {
        let watches = self.scene.turn.is_some() && (self.seat().is_none() || self.is_dead());
        let last_turn = self.replay.as_ref().map(|replay| replay.last_turn());
        let playback = Playback { paused: self.pace.paused, speed: self.pace.speed(), last_turn };
        (last_turn.is_some() || watches && !self.is_over()).then_some(playback)
    }

    pub(super) fn may_play_again(&self) -> bool {
        self.is_settled() && self.failure.is_none() && !self.closed && !self.wants_another
    }

    /// How the match ended. A replay has an outcome at its last turn only.
    pub fn outcome(&self) -> Option<Outcome> {
        let finding = self.verdict.as_ref().map(|verdict| verdict.finding);
        let opened = self.verdict.as_ref().and_then(|verdict| verdict.scores.as_ref());
        let scores = match &self.replay {
            Some(replay) if replay.turn() == replay.last_turn() => &replay.scores[..],
            None if self.is_over() => self.scores.as_ref().or(opened).map_or(&[][..], |s| s),
            _ => return None,
        };
        let no_winner = match finding {
            // Without a seat there was no match, and the failure says all.
            _ if self.setting().is_none() => self.failure.as_deref(),
            _ if self.failure.is_some() => Some("The match has stopped"),
            Some(Finding::Deviation | Finding::FalseAlarm | Finding::Unexplained) => {
                Some("The match is void")
            }
            Some(Finding::Abandoned) => Some("The match was abandoned"),
            _ if scores.is_empty() || self.leaving => Some("You left the match"),
            _ => None,
        };
        let mut ranking: Vec<_> = (scores.iter().enumerate())
            .map(|(frog, &points)| {
                let place = 1 + scores.iter().filter(|&&other| other > points).count();
                Rank { frog, points, place: no_winner.is_none().then_some(place) }
            })
            .collect();
        ranking.sort_by_key(|rank| std::cmp::Reverse(rank.points));
        let reason = match (&self.failure, self.setting()) {
            (Some(failure), Some(_)) => failure.clone(),
            (None, Some(setting)) if no_winner.is_none() => {
                why_it_ended(&setting.names, self.scene())
            }
            _ => String::new(),
        };
        Some(Outcome {
            headline: no_winner.map_or_else(|| self.winners(&ranking), String::from),
            reason,
            audit: self.audit(),
            failed: self.failure.is_some()
                || !self.verdict.as_ref().is_none_or(Verdict::is_success),
            ranking,
            has_replay: self.is_settled() && self.record.is_some(),
            may_play_again: self.may_play_again(),
        })
    }

    fn winners(&self, ranking: &[Rank]) -> String {
        let winners = ranking.iter().filter(|rank| rank.place == Some(1)).map(|rank| rank.frog);
        let winners: Vec<_> = winners.collect();
        match (&winners[..], self.setting()) {
            (&[winner], _) if ranking.len() > 1 && Some(winner) == self.seat() => "You win!".into(),
            (&[winner], Some(Setting { names, .. })) if ranking.len() > 1 => {
                format!("{} wins", names.frog[winner])
            }
            ([_, _, ..], Some(Setting { names, .. })) => {
                format!("{} share the win", names.frogs(&winners))
            }
            _ => "The match is over".into(),
        }
    }

    fn audit(&self) -> Option<String> {
        let Setting { names, terms, .. } = self.setting.as_ref()?;
        let name = |seat: usize| names.frog[seat].clone();
        if let Some(verdict) = &self.verdict {
            return Some(verdict.sentence(name));
        }
        if !terms.as_ref()?.audit {
            return Some(Verdict::new(Finding::NotAudited, None).sentence(name));
        }
        let doing = match (self.absentees(), self.work) {
            _ if self.failure.is_some() => return Some("Nothing has been checked.".into()),
            (Some(who), _) => format!("The audit waits for {who}"),
            (_, Some(work)) => progress(work),
            _ => "The audit is starting".into(),
        };
        Some(format!("These scores are unchecked. {doing}"))
    }
}

fn progress(Work { name, done, seconds_left, .. }: Work) -> String {
    let left = seconds_left.map(|seconds| format!(", about {seconds} s left"));
    format!("{name}: {:.0}%{}", 100.0 * done, left.unwrap_or_default())
}
