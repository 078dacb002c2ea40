//! A report for people: as text, Markdown or HTML.

use itertools::Itertools;

use super::Report;
use super::tables::{Table, padded};

const STYLE: &str = "\
body{font:15px/1.5 system-ui,sans-serif;max-width:62rem;margin:2rem auto;padding:0 1rem;color:#111;background:#fff}\
figure{margin:1.5rem 0}figcaption{color:#555}svg{max-width:100%;height:auto}div{overflow-x:auto}\
table{border-collapse:collapse;font-variant-numeric:tabular-nums}\
th,td{padding:.15rem .6rem;text-align:left;border-bottom:1px solid #ddd;white-space:nowrap}.n{text-align:right}";

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn with_rows(tables: impl IntoIterator<Item = Table>) -> impl Iterator<Item = Table> {
    tables.into_iter().filter(|table| table.lines.len() > 1)
}

impl Table {
    fn aligned(&self) -> Vec<Vec<String>> {
        let widths = self.widths();
        self.lines.iter().map(|line| padded(line, &widths, self.names)).collect()
    }

    /// Its lines, without the title.
    pub fn text(&self) -> String {
        self.aligned().iter().map(|line| format!("{}\n", line.join("  ").trim_end())).join("")
    }

    fn markdown(&self) -> String {
        let mut lines = self.aligned();
        let rule = (0..lines[0].len())
            .map(|column| if column < self.names { "---" } else { "---:" }.into());
        lines.insert(1, rule.collect());
        let lines =
            lines.iter().map(|line| format!("| {} |\n", escape(&line.join(" | ")))).join("");
        format!("\n## {}\n\n{lines}", self.title)
    }

    fn html(&self) -> String {
        let line = |(index, line): (usize, &Vec<String>)| {
            let tag = if index == 0 { "th" } else { "td" };
            let cell = |(column, cell): (usize, &String)| {
                let class = if column < self.names { "" } else { " class=\"n\"" };
                format!("<{tag}{class}>{}</{tag}>", escape(cell))
            };
            format!("<tr>{}</tr>\n", line.iter().enumerate().map(cell).join(""))
        };
        format!(
            "<h2>{}</h2>\n<div><table>\n{}</table></div>\n",
            self.title,
            self.lines.iter().enumerate().map(line).join("")
        )
    }
}

impl Report {
    fn tables(&self) -> impl Iterator<Item = Table> {
        with_rows([self.times()].into_iter().chain(self.details()).chain(self.appendices()))
    }

    /// What a terminal shows after the timed rows.
    pub fn text_after_rows(&self) -> String {
        let table = |table: Table| format!("\n{}\n{}", table.title, table.text());
        let notes = self.notes().iter().map(|note| format!("{note}\n")).join("");
        with_rows(self.details()).map(table).join("")
            + if notes.is_empty() { "" } else { "\n" }
            + &notes
    }

    pub fn markdown(&self) -> String {
        let list =
            |lines: Vec<String>| lines.iter().map(|line| format!("- {}\n", escape(line))).join("");
        let (conditions, notes) = (list(self.conditions.lines()), list(self.notes()));
        let tables = self.tables().map(|table| table.markdown()).join("");
        format!("# {}\n\n{conditions}{notes}{tables}", self.kind.title())
    }

    /// A page that needs nothing else.
    pub fn html(&self) -> anyhow::Result<String> {
        let list = |lines: Vec<String>| {
            lines.iter().map(|line| format!("<li>{}</li>\n", escape(line))).join("")
        };
        let (title, conditions, notes) =
            (self.kind.title(), list(self.conditions.lines()), list(self.notes()));
        let figure = |(svg, caption): (String, &str)| {
            format!("<figure>{svg}<figcaption>{caption}</figcaption></figure>\n")
        };
        let figures = self.figures()?.into_iter().map(figure).join("");
        let tables = self.tables().map(|table| table.html()).join("");
        Ok(format!(
            "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">\
             <meta name=\"viewport\" content=\"width=device-width\"><title>{title}</title>\n\
             <style>{STYLE}</style>\n<h1>{title}</h1>\n<ul>{conditions}</ul>\n<ul>{notes}</ul>\n\
             {figures}{tables}</html>\n"
        ))
    }
}
