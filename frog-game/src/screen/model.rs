//! The state of a screen, and how a match's news changes it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use frog_engine::seat::{Absence, Command, Player, Presence, Update};
use frog_engine::{Record, RecordError, SeatSet, Terms, Verdict};
use serde::Serialize;

use super::guide::Guide;
use super::journal::Tone;
use super::names::Names;
use super::playback::{Pace, Replay};
use super::queue::Queue;
use super::scene::Scene;
use crate::memory::Memory;
use crate::scenario::Secrecy;
use crate::{FrogGame, Move, Report, Scenario, Seen, printable};

/// Work that has come this far shows as 100%. The last step of the keys waits for the safety words.
const AS_GOOD_AS_DONE: f32 = 0.995;

/// What is played, and by whom.
#[derive(Serialize)]
pub struct Setting {
    /// The scenario.
    pub scenario: Arc<Scenario>,
    /// What everything in it is called.
    pub names: Names,
    /// Its goal and its rules.
    pub guide: Guide,
    /// The frog that this screen steers; `None` when it only watches.
    pub seat: Option<usize>,
    /// The terms of a hosted match.
    #[serde(skip)]
    pub terms: Option<Terms>,
}

impl Setting {
    pub(super) fn new(scenario: Arc<Scenario>, seat: Option<usize>, terms: Option<Terms>) -> Self {
        let names = Names::new(&scenario);
        Self { guide: Guide::new(&scenario, &names), scenario, names, seat, terms }
    }
}

/// Long work that is under way.
#[derive(Clone, Copy, Serialize)]
pub struct Work {
    /// What is being done.
    pub name: &'static str,
    /// The share that is done, from 0 to 1.
    pub done: f32,
    /// The rest, at the speed so far. It is `None` until there is a speed to go by.
    pub seconds_left: Option<u64>,
    /// When it was first heard of, and how far it had come then.
    #[serde(skip)]
    start: (Duration, f32),
}

impl Work {
    fn after(before: Option<Self>, name: &'static str, done: f32, now: Duration) -> Self {
        let before = before.filter(|before| before.name == name && before.done <= done);
        let start = before.map_or((now, done), |before| before.start);
        let (spent, gained) = ((now - start.0).as_secs_f32(), done - start.1);
        let left = (spent >= 1.0 && gained > 0.02).then(|| spent * (1.0 - done) / gained);
        Self { name, done, seconds_left: left.map(|left| left.ceil() as u64), start }
    }
}

/// Words that are the same on every screen unless somebody is an impostor.
#[derive(Serialize)]
pub struct SafetyWords {
    /// The words.
    pub words: String,
    /// Whether this seat has confirmed them.
    pub confirmed: bool,
}

/// All that a screen knows.
#[derive(Default)]
pub struct Model {
    /// How the match is protected.
    pub protection: String,
    /// The safety words of a hosted match.
    pub words: Option<SafetyWords>,
    /// Long work that is under way.
    pub work: Option<Work>,
    /// The move that has been sent for the coming turn.
    pub chosen: Option<Move>,
    /// Why an order came to nothing, until the next one.
    pub(super) alert: Option<String>,

    pub(super) setting: Option<Setting>,
    pub(super) scene: Scene,
    pub(super) players: Vec<Player>,
    pub(super) absence: Option<Absence>,
    /// The seats that have yet to move, while a turn takes moves.
    pub(super) waiting_for: Option<SeatSet>,
    pub(super) deadline: Option<Duration>,
    pub(super) scores: Option<Vec<u32>>,
    pub(super) verdict: Option<Verdict>,
    pub(super) failure: Option<String>,
    pub(super) record: Option<Arc<Record>>,
    /// Whether the match takes no more commands.
    pub(super) closed: bool,

