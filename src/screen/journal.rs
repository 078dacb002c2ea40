//! The event log: what happened, in words.

use std::collections::VecDeque;

use frog_game::{EventKind, Ledger, Move, Scenario, Seen, View};
use serde::Serialize;

use super::memory::Memory;
use super::names::Names;

/// Older entries are dropped. One turn can fill no more than this.
const KEPT: usize = 200;

/// Whether an event was good for the frog that it happened to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    Good,
    Bad,
    Plain,
}

#[derive(Debug, Serialize)]
pub struct Entry {
    pub turn: u32,
    pub tone: Tone,
    pub text: String,
}

/// The latest events, oldest first.
#[derive(Default, Serialize)]
#[serde(transparent)]
pub struct Journal {
    pub entries: VecDeque<Entry>,
}

impl Journal {
    pub fn write(&mut self, turn: u32, tone: Tone, text: String) {
        if self.entries.len() == KEPT {
            self.entries.pop_front();
        }
        self.entries.push_back(Entry { turn, tone, text });
    }
}

/// Writes one turn into a journal.
pub struct Scribe<'a> {
    pub journal: &'a mut Journal,
    pub scenario: &'a Scenario,
    pub names: &'a Names,
    pub seat: Option<usize>,
    pub turn: u32,
}

impl Scribe<'_> {
    fn tell(&mut self, frog: usize, tone: Tone, deed: &str) {
        let who = if self.seat == Some(frog) { "You" } else { &self.names.frog[frog] };
        let tone = if self.seat.is_none_or(|seat| seat == frog) { tone } else { Tone::Plain };
        self.journal.write(self.turn, tone, format!("{who} {deed}"));
    }

    /// What a public ledger tells, given the one before.
    pub fn ledger(&mut self, before: &Ledger, ledger: &Ledger) {
        let names = self.names;
        for event in &ledger.events {
            let deed = match (event.kind, event.id) {
                (EventKind::Strike, Some(id)) if ledger.monsters[id] == 0 => {
                    format!("defeated {}", names.monster[id])
                }
                (EventKind::Strike, Some(id)) => format!("struck {}", names.monster[id]),
                (EventKind::Reach, Some(id)) => format!("reached {}", names.item[id]),
                (EventKind::Bite, Some(id)) => format!("got bitten by {}", names.monster[id]),
                _ => "took a portal".into(),
            };
            self.tell(event.frog, Tone::Plain, &deed);
        }
        for (frog, (was, is)) in before.frogs.iter().zip(&ledger.frogs).enumerate() {
            if was.hp > 0 && is.hp == 0 {
                self.tell(frog, Tone::Bad, "died");
            }
        }
    }

    /// What a frog can tell of its own deeds when the ledger is sealed.
    pub fn deeds(&mut self, memory: &Memory, moved: Move, view: &View) {
        if memory.passage(self.scenario, moved, view).is_some() {
            self.tell(view.frog, Tone::Plain, "took a portal");
        }
        for thing in &memory.view.sees {
            let verb = match *thing {
                Seen::Monster { at, .. } if memory.target(moved) == Some(at) => "struck",
                Seen::Item { at, .. } if at == view.at => "reached",
                _ => continue,
            };
            self.tell(view.frog, Tone::Plain, &format!("{verb} {}", self.names.of(thing)));
        }
        if memory.view.stats.hp > 0 && view.stats.hp == 0 {
            self.tell(view.frog, Tone::Bad, "died");
        }
    }

    /// How a frog's stats changed, and the monsters that this screen's frog came upon.
    pub fn changes(&mut self, memory: &Memory, view: &View) {
        let (was, is) = (memory.view.stats, view.stats);
        let stats =
            [("hp", was.hp, is.hp), ("atk", was.atk, is.atk), ("points", was.points, is.points)];
        for (stat, was, is) in stats.into_iter().filter(|(_, was, is)| was != is) {
            let (tone, verb) = if is > was { (Tone::Good, "gained") } else { (Tone::Bad, "lost") };
            let amount = was.abs_diff(is);
            let stat = if amount == 1 { stat.trim_end_matches('s') } else { stat };
            self.tell(view.frog, tone, &format!("{verb} {amount} {stat}"));
        }
        if self.seat == Some(view.frog) {
            let monsters = view.sees.iter().filter(|thing| matches!(thing, Seen::Monster { .. }));
            for monster in monsters.filter(|monster| !memory.knows(monster)) {
                self.tell(view.frog, Tone::Plain, &format!("spotted {}", self.names.of(monster)));
            }
        }
    }
}
