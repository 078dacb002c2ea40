//! The tables that people read.

use itertools::Itertools;

use super::super::case::{Axis, Label};
use super::super::stats::round;
use super::super::{Counts, Row};
use super::{Kind, Report, power_of_two};

pub struct Table {
    pub title: &'static str,
    /// The header, then each row.
    pub lines: Vec<Vec<String>>,
    /// How many columns hold names. The others hold numbers.
    pub names: usize,
}

impl Table {
    pub fn widths(&self) -> Vec<usize> {
        let width =
            |column: usize| self.lines.iter().map(|line| line[column].chars().count()).max();
        (0..self.lines[0].len()).filter_map(width).collect()
    }
}

/// The cells, each padded to its column's width.
pub fn padded(cells: &[String], widths: &[usize], names: usize) -> Vec<String> {
    let pad = |(column, (cell, &width)): (usize, (&String, &usize))| match column < names {
        true => format!("{cell:<width$}"),
        false => format!("{cell:>width$}"),
    };
    cells.iter().zip(widths).enumerate().map(pad).collect()
}

const FIGURES: [&str; 7] = ["seconds", "95%", "B", "bootstraps", "depth", "cmuxes", "failure"];

/// The columns that tell rows apart. They are known before any row is, so that the rows can be
/// printed one by one.
pub struct Layout {
    kind: Kind,
    axes: Vec<Axis>,
    has_sets: bool,
    widths: Vec<usize>,
}

impl Layout {
    pub fn new<'a>(
        kind: Kind,
        axes: &[Axis],
        labels: impl Iterator<Item = &'a Label> + Clone,
    ) -> Self {
        let is_shown =
            |axis: &Axis| axes.contains(axis) || (kind, *axis) == (Kind::Compare, Axis::Side);
        let has_sets = labels.clone().any(|label| label.setting.searched.is_some());
        let mut layout = Self {
            kind,
            axes: Axis::ALL.into_iter().filter(is_shown).collect(),
            has_sets,
            widths: Vec::new(),
        };
        layout.widths = layout.table("", &[], labels.map(|label| (label, Vec::new()))).widths();
        layout.widths.extend(
            [10, 7, 8, 10, 6, 7, 7].into_iter().chain((kind == Kind::Compare).then_some(9)),
        );
        layout
    }

    fn header(&self, figures: &[&str]) -> Vec<String> {
        let names = self
            .kind
            .names()
            .map(String::from)
            .into_iter()
            .chain(self.axes.iter().map(Axis::to_string));
        names
            .chain(self.has_sets.then(|| "set".into()))
            .chain(figures.iter().map(|&name| name.into()))
            .collect()
    }

    fn line(&self, label: &Label, figures: Vec<String>) -> Vec<String> {
        let values = self
            .axes
            .iter()
            .map(|axis| axis.of(label.setting).map_or("-".into(), |value| value.to_string()));
        let names = [label.case.into(), label.backend.clone(), label.variant.clone()].into_iter();
        names.chain(values).chain(self.has_sets.then(|| label.set())).chain(figures).collect()
    }

    fn table<'a>(
        &self,
        title: &'static str,
        figures: &[&str],
        rows: impl Iterator<Item = (&'a Label, Vec<String>)>,
    ) -> Table {
        let lines = rows.map(|(label, figures)| self.line(label, figures));
        Table {
            title,
            lines: [self.header(figures)].into_iter().chain(lines).collect(),
            names: self.header(&[]).len(),
        }
    }

    fn figure_names(&self) -> Vec<&'static str> {
        FIGURES.into_iter().chain((self.kind == Kind::Compare).then_some("time")).collect()
    }

    fn figures(&self, row: &Row) -> Vec<String> {
        let (time, Counts { bootstraps, depth, cmuxes }) = (row.time, row.counts);
        let margin =
            if time.value > 0.0 { 100.0 * (time.interval[1] / time.value - 1.0) } else { 0.0 };
        let counts = [time.value / row.unit_seconds, bootstraps, depth, cmuxes].map(round);
        let source = (self.kind == Kind::Compare).then(|| row.source().into());
        let failure = power_of_two(row.label.log2_failure());
        [round(time.value), format!("±{margin:.1}%")]
            .into_iter()
            .chain(counts)
            .chain([failure])
            .chain(source)
            .collect()
    }

    fn text(&self, cells: &[String]) -> String {
        padded(cells, &self.widths, self.header(&[]).len()).join("  ")
    }

    /// The header of the timed rows, as text.
    pub fn text_header(&self) -> String {
        self.text(&self.header(&self.figure_names()))
    }

    pub fn text_row(&self, row: &Row) -> String {
        self.text(&self.line(&row.label, self.figures(row)))
    }
}

