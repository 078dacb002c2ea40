//! The trait that rules are written against, and the one that runs them.

use std::collections::VecDeque;

use crate::{Cost, Field, Offset, Sealed, Table};

/// A secret [`Direction`](crate::Direction), as its two-bit code.
pub type Heading<B> = [<B as Backend>::Bit; 2];

/// How many bits it takes to write every number up to `largest`.
pub const fn width_of(largest: u32) -> u32 {
    u32::BITS - largest.leading_zeros()
}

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

/// Something that may stand on a board. A slice of marks is a layer; no two marks of a layer
/// that are present may share a cell.
pub struct Mark<B: Backend + ?Sized> {
    /// Where it stands.
    pub at: B::Place,
    /// Whether it is there at all.
    pub present: B::Bit,
    /// What a reader finds there. It should not be 0, which is what an empty cell reads.
    pub value: B::Word,
}

/// The square around a viewer, and which of its cells are lit.
pub struct Light<B: Backend + ?Sized> {
    /// How far the square reaches along each axis, at most [`MAX_RADIUS`].
    pub radius: u8,
    /// One bit for each of [`offsets`], in that order.
    pub lit: Vec<B::Bit>,
}

/// The radius of the widest window.
pub const MAX_RADIUS: u8 = 4;

/// The cells of a square of this radius, in reading order.
pub fn offsets(radius: u8) -> impl Iterator<Item = Offset> + Clone {
    let span = -i32::from(radius)..=i32::from(radius);
    span.clone().flat_map(move |dy| span.clone().map(move |dx| [dx, dy]))
}

/// One entry of a window. A back end makes one for each cell or one for each mark, whichever
/// it finds cheaper. In both, a pane that shows nothing is the same whatever it hides.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pane<W> {
    /// The column and row within the square, counted from its top left corner.
    pub at: [W; 2],
    /// The value of the mark there, or 0.
    pub value: W,
}

/// Oblivious operations on bits, words and places of one board.
///
/// Nothing here can reveal a value, so neither can code that is generic over this trait.
/// Words are unsigned and at most 32 bits wide. Work on public constants is free.
pub trait Backend {
    /// A bit that may be secret.
    type Bit: Clone;
    /// A number that may be secret.
    type Word: Clone;
    /// A cell that may be secret. How it is encoded is the back end's business.
    type Place: Clone;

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

    /// [`any`](Self::any), for bits of which at most one is set, which is far cheaper.
    fn one_of(&self, bits: impl IntoIterator<Item = Self::Bit>) -> Self::Bit;

    /// A public number.
    fn word(&self, value: u32) -> Self::Word;
    /// The number with these bits, lowest first.
    fn pack(&self, bits: impl IntoIterator<Item = Self::Bit>) -> Self::Word;
    /// Bit `index` of `word`; 0 is the lowest.
    fn bit_of(&self, word: &Self::Word, index: u32) -> Self::Bit;
    /// The exact sum.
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
    /// The option that `number` names, counting from 1; 0 if it names none.
    fn pick(&self, number: &Self::Word, options: &[Self::Word]) -> Self::Word;
    /// The entry of a public table.
    fn look_up(&self, table: &Table, index: &Self::Word) -> Self::Word;

    /// Overwrites the slot that `number` names, counting from 1, if it names one.
    fn put(&self, number: &Self::Word, slots: &mut [Self::Word], value: &Self::Word) {
        for (slot, name) in slots.iter_mut().zip(1..) {
            *slot = self.select(&self.equal(number, &self.word(name)), value, slot);
        }
    }

    /// The exact sum of any number of words, added in pairs so that widths grow slowly.
    fn sum(&self, words: impl IntoIterator<Item = Self::Word>) -> Self::Word {
        in_pairs(words, |a, b| self.add(a, b)).unwrap_or_else(|| self.word(0))
    }

