//! What stands where on the terminal. It fits 80 columns and 24 rows, and grows with more.

use std::time::Instant;

use frog_game::scenario::Keyword;
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Borders, Clear, Gauge, Paragraph, Wrap};

use super::Screen;
use super::board::{Board, frog_colour};
use crate::screen::SLOW_BUILD;
use crate::screen::glyph::{self, LEGEND};
use crate::screen::journal::Tone;
use crate::screen::memory::Memory;
use crate::screen::model::{Model, Setting};

const SIDEBAR: u16 = 38;

pub fn draw(frame: &mut Frame, screen: &Screen, now: Instant) {
    let model = &screen.model;
    let (Some(setting), Some(turn)) = (&model.setting, model.turn) else {
        return lobby(frame, model);
    };
    let Setting { scenario, names, .. } = setting;
    let [header, body, footer] =
        frame.area().layout(&Layout::vertical([Length(1), Fill(1), Length(3)]));
    let (sight, ledger) = (scenario.sight.word(), scenario.ledger.word());
    let title = Line::from(vec![
        format!(" {} ", names.title).bold().reversed(),
        format!(" turn {turn} of {}", scenario.turns).bold(),
        format!("  {sight} sight, {ledger} ledger").dim(),
    ]);
    frame.render_widget(title, header);

    let [boards, side] = body.layout(&Layout::horizontal([Fill(1), Length(SIDEBAR)]));
    let own = model.own_memories().next();
    if screen.shows_all() {
        let across = model.memories.len().div_ceil(2).max(2);
        let rows = Layout::vertical(vec![Fill(1); model.memories.len().div_ceil(across)]);
        let columns = Layout::horizontal(vec![Fill(1); across]);
        let areas = boards.layout_vec(&rows).into_iter().flat_map(|row| row.layout_vec(&columns));
        model
            .memories
            .iter()
            .zip(areas)
            .for_each(|(memory, area)| view(frame, area, setting, memory));
    } else if let Some(memory) = own {
        view(frame, boards, setting, memory);
    }
    sidebar(frame, side, model, setting, own);

    let timer =
        model.time_left(now).map(|left| format!(" ({:.0} s left)", left.as_secs_f32().ceil()));
    let status = match screen.leaving {
        true => {
            "Leave for good? Your key share goes to the others. y leaves; other keys stay".into()
        }
        false => model.status() + &timer.unwrap_or_default(),
    };
    let status = if model.may_move() { status.green() } else { status.yellow() };
    let keys = [
        (setting.seat.is_some(), "arrows/WASD move  space stay  l leave  "),
        (
            model.memories.len() > 1,
            if screen.shows_all() { "tab one view  " } else { "tab all views  " },
        ),
        (true, "q quit"),
    ];
    let keys: String = keys.into_iter().filter_map(|(shown, key)| shown.then_some(key)).collect();
    let lines: Vec<Line> = vec![status.bold().into(), LEGEND.dim().into(), keys.into()];
    frame.render_widget(Paragraph::new(lines), footer);
    if let Some(scores) = model.scores() {
        scoreboard(frame, boards, model, setting, scores);
    }
}

fn framed<'a>(title: impl Into<Line<'a>>) -> Block<'a> {
    Block::bordered().border_type(BorderType::Rounded).title(title)
}

fn frog_label(setting: &Setting, frog: usize) -> Span<'static> {
    format!("@{frog} {:10.10}", setting.names.frog[frog]).fg(frog_colour(frog))
}

fn view(frame: &mut Frame, area: Rect, setting: &Setting, memory: &Memory) {
    let view = &memory.view;
    let title = format!("{} ({},{})", setting.names.frog[view.frog], view.at.x, view.at.y);
    let block =
        framed(title.fg(frog_colour(view.frog))).title_bottom(glyph::stats(view.stats).bold());
    frame.render_widget(Board { scenario: &setting.scenario, memory }, block.inner(area));
    frame.render_widget(block, area);
}

