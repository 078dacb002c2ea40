//! Every back end's circuits, run on plain bits, against the clear back end.

use fhe_core::*;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Runs a generic function on the rehearsal of a back end.
macro_rules! rehearse {
    ($backend:expr, $board:expr, |$b:ident| $body:expr) => {
        match $backend {
            BackendName::Cmux => {
                let $b = &Cmux::rehearsal($board);
                $body
            }
            BackendName::Boolean => {
                let $b = &Boolean::rehearsal($board);
                $body
            }
            BackendName::Integer => {
                let $b = &Integer::rehearsal($board);
                $body
            }
            BackendName::Clear => {
                let $b = &Clear($board.size);
                $body
            }
        }
    };
}

fn open<B: Engine>(b: &B, words: &[B::Word]) -> Vec<u32> {
    b.seal(&[words])[0].words_without_key().unwrap()
}

fn hide<B: Engine>(b: &B, cell: Cell) -> B::Place {
    b.place(&[cell.x, cell.y].map(|coordinate| b.veil_word(coordinate.into(), 8)))
}

fn heading<B: Engine>(b: &B, direction: Direction) -> Heading<B> {
    direction.code().map(|bit| b.veil(bit))
}

/// A random program on a pool of words, some of whose bits are public. Results feed later steps,
/// so the same wires meet again and noise builds up.
fn run_program<B: Engine>(b: &B, seed: u64) -> Vec<u32> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let table = Table::new((0..40).map(|_| (rng.random_range(0..700), rng.random_range(0..300))));
    let bit = |rng: &mut ChaCha8Rng| {
        if rng.random_ratio(1, 4) { b.bit(rng.random()) } else { b.veil(rng.random()) }
    };
    let mut pool: Vec<B::Word> =
        (1..=8).map(|width| b.pack((0..width).map(|_| bit(&mut rng)))).collect();
    for _ in 0..150 {
        let [x, y, z] = [(); 3].map(|()| pool[pool.len() - rng.random_range(1..=8)].clone());
        let [p, q, r] = [&x, &y, &z].map(|word| b.bit_of(word, rng.random_range(0..3)));
        let result = match rng.random_range(0..12) {
            0 | 1 => b.saturate(&b.add(&x, &y), rng.random_range(4..10)),
            2 => b.subtract(&x, &y),
            9 => b.narrow(&b.subtract(&b.saturate(&x, 6), &b.when(&p, &b.word(3))), 63),
            10 => b.add(&b.when(&p, &b.saturate(&x, 7)), &b.subtract(&y, &b.saturate(&z, 2))),
            3 => b.pack([
                b.at_most(&x, &y),
                b.equal(&x, &z),
                b.is_nonzero(&y),
                b.xor(&p, &q),
                b.choose(&p, &q, &r),
            ]),
            4 => b.select(&p, &y, &z),
            5 => b.pick(&b.truncate(&x, 3), &pool[..5]),
            6 => b.add(&b.look_up(&table, &x), &b.veil_word(rng.random(), 5)),
            7 => b.pack([
                b.all([p.clone(), q.clone(), r.clone()]),
                b.any([p.clone(), q.clone()]),
                b.one_of([b.and(&p, &q), b.not(&p)]),
            ]),
            8 => {
                let mut slots = [y, z];
                b.put(&b.truncate(&x, 2), &mut slots, &pool[6]);
                b.join(slots.iter().map(|slot| (slot, 4)))
            }
            _ => b.truncate(&b.sum([x, y, z, b.veil_word(rng.random(), 6)]), 9),
        };
        pool.push(result);
    }
    open(b, &pool)
}

#[test]
fn words_agree_with_clear() {
    for seed in 0..40 {
        let expected = run_program(&Clear(Board::NONE.size), seed);
        for backend in BackendName::ENCRYPTED {
            assert_eq!(
                rehearse!(backend, Board::NONE, |b| run_program(b, seed)),
                expected,
                "{backend}, seed {seed}"
            );
        }
    }
}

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
        let panes: Vec<_> = b
            .window(&layer, &places[0], &light)
            .into_iter()
            .flat_map(|Pane { at: [x, y], value }| [value, x, y])
            .collect();
        let mut shown: Vec<_> =
            open(b, &panes).chunks(3).filter(|pane| pane[0] != 0).map(<[u32]>::to_vec).collect();
        shown.sort();
        seen.extend(shown);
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

/// The bootstraps that `work` takes once `inputs` are computed.
fn bootstraps<B: Engine>(b: &B, inputs: &[B::Word], work: impl FnOnce()) -> u64 {
    open(b, inputs);
    let before = b.cost();
    work();
    (b.cost() - before).bootstraps
}

