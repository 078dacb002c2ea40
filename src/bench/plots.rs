//! The pictures of an HTML report.

use anyhow::Result;
use plotters::prelude::*;

const FONT: &str = "sans-serif";

/// Colours that differ in lightness too (Okabe and Ito).
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(213, 94, 0),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];

/// From just under the least value to just over the most, for a logarithmic axis.
fn span(values: impl Iterator<Item = f64> + Clone) -> std::ops::Range<f64> {
    values.clone().fold(f64::MAX, f64::min) / 2.0..values.fold(0.0, f64::max) * 2.0
}

/// A bar for each label, in seconds on a logarithmic axis.
pub fn bars(title: &str, bars: &[(String, f64)]) -> Result<String> {
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (900, 90 + 22 * bars.len() as u32))
            .into_drawing_area();
        let (seconds, rows) = (span(bars.iter().map(|&(_, seconds)| seconds)), bars.len() as f64);
        let mut builder = ChartBuilder::on(&area);
        builder.caption(title, (FONT, 20)).margin(10).x_label_area_size(40).y_label_area_size(0);
        let mut chart = builder
            .build_cartesian_2d((seconds.start..seconds.end * 30.0).log_scale(), 0.0..rows)?;
        chart
            .configure_mesh()
            .disable_y_mesh()
            .light_line_style(TRANSPARENT)
            .x_desc("seconds")
            .x_label_formatter(&|tick| format!("{tick:.0e}"))
            .draw()?;
        for (index, (label, value)) in bars.iter().enumerate() {
            let top = rows - index as f64 - 0.1;
            chart.draw_series([Rectangle::new(
                [(seconds.start, top), (*value, top - 0.8)],
                COLOURS[0].filled(),
            )])?;
            chart.draw_series([Text::new(label.clone(), (value * 1.1, top - 0.1), (FONT, 15))])?;
        }
    }
    Ok(svg)
}

/// A line for each label, of bootstraps against the side of the board.
pub fn growth(title: &str, lines: &[(String, Vec<(u16, f64)>)]) -> Result<String> {
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (500, 360)).into_drawing_area();
        let counts =
            span(lines.iter().flat_map(|(_, points)| points.iter().map(|&(_, count)| count)));
        let mut builder = ChartBuilder::on(&area);
        builder.caption(title, (FONT, 20)).margin(10).x_label_area_size(40).y_label_area_size(60);
        let mut chart = builder.build_cartesian_2d(3..10u32, counts.log_scale())?;
        let side = |bits: &u32| if *bits > 8 { String::new() } else { (1u32 << bits).to_string() };
        chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .x_desc("side")
            .y_desc("bootstraps")
            .y_labels(5)
            .x_label_formatter(&side)
            .y_label_formatter(&|count| format!("{count:.0}"))
            .draw()?;
        for ((label, points), colour) in lines.iter().zip(COLOURS) {
            let style = colour.stroke_width(2);
            let line =
                LineSeries::new(points.iter().map(|&(side, count)| (side.ilog2(), count)), style)
                    .point_size(2);
            chart
                .draw_series(line)?
                .label(label)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 16, y)], style));
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::MiddleRight)
            .label_font((FONT, 14))
            .background_style(WHITE)
            .draw()?;
    }
    Ok(svg)
}
