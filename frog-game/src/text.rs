//! People's text: reading it from files, pointing into it, and showing it again.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use frog_engine::printable;

use fhe_core::Cell;

/// The size of the largest scenario, map or moves file.
pub const MAX_FILE_BYTES: usize = 4 << 20;

/// A fault in a scenario, map or moves file.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, thiserror::Error)]
pub struct FileError {
    /// The file's name.
    pub file: String,
    /// The line, counted from 1, unless the file could not be read at all.
    pub line: Option<usize>,
    /// The cell that shows it, if there is one.
    pub at: Option<Cell>,
    /// What is wrong.
    pub cause: String,
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", printable(&self.file), printable(&self.cause))
    }
}

/// Where something was written.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    file: Arc<str>,
    line: Option<usize>,
    at: Option<Cell>,
}

impl Place {
    /// A file as a whole.
    pub fn file(name: &str) -> Self {
        Self { file: name.into(), line: None, at: None }
    }

    /// A line of the same file.
    pub fn line(&self, line: usize) -> Self {
        Self { file: self.file.clone(), line: Some(line), at: None }
    }

    /// The same line, as it concerns a cell.
    pub fn showing(&self, at: Option<Cell>) -> Self {
        Self { at, ..self.clone() }
    }

    /// The line that lies this far below.
    pub fn below(&self, lines: usize) -> Self {
        self.line(self.line_number() + lines)
    }

    pub fn line_number(&self) -> usize {
        self.line.unwrap_or(1)
    }

    pub fn error(&self, cause: impl fmt::Display) -> FileError {
        FileError {
            file: self.file.to_string(),
            line: self.line,
            at: self.at,
            cause: cause.to_string(),
        }
    }
}

/// Finds the line of a byte of a text.
pub(crate) struct Lines {
    file: Place,
    ends: Vec<usize>,
}

impl Lines {
    pub fn new(text: &[u8], file: &Place) -> Self {
        Self { file: file.clone(), ends: (0..text.len()).filter(|&i| text[i] == b'\n').collect() }
    }

    pub fn place(&self, offset: usize) -> Place {
        self.file.line(1 + self.ends.partition_point(|&end| end < offset))
    }
}

/// Reads a text file that is within the limit.
pub fn read(path: &Path) -> Result<String, FileError> {
    let file = Place::file(&path.to_string_lossy());
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|opened| opened.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| file.error(format!("cannot be read: {error}")))?;
    check_size(&bytes, &file)?;
    String::from_utf8(bytes).map_err(|error| {
        let place = Lines::new(error.as_bytes(), &file).place(error.utf8_error().valid_up_to());
        place.error("this is not UTF-8 text; save the file as UTF-8")
    })
}

/// A file's text without its byte-order mark, if it is within the limit.
pub(crate) fn body<'a>(text: &'a str, file: &Place) -> Result<&'a str, FileError> {
    check_size(text.as_bytes(), file)?;
    Ok(text.trim_start_matches('\u{feff}'))
}

/// The lines of a text, each after its place, whichever way they end.
pub(crate) fn lines<'a>(text: &'a str, file: &Place) -> impl Iterator<Item = (Place, &'a str)> {
    text.lines().flat_map(|line| line.split('\r')).zip(1..).map(|(line, n)| (file.line(n), line))
}

fn check_size(bytes: &[u8], file: &Place) -> Result<(), FileError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(file.error("the file is larger than the limit of 4 MB"));
    }
    Ok(())
}

/// The start of somebody's text, quoted for a message.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((cut, _)) => format!("`{}…`", &text[..cut]),
        None => format!("`{text}`"),
    }
}

/// A number and its noun: "1 frog", "2 frogs".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
