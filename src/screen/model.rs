//! All that a screen knows of a match. It does no I/O, and takes the time as an argument.

use std::sync::Arc;
use std::time::{Duration, Instant};

use frog_game::{Ledger, Move, Report, Scenario, Stats, printable};
use serde::Serialize;

use super::journal::{Journal, Scribe, Tone};
use super::memory::Memory;
use super::names::Names;
use crate::seat::{Command, Update};

/// A move that comes this little before its turn still counts, so that quick play loses no key.
/// An older one was chosen without seeing the board that it would be played on.
const TYPE_AHEAD: Duration = Duration::from_millis(400);

/// What is played, and by whom.
#[derive(Serialize)]
pub struct Setting {
    pub scenario: Arc<Scenario>,
    pub names: Names,
    pub seat: Option<usize>,
}

/// Long work that is under way.
#[derive(Clone, Copy, Serialize)]
pub struct Work {
    pub work: &'static str,
    pub done: f32,
}

/// What the last turn cost, and what the host holds after it.
#[derive(Default, Serialize)]
pub struct Cost {
    pub seconds: f64,
    pub bootstraps: u64,
    /// In hexadecimal.
    pub ciphertext: String,
}

/// How a screen's part in a match ended.
pub enum Ending {
    Scores(Vec<u8>),
    Failure(String),
    /// The match goes on without this player.
    Left,
}

#[derive(Default)]
pub struct Model {
    pub setting: Option<Setting>,
    pub protection: String,
    pub words: Option<String>,
    pub work: Option<Work>,
    /// The last turn played.
    pub turn: Option<u32>,
    /// One for each view that the match reports.
    pub memories: Vec<Memory>,
    pub ledger: Option<Ledger>,
    pub cost: Cost,
    pub journal: Journal,
    pub missing: Vec<usize>,
    pub waiting_for: Vec<usize>,
    /// The move that has been sent for the coming turn.
    pub chosen: Option<Move>,
    pub ending: Option<Ending>,
    deadline: Option<Instant>,
    typed_ahead: Option<(Move, Instant)>,
    moves: Vec<Move>,
}

impl Model {
    /// Takes in news. The answer is a move that was waiting for its turn.
    pub fn apply(&mut self, update: Update, now: Instant) -> Option<Command> {
        match update {
            Update::Seated { scenario, seat, protection } => {
                self.setting = Some(Setting { names: Names::new(&scenario), scenario, seat });
                self.protection = printable(&protection);
            }
            Update::Missing(seats) => self.missing = seats,
            Update::SafetyWords(words) => self.words = Some(words),
            Update::Progress { work, done } => {
                // Work done ahead must not hide that it is the person's move.
                self.work = (done < 1.0 && !self.may_move()).then_some(Work { work, done });
            }
            Update::Moves(moves) => self.moves = moves,
            Update::Turn { report, took, moved } => self.record(report, took, moved),
            Update::Choosing { turn, waiting_for, time_left } => {
                if self.turn.map(|played| played + 1) == Some(turn) {
                    (self.waiting_for, self.work) = (waiting_for, None);
                    self.deadline = time_left.and_then(|left| now.checked_add(left));
                    let (choice, at) = self.typed_ahead.take()?;
                    return (now - at <= TYPE_AHEAD).then(|| self.choose(choice, at))?;
                }
            }
            Update::Notice(text) => {
                self.journal.write(self.turn.unwrap_or(0), Tone::Plain, printable(&text));
            }
            Update::Over(scores) => self.end(Ending::Scores(scores)),
            Update::Failed(reason) => self.end(Ending::Failure(printable(&reason))),
        }
        None
    }

    /// Takes a person's move. The answer is what to tell the match now.
    pub fn choose(&mut self, choice: Move, now: Instant) -> Option<Command> {
        if !self.may_move() {
            self.typed_ahead = Some((choice, now));
            return None;
        }
        self.chosen = Some(choice);
        Some(Command::Move(self.turn? + 1, choice))
    }

