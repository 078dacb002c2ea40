//! Where Tiled draws an object, and which cells it covers.

use std::f32::consts::FRAC_PI_2;

use fhe_core::{Cell, Size};
use tiled::{Object, ObjectAlignment, ObjectShape, ObjectTile, Orientation};

pub type Point = [f32; 2];

/// The straight pieces that stand for a quarter of an ellipse.
const ARC_STEPS: u8 = 16;

/// How a map's coordinates, the pixels on Tiled's screen and the cells relate.
#[derive(Clone, Copy)]
pub struct Projection {
    isometric: bool,
    tile: Point,
}

impl Projection {
    pub fn of(map: &tiled::Map) -> Result<Self, String> {
        if !matches!(map.orientation, Orientation::Orthogonal | Orientation::Isometric) {
            return Err(format!("the map is {}; make it orthogonal or isometric", map.orientation));
        }
        if map.tile_width == 0 || map.tile_height == 0 {
            return Err("the map's tiles have no size".into());
        }
        let tile = [map.tile_width as f32, map.tile_height as f32];
        Ok(Self { isometric: map.orientation == Orientation::Isometric, tile })
    }

    /// From pixels to cells.
    pub fn cells(self, [x, y]: Point) -> Point {
        let [x, y] = [x / self.tile[0], y / self.tile[1]];
        if self.isometric { [y + x, y - x] } else { [x, y] }
    }

    /// From a map's coordinates to pixels.
    fn pixels(self, [x, y]: Point) -> Point {
        let [width, height] = self.tile;
        if self.isometric { [(x - y) * width / height / 2.0, (x + y) / 2.0] } else { [x, y] }
    }

    /// A cell's sides in a map's coordinates.
    fn cell_sides(self) -> Point {
        if self.isometric { [self.tile[1]; 2] } else { self.tile }
    }
}

/// An object as it lies on the board.
pub struct Figure<'a> {
    pub object: &'a Object<'a>,
    pub projection: Projection,
    /// Its layer's offset, in pixels.
    pub offset: Point,
    /// The board's top left cell.
    pub origin: [i64; 2],
}

impl Figure<'_> {
    /// The cell that holds its middle, which may be off the board.
    pub fn cell(&self) -> Result<[i64; 2], String> {
        let middle = self.unshifted(self.extent().0).map(f32::floor);
        if !middle.iter().all(|n| n.is_finite()) {
            return Err("the object's position is not a number".into());
        }
        Ok([0, 1].map(|i| (middle[i] as i64).saturating_sub(self.origin[i])))
    }

    /// The cells that it covers; if it is too small to cover any, the one that holds its middle.
    /// Each corner and each cell takes from the `budget`.
    pub fn cover(&self, size: Size, budget: &mut usize) -> Result<Vec<Cell>, String> {
        let mut spend = |steps| {
            *budget =
                budget.checked_sub(steps).ok_or("too many shapes paint terrain; use tiles")?;
            Ok::<_, String>(())
        };
        let middle = on(size, self.cell()?);
        let corners: Vec<_> = self.outline().into_iter().map(|p| self.on_board(p)).collect();
        spend(corners.len() * usize::from(size.width.max(size.height)))?;
        let cells = match self.object.shape {
            ObjectShape::Polyline { .. } => along(&corners, size),
            _ => inside(&corners, size),
        };
        spend(cells.len())?;
        Ok(if cells.is_empty() { Vec::from_iter(middle) } else { cells })
    }

    /// From the object's own coordinates to the map's cells.
    fn unshifted(&self, point: Point) -> Point {
        let [x, y] = self.projection.pixels([self.object.x, self.object.y]);
        let [dx, dy] = self.projection.pixels(point);
        let (sin, cos) = self.object.rotation.to_radians().sin_cos();
        let [x, y] = [x + dx * cos - dy * sin, y + dx * sin + dy * cos];
        self.projection.cells([x + self.offset[0], y + self.offset[1]])
    }

    fn on_board(&self, point: Point) -> Point {
        let cell = self.unshifted(point);
        [0, 1].map(|i| cell[i] - self.origin[i] as f32)
    }

    /// The middle and the sides of the box around it, in its own coordinates.
    fn extent(&self) -> (Point, Point) {
        let sides = match &self.object.shape {
            &(ObjectShape::Rect { width, height }
            | ObjectShape::Ellipse { width, height }
            | ObjectShape::Capsule { width, height }) => [width, height],
            ObjectShape::Polygon { points } | ObjectShape::Polyline { points } => {
                let [low, high] = [f32::min, f32::max].map(|pick| {
                    let corner =
                        points.iter().copied().reduce(|a, b| (pick(a.0, b.0), pick(a.1, b.1)));
                    Point::from(corner.unwrap_or_default())
                });
                return (
                    [0, 1].map(|i| (low[i] + high[i]) / 2.0),
                    [0, 1].map(|i| high[i] - low[i]),
                );
            }
            _ => [0.0; 2],
        };
        match self.object.get_tile() {
            Some(tile) => self.tile_extent(&tile, sides),
            None => (sides.map(|side| side / 2.0), sides),
        }
    }

    /// A tile hangs from the point that its tile set names, and is moved by that set's offset.
    fn tile_extent(&self, tile: &ObjectTile, sides: Point) -> (Point, Point) {
        let set = tile.get_tileset();
        let image = tile.get_tile().and_then(|tile| tile.image_rect);
        let natural = image.map_or([set.tile_width as f32, set.tile_height as f32], |image| {
            [image.width as f32, image.height as f32]
        });
        let sides = if sides[0] == 0.0 { natural } else { sides };
        let anchor = anchor(set.object_alignment, self.projection.isometric);
        let middle = [0, 1].map(|i| (0.5 - anchor[i]) * sides[i]);
        if self.projection.isometric {
            // The picture stands upright on the one cell at its foot, as a layer's tiles do.
            let cell = self.projection.cell_sides();
            let foot = middle[1] + (sides[1] - cell[1]).max(0.0) / 2.0;
            return (self.projection.cells([middle[0], foot]).map(|n| n * cell[1]), cell);
        }
        // The offset grows with the picture.
        let offset = [set.offset_x as f32, set.offset_y as f32];
        ([0, 1].map(|i| middle[i] + offset[i] * sides[i] / natural[i].max(1.0)), sides)
    }

    /// Its corners, in its own coordinates. A box is at least a cell thick, so no wall is missed.
    fn outline(&self) -> Vec<Point> {
        let ((middle, sides), least) = (self.extent(), self.projection.cell_sides());
        let half = [0, 1].map(|i| sides[i].max(least[i]) / 2.0);
        let (radii, steps) = match &self.object.shape {
            ObjectShape::Polygon { points } | ObjectShape::Polyline { points } => {
                return points.iter().copied().map(Point::from).collect();
            }
            ObjectShape::Ellipse { .. } => (half, ARC_STEPS),
            ObjectShape::Capsule { .. } => ([half[0].min(half[1]); 2], ARC_STEPS),
            _ => ([0.0; 2], 0),
        };
        let corners = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]].into_iter().zip(0_u8..);
        let arcs = corners.flat_map(|(sign, quarter): (Point, _)| {
            (0..=steps).map(move |step| {
                let angle =
                    FRAC_PI_2 * (f32::from(quarter) + f32::from(step) / f32::from(ARC_STEPS));
                let around = [angle.cos(), angle.sin()];
                [0, 1].map(|i| middle[i] + sign[i] * (half[i] - radii[i]) + radii[i] * around[i])
            })
        });
        arcs.collect()
    }
}

