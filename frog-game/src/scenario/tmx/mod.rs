//! Tiled's `.tmx` maps.

mod data;
mod files;
mod format;
mod geometry;
mod legend;
mod objects;
mod screen;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use fhe_core::Size;
use tiled::{Layer, LayerType, Object, Tile, TilesetLocation};

pub use self::format::is_from_tiled;
use self::geometry::{Figure, Point, Projection, on};
use self::legend::Legend;
use self::objects::{KINDS, texts};
use self::screen::Screened;
use super::fields::Entry;
use super::map::board_size;
use super::{Keyword, Map, MapContents, MapObject, Scenario, Terrain};
use crate::text::{FileError, Place};

const MAX_THINGS: usize = Scenario::MAX_FROGS + Scenario::MAX_MONSTERS + Scenario::MAX_ITEMS;

/// The most steps for painting shapes: enough for a rectangle on each cell of the largest map.
const MAX_SHAPE_STEPS: usize = 1 << 27;

/// Reads a map. `tiles` is the scenario's table of tile numbers and classes for each terrain.
pub fn read(text: &str, path: &Path, tiles: Option<Entry>) -> Result<MapContents, FileError> {
    let mut legend = tiles.map(Legend::read).transpose()?.unwrap_or_default();
    let file = Place::file(&path.to_string_lossy());
    let (source, screened) = files::load(text, path, &file)?;
    let refuse = |cause: String| file.line(1).error(cause);
    let projection = Projection::of(&source).map_err(refuse)?;
    let mut layers = Vec::new();
    flatten(source.layers(), [0.0; 2], &mut layers);
    let sets = screened.first_tiles.iter().copied().zip(source.tilesets().iter().map(|s| &**s));
    let tmx = Tmx { screened: &screened, projection, layers, sets: sets.collect() };
    let (origin, size) = tmx.frame(&source).map_err(refuse)?;
    let mut canvas = Canvas { map: Map::from_fn(size, |_, _| Terrain::Grass), origin, blank: true };
    tmx.paint_tiles(&mut canvas, &mut legend);
    let objects = tmx.read_objects(&mut canvas, &mut legend, &file)?;
    let warnings = legend.into_warnings();
    if let Some((_, example)) = tmx.all_tiles().next().filter(|_| canvas.blank) {
        let hint = warnings.first().map(|first| format!(" ({})", first.cause)).unwrap_or_default();
        return Err(refuse(format!(
            "no tile names a terrain{hint}; give a scenario this `map_file` and \
             tiles = {{ rock = [{example}] }}, or name a tile's class, its `terrain` property \
             or its layer one of {}",
            Terrain::choices()
        )));
    }
    Ok(MapContents { map: canvas.map, objects, warnings })
}

/// Lists the layers from the bottom up, each with the sum of its own and its groups' offsets.
fn flatten<'a>(
    layers: impl Iterator<Item = Layer<'a>>,
    [x, y]: Point,
    flat: &mut Vec<(Layer<'a>, Point)>,
) {
    for layer in layers {
        let offset = [x + layer.offset_x, y + layer.offset_y];
        match layer.as_group_layer() {
            Some(group) => flatten(group.layers(), offset, flat),
            None => flat.push((layer, offset)),
        }
    }
}

/// A layer's class and its name, either of which may name a terrain.
fn words_of<'a>(layer: &'a Layer) -> [&'a str; 2] {
    [&layer.user_type, &layer.name]
}

/// The map that is being painted.
struct Canvas {
    map: Map,
    /// The position of its top left cell.
    origin: [i64; 2],
    /// Whether nothing has named a terrain yet.
    blank: bool,
}

struct Tmx<'a> {
    screened: &'a Screened,
    projection: Projection,
    layers: Vec<(Layer<'a>, Point)>,
    /// The tile sets, by the number of their first tile.
    sets: BTreeMap<u32, &'a tiled::Tileset>,
}

impl<'a> Tmx<'a> {
    fn tile_layers(&self) -> impl Iterator<Item = &(Layer<'a>, Point)> {
        self.layers.iter().filter(|(layer, _)| matches!(layer.layer_type(), LayerType::Tiles(_)))
    }

    /// The position and the number of each tile of a layer.
    fn tiles(&self, id: u32, offset: Point) -> impl Iterator<Item = ([i64; 2], u32)> {
        let [dx, dy] = self.projection.cells(offset).map(|cells| i64::from(cells.round() as i32));
        let tiles = self.screened.layers[id as usize].1.iter().flat_map(|patch| patch.tiles());
        tiles.map(move |([x, y], number)| ([x + dx, y + dy], number))
    }

    fn all_tiles(&self) -> impl Iterator<Item = ([i64; 2], u32)> {
        self.tile_layers().flat_map(|(layer, offset)| self.tiles(layer.id(), *offset))
    }

