//! The trait that rules are written against, the one that runs them, and the reference back end.

mod clear;
mod engine;
mod layer;
mod lottery;
pub(crate) mod waksman;

use std::collections::VecDeque;
use std::ops::Range;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::clear::Clear;
pub use self::engine::Engine;
pub use self::layer::{Light, MAX_RADIUS, Mark, Pane, offsets};
pub use self::lottery::Lottery;
use crate::{Field, Table};

/// A secret [`Direction`](crate::Direction), as its two-bit code.
pub type Heading<B> = [<B as Backend>::Bit; 2];

/// How many bits it takes to write every number up to `largest`.
pub const fn width_of(largest: u32) -> u32 {
    u32::BITS - largest.leading_zeros()
}

/// The panic of `pack` and `join`.
pub(crate) const TOO_WIDE: &str = "`pack` and `join` need at most 32 bits in all";

/// Combines values as a balanced tree.
pub(crate) fn in_pairs<T>(
    values: impl IntoIterator<Item = T>,
    combine: impl Fn(&T, &T) -> T,
) -> Option<T> {
    let mut queue: VecDeque<T> = values.into_iter().collect();
    loop {
        let first = queue.pop_front()?;
        let Some(second) = queue.pop_front() else { return Some(first) };
        queue.push_back(combine(&first, &second));
    }
}

