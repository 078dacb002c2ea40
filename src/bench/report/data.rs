//! A report for programs: JSON, and the same values as CSV.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::super::case::{Axis, Label};
use super::super::noise::NoiseRow;
use super::super::{Counts, Row};
use super::{Kind, Parameters, Report};

type Object = Map<String, Value>;

/// The entries of all these objects, without those that are null or empty.
fn merged<const N: usize>(objects: [Value; N]) -> Object {
    let entries = objects
        .into_iter()
        .flat_map(|mut object| object.as_object_mut().map(std::mem::take))
        .flatten();
    entries.filter(|(_, value)| !value.is_null() && *value != json!({})).collect()
}

/// Adds a cell for each leaf of `value`, named by its path. A list is one cell.
fn flatten(name: String, value: &Value, cells: &mut BTreeMap<String, String>) {
    let text = match value {
        Value::Object(entries) => {
            return entries
                .iter()
                .for_each(|(key, value)| flatten(format!("{name}.{key}"), value, cells));
        }
        Value::Array(ends) if name.ends_with("interval") => {
            let ends = ["low", "high"].into_iter().zip(ends);
            return ends.for_each(|(end, value)| flatten(format!("{name}.{end}"), value, cells));
        }
        Value::Array(items) => items.iter().join(" "),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    cells.insert(name, text);
}

impl Report {
    fn label(&self, label: &Label) -> Value {
        let [case, backend, variant] = self.kind.names();
        let mut value = json!({ case: label.case, backend: label.backend, variant: label.variant });
        for axis in Axis::ALL {
            value[axis.to_string()] = json!(axis.of(label.setting));
        }
        value["set"] = json!(label.set());
        value["log2_failure"] = json!(label.log2_failure());
        value
    }

    fn timed(&self, row: &Row) -> Object {
        let split: BTreeMap<_, _> = row.split.iter().copied().collect();
        let figures = json!({
            "seconds": row.time.value, "interval": row.time.interval, "samples": row.samples,
            "estimated": row.estimated, "B": row.time.value / row.unit_seconds,
            "limit": row.limit, "split": split, "scopes": row.scopes,
        });
        merged([self.label(&row.label), json!(row.counts), figures])
    }

    fn noisy(&self, row: &NoiseRow) -> Object {
        let figures = json!({
            "measured": row.measured.value, "interval": row.measured.interval, "samples": row.samples,
            "predicted": row.predicted, "ratio": row.ratio.value, "ratio_interval": row.ratio.interval,
        });
        merged([self.label(&row.label), figures])
    }

    fn counted(&self, (label, counts): &(Label, Counts)) -> Object {
        merged([self.label(label), json!(counts)])
    }

    pub fn json(&self) -> Value {
        let timed = self.rows.iter().map(|row| self.timed(row));
        let results: Vec<_> = timed.chain(self.noise.iter().map(|row| self.noisy(row))).collect();
        let growth: Vec<_> = self.growth.iter().map(|point| self.counted(point)).collect();
        let verdicts = if self.kind == Kind::Compare { "winners" } else { "comparisons" };
        let findings = json!({
            "results": results, "complete": self.complete, verdicts: self.verdicts(),
            "growth": (!growth.is_empty()).then_some(growth),
            "changes": self.baseline.is_some().then(|| self.changes()),
        });
        merged([json!(self.conditions), findings]).into()
    }

    /// One table, in which every line repeats the conditions and so stands on its own.
    pub fn csv(&self) -> anyhow::Result<Vec<u8>> {
        let line = |label: &Label, time: &str, object: Object| {
            let more = json!({
                "time": time, "machine": self.conditions.machine, "version": self.conditions.version,
                "date": self.conditions.date, "parameters": Parameters::of(label).to_string(),
                "unit_seconds": self.conditions.unit_seconds,
            });
            let mut cells = BTreeMap::new();
            merged([object.into(), more])
                .into_iter()
                .for_each(|(key, value)| flatten(key, &value, &mut cells));
            cells
        };
        let timed = self.rows.iter().map(|row| line(&row.label, row.source(), self.timed(row)));
        let noisy = self.noise.iter().map(|row| line(&row.label, "", self.noisy(row)));
        let counted = self.growth.iter().map(|point| line(&point.0, "", self.counted(point)));
        let lines: Vec<_> = timed.chain(noisy).chain(counted).collect();

        let side: &[&str] = if self.kind == Kind::Compare { &["side", "time"] } else { &[] };
        let figures = [
            "seconds",
            "B",
            "bootstraps",
            "depth",
            "cmuxes",
            "interval.low",
            "interval.high",
            "samples",
        ];
        let others = lines.iter().flat_map(BTreeMap::keys).map(String::as_str).sorted();
        let leading = [&self.kind.names()[..], side, &figures].concat();
        let header: Vec<&str> = leading.into_iter().chain(others).unique().collect();
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(&header)?;
        for cells in &lines {
            writer.write_record(
                header.iter().map(|&name| cells.get(name).map_or("", String::as_str)),
            )?;
        }
        Ok(writer.into_inner()?)
    }
}
