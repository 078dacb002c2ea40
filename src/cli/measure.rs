//! What `frog bench` and `frog compare` share: threads, filters and reports.

use std::fs::OpenOptions;
use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::{Context, Result};
use fhe_core::{BackendName, Progress};

use crate::bench::compare::{Entry, Operation, classic};
use crate::bench::sheet::Sheet;
use crate::bench::{Rig, machine, plots};

#[derive(clap::Args)]
pub struct Output {
    /// Use this many threads, in place of one for each core
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print JSON in place of a table
    #[arg(long)]
    json: bool,
    /// Also write the table as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Also write it as Markdown
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Also write an HTML report with plots
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

/// Whether a filter, which may be empty, lets `value` through.
pub fn admits<T: PartialEq>(filter: &[T], value: &T) -> bool {
    filter.is_empty() || filter.contains(value)
}

/// The machine, the parameters and the unit.
pub fn heading(unit_seconds: f64) -> Vec<String> {
    let unit = format!(
        "B = {:.2} ms: one stock tfhe key switch and bootstrap on one thread, in this run",
        unit_seconds * 1e3
    );
    machine::describe().into_iter().chain([unit]).collect()
}

impl Output {
    /// Sets the threads, and finds a file that cannot be written before the long work starts.
    pub fn prepare(&self) -> Result<()> {
        for path in [&self.csv, &self.markdown, &self.html].into_iter().flatten() {
            OpenOptions::new()
                .create(true)
                .append(true)
                .open(path)
                .with_context(|| format!("cannot write {path:?}"))?;
        }
        Ok(rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.unwrap_or(0).into())
            .build_global()?)
    }

    /// Prints and writes a sheet. Rows with the same first label share a plot.
    pub fn write(
        &self,
        sheet: &Sheet,
        json: &serde_json::Value,
        progress: &Progress,
    ) -> Result<()> {
        let save = |path: &Option<PathBuf>, content: &dyn Fn() -> Result<Vec<u8>>| match path {
            Some(path) => {
                std::fs::write(path, content()?).with_context(|| format!("cannot write {path:?}"))
            }
            None => Ok(()),
        };
        let saved = save(&self.csv, &|| sheet.csv())
            .and(save(&self.markdown, &|| Ok(sheet.markdown().into())))
            .and(save(&self.html, &|| {
                Ok(sheet.html(&[cost_plots(sheet)?, growth_plots(progress)?].concat()).into())
            }));
        let printed = if self.json {
            writeln!(stdout(), "{json}")
        } else {
            write!(stdout(), "{}", sheet.text())
        };
        saved.and(printed.map_err(Into::into))
    }
}

fn cost_plots(sheet: &Sheet) -> Result<Vec<String>> {
    let groups = sheet.rows.chunk_by(|(a, _), (b, _)| a[0] == b[0]);
    let plot = |rows: &[(Vec<String>, crate::bench::Figures)]| {
        let bars: Vec<_> = rows
            .iter()
            .map(|(labels, figures)| (labels[1..3].join(", "), figures.seconds))
            .collect();
        plots::bars(&rows[0].0[0], &bars)
    };
    groups.map(plot).collect()
}

/// The bootstraps of a move and of a classic turn from side 8 to 256, counted in rehearsal.
fn growth_plots(progress: &Progress) -> Result<Vec<String>> {
    let (rig, boards) = (Rig::rehearsal(), [8, 16, 32, 64, 128, 256].map(|side| classic(side, 4)));
    let panels = BackendName::ENCRYPTED.into_iter().flat_map(|backend| {
        [Operation::Move, Operation::Turn].map(|operation| (backend, operation))
    });
    let panels: Vec<_> = panels.collect();
    let plot = |(index, &(backend, operation)): (usize, &(BackendName, Operation))| {
        progress("Counting for the plots", index as f32 / panels.len() as f32);
        let line = |&encoding: &fhe_core::Encoding| {
            let point = |board: &frog_game::Scenario| {
                Ok((
                    board.map.size().width,
                    Entry { backend, encoding, operation }.measure(&rig, board)?.bootstraps,
                ))
            };
            Ok((encoding.to_string(), boards.iter().map(point).collect::<Result<_>>()?))
        };
        plots::growth(
            &format!("{operation} on {backend}"),
            &backend.encodings().iter().map(line).collect::<Result<Vec<_>>>()?,
        )
    };
    let plots = panels.iter().enumerate().map(plot).collect();
    progress("Counting for the plots", 1.0);
    plots
}
