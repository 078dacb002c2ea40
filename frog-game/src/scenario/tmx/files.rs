//! Handing a screened map, its tile sets and its templates to the `tiled` crate.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, Read};
use std::path::Path;
use std::rc::Rc;

use super::screen::{Screened, screen};
use crate::text::{self, FileError, MAX_FILE_BYTES, Place};

/// The most text in a map's tile sets and templates, counting a template for each copy.
const MAX_BYTES: usize = 2 * MAX_FILE_BYTES;

/// The place that `tiled` has read up to, which is where its errors lie.
type Cursor = Rc<RefCell<Place>>;

/// Screens the text of a map and has `tiled` read it.
pub fn load(text: &str, path: &Path, file: &Place) -> Result<(tiled::Map, Screened), FileError> {
    let mut screened = screen(text, file, &["map"])?;
    let cursor = Rc::new(RefCell::new(file.line(1)));
    let map = Some(std::mem::take(&mut screened.pieces));
    let files = Files { map, copies: screened.copies, bytes: 0, cursor: cursor.clone() };
    match tiled::Loader::with_reader(files).load_tmx_map(path) {
        Ok(map) => Ok((map, screened)),
        Err(tiled::Error::ResourceLoadingError { err, .. }) => Err(cursor.borrow().error(err)),
        Err(error) => Err(cursor.borrow().error(error)),
    }
}

struct Files {
    /// The map, which is the first file that `tiled` asks for.
    map: Option<VecDeque<(Place, Vec<u8>)>>,
    copies: usize,
    bytes: usize,
    cursor: Cursor,
}

impl Files {
    fn screen(&mut self, path: &Path) -> Result<Screened, FileError> {
        let (text, file) = (text::read(path)?, Place::file(&path.to_string_lossy()));
        let uses = if text.contains("template") { self.copies.max(1) } else { 1 };
        self.bytes = self.bytes.max(text.len().saturating_mul(uses)) + text.len();
        if self.bytes > MAX_BYTES {
            return Err(file.error("the map's tile sets and copies of templates are over 8 MB"));
        }
        screen(text::body(&text, &file)?, &file, &["tileset", "template"])
    }
}

impl tiled::ResourceReader for Files {
    type Resource = Feed;
    type Error = FileError;

    fn read_from(&mut self, path: &Path) -> Result<Feed, FileError> {
        let pieces = match self.map.take() {
            Some(pieces) => pieces,
            None => self.screen(path)?.pieces,
        };
        Ok(Feed { pieces, piece: io::Cursor::default(), cursor: self.cursor.clone() })
    }
}

/// Gives out one tag at a time, and moves the cursor along.
struct Feed {
    pieces: VecDeque<(Place, Vec<u8>)>,
    piece: io::Cursor<Vec<u8>>,
    cursor: Cursor,
}

impl Read for Feed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.piece.position() == self.piece.get_ref().len() as u64 {
            let Some((place, piece)) = self.pieces.pop_front() else { break };
            self.cursor.replace(place);
            self.piece = io::Cursor::new(piece);
        }
        self.piece.read(buffer)
    }
}
