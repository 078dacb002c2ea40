//! A match as lines on standard output: JSON for programs, or boards for people. All but the
//! turns and the scores goes to standard error.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::bail;
use fhe_core::Progress;
use frog_game::printable;
use indicatif::{ProgressBar, ProgressStyle};

use super::glyph::{self, LEGEND};
use super::memory::{Fog, Memory};
use super::model::{Ending, Model, Setting};
use crate::seat::{ScreenEnd, Update};

/// The views that stand side by side.
const ABREAST: usize = 4;

/// The least width of a view's column.
const COLUMN: usize = 20;

/// Prints a match that needs no moves from this screen, until it ends.
pub fn run(mut screen: ScreenEnd, json: bool) -> anyhow::Result<()> {
    let mut lines = Lines::new(json);
    while let Some(update) = screen.updates.blocking_recv() {
        let is_last = matches!(update, Update::Over(_));
        lines.show(update)?;
        if is_last {
            break;
        }
    }
    Ok(())
}

/// Prints updates as they come.
pub struct Lines {
    json: bool,
    model: Model,
    progress: Progress,
}

impl Lines {
    /// A printer of JSON lines, or else of boards.
    pub fn new(json: bool) -> Self {
        Self { json, model: Model::default(), progress: progress_bar() }
    }

    /// This printer's progress bar.
    pub fn progress(&self) -> Progress {
        self.progress.clone()
    }

    /// Prints what an update tells. A match that has failed is an error.
    pub fn show(&mut self, update: Update) -> anyhow::Result<()> {
        if let Update::Progress { work, done } = update {
            (self.progress)(work, done);
            return Ok(());
        }
        (self.progress)("", 1.0);
        let played = self.model.turn;
        self.model.apply(update.clone(), Instant::now());
        let model = &self.model;
        match update {
            Update::Turn { .. } if model.turn == played => {}
            Update::Turn { report, .. } if self.json => print(&serde_json::to_string(&report)?)?,
            Update::Turn { .. } => print(&boards(model).unwrap_or_default())?,
            Update::Over(scores) if self.json => {
                print(&serde_json::json!({ "scores": scores }).to_string())?;
            }
            Update::Over(_) | Update::Failed(_) => conclude(model)?,
            Update::Seated { protection, .. } if !protection.is_empty() => note(&protection),
            Update::SafetyWords(words) => note(&format!("Compare these words aloud: {words}")),
            Update::Missing(seats) if !seats.is_empty() => note(&model.status()),
            Update::Notice(text) => note(&text),
            _ => {}
        }
        Ok(())
    }
}

/// Prints the scores of a match that has ended, or fails as it did.
pub(super) fn conclude(model: &Model) -> anyhow::Result<()> {
    match (&model.ending, &model.setting) {
        (Some(Ending::Failure(reason)), _) => bail!("{reason}"),
        (Some(Ending::Scores(scores)), Some(Setting { names, .. })) => {
            let rows = scores.iter().zip(&names.frog);
            let rows: String = rows.map(|(score, name)| format!("{score:>5}  {name}\n")).collect();
            print(&format!("Scores\n{rows}{}", model.status()))
        }
        _ => Ok(()),
    }
}

/// A bar on standard error, which goes when its work is done. Where standard error is no
/// terminal, each new kind of work gets a line.
pub fn progress_bar() -> Progress {
    const STEPS: u16 = 1000;
    let style = ProgressStyle::with_template("{msg} [{bar:32}] {percent}% {elapsed}");
    let style = style.expect("the template is valid").progress_chars("=> ");
    let state = Mutex::new((None::<ProgressBar>, Vec::new()));
    Arc::new(move |work, done| {
        let (bar, announced) = &mut *state.lock().expect("drawing a bar does not panic");
        if done >= 1.0 {
            bar.take().inspect(|bar| bar.finish_and_clear());
            return;
        }
        let bar =
            bar.get_or_insert_with(|| ProgressBar::new(STEPS.into()).with_style(style.clone()));
        bar.set_message(work);
        bar.set_position((done * f32::from(STEPS)) as u64);
        if bar.is_hidden() && !announced.contains(&work) {
            announced.push(work);
            note(&format!("{work}..."));
        }
    })
}

fn print(line: &str) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "{line}")?;
    Ok(out.flush()?)
}

/// Says something on standard error, which may have no reader.
pub fn note(text: &str) {
    writeln!(io::stderr(), "{}", printable(text)).ok();
}

/// The last turn: each frog's lit cells and stats, then the events and the ledger.
fn boards(model: &Model) -> Option<String> {
    let (setting, turn) = (model.setting.as_ref()?, model.turn?);
    let mut lines = Vec::new();
    if turn == 0 {
        lines.extend([setting.names.title.clone(), LEGEND.into(), String::new()]);
    }
    lines.push(glyph::cost(turn, &model.cost));
    for memories in model.memories.chunks(ABREAST) {
        let columns: Vec<_> = memories.iter().map(|memory| window(setting, memory)).collect();
        let widths = columns.iter().flatten().map(|row| row.chars().count() + 1);
        let width = widths.fold(COLUMN, usize::max);
        for row in 0..columns[0].len() {
            let line: String = columns.iter().map(|rows| format!("{:width$}", rows[row])).collect();
            lines.push(line.trim_end().into());
        }
    }
    let events = model.journal.entries.iter().filter(|entry| entry.turn == turn);
    lines.extend(events.map(|entry| format!("- {}", entry.text)));
    lines.extend(model.ledger.as_ref().map(glyph::ledger));
    if !model.cost.ciphertext.is_empty() {
        lines.push(format!("The host holds: {:.56}...", model.cost.ciphertext));
    }
    Some(lines.join("\n") + "\n")
}

/// The cells within a frog's radius, in a frame. Unlit ones are blank.
fn window(Setting { scenario, names, .. }: &Setting, memory: &Memory) -> Vec<String> {
    let (view, radius) = (&memory.view, i32::from(scenario.radius));
    let text = |offset| match scenario.map.size().shift(view.at, offset) {
        Some(cell) if memory.fog(cell) == Fog::Lit => glyph::glyph(scenario, memory, cell).1,
        _ => "  ".into(),
    };
    let row = |dy| (-radius..=radius).map(|dx| text([dx, dy])).collect::<String>();
    let edge = format!("+{}+", "--".repeat(2 * usize::from(scenario.radius) + 1));
    let heading = format!("{:.10} ({},{})", names.frog[view.frog], view.at.x, view.at.y);
    let mut rows = vec![heading, glyph::stats(view.stats), edge.clone()];
    rows.extend((-radius..=radius).map(|dy| format!("|{}|", row(dy))));
    rows.push(edge);
    rows
}