fn milliseconds(seconds: f64) -> String {
    round(seconds * 1e3)
}

impl Report {
    fn layout(&self, axes: &[Axis]) -> Layout {
        Layout::new(self.kind, axes, self.rows.iter().map(|row| &row.label))
    }

    pub(super) fn times(&self) -> Table {
        let layout = self.layout(&self.axes);
        layout.table(
            "Times",
            &layout.figure_names(),
            self.rows.iter().map(|row| (&row.label, layout.figures(row))),
        )
    }

    /// Where the time goes, and the noise.
    pub(super) fn details(&self) -> Vec<Table> {
        let (layout, rows) = (self.layout(&self.axes), self.rows.iter());
        let limits = rows.clone().filter_map(|row| {
            let limit = row.limit?;
            let times =
                [row.time.value, limit.arithmetic_seconds, limit.memory_seconds].map(milliseconds);
            Some((
                &row.label,
                times.into_iter().chain([round(row.time.value / limit.seconds)]).collect(),
            ))
        });
        let turns = rows.filter(|row| !row.split.is_empty());
        let parts =
            turns.clone().take(1).flat_map(|row| &row.split).map(|&(name, _)| name).collect_vec();
        let splits = turns.clone().map(|row| {
            (&row.label, row.split.iter().map(|&(_, time)| milliseconds(time)).collect())
        });
        let scopes = turns.flat_map(|row| {
            row.scopes.iter().map(|(&name, scope)| {
                (
                    &row.label,
                    vec![
                        name.into(),
                        round(scope.bootstraps),
                        round(scope.cmuxes),
                        milliseconds(scope.seconds),
                    ],
                )
            })
        });
        let scopes = layout.table(
            "Turns by the scopes of the rules",
            &["scope", "bootstraps", "cmuxes", "ms, by count"],
            scopes,
        );
        let noise = self.noise.iter().map(|row| {
            let deviations = [row.measured.value, row.predicted]
                .map(|variance| format!("2^{:.2}", variance.log2() / 2.0));
            (&row.label, deviations.into_iter().chain([row.ratio.to_string()]).collect())
        });
        vec![
            layout.table(
                "Stages beside their limits, in ms",
                &["measured", "arithmetic", "memory", "times the limit"],
                limits,
            ),
            layout.table("Turns by kind of work, in ms", &parts, splits),
            Table { names: scopes.names + 1, ..scopes },
            layout.table(
                "Noise against the model",
                &["deviation", "model", "ratio of variances (95%)"],
                noise,
            ),
        ]
    }

    /// The raw data, which is too long for a terminal.
    pub(super) fn appendices(&self) -> Vec<Table> {
        let figures = |interval: [f64; 2], samples: &[f64]| {
            let list = |values: &[f64], separator| {
                values.iter().map(|value| format!("{value:.4e}")).join(separator)
            };
            vec![list(&interval, " to "), list(samples, " ")]
        };
        let timed =
            self.rows.iter().map(|row| (&row.label, figures(row.time.interval, &row.samples)));
        let noisy =
            self.noise.iter().map(|row| (&row.label, figures(row.measured.interval, &row.samples)));
        let growth = self.growth.iter().map(|(label, counts)| {
            (label, [counts.bootstraps, counts.depth, counts.cmuxes].map(round).into())
        });
        let layout = self.layout(&Axis::ALL);
        let samples = layout.table("Samples", &["95% interval", "samples"], timed.chain(noisy));
        vec![
            layout.table(
                "Growth, counted in rehearsals",
                &["bootstraps", "depth", "cmuxes"],
                growth,
            ),
            Table { names: samples.names + 2, ..samples },
        ]
    }
}
