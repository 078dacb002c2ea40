//! Places, fields and layers.

use fhe_core::*;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{heading, hide, open, programs};

/// From each cell in each direction: where a step leads, and whether the aim is on the board.
fn step_everywhere<B: Engine>(b: &B, size: Size) -> Vec<Vec<u32>> {
    let board = Field::new(size, |_| 1);
    let from = |cell: Cell| {
        let place = hide(b, cell);
        let towards = |direction: Direction| {
            let (heading, inside) =
                (heading(b, direction), size.shift(cell, direction.offset()).is_some());
            let [moved, stayed] =
                [inside, false].map(|go| b.coordinates(&b.step(&place, &heading, &b.veil(go))));
            moved.into_iter().chain(stayed).chain([b.read(&board, &b.aim(&place, &heading))])
        };
        open(b, &Direction::ALL.into_iter().flat_map(towards).collect::<Vec<_>>())
    };
    size.cells().map(from).collect()
}

#[test]
fn every_encoding_steps_from_every_cell_in_every_direction() {
    for size in [(2, 2), (3, 8), (9, 5), (2, 33), (64, 2), (2, 57)]
        .map(|(width, height)| Size::new(width, height))
    {
        let expected = step_everywhere(&Clear(size), size);
        for backend in BackendName::ENCRYPTED {
            for &encoding in backend.encodings() {
                let board = Board { encoding, ..Board::new(size, backend) };
                assert_eq!(
                    rehearse!(backend, board, |b| step_everywhere(b, size)),
                    expected,
                    "{backend}, {encoding}, {size:?}"
                );
            }
        }
    }
}

#[test]
fn every_encoding_walks_the_longest_side_and_back() {
    fn there_and_back<B: Engine>(b: &B) -> Vec<u32> {
        let mut place = hide(b, Cell::new(0, 1));
        let step = |direction| {
            place = b.rest(&b.step(&place, &heading(b, direction), &b.veil(true)));
            open(b, &b.coordinates(&place))[0]
        };
        [[Direction::Right; 255], [Direction::Left; 255]].concat().into_iter().map(step).collect()
    }
    for backend in BackendName::ENCRYPTED {
        for &encoding in backend.encodings() {
            let board = Board { encoding, ..Board::new(Size::new(256, 2), backend) };
            let expected: Vec<u32> = (1..=255).chain((0..255).rev()).collect();
            assert_eq!(
                rehearse!(backend, board, |b| there_and_back(b)),
                expected,
                "{backend}, {encoding}"
            );
        }
    }
}

#[test]
fn every_terrain_check_agrees_with_random_maps_on_every_cell() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for (width, height, kinds) in [(8, 8, 2), (13, 6, 6), (3, 21, 3), (130, 3, 2), (16, 16, 2)] {
        let size = Size::new(width, height);
        let field = Field::new(size, |_| rng.random_range(0..kinds));
        for backend in BackendName::ENCRYPTED {
            for &terrain in TerrainCheck::ALL {
                rehearse!(backend, Board { terrain, ..Board::new(size, backend) }, |b| for cell in
                    size.cells()
                {
                    assert_eq!(
                        open(b, &[b.read(&field, &hide(b, cell))]),
                        [field.get(cell)],
                        "{backend}, {terrain}, {cell:?}"
                    );
                });
            }
        }
    }
}

/// Marks that crowd around `centre`, where tiles meet or the board ends, and wander there.
/// Returns what one of them reads, finds and sees at each step.
fn crowd<B: Engine>(b: &B, size: Size, centre: Cell, count: usize, seed: u64) -> Vec<Vec<u32>> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let field = Field::new(size, |_| rng.random_range(0..4));
    let near = offsets(9).filter_map(|offset| size.shift(centre, offset));
    let mut cells = near.sample(&mut rng, count);
    // Far ones would show up if anything wrapped around.
    cells.extend(size.cells().filter(|cell| !cells.contains(cell)).sample(&mut rng, count));
    let mut places: Vec<B::Place> = cells.iter().map(|&cell| hide(b, cell)).collect();
    let mut seen = Vec::new();
    for _ in 0..16 {
        for index in 0..cells.len().min(6) {
            let direction = *Direction::ALL.choose(&mut rng).unwrap();
            let next =
                size.shift(cells[index], direction.offset()).filter(|next| !cells.contains(next));
            places[index] = b.step(&places[index], &heading(b, direction), &b.veil(next.is_some()));
            cells[index] = next.unwrap_or(cells[index]);
        }
        let mark = |(place, value): (&B::Place, u32)| Mark {
            at: place.clone(),
            present: b.veil(rng.random_ratio(7, 8)),
            value: b.veil_word(value, 8),
        };
        let layer: Vec<Mark<B>> = places.iter().zip(1..).map(mark).collect();
        let radius = rng.random_range(1..=MAX_RADIUS);
        // Light that is even, that can choose, and that is plain data.
        let (even, kind) = (b.veil(rng.random_ratio(7, 8)), rng.random_range(0..3));
        let lit = offsets(radius).map(|_| match kind {
            0 => even.clone(),
            1 => b.unmask(&b.veil(false), rng.random_ratio(3, 4)),
            _ => b.veil(rng.random_ratio(3, 4)),
        });
        let light = Light { radius, lit: lit.collect() };
        let noticed = layer.iter().map(|mark| {
            let mark =
                Mark { at: mark.at.clone(), present: mark.present.clone(), value: b.word(1) };
            b.pack([b.notices(&mark, &places[0], &light)])
        });
        seen.push(open(b, &noticed.take(12).collect::<Vec<_>>()));
        let [[x, y], [other_x, other_y]] = [0, 1].map(|index| b.coordinates(&places[index]));
        let leads = b.at_most(&b.add(&x, &other_y), &b.add(&y, &other_x));
        seen.push(open(b, &[b.pack([leads]), b.subtract(&x, &other_x), b.add(&y, &other_y)]));
        let target = b.aim(&places[0], &heading(b, *Direction::ALL.choose(&mut rng).unwrap()));
        seen.push(open(
            b,
            &[b.read(&field, &target), b.find(&layer, &target), b.read(&field, &places[0])],
        ));
        seen.extend(programs::shown(b.window(&layer, &places[0], &light), |words| open(b, words)));
        places.iter_mut().for_each(|place| *place = b.rest(place));
    }
    seen
}

