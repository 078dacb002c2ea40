//! Turns in which the person only watches: their speed, and the replay of a finished match.

use std::time::Duration;

use frog_engine::{Record, RecordError};
use serde::Serialize;

use super::model::Setting;
use super::scene::Scene;
use crate::{FrogGame, Move, Report, Seen};

/// How long a turn is shown at the normal speed.
const TURN: Duration = Duration::from_millis(300);
const SPEEDS: [f64; 5] = [0.5, 1.0, 2.0, 4.0, 8.0];

/// How fast the turns go by.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub paused: bool,
    /// Whether the person wants only the end.
    pub skipping: bool,
    /// An index into [`SPEEDS`].
    speed: usize,
}

impl Default for Pace {
    fn default() -> Self {
        Self { paused: false, skipping: false, speed: 1 }
    }
}

impl Pace {
    /// The least time that a turn is shown, or `None` while paused.
    pub fn interval(self) -> Option<Duration> {
        let interval = if self.skipping { Duration::ZERO } else { TURN.div_f64(self.speed()) };
        (!self.paused).then_some(interval)
    }

    pub fn speed(self) -> f64 {
        SPEEDS[self.speed]
    }

    pub fn change_speed(&mut self, steps: isize) {
        self.speed = self.speed.saturating_add_signed(steps).min(SPEEDS.len() - 1);
        self.skipping = false;
    }
}

/// The state of the controls for watching.
#[derive(Serialize)]
pub struct Playback {
    /// Whether the turns stand still.
    pub paused: bool,
    /// The speed, as a multiple of the normal one.
    pub speed: f64,
    /// The last turn, in a replay.
    pub last_turn: Option<u32>,
}

struct RecordedTurn {
    report: Report,
    moves: Vec<Option<Move>>,
    everything: Vec<Seen>,
}

/// A finished match, shown at any of its turns.
pub(super) struct Replay {
    pub setting: Setting,
    pub scene: Scene,
    pub scores: Vec<u32>,
    turns: Vec<RecordedTurn>,
}

impl Replay {
    /// Plays a record through in the clear, and shows its start.
    pub fn new(record: &Record) -> Result<Self, RecordError> {
        let mut played = record.replay::<FrogGame>()?;
        let mut setting = Setting::new(played.game().scenario().clone(), None, None);
        setting.names.rename_frogs(record.names.iter().map(String::as_str));
        let mut turns = Vec::new();
        while let Some(report) = played.next() {
            let moves = played.inputs().iter().map(|bits| bits.as_deref().map(Move::from_bits));
            let everything = played.state().map(|state| played.game().everything(&state));
            let everything = everything.unwrap_or_default();
            turns.push(RecordedTurn { report: report?, moves: moves.collect(), everything });
        }
        let scores = played.scores().expect("a replay that has ended has its scores").to_vec();
        let mut replay = Self { setting, scene: Scene::default(), scores, turns };
        replay.seek(0);
        Ok(replay)
    }

    pub fn turn(&self) -> u32 {
        self.scene.turn.unwrap_or(0)
    }

    pub fn last_turn(&self) -> u32 {
        self.turns.len() as u32 - 1
    }

    /// Shows `turn`, or the last. Memories cannot forget, so going back starts them anew.
    pub fn seek(&mut self, turn: u32) {
        if Some(turn) < self.scene.turn {
            self.scene = Scene::default();
        }
        let shown = self.scene.turn.map_or(0, |turn| turn as usize + 1);
        for RecordedTurn { report, moves, .. } in
            &self.turns[shown..=turn.min(self.last_turn()) as usize]
        {
            self.scene.advance(&self.setting, report, moves);
        }
    }

    /// Every live frog, monster and item after the turn that is shown.
    pub fn everything(&self) -> &[Seen] {
        &self.turns[self.turn() as usize].everything
    }
}
