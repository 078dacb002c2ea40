//! A person's screen for any game: views as text, and actions typed a line at a time.
//!
//! The screen's own words begin with a slash, so that a game may use any word as an action.

use std::time::Duration;
use std::{io, thread};

use anyhow::Result;
use frog_engine::seat::{Absence, Command, Remedy, Update};
use frog_engine::{Game, ReportOf};
use tokio::sync::mpsc::{self, UnboundedSender};

use super::print::{broken, final_scores, is_last};
use super::{Remarks, views};
use crate::ScreenEnd;
use crate::agents::Lines;
use crate::console::{self, done_waiting, note};
use crate::frontend::parse_action;

/// How long a turn is shown, in a local match, before bots play the next.
const PACE: Duration = Duration::from_millis(400);

/// Plays a match with the person at this terminal.
pub(crate) fn converse<G: Game>(line: ScreenEnd<G>) -> Result<()> {
    let ScreenEnd { mut updates, commands } = line;
    let mut dialogue = Dialogue::new(commands);
    dialogue.send(Command::Pace(Some(PACE)));
    dialogue.send(Command::Attending(true));

    let (sender, mut typed) = mpsc::unbounded_channel();
    thread::spawn(move || {
        Lines::new(io::stdin().lock()).map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    let outcome = tokio::runtime::Builder::new_current_thread().build()?.block_on(async {
        loop {
            let has_ended = tokio::select! {
                biased;
                update = updates.recv() => dialogue.show(update.unwrap_or_else(broken))?,
                line = typed.recv() => dialogue.obey(line.as_deref().unwrap_or("/quit").trim()),
            };
            if has_ended {
                return Ok(());
            }
        }
    });
    done_waiting();
    outcome
}

struct Dialogue<G: Game> {
    commands: UnboundedSender<Command<G>>,
    remarks: Remarks<G>,
    /// The last turn, as this person saw it.
    report: Option<ReportOf<G>>,
    /// The turn that takes this person's action now.
    open_turn: Option<u32>,
    /// The last turn that the person was asked about.
    prompted: u32,
    absence: Option<Absence>,
    must_confirm_words: bool,
    must_confirm_leaving: bool,
}

impl<G: Game> Dialogue<G> {
    fn new(commands: UnboundedSender<Command<G>>) -> Self {
        Self {
            commands,
            remarks: Remarks::new(),
            report: None,
            open_turn: None,
            prompted: 0,
            absence: None,
            must_confirm_words: false,
            must_confirm_leaving: false,
        }
    }

    /// Shows an update, and tells whether it was the last.
    fn show(&mut self, update: Update<G>) -> Result<bool> {
        let is_first = self.remarks.roster.game.is_none();
        self.remarks.tell(&update);
        let roster = &self.remarks.roster;
        match (&update, &roster.game) {
            (Update::Seated { .. }, _) if is_first => self.help(),
            (&Update::SafetyWords { confirmed, .. }, _) => {
                if !std::mem::replace(&mut self.must_confirm_words, !confirmed) && !confirmed {
                    note("If every player has the same words, type yes. If not, type /quit.");
                }
            }
            (Update::Absence(absence), _) => self.offer_remedies(absence.clone()),
            (Update::Turn { report, .. }, Some(game)) => {
                self.open_turn = None;
                self.report = roster.seat.map(|seat| report.seen_by(seat));
                let name = |index| roster.name(roster.seat.unwrap_or(index));
                console::print(&views(game, self.report.as_ref().unwrap_or(report), name))?;
            }
            (&Update::Choosing { turn, waiting_for, time_left }, _) => {
                let is_asked = roster.seat.is_some_and(|seat| waiting_for.contains(seat));
                if is_asked && turn > self.prompted {
                    (self.open_turn, self.prompted) = (Some(turn), turn);
                    let time = time_left.map(|time| format!(" ({:.0} s)", time.as_secs_f32()));
                    note(&format!("Your action for turn {turn}{}:", time.unwrap_or_default()));
                } else if !is_asked {
                    self.open_turn = None;
                }
            }
            (&Update::Refused(turn), _) => {
                self.open_turn = Some(turn);
                note("The rules ask for another kind of action in this turn. Type another:");
            }
            _ => {
                if let Some(table) = final_scores(&update, roster) {
                    console::print(&table)?;
                }
            }
        }
        // Progress would be drawn over what the person is typing.
        if self.open_turn.is_some() || self.must_confirm_words {
            done_waiting();
        }
        is_last(update, &self.remarks.roster)
    }

    /// Does what the person has typed, and tells whether that was to quit.
    fn obey(&mut self, line: &str) -> bool {
        let word = line.to_ascii_lowercase();
        let is_yes = matches!(&*word, "y" | "yes");
        let is_leaving = std::mem::take(&mut self.must_confirm_leaving);
        let may_drop = self.absence.as_ref().is_some_and(|absence| absence.may_drop);
        match (&*word, self.open_turn) {
            ("/quit", _) => return true,
            _ if is_leaving && is_yes => self.send(Command::Leave),
            _ if is_leaving => note("You stay in the match."),
            ("", _) => {}
            ("/help", _) => self.help(),
            ("help" | "?", _) if parse_action::<G>(line).is_err() => self.help(),
            ("/leave", _) => {
                self.must_confirm_leaving = true;
                note(&format!("{} Type yes to leave.", self.remarks.roster.leaving()));
            }
            ("/end", _) if self.absence.is_some() => self.send(Command::Vote(Remedy::End)),
            ("/drop", _) if may_drop => self.send(Command::Vote(Remedy::Drop)),
            ("/end" | "/drop", _) => note("That is not on offer now."),
            _ if self.must_confirm_words && is_yes => self.send(Command::ConfirmWords),
            _ if self.must_confirm_words => {
                note("Compare the safety words first. Then type yes, or /quit if they differ.");
            }
            (_, None) => note("No action is asked of you now, so that line was not played."),
            (_, Some(turn)) => match self.action(line) {
                Ok(action) => {
                    self.open_turn = None;
                    self.send(Command::Act(turn, action));
                }
                Err(cause) => {
                    note(&format!("{}. Try again, or type /help:", cause.trim_end_matches('.')));
                }
            },
        }
        false
    }

    /// The action in a line, unless the game has something against it.
    fn action(&self, line: &str) -> Result<G::Action, String> {
        let action = parse_action::<G>(line)?;
        let objection = self.remarks.roster.game.as_ref().zip(self.report.as_ref()).and_then(
            |(game, report)| game.objection(&action, &report.views[0], report.ledger.as_ref()),
        );
        objection.map_or(Ok(action), Err)
    }

    fn offer_remedies(&mut self, absence: Option<Absence>) {
        let offer = |absence: &Absence| (absence.seats, absence.host, absence.may_drop);
        let before = std::mem::replace(&mut self.absence, absence);
        let is_new = |absence: &&Absence| before.as_ref().map(offer) != Some(offer(absence));
        let Some(absence) = self.absence.as_ref().filter(is_new) else { return };
        let who = self.remarks.roster.names(absence.seats);
        note(&match (absence.host, absence.may_drop) {
            (true, _) => {
                "You can wait for the host, or type /end to end the match for good.".into()
            }
            (_, false) => format!("You can wait for {who}, or type /end to vote to end the match."),
            (_, true) => format!(
                "You can wait for {who}, or vote: /drop plays on without them, /end ends the match."
            ),
        });
    }

    fn help(&self) {
        let roster = &self.remarks.roster;
        roster.game.iter().for_each(|game| game.help().lines().for_each(note));
        roster.seat.inspect(|&seat| note(&format!("You have seat {seat}, {}.", roster.name(seat))));
        note(match roster.terms {
            Some(_) => {
                "/help shows this again, /leave leaves for good, /quit stops until you join again."
            }
            None => {
                "/help shows this again, /leave ends the match and scores it, /quit just stops."
            }
        });
    }

    /// A match that has gone is noticed where its updates end.
    fn send(&self, command: Command<G>) {
        self.commands.send(command).ok();
    }
}

#[cfg(test)]
mod tests;