/// The point of a tile that an object's position gives, as shares of its width and height.
fn anchor(alignment: ObjectAlignment, isometric: bool) -> Point {
    match alignment {
        ObjectAlignment::TopLeft => [0.0, 0.0],
        ObjectAlignment::Top => [0.5, 0.0],
        ObjectAlignment::TopRight => [1.0, 0.0],
        ObjectAlignment::Left => [0.0, 0.5],
        ObjectAlignment::Center => [0.5, 0.5],
        ObjectAlignment::Right => [1.0, 0.5],
        ObjectAlignment::Unspecified if isometric => [0.5, 1.0],
        ObjectAlignment::BottomLeft | ObjectAlignment::Unspecified => [0.0, 1.0],
        ObjectAlignment::Bottom => [0.5, 1.0],
        ObjectAlignment::BottomRight => [1.0, 1.0],
    }
}

/// The cells on an axis of `side` cells whose middles lie after `from`, and up to `to`.
fn between(from: f32, to: f32, side: u16) -> std::ops::Range<u16> {
    let [from, to] = [from, to].map(|edge| ((edge + 0.5) as u16).min(side));
    from..to
}

/// Where a line crosses the middle of each column (`axis` 0) or row (`axis` 1).
fn crossings(a: Point, b: Point, axis: usize, side: u16) -> impl Iterator<Item = (u16, f32)> {
    let slope = (b[1 - axis] - a[1 - axis]) / (b[axis] - a[axis]);
    between(a[axis].min(b[axis]), a[axis].max(b[axis]), side)
        .map(move |n| (n, a[1 - axis] + slope * (f32::from(n) + 0.5 - a[axis])))
}

/// The cells whose middles lie inside a polygon, by the even-odd rule.
fn inside(corners: &[Point], size: Size) -> Vec<Cell> {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let mut cuts: Vec<_> = edges.flat_map(|(&a, &b)| crossings(a, b, 1, size.height)).collect();
    cuts.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let spans = cuts.as_chunks().0.iter().flat_map(|&[(y, from), (_, to)]| {
        between(from, to, size.width).map(move |x| Cell::new(x, y))
    });
    spans.collect()
}

/// A cell for each column and row whose middle a line crosses, which leaves no gap to walk through.
fn along(corners: &[Point], size: Size) -> Vec<Cell> {
    let pieces = corners.windows(2).flat_map(|ends| {
        let columns = crossings(ends[0], ends[1], 0, size.width).map(|(x, y)| [x.into(), y]);
        columns.chain(crossings(ends[0], ends[1], 1, size.height).map(|(y, x)| [x, y.into()]))
    });
    pieces.filter_map(|point: Point| on(size, point.map(|n| n.floor() as i64))).collect()
}

/// The cell at a position, if that is on a board of this size.
pub fn on(size: Size, [x, y]: [i64; 2]) -> Option<Cell> {
    Some(Cell::new(x.try_into().ok()?, y.try_into().ok()?)).filter(|&cell| size.contains(cell))
}
