//! What a benchmark is: its names, its setting, its share of the time, and its work.

use std::fmt;

use anyhow::Result;
use fhe_core::cmux::{Candidate, Params, Work};
use fhe_core::{BooleanKey, IntegerKey};

use super::{Counts, Rig, Workload, run};

/// The players who hold a key, unless others are asked for.
pub const PLAYERS: usize = 4;

/// The parameter set for this many players.
pub fn shipped(players: usize) -> Params {
    Params::for_players(players).expect("there is a set for one to eight players")
}

/// The numbers that a sweep can vary. `None` stands for one that does not matter to a case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setting {
    pub players: Option<usize>,
    pub side: Option<u16>,
    pub threads: usize,
    /// A set from the search in place of the shipped one.
    pub searched: Option<Candidate>,
}

impl Setting {
    /// The parameters of `cmux` in this setting.
    pub fn set(self) -> Candidate {
        self.searched.unwrap_or_else(|| shipped(self.players.unwrap_or(PLAYERS)).into())
    }
}

/// One of a setting's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Axis {
    Players,
    Side,
    Threads,
}

impl Axis {
    pub const ALL: [Self; 3] = [Self::Players, Self::Side, Self::Threads];

    pub fn of(self, setting: Setting) -> Option<usize> {
        match self {
            Self::Players => setting.players,
            Self::Side => setting.side.map(usize::from),
            Self::Threads => Some(setting.threads),
        }
    }
}

/// The values that were asked for along each axis. An empty list leaves each case its own.
#[derive(Clone, Default)]
pub struct Sweep {
    pub players: Vec<usize>,
    pub sides: Vec<u16>,
    pub threads: Vec<usize>,
}

impl Sweep {
    /// The listed players, or the usual number.
    pub fn players(&self) -> Vec<usize> {
        or(&self.players, PLAYERS)
    }

    /// The listed threads, or one for each core.
    pub fn threads(&self) -> Vec<usize> {
        or(&self.threads, rayon::current_num_threads())
    }

    /// Every combination, for a case whose own side is `side`.
    pub fn settings(&self, side: u16) -> Vec<Setting> {
        let all = itertools::iproduct!(self.players(), or(&self.sides, side), self.threads());
        let setting = |(players, side, threads)| Setting {
            players: Some(players),
            side: Some(side),
            threads,
            searched: None,
        };
        all.map(setting).collect()
    }

    /// Whether the players and the side of a setting are among those that were asked for.
    pub fn admits(&self, setting: Setting) -> bool {
        setting.players.is_none_or(|players| admits(&self.players, &players))
            && setting.side.is_none_or(|side| admits(&self.sides, &side))
    }

    /// The axes with several values.
    pub fn axes(&self) -> Vec<Axis> {
        let lengths = [self.players.len(), self.sides.len(), self.threads.len()];
        Axis::ALL
            .into_iter()
            .zip(lengths)
            .filter(|&(_, len)| len > 1)
            .map(|(axis, _)| axis)
            .collect()
    }
}

fn or<T: Clone>(list: &[T], default: T) -> Vec<T> {
    if list.is_empty() { vec![default] } else { list.to_vec() }
}

/// Whether a filter, which may be empty, lets `value` through.
pub fn admits<T: PartialEq>(filter: &[T], value: &T) -> bool {
    filter.is_empty() || filter.contains(value)
}

/// What tells one row of a report from the others.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub case: &'static str,
    pub backend: String,
    pub variant: String,
    pub setting: Setting,
}

impl Label {
    /// That of work on one thread, under the shipped set for these players.
    pub fn joint(case: &'static str, variant: &str, players: usize) -> Self {
        let setting = Setting { players: Some(players), side: None, threads: 1, searched: None };
        Self { case, backend: "cmux".into(), variant: variant.into(), setting }
    }

    /// The chance that one of its bootstraps fails, as a power of two.
    pub fn log2_failure(&self) -> f64 {
        match self.backend.as_str() {
            "cmux" => self.setting.set().model().log2_failure(),
            "boolean" => BooleanKey::LOG2_FAILURE,
            _ => IntegerKey::PARAMETERS.log2_p_fail,
        }
    }