#[test]
fn layers_agree_with_clear_across_tiles_and_at_edges() {
    let boards = [
        (5, 4, 2, 2, 4),
        (41, 41, 40, 40, 20),
        (42, 42, 32, 16, 12),
        (256, 256, 128, 224, 8),
        (256, 3, 250, 1, 8),
        (70, 200, 0, 0, 8),
        (24, 24, 12, 12, 64),
    ];
    for (seed, (width, height, x, y, count)) in (0..).zip(boards) {
        let (size, centre) = (Size::new(width, height), Cell::new(x, y));
        let expected = crowd(&Clear(size), size, centre, count, seed);
        assert!(expected.len() > 3 * 16, "something is seen on {size:?}");
        for backend in BackendName::ENCRYPTED {
            let board = Board::new(size, backend);
            assert_eq!(
                rehearse!(backend, board, |b| crowd(b, size, centre, count, seed)),
                expected,
                "{backend}, {size:?}"
            );
        }
    }
}

#[test]
fn random_programs_on_places_agree_with_clear() {
    let sizes = [(2, 2), (4, 3), (3, 7), (40, 41), (70, 45)];
    for (seed, (width, height)) in (0..30).zip(sizes.into_iter().cycle()) {
        let size = Size::new(width, height);
        let clear = &Clear(size);
        let expected = programs::places(clear, size, seed, 80, |words| open(clear, words));
        for backend in BackendName::ENCRYPTED {
            let mut board = Board::new(size, backend);
            if seed % 2 == 1 {
                board.encoding = backend.encodings()[seed as usize / 2 % backend.encodings().len()];
            }
            let found =
                rehearse!(backend, board, |b| programs::places(b, size, seed, 80, |words| open(
                    b, words
                )));
            assert_eq!(found, expected, "{backend}, {board:?}, seed {seed}");
        }
    }
}

#[test]
fn aims_of_aims_reach_across_a_tiled_board() {
    let size = Size::new(100, 100);
    let b = &Cmux::rehearsal(Board::new(size, BackendName::Cmux));
    let columns = Field::new(size, |cell| cell.x.into());
    let mut place = hide(b, Cell::new(30, 50));
    for x in 31..60 {
        place = b.aim(&place, &heading(b, Direction::Right));
        assert_eq!(open(b, &[b.read(&columns, &place)]), [x]);
    }
}

/// The two are 41 cells apart, which is 4 short of a whole turn of the frame.
#[test]
fn an_aimed_mark_does_not_wrap_into_an_aimed_window() {
    let b = &Cmux::rehearsal(Board::new(Size::new(100, 100), BackendName::Cmux));
    let walk = |x, direction| {
        let step = |place, _| b.step(&place, &heading(b, direction), &b.veil(true));
        b.aim(&(0..4).fold(hide(b, Cell::new(x, 50)), step), &heading(b, direction))
    };
    let mark = Mark { at: walk(47, Direction::Right), present: b.bit(true), value: b.word(1) };
    let light = Light { radius: 4, lit: vec![b.bit(true); 81] };
    assert_eq!(open(b, &[b.pack([b.notices(&mark, &walk(16, Direction::Left), &light)])]), [0]);
}

#[test]
fn a_mark_and_a_reader_that_are_aimed_off_the_board_do_not_meet() {
    for backend in BackendName::ENCRYPTED {
        rehearse!(backend, Board::new(Size::new(4, 4), backend), |b| {
            let beside = || b.aim(&hide(b, Cell::new(0, 2)), &heading(b, Direction::Left));
            let layer = [Mark { at: beside(), present: b.veil(true), value: b.word(1) }];
            assert_eq!(open(b, &[b.find(&layer, &beside())]), [0], "{backend}");
        });
    }
}