    /// The low `width` bits of `word`. Narrow words make every later step cheaper.
    fn truncate(&self, word: &Self::Word, width: u32) -> Self::Word {
        self.pack((0..width).map(|index| self.bit_of(word, index)))
    }

    /// The same number, for one that is known to be at most `largest`. Use it on state that sums
    /// change turn after turn, which would otherwise grow wider.
    fn narrow(&self, word: &Self::Word, largest: u32) -> Self::Word {
        self.truncate(word, width_of(largest))
    }

    /// The low `width` bits of each word side by side, the first word lowest.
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
    /// The column and row of a place on the board.
    fn coordinates(&self, place: &Self::Place) -> [Self::Word; 2];
    /// The neighbour of a place on the board. It may be off the board, where every read gives 0.
    fn aim(&self, place: &Self::Place, heading: &Heading<Self>) -> Self::Place;
    /// The neighbour if `go` is set, in which case it must be on the board; else `place`.
    fn step(&self, place: &Self::Place, heading: &Heading<Self>, go: &Self::Bit) -> Self::Place;
    /// The place at `coordinates` if `go` is set; else `place`.
    fn jump(
        &self,
        place: &Self::Place,
        coordinates: &[Self::Word; 2],
        go: &Self::Bit,
    ) -> Self::Place;
    /// The same place, with any upkeep of its encoding handed to [`Engine::work_ahead`].
    /// Call it between turns on each place that is kept, whether it moves or not.
    fn rest(&self, place: &Self::Place) -> Self::Place;
    /// The value of a public field at a place.
    fn read(&self, field: &Field, place: &Self::Place) -> Self::Word;
    /// The value of the mark at a place, or 0.
    fn find(&self, layer: &[Mark<Self>], place: &Self::Place) -> Self::Word;
    /// The marks in the lit cells around a place on the board.
    fn window(
        &self,
        layer: &[Mark<Self>],
        centre: &Self::Place,
        light: &Light<Self>,
    ) -> Vec<Pane<Self::Word>>;

    /// Whether a mark of value 1 is in that window.
    fn notices(&self, mark: &Mark<Self>, centre: &Self::Place, light: &Light<Self>) -> Self::Bit {
        in_window(self, mark, centre, light)
    }
}

/// [`Backend::notices`], read off the panes.
pub(crate) fn in_window<B: Backend + ?Sized>(
    b: &B,
    mark: &Mark<B>,
    centre: &B::Place,
    light: &Light<B>,
) -> B::Bit {
    b.one_of(
        b.window(std::slice::from_ref(mark), centre, light)
            .iter()
            .map(|pane| b.bit_of(&pane.value, 0)),
    )
}

/// The ways into and out of a back end, which rules never get.
pub trait Engine: Backend {
    /// Uniform bits that nobody knows.
    fn random(&self, count: usize) -> Vec<Self::Bit>;
    /// `pad` XOR a public bit: how a player's input, sent under a pad, becomes a secret.
    /// The work that follows is the same for either bit.
    fn unmask(&self, pad: &Self::Bit, sent: bool) -> Self::Bit;
    /// An encryption of `value`. Everybody knows it, yet it costs what any secret costs.
    fn veil(&self, value: bool) -> Self::Bit;
    /// Runs all the work that these parcels need, on every core, and readies each for opening.
    fn seal(&self, parcels: &[&[Self::Word]]) -> Vec<Sealed>;
    /// Has [`work_ahead`](Self::work_ahead), or else a later `seal`, compute `bit`. State that
    /// may go unread for many turns needs this, or its unfinished work piles up.
    fn queue(&self, bit: &Self::Bit);
    /// Runs work that a later turn is known to need, while nobody is waiting.
    fn work_ahead(&self);
    /// What has been run so far.
    fn cost(&self) -> Cost;

    /// An encryption of the low `width` bits of `value`; see [`veil`](Self::veil).
    fn veil_word(&self, value: u32, width: u32) -> Self::Word {
        self.pack((0..width).map(|index| self.veil(value >> index & 1 == 1)))
    }
}