    pub(super) queue: Queue,
    pub(super) pace: Pace,
    pub(super) replay: Option<Replay>,
    pub(super) leaving: bool,
    pub(super) wants_another: bool,
    pub(super) attending: bool,
    /// When the turn that is shown came up.
    pub(super) shown_at: Duration,
    pub(super) outbox: VecDeque<Command<FrogGame>>,
    /// The pace that a local match was last given.
    pub(super) told_pace: Option<Duration>,
    /// Rises whenever the setting changes or the scene starts anew.
    pub(super) epoch: u32,
}

impl Model {
    /// A screen that shows nothing but the replay of a record.
    pub fn replaying(record: &Record) -> Result<Self, RecordError> {
        Ok(Self { replay: Some(Replay::new(record)?), closed: true, ..Self::default() })
    }

    /// Takes in news from the match.
    pub fn apply(&mut self, update: Update<FrogGame>, now: Duration) {
        match update {
            Update::Seated { game, seat, protection, terms } => {
                if self.is_over() {
                    let (attending, epoch) = (self.attending, self.epoch);
                    *self = Self { epoch, ..Self::default() };
                    self.attend(attending, now);
                }
                self.setting
                    .get_or_insert_with(|| Setting::new(game.scenario().clone(), seat, terms));
                self.protection = printable(&protection);
                self.epoch += 1;
            }
            Update::Players(players) => self.seat_players(players),
            Update::Absence(absence) => self.absence = absence,
            Update::SafetyWords { words, confirmed } => {
                self.words = Some(SafetyWords { words, confirmed });
            }
            Update::Progress { work, done } => {
                // Work done ahead must not hide that it is the person's move.
                let shown = done < AS_GOOD_AS_DONE && !self.may_move();
                self.work = shown.then(|| Work::after(self.work, work, done, now));
            }
            Update::Turn { report, actions, late, took } if Some(report.turn) > self.scene.turn => {
                self.take_turn(&report, &actions, late);
                (self.scene.cost.seconds, self.shown_at) = (took.as_secs_f64(), now);
            }
            Update::Turn { .. } => {}
            Update::Choosing { turn, waiting_for, time_left } if self.next_turn() == Some(turn) => {
                (self.waiting_for, self.work) = (Some(waiting_for), None);
                self.deadline = time_left.and_then(|left| now.checked_add(left));
            }
            Update::Choosing { .. } => {}
            Update::Refused(_) => self.chosen = None,
            Update::Notice(text) => self.notice(printable(&text)),
            Update::Record(record) => self.record = Some(record),
            Update::Scores(scores) => self.scores = Some(scores),
            Update::Verdict(verdict) => (self.verdict, self.work) = (Some(verdict), None),
            Update::Failed(reason) => self.failure = Some(printable(&reason)),
        }
        if self.is_over() {
            (self.queue, self.alert) = (Queue::default(), None);
            (self.waiting_for, self.chosen, self.deadline) = (None, None, None);
        }
    }

    /// Notes that the match will send nothing more.
    pub fn close(&mut self, now: Duration) {
        if !self.closed && !self.is_settled() {
            self.apply(Update::Failed("its program ended before it did".into()), now);
        }
        (self.closed, self.wants_another) = (true, false);
    }

    fn seat_players(&mut self, players: Vec<Player>) {
        let Some(setting) = &mut self.setting else { return };
        if setting.names.rename_frogs(players.iter().map(|player| player.profile.name.as_str())) {
            self.epoch += 1;
        }
        let before = std::mem::replace(&mut self.players, players);
        let changed = self.players.iter().enumerate();
        let changed = changed
            .filter(|&(seat, is)| before.get(seat).is_none_or(|was| was.presence != is.presence));
        let notices: Vec<_> = changed
            .filter_map(|(seat, player)| match player.presence {
                Presence::Left => Some(format!("{} left the match", setting.names.frog[seat])),
                Presence::Dropped => Some(format!("{} was dropped", setting.names.frog[seat])),
                _ => None,
            })
            .collect();
        notices.into_iter().for_each(|text| self.notice(text));
    }

