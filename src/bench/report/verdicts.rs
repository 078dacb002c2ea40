//! Comparisons in words. A row counts as faster only if its whole interval lies below the other's.

use itertools::Itertools;

use super::super::Row;
use super::super::stats::{Estimate, significant};
use super::{Kind, Report, grouped, power_of_two};

/// An estimate's interval knows nothing of how well the work fills batches and threads, so two
/// estimates must be this factor apart besides.
const MODEL_ERROR: f64 = 1.25;

pub const ON_ESTIMATES: &str = "Times are estimated from exact counts and the measured price of a \
    bootstrap and a CMux. Their intervals cover those prices alone, so a winner must also be 1.25 \
    times as fast.";

fn beats(row: &Row, other: &Row) -> bool {
    let margin = if row.estimated { MODEL_ERROR } else { 1.0 };
    row.time.interval[1] * margin < other.time.interval[0]
}

/// Such as `4.2 times as fast as binary (3.9 to 4.5)`.
fn speed_up(row: &Row, other: &Row, name: &str) -> String {
    let Some(ratio) = Estimate::ratio(&other.samples, &row.samples) else {
        return format!("free, unlike {name}");
    };
    let [value, low, high] =
        [ratio.value, ratio.interval[0], ratio.interval[1]].map(|value| significant(value, 2));
    let interval = if row.estimated { "estimated".into() } else { format!("{low} to {high}") };
    format!("{value} times as fast as {name} ({interval})")
}

fn fastest<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Option<&'a Row> {
    rows.into_iter().min_by(|a, b| a.time.value.total_cmp(&b.time.value))
}

fn failure(row: &Row) -> String {
    power_of_two(row.label.log2_failure())
}

impl Report {
    pub(super) fn verdicts(&self) -> Vec<String> {
        match self.kind {
            Kind::Bench => self.against_tfhe(),
            Kind::Compare => self.winners(),
        }
    }

    /// For each operation and back end, the quickest encoding and how it compares with `binary`.
    fn winners(&self) -> Vec<String> {
        let verdict = |group: Vec<&Row>| {
            let best = fastest(group.iter().copied()).filter(|_| group.len() > 1)?;
            let (beaten, level): (Vec<&Row>, Vec<&Row>) =
                group.iter().partition(|other| beats(best, other));
            let binary = beaten.iter().copied().find(|row| row.label.variant == "binary");
            let (label, lead) =
                (&best.label, |other: &Row| speed_up(best, other, &other.label.variant));
            let outcome = match level[..] {
                [_] => format!(
                    "the winner is {}, {}",
                    label.variant,
                    lead(binary.or(fastest(beaten))?)
                ),
                _ => format!(
                    "{} are level within the error{}",
                    level.iter().map(|row| &row.label.variant).join(", "),
                    binary
                        .map(|binary| format!("; {} is {}", label.variant, lead(binary)))
                        .unwrap_or_default(),
                ),
            };
            let details = label.details(&self.axes);
            Some(format!(
                "{} on {}{details}: {outcome}; failure {}",
                label.case,
                label.backend,
                failure(best)
            ))
        };
        let groups = grouped(&self.rows, |row| {
            (row.label.case, row.label.backend.clone(), row.label.setting)
        });
        groups.into_iter().filter_map(verdict).collect()
    }

    /// Each back end's fastest row against the fastest of plain tfhe on the same task.
    fn against_tfhe(&self) -> Vec<String> {
        let task = |row: &Row| {
            let label = &row.label;
            (
                label.case,
                label.variant.ends_with("encrypted"),
                label.setting.side,
                label.setting.threads,
            )
        };
        let verdict = |group: Vec<&Row>| {
            let ours = fastest(group).filter(|ours| ours.label.backend != "tfhe")?;
            let theirs = fastest(
                self.rows
                    .iter()
                    .filter(|row| row.label.backend == "tfhe" && task(row) == task(ours)),
            )?;
            let [own, plain] =
                [ours, theirs].map(|row| format!("{} {}", row.label.backend, row.label.variant));
            let outcome = match (beats(ours, theirs), beats(theirs, ours)) {
                (true, _) => format!("{own} is {}", speed_up(ours, theirs, &plain)),
                (_, true) => format!("{plain} is {}", speed_up(theirs, ours, &own)),
                _ => format!("{own} and {plain} cannot be told apart within the error"),
            };
            Some(format!(
                "{}{}: {outcome}; failure {} on {}, {} on tfhe",
                ours.label.case,
                ours.label.details(&self.axes),
                failure(ours),
                ours.label.backend,
                failure(theirs),
            ))
        };
        let groups =
            grouped(&self.rows, |row| (task(row), row.label.backend.clone(), row.label.setting));
        groups.into_iter().filter_map(verdict).collect()
    }
}
