//! [`Backend`] as a circuit: words and places written once over the gates of any [`Logic`].

mod checkpoint;
mod coded;
mod digits;
mod engine;
pub(crate) mod handle;
mod logic;
mod place;
mod space;
pub(crate) mod terrain;
mod word;

pub use checkpoint::CIRCUITS;
pub(crate) use coded::{Axes, Coded};
pub(crate) use digits::Number;
#[cfg(feature = "stock")]
pub(crate) use logic::combinations;
pub(crate) use logic::{Digit, Logic, Tap};
pub(crate) use place::Place;
pub(crate) use space::{PlaceOf, Space, standing};
pub(crate) use word::{Bits, Origin, Word};

use std::cmp::Ordering;
use std::sync::Arc;

use crate::backend::waksman;
use crate::{
    Backend, BackendName, Encoding, Field, Heading, Light, Mark, Pane, Progress, Size, Table,
    TerrainCheck, width_of,
};

/// The board, and the methods chosen for it.
#[derive(Clone, Copy, Debug)]
pub struct Board {
    /// The width and height.
    pub size: Size,
    /// How places are written. Back ends other than `cmux` take `Exponent` for `Binary`.
    pub encoding: Encoding,
    /// How fields are read.
    pub terrain: TerrainCheck,
}

impl Board {
    /// For a game without places.
    pub const NONE: Self =
        Self { size: Size::new(2, 2), encoding: Encoding::Binary, terrain: TerrainCheck::Table };

    /// A board of this size, with the methods that are cheapest on `backend`.
    pub fn new(size: Size, backend: BackendName) -> Self {
        let encoding = match backend.encodings()[0] {
            // Beyond two moduli, converting costs more than the moves save.
            Encoding::Residue if size.width.max(size.height) > 8 * 9 => Encoding::Binary,
            cheapest => cheapest,
        };
        Self { size, encoding, terrain: backend.terrain_check() }
    }
}

/// An encrypted back end: see [`Cmux`](crate::Cmux), [`Boolean`](crate::Boolean) and
/// [`Integer`](crate::Integer). It holds no secret key.
pub struct Circuit<L: Logic> {
    pub(crate) logic: L,
    space: L::Space,
    board: Board,
}

impl<L: Logic> Circuit<L> {
    pub(crate) fn over(logic: L, board: Board) -> Self {
        Self { logic, space: L::Space::new(board), board }
    }

    /// Has work that takes over a second tell `progress` how far it is.
    pub fn reporting_to(self, progress: Progress) -> Self {
        self.logic.graph().report_to(progress);
        self
    }

    /// The bits of `a` and `b` side by side, the shorter padded with zeros.
    fn aligned(&self, a: &Word<L>, b: &Word<L>) -> impl Iterator<Item = (L::Wire, L::Wire)> {
        (0..a.bits.len().max(b.bits.len()) as u32)
            .map(move |index| (self.bit_of(a, index), self.bit_of(b, index)))
    }

    /// The low bits of `a + b`, or of `a - b`, and the carry, which then means `a >= b`.
    fn ripple(&self, a: &Word<L>, b: &Word<L>, subtract: bool) -> (Bits<L>, L::Wire) {
        let (l, mut carry) = (&self.logic, self.bit(subtract));
        let bits = self.aligned(a, b).map(|(a, b)| {
            let sum;
            (sum, carry) = l.add([&a, &l.flip(&b, subtract), &carry]);
            sum
        });
        (bits.collect(), carry)
    }

    /// `options[first + index]` by a tree on the bits of the index; 0 if there is none.
    fn select_by(&self, index: &[L::Wire], first: i64, options: &[Word<L>]) -> Word<L> {
        let Some((top, rest)) = index.split_last().filter(|_| first < options.len() as i64) else {
            let option = usize::try_from(first).ok().and_then(|first| options.get(first));
            return option.cloned().unwrap_or(Word::ZERO);
        };
        let half =
            |high: bool| self.select_by(rest, first + (i64::from(high) << rest.len()), options);
        self.logic.known(top).map_or_else(|| self.select(top, &half(true), &half(false)), half)
    }

    /// [`select_by`](Self::select_by), after a hint that each bit of the index will decide much.
    fn select_from(&self, index: &Word<L>, first: i64, options: &[Word<L>]) -> Word<L> {
        if options.iter().any(|option| !option.bits.is_empty()) {
            index.bits.iter().for_each(|bit| self.logic.prepare(bit));
        }
        self.select_by(&index.bits, first, options)
    }

    fn place_at(&self, coordinates: &[Bits<L>; 2]) -> Place<L> {
        Place { inner: self.space.place(&self.logic, coordinates), aimed_from: None }
    }

    fn aimed(&self, place: &Place<L>, heading: &[L::Wire; 2]) -> Place<L> {
        Place {
            inner: self.space.aim(&self.logic, &place.inner, heading),
            aimed_from: Some(Arc::new((place.inner.clone(), heading.clone()))),
        }
    }
}