    fn take_turn(&mut self, report: &Report, moves: &[Option<Move>], late: SeatSet) {
        let before = self.own().map(|memory| memory.view.clone());
        let Some(setting) = &self.setting else { return };
        // The latest notice is the one in sight, so the person's own comes last.
        let (own, others): (Vec<_>, _) = late.iter().partition(|&seat| setting.seat == Some(seat));
        for seat in others.into_iter().chain(own) {
            let who = match setting.seat == Some(seat) {
                true => "You were".into(),
                false => format!("{} was", setting.names.frog[seat]),
            };
            self.scene.journal.write(report.turn, Tone::Notice, format!("{who} late, and stayed"));
        }
        self.scene.advance(setting, report, moves);
        if let (Some(before), Some(memory)) = (before, self.own()) {
            let died = before.stats.hp > 0 && !memory.is_alive();
            if let Some(danger) = self.queue.danger(&setting.names, &before, memory, self.chosen) {
                let what =
                    if self.queue.is_walk { "Walk stopped" } else { "Waiting moves dropped" };
                (self.queue, self.alert) = (Queue::default(), Some(format!("{what}: {danger}")));
            }
            // Moves that come like clockwork would tell the others what a sealed ledger hides.
            self.pace.paused |=
                died && setting.terms.is_some() && setting.scenario.ledger == Secrecy::Sealed;
        }
        (self.waiting_for, self.chosen, self.deadline, self.work) = (None, None, None, None);
    }

    /// Logs news of the players. It belongs to the turn under way.
    fn notice(&mut self, text: String) {
        let turn = if self.is_over() { self.scene.turn } else { self.next_turn() };
        self.scene.journal.write(turn.unwrap_or(0), Tone::Notice, text);
    }

    pub(super) fn next_turn(&self) -> Option<u32> {
        Some(self.scene.turn? + 1)
    }

    /// The setting that is shown: the replay's while there is one.
    pub fn setting(&self) -> Option<&Setting> {
        self.replay.as_ref().map(|replay| &replay.setting).or(self.setting.as_ref())
    }

    /// The scene that is shown: the replay's while there is one.
    pub fn scene(&self) -> &Scene {
        self.replay.as_ref().map_or(&self.scene, |replay| &replay.scene)
    }

    /// In a replay, every live frog, monster and item.
    pub fn everything(&self) -> Option<&[Seen]> {
        self.replay.as_ref().map(Replay::everything)
    }

    /// The frog that the person steers.
    pub fn seat(&self) -> Option<usize> {
        self.setting()?.seat
    }

    /// The memory of the frog that the person steers.
    pub(super) fn own(&self) -> Option<&Memory> {
        self.scene.memories_of(Some(self.seat()?)).next()
    }

    pub(super) fn is_hosted(&self) -> bool {
        self.setting.as_ref().is_some_and(|setting| setting.terms.is_some())
    }

    pub(super) fn is_dead(&self) -> bool {
        self.own().is_some_and(|memory| !memory.is_alive())
    }

    /// Whether no more turns will be played.
    pub fn is_over(&self) -> bool {
        self.scores.is_some() || self.verdict.is_some() || self.failure.is_some()
    }

    /// Whether this process could not go on.
    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    /// Whether the match is over and no verdict is still to come.
    pub fn is_settled(&self) -> bool {
        self.verdict.is_some() || self.failure.is_some() || self.is_over() && !self.is_hosted()
    }

    /// Whether the match waits for this screen's move.
    pub fn may_move(&self) -> bool {
        let asked = |seat| self.waiting_for.is_some_and(|waiting| waiting.contains(seat));
        self.chosen.is_none() && !self.leaving && self.seat().is_some_and(asked)
    }

    /// The time that is left for a move, while the timer runs.
    pub fn time_left(&self, now: Duration) -> Option<Duration> {
        Some(self.deadline.filter(|_| self.absence.is_none())?.saturating_sub(now))
    }
}
