//! Decoding the tile numbers of a layer, never more of them than it says that it has.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::text::quoted;

/// The high bits of a tile number, which say how the tile is flipped and turned.
const FLIPS: u32 = 0xf << 28;

/// How a `<data>` element writes its tiles. No encoding stands for one element a tile.
#[derive(Default)]
pub struct Format {
    pub encoding: Option<String>,
    pub compression: Option<String>,
}

/// A rectangle of a layer: all of it, or one chunk of an infinite map.
pub struct Patch {
    pub corner: [i64; 2],
    pub width: usize,
    pub height: usize,
    pub numbers: Vec<u32>,
}

impl Patch {
    /// Each tile's position and its number without the flip bits. Empty cells are left out.
    pub fn tiles(&self) -> impl Iterator<Item = ([i64; 2], u32)> {
        let [x, y] = self.corner;
        let at = move |i: usize| [x + (i % self.width) as i64, y + (i / self.width) as i64];
        let tiles = self.numbers.iter().enumerate().map(move |(i, bits)| (at(i), bits & !FLIPS));
        tiles.filter(|&(_, number)| number != 0)
    }

    /// Adds the tiles that `text` holds, and checks that the patch is then full.
    pub fn fill(&mut self, text: &str, format: &Format) -> Result<(), String> {
        let count = self.width * self.height;
        match format.encoding.as_deref() {
            None => {}
            Some("csv") => {
                for word in text.split(',').map(str::trim).filter(|word| !word.is_empty()) {
                    self.numbers.push(number(word)?);
                }
            }
            Some("base64") => {
                let bytes = unpack(text, format.compression.as_deref(), 4 * (count as u64 + 1))
                    .map_err(|error| format!("the layer's data cannot be decoded: {error}"))?;
                self.numbers.extend(bytes.as_chunks().0.iter().map(|&n| u32::from_le_bytes(n)));
            }
            Some(other) => return Err(format!("{} is not a layer encoding", quoted(other))),
        }
        if self.numbers.len() != count {
            let amount = if self.numbers.len() < count { "few" } else { "many" };
            return Err(format!("too {amount} tiles for {}x{} cells", self.width, self.height));
        }
        Ok(())
    }
}

pub fn number(word: &str) -> Result<u32, String> {
    word.parse().map_err(|_| format!("{} is not a tile number", quoted(word)))
}

/// The first `limit` bytes of base64 text that may be compressed.
fn unpack(
    text: &str,
    compression: Option<&str>,
    limit: u64,
) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let packed = BASE64_STANDARD.decode(text.split_whitespace().collect::<String>())?;
    let stream: Box<dyn Read> = match compression.unwrap_or_default() {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(&packed[..])),
        "zstd" => Box::new(zstd::Decoder::with_buffer(&packed[..])?),
        other => return Err(format!("{} is not a compression", quoted(other)).into()),
    };
    let mut bytes = Vec::new();
    stream.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}
