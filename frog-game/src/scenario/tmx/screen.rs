//! A first pass over each XML file, before the `tiled` crate reads it.
//!
//! That crate trusts its input: it inflates layers and allocates tile sets of any size, and
//! recurses without a bound. It also forgets lines and tile numbers, and refuses layers that are
//! written as XML. So this pass enforces the limits, keeps the layers' data for itself, and
//! replaces each layer's and object's `id` with the means to find its data or its line again.

use std::collections::VecDeque;
use std::error::Error;
use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, Writer};

use super::data::{self, Format, Patch};
use crate::text::{FileError, Lines, Place, quoted};

const MAX_DEPTH: usize = 32;
const MAX_ATTRIBUTES: usize = 64;
/// As many cells as 64 layers of the largest map have.
const MAX_CELLS: usize = 1 << 22;

type Fallible<T> = Result<T, Box<dyn Error>>;

/// What the first pass makes of a file.
#[derive(Default)]
pub struct Screened {
    /// What `tiled` is to read, each piece after its place.
    pub pieces: VecDeque<(Place, Vec<u8>)>,
    /// The data of each tile layer, by its new `id`.
    pub layers: Vec<Vec<Patch>>,
    /// The number of the first tile of each tile set.
    pub first_tiles: Vec<u32>,
    /// How many objects are copies of a template.
    pub copies: usize,
}

#[derive(Default)]
struct Pass {
    screened: Screened,
    /// The names of the elements that are open.
    open: Vec<Vec<u8>>,
    /// Whether the last piece is an opening tag.
    just_opened: bool,
    infinite: bool,
    layer_size: [u32; 2],
    format: Format,
    /// The patch that is being read, and its text so far.
    patch: Option<(Patch, String)>,
    cells: usize,
}

/// Screens a map, a tile set or a template.
pub fn screen(text: &str, file: &Place) -> Result<Screened, FileError> {
    let lines = Lines::new(text.as_bytes(), file);
    let mut reader = Reader::from_str(text);
    reader.expand_empty_elements(true);
    let mut pass = Pass::default();
    loop {
        let place = lines.place(reader.buffer_position());
        match reader.read_event() {
            Ok(Event::Eof) if pass.open.is_empty() => return Ok(pass.screened),
            Ok(Event::Eof) => return Err(place.error("the file ends before its XML does")),
            Ok(event) => pass.take(event, &place).map_err(|cause| place.error(cause))?,
            Err(error) => return Err(place.error(format!("this is not valid XML: {error}"))),
        }
    }
}

impl Pass {
    fn take(&mut self, event: Event, place: &Place) -> Fallible<()> {
        let in_data = self.open.iter().any(|name| name == b"data");
        let kept = match event {
            Event::Start(tag) => {
                let tag = self.start(Tag::new(tag)?, place)?;
                (!in_data && tag.local_name().as_ref() != b"data").then_some(Event::Start(tag))
            }
            Event::End(_) => {
                let closed = self.open.pop().unwrap_or_default();
                if closed == b"data" || closed == b"chunk" {
                    self.finish_patch()?;
                }
                (!in_data).then_some(event)
            }
            Event::Text(ref piece) => self.keep_text(piece).then_some(event),
            Event::CData(ref piece) => self.keep_text(piece).then_some(event),
            _ => None,
        };
        kept.map_or(Ok(()), |event| self.pass_on(event, place))
    }

    fn pass_on(&mut self, event: Event, place: &Place) -> Fallible<()> {
        let childless = std::mem::replace(&mut self.just_opened, matches!(event, Event::Start(_)));
        match (event, self.screened.pieces.back_mut()) {
            // `tiled` takes the end tag of a reference to a tile set for the end of the map.
            (Event::End(_), Some((_, tag))) if childless => tag.insert(tag.len() - 1, b'/'),
            (event, _) => {
                let mut piece = Vec::new();
                Writer::new(&mut piece).write_event(event)?;
                self.screened.pieces.push_back((place.clone(), piece));
            }
        }
        Ok(())
    }

    /// Collects a patch's text, and tells whether `tiled` needs the text instead.
    fn keep_text(&mut self, piece: &[u8]) -> bool {
        if let Some((_, text)) = &mut self.patch {
            *text += &String::from_utf8_lossy(piece);
        }
        self.open.last().is_some_and(|name| name == b"property")
    }

