//! Everything that changes during a match.

use fhe_core::{Backend, Cell, Direction, Mark};
use serde::{Deserialize, Serialize};

use super::Rules;
use crate::Stats;

/// The state of a match on back end `B`.
pub(crate) type StateOf<B> =
    State<<B as Backend>::Bit, <B as Backend>::Word, <B as Backend>::Place>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct State<Bit, Word, Place> {
    pub frogs: Vec<Frog<Bit, Word, Place>>,
    /// The monsters, then the items. Deeds and views name a thing by its place here, from 1.
    pub things: Vec<Thing<Bit, Word, Place>>,
    pub portals: Portals<Word>,
}

impl<Bit: Clone, Word, Place> State<Bit, Word, Place> {
    /// Whether each frog is alive.
    pub fn living(&self) -> Vec<Bit> {
        self.frogs.iter().map(|frog| frog.alive.clone()).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Frog<Bit, Word, Place> {
    pub at: Place,
    /// Kept up only in scenarios where it matters.
    pub facing: [Bit; 2],
    pub stats: Stats<Word>,
    pub alive: Bit,
}

/// A monster, or an item, which has one `hp` until it is picked.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Thing<Bit, Word, Place> {
    pub at: Place,
    pub hp: Word,
    pub alive: Bit,
    /// A ghost's last choice, once it has made one.
    pub last_way: Option<[Bit; 2]>,
}

/// Where each portal end leads, and the passage that it makes, by the end's number.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Portals<Word> {
    pub exits: [Vec<Word>; 2],
    pub passages: Vec<Word>,
}

/// The outcome of the draws, written cells included.
pub(crate) struct Placement<Word> {
    /// The coordinates of the frogs, the monsters and the items.
    pub cells: Vec<[Word; 2]>,
    /// The portal ends' numbers, from 1, in an order in which neighbours are paired.
    pub pairing: Vec<Word>,
}

impl Rules {
    /// The state before the first turn.
    pub fn start<B: Backend>(&self, b: &B, placement: &Placement<B::Word>) -> StateOf<B> {
        let scenario = &self.scenario;
        let mut places = placement.cells.iter().map(|cell| b.place(cell));
        let frogs = scenario.frogs.iter().zip(places.by_ref()).map(|(frog, at)| Frog {
            at,
            facing: Direction::Down.code().map(|bit| b.bit(bit)),
            stats: Stats { hp: frog.hp, atk: frog.atk, points: 0 }.map(|&stat| b.word(stat.into())),
            alive: b.bit(true),
        });
        let frogs = frogs.collect();
        let things = scenario.things().zip(places).map(|(thing, at)| Thing {
            at,
            hp: b.word(thing.health().into()),
            alive: b.bit(true),
            last_way: None,
        });
        State { frogs, things: things.collect(), portals: self.link(b, &placement.pairing) }
    }

    fn link<B: Backend>(&self, b: &B, pairing: &[B::Word]) -> Portals<B::Word> {
        let ends: Vec<Cell> = self.scenario.portal_ends().collect();
        let blank = vec![b.word(0); ends.len()];
        let mut portals = Portals { exits: [blank.clone(), blank.clone()], passages: blank };
        for (axis, exits) in portals.exits.iter_mut().enumerate() {
            let coordinates: Vec<_> =
                ends.iter().map(|&end| b.word(<[u16; 2]>::from(end)[axis].into())).collect();
            for (slot, end) in pairing.iter().enumerate() {
                b.put(end, exits, &b.pick(&pairing[slot ^ 1], &coordinates));
            }
        }
        for (slot, end) in pairing.iter().enumerate() {
            b.put(end, &mut portals.passages, &b.word(self.passage(slot / 2)));
        }
        portals
    }
}

/// The live monsters and the items as one layer, with `value(number, hp)` for each.
pub(super) fn layer<B: Backend>(
    state: &StateOf<B>,
    value: impl Fn(u32, &B::Word) -> B::Word,
) -> Vec<Mark<B>> {
    let things = state.things.iter().zip(1..);
    things
        .map(|(thing, number)| Mark {
            at: thing.at.clone(),
            present: thing.alive.clone(),
            value: value(number, &thing.hp),
        })
        .collect()
}

/// A mark with the value 1.
pub(super) fn mark<B: Backend>(b: &B, at: &B::Place, present: &B::Bit) -> Mark<B> {
    Mark { at: at.clone(), present: present.clone(), value: b.word(1) }
}

/// Whether a layer of such marks has one at `place`.
pub(super) fn holds<B: Backend>(b: &B, layer: &[Mark<B>], place: &B::Place) -> B::Bit {
    b.bit_of(&b.find(layer, place), 0)
}
