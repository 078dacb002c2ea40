//! What stands where on the terminal. It fits 80 columns and 24 rows, and grows with more.

use std::time::Duration;

use frog_game::Move;
use frog_game::scenario::Keyword;
use frog_game::screen::{Model, Setting, Tone};
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Borders, Paragraph};

use super::board::frog_colour;
use super::{Eyes, Screen, sheets};
use crate::screen::glyph::{self, LEGEND, Picture};

const SIDEBAR: u16 = 40;

pub fn draw(frame: &mut Frame, screen: &mut Screen, now: Duration) {
    if let (Some(setting), Some(turn)) = (screen.model.setting(), screen.model.scene().turn) {
        let footer = footer(screen, setting, frame.area().width, now);
        let rows = Layout::vertical([Length(1), Fill(1), Length(footer.len() as u16)]);
        let [top, body, bottom] = frame.area().layout(&rows);
        let [left, right] = body.layout(&Layout::horizontal([Fill(1), Length(SIDEBAR)]));
        frame.render_widget(header(setting, turn), top);
        boards(frame, left, screen, setting);
        sidebar(frame, right, screen, setting);
        frame.render_widget(Paragraph::new(footer), bottom);
    }
    sheets::draw(frame, screen);
}

fn header(Setting { scenario, names, .. }: &Setting, turn: u32) -> Line<'static> {
    let (sight, ledger) = (scenario.sight.word(), scenario.ledger.word());
    Line::from(vec![
        format!(" {} ", names.title).bold().reversed(),
        format!(" turn {turn} of {}", scenario.turns).bold(),
        format!("  {sight} sight, {ledger} ledger").dim(),
    ])
}

/// The status, the news, the legend and the keys.
fn footer(screen: &Screen, setting: &Setting, width: u16, now: Duration) -> Vec<Line<'static>> {
    let model = &screen.model;
    let timer = model.time_left(now).map(|left| format!(" ({} s left)", left.as_secs_f32().ceil()));
    let speed = model.playback().map(|playback| format!(" ({}x)", playback.speed));
    let status = model.status() + &timer.or(speed).unwrap_or_default();
    let status = if model.may_move() { status.green() } else { status.yellow() };
    let queue: String = model.waiting_moves().0.into_iter().map(arrow).collect();
    let queue = if queue.is_empty() { queue } else { format!("  Next:{queue}") };
    let mut lines = vec![Line::from(vec![status.bold(), queue.into()])];

    // The first of the terms says whether there is an audit.
    let intro = [setting.guide.goal.clone()].into_iter().chain(model.terms().into_iter().take(1));
    let intro: Vec<_> = intro.filter(|_| model.is_beginning()).collect();
    let ballots = sheets::ballots(model).map(|ballots| (ballots, true));
    let (news, urgent) = ballots.or_else(|| model.news()).unwrap_or((intro.join(" "), false));
    let news = wrapped(&news, width).into_iter().map(Line::from);
    lines.extend(news.map(|line| if urgent { line.yellow() } else { line }));
    lines.resize(lines.len().max(2), Line::default());
    lines.extend(LEGEND.map(|line| line.dim().into()));

    let (watches, is_replay) = (model.playback().is_some(), model.everything().is_some());
    let keys = [
        (model.leaving_means().is_some() && !watches, "arrows/WASD move  space stay  "),
        (watches, "p pause  [ ] speed  "),
        (watches && !is_replay, "End skip  "),
        (is_replay, "←→ step  f fog  0-7 eyes  "),
        (model.outcome().is_some() && !is_replay, "Enter scores  "),
        (model.leaving_means().is_some(), "l leave  "),
        (model.scene().memories.len() > 1, "Tab views  "),
        (true, "? help  q quit"),
    ];
    let keys: String = keys.into_iter().filter_map(|(shown, key)| shown.then_some(key)).collect();
    lines.push(keys.into());
    lines
}

fn arrow(choice: Move) -> &'static str {
    match choice {
        Move::Up => " ↑",
        Move::Down => " ↓",
        Move::Left => " ←",
        Move::Right => " →",
        Move::Stay => " ·",
    }
}

pub fn framed<'a>(title: impl Into<Line<'a>>) -> Block<'a> {
    Block::bordered().border_type(BorderType::Rounded).title(title)
}

pub fn frog_label(setting: &Setting, frog: usize) -> Span<'static> {
    format!("@{frog} {:10.10}", setting.names.frog[frog]).fg(frog_colour(frog))
}

