//! A report: the rows of a run, what they were measured on, and the forms that they are written in.

mod baseline;
mod conditions;
mod data;
mod figures;
mod pages;
mod plots;
mod tables;
mod verdicts;

pub use baseline::Baseline;
pub use conditions::{Conditions, Parameters};
pub use tables::{Layout, Table};

use super::case::{Axis, Label};
use super::noise::NoiseRow;
use super::{Counts, Row};

/// The command that a report comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Bench,
    Compare,
}

impl Kind {
    fn title(self) -> &'static str {
        match self {
            Self::Bench => "Frog benchmarks",
            Self::Compare => "Frog move encodings",
        }
    }

    /// What it calls the case, the back end and the variant of a [`Label`].
    fn names(self) -> [&'static str; 3] {
        match self {
            Self::Bench => ["case", "backend", "variant"],
            Self::Compare => ["operation", "backend", "encoding"],
        }
    }
}

/// All that a run has found so far.
pub struct Report {
    pub kind: Kind,
    pub conditions: Conditions,
    /// The axes that were swept.
    pub axes: Vec<Axis>,
    pub rows: Vec<Row>,
    pub noise: Vec<NoiseRow>,
    /// Counts from rehearsals on boards of every size.
    pub growth: Vec<(Label, Counts)>,
    pub baseline: Option<Baseline>,
    /// Whether the run has reached its end.
    pub complete: bool,
}

impl Report {
    /// Whether it has any figure.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.noise.is_empty()
    }

    fn changes(&self) -> Vec<String> {
        self.baseline.iter().flat_map(|baseline| baseline.changes(self)).collect()
    }

    /// What follows the tables.
    fn notes(&self) -> Vec<String> {
        let has = |test: fn(&Row) -> bool| self.rows.iter().any(test);
        let remarks = [
            (!self.complete, "The run stopped early; these are the rows that it had measured."),
            (has(|row| row.estimated), verdicts::ON_ESTIMATES),
            (
                has(|row| row.label.case == "bootstrap"),
                "Bootstraps and their stages run on one thread.",
            ),
            (
                has(|row| row.label.backend == "tfhe"),
                "Depth is not counted for tfhe's own algorithms.",
            ),
        ];
        let remarks =
            remarks.into_iter().filter(|&(applies, _)| applies).map(|(_, remark)| remark.into());
        self.verdicts().into_iter().chain(self.changes()).chain(remarks).collect()
    }
}

/// The items with equal keys, in the order in which each key first comes.
fn grouped<T, K: PartialEq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let mut groups: Vec<(K, Vec<T>)> = Vec::new();
    for item in items {
        let key = key(&item);
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, group)) => group.push(item),
            None => groups.push((key, vec![item])),
        }
    }
    groups.into_iter().map(|(_, group)| group).collect()
}

/// A probability, rounded up to a power of two.
pub fn power_of_two(log2: f64) -> String {
    format!("2^{:.0}", log2.ceil())
}

#[cfg(test)]
mod tests;
