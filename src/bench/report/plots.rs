//! Three kinds of picture. Times span orders of magnitude, so they are dots on a logarithmic axis,
//! where the length of a bar would mean nothing.

use std::ops::Range;

use anyhow::Result;
use itertools::Itertools;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::super::stats::{Estimate, duration};

pub type Colour = RGBColor;
type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Pixel = (i32, i32);

const WIDTH: u32 = 960;
const FONT: &str = "sans-serif";
const GRID: Colour = RGBColor(225, 225, 225);

/// Okabe and Ito's colours, which differ under colour blindness too, and then ever more hues.
pub fn colour(index: usize) -> Colour {
    const FIRST: [(u8, u8, u8); 7] = [
        (0, 114, 178),
        (230, 159, 0),
        (0, 158, 115),
        (204, 121, 167),
        (86, 180, 233),
        (100, 100, 100),
        (213, 94, 0),
    ];
    let (red, green, blue) = FIRST.get(index).copied().unwrap_or_else(|| {
        // Steps of the golden ratio never repeat, and keep neighbours far apart.
        HSLColor((0.76 + 0.618_034 * (index - FIRST.len()) as f64).fract(), 0.7, 0.33).rgb()
    });
    RGBColor(red, green, blue)
}

/// What a logarithmic axis shows.
#[derive(Clone, Copy)]
pub struct Scale {
    pub name: &'static str,
    pub format: fn(f64) -> String,
}

/// A value with its error bar.
#[derive(Clone, Copy)]
pub struct Mark {
    pub value: Estimate,
    pub colour: Colour,
    pub estimated: bool,
    /// A value to hold it against.
    pub tick: Option<f64>,
}

impl Mark {
    fn text(self, scale: Scale) -> String {
        format!("{}{}", if self.estimated { "≈ " } else { "" }, (scale.format)(self.value.value))
    }

    /// Draws the dot and its bar. `cap` is half of the stroke across each end of the bar.
    fn draw(self, area: &Area, at: impl Fn(f64) -> Pixel, cap: Pixel) -> Result<()> {
        let stroke = |(x, y): Pixel, (dx, dy): Pixel, style: ShapeStyle| {
            area.draw(&PathElement::new([(x - dx, y - dy), (x + dx, y + dy)], style))
        };
        let ends = self.value.interval.map(&at);
        area.draw(&PathElement::new(ends, self.colour))?;
        // An end that is off the axis gets no cap.
        for end in ends.into_iter().filter(|&end| end != at(0.0)) {
            stroke(end, cap, self.colour.into())?;
        }
        self.tick
            .map(|tick| stroke(at(tick), (2 * cap.0, 2 * cap.1), BLACK.stroke_width(2)))
            .transpose()?;
        let fill = if self.estimated { WHITE } else { self.colour };
        area.draw(&Circle::new(at(self.value.value), 4, fill.filled()))?;
        Ok(area.draw(&Circle::new(at(self.value.value), 4, self.colour.stroke_width(2)))?)
    }
}

/// The whole powers of ten around the marks. An interval that reaches 0 runs off the axis.
fn decades(marks: impl Iterator<Item = Mark>) -> (Range<f64>, usize) {
    let values = marks.flat_map(|mark| {
        let Estimate { value, interval: [low, high] } = mark.value;
        [low.max(value / 2.0), high].into_iter().chain(mark.tick)
    });
    let (least, most) =
        values.filter(|&value| value > 0.0).minmax().into_option().unwrap_or((1.0, 1.0));
    let (low, high) = (least.log10().floor(), most.log10().floor() + 1.0);
    (0.95 * 10f64.powf(low)..1.01 * 10f64.powf(high), (high - low) as usize + 1)
}

fn write(area: &Area, text: &str, at: Pixel, anchor: HPos, colour: Colour) -> Result<()> {
    let style = (FONT, 16).into_font().color(&colour).pos(Pos::new(anchor, VPos::Center));
    Ok(area.draw_text(text, &style, at)?)
}

