//! The event log: what happened, in words.

use std::collections::VecDeque;

use serde::Serialize;

use super::incident::Incident;
use super::names::{Names, list};
use crate::Stats;
use crate::text::counted;

/// Older entries are dropped. One turn can fill no more than this.
const KEPT: usize = 200;

/// What an entry means to the person who reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    /// Their frog gained.
    Good,
    /// Their frog lost.
    Bad,
    /// Anything else on the board.
    Plain,
    /// News of the players or of the match itself.
    Notice,
}

/// One line of the log.
#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    /// The turn in which it happened.
    pub turn: u32,
    /// What it means to the reader.
    pub tone: Tone,
    /// What happened.
    pub text: String,
}

/// The latest events.
#[derive(Default, Serialize)]
#[serde(transparent)]
pub struct Journal {
    /// Oldest first.
    pub entries: VecDeque<Entry>,
}

impl Journal {
    pub(super) fn write(&mut self, turn: u32, tone: Tone, text: String) {
        if self.entries.len() == KEPT {
            self.entries.pop_front();
        }
        self.entries.push_back(Entry { turn, tone, text });
    }
}

/// Writes one turn into a journal.
pub(super) struct Writer<'a> {
    pub journal: &'a mut Journal,
    pub names: &'a Names,
    /// The reader's frog.
    pub seat: Option<usize>,
    pub turn: u32,
}

impl Writer<'_> {
    pub fn write(&mut self, frog: usize, tone: Tone, deed: &str) {
        let who = if self.seat == Some(frog) { "You" } else { &self.names.frog[frog] };
        let tone = if self.seat.is_none_or(|seat| seat == frog) { tone } else { Tone::Plain };
        self.journal.write(self.turn, tone, format!("{who} {deed}"));
    }

    pub fn incident(&mut self, frog: usize, incident: &Incident) {
        let Names { monster, item, .. } = self.names;
        let name = |names: &[String], id: Option<usize>| {
            id.map_or("something in the dark".into(), |id| names[id].clone())
        };
        let (tone, deed) = match *incident {
            Incident::Struck(id) => (Tone::Plain, format!("struck {}", name(monster, id))),
            Incident::Defeated(id) => (Tone::Good, format!("defeated {}", name(monster, id))),
            Incident::Picked(id) => (Tone::Good, format!("picked up {}", name(item, id))),
            Incident::Reached(id) => (Tone::Plain, format!("reached {}", item[id])),
            Incident::TookPortal { paid: 0 } => (Tone::Plain, "took a portal".into()),
            Incident::TookPortal { paid } => {
                let toll = counted(paid.into(), "point");
                (Tone::Plain, format!("took a portal, and paid a toll of {toll}"))
            }
            Incident::Bitten { ref suspects, unseen } => {
                let biters = suspects.iter().map(|&id| format!("by {}", monster[id]));
                let biters = biters.chain(unseen.then(|| "from the dark".into()));
                (Tone::Bad, format!("got bitten {}", list(biters, "or")))
            }
            Incident::Hurt => (Tone::Bad, "got hurt in the dark".into()),
            Incident::Died => (Tone::Bad, "died".into()),
        };
        self.write(frog, tone, &deed);
    }

    pub fn stats(&mut self, frog: usize, was: Stats, is: Stats) {
        let stats =
            [("hp", was.hp, is.hp), ("atk", was.atk, is.atk), ("points", was.points, is.points)];
        for (stat, was, is) in stats.into_iter().filter(|(_, was, is)| was != is) {
            let (tone, verb) = if is > was { (Tone::Good, "gained") } else { (Tone::Bad, "lost") };
            let amount = was.abs_diff(is);
            let stat = if amount == 1 { stat.trim_end_matches('s') } else { stat };
            self.write(frog, tone, &format!("{verb} {amount} {stat}"));
        }
    }
}
