//! A match as boards of text, one after the other, for an output that is no terminal.

use std::time::Duration;

use frog_engine::seat::Update;
use frog_game::FrogGame;
use frog_game::memory::{Fog, Memory};
use frog_game::screen::{Model, Names, Setting, Tone};
use frog_net::ScreenEnd;
use frog_net::console::note;

use super::glyph::{self, LEGEND, Picture};

/// The views that stand side by side.
const ABREAST: usize = 4;

/// The least width of a view's column.
const COLUMN: usize = 20;

/// Prints a match that needs no moves from this screen, until it ends.
pub fn run(line: ScreenEnd<FrogGame>) -> anyhow::Result<()> {
    let mut model = Model::default();
    frog_net::print(line, |update| {
        let played = model.scene().turn;
        model.apply(update.clone(), Duration::ZERO);
        match update {
            Update::Turn { .. } if model.scene().turn != played => boards(&model, None),
            Update::Scores(_) => {
                note(&model.outcome()?.reason);
                None
            }
            _ => None,
        }
    })
}

/// The turn that a model shows: the lit cells and stats of each frog, or of the one that is named,
/// then the events and the ledger.
pub fn boards(model: &Model, frog: Option<usize>) -> Option<String> {
    let scene = model.scene();
    let (Setting { names, guide, .. }, turn) = (model.setting()?, scene.turn?);
    let mut lines = Vec::new();
    if turn == 0 {
        lines.extend([&names.title, &guide.goal, LEGEND[0], LEGEND[1], ""].map(String::from));
    }
    let is_replay = model.everything().is_some();
    lines.push(if is_replay { format!("Turn {turn}") } else { glyph::cost(turn, &scene.cost) });
    for memories in scene.memories_of(frog).collect::<Vec<_>>().chunks(ABREAST) {
        let columns: Vec<_> = memories.iter().map(|memory| window(names, memory)).collect();
        let widths = columns.iter().flatten().map(|row| row.chars().count() + 1);
        let width = widths.fold(COLUMN, usize::max);
        for row in 0..columns[0].len() {
            let line: String = columns.iter().map(|rows| format!("{:width$}", rows[row])).collect();
            lines.push(line.trim_end().into());
        }
    }
    let events = scene.journal.entries.iter();
    let events = events.filter(|entry| entry.turn == turn && entry.tone != Tone::Notice);
    lines.extend(events.map(|entry| format!("- {}", entry.text)));
    lines.extend(scene.ledger.as_ref().map(glyph::ledger));
    if !scene.cost.ciphertext.is_empty() {
        lines.push(format!("The host holds: {:.56}...", scene.cost.ciphertext));
    }
    Some(lines.join("\n") + "\n")
}

/// The cells within a frog's radius, in a frame. Unlit ones are blank.
fn window(names: &Names, memory: &Memory) -> Vec<String> {
    let Memory { scenario, view, .. } = memory;
    let (picture, radius) = (Picture::new(memory, None), i32::from(scenario.radius));
    let text = |offset| match scenario.map.size().shift(view.at, offset) {
        Some(cell) if memory.fog(cell) == Fog::Lit => picture.glyph(cell).1,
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
