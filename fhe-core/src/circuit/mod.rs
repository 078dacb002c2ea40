//! [`Backend`] as a circuit: words and places written once over the gates of any [`Logic`].

mod coded;
mod digits;
mod engine;
mod logic;
mod pairwise;
mod terrain;

pub(crate) use coded::{Axes, Coded};
pub(crate) use digits::Number;
pub(crate) use logic::{Digit, Logic, Tap, combinations};
pub(crate) use pairwise::Pairwise;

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

/// A number as its bits, lowest first, without public zeros on top.
pub type Bits<L> = Vec<<L as Logic>::Wire>;

/// How a back end keeps places, and reads fields and layers at them.
pub trait Space<L: Logic>: Send {
    type Place: Clone + Send;

    fn new(board: Board) -> Self;
    fn place(&self, l: &L, coordinates: &[Bits<L>; 2]) -> Self::Place;
    /// The coordinates in binary digits.
    fn axes(&self, l: &L, place: &Self::Place) -> Axes<L>;
    fn on_board(&self, l: &L, place: &Self::Place) -> L::Wire;
    fn aim(&self, l: &L, place: &Self::Place, heading: &[L::Wire; 2]) -> Self::Place;
    fn step(&self, l: &L, place: &Self::Place, heading: &[L::Wire; 2], go: &L::Wire)
    -> Self::Place;
    fn rest(&self, l: &L, place: &Self::Place) -> Self::Place;
    /// The field's value by [`TerrainCheck::Table`].
    fn look_up(&self, l: &L, field: &Field, place: &Self::Place) -> Bits<L>;
    fn find(&self, l: &L, layer: &[Mark<Circuit<L>>], place: &Self::Place) -> Bits<L>;
    fn window(
        &self,
        l: &L,
        layer: &[Mark<Circuit<L>>],
        centre: &Self::Place,
        light: &Light<Circuit<L>>,
    ) -> Vec<Pane<Bits<L>>>;

    /// Whether two places are within `radius` on both axes, if there is a quicker way than a window.
    fn near(&self, _l: &L, _a: &Self::Place, _b: &Self::Place, _radius: u8) -> Option<L::Wire> {
        None
    }
}

/// The place type of a logic.
pub type PlaceOf<L> = <<L as Logic>::Space as Space<L>>::Place;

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
    fn aligned(&self, a: &Bits<L>, b: &Bits<L>) -> impl Iterator<Item = (L::Wire, L::Wire)> {
        (0..a.len().max(b.len()) as u32)
            .map(move |index| (self.bit_of(a, index), self.bit_of(b, index)))
    }

    /// The low bits of `a + b`, or of `a - b`, and the carry, which then means `a >= b`.
    fn ripple(&self, a: &Bits<L>, b: &Bits<L>, subtract: bool) -> (Bits<L>, L::Wire) {
        let (l, mut carry) = (&self.logic, self.bit(subtract));
        let bits = self.aligned(a, b).map(|(a, b)| {
            let sum;
            (sum, carry) = l.add([&a, &l.flip(&b, subtract), &carry]);
            sum
        });
        (bits.collect(), carry)
    }

    /// `options[index]` by a tree on the bits of the index; 0 beyond the options.
    fn select_by(&self, index: &[L::Wire], options: &[Bits<L>]) -> Bits<L> {
        let (Some((top, rest)), false) = (index.split_last(), options.is_empty()) else {
            return options.first().cloned().unwrap_or_default();
        };
        let (low, high) = options.split_at(options.len().min(1 << rest.len()));
        match self.logic.known(top) {
            Some(set) => self.select_by(rest, if set { high } else { low }),
            None => self.select(top, &self.select_by(rest, high), &self.select_by(rest, low)),
        }
    }
}

impl<L: Logic> Backend for Circuit<L> {
    type Bit = L::Wire;
    type Word = Bits<L>;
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

    fn word(&self, value: u32) -> Bits<L> {
        constant(&self.logic, value)
    }

    fn pack(&self, bits: impl IntoIterator<Item = L::Wire>) -> Bits<L> {
        let mut word: Bits<L> = bits.into_iter().take(u32::BITS as usize).collect();
        while word.pop_if(|top| self.logic.known(top) == Some(false)).is_some() {}
        word
    }

    fn bit_of(&self, word: &Bits<L>, index: u32) -> L::Wire {
        word.get(index as usize).cloned().unwrap_or_else(|| self.bit(false))
    }

    fn add(&self, a: &Bits<L>, b: &Bits<L>) -> Bits<L> {
        let (sum, carry) = self.ripple(a, b, false);
        self.pack(sum.into_iter().chain([carry]))
    }

    fn subtract(&self, a: &Bits<L>, b: &Bits<L>) -> Bits<L> {
        let (mut difference, enough) = self.ripple(a, b, true);
        difference.truncate(a.len());
        self.when(&enough, &difference)
    }

