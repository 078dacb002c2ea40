//! Counts what each operation of `Backend` costs on `cmux`, in an outline, which needs no key.
//!
//! ```text
//! cargo run --release --example costs
//! ```

use std::io::{self, Write};

use fhe_core::{
    Backend, BackendName, Board, Cmux, Engine, Field, Light, Mark, Size, Table, offsets,
    switch_count,
};

const SIZE: Size = Size::new(32, 32);

type Word = <Cmux as Backend>::Word;
type Place = <Cmux as Backend>::Place;
type Operation = fn(&Cmux) -> Vec<Word>;

/// Secrets like players' inputs, whose own cost is paid before the count starts.
fn bits<const COUNT: usize>(b: &Cmux) -> [<Cmux as Backend>::Bit; COUNT] {
    let bits = b.random(COUNT);
    std::array::from_fn(|index| bits[index].clone())
}

fn byte(b: &Cmux) -> Word {
    b.pack(bits::<8>(b))
}

fn place(b: &Cmux) -> Place {
    b.place(&[(); 2].map(|()| b.pack(bits::<5>(b))))
}

/// Sixteen marks that each carry their number.
fn layer(b: &Cmux) -> Vec<Mark<Cmux>> {
    (1..=16)
        .map(|value| Mark { at: place(b), present: b.bit(true), value: b.word(value) })
        .collect()
}

fn light(b: &Cmux) -> Light<Cmux> {
    Light { radius: 2, lit: offsets(2).map(|_| b.bit(true)).collect() }
}

/// A byte that follows no pattern.
fn scramble(number: u32) -> u32 {
    blake3::hash(&number.to_le_bytes()).as_bytes()[0].into()
}

fn look_up(b: &Cmux, width: usize) -> Vec<Word> {
    let table = Table::new((0..1 << width).map(|index| (index, scramble(index))));
    vec![b.look_up(&table, &b.pack(b.random(width)))]
}

const OPERATIONS: &[(&str, Operation)] = &[
    ("xor", |b| vec![b.pack([bits(b)].map(|[x, y]| b.xor(&x, &y)))]),
    ("choose", |b| vec![b.pack([bits(b)].map(|[x, y, z]| b.choose(&x, &y, &z)))]),
    ("all, 8 bits", |b| vec![b.pack([b.all(bits::<8>(b))])]),
    ("select", |b| vec![b.select(&bits::<1>(b)[0], &byte(b), &byte(b))]),
    ("equal", |b| vec![b.pack([b.equal(&byte(b), &byte(b))])]),
    ("at_most", |b| vec![b.pack([b.at_most(&byte(b), &byte(b))])]),
    ("min", |b| vec![b.min(&byte(b), &byte(b))]),
    ("and_words", |b| vec![b.and_words(&byte(b), &byte(b))]),
    ("multiply", |b| vec![b.multiply(&byte(b), &byte(b))]),
    ("add", |b| vec![b.add(&byte(b), &byte(b))]),
    ("subtract", |b| vec![b.subtract(&byte(b), &byte(b))]),
    ("sum, 8 words", |b| vec![b.sum([(); 8].map(|()| byte(b)))]),
    ("at_most, of two sums", |b| {
        let [x, y] = [(); 2].map(|()| b.add(&byte(b), &byte(b)));
        vec![b.pack([b.at_most(&x, &y)])]
    }),
    ("saturate, to 4 bits", |b| vec![b.saturate(&byte(b), 4)]),
    ("index, of 15", |b| vec![b.index(&b.pack(bits::<4>(b)), &[(); 15].map(|()| byte(b)))]),
    ("assign, among 15", |b| {
        let mut slots = [(); 15].map(|()| byte(b));
        b.assign(&b.pack(bits::<4>(b)), &mut slots, &byte(b));
        slots.into()
    }),
    ("shuffle, 52 public words", |b| {
        let mut deck: Vec<_> = (0..52).map(|card| b.word(card)).collect();
        b.shuffle(&mut deck, &b.random(switch_count(52)));
        deck
    }),
    ("look_up, 256 entries", |b| look_up(b, 8)),
    ("look_up, 65,536 entries", |b| look_up(b, 16)),
    ("step, then coordinates", |b| {
        b.coordinates(&b.step(&place(b), &bits(b), &bits::<1>(b)[0])).into()
    }),
    ("jump, then coordinates", |b| {
        b.coordinates(&b.jump(&place(b), &b.coordinates(&place(b)), &bits::<1>(b)[0])).into()
    }),
    ("read, 1 bit a cell", |b| {
        vec![b.read(&Field::new(SIZE, |cell| scramble(SIZE.index(cell) as u32) & 1), &place(b))]
    }),
    ("find, 16 marks", |b| vec![b.find(&layer(b), &place(b))]),
    ("covers, 16 marks", |b| vec![b.pack([b.covers(&layer(b), &place(b))])]),
    ("notices, radius 2", |b| vec![b.pack([b.notices(&layer(b)[0], &place(b), &light(b))])]),
    ("window, 16 marks, radius 2", |b| {
        b.window(&layer(b), &place(b), &light(b)).into_iter().map(|pane| pane.value).collect()
    }),
];

fn main() -> io::Result<()> {
    let mut out = io::stdout();
    writeln!(out, "{:28} bootstraps CMuxes", "operation")?;
    for (name, operation) in OPERATIONS {
        let b = Cmux::outline(Board::new(SIZE, BackendName::Cmux));
        let results = operation(&b);
        b.work_ahead();
        let inputs = b.cost();
        b.seal(&[&results]);
        let cost = b.cost() - inputs;
        writeln!(out, "{name:28} {:10} {:6}", cost.bootstraps, cost.cmuxes)?;
    }
    Ok(())
}
