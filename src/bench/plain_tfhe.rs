//! The same work by tfhe's own integer algorithms, which are those behind its `FheUint` types.
//! One party holds the whole key, and nothing is opened jointly.

use std::time::Instant;

use fhe_core::{Cell, Cost, Direction, Size, width_of};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use tfhe::MatchValues;
use tfhe::integer::{BooleanBlock, RadixCiphertext, ServerKey};

use super::lookups::{Lookup, Subject};
use super::{Lap, Rig, Workload, check};

/// An algorithm of tfhe's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// Its test for membership in a public list.
    IsInClears,
    /// Its look-up in a public table, which also says whether there was an entry.
    MatchValue,
    /// An equality for each obstacle, and their OR.
    Equalities,
    /// Its test for membership in an encrypted list.
    Contains,
    EncryptedEqualities,
    /// Its look-up with a default, which is the commonest terrain.
    MatchValueOr,
    /// An addition to each coordinate. The steps come ready, which spares it decoding a heading.
    Add,
}

/// The blocks of two bits that hold the numbers below `count`.
fn blocks(count: usize) -> usize {
    width_of(count as u32 - 1).div_ceil(2) as usize
}

fn lap<T>(work: impl FnOnce() -> T) -> (Lap, T) {
    let (before, start) = (tfhe::get_pbs_count(), Instant::now());
    let result = work();
    let cost = Cost { bootstraps: tfhe::get_pbs_count() - before, ..Cost::default() };
    (Lap::new(start.elapsed(), 1, cost), result)
}

fn any(server: &ServerKey, hits: impl ParallelIterator<Item = BooleanBlock>) -> BooleanBlock {
    hits.reduce_with(|a, b| server.boolean_bitor(&a, &b)).expect("there are obstacles")
}

impl Method {
    pub fn workload(self, rig: &Rig, size: Size) -> Workload {
        match self {
            Self::Add => add(rig, size),
            Self::MatchValueOr => self.look_up(rig, Lookup { subject: Subject::Island, size }),
            _ => self.look_up(rig, Lookup { subject: Subject::Obstacles, size }),
        }
    }

    fn look_up(self, rig: &Rig, lookup: Lookup) -> Workload {
        let (keys, field, size) = (rig.plain_tfhe(), lookup.field(), lookup.size);
        let (blocks, mut probes) = (blocks(size.area()), lookup.probes());
        let entry = |cell| (size.index(cell) as u64, u64::from(field.get(cell)));
        let entries: Vec<(u64, u64)> = size.cells().map(entry).collect();
        let frequencies = itertools::Itertools::counts(entries.iter().map(|&(_, value)| value));
        let default = match self {
            Self::MatchValueOr => {
                frequencies.into_iter().max_by_key(|&(_, count)| count).expect("there are cells").0
            }
            _ => 0,
        };
        let entries: Vec<_> = entries.into_iter().filter(|&(_, value)| value != default).collect();
        let numbers: Vec<u64> = entries.iter().map(|&(number, _)| number).collect();
        let table = MatchValues::new(entries).expect("the cells are distinct");
        let is_hidden = matches!(self, Self::Contains | Self::EncryptedEqualities);
        let hidden: Vec<RadixCiphertext> = numbers
            .iter()
            .filter(|_| is_hidden)
            .map(|&number| keys.0.encrypt_radix(number, blocks))
            .collect();
        Box::new(move || {
            let ((client, server), cell) = (&*keys, probes());
            let at = &client.encrypt_radix(size.index(cell) as u64, blocks);
            let word = |hit: BooleanBlock| hit.into_radix::<RadixCiphertext>(1, server);
            let (lap, found) = lap(|| match self {
                Self::IsInClears => word(server.is_in_clears_parallelized(at, &numbers)),
                Self::MatchValue => word(server.match_value_parallelized(at, &table).1),
                Self::Equalities => word(any(
                    server,
                    numbers.par_iter().map(|&number| server.scalar_eq_parallelized(at, number)),
                )),
                Self::Contains => word(server.contains_parallelized(&hidden, at)),
                Self::EncryptedEqualities => word(any(
                    server,
                    hidden.par_iter().map(|other| server.eq_parallelized(at, other)),
                )),
                Self::MatchValueOr => server.match_value_or_parallelized(at, &table, default),
                Self::Add => unreachable!("an addition looks nothing up"),
            });
            check(client.decrypt_radix(&found), field.get(cell)).map(|()| lap)
        })
    }
}

fn add(rig: &Rig, size: Size) -> Workload {
    let (keys, mut rng, blocks) =
        (rig.plain_tfhe(), ChaCha8Rng::seed_from_u64(3), blocks(size.width.into()));
    let middle = Cell::new(size.width / 2, size.height / 2);
    Box::new(move || {
        let ((client, server), offset) =
            (&*keys, Direction::ALL.choose(&mut rng).expect("there are directions").offset());
        // A step back is the two's complement, which wraps to the right coordinate.
        let [x, y, dx, dy] = [middle.x.into(), middle.y.into(), offset[0], offset[1]]
            .map(|value: i32| client.encrypt_radix(value as u32, blocks));
        let (lap, (x, y)) = lap(|| {
            rayon::join(|| server.add_parallelized(&x, &dx), || server.add_parallelized(&y, &dy))
        });
        let found = Cell::new(client.decrypt_radix(&x), client.decrypt_radix(&y));
        check(Some(found), size.shift(middle, offset)).map(|()| lap)
    })
}