    fn record(&mut self, report: Report, took: Duration, moved: Move) {
        let Report { turn, views, ledger, bootstraps, ciphertext, .. } = report;
        let Some(Setting { scenario, names, seat }) = &self.setting else { return };
        if self.turn >= Some(turn) {
            return;
        }
        let mut scribe = Scribe { journal: &mut self.journal, scenario, names, seat: *seat, turn };
        if let (Some(before), Some(ledger)) = (&self.ledger, &ledger) {
            scribe.ledger(before, ledger);
        }
        if self.memories.is_empty() {
            self.memories = views.iter().map(|view| Memory::new(scenario, view)).collect();
        }
        for (memory, view) in self.memories.iter_mut().zip(views) {
            let moved = self.moves.get(view.frog).copied().unwrap_or(moved);
            // A person who plays against bots reads nothing of what only the bots know.
            if seat.is_none_or(|seat| seat == view.frog) {
                if ledger.is_none() {
                    scribe.deeds(memory, moved, &view);
                }
                scribe.changes(memory, &view);
            }
            memory.observe(scenario, turn, moved, view);
            ledger.iter().for_each(|ledger| memory.forget_gone(ledger));
        }
        let ciphertext = hex::encode(ciphertext);
        self.cost = Cost { seconds: took.as_secs_f64(), bootstraps, ciphertext };
        (self.turn, self.ledger) = (Some(turn), ledger);
        self.close_turn();
    }

    pub fn end(&mut self, ending: Ending) {
        self.ending = Some(ending);
        self.missing.clear();
        self.close_turn();
    }

    fn close_turn(&mut self) {
        self.waiting_for.clear();
        (self.chosen, self.deadline, self.work) = (None, None, None);
    }

    pub fn scores(&self) -> Option<&[u8]> {
        let Some(Ending::Scores(scores)) = &self.ending else { return None };
        Some(scores)
    }

    pub fn seat(&self) -> Option<usize> {
        self.setting.as_ref()?.seat
    }

    /// The memories that this screen's person is meant to have: a watcher has all.
    pub fn own_memories(&self) -> impl Iterator<Item = &Memory> {
        let seat = self.seat();
        self.memories.iter().filter(move |memory| seat.is_none_or(|seat| seat == memory.view.frog))
    }

    /// A frog's stats, if this screen's person is meant to know them.
    pub fn stats(&self, frog: usize) -> Option<Stats> {
        let own = self.own_memories().find(|memory| memory.view.frog == frog);
        let public = || self.ledger.as_ref()?.frogs.get(frog).copied();
        own.map(|memory| memory.view.stats).or_else(public)
    }

    pub fn may_move(&self) -> bool {
        self.chosen.is_none() && self.seat().is_some_and(|seat| self.waiting_for.contains(&seat))
    }

    pub fn time_left(&self, now: Instant) -> Option<Duration> {
        self.deadline.filter(|_| self.missing.is_empty()).map(|deadline| deadline - now)
    }

    /// What the match is doing or waiting for, in a line.
    pub fn status(&self) -> String {
        let others: Vec<_> =
            self.waiting_for.iter().copied().filter(|&frog| Some(frog) != self.seat()).collect();
        let is_dead = |seat| self.stats(seat).is_some_and(|stats| stats.hp == 0);
        match (&self.ending, &self.setting, self.work) {
            (Some(Ending::Left), ..) => "You have left the match".into(),
            (Some(Ending::Failure(reason)), ..) => format!("The match has stopped: {reason}"),
            (Some(Ending::Scores(scores)), Some(setting), _) => verdict(setting, scores),
            _ if self.seat().is_some_and(|seat| self.missing.contains(&seat)) => {
                "No connection to the host; trying again".into()
            }
            (_, Some(Setting { names, .. }), _) if !self.missing.is_empty() => {
                let state = if self.turn.is_some() { "Paused: waiting" } else { "Waiting" };
                format!("{state} for {} to connect", names.frogs(&self.missing))
            }
            (.., Some(Work { work, done })) => format!("{work}: {:.0}%", 100.0 * done),
            (_, None, _) => "Connecting".into(),
            _ if self.turn.is_none() => "Setting up".into(),
            _ if self.may_move() && self.seat().is_some_and(is_dead) => {
                "You are dead. Any move passes the turn".into()
            }
            _ if self.may_move() => "Your move".into(),
            (_, Some(Setting { names, .. }), _) if !others.is_empty() => {
                format!("Waiting for {}", names.frogs(&others))
            }
            _ if self.seat().is_none() => "The bots are playing".into(),
            _ if self.seat().is_some_and(is_dead) => "You are dead. The others play on".into(),
            _ => "Computing the turn".into(),
        }
    }
}

fn verdict(Setting { names, seat, .. }: &Setting, scores: &[u8]) -> String {
    let best = scores.iter().max();
    let winners: Vec<_> = (0..scores.len()).filter(|&frog| scores.get(frog) == best).collect();
    match winners[..] {
        [_] if scores.len() == 1 => "The match is over".into(),
        [winner] if Some(winner) == *seat => "You win!".into(),
        [winner] => format!("{} wins", names.frog[winner]),
        _ => format!("{} share the win", names.frogs(&winners)),
    }
}

#[cfg(test)]
pub mod tests;