    /// The position of the board's top left cell, and its size.
    fn frame(&self, source: &tiled::Map) -> Result<([i64; 2], Size), String> {
        if !source.infinite() || self.all_tiles().next().is_none() {
            return Ok(([0, 0], board_size(source.width.into(), source.height.into())?));
        }
        let nothing = ([i64::MAX; 2], [i64::MIN; 2]);
        let (low, high) = self.all_tiles().fold(nothing, |(low, high), (at, _)| {
            ([0, 1].map(|i| low[i].min(at[i])), [0, 1].map(|i| high[i].max(at[i])))
        });
        let [width, height] = [0, 1].map(|i| high[i].abs_diff(low[i]) + 1);
        Ok((low, board_size(width, height)?))
    }

    fn paint_tiles(&self, canvas: &mut Canvas, legend: &mut Legend) {
        let mut terrains = HashMap::new();
        for (layer, offset) in self.tile_layers() {
            let place = &self.screened.layers[layer.id() as usize].0;
            let mut of_layer = None;
            for (at, number) in self.tiles(layer.id(), *offset) {
                let at = on(canvas.map.size(), [0, 1].map(|i| at[i] - canvas.origin[i]));
                let Some(cell) = at else { continue };
                let own = *terrains.entry(number).or_insert_with(|| {
                    let set = self.sets.range(..=number).next_back();
                    let tile = set.and_then(|(first, set)| set.get_tile(number - first));
                    let place = place.showing(at);
                    legend.number(number).or_else(|| tile_terrain(&tile?, legend, &place))
                });
                let terrain = own.or_else(|| {
                    *of_layer.get_or_insert_with(|| {
                        let place = place.showing(at);
                        words_of(layer).into_iter().find_map(|word| legend.word(word, &place))
                    })
                });
                if let Some(terrain) = terrain {
                    canvas.map.set(cell, terrain);
                    canvas.blank = false;
                }
            }
        }
    }

    /// Paints the objects that name a terrain, and returns those that place a thing.
    fn read_objects(
        &self,
        canvas: &mut Canvas,
        legend: &mut Legend,
        file: &Place,
    ) -> Result<Vec<MapObject>, FileError> {
        let (size, origin, projection) = (canvas.map.size(), canvas.origin, self.projection);
        let (mut things, mut budget) = (Vec::new(), MAX_SHAPE_STEPS);
        for &(ref layer, offset) in &self.layers {
            let Some(objects) = layer.as_object_layer() else { continue };
            // A layer called "water" may hold anything, so only the scenario can make it terrain.
            let of_layer = words_of(layer).into_iter().find_map(|word| legend.listed(word));
            for object in objects.objects() {
                let figure = Figure { object: &object, projection, offset, origin };
                let at = figure.cell();
                let cell = at.as_ref().ok().and_then(|&at| on(size, at));
                let place = file.line(object.id() as usize).showing(cell);
                let tile = object.get_tile().and_then(|tile| tile.get_tile());
                let class = match &tile {
                    Some(tile) if object.user_type.is_empty() => tile.user_type.trim(),
                    _ => object.user_type.trim(),
                };
                if let Some(kind) =
                    KINDS.into_iter().find(|kind| kind.0.eq_ignore_ascii_case(class))
                {
                    if things.len() == MAX_THINGS {
                        return Err(
                            place.error(format!("objects place over the limit of {MAX_THINGS}"))
                        );
                    }
                    let at = at.map_err(|cause| place.error(cause))?;
                    things.push(objects::thing(&object, kind, at, place, legend));
                } else if let Some(terrain) =
                    self.object_terrain(&object, legend, &place).or(of_layer)
                {
                    for cell in
                        figure.cover(size, &mut budget).map_err(|cause| place.error(cause))?
                    {
                        canvas.map.set(cell, terrain);
                    }
                    canvas.blank = false;
                } else {
                    legend.suspect(class, &KINDS.map(|(kind, _)| kind), &place);
                }
            }
        }
        Ok(things)
    }

    /// The terrain that an object names by its class or its property, or else by its tile.
    fn object_terrain(
        &self,
        object: &Object,
        legend: &mut Legend,
        place: &Place,
    ) -> Option<Terrain> {
        named_terrain(&object.user_type, &object.properties, legend, place).or_else(|| {
            let tile = object.get_tile().filter(|_| object.user_type.is_empty())?;
            let number = match *tile.tileset_location() {
                TilesetLocation::Map(set) => {
                    self.screened.first_tiles.get(set).map(|first| first + tile.id())
                }
                TilesetLocation::Template(_) => None,
            };
            let listed = number.and_then(|number| legend.number(number));
            listed.or_else(|| tile_terrain(&tile.get_tile()?, legend, place))
        })
    }
}

fn tile_terrain(tile: &Tile, legend: &mut Legend, place: &Place) -> Option<Terrain> {
    named_terrain(&tile.user_type, &tile.properties, legend, place)
}

fn named_terrain(
    class: &str,
    properties: &tiled::Properties,
    legend: &mut Legend,
    place: &Place,
) -> Option<Terrain> {
    legend.word(class, place).or_else(|| legend.property(texts(properties).get("terrain")?, place))
}
