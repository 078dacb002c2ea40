//! The back end without encryption: the reference for all others, and the one that bots think on.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::TOO_WIDE;
use crate::codec::{self, Malformed};
use crate::{
    Backend, Cell, Cost, Direction, Engine, Field, Light, Mark, Pane, RollName, Sealed, Size,
    Table, offsets,
};

/// Plain numbers on a board of this size. Nothing is hidden, and a broken contract panics.
#[derive(Clone, Copy, Debug)]
pub struct Clear(pub Size);

impl Clear {
    /// The cell of a place that `operation` needs to be on the board.
    #[inline]
    fn cell(place: Option<Cell>, operation: &str) -> Cell {
        place
            .unwrap_or_else(|| panic!("`{operation}` needs a place on the board, but it is off it"))
    }

    /// The cell at coordinates that `operation` needs to be on the board.
    fn cell_at(&self, [x, y]: [u32; 2], operation: &str) -> Cell {
        let Size { width, height } = self.0;
        assert!(
            x < width.into() && y < height.into(),
            "`{operation}` needs coordinates on the {width}x{height} board, but got ({x}, {y})"
        );
        Cell::new(x as u16, y as u16)
    }

    /// The value in a cell in which `operation` needs at most one mark.
    fn only_mark(layer: &[Mark<Self>], cell: Cell, operation: &str) -> u32 {
        let mut here = layer.iter().filter(|mark| mark.at == Some(cell) && mark.present);
        let Some(mark) = here.next() else { return 0 };
        let Cell { x, y } = cell;
        assert!(
            here.next().is_none(),
            "`{operation}` needs at most one present mark in a cell, but ({x}, {y}) has more; \
             `covers` allows that"
        );
        mark.value
    }
}

impl Backend for Clear {
    type Bit = bool;
    type Word = u32;
    /// `None` is off the board.
    type Place = Option<Cell>;

    fn scope<T>(&self, _: &'static str, work: impl FnOnce() -> T) -> T {
        work()
    }

    fn bit(&self, value: bool) -> bool {
        value
    }

    fn not(&self, a: &bool) -> bool {
        !a
    }

    fn choose(&self, condition: &bool, then: &bool, otherwise: &bool) -> bool {
        if *condition { *then } else { *otherwise }
    }

    fn xor(&self, a: &bool, b: &bool) -> bool {
        a ^ b
    }

    fn all(&self, bits: impl IntoIterator<Item = bool>) -> bool {
        bits.into_iter().all(|bit| bit)
    }

    fn one_of(&self, bits: impl IntoIterator<Item = bool>) -> bool {
        let set = bits.into_iter().filter(|&bit| bit).count();
        assert!(set <= 1, "`one_of` needs at most one set bit, but got {set}; `any` allows that");
        set == 1
    }

    fn word(&self, value: u32) -> u32 {
        value
    }

    fn pack(&self, bits: impl IntoIterator<Item = bool>) -> u32 {
        let weighted = |(bit, index)| u32::from(bit).checked_shl(index).expect(TOO_WIDE);
        bits.into_iter().zip(0..).map(weighted).sum()
    }

    fn bit_of(&self, word: &u32, index: u32) -> bool {
        word.unbounded_shr(index) & 1 == 1
    }

    fn add(&self, a: &u32, b: &u32) -> u32 {
        a.wrapping_add(*b)
    }

    fn subtract(&self, a: &u32, b: &u32) -> u32 {
        a.saturating_sub(*b)
    }

    fn saturate(&self, word: &u32, width: u32) -> u32 {
        *word.min(&self.truncate(&u32::MAX, width))
    }

    fn truncate(&self, word: &u32, width: u32) -> u32 {
        word & !u32::MAX.unbounded_shl(width)
    }

    fn narrow(&self, word: &u32, largest: u32) -> u32 {
        assert!(*word <= largest, "`narrow` needs a word of at most {largest}, but got {word}");
        *word
    }

    fn at_most(&self, a: &u32, b: &u32) -> bool {
        a <= b
    }

    fn equal(&self, a: &u32, b: &u32) -> bool {
        a == b
    }

    fn select(&self, condition: &bool, then: &u32, otherwise: &u32) -> u32 {
        if *condition { *then } else { *otherwise }
    }

    fn multiply(&self, a: &u32, b: &u32) -> u32 {
        a.wrapping_mul(*b)
    }

    fn min(&self, a: &u32, b: &u32) -> u32 {
        *a.min(b)
    }

    fn max(&self, a: &u32, b: &u32) -> u32 {
        *a.max(b)
    }