#[test]
fn the_bottom_row_of_a_small_board_costs_two_ands() {
    let size = Size::new(8, 8);
    let b = &Boolean::rehearsal(Board {
        terrain: TerrainCheck::Pattern,
        ..Board::new(size, BackendName::Boolean)
    });
    let (row, cell) =
        (Field::new(size, |cell| (cell.y == 7).into()), [b.veil_word(2, 3), b.veil_word(7, 3)]);
    assert_eq!(
        bootstraps(b, &cell, || assert_eq!(open(b, &[b.read(&row, &b.place(&cell))]), [1])),
        2
    );
}

#[test]
fn on_cmux_sums_and_light_take_no_bootstraps_beyond_those_of_their_inputs() {
    let b = &Cmux::rehearsal(Board::new(Size::new(16, 16), BackendName::Cmux));
    let ready = |value: u32, width| {
        b.pack((0..width).map(|place| b.unmask(&b.veil(false), value >> place & 1 == 1)))
    };
    let inputs @ [x, y, z] = &[ready(200, 8), ready(100, 8), ready(9, 4)];
    let sums = || {
        let sum = b.add(&b.add(x, y), z);
        assert_eq!(open(b, &[b.subtract(&sum, y), b.pack([b.at_most(&sum, x)])]), [209, 0]);
    };
    assert_eq!(bootstraps(b, inputs, sums), 0);

    let cells = [ready(3, 4), ready(5, 4), ready(4, 4)];
    let [centre, mark] = [0, 2].map(|x| b.place(&[cells[x].clone(), cells[1].clone()]));
    let light = Light { radius: 1, lit: offsets(1).map(|[dx, _]| b.veil(dx == 1)).collect() };
    let look = || {
        let panes =
            b.window(&[Mark { at: mark, present: b.bit(true), value: b.word(3) }], &centre, &light);
        let values: Vec<_> = panes.into_iter().map(|pane| pane.value).collect();
        assert_eq!(open(b, &values), [0, 0, 0, 0, 0, 3, 0, 0, 0]);
    };
    assert_eq!(bootstraps(b, &cells, look), 0);
}

/// A chain of all the past would overflow the stack when it is dropped.
#[test]
fn a_counter_forgets_its_past_whether_or_not_its_bits_choose() {
    for chooses in [false, true] {
        let b = &Cmux::rehearsal(Board::NONE);
        let mut counter = b.veil_word(5, 3);
        for _ in 0..15_000 {
            counter = b.narrow(&b.add(&counter, &b.word(1)), 7);
            counter = b.narrow(&b.subtract(&counter, &b.word(1)), 7);
            let read =
                if chooses { b.pick(&counter, &vec![b.word(5); 7]) } else { counter.clone() };
            assert_eq!(open(b, &[read]), [5]);
        }
    }
}

#[test]
fn moves_that_all_use_one_selector_keep_within_the_noise_model() {
    let b = &Cmux::rehearsal(Board::new(Size::new(32, 32), BackendName::Cmux));
    let set = b.unmask(&b.veil(false), true);
    let walk = |x| {
        let heading = [set.clone(), set.clone()];
        (0..12).fold(hide(b, Cell::new(x, 9)), |place, _| b.step(&place, &heading, &set))
    };
    let light = Light { radius: 1, lit: offsets(1).map(|_| b.veil(true)).collect() };
    let mark = Mark { at: walk(21), present: b.bit(true), value: b.word(1) };
    let values: Vec<_> =
        b.window(&[mark], &walk(20), &light).into_iter().map(|pane| pane.value).collect();
    assert_eq!(open(b, &values), [0, 0, 0, 0, 0, 1, 0, 0, 0]);
}

#[test]
fn the_default_move_on_64x64_keeps_to_its_budget() {
    fn walk<B: Engine>(b: &B) -> u64 {
        let mut place = b.rest(&hide(b, Cell::new(30, 30)));
        let step = |_| {
            let (heading, go) =
                (Direction::Up.code().map(|bit| b.unmask(&b.veil(false), bit)), b.veil(true));
            bootstraps(b, &[b.pack(heading.iter().chain([&go]).cloned())], || {
                place = b.rest(&b.step(&place, &heading, &go));
                b.work_ahead();
            })
        };
        // The first step also puts the place into its encoding.
        (0..25).map(step).skip(1).sum::<u64>().div_ceil(24)
    }
    for (backend, budget) in
        [(BackendName::Boolean, 32), (BackendName::Integer, 6), (BackendName::Cmux, 6)]
    {
        let spent = rehearse!(backend, Board::new(Size::new(64, 64), backend), |b| walk(b));
        assert!((1..=budget).contains(&spent), "{backend} takes {spent}");
    }
}
