//! Keys and values that remember where they were written, so that each fault names its line.
//!
//! Both a scenario file's tables and a Tiled map's objects are read through these.

use std::fmt::Display;
use std::ops::RangeInclusive;

use fhe_core::Cell;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind::{Dot, LeftCurlyBracket, LeftSquareBracket};

use super::Keyword;
use crate::text::{self, FileError, Lines, Place, quoted};

/// The most opening brackets and dots. Each can make a table, which takes the parser a kilobyte.
const MAX_OPENINGS: usize = 200_000;

/// A value, before its meaning is known.
enum Value {
    Integer(i64),
    Flag(bool),
    Text(String),
    /// Text whose lines are the file's own, from `skip` lines below its key.
    Block {
        text: String,
        skip: usize,
    },
    List(Vec<Field>),
    Table(Vec<(String, Field)>),
    /// Something that no key takes, as a message calls it.
    Other(&'static str),
}

/// A value and where it was written.
pub struct Field {
    place: Place,
    value: Value,
}

/// The value of a key.
pub struct Entry {
    key: String,
    field: Field,
}

/// Keys and their values.
pub struct Table {
    pub place: Place,
    entries: Vec<(String, Field)>,
}

impl Table {
    pub fn empty(place: Place) -> Self {
        Self { place, entries: Vec::new() }
    }

    /// Parses a TOML document.
    pub fn parse(text: &str, file: &Place) -> Result<Self, FileError> {
        let text = text::body(text, file)?;
        let lines = Lines::new(text.as_bytes(), file);
        let tokens = toml_parser::Source::new(text).lex();
        let mut openings =
            tokens.filter(|t| matches!(t.kind(), Dot | LeftCurlyBracket | LeftSquareBracket));
        if let Some(extra) = openings.nth(MAX_OPENINGS) {
            let cause = format!("over the limit of {MAX_OPENINGS} opening brackets and dots");
            return Err(lines.place(extra.span().start()).error(cause));
        }
        let table = DeTable::parse(text).map_err(|error| {
            let place = lines.place(error.span().map_or(0, |span| span.start));
            place.error(format!("this is not valid TOML: {}", error.message()))
        })?;
        let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        Entry::new("scenario", Field::from_toml(root, text, &lines)).any_table()
    }

    /// Refuses any but these `keys`. `name` is what the message calls the table.
    pub fn only(self, name: &str, keys: &[&str]) -> Result<Self, FileError> {
        if let Some((key, field)) = self.entries.iter().find(|(key, _)| !keys.contains(&&**key)) {
            let (key, keys) = (quoted(key), keys.join(", "));
            return Err(field.place.error(format!("unknown key {key}; {name} takes {keys}")));
        }
        Ok(self)
    }

    /// Removes the tables that are headed `[[key]]`.
    pub fn tables(&mut self, key: &str) -> Result<Vec<Entry>, FileError> {
        let shape = format!("a list of tables, each headed [[{key}]]");
        Ok(self.read(key, |list| list.list(&shape))?.unwrap_or_default())
    }

    /// Removes a key, if it was written.
    pub fn take(&mut self, key: &str) -> Option<Entry> {
        let index = self.entries.iter().position(|(written, _)| written == key)?;
        Some(Entry::new(key, self.entries.remove(index).1))
    }

    /// Removes a key that must have been written.
    pub fn require(&mut self, key: &str) -> Result<Entry, FileError> {
        self.take(key).ok_or_else(|| self.place.error(format!("`{key}` is missing")))
    }

    /// Removes a key and reads its value, if it was written.
    pub fn read<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(Entry) -> Result<T, FileError>,
    ) -> Result<Option<T>, FileError> {
        self.take(key).map(read).transpose()
    }
}

impl Field {
    /// A value all of which was written in one place.
    pub fn placed(value: toml::Value, place: &Place) -> Self {
        let field = |value| Self::placed(value, place);
        let value = match value {
            toml::Value::Integer(number) => Value::Integer(number),
            toml::Value::Boolean(flag) => Value::Flag(flag),
            toml::Value::String(text) => Value::Text(text),
            toml::Value::Array(list) => Value::List(list.into_iter().map(field).collect()),
            toml::Value::Table(table) => {
                Value::Table(table.into_iter().map(|(key, value)| (key, field(value))).collect())
            }
            other => Value::Other(other.type_str()),
        };
        Self { place: place.clone(), value }
    }

