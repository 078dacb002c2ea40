//! A fresh secret cell against obstacles, and against a map that is a function.

use std::time::Instant;

use fhe_core::{Cell, Cost, Engine, Field, Mark, Size};
use frog_game::scenario::Terrain;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use tfhe::prelude::{FheDecrypt, FheEncrypt, FheEq};
use tfhe::{ConfigBuilder, FheUint10};

use super::rig::{Opener, Recipe};
use super::{Lap, Workload, check};

pub const SIZE: Size = Size::new(32, 32);

/// `count` distinct cells, the same at every call.
pub fn scatter(size: Size, count: usize) -> Vec<Cell> {
    size.cells().sample(&mut ChaCha8Rng::seed_from_u64(1), count)
}

fn obstacles() -> Vec<Cell> {
    scatter(SIZE, 128)
}

/// An obstacle or any cell, with even odds.
fn probe(rng: &mut ChaCha8Rng) -> Cell {
    if rng.random() {
        obstacles()[rng.random_range(0..128)]
    } else {
        Cell::new(rng.random_range(0..SIZE.width), rng.random_range(0..SIZE.height))
    }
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lookup {
    PublicObstacles,
    EncryptedObstacles,
    /// The kind of terrain on a round island with a ridge, given as a function.
    Terrain,
}

fn island(Cell { x, y }: Cell) -> Terrain {
    match (i32::from(x) - 16).pow(2) + (i32::from(y) - 16).pow(2) {
        200.. => Terrain::Water,
        150.. => Terrain::Sand,
        ..6 => Terrain::Safe,
        _ if x.abs_diff(y) < 2 => Terrain::Rock,
        _ if y < 9 => Terrain::Ice,
        _ => Terrain::Grass,
    }
}

impl Recipe for Lookup {
    fn build<B: Engine + 'static>(self, b: B, mut opener: Opener) -> Workload {
        let (cells, mut rng) = (obstacles(), ChaCha8Rng::seed_from_u64(2));
        let field = Field::new(SIZE, |cell| {
            if self == Self::Terrain { island(cell) as u32 } else { cells.contains(&cell).into() }
        });
        let layer =
            (self == Self::EncryptedObstacles).then(|| hidden_layer(&b, SIZE, &cells, |_| 1));
        // Obstacles stand still, so what they need by themselves is done once, before the clock runs.
        if let Some(layer) = &layer {
            b.seal(&[&[b.find(layer, &b.place(&encrypted(&b, SIZE, Cell::default())))]]);
        }
        Box::new(move || {
            let cell = probe(&mut rng);
            let coordinates = encrypted(&b, SIZE, cell);
            let (lap, sealed) = Lap::of(&b, || {
                let place = b.place(&coordinates);
                b.seal(&[&[layer
                    .as_ref()
                    .map_or_else(|| b.read(&field, &place), |layer| b.find(layer, &place))]])
            });
            check(opener.open(sealed)?, vec![field.get(cell)]).map(|()| lap)
        })
    }
}

/// The same collision as tfhe's high-level types do it: 128 equalities and their OR, on every core.
pub fn plain_tfhe(encrypted_obstacles: bool) -> Workload {
    let (client, server) = tfhe::generate_keys(ConfigBuilder::default());
    let numbers: Vec<u16> = obstacles().into_iter().map(|cell| SIZE.index(cell) as u16).collect();
    let hidden: Vec<_> = numbers
        .iter()
        .map(|&number| encrypted_obstacles.then(|| FheUint10::encrypt(number, &client)))
        .collect();
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    Box::new(move || {
        rayon::broadcast(|_| tfhe::set_server_key(server.clone()));
        let number = SIZE.index(probe(&mut rng)) as u16;
        let cell = FheUint10::encrypt(number, &client);
        let (before, start) = (tfhe::get_pbs_count(), Instant::now());
        let hits = numbers.par_iter().zip(&hidden).map(|(&public, hidden)| {
            hidden.as_ref().map_or_else(|| cell.eq(public), |hidden| cell.eq(hidden))
        });
        let hit = rayon::scope(|_| hits.reduce_with(|a, b| a | b));
        let lap = Lap {
            took: start.elapsed(),
            cost: Cost { bootstraps: tfhe::get_pbs_count() - before, ..Cost::default() },
            operations: 1,
        };
        check(hit.map(|hit| hit.decrypt(&client)), Some(numbers.contains(&number))).map(|()| lap)
    })
}
