//! A table of measurements, as text, CSV, Markdown or HTML.

use super::Figures;
use super::stats::round;

/// Rows of labels and figures, with notes above and below.
pub struct Sheet {
    pub title: &'static str,
    pub above: Vec<String>,
    pub label_names: &'static [&'static str],
    pub rows: Vec<(Vec<String>, Figures)>,
    /// The unit B.
    pub unit_seconds: f64,
    pub below: Vec<String>,
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

impl Sheet {
    /// The header, then each row.
    fn cells(&self, number: impl Fn(f64) -> String) -> Vec<Vec<String>> {
        let header = self
            .label_names
            .iter()
            .chain(&["seconds", "B", "bootstraps", "depth", "cmuxes"])
            .map(ToString::to_string)
            .collect();
        let row = |(labels, figures): &(Vec<String>, Figures)| {
            let numbers = [
                figures.seconds,
                figures.seconds / self.unit_seconds,
                figures.bootstraps,
                figures.depth,
                figures.cmuxes,
            ];
            labels.iter().cloned().chain(numbers.map(&number)).collect()
        };
        [header].into_iter().chain(self.rows.iter().map(row)).collect()
    }

    /// The rounded cells, padded to their columns' widths.
    fn aligned(&self) -> Vec<Vec<String>> {
        let cells = self.cells(round);
        let width = |column: usize| cells.iter().map(|row| row[column].len()).max().unwrap_or(0);
        let pad = |(column, cell): (usize, &String)| match column < self.label_names.len() {
            true => format!("{cell:<0$}", width(column)),
            false => format!("{cell:>0$}", width(column)),
        };
        cells.iter().map(|row| row.iter().enumerate().map(pad).collect()).collect()
    }

    pub fn text(&self) -> String {
        let table: Vec<_> = self.aligned().iter().map(|row| row.join("  ")).collect();
        [&self.above, &table, &self.below]
            .iter()
            .filter(|lines| !lines.is_empty())
            .map(|lines| lines.join("\n") + "\n")
            .collect::<Vec<_>>()
            .join("\n")
    }

    pub fn csv(&self) -> anyhow::Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        self.cells(|value| value.to_string())
            .iter()
            .try_for_each(|row| writer.write_record(row))?;
        Ok(writer.into_inner()?)
    }

    pub fn markdown(&self) -> String {
        let mut rows = self.aligned();
        rows.insert(
            1,
            (0..rows[0].len())
                .map(|column| if column < self.label_names.len() { "---" } else { "---:" }.into())
                .collect(),
        );
        let table: String = rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
        let list = |lines: &[String]| {
            lines.iter().map(|line| format!("- {}\n", escape(line))).collect::<String>()
        };
        format!("# {}\n\n{}\n{table}\n{}", self.title, list(&self.above), list(&self.below))
    }

    /// A page that needs nothing else, with these SVG pictures.
    pub fn html(&self, plots: &[String]) -> String {
        let tagged = |tag: &str, texts: &[String]| {
            texts.iter().map(|text| format!("<{tag}>{}</{tag}>", escape(text))).collect::<String>()
        };
        let rows: String = self
            .cells(round)
            .iter()
            .enumerate()
            .map(|(index, row)| {
                format!("<tr>{}</tr>\n", tagged(if index == 0 { "th" } else { "td" }, row))
            })
            .collect();
        let (title, labels, plots) = (self.title, self.label_names.len(), plots.concat());
        format!(
            "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\"><title>{title}</title>\n\
             <style>body{{font:15px/1.5 system-ui,sans-serif;max-width:64rem;margin:2rem auto;padding:0 1rem}}svg{{max-width:100%;height:auto}}\
             table{{border-collapse:collapse}}th,td{{padding:.15rem .8rem;text-align:left;border-bottom:1px solid #ddd}}\
             tr>:nth-child({labels})~*{{text-align:right}}</style>\n\
             <h1>{title}</h1>\n<ul>{}</ul>\n<ul>{}</ul>\n{plots}\n<table>\n{rows}</table></html>\n",
            tagged("li", &self.above),
            tagged("li", &self.below),
        )
    }
}