/// About the width of the longest of these texts.
fn room<'a>(texts: impl Iterator<Item = &'a String>) -> u32 {
    24 + 7 * texts.map(|text| text.chars().count() as u32).max().unwrap_or(0)
}

fn picture(title: &str, height: u32, draw: impl FnOnce(&Area) -> Result<()>) -> Result<String> {
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        area.draw_text(title, &(FONT, 22, FontStyle::Bold).into_font().into(), (0, 4))?;
        draw(&area)?;
    }
    Ok(svg)
}

/// A named mark on each line.
pub fn dots(title: &str, scale: Scale, marks: &[(String, Mark)]) -> Result<String> {
    picture(title, 90 + 24 * marks.len() as u32, |area| {
        let ((range, ticks), left) = (
            decades(marks.iter().map(|&(_, mark)| mark)),
            room(marks.iter().map(|(name, _)| name)),
        );
        let mut builder = ChartBuilder::on(area);
        builder.margin_top(36).margin_left(left).margin_right(90).x_label_area_size(48);
        let mut chart =
            builder.build_cartesian_2d(range.clone().log_scale(), 0.0..marks.len() as f64)?;
        chart
            .configure_mesh()
            .disable_y_mesh()
            .bold_line_style(GRID)
            .light_line_style(TRANSPARENT)
            .label_style((FONT, 16))
            .x_labels(ticks)
            .x_desc(format!("{}, logarithmic", scale.name))
            .x_label_formatter(&|&tick| (scale.format)(tick))
            .draw()?;
        for (index, (name, mark)) in marks.iter().enumerate() {
            let at = |value: f64| {
                chart.backend_coord(&(value.max(range.start), (marks.len() - index) as f64 - 0.5))
            };
            let (end, y) = at(mark.value.interval[1]);
            // The value goes after the bar, or after a tick that would be in its way.
            let tick = mark.tick.map(|tick| at(tick).0);
            let x = tick.filter(|tick| (end..end + 70).contains(tick)).unwrap_or(end);
            area.draw(&PathElement::new([at(range.start), at(mark.value.value)], GRID))?;
            mark.draw(area, at, (0, 4))?;
            write(area, name, (left as i32 - 12, y), HPos::Right, BLACK)?;
            write(area, &mark.text(scale), (x + 10, y), HPos::Left, BLACK)?;
        }
        Ok(())
    })
}

/// Marks along an axis, in its order.
pub struct Series {
    pub name: String,
    pub points: Vec<(usize, Mark)>,
}

/// Writes each text to the right of `x`, as near to its height as leaves it clear of the others.
fn write_column(
    area: &Area,
    x: i32,
    floor: i32,
    texts: impl Iterator<Item = (i32, String, Colour)>,
) -> Result<()> {
    let mut below = floor + 5;
    for (y, text, colour) in texts.sorted_by_key(|&(y, ..)| -y) {
        below = y.min(below - 13);
        write(area, &text, (x, below), HPos::Left, colour)?;
    }
    Ok(())
}