    fn saturate(&self, word: &Bits<L>, width: u32) -> Bits<L> {
        let (low, high) = word.split_at(word.len().min(width as usize));
        let overflow = self.any(high.iter().cloned());
        self.pack(low.iter().map(|bit| self.or(&overflow, bit)))
    }

    fn at_most(&self, a: &Bits<L>, b: &Bits<L>) -> L::Wire {
        self.ripple(b, a, true).1
    }

    fn equal(&self, a: &Bits<L>, b: &Bits<L>) -> L::Wire {
        self.all(self.aligned(a, b).map(|(a, b)| self.not(&self.xor(&a, &b))))
    }

    fn select(&self, condition: &L::Wire, then: &Bits<L>, otherwise: &Bits<L>) -> Bits<L> {
        self.pack(
            self.aligned(then, otherwise)
                .map(|(then, otherwise)| self.choose(condition, &then, &otherwise)),
        )
    }

    fn pick(&self, number: &Bits<L>, options: &[Bits<L>]) -> Bits<L> {
        if options.iter().any(|option| !option.is_empty()) {
            number.iter().for_each(|bit| self.logic.prepare(bit));
        }
        self.select_by(number, &[&[Vec::new()], options].concat())
    }

    fn look_up(&self, table: &Table, index: &Bits<L>) -> Bits<L> {
        let low: Bits<L> = (0..table.index_width()).map(|bit| self.bit_of(index, bit)).collect();
        let beyond = self.any(index.iter().skip(low.len()).cloned());
        self.when(&self.not(&beyond), &self.logic.look_up(table, &low))
    }

    fn place(&self, coordinates: &[Bits<L>; 2]) -> Self::Place {
        let widths = self.board.size.widths();
        self.space.place(
            &self.logic,
            &[0, 1].map(|axis| {
                (0..widths[axis]).map(|bit| self.bit_of(&coordinates[axis], bit)).collect()
            }),
        )
    }

    fn coordinates(&self, place: &Self::Place) -> [Bits<L>; 2] {
        self.space.axes(&self.logic, place).map(|axis| self.pack(axis.bits(&self.logic)))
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

    fn jump(&self, place: &Self::Place, coordinates: &[Bits<L>; 2], go: &L::Wire) -> Self::Place {
        if self.logic.known(go) == Some(false) {
            return place.clone();
        }
        let here = self.coordinates(place);
        self.place(&[0, 1].map(|axis| self.select(go, &coordinates[axis], &here[axis])))
    }

    fn rest(&self, place: &Self::Place) -> Self::Place {
        self.space.rest(&self.logic, place)
    }

    fn read(&self, field: &Field, place: &Self::Place) -> Bits<L> {
        let check = match self.board.terrain {
            _ if field.value_width() == 0 => return Vec::new(),
            TerrainCheck::Table => return self.pack(self.space.look_up(&self.logic, field, place)),
            TerrainCheck::Scan => terrain::scan,
            TerrainCheck::Pattern => terrain::pattern,
        };
        let value = check(&self.logic, field, &self.space.axes(&self.logic, place));
        self.when(&self.space.on_board(&self.logic, place), &value)
    }

    fn find(&self, layer: &[Mark<Self>], place: &Self::Place) -> Bits<L> {
        self.pack(self.space.find(&self.logic, layer, place))
    }

    fn window(
        &self,
        layer: &[Mark<Self>],
        centre: &Self::Place,
        light: &Light<Self>,
    ) -> Vec<Pane<Bits<L>>> {
        assert!(light.radius <= crate::MAX_RADIUS, "no window is wider than `MAX_RADIUS`");
        self.space.window(&self.logic, layer, centre, light)
    }

    fn notices(&self, mark: &Mark<Self>, centre: &Self::Place, light: &Light<Self>) -> L::Wire {
        let evenly_lit = light.lit.iter().all(|lit| self.logic.same(lit, &light.lit[0]));
        match evenly_lit
            .then(|| self.space.near(&self.logic, &mark.at, centre, light.radius))
            .flatten()
        {
            Some(near) => self.and(&light.lit[0], &self.and(&mark.present, &near)),
            None => in_window(self, mark, centre, light),
        }
    }
}

/// A public number as bits.
pub fn constant<L: Logic>(l: &L, value: u32) -> Bits<L> {
    (0..width_of(value)).map(|index| l.constant(value >> index & 1 == 1)).collect()
}

/// The marks that are not publicly absent.
pub fn standing<'a, L: Logic>(
    l: &'a L,
    layer: &'a [Mark<Circuit<L>>],
) -> impl Iterator<Item = &'a Mark<Circuit<L>>> {
    layer.iter().filter(|mark| l.known(&mark.present) != Some(false))
}
