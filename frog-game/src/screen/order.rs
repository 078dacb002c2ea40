//! What a person asks of a screen, and the commands that the match gets for it.

use std::time::Duration;

use fhe_core::Cell;
use frog_engine::seat::{Command, Remedy};
use serde::Deserialize;

use super::model::Model;
use super::playback::{Pace, Replay};
use super::queue::Queue;
use crate::{FrogGame, Move};

/// The least time between two steps of a walk, so that each hop is seen.
const STRIDE: Duration = Duration::from_millis(170);

/// What a person asks for. An order that does not fit the moment is ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// Make this move after those that wait.
    Move(Move),
    /// A key is being held down. It never waits, so the frog stops when the key is let go.
    Hold(Move),
    /// Walk to a cell, in place of the moves that wait.
    Walk(Cell),
    /// Drop the moves that wait.
    Cancel,
    /// The safety words are the same on every screen.
    ConfirmWords,
    /// Vote on what to do about an absent player.
    Vote(Remedy),
    /// Leave the match for good.
    Leave,
    /// Stop the turns that are only watched, or let them go on.
    TogglePause,
    /// Watch this many steps faster, or slower if it is negative.
    Speed(isize),
    /// Go to the end.
    Skip,
    /// Pause a replay at this turn.
    Seek(u32),
    /// Pause a replay this many turns on, or back if it is negative.
    Step(i32),
    /// Watch the replay of the match that has ended.
    WatchReplay,
    /// Go back from the replay to the scores.
    CloseReplay,
    /// Play another match.
    PlayAgain,
}

impl Model {
    /// Says whether somebody is looking at the screen. Timers and bots wait while nobody is.
    pub fn attend(&mut self, attending: bool, now: Duration) {
        if std::mem::replace(&mut self.attending, attending) != attending {
            self.outbox.push_back(Command::Attending(attending));
            self.shown_at = now;
        }
        if !attending {
            self.queue = Queue::default();
        }
    }

    /// Takes a person's order.
    pub fn order(&mut self, order: Order, now: Duration) {
        self.alert = self.carry_out(order, now).err();
    }

    fn carry_out(&mut self, order: Order, now: Duration) -> Result<(), String> {
        let steers = self.own().is_some() && !self.is_over() && !self.leaving;
        let watches = self.playback().is_some();
        match order {
            Order::Move(_) | Order::Walk(_) if self.is_dead() && self.may_move() => {
                self.act(Move::Stay)
            }
            Order::Move(choice) | Order::Hold(choice)
                if self.may_move() && self.queue.moves.is_empty() && !self.is_dead() =>
            {
                // A held key must not run on into the danger that stopped the moves before it.
                match self.alert.take().filter(|_| order == Order::Hold(choice)) {
                    Some(alert) => return Err(alert),
                    None => self.act(choice),
                }
            }
            Order::Hold(_) => return self.alert.take().map_or(Ok(()), Err),
            Order::Move(choice) if steers && !self.is_dead() => self.queue.push(choice)?,
            Order::Walk(goal) if steers && !self.is_dead() => {
                self.queue = Queue::default();
                self.queue = Queue::walk(self.own().expect("it steers"), self.chosen, goal)?;
            }
            Order::Cancel => self.queue = Queue::default(),
            Order::ConfirmWords if self.must_confirm() => {
                self.outbox.push_back(Command::ConfirmWords)
            }
            Order::Vote(remedy) if self.ballots().iter().any(|ballot| ballot.remedy == remedy) => {
                self.outbox.push_back(Command::Vote(remedy));
            }
            Order::Leave if self.leaving_means().is_some() => {
                (self.leaving, self.queue) = (true, Queue::default());
                self.outbox.push_back(Command::Leave);
            }
            Order::TogglePause if watches => {
                (self.pace.paused, self.pace.skipping) = (!self.pace.paused, false);
                self.shown_at = now;
                if self.replay.as_ref().is_some_and(|replay| replay.turn() == replay.last_turn()) {
                    self.seek(0);
                }
            }
            Order::Speed(steps) if watches => self.pace.change_speed(steps),
            Order::Skip if self.replay.is_some() => self.seek(u32::MAX),
            Order::Skip if watches => (self.pace.paused, self.pace.skipping) = (false, true),
            Order::Seek(turn) if self.replay.is_some() => {
                self.pace.paused = true;
                self.seek(turn);
            }
            Order::Step(turns) => {
                let turn = self.scene().turn.unwrap_or(0).saturating_add_signed(turns);
                return self.carry_out(Order::Seek(turn), now);
            }
            Order::WatchReplay if self.is_settled() => {
                let replay = self.record.as_deref().map(Replay::new).transpose();
                self.replay = replay.map_err(|error| error.to_string())?;
                (self.pace, self.shown_at, self.epoch) = (Pace::default(), now, self.epoch + 1);
            }
            Order::CloseReplay if self.setting.is_some() => {
                (self.replay, self.epoch) = (None, self.epoch + 1);
            }
            Order::PlayAgain if self.may_play_again() => {
                self.wants_another = true;
                // The next match must not start at the pace at which this one was skipped.
                self.outbox.extend([Command::Pace(None), Command::PlayAgain]);
            }
            _ => {}
        }
        Ok(())
    }

    fn act(&mut self, choice: Move) {
        self.chosen = Some(choice);
        self.outbox.extend(self.next_turn().map(|turn| Command::Act(turn, choice)));
    }

    fn seek(&mut self, turn: u32) {
        let Some(replay) = &mut self.replay else { return };
        self.epoch += u32::from(turn < replay.turn());
        replay.seek(turn);
        self.pace.paused |= replay.turn() == replay.last_turn();
    }

    /// The moves that wait for their turns, and whether they are a walk.
    pub fn waiting_moves(&self) -> (Vec<Move>, bool) {
        (self.queue.moves.iter().copied().collect(), self.queue.is_walk)
    }

    /// The least time that a watched turn is shown, or `None` while the turns should stand still.
    /// A hosted match never waits for a screen that nobody looks at.
    fn interval(&self) -> Option<Duration> {
        self.pace.interval().filter(|_| self.attending || self.is_hosted() && self.replay.is_none())
    }

    /// When [`poll`](Self::poll) has something to do, unless news or an order comes first.
    pub fn wake_at(&self) -> Option<Duration> {
        let wait = if self.replay.is_some() || self.may_move() && self.is_dead() {
            self.interval()?
        } else if self.may_move() && !self.queue.moves.is_empty() {
            if self.queue.is_walk { STRIDE } else { Duration::ZERO }
        } else {
            return None;
        };
        Some(self.shown_at + wait)
    }

    /// Does what is due, and gives the next command for the match. Call it until it gives none.
    pub fn poll(&mut self, now: Duration) -> Option<Command<FrogGame>> {
        if self.wake_at().is_some_and(|due| due <= now) {
            if let Some(replay) = &self.replay {
                self.seek(replay.turn() + 1);
                self.shown_at = now;
            } else {
                let choice = self.queue.moves.pop_front();
                self.act(choice.unwrap_or(Move::Stay));
            }
        }
        let is_local = self.setting.is_some() && !self.is_hosted() && !self.is_over();
        if is_local && self.told_pace != self.interval() {
            self.told_pace = self.interval();
            self.outbox.push_back(Command::Pace(self.told_pace));
        }
        self.outbox.pop_front()
    }
}