fn sidebar(frame: &mut Frame, area: Rect, model: &Model, setting: &Setting, own: Option<&Memory>) {
    let Setting { scenario, names, .. } = setting;
    let mut frogs: Vec<Line> = (0..scenario.frogs.len())
        .map(|frog| {
            let stats = model.stats(frog).map_or("sealed".into(), glyph::stats);
            let state = match () {
                _ if model.missing.contains(&frog) => " away",
                _ if model.waiting_for.contains(&frog) => " ...",
                _ => "",
            };
            vec![frog_label(setting, frog), format!(" {stats}").into(), state.yellow()].into()
        })
        .collect();
    if let Some(ledger) = &model.ledger {
        frogs.extend(wrapped(&glyph::ledger(ledger)).into_iter().take(2).map(Line::from));
    }
    frogs.extend(
        model.words.iter().flat_map(|words| wrapped(words)).map(|line| line.yellow().into()),
    );

    let cost = &model.cost;
    let ciphertext = if cost.ciphertext.is_empty() { "no ciphertext" } else { &cost.ciphertext };
    let mut host: Vec<Line> =
        vec![ciphertext.cyan().into(), glyph::cost(model.turn.unwrap_or(0), cost).into()];
    host.extend(wrapped(&model.protection).into_iter().map(|line| line.dim().into()));

    let sees = own.into_iter().flat_map(|memory| &memory.view.sees);
    let sees = sees.map(|thing| glyph::describe(scenario, names, thing).into()).collect();
    let events = model.journal.entries.iter().rev().take(area.height.into()).flat_map(|entry| {
        let lines = wrapped(&format!("{}: {}", entry.turn, entry.text));
        lines.into_iter().map(|line| match entry.tone {
            Tone::Good => line.green().into(),
            Tone::Bad => line.red().into(),
            Tone::Plain => line.into(),
        })
    });

    let height = |lines: &[Line]| Length(lines.len() as u16 + 1);
    let areas: [Rect; 4] =
        area.layout(&Layout::vertical([height(&frogs), height(&host), Fill(2), Fill(3)]));
    let panels = [
        ("Ledger", frogs),
        ("The host holds", host),
        ("In sight", sees),
        ("Events", events.collect()),
    ];
    for ((title, lines), area) in panels.into_iter().zip(areas) {
        let block = Block::new().borders(Borders::TOP).title(format!("{title} ").bold());
        frame.render_widget(Paragraph::new(lines).block(block), area);
    }
}

/// Text broken at spaces to fit the sidebar, so that its height is known before it is laid out.
fn wrapped(text: &str) -> Vec<String> {
    let width = usize::from(SIDEBAR);
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < width => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.into()),
        }
    }
    lines
}

fn lobby(frame: &mut Frame, model: &Model) {
    let mut lines: Vec<Line> = vec![model.status().bold().into(), Line::default()];
    if let Some(setting) = &model.setting {
        lines.extend((0..setting.names.frog.len()).map(|frog| {
            let state = if model.missing.contains(&frog) { "  not here yet" } else { "  here" };
            vec![frog_label(setting, frog), state.into()].into()
        }));
    }
    if let Some(words) = &model.words {
        lines.extend([
            Line::default(),
            "Compare these words aloud:".into(),
            words.clone().yellow().into(),
        ]);
    }
    lines.extend(SLOW_BUILD.map(Line::from));
    lines.extend(model.journal.entries.back().map(|entry| entry.text.as_str().into()));
    let area = frame.area().centered(Length(64), Length(lines.len() as u16 + 5));
    let title = model.setting.as_ref().map_or("Frog", |setting| &setting.names.title);
    let block = framed(title.bold()).title_bottom("q quit");
    let [text, bar] = block.inner(area).layout(&Layout::vertical([Fill(1), Length(1)]));
    frame.render_widget(block, area);
    frame.render_widget(Paragraph::new(lines).wrap(Wrap { trim: false }), text);
    if let Some(work) = model.work {
        let done = f64::from(work.done).clamp(0.0, 1.0);
        frame.render_widget(Gauge::default().gauge_style(frog_colour(0)).ratio(done), bar);
    }
}

fn scoreboard(frame: &mut Frame, area: Rect, model: &Model, setting: &Setting, scores: &[u8]) {
    let mut frogs: Vec<_> = (0..scores.len()).collect();
    frogs.sort_by_key(|&frog| std::cmp::Reverse(scores[frog]));
    let row = |frog| vec![frog_label(setting, frog), format!("{:>5}", scores[frog]).bold()].into();
    let lines: Vec<Line> = frogs.into_iter().map(row).collect();
    let area = area.centered(Length(36), Length(lines.len() as u16 + 2));
    frame.render_widget(Clear, area);
    frame
        .render_widget(Paragraph::new(lines).centered().block(framed(model.status().bold())), area);
}