    fn index(&self, index: &u32, options: &[u32]) -> u32 {
        options.get(*index as usize).copied().unwrap_or(0)
    }

    fn pick(&self, number: &u32, options: &[u32]) -> u32 {
        self.index(&number.wrapping_sub(1), options)
    }

    fn look_up(&self, table: &Table, index: &u32) -> u32 {
        table.get(*index)
    }

    fn place(&self, coordinates: &[u32; 2]) -> Option<Cell> {
        Some(self.cell_at(*coordinates, "place"))
    }

    fn coordinates(&self, place: &Option<Cell>) -> [u32; 2] {
        <[u16; 2]>::from(Self::cell(*place, "coordinates")).map(u32::from)
    }

    fn aim(&self, place: &Option<Cell>, heading: &[bool; 2]) -> Option<Cell> {
        self.0.shift(Self::cell(*place, "aim"), Direction::from_code(*heading).offset())
    }

    fn step(&self, place: &Option<Cell>, heading: &[bool; 2], go: &bool) -> Option<Cell> {
        let from = Self::cell(*place, "step");
        let to = if *go { self.aim(place, heading) } else { *place };
        assert!(
            to.is_some(),
            "`step` needs `go` to be clear at the edge, but leaves from {from:?}"
        );
        to
    }

    fn jump(&self, place: &Option<Cell>, coordinates: &[u32; 2], go: &bool) -> Option<Cell> {
        let from = Self::cell(*place, "jump");
        Some(if *go { self.cell_at(*coordinates, "jump") } else { from })
    }

    fn rest(&self, place: &Option<Cell>) -> Option<Cell> {
        *place
    }

    fn read(&self, field: &Field, place: &Option<Cell>) -> u32 {
        field.check_size(self.0);
        place.map_or(0, |cell| field.get(cell))
    }

    fn find(&self, layer: &[Mark<Self>], place: &Option<Cell>) -> u32 {
        place.map_or(0, |cell| Self::only_mark(layer, cell, "find"))
    }

    fn covers(&self, layer: &[Mark<Self>], place: &Option<Cell>) -> bool {
        place.is_some() && layer.iter().any(|mark| mark.present && mark.at == *place)
    }

    fn window(
        &self,
        layer: &[Mark<Self>],
        centre: &Option<Cell>,
        light: &Light<Self>,
    ) -> Vec<Pane<u32>> {
        light.check_shape();
        let centre = Self::cell(*centre, "window");
        let pane = |(offset, &lit): ([i32; 2], &bool)| {
            let cell = self.0.shift(centre, offset).filter(|_| lit);
            let at = offset.map(|distance| (distance + i32::from(light.radius)) as u32);
            Pane { at, value: cell.map_or(0, |cell| Self::only_mark(layer, cell, "window")) }
        };
        offsets(light.radius).zip(&light.lit).map(pane).collect()
    }

    fn notices(&self, mark: &Mark<Self>, centre: &Option<Cell>, light: &Light<Self>) -> bool {
        light.check_shape();
        let centre = Self::cell(*centre, "notices");
        let mut cells = offsets(light.radius).zip(&light.lit);
        cells.any(|(offset, &lit)| {
            lit && self.covers(std::slice::from_ref(mark), &self.0.shift(centre, offset))
        })
    }
}

impl Engine for Clear {
    fn roll(&self, _: &RollName, count: usize) -> Vec<bool> {
        self.random(count)
    }

    fn random(&self, count: usize) -> Vec<bool> {
        rand::random_iter().take(count).collect()
    }

    fn unmask(&self, pad: &bool, sent: bool) -> bool {
        pad ^ sent
    }

    fn veil(&self, value: bool) -> bool {
        value
    }

    fn seal(&self, parcels: &[&[u32]]) -> Vec<Sealed> {
        parcels.iter().map(|words| Sealed { public: words.to_vec(), ..Sealed::default() }).collect()
    }

    fn queue(&self, _: &bool) {}

    fn queue_place(&self, _: &Self::Place) {}

    fn work_ahead(&self) {}

    fn upkeep<S: Serialize + DeserializeOwned>(&self, state: S) -> S {
        state
    }

    fn save<S: Serialize>(&self, state: &S) -> Vec<u8> {
        codec::encode_state(state)
    }

    fn load<S: DeserializeOwned>(&self, bytes: &[u8]) -> Result<S, Malformed> {
        codec::decode_state(bytes)
    }

    fn width(&self, _: &u32) -> u32 {
        u32::BITS
    }

    fn costs_by_scope(&self) -> Vec<(&'static str, Cost)> {
        Vec::new()
    }

    fn cost(&self) -> Cost {
        Cost::default()
    }
}
