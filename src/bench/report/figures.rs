//! Which plots a report has.

use anyhow::Result;
use fhe_core::BackendName;
use itertools::Itertools;

use super::super::Row;
use super::super::case::{Axis, Label};
use super::super::stats::{Estimate, duration, round};
use super::plots::{self, Colour, Mark, Scale, Series};
use super::{Report, grouped};

const TIME: Scale = Scale { name: "time", format: duration };

const MEASURED: &str = "Means with 95% intervals.";
const ESTIMATED: &str =
    "Hollow marks and ≈ are estimates from counts; their bars cover only the measured prices.";
const LIMITED: &str = "Means with 95% intervals. A black tick is the limit from this machine's arithmetic and memory speed.";

/// An SVG picture and its caption.
type Figure = (String, &'static str);

fn caption(rows: &[&Row]) -> &'static str {
    match (rows.iter().any(|row| row.estimated), rows.iter().any(|row| row.limit.is_some())) {
        (true, _) => ESTIMATED,
        (_, true) => LIMITED,
        _ => MEASURED,
    }
}

/// The label without its value along `axis`.
fn across(axis: Axis, label: &Label) -> Label {
    let mut label = label.clone();
    match axis {
        Axis::Players => (label.setting.players, label.setting.searched) = (None, None),
        Axis::Side => label.setting.side = None,
        Axis::Threads => label.setting.threads = 0,
    }
    label
}

impl Report {
    /// One colour for each variant throughout. The built-in encodings keep theirs in every report.
    fn colour(&self, label: &Label) -> Colour {
        let built_in =
            BackendName::Clear.encodings().iter().map(|encoding| -> &str { encoding.name() });
        let variants = self.rows.iter().map(|row| row.label.variant.as_str());
        plots::colour(
            built_in.chain(variants).unique().position(|name| name == label.variant).unwrap_or(0),
        )
    }

    fn mark(&self, row: &Row) -> Mark {
        Mark {
            value: row.time,
            colour: self.colour(&row.label),
            estimated: row.estimated,
            tick: row.limit.map(|limit| limit.seconds),
        }
    }

    fn name(&self, label: &Label) -> String {
        format!("{} {}{}", label.backend, label.variant, label.details(&self.axes))
    }

    pub(super) fn figures(&self) -> Result<Vec<Figure>> {
        let mut figures = Vec::new();
        for rows in grouped(&self.rows, |row| row.label.case) {
            let marks: Vec<_> =
                rows.iter().map(|row| (self.name(&row.label), self.mark(row))).collect();
            figures.push((plots::dots(rows[0].label.case, TIME, &marks)?, caption(&rows)));
        }
        for &axis in &self.axes {
            let shipped = self.rows.iter().filter(|row| row.label.setting.searched.is_none());
            let caption =
                if self.rows.iter().any(|row| row.estimated) { ESTIMATED } else { MEASURED };
            let plots = self.lines(axis, TIME, shipped.map(|row| (&row.label, self.mark(row))))?;
            figures.extend(plots.into_iter().map(|svg| (svg, caption)));
        }
        figures.extend(self.splits()?);
        figures.extend(self.noise_figure()?);

        let counted = self.growth.iter().map(|(label, counts)| {
            let value = Estimate { value: counts.bootstraps, interval: [counts.bootstraps; 2] };
            (label, Mark { value, colour: self.colour(label), estimated: false, tick: None })
        });
        let plots = self.lines(Axis::Side, Scale { name: "bootstraps", format: round }, counted)?;
        figures.extend(plots.into_iter().map(|svg| (svg, "Exact counts, from rehearsals.")));
        Ok(figures)
    }

    /// A plot along `axis` for each case and back end, with a line for each variant.
    fn lines<'a>(
        &self,
        axis: Axis,
        scale: Scale,
        marks: impl Iterator<Item = (&'a Label, Mark)>,
    ) -> Result<Vec<String>> {
        let points = marks.filter_map(|(label, mark)| {
            Some((across(axis, label), (axis.of(label.setting)?, mark)))
        });
        let lines =
            grouped(points, |(label, _)| label.clone()).into_iter().filter(|line| line.len() > 1);
        let others: Vec<_> = self.axes.iter().copied().filter(|&other| other != axis).collect();
        let title = |label: &Label| {
            format!("{} on {}{}", label.case, label.backend, label.details(&others))
        };
        let plot = |lines: Vec<Vec<(Label, (usize, Mark))>>| {
            let series = |line: &Vec<(Label, (usize, Mark))>| Series {
                name: line[0].0.variant.clone(),
                points: line.iter().map(|&(_, point)| point).sorted_by_key(|&(x, _)| x).collect(),
            };
            plots::lines(
                &title(&lines[0][0].0),
                &axis.to_string(),
                scale,
                &lines.iter().map(series).collect_vec(),
            )
        };
        grouped(lines, |line| title(&line[0].0)).into_iter().map(plot).collect()
    }

    fn splits(&self) -> Result<Vec<Figure>> {
        let turns: Vec<_> = self.rows.iter().filter(|row| !row.split.is_empty()).collect();
        if turns.is_empty() {
            return Ok(Vec::new());
        }
        let bars = |parts: fn(&Row) -> Vec<(&'static str, f64)>| {
            turns.iter().map(|row| (self.name(&row.label), parts(row))).collect_vec()
        };
        let scopes =
            bars(|row| row.scopes.iter().map(|(&name, scope)| (name, scope.seconds)).collect());
        Ok(vec![
            (
                plots::shares("A turn by kind of work", &bars(|row| row.split.clone()))?,
                "Shares of the measured wall time.",
            ),
            (
                plots::shares("A turn's circuits by the scopes of the rules", &scopes)?,
                "Estimated: the measured time of bootstraps and of CMuxes, shared out by each scope's exact counts.",
            ),
        ])
    }

    fn noise_figure(&self) -> Result<Option<Figure>> {
        let marks = self.noise.iter().map(|row| {
            let mark = Mark {
                value: row.ratio,
                colour: plots::colour(0),
                estimated: false,
                tick: Some(1.0),
            };
            (format!("{}{}", row.label.variant, row.label.details(&self.axes)), mark)
        });
        let (marks, scale) = (
            marks.collect_vec(),
            Scale { name: "measured variance over the model's", format: round },
        );
        let caption = "Means over fresh keys, with 95% intervals. The black tick is the model, which is an upper bound for CMuxes.";
        (!marks.is_empty()).then(|| Ok((plots::dots("noise", scale, &marks)?, caption))).transpose()
    }
}