    fn start<'a>(&mut self, mut tag: Tag<'a>, place: &Place) -> Fallible<BytesStart<'a>> {
        if self.open.len() == MAX_DEPTH {
            return Err(format!("elements are nested more than {MAX_DEPTH} deep").into());
        }
        let name = tag.start.local_name().as_ref().to_vec();
        let parent = self.open.last().map(Vec::as_slice).unwrap_or_default();
        match (parent, &name[..]) {
            (b"", b"map") => self.infinite = tag.get("infinite") == Some("1"),
            (_, b"tileset") => {
                if parent == b"map" && self.open.len() == 1 {
                    self.screened.first_tiles.push(tag.number("firstgid")?);
                }
                // Only the tiles that are listed can name a terrain, so the rest need no memory.
                tag.set("tilecount", 0);
                tag.set("columns", 0);
            }
            (_, b"object") => {
                tag.set("id", place.line_number());
                if self.open.first().is_some_and(|root| root == b"map") {
                    self.screened.copies += usize::from(tag.get("template").is_some());
                } else {
                    // Templates that use templates could form a loop.
                    tag.remove("template");
                }
            }
            // Tiled writes a colour that is not set as an empty value, which `tiled` refuses.
            (_, b"property") if tag.get("type") == Some("color") => tag.remove("type"),
            (_, b"layer") => {
                self.layer_size = [tag.number("width")?, tag.number("height")?];
                tag.set("id", self.screened.layers.len());
                self.screened.layers.push(Vec::new());
            }
            (b"layer", b"data") => {
                let [encoding, compression] =
                    ["encoding", "compression"].map(|key| tag.get(key).map(str::to_owned));
                self.format = Format { encoding, compression };
                if !self.infinite {
                    self.start_patch([0, 0], self.layer_size)?;
                }
            }
            (b"data", b"chunk") => {
                let size = [tag.number("width")?, tag.number("height")?];
                self.start_patch([tag.number("x")?, tag.number("y")?], size)?;
            }
            (b"data" | b"chunk", b"tile") => {
                if let Some((patch, _)) = &mut self.patch {
                    patch.numbers.push(tag.get("gid").map_or(Ok(0), data::number)?);
                }
            }
            _ => {}
        }
        self.open.push(name);
        Ok(tag.finish())
    }

    fn start_patch(&mut self, corner: [i32; 2], size: [u32; 2]) -> Fallible<()> {
        let [width, height] = size.map(|side| side as usize);
        self.cells = self.cells.saturating_add(width.saturating_mul(height));
        if self.cells > MAX_CELLS {
            return Err(format!("the layers have more than {MAX_CELLS} cells in all").into());
        }
        let patch = Patch { corner: corner.map(i64::from), width, height, numbers: Vec::new() };
        self.patch = Some((patch, String::new()));
        Ok(())
    }

    fn finish_patch(&mut self) -> Fallible<()> {
        if let Some((mut patch, text)) = self.patch.take() {
            patch.fill(&text, &self.format)?;
            self.screened.layers.last_mut().ok_or("tiles outside a layer")?.push(patch);
        }
        Ok(())
    }
}

/// An opening tag whose attributes can be changed.
struct Tag<'a> {
    start: BytesStart<'a>,
    attributes: Vec<(String, String)>,
}

impl<'a> Tag<'a> {
    fn new(start: BytesStart<'a>) -> Fallible<Self> {
        let mut attributes = Vec::new();
        for attribute in start.attributes() {
            if attributes.len() == MAX_ATTRIBUTES {
                return Err(format!("an element has more than {MAX_ATTRIBUTES} attributes").into());
            }
            let attribute = attribute?;
            let key = str::from_utf8(attribute.key.local_name().into_inner())?;
            attributes.push((key.to_owned(), attribute.unescape_value()?.into_owned()));
        }
        Ok(Self { start, attributes })
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }

    fn number<T: FromStr>(&self, key: &str) -> Result<T, String> {
        let value = self.get(key).ok_or_else(|| format!("`{key}` is missing"))?;
        value.parse().map_err(|_| format!("`{key}` cannot be {}", quoted(value)))
    }

    fn remove(&mut self, key: &str) {
        self.attributes.retain(|(known, _)| known != key);
    }

    fn set(&mut self, key: &str, value: usize) {
        self.remove(key);
        self.attributes.push((key.to_owned(), value.to_string()));
    }

    fn finish(mut self) -> BytesStart<'a> {
        let attributes = self.attributes.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        self.start.clear_attributes().extend_attributes(attributes);
        self.start
    }
}
