//! The back end without encryption: the reference for all others, and the one that bots think on.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::codec::{self, Malformed};
use crate::{
    Backend, Cell, Cost, Direction, Engine, Field, Light, Mark, Pane, RollName, Sealed, Size,
    Table, offsets,
};

/// Plain numbers on a board of this size. Nothing is hidden.
#[derive(Clone, Copy, Debug)]
pub struct Clear(pub Size);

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
        self.any(bits)
    }

    fn word(&self, value: u32) -> u32 {
        value
    }

    fn pack(&self, bits: impl IntoIterator<Item = bool>) -> u32 {
        bits.into_iter().zip(0..u32::BITS).map(|(bit, index)| u32::from(bit) << index).sum()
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

    fn place(&self, &[x, y]: &[u32; 2]) -> Option<Cell> {
        Some(Cell::new(x as u16, y as u16)).filter(|&cell| self.0.contains(cell))
    }

    fn coordinates(&self, place: &Option<Cell>) -> [u32; 2] {
        <[u16; 2]>::from(place.unwrap_or_default()).map(u32::from)
    }

    fn aim(&self, place: &Option<Cell>, heading: &[bool; 2]) -> Option<Cell> {
        self.0.shift((*place)?, Direction::from_code(*heading).offset())
    }

    fn step(&self, place: &Option<Cell>, heading: &[bool; 2], go: &bool) -> Option<Cell> {
        if *go { self.aim(place, heading) } else { *place }
    }

    fn jump(&self, place: &Option<Cell>, coordinates: &[u32; 2], go: &bool) -> Option<Cell> {
        if *go { self.place(coordinates) } else { *place }
    }

    fn rest(&self, place: &Option<Cell>) -> Option<Cell> {
        *place
    }

    fn read(&self, field: &Field, place: &Option<Cell>) -> u32 {
        place.map_or(0, |cell| field.get(cell))
    }

    fn find(&self, layer: &[Mark<Self>], place: &Option<Cell>) -> u32 {
        let found = layer.iter().find(|mark| mark.present && place.is_some() && mark.at == *place);
        found.map_or(0, |mark| mark.value)
    }

    fn window(
        &self,
        layer: &[Mark<Self>],
        centre: &Option<Cell>,
        light: &Light<Self>,
    ) -> Vec<Pane<u32>> {
        let pane = |(offset, lit): ([i32; 2], &bool)| {
            let cell = centre.and_then(|centre| self.0.shift(centre, offset));
            let at = offset.map(|distance| (distance + i32::from(light.radius)) as u32);
            Pane { at, value: self.when(lit, &self.find(layer, &cell)) }
        };
        offsets(light.radius).zip(&light.lit).map(pane).collect()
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
