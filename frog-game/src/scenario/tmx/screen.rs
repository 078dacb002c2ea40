//! A first pass over each XML file, before the `tiled` crate reads it.
//!
//! That crate trusts its input: it inflates layers and allocates tile sets of any size, and
//! recurses without a bound. It also forgets lines and tile numbers, and refuses layers that are
//! written as XML. So this pass enforces the limits, keeps the layers' data for itself, and
//! replaces each layer's and object's `id` with the means to find its data or its line again.
//! It passes on only what the game uses, so that nothing else can get a map refused.

use std::collections::VecDeque;
use std::error::Error;
use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, Writer};

use super::data::{self, Format, Patch};
use super::format::{export_format, used_attributes};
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
    /// The place and the data of each tile layer, by its new `id`.
    pub layers: Vec<(Place, Vec<Patch>)>,
    /// The number of the first tile of each tile set.
    pub first_tiles: Vec<u32>,
    /// How many objects are copies of a template.
    pub copies: usize,
}

#[derive(Default)]
struct Pass {
    screened: Screened,
    /// The names of the elements that are open.
    open: Vec<String>,
    /// How many of those, from the innermost, `tiled` is not given.
    withheld: usize,
    /// Whether the last piece is an opening tag.
    just_opened: bool,
    infinite: bool,
    layer_size: [u32; 2],
    format: Format,
    /// The patch that is being read, and its text so far.
    patch: Option<(Patch, String)>,
    cells: usize,
}

/// Screens a file whose outermost element is one of the `roots`.
pub fn screen(text: &str, file: &Place, roots: &[&str]) -> Result<Screened, FileError> {
    let wanted =
        if roots == ["map"] { "a map as .tmx" } else { "a tile set as .tsx, or a template as .tx" };
    if let Some(format) = export_format(text) {
        let cause = format!("this is Tiled's {format}, which is not read; in Tiled, save {wanted}");
        return Err(file.line(1).error(cause));
    }
    let lines = Lines::new(text.as_bytes(), file);
    let mut reader = Reader::from_str(text);
    reader.expand_empty_elements(true);
    let mut pass = Pass::default();
    loop {
        let place = lines.place(reader.buffer_position());
        match reader.read_event() {
            Ok(Event::Eof) if pass.open.is_empty() => return Ok(pass.screened),
            Ok(Event::Eof) => return Err(place.error("the file ends before its XML does")),
            Ok(Event::Start(tag)) if pass.open.is_empty() && !roots.contains(&&*name_of(&tag)) => {
                let found = quoted(&name_of(&tag));
                return Err(
                    place.error(format!("this file holds a {found}; in Tiled, save {wanted}"))
                );
            }
            Ok(event) => pass.take(event, &place).map_err(|cause| place.error(cause))?,
            Err(error) => return Err(place.error(format!("this is not valid XML: {error}"))),
        }
    }
}

fn name_of(tag: &BytesStart) -> String {
    String::from_utf8_lossy(tag.local_name().as_ref()).into()
}

impl Pass {
    fn take(&mut self, event: Event, place: &Place) -> Fallible<()> {
        let kept = match event {
            Event::Start(tag) => self.start(Tag::new(tag)?, place)?.map(Event::Start),
            Event::End(_) => {
                if matches!(self.open.pop().as_deref(), Some("data" | "chunk")) {
                    self.finish_patch()?;
                }
                let given = self.withheld == 0;
                self.withheld = self.withheld.saturating_sub(1);
                given.then_some(event)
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
        self.withheld == 0 && self.open.last().is_some_and(|name| name == "property")
    }

    /// Takes in an opening tag, and gives what `tiled` is to see of it.
    fn start<'a>(&mut self, mut tag: Tag<'a>, place: &Place) -> Fallible<Option<BytesStart<'a>>> {
        if self.open.len() == MAX_DEPTH {
            return Err(format!("elements are nested more than {MAX_DEPTH} deep").into());
        }
        let name = name_of(&tag.start);
        let parent = self.open.last().map_or("", String::as_str);
        let mut used = used_attributes(parent, &name).filter(|_| self.withheld == 0);
        match (parent, &name[..]) {
            ("", "map") => {
                self.infinite = tag.get("infinite") == Some("1");
                tag.set("version", 1);
            }
            (_, "tileset") if used.is_some() => {
                if parent == "map" {
                    self.screened.first_tiles.push(tag.number("firstgid")?);
                }
                // Only the tiles that are listed can name a terrain, so the rest need no memory.
                tag.set("tilecount", 0);
                tag.set("columns", 0);
            }
            (_, "object") if used.is_some() => {
                tag.set("id", place.line_number());
                if self.open.first().is_some_and(|root| root == "map") {
                    self.screened.copies += usize::from(tag.get("template").is_some());
                } else {
                    // Templates that use templates could form a loop.
                    tag.remove("template");
                }
            }
            // A tile's own image only says how large the tile is.
            ("tile", "image") => {
                used = used.filter(|_| {
                    ["width", "height"].iter().all(|side| tag.number::<i32>(side).is_ok())
                });
                tag.set("source", 0);
            }
            (_, "layer") if used.is_some() => {
                self.layer_size = [tag.number("width")?, tag.number("height")?];
                tag.set("id", self.screened.layers.len());
                self.screened.layers.push((place.clone(), Vec::new()));
            }
            ("layer", "data") if self.withheld == 0 => {
                let [encoding, compression] =
                    ["encoding", "compression"].map(|key| tag.get(key).map(str::to_owned));
                self.format = Format { encoding, compression };
                if !self.infinite {
                    self.start_patch([0, 0], self.layer_size)?;
                }
            }
            ("data", "chunk") => {
                let size = [tag.number("width")?, tag.number("height")?];
                self.start_patch([tag.number("x")?, tag.number("y")?], size)?;
            }
            ("data" | "chunk", "tile") => {
                if let Some((patch, _)) = &mut self.patch {
                    patch.numbers.push(tag.get("gid").map_or(Ok(0), data::number)?);
                }
            }
            _ => {}
        }
        self.open.push(name);
        self.withheld += usize::from(used.is_none());
        Ok(used.map(|used| tag.finish(used)))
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
            self.screened.layers.last_mut().ok_or("tiles outside a layer")?.1.push(patch);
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

    fn finish(mut self, used: &str) -> BytesStart<'a> {
        let attributes = self.attributes.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        let attributes = attributes.filter(|(key, _)| used.split(' ').any(|used| used == *key));
        self.start.clear_attributes().extend_attributes(attributes);
        self.start
    }
}