impl<L: Logic> Backend for Circuit<L> {
    type Bit = L::Wire;
    type Word = Word<L>;
    type Place = Place<L>;

    fn scope<T>(&self, name: &'static str, work: impl FnOnce() -> T) -> T {
        self.logic.graph().scope(name, work)
    }

    fn bit(&self, value: bool) -> L::Wire {
        self.logic.constant(value)
    }

    fn not(&self, a: &L::Wire) -> L::Wire {
        self.logic.not(a)
    }

    fn choose(&self, condition: &L::Wire, then: &L::Wire, otherwise: &L::Wire) -> L::Wire {
        self.logic.mux(condition, then, otherwise)
    }

    fn xor(&self, a: &L::Wire, b: &L::Wire) -> L::Wire {
        self.logic.xor(a, b)
    }

    fn all(&self, bits: impl IntoIterator<Item = L::Wire>) -> L::Wire {
        self.logic.all(bits)
    }

    fn one_of(&self, bits: impl IntoIterator<Item = L::Wire>) -> L::Wire {
        self.logic.one_of(bits)
    }

    fn word(&self, value: u32) -> Word<L> {
        Word::constant(&self.logic, value)
    }

    fn pack(&self, bits: impl IntoIterator<Item = L::Wire>) -> Word<L> {
        Word::new(&self.logic, bits)
    }

    fn bit_of(&self, word: &Word<L>, index: u32) -> L::Wire {
        word.bits.get(index as usize).cloned().unwrap_or_else(|| self.bit(false))
    }

    fn add(&self, a: &Word<L>, b: &Word<L>) -> Word<L> {
        if a.bits.is_empty() || b.bits.is_empty() {
            return if a.bits.is_empty() { b } else { a }.clone();
        }
        L::Origin::add(&self.logic, a, b).unwrap_or_else(|| {
            let (sum, carry) = self.ripple(a, b, false);
            Word::new(&self.logic, sum.into_iter().chain([carry]))
        })
    }

    fn subtract(&self, a: &Word<L>, b: &Word<L>) -> Word<L> {
        if a.bits.is_empty() || b.bits.is_empty() {
            return a.clone();
        }
        L::Origin::subtract(&self.logic, a, b).unwrap_or_else(|| {
            let (difference, enough) = self.ripple(a, b, true);
            self.when(&enough, &self.pack(difference.into_iter().take(a.bits.len())))
        })
    }

    fn saturate(&self, word: &Word<L>, width: u32) -> Word<L> {
        let Some((low, high)) =
            word.bits.split_at_checked(width as usize).filter(|(_, high)| !high.is_empty())
        else {
            return word.clone();
        };
        L::Origin::saturate(&self.logic, word, width).unwrap_or_else(|| {
            let overflow = self.any(high.iter().cloned());
            self.pack(low.iter().map(|bit| self.or(&overflow, bit)))
        })
    }

    fn narrow(&self, word: &Word<L>, largest: u32) -> Word<L> {
        Word {
            origin: L::Origin::of_state(word, largest),
            ..self.truncate(word, width_of(largest))
        }
    }

    fn at_most(&self, a: &Word<L>, b: &Word<L>) -> L::Wire {
        L::Origin::compare(&self.logic, a, b, Ordering::is_le)
            .unwrap_or_else(|| self.ripple(b, a, true).1)
    }

    fn equal(&self, a: &Word<L>, b: &Word<L>) -> L::Wire {
        L::Origin::compare(&self.logic, a, b, Ordering::is_eq).unwrap_or_else(|| {
            self.all(self.aligned(a, b).map(|(a, b)| self.not(&self.xor(&a, &b))))
        })
    }

    fn select(&self, condition: &L::Wire, then: &Word<L>, otherwise: &Word<L>) -> Word<L> {
        let (l, pairs) = (&self.logic, || self.aligned(then, otherwise));
        if l.known(condition) == Some(true) {
            return then.clone();
        }
        if l.known(condition) == Some(false) || pairs().all(|(a, b)| l.same(&a, &b)) {
            return otherwise.clone();
        }
        let bits = pairs().map(|(then, otherwise)| self.choose(condition, &then, &otherwise));
        Word { origin: L::Origin::of_choice(l, condition, then, otherwise), ..self.pack(bits) }
    }

    /// The sum of the wider word's shifts, one for each bit of the narrower.
    fn multiply(&self, a: &Word<L>, b: &Word<L>) -> Word<L> {
        let (narrow, wide) = if a.bits.len() <= b.bits.len() { (a, b) } else { (b, a) };
        self.sum(narrow.bits.iter().enumerate().map(|(shift, bit)| {
            let shifted = std::iter::repeat_n(self.bit(false), shift).chain(wide.bits.clone());
            self.when(bit, &Word::new(&self.logic, shifted))
        }))
    }

    fn min(&self, a: &Word<L>, b: &Word<L>) -> Word<L> {
        let width = a.bits.len().min(b.bits.len()) as u32;
        let smaller = self.select(&self.at_most(a, b), a, b);
        Word { origin: smaller.origin.clone(), ..self.truncate(&smaller, width) }
    }

