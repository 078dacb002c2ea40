//! Whatever real keys would get wrong must panic where the values are known.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fhe_core::*;

use crate::{heading, hide};

const SIZE: Size = Size::new(5, 3);

/// A breach, and what its panic must say.
type Breach<B> = (&'static str, fn(&B));

fn corner<B: Engine>(b: &B) -> B::Place {
    hide(b, Cell::new(0, 0))
}

fn outside<B: Engine>(b: &B) -> B::Place {
    b.aim(&corner(b), &heading(b, Direction::Up))
}

fn twins<B: Engine>(b: &B) -> [Mark<B>; 2] {
    [(); 2].map(|()| Mark { at: corner(b), present: b.veil(true), value: b.word(1) })
}

fn light<B: Engine>(b: &B, radius: u8, bits: usize) -> Light<B> {
    Light { radius, lit: vec![b.bit(true); bits] }
}

fn at<B: Engine>(b: &B, x: u32) -> [B::Word; 2] {
    [b.veil_word(x, 8), b.word(0)]
}

/// The breaches that depend on secrets.
fn secret_breaches<B: Engine>() -> [Breach<B>; 14] {
    [
        ("`one_of`", |b| _ = b.one_of([b.veil(true), b.veil(false), b.veil(true)])),
        ("`narrow`", |b| _ = b.narrow(&b.veil_word(6, 3), 5)),
        ("`place`", |b| _ = b.place(&at(b, 5))),
        ("`place`", |b| _ = b.place(&at(b, 8))),
        ("`coordinates`", |b| _ = b.coordinates(&outside(b))),
        ("`aim`", |b| _ = b.aim(&outside(b), &heading(b, Direction::Down))),
        ("`step`", |b| _ = b.step(&corner(b), &heading(b, Direction::Up), &b.veil(true))),
        ("`step`", |b| _ = b.step(&outside(b), &heading(b, Direction::Down), &b.veil(false))),
        ("`jump`", |b| _ = b.jump(&corner(b), &at(b, 5), &b.veil(true))),
        ("`jump`", |b| _ = b.jump(&outside(b), &at(b, 1), &b.veil(false))),
        ("`find`", |b| _ = b.find(&twins(b), &corner(b))),
        ("`window`", |b| _ = b.window(&twins(b), &hide(b, Cell::new(1, 1)), &light(b, 1, 9))),
        ("`window`", |b| _ = b.window(&[], &outside(b), &light(b, 1, 9))),
        ("`notices`", |b| _ = b.notices(&twins(b)[0], &outside(b), &light(b, 1, 9))),
    ]
}

/// The breaches that every back end can see.
fn public_breaches<B: Engine>() -> [Breach<B>; 6] {
    [
        ("`pack`", |b| _ = b.pack(vec![b.veil(false); 33])),
        ("`join`", |b| _ = b.join([(&b.word(1), 20), (&b.word(1), 20)])),
        ("`shuffle`", |b| b.shuffle(&mut [b.word(1), b.word(2)], &[])),
        ("`read`", |b| _ = b.read(&Field::new(Size::new(3, 5), |_| 1), &corner(b))),
        ("`Light`", |b| _ = b.window(&[], &corner(b), &light(b, 1, 8))),
        ("`Light`", |b| _ = b.notices(&twins(b)[0], &corner(b), &light(b, 5, 121))),
    ]
}

fn assert_panics<B: Engine>(b: &B, breaches: &[Breach<B>]) {
    for (name, breach) in breaches {
        let panic = catch_unwind(AssertUnwindSafe(|| breach(b))).expect_err(name);
        let message = panic.downcast_ref::<String>().unwrap();
        assert!(message.contains(name), "{name}: {message}");
    }
}

#[test]
fn clear_and_the_rehearsals_name_a_broken_contract() {
    for backend in BackendName::ENCRYPTED.into_iter().chain([BackendName::Clear]) {
        rehearse!(backend, Board::new(SIZE, backend), |b| {
            assert_panics(b, &secret_breaches());
            assert_panics(b, &public_breaches());
        });
    }
}

#[test]
fn an_outline_checks_only_what_is_public() {
    let b = &Cmux::outline(Board::new(SIZE, BackendName::Cmux));
    secret_breaches().iter().for_each(|(_, breach)| breach(b));
    assert_panics(b, &public_breaches());
}
