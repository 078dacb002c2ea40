//! Seeded random programs that use every operation and keep every contract. The tests under real
//! keys run them too.

use fhe_core::*;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A bit that is public, computed, or ready to choose.
fn any_bit<B: Engine>(b: &B, value: bool, rng: &mut ChaCha8Rng) -> B::Bit {
    match rng.random_range(0..8) {
        0 | 1 => b.bit(value),
        2 => b.unmask(&b.veil(false), value),
        _ => b.veil(value),
    }
}

/// A program on a pool of words. Results feed later steps, so the same wires meet again and noise
/// builds up. If `swapped`, every symmetric operation gets its operands in the opposite order.
pub fn words<B: Engine>(b: &B, seed: u64, steps: usize, swapped: bool) -> Vec<B::Word> {
    fn turned<T, const K: usize>(mut operands: [T; K], swapped: bool) -> [T; K] {
        if swapped {
            operands.reverse();
        }
        operands
    }
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let table = Table::new((0..40).map(|_| (rng.random_range(0..700), rng.random_range(0..300))));
    let mut pool: Vec<B::Word> = (1..=8)
        .map(|width| b.pack((0..width).map(|_| any_bit(b, rng.random(), &mut rng))))
        .collect();
    let on_words = |operation: fn(&B, &B::Word, &B::Word) -> B::Word, x: &B::Word, y: &B::Word| {
        if swapped { operation(b, y, x) } else { operation(b, x, y) }
    };
    for step in 0..steps {
        let [x, y, z] = [(); 3].map(|()| pool[pool.len() - rng.random_range(1..=8)].clone());
        let [p, q, r] = [&x, &y, &z].map(|word| b.bit_of(word, rng.random_range(0..3)));
        let ([u, v], [s, t]) = (turned([&x, &y], swapped), turned([&p, &q], swapped));
        let three = turned([p.clone(), q.clone(), r.clone()], swapped);
        // The first steps take each kind in turn, so that a short program has them all.
        let result = match if step < 20 { step } else { rng.random_range(0..20) } {
            0 | 1 => b.saturate(&b.add(u, v), rng.random_range(4..10)),
            2 => b.subtract(&x, &y),
            3 => b.pack([b.at_most(&x, &y), b.equal(u, v), b.less_than(&z, &x), b.is_nonzero(&y)]),
            4 => b.select(&p, &y, &z),
            5 => b.pick(&b.truncate(&x, 3), &pool[..5]),
            6 => on_words(B::add, &b.look_up(&table, &x), &b.veil_word(rng.random(), 5)),
            7 => {
                let apart = turned([b.and(s, t), b.not(&p)], swapped);
                b.pack([b.all(three.clone()), b.any(three), b.one_of(apart)])
            }
            8 | 9 => {
                let mut slots = [y.clone(), z];
                let write = if step % 2 == 0 { B::put } else { B::assign };
                write(b, &b.truncate(&x, 2), &mut slots, &pool[6]);
                b.join(slots.iter().map(|slot| (slot, 4)))
            }
            10 => b.narrow(&b.subtract(&b.saturate(&x, 6), &b.when(&p, &b.word(3))), 63),
            11 => {
                let [gain, left] =
                    [b.when(&p, &b.saturate(&x, 7)), b.subtract(&y, &b.saturate(&z, 2))];
                b.truncate(&on_words(B::add, &gain, &left), 12)
            }
            12 => b.truncate(&b.sum(turned([x, y, z, b.veil_word(rng.random(), 6)], swapped)), 9),
            13 => b.pack([b.xor(s, t), b.choose(&p, &q, &r), b.or(s, t), b.and(s, t)]),
            14 => b.index(&b.truncate(&x, 3), &pool[2..8]),
            15 => on_words(B::multiply, &b.truncate(&x, 4), &b.slice(&y, 1..5)),
            16 => b.subtract(&b.max(u, v), &b.min(u, v)),
            17 => on_words(B::xor_words, &b.and_words(u, v), &b.not_word(&z, 7)),
            18 => b.or_words(u, v),
            _ => {
                let mut deck = [x, b.word(5), z];
                b.shuffle(&mut deck, &[p, q, r]);
                b.join(deck.iter().map(|card| (card, 3)))
            }
        };
        pool.push(result);
        if step % 37 == 18 {
            pool = b.load(&b.save(&b.upkeep(pool))).unwrap();
        }
    }
    pool
}

