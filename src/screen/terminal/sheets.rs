//! What covers the board: the lobby, the scores, the help and questions.

use frog_game::screen::{Model, Outcome, Setting};
use ratatui::Frame;
use ratatui::layout::Constraint::Length;
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Clear, Padding, Paragraph};

use super::keys::vote_key;
use super::layout::{framed, frog_label, wrapped};
use super::{Dialog, Screen};
use crate::screen::SLOW_BUILD;

const KEYS: [(&str, &str); 3] = [
    ("Moving", "Arrows or WASD; space stays. Quick keys wait their turn, and Esc drops them."),
    ("Watching", "p pauses, [ and ] set the speed, End skips, Tab shows all views, 0 to 7 one."),
    ("A replay", "Left and Right step, PgUp and PgDn jump, Home rewinds, f lifts the fog."),
];

/// A framed box of text in the middle of the screen.
struct Sheet {
    width: u16,
    lines: Vec<Line<'static>>,
}

impl Sheet {
    fn new(frame: &Frame, width: u16) -> Self {
        Self { width: width.min(frame.area().width), lines: Vec::new() }
    }

    fn say(&mut self, text: &str, style: Style) {
        let lines = wrapped(text, self.width.saturating_sub(4));
        self.lines.extend(lines.into_iter().map(|line| Line::styled(line, style)));
    }

    fn gap(&mut self) {
        self.lines.push(Line::default());
    }

    fn ballots(&mut self, model: &Model) {
        self.say(&ballots(model).unwrap_or_default(), Style::new().yellow());
    }

    /// Draws it from line `top`, or from as near as leaves no line empty. The answer is that line.
    fn draw(self, frame: &mut Frame, title: &str, keys: &str, top: u16) -> u16 {
        let height = self.lines.len() as u16 + 2;
        let area = frame.area().centered(Length(self.width), Length(height));
        let top = top.min(height - area.height);
        let block = framed(format!(" {title} ").bold()).title_bottom(format!(" {keys} "));
        let text = Paragraph::new(self.lines).block(block.padding(Padding::horizontal(1)));
        frame.render_widget(Clear, area);
        frame.render_widget(text.scroll((top, 0)), area);
        top
    }
}

/// What the person can do about an absent player, with the keys.
pub fn ballots(model: &Model) -> Option<String> {
    let ballots = model.ballots().into_iter();
    let ballots: Vec<_> =
        ballots.map(|it| format!("{}: {}", vote_key(it.remedy), it.label)).collect();
    (!ballots.is_empty()).then(|| format!("Wait, or {}", ballots.join("; ")))
}

/// Draws the sheets that are open, the one that takes the keys last.
pub fn draw(frame: &mut Frame, screen: &mut Screen) {
    let model = &screen.model;
    match (model.setting(), model.outcome()) {
        (Some(setting), Some(outcome)) if !screen.hides_scores => {
            scores(frame, model, setting, outcome);
        }
        _ if model.scene().turn.is_none() => lobby(frame, model),
        _ => {}
    }
    match &mut screen.dialog {
        Some(Dialog::Help(top)) => *top = help(frame, model, *top),
        Some(Dialog::Question { title, means, .. }) => {
            let mut sheet = Sheet::new(frame, 60);
            sheet.say(means, Style::new());
            sheet.draw(frame, &format!("{title}?"), "y yes  any other key no", 0);
        }
        None => {}
    }
}

/// What needs an answer comes first, so that a small terminal cuts off something else.
fn lobby(frame: &mut Frame, model: &Model) {
    let mut sheet = Sheet::new(frame, 78);
    sheet.say(&model.status(), Style::new().bold());
    sheet.ballots(model);
    if let Some(words) = &model.words {
        sheet.say(&format!("Safety words: {}", words.words), Style::new().yellow().bold());
        let advice = match words.confirmed {
            true => "You have confirmed them.",
            false => {
                "Read them to each other. If you all have them, press y. If not, somebody is an impostor: press q, and ask for new invites."
            }
        };
        sheet.say(advice, Style::new());
    }
    model.terms().iter().for_each(|term| sheet.say(&format!("- {term}"), Style::new()));
    if let Some(setting) = model.setting() {
        sheet.gap();
        let seat =
            |frog| vec![frog_label(setting, frog), format!(" {:20}", model.state_of(frog)).into()];
        let seats: Vec<_> = (0..setting.names.frog.len()).map(seat).collect();
        sheet.lines.extend(seats.chunks(2).map(|pair| Line::from(pair.concat())));
        sheet.gap();
        sheet.say(&setting.guide.goal, Style::new());
    }
    let notice = model.scene().journal.entries.back().map(|entry| entry.text.as_str());
    SLOW_BUILD.into_iter().chain(notice).for_each(|text| sheet.say(text, Style::new().dim()));
    let title = model.setting().map_or("Frog", |setting| &setting.names.title);
    sheet.draw(frame, title, "? help  q quit", 0);
}

fn scores(frame: &mut Frame, model: &Model, setting: &Setting, outcome: Outcome) {
    let mut sheet = Sheet::new(frame, 58);
    sheet.say(&outcome.reason, Style::new());
    sheet.gap();
    sheet.lines.extend(outcome.ranking.iter().map(|rank| {
        let place = rank.place.map_or("   ".into(), |place| format!("{place}. "));
        let row = vec![
            place.into(),
            frog_label(setting, rank.frog),
            format!("{:>5}", rank.points).bold(),
        ];
        Line::from(row).centered()
    }));
    sheet.gap();
    let style = if outcome.failed { Style::new().red() } else { Style::new().yellow() };
    sheet.say(&outcome.audit.unwrap_or_default(), style);
    sheet.ballots(model);
    let keys = [(outcome.may_play_again, "n play again  "), (outcome.has_replay, "r replay  ")];
    let keys: String = keys.into_iter().filter_map(|(shown, key)| shown.then_some(key)).collect();
    sheet.draw(frame, &model.status(), &(keys + "Enter board  q quit"), 0);
}

fn help(frame: &mut Frame, model: &Model, top: u16) -> u16 {
    let mut sheet = Sheet::new(frame, 84);
    let guide = model.setting().map(|setting| &setting.guide);
    guide.inspect(|guide| sheet.say(&guide.goal, Style::new().bold()));
    let rules = guide.into_iter().flat_map(|guide| &guide.rules);
    let terms = model.terms().join(" ");
    let topics = rules.map(|(topic, rule)| (*topic, rule.as_str())).chain(KEYS);
    for (topic, text) in topics.chain([("Terms", terms.as_str())]) {
        let lines = wrapped(text, sheet.width.saturating_sub(16)).into_iter().enumerate();
        sheet.lines.extend(lines.map(|(row, line)| {
            Line::from(vec![
                format!("{:12}", if row == 0 { topic } else { "" }).green(),
                line.into(),
            ])
        }));
    }
    sheet.draw(frame, "How to play", "Up/Down scroll  any other key closes", top)
}
