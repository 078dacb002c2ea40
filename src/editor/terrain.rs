//! Writing the terrain into a scenario file.

use anyhow::Context;
use frog_game::scenario::Terrain;
use toml_edit::{Document, DocumentMut, Item};

use super::source::Source;

/// The keys that say what the terrain is, apart from `map`.
const OTHER_SOURCES: [&str; 4] = ["map_file", "size", "tiles", "terrain"];

/// The text with these rows as its `map`, in place of whatever gave it the rows `old`.
pub fn write(text: &str, old: &[String], rows: &[String]) -> anyhow::Result<String> {
    let file = Document::parse(text)?;
    let fresh = format!("\"\"\"\n{}\n\"\"\"", rows.join("\n"));
    let text = match file.get("map") {
        Some(map) => {
            let span = map.span().context("`map` is not text")?;
            let literal = laid_out_like(&text[span.clone()], old, rows).unwrap_or(fresh);
            [&text[..span.start], &literal, &text[span.end..]].concat()
        }
        None => {
            let mut file: DocumentMut = file.into_mut();
            file.insert("map", Item::Value(fresh.parse()?));
            file.to_string()
        }
    };
    let file = Document::parse(&text)?;
    Ok(Source::new(&text).cut(OTHER_SOURCES.iter().filter_map(|key| file.get(key))))
}

/// A string's literal with new rows, and with its quotes, indents and blank lines as they were.
/// `None` if some cells are written as escapes.
fn laid_out_like(literal: &str, old: &[String], rows: &[String]) -> Option<String> {
    let is_terrain = |symbol| Terrain::ALL.iter().any(|terrain| terrain.symbol() == symbol);
    let cells: Vec<_> = literal.match_indices(is_terrain).map(|(at, _)| at).collect();
    let width = old[0].len();
    if cells.len() != width * old.len() {
        return None;
    }
    let spans: Vec<_> = cells.chunks(width).map(|row| row[0]..row[width - 1] + 1).collect();
    let mut written = literal[..cells[0]].to_owned();
    for (y, row) in rows.iter().enumerate() {
        if y > 0 {
            // A new row is set off as the last one was.
            let below = y.min(spans.len() - 1);
            written += &literal[spans[below - 1].end..spans[below].start];
        }
        written += row;
    }
    Some(written + &literal[spans.last()?.end..])
}
