//! Tiled objects as frogs, monsters and items.

use std::collections::BTreeMap;

use tiled::{Object, Properties, PropertyValue};
use toml::Value;

use super::legend::{Legend, near_miss};
use crate::scenario::MapObject;
use crate::scenario::tables::{FROG_KEYS, ITEM_KEYS, MONSTER_KEYS};
use crate::text::{Place, quoted};

/// The classes that place a thing, each with its keys.
pub const KINDS: [(&str, &[&str]); 3] =
    [("frog", FROG_KEYS), ("monster", MONSTER_KEYS), ("item", ITEM_KEYS)];

/// Properties in the order of their names, which lose their case and the spaces around them.
pub fn texts(properties: &Properties) -> BTreeMap<String, &str> {
    // Of two names that differ only in case, the one in lower case comes last and stays.
    let sorted: BTreeMap<_, _> = properties.iter().collect();
    let texts = sorted.into_iter().filter_map(|(name, value)| match value {
        PropertyValue::StringValue(text) => Some((name.trim().to_lowercase(), text.as_str())),
        _ => None,
    });
    texts.collect()
}

/// The thing that an object of one of the [`KINDS`] places in the cell `at`.
pub fn thing(
    object: &Object,
    (kind, known): (&'static str, &[&str]),
    at: [i64; 2],
    place: Place,
    legend: &mut Legend,
) -> MapObject {
    let mut keys = toml::Table::new();
    keys.insert("at".into(), at.to_vec().into());
    if !object.name.is_empty() {
        keys.insert("name".into(), object.name.clone().into());
    }
    // A tile set is often made for another game, whose properties are no concern of ours.
    let tile = object.get_tile().and_then(|tile| tile.get_tile());
    for (key, text) in tile.iter().flat_map(|tile| texts(&tile.properties)) {
        if known.contains(&&*key) {
            keys.insert(key.clone(), value(&key, text));
        } else {
            legend.suspect(&key, known, &place);
        }
    }
    for (key, text) in texts(&object.properties) {
        // A misspelt key is kept, to be refused as it would be in a scenario file.
        if known.contains(&&*key) || near_miss(&key, known).is_some() {
            keys.insert(key.clone(), value(&key, text));
        } else {
            let (key, known) = (quoted(&key), known.join(", "));
            legend.warn(&place, format!("the property {key} is ignored; {kind} takes {known}"));
        }
    }
    MapObject { kind, keys, place }
}

/// A new property in Tiled is a string, so the text decides the type.
fn value(key: &str, text: &str) -> Value {
    let word = text.trim().to_ascii_lowercase();
    let whole = word.strip_suffix(".0").unwrap_or(&word).parse().map(Value::Integer);
    let typed = whole.or_else(|_| word.parse().map(Value::Boolean));
    typed.ok().filter(|_| key != "name").unwrap_or_else(|| text.into())
}
