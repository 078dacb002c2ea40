//! What operations cost, and how that is reported.

use fhe_core::*;

use crate::{hide, input, open, programs};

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
    let ready = |value, width| input(b, value, width);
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

#[test]
fn the_order_of_operands_changes_neither_results_nor_costs() {
    for seed in 0..30 {
        let [straight, swapped] = [false, true].map(|swapped| {
            let b = &Cmux::rehearsal(Board::NONE);
            (open(b, &programs::words(b, seed, 100, swapped)), b.cost())
        });
        assert_eq!(straight, swapped, "seed {seed}");
    }
}

#[test]
fn a_bit_that_gates_many_others_is_the_one_that_is_bootstrapped() {
    for swapped in [false, true] {
        let b = &Cmux::rehearsal(Board::NONE);
        // Its noise makes the shared bit the second choice for a bootstrap.
        let shared = b.and(&b.unmask(&b.veil(false), true), &b.veil(true));
        let others = b.veil_word(0x5a5a, 16);
        let gate = |bit| if swapped { b.and(&bit, &shared) } else { b.and(&shared, &bit) };
        let work = || {
            let gated = b.pack((0..16).map(|index| gate(b.bit_of(&others, index))));
            assert_eq!(open(b, &[gated]), [0x5a5a]);
        };
        assert_eq!(bootstraps(b, &[others.clone(), b.pack([shared.clone()])], work), 2);
    }
}

#[test]
fn scopes_share_out_the_gates_that_ran() {
    let b = &Cmux::rehearsal(Board::NONE);
    let [x, y] = b.scope("inputs", || [(); 2].map(|()| b.pack(b.random(6))));
    let result = b.scope("outer", || {
        let chosen = b.scope("inner", || b.select(&b.bit_of(&x, 0), &y, &b.word(0)));
        b.scope("unused", || b.multiply(&x, &y));
        b.when(&b.bit_of(&x, 1), &chosen)
    });
    open(b, &[result, x.clone()]);
    let cost = |bootstraps, depth, cmuxes| Cost { bootstraps, depth, cmuxes };
    let expected = [("inputs", cost(4, 1, 12)), ("outer", cost(0, 0, 6)), ("inner", cost(0, 0, 6))];
    assert_eq!(b.costs_by_scope(), expected);
    assert_eq!(b.cost(), cost(4, 1, 24));
}

#[test]
fn an_outline_has_the_costs_and_the_layout_of_a_rehearsal_but_no_values() {
    let run = |b: &Cmux| {
        let sealed = b.seal(&[&programs::words(b, 1, 60, false), &[b.word(7)]]);
        let masks: Vec<_> = sealed[0].samples.bits.iter().map(|sample| sample.mask).collect();
        assert_eq!([0, 1].map(|parcel| sealed[parcel].is_public()), [false, true]);
        assert_eq!(sealed[1].words_without_key(), Some(vec![7]));
        let zeros = sealed[0].words(&vec![false; masks.len()]);
        ((b.cost(), masks, zeros), sealed[0].words_without_key().is_some())
    };
    let [rehearsal, outline] = [Cmux::rehearsal, Cmux::outline].map(|new| run(&new(Board::NONE)));
    assert_eq!(rehearsal.0, outline.0);
    assert_eq!([rehearsal.1, outline.1], [true, false]);
}