/// What the person has chosen to see.
fn pictures(screen: &Screen) -> Vec<Picture<'_>> {
    let (frog, everything) = match screen.eyes() {
        Eyes::All => (None, None),
        Eyes::Frog(frog) => (Some(frog), None),
        Eyes::Lifted(frog) => (Some(frog), screen.model.everything()),
    };
    screen.model.scene().memories_of(frog).map(|memory| Picture::new(memory, everything)).collect()
}

fn boards(frame: &mut Frame, area: Rect, screen: &Screen, setting: &Setting) {
    let pictures = pictures(screen);
    let across = pictures.len().div_ceil(2).max(2).min(pictures.len()).max(1);
    let rows = Layout::vertical(vec![Fill(1); pictures.len().div_ceil(across)]);
    let columns = Layout::horizontal(vec![Fill(1); across]);
    let areas = area.layout_vec(&rows).into_iter().flat_map(|row| row.layout_vec(&columns));
    let lifted = if matches!(screen.eyes(), Eyes::Lifted(_)) { ", fog lifted" } else { "" };
    for (picture, area) in pictures.into_iter().zip(areas) {
        let view = &picture.memory.view;
        let title =
            format!("{} ({},{}){lifted}", setting.names.frog[view.frog], view.at.x, view.at.y);
        let block = framed(title.fg(frog_colour(view.frog)));
        let block = block.title_bottom(glyph::stats(view.stats).bold());
        frame.render_widget(picture, block.inner(area));
        frame.render_widget(block, area);
    }
}

fn frogs(model: &Model, setting: &Setting) -> Vec<Line<'static>> {
    let row = |frog| {
        let stats = model.scene().stats(setting.seat, frog).map_or("sealed".into(), glyph::stats);
        let state = model.state_of(frog).yellow();
        vec![frog_label(setting, frog), format!(" {stats} ").into(), state].into()
    };
    let ledger = model.scene().ledger.iter().flat_map(|it| wrapped(&glyph::ledger(it), SIDEBAR));
    let words = model.words.iter().flat_map(|words| wrapped(&words.words, SIDEBAR));
    let rows = (0..setting.scenario.frogs.len()).map(row).chain(ledger.take(2).map(Line::from));
    rows.chain(words.map(|line| line.yellow().into())).collect()
}

fn sidebar(frame: &mut Frame, area: Rect, screen: &Screen, setting: &Setting) {
    let (model, scene) = (&screen.model, screen.model.scene());
    let frogs = frogs(model, setting);
    let cost = &scene.cost;
    let ciphertext = if cost.ciphertext.is_empty() { "no ciphertext" } else { &cost.ciphertext };
    let mut host: Vec<Line> =
        vec![ciphertext.cyan().into(), glyph::cost(scene.turn.unwrap_or(0), cost).into()];
    host.extend(wrapped(&model.protection, SIDEBAR).into_iter().map(|line| line.dim().into()));

    let sees = pictures(screen).into_iter().take(1).flat_map(|picture| &picture.memory.view.sees);
    let sees = sees.map(|thing| glyph::describe(&setting.scenario, &setting.names, thing).into());
    let events = scene.journal.entries.iter().rev().take(area.height.into()).flat_map(|entry| {
        let lines = wrapped(&format!("{}: {}", entry.turn, entry.text), SIDEBAR);
        lines.into_iter().map(|line| match entry.tone {
            Tone::Good => line.green().into(),
            Tone::Bad => line.red().into(),
            Tone::Notice => line.yellow().into(),
            Tone::Plain => line.into(),
        })
    });

    let height = |lines: &[Line]| Length(lines.len() as u16 + 1);
    // A replay is computed in the clear, with no host.
    let host_height = if model.everything().is_some() { Length(0) } else { height(&host) };
    let areas: [Rect; 4] =
        area.layout(&Layout::vertical([height(&frogs), host_height, Fill(2), Fill(3)]));
    let panels = [
        ("Frogs", frogs),
        ("The host holds", host),
        ("In sight", sees.collect()),
        ("Events", events.collect()),
    ];
    for ((title, lines), area) in panels.into_iter().zip(areas) {
        let block = Block::new().borders(Borders::TOP).title(format!("{title} ").bold());
        frame.render_widget(Paragraph::new(lines).block(block), area);
    }
}

/// Text broken at spaces to fit a width, so that its height is known before it is laid out.
pub fn wrapped(text: &str, width: u16) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_terminator(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < width.into() => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.into()),
        }
    }
    lines
}