/// A line for each series, with both axes logarithmic.
pub fn lines(title: &str, across: &str, scale: Scale, series: &[Series]) -> Result<String> {
    let points = series.iter().flat_map(|series| series.points.iter().copied());
    let xs: Vec<usize> = points.clone().map(|(x, _)| x).sorted().dedup().collect();
    let headroom = 13 * series.len() as u32;
    picture(title, 440 + headroom, |area| {
        let ((range, ticks), log) =
            (decades(points.map(|(_, mark)| mark)), |x: usize| (x as f64).log2());
        let (first, last) = (log(xs[0]), log(xs[xs.len() - 1]));
        let mut builder = ChartBuilder::on(area);
        builder
            .margin_top(30 + headroom)
            .margin_right(90 + room(series.iter().map(|series| &series.name)));
        builder.x_label_area_size(48).y_label_area_size(84);
        let mut chart = builder
            .build_cartesian_2d(first - (last - first) / 30.0..last, range.clone().log_scale())?;
        chart
            .configure_mesh()
            .disable_x_mesh()
            .bold_line_style(GRID)
            .light_line_style(TRANSPARENT)
            .label_style((FONT, 16))
            .x_labels(0)
            .y_labels(ticks)
            .x_desc(format!("{across}, logarithmic"))
            .y_desc(format!("{}, logarithmic", scale.name))
            .y_label_formatter(&|&tick| (scale.format)(tick))
            .draw()?;
        let at = |x: usize, value: f64| chart.backend_coord(&(log(x), value.max(range.start)));
        for Series { points, .. } in series {
            let path: Vec<_> = points.iter().map(|&(x, mark)| at(x, mark.value.value)).collect();
            area.draw(&PathElement::new(path, points[0].1.colour.mix(0.45).stroke_width(2)))?;
            points
                .iter()
                .try_for_each(|&(x, mark)| mark.draw(area, |value| at(x, value), (4, 0)))?;
        }
        for &x in &xs {
            let (column, floor) = at(x, range.start);
            write(area, &x.to_string(), (column, floor + 14), HPos::Center, BLACK)?;
            let texts = series.iter().filter_map(|Series { name, points }| {
                let index = points.iter().position(|&(at, _)| at == x)?;
                let (mark, name) =
                    (points[index].1, if index + 1 == points.len() { name } else { "" });
                Some((
                    at(x, mark.value.value).1 + 8,
                    format!("{} {name}", mark.text(scale)),
                    mark.colour,
                ))
            });
            write_column(area, column + 9, floor, texts)?;
        }
        Ok(())
    })
}

/// A bar for each name, cut into the shares of its parts, which are in seconds.
pub fn shares(title: &str, bars: &[(String, Vec<(&'static str, f64)>)]) -> Result<String> {
    let names: Vec<_> =
        bars.iter().flat_map(|(_, parts)| parts).map(|&(name, _)| name).unique().collect();
    // Pale colours, which no variant has, and on which the numbers stay legible.
    let fill = |name| {
        let index = names.iter().position(|&known| known == name).unwrap_or(0);
        HSLColor((0.58 + 0.618_034 * index as f64).fract(), 0.55, [0.8, 0.68][index / 5 % 2])
            .filled()
    };
    let top = 44 + 22 * names.len().div_ceil(6) as i32;
    picture(title, top as u32 + 26 * bars.len() as u32, |area| {
        for (index, &name) in (0..).zip(&names) {
            let (x, y) = (index % 6 * 155, 44 + index / 6 * 22);
            area.draw(&Rectangle::new([(x, y - 7), (x + 14, y + 7)], fill(name)))?;
            write(area, name, (x + 20, y), HPos::Left, BLACK)?;
        }
        let left = room(bars.iter().map(|(name, _)| name));
        for (index, (name, parts)) in (0..).zip(bars) {
            let (y, total) =
                (top + 26 * index + 13, parts.iter().map(|&(_, seconds)| seconds).sum::<f64>());
            let x = |seconds: f64| {
                left as i32 + (f64::from(WIDTH - 90 - left) * seconds / total) as i32
            };
            let mut done = 0.0;
            for &(part, seconds) in parts {
                let (from, to) = (x(done), x(done + seconds));
                area.draw(&Rectangle::new([(from, y - 11), (to, y + 11)], fill(part)))?;
                if to - from >= 24 {
                    write(
                        area,
                        &format!("{:.0}%", 100.0 * seconds / total),
                        ((from + to) / 2, y),
                        HPos::Center,
                        BLACK,
                    )?;
                }
                done += seconds;
            }
            write(area, name, (left as i32 - 12, y), HPos::Right, BLACK)?;
            write(area, &duration(total), (WIDTH as i32 - 80, y), HPos::Left, BLACK)?;
        }
        Ok(())
    })
}