    fn max(&self, a: &Word<L>, b: &Word<L>) -> Word<L> {
        self.select(&self.at_most(a, b), b, a)
    }

    fn index(&self, index: &Word<L>, options: &[Word<L>]) -> Word<L> {
        self.select_from(index, 0, options)
    }

    fn pick(&self, number: &Word<L>, options: &[Word<L>]) -> Word<L> {
        self.select_from(number, -1, options)
    }

    fn shuffle(&self, words: &mut [Word<L>], switches: &[L::Wire]) {
        let l = &self.logic;
        let width = words.iter().map(|word| word.bits.len() as u32).max().unwrap_or(0);
        let is_secret = switches.iter().any(|switch| l.known(switch).is_none());
        let bits = |word: &Word<L>| {
            let bits = (0..width).map(|index| self.bit_of(word, index)).collect();
            if is_secret { l.bundle(bits) } else { bits }
        };
        let mut bundles: Vec<Bits<L>> = words.iter().map(bits).collect();
        waksman::permute(&mut bundles, switches, |switch, then, otherwise| {
            l.prepare(switch);
            then.iter().zip(otherwise).map(|(a, b)| l.mux(switch, a, b)).collect()
        });
        words.iter_mut().zip(bundles).for_each(|(word, bits)| *word = self.pack(bits));
    }

    fn look_up(&self, table: &Table, index: &Word<L>) -> Word<L> {
        let low: Bits<L> = (0..table.index_width()).map(|bit| self.bit_of(index, bit)).collect();
        let beyond = self.any(index.bits.iter().skip(low.len()).cloned());
        self.when(&self.not(&beyond), &self.pack(self.logic.look_up(table, &low)))
    }

    fn place(&self, coordinates: &[Word<L>; 2]) -> Self::Place {
        let widths = self.board.size.widths();
        let bits =
            |axis: usize| (0..widths[axis]).map(move |bit| self.bit_of(&coordinates[axis], bit));
        self.place_at(&[0, 1].map(|axis| bits(axis).collect()))
    }

    fn coordinates(&self, place: &Self::Place) -> [Word<L>; 2] {
        let axes = self.space.axes(&self.logic, &place.inner);
        [0, 1].map(|axis| Word {
            origin: self.space.origin(&self.logic, &place.inner, axis),
            ..self.pack(axes[axis].bits(&self.logic))
        })
    }

    fn aim(&self, place: &Self::Place, heading: &Heading<Self>) -> Self::Place {
        self.aimed(place, heading)
    }

    fn step(&self, place: &Self::Place, heading: &Heading<Self>, go: &L::Wire) -> Self::Place {
        if self.logic.known(go) == Some(false) {
            place.clone()
        } else {
            Place {
                inner: self.space.step(&self.logic, &place.inner, heading, go),
                aimed_from: None,
            }
        }
    }

    fn jump(&self, place: &Self::Place, coordinates: &[Word<L>; 2], go: &L::Wire) -> Self::Place {
        if self.logic.known(go) == Some(false) {
            return place.clone();
        }
        let here = self.coordinates(place);
        self.place(&[0, 1].map(|axis| self.select(go, &coordinates[axis], &here[axis])))
    }

    fn rest(&self, place: &Self::Place) -> Self::Place {
        // Resting may rewrite a place as its coordinates, and an aimed place may have none.
        if place.aimed_from.is_some() {
            return place.clone();
        }
        Place { inner: self.space.rest(&self.logic, &place.inner), aimed_from: None }
    }

    fn read(&self, field: &Field, place: &Self::Place) -> Word<L> {
        let check = match self.board.terrain {
            _ if field.value_width() == 0 => return Word::ZERO,
            TerrainCheck::Table => {
                return self.pack(self.space.look_up(&self.logic, field, &place.inner));
            }
            TerrainCheck::Scan => terrain::scan,
            TerrainCheck::Pattern => terrain::pattern,
        };
        let value = check(&self.logic, field, &self.space.axes(&self.logic, &place.inner));
        self.when(&self.space.on_board(&self.logic, &place.inner), &self.pack(value))
    }

    fn find(&self, layer: &[Mark<Self>], place: &Self::Place) -> Word<L> {
        self.pack(self.space.find(&self.logic, layer, &place.inner))
    }

    fn window(
        &self,
        layer: &[Mark<Self>],
        centre: &Self::Place,
        light: &Light<Self>,
    ) -> Vec<Pane<Word<L>>> {
        assert!(light.radius <= crate::MAX_RADIUS, "no window is wider than `MAX_RADIUS`");
        self.space.window(&self.logic, layer, &centre.inner, light)
    }

    fn notices(&self, mark: &Mark<Self>, centre: &Self::Place, light: &Light<Self>) -> L::Wire {
        match self.space.lights(&self.logic, &mark.at.inner, &centre.inner, light) {
            Some(lit) => self.and(&mark.present, &lit),
            None => mark.is_in_window(self, centre, light),
        }
    }
}
