//! Maps written one character a cell: our own grids, and Moving AI's `.map` files.

use fhe_core::Size;

use super::map::board_size;
use super::{Map, Terrain};
use crate::text::{self, FileError, Place, counted, quoted};

/// The characters of a format, and their terrains.
struct Legend {
    terrain: fn(char) -> Option<Terrain>,
    characters: &'static str,
}

const OWN: Legend = Legend {
    terrain: |symbol| Terrain::ALL.into_iter().find(|terrain| terrain.symbol() == symbol),
    characters: ". , * + ~ #",
};

const MOVING_AI: Legend = Legend {
    terrain: |symbol| match symbol.to_ascii_uppercase() {
        '.' | 'G' => Some(Terrain::Grass),
        'S' => Some(Terrain::Sand),
        'W' => Some(Terrain::Water),
        '@' | 'O' | 'T' => Some(Terrain::Rock),
        _ => None,
    },
    characters: ". G S W @ O T",
};

/// Reads a grid in our own characters. `place` is where it begins.
pub fn plain<'a>(
    lines: impl Iterator<Item = (Place, &'a str)>,
    place: &Place,
) -> Result<Map, FileError> {
    rows(lines, &OWN, place)
}

/// Reads a map file in either format; a header marks Moving AI's.
pub fn file(text: &str, file: &Place) -> Result<Map, FileError> {
    let lines = text::lines(text, file);
    let first = text.split_whitespace().next().unwrap_or_default().to_ascii_lowercase();
    match first.as_str() {
        "type" | "height" | "width" | "map" => moving_ai(lines, &file.line(1)),
        _ => plain(lines, &file.line(1)),
    }
}

fn moving_ai<'a>(
    mut lines: impl Iterator<Item = (Place, &'a str)>,
    start: &Place,
) -> Result<Map, FileError> {
    let (mut width, mut height, mut other_type) = (None, None, None);
    loop {
        let (place, line) =
            lines.next().ok_or_else(|| start.error("the header must end with the line `map`"))?;
        let line = line.to_ascii_lowercase();
        let side = |side: &str| match side.parse::<u64>() {
            Ok(side) => Ok(Some((side, place.clone()))),
            Err(_) => Err(place.error(format!("{} is not a number of cells", quoted(side)))),
        };
        match line.split_whitespace().take(3).collect::<Vec<_>>()[..] {
            [] | ["type"] | ["type", "octile", ..] => {}
            ["type", name, ..] => other_type = Some((quoted(name), place)),
            ["width", cells] => width = side(cells)?,
            ["height", cells] => height = side(cells)?,
            ["map"] => break,
            _ => {
                let cause = "is not a header line: type, height N, width N or map";
                return Err(place.error(format!("{} {cause}", quoted(&line))));
            }
        }
    }
    let map = rows(lines, &MOVING_AI, start).map_err(|error| match other_type {
        Some((name, place)) => place.error(format!(
            "a Moving AI map of type {name} cannot be read; use one of type `octile` ({})",
            error.cause
        )),
        None => error,
    })?;
    let Size { width: columns, height: rows } = map.size();
    for (stated, found, noun) in [(width, columns, "column"), (height, rows, "row")] {
        if let Some((stated, place)) = stated.filter(|&(stated, _)| stated != u64::from(found)) {
            let found = counted(found.into(), noun);
            return Err(place.error(format!("the header says {stated}, but the map has {found}")));
        }
    }
    Ok(map)
}

fn rows<'a>(
    lines: impl Iterator<Item = (Place, &'a str)>,
    legend: &Legend,
    start: &Place,
) -> Result<Map, FileError> {
    let mut cells = Vec::new();
    let (mut width, mut height) = (0, 0);
    for (place, row) in lines.filter(|(_, line)| !line.trim().is_empty()) {
        for (x, symbol) in row.trim().chars().enumerate() {
            cells.push((legend.terrain)(symbol).ok_or_else(|| {
                let known = legend.characters;
                place.error(format!("{symbol:?} at [{x}, {height}] is not a terrain: use {known}"))
            })?);
        }
        let length = cells.len() - width * height;
        if height > 0 && length != width {
            let length = counted(length, "cell");
            return Err(place.error(format!("this row has {length}, but the first has {width}")));
        }
        (width, height) = (length, height + 1);
    }
    if height == 0 {
        return Err(start.error("the map is empty; write its rows, one on each line"));
    }
    let size = board_size(width as u64, height as u64).map_err(|cause| start.error(cause))?;
    Ok(Map::from_fn(size, |x, y| cells[usize::from(y) * width + usize::from(x)]))
}
