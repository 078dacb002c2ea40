//! [`Backend`](crate::Backend) as a circuit: words and places written once over the gates of any [`Logic`].

mod arithmetic;
mod checkpoint;
mod coded;
mod codes;
mod contract;
mod digits;
mod engine;
pub(crate) mod handle;
mod logic;
mod operations;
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

use crate::{BackendName, Encoding, Progress, Size, TerrainCheck};

/// What a back end supplies beyond its gates. It is apart from [`Logic`] because places and
/// arithmetic are themselves built from gates.
pub trait Representation: Logic {
    /// How places and layers are computed.
    type Space: Space<Self>;
    /// What a word remembers beyond its bits.
    type Origin: Origin<Self>;
}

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

/// An encrypted back end: see [`Cmux`](crate::Cmux), `Boolean` and `Integer`.
/// It holds no secret key.
pub struct Circuit<L: Representation> {
    pub(crate) logic: L,
    space: L::Space,
    board: Board,
}

impl<L: Representation> Circuit<L> {
    pub(crate) fn over(logic: L, board: Board) -> Self {
        let Size { width, height } = board.size;
        assert!(
            [width, height].iter().all(|side| (2..=Size::MAX_SIDE).contains(side)),
            "a board's sides are from 2 to {}, not {width}x{height}",
            Size::MAX_SIDE
        );
        Self { logic, space: L::Space::new(board), board }
    }

    /// Has work that takes over a second tell `progress` how far it is.
    pub fn reporting_to(self, progress: Progress) -> Self {
        self.logic.graph().report_to(progress);
        self
    }
}
