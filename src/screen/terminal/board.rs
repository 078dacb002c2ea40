//! One frog's fogged map, as a widget.

use fhe_core::Cell;
use frog_game::memory::{Fog, Memory};
use frog_game::scenario::Terrain;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::widgets::Widget;

use crate::screen::glyph::{Picture, Subject};

/// A frog's colour, close to the one that it has on the page.
pub fn frog_colour(frog: usize) -> Color {
    Color::Indexed([155, 215, 117, 212, 227, 147, 86, 255][frog])
}

/// Draws the part of the map around a frog that fits the area.
impl Widget for Picture<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let Memory { scenario, view, .. } = self.memory;
        let (size, at) = (scenario.map.size(), view.at);
        let (columns, rows) = (size.width.min(area.width / 2), size.height.min(area.height));
        let left = at.x.saturating_sub(columns / 2).min(size.width - columns);
        let top = at.y.saturating_sub(rows / 2).min(size.height - rows);
        let (x, y) = (area.x + area.width / 2 - columns, area.y + (area.height - rows) / 2);
        for row in 0..rows {
            for column in 0..columns {
                let cell = Cell::new(left + column, top + row);
                let (subject, text) = self.glyph(cell);
                let style = style(subject, scenario.map.at(cell), self.fog(cell));
                buffer.set_string(x + 2 * column, y + row, text, style);
            }
        }
    }
}

fn style(subject: Subject, terrain: Terrain, fog: Fog) -> Style {
    let (ink, paper) = match terrain {
        Terrain::Grass => (114, 28),
        Terrain::Sand => (223, 137),
        Terrain::Ice => (195, 74),
        Terrain::Safe => (230, 130),
        Terrain::Water => (117, 26),
        Terrain::Rock => (252, 243),
    };
    let is_water = terrain == Terrain::Water;
    let (ink, paper) = match fog {
        Fog::Lit => (ink, paper),
        Fog::Remembered => (ink, 237),
        Fog::Stale => (if is_water { 67 } else { 244 }, 235),
        Fog::Unseen => (if is_water { 24 } else { 239 }, 233),
    };
    let ground = Style::new().fg(Color::Indexed(ink)).bg(Color::Indexed(paper));
    let colour = match subject {
        Subject::Ground => return ground,
        Subject::Frog(frog) => frog_colour(frog),
        Subject::Monster => Color::Indexed(203),
        Subject::Item => Color::Indexed(220),
        Subject::Portal => Color::Indexed(177),
    };
    match fog {
        Fog::Lit => Style::new().fg(Color::Indexed(16)).bg(colour).bold(),
        _ => ground.fg(colour),
    }
}
