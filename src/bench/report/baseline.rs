//! An earlier report, and what has changed since.

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::super::Row;
use super::super::stats::{round, significant};
use super::Report;

/// Two runs of one program can differ by this factor, whatever their own intervals say.
const DRIFT: f64 = 1.05;
/// How far the times of release 0.1.0, which gave no intervals, stray from run to run.
const OLD_MARGIN: f64 = 0.1;

/// A result of `frog bench` or `frog compare`, of any release.
#[derive(Deserialize)]
struct Earlier {
    #[serde(alias = "operation")]
    case: String,
    backend: String,
    #[serde(alias = "encoding")]
    variant: String,
    players: Option<usize>,
    side: Option<u16>,
    threads: Option<usize>,
    set: Option<String>,
    #[serde(default)]
    estimated: bool,
    /// A row of noise has none.
    seconds: Option<f64>,
    interval: Option<[f64; 2]>,
}

impl Earlier {
    /// Whether it measured the same work, on any number of threads.
    fn is_like(&self, Row { label, estimated, .. }: &Row) -> bool {
        (&*self.case, &self.backend, &self.variant) == (label.case, &label.backend, &label.variant)
            && self.estimated == *estimated
            && self.players.is_none_or(|players| Some(players) == label.setting.players)
            && self.side.is_none_or(|side| Some(side) == label.setting.side)
            && self.set.as_deref().unwrap_or("shipped") == label.set()
    }

    /// How `row` differs from it, if the two intervals lie apart.
    fn change(&self, row: &Row) -> Option<String> {
        let (old, new) = (self.seconds?, row.time);
        let [low, high] =
            self.interval.unwrap_or([old * (1.0 - OLD_MARGIN), old * (1.0 + OLD_MARGIN)]);
        let (factor, word) = match () {
            () if new.interval[1] < low && new.value * DRIFT < old => (old / new.value, "faster"),
            () if new.interval[0] > high && new.value > old * DRIFT => (new.value / old, "slower"),
            () => return None,
        };
        let way = if word == "faster" { "as fast" } else { "as long" };
        let threads = self.threads.filter(|&threads| threads != row.label.setting.threads);
        Some(format!(
            "{word}, {} times {way}: from {} s{} to {} s",
            significant(factor, 3),
            round(old),
            threads.map(|threads| format!(" with --threads {threads}")).unwrap_or_default(),
            round(new.value),
        ))
    }
}

/// What `--json` printed in an earlier run.
#[derive(Deserialize)]
pub struct Baseline {
    unit_seconds: f64,
    results: Vec<Earlier>,
}

impl Baseline {
    pub fn parse(json: &str) -> Result<Self> {
        let mut baseline: Self = serde_json::from_str(json)?;
        baseline.results.retain(|result| result.seconds.is_some_and(|seconds| seconds > 0.0));
        ensure!(!baseline.results.is_empty(), "it has no timed result");
        Ok(baseline)
    }

    fn counterpart(&self, row: &Row) -> Option<&Earlier> {
        let alike = self.results.iter().filter(|earlier| earlier.is_like(row));
        alike.min_by_key(|earlier| earlier.threads != Some(row.label.setting.threads))
    }

    /// A summary, then a line for each row that has changed beyond the noise.
    pub(super) fn changes(&self, report: &Report) -> Vec<String> {
        let pairs: Vec<_> =
            report.rows.iter().filter_map(|row| Some((row, self.counterpart(row)?))).collect();
        let change = |&(row, earlier): &(&Row, &Earlier)| {
            Some(format!(
                "{}{}: {}",
                row.label,
                row.label.details(&report.axes),
                earlier.change(row)?
            ))
        };
        let changes: Vec<_> = pairs.iter().filter_map(change).collect();
        let [then, now] =
            [self.unit_seconds, report.conditions.unit_seconds].map(|unit| round(unit * 1e3));
        let summary = format!(
            "Against the baseline: {} changed beyond the noise, {} within it, {} not in the baseline. \
             B was {then} ms and is {now} ms.",
            changes.len(),
            pairs.len() - changes.len(),
            report.rows.len() - pairs.len(),
        );
        [summary].into_iter().chain(changes).collect()
    }
}