/// A program on four places that start in a corner or where tiles meet. They step, jump, aim off
/// the board and share cells, and are read as marks and as readers. Gives all that was opened.
pub fn places<B: Engine>(
    b: &B,
    size: Size,
    seed: u64,
    steps: usize,
    mut open: impl FnMut(&[B::Word]) -> Vec<u32>,
) -> Vec<Vec<u32>> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let field = Field::new(size, |_| rng.random_range(1..4));
    let [x, y] = size.sides().map(|side| if side > 42 { 32 } else { side - 1 });
    let near: Vec<_> =
        offsets(2).filter_map(|offset| size.shift(Cell::new(x, y), offset)).collect();
    let veiled = |cell: Cell| [cell.x, cell.y].map(|at| b.veil_word(at.into(), 8));
    let mut cells = [(); 4].map(|()| near.choose(&mut rng).copied());
    let mut places = cells.map(|cell| b.place(&veiled(cell.unwrap())));
    let mut seen = Vec::new();
    for step in 0..steps {
        let (mover, way) = (rng.random_range(0..4), *Direction::ALL.choose(&mut rng).unwrap());
        let heading = way.code().map(|bit| any_bit(b, bit, &mut rng));
        let (target, go) = (*near.choose(&mut rng).unwrap(), rng.random_ratio(3, 4));
        let place = &places[mover];
        (places[mover], cells[mover]) = match (cells[mover], rng.random_range(0..12)) {
            (None, 0..6) => (b.rest(place), None),
            (None, _) => (b.place(&veiled(target)), Some(target)),
            (Some(cell), 0) => {
                let jumped = b.jump(place, &veiled(target), &any_bit(b, go, &mut rng));
                (jumped, Some(if go { target } else { cell }))
            }
            (Some(cell), 1..6) => (b.aim(place, &heading), size.shift(cell, way.offset())),
            (Some(cell), _) => {
                let next = size.shift(cell, way.offset()).filter(|_| go);
                (
                    b.step(place, &heading, &any_bit(b, next.is_some(), &mut rng)),
                    next.or(Some(cell)),
                )
            }
        };
        places = b.upkeep(places);
        if step % 23 == 3 {
            places = b.load(&b.save(&places)).unwrap();
        }

        let mut layer = |may_overlap: bool| -> Vec<Mark<B>> {
            let mark = |index: usize| {
                let is_first = cells[index].is_none() || !cells[..index].contains(&cells[index]);
                let present = (may_overlap || is_first) && rng.random_ratio(3, 4);
                let (at, value) = (places[index].clone(), b.word(index as u32 + 1));
                Mark { at, present: any_bit(b, present, &mut rng), value }
            };
            (0..4).map(mark).collect()
        };
        let (apart, crowded, reader) = (layer(false), layer(true), &places[mover]);
        let covered = b.pack([b.covers(&crowded, reader)]);
        seen.push(open(&[b.read(&field, reader), b.find(&apart, reader), covered]));
        if cells[mover].is_some() {
            let lit = offsets(1).map(|_| any_bit(b, rng.random_ratio(3, 4), &mut rng));
            let light = Light { radius: 1, lit: lit.collect() };
            let [x, y] = b.coordinates(reader);
            let noticed = b.pack(crowded.iter().map(|mark| b.notices(mark, reader, &light)));
            seen.push(open(&[x, y, noticed]));
            seen.extend(shown(b.window(&apart, reader, &light), &mut open));
        }
    }
    seen
}

/// The panes that show something, in an order that is the same on every back end.
pub fn shown<W>(panes: Vec<Pane<W>>, open: impl FnOnce(&[W]) -> Vec<u32>) -> Vec<Vec<u32>> {
    let words: Vec<_> =
        panes.into_iter().flat_map(|Pane { at: [x, y], value }| [value, x, y]).collect();
    let mut shown: Vec<_> =
        open(&words).chunks(3).filter(|pane| pane[0] != 0).map(<[u32]>::to_vec).collect();
    shown.sort();
    shown
}