    /// `shipped`, or what tells a searched set from the others.
    pub fn set(&self) -> String {
        let searched =
            |set: Candidate| format!("searched-{:.0}", -set.model().log2_failure().ceil());
        self.setting.searched.map_or("shipped".into(), searched)
    }

    /// Its values along `axes` and any searched set, each after a comma.
    pub fn details(&self, axes: &[Axis]) -> String {
        let values =
            axes.iter().filter_map(|axis| Some(format!(", {axis} {}", axis.of(self.setting)?)));
        values.chain(self.setting.searched.map(|_| format!(", {}", self.set()))).collect()
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.case, self.backend, self.variant)
    }
}

/// How thorough a run is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// `frog bench --quick`.
    Quick,
    /// `frog bench`.
    Full,
}

/// Which runs have time for a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// Every run.
    Quick,
    /// A full run, or a quick one that a filter has shortened.
    Filtered,
    /// A full run.
    Full,
}

type Preparation = dyn Fn(&Rig) -> Result<Workload> + Send + Sync;

/// One benchmark.
pub struct Case {
    /// What is measured.
    pub name: &'static str,
    /// The back end, or `tfhe` for that library's own algorithms.
    pub backend: String,
    /// Which way it is done.
    pub variant: String,
    /// Which runs have time for it.
    pub tier: Tier,
    /// Makes the inputs.
    pub prepare: Box<Preparation>,
    pub(crate) setting: Setting,
    /// The arithmetic and the memory traffic of one operation, where they are known.
    pub(super) work: Option<Work>,
    laps: [u32; 2],
    seconds: [f64; 2],
}

impl Case {
    pub(super) fn new(
        name: &'static str,
        backend: impl ToString,
        variant: impl ToString,
        setting: Setting,
        prepare: impl Fn(&Rig) -> Result<Workload> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name,
            backend: backend.to_string(),
            variant: variant.to_string(),
            tier: Tier::Quick,
            prepare: Box::new(prepare),
            setting,
            work: None,
            laps: [1; 2],
            seconds: [0.6, 1.5],
        }
    }

    /// Sets the time that it may take in a quick and in a full run, preparation included.
    pub(super) fn budget(self, tier: Tier, seconds: [f64; 2]) -> Self {
        Self { tier, seconds, ..self }
    }

    /// Sets [`laps`](Self::laps) for a quick and for a full run.
    pub(super) fn cycle(self, laps: [u32; 2]) -> Self {
        Self { laps, ..self }
    }

    /// A sample has a multiple of this many laps, so that periodic upkeep weighs alike in each.
    pub fn laps(&self, effort: Effort) -> u32 {
        self.laps[effort as usize]
    }

    /// Its time budget.
    pub(crate) fn seconds(&self, effort: Effort) -> f64 {
        self.seconds[effort as usize]
    }

    /// The threads that it is meant to run on.
    pub fn threads(&self) -> usize {
        self.setting.threads
    }

    pub(crate) fn has_limit(&self) -> bool {
        self.work.is_some()
    }

    pub(crate) fn label(&self) -> Label {
        let (backend, variant) = (self.backend.clone(), self.variant.clone());
        Label { case: self.name, backend, variant, setting: self.setting }
    }

    /// Its counts in a rehearsal, which are the same on every machine.
    pub(crate) fn count(&self) -> Result<Counts> {
        // Gates cost the same at every step, but the refreshes of `cmux` can take long to set in.
        let cycles = if self.backend == "cmux" { 4 } else { 1 };
        let laps = run(&mut (self.prepare)(&Rig::rehearsal())?, cycles * self.laps(Effort::Full))?;
        Ok(Counts::mean(laps.cost, laps.operations))
    }
}

/// Drops each case that repeats an earlier one, as those do to which a swept number is nothing.
pub fn distinct(cases: impl IntoIterator<Item = Case>) -> Vec<Case> {
    let mut kept: Vec<Case> = Vec::new();
    for case in cases {
        let label = case.label();
        if kept.iter().all(|earlier| earlier.label() != label) {
            kept.push(case);
        }
    }
    kept
}
