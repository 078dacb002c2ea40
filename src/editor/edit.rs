//! Changes to the text of a scenario file. None of them loses or moves a comment.

use std::collections::HashSet;

use anyhow::{Context, anyhow, bail, ensure};
use fhe_core::{Cell, Size};
use frog_game::scenario::{Keyword, Map, MapContents, Terrain};
use serde::Deserialize;
use toml_edit::{Document, Item, Key, Value};

use super::draft::Home;
use super::source::Source;
use super::terrain;

/// A frog, monster, item or portal: the name of its tables, and its number. Those that a Tiled
/// map places are numbered after the file's own.
pub type Thing = (String, usize);

/// What the page can do to a file. It never sends a map, so it cannot replace one unseen.
#[derive(Debug, Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Edit {
    /// Sets a key of a thing, or of the scenario. Null removes it.
    Set {
        thing: Option<Thing>,
        key: String,
        value: Option<toml::Value>,
    },
    /// Adds a thing without keys after the file's last of its kind.
    Add {
        kind: String,
    },
    Remove {
        thing: Thing,
    },
    Paint {
        cells: Vec<Cell>,
        terrain: String,
    },
    /// Crops the map, or adds grass, at the right and the bottom.
    Resize {
        width: u16,
        height: u16,
    },
}

impl Edit {
    pub fn apply(self, text: &str, home: &Home) -> anyhow::Result<String> {
        match self {
            Self::Set { thing, key, value } => {
                let text = owning(text, thing.as_ref(), home)?;
                match value {
                    Some(value) => set(&text, thing.as_ref(), &key, value.to_string().parse()?),
                    None => unset(&text, thing.as_ref(), &key),
                }
            }
            Self::Add { kind } => add(text, &kind),
            Self::Remove { thing } => {
                let text = owning(text, Some(&thing), home)?;
                let file = Document::parse(&text)?;
                Ok(Source::new(&text).cut([table_of(file.as_item(), Some(&thing))?]))
            }
            Self::Paint { cells, terrain } => {
                let terrain = Terrain::from_word(&terrain).context("that is no terrain")?;
                let cells: HashSet<_> = cells.into_iter().collect();
                repaint(text, home, |old| {
                    Map::from_fn(old.size(), |x, y| match Cell::new(x, y) {
                        cell if cells.contains(&cell) => terrain,
                        cell => old.at(cell),
                    })
                })
            }
            Self::Resize { width, height } => {
                let sides = 2..=Size::MAX_SIDE;
                ensure!(
                    sides.contains(&width) && sides.contains(&height),
                    "each side must be 2 to {}",
                    Size::MAX_SIDE
                );
                repaint(text, home, |old| {
                    Map::from_fn(Size::new(width, height), |x, y| match Cell::new(x, y) {
                        cell if old.size().contains(cell) => old.at(cell),
                        _ => Terrain::Grass,
                    })
                })
            }
        }
    }
}

fn repaint(text: &str, home: &Home, paint: impl Fn(&Map) -> Map) -> anyhow::Result<String> {
    let contents = home.map(text).map_err(|error| anyhow!("mend the map first: {error}"))?;
    let map = paint(&contents.map);
    if map == contents.map { Ok(text.into()) } else { inline(text, contents, &map) }
}

/// The text with `map` and a map file's things written into it, so that it needs no other file.
fn inline(text: &str, contents: MapContents, map: &Map) -> anyhow::Result<String> {
    let mut text = terrain::write(text, &contents.map.rows(), &map.rows())?;
    for object in contents.objects {
        let thing = (object.kind.to_owned(), count(&text, object.kind)?);
        text = add(&text, object.kind)?;
        for (key, value) in object.keys {
            text = set(&text, Some(&thing), &key, value.to_string().parse()?)?;
        }
    }
    Ok(text)
}

/// The text, with its map file written into it if that is what places `thing`.
fn owning(text: &str, thing: Option<&Thing>, home: &Home) -> anyhow::Result<String> {
    match thing {
        Some((kind, number)) if *number >= count(text, kind)? => {
            let contents = home.map(text)?;
            let map = contents.map.clone();
            inline(text, contents, &map)
        }
        _ => Ok(text.into()),
    }
}

/// How many things of a kind the text itself has.
fn count(text: &str, kind: &str) -> anyhow::Result<usize> {
    let file = Document::parse(text)?;
    Ok(file.get(kind).map_or(0, |things| (0..).map_while(|number| things.get(number)).count()))
}

fn table_of<'a>(root: &'a Item, thing: Option<&Thing>) -> anyhow::Result<&'a Item> {
    let Some((kind, number)) = thing else { return Ok(root) };
    let table = root.get(kind).and_then(|things| things.get(number));
    table
        .filter(|table| table.is_table_like())
        .with_context(|| format!("there is no {kind} {number}"))
}

fn unset(text: &str, thing: Option<&Thing>, key: &str) -> anyhow::Result<String> {
    let file = Document::parse(text)?;
    Ok(Source::new(text).cut(table_of(file.as_item(), thing)?.get(key)))
}

fn set(text: &str, thing: Option<&Thing>, key: &str, value: Value) -> anyhow::Result<String> {
    let file = Document::parse(text)?;
    let table = table_of(file.as_item(), thing)?;
    if let Some(old) = table.get(key) {
        let mut edited = text.to_owned();
        return match old.as_value().and_then(|old| overwrite(&mut edited, old, &value)) {
            Some(()) => Ok(edited),
            None => set(&unset(text, thing, key)?, thing, key, value),
        };
    }
    if let Some(inline) = table.as_inline_table().and_then(|inline| inline.span()) {
        return Ok(Source::new(text).append(inline, &format!("{} = {value}", Key::new(key))));
    }
    let mut file = file.into_mut();
    match thing {
        Some((kind, number)) => file[kind][number][key] = value.into(),
        None => file[key] = value.into(),
    }
    Ok(file.to_string())
}

/// Replaces each number, flag or text where it stands. `None` if the two differ in shape.
fn overwrite(text: &mut String, old: &Value, new: &Value) -> Option<()> {
    match (old, new) {
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            // From the last, so that the spans of the others still hold.
            (0..old.len()).rev().try_for_each(|i| overwrite(text, old.get(i)?, new.get(i)?))
        }
        (Value::Array(_) | Value::InlineTable(_), _) => None,
        _ => old.span().map(|span| text.replace_range(span, new.to_string().trim())),
    }
}

fn add(text: &str, kind: &str) -> anyhow::Result<String> {
    let (file, source) = (Document::parse(text)?, Source::new(text));
    match file.get(kind) {
        Some(Item::Value(Value::Array(things))) => {
            Ok(source.append(things.span().context("the list is not in the text")?, "{}"))
        }
        things @ (None | Some(Item::ArrayOfTables(_))) => {
            Ok(source.add_table(things, &format!("[[{}]]", Key::new(kind))))
        }
        _ => bail!("`{kind}` is not a list of tables"),
    }
}
