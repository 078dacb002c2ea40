//! A fresh secret cell against obstacles, and against a map that is a function.

use fhe_core::{Cell, Engine, Field, Mark, Size};
use frog_game::scenario::Terrain;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::rig::{Opener, Recipe};
use super::{Lap, Workload, check};

pub const OBSTACLES: usize = 128;

/// `count` distinct cells, the same at every call.
pub fn scatter(size: Size, count: usize) -> Vec<Cell> {
    size.cells().sample(&mut ChaCha8Rng::seed_from_u64(1), count)
}

/// A cell's coordinates, encrypted and computed, but not yet in any form that a look-up needs.
pub fn encrypted<B: Engine>(b: &B, size: Size, cell: Cell) -> [B::Word; 2] {
    let coordinates =
        [0, 1].map(|axis| b.veil_word(<[u16; 2]>::from(cell)[axis].into(), size.widths()[axis]));
    b.seal(&[&coordinates]);
    coordinates
}

/// A layer with these cells encrypted, and `value(index)` for each.
pub fn hidden_layer<B: Engine>(
    b: &B,
    size: Size,
    cells: &[Cell],
    value: impl Fn(u32) -> u32,
) -> Vec<Mark<B>> {
    let mark = |(&cell, index)| Mark {
        at: b.place(&encrypted(b, size, cell)),
        present: b.bit(true),
        value: b.word(value(index)),
    };
    cells.iter().zip(0..).map(mark).collect()
}

/// What is looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Obstacles,
    EncryptedObstacles,
    /// The kind of terrain on a round island with a ridge, given as a function.
    Island,
}

impl Subject {
    /// The name of the case.
    pub fn case(self) -> &'static str {
        if self == Self::Island { "map-function" } else { "collision-128" }
    }
}

#[derive(Clone, Copy)]
pub struct Lookup {
    pub subject: Subject,
    pub size: Size,
}

/// The island, on a board of 32x32.
fn island([x, y]: [u16; 2]) -> Terrain {
    match (i32::from(x) - 16).pow(2) + (i32::from(y) - 16).pow(2) {
        200.. => Terrain::Water,
        150.. => Terrain::Sand,
        ..6 => Terrain::Safe,
        _ if x.abs_diff(y) < 2 => Terrain::Rock,
        _ if y < 9 => Terrain::Ice,
        _ => Terrain::Grass,
    }
}

impl Lookup {
    /// The right answer for each cell.
    pub fn field(self) -> Field {
        let (size, obstacles) = (self.size, scatter(self.size, OBSTACLES));
        Field::new(size, |cell| match self.subject {
            Subject::Island => island([cell.x * 32 / size.width, cell.y * 32 / size.height]) as u32,
            _ => obstacles.contains(&cell).into(),
        })
    }

    /// Gives an obstacle or any cell, with even odds.
    pub fn probes(self) -> impl FnMut() -> Cell {
        let (size, obstacles) = (self.size, scatter(self.size, OBSTACLES));
        let mut rng = ChaCha8Rng::seed_from_u64(2);
        move || match rng.random() {
            true => *obstacles.choose(&mut rng).expect("there are obstacles"),
            false => Cell::new(rng.random_range(0..size.width), rng.random_range(0..size.height)),
        }
    }
}

impl Recipe for Lookup {
    fn build<B: Engine + 'static>(self, b: B, opener: Opener) -> Workload {
        let (size, field, mut probes) = (self.size, self.field(), self.probes());
        let layer = (self.subject == Subject::EncryptedObstacles)
            .then(|| hidden_layer(&b, size, &scatter(size, OBSTACLES), |_| 1));
        // Obstacles stand still, so what they need by themselves is done once, before the clock runs.
        if let Some(layer) = &layer {
            b.seal(&[&[b.find(layer, &b.place(&encrypted(&b, size, Cell::default())))]]);
        }
        Box::new(move || {
            let cell = probes();
            let coordinates = encrypted(&b, size, cell);
            let (lap, sealed) = Lap::of(&b, || {
                let place = b.place(&coordinates);
                b.seal(&[&[match &layer {
                    Some(layer) => b.find(layer, &place),
                    None => b.read(&field, &place),
                }]])
            });
            check(opener.open(sealed)?, vec![field.get(cell)]).map(|()| lap)
        })
    }
}
