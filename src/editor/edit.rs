//! Changes to the text of a scenario file. None of them loses a comment.

use std::ops::Range;

use anyhow::{Context, bail, ensure};
use frog_game::scenario::Terrain;
use serde::Deserialize;
use serde_json::Value as Json;
use toml_edit::{ArrayOfTables, Document, DocumentMut, Item, Table, TableLike, Value};

use super::draft::Home;

/// The keys that say what the terrain is, apart from `map`.
pub const MAP_SOURCES: [&str; 4] = ["map_file", "size", "tiles", "terrain"];

/// A frog, monster, item or portal: the name of its tables, and its number.
pub type Thing = (String, usize);

/// What the page can do to a file.
#[derive(Debug, Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Edit {
    /// Sets a key of a thing, or of the scenario. Null removes it.
    Set {
        thing: Option<Thing>,
        key: String,
        value: Json,
    },
    /// Adds a thing without keys after the last of its kind.
    Add {
        kind: String,
    },
    Remove {
        thing: Thing,
    },
    /// Writes the map inline, in place of whatever gave the terrain before.
    Paint {
        rows: Vec<String>,
    },
}

impl Edit {
    pub fn apply(self, text: &str, home: &Home) -> anyhow::Result<String> {
        let mut file: DocumentMut = text.parse()?;
        match self {
            Self::Set { thing, key, value: Json::Null } => {
                let table = table_of(&mut file, thing.as_ref())?;
                if table.get(&key).is_none() {
                    return Ok(text.into());
                }
                if thing.as_ref().is_none_or(|(kind, _)| !file[kind].is_array()) {
                    return cut(text, |root| match &thing {
                        Some((kind, index)) => vec![&root[kind][index][&key]],
                        None => vec![&root[&key]],
                    });
                }
                table_of(&mut file, thing.as_ref())?.remove(&key);
            }
            Self::Set { thing, key, value } => {
                set(table_of(&mut file, thing.as_ref())?, &key, to_toml(value)?);
            }
            Self::Add { kind } => add(&mut file, &kind, Table::new())?,
            Self::Remove { thing } => {
                table_of(&mut file, Some(&thing))?;
                let (kind, index) = &thing;
                let Some(inline) = file[kind].as_array_mut() else {
                    return cut(text, |root| vec![&root[kind][index]]);
                };
                inline.remove(*index);
            }
            Self::Paint { rows } => {
                let is_terrain = |c| Terrain::ALL.iter().any(|terrain| terrain.symbol() == c);
                ensure!(rows.concat().chars().all(is_terrain), "a row holds something but terrain");
                for (kind, thing) in home.board(text).map(|board| board.things).unwrap_or_default()
                {
                    add(&mut file, kind, thing)?;
                }
                set(
                    file.as_table_mut(),
                    "map",
                    format!("\"\"\"\n{}\n\"\"\"", rows.join("\n")).parse()?,
                );
                let sources = MAP_SOURCES.iter();
                return cut(&file.to_string(), |root| {
                    sources.filter_map(|key| root.get(key)).collect()
                });
            }
        }
        Ok(file.to_string())
    }
}

fn table_of<'a>(
    file: &'a mut DocumentMut,
    thing: Option<&Thing>,
) -> anyhow::Result<&'a mut dyn TableLike> {
    let Some((kind, index)) = thing else { return Ok(file.as_table_mut()) };
    let table = file.get_mut(kind).and_then(|things| things.get_mut(index)?.as_table_like_mut());
    table.with_context(|| format!("there is no {kind} {index}"))
}

/// Sets a key, and keeps the comments above and beside it.
fn set(table: &mut dyn TableLike, key: &str, mut value: Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => _ = table.insert(key, Item::Value(value)),
    }
}

fn add(file: &mut DocumentMut, kind: &str, thing: Table) -> anyhow::Result<()> {
    // A copy of the keys alone has no place in another file, so it goes after its kind.
    let thing: Table = thing.into_iter().collect();
    match file.entry(kind).or_insert(ArrayOfTables::new().into()) {
        Item::ArrayOfTables(things) => things.push(thing),
        Item::Value(Value::Array(things)) => things.push(thing.into_inline_table()),
        _ => bail!("`{kind}` is not a list of tables"),
    }
    Ok(())
}

fn to_toml(value: Json) -> anyhow::Result<Value> {
    Ok(match value {
        Json::Bool(flag) => flag.into(),
        Json::String(text) => text.into(),
        Json::Number(number) => number.as_i64().context("only whole numbers will do")?.into(),
        Json::Array(values) => {
            Value::Array(values.into_iter().map(to_toml).collect::<Result<_, _>>()?)
        }
        Json::Null | Json::Object(_) => bail!("no key takes {value}"),
    })
}

/// The text without some items. `toml_edit` would drop the comments around them too, the file's
/// heading among them, so the lines are cut out of the text itself.
fn cut(text: &str, select: impl FnOnce(&Table) -> Vec<&Item>) -> anyhow::Result<String> {
    let file = Document::parse(text)?;
    let mut spans: Vec<_> =
        select(file.as_table()).into_iter().flat_map(|item| spans(text, item)).collect();
    spans.sort_by_key(|span| span.start);
    let (mut kept, mut from) = (String::new(), 0);
    for span in spans {
        kept += &text[from..text[..span.start].rfind('\n').map_or(0, |end| end + 1).max(from)];
        let rest = text[span.end..].trim_start_matches([' ', '\t']);
        let rest = rest.strip_prefix('\n').unwrap_or(rest);
        from = text.len() - rest.len();
        if kept.ends_with("\n\n") && (rest.is_empty() || rest.starts_with('\n')) {
            kept.pop();
        }
    }
    Ok(kept + &text[from..])
}

/// Where each line's worth of an item ends: its values, and its tables' headers.
fn spans(text: &str, item: &Item) -> Vec<Range<usize>> {
    let of_table = |table: &Table| {
        let header =
            table.span().filter(|_| !table.is_implicit() && !table.is_dotted()).map(|span| {
                let line = text[span.start..].split(['\n', '#']).next().unwrap_or_default();
                span.start..span.start + line.len()
            });
        header
            .into_iter()
            .chain(table.iter().flat_map(|(_, item)| spans(text, item)))
            .collect::<Vec<_>>()
    };
    match item {
        Item::Table(table) => of_table(table),
        Item::ArrayOfTables(tables) => tables.iter().flat_map(of_table).collect(),
        value => value.span().into_iter().collect(),
    }
}