    fn from_toml(value: Spanned<DeValue>, text: &str, lines: &Lines) -> Self {
        let (place, written) = (lines.place(value.span().start), &text[value.span()]);
        let convert = |value| Self::from_toml(value, text, lines);
        let value = match value.into_inner() {
            DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
                .map_or(Value::Other("a number this large"), Value::Integer),
            DeValue::Boolean(flag) => Value::Flag(flag),
            DeValue::String(text) if written.contains('\n') => {
                // TOML drops a line break that follows the three quotes.
                let skip = usize::from(written[3..].starts_with(['\r', '\n']));
                Value::Block { text: text.into_owned(), skip }
            }
            DeValue::String(text) => Value::Text(text.into_owned()),
            DeValue::Array(list) => Value::List(list.into_iter().map(convert).collect()),
            DeValue::Table(table) => {
                let entry = |(key, value): (Spanned<_>, _)| {
                    (String::from(key.into_inner()), convert(value))
                };
                Value::Table(table.into_iter().map(entry).collect())
            }
            DeValue::Float(_) => Value::Other("a decimal number"),
            DeValue::Datetime(_) => Value::Other("a date"),
        };
        Self { place, value }
    }
}

impl Entry {
    pub fn new(key: &str, field: Field) -> Self {
        Self { key: key.to_owned(), field }
    }

    pub fn place(&self) -> Place {
        self.field.place.clone()
    }

    /// The error for a value that is not what its key takes.
    pub fn expected(&self, what: impl Display) -> FileError {
        let found = match &self.field.value {
            Value::Integer(number) => number.to_string(),
            Value::Flag(flag) => flag.to_string(),
            Value::Text(text) | Value::Block { text, .. } => format!("the text {}", quoted(text)),
            Value::List(_) => "this list".to_owned(),
            Value::Table(_) => "a table".to_owned(),
            Value::Other(other) => (*other).to_owned(),
        };
        self.field.place.error(format!("`{}` must be {what}, not {found}", self.key))
    }

    pub fn integer<T>(self, range: RangeInclusive<T>) -> Result<T, FileError>
    where
        T: TryFrom<i64> + PartialOrd + Display,
    {
        let number = match self.field.value {
            Value::Integer(number) => T::try_from(number).ok().filter(|n| range.contains(n)),
            _ => None,
        };
        number.ok_or_else(|| {
            self.expected(format!("a whole number from {} to {}", range.start(), range.end()))
        })
    }

    pub fn flag(self) -> Result<bool, FileError> {
        match self.field.value {
            Value::Flag(flag) => Ok(flag),
            _ => Err(self.expected("true or false")),
        }
    }

    pub fn text(&self) -> Result<&str, FileError> {
        match &self.field.value {
            Value::Text(text) | Value::Block { text, .. } => Ok(text),
            _ => Err(self.expected("text in quotes")),
        }
    }

    /// The lines of a text, each after its place.
    pub fn lines(&self) -> Result<impl Iterator<Item = (Place, &str)>, FileError> {
        let place = |index| match self.field.value {
            Value::Block { skip, .. } => self.field.place.below(skip + index),
            _ => self.place(),
        };
        Ok(self.text()?.lines().enumerate().map(move |(index, line)| (place(index), line)))
    }

    pub fn keyword<T: Keyword>(self) -> Result<T, FileError> {
        let value = self.text().ok().and_then(T::from_word);
        value.ok_or_else(|| self.expected(format!("one of {}", T::choices())))
    }

    /// The members of a list, which `shape` describes.
    pub fn list(self, shape: &str) -> Result<Vec<Self>, FileError> {
        match self.field.value {
            Value::List(list) => Ok(list.into_iter().map(|f| Self::new(&self.key, f)).collect()),
            _ => Err(self.expected(shape)),
        }
    }

    /// The members of a list of two, which `shape` describes.
    pub fn pair(self, shape: &str) -> Result<[Self; 2], FileError> {
        let wrong_length = self.expected(shape);
        self.list(shape)?.try_into().map_err(|_| wrong_length)
    }

    pub fn cell(self) -> Result<Cell, FileError> {
        let [x, y] = self.pair("a cell, [x, y]")?.map(|n| n.integer(0..=u8::MAX).map(u16::from));
        Ok(Cell::new(x?, y?))
    }

    /// A table that may have these `keys`.
    pub fn table(self, keys: &[&str]) -> Result<Table, FileError> {
        let name = self.key.clone();
        self.any_table()?.only(&name, keys)
    }

    fn any_table(self) -> Result<Table, FileError> {
        match self.field.value {
            Value::Table(entries) => Ok(Table { place: self.field.place, entries }),
            _ => Err(self.expected("a table")),
        }
    }
}
