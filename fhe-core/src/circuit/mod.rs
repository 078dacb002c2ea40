//! [`Backend`] as a circuit: words and places written once over the gates of any [`Logic`].

mod coded;
mod digits;
mod engine;
mod logic;
mod pairwise;
mod space;
mod terrain;
mod word;

pub(crate) use coded::{Axes, Coded};
pub(crate) use digits::Number;
pub(crate) use logic::{Digit, Logic, Tap, combinations};
pub(crate) use pairwise::Pairwise;
pub(crate) use space::{PlaceOf, Space, standing};
pub(crate) use word::{Bits, Origin, Word};

use std::cmp::Ordering;

use crate::backend::in_window;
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
    logic: L,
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

    /// Option `first + index`, counting from 1, by a tree on the bits of the index; 0 if there
    /// is none.
    fn select_by(&self, index: &[L::Wire], first: usize, options: &[Word<L>]) -> Word<L> {
        let Some((top, rest)) = index.split_last().filter(|_| first <= options.len()) else {
            return options.get(first.wrapping_sub(1)).cloned().unwrap_or(Word::ZERO);
        };
        let half =
            |high: bool| self.select_by(rest, first + (usize::from(high) << rest.len()), options);
        self.logic.known(top).map_or_else(|| self.select(top, &half(true), &half(false)), half)
    }
}

impl<L: Logic> Backend for Circuit<L> {
    type Bit = L::Wire;
    type Word = Word<L>;
    type Place = PlaceOf<L>;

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
            self.pack(sum.into_iter().chain([carry]))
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

    fn pick(&self, number: &Word<L>, options: &[Word<L>]) -> Word<L> {
        if options.iter().any(|option| !option.bits.is_empty()) {
            number.bits.iter().for_each(|bit| self.logic.prepare(bit));
        }
        self.select_by(&number.bits, 0, options)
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
        self.space.place(&self.logic, &[0, 1].map(|axis| bits(axis).collect()))
    }

    fn coordinates(&self, place: &Self::Place) -> [Word<L>; 2] {
        let axes = self.space.axes(&self.logic, place);
        [0, 1].map(|axis| Word {
            origin: self.space.origin(&self.logic, place, axis),
            ..self.pack(axes[axis].bits(&self.logic))
        })
    }

    fn aim(&self, place: &Self::Place, heading: &Heading<Self>) -> Self::Place {
        self.space.aim(&self.logic, place, heading)
    }

    fn step(&self, place: &Self::Place, heading: &Heading<Self>, go: &L::Wire) -> Self::Place {
        if self.logic.known(go) == Some(false) {
            place.clone()
        } else {
            self.space.step(&self.logic, place, heading, go)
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
        self.space.rest(&self.logic, place)
    }

    fn read(&self, field: &Field, place: &Self::Place) -> Word<L> {
        let check = match self.board.terrain {
            _ if field.value_width() == 0 => return Word::ZERO,
            TerrainCheck::Table => return self.pack(self.space.look_up(&self.logic, field, place)),
            TerrainCheck::Scan => terrain::scan,
            TerrainCheck::Pattern => terrain::pattern,
        };
        let value = check(&self.logic, field, &self.space.axes(&self.logic, place));
        self.when(&self.space.on_board(&self.logic, place), &self.pack(value))
    }

    fn find(&self, layer: &[Mark<Self>], place: &Self::Place) -> Word<L> {
        self.pack(self.space.find(&self.logic, layer, place))
    }

    fn window(
        &self,
        layer: &[Mark<Self>],
        centre: &Self::Place,
        light: &Light<Self>,
    ) -> Vec<Pane<Word<L>>> {
        assert!(light.radius <= crate::MAX_RADIUS, "no window is wider than `MAX_RADIUS`");
        self.space.window(&self.logic, layer, centre, light)
    }

    fn notices(&self, mark: &Mark<Self>, centre: &Self::Place, light: &Light<Self>) -> L::Wire {
        match self.space.lights(&self.logic, &mark.at, centre, light) {
            Some(lit) => self.and(&mark.present, &lit),
            None => in_window(self, mark, centre, light),
        }
    }
}
