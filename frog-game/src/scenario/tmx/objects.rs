//! Tiled objects as frogs, monsters and items.

use std::collections::BTreeMap;

use tiled::{Object, ObjectAlignment, ObjectShape, PropertyValue};

use crate::scenario::fields::{Entry, Field, Value};
use crate::text::Place;

/// The kind of thing that an object places, by its own class or else by its tile's.
pub fn class(object: &Object) -> Option<&'static str> {
    let tile = object.get_tile().and_then(|tile| tile.get_tile());
    let class = match &tile {
        Some(tile) if object.user_type.is_empty() => &tile.user_type,
        _ => &object.user_type,
    };
    ["frog", "monster", "item"].into_iter().find(|kind| kind.eq_ignore_ascii_case(class.trim()))
}

/// The middle of an object, in pixels.
pub fn centre(object: &Object) -> [f32; 2] {
    let [width, height] = match object.shape {
        ObjectShape::Rect { width, height }
        | ObjectShape::Ellipse { width, height }
        | ObjectShape::Capsule { width, height }
        | ObjectShape::Text { width, height, .. } => [width, height],
        _ => [0.0, 0.0],
    };
    // Shapes hang from their top left corner; tiles as their tile set says.
    let ([width, height], [across, down]) = match object.get_tile().map(|t| t.get_tileset()) {
        Some(set) if width == 0.0 => {
            ([set.tile_width as f32, set.tile_height as f32], anchor(set.object_alignment))
        }
        Some(set) => ([width, height], anchor(set.object_alignment)),
        None => ([width, height], [0.0, 0.0]),
    };
    let [dx, dy] = [(0.5 - across) * width, (0.5 - down) * height];
    let (sin, cos) = object.rotation.to_radians().sin_cos();
    [object.x + dx * cos - dy * sin, object.y + dx * sin + dy * cos]
}

/// The point of a tile that an object's position gives, as shares of its width and height.
fn anchor(alignment: ObjectAlignment) -> [f32; 2] {
    match alignment {
        ObjectAlignment::TopLeft => [0.0, 0.0],
        ObjectAlignment::Top => [0.5, 0.0],
        ObjectAlignment::TopRight => [1.0, 0.0],
        ObjectAlignment::Left => [0.0, 0.5],
        ObjectAlignment::Center => [0.5, 0.5],
        ObjectAlignment::Right => [1.0, 0.5],
        ObjectAlignment::BottomLeft | ObjectAlignment::Unspecified => [0.0, 1.0],
        ObjectAlignment::Bottom => [0.5, 1.0],
        ObjectAlignment::BottomRight => [1.0, 1.0],
    }
}

/// The table that a scenario file would have for an object that lies in the cell `at`.
pub fn table(object: &Object, class: &str, at: [i64; 2], place: &Place) -> Entry {
    let field = |value| Field { place: place.clone(), value };
    let tile = object.get_tile().and_then(|tile| tile.get_tile());
    let inherited = tile.iter().flat_map(|tile| &tile.properties);
    let mut keys = BTreeMap::new();
    keys.insert("at", Value::List(at.map(|n| field(Value::Integer(n))).into()));
    if !object.name.is_empty() {
        keys.insert("name", Value::Text(object.name.clone()));
    }
    let properties = inherited.filter(|(key, _)| *key != "terrain").chain(&object.properties);
    keys.extend(properties.map(|(key, property)| (key.as_str(), value(key, property))));
    let entries = keys.into_iter().map(|(key, value)| (key.to_owned(), field(value)));
    Entry::new(class, field(Value::Table(entries.collect())))
}

fn value(key: &str, property: &PropertyValue) -> Value {
    match *property {
        PropertyValue::BoolValue(flag) => Value::Flag(flag),
        PropertyValue::IntValue(number) => Value::Integer(number.into()),
        PropertyValue::FloatValue(number) if number.fract() == 0.0 => Value::Integer(number as i64),
        PropertyValue::FloatValue(_) => Value::Other("a decimal number"),
        PropertyValue::StringValue(ref text) if key == "name" => Value::Text(text.clone()),
        // A new property in Tiled is a string, so numbers and flags often are.
        PropertyValue::StringValue(ref text) => {
            let word = text.trim().to_ascii_lowercase();
            let typed = word.parse().map(Value::Integer).or_else(|_| word.parse().map(Value::Flag));
            typed.unwrap_or_else(|_| Value::Text(text.clone()))
        }
        _ => Value::Other("a property of this type"),
    }
}
