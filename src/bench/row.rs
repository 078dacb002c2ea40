//! The figures of one case.

use std::collections::BTreeMap;

use fhe_core::Cost;
use serde::Serialize;

use super::case::Label;
use super::limits::Limit;
use super::split::Part;
use super::stats::Estimate;
use super::{Case, Lap, Rig};

/// The mean counts of one operation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Counts {
    pub bootstraps: f64,
    pub depth: f64,
    pub cmuxes: f64,
}

impl Counts {
    pub(super) fn mean(total: Cost, operations: u32) -> Self {
        let [bootstraps, depth, cmuxes] = [total.bootstraps, total.depth, total.cmuxes]
            .map(|total| total as f64 / f64::from(operations));
        Self { bootstraps, depth, cmuxes }
    }
}

/// What a named part of the rules takes of a turn.
#[derive(Clone, Copy, Serialize)]
pub struct Scope {
    pub bootstraps: f64,
    pub cmuxes: f64,
    /// Its share of the measured time of all bootstraps and of all CMuxes, by count. Scopes share
    /// their batches, so they cannot be timed apart.
    pub seconds: f64,
}

/// The figures of one case, for one operation.
#[derive(Clone)]
pub struct Row {
    pub label: Label,
    /// Seconds, as is `time`, their mean.
    pub samples: Vec<f64>,
    pub time: Estimate,
    pub counts: Counts,
    /// Whether the samples were worked out from the counts, and not measured.
    pub estimated: bool,
    /// The unit B, as it stood when the row ended.
    pub unit_seconds: f64,
    pub limit: Option<Limit>,
    /// The seconds of each part of a turn. They add up to the whole.
    pub split: Vec<(&'static str, f64)>,
    pub scopes: BTreeMap<&'static str, Scope>,
}

impl Row {
    /// `None` for fewer than two samples, which have no interval.
    pub(super) fn new(
        label: Label,
        samples: Vec<f64>,
        counts: Counts,
        unit_seconds: f64,
    ) -> Option<Self> {
        let (time, (split, scopes)) = (Estimate::mean(&samples)?, Default::default());
        Some(Self {
            label,
            samples,
            time,
            counts,
            estimated: false,
            unit_seconds,
            limit: None,
            split,
            scopes,
        })
    }

    /// Where its time comes from, in a word.
    pub fn source(&self) -> &'static str {
        if self.estimated { "estimated" } else { "measured" }
    }

    /// The row of a case whose samples were these laps.
    pub(super) fn measured(rig: &Rig, case: &Case, samples: &[Lap]) -> Option<Self> {
        let mut total = Lap::default();
        samples.iter().for_each(|sample| total += sample);
        let counts = Counts::mean(total.cost, total.operations);
        let seconds = samples.iter().map(Lap::seconds).collect();
        let mut row = Self::new(case.label(), seconds, counts, rig.unit_seconds())?;
        row.limit = case.work.map(|work| rig.speeds().limit(work));
        if total.split.iter().all(|part| part.is_zero()) {
            return Some(row);
        }

        let parts = total.split.map(|part| row.time.value * part.div_duration_f64(total.took));
        let rest = (row.time.value - parts.iter().sum::<f64>()).max(0.0);
        row.split =
            Part::ALL.map(Part::name).into_iter().zip(parts).chain([("other", rest)]).collect();
        let share = |part: Part, own: f64, all: f64| {
            if own > 0.0 { parts[part as usize] * own / all } else { 0.0 }
        };
        for (&name, &cost) in total.scopes.iter().filter(|(_, cost)| **cost != Cost::default()) {
            let Counts { bootstraps, cmuxes, .. } = Counts::mean(cost, total.operations);
            let seconds = share(Part::Bootstraps, bootstraps, counts.bootstraps)
                + share(Part::Cmuxes, cmuxes, counts.cmuxes);
            row.scopes.insert(name, Scope { bootstraps, cmuxes, seconds });
        }
        Some(row)
    }
}
