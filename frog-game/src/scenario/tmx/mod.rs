//! Tiled's `.tmx` maps.

mod data;
mod files;
mod objects;
mod screen;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use fhe_core::{Cell, Size};
use tiled::{Layer, LayerType, Orientation, PropertyValue};

use super::board::Board;
use super::fields::Entry;
use super::map::board_size;
use super::{Keyword, Map, Scenario, Terrain};
use crate::text::{FileError, Place};
use screen::Screened;

/// Reads a map. `tiles` is the scenario's table of tile numbers for each terrain.
pub fn read(text: &str, path: &Path, tiles: Option<Entry>) -> Result<Board, FileError> {
    let named = tiles.map(named_tiles).transpose()?.unwrap_or_default();
    let file = Place::file(&path.to_string_lossy());
    let (source, screened) = files::load(text, path, &file)?;
    let refuse = |cause: String| file.line(1).error(cause);
    if source.orientation != Orientation::Orthogonal {
        return Err(refuse(format!("the map is {}, not orthogonal", source.orientation)));
    }
    if source.tile_width == 0 || source.tile_height == 0 {
        return Err(refuse("the map's tiles have no size".into()));
    }
    let mut layers = Vec::new();
    flatten(source.layers(), [0.0; 2], &mut layers);
    let sets = screened.first_tiles.iter().copied().zip(source.tilesets().iter().map(|s| &**s));
    let tmx = Tmx { source: &source, screened: &screened, layers, named, sets: sets.collect() };
    let (origin, size) = tmx.frame().map_err(refuse)?;
    let map = tmx.terrain(origin, size).map_err(refuse)?;
    Ok(Board { map, objects: tmx.objects(origin, &file)? })
}

fn named_tiles(tiles: Entry) -> Result<HashMap<u32, Terrain>, FileError> {
    let mut table = tiles.table(&Terrain::ALL.map(Terrain::word))?;
    let mut named = HashMap::new();
    for terrain in Terrain::ALL {
        let list = table.read(terrain.word(), |list| list.list("a list of tile numbers"))?;
        for entry in list.unwrap_or_default() {
            let (place, number) = (entry.place(), entry.integer(1..=(1 << 28) - 1)?);
            if let Some(other) = named.insert(number, terrain).filter(|&other| other != terrain) {
                let (first, second) = (other.word(), terrain.word());
                return Err(place.error(format!("tile {number} is both {first} and {second}")));
            }
        }
    }
    Ok(named)
}

/// Lists the layers from the bottom up, each with the sum of its own and its groups' offsets.
fn flatten<'a>(
    layers: impl Iterator<Item = Layer<'a>>,
    [x, y]: [f32; 2],
    flat: &mut Vec<(Layer<'a>, [f32; 2])>,
) {
    for layer in layers {
        let offset = [x + layer.offset_x, y + layer.offset_y];
        match layer.as_group_layer() {
            Some(group) => flatten(group.layers(), offset, flat),
            None => flat.push((layer, offset)),
        }
    }
}

struct Tmx<'a> {
    source: &'a tiled::Map,
    screened: &'a Screened,
    layers: Vec<(Layer<'a>, [f32; 2])>,
    named: HashMap<u32, Terrain>,
    /// The tile sets, by the number of their first tile.
    sets: BTreeMap<u32, &'a tiled::Tileset>,
}

impl Tmx<'_> {
    /// Every tile from the bottom up: its position, its number, and what its layer's name names.
    fn tiles(&self) -> impl Iterator<Item = ([i64; 2], u32, Option<Terrain>)> {
        let layers = self.layers.iter();
        let layers = layers.filter(|(layer, _)| matches!(layer.layer_type(), LayerType::Tiles(_)));
        layers.flat_map(|(layer, offset)| {
            let [dx, dy] = self.in_cells(*offset).map(|cells| i64::from(cells.round() as i32));
            let terrain = Terrain::from_word(&layer.name);
            let tiles = self.screened.layers[layer.id() as usize].iter().flat_map(|p| p.tiles());
            tiles.map(move |([x, y], number)| ([x + dx, y + dy], number, terrain))
        })
    }

    fn in_cells(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        [x / self.source.tile_width as f32, y / self.source.tile_height as f32]
    }

    /// The position of the board's top left cell, and its size.
    fn frame(&self) -> Result<([i64; 2], Size), String> {
        if !self.source.infinite() {
            return Ok(([0, 0], board_size(self.source.width.into(), self.source.height.into())?));
        }
        let corners = self.tiles().map(|(at, ..)| (at, at)).reduce(|(low, high), (at, _)| {
            ([0, 1].map(|i| low[i].min(at[i])), [0, 1].map(|i| high[i].max(at[i])))
        });
        let (low, high) = corners.ok_or("the map has no tiles")?;
        let [width, height] = [0, 1].map(|i| high[i].abs_diff(low[i]) + 1);
        Ok((low, board_size(width, height)?))
    }

    fn terrain(&self, [left, top]: [i64; 2], size: Size) -> Result<Map, String> {
        let mut map = Map::from_fn(size, |_, _| Terrain::Grass);
        let mut any_named = false;
        for ([x, y], number, of_layer) in self.tiles() {
            let (Ok(x), Ok(y)) = (u16::try_from(x - left), u16::try_from(y - top)) else {
                continue;
            };
            let terrain = self.tile_terrain(number).or(of_layer);
            if let Some(terrain) = terrain.filter(|_| size.contains(Cell::new(x, y))) {
                map.set(Cell::new(x, y), terrain);
                any_named = true;
            }
        }
        if !any_named {
            let example = self.tiles().next().map_or(1, |(_, number, _)| number);
            return Err(format!(
                "no tile names a terrain; give a scenario this `map_file` and \
                 tiles = {{ rock = [{example}] }}, or name a tile's class, its `terrain` property \
                 or its layer one of {}",
                Terrain::choices()
            ));
        }
        Ok(map)
    }

    fn tile_terrain(&self, number: u32) -> Option<Terrain> {
        self.named.get(&number).copied().or_else(|| {
            let (first, set) = self.sets.range(..=number).next_back()?;
            let tile = set.get_tile(number - first)?;
            Terrain::from_word(&tile.user_type).or_else(|| {
                match tile.properties.get("terrain")? {
                    PropertyValue::StringValue(word) => Terrain::from_word(word),
                    _ => None,
                }
            })
        })
    }

    fn objects(
        &self,
        origin: [i64; 2],
        file: &Place,
    ) -> Result<Vec<(&'static str, Entry)>, FileError> {
        const LIMIT: usize = Scenario::MAX_FROGS + Scenario::MAX_MONSTERS + Scenario::MAX_ITEMS;
        let mut things = Vec::new();
        for (layer, [dx, dy]) in &self.layers {
            for object in layer.as_object_layer().into_iter().flat_map(|layer| layer.objects()) {
                let Some(class) = objects::class(&object) else { continue };
                let place = file.line(object.id() as usize);
                if things.len() == LIMIT {
                    return Err(place.error(format!("objects place over the limit of {LIMIT}")));
                }
                let [x, y] = objects::centre(&object);
                let cell = self.in_cells([x + dx, y + dy]).map(f32::floor);
                if !cell.iter().all(|n| n.is_finite()) {
                    return Err(place.error("the object's position is not a number"));
                }
                let at = [0, 1].map(|i| (cell[i] as i64).saturating_sub(origin[i]));
                things.push((class, objects::table(&object, class, at, &place)));
            }
        }
        Ok(things)
    }
}