/// Oblivious operations on bits, words and places of one board.
///
/// Nothing here can reveal a value, so neither can code that is generic over this trait.
/// Words are unsigned and at most 32 bits wide. Work on public constants is free. On `cmux`, the
/// order of a symmetric operation's operands never changes its cost.
///
/// Some operations have a contract, stated with "must". Under a key nothing can check it, and a
/// breach gives a wrong result. [`Clear`] and the rehearsals know the values, and panic instead.
///
/// A state made of bits, words and places derives serde's traits with `#[serde(bound = "")]`.
/// That is how an [`Engine`] finds them all; encrypted ones cannot be serialised in any other way.
pub trait Backend: 'static {
    /// A bit that may be secret.
    type Bit: Clone + Serialize + DeserializeOwned + 'static;
    /// A number that may be secret.
    type Word: Clone + Serialize + DeserializeOwned + 'static;
    /// A cell that may be secret. How it is encoded is the back end's business.
    type Place: Clone + Serialize + DeserializeOwned + 'static;

    /// Runs `work`, and charges its gates to `name` in [`Engine::costs_by_scope`].
    fn scope<T>(&self, name: &'static str, work: impl FnOnce() -> T) -> T;

    /// A public bit.
    fn bit(&self, value: bool) -> Self::Bit;
    /// The opposite of `a`.
    fn not(&self, a: &Self::Bit) -> Self::Bit;
    /// `then` if `condition` is set, else `otherwise`.
    fn choose(&self, condition: &Self::Bit, then: &Self::Bit, otherwise: &Self::Bit) -> Self::Bit;
    /// Whether exactly one is set.
    fn xor(&self, a: &Self::Bit, b: &Self::Bit) -> Self::Bit;

    /// Whether both are set.
    fn and(&self, a: &Self::Bit, b: &Self::Bit) -> Self::Bit {
        self.choose(a, b, &self.bit(false))
    }

    /// Whether either is set.
    fn or(&self, a: &Self::Bit, b: &Self::Bit) -> Self::Bit {
        self.choose(a, &self.bit(true), b)
    }

    /// Whether every one of `bits` is set.
    fn all(&self, bits: impl IntoIterator<Item = Self::Bit>) -> Self::Bit;

    /// Whether one of `bits` is set.
    fn any(&self, bits: impl IntoIterator<Item = Self::Bit>) -> Self::Bit {
        self.not(&self.all(bits.into_iter().map(|bit| self.not(&bit))))
    }

    /// [`any`](Self::any), at far less cost. At most one of the bits must be set.
    fn one_of(&self, bits: impl IntoIterator<Item = Self::Bit>) -> Self::Bit;

    /// A public number.
    fn word(&self, value: u32) -> Self::Word;
    /// The number with these bits, lowest first. There must be at most 32.
    fn pack(&self, bits: impl IntoIterator<Item = Self::Bit>) -> Self::Word;
    /// Bit `index` of `word`; 0 is the lowest.
    fn bit_of(&self, word: &Self::Word, index: u32) -> Self::Bit;
    /// The sum, modulo 2^32.
    fn add(&self, a: &Self::Word, b: &Self::Word) -> Self::Word;
    /// `a - b`, or 0 if `b` is larger.
    fn subtract(&self, a: &Self::Word, b: &Self::Word) -> Self::Word;
    /// `word`, or the largest number of `width` bits if it does not fit in them.
    fn saturate(&self, word: &Self::Word, width: u32) -> Self::Word;
    /// Whether `a <= b`.
    fn at_most(&self, a: &Self::Word, b: &Self::Word) -> Self::Bit;
    /// Whether `a == b`.
    fn equal(&self, a: &Self::Word, b: &Self::Word) -> Self::Bit;
    /// `then` if `condition` is set, else `otherwise`.
    fn select(
        &self,
        condition: &Self::Bit,
        then: &Self::Word,
        otherwise: &Self::Word,
    ) -> Self::Word;
    /// `a` AND `b`, bit by bit.
    fn and_words(&self, a: &Self::Word, b: &Self::Word) -> Self::Word {
        bitwise(self, a, b, Self::and)
    }

    /// `a` OR `b`, bit by bit.
    fn or_words(&self, a: &Self::Word, b: &Self::Word) -> Self::Word {
        bitwise(self, a, b, Self::or)
    }

    /// `a` XOR `b`, bit by bit.
    fn xor_words(&self, a: &Self::Word, b: &Self::Word) -> Self::Word {
        bitwise(self, a, b, Self::xor)
    }

    /// The low `width` bits of `word`, each inverted.
    fn not_word(&self, word: &Self::Word, width: u32) -> Self::Word {
        self.pack((0..width).map(|index| self.not(&self.bit_of(word, index))))
    }

    /// The product, modulo 2^32.
    fn multiply(&self, a: &Self::Word, b: &Self::Word) -> Self::Word;

    /// Whether `a < b`.
    fn less_than(&self, a: &Self::Word, b: &Self::Word) -> Self::Bit {
        self.not(&self.at_most(b, a))
    }

    /// The smaller of the two.
    fn min(&self, a: &Self::Word, b: &Self::Word) -> Self::Word;
    /// The larger of the two.
    fn max(&self, a: &Self::Word, b: &Self::Word) -> Self::Word;

    /// `options[index]`, counting from 0; 0 if there is no such option.
    fn index(&self, index: &Self::Word, options: &[Self::Word]) -> Self::Word;
    /// The option that `number` names, counting from 1; 0 if it names none.
    fn pick(&self, number: &Self::Word, options: &[Self::Word]) -> Self::Word;
    /// The entry of a public table.
    fn look_up(&self, table: &Table, index: &Self::Word) -> Self::Word;

    /// Overwrites `slots[index]`, counting from 0, if there is such a slot.
    fn assign(&self, index: &Self::Word, slots: &mut [Self::Word], value: &Self::Word) {
        overwrite(self, index, slots.iter_mut().zip(0..), value);
    }

    /// Overwrites the slot that `number` names, counting from 1, if it names one.
    fn put(&self, number: &Self::Word, slots: &mut [Self::Word], value: &Self::Word) {
        overwrite(self, number, slots.iter_mut().zip(1..), value);
    }

    /// Permutes `words` by a Waksman network of [`switch_count`](crate::switch_count) switches.
    /// Every setting gives a permutation, and [`switch_settings`](crate::switch_settings) finds
    /// the setting for a given one.
    fn shuffle(&self, words: &mut [Self::Word], switches: &[Self::Bit]) {
        waksman::permute(words, switches, |switch, a, b| self.select(switch, a, b));
    }

    /// The sum of any number of words, added in pairs so that widths grow slowly.
    fn sum(&self, words: impl IntoIterator<Item = Self::Word>) -> Self::Word {
        in_pairs(words, |a, b| self.add(a, b)).unwrap_or_else(|| self.word(0))
    }

    /// The low `width` bits of `word`. Narrow words make every later step cheaper.
    fn truncate(&self, word: &Self::Word, width: u32) -> Self::Word {
        self.slice(word, 0..width)
    }

    /// The number made of these bits of `word`; 0 is the lowest.
    fn slice(&self, word: &Self::Word, bits: Range<u32>) -> Self::Word {
        self.pack((bits.start..bits.end.min(u32::BITS)).map(|index| self.bit_of(word, index)))
    }

    /// The same number, which must be at most `largest`. Use it on state that sums
    /// change turn after turn, which would otherwise grow wider.
    fn narrow(&self, word: &Self::Word, largest: u32) -> Self::Word {
        self.truncate(word, width_of(largest))
    }

    /// The low `width` bits of each word side by side, the first word lowest. The widths must add
    /// up to at most 32.
    fn join<'a>(&self, parts: impl IntoIterator<Item = (&'a Self::Word, u32)>) -> Self::Word
    where
        Self::Word: 'a,
    {
        self.pack(
            parts
                .into_iter()
                .flat_map(|(word, width)| (0..width).map(move |i| self.bit_of(word, i))),
        )
    }

    /// `word` if `condition` is set, else 0.
    fn when(&self, condition: &Self::Bit, word: &Self::Word) -> Self::Word {
        self.select(condition, word, &self.word(0))
    }

    /// Whether `word` is other than 0.
    fn is_nonzero(&self, word: &Self::Word) -> Self::Bit {
        self.not(&self.equal(word, &self.word(0)))
    }

    /// The place with these coordinates, which must be on the board.
    fn place(&self, coordinates: &[Self::Word; 2]) -> Self::Place;
    /// The column and row of a place, which must be on the board.
    fn coordinates(&self, place: &Self::Place) -> [Self::Word; 2];
    /// The neighbour of a place, which must be on the board. The neighbour may be off it, where
    /// every read gives 0.
    fn aim(&self, place: &Self::Place, heading: &Heading<Self>) -> Self::Place;
    /// The neighbour if `go` is set; else `place`. Both `place` and the result must be on
    /// the board.
    fn step(&self, place: &Self::Place, heading: &Heading<Self>, go: &Self::Bit) -> Self::Place;
    /// The place at `coordinates` if `go` is set; else `place`. Both `place` and the result must
    /// be on the board.
    fn jump(
        &self,
        place: &Self::Place,
        coordinates: &[Self::Word; 2],
        go: &Self::Bit,
    ) -> Self::Place;
    /// The same place, with any upkeep of its encoding handed to [`Engine::work_ahead`].
    /// [`Engine::upkeep`] calls it on every place of a state.
    fn rest(&self, place: &Self::Place) -> Self::Place;
    /// The value of a public field at a place. The field must have the board's size.
    fn read(&self, field: &Field, place: &Self::Place) -> Self::Word;
    /// The value of the mark at a place, or 0. At most one present mark must be there.
    fn find(&self, layer: &[Mark<Self>], place: &Self::Place) -> Self::Word;

    /// Whether a present mark is at a place. Here the marks may overlap, and have any value.
    fn covers(&self, layer: &[Mark<Self>], place: &Self::Place) -> Self::Bit {
        self.any(layer.iter().map(|mark| self.bit_of(&self.find(&mark.alone(self), place), 0)))
    }

    /// The marks in the lit cells around `centre`, which must be on the board. Each lit cell must
    /// hold at most one present mark.
    fn window(
        &self,
        layer: &[Mark<Self>],
        centre: &Self::Place,
        light: &Light<Self>,
    ) -> Vec<Pane<Self::Word>>;

    /// Whether a mark is present in a lit cell of that window, whatever its value.
    fn notices(&self, mark: &Mark<Self>, centre: &Self::Place, light: &Light<Self>) -> Self::Bit;
}

fn bitwise<B: Backend + ?Sized>(
    b: &B,
    x: &B::Word,
    y: &B::Word,
    gate: impl Fn(&B, &B::Bit, &B::Bit) -> B::Bit,
) -> B::Word {
    b.pack((0..u32::BITS).map(|index| gate(b, &b.bit_of(x, index), &b.bit_of(y, index))))
}

/// Writes `value` into the slot whose number is `target`.
fn overwrite<'a, B: Backend + ?Sized>(
    b: &B,
    target: &B::Word,
    slots: impl Iterator<Item = (&'a mut B::Word, u32)>,
    value: &B::Word,
) {
    for (slot, number) in slots {
        *slot = b.select(&b.equal(target, &b.word(number)), value, slot);
    }
}
