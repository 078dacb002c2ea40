//! What is known of the board after a turn, and how it came to that.

use serde::Serialize;

use super::incident;
use super::journal::{Journal, Tone, Writer};
use super::model::Setting;
use crate::memory::Memory;
use crate::{Ledger, Move, Report, Seen, Stats, View};

/// What the last turn cost, and what the host holds after it.
#[derive(Default, Serialize)]
pub struct Cost {
    /// The time from the last move to the views.
    pub seconds: f64,
    /// The blind rotations.
    pub bootstraps: u64,
    /// The start of the last ciphertext that was opened, in hexadecimal.
    pub ciphertext: String,
}

/// The turns of a match so far, as one screen has had them.
#[derive(Default)]
pub struct Scene {
    /// The last turn played.
    pub turn: Option<u32>,
    /// One for each view that the match reports.
    pub memories: Vec<Memory>,
    /// The ledger, if it is public.
    pub ledger: Option<Ledger>,
    /// The log of events.
    pub journal: Journal,
    /// What the last turn cost.
    pub cost: Cost,
    /// Whether the rules ended the match with that turn.
    pub(super) is_last: bool,
}

impl Scene {
    /// Takes in the next turn. `moves` are by seat.
    pub(super) fn advance(&mut self, setting: &Setting, report: &Report, moves: &[Option<Move>]) {
        let Setting { scenario, names, seat, .. } = setting;
        let mut log = Writer { journal: &mut self.journal, names, seat: *seat, turn: report.turn };
        if let (Some(before), Some(ledger)) = (&self.ledger, &report.ledger) {
            incident::read(before, ledger).iter().for_each(|(frog, it)| log.incident(*frog, it));
        }
        if self.memories.is_empty() {
            let new = |view: &View| Memory::new(scenario.clone(), view.frog);
            self.memories = report.views.iter().map(new).collect();
        }
        for (memory, view) in self.memories.iter_mut().zip(&report.views) {
            memory.commit(moves.get(view.frog).copied().flatten().unwrap_or(Move::Stay));
            // A person who plays against bots reads nothing of what only the bots know.
            if self.turn.is_some() && seat.is_none_or(|seat| seat == view.frog) {
                if report.ledger.is_none() {
                    incident::deduce(memory, view)
                        .iter()
                        .for_each(|it| log.incident(view.frog, it));
                }
                log.stats(view.frog, memory.view.stats, view.stats);
            }
            for thing in view.sees.iter().filter(|_| *seat == Some(view.frog)) {
                if let Seen::Monster { id, .. } = *thing
                    && !memory.has_seen(id)
                {
                    log.write(view.frog, Tone::Plain, &format!("spotted {}", names.monster[id]));
                }
            }
            memory.observe(report.turn, view, report.ledger.as_ref());
        }
        (self.turn, self.ledger) = (Some(report.turn), report.ledger.clone());
        self.is_last = report.asked.is_empty();
        let ciphertext = report.ciphertext.iter().map(|byte| format!("{byte:02x}")).collect();
        self.cost = Cost { seconds: 0.0, bootstraps: report.bootstraps, ciphertext };
    }

    /// The memories that the person in `seat` is meant to have. A watcher has all.
    pub fn memories_of(&self, seat: Option<usize>) -> impl Iterator<Item = &Memory> {
        self.memories.iter().filter(move |memory| seat.is_none_or(|seat| seat == memory.me))
    }

    /// A frog's stats, if the person in `seat` is meant to know them.
    pub fn stats(&self, seat: Option<usize>, frog: usize) -> Option<Stats> {
        let own = self.memories_of(seat).find(|memory| memory.me == frog);
        let public = || self.ledger.as_ref()?.frogs.get(frog).copied();
        own.map(|memory| memory.view.stats).or_else(public)
    }
}
